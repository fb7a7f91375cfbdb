//! Other ways to a goal, for when denying it and calling up facts has failed.

use proofmark_kernel::Theorem;
use proofmark_term::{Op, Term};

use crate::effort::{LONG, QUICK, SHORT};
use crate::prover::Prover;
use crate::search::context::{Context, FAR};
use crate::search::goal::Finish;
use crate::shape::{has_op, view, walk};

impl Prover<'_> {
    /// Many steps only combine their hypotheses, and opening each norm or maximum would bury those.
    pub fn shallowly(&self, context: &Context, goal: &Term) -> Option<Theorem> {
        goal.args_of(Op::Le).or(goal.args_of(Op::Lt))?;
        let mut context = self.branch(context)?;
        context.shallow = true;
        self.share(2, || self.finish_between(&mut context, goal, SHORT, LONG))
            .or_else(|| self.guess_induction(&mut context, goal, SHORT))
    }

    /// Proves the goal from what is known of its own variables alone. Other hypotheses can crowd those out.
    pub fn by_fewer_hypotheses(&self, context: &Context, goal: &Term) -> Option<Theorem> {
        let is_own = |given: &&Theorem| given.statement().free_vars().iter().all(|var| goal.mentions(var));
        let own: Vec<&Theorem> = context.given.iter().filter(is_own).collect();
        (own.len() < context.given.len()).then_some(())?;
        let mut fewer = Context::default();
        fewer.outcomes.clone_from(&context.outcomes);
        own.into_iter().try_for_each(|given| self.give(&mut fewer, given, FAR))?;
        self.prove(&mut fewer, goal, LONG)
    }

    /// "`p` or `q`", from either by itself: denying both leaves only cases, and no inequality to go by.
    pub fn by_one_alternative(&self, context: &mut Context, goal: &Term) -> Option<Theorem> {
        let holds = goal.args_of(Op::Or)?.iter().find_map(|part| self.share(2, || self.prove(context, part, SHORT)))?;
        self.weaken(&holds, goal)
    }

    /// `xₙ → z`, from the limit of the distance between the two.
    pub fn by_distance(&self, context: &mut Context, goal: &Term) -> Option<Theorem> {
        let args = goal.args_of(Op::Tends).filter(|args| args[1].sort().is_euclidean())?;
        // Limits that hold almost surely are known once they are read at the outcome.
        self.share(8, || self.instantiate(context, 1, false));
        if let Some(theorem) = self.vanishing_tail(context, goal, SHORT) {
            return Some(theorem);
        }
        let n = self.fresh_for(&args[0]);
        let vanishes = Term::lambda(&n, &(args[0].at(&n) - &args[1]).length()).with(Op::Tends, &Term::int(0));
        let compared = context.wide.then(|| self.mostly(|| self.by_comparison(context, &vanishes))).flatten();
        let distance = compared.or_else(|| self.mostly(|| self.prove(context, &vanishes, SHORT)))?;
        self.learn(context, &distance, 1)?;
        self.prove(context, goal, QUICK)
    }

    /// Goes under the sum or the like that the goal is, before the facts about it as a whole crowd the context.
    pub fn by_terms(&self, context: &Context, goal: &Term) -> Option<Theorem> {
        goal.args_of(Op::Le).or(goal.args_of(Op::Lt))?;
        let mut context = self.branch(context)?;
        self.assume(&mut context, &!goal, 0)?;
        self.merge_goal(&mut context, SHORT)?;
        self.by_contradiction(goal, &context.system.contradiction(self)?)
    }

    /// Takes the usual first step with the left side, and leaves the rest to a search of its own: a size is bounded
    /// from each side, the chance of a large maximum by a union, and that of a large value by its mean square.
    pub fn by_first_step(&self, context: &Context, goal: &Term, rest: Finish) -> Option<Theorem> {
        let [small, large] = goal.args_of(Op::Le)? else { return None };
        let mut context = self.branch(context)?;
        let (first, later) = match small.as_op()? {
            (Op::Abs, [x]) => (None, vec![x.with(Op::Le, large), (-x).with(Op::Le, large)]),
            (Op::Probability, [event]) => {
                let bound = self.tail_bound(event)?;
                (Some(small.with(Op::Le, &bound)), vec![bound.with(Op::Le, large)])
            }
            _ => return None,
        };
        let mut proofs = first.map_or(Some(Vec::new()), |first| {
            self.share(3, || self.prove(&mut self.branch(&context)?, &first, SHORT)).map(|proof| vec![proof])
        })?;
        for (place, part) in later.iter().enumerate() {
            proofs.push(self.share((later.len() - place) as u64, || self.introduce(&mut context, part, rest))?);
        }
        let mut plain = Context::default();
        proofs.iter().try_for_each(|proof| self.learn(&mut plain, proof, 1))?;
        plain.shallow = true;
        self.finish_goal(&mut plain, goal, QUICK)
    }

    fn tail_bound(&self, event: &Term) -> Option<Term> {
        let w = self.fresh_for(event);
        let shown = view(&event.at(&w));
        let (relation @ (Op::Le | Op::Lt), [level, x]) = shown.as_op()? else { return None };
        (!level.mentions(&w)).then_some(())?;
        let Some((op @ (Op::MaxRange | Op::MaxAll), [range @ .., f])) = x.as_op() else {
            let square = |y: &Term| y.with(Op::Pow, &Term::int(2));
            return Some(Term::lambda(&w, &square(x)).under(Op::Expect) / square(level));
        };
        let k = self.fresh_for(f);
        let each = Term::lambda(&w, &level.with(relation, &f.at(&k))).under(Op::Probability);
        Some(Term::op(
            if op == Op::MaxAll { Op::SumAll } else { Op::Sum },
            [range, &[Term::lambda(&k, &each)]].concat(),
        ))
    }

    /// Goes through the two values of an indicator in the goal, with each written in its place.
    pub fn by_events(&self, context: &Context, goal: &Term) -> Option<Theorem> {
        let mut found = None;
        walk(goal, &mut |part| {
            found = found.or(part.args_of(Op::Indicator).filter(|_| part.depth() == 0).map(|_| part))
        });
        let (indicator, event) = (found?, &found?.children()[0]);
        let definition = self.kernel.definition(indicator).ok()?;
        let case = |(place, case): (usize, Term)| {
            let (mut context, holds) = (self.branch(context)?, self.kernel.assume(&case).ok()?);
            let mut equations = vec![self.kernel.detach(&self.kernel.conjunct(&definition, place).ok()?, &holds).ok()?];
            match case.args_of(Op::Eq) {
                Some([a, b]) if a.as_var().is_some() && a.sort() == b.sort() && a.sort().is_finite() => {
                    equations.push(holds)
                }
                _ => self.assume(&mut context, &case, 1)?,
            }
            Some((
                case,
                self.limited(self.kernel.fuel() / 4 * (2 + place as u64), || {
                    self.after_replacing(&mut context, goal, &equations)
                })?,
            ))
        };
        let cases = [(1, event.clone()), (2, !event)].into_iter().map(case).collect::<Option<Vec<_>>>()?;
        self.join_cases(&self.either(event, 0)?.theorem, &cases, goal)
    }

    /// Proves the goal with the left side of each equation in turn replaced by its right side.
    fn after_replacing(&self, context: &mut Context, goal: &Term, equations: &[Theorem]) -> Option<Theorem> {
        let Some((equation, later)) = equations.split_first() else {
            let simpler = self.by_events(context, goal).or_else(|| self.share(2, || self.prove(context, goal, SHORT)));
            return simpler.or_else(|| self.shallowly(context, goal));
        };
        let from = &equation.statement().children()[0];
        let z = self.named("z", from.sort());
        let template = Term::lambda(&z, &goal.rewrite(&mut |part, _| (part == from).then(|| z.clone())));
        let same = self.kernel.congruence(&template, equation).ok()?;
        let proof = self.after_replacing(context, &same.statement().children()[1], later)?;
        self.kernel.detach(&self.direction(&same, false)?, &proof).ok()
    }

    /// `a ≤ b` from `a² ≤ b²`, where `a` is a norm, whose square has a derivative and an inner product to expand, or
    /// where a root goes, as in `p ≤ 1/√(2 n + 1)`.
    pub fn by_squares(&self, context: &mut Context, goal: &Term) -> Option<Theorem> {
        let sides = goal.args_of(Op::Le)?;
        (sides[0].args_of(Op::Norm).is_some() || has_op(goal, Op::Sqrt)).then_some(())?;
        let rule = self.fact("order-from-squares", sides)?;
        let finish = |context: &mut Context, goal: &Term| {
            self.share(2, || self.finish_goal(context, goal, SHORT)).or_else(|| self.by_slope(context, goal))
        };
        let premise = self.introduce(context, &rule.statement().children()[0], &finish)?;
        self.restate(&self.kernel.detach(&rule, &premise).ok()?, goal)
    }

    /// `a² ≤ b²` from `|a| ≤ b`, where both sides are written as squares.
    pub fn by_roots(&self, context: &mut Context, goal: &Term) -> Option<Theorem> {
        let roots = goal.args_of(Op::Le)?.iter().map(written_root).collect::<Option<Vec<_>>>()?;
        self.restate(&self.detach(context, &self.fact("square-order", &roots)?, SHORT)?, goal)
    }
}

fn written_root(square: &Term) -> Option<Term> {
    let half = |exponent: &Term| exponent.as_number()?.to_i64().filter(|n| n % 2 == 0).map(|n| Term::int(n / 2));
    match square.as_op() {
        Some((Op::Pow, [base, exponent])) => Some(base.with(Op::Pow, &half(exponent)?)),
        Some((Op::Exp, [x])) => Some((x / Term::int(2)).under(Op::Exp)),
        Some((op @ (Op::Mul | Op::Div), parts)) => {
            Some(Term::op(op, parts.iter().map(written_root).collect::<Option<Vec<_>>>()?))
        }
        _ => {
            let n = square.as_number()?.to_i64()?;
            n.checked_isqrt().filter(|root| root * root == n).map(Term::int)
        }
    }
}
