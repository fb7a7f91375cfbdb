//! A claim as it reads on an infinite probability space, where nothing in it is random any more.
//!
//! On both spaces a coin is tossed at each time. A σ-algebra becomes an integer: `g ≥ 0` stands for what the tosses
//! before time `g` tell, and -1 for all events.

pub mod coins;
pub mod countable;

use proofmark_term::claim::{Claim, Declaration};
use proofmark_term::{Kind, Op, Sort, Term};

use crate::machine::spell::spelled_out;

/// The σ-algebra of all events.
pub const EVERYTHING: i64 = -1;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Infinite {
    /// The tosses stop at the first head.
    Countable,
    /// They never stop.
    Coins,
}

impl Infinite {
    /// `None` if the claim uses outcomes in a way that has no reading here.
    pub fn claim(self, claim: &Claim) -> Option<Claim> {
        let mut claim = claim.clone();
        for declared in &mut claim.declarations {
            *declared = self.declaration(declared)?;
        }
        let steps = claim.conclusions.iter_mut().flat_map(|then| &mut then.steps);
        for statement in claim.hypotheses.iter_mut().chain(steps) {
            statement.term = self.read(&statement.term)?;
        }
        claim.conclusions.iter_mut().for_each(|then| then.ends = None);
        Some(claim)
    }

    fn declaration(self, declared: &Declaration) -> Option<Declaration> {
        let optional = |term: &Option<Term>| term.as_ref().map_or(Some(None), |term| self.read(term).map(Some));
        let mut domain: Vec<Option<Term>> = declared.domain.iter().map(optional).collect::<Option<_>>()?;
        if self == Infinite::Countable && takes(&declared.var, &Sort::Outcome) {
            domain.resize(domain.len().max(1), None);
            domain[0] = Some(countable::outcomes());
        }
        let definition = optional(&declared.definition)?;
        Some(Declaration { var: self.read(&declared.var)?, domain, definition, span: declared.span })
    }

    pub fn sort(self, sort: &Sort) -> Sort {
        match sort {
            Sort::Outcome if self == Infinite::Coins => coins::outcome_sort(),
            Sort::Outcome | Sort::Algebra => Sort::Int,
            Sort::Function(from, to) => Sort::function(self.sort(from), self.sort(to)),
            _ => sort.clone(),
        }
    }

    pub fn read(self, term: &Term) -> Option<Term> {
        use Op::*;
        let (op, own) = match term.kind() {
            Kind::Number(_) | Kind::Element(_) => return Some(term.clone()),
            Kind::Var(name) => return Some(Term::var(name.clone(), self.sort(term.sort()))),
            Kind::Bound(index) => return Some(Term::bound(*index, self.sort(term.sort()))),
            Kind::Lambda(name, body) => {
                return Some(Term::binder(name.clone(), self.sort(term.domain()), self.read(body)?));
            }
            Kind::Op(op @ (Probability | Variance | Filtration), args) => {
                return self.read(&spelled_out(term, *op, args)?);
            }
            Kind::Op(op, args) => (*op, args),
        };
        let args: Vec<Term> = own.iter().map(|arg| self.read(arg)).collect::<Option<_>>()?;
        let binds_outcome = op != Apply && own.iter().any(|arg| takes(arg, &Sort::Outcome));
        match (op, &args[..]) {
            (Events, _) => Some(Term::int(EVERYTHING)),
            (SubAlgebra, [small, large]) => Some(is_everything(large).with(Or, &small.between(&Term::int(0), large))),
            _ if binds_outcome && self == Infinite::Coins => coins::operator(op, &args),
            _ if binds_outcome => countable::operator(op, &args),
            // Such a binder would also range over integers that stand for nothing.
            _ if own.iter().any(|arg| takes(arg, &Sort::Algebra)) => None,
            _ => Term::try_op(op, args).ok(),
        }
    }
}

fn takes(f: &Term, argument: &Sort) -> bool {
    f.sort().as_function().is_some_and(|(from, _)| from == argument)
}

fn is_everything(algebra: &Term) -> Term {
    algebra.with(Op::Eq, &Term::int(EVERYTHING))
}
