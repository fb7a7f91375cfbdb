//! What follows at once from a hypothesis such as "is Lipschitz" or "tends to".

use proofmark_kernel::{Theorem, Via, expand};
use proofmark_term::{Op, Sort, Term};

use crate::effort::QUICK;
use crate::prover::Prover;
use crate::search::context::{Context, Distance};

impl Prover<'_> {
    /// Learns that a function is Lipschitz, convex, continuous or differentiable, that a sequence has a limit, or
    /// that σ-algebras grow, with what follows from it.
    pub fn learn_property(&self, context: &mut Context, theorem: &Theorem, distance: Distance) -> Option<()> {
        use Op::*;
        let p = theorem.statement();
        if !context.first_time("property", &[self.normal(p)?, Term::int(p.as_op()?.0 as i64)]) {
            return Some(());
        }
        let (op, f) = (p.as_op()?.0, &p.children()[0]);
        context.properties.push(theorem.clone());
        match op {
            Lipschitz | Convex => {
                let x = self.fresh_for(f);
                let rule = self.kernel.regular(&f.with(ContinuousAt, &x), &Via::Stronger(p.clone())).ok()?;
                let continuous = self.kernel.conjunct(&self.kernel.detach(&rule, theorem).ok()?, 0).ok()?;
                self.learn(context, &self.kernel.generalize(&x, &continuous).ok()?, distance)?;
            }
            Tends => {
                let unfolded = self.direction(&self.kernel.definition(p).ok()?, true)?;
                self.learn(context, &self.kernel.detach(&unfolded, theorem).ok()?, distance)?;
                self.draw_at_once(context, theorem, distance);
            }
            _ => {}
        }
        if op == Lipschitz {
            self.share(4, || self.lipschitz_sign(context, theorem));
        }
        if op == Convex {
            // Supporting lines, which the facts call up, say the same more usefully.
            context.known.insert(self.normal(p)?, theorem.clone());
            return Some(());
        }
        self.learn(context, &self.restate(theorem, &expand(p)?)?, distance)
    }

    /// A Lipschitz constant is not negative, since the domain has two points.
    fn lipschitz_sign(&self, context: &mut Context, theorem: &Theorem) -> Option<()> {
        let [f, constant] = theorem.statement().children() else { return None };
        let sign = Term::int(0).with(Op::Le, constant);
        self.evident(context, &sign, 1).is_none().then_some(())?;
        let (mut aside, (one, size)) = (Context::default(), self.unit(f.domain())?);
        self.learn(&mut aside, &size, 1)?;
        let all = self.restate(theorem, &expand(theorem.statement())?)?;
        let pair = [one, Term::zero(f.domain())].iter().try_fold(all, |all, x| self.kernel.specialize(&all, x).ok())?;
        self.learn(&mut aside, &pair, 1)?;
        self.learn(context, &self.prove(&mut aside, &sign, QUICK)?, crate::search::context::FAR)
    }

    /// 1, or the vector of ones, with a fact from which it follows that it is not 0.
    pub fn unit(&self, sort: &Sort) -> Option<(Term, Theorem)> {
        let Some(index) = sort.index() else { return Some((Term::int(1), self.kernel.conjoin(&[]).ok()?)) };
        let any = Term::binder("i".into(), index.clone(), Term::truth(true)).under(Op::Choose);
        let ones = Term::binder("i".into(), index.clone(), Term::int(1));
        Some((ones.clone(), self.fact("coordinate-bound", &[ones, any])?))
    }
}
