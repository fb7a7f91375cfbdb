//! Declares finite sets, σ-algebras and filtrations.

use proofmark_term::claim::{Span, Statement};
use proofmark_term::{Op, Sort, Term};

use super::adjectives::{Adjective, Noun, Property};
use super::arithmetic::Value;
use super::binders::{Bound, Purpose};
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
                    said.push(Statement { term: self.declare_filtration(&family_name(item)?, item)?, span });
                }
                _ => {
                    let mut nested = Vec::new();
                    for name in item.split(Kind::Subset) {
                        if self.names.sort_of(name) == Some(&Sort::Algebra) && item.has(Kind::Subset) {
                            nested.push(Bound { value: self.term(name)?, guards: Vec::new(), span });
                            continue;
                        }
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

    fn declare_filtration(&mut self, name: &str, at: Run) -> Result<Term> {
        let sequences = Set::Functions(Set::from_zero(Sort::Int, Op::Le).into(), Set::all(Sort::Algebra).into());
        Ok(self.declare(name, &sequences, false, at)?.under(Op::Filtration))
    }

    /// Declares the filtration of "a martingale with respect to $(\mathcal{F}_n)$", if it is new. Where the claim names
    /// none at all, it is some $\mathcal{F}$.
    pub(super) fn new_filtration(&mut self, property: &Property) -> Result<Option<Term>> {
        let is_named = |two: &[crate::syntax::Lexeme]| two[1].text.starts_with("filtration") && !two[0].is_word("same");
        let name = match property.parameter {
            _ if !(property.adjective == Adjective::Adapted || property.is_from("martingale")) => return Ok(None),
            Some(named) => family_name(named).unwrap_or_default(),
            None if property.run.callout().lexemes().windows(2).any(is_named) => return Ok(None),
            None if self.filtrations().next().is_some() || property.adjective == Adjective::Adapted => return Ok(None),
            None => "\\mathcal{F}".into(),
        };
        let is_new = name.starts_with("\\math") && self.names.find(&name, true).is_none();
        (is_new && self.depth == 0 && !self.in_proof).then(|| self.declare_filtration(&name, property.run)).transpose()
    }

    fn filtrations(&self) -> impl Iterator<Item = &Term> {
        let values = self.names.symbols.iter().map(|symbol| &symbol.value);
        values.filter(|value| *value.sort() == Sort::function(Sort::Int, Sort::Algebra))
    }

    /// The filtration that a property names, or the only one.
    pub(super) fn filtration(&mut self, named: Option<Run>, property: &Property) -> Result<Term> {
        let sort = Sort::function(Sort::Int, Sort::Algebra);
        if let Some(named) = named {
            let family = family_name(named).ok().filter(|_| named.kind() != Kind::Name);
            return match family.and_then(|name| self.names.find(&name, true)).filter(|it| *it.value.sort() == sort) {
                Some(symbol) => Ok(symbol.value.clone()),
                None => Value::Term(self.sequence(named, None)?).expect(&sort, named),
            };
        }
        let mut declared = self.filtrations();
        match (declared.next(), declared.next()) {
            (Some(only), None) => Ok(only.clone()),
            (None, _) => Err(property
                .run
                .error("no filtration is declared")
                .hint("write \"Let $\\mathcal{F}_n$ be a filtration.\" before this")),
            _ => {
                Err(property.run.error("several filtrations are declared").hint("write \"adapted to $\\mathcal{F}$\""))
            }
        }
    }

    fn finite_set(&mut self, item: Run) -> Result<()> {
        if self.is_instance {
            return Ok(());
        } else if self.names.closed {
            return Err(item.error("a finite set cannot be declared in a proof"));
        }
        let name = expect_name(item)?;
        if self.usage.finite_sets.iter().any(|set| *set == name) && self.names.index(&name).is_some() {
            return Ok(());
        }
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
