//! Continuity, differentiability, convexity and their kin.

use proofmark_term::{Op, Sort, Term};

use super::adjectives::Adjective::*;
use super::adjectives::Property;
use super::{Parser, all, apply, bind, mixed};
use crate::error::Result;
use crate::lex::Kind;
use crate::regularity::{Place, Regularity, Unfit, regular};

impl Parser<'_> {
    /// The property on the function's domain or at the place that is named.
    pub(super) fn regularity(&mut self, f: &Term, property: &Property) -> Result<Vec<Term>> {
        let at = property.run;
        let (x, inside) = self.argument(f, "", at)?;
        let domain = (!inside.is_empty()).then(|| bind(&x, &all(inside)));
        let starts_with = |word| property.place.is_some_and(|place| place.at_word(word));
        let named = property.place.map(|place| place.from(1));
        let misplaced = || named.unwrap_or(at).error("this property is not stated at a place");
        let place = match named {
            Some(place) if property.adjective == Integrable => {
                let interval = place
                    .within(crate::lex::Bracket::Square)
                    .and_then(|inside| inside.cut(|lexeme| lexeme.kind == Kind::Comma));
                let (from, to) = interval
                    .or_else(|| place.cut(|lexeme| lexeme.is_word("and")))
                    .ok_or_else(|| place.expected("an interval `[a, b]`"))?;
                return Ok(vec![apply(Op::IntegrableOn, [self.term(from)?, self.term(to)?, f.clone()], at)?]);
            }
            Some(place) if starts_with("at") => Place::At(self.value(place)?.expect(f.domain(), place)?),
            Some(place) if starts_with("on") => {
                let inside = self.membership(&super::arithmetic::Value::Term(x.clone()), place, place)?;
                if inside.is_empty() && domain.is_none() {
                    Place::Everywhere
                } else {
                    Place::On(bind(&x, &all(inside)))
                }
            }
            Some(_) => return Err(misplaced()),
            None => Place::Everywhere,
        };
        let constant =
            property.parameter.map(|constant| self.value(constant)?.expect(&Sort::Real, constant)).transpose()?;
        let needed = || at.error("this needs its constant").hint("write it like \"$L$-Lipschitz\"");
        let kind = match property.adjective {
            Continuous => Regularity::Continuous,
            Differentiable => Regularity::Differentiable,
            ContinuouslyDifferentiable => Regularity::ContinuouslyDifferentiable,
            TwiceDifferentiable => Regularity::TwiceDifferentiable,
            TwiceContinuouslyDifferentiable => Regularity::TwiceContinuouslyDifferentiable,
            Smooth => Regularity::Smooth(constant.ok_or_else(needed)?),
            Lipschitz => Regularity::Lipschitz(constant),
            Convex => Regularity::Convex,
            Concave => Regularity::Concave,
            StronglyConvex => Regularity::StronglyConvex(constant.ok_or_else(needed)?),
            Monotone(op) => Regularity::Monotone(op),
            _ => return Ok(Vec::new()),
        };
        regular(&kind, f, domain.as_ref(), &place).map_err(|unfit| match unfit {
            Unfit::Sorts => mixed(at.span(), "this is not a property of such a function"),
            Unfit::NotAtAPoint => misplaced(),
        })
    }
}
