//! Induction on an integer, from the lower bound that the hypotheses give it.

use proofmark_kernel::Theorem;
use proofmark_term::{Op, Sort, Term};

use crate::effort::{QUICK, Stage};
use crate::prover::Prover;
use crate::search::context::Context;
use crate::shape::{any_part, conjuncts, view, walk};

/// Proves a case, and is told the value that the variable has in it.
type Case<'a> = &'a dyn Fn(&mut Context, &Term, &Term) -> Option<Theorem>;
/// Proves a claim about an integer at its variable, and is told the claim's premise.
type Scheme<'a> = &'a dyn Fn(&mut Context, &Term, &Term) -> Option<Theorem>;

impl Prover<'_> {
    pub fn induct(&self, context: &mut Context, goal: &Term, k: &Term, case: Case) -> Option<Theorem> {
        self.for_each_value(context, goal, k, &|context, claim, premise| {
            let starts = self.starts(premise, goal, k);
            let count = starts.len();
            starts.iter().enumerate().find_map(|(index, start)| {
                self.share(if index + 1 < count { 2 } else { 1 }, || self.induct_from(context, claim, k, start, case))
            })
        })
    }

    /// Induction from an upper bound of `k` downwards.
    pub fn induct_downwards(&self, context: &mut Context, goal: &Term, k: &Term, case: Case) -> Option<Theorem> {
        self.for_each_value(context, goal, k, &|context, claim, premise| {
            let top = -self.starts(&premise.substitute(&[(k.clone(), -k)]), &Term::truth(true), k).pop()?;
            let i = self.fresh_for(claim);
            let left =
                self.induct_from(context, &Term::lambda(&i, &claim.at(&(&top - &i))), &i, &Term::int(0), case)?;
            let each = self.kernel.specialize(&self.kernel.generalize(&i, &left).ok()?, &(top - k)).ok()?;
            self.restate(&each, &claim.at(k))
        })
    }

    /// Induction in which a step may use every earlier value, and the first few values are proved one by one.
    pub fn induct_strongly(&self, context: &mut Context, goal: &Term, k: &Term, case: Case) -> Option<Theorem> {
        const FIRST_VALUES: u64 = 3;
        self.for_each_value(context, goal, k, &|context, claim, premise| {
            let (i, j, one) = (self.fresh_for(claim), self.fresh_for(claim), Term::int(1));
            let up_to = Term::lambda(&j, &Term::forall(&i, &i.with(Op::Le, &j).with(Op::Implies, &claim.at(&i))));
            let mut last = self.starts(premise, goal, k).pop()? - &one;
            let below = i.with(Op::Le, &last);
            let early = self.share(8, || self.in_case(context, std::slice::from_ref(&below), claim, &i, case))?;
            let mut all = self.kernel.generalize(&i, &self.kernel.discharge(&below, &early).ok()?).ok()?;
            for parts in (1..=FIRST_VALUES).rev() {
                let (known, next) = (up_to.at(&last), self.normal(&(&last + &one))?);
                let proof =
                    self.share(3, || self.in_case(context, std::slice::from_ref(&known), claim, &next, case))?;
                all = self.one_further(claim, &all, &last, &self.cut(&known, &all, &proof)?)?;
                last = next;
                let given = [last.with(Op::Le, &j), up_to.at(&j)];
                let Some(step) = self.share(parts.min(2), || self.in_case(context, &given, claim, &(&j + &one), case))
                else {
                    continue;
                };
                let step = self.one_further(claim, &self.kernel.assume(&given[1]).ok()?, &j, &step)?;
                let onwards = self.by_steps(&up_to, &last, &all, &j, &step)?;
                // Any index from which on the induction has run will do, if it is not below `k`.
                let far = self.kernel.specialize(&onwards, &k.with(Op::Max, &last)).ok()?;
                let each = self.kernel.specialize(&self.detach(&mut Context::default(), &far, QUICK)?, k).ok()?;
                return self.detach(&mut Context::default(), &each, QUICK);
            }
            None
        })
    }

    /// `∀i ≤ last + 1. claim(i)`, from the same up to `last` and from `claim(last + 1)`.
    fn one_further(&self, claim: &Term, all: &Theorem, last: &Term, proof: &Theorem) -> Option<Theorem> {
        let (i, next) = (self.fresh_for(claim), last + Term::int(1));
        let (old, within) = (i.with(Op::Le, last), i.with(Op::Le, &next));
        let assume = |p: &Term| self.kernel.assume(p).ok();
        let before = self.kernel.detach(&self.kernel.specialize(all, &i).ok()?, &assume(&old)?).ok()?;
        let is_next =
            self.restate(&self.kernel.conjoin(&[assume(&!&old)?, assume(&within)?]).ok()?, &next.with(Op::Eq, &i))?;
        let same = self.direction(&self.kernel.congruence(claim, &is_next).ok()?, true)?;
        let cases = [(!&old, self.kernel.detach(&same, proof).ok()?), (old.clone(), before)];
        let each = self.join_cases(&self.either(&old, 0)?.theorem, &cases, &claim.at(&i))?;
        self.kernel.generalize(&i, &self.kernel.discharge(&within, &each).ok()?).ok()
    }

    /// Proves the goal by way of a claim about each value of `k`, whose premise is what was assumed of `k`.
    fn for_each_value(&self, context: &mut Context, goal: &Term, k: &Term, prove: Scheme) -> Option<Theorem> {
        (*k.sort() == Sort::Int).then_some(())?;
        let assumed: Vec<Term> = context.assumed.iter().filter(|p| p.mentions(k)).cloned().collect();
        let premise = Term::op(Op::And, assumed.clone());
        let theorem = prove(context, &Term::lambda(k, &premise.with(Op::Implies, goal)), &premise)?;
        let given = assumed.iter().map(|p| self.kernel.assume(p).ok()).collect::<Option<Vec<_>>>()?;
        self.conclude(&theorem, &self.kernel.conjoin(&given).ok()?, goal)
    }

    fn in_case(&self, context: &Context, given: &[Term], claim: &Term, at: &Term, case: Case) -> Option<Theorem> {
        let mut inner = self.branch(context)?;
        given.iter().try_for_each(|p| self.assume(&mut inner, p, 1))?;
        case(&mut inner, &claim.at(at), at)
    }

    /// `∀k ≥ start. claim(k)`. The step proves `claim(j + 1)`, and may assume `start ≤ j` and `claim(j)`.
    fn by_steps(&self, claim: &Term, start: &Term, base: &Theorem, j: &Term, step: &Theorem) -> Option<Theorem> {
        let step =
            self.kernel.discharge(&start.with(Op::Le, j), &self.kernel.discharge(&claim.at(j), step).ok()?).ok()?;
        let cases = self.kernel.conjoin(&[base.clone(), self.kernel.generalize(j, &step).ok()?]).ok()?;
        self.kernel.detach(&self.kernel.induction(claim, start).ok()?, &cases).ok()
    }

    /// `claim(k)`: below the start directly, and from there on by induction.
    fn induct_from(&self, context: &mut Context, claim: &Term, k: &Term, start: &Term, case: Case) -> Option<Theorem> {
        let base = self.share(3, || self.in_case(context, &[], claim, start, case))?;
        let (j, below) = (self.fresh_for(claim), k.with(Op::Lt, start));
        let early = self.share(4, || self.in_case(context, std::slice::from_ref(&below), claim, k, case))?;
        let step = self.in_case(context, &[start.with(Op::Le, &j), claim.at(&j)], claim, &(&j + Term::int(1)), case)?;
        let late = self.kernel.specialize(&self.by_steps(claim, start, &base, &j, &step)?, k).ok()?;
        let late = self.kernel.detach(&late, &self.kernel.assume(&!&below).ok()?).ok()?;
        self.join_cases(&self.either(&below, 0)?.theorem, &[(!&below, late), (below, early)], &claim.at(k))
    }

    /// The goal, from a disjunction and a proof of the goal under each of its cases.
    pub fn join_cases(&self, cover: &Theorem, cases: &[(Term, Theorem)], goal: &Term) -> Option<Theorem> {
        let (denied, mut left) = (self.kernel.assume(&!goal).ok()?, cover.clone());
        for (index, (case, proof)) in cases.iter().enumerate() {
            let falsehood = self.conclude(&denied, proof, &Term::truth(false))?;
            let excluded = self.restate(&self.kernel.discharge(case, &falsehood).ok()?, &!case)?;
            let rest: Vec<Term> = cases[index + 1..].iter().map(|(case, _)| case.clone()).collect();
            left = self.conclude(&left, &excluded, &Term::op(Op::Or, rest))?;
        }
        self.by_contradiction(goal, &left)
    }

    /// The lower bounds of `k`, the most telling first, and the value at which a sum in the goal becomes empty.
    fn starts(&self, premise: &Term, goal: &Term, k: &Term) -> Vec<Term> {
        let (zero, mut starts) = (Term::int(0), Vec::new());
        for bound in conjuncts(premise).iter().filter_map(|p| self.normal(&view(p))) {
            if let Some([_, side]) = bound.args_of(Op::Le)
                && let Some(start) = self.solve(side, k, &zero)
                && self.same(&start.with(Op::Le, k), &bound)
            {
                starts.push(start);
            }
        }
        starts.sort_by_key(|start| start.as_number().map(|number| -number));
        starts.truncate(1);
        if starts.iter().all(|start| start.as_number().is_some()) {
            walk(goal, &mut |part| {
                if let Some((Op::Sum | Op::Product, [first, last, _])) = part.as_op()
                    && first.depth() + last.depth() == 0
                    && let Some(start) = self.solve(&(last - first), k, &Term::int(-1))
                    && (starts.is_empty() || start.as_number().is_none() && !starts.contains(&start))
                {
                    starts.insert(0, start);
                }
            });
        }
        starts.truncate(2);
        starts
    }

    /// Induction on a variable that ends a range in the goal, or counts its steps, if there is one.
    pub fn guess_induction(&self, context: &mut Context, goal: &Term, stage: Stage) -> Option<Theorem> {
        let mut candidates: Vec<Term> = Vec::new();
        walk(goal, &mut |part| {
            let end = match part.as_op() {
                Some((Op::Sum | Op::Product, [_, last, _]) | (Op::Pow, [_, last])) => last,
                // A sequence that the goal also reads at a numeral is compared with its start.
                Some((Op::Apply, [f, index])) if *f.domain() == Sort::Int && reads_at_a_numeral(goal, f) => index,
                _ => return,
            };
            let counters = end.free_vars().into_iter().filter(|var| *var.sort() == Sort::Int);
            counters.for_each(|k| candidates.extend((!candidates.contains(&k)).then_some(k)));
        });
        let count = candidates.len().min(2) as u64;
        candidates.iter().take(2).zip((1..=count).rev()).find_map(|(k, parts)| {
            self.share(parts, || self.induct(context, goal, k, &|context, goal, _| self.prove(context, goal, stage)))
        })
    }
}

fn reads_at_a_numeral(term: &Term, f: &Term) -> bool {
    any_part(term, &|part| part.args_of(Op::Apply).is_some_and(|args| args[0] == *f && args[1].as_number().is_some()))
}
