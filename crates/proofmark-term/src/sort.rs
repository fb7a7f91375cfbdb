//! The sorts of the logic. Every sort is non-empty.

use std::sync::Arc;

/// A name in its LaTeX spelling, such as `x`, `\epsilon` or `\bar{X}`.
pub type Name = Arc<str>;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Sort {
    Bool,
    /// A subsort of `Real`. A natural number is an `Int` with the hypothesis `0 ≤ n`.
    Int,
    Real,
    /// Any finite set: a declared one, or the coordinates of `R^d`. A theorem holds for all of them.
    Index(Name),
    /// The coordinates of `R^n` for a numeral `n ≥ 1`.
    Fin(u32),
    /// The product of two finite sorts. Functions of any other pair of arguments are curried.
    Pair(Arc<Sort>, Arc<Sort>),
    /// The one probability space.
    Outcome,
    /// Its sub-σ-algebras.
    Algebra,
    Function(Arc<Sort>, Arc<Sort>),
}

impl Sort {
    pub fn function(from: Sort, to: Sort) -> Sort {
        Sort::Function(from.into(), to.into())
    }

    pub fn pair(first: Sort, second: Sort) -> Sort {
        Sort::Pair(first.into(), second.into())
    }

    /// Real functions on a finite sort. A matrix is a vector on a pair.
    pub fn vector(index: Sort) -> Sort {
        Sort::function(index, Sort::Real)
    }

    pub fn as_function(&self) -> Option<(&Sort, &Sort)> {
        if let Sort::Function(from, to) = self { Some((from, to)) } else { None }
    }

    pub fn as_pair(&self) -> Option<(&Sort, &Sort)> {
        if let Sort::Pair(first, second) = self { Some((first, second)) } else { None }
    }

    /// The index sort of a vector or matrix.
    pub fn index(&self) -> Option<&Sort> {
        self.as_function().filter(|(from, to)| from.is_finite() && to.is_number()).map(|(from, _)| from)
    }

    pub fn is_number(&self) -> bool {
        matches!(self, Sort::Int | Sort::Real)
    }

    /// A number, a vector or a matrix.
    pub fn is_euclidean(&self) -> bool {
        self.is_number() || self.index().is_some()
    }

    /// A number, or a function into a linear sort: its values can be added and scaled.
    pub fn is_linear(&self) -> bool {
        self.is_number() || self.as_function().is_some_and(|(_, to)| to.is_linear())
    }

    pub fn is_finite(&self) -> bool {
        match self {
            Sort::Index(_) => true,
            Sort::Fin(size) => *size > 0,
            Sort::Pair(first, second) => first.is_finite() && second.is_finite(),
            _ => false,
        }
    }

    pub fn is_countable(&self) -> bool {
        *self == Sort::Int || self.is_finite()
    }

    /// The same sort with real values in place of integer ones.
    pub fn widen(&self) -> Sort {
        match self {
            Sort::Int => Sort::Real,
            Sort::Function(from, to) => Sort::Function(from.clone(), to.widen().into()),
            _ => self.clone(),
        }
    }

    /// Whether every value of this sort is one of `other`.
    pub fn fits(&self, other: &Sort) -> bool {
        self == other || self.widen() == *other
    }

    /// The least sort that both fit.
    pub fn join(&self, other: &Sort) -> Option<Sort> {
        if self == other { Some(self.clone()) } else { Some(self.widen()).filter(|wide| other.fits(wide)) }
    }

    /// Replaces index sorts, all at once.
    pub fn substitute(&self, sorts: &[(Name, Sort)]) -> Sort {
        match self {
            Sort::Index(name) => sorts.iter().find(|(old, _)| old == name).map_or(self, |(_, new)| new).clone(),
            Sort::Pair(first, second) => Sort::pair(first.substitute(sorts), second.substitute(sorts)),
            Sort::Function(from, to) => Sort::function(from.substitute(sorts), to.substitute(sorts)),
            _ => self.clone(),
        }
    }
}
