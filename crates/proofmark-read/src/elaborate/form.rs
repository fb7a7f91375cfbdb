//! One parse of a node: what it means, and its named parts.

use std::cell::Cell;

use super::{Elaborator, Run};
use crate::Error;
use crate::error::Result;
use crate::grammar::{Derivation, Node};

pub(super) struct Form<'f> {
    /// The word after `=>` in the grammar.
    pub meaning: &'static str,
    pub run: Run<'f>,
    /// Each with whether it has been asked for.
    parts: Vec<(&'static str, Node<'f>, Cell<bool>)>,
}

impl<'f> Form<'f> {
    /// The likeliest parse, for a sentence that states nothing.
    pub fn likeliest(node: Node<'f>) -> Result<Form<'f>> {
        Form::of(node, &mut |_, mut derivations| derivations.swap_remove(0))
    }

    fn of(
        node: Node<'f>,
        choose: &mut impl FnMut(Node<'f>, Vec<Derivation<'f>>) -> Derivation<'f>,
    ) -> Result<Form<'f>> {
        let mut form = Form { meaning: "", run: node.run(), parts: Vec::with_capacity(4) };
        form.gather(node, choose).map(|()| form)
    }

    fn gather(
        &mut self,
        node: Node<'f>,
        choose: &mut impl FnMut(Node<'f>, Vec<Derivation<'f>>) -> Derivation<'f>,
    ) -> Result<()> {
        let derivations = node.derivations();
        if derivations.is_empty() {
            return if node.has_content() { Err(passed_over(node.run())) } else { Ok(()) };
        }
        let derivation = choose(node, derivations);
        if let Some([message, hint]) = derivation.refusal {
            return Err(node.run().unsupported(message).hint(hint));
        } else if let Some(meaning) = derivation.meaning
            && !std::mem::replace(&mut self.meaning, meaning).is_empty()
        {
            return Err(passed_over(node.run()));
        }
        derivation.parts.into_iter().try_for_each(|(name, part)| match name {
            Some(name) => {
                self.parts.push((name, part, Cell::new(false)));
                Ok(())
            }
            None => self.gather(part, choose),
        })
    }

    /// A part that the form may lack.
    pub fn get(&self, name: &str) -> Option<Node<'f>> {
        let (_, node, is_read) = self.parts.iter().find(|(own, ..)| *own == name)?;
        is_read.set(true);
        Some(*node)
    }

    /// A part that every form of this meaning has.
    pub fn part(&self, name: &str) -> Node<'f> {
        self.get(name).unwrap_or_else(|| panic!("a form that means `{}` has a part `{name}`", self.meaning))
    }

    /// With a part that it shares with another form.
    pub fn with(mut self, name: &'static str, node: Node<'f>) -> Form<'f> {
        self.parts.push((name, node, Cell::new(false)));
        self
    }

    /// Another form, with those of these parts that this one has.
    pub fn shared_with<'o>(&self, other: Form<'o>, names: &[&'static str]) -> Form<'o>
    where
        'f: 'o,
    {
        names
            .iter()
            .filter_map(|name| Some((*name, self.get(name)?)))
            .fold(other, |form, (name, node)| form.with(name, node))
    }

    pub fn text(&self, name: &str) -> Option<Run<'f>> {
        self.get(name).map(Node::run)
    }

    /// Every part must have been asked for.
    pub fn finish(&self) -> Result<()> {
        self.parts
            .iter()
            .find(|(.., is_read)| !is_read.get())
            .map_or(Ok(()), |(_, part, _)| Err(passed_over(part.run())))
    }

    /// The error for a meaning that the caller does not know.
    pub fn unknown(&self) -> Error {
        passed_over(self.run)
    }
}

/// The grammar and the elaborator disagree. Nothing is dropped in silence even then.
fn passed_over(run: Run) -> Error {
    run.unsupported("the reader has no meaning for this").hint("this is a fault in Proofmark; please report it")
}

impl Elaborator<'_> {
    /// The node as the current parse has it, to be looked at and not yet read.
    pub(super) fn form<'f>(&mut self, node: Node<'f>) -> Result<Form<'f>> {
        Form::of(node, &mut |node, mut derivations| {
            let derivation = derivations.swap_remove(self.parse.choose(node.key(), derivations.len()));
            self.trace
                .spellings
                .extend(derivation.spelling.map(|spelling| (node.run().start..node.run().end, spelling)));
            derivation
        })
    }

    /// Reads a node, all of whose parts must be asked for.
    pub(super) fn read<'f, T>(
        &mut self,
        node: Node<'f>,
        read: impl FnOnce(&mut Self, &Form<'f>) -> Result<T>,
    ) -> Result<T> {
        let form = self.form(node)?;
        let result = read(self, &form)?;
        form.finish().map(|()| result)
    }
}
