//! Tests a simulated path against the recursion that its claim states.

use num_rational::BigRational;
use proofmark_model::Finding;
use proofmark_term::{Op, Rational, Sort, Term};

use crate::bindings::path_sort;
use crate::finding::Fault;
use crate::statement::{change_relations, relation, specialise};
use crate::{Instance, Result};

/// The relative error allowed for rounding in one step.
const TOLERANCE: i64 = 1_000_000_000;

/// A sequence of the claim, and a term for each of its simulated values.
type Path = (Term, Vec<Term>);

pub fn test(instance: &Instance, given: &[(&str, &[Vec<f64>])]) -> Result<String, Fault> {
    let [(name, values), ..] = given else { return Err("no path was given".into()) };
    let paths = given.iter().map(|(name, values)| path(instance, name, values)).collect::<Result<Vec<_>>>()?;
    // The wrong twin drifts off by a thousand times the tolerance at each step.
    let drift = |n: usize, x: f64| x + (1.0 + x.abs()) * (n + 1) as f64 * 1e3 / TOLERANCE as f64;
    let drifting: Vec<Vec<f64>> =
        values.iter().enumerate().map(|(n, value)| value.iter().map(|&x| drift(n, x)).collect()).collect();
    let twin = [&[path(instance, name, &drifting)?], &paths[1..]].concat();

    let (mut steps, mut caught) = (0, false);
    for statement in instance.claim.hypotheses.iter().chain(instance.claim.steps()) {
        let recursion = instance.sized(&instance.claim.unfold(&statement.term));
        let defines = |left: &Term| left.mentions(&paths[0].0) && !is_averaged(left);
        if !relation(&recursion).is_some_and(|found| found.op == Op::Eq && defines(&found.left)) {
            continue;
        }
        let quantified = recursion.args_of(Op::Forall).is_some();
        for n in 0..if quantified { values.len() } else { 1 } {
            let Some(equation) = at_step(instance, &recursion, n, &paths) else { continue };
            match instance.decide(&equation) {
                Finding::Holds(_) => steps += 1,
                Finding::Fails(_) => {
                    return Err(Fault::at(statement.span, format!("the simulated path breaks this at index {n}")));
                }
                _ => return Err(Fault::at(statement.span, format!("cannot evaluate this on the path at index {n}"))),
            }
            let fails = |equation: Term| matches!(instance.decide(&equation), Finding::Fails(_));
            caught = caught || at_step(instance, &recursion, n, &twin).is_some_and(fails);
        }
    }
    if !caught {
        return Err(format!("the claim has no recursion for `{name}` that tells this path from a wrong one").into());
    }
    Ok(format!("a simulated path meets the recursion at {steps} steps, to 1 part in 10⁹; caught when it drifts"))
}

fn is_averaged(term: &Term) -> bool {
    let averages = matches!(term.as_op(), Some((Op::Expect | Op::Conditional | Op::Probability | Op::Variance, _)));
    averages || term.children().iter().any(is_averaged)
}

/// The recursion at one index, with the paths' values put in and room for rounding. `None` past the end of a path.
fn at_step(instance: &Instance, recursion: &Term, n: usize, paths: &[Path]) -> Option<Term> {
    let equation = specialise(recursion, &mut |var| (*var.sort() == Sort::Int).then(|| Term::int(n as i64)));
    let mut complete = true;
    let equation = equation.rewrite(&mut |term, _| {
        let [sequence, index] = term.args_of(Op::Apply)? else { return None };
        let head = match sequence.args_of(Op::Apply) {
            Some([head, outcome]) if *outcome.sort() == Sort::Outcome => head,
            _ => sequence,
        };
        let (_, values) = paths.iter().find(|(var, _)| var == head && index.sort().is_number())?;
        let index = (index.depth() == 0).then(|| instance.enclose(index).ok()?.low.to_i64()).flatten();
        let value = index.and_then(|index| values.get(usize::try_from(index).ok()?));
        complete &= value.is_some();
        value.cloned()
    });
    let nearly = |relation: &Term| match relation.args_of(Op::Eq) {
        Some([left, right]) if left.sort().is_euclidean() => {
            let room = Term::number(Rational::new(1, TOLERANCE)) * (Term::int(1) + largest(left));
            largest(&(left - right)).with(Op::Le, &room)
        }
        _ => relation.clone(),
    };
    complete.then(|| change_relations(&equation, &nearly))
}

fn largest(term: &Term) -> Term {
    term.under(if term.sort().is_number() { Op::Abs } else { Op::SupNorm })
}

fn path(instance: &Instance, name: &str, values: &[Vec<f64>]) -> Result<Path> {
    let var = instance.variable(name)?;
    let Some((Sort::Int, sort)) = path_sort(var.sort()).as_function() else {
        return Err(format!("`{name}` is not a sequence").into());
    };
    let terms = values.iter().map(|components| {
        let mut components = components.iter().copied();
        let term = literal(sort, &mut components).filter(|_| components.next().is_none());
        Ok(term.ok_or_else(|| format!("a simulated term of `{name}` does not fit its sort; are its sizes bound?"))?)
    });
    let terms = terms.collect::<Result<_>>()?;
    Ok((var, terms))
}

/// A term of this sort from its components, row by row. An element of a finite set is counted from 0.
fn literal(sort: &Sort, components: &mut impl Iterator<Item = f64>) -> Option<Term> {
    match sort {
        Sort::Int | Sort::Real => {
            let number = Term::number(BigRational::from_float(components.next()?)?.into());
            number.sort().fits(sort).then_some(number)
        }
        Sort::Fin(size) => {
            let index = components.next()?;
            (0..*size).find(|element| f64::from(*element) == index).map(|index| Term::element(index, *size))
        }
        Sort::Function(from, to) => match &**from {
            Sort::Fin(size) => {
                let entries = (0..*size).map(|_| literal(to, components)).collect::<Option<Vec<_>>>()?;
                Term::try_op(Op::Tuple, entries).ok()
            }
            Sort::Pair(rows, columns) => {
                let row = Sort::Function(columns.clone(), to.clone());
                let table = literal(&Sort::Function(rows.clone(), row.into()), components)?;
                let pair = Term::var("p", (**from).clone());
                Some(Term::lambda(&pair, &table.at(&pair.under(Op::First)).at(&pair.under(Op::Second))))
            }
            _ => None,
        },
        _ => None,
    }
}
