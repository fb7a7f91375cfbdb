//! `Let`, and the `Fix` and `Obtain` of a proof.

use proofmark_term::claim::Statement;
use proofmark_term::{Op, Sort, Term};

use super::adjectives::{Adjective, Property, is_suffix, properties};
use super::binders::{Bound, Purpose, names};
use super::hiding::letter;
use super::names::{Index, expect_name, spell};
use super::property::refuse_measure;
use super::run::Scripts;
use super::sets::Set;
use super::statement::SUCH_THAT;
use super::surely::surely;
use super::{Parser, Run};
use crate::error::Result;
use crate::lex::{Bracket, Kind, Lexeme};

/// Whether there is a noun for what is no number.
fn has_function(nouns: Run) -> bool {
    let known =
        ["function", "functions", "map", "maps", "sequence", "sequences", "vector", "vectors", "matrix", "matrices"];
    known.iter().any(|noun| nouns.has_word(noun))
}

fn lacks_set(items: Run) -> crate::Error {
    items
        .error("a function, sequence, vector or matrix is declared with its set")
        .hint("write `a : \\mathbb{N} \\to \\mathbb{R}` or `x \\in \\mathbb{R}^d`")
}

fn starts_conditions(lexeme: &Lexeme) -> bool {
    ["such", "with", "s.t.", "satisfying", "satisfy", "for"].iter().any(|word| lexeme.is_word(word))
}

impl Parser<'_> {
    /// Declares the names of a sentence, and gives what it says of them. In a proof, `uses` may show their sorts.
    pub(super) fn declarations<'r>(&mut self, mut rest: Run<'r>, uses: Option<&[Run<'r>]>) -> Result<Vec<Statement>> {
        let (whole, mut said) = (rest, Vec::new());
        loop {
            let mut items = rest.take_until(|lexeme| lexeme.is_word("be") || starts_conditions(lexeme)).trimmed();
            if let Some((earlier, own)) = self.apart(items, rest) {
                let purpose = if uses.is_some() {
                    Purpose::Local { random: false }
                } else {
                    Purpose::Declaration { random: false }
                };
                self.items(
                    earlier,
                    earlier.before(0),
                    &[&[own.through(rest)], uses.unwrap_or_default()].concat(),
                    purpose,
                    &mut said,
                )?;
                items = own;
            }
            let start = rest;
            let described = rest.words("be");
            if !(described && self.structures(items, &mut rest, &mut said)?) {
                let listed = if described { properties(&mut rest)? } else { Vec::new() };
                let nouns = start.up_to(rest);
                let random = listed.iter().any(Property::makes_random) | items.any_of(&["a random", "random"]);
                let purpose = if uses.is_some() { Purpose::Local { random } } else { Purpose::Declaration { random } };
                let bodies: Vec<Run> = [rest].into_iter().chain(uses.unwrap_or_default().iter().copied()).collect();
                let bounds = self.items(items, nouns, &bodies, purpose, &mut said)?;
                if has_function(nouns) && !bounds.iter().any(|bound| bound.value.sort().as_function().is_some()) {
                    return Err(lacks_set(items));
                }
                let is_process = listed.iter().any(|property| property.makes_random() && !property.is_of_measure());
                for property in &listed {
                    for bound in bounds.iter().filter(|_| !is_process) {
                        let letter = letter(&bound.value);
                        if !(property.adjective == Adjective::Measurable && letter.contains(char::is_uppercase)) {
                            refuse_measure(&bound.value, property)?;
                        }
                    }
                    let suits = |bound: &&Bound| property.suits(&bound.value);
                    let some = bounds.iter().any(|bound| suits(&bound));
                    for bound in bounds.iter().filter(|bound| !some || suits(bound)) {
                        let span =
                            proofmark_term::claim::Span { end: nouns.span().end.max(bound.span.end), ..bound.span };
                        said.extend(
                            self.property(&bound.value, property, items)?
                                .into_iter()
                                .map(|term| Statement { term, span }),
                        );
                    }
                }
            }
            let separated = rest.separator();
            if rest.any_of(&SUCH_THAT) || rest.words("satisfy") {
                said.extend(self.of_witnesses(|parser| parser.sentence(rest))?.steps);
                break;
            } else if rest.at_word("for") {
                return Err(rest
                    .error("a declaration takes no \"for all\"")
                    .hint("declare a sequence, as in `x : \\mathbb{N} \\to \\mathbb{R}`, and then use `Assume`"));
            } else if !separated {
                rest.finish()?;
                break;
            }
            rest.words("let");
        }
        for statement in said.iter_mut().filter(|_| !self.at_outcome) {
            statement.term = surely(&statement.term, whole)?;
        }
        Ok(said)
    }

    /// The items that the words after "be" leave alone, and the others. A second "let" parts them, and so does "be a".
    fn apart<'r>(&self, items: Run<'r>, mut after: Run) -> Option<(Run<'r>, Run<'r>)> {
        after.words("be").then_some(())?;
        let is_singular = after.any_of(&["a", "an"]);
        let (mut rest, mut found) = (items, None);
        loop {
            let group = self.group(&mut rest);
            let earlier = items.up_to(rest);
            if group.is_empty() || !rest.separator() {
                return found;
            }
            let is_new = self.is_new_group(self.group(&mut rest.clone())) && !earlier.mentions(rest.text());
            if rest.words("let") || (is_singular && group.has_relation() && is_new) {
                found = Some((earlier, rest));
            }
        }
    }

    fn items<'r>(
        &mut self,
        mut rest: Run<'r>,
        nouns: Run,
        bodies: &[Run<'r>],
        purpose: Purpose,
        said: &mut Vec<Statement>,
    ) -> Result<Vec<Bound>> {
        let mut bounds = Vec::new();
        loop {
            let group = self.group(&mut rest);
            let (known, relation) = (
                bounds.len(),
                group.find(|lexeme| lexeme.kind.relates() || lexeme.kind == Kind::Colon).map(|at| group.kind_at(at)),
            );
            let has = |words: &[&str]| words.iter().any(|word| nouns.has_word(word));
            let noun = match () {
                _ if has(&["natural", "integer", "integers"]) => Some(Set::all(Sort::Int)),
                _ if has_function(nouns) => None,
                _ => has(&["real", "reals", "number", "numbers", "constant", "constants", "variable", "variables"])
                    .then(|| Set::all(Sort::Real)),
            };
            match (relation, noun) {
                (Some(Kind::Relation(Op::Eq) | Kind::Defines), _)
                    if !group.has(Kind::Dots) && matches!(purpose, Purpose::Declaration { random: false }) =>
                {
                    self.definitions(group)?
                }
                (None, None) if has_function(nouns) && matches!(purpose, Purpose::Declaration { .. }) => {
                    return Err(lacks_set(group));
                }
                (None, Some(set)) if !group.is_empty() => {
                    names(group).try_for_each(|name| self.enter(name, &set, group, purpose, &mut bounds))?
                }
                (Some(Kind::Relation(_)), noun)
                    if noun.as_ref().is_some_and(|set| set.sort() == Sort::Int)
                        || (known > 0 && !self.is_new_group(group) && !self.names_itself(group)) =>
                {
                    let new: Vec<Run> = group
                        .sides()
                        .iter()
                        .flat_map(|(side, _)| names(*side))
                        .filter(|name| self.names.is_new(*name))
                        .collect();
                    for name in new.into_iter().filter(|_| noun.is_some()) {
                        self.enter(name, &Set::all(Sort::Int), group, purpose, &mut bounds)?;
                    }
                    said.extend(self.conditions(group)?.into_iter().map(|term| Statement { term, span: group.span() }));
                }
                _ => self.introduce(group, &[bodies, &[rest]].concat(), purpose, &mut bounds)?,
            }
            for bound in &bounds[known..] {
                said.extend(bound.guards.iter().map(|guard| Statement { term: guard.clone(), span: bound.span }));
            }
            if rest.is_empty() {
                return Ok(bounds);
            } else if !rest.separator() {
                return Err(rest.expected("\"and\", \"be\" or the end of the sentence"));
            }
            rest.words("let");
        }
    }

    /// Whether a bound like `\alpha_0 > 0` declares its own first side, though `\alpha` is a sequence.
    fn names_itself(&self, group: Run) -> bool {
        let first = group.sides()[0].0;
        first.as_name().is_some() && self.names.sort_of(first).is_none()
    }

    /// Finite sets, σ-algebras and filtrations. Tells whether the words after "be" name one of these.
    fn structures(&mut self, mut items: Run, rest: &mut Run, said: &mut Vec<Statement>) -> Result<bool> {
        let mut words = *rest;
        words.any_of(&["a", "an", "two"]);
        words.any_of(&["non-empty", "nonempty", "sub-"]);
        let set = words.any_of(&["finite non-empty", "finite nonempty", "finite"]) && words.any_of(&["sets", "set"]);
        let algebra = (words.text() == "\\sigma"
            && ["algebra", "algebras", "field", "fields"].iter().any(|word| is_suffix(words.from(1), word)))
        .then_some(2);
        let algebra = algebra
            .or(["σ-algebra", "σ-algebras", "sigma-algebra", "sigma-algebras"].contains(&words.text()).then_some(1));
        let filtration = !set && words.any_of(&["filtrations", "filtration"]);
        if !(set || filtration || algebra.is_some()) {
            return Ok(false);
        }
        *rest = words.from(algebra.unwrap_or(0));
        let span = items.up_to(*rest).span();
        let (purpose, mut bounds, mut nested) = (Purpose::Declaration { random: false }, Vec::new(), false);
        while !items.is_empty() {
            let item =
                items.take_until(|lexeme| lexeme.kind.is_prose() || matches!(lexeme.kind, Kind::Comma | Kind::Subset));
            if set && self.names.closed {
                return Err(item.error("a finite set cannot be declared in a proof"));
            } else if set {
                let name = expect_name(item)?;
                self.names.check_free(&name, &Sort::Bool, item)?;
                self.names.indices.push(Index {
                    name: name.as_ref().into(),
                    sort: Sort::Index(name.as_ref().into()),
                    dimension: false,
                });
            } else if filtration {
                let mut family = item;
                let named = family.group(Bracket::Round).or_else(|| family.group(Bracket::Curly)).unwrap_or(item);
                let (letter, scripts) = named.as_name().ok_or_else(|| item.expected("a name like `\\mathcal{F}_n`"))?;
                let name = spell(letter, Scripts { lower: None, ..scripts });
                let sequences =
                    Set::Functions(Set::from_zero(Sort::Int, Op::Le).into(), Set::all(Sort::Algebra).into());
                let var = self.declare(&name, &sequences, false, item)?;
                said.push(Statement { term: var.under(Op::Filtration), span });
            } else {
                self.enter(item, &Set::all(Sort::Algebra), item, purpose, &mut bounds)?;
                if let [.., smaller, larger] = bounds.as_slice()
                    && nested
                {
                    said.push(Statement { term: smaller.value.with(Op::SubAlgebra, &larger.value), span });
                }
            }
            nested = algebra.is_some() && items.eat(Kind::Subset);
            if !(nested || items.is_empty() || items.separator()) {
                return Err(items.expected("a name"));
            }
        }
        Ok(true)
    }

    /// Declares one variable of a set.
    pub(super) fn declare(&mut self, name: &str, set: &Set, random: bool, at: Run) -> Result<Term> {
        let sort = set.sort();
        self.names.check_free(name, &sort, at)?;
        let mut domain = self.domain(set, at)?;
        domain.splice(..0, random.then_some(None));
        let var = Term::var(name, if random { Sort::function(Sort::Outcome, sort) } else { sort });
        self.names.add(proofmark_term::claim::Declaration {
            var: var.clone(),
            domain,
            definition: None,
            span: at.span(),
        });
        Ok(var)
    }
}
