//! Continuity, differentiability, convexity and their kin.

use proofmark_term::{Op, Sort, Term};

use super::adjectives::Adjective::*;
use super::adjectives::Property;
use super::{Parser, apply, bind, for_all, is_sequence, there_is};
use crate::error::Result;
use crate::lex::Kind;

impl Parser<'_> {
    /// The property on the function's domain or at the place that is named.
    pub(super) fn regularity(&mut self, f: &Term, property: &Property) -> Result<Vec<Term>> {
        let at = property.run;
        let ((mut x, mut inside), (y, mut y_inside)) =
            (self.argument(f, "", at)?, self.argument(f, if is_sequence(f.sort()) { "m" } else { "y" }, at)?);
        let point = property.place.filter(|place| place.at_word("at"));
        match property.place.map(|place| place.from(1)) {
            Some(place) if property.adjective == Integrable => {
                let interval = place
                    .within(crate::lex::Bracket::Square)
                    .and_then(|inside| inside.cut(|lexeme| lexeme.kind == Kind::Comma));
                let (from, to) = interval
                    .or_else(|| place.cut(|lexeme| lexeme.is_word("and")))
                    .ok_or_else(|| place.expected("an interval `[a, b]`"))?;
                return Ok(vec![apply(Op::IntegrableOn, [self.term(from)?, self.term(to)?, f.clone()], at)?]);
            }
            Some(place) if point.is_some() && matches!(property.adjective, Continuous | Differentiable) => {
                x = self.value(place)?.expect(f.domain(), place)?
            }
            Some(place) if property.place.is_some_and(|place| place.at_word("on")) => {
                inside = self.membership(&super::arithmetic::Value::Term(x.clone()), place, place)?;
                y_inside = self.membership(&super::arithmetic::Value::Term(y.clone()), place, place)?;
            }
            Some(place) => return Err(place.error("this property is not stated at a place")),
            None => {}
        }
        let constant =
            property.parameter.map(|constant| self.value(constant)?.expect(&Sort::Real, constant)).transpose()?;
        let needed = || at.error("this needs its constant").hint("write it like \"$L$-Lipschitz\"");
        let everywhere = inside.is_empty();
        let of_both = |body: Term| for_all(&x, &inside, &for_all(&y, &y_inside, &body));
        let local = |whole: Op, local: Op, f: &Term| match point {
            Some(_) => apply(local, [f.clone(), x.clone()], at),
            None if everywhere => apply(whole, [f.clone()], at),
            None => Ok(for_all(&x, &inside, &apply(local, [f.clone(), x.clone()], at)?)),
        };
        let lipschitz = |f: &Term, constant: &Term| {
            let whole = apply(Op::Lipschitz, [f.clone(), constant.clone()], at)?;
            Ok(if everywhere {
                whole
            } else {
                of_both((f.at(&x) - f.at(&y)).length().with(Op::Le, &(constant * (&x - &y).length())))
            })
        };
        let slope = |op: Op| Ok(bind(&x, &apply(op, [f.clone(), x.clone()], at)?));
        let gradient = if f.domain().is_number() { Op::Derivative } else { Op::Gradient };
        let weight = self.dummy("\\lambda", &Sort::Real);
        let convex = |f: &Term| {
            let whole = apply(Op::Convex, [f.clone()], at)?;
            let mix = |a: Term, b: Term| &weight * a + (Term::int(1) - &weight) * b;
            let chord = || f.at(&mix(x.clone(), y.clone())).with(Op::Le, &mix(f.at(&x), f.at(&y)));
            Ok(if everywhere {
                whole
            } else {
                of_both(for_all(&weight, &[weight.between(&Term::int(0), &Term::int(1))], &chord()))
            })
        };
        let differentiable = |f: &Term| local(Op::Differentiable, Op::DifferentiableAt, f);
        match property.adjective {
            Continuous => vec![local(Op::Continuous, Op::ContinuousAt, f)],
            Differentiable => vec![differentiable(f)],
            TwiceDifferentiable => vec![differentiable(f), slope(gradient).and_then(|slope| differentiable(&slope))],
            Smooth => vec![
                differentiable(f),
                slope(gradient).and_then(|slope| lipschitz(&slope, &constant.ok_or_else(needed)?)),
            ],
            Lipschitz => match constant {
                Some(constant) => vec![lipschitz(f, &constant)],
                None => vec![lipschitz(f, &weight).map(|body| there_is(&weight, &[], &body))],
            },
            Convex => vec![convex(f)],
            Concave => vec![convex(f).and_then(|_| convex(&bind(&x, &-f.at(&x))))],
            StronglyConvex => {
                let modulus = convex(f).and(constant.ok_or_else(needed))?;
                vec![convex(&bind(&x, &(f.at(&x) - modulus / Term::int(2) * x.length().with(Op::Pow, &Term::int(2)))))]
            }
            Monotone(op) => {
                let order =
                    apply(if matches!(op, Op::Lt | Op::Gt) { Op::Lt } else { Op::Le }, [x.clone(), y.clone()], at)?;
                let values = apply(op, [f.at(&x), f.at(&y)], at)?;
                vec![Ok(for_all(&x, &inside, &for_all(&y, &[y_inside.as_slice(), &[order]].concat(), &values)))]
            }
            _ => Vec::new(),
        }
        .into_iter()
        .collect()
    }
}
