//! The state that one search shares, and the small steps of logic that it builds from the kernel's rules.

use std::cell::{Cell, RefCell};

use proofmark_kernel::{Kernel, Theorem};
use proofmark_term::{Kind, Name, Op, Sort, Term};

use crate::Library;
use crate::algebra::{Atom, Atoms, Poly};
use crate::report::trace::Log;
use crate::rules::{Failures, Index};

pub(crate) struct Prover<'a> {
    pub kernel: Kernel,
    pub library: &'a Library,
    /// Only the entries before this one may be used.
    pub place: usize,
    /// Built-in lemmas that stand as hypotheses until a proof is found, so that unused ones are never proved.
    pub borrowed: RefCell<Vec<Borrowed>>,
    /// Whether the wide search has begun. Only then is it spent on the earlier claims that a proof would use.
    pub is_wide: Cell<bool>,
    pub index: RefCell<Index<'a>>,
    pub failures: RefCell<Failures>,
    pub log: RefCell<Log>,
    atoms: RefCell<Atoms>,
    names: Cell<usize>,
}

pub(crate) struct Borrowed {
    pub statement: Term,
    pub entry: usize,
    pub sorts: Vec<(Name, Sort)>,
}

impl<'a> Prover<'a> {
    pub fn new(library: &'a Library, place: usize) -> Prover<'a> {
        let (borrowed, is_wide, index, failures, log, atoms, names) = Default::default();
        Prover {
            kernel: Kernel::new(crate::effort::BOOKKEEPING),
            library,
            place,
            borrowed,
            is_wide,
            index,
            failures,
            log,
            atoms,
            names,
        }
    }

    pub fn spend(&self, work: usize) -> Option<()> {
        self.kernel.spend(work).ok()
    }

    /// Runs a search on at most this much of the fuel.
    pub fn limited<T>(&self, fuel: u64, search: impl FnOnce() -> T) -> T {
        let kept = self.kernel.fuel().saturating_sub(fuel);
        self.kernel.set_fuel(self.kernel.fuel() - kept);
        let found = search();
        self.kernel.set_fuel(self.kernel.fuel() + kept);
        found
    }

    /// Runs a search on at most `1/parts` of the fuel.
    pub fn share<T>(&self, parts: u64, search: impl FnOnce() -> T) -> T {
        self.limited(self.kernel.fuel() / parts, search)
    }

    /// Runs a search that seldom uses up its fuel on nearly all of it, so that it can be nested deeply.
    pub fn mostly<T>(&self, search: impl FnOnce() -> T) -> T {
        self.limited(self.kernel.fuel() / 8 * 7, search)
    }

    /// Runs a search on fuel of its own.
    pub fn afresh<T>(&self, fuel: u64, search: impl FnOnce() -> T) -> T {
        let kept = self.kernel.fuel();
        self.kernel.set_fuel(fuel);
        let found = search();
        self.kernel.set_fuel(kept);
        found
    }

    /// A variable that no claim can name. It prints as its hint, followed by an invisible number.
    pub fn fresh(&self, hint: &str, sort: &Sort) -> Term {
        self.names.set(self.names.get() + 1);
        Term::var(format!("{}{FRESH}{}", plain(hint), self.names.get()), sort.clone())
    }

    /// A variable to build a function with. It is the same each time, so it must be bound before anything is learned.
    pub fn named(&self, hint: &str, sort: &Sort) -> Term {
        Term::var(format!("{hint}{FRESH}"), sort.clone())
    }

    /// A fresh argument for a function.
    pub fn fresh_for(&self, f: &Term) -> Term {
        self.fresh(hint(f), f.domain())
    }

    /// The kernel counts new normal forms. A large term, such as `(A + B)¹²` written out, takes time even to look up.
    fn charge_for(&self, term: &Term) -> Option<()> {
        const FREE_SIZE: u32 = 200;
        const SYMBOLS_PER_UNIT: u32 = 4;
        term.size().checked_sub(FREE_SIZE).map_or(Some(()), |excess| self.spend((excess / SYMBOLS_PER_UNIT) as usize))
    }

    pub fn normal(&self, term: &Term) -> Option<Term> {
        self.charge_for(term)?;
        self.kernel.normal(term).ok()
    }

    pub fn same(&self, a: &Term, b: &Term) -> bool {
        a == b || self.normal(a).is_some_and(|a| Some(a) == self.normal(b))
    }

    pub fn poly(&self, term: &Term) -> Option<Poly> {
        self.charge_for(term)?;
        Some(self.atoms.borrow_mut().read(&self.kernel.polynomial(term).ok()?))
    }

    pub fn write(&self, poly: &Poly) -> Term {
        let term = self.atoms.borrow().write(poly);
        self.charge_for(&term);
        term
    }

    pub fn atom(&self, term: &Term) -> Atom {
        self.atoms.borrow_mut().number(term)
    }

    pub fn term(&self, atom: Atom) -> Term {
        self.atoms.borrow().term(atom)
    }

    pub fn restate(&self, theorem: &Theorem, statement: &Term) -> Option<Theorem> {
        self.kernel.restate(theorem, statement).ok()
    }

    /// A statement whose normal form is truth.
    pub fn trivial(&self, statement: &Term) -> Option<Theorem> {
        self.restate(&self.kernel.conjoin(&[]).ok()?, statement)
    }

    /// The goal, from a contradiction that may use its negation.
    pub fn by_contradiction(&self, goal: &Term, falsehood: &Theorem) -> Option<Theorem> {
        self.restate(&self.kernel.discharge(&!goal, falsehood).ok()?, goal)
    }

    /// `q`, from a theorem that amounts to `p → q` and a proof of `p`.
    pub fn conclude(&self, theorem: &Theorem, premise: &Theorem, q: &Term) -> Option<Theorem> {
        self.kernel.detach(&self.restate(theorem, &premise.statement().with(Op::Implies, q))?, premise).ok()
    }

    /// Replaces a hypothesis by what proves it.
    pub fn cut(&self, hypothesis: &Term, proof: &Theorem, theorem: &Theorem) -> Option<Theorem> {
        if !theorem.hypotheses().contains(hypothesis) {
            return Some(theorem.clone());
        }
        self.kernel.detach(&self.kernel.discharge(hypothesis, theorem).ok()?, proof).ok()
    }

    /// One direction of `p = q` between statements: forwards is `p → q`.
    pub fn direction(&self, equivalence: &Theorem, forwards: bool) -> Option<Theorem> {
        let both = self.restate(equivalence, &proofmark_kernel::expand(equivalence.statement())?)?;
        self.kernel.conjunct(&both, usize::from(!forwards)).ok()
    }

    /// `∃x. p(x)`, from a proof of `p(witness)`.
    pub fn witnessed(&self, goal: &Term, witness: &Term, proof: &Theorem) -> Option<Theorem> {
        let none = goal.args_of(Op::Exists)?[0].then(|p| !p).under(Op::Forall);
        let denial = self.kernel.specialize(&self.restate(&self.kernel.assume(&!goal).ok()?, &none)?, witness).ok()?;
        self.by_contradiction(goal, &self.conclude(&denial, proof, &Term::truth(false))?)
    }
}

/// Separates a fresh variable's hint from its number.
pub(crate) const FRESH: char = '\u{0}';

pub(crate) fn plain(name: &str) -> &str {
    name.split(FRESH).next().unwrap_or(name)
}

/// The name that a function gives its argument.
pub(crate) fn hint(f: &Term) -> &str {
    if let Kind::Lambda(name, _) = f.kind() { plain(name) } else { "x" }
}
