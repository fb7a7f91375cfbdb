//! Reads further formulas with the names of a claim.

use proofmark_term::claim::{Claim, Declaration, Span};
use proofmark_term::proof::{Binding, Example};
use proofmark_term::{Name, Sort, Term};

use crate::elaborate::{Elaborator, Names, quantified};
use crate::error::Result;
use crate::syntax::{Lexer, Run};
use crate::vocabulary::Vocabulary;
use crate::{Error, Macros};

/// The names of one claim. A text without `$` is read as one formula, and spans count its bytes.
#[derive(Clone, Default)]
pub struct Scope {
    names: Names,
    /// The variables of the steps' "for all", which can be given values too.
    quantified: Vec<Term>,
    macros: Macros,
}

impl Scope {
    /// The claim's names, with some of its index sorts replaced.
    pub fn of(claim: &Claim, sorts: &[(Name, Sort)]) -> Scope {
        let quantified = quantified(claim.steps()).iter().map(|var| var.substitute_sorts(sorts)).collect();
        Scope { names: Names::of(claim, sorts), quantified, macros: Macros::default() }
    }

    /// Reads with the macros that hold at the end of a file.
    pub fn with_macros(self, macros: &Macros) -> Scope {
        Scope { macros: Macros::after(Some(macros.clone().into())), ..self }
    }

    /// Adds a free variable under its own name.
    pub fn declare(&mut self, var: &Term) {
        self.names.add(Declaration { var: var.clone(), domain: Vec::new(), definition: None, span: Span::default() });
    }

    /// A random term mentions [`Term::outcome`] freely.
    pub fn term(&self, text: &str) -> Result<Term> {
        self.read(text, |this, run| this.lone_term(run))
    }

    /// A statement, read as after `Then`.
    pub fn statement(&self, text: &str) -> Result<Term> {
        self.read(text, |this, run| this.lone_statement(run))
    }

    /// `h(x) := …`, `x_n := …` or `A := …`. The value fits the variable's sort, apart from the outcome.
    pub fn binding(&self, text: &str) -> Result<Binding> {
        self.read(text, |this, run| this.lone_binding(run, &self.quantified))
    }

    /// A list such as `$d := 2$, $h(x) := -x$ and $y := h((1, 0))$`. Earlier values are written out in later ones.
    pub fn example(&self, text: &str) -> Result<Example> {
        self.read(text, |this, run| this.lone_example(run, &self.quantified))
    }

    fn read<T>(&self, text: &str, read: impl FnOnce(&mut Elaborator, Run) -> Result<T>) -> Result<T> {
        let span = Span { file: 0, start: 0, end: text.len() };
        let tree = Vocabulary::default().mark(Lexer::new(text, span, &self.macros).fragment()?);
        if let Some(error) = tree.sentences.iter().flat_map(|sentence| &sentence.errors).next() {
            return Err(error.clone());
        } else if tree.sentences.len() > 1 {
            return Err(Error::syntax(span, "expected one sentence"));
        }
        read(&mut Elaborator::new(self.names.clone(), &|_| None), Run::new(&tree.lexemes, 0..tree.lexemes.len()))
    }
}
