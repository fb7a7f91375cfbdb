//! A claim's names as they were read, in plain text.

use proofmark_read::print::{looks_like_dimension, name_text, sort_text, text};
use proofmark_term::claim::{Claim, Declaration};
use proofmark_term::{Op, Sort, Term};

/// Each finite set, dimension, variable and definition.
pub(crate) fn variables(claim: &Claim) -> Vec<String> {
    let kind = |name: &str| if looks_like_dimension(name) { "a dimension" } else { "a finite set" };
    let sets = claim.index_sorts.iter().map(|name| format!("let {} be {}", name_text(name), kind(name)));
    sets.chain(claim.declarations.iter().map(declaration)).collect()
}

pub(crate) fn declaration(declared: &Declaration) -> String {
    let Some(value) = &declared.definition else {
        let name = declared.var.as_var().map_or_else(String::new, |name| name_text(name));
        return format!("let {name} : {}", declared_sort(&declared.var, &declared.domain));
    };
    let (mut left, mut right): (Term, Term) = (declared.var.clone(), value.clone());
    for _ in &declared.domain {
        let argument = right.fresh_argument(std::slice::from_ref(&left));
        (left, right) = (left.at(&argument), right.at(&argument));
    }
    format!("define {} = {}", text(&left), text(&right))
}

/// The sort of a variable, with each argument's domain in place of its sort.
fn declared_sort(value: &Term, domain: &[Option<Term>]) -> String {
    let Some((set, rest)) = domain.split_first().filter(|_| value.sort().index().is_none()) else {
        return sort_text(value.sort());
    };
    let argument = value.fresh_argument(&[]);
    let range = declared_sort(&value.at(&argument), rest);
    match set.as_ref().map(|set| set.at(&argument)) {
        _ if *argument.sort() == Sort::Outcome => format!("{range}, random"),
        Some(inside) if *argument.sort() == Sort::Int && inside == Term::int(0).with(Op::Le, &argument) => {
            format!("ℕ → {range}")
        }
        Some(inside) => format!("{{{} : {}}} → {range}", text(&argument), text(&inside)),
        None => format!("{} → {range}", sort_text(argument.sort())),
    }
}
