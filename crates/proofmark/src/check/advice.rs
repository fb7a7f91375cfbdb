//! Advice on a step that fails: the simple premise under which it holds, and whether its chain survives it.
//!
//! Advice is guessed, and given only once the kernel has confirmed it.

use proofmark_kernel::duties;

use proofmark_model::{Example, Fault, Model, Quantity};
use proofmark_refute::{self as refute, Counterexample};

use proofmark_prove::Effort;
use proofmark_read::print::text;
use proofmark_term::claim::{Callout, Claim, Conclusion, Declaration, Statement};
use proofmark_term::{Op, Sort, Term};

use super::{Check, failing_step};
use crate::message::Message;

/// The most premises that are put to the refuter.
const MAX_GUESSES: usize = 24;

/// The most symbols in a premise that still counts as simple.
const MAX_SIZE: u32 = 12;

/// A premise, and a strict form of it. If nothing meets the strict form, the premise only picks out a boundary.
struct Guess {
    premise: Term,
    strict: Term,
}

impl Check<'_> {
    pub(super) fn advise(&self, message: Message, counterexample: &Counterexample) -> Message {
        let ends = match counterexample.fault {
            Fault::False { step, ends, .. } => self.ends_note(step, ends),
            _ => None,
        };
        let corrections = match counterexample.fault {
            Fault::False { step, .. } => self.did_you_mean(step, &counterexample.example),
            Fault::Undefined { .. } => Vec::new(),
        };
        let message = corrections.into_iter().fold(message, Message::suggest);
        message.note(ends).help(self.missing_premise(failing_step(counterexample), Some(&counterexample.example)))
    }

    /// The conclusion that has this step, and the step's position in it.
    fn conclusion_of(&self, mut step: usize) -> Option<(&Conclusion, usize)> {
        for conclusion in &self.claim.conclusions {
            match step.checked_sub(conclusion.steps.len()) {
                Some(rest) => step = rest,
                None => return Some((conclusion, step)),
            }
        }
        None
    }

    /// The claim with this statement as its one step, and the hints of `conclusion`.
    fn claiming(&self, term: &Term, conclusion: &Conclusion) -> Claim {
        let steps = vec![Statement { term: term.clone(), span: conclusion.span }];
        let conclusions = vec![Conclusion { steps, ends: None, ..conclusion.clone() }];
        Claim { callout: Callout::Claim, conclusions, counterexample: None, ..self.claim.clone() }
    }

    pub(super) fn proves(&self, variant: Claim, effort: Effort) -> bool {
        let proof = self.subject.attempt_variant(variant, effort).theorem;
        proof.is_some_and(|proof| super::cited::under([proof.theorem()]).is_empty())
    }

    fn ends_note(&self, step: usize, in_order_here: Option<bool>) -> Option<String> {
        let (conclusion, _) = self.conclusion_of(step).filter(|_| self.options.advice)?;
        let ends = conclusion.ends.as_ref()?;
        let variant = self.claiming(ends, conclusion);
        if in_order_here == Some(false) || refute::refute(&variant, refute::Effort::Quick).is_some() {
            Some(format!("the chain as a whole fails too: {} is false", text(ends)))
        } else if self.proves(variant, Effort::Full) {
            Some(format!("the two ends of the chain are still in order: {} is proved", text(ends)))
        } else {
            in_order_here.map(|_| "the two ends of the chain are in order for these values".to_owned())
        }
    }

    /// "holds if …" for one step, or for the whole claim.
    pub(super) fn missing_premise(&self, step: Option<usize>, counterexample: Option<&Example>) -> Option<String> {
        if !self.options.advice {
            return None;
        }
        let base = match step.and_then(|step| self.conclusion_of(step)) {
            Some((conclusion, link)) => self.claiming(&conclusion.steps[link].term, conclusion),
            None => Claim { callout: Callout::Claim, ..self.claim.clone() },
        };
        let assuming = |term: &Term| {
            let mut variant = base.clone();
            variant.hypotheses.push(Statement { term: term.clone(), span: base.span });
            variant
        };
        let mut values = counterexample.and_then(|example| Model::new(self.claim, &example.instance).ok());
        let mut allows_counterexample = |premise: &Term| {
            values.as_mut().is_some_and(|values| values.value(premise, &[]) == Ok(Quantity::Truth(true)))
        };
        let is_known = |premise: &Term| base.hypotheses.iter().chain(base.steps()).any(|it| same(&it.term, premise));
        let survivors = (guesses(&base, counterexample.is_some()).into_iter())
            .filter(|guess| !is_known(&guess.premise) && !allows_counterexample(&guess.premise))
            .take(MAX_GUESSES)
            .filter(|guess| refute::refute(&assuming(&guess.premise), refute::Effort::Quick).is_none())
            .filter(|guess| refute::find_model(&assuming(&guess.strict), refute::Effort::Quick).is_some());
        // The first guess to survive a refutation is the likeliest. An undecided claim has had its long search.
        let first = if counterexample.is_some() { Effort::Full } else { Effort::Quick };
        let mut tries = survivors.zip([first, Effort::Quick, Effort::Quick, Effort::Quick]);
        let (guess, _) = tries.find(|(guess, effort)| self.proves(assuming(&guess.premise), *effort))?;
        let subject = if base.steps().count() < self.claim.steps().count() { "the step" } else { "it" };
        Some(format!("{subject} holds if {}", in_words(&guess.premise)))
    }
}

/// `∀l ∈ ℕ: p` as "p for all l ∈ ℕ".
pub(super) fn in_words(premise: &Term) -> String {
    let plain = text(premise);
    let parts = plain.strip_prefix('∀').and_then(|rest| rest.split_once(": "));
    parts
        .filter(|(_, body)| !body.contains('∀'))
        .map_or(plain.clone(), |(range, body)| format!("{body} for all {range}"))
}

/// Conditions for being defined, then signs. For a claim that is known to be false, also bounds by 1 and the order of
/// two numbers; for any other those would only pick out an easy case.
fn guesses(claim: &Claim, is_false: bool) -> Vec<Guess> {
    let conditions = duties(claim).into_iter().map(|(.., duty)| duty.condition).filter(|it| it.size() <= MAX_SIZE);
    let mut guesses: Vec<Guess> = conditions.map(|premise| Guess { strict: premise.clone(), premise }).collect();
    guesses.dedup_by(|a, b| a.premise == b.premise);
    let steps: Vec<Term> = claim.steps().map(|step| claim.unfold(&step.term)).collect();
    let mut declared: Vec<&Declaration> = claim.declarations.iter().filter(|it| it.definition.is_none()).collect();
    declared.sort_by_key(|it| !steps.iter().any(|step| step.mentions(&it.var)));
    let mut compare = |declaration: &Declaration, [weak, strict]: [Op; 2], bound: &Term| {
        let [premise, strict] = [weak, strict].map(|op| everywhere(&declaration.var, &declaration.domain, op, bound));
        guesses.extend(premise.zip(strict).map(|(premise, strict)| Guess { premise, strict }));
    };
    let (zero, one) = (Term::int(0), Term::int(1));
    let (at_least, at_most) = ([Op::Ge, Op::Gt], [Op::Le, Op::Lt]);
    for relation in [at_least, [Op::Gt; 2]] {
        declared.iter().for_each(|declaration| compare(declaration, relation, &zero));
    }
    if !is_false {
        return guesses;
    }
    for relation in [at_most, [Op::Lt; 2]] {
        declared.iter().for_each(|declaration| compare(declaration, relation, &one));
    }
    let numbers: Vec<_> = declared.iter().filter(|it| it.var.sort().is_number()).take(6).collect();
    for relation in [at_most, [Op::Lt; 2]] {
        for (a, b) in numbers.iter().flat_map(|a| numbers.iter().map(move |b| (a, b))) {
            if a.var != b.var && a.var.sort() == b.var.sort() {
                compare(a, relation, &b.var);
            }
        }
    }
    for (relation, bound) in [([Op::Ne; 2], &zero), (at_least, &one)] {
        declared.iter().for_each(|declaration| compare(declaration, relation, bound));
    }
    guesses
}

/// Whether the two are one statement, perhaps with the sides of the relation exchanged.
fn same(a: &Term, b: &Term) -> bool {
    let mirrored = |(op, args): (Op, &[Term])| match (op, args) {
        (Op::Ge, [left, right]) => Some(right.with(Op::Le, left)),
        (Op::Gt, [left, right]) => Some(right.with(Op::Lt, left)),
        _ => None,
    };
    let [a, b] = [a, b].map(|term| term.as_op().and_then(mirrored).unwrap_or_else(|| term.clone()));
    a == b
}

/// That a number, or each value of a function on its domain, stands in this relation to the bound.
fn everywhere(value: &Term, domain: &[Option<Term>], relation: Op, bound: &Term) -> Option<Term> {
    let Some((from, _)) = value.sort().as_function() else {
        let atom = Term::try_op(relation, [value.clone(), bound.clone()]).ok()?;
        let is_random = atom.mentions(&Term::outcome());
        return Some(if is_random { Term::lambda(&Term::outcome(), &atom).under(Op::AlmostSurely) } else { atom });
    };
    let (set, rest) = domain.split_first().map_or((None, domain), |(set, rest)| (set.as_ref(), rest));
    let name = match from {
        Sort::Outcome => return everywhere(&value.at(&Term::outcome()), rest, relation, bound),
        Sort::Int => "l",
        Sort::Real => "t",
        _ => "i",
    };
    let x = Term::binder(name.into(), from.clone(), Term::int(0)).fresh_argument(std::slice::from_ref(value));
    let body = everywhere(&value.at(&x), rest, relation, bound)?;
    Some(Term::forall(&x, &set.map_or(body.clone(), |set| set.at(&x).with(Op::Implies, &body))))
}
