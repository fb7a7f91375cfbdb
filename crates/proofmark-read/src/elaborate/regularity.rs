//! Continuity, differentiability, and smoothness.

use proofmark_term::{Op, Sort, Term};

use super::adjectives::Adjective::*;
use super::adjectives::{Place as Written, Property};
use super::{Elaborator, all, apply, bind, mixed};
use crate::error::Result;
use crate::regularity::{Place, Regularity, Unfit, regular};
use crate::syntax::{Bracket, Kind};

impl Elaborator<'_> {
    /// The property on the function's domain or at the place that is named.
    pub(super) fn regularity(&mut self, f: &Term, property: &Property) -> Result<Vec<Term>> {
        let at = property.run;
        let (x, inside) = self.argument(f, "", at)?;
        let domain = (!inside.is_empty()).then(|| bind(&x, &all(inside)));
        let named = property.place.map(Written::run);
        let misplaced = || named.unwrap_or(at).error("this property is not stated at a place");
        let place = match property.place {
            Some(written) if property.adjective == Integrable => {
                let place = written.run();
                let interval = place.within(Bracket::Square).and_then(|inside| inside.cut(|it| it.kind == Kind::Comma));
                let (from, to) = match written {
                    Written::Between(from, to) => (from, to),
                    _ => interval.ok_or_else(|| place.expected("an interval `[a, b]`"))?,
                };
                return Ok(vec![apply(Op::IntegrableOn, [self.term(from)?, self.term(to)?, f.clone()], at)?]);
            }
            Some(Written::At(place)) => Place::At(self.value(place)?.expect(f.domain(), place)?),
            Some(Written::On(place)) => {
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
            Differentiable(1, false) => Regularity::Differentiable,
            Differentiable(1, true) => Regularity::ContinuouslyDifferentiable,
            Differentiable(_, false) => Regularity::TwiceDifferentiable,
            Differentiable(_, true) => Regularity::TwiceContinuouslyDifferentiable,
            Smooth => Regularity::Smooth(constant.ok_or_else(needed)?),
            _ => return Ok(Vec::new()),
        };
        let mut parts = regular(&kind, f, domain.as_ref(), &place).map_err(|unfit| match unfit {
            Unfit::Sorts => mixed(at.span(), "this is not a property of such a function"),
            Unfit::NotAtAPoint => misplaced(),
        })?;
        // Each order of derivative is one step, and "continuously" adds none.
        let is_step = self.is_concluding && !self.embedded && !self.of_witnesses;
        if let (Differentiable(order, true), true) = (property.adjective, is_step) {
            let last = parts.split_off(parts.len().min(order.into()) - 1);
            parts.push(all(last));
        }
        Ok(parts)
    }
}
