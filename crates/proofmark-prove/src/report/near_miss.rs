//! The lemmas that nearly proved a goal.

use proofmark_term::{Op, Term};

use crate::NearMiss;
use crate::effort::{QUICK, SHORT};
use crate::prover::Prover;
use crate::report::reasons::tidy;
use crate::rules::{DEFINING, RARE};
use crate::search::context::Context;
use crate::shape::conjuncts;

const MOST: usize = 3;
const FUEL: u64 = 600_000;
const FUEL_FOR_ONE: u64 = 60_000;

impl Prover<'_> {
    /// Adds to the claims that look like the goal those rules by which it follows, once their premises are granted.
    pub fn near_misses(&self, mut context: Context, goal: &Term, similar: Vec<NearMiss>) -> Vec<NearMiss> {
        let mut found: Vec<NearMiss> = Vec::new();
        self.afresh(FUEL, || {
            let mut instances = self.instances_for(&context, goal, DEFINING..=RARE);
            context.wide = false;
            context.forget_goal();
            let mut may_hold =
                |it: &NearMiss| self.limited(FUEL_FOR_ONE, || self.may_hold(&mut context, &it.premise, goal));
            found.extend(
                similar.into_iter().filter(&mut may_hold).map(|it| NearMiss { premise: tidy(&it.premise), ..it }),
            );
            let mut around = context.clone();
            self.mention(&mut around, goal, 0);
            instances.extend(self.instances_on(&around));
            for (entry, instance) in instances {
                let lemma = self.library.entries[entry].name.to_string();
                let [hypotheses, steps] = instance.statement().children() else { continue };
                let missing = |step: &Term| {
                    let (guards, conclusion) = match step.args_of(Op::Implies) {
                        Some([guard, conclusion]) => (conjuncts(guard), conclusion),
                        _ => (Vec::new(), step),
                    };
                    let premises = [conjuncts(hypotheses), guards].concat();
                    self.limited(FUEL_FOR_ONE, || self.missing_premise(&context, &premises, conclusion, goal))
                };
                if found.len() < MOST && found.iter().all(|other| other.lemma != lemma) {
                    let premise = steps.children().iter().find_map(missing);
                    found.extend(premise.map(|premise| NearMiss { lemma, premise: tidy(&premise) }));
                }
            }
        });
        found.truncate(MOST);
        found
    }

    /// Whether a premise is worth the author's trying to show it.
    fn may_hold(&self, context: &mut Context, premise: &Term, goal: &Term) -> bool {
        // `b = 0` is only a special case of the claim, and no way to prove it.
        let is_special = premise.args_of(Op::Eq).is_some_and(|sides| sides[0].as_var().is_some());
        !is_special && !self.same(premise, goal) && self.share(4, || self.prove(context, &!premise, QUICK)).is_none()
    }

    /// The first premise that cannot be shown, if it may hold and the goal then follows by way of the conclusion.
    fn missing_premise(&self, context: &Context, premises: &[Term], conclusion: &Term, goal: &Term) -> Option<Term> {
        let mut context = self.branch(context)?;
        let missing = premises.iter().find(|p| self.share(4, || self.prove(&mut context, p, QUICK)).is_none())?;
        self.may_hold(&mut context, missing, goal).then_some(())?;
        [conclusion].into_iter().chain(premises).try_for_each(|p| self.assume(&mut context, p, 1))?;
        let proof = self.prove(&mut context, goal, SHORT)?;
        proof.hypotheses().contains(conclusion).then(|| missing.clone())
    }
}
