//! One line for each claim, and one for a whole run.

use std::collections::BTreeMap;
use std::fmt;

use crate::message::printable;
use crate::{Evidence, Kind, Report, Verdict, code};

impl Report {
    /// The verdict and the name, with what qualifies the verdict.
    pub fn headline(&self, colour: bool) -> String {
        let remark = match (self.kind, self.verdict) {
            _ if self.waits() => format!(" (waits on {})", self.waits_on.join(", ")),
            (Kind::Erratum, _) if self.passed => " (erratum confirmed)".to_owned(),
            (Kind::Erratum, _) => " (erratum not confirmed)".to_owned(),
            (Kind::Experiment, Verdict::Undecided) => {
                " (an experiment, which only its lemma crate can support)".to_owned()
            }
            (Kind::Cited, Verdict::Assumed) => " (cited theorem)".to_owned(),
            _ => String::new(),
        };
        let remark = match self.evidence {
            _ if self.cites.is_empty() => remark,
            Evidence::None | Evidence::Counterexample => {
                format!("{remark} (its proved steps are from cited theorems: {})", self.cites.join(", "))
            }
            _ => format!("{remark} (from cited theorems: {})", self.cites.join(", ")),
        };
        let has_proof = self.diagnostics.iter().any(|it| it.code == code::PROOF_NOT_READ);
        let remark = if has_proof { remark + " (its prose proof is not read)" } else { remark };
        let paint = match (self.passed, self.verdict) {
            (false, _) if self.waits() => 33,
            (false, _) => 31,
            (true, Verdict::Open | Verdict::Undecided | Verdict::Assumed) => 33,
            (true, _) => 32,
        };
        let verdict = format!("{:>10}", self.verdict);
        let verdict = if colour { format!("\x1b[1;{paint}m{verdict}\x1b[0m") } else { verdict };
        format!("{verdict} {}", printable(&format!("{}{remark}", self.claim)))
    }
}

/// How many claims had each verdict.
#[derive(Clone, Debug, Default)]
pub struct Summary {
    verdicts: BTreeMap<Verdict, usize>,
    confirmed_errata: usize,
    experiments: usize,
    waiting: usize,
    failed: usize,
    other_errors: usize,
}

impl Summary {
    /// `other_errors` counts what is wrong outside any claim.
    pub fn new(reports: &[Report], other_errors: usize) -> Summary {
        let mut summary = Summary { other_errors, ..Summary::default() };
        for report in reports {
            summary.failed += usize::from(!report.passed);
            *match (report.kind, report.verdict) {
                _ if report.waits() => &mut summary.waiting,
                (Kind::Erratum, _) if report.passed => &mut summary.confirmed_errata,
                (Kind::Experiment, Verdict::Undecided) if report.passed => &mut summary.experiments,
                (_, verdict) => summary.verdicts.entry(verdict).or_default(),
            } += 1;
        }
        summary
    }

    pub fn passed(&self) -> bool {
        self.failed + self.other_errors == 0
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let others = [
            (self.waiting, "waiting", "waiting"),
            (self.confirmed_errata, "erratum confirmed", "errata confirmed"),
            (self.experiments, "experiment not run", "experiments not run"),
            (self.other_errors, "error outside the claims", "errors outside the claims"),
        ];
        let others = others.into_iter().filter(|(count, ..)| *count > 0);
        let others = others.map(|(count, one, many)| format!("{count} {}", if count == 1 { one } else { many }));
        let parts: Vec<_> =
            self.verdicts.iter().map(|(verdict, count)| format!("{count} {verdict}")).chain(others).collect();
        let parts = if parts.is_empty() { "nothing checked".to_owned() } else { parts.join(", ") };
        write!(f, "{}: {parts}", if self.passed() { "ok" } else { "failed" })
    }
}
