//! Hints and written proofs. They guide the search, and never change what is claimed.

use crate::claim::{Conclusion, Declaration, Span, Statement};
use crate::{Name, Sort, Term};

#[derive(Clone, Debug, Default)]
pub struct Justification {
    pub citations: Vec<Citation>,
    /// A declared integer, or one bound by the statement's `for all`.
    pub induction: Option<Name>,
    /// Empty unless a proof is written out.
    pub proof: Vec<Move>,
}

/// An earlier claim, or a labelled line of the same proof.
#[derive(Clone, Debug)]
pub struct Citation {
    pub name: String,
    pub bindings: Vec<Binding>,
    pub span: Span,
}

/// A value for one variable of another statement. A random value mentions [`Term::outcome`] freely.
#[derive(Clone, Debug)]
pub struct Binding {
    pub name: Name,
    pub value: Term,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Move {
    pub action: Action,
    /// The name by which later lines cite this one.
    pub label: Option<String>,
    pub span: Span,
}

/// One line of a proof. What is left of the goal after the last line must follow by itself.
#[derive(Clone, Debug)]
pub enum Action {
    /// Names the variables of a "for all" goal, in order. The conditions must follow from the goal's own.
    Fix(Vec<Declaration>, Vec<Statement>),
    /// Turns "almost surely p" into `p` at [`Term::outcome`]. Later statements are read at that outcome.
    FixOutcome,
    /// Takes up the premise of the goal, from which the statements must follow.
    Suppose(Vec<Statement>),
    /// Denies the goal, from which the statements must follow, and aims for a contradiction.
    Contradict(Vec<Statement>),
    Define(Declaration),
    Have(Conclusion),
    /// Shows that such values exist, and names them.
    Obtain(Vec<Declaration>, Vec<Statement>, Justification),
    /// Gives the witnesses of a "there exists" goal, in order.
    Take(Vec<Term>),
    /// Shows the premises of a cited statement, and keeps its conclusions.
    Apply(Citation),
    /// Ends the proof with one branch for each case. The cases must cover everything.
    Cases(Vec<(Statement, Vec<Move>)>),
}

/// Values for the index sorts and variables of a claim, with a proof that they meet its hypotheses and break a step.
#[derive(Clone, Debug)]
pub struct Example {
    pub sorts: Vec<(Name, Sort)>,
    pub bindings: Vec<Binding>,
    pub justification: Justification,
    pub span: Span,
}
