//! A second search, for a goal that the first has given up: it changes the question rather than looking further.

use proofmark_kernel::Theorem;
use proofmark_term::proof::Justification;
use proofmark_term::{Op, Sort, Term};

use crate::Effort;
use crate::context::{Context, FAR};
use crate::extreme::free_places;
use crate::prover::{Prover, hint};
use crate::schema::Schema;
use crate::script::Scope;
use crate::shape::{any_part, has_op, is_regularity, view, walk};

/// The stage up to which the changed question is searched.
const STAGE: u8 = 2;

impl Prover<'_> {
    /// Proves one step, line or duty by the first search, or else the second.
    pub fn settle(&self, scope: &Scope, context: &Context, goal: &Term, hints: &Justification) -> Option<Theorem> {
        let before = scope.report.gaps.borrow().len();
        let found = self.search(scope, context, goal, hints).or_else(|| {
            let found = self.retry(scope, context, goal, hints)?;
            scope.report.recover(before);
            Some(found)
        });
        self.note_result(goal, found.is_some());
        found
    }

    /// What goes wrong in the second search is not reported: the first has said it.
    pub fn retry(&self, scope: &Scope, context: &Context, goal: &Term, hints: &Justification) -> Option<Theorem> {
        (scope.report.effort != Effort::Quick).then_some(())?;
        let before = scope.report.gaps.borrow().len();
        let found = self.afresh(scope.report.fuel(), || {
            let mut context = self.prepare(scope, context, scope.report.effort == Effort::Wide)?;
            self.share(2, || self.traced("formulas for functions", goal, || self.by_formula(&context, goal, STAGE)))
                .or_else(|| {
                    self.share(4, || self.traced("fewer hypotheses", goal, || self.by_fewer_hypotheses(&context, goal)))
                })
                .or_else(|| self.traced("second search", goal, || self.reopen(scope, &mut context, goal, hints)))
        });
        scope.report.gaps.borrow_mut().truncate(before);
        found
    }

    /// Proves the goal from what is known of its own variables alone. Other hypotheses can crowd those out.
    fn by_fewer_hypotheses(&self, context: &Context, goal: &Term) -> Option<Theorem> {
        let is_own = |given: &&Theorem| given.statement().free_vars().iter().all(|var| goal.mentions(var));
        let own: Vec<&Theorem> = context.given.iter().filter(is_own).collect();
        (context.wide && own.len() < context.given.len()).then_some(())?;
        let mut fewer = Context::default();
        fewer.outcomes.clone_from(&context.outcomes);
        own.into_iter().try_for_each(|given| self.give(&mut fewer, given, FAR))?;
        self.prove(&mut fewer, goal, STAGE + 1)
    }

    fn reopen(&self, scope: &Scope, context: &mut Context, goal: &Term, hints: &Justification) -> Option<Theorem> {
        let p = view(goal);
        let theorem = match p.as_op() {
            Some((Op::Forall, [f])) => {
                let (mut scope, mut vars) = (scope.clone(), Vec::new());
                let x = self.open(hint(f), f.domain(), &mut vars);
                scope.define(&Term::var(hint(f), f.domain().clone()), x.clone());
                let proof = self.reopen(&scope, context, &f.at(&x), hints)?;
                vars.iter().rev().try_fold(proof, |proof, var| self.kernel.generalize(var, &proof).ok())?
            }
            Some((Op::Implies, [premise, rest])) => {
                self.assume(context, premise, 1)?;
                self.kernel.discharge(premise, &self.reopen(scope, context, rest, hints)?).ok()?
            }
            _ => {
                let finish = |context: &mut Context, goal: &Term| {
                    self.share(3, || self.cite_for_retry(scope, context, hints, goal));
                    self.reframe(context, goal)
                };
                let by_parts = self.share(2, || self.introduce(&mut self.branch(context)?, &p, &finish));
                by_parts.or_else(|| self.along_a_recursion(scope, context, &p, hints))?
            }
        };
        self.restate(&theorem, goal)
    }

    /// A statement that gives a bound for every tolerance is also taken at half of it, which makes the bound strict.
    fn cite_for_retry(&self, scope: &Scope, context: &mut Context, hints: &Justification, goal: &Term) {
        if goal.args_of(Op::Exists).is_some() {
            self.cite_with_half(scope, context, &hints.citations);
        }
        self.cite_all(scope, context, &hints.citations, goal);
    }

    fn reframe(&self, context: &mut Context, goal: &Term) -> Option<Theorem> {
        match goal.as_op() {
            Some((Op::Exists, _)) => self
                .share(2, || self.by_bound(context, goal, STAGE))
                .or_else(|| self.by_rarer_witness(context, goal, STAGE)),
            Some((Op::Tends, [f, limit])) if limit.sort().is_euclidean() => {
                // Limits that hold almost surely are known once they are read at the outcome.
                self.share(8, || self.instantiate(context, 1, false));
                let lemma = if limit.sort().is_number() { "size-vanishes" } else { "norm-vanishes" };
                let by_distance = |context: &mut Context| {
                    let rule = self.fact(lemma, &[f.clone(), limit.clone()])?;
                    let vanishes = view(&rule.statement().children()[0]);
                    let premise = self.share(2, || self.prove(context, &vanishes, STAGE));
                    let premise =
                        premise.or_else(|| context.wide.then(|| self.by_comparison(context, &vanishes))?)?;
                    self.restate(&self.kernel.detach(&rule, &premise).ok()?, goal)
                };
                self.vanishing_tail(context, goal, STAGE)
                    .or_else(|| self.share(2, || by_distance(context)))
                    .or_else(|| self.after_probing(context, goal))
            }
            _ => self
                .share(2, || self.after_probing(context, goal))
                .or_else(|| self.share(2, || self.by_structure(context, goal, STAGE)))
                .or_else(|| self.at_the_worst(context, goal, STAGE + 1)),
        }
    }

    /// Proves the goal once more, if the hypotheses have something to give that no term calls for.
    fn after_probing(&self, context: &mut Context, goal: &Term) -> Option<Theorem> {
        let (schemas, mut context) = (context.schemas.clone(), self.branch(context)?);
        let mut found = self.share(2, || self.reach_suprema(&mut context, goal, STAGE));
        found.extend(schemas.iter().filter_map(|schema| self.share(8, || self.probe(&mut context, schema, goal))));
        (!found.is_empty()).then_some(())?;
        self.learn(&mut context, &self.kernel.conjoin(&found).ok()?, 1)?;
        self.prove(&mut context, goal, STAGE + 1)
    }

    fn probe(&self, context: &mut Context, schema: &Schema, goal: &Term) -> Option<Theorem> {
        let (Op::Le | Op::Lt, [small, large]) = schema.conclusion.as_op()? else { return None };
        let is_argument = |var: &Term| schema.keys.iter().any(|(_, argument)| argument.mentions(var));
        match schema.vars.as_slice() {
            // A monotone sequence with a bound has a limit.
            [n] if *n.sort() == Sort::Int && any_part(goal, &asks_for_a_limit) => {
                let next = |side: &Term| side.substitute(&[(n.clone(), n + Term::int(1))]);
                let (lemma, earlier) = [("decreasing-converges", large, small), ("increasing-converges", small, large)]
                    .into_iter()
                    .find_map(|(lemma, now, later)| self.same(&next(now), later).then_some((lemma, now)))?;
                self.detach(context, &self.fact(lemma, &[Term::lambda(n, earlier)])?, STAGE)
            }
            // What holds for every small tolerance holds at 0.
            [x] if *x.sort() == Sort::Real && !schema.guards.is_empty() && !is_argument(x) => {
                self.detach(context, &self.fact("bound-at-zero", &[Term::lambda(x, &(large - small))])?, STAGE + 1)
            }
            [_] if has_op(goal, Op::Gradient) => self.flat_on_the_floor(context, schema, goal),
            // A bound for all vectors gives its constants a sign.
            [x, ..] if schema.vars.iter().all(|var| var.sort() == x.sort()) && x.sort().is_euclidean() => {
                let is_constant = |var: &Term| var.sort().is_number() && schema.conclusion.mentions(var);
                let vars = goal.free_vars();
                (!vars.is_empty() && vars.iter().all(is_constant)).then_some(())?;
                let (one, size) = self.unit(x.sort())?;
                let values = [vec![one], vec![Term::zero(x.sort()); schema.vars.len() - 1]].concat();
                self.kernel.conjoin(&[self.instance(schema, &values)?, size]).ok()
            }
            _ => None,
        }
    }

    /// Induction on a variable that counts the steps of a recursion: on all earlier values, or else downwards.
    fn along_a_recursion(
        &self,
        scope: &Scope,
        context: &mut Context,
        goal: &Term,
        hints: &Justification,
    ) -> Option<Theorem> {
        let mut counters: Vec<Term> = Vec::new();
        walk(goal, &mut |part| {
            if let Some([f, index]) = part.args_of(Op::Apply).filter(|call| *call[0].domain() == Sort::Int) {
                let head = crate::shape::spine(f).0;
                let vars = index.free_vars().into_iter().filter(|var| *var.sort() == Sort::Int);
                for k in vars.filter(|_| context.schemas.iter().any(|schema| is_recursion(schema, head))) {
                    counters.extend((!counters.contains(&k)).then_some(k));
                }
            }
        });
        let case = |context: &mut Context, goal: &Term, _: &Term| {
            self.introduce(context, goal, &|context, goal| {
                self.share(3, || self.cite_all(scope, context, &hints.citations, goal));
                self.finish_goal(context, goal, STAGE + 1)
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

fn asks_for_a_limit(term: &Term) -> bool {
    matches!(term.as_op(), Some((Op::Tends | Op::Converges | Op::Limit, _)))
}

/// Whether the schema reads the sequence at a shifted index, or under a sum or a maximum.
fn is_recursion(schema: &Schema, sequence: &Term) -> bool {
    let shifted = |part: &Term| {
        let (head, args) = crate::shape::spine(part);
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
