//! The claims in order, each proved when it is first asked for.

use std::sync::{Arc, LazyLock, OnceLock};

use proofmark_kernel::{Certified, Theorem};
use proofmark_term::claim::{Callout, Claim};
use proofmark_term::{Name, Sort, Term};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::cite::Pattern;
use crate::prover::{Borrowed, Prover};
use crate::{Attempt, Effort, Gap};

macro_rules! files {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!("../library/", $name)))),*] };
}

/// The built-in Markdown files, by name. Their claims are pushed first, as group 0.
pub const LIBRARY: &[(&str, &str)] = files![
    "basic-facts.md",
    "cited-theorems.md",
    "elementary.md",
    "sums.md",
    "limits.md",
    "series.md",
    "bounds.md",
    "growth.md",
    "gronwall.md",
    "inequalities.md",
    "sequences.md",
    "tangents.md",
    "completeness.md"
];

/// The size of the largest claim that gets the wide search. Fuel says too little of the time for one that is larger.
const WIDEST: u32 = 5000;

#[derive(Clone, Default)]
pub struct Library {
    pub(crate) entries: Vec<Arc<Entry>>,
    names: FxHashMap<Name, SmallVec<[usize; 2]>>,
}

pub(crate) struct Entry {
    name: Name,
    pub claim: LazyLock<Arc<Claim>, Box<dyn FnOnce() -> Arc<Claim> + Send>>,
    pub group: usize,
    /// For a theorem that a user cites: whether it may be taken without proof.
    stands: Option<Scrutiny>,
    quick: OnceLock<Attempt>,
    full: OnceLock<Attempt>,
    wide: OnceLock<Attempt>,
    statement: OnceLock<Term>,
    pattern: OnceLock<Pattern>,
}

type Scrutiny = Box<dyn Fn(&Library) -> bool + Send + Sync>;

impl Entry {
    pub fn statement(&self) -> &Term {
        self.statement.get_or_init(|| self.claim.statement())
    }

    pub fn pattern(&self) -> &Pattern {
        self.pattern.get_or_init(|| Pattern::of(&self.claim))
    }

    /// Errata, experiments and open claims support nothing.
    pub fn supports(&self) -> bool {
        matches!(self.claim.callout, Callout::Claim) || self.is_admitted()
    }

    pub fn is_admitted(&self) -> bool {
        (self.group == 0 || self.stands.is_some()) && matches!(self.claim.callout, Callout::Fact | Callout::Cited)
    }
}

impl Library {
    /// Adds a claim and gives its index. It may cite any earlier claim by name, and finds by itself those of its own
    /// group and of group 0.
    pub fn push(&mut self, claim: Arc<Claim>, group: usize) -> usize {
        self.push_unread(&claim.name.clone(), group, || claim)
    }

    /// The same for a theorem that a user cites. It supports a proof only if it `stands`, which is asked on first use.
    pub fn push_cited(&mut self, claim: Arc<Claim>, group: usize, stands: Scrutiny) -> usize {
        let index = self.push(claim, group);
        Arc::get_mut(&mut self.entries[index]).expect("a new entry").stands = Some(stands);
        index
    }

    /// The same for a claim that is read when it is first needed.
    pub fn push_unread(
        &mut self,
        name: &str,
        group: usize,
        read: impl FnOnce() -> Arc<Claim> + Send + 'static,
    ) -> usize {
        let (quick, full, wide, statement, pattern) = Default::default();
        self.add(Arc::new(Entry {
            name: name.into(),
            claim: LazyLock::new(Box::new(read)),
            group,
            stands: None,
            quick,
            full,
            wide,
            statement,
            pattern,
        }));
        self.entries.len() - 1
    }

    fn add(&mut self, entry: Arc<Entry>) {
        self.names.entry(entry.name.clone()).or_default().push(self.entries.len());
        self.entries.push(entry);
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// The first entries, with what has been and will be proved of them.
    pub fn before(&self, index: usize) -> Library {
        let mut library = Library::default();
        self.entries[..index].iter().for_each(|entry| library.add(entry.clone()));
        library
    }

    /// The latest entry of that name before a place.
    pub(crate) fn find(&self, name: &str, before: usize) -> Option<usize> {
        self.names.get(name)?.iter().copied().rfind(|index| *index < before)
    }

    /// Tries to prove an entry. Each effort starts from what the one before it found.
    pub fn attempt(&self, index: usize, effort: Effort) -> &Attempt {
        let entry = &self.entries[index];
        if entry.stands.as_ref().is_some_and(|stands| !stands(self)) {
            return entry.quick.get_or_init(Attempt::default);
        }
        let quick = entry.quick.get_or_init(|| Prover::new(self, index).attempt(Effort::Quick, None));
        if effort == Effort::Quick || quick.theorem.is_some() {
            return quick;
        }
        let full = entry.full.get_or_init(|| Prover::new(self, index).attempt(Effort::Full, Some(quick)));
        if effort == Effort::Full || full.theorem.is_some() || entry.statement().size() > WIDEST {
            return full;
        }
        entry.wide.get_or_init(|| Prover::new(self, index).attempt(Effort::Wide, Some(full)))
    }

    /// A proof that the hypotheses of an entry contradict each other.
    pub fn contradiction(&self, index: usize) -> Option<Certified> {
        Prover::new(self, index).contradiction()
    }

    /// The same by a longer search, for hypotheses of which no model was found.
    pub fn hidden_contradiction(&self, index: usize) -> Option<Certified> {
        Prover::new(self, index).hidden_contradiction()
    }

    /// A proof that the one of an entry's [`premises`](proofmark_kernel::premises) in this place is never met.
    pub fn unreachable(&self, index: usize, place: usize) -> Option<Certified> {
        Prover::new(self, index).unreachable(place)
    }

    /// Whether a short search derives a statement in an entry's names from its hypotheses.
    pub fn follows(&self, index: usize, statement: &Term) -> bool {
        Prover::new(self, index).consequence(statement).is_some()
    }

    /// If the entry gives an explicit counterexample: the proof that it breaks a step.
    pub fn counterexample(&self, index: usize) -> Option<Result<Certified, Gap>> {
        let example = self.entries[index].claim.counterexample.as_ref()?;
        Some(Prover::new(self, index).counterexample(example))
    }
}

impl Prover<'_> {
    pub fn claim(&self) -> &Claim {
        &self.library.entries[self.place].claim
    }

    /// The theorem of an earlier entry, at the given sorts.
    fn established(&self, entry: usize, sorts: &[(Name, Sort)]) -> Option<Theorem> {
        // An earlier claim may be false, and the wide search on it is only worth its time in this claim's own.
        let is_wide = self.is_wide.get() || self.library.entries[entry].group == 0;
        let theorem = self
            .library
            .attempt(entry, if is_wide { Effort::Wide } else { Effort::Full })
            .theorem
            .as_ref()?
            .theorem()
            .clone();
        if sorts.is_empty() { Some(theorem) } else { self.kernel.specialize_sorts(&theorem, sorts).ok() }
    }

    /// The statement of an earlier entry, at the given sorts. A built-in one is only borrowed: see `repay`.
    pub fn lemma(&self, index: usize, sorts: &[(Name, Sort)]) -> Option<Theorem> {
        let entry = self.library.entries.get(index).filter(|entry| index < self.place && entry.supports())?;
        if entry.group != 0 {
            return self.established(index, sorts);
        }
        let mut borrowed = self.borrowed.borrow_mut();
        let place = borrowed.iter().position(|loan| loan.entry == index && loan.sorts == sorts).unwrap_or_else(|| {
            let statement =
                if sorts.is_empty() { entry.statement().clone() } else { entry.statement().substitute_sorts(sorts) };
            borrowed.push(Borrowed { statement, entry: index, sorts: sorts.to_vec() });
            borrowed.len() - 1
        });
        self.kernel.assume(&borrowed[place].statement).ok()
    }

    /// Replaces the borrowed lemmas that a proof did use by their own proofs.
    pub fn repay(&self, theorem: &Theorem) -> Option<Theorem> {
        let borrowed = self.borrowed.borrow();
        let mut used = borrowed.iter().filter(|loan| theorem.hypotheses().contains(&loan.statement));
        used.try_fold(theorem.clone(), |theorem, loan| {
            self.cut(&loan.statement, &self.established(loan.entry, &loan.sorts)?, &theorem)
        })
    }

    /// `hypotheses → steps` of a built-in claim, at values for its variables in order.
    pub fn fact(&self, name: &str, values: &[Term]) -> Option<Theorem> {
        let index = *self.library.names.get(name)?.first().filter(|index| self.library.entries[**index].group == 0)?;
        let mut sorts = Vec::new();
        for (var, value) in self.library.entries[index].claim.variables().zip(values) {
            crate::matching::match_sort(var.sort(), value.sort(), &|_| true, &mut sorts).then_some(())?;
        }
        self.spend(10 + values.len() * 8)?;
        values
            .iter()
            .try_fold(self.lemma(index, &sorts)?, |theorem, value| self.kernel.specialize(&theorem, value).ok())
    }
}
