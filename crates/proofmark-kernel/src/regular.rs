//! How continuity, differentiability, convergence, measurability and moments pass from the parts of a term to the
//! whole. For a derivative or a limit, the rule also gives the value.

use proofmark_term::{Op, Rational, Sort, Term};

use crate::logic::call;
use crate::{Kernel, Refusal, Result, Theorem, require};

/// The reason for which a function is to have a property.
#[derive(Clone, Debug)]
pub enum Via {
    /// Its outermost operator preserves the property.
    Parts,
    /// It is `x ↦ outer(inner(x))`.
    Composition { outer: Term, inner: Term },
    /// It is `ω ↦ family(index(ω))(ω)`, for a countable index. Only for measurability.
    Cases { family: Term, index: Term },
    /// It is a product whose factors have these moments (Hölder's inequality).
    Factors(Vec<Rational>),
    /// It is measurable, and a power of its size is almost surely at most this function. Only for moments.
    Dominated { power: u8, by: Term },
    /// This stronger statement holds of it.
    Stronger(Term),
}

/// A property of the function `x ↦ body`, with what is needed to state it of other functions of `x`.
struct Property<'a> {
    op: Op,
    args: &'a [Term],
    place: usize,
    x: Term,
    body: Term,
}

/// The premises, and the derivative or limit that they give.
type Step = (Vec<Term>, Option<Term>);

impl Kernel {
    /// `⊢ premises → goal ∧ value`, where `goal` is one of the five properties of a function,
    /// and `value` states the derivative, gradient or limit.
    pub fn regular(&self, goal: &Term, via: &Via) -> Result<Theorem> {
        use Op::*;
        let (op, args) = goal.as_op().filter(|_| goal.depth() == 0).ok_or(Refusal::Shape)?;
        require(matches!(op, ContinuousAt | DifferentiableAt | Converges | Measurable | Moment), Refusal::Shape)?;
        let place = usize::from(op == Measurable);
        let given = match via {
            Via::Composition { outer: a, inner: b } | Via::Cases { family: a, index: b } => vec![a.clone(), b.clone()],
            Via::Dominated { by: a, .. } | Via::Stronger(a) => vec![a.clone()],
            _ => Vec::new(),
        };
        let x = args[place].fresh_argument(&[args, &given].concat());
        let property = Property { op, args, place, body: args[place].at(&x), x };
        let tables = matches!((via, op), (Via::Stronger(_), _) | (Via::Composition { .. }, Moment));
        require(tables || property.body.sort().as_function().is_none(), Refusal::Shape)?;
        let (x, body) = (&property.x, &property.body);
        let is_body = |term: Term| require(self.normal(&term)? == self.normal(body)?, Refusal::Different);
        let (premises, value) = match (via, op) {
            (Via::Parts, _) => property.by_parts(),
            (Via::Composition { outer, inner }, _) => {
                let inner = call(inner, x)?;
                is_body(call(outer, &inner)?)?;
                property.by_composition(outer, &inner)
            }
            (Via::Cases { family, index }, Measurable) => {
                let index = call(index, x)?;
                is_body(call(&call(family, &index)?, x)?)?;
                let each = family.domain().is_countable().then(|| family.then(|f| args[0].with(Measurable, &f)));
                each.map(|each| (vec![property.of(&index), each.under(Forall)], None))
            }
            (Via::Factors(moments), Moment) => body.args_of(Mul).and_then(|factors| {
                let total = moments.iter().fold(Rational::ZERO, |total, r| &total + r);
                let valid = moments.len() == factors.len() && !moments.iter().any(Rational::is_negative);
                let each = factors.iter().zip(moments).map(|(factor, r)| property.moment(factor, r));
                (valid && total <= *property.order()).then(|| (each.collect(), None))
            }),
            (Via::Dominated { power: power @ 1.., by }, Moment) => {
                let (top, power) = (call(by, x)?, i64::from(*power));
                require(top.sort().is_number(), Refusal::Shape)?;
                let below = Term::lambda(x, &body.under(Abs).with(Pow, &Term::int(power)).with(Le, &top));
                let moment = property.moment(&top, &(property.order() * &power.into()));
                Some((vec![Term::op(Events, []).with(Measurable, &args[0]), below.under(AlmostSurely), moment], None))
            }
            (Via::Stronger(stronger), _) => property.by_stronger(stronger),
            _ => None,
        }
        .ok_or(Refusal::Shape)?;
        let valued = matches!(op, DifferentiableAt | Converges);
        let equation =
            value.filter(|_| valued).map_or(Term::truth(true), |value| property.value(body).with(Eq, &value));
        Theorem::by("regularity", &[], Term::op(And, premises).with(Implies, &goal.with(And, &equation)))
    }
}

impl Property<'_> {
    /// The same property of `x ↦ term`.
    fn of(&self, term: &Term) -> Term {
        let mut args = self.args.to_vec();
        args[self.place] = Term::lambda(&self.x, term);
        Term::op(self.op, args)
    }

    fn order(&self) -> &Rational {
        self.args[1].as_number().expect("the order of a moment is a numeral")
    }

    fn moment(&self, term: &Term, r: &Rational) -> Term {
        Term::lambda(&self.x, term).with(Op::Moment, &Term::number(r.clone()))
    }

    fn fixed(&self, term: &Term) -> bool {
        !term.mentions(&self.x)
    }

    /// Where `x ↦ term` stands at the point, or in the limit.
    fn near(&self, term: &Term) -> Term {
        match self.op {
            _ if self.fixed(term) => term.clone(),
            Op::Converges => Term::lambda(&self.x, term).under(Op::Limit),
            _ => Term::lambda(&self.x, term).at(&self.args[1]),
        }
    }

    /// The limit, derivative or gradient of `x ↦ term`.
    fn value(&self, term: &Term) -> Term {
        match self.op {
            Op::Converges => Term::lambda(&self.x, term).under(Op::Limit),
            _ if self.x.sort().is_number() => Term::lambda(&self.x, term).with(Op::Derivative, &self.args[1]),
            _ => Term::lambda(&self.x, term).with(Op::Gradient, &self.args[1]),
        }
    }

    /// The limit, or the slope by the chain rule, of a body whose partial derivatives in its parts are given.
    fn chain(&self, parts: &[Term], partial: impl Fn(usize) -> Term) -> Option<Term> {
        match self.op {
            Op::Converges => {
                Some(Term::op(self.body.as_op()?.0, parts.iter().map(|t| self.near(t)).collect::<Vec<_>>()))
            }
            Op::DifferentiableAt => {
                let moving = parts.iter().enumerate().filter(|(_, part)| !self.fixed(part));
                let terms = moving.map(|(i, part)| self.near(&partial(i)) * self.value(part));
                Some(Term::op(Op::Add, terms.collect::<Vec<_>>()))
            }
            _ => None,
        }
    }

    fn by_parts(&self) -> Option<Step> {
        use Op::*;
        let (x, body, zero, one) = (&self.x, &self.body, Term::int(0), Term::int(1));
        let smooth = self.op == DifferentiableAt;
        let local = smooth || self.op == ContinuousAt;
        if self.fixed(body) {
            return Some((Vec::new(), Some(if smooth { Term::zero(x.sort()) } else { body.clone() })));
        }
        if local && body == x {
            return Some((Vec::new(), Some(one)));
        }
        let (op, parts) = body.as_op()?;
        let all = |more: &[Term]| {
            let moving = parts.iter().filter(|part| !self.fixed(part));
            moving.map(|part| self.of(part)).chain(more.iter().cloned()).collect::<Vec<_>>()
        };
        let positive = |term: &Term| zero.with(Lt, &self.near(term));
        Some(match (self.op, op, parts) {
            (_, Apply, [v, i]) if local && v == x && self.fixed(i) => {
                (Vec::new(), Some(x.then(|_| Term::bound(0, x.domain().clone()).with(Eq, i).under(Indicator))))
            }
            (_, Sum | SumAll, [range @ .., f])
            | (ContinuousAt | Converges | Measurable | Moment, MaxAll | MaxRange, [range @ .., f])
            | (ContinuousAt | Converges | Measurable, Product | ProductAll, [range @ .., f])
            | (Measurable, Forall | Exists, [range @ .., f])
                if range.iter().all(|end| self.fixed(end)) && f.domain().is_countable() =>
            {
                let k = f.fresh_argument(&[self.args, &[x.clone(), body.clone()]].concat());
                let inside = if let [a, b] = range { k.between(a, b) } else { Term::truth(true) };
                let valued = matches!(self.op, Converges | DifferentiableAt);
                let value = valued.then(|| Term::op(op, [range, &[Term::lambda(&k, &self.value(&f.at(&k)))]].concat()));
                (vec![Term::forall(&k, &inside.with(Implies, &self.of(&f.at(&k))))], value)
            }
            (Measurable, Conditional, [g, f, at]) if at == x && self.fixed(g) && self.fixed(f) => {
                (vec![g.with(SubAlgebra, &self.args[0])], None)
            }
            (Moment, Conditional, [g, f, at])
                if at == x && self.fixed(g) && self.fixed(f) && *self.order() <= Rational::ONE =>
            {
                (vec![f.with(Moment, &self.args[1])], None)
            }
            (Measurable, Add | Mul | Div | Pow | Sqrt | Exp | Log | Abs | Floor | Max | Indicator | Norm, _)
            | (Measurable, Not | And | Or | Le | Lt | Pair, _)
            | (Moment, Add | Abs | Max | Norm, _) => (all(&[]), None),
            (Measurable, Eq | First | Second, [a, ..]) if a.sort().is_finite() => (all(&[]), None),
            (Moment, Indicator, [p]) => (vec![Term::op(Events, []).with(Measurable, &Term::lambda(x, p))], None),
            (Moment, Sqrt, [a]) => (vec![self.moment(a, &(self.order() + self.order()))], None),
            (Measurable | Moment, ..) => return None,
            // From here on, the property is continuity, differentiability or convergence.
            (ContinuousAt | Converges, Abs | Max | Norm | Sqrt, _) => (all(&[]), self.chain(parts, |_| one.clone())),
            (_, Add, _) => (all(&[]), self.chain(parts, |_| one.clone())),
            (_, Mul, _) => {
                let others =
                    |i: usize| Term::op(Mul, [&parts[..i], std::slice::from_ref(&one), &parts[i + 1..]].concat());
                (all(&[]), self.chain(parts, others))
            }
            (_, Div, [a, b]) => {
                let partial = |i| if i == 0 { &one / b } else { -a / b / b };
                (all(&[self.near(b).with(Ne, &zero)]), self.chain(parts, partial))
            }
            (_, Exp, _) => (all(&[]), self.chain(parts, |_| body.clone())),
            (_, Log, [a]) => (all(&[positive(a)]), self.chain(parts, |_| &one / a)),
            (_, Sqrt, [a]) => (all(&[positive(a)]), self.chain(parts, |_| &one / (Term::int(2) * body))),
            (_, Pow, [b, e]) => {
                let everywhere = self.fixed(e) && (!smooth || *e.sort() == Sort::Int);
                let safe = if everywhere { zero.with(Le, e).with(Or, &positive(b)) } else { positive(b) };
                let partial = |i| if i == 0 { e * b.with(Pow, &(e - &one)) } else { body * b.under(Log) };
                (all(&[safe]), self.chain(parts, partial))
            }
            (_, Integral, [a, b, f]) if self.fixed(f) => {
                let partial = |i| if i == 0 { -f.at(a) } else { f.at(b) };
                (all(&[f.under(Continuous)]), self.chain(parts, partial))
            }
            _ => return None,
        })
    }

    fn by_composition(&self, outer: &Term, inner: &Term) -> Option<Step> {
        use Op::*;
        let continuous = Term::try_op(Continuous, [outer.clone()]).ok()?;
        let (condition, value) = match self.op {
            Measurable => (continuous, None),
            Moment => {
                let lipschitz = outer.with(Lipschitz, &Term::bound(0, Sort::Real));
                (Term::binder("L".into(), Sort::Real, lipschitz).under(Exists), None)
            }
            DifferentiableAt => {
                let at = self.near(inner);
                let value = if inner.sort().is_number() {
                    outer.with(Derivative, &at) * self.value(inner)
                } else {
                    let i = inner.fresh_argument(&[self.args, &[outer.clone(), self.x.clone()]].concat());
                    Term::lambda(&i, &(outer.with(Gradient, &at).at(&i) * self.value(&inner.at(&i)))).under(SumAll)
                };
                (outer.with(DifferentiableAt, &at), Some(value))
            }
            ContinuousAt | Converges => {
                (outer.with(ContinuousAt, &self.near(inner)), Some(outer.at(&self.near(inner))))
            }
            _ => return None,
        };
        Some((vec![condition, self.of(inner)], value))
    }

    fn by_stronger(&self, stronger: &Term) -> Option<Step> {
        use Op::*;
        let f = &self.args[self.place];
        let more = match (self.op, stronger.as_op()?) {
            (ContinuousAt, (Lipschitz | Convex, [g, ..])) if g == f => None,
            (ContinuousAt, (DifferentiableAt, args)) if args == self.args => None,
            (Measurable, (Measurable, [smaller, g])) if g == f => Some(smaller.with(SubAlgebra, &self.args[0])),
            (Measurable, (Moment, [g, _])) if g == f && self.args[0] == Term::op(Events, []) => None,
            (Moment, (Moment, [g, r])) if g == f && r.as_number()? <= self.order() => None,
            _ => return None,
        };
        Some(([stronger.clone()].into_iter().chain(more).collect(), None))
    }
}
