//! Hints: "By induction on $n$, `lemma` with $x := 1$, and (label)".

use proofmark_term::claim::Conclusion;
use proofmark_term::proof::{Citation, Justification};

use super::callout::empty_conclusion;
use super::define::equation;
use super::form::Form;
use super::names::{Names, Symbol, expect_name};
use super::proof::quantified;
use super::statement::Links;
use super::{Elaborator, Run};
use crate::error::Result;
use crate::grammar::Node;
use crate::syntax::Kind;

impl Elaborator<'_> {
    /// The statement and hints of a `Then` or `Have`.
    pub(super) fn conclusion(&mut self, links: Links, hints: Option<Node>, whole: Run) -> Result<Conclusion> {
        let mut conclusion = Conclusion { steps: links.steps, ends: links.ends, ..empty_conclusion(whole.span()) };
        hints.map_or(Ok(()), |hints| self.hints_for(hints, &mut conclusion)).map(|()| conclusion)
    }

    /// Their bindings may use the variables of its "for all".
    pub(super) fn hints_for(&mut self, hints: Node, conclusion: &mut Conclusion) -> Result<()> {
        self.nested(hints.run(), |this| {
            for value in quantified(&conclusion.steps) {
                let name = value.as_var().cloned();
                this.names.symbols.extend(name.map(|name| Symbol { name, value, bound: true, domain: Vec::new() }));
            }
            this.hints(hints, &mut conclusion.justification)
        })
    }

    pub(super) fn hints(&mut self, hints: Node, justification: &mut Justification) -> Result<()> {
        let mut next = Some(hints);
        while let Some(node) = next {
            let list = Form::likeliest(node)?;
            let hint = Form::likeliest(list.part("hint"))?;
            match hint.text("variable") {
                Some(variable) if justification.induction.is_some() => {
                    return Err(variable.error("a statement takes one induction"));
                }
                Some(variable) => justification.induction = Some(expect_name(variable)?.as_ref().into()),
                None => justification.citations.push(self.citation(&hint)?),
            }
            next = list.get("rest");
        }
        Ok(())
    }

    pub(super) fn citation(&mut self, form: &Form) -> Result<Citation> {
        let name = form
            .text("name")
            .ok_or_else(|| form.run.expected("a claim's name in backticks, or a label in brackets"))?;
        let listed = form.text("bindings");
        let cited = listed.filter(|_| name.kind() == Kind::Code).and_then(|_| (self.claims)(name.text()));
        let target = cited.map(|claim| Names::of(&claim, &[]));
        let bind = |item| {
            let (left, right) = equation(item)?;
            Ok(self.in_proof(|this| this.binding(left, right, target.as_ref()))?.0)
        };
        let bindings = listed.into_iter().flat_map(Run::items).map(bind).collect::<Result<_>>()?;
        Ok(Citation { name: name.text().to_owned(), bindings, span: form.run.span() })
    }
}
