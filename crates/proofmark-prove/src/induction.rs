//! Induction on an integer, from the lower bound that the hypotheses give it.

use proofmark_kernel::Theorem;
use proofmark_term::{Op, Sort, Term};

use crate::context::Context;
use crate::effort::Stage;
use crate::prover::Prover;
use crate::shape::{any_part, conjuncts, view, walk};

/// Proves a case, and is told the value that the variable has in it.
type Case<'a> = &'a dyn Fn(&mut Context, &Term, &Term) -> Option<Theorem>;

impl Prover<'_> {
    /// What was assumed of `k` becomes part of what is proved for each value.
    pub fn induct(&self, context: &mut Context, goal: &Term, k: &Term, case: Case) -> Option<Theorem> {
        (*k.sort() == Sort::Int).then_some(())?;
        let assumed: Vec<Term> = context.assumed.iter().filter(|p| p.mentions(k)).cloned().collect();
        let premise = Term::op(Op::And, assumed.clone());
        let claim = Term::lambda(k, &premise.with(Op::Implies, goal));
        let starts = self.starts(&premise, goal, k);
        let count = starts.len();
        let theorem = starts.iter().enumerate().find_map(|(index, start)| {
            self.share(if index + 1 < count { 2 } else { 1 }, || self.induct_from(context, &claim, k, start, case))
        })?;
        let given = assumed.iter().map(|p| self.kernel.assume(p).ok()).collect::<Option<Vec<_>>>()?;
        self.conclude(&theorem, &self.kernel.conjoin(&given).ok()?, goal)
    }

    /// `claim(k)`: below the start directly, and from there on by induction.
    fn induct_from(&self, context: &mut Context, claim: &Term, k: &Term, start: &Term, case: Case) -> Option<Theorem> {
        let settle = |given: &[Term], at: &Term| {
            let mut inner = self.branch(context)?;
            given.iter().try_for_each(|p| self.assume(&mut inner, p, 1))?;
            case(&mut inner, &claim.at(at), at)
        };
        let base = self.share(3, || settle(&[], start))?;
        let (j, below) = (self.fresh_for(claim), k.with(Op::Lt, start));
        let (onwards, hypothesis) = (start.with(Op::Le, &j), claim.at(&j));
        let early = self.share(4, || settle(std::slice::from_ref(&below), k))?;
        let step = settle(&[onwards.clone(), hypothesis.clone()], &(&j + Term::int(1)))?;
        let step = self.kernel.discharge(&onwards, &self.kernel.discharge(&hypothesis, &step).ok()?).ok()?;
        let cases = self.kernel.conjoin(&[base, self.kernel.generalize(&j, &step).ok()?]).ok()?;
        let all = self.kernel.detach(&self.kernel.induction(claim, start).ok()?, &cases).ok()?;
        let late = self.kernel.specialize(&all, k).ok()?;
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
