//! Declares finite sets, σ-algebras and filtrations.

use proofmark_term::claim::{Span, Statement};
use proofmark_term::{Op, Sort};

use super::adjectives::{Adjective, Noun, Property};
use super::binders::Purpose;
use super::names::{Index, expect_name, spell};
use super::sets::Set;
use super::{Elaborator, Run};
use crate::error::Result;
use crate::syntax::{Bracket, Kind, Scripts};

impl Elaborator<'_> {
    pub(super) fn structures(
        &mut self,
        group: Run,
        words: &[Property],
        span: Span,
        said: &mut Vec<Statement>,
    ) -> Result<()> {
        let mut telling = words.iter().filter(|word| word.adjective != Adjective::Noun(Noun::Any));
        let kind = match (telling.next(), telling.next()) {
            (Some(kind), None) if kind.parameter.is_none() && kind.place.is_none() => kind.adjective,
            (first, second) => {
                return Err(second.or(first).expect("a word").run.error("these words do not go together"));
            }
        };
        for item in group.items() {
            match kind {
                Adjective::FiniteSet => self.finite_set(item)?,
                Adjective::Filtration => {
                    let sequences =
                        Set::Functions(Set::from_zero(Sort::Int, Op::Le).into(), Set::all(Sort::Algebra).into());
                    let var = self.declare(&family_name(item)?, &sequences, false, item)?;
                    said.push(Statement { term: var.under(Op::Filtration), span });
                }
                _ => {
                    let mut nested = Vec::new();
                    for name in item.split(Kind::Subset) {
                        self.enter(
                            name,
                            &Set::all(Sort::Algebra),
                            name,
                            Purpose::Declaration { random: false },
                            &mut nested,
                        )?;
                    }
                    let inclusions = nested.windows(2).map(|pair| pair[0].value.with(Op::SubAlgebra, &pair[1].value));
                    said.extend(inclusions.map(|term| Statement { term, span }));
                }
            }
        }
        Ok(())
    }

    fn finite_set(&mut self, item: Run) -> Result<()> {
        if self.names.closed {
            return Err(item.error("a finite set cannot be declared in a proof"));
        }
        let name = expect_name(item)?;
        self.names.check_free(&name, &Sort::Bool, item)?;
        self.names.indices.push(Index {
            name: name.as_ref().into(),
            sort: Sort::Index(name.as_ref().into()),
            dimension: false,
        });
        Ok(())
    }
}

/// The `\mathcal{F}` of `\mathcal{F}_n`, `(\mathcal{F}_n)` or `\{\mathcal{F}_n\}_{n \ge 0}`.
fn family_name(item: Run) -> Result<String> {
    let mut rest = item;
    let named = rest.group(Bracket::Round).or_else(|| rest.group(Bracket::Curly));
    let (letter, scripts) =
        named.unwrap_or(item).as_name().ok_or_else(|| item.expected("a name like `\\mathcal{F}_n`"))?;
    let index = scripts.lower.map(Run::latex).unwrap_or_default();
    let ranges = ["", "_{n}", "_{n\\ge0}", "_{n\\in\\mathbb{N}}", "_{n=0}^{\\infty}"];
    let is_from_zero =
        named.is_none() || ranges.iter().any(|range| rest.latex() == range.replacen("{n", &format!("{{{index}"), 1));
    if !is_from_zero || scripts.lower.is_some_and(|index| index.len() > 1 || index.kind() != Kind::Name) {
        return Err(item
            .unsupported("a filtration has one index, which starts at 0")
            .hint("write `(\\mathcal{F}_n)_{n \\ge 0}`"));
    }
    Ok(spell(letter, Scripts { lower: None, ..scripts }).into_owned())
}
