//! Continuity, differentiability, convergence, measurability and integrability, from the parts of a function.

use proofmark_kernel::{Polynomial, Theorem, Via, expand};
use proofmark_term::{Op, Rational, Sort, Term};

use crate::claim::matching::{Match, Matcher};
use crate::effort::{QUICK, SHORT, Stage};
use crate::prover::Prover;
use crate::rules::{DEFINING, most_cost};
use crate::search::context::Context;
use crate::shape::{events, factors, is_regularity, product};

fn function_place(op: Op) -> usize {
    match op {
        Op::Measurable => 1,
        Op::IntegrableOn => 2,
        _ => 0,
    }
}

/// The factors of a normal term, with the part of each exponential that is free of `x` by itself.
fn parted(term: &Term, x: &Term) -> Vec<Term> {
    let split = |factor: &Term| match factor.args_of(Op::Exp) {
        Some([exponent]) => {
            let (moving, fixed) =
                Polynomial::read(exponent).partition(|monomial| monomial.iter().any(|atom| atom.mentions(x)));
            [moving, fixed]
                .iter()
                .filter(|part| part.terms().len() > 0)
                .map(|part| part.to_term().under(Op::Exp))
                .collect()
        }
        _ => vec![factor.clone()],
    };
    factors(term).iter().flat_map(split).collect()
}

impl Prover<'_> {
    pub fn regularity(&self, context: &mut Context, goal: &Term, stage: Stage) -> Option<Theorem> {
        use Op::*;
        let p = self.normal(goal)?;
        if !is_regularity(&p) {
            return self.restate(&self.prove(context, &p, stage)?, goal);
        }
        self.spend(10 + (p.size() as usize).saturating_sub(200))?;
        let (op, args) = p.as_op()?;
        let theorem = context.known.get(&p).cloned().or_else(|| self.stated(context, &p, stage)).or_else(|| match op {
            SubAlgebra => None,
            Near => self.near(context, goal, stage),
            IntegrableOn => {
                let continuous = |context: &mut Context, g: Term| {
                    self.detach(context, &self.fact("continuous-integrable", &[args, &[g]].concat())?, stage)
                };
                continuous(context, args[2].clone())
                    .or_else(|| self.by_equations(context, &args[2]).and_then(|g| continuous(context, g)))
            }
            _ => {
                let whole = self.via_stronger(context, &p, stage);
                let whole = whole.or_else(|| self.kernel.conjunct(&self.via_parts(context, &p, stage)?, 0).ok());
                whole.or_else(|| self.last_resort(context, &p, stage))
            }
        });
        // For convergence, `known_limit` has tried the rules already.
        let by_rule = |context: &mut Context| self.last_step_for(context, &p, DEFINING..=most_cost(context));
        let theorem = theorem.or_else(|| (op != Converges).then(|| self.seeking(context, &p, by_rule))?)?;
        let theorem = self.restate(&theorem, &p)?;
        context.known.insert(p, theorem.clone());
        self.restate(&theorem, goal)
    }

    pub fn by_rule(&self, context: &mut Context, p: &Term, via: &Via, stage: Stage) -> Option<Theorem> {
        self.detach(context, &self.kernel.regular(p, via).ok()?, stage.min(SHORT))
    }

    /// An instance of a known schema that is the statement, apart from the argument at `wildcard`.
    fn stated_all(&self, context: &Context, p: &Term, wildcard: Option<usize>) -> Vec<(Theorem, usize)> {
        let Some((op, args)) = p.as_op() else { return Vec::new() };
        let mut found = Vec::new();
        for schema in &context.schemas {
            let Some(pattern) = schema.conclusion.args_of(op) else { continue };
            let (matcher, mut values) = (Matcher { prover: self, vars: &schema.vars }, Match::new(&schema.vars));
            let place = function_place(op);
            for index in [place].into_iter().chain((0..args.len()).filter(|i| *i != place && Some(*i) != wildcard)) {
                if values.misses == 0 && pattern[index] != args[index] && !self.same(&pattern[index], &args[index]) {
                    values = matcher.extend(&values, &pattern[index], &args[index]);
                }
            }
            let outcome = |var: &Term| context.outcomes.last().filter(|_| *var.sort() == Sort::Outcome).cloned();
            let all = schema.vars.iter().zip(&values.values).map(|(var, value)| value.clone().or_else(|| outcome(var)));
            if let Some(all) = all.collect::<Option<Vec<_>>>().filter(|_| values.misses == 0) {
                found.extend(self.instance(schema, &all).map(|instance| (instance, schema.guards.len())));
            }
        }
        found
    }

    fn unguarded(&self, context: &mut Context, (instance, guards): (Theorem, usize), stage: Stage) -> Option<Theorem> {
        (0..guards).try_fold(instance, |theorem, _| self.share(2, || self.detach(context, &theorem, stage.min(QUICK))))
    }

    fn stated(&self, context: &mut Context, p: &Term, stage: Stage) -> Option<Theorem> {
        self.stated_all(context, p, None)
            .into_iter()
            .find_map(|instance| self.restate(&self.unguarded(context, instance, stage)?, p))
    }

    /// From a known property of the same function.
    fn via_stronger(&self, context: &mut Context, p: &Term, stage: Stage) -> Option<Theorem> {
        use Op::*;
        let (op, args) = p.as_op()?;
        let f = &args[function_place(op)];
        let searches = match op {
            ContinuousAt => vec![(Term::op(DifferentiableAt, args), None)],
            Measurable if args[0] == events() && f.body().sort().is_number() => {
                vec![(p.clone(), Some(0)), (f.with(Moment, &Term::int(1)), Some(1))]
            }
            Measurable => vec![(p.clone(), Some(0))],
            Moment => vec![(p.clone(), Some(1))],
            _ => Vec::new(),
        };
        for instance in
            searches.iter().flat_map(|(like, wildcard)| self.stated_all(context, like, *wildcard)).collect::<Vec<_>>()
        {
            let Some(known) = self.unguarded(context, instance, stage) else { continue };
            let stronger = self.normal(known.statement())?;
            context.known.insert(stronger.clone(), self.restate(&known, &stronger)?);
            if let Some(theorem) = self.by_rule(context, p, &Via::Stronger(stronger), stage) {
                return self.kernel.conjunct(&theorem, 0).ok();
            }
        }
        None
    }

    /// The way in which a normal function is built, if it is by an operator or by composition.
    pub fn construction(&self, p: &Term) -> Option<Via> {
        let f = &p.children()[function_place(p.as_op()?.0)];
        let x = self.fresh_for(f);
        let body = f.at(&x);
        let (head, args) = body.spine();
        let inner = match head.as_op() {
            _ if !body.mentions(&x) || *head == x => None,
            Some((Op::Gradient | Op::Derivative, [g, at])) if !g.mentions(&x) => Some(at),
            _ if head.mentions(&x) => None,
            _ => args.iter().copied().rfind(|arg| arg.mentions(&x) && **arg != x),
        };
        let Some(inner) = inner else { return Some(Via::Parts) };
        let countable = inner.sort().is_countable() && p.args_of(Op::Measurable).is_some();
        let y = self.fresh("y", &if countable { inner.sort().clone() } else { inner.sort().widen() });
        let integer_place = *inner.sort() == Sort::Int
            && crate::shape::any_part(&body, &|t| {
                t.args_of(Op::Apply).is_some_and(|a| a[1] == *inner && *a[0].domain() == Sort::Int)
            });
        (countable || !integer_place && inner.sort().is_euclidean() && self.normal(inner)? != self.normal(&x)?)
            .then_some(())?;
        let outer = body.rewrite(&mut |part, _| (part == inner).then(|| y.clone()));
        let inner = Term::lambda(&x, inner);
        Some(match countable {
            true => Via::Cases { family: Term::lambda(&y, &Term::lambda(&x, &outer)), index: inner },
            false => Via::Composition { outer: (!outer.mentions(&x)).then(|| Term::lambda(&y, &outer))?, inner },
        })
    }

    /// The statement, with the derivative or limit.
    fn via_parts(&self, context: &mut Context, p: &Term, stage: Stage) -> Option<Theorem> {
        if let Some([f, order]) = p.args_of(Op::Moment) {
            let x = self.fresh_for(f);
            if parted(&f.at(&x), &x).len() > 1 {
                return self.holder(context, f, order.as_number()?, stage);
            }
            if let Some(Via::Composition { outer, inner }) = self.construction(p) {
                return self.through_lipschitz(context, p, &outer, &inner, stage);
            }
        }
        self.by_rule(context, p, &self.construction(p)?, stage)
    }

    /// A Lipschitz function, or one coordinate of it, keeps moments.
    fn through_lipschitz(
        &self,
        context: &mut Context,
        p: &Term,
        outer: &Term,
        inner: &Term,
        stage: Stage,
    ) -> Option<Theorem> {
        let y = self.fresh_for(outer);
        let value = outer.at(&y);
        let (whole, index) = match value.args_of(Op::Apply) {
            Some([v, i]) if v.sort().index().is_some() => (Term::lambda(&y, v), Some(i)),
            _ => (outer.clone(), None),
        };
        let lipschitz =
            |known: &&Theorem| known.statement().args_of(Op::Lipschitz).is_some_and(|args| self.same(&args[0], &whole));
        let known = context.properties.iter().find(lipschitz)?.clone();
        let goal = inner.then(|u| whole.at(&u)).with(Op::Moment, &p.children()[1]);
        let rule = self.kernel.regular(&goal, &Via::Composition { outer: whole, inner: inner.clone() }).ok()?;
        let premises = rule.statement().children()[0].children();
        let some = self.witnessed(&premises[0], &known.statement().children()[1], &known)?;
        let proof = self
            .kernel
            .detach(&rule, &self.kernel.conjoin(&[some, self.prove(context, &premises[1], stage)?]).ok()?)
            .ok()?;
        let Some(index) = index else { return Some(proof) };
        let each = self.restate(&self.kernel.conjunct(&proof, 0).ok()?, &expand(&goal)?)?;
        self.kernel.conjoin(&[self.kernel.specialize(&each, index).ok()?]).ok()
    }

    /// A product has a moment when the best moments of its factors add up to no more.
    fn holder(&self, context: &mut Context, f: &Term, order: &Rational, stage: Stage) -> Option<Theorem> {
        let x = self.fresh_for(f);
        let body = f.at(&x);
        // The bounded factors apart, and the others either together or one by one.
        let has = |context: &mut Context, factor: &Term, r: &Rational| {
            self.share(2, || {
                self.regularity(context, &Term::lambda(&x, factor).with(Op::Moment, &Term::number(r.clone())), stage)
            })
        };
        let bounded = |factor: &Term| !factor.mentions(&x) || factor.args_of(Op::Indicator).is_some();
        let (easy, hard): (Vec<Term>, Vec<Term>) = parted(&body, &x).into_iter().partition(bounded);
        let mut parts: Vec<(Term, Rational)> = easy.iter().map(|factor| (factor.clone(), Rational::ZERO)).collect();
        if !easy.is_empty() {
            parts.push((product(hard), order.clone()));
        } else {
            let even = order / &Rational::from(hard.len() as i64);
            let evenly = hard.iter().all(|factor| has(context, factor, &even).is_some());
            for factor in &hard {
                let orders = [Rational::ZERO, Rational::new(1, 4), Rational::new(1, 2), Rational::ONE];
                let best = if evenly {
                    even.clone()
                } else {
                    orders.into_iter().find(|r| r <= order && has(context, factor, r).is_some())?
                };
                parts.push((factor.clone(), best));
            }
        }
        let (parts, orders): (Vec<Term>, Vec<Rational>) = parts.into_iter().unzip();
        let goal = Term::lambda(&x, &Term::op(Op::Mul, parts)).with(Op::Moment, &Term::number(order.clone()));
        self.by_rule(context, &goal, &Via::Factors(orders), stage)
    }

    /// Convergence from a library lemma, and a moment from a bound.
    fn last_resort(&self, context: &mut Context, p: &Term, stage: Stage) -> Option<Theorem> {
        match p.as_op()? {
            (Op::Converges, [f]) => self.kernel.conjunct(&self.known_limit(context, f)?, 0).ok(),
            (Op::ContinuousAt | Op::DifferentiableAt, _) => {
                self.kernel.conjunct(&self.alike_nearby(context, p, stage)?, 0).ok()
            }
            (Op::Moment, _) if stage >= QUICK => self.dominated(context, p, stage),
            _ => None,
        }
    }
}
