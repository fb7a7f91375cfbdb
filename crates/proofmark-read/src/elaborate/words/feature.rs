//! What something has: "mean $\mu$", "finite variance", "variance at most $1$", "a unique fixed point".

use proofmark_term::{Op, Sort, Term};

use super::apply::Fit;
use super::definition::{Meaning, Usage};
use crate::elaborate::adjectives::{Adjective, Link, Noun, Property, is_function};
use crate::elaborate::arithmetic::Value;
use crate::elaborate::form::Form;
use crate::elaborate::infinity::{finiteness, infinity};
use crate::elaborate::{Elaborator, Run, all, apply, bind, for_all, is_random, is_sequence, there_is};
use crate::error::Result;
use crate::syntax::Kind;

#[derive(Clone, Copy)]
pub(in crate::elaborate) struct Feature<'r> {
    /// How it compares with its value.
    relation: Op,
    /// As it is written. It may say more of the value, as `\sigma^2 < \infty` does.
    value: Option<Run<'r>>,
    /// The value of "zero", "unit" or "positive".
    numeral: Option<i64>,
    is_finite: bool,
    is_unique: bool,
    is_at_most_one: bool,
    /// As in "$X$ and $Y$ have the same mean".
    is_shared: bool,
    has_article: bool,
    is_plural: bool,
}

impl<'r> Feature<'r> {
    pub fn of(form: &Form<'r>) -> Result<Feature<'r>> {
        let signs = [("positive", Op::Gt), ("negative", Op::Lt), ("non-negative", Op::Ge), ("non-zero", Op::Ne)];
        let sign = signs.into_iter().find(|(word, _)| form.get(word).is_some()).map(|(_, op)| op);
        let bounds = [("at-most", Op::Le), ("at-least", Op::Ge), ("less", Op::Lt), ("more", Op::Gt)];
        let bound = bounds.into_iter().find(|(word, _)| form.get(word).is_some()).map(|(_, op)| op);
        let (value, word) = (form.text("value"), form.part("word").run());
        let is_plural = word.lexemes().last().is_some_and(|last| last.text.ends_with('s'));
        // One function may have several "roots", but a sequence has one limit.
        let has_one_each = is_plural && (expect_quantity(word).is_ok() || word.at_word("limits"));
        if form.get("respectively").is_none() && !has_one_each && value.is_some_and(|it| it.items().count() > 1) {
            return Err(word.unusual("this has only one value"));
        }
        Ok(Feature {
            relation: sign.or(bound).unwrap_or(Op::Eq),
            value,
            numeral: form.get("zero").map(|_| 0).or(form.get("one").map(|_| 1)).or(sign.map(|_| 0)),
            is_finite: form.get("finite").is_some(),
            is_unique: form.get("unique").is_some(),
            is_at_most_one: form.get("at-most-one").is_some(),
            is_shared: form.get("common").is_some() && value.is_none(),
            has_article: form.get("article").is_some(),
            is_plural,
        })
    }

    fn is_bare(&self) -> bool {
        self.value.is_none()
            && self.numeral.is_none()
            && !(self.is_finite || self.is_unique || self.is_at_most_one || self.is_shared)
    }

    /// In "finite mean and variance", both are finite.
    pub fn after(self, last: Option<Feature>) -> Self {
        let is_shared = self.is_bare() && !self.has_article && last.is_some_and(|last| last.is_finite);
        Feature { is_finite: self.is_finite || is_shared, ..self }
    }
}

impl<'r> Property<'r> {
    /// What it says of one of several subjects. In "with limits $x$ and $y$", each has its own value. Of
    /// two that are "orthogonal", each is so to the other.
    pub(in crate::elaborate) fn for_item(mut self, item: usize, count: usize, subjects: Run<'r>) -> Result<Self> {
        match self.item.take() {
            Some(_) if count != 2 => return Err(self.run.unusual("expected one word for each name")),
            Some(own) if own != item => return Ok(Property::new(Adjective::Noun(Noun::Any), self.word, self.run)),
            _ => {}
        }
        let is_pair = count == 2 && subjects.items().count() == 2;
        let other = subjects.items().nth(1 - item.min(1)).filter(|_| is_pair);
        self.partner = self.partner.or(other.map(|it| it.sides()[0].0));
        if let Some(Feature { value: Some(value), .. }) = &mut self.feature {
            match value.items().count() {
                1 => {}
                listed if listed == count => *value = value.items().nth(item).expect("a value"),
                _ => return Err(value.error("expected one value for each name")),
            }
        }
        Ok(self)
    }
}

/// The side that a phrase like "with constant $0 < L < 1$" gives as its value.
pub(in crate::elaborate) fn named_side(run: Run) -> Run {
    let sides = run.sides();
    sides[usize::from(sides.len() > 2 && sides[0].0.as_name().is_none())].0
}

pub(in crate::elaborate) fn expect_quantity(word: Run) -> Result<()> {
    let is_quantity = super::apply::meanings_at(word)?.iter().any(|it| it.head.usage == Usage::Quantity);
    if is_quantity { Ok(()) } else { Err(word.unusual("this is no quantity")) }
}

impl Elaborator<'_> {
    /// What it says that `x` has a feature, if this meaning fits.
    pub(super) fn had(
        &mut self,
        x: &Term,
        meaning: &Meaning,
        feature: &Feature,
        property: &Property,
    ) -> Result<Option<Vec<Term>>> {
        let (at, subject) = (property.run, Value::Term(x.clone()));
        let mut value = feature.numeral.map(|numeral| Value::Term(Term::int(numeral)));
        if let Some(run) = feature.value {
            if run.items().count() > 1 {
                return Err(run.error("expected one value for each name"));
            }
            value = Some(self.value(named_side(run))?);
        }
        if feature.is_shared {
            let unnamed =
                || at.unsupported("what they have in common needs a name").hint("write \"a common mean $\\mu$\"");
            let other = property.partner.filter(|_| meaning.head.usage == Usage::Quantity).ok_or_else(unnamed)?;
            let other = self.term(other).map_err(|_| unnamed())?;
            value = Some(Value::Term(self.quantity_of(&other, property.word)?));
        }
        let (is_bare, has_links) = (feature.is_bare(), property.links().next().is_some());
        match (meaning.head.usage, &meaning.head.slots[1..]) {
            (Usage::Has, _) if is_bare => match self.slots(meaning, x, property)? {
                Some(values) => self.said(meaning, &values, property),
                None => Ok(None),
            },
            // "$f$ has a root at $0$".
            (Usage::Is, [(Link::Of, _)]) if let [(Link::At, point)] = property.links().collect::<Vec<_>>()[..] => {
                let point = self.value(point)?;
                let is_plain = value.is_none() && !feature.is_finite && !feature.is_at_most_one;
                if is_plain { self.owned(subject, meaning, feature, Some(point), property) } else { Ok(None) }
            }
            _ if has_links => Ok(None),
            (Usage::Quantity, []) if !is_bare && !feature.is_unique && !feature.is_at_most_one => {
                let Some(fit) = self.fit(meaning, &[subject], property.place, at)? else { return Ok(None) };
                let (quantity, mut said) =
                    (fit.terms(&fit.instance.body).remove(0), fit.terms(&fit.instance.conditions));
                let is_below_infinity = |run: Run| matches!(run.sides()[..], [.., (_, Kind::Relation(Op::Lt)), (end, _)] if infinity(end) == Some(true));
                if feature.is_finite || feature.value.is_some_and(is_below_infinity) {
                    said.push(match quantity.args_of(Op::Expect) {
                        Some([f]) => f.with(Op::Moment, &Term::int(1)),
                        _ => finiteness(quantity.clone(), Op::Lt, true, at)?,
                    });
                }
                if feature.relation == Op::Ne && is_function(&quantity) {
                    return Err(at.ambiguous("this may mean somewhere or everywhere").hint("state it as a formula"));
                } else if let Some(value) = value {
                    let value = value.expect(&quantity.sort().widen(), at)?;
                    said.push(apply(feature.relation, [quantity, value], at)?);
                }
                Ok(Some(said))
            }
            (Usage::Is, [(Link::Of, _)]) if (feature.has_article || !is_bare) && !feature.is_finite => {
                self.owned(subject, meaning, feature, value, property)
            }
            _ => Ok(None),
        }
    }

    /// The value of "the mean of $X$", and the conditions that it has.
    pub(super) fn quantity(&mut self, property: &Property) -> Result<Option<(Term, Vec<Term>)>> {
        let [(Link::Of, owner)] = property.links().collect::<Vec<_>>()[..] else { return Ok(None) };
        let mut found = Vec::new();
        for meaning in super::apply::meanings_at(property.word)?.iter().filter(|it| it.head.usage == Usage::Quantity) {
            let x = self.term(owner)?;
            let fit = self.fit(meaning, &[Value::Term(x.clone())], property.place, property.run)?;
            let fit = fit.filter(|_| is_random(&x) || !meaning.is_random(0));
            found.extend(fit.map(|fit| (fit.terms(&fit.instance.body).remove(0), fit.terms(&fit.instance.conditions))));
        }
        Ok(found.pop().filter(|_| found.is_empty() && property.feature.is_none() && property.norm.is_none()))
    }

    /// The same for "its mean". That of a random sequence is the sequence of the means.
    pub(in crate::elaborate) fn quantity_of(&mut self, x: &Term, word: Run) -> Result<Term> {
        for meaning in super::apply::meanings_at(word)?.iter().filter(|it| it.head.usage == Usage::Quantity) {
            let fit = self.fit(meaning, &[Value::Term(x.clone())], None, word)?;
            let is_plain = |fit: &Fit| fit.instance.conditions.is_empty() && (is_random(x) || !meaning.is_random(0));
            if let Some(fit) = fit.filter(is_plain) {
                self.note_use(word);
                return Ok(fit.terms(&fit.instance.body).remove(0));
            }
        }
        if !is_sequence(x.sort()) {
            return Err(word.unusual("this is no quantity of its owner"));
        }
        let n = self.dummy("n", &Sort::Int);
        Ok(bind(&n, &self.quantity_of(&x.at(&n), word)?))
    }

    /// "$T$ has a fixed point" says of some point that it is a fixed point of $T$.
    fn owned(
        &mut self,
        owner: Value,
        meaning: &Meaning,
        feature: &Feature,
        value: Option<Value>,
        property: &Property,
    ) -> Result<Option<Vec<Term>>> {
        let is_bounded_below = matches!(feature.relation, Op::Gt | Op::Ge) && property.is_from("lipschitz");
        let is_compared = feature.relation != Op::Eq && (feature.is_unique || is_bounded_below);
        let is_placed = property.place.is_some() && (property.is_global || property.word.at_word("local"));
        if is_compared || is_placed {
            return Err(property
                .run
                .ambiguous("it is not clear what the last words restrict")
                .hint("state it as a formula"));
        }
        let filling = Self::filling(meaning, &[None, Some(&owner)]);
        let Some(sort) = meaning.filled(&meaning.sort(0), &filling) else { return Ok(None) };
        let value = match value.map(|value| value.fit(&sort)) {
            Some(None) => return Ok(None),
            fitted => fitted.flatten(),
        };
        let some = self.dummy("x", &sort);
        let named = value.clone().filter(|_| feature.relation == Op::Eq);
        let it = named.clone().unwrap_or(some.clone());
        let values = [Value::Term(it.clone()), owner];
        let is_unique = feature.is_unique || feature.is_at_most_one || self.is_the_only(property);
        let Some(mut said) = self.said_uniquely(meaning, &values, property, is_unique)? else {
            return Ok(None);
        };
        if named.is_some() {
            return Ok(Some(said));
        }
        if let Some(no_other) = said.pop_if(|_| feature.is_at_most_one) {
            return Ok(Some(vec![for_all(&some, &said, &no_other)]));
        } else if feature.is_plural && !is_unique {
            let error = property.run.ambiguous("this may be said of all of them, or of some");
            return Err(error.hint("write \"has a …\", or \"for every …\""));
        }
        said.extend(value.map(|value| apply(feature.relation, [it, value], property.run)).transpose()?);
        if said.iter().any(is_random) && !self.at_outcome {
            let error = property.run.ambiguous("it is not clear whether this may depend on the outcome");
            return Err(error.hint("start with \"almost surely,\", or give it a name"));
        }
        Ok(Some(vec![there_is(&some, &[], &all(said))]))
    }

    /// What a property says besides of its own parameter, as "with constant $L > 0$" does.
    pub(in crate::elaborate) fn said_of_parameters(&mut self, property: &Property) -> Result<Vec<Term>> {
        let value = property.feature.and_then(|feature| feature.value);
        let mut said = Vec::new();
        for run in property.written_links().map(|(_, run)| run).chain(value).filter(|run| run.has_relation()) {
            said.extend(self.strictly(|this| this.chain(run, None, None))?.terms());
        }
        said.retain(
            |term| !matches!(term.args_of(Op::Eq), Some([left, right]) if left == right && left.as_var().is_some()),
        );
        Ok(said)
    }
}
