//! A sequence of choices among a few numbers, such as a greedy action: each is the first that the hypotheses allow.

use proofmark_term::{Op, Sort, Term};

use crate::family::lambda;
use crate::parameter::Parameter;
use crate::template::Draft;
use proofmark_model::complete::{Clause, occurrences, shifted};
use proofmark_model::machine::compile::spine;

const MOST_OPTIONS: f64 = 8.0;

/// What a clause asks of one choice, given the terms of other sequences.
struct Condition<'a> {
    clause: &'a Clause,
    /// The choice, whose index is `time + shift`.
    choice: Term,
    time: Term,
    shift: i64,
}

impl<'a> Condition<'a> {
    /// An equation without a guard is left to define one of the other sequences.
    fn of(clause: &'a Clause, var: &Term) -> Option<Condition<'a>> {
        let guarded = clause.guards.iter().any(|guard| guard.mentions(var));
        let others = clause.body.free_vars().iter().any(|other| other != var && !clause.vars.contains(other));
        (others && (guarded || clause.body.args_of(Op::Eq).is_none())).then_some(())?;
        let all: Vec<Term> = clause.guards.iter().chain([&clause.body]).flat_map(|own| occurrences(own, var)).collect();
        let choice = all.first().filter(|first| all.iter().all(|other| other == *first))?.clone();
        let (time, shift) =
            shifted(spine(&choice).1.first()?, &clause.vars).map(|(time, shift)| (time.clone(), shift))?;
        (!clause.body.mentions(&Term::outcome())).then_some(Condition { clause, choice, time, shift })
    }

    /// That the choice at `index` may be `option`.
    fn allows(&self, index: &Term, option: &Term) -> Term {
        let Clause { vars, guards, body } = self.clause;
        let stated = Term::op(Op::And, guards.clone()).with(Op::Implies, body);
        let chosen = stated.rewrite(&mut |part, _| (*part == self.choice).then(|| option.clone()));
        let closed = vars.iter().rev().filter(|x| **x != self.time).fold(chosen, |body, x| Term::forall(x, &body));
        closed.substitute(&[(self.time.clone(), index - Term::int(self.shift))])
    }
}

impl Draft<'_> {
    pub(crate) fn solve_choices(&mut self) {
        let problem = self.problem;
        for var in problem.claim.variables().filter(|var| *var.sort() == Sort::function(Sort::Int, Sort::Int)) {
            let range = Parameter { integer: true, ends: problem.bounds(var, &[]), ..Parameter::REAL };
            let [(low, _), (high, _)] = range.ends;
            let conditions: Vec<Condition> =
                problem.clauses.iter().filter_map(|(_, clause)| Condition::of(clause, var)).collect();
            let Some(open) = conditions.iter().map(|own| own.shift.max(1)).max() else { continue };
            if high - low >= MOST_OPTIONS || !self.is_open(var) || self.builder.random.percent(25) {
                continue;
            }
            let mut options: Vec<i64> = (low as i64..=high as i64).filter(|x| range.allows(*x as f64)).collect();
            self.builder.random.shuffle(&mut options);
            let Some(last) = options.pop() else { continue };
            let rule = lambda(&Sort::Int, |index| {
                options.into_iter().map(Term::int).fold(Term::int(last), |otherwise, option| {
                    let allowed: Vec<Term> = conditions.iter().map(|own| own.allows(index, &option)).collect();
                    Term::op(Op::If, [Term::op(Op::And, allowed), option, otherwise])
                })
            });
            let first = (0..open).map(|_| self.builder.parameter(range)).collect();
            self.give(var, first, self.finite(&rule));
            self.choices.push(var.clone());
        }
    }
}
