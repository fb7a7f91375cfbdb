//! Checks the near misses of a project's proved claims, and counts what became of them.

use std::fmt;
use std::time::{Duration, Instant};

use proofmark::{Options, Project, Report, Verdict};
use proofmark_read::print;
use rand::seq::SliceRandom;

use crate::mutate::{Change, Mutant, mutants};
use crate::stream;

/// A mutant, and the claim in whose place it stands.
pub struct Drawn<'a> {
    project: &'a Project,
    pub index: usize,
    pub mutant: Mutant,
}

/// At most `most` mutants of each kind. The draw depends on the claim and the seed, and not on the claims around it.
pub fn draw(project: &Project, index: usize, most: usize, seed: u64) -> Vec<Drawn<'_>> {
    let Some(claim) = project.claim(index) else { return Vec::new() };
    let item = claim.name.bytes().fold(0_u64, |hash, byte| hash.wrapping_mul(31).wrapping_add(byte.into()));
    let mut all = mutants(claim);
    all.shuffle(&mut stream(seed, item));
    all.sort_by_key(|mutant| mutant.change);
    let chosen = all.chunk_by(|a, b| a.change == b.change).flat_map(|kind| kind.iter().take(most));
    chosen.map(|mutant| Drawn { project, index, mutant: mutant.clone() }).collect()
}

impl<'a> Drawn<'a> {
    /// The change in words, as it ends the mutant's line.
    pub fn change(&self) -> String {
        let preposition = if self.mutant.change == Change::DropHypothesis { "without" } else { "as" };
        format!("{preposition} {}", print::text(&self.mutant.term))
    }

    /// Whether the output of an earlier run has this mutant as undecided. Its line in the file may have moved since.
    pub fn is_undecided_in(&self, output: &str) -> bool {
        let (start, end) = (format!("undecided {} (", self.mutant.claim.name), format!(") {}", self.change()));
        output.lines().any(|line| line.starts_with(&start) && line.ends_with(&end))
    }

    /// Checks the mutant in its claim's place, with that claim's hints and written proof.
    pub fn check(self) -> Checked<'a> {
        let start = Instant::now();
        let report = self.project.check_variant(self.index, self.mutant.claim.clone(), Options::default());
        Checked { drawn: self, report, time: start.elapsed() }
    }
}

/// A mutant with its report. It is displayed as its line in the list.
pub struct Checked<'a> {
    drawn: Drawn<'a>,
    report: Report,
    time: Duration,
}

impl Checked<'_> {
    pub fn is_caught(&self) -> bool {
        matches!(self.report.verdict, Verdict::Refuted | Verdict::IllFormed)
    }

    /// The checker's own faults on it.
    pub fn faults(&self) -> impl Iterator<Item = &str> {
        self.report.diagnostics.iter().filter(|it| it.is_internal()).map(|fault| fault.rendered.as_str())
    }
}

impl fmt::Display for Checked<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Drawn { project, mutant, .. } = &self.drawn;
        let heading = match (self.report.verdict, mutant.change) {
            (Verdict::Refuted, _) => "refuted",
            (Verdict::IllFormed, _) => "undefined",
            (Verdict::Undecided, _) => "undecided",
            (_, Change::DropHypothesis) => "unused",
            _ => "slack",
        };
        let (place, seconds) = (project.place(mutant.span), self.time.as_secs_f64());
        let (name, change) = (&self.report.claim, self.drawn.change());
        write!(f, "{heading:>9} {name} ({}:{}, {seconds:.2} s) {change}", place.file, place.line)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub refuted: usize,
    pub ill_formed: usize,
    pub proved: usize,
    pub undecided: usize,
    pub faults: usize,
}

impl Tally {
    pub fn add(&mut self, checked: &Checked) {
        *match checked.report.verdict {
            Verdict::Refuted => &mut self.refuted,
            Verdict::IllFormed => &mut self.ill_formed,
            Verdict::Proved | Verdict::Vacuous => &mut self.proved,
            _ => &mut self.undecided,
        } += 1;
        self.faults += checked.faults().count();
    }

    pub fn total(&self) -> usize {
        self.refuted + self.ill_formed + self.proved + self.undecided
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Tally { refuted, ill_formed, proved, undecided, faults } = self;
        write!(
            f,
            "{refuted} refuted, {ill_formed} ill-formed, {proved} proved, {undecided} undecided, \
             {faults} disagreements or panics"
        )
    }
}
