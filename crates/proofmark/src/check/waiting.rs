//! One broken claim is one error. A claim that cites it, directly or through others, waits on it: no proof of that
//! claim is searched for, and it gets a note in place of errors of its own.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use proofmark_kernel::Certified;
use proofmark_prove::Effort;
use proofmark_read::Error;
use proofmark_term::claim::Callout;

use super::search::Subject;
use crate::message::{Message, printable};
use crate::project::{Item, Standing};
use crate::{Diagnostic, Level, Options, Project, Report, code};

impl Project {
    /// The broken claims and settings that this one rests on. None of them waits on another.
    pub(super) fn waits_on(&self, item: &Item) -> Vec<String> {
        if let Err(error) = &item.entry().claim {
            return Vec::from_iter(self.setting_behind(error).map(str::to_owned));
        }
        let needs_proof = matches!(item.entry().callout, Callout::Claim | Callout::Erratum);
        let cited = item.cited.iter().filter(|_| needs_proof);
        let causes: BTreeSet<&String> = cited.flat_map(|cited| self.faults_of(&self.items[*cited])).collect();
        causes.into_iter().cloned().collect()
    }

    /// What keeps a cited claim from supporting a proof: what it waits on, or else itself.
    fn faults_of<'a>(&self, item: &'a Item) -> &'a [String] {
        item.memo.faults.get_or_init(|| match self.waits_on(item) {
            causes if causes.is_empty() && !self.has_proof(item) => vec![item.entry().name.clone()],
            causes => causes,
        })
    }

    /// A claim that the prover settles from the library alone needs no search for a model here.
    fn has_proof(&self, item: &Item) -> bool {
        let (Standing::Sound, Some(claim)) = (&item.standing, &item.claim) else { return false };
        if !item.rivals().is_empty() {
            return self.check_readings(item, Options::default()).passed;
        }
        let subject = Subject { item, claim, library: &self.library };
        let is_settled = |proof: &Certified| super::cited::under([proof.theorem()]).is_empty();
        (claim.callout == Callout::Cited && item.group != 0 && item.withstands(&self.library))
            || self.library.attempt(item.slot, Effort::Full).theorem.as_ref().is_some_and(is_settled)
            || item.memo.findings.get_or_init(|| subject.search(None)).theorem().is_some()
    }

    /// If the error only points at a setting that cannot be read, the setting in which the mistake stands.
    pub(crate) fn setting_behind<'a>(&'a self, mut error: &'a Error) -> Option<&'a str> {
        let mut chain: Vec<&str> = Vec::new();
        while let Some((name, its_error)) = self
            .text(error.span)
            .strip_prefix('`')
            .and_then(|quoted| self.broken_settings.get_key_value(quoted.strip_suffix('`')?))
        {
            // Settings that include each other are all at fault.
            if chain.contains(&name.as_str()) {
                return None;
            }
            chain.push(name);
            error = its_error;
        }
        chain.pop()
    }

    pub(super) fn waiting_note(&self, item: &Item, causes: &[String]) -> Message {
        let causes: Vec<String> = causes.iter().map(|cause| format!("`{cause}`")).collect();
        let text = format!("`{}` waits on {}", item.entry().name, causes.join(" and "));
        Message::new(Level::Note, code::WAITING, text, self.marker(item.entry().span))
            .note("its proof is checked once that is mended".to_owned())
    }

    /// What is wrong with the causes that these reports wait on, where neither they nor the notices say it. That is so
    /// when a run takes in only part of a book.
    pub fn unreported_causes(&self, reports: &[Report], options: Options) -> Vec<Diagnostic> {
        let causes: BTreeSet<&String> = reports.iter().flat_map(|report| &report.waits_on).collect();
        let mut diagnostics = Vec::new();
        for cause in causes.into_iter().filter(|cause| reports.iter().all(|report| report.claim != **cause)) {
            if let Some(error) = self.broken_settings.get(cause) {
                let diagnostic = self.publish(self.message_of(Level::Error, error));
                diagnostics.extend((!self.notices().contains(&diagnostic)).then_some(diagnostic));
            } else if let Some(item) = self.item_named(cause) {
                diagnostics.extend(self.check_readings(item, options).diagnostics);
            }
        }
        diagnostics
    }
}

impl Report {
    /// Whether it fails only because something that it rests on does.
    pub fn waits(&self) -> bool {
        !self.waits_on.is_empty()
    }
}

/// The results of a run that wait, by cause. It prints as one short list for each.
#[derive(Clone, Debug, Default)]
pub struct Waiting(BTreeMap<String, Vec<String>>);

impl Waiting {
    pub fn new(reports: &[Report]) -> Waiting {
        let mut waiting = Waiting::default();
        for report in reports {
            for cause in &report.waits_on {
                waiting.0.entry(cause.clone()).or_default().push(report.claim.clone());
            }
        }
        waiting
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The results that wait on this claim or setting.
    pub fn on(&self, cause: &str) -> &[String] {
        self.0.get(cause).map_or(&[], Vec::as_slice)
    }
}

impl fmt::Display for Waiting {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        const NAMES_A_LINE: usize = 4;
        let list = |(cause, names): (&String, &Vec<String>)| {
            let subject =
                if names.len() == 1 { "1 result waits".into() } else { format!("{} results wait", names.len()) };
            let lines: Vec<String> = names.chunks(NAMES_A_LINE).map(|line| line.join(", ")).collect();
            format!("{subject} on `{cause}`:\n  {}", lines.join(",\n  "))
        };
        f.write_str(&printable(&self.0.iter().map(list).collect::<Vec<_>>().join("\n")))
    }
}
