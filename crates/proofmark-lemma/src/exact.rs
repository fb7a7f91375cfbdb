//! Checks a claim exactly on one instance, and checks that the instance can tell each step from a wrong twin.

use proofmark_model::{Finding, Tightness};
use proofmark_read::print;
use proofmark_results::Check;
use proofmark_term::claim::Span;
use proofmark_term::{Op, Rational, Sort, Term};

use crate::finding::{Fault, describe};
use crate::lemma::Demand;
use crate::statement::{change_relations, relation};
use crate::{Instance, number};

/// A wrong version of a relation, from its sign and its sides.
type Twin = fn(Op, &Term, &Term) -> Term;

pub fn check(instance: &Instance, demand: Demand, check: &mut Check) -> Result<(), Fault> {
    let report = instance.check();
    for (hypothesis, finding) in instance.hypotheses.iter().zip(&report.hypotheses) {
        established(finding, hypothesis.span, "this hypothesis")?;
    }
    // In a chain of equalities that ends in 0, every member is meant to be 0.
    let mut relations = instance.claim.steps().filter_map(|step| relation(&step.term));
    let claims_zero = relations.any(|found| found.op == Op::Eq && is_zero(&found.right));
    let mut attained = false;
    for (index, (step, finding)) in instance.claim.steps().zip(&report.steps).enumerate() {
        let name = format!("step {}", index + 1);
        let refutes = matches!(finding, Finding::Fails(_));
        let tightness = established(finding, step.span, &name).map_err(|fault| Fault { refutes, ..fault })?;
        let statement = instance.sized(&step.term);
        let inequality = relation(&statement).is_some_and(|found| !matches!(found.op, Op::Eq | Op::Tends));
        attained |= inequality && tightness.attained;
        let twin = caught_twin(instance, &statement).or_else(|| {
            (!inequality && claims_zero && fails(instance, &statement, off_zero)).then_some("one side is 1/10 off")
        });
        check.steps.extend(twin.map(|_| index));
        check.findings.push(format!("{name} holds{}; {}", how_tightly(tightness, inequality), tell_twin(twin)));
    }
    if demand != Demand::Nothing && check.steps.is_empty() {
        return Err("the instance is trivial: it cannot tell any step from a wrong one".into());
    }
    if demand == Demand::AttainEquality && !attained {
        return Err("the instance is meant to attain equality, and does not".into());
    }
    Ok(())
}

pub fn established<'a>(finding: &'a Finding, span: Span, what: &str) -> Result<&'a Tightness, Fault> {
    let message = match finding {
        Finding::Holds(tightness) => return Ok(tightness),
        Finding::Fails(point) => format!("{what} fails{}", describe(point)),
        Finding::Undefined(found) => format!("{} is undefined{}", print::text(&found.term), describe(&found.point)),
        Finding::Inconclusive(reason) => format!("{what} could not be decided: {reason}"),
    };
    Err(Fault::at(span, message))
}

fn how_tightly(tightness: &Tightness, inequality: bool) -> String {
    let extent = match (tightness.points, tightness.everywhere) {
        (0 | 1, true) => String::new(),
        (points, true) => format!(" at all {points} points"),
        (points, false) => format!(" at the {points} points tried"),
    };
    match tightness.ratio {
        _ if !inequality => extent,
        _ if tightness.attained => format!("{extent}, and attains equality"),
        Some(ratio) if ratio > 0.0 => format!("{extent}, and reaches {}% of its bound", number(100.0 * ratio, 4)),
        _ => {
            extent
                + &tightness
                    .closest
                    .as_ref()
                    .map_or(String::new(), |point| format!(", and is closest{}", describe(point)))
        }
    }
}

/// The first wrong version of a step that fails on the instance, in words. Of an inequality, the reversed one holds
/// only if the sides are always equal, and then the tighter one holds only if they are always 0.
pub fn caught_twin(instance: &Instance, step: &Term) -> Option<&'static str> {
    let twins: &[(&str, Twin)] = match relation(step).map(|found| found.op) {
        Some(Op::Eq) => &[("one side is 10% off", shifted)],
        Some(Op::Tends) | None => &[("denied", |op, left, right| !left.with(op, right))],
        Some(_) => &[("reversed", |op, left, right| right.with(op, left)), ("10% tighter", shifted)],
    };
    twins.iter().find(|(_, twin)| fails(instance, step, *twin)).map(|(name, _)| *name)
}

pub fn tell_twin(caught: Option<&str>) -> String {
    caught.map_or("it is trivial here".into(), |twin| format!("caught when {twin}"))
}

fn fails(instance: &Instance, step: &Term, twin: Twin) -> bool {
    let twin = change_relations(step, &|relation| match relation.as_op() {
        Some((op @ (Op::Le | Op::Lt | Op::Ge | Op::Gt | Op::Eq), [left, right])) if left.sort().is_linear() => {
            twin(op, left, right)
        }
        _ => !relation,
    });
    matches!(instance.decide(&twin), Finding::Fails(_))
}

fn is_zero(term: &Term) -> bool {
    *term == Term::zero(term.sort())
}

/// The relation with its right side moved by a tenth of itself to the wrong side.
fn shifted(op: Op, left: &Term, right: &Term) -> Term {
    match op {
        _ if is_zero(right) => off_zero(op, left, right),
        Op::Eq => moved(op, left, right, right),
        _ => moved(op, left, right, &right.length()),
    }
}

fn off_zero(op: Op, left: &Term, right: &Term) -> Term {
    fn ones(sort: &Sort) -> Term {
        sort.as_function().map_or(Term::int(1), |(from, to)| Term::binder("i".into(), from.clone(), ones(to)))
    }
    moved(op, left, right, &ones(right.sort()))
}

fn moved(op: Op, left: &Term, right: &Term, size: &Term) -> Term {
    let shift = Term::number(Rational::new(1, 10)) * size;
    left.with(op, &if matches!(op, Op::Le | Op::Lt) { right - shift } else { right + shift })
}
