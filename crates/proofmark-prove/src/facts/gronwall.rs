//! Recognising a quantity that is bounded by a constant and its own weighted past.

use proofmark_kernel::{Operator, Polynomial};
use proofmark_term::{Op, Rational, Sort, Term};

use crate::effort::{SHORT, Stage};
use crate::prover::Prover;
use crate::search::context::Context;
use crate::search::schema::Schema;
use crate::search::trigger::Slot;
use crate::shape::{any_part, product};

impl Prover<'_> {
    pub(super) fn gronwall(&self, context: &mut Context, stage: Stage) -> Option<()> {
        let growth = context.near(1, |term| matches!(term.as_op(), Some((Op::Exp | Op::Product | Op::Pow, _))));
        if growth.is_empty() && !context.wide || context.point.is_some() || context.asides > u8::from(context.wide) {
            return None;
        }
        for schema in context.schemas.clone() {
            self.bound_by_past(context, &schema, stage);
            self.bound_by_rate(context, &schema, stage);
        }
        Some(())
    }

    /// Reads a schema as `u'(v) ≤ c·(u(v) - p)`, or the same for `-u`, and applies it between near values of `v`.
    fn bound_by_rate(&self, context: &mut Context, schema: &Schema, stage: Stage) -> Option<()> {
        let ([v], (relation @ (Op::Le | Op::Lt | Op::Eq), [a, b])) =
            (schema.vars.as_slice(), schema.conclusion.as_op()?)
        else {
            return None;
        };
        let slack = a.sort().is_number().then(|| self.poly(&(b - a)))??;
        let slope =
            slack.atoms().find(|atom| self.term(*atom).args_of(Op::Derivative).is_some_and(|args| args[1] == *v))?;
        let f = self.term(slope).children()[0].clone();
        let [rest, scale] = &slack.in_powers_of(slope)[..] else { return None };
        let scale = self.write(scale).as_number()?.clone();
        let [offset, rate] =
            &rest.scaled(&-&(&Rational::ONE / &scale)).in_powers_of(self.atom(&self.normal(&f.at(v))?))[..]
        else {
            return None;
        };
        let (rate, level) = (
            self.write(rate),
            offset
                .negated()
                .over(rate)
                .map_or_else(|| -self.write(offset) / self.write(rate), |level| self.write(&level)),
        );
        (!level.mentions(v)).then_some(())?;
        let points = context.arguments.get(&Slot::Of(f.clone(), 0)).cloned().unwrap_or_default();
        let points: Vec<Term> =
            points.into_iter().filter(|(_, distance)| *distance <= 1).map(|(point, _)| point).take(3).collect();
        for (from, to) in
            points.iter().flat_map(|from| points.iter().map(move |to| (from, to))).filter(|(from, to)| from != to)
        {
            for sign in [1, -1]
                .into_iter()
                .filter(|sign| relation == Op::Eq || (*sign > 0) == scale.is_negative())
                .map(Term::int)
            {
                let values =
                    [from.clone(), to.clone(), Term::lambda(v, &rate), &sign * &level, f.then(|value| &sign * value)];
                if self.evident(context, &from.with(Op::Le, to), 0).is_some() {
                    self.call_proving(context, "gronwall-differential", &values, 1, stage.min(SHORT));
                }
            }
        }
        Some(())
    }

    /// Reads a schema as `u(v) ≤ c + Op_a^v(w·u)`, and applies the inequality up to each near value of `v`.
    fn bound_by_past(&self, context: &mut Context, schema: &Schema, stage: Stage) -> Option<()> {
        let (numbers, others): (Vec<&Term>, Vec<&Term>) = schema.vars.iter().partition(|var| var.sort().is_number());
        let [v] = numbers[..] else { return None };
        let at_outcome = |var: &&Term| {
            Some(((*var).clone(), context.outcomes.last().filter(|_| *var.sort() == Sort::Outcome)?.clone()))
        };
        let conclusion =
            self.normal(&schema.conclusion.substitute(&others.iter().map(at_outcome).collect::<Option<Vec<_>>>()?))?;
        let (Op::Le | Op::Lt, [_, slack]) = conclusion.as_op()? else { return None };
        let end = self.normal(&if *v.sort() == Sort::Int { v - Term::int(1) } else { v.clone() })?;
        let past = |atom: &Term| {
            Operator::of(atom).is_some_and(|(operator, f)| {
                operator.op != Op::Product && operator.range.get(1) == Some(&end) && !f.mentions(v)
            })
        };
        let (history, rest) = Polynomial::read(slack).partition(|monomial| monomial.iter().any(past));
        let (present, constant) = rest.partition(|monomial| monomial.iter().any(|atom| atom.mentions(v)));
        let (drift, present) = present.partition(|monomial| {
            *v.sort() == Sort::Real && monomial.iter().all(|atom| atom == v || !atom.mentions(v))
        });
        let operator = Operator::of(history.terms().next()?.0.iter().find(|atom| past(atom))?)?.0;
        let opened = history.terms().map(|(monomial, coefficient)| {
            let open = |atom: &Term| Operator::of(atom).filter(|_| past(atom)).map_or(atom.clone(), |(_, f)| f.at(v));
            product(monomial.iter().map(open)) * Term::number(coefficient.clone())
        });
        let opened = Term::op(Op::Add, opened.collect::<Vec<_>>());
        // A source that varies is taken at the end, where it is largest if it grows.
        let body = self.normal(&opened)?;
        let (present, source) = present.partition(|monomial| {
            !context.wide || monomial.iter().all(|atom| !atom.mentions(v) || any_part(&body, &|part| part == atom))
        });
        let constant = constant.plus(&source);
        (present.terms().len() > 0).then_some(())?;
        // Scaled so that the present value has coefficient 1.
        let scale = Term::number(present.content());
        let now = self.normal(&(-present.to_term() / &scale))?;
        let weight = self.write(&self.poly(&(opened / &scale))?.over(&self.poly(&now)?)?);
        let (mut now, mut constant, start) = (now, constant.to_term() / &scale, operator.range[0].clone());
        // A term `β·v` in the bound is the past of the constant `β/w`.
        if drift.terms().len() > 0 {
            let slope = self.affine(&(drift.to_term() / &scale), v)?.0;
            (now, constant) = (now + &slope / &weight, constant + &slope * &start + &slope / &weight);
        }
        let u = Term::lambda(v, &now);
        let mut ends: Vec<Term> = Vec::new();
        for (slot, pattern) in &schema.patterns {
            let near =
                context.arguments.get(slot).into_iter().flatten().filter(|(_, distance)| *distance < stage.min(SHORT));
            ends.extend(near.filter_map(|(argument, _)| self.solve(pattern, v, argument)));
        }
        ends.retain(|end| {
            self.normal(&u.at(end)).is_some_and(|value| {
                Polynomial::read(&value)
                    .terms()
                    .flat_map(|(m, _)| m)
                    .any(|atom| context.distance(atom) < stage.min(SHORT))
            })
        });
        for end in ends.iter().take(2) {
            let (name, weight) = match operator.op {
                Op::Sum => ("gronwall-discrete", Term::lambda(v, &weight)),
                _ if weight.mentions(v) => ("gronwall-weighted", Term::lambda(v, &weight)),
                _ => ("gronwall-continuous", weight.clone()),
            };
            self.call_proving(
                context,
                name,
                &[start.clone(), end.clone(), Term::lambda(v, &constant).at(end), weight, u.clone()],
                1,
                stage.min(SHORT),
            );
        }
        Some(())
    }
}
