//! Formulas and statements that stand outside any callout, as the values of an instance do.

use proofmark_term::Term;
use proofmark_term::proof::{Binding, Example};

use super::{Elaborator, Run, all};
use crate::error::Result;
use crate::grammar::Forest;

impl Elaborator<'_> {
    pub(crate) fn lone_term(&mut self, run: Run) -> Result<Term> {
        self.unambiguous(run, |this| this.term(run))
    }

    pub(crate) fn lone_statement(&mut self, run: Run) -> Result<Term> {
        let forest = Forest::parse("statement", run)?;
        self.is_concluding = true;
        self.unambiguous(run, |this| Ok(all(this.sentence(forest.root())?.terms())))
    }

    pub(crate) fn lone_binding(&mut self, run: Run, others: &[Term]) -> Result<Binding> {
        self.in_proof(|this| this.own_binding(run, others))
    }

    pub(crate) fn lone_example(&mut self, run: Run, others: &[Term]) -> Result<Example> {
        if !run.is_empty() {
            Forest::parse("equations", run)?;
        }
        self.in_proof(|this| this.example(run, others))
    }

    /// Nothing checks the rivals of a fragment, so it may have none.
    fn unambiguous(&mut self, run: Run, read: impl Fn(&mut Self) -> Result<Term>) -> Result<Term> {
        // The claim has settled which of its names are random.
        self.names.constants = self.names.declarations.iter().map(|declared| declared.var.clone()).collect();
        let term = self.settle(run, read, |term| vec![term.clone()])?;
        self.doubts.first().map_or(Ok(term), |(doubt, _)| Err(doubt.error()))
    }
}
