//! That a term is bounded: a bound is put together from bounds on its parts, and then proved like any inequality.

use proofmark_kernel::Theorem;
use proofmark_term::{Op, Sort, Term};

use crate::effort::{QUICK, Stage};
use crate::prover::Prover;
use crate::rules::{DEFINING, RARE};
use crate::search::context::Context;
use crate::shape::{conjuncts, view};

/// The variables over which a term is to be bounded, and what is assumed of them.
#[derive(Clone, Default)]
pub(crate) struct Range {
    vars: Vec<Term>,
    guards: Vec<Term>,
}

impl Range {
    pub fn of(var: &Term) -> Range {
        Range { vars: vec![var.clone()], guards: Vec::new() }
    }

    fn moves(&self, term: &Term) -> bool {
        self.vars.iter().any(|var| term.mentions(var))
    }
}

/// That a bound is to be above, or below, a term over its range.
struct Demand {
    term: Term,
    range: Range,
    is_upper_bound: bool,
}

impl Prover<'_> {
    /// Proves "there is a `B` such that …", where each inequality that is asked for is linear in `B`.
    pub fn by_bound(&self, context: &Context, goal: &Term, stage: Stage) -> Option<Theorem> {
        let f = goal.args_of(Op::Exists)?.first().filter(|f| *f.domain() == Sort::Real)?;
        let (bound, mut context) = (self.fresh_for(f), self.branch(context)?);
        self.share(4, || self.saturate(&mut context, QUICK));
        let demands = self.demands(&f.at(&bound), &bound, Range::default());
        let last = demands.last()?;
        let ranged = demands.iter().filter(|demand| !demand.range.vars.is_empty() || demands.len() == 1);
        let sizes = ranged.map(|demand| self.majorant(&mut context, &demand.range, &demand.term, stage));
        let total = sizes.flatten().reduce(|total, size| total + size);
        let sign = Term::int(if last.is_upper_bound { 1 } else { -1 });
        let mut witnesses = Vec::from_iter(total.map(|size| sign * (size + Term::int(1))));
        if let [x] = last.range.vars.as_slice() {
            witnesses.extend(self.peaks(&last.term, x).iter().map(|point| Term::lambda(x, &last.term).at(point)));
        }
        witnesses.iter().find_map(|witness| {
            let proof = self.mostly(|| self.prove(&mut context, &f.at(witness), stage + 1))?;
            self.witnessed(goal, witness, &proof)
        })
    }

    /// Solves each inequality of a statement for the bound: `u² ≤ 2 B - 1` asks that `B` be above `(u² + 1)/2`.
    fn demands(&self, p: &Term, bound: &Term, mut range: Range) -> Vec<Demand> {
        match view(p).as_op() {
            Some((Op::And, parts)) => parts.iter().flat_map(|part| self.demands(part, bound, range.clone())).collect(),
            Some((Op::Forall, [each])) => {
                let instance = each.at(&self.open("x", each.domain(), &mut range.vars));
                self.demands(&instance, bound, range)
            }
            Some((Op::Implies, [guard, rest])) => {
                range.guards.extend(conjuncts(guard));
                self.demands(rest, bound, range)
            }
            Some((Op::Le | Op::Lt, [small, large])) => Vec::from_iter(self.demand(small, large, bound, range)),
            _ => Vec::new(),
        }
    }

    fn demand(&self, small: &Term, large: &Term, bound: &Term, range: Range) -> Option<Demand> {
        let (zero, (slope, _)) = (Term::int(0), self.affine(&(large - small), bound)?);
        let is_upper_bound = !self.kernel.polynomial(&slope).ok()?.terms().all(|(_, c)| c.is_negative());
        let (own, other, weight) = if is_upper_bound { (large, small, slope) } else { (small, large, -slope) };
        // The sides stay as they were written, since their parts are bounded one by one.
        let [own, other] = [own, other].map(|side| Term::lambda(bound, side).at(&zero));
        let excess = if self.same(&own, &zero) { other } else { other - own };
        let term = if self.same(&weight, &Term::int(1)) { excess } else { excess / weight };
        Some(Demand { term, range, is_upper_bound })
    }

    /// A fixed term that is likely to be above the size of this one. The context learns the lemmas that it calls for.
    pub fn majorant(&self, context: &mut Context, range: &Range, term: &Term, stage: Stage) -> Option<Term> {
        use Op::*;
        self.spend(1)?;
        if !range.moves(term) {
            return term.sort().is_euclidean().then(|| term.length());
        }
        let mut each = |parts: &[Term]| {
            parts.iter().map(|part| self.majorant(context, range, part, stage)).collect::<Option<Vec<_>>>()
        };
        let by_parts = match term.as_op() {
            Some((Add | Sub | Neg | Abs | Norm | SupNorm | Max | Min, parts)) => {
                each(parts).map(|all| Term::op(Add, all))
            }
            Some((Mul | Inner, parts)) => each(parts).map(|all| Term::op(Mul, all)),
            Some((op @ (Exp | Sqrt), parts)) => each(parts).map(|all| Term::op(op, all)),
            Some((Pow, [base, power])) if power.as_number().is_some_and(|power| power.is_positive()) => {
                each(std::slice::from_ref(base)).map(|all| all[0].with(Pow, power))
            }
            Some((Div, parts)) if !range.moves(&parts[1]) => each(parts).map(|all| &all[0] / &all[1]),
            Some((Div, [above, below])) => each(std::slice::from_ref(above))
                .and_then(|all| Some(&all[0] / self.minorant(context, range, below, stage)?)),
            Some((Indicator, _)) => Some(Term::int(1)),
            Some((Pow, [base, _])) if !range.moves(base) => {
                self.prove(context, &base.length().with(Le, &Term::int(1)), QUICK).map(|_| Term::int(1))
            }
            Some((op @ (Sum | Product | MaxRange | SumAll | ProductAll | MaxAll), [ends @ .., f]))
                if !ends.iter().any(|end| range.moves(end)) =>
            {
                let k = self.fresh_for(f);
                each(&[f.at(&k)]).map(|all| Term::op(op, [ends, &[Term::lambda(&k, &all[0])]].concat()))
            }
            // One of finitely many values.
            Some((Apply, [f, at])) if at.sort().is_finite() && !range.moves(f) && term.sort().is_euclidean() => {
                Some(f.then(|value| value.length()).under(MaxAll))
            }
            Some((Apply, [v, at])) if v.sort().index().is_some() && !range.moves(at) => {
                each(std::slice::from_ref(v)).and_then(|mut all| all.pop())
            }
            _ => None,
        };
        by_parts
            .or_else(|| self.guarded_size(range, term))
            .or_else(|| self.through_a_function(context, range, term, stage))
            .or_else(|| self.stated_bound(context, term).filter(|bound| !self.same(bound, &Term::int(0))))
            .or_else(|| self.as_a_sequence(context, range, term, stage))
            .or_else(|| self.stated_bound(context, term))
    }

    /// A bound that a rule gives for a sequence, as for one that converges or that a recursion contracts.
    fn as_a_sequence(&self, context: &mut Context, range: &Range, term: &Term, stage: Stage) -> Option<Term> {
        let [n] = range.vars.as_slice() else { return None };
        (*n.sort() == Sort::Int && term.sort().is_euclidean()).then_some(())?;
        let mut values = [term.length()].into_iter().chain(term.sort().is_number().then(|| term.clone()));
        values.find_map(|value| self.bound_by_rule(context, n, &Term::int(0).with(Op::Le, n), &value, stage))
    }

    /// A fixed term that is likely to be positive and below this one.
    fn minorant(&self, context: &mut Context, range: &Range, term: &Term, stage: Stage) -> Option<Term> {
        if !range.moves(term) {
            return Some(term.clone());
        }
        match term.as_op() {
            Some((op @ (Op::Add | Op::Max), parts)) if parts.iter().any(|part| !range.moves(part)) => {
                Some(Term::op(op, parts.iter().filter(|part| !range.moves(part)).cloned().collect::<Vec<_>>()))
            }
            Some((op @ (Op::Mul | Op::Sqrt | Op::Pow), parts)) => {
                let each = parts.iter().map(|part| self.minorant(context, range, part, stage));
                Term::try_op(op, each.collect::<Option<Vec<_>>>()?).ok()
            }
            Some((Op::Exp, [power])) => Some((-self.majorant(context, range, power, stage)?).under(Op::Exp)),
            _ => context.schemas.iter().find_map(|schema| match schema.conclusion.as_op()? {
                (Op::Le | Op::Lt, [floor, value]) if value.spine().0 == term.spine().0 && *floor != Term::int(0) => {
                    schema.vars.iter().all(|var| !floor.mentions(var)).then(|| floor.clone())
                }
                _ => None,
            }),
        }
    }

    /// The fixed terms that the guards compare with this one.
    fn guarded_size(&self, range: &Range, term: &Term) -> Option<Term> {
        let mut sides: Vec<Term> = Vec::new();
        for guard in range.guards.iter().map(view).filter(|_| *term.sort() != Sort::Int && term.sort().is_euclidean()) {
            if let Some((Op::Le | Op::Lt, pair)) = guard.as_op()
                && pair.iter().any(|side| side == term || *side == term.length())
            {
                sides.extend(pair.iter().filter(|side| !range.moves(side)).map(Term::length));
            }
        }
        (!sides.is_empty()).then(|| Term::op(Op::Add, sides))
    }

    /// A Lipschitz or continuous function of a bounded argument is bounded.
    fn through_a_function(&self, context: &mut Context, range: &Range, term: &Term, stage: Stage) -> Option<Term> {
        let (head, args) = term.spine();
        let inner = match head.as_op() {
            Some((Op::Gradient | Op::Derivative, [_, at])) => at,
            _ => *args.iter().find(|arg| range.moves(arg))?,
        };
        (*inner.sort() != Sort::Int && inner.sort().is_euclidean() && term.sort().is_euclidean()).then_some(())?;
        let y = self.fresh("y", inner.sort());
        let outer = Term::lambda(&y, &term.rewrite(&mut |part, _| (part == inner).then(|| y.clone())));
        (!range.moves(&outer)).then_some(())?;
        let radius = self.majorant(context, range, inner, stage)?;
        let known = context.properties.iter().filter_map(|known| known.statement().args_of(Op::Lipschitz));
        if let Some(constant) = known.filter(|args| self.same(&args[0], &outer)).map(|args| args[1].length()).next() {
            return Some(outer.at(&Term::zero(inner.sort())).length() + constant * radius);
        }
        self.bound_by_rule(context, &y, &y.length().with(Op::Le, &radius), &outer.at(&y).length(), stage)
    }

    /// Learns from a rule that a value has an upper bound for all `x` that meet a guard, and gives the bound's size.
    fn bound_by_rule(&self, context: &mut Context, x: &Term, guard: &Term, value: &Term, stage: Stage) -> Option<Term> {
        let bound = self.fresh("B", &Sort::Real);
        let goal = Term::exists(&bound, &Term::forall(x, &guard.with(Op::Implies, &value.with(Op::Le, &bound))));
        let instances = self.instances_for(context, &goal, DEFINING..=RARE);
        let exists = instances.iter().find_map(|(_, rule)| self.share(3, || self.detach(context, rule, stage)))?;
        self.learn(context, &exists, 1)?;
        Some(view(exists.statement()).args_of(Op::Exists)?[0].under(Op::Choose).length())
    }
}
