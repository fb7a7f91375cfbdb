//! Facts with "for all" or "almost surely", taken apart into one schema for each thing that they conclude.

use std::rc::Rc;

use proofmark_kernel::{Operator, Theorem, expand};
use proofmark_term::{Op, Sort, Term};

use crate::prover::Prover;
use crate::search::context::{Context, Distance};
use crate::search::trigger::{Slot, slots};
use crate::shape::{is_regularity, view, walk};

/// One step from a statement towards a conclusion inside it.
#[derive(Clone)]
enum Hop {
    /// A "for all" or "almost surely", opened at a variable or a pair of variables.
    Open(Term),
    Given,
    Part(usize),
    Expand,
}

#[derive(Clone)]
pub(crate) struct Schema {
    pub theorem: Theorem,
    hops: Vec<Hop>,
    pub vars: Vec<Term>,
    pub guards: Vec<Term>,
    pub conclusion: Term,
    /// The arguments that mention a variable, in normal form.
    pub patterns: Vec<(Slot, Term)>,
    /// Those of the outermost applications.
    pub keys: Vec<(Slot, Term)>,
    /// The sums, integrals and means that have a real variable inside, as `E[exp(λ X)]` has `λ`.
    pub operators: Vec<Term>,
    pub distance: Distance,
}

/// The arguments of the applications that stand inside no other.
fn outermost(term: &Term, keys: &mut Vec<(Slot, Term)>) {
    match term.as_op() {
        Some((Op::Choose, _)) => {}
        Some((Op::Derivative | Op::Gradient, _)) => {
            keys.extend(slots(term).into_iter().filter(|(slot, _)| matches!(slot, Slot::Slope(..))))
        }
        Some((Op::Apply, [f, _])) => {
            keys.extend(slots(term));
            outermost(f, keys);
        }
        _ => term.children().iter().for_each(|child| outermost(child, keys)),
    }
}

impl Prover<'_> {
    pub fn learn_schemas(&self, context: &mut Context, theorem: &Theorem, distance: Distance) -> Option<()> {
        context.schemas.extend(self.schemas(theorem, distance)?.into_iter().map(Rc::new));
        Some(())
    }

    pub fn schemas(&self, theorem: &Theorem, distance: Distance) -> Option<Vec<Schema>> {
        let (hops, vars, guards, patterns, keys, operators) = Default::default();
        let conclusion = theorem.statement().clone();
        let mut found = Vec::new();
        self.descend(
            Schema { theorem: theorem.clone(), hops, vars, guards, conclusion, patterns, keys, operators, distance },
            &mut found,
        )?;
        Some(found)
    }

    fn descend(&self, mut schema: Schema, found: &mut Vec<Schema>) -> Option<()> {
        use Op::*;
        self.spend(2)?;
        let p = view(&schema.conclusion);
        let (hop, next) = match p.as_op() {
            Some((Forall | AlmostSurely, [f])) => {
                let at = self.open(crate::prover::hint(f), f.domain(), &mut schema.vars);
                (Hop::Open(at.clone()), f.at(&at))
            }
            Some((Implies, [guard, rest])) => {
                schema.guards.push(guard.clone());
                (Hop::Given, rest.clone())
            }
            Some((And, parts)) => {
                return parts.iter().enumerate().try_for_each(|(index, part)| {
                    let hops = [schema.hops.as_slice(), &[Hop::Part(index)]].concat();
                    self.descend(Schema { hops, conclusion: part.clone(), ..schema.clone() }, found)
                });
            }
            Some((op, _))
                if op != Eq
                    && let Some(expanded) = expand(&p) =>
            {
                if matches!(op, Lipschitz | Convex | Differentiable | Tends) && !schema.hops.is_empty() {
                    found.push(self.finish(schema.clone(), &p)?);
                }
                if op == Convex && !schema.hops.is_empty() {
                    return Some(());
                }
                (Hop::Expand, expanded)
            }
            Some((Eq, [a, _])) if a.sort().index().is_some_and(|index| matches!(index, Sort::Fin(_))) => {
                (Hop::Expand, expand(&p)?)
            }
            _ => {
                found.push(self.finish(schema, &p)?);
                return Some(());
            }
        };
        schema.hops.push(hop);
        self.descend(Schema { conclusion: next, ..schema }, found)
    }

    fn finish(&self, mut schema: Schema, conclusion: &Term) -> Option<Schema> {
        schema.conclusion = conclusion.clone();
        if is_regularity(conclusion) {
            // The point stays as written, so that a variable there matches any vector.
            let (op, args) = conclusion.as_op()?;
            let normal = |arg: &Term| {
                if arg.as_var().is_some() && arg.sort().is_euclidean() { Some(arg.clone()) } else { self.normal(arg) }
            };
            schema.conclusion = Term::op(op, args.iter().map(normal).collect::<Option<Vec<_>>>()?);
            return Some(schema);
        }
        for part in [conclusion].into_iter().chain(&schema.guards) {
            walk(&self.normal(part)?, &mut |term| {
                for pattern in slots(term) {
                    if schema.vars.iter().any(|var| pattern.1.mentions(var)) && !schema.patterns.contains(&pattern) {
                        schema.patterns.push(pattern);
                    }
                }
            });
        }
        let normal = self.normal(conclusion)?;
        let has_real = |f: &Term| schema.vars.iter().any(|var| *var.sort() == Sort::Real && f.mentions(var));
        walk(&normal, &mut |term| {
            let is_pattern = term.depth() == 0 && Operator::of(term).is_some_and(|(_, f)| has_real(f));
            schema.operators.extend(is_pattern.then(|| term.clone()));
        });
        outermost(&normal, &mut schema.keys);
        schema.keys.retain(|key| *key.1.sort() != Sort::Outcome && schema.patterns.contains(key));
        Some(schema)
    }

    /// A fresh variable of a sort, or a pair of them for a pair.
    pub fn open(&self, hint: &str, sort: &Sort, vars: &mut Vec<Term>) -> Term {
        if let Some((first, second)) = sort.as_pair() {
            return self.open(hint, first, vars).with(Op::Pair, &self.open(hint, second, vars));
        }
        vars.push(self.fresh(hint, sort));
        vars[vars.len() - 1].clone()
    }

    /// `guards → conclusion` at the values, one for each variable.
    pub fn instance(&self, schema: &Schema, values: &[Term]) -> Option<Theorem> {
        // A value that depends on the outcome may only be put in after "almost surely" has been opened.
        let outcome = schema.vars.iter().position(|var| *var.sort() == Sort::Outcome);
        let late = |index: &usize| outcome.is_some_and(|at| *index < at && values[*index].mentions(&values[at]));
        let late: Vec<usize> = (0..values.len()).filter(late).collect();
        let early = (0..values.len()).filter(|index| !late.contains(index));
        let early: Vec<(Term, Term)> = early.map(|index| (schema.vars[index].clone(), values[index].clone())).collect();
        let (mut theorem, mut guards) = (schema.theorem.clone(), Vec::new());
        for hop in &schema.hops {
            theorem = self.restate(&theorem, &view(theorem.statement()))?;
            let (op, args) = theorem.statement().as_op()?;
            self.spend(2 + theorem.statement().size() as usize / 16)?;
            theorem = match hop {
                Hop::Open(at) if op == Op::Forall => self.kernel.specialize(&theorem, &at.substitute(&early)),
                Hop::Open(at) => self.kernel.at_outcome(&theorem, &at.substitute(&early)),
                Hop::Given => {
                    guards.push(args[0].clone());
                    self.kernel.detach(&theorem, &self.kernel.assume(&args[0]).ok()?)
                }
                Hop::Part(index) => self.kernel.conjunct(&theorem, *index),
                Hop::Expand => self.kernel.restate(&theorem, &expand(theorem.statement())?),
            }
            .ok()?;
        }
        for guard in guards.iter().rev() {
            theorem = self.kernel.discharge(guard, &theorem).ok()?;
        }
        late.iter().try_fold(theorem, |theorem, index| {
            self.kernel.specialize(&self.kernel.generalize(&schema.vars[*index], &theorem).ok()?, &values[*index]).ok()
        })
    }
}
