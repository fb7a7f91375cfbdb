//! Bounds on the chance of a large value.

use proofmark_kernel::{Operator, Theorem};
use proofmark_term::{Op, Sort, Term};

use crate::effort::{QUICK, SHORT, Stage};
use crate::prover::Prover;
use crate::search::context::Context;
use crate::shape::{has_op, view};

impl Prover<'_> {
    /// Bounds a chance by Markov's inequality before the rare rules crowd the context, as for Chernoff's bound.
    pub fn by_markov(&self, context: &Context, goal: &Term) -> Option<Theorem> {
        (has_op(goal, Op::Probability) && matches!(goal.as_op()?.0, Op::Le | Op::Lt)).then_some(())?;
        let mut context = self.branch(context)?;
        self.assume(&mut context, &!goal, 0)?;
        self.spread(&mut context, 2)?;
        let before = context.size();
        self.tails(&mut context, SHORT);
        (context.size() > before).then_some(())?;
        context.wide = false;
        self.by_contradiction(goal, &self.derive_contradiction(&mut context, QUICK..=SHORT)?)
    }

    /// Markov's inequality `g(t)·P(X ≥ t) ≤ E[g(X)]`: for the identity, the square and each `g` that is written.
    pub(super) fn tails(&self, context: &mut Context, stage: Stage) -> Option<()> {
        let mean = Operator { op: Op::Expect, range: Vec::new(), domain: Sort::Outcome };
        let w = self.named("tail", &Sort::Outcome);
        let bodies: Vec<Term> = self.written_bodies(context, &mean).iter().map(|(_, f, _)| f.at(&w)).collect();
        for (written, distance) in context.written.clone().into_iter().filter(|(_, distance)| *distance <= 1) {
            let Some([event]) = written.args_of(Op::Probability) else { continue };
            let (event, shown) = (event.at(&w), view(&event.at(&w)));
            let Some((Op::Le | Op::Lt, [low, high])) = shown.as_op() else { continue };
            let (level, x) = if low.mentions(&w) { (high, low) } else { (low, high) };
            let at_level = |g: &Term| g.rewrite(&mut |part, _| (part == x).then(|| level.clone()));
            let square = x.with(Op::Pow, &Term::int(2));
            for g in bodies.iter().chain([x, &square]).filter(|g| g.mentions(&w) && !at_level(g).mentions(&w)) {
                let value = self.poly(&mean.apply(&Term::lambda(&w, g)))?;
                let in_play = value.atoms().any(|atom| {
                    let term = self.term(atom);
                    term.args_of(Op::Expect).is_some() && context.distance(&term) <= stage + 1
                });
                if in_play && context.first_time("tail", &[written.clone(), g.clone()]) {
                    let pointwise = Term::int(0).with(Op::Le, &(g - at_level(g) * event.under(Op::Indicator)));
                    let markov = self.share(4, || {
                        self.aside(context, |aside| {
                            aside.outcomes = vec![w.clone()];
                            let proof = self.by_events(aside, &pointwise)?;
                            self.close_over(aside, &mean, &w, &self.restate(&proof, &pointwise)?)
                        })
                    });
                    markov.and_then(|markov| self.learn(context, &markov, distance.max(1)));
                }
            }
        }
        Some(())
    }
}
