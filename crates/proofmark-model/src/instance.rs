//! An instance: a size for each index sort, a finite probability space, and a term for each variable.

use proofmark_term::proof::Binding;
use proofmark_term::{Name, Sort, Term};

use crate::Space;
use crate::machine::compile::is_sequence;

/// Values for the variables of a claim. A variable that is left out is filled in from the hypotheses where they
/// determine it: an equation gives its value, a recursion runs forward, and a filtration is that of the space.
#[derive(Clone, Debug, Default)]
pub struct Instance {
    /// The number of elements of each index sort. One that is left out is read off the values, or else is 1.
    pub sizes: Vec<(Name, u32)>,
    pub space: Space,
    pub values: Vec<Assignment>,
    /// Variables that take each of several values in turn. Combinations that the hypotheses exclude are skipped.
    pub sweeps: Vec<(Name, Vec<Term>)>,
}

/// The value of one variable. Its terms may use the claim's other names and [`Space::noise`]. A random value
/// mentions [`Term::outcome`] freely, or is a function of the outcome.
#[derive(Clone, Debug)]
pub struct Assignment {
    pub name: Name,
    /// The values of a sequence at 0, 1, ….
    pub first: Vec<Term>,
    /// The value, or for a sequence the function that gives the terms after `first`; that function may use earlier
    /// terms of the sequence. `None` leaves it to the claim's recursion.
    pub value: Option<Term>,
}

impl Assignment {
    /// One letter may name both a sequence and something else.
    pub fn is_for(&self, var: &Term) -> bool {
        var.as_var() == Some(&self.name) && self.is_sequence() == is_sequence(var)
    }

    fn is_sequence(&self) -> bool {
        !self.first.is_empty() || self.value.as_ref().is_none_or(is_sequence)
    }
}

impl Instance {
    /// Sets the number of elements of a finite set, or a dimension.
    pub fn size(mut self, sort: impl Into<Name>, size: u32) -> Self {
        self.sizes.push((sort.into(), size));
        self
    }

    pub fn on(mut self, space: Space) -> Self {
        self.space = space;
        self
    }

    /// Gives a variable its value, or a sequence its terms after those of [`Instance::start`].
    pub fn bind(mut self, name: impl Into<Name>, value: Term) -> Self {
        let sequence = is_sequence(&value);
        self.entry(name.into(), sequence).value = Some(value);
        self
    }

    pub fn bind_all(self, bindings: &[Binding]) -> Self {
        bindings.iter().fold(self, |all, binding| all.bind(binding.name.clone(), binding.value.clone()))
    }

    /// Gives the first terms of a sequence.
    pub fn start(mut self, name: impl Into<Name>, first: Vec<Term>) -> Self {
        self.entry(name.into(), true).first = first;
        self
    }

    /// Checks the claim at each of these values of a variable.
    pub fn sweep(mut self, name: impl Into<Name>, values: Vec<Term>) -> Self {
        self.sweeps.push((name.into(), values));
        self
    }

    /// The sizes as a substitution for [`Term::substitute_sorts`].
    pub fn sorts(&self) -> Vec<(Name, Sort)> {
        self.sizes.iter().map(|(name, size)| (name.clone(), Sort::Fin(*size))).collect()
    }

    fn entry(&mut self, name: Name, sequence: bool) -> &mut Assignment {
        let position =
            self.values.iter().position(|known| known.name == name && known.is_sequence() == sequence).unwrap_or_else(
                || {
                    self.values.push(Assignment { name, first: Vec::new(), value: None });
                    self.values.len() - 1
                },
            );
        &mut self.values[position]
    }
}
