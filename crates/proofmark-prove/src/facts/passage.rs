//! Passing to the limit: what holds of a sequence from some index on holds of its limit.

use proofmark_term::{Op, Sort, Term};

use crate::effort::{SHORT, Stage};
use crate::prover::Prover;
use crate::search::context::Context;
use crate::shape::{has_op, is_regularity, walk};

impl Prover<'_> {
    pub(super) fn pass_to_limits(&self, context: &mut Context, stage: Stage) -> Option<()> {
        (stage >= SHORT && context.asides == 0 && context.point.is_none()).then_some(())?;
        let goal = context.grounds.iter().find(|ground| ground.distance == 0)?.row.clone()?;
        let (n, slack) = (self.named("n", &Sort::Int), self.write(&goal.poly.negated()));
        // The sequences whose limits have a name that the goal uses.
        let named = context.properties.iter().filter_map(|known| known.statement().args_of(Op::Tends));
        let named: Vec<(Term, Term)> = named
            .filter(|args| {
                args[1].as_var().is_some() && args[1].sort().widen() == *args[1].sort() && slack.mentions(&args[1])
            })
            .map(|args| (args[1].clone(), args[0].at(&n)))
            .collect();
        (has_op(&slack, Op::Limit) || !named.is_empty()).then_some(())?;

        let mut slacks = vec![at_index(&slack.substitute(&named), &n)];
        let is_named = |var: &Term| named.iter().any(|(_, value)| value.spine().0 == var || value.mentions(var));
        for schema in context.schemas.iter().filter(|schema| !is_regularity(&schema.conclusion)) {
            let [k] = schema.vars.as_slice() else { continue };
            let about =
                schema.conclusion.free_vars().iter().any(|var| var.sort().as_function().is_some() && is_named(var));
            if *k.sort() != Sort::Int || !about {
                continue;
            }
            match schema.conclusion.substitute(&[(k.clone(), n.clone())]).as_op() {
                Some((Op::Le | Op::Lt, [a, b])) => slacks.push(b - a),
                Some((Op::Eq, [a, b])) if a.sort().is_euclidean() => slacks.push(-(a - b).length()),
                _ => {}
            }
        }
        let start = self.past_every_counter(context, &slack);
        for slack in slacks.iter().take(4) {
            let sequence = self.normal(&Term::lambda(&n, slack))?;
            let values = [sequence.clone(), sequence.under(Op::Limit), Term::int(0), start.clone()];
            if self.call_proving(context, "limit-keeps-a-bound", &values, 1, stage).is_some() {
                self.values_in(context, &values[1], 1);
            }
        }
        Some(())
    }

    /// An index beyond the integers that the goal and the hypotheses name.
    pub fn past_every_counter(&self, context: &Context, goal: &Term) -> Term {
        let mut counters: Vec<Term> = Vec::new();
        for statement in [goal].into_iter().chain(context.given.iter().map(|given| given.statement())) {
            walk(statement, &mut |part| {
                let is_new = *part.sort() == Sort::Int && part.as_var().is_some() && !counters.contains(part);
                counters.extend(is_new.then(|| part.clone()));
            });
        }
        counters.iter().take(4).fold(Term::int(2), |start, counter| start + counter.under(Op::Abs))
    }
}

/// The term with each limit replaced by its sequence's value at `n`.
fn at_index(term: &Term, n: &Term) -> Term {
    term.rewrite(&mut |part, _| part.args_of(Op::Limit).map(|sequence| sequence[0].at(n)))
}
