//! Proving a whole claim: its steps, and that its terms are defined.

use proofmark_kernel::{Certified, StatedExample, Theorem, duties};
use proofmark_term::claim::{Conclusion, Span};
use proofmark_term::proof::{Example, Justification};
use proofmark_term::{Need, Obligation, Op, Term};

use crate::Effort;
use crate::claim::script::{Report, Scope};
use crate::effort::{BARE, BOOKKEEPING, QUICK, SHORT};
use crate::methods::recursion::jointly;
use crate::prover::Prover;
use crate::report::reasons::tidy;
use crate::search::context::{Context, Distance, FAR, REMOTE};
use crate::shape::any_part;

#[derive(Clone, Debug, Default)]
pub struct Attempt {
    /// The whole claim, certified by the kernel.
    pub theorem: Option<Certified>,
    /// Each step from the claim's hypotheses, whether or not its terms are defined.
    pub steps: Vec<Option<Theorem>>,
    pub gaps: Vec<Gap>,
}

#[derive(Clone, Debug)]
pub struct Gap {
    pub span: Span,
    pub problem: Problem,
}

#[derive(Clone, Debug)]
pub enum Problem {
    /// A term was not shown to be defined.
    Undefined(Obligation),
    /// The step with this number, from 0, was not proved.
    Step(usize),
    /// A line of a written proof was not proved.
    Unproved(Term),
    /// A premise of a cited claim was not proved.
    Premise { lemma: String, premise: Term },
    /// A hint or a line of a proof does not fit.
    Misuse(String),
}

impl Prover<'_> {
    pub(crate) fn hypotheses(&self) -> Vec<Term> {
        self.claim().hypotheses.iter().map(|hypothesis| self.claim().unfold(&hypothesis.term)).collect()
    }

    pub(crate) fn has_written_proof(&self) -> bool {
        self.claim().conclusions.iter().any(|then| !then.justification.proof.is_empty())
    }

    pub(crate) fn context_of(&self, hypotheses: &[Term], distance: Distance) -> Context {
        let mut context = Context::default();
        hypotheses.iter().for_each(|p| _ = self.afresh(BOOKKEEPING / 8, || self.assume(&mut context, p, distance)));
        context
    }

    pub(crate) fn attempt(&self, effort: Effort, earlier: Option<&Attempt>) -> Attempt {
        let claim = self.claim();
        self.is_wide.set(effort == Effort::Wide);
        let mut steps = earlier.map_or_else(|| vec![None; claim.steps().count()], |earlier| earlier.steps.clone());
        if self.library.entries[self.place].is_admitted() {
            return Attempt { theorem: self.kernel.admit(claim).ok(), steps, gaps: Vec::new() };
        }
        // A written proof is checked once, with the full effort.
        if effort == Effort::Quick && self.has_written_proof() {
            return Attempt { theorem: None, steps, gaps: Vec::new() };
        }
        let hypotheses = self.hypotheses();
        let (mut context, report) = (self.context_of(&hypotheses, FAR), Report::new(effort));
        let scope = Scope::new(&claim.declarations, &report);
        let mut first = 0;
        for conclusion in &claim.conclusions {
            self.conclusion(&scope, &mut context, conclusion, first, &mut steps);
            first += conclusion.steps.len();
        }
        let mut theorem = None;
        if effort != Effort::Quick || steps.iter().all(Option::is_some) {
            let defined = self.definedness(&scope, context, &hypotheses);
            theorem =
                defined.and_then(|defined| self.afresh(BOOKKEEPING, || self.assemble(&hypotheses, &steps, &defined)));
        }
        let mut gaps = report.gaps.take();
        if theorem.is_none() && gaps.is_empty() {
            gaps.push(Gap { span: claim.span, problem: Problem::Misuse("the claim is too large to check".to_owned()) });
        }
        Attempt { theorem, steps, gaps }
    }

    fn conclusion(
        &self,
        scope: &Scope,
        context: &mut Context,
        then: &Conclusion,
        first: usize,
        steps: &mut [Option<Theorem>],
    ) {
        let goals: Vec<Term> = then.steps.iter().map(|step| scope.read(&step.term)).collect();
        let written = (!then.justification.proof.is_empty())
            .then(|| self.justify(scope, context, &Term::op(Op::And, goals.clone()), &then.justification, then.span));
        // Steps that an induction can only carry together.
        let mut joint = (goals.len() > 1).then_some(&goals);
        for (index, goal) in goals.iter().enumerate() {
            let (number, span) = (first + index, then.steps[index].span);
            if steps[number].is_none() {
                if written.is_none() && scope.report.effort != Effort::Quick {
                    self.give_duties(scope, context, goal, span);
                }
                let before = scope.report.gaps.borrow().len();
                let found = match &written {
                    Some(all) => all.as_ref().and_then(|all| self.kernel.conjunct(all, index).ok()),
                    None => self.settle(scope, context, goal, &then.justification).or_else(|| {
                        let all = self.by_recursion(scope, context, &jointly(joint.take()?), &then.justification)?;
                        scope.report.recover(before);
                        self.afresh(BOOKKEEPING, || self.give(context, &all, FAR))?;
                        self.settle(scope, context, goal, &Justification::default())
                    }),
                };
                steps[number] = found.and_then(|found| self.settled(&found));
            }
            match &steps[number] {
                Some(theorem) => {
                    let distance = if then.ends.is_some() { REMOTE } else { FAR };
                    self.afresh(BOOKKEEPING, || self.give(context, theorem, distance));
                }
                None => scope.report.add(span, Problem::Step(number)),
            }
        }
    }

    /// A step may need to know that its roots, suprema, series and means exist. What fails here is reported later.
    fn give_duties(&self, scope: &Scope, context: &mut Context, goal: &Term, step: Span) {
        let report = Report::new(scope.report.effort);
        let scope = Scope::new(&self.claim().declarations, &report);
        let helps = |duty: &Obligation| matches!(duty.need, Need::Bounded | Need::Convergent | Need::Integrable);
        let duties = duties(self.claim());
        let is_in_goal = |duty: &Obligation| any_part(goal, &|part| *part == self.claim().unfold(&duty.term));
        // `(√x)² = x` needs `0 ≤ x`, also where the root stands in a definition.
        for (_, _, root) in duties.iter().filter(|(_, _, duty)| duty.need == Need::Root && is_in_goal(duty)) {
            let is_plain = |context: &mut Context| self.prove(context, &root.condition, BARE).is_some();
            self.afresh(Effort::Quick.fuel(), || {
                (!is_plain(context)).then_some(())?;
                let proof = self.prove(context, &root.condition, SHORT)?;
                self.give(context, &proof, FAR)
            });
        }
        for (_, _, duty) in duties.iter().filter(|(_, span, duty)| *span == step && helps(duty)) {
            // The context remembers what it shows to be integrable.
            let quickly = || self.prove(context, &duty.condition, QUICK);
            if duty.need == Need::Integrable && self.afresh(Effort::Quick.fuel(), quickly).is_some() {
                continue;
            }
            let Some(proof) = self.settle(&scope, context, &duty.condition, &Justification::default()) else { return };
            self.afresh(BOOKKEEPING, || self.give(context, &proof, FAR));
        }
    }

    /// A finished proof, if it rests on the claim's hypotheses alone.
    pub(crate) fn settled(&self, theorem: &Theorem) -> Option<Theorem> {
        let (theorem, hypotheses) = (self.afresh(BOOKKEEPING, || self.repay(theorem))?, self.hypotheses());
        theorem.hypotheses().iter().all(|used| hypotheses.contains(used)).then_some(theorem)
    }

    /// A proof of each duty. A hypothesis is taken up only once its own duties are met.
    fn definedness(&self, scope: &Scope, mut whole: Context, hypotheses: &[Term]) -> Option<Vec<Theorem>> {
        let duties = duties(self.claim());
        let mut proofs: Vec<Option<Theorem>> = vec![None; duties.len()];
        let mut hints = Justification::default();
        let meet = |context: &mut Context, duty: &Term, hints: &Justification, fully: bool| {
            let quick = self.afresh(Effort::Quick.fuel(), || self.prove(context, duty, QUICK));
            let proof = self.settled(&quick.or_else(|| fully.then(|| self.settle(scope, context, duty, hints))?)?)?;
            self.afresh(BOOKKEEPING, || Some(context.known.insert(self.normal(duty)?, proof.clone())));
            Some(proof)
        };
        let owes = |index: usize| duties.iter().any(|(owner, ..)| *owner == Some(index));
        let (mut waiting, free): (Vec<usize>, Vec<usize>) = (0..hypotheses.len()).partition(|index| owes(*index));
        if !waiting.is_empty() {
            let mut context =
                self.context_of(&free.iter().map(|index| hypotheses[*index].clone()).collect::<Vec<_>>(), FAR);
            for fully in [false, true] {
                let mut before = usize::MAX;
                while std::mem::replace(&mut before, waiting.len()) > waiting.len() {
                    waiting.retain(|index| {
                        let mut owed = duties.iter().zip(&mut proofs).filter(|((owner, ..), _)| *owner == Some(*index));
                        let met = owed.all(|((_, _, duty), proof)| {
                            *proof = proof.take().or_else(|| meet(&mut context, &duty.condition, &hints, fully));
                            proof.is_some()
                        });
                        !met || self
                            .afresh(BOOKKEEPING, || self.assume(&mut context, &hypotheses[*index], FAR))
                            .is_none()
                    });
                }
            }
        }
        for line in scope.report.lines.take().iter().filter_map(|line| self.settled(line)) {
            self.afresh(BOOKKEEPING, || self.give(&mut whole, &line, FAR));
        }
        hints.citations =
            self.claim().conclusions.iter().flat_map(|then| then.justification.citations.clone()).collect();
        let mut reported: Vec<&Term> = Vec::new();
        for ((owner, span, duty), proof) in duties.iter().zip(&mut proofs) {
            if reported.contains(&&duty.condition) {
                continue;
            }
            if owner.is_none() {
                *proof = meet(&mut whole, &duty.condition, &hints, true);
            }
            if proof.is_none() {
                reported.push(&duty.condition);
                scope.report.add(*span, Problem::Undefined(duty.clone()));
            }
        }
        proofs.into_iter().collect()
    }

    fn assemble(&self, hypotheses: &[Term], steps: &[Option<Theorem>], defined: &[Theorem]) -> Option<Certified> {
        let all = Term::op(Op::And, hypotheses);
        let (given, mut proof) = (
            self.kernel.assume(&all).ok()?,
            self.kernel.conjoin(&steps.iter().cloned().collect::<Option<Vec<_>>>()?).ok()?,
        );
        for (index, hypothesis) in hypotheses.iter().enumerate() {
            proof = self.cut(hypothesis, &self.kernel.conjunct(&given, index).ok()?, &proof)?;
        }
        let proof = self.kernel.discharge(&all, &proof).ok()?;
        let proof =
            self.claim().variables().rev().try_fold(proof, |proof, var| self.kernel.generalize(var, &proof).ok())?;
        self.kernel.certify(self.claim(), &proof, defined).ok()
    }

    /// Proves that the hypotheses hold and a step fails, for the given values and some values of the other variables.
    pub(crate) fn counterexample(&self, example: &Example) -> Result<Certified, Gap> {
        let (claim, report) = (self.claim(), Report::new(Effort::Full));
        let misfit = |span| Gap { span, problem: Problem::Misuse("this value has the wrong sort".into()) };
        let stated = StatedExample::new(claim, example).map_err(misfit)?;
        let mut scope = Scope::new(&[], &report);
        stated.values().iter().for_each(|(var, value)| scope.define(var, value.clone()));
        let broken = (0..claim.steps().count()).find_map(|step| {
            let goal = stated.breaks(step)?;
            let proof = self.justify(&scope, &Context::default(), &goal, &example.justification, example.span)?;
            self.afresh(BOOKKEEPING, || self.kernel.certify_broken(claim, step, &self.repay(&proof)?).ok())
        });
        broken.ok_or_else(|| {
            let problem = Problem::Unproved(tidy(&Term::op(Op::And, stated.conditions())));
            report.gaps.take().into_iter().next().unwrap_or(Gap { span: example.span, problem })
        })
    }
}
