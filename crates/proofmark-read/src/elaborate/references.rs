//! The sentences that name other callouts or a step. They are read first, since they need no declaration.

use proofmark_term::claim::Span;

use super::callout::parse;
use super::form::Form;
use crate::error::Result;
use crate::syntax::{Kind, Run, Tree};
use crate::{Erratum, Error, Fault};

/// Reads each sentence that starts with one of these words.
fn each(tree: &Tree, openers: &[&str], mut read: impl FnMut(&Form) -> Result<()>) -> Result<()> {
    let opened = tree.sentences.iter().filter(|sentence| openers.iter().any(|word| tree.run(sentence).at_word(word)));
    opened
        .into_iter()
        .try_for_each(|sentence| read(&Form::likeliest(parse("sentence", sentence, tree.run(sentence))?.root())?))
}

fn names(list: Run) -> impl Iterator<Item = (String, Span)> {
    list.lexemes().iter().filter(|lexeme| lexeme.kind == Kind::Code).map(|name| (name.text.to_string(), name.span))
}

/// The settings that a callout names.
pub(crate) fn included(tree: &Tree) -> Result<Vec<(String, Span)>> {
    let mut found = Vec::new();
    let add = |form: &Form| {
        found.extend(form.text("names").into_iter().flat_map(names));
        Ok(())
    };
    each(tree, &["in"], add).map(|()| found)
}

/// The claims that a callout cites with bindings.
pub(crate) fn cited<'a>(tree: &'a Tree) -> impl Iterator<Item = &'a str> {
    tree.lexemes
        .windows(2)
        .filter(|pair| pair[0].kind == Kind::Code && pair[1].is_word("with"))
        .map(|pair| &*pair[0].text)
}

/// What an erratum says of itself.
pub(crate) fn erratum(tree: &Tree, marker: Span) -> Result<Erratum> {
    let (mut found, mut repairs) = (None, Vec::new());
    let faults = "a step \"is false\", \"mixes sorts\", \"uses an undeclared name\" or \"is undefined\"";
    each(tree, &["step", "repaired"], |form| {
        repairs.extend(form.text("names").into_iter().flat_map(names));
        let Some(number) = form.text("step") else { return Ok(()) };
        let step = number
            .text()
            .parse()
            .ok()
            .filter(|step| *step > 0)
            .ok_or_else(|| number.expected("the number of a step"))?;
        let fault = match Form::likeliest(form.part("fault"))?.meaning {
            "false" => Fault::False,
            "mixed-sorts" => Fault::MixedSorts,
            "undeclared" => Fault::Undeclared,
            "undefined" => Fault::Undefined,
            _ => return Err(form.unknown()),
        };
        found
            .replace((step, fault, form.run.span()))
            .map_or(Ok(()), |_| Err(form.run.error("an erratum names one step")))
    })
    .map_err(|error| if error.kind == crate::ErrorKind::Grammar { error.hint(faults) } else { error })?;
    let (step, fault, span) = found.ok_or_else(|| {
        Error::syntax(marker, "an erratum must name its failing step").hint("add a sentence like \"Step 1 is false.\"")
    })?;
    Ok(Erratum { step, fault, span, repairs })
}
