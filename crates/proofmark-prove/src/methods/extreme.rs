//! Where a function is largest: the worst element of a finite set, and the points that come close to a supremum.

use proofmark_kernel::Theorem;
use proofmark_term::{Op, Sort, Term};

use crate::effort::{BARE, Stage};
use crate::prover::Prover;
use crate::search::context::Context;
use crate::shape::{has_op, walk};

impl Prover<'_> {
    /// The maximum principle: a relation holds at every element of a finite set if it holds where it is worst.
    pub fn at_the_worst(&self, context: &Context, goal: &Term, stage: Stage) -> Option<Theorem> {
        let (op @ (Op::Le | Op::Lt | Op::Eq), [a, b]) = goal.as_op()? else { return None };
        let places = free_places(context, goal);
        (a.sort().is_number() && !places.is_empty()).then_some(())?;
        if op == Op::Eq {
            let side = |p: Term| self.mostly(|| self.at_the_worst(context, &p, stage));
            return self
                .restate(&self.kernel.conjoin(&[side(a.with(Op::Le, b))?, side(b.with(Op::Le, a))?]).ok()?, goal);
        }
        let worst = places.iter().rev().fold(a - b, |value, var| Term::lambda(var, &value).under(Op::MaxAll));
        let mut context = self.branch(context)?;
        let bound = worst.with(op, &Term::int(0));
        let mut known = Context::default();
        self.learn(&mut known, &self.mostly(|| self.prove(&mut context, &bound, stage))?, 1)?;
        self.prove(&mut known, goal, stage)
    }

    /// The places at which each function that the statement reads at `x` is largest and least.
    pub fn extremes(&self, context: &mut Context, p: &Term, x: &Term) -> Vec<Term> {
        let mut values: Vec<Term> = Vec::new();
        walk(p, &mut |part| {
            let is_read = part.args_of(Op::Apply).is_some() && part.sort().is_number() && part.depth() == 0;
            values.extend((is_read && part.mentions(x) && !values.contains(part)).then(|| part.clone()));
        });
        let place = |value: Term| {
            let maximum = self.kernel.definition(&Term::lambda(x, &value).under(Op::MaxAll)).ok()?;
            let attained = self.detach(context, &self.kernel.conjunct(&maximum, 1).ok()?, BARE)?;
            self.learn(
                context,
                &self.kernel.conjoin(&[self.kernel.conjunct(&maximum, 0).ok()?, attained.clone()]).ok()?,
                1,
            )?;
            Some(attained.statement().children()[0].under(Op::Choose))
        };
        values.iter().take(2).flat_map(|value| [value.clone(), -value]).filter_map(place).collect()
    }

    /// Bounds on the suprema in the goal: from the goal's other side, or from a likely highest point.
    pub fn reach_suprema(&self, context: &mut Context, goal: &Term, stage: Stage) -> Vec<Theorem> {
        let (normal, mut suprema) = (self.normal(goal), Vec::new());
        normal.iter().for_each(|goal| {
            walk(goal, &mut |part| suprema.extend(part.args_of(Op::Sup).filter(|_| part.depth() == 0)))
        });
        let mut found = Vec::new();
        for args in suprema {
            let (set, f, x) = (&args[0], &args[1], self.fresh_for(&args[1]));
            // What the goal puts above the supremum is shown to be above each value, as a goal of its own.
            let level = goal.children().iter().filter(|side| side.sort().is_number());
            for level in level.filter(|side| !has_op(side, Op::Sup) && !has_op(side, Op::Inf)) {
                let level = if has_op(goal, Op::Inf) { -level } else { level.clone() };
                let each = Term::forall(&x, &set.at(&x).with(Op::Implies, &f.at(&x).with(Op::Le, &level)));
                found.extend(self.share(2, || self.prove(context, &each, stage + 1)));
            }
            let below = |point: Term| {
                let definition = self.kernel.conjunct(&self.kernel.definition(&set.with(Op::Sup, f)).ok()?, 0).ok()?;
                self.kernel.specialize(&self.detach(context, &definition, stage)?, &point).ok()
            };
            found.extend(self.peaks(&f.at(&x), &x).into_iter().filter_map(below));
        }
        found
    }

    /// Where a parabola or `a·x + b/x` turns, or else the other variables of the same sort.
    pub fn peaks(&self, value: &Term, x: &Term) -> Vec<Term> {
        let turn = || {
            let poly = self.poly(value).filter(|_| *x.sort() == Sort::Real)?;
            match &poly.in_powers_of(self.atom(x))[..] {
                [_, slope, bend] => Some(-self.write(slope) / (Term::int(2) * self.write(bend))),
                [rest, slope] => {
                    let inverse = rest.in_powers_of(self.atom(&self.normal(&(Term::int(1) / x))?));
                    Some((self.write(inverse.get(1)?) / self.write(slope)).under(Op::Sqrt))
                }
                _ => None,
            }
        };
        let others = value.free_vars().into_iter().filter(|var| var.sort() == x.sort() && x.sort().index().is_some());
        turn().into_iter().chain(others).filter(|point| !point.mentions(x)).collect()
    }

    /// That the supremum over a tail tends to 0, where its terms are below those of a sequence that does.
    pub fn vanishing_tail(&self, context: &mut Context, goal: &Term, stage: Stage) -> Option<Theorem> {
        let sequence = &goal.args_of(Op::Tends)?[0];
        let (n, k) = (self.fresh_for(sequence), self.fresh_for(sequence));
        let f = sequence.at(&n).args_of(Op::Sup).filter(|args| *args[0].domain() == Sort::Int)?[1].clone();
        self.draw_consequences(context);
        let mut sizes = vec![f.at(&k)];
        let limits = context.properties.iter().filter_map(|known| known.statement().args_of(Op::Tends));
        sizes.extend(limits.filter(|args| args[1].sort().is_euclidean()).map(|args| args[0].at(&k) - &args[1]));
        sizes.retain(|size| !size.mentions(&n));
        sizes.iter().take(3).find_map(|size| {
            let rule =
                self.fact("tail-supremum-vanishes", &[Term::lambda(&n, &f), Term::lambda(&k, &size.length())])?;
            self.restate(&self.mostly(|| self.detach(context, &rule, stage))?, goal)
        })
    }
}

/// The variables of the goal that stand for any element of a finite set.
pub(crate) fn free_places(context: &Context, goal: &Term) -> Vec<Term> {
    let is_free = |var: &Term| var.sort().is_finite() && !context.assumed.iter().any(|p| p.mentions(var));
    goal.free_vars().into_iter().filter(is_free).collect()
}
