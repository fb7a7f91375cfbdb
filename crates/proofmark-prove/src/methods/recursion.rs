//! Induction along a recursion, for a statement that the usual induction does not carry from one step to the next.

use proofmark_kernel::Theorem;
use proofmark_term::proof::Justification;
use proofmark_term::{Op, Sort, Term};

use crate::claim::script::Scope;
use crate::effort::LONG;
use crate::methods::extreme::free_places;
use crate::prover::Prover;
use crate::search::context::Context;
use crate::search::schema::Schema;
use crate::shape::{any_part, is_regularity, walk};

impl Prover<'_> {
    /// Induction on a variable that counts the steps of a recursion: on all earlier values, or else downwards.
    pub fn along_a_recursion(
        &self,
        scope: &Scope,
        context: &mut Context,
        goal: &Term,
        hints: &Justification,
    ) -> Option<Theorem> {
        let mut counters: Vec<Term> = Vec::new();
        walk(goal, &mut |part| {
            if let Some([f, index]) = part.args_of(Op::Apply).filter(|call| *call[0].domain() == Sort::Int) {
                let head = f.spine().0;
                let vars = index.free_vars().into_iter().filter(|var| *var.sort() == Sort::Int);
                for k in vars.filter(|_| context.schemas.iter().any(|schema| is_recursion(schema, head))) {
                    counters.extend((!counters.contains(&k)).then_some(k));
                }
            }
        });
        let case = |context: &mut Context, goal: &Term, _: &Term| {
            self.introduce(context, goal, &|context, goal| {
                self.share(3, || self.cite_all(scope, context, &hints.citations, goal));
                self.finish_goal(context, goal, LONG)
            })
        };
        // A step may need the earlier values at other places than the goal's.
        let places = free_places(context, goal);
        let everywhere = places.iter().rev().fold(goal.clone(), |goal, var| Term::forall(var, &goal));
        let count = counters.len().min(2) as u64;
        let all = counters.iter().zip((1..=count).rev()).find_map(|(k, parts)| {
            self.share(parts, || {
                self.share(3, || self.induct_downwards(context, &everywhere, k, &case))
                    .or_else(|| self.induct_strongly(context, &everywhere, k, &case))
            })
        })?;
        places.iter().try_fold(all, |all, var| self.kernel.specialize(&all, var).ok())
    }
}

/// Whether the schema reads the sequence at a shifted index, or under a sum or a maximum.
fn is_recursion(schema: &Schema, sequence: &Term) -> bool {
    let shifted = |part: &Term| {
        let (head, args) = part.spine();
        head == sequence
            && args
                .last()
                .is_some_and(|index| *index.sort() == Sort::Int && index.as_op().is_some() || index.depth() > 0)
    };
    !schema.vars.is_empty() && !is_regularity(&schema.conclusion) && any_part(&schema.conclusion, &shifted)
}

/// The statements as one, under the quantifiers and premises that they share.
pub(crate) fn jointly(statements: &[Term]) -> Term {
    let each = |op: Op, place: usize| statements.iter().map(move |p| Some(p.args_of(op)?[place].clone()));
    if let Some(functions) = each(Op::Forall, 0).collect::<Option<Vec<_>>>()
        && functions.iter().all(|f| f.domain() == functions[0].domain())
    {
        let x = functions[0].fresh_argument(statements);
        return Term::forall(&x, &jointly(&functions.iter().map(|f| f.at(&x)).collect::<Vec<_>>()));
    }
    match each(Op::Implies, 1).collect::<Option<Vec<_>>>() {
        Some(rest) if statements.iter().all(|p| p.children()[0] == statements[0].children()[0]) => {
            statements[0].children()[0].with(Op::Implies, &jointly(&rest))
        }
        _ => Term::op(Op::And, statements),
    }
}
