//! The claims in order, each proved when it is first asked for.

use std::sync::{Arc, LazyLock, OnceLock};

use proofmark_kernel::{Certified, Theorem};
use proofmark_term::claim::{Callout, Claim};
use proofmark_term::{Name, Sort, Term};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::claim::cite::Pattern;
use crate::prover::{Borrowed, Prover};
use crate::rules::{Key, Rule, rule_keys};
use crate::{Attempt, Effort, Gap, Trace};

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
    "completeness.md",
    "convergence.md",
    "polynomials.md",
    "convexity.md",
    "continuity.md",
    "moments.md"
];

/// The size of the largest claim that gets the wide search. Fuel says too little of the time for one that is larger.
const LARGEST_WIDE_CLAIM: u32 = 5000;

#[derive(Clone, Default)]
pub struct Library {
    pub(crate) entries: Vec<Arc<Entry>>,
    names: FxHashMap<Name, SmallVec<[usize; 2]>>,
    /// The entries that have a `Use` sentence.
    with_rules: Vec<usize>,
}

pub(crate) struct Entry {
    pub name: Name,
    pub claim: LazyLock<Arc<Claim>, Box<dyn FnOnce() -> Arc<Claim> + Send>>,
    pub group: usize,
    /// For a theorem that a user cites: whether it may be taken without proof.
    stands: Option<Scrutiny>,
    quick: OnceLock<(Attempt, Trace)>,
    full: OnceLock<(Attempt, Trace)>,
    wide: OnceLock<(Attempt, Trace)>,
    statement: OnceLock<Term>,
    pattern: OnceLock<Pattern>,
    rule_keys: Vec<String>,
    rules: OnceLock<Vec<Rule>>,
}

type Scrutiny = Box<dyn Fn(&Library) -> bool + Send + Sync>;

impl Entry {
    pub fn statement(&self) -> &Term {
        self.statement.get_or_init(|| self.claim.statement())
    }

    pub fn pattern(&self) -> &Pattern {
        self.pattern.get_or_init(|| Pattern::of(&self.claim))
    }

    /// Those that could never apply are left out, and reported with their claim.
    fn rules(&self) -> &[Rule] {
        self.rules.get_or_init(|| self.claim.rules.iter().filter_map(|it| Rule::new(&self.claim, it).ok()).collect())
    }

    /// Errata, experiments and open claims support nothing.
    pub fn supports(&self) -> bool {
        matches!(self.claim.callout, Callout::Claim) || self.is_admitted()
    }

    /// Whether it says something that a goal fits it. Most goals fit `a ≤ b` or `aₙ → 0`.
    pub fn is_specific(&self) -> bool {
        const BARE_CONCLUSION: u32 = 8;
        self.group != 0 || self.claim.steps().all(|step| step.term.size() > BARE_CONCLUSION)
    }

    pub fn is_admitted(&self) -> bool {
        (self.group == 0 || self.stands.is_some()) && matches!(self.claim.callout, Callout::Fact | Callout::Cited)
    }
}

impl Library {
    /// Adds a claim and gives its index. It may cite any earlier claim by name, and finds by itself those of its own
    /// group and of group 0.
    pub fn push(&mut self, claim: Arc<Claim>, group: usize) -> usize {
        self.push_unread(&claim.name.clone(), group, rule_keys(&claim), || claim)
    }

    /// The same for a theorem that a user cites. It supports a proof only if it `stands`, which is asked on first use.
    pub fn push_cited(&mut self, claim: Arc<Claim>, group: usize, stands: Scrutiny) -> usize {
        let index = self.push(claim, group);
        Arc::get_mut(&mut self.entries[index]).expect("a new entry").stands = Some(stands);
        index
    }

    /// The same for a claim that is read when it is first needed. It comes with its [`rule_keys`].
    pub fn push_unread(
        &mut self,
        name: &str,
        group: usize,
        rule_keys: Vec<String>,
        read: impl FnOnce() -> Arc<Claim> + Send + 'static,
    ) -> usize {
        let (quick, full, wide, statement, pattern, rules) = Default::default();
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
            rule_keys,
            rules,
        }));
        self.entries.len() - 1
    }

    fn add(&mut self, entry: Arc<Entry>) {
        self.names.entry(entry.name.clone()).or_default().push(self.entries.len());
        self.with_rules.extend((!entry.rule_keys.is_empty()).then_some(self.entries.len()));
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

    /// The rules with this key that the entry at a place may use: built-in ones, and earlier ones of its own group.
    pub(crate) fn rules_under(&self, key: Key, place: usize) -> Vec<(usize, &Rule)> {
        let (spelled, groups) = (key.to_string(), [0, self.entries[place].group]);
        let earlier =
            self.with_rules.iter().take_while(|index| **index < place).map(|index| (*index, &self.entries[*index]));
        let listed = earlier.filter(|(_, entry)| groups.contains(&entry.group) && entry.rule_keys.contains(&spelled));
        let rules = listed.flat_map(|(index, entry)| entry.rules().iter().map(move |rule| (index, rule)));
        rules.filter(|(_, rule)| rule.key() == key).collect()
    }

    /// Tries to prove an entry. Each effort starts from what the one before it found.
    pub fn attempt(&self, index: usize, effort: Effort) -> &Attempt {
        let entry = &self.entries[index];
        if entry.stands.as_ref().is_some_and(|stands| !stands(self)) {
            return &entry.quick.get_or_init(Default::default).0;
        }
        let make = |effort: Effort, earlier: Option<&Attempt>| {
            let prover = Prover::new(self, index);
            let attempt = prover.attempt(effort, earlier);
            let trace = prover.into_trace(&attempt);
            (attempt, trace)
        };
        let (quick, _) = entry.quick.get_or_init(|| make(Effort::Quick, None));
        if effort == Effort::Quick || quick.theorem.is_some() {
            return quick;
        }
        let (full, _) = entry.full.get_or_init(|| make(Effort::Full, Some(quick)));
        if effort == Effort::Full || full.theorem.is_some() || entry.statement().size() > LARGEST_WIDE_CLAIM {
            return full;
        }
        &entry.wide.get_or_init(|| make(Effort::Wide, Some(full))).0
    }

    /// What was tried in each attempt at an entry that has been made so far.
    pub fn traces(&self, index: usize) -> impl Iterator<Item = (Effort, &Trace)> {
        let entry = &self.entries[index];
        let attempts = [(Effort::Quick, &entry.quick), (Effort::Full, &entry.full), (Effort::Wide, &entry.wide)];
        attempts.into_iter().filter_map(|(effort, made)| Some((effort, &made.get()?.1)))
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
        // An earlier claim may be false, so the wide search on it waits for this claim's own, unless it is a rule.
        let earlier = &self.library.entries[entry];
        let is_wide = self.is_wide.get() || earlier.group == 0 || !earlier.rule_keys.is_empty();
        let attempt = self.library.attempt(entry, if is_wide { Effort::Wide } else { Effort::Full });
        let theorem = attempt.theorem.as_ref()?.theorem().clone();
        if sorts.is_empty() { Some(theorem) } else { self.kernel.specialize_sorts(&theorem, sorts).ok() }
    }

    /// The statement of an earlier entry, at the given sorts. A built-in one is only borrowed: see `repay`.
    pub fn lemma(&self, index: usize, sorts: &[(Name, Sort)]) -> Option<Theorem> {
        let entry = self.library.entries.get(index).filter(|entry| index < self.place && entry.supports())?;
        self.log.borrow_mut().note_lemma(index);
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
        self.lemma_at(index, values)
    }

    /// The same for any earlier entry.
    pub fn lemma_at(&self, index: usize, values: &[Term]) -> Option<Theorem> {
        let mut sorts = Vec::new();
        for (var, value) in self.library.entries[index].claim.variables().zip(values) {
            crate::claim::matching::match_sort(var.sort(), value.sort(), &|_| true, &mut sorts).then_some(())?;
        }
        self.spend(10 + values.len() * 8)?;
        values
            .iter()
            .try_fold(self.lemma(index, &sorts)?, |theorem, value| self.kernel.specialize(&theorem, value).ok())
    }
}
