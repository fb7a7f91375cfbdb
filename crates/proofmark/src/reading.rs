//! A claim's names as they were read, in plain text or as LaTeX.

use proofmark_read::print::{looks_like_dimension, name_text, sort_latex, sort_text};
use proofmark_term::claim::{Claim, Declaration};
use proofmark_term::{Op, Sort, Term};

use crate::example::Notation;

/// Each finite set, dimension, variable and definition.
pub(crate) fn variables(claim: &Claim) -> Vec<String> {
    let sets = claim.index_sorts.iter().map(|name| format!("let {} be {}", name_text(name), kind_of_set(name)));
    sets.chain(claim.declarations.iter().map(declaration)).collect()
}

/// What [`Report::variables`](crate::Report::variables) lists, as LaTeX.
pub fn variables_in_latex(claim: &Claim) -> Vec<String> {
    let notation = Notation::Latex;
    let sets = claim.index_sorts.iter().map(|name| format!(r"{name} \text{{ is {}}}", kind_of_set(name)));
    let is_natural = |var: &Term| {
        let bounds = || [Term::int(0).with(Op::Le, var), var.with(Op::Ge, &Term::int(0))];
        *var.sort() == Sort::Int && claim.hypotheses.iter().any(|it| bounds().contains(&it.term))
    };
    let declarations = claim.declarations.iter().map(|declared| match definition(declared) {
        Some((left, right)) => format!("{} := {}", notation.term(&left), notation.term(&right)),
        None if is_natural(&declared.var) => format!(r"{} \in \mathbb{{N}}", name_of(declared)),
        None => {
            let sort = declared_sort(&declared.var, &declared.domain, notation);
            let sort = sort.replace(&sort_latex(&Sort::Algebra), r"\sigma\text{-algebras}");
            format!("{} {} {sort}", name_of(declared), if sort.contains(r"\to") { ":" } else { r"\in" })
        }
    });
    sets.chain(declarations).collect()
}

fn kind_of_set(name: &str) -> &'static str {
    if looks_like_dimension(name) { "a dimension" } else { "a non-empty finite set" }
}

fn name_of(declared: &Declaration) -> &str {
    declared.var.as_var().and_then(|name| name.split('\0').next()).unwrap_or_default()
}

pub(crate) fn declaration(declared: &Declaration) -> String {
    let notation = Notation::Text;
    match definition(declared) {
        Some((left, right)) => format!("define {} = {}", notation.term(&left), notation.term(&right)),
        None => {
            let sort = declared_sort(&declared.var, &declared.domain, notation);
            format!("let {} : {sort}", name_text(name_of(declared)))
        }
    }
}

/// Its two sides, each at the parameters.
fn definition(declared: &Declaration) -> Option<(Term, Term)> {
    let (mut left, mut right) = (declared.var.clone(), declared.definition.clone()?);
    for _ in &declared.domain {
        let argument = right.fresh_argument(std::slice::from_ref(&left));
        (left, right) = (left.at(&argument), right.at(&argument));
    }
    Some((left, right))
}

/// The sort of a variable, with each argument's domain in place of its sort.
fn declared_sort(value: &Term, domain: &[Option<Term>], notation: Notation) -> String {
    let whole = notation.pick::<fn(&Sort) -> String>(sort_text, sort_latex);
    let Some((set, rest)) = domain.split_first().filter(|_| value.sort().index().is_none()) else {
        return whole(value.sort());
    };
    let argument = value.fresh_argument(&[]);
    let range = declared_sort(&value.at(&argument), rest, notation);
    let from = match set.as_ref().map(|set| set.at(&argument)) {
        _ if *argument.sort() == Sort::Outcome => return range + notation.pick(", random", r"\text{, random}"),
        Some(inside) if *argument.sort() == Sort::Int && inside == Term::int(0).with(Op::Le, &argument) => {
            notation.pick("ℕ", r"\mathbb{N}").to_owned()
        }
        Some(inside) => {
            let (open, close) = notation.pick(("{", "}"), (r"\{", r"\}"));
            let within = (notation == Notation::Latex).then(|| format!(r" \in {}", whole(argument.sort())));
            let (argument, inside) = (notation.term(&argument), notation.term(&inside));
            format!("{open}{argument}{} : {inside}{close}", within.unwrap_or_default())
        }
        None => whole(argument.sort()),
    };
    format!("{from} {} {range}", notation.pick("→", r"\to"))
}
