//! Comparing two functions of a real variable: they agree at one point, and their difference grows away from it.

use proofmark_kernel::Theorem;
use proofmark_term::{Op, Sort, Term};

use crate::effort::{QUICK, SHORT};
use crate::prover::Prover;
use crate::search::context::{Context, FAR};
use crate::shape::{any_part, conjuncts, walk};

/// How many times a goal may be differentiated.
const ORDERS: u8 = 3;

impl Prover<'_> {
    /// Proves `≤` or `=` from the signs of derivatives.
    pub fn by_slope(&self, context: &mut Context, goal: &Term) -> Option<Theorem> {
        self.by_derivatives(context, goal, ORDERS)
    }

    fn by_derivatives(&self, context: &mut Context, goal: &Term, order: u8) -> Option<Theorem> {
        let (relation @ (Op::Le | Op::Eq), [a, b]) = goal.as_op().filter(|_| order > 0)? else { return None };
        let gap = a.sort().is_number().then(|| self.normal(&(b - a)))??;
        let mut tries = Vec::new();
        let reals: Vec<Term> = gap.free_vars().into_iter().filter(|var| *var.sort() == Sort::Real).collect();
        for t in reals.iter().filter(|t| is_curved(&gap, t)) {
            let starts: Vec<Term> =
                [0, 1].map(Term::int).into_iter().chain(reals.iter().filter(|s| *s != t).cloned()).collect();
            let at = |start: &Term| Term::lambda(t, &gap).at(start);
            let plainly = starts.iter().find(|start| self.same(&at(start), &Term::int(0)));
            // Elsewhere the goal may hold with room to spare, or for a reason that the normal form does not see.
            let start = plainly.or_else(|| {
                starts.iter().find(|start| {
                    let ordered = [start.with(Op::Le, t), t.with(Op::Le, start)]
                        .iter()
                        .any(|p| self.evident(context, p, 0).is_some());
                    let there = Term::int(0).with(relation, &at(start));
                    let likely = order == ORDERS && (ordered || start.as_var().is_some());
                    let proof = likely.then(|| self.share(12, || self.prove(context, &there, SHORT))).flatten();
                    proof.and_then(|proof| self.learn(context, &proof, FAR)).is_some()
                })
            });
            let Some(start) = start else { continue };
            // An exponential may be divided out first, as an integrating factor is.
            let mut exponents = vec![Term::int(0)];
            walk(&gap, &mut |part| {
                let own = part.args_of(Op::Exp).filter(|x| x[0].mentions(t) && x[0].depth() == 0);
                exponents.extend(own.map(|x| x[0].clone()).filter(|x| !exponents.contains(x)));
            });
            tries.extend(exponents.into_iter().take(3).map(|exponent| (t, start.clone(), exponent)));
        }
        tries.truncate(4);
        let count = tries.len() as u64;
        tries.iter().zip((1..=count).rev()).find_map(|((t, start, exponent), parts)| {
            let mut side = |gap: Term| {
                let f = self.normal(&Term::lambda(t, &(gap * (-exponent).under(Op::Exp))))?;
                let (rises, sign) =
                    (self.rises(context, start, t, &f, order)?, |value: Term| Term::int(0).with(Op::Le, &value));
                let parts = [
                    self.restate(&rises, &sign(f.at(t) - f.at(start)))?,
                    self.prove(context, &sign(f.at(start)), QUICK)?,
                ];
                let rises = self.kernel.add(&parts).ok()?;
                let is_positive = Term::int(0).with(Op::Lt, &exponent.under(Op::Exp));
                let factor = self.prove(&mut Context::default(), &is_positive, QUICK)?;
                self.kernel.multiply(&[rises, factor]).ok()
            };
            let gaps = [gap.clone()].into_iter().chain((relation == Op::Eq).then(|| -&gap));
            let sides = self.share(parts.min(2), || gaps.map(&mut side).collect::<Option<Vec<_>>>())?;
            self.restate(&self.kernel.conjoin(&sides).ok()?, goal)
        })
    }

    /// `f(start) ≤ f(t)`
    fn rises(&self, context: &mut Context, start: &Term, t: &Term, f: &Term, order: u8) -> Option<Theorem> {
        let s = self.named("s", &Sort::Real);
        let slope = Term::lambda(&s, &self.slope(&f.with(Op::Derivative, &s))?);
        let rule = self.fact("least-at-the-start", &[start.clone(), t.clone(), f.clone(), slope])?;
        let premises = conjuncts(&rule.statement().children()[0]);
        let prove = |(place, premise): (usize, &Term)| {
            let deeper = if place < 2 { order - 1 } else { 0 };
            self.introduce(context, premise, &|context, goal| {
                self.share(2, || self.finish_goal(context, goal, SHORT))
                    .or_else(|| self.by_derivatives(context, goal, deeper))
            })
        };
        let proofs = premises.iter().enumerate().map(prove).collect::<Option<Vec<_>>>()?;
        self.kernel.detach(&rule, &self.kernel.conjoin(&proofs).ok()?).ok()
    }
}

/// Whether a normal term is more than a quotient of polynomials in `t`.
fn is_curved(term: &Term, t: &Term) -> bool {
    use Op::*;
    any_part(term, &|part| matches!(part.as_op(), Some((Exp | Log | Pow | Apply | Integral, _))) && part.mentions(t))
}
