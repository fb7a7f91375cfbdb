//! A claim as it was read: declarations, hypotheses and steps, each with its place in the source.

use crate::proof::{Example, Justification};
use crate::{Name, Op, Term};

/// A range of bytes in one source file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    /// The number that the reader was given for the file. A shared setting may stand in another file than its claim.
    pub file: usize,
    pub start: usize,
    pub end: usize,
}

/// The callout that marks a claim.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Callout {
    Claim,
    Erratum,
    Experiment,
    Open,
    /// A basic fact, taken without proof. Only the built-in library may state one.
    Fact,
    /// A standard theorem, taken without proof and reported wherever it is used.
    Cited,
}

#[derive(Clone, Debug)]
pub struct Claim {
    pub name: String,
    pub callout: Callout,
    /// The whole callout.
    pub span: Span,
    /// The names of the shared settings that it includes.
    pub settings: Vec<String>,
    /// Its finite sets and dimensions.
    pub index_sorts: Vec<Name>,
    /// Every name of `Let` and `Define`, in order.
    pub declarations: Vec<Declaration>,
    /// What `Let` says of its variables, and each link of each `Assume`, in order.
    pub hypotheses: Vec<Statement>,
    /// The hypotheses that nobody wrote: that a mean exists, where nothing is said of a variable's integrability.
    pub means_taken: Vec<Term>,
    /// One for each `Then`.
    pub conclusions: Vec<Conclusion>,
    /// An explicit example that is to meet the hypotheses and break a step.
    pub counterexample: Option<Example>,
    /// One for each `Use`. Like hints, they guide the search and never change what is claimed.
    pub rules: Vec<Rule>,
}

/// When the prover is to use a claim without being asked.
#[derive(Clone, Debug)]
pub struct Rule {
    pub trigger: Trigger,
    /// How late in the search, if the sentence says so.
    pub cost: Option<u8>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Trigger {
    /// `Use forward on $a$ and $b$`: when terms of these forms are in play. They are in the claim's declared names.
    Terms(Vec<Term>),
    /// `Use forward`: when its hypotheses are known.
    Hypotheses,
    /// `Use backward`: when its last step is to be shown.
    Goal,
}

#[derive(Clone, Debug)]
pub struct Declaration {
    /// A free variable. A random one takes the outcome as its first argument.
    pub var: Term,
    /// For each argument in turn, the outcome included, the predicate that it must meet: `λn. 0 ≤ n` for a sequence.
    pub domain: Vec<Option<Term>>,
    /// The value that `Define` gives it, in earlier names: a function if it has parameters or is random.
    pub definition: Option<Term>,
    pub span: Span,
}

/// A statement in declared names. A relation between random terms stands inside `AlmostSurely`, and its `for all`
/// outside: `∀k. 0 ≤ k → AlmostSurely(λω. …)`.
#[derive(Clone, Debug)]
pub struct Statement {
    pub term: Term,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Conclusion {
    /// One for each link of each chain, each with the sentence's `for all` and `with`.
    pub steps: Vec<Statement>,
    /// What a single chain of several links says of its two ends, if its relations point one way.
    pub ends: Option<Term>,
    /// What was assumed between the first `Then` and this one. Each step has it as a premise already.
    pub supposed: Vec<Term>,
    pub justification: Justification,
    pub span: Span,
}

impl Claim {
    /// The variables of `Let`.
    pub fn variables(&self) -> impl DoubleEndedIterator<Item = &Term> {
        self.declarations.iter().filter(|declared| declared.definition.is_none()).map(|declared| &declared.var)
    }

    /// The steps of all conclusions, in order.
    pub fn steps(&self) -> impl Iterator<Item = &Statement> {
        self.conclusions.iter().flat_map(|conclusion| &conclusion.steps)
    }

    /// The term with every defined name written out.
    pub fn unfold(&self, term: &Term) -> Term {
        unfold(term, &self.declarations)
    }

    /// The whole claim as one closed statement: for all variables, the hypotheses imply the steps.
    pub fn statement(&self) -> Term {
        let all = |parts: Vec<Term>| Term::op(Op::And, parts);
        let hypotheses = all(self.hypotheses.iter().map(|hypothesis| hypothesis.term.clone()).collect());
        let steps = all(self.steps().map(|step| step.term.clone()).collect());
        let body = self.unfold(&hypotheses.with(Op::Implies, &steps));
        self.variables().rev().fold(body, |body, var| Term::forall(var, &body))
    }
}

/// The term with every name that `declarations` defines written out.
pub fn unfold(term: &Term, declarations: &[Declaration]) -> Term {
    declarations.iter().rev().fold(term.clone(), |term, declared| match &declared.definition {
        Some(value) => term.substitute(&[(declared.var.clone(), value.clone())]),
        None => term,
    })
}

impl Declaration {
    /// A statement that is defined exactly when the definition is, on its whole domain.
    pub fn defined_everywhere(&self) -> Option<Term> {
        fn close(value: &Term, domain: &[Option<Term>]) -> Term {
            let Some((set, rest)) = domain.split_first() else { return value.with(Op::Eq, value) };
            let x = value.fresh_argument(&domain.iter().flatten().cloned().collect::<Vec<_>>());
            let body = close(&value.at(&x), rest);
            Term::forall(&x, &set.as_ref().map_or(body.clone(), |set| set.at(&x).with(Op::Implies, &body)))
        }
        self.definition.as_ref().map(|value| close(value, &self.domain))
    }
}
