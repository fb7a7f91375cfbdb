//! Functions on finite sorts, as terms that list their values.

use proofmark_term::{Op, Sort, Term};

use crate::complete::bind;

pub fn lambda(sort: &Sort, body: impl FnOnce(&Term) -> Term) -> Term {
    let x = Term::var("#argument", sort.clone());
    bind(&x, &body(&x))
}

pub fn tuple(entries: impl IntoIterator<Item = Term>) -> Term {
    Term::op(Op::Tuple, entries.into_iter().collect::<Vec<_>>())
}

/// The function on a finite sort with these values.
pub fn table(index: &Sort, entry: &mut dyn FnMut(&Term) -> Term) -> Term {
    match index {
        Sort::Pair(rows, columns) => {
            let nested = table(rows, &mut |i| table(columns, &mut |j| entry(&i.with(Op::Pair, j))));
            lambda(index, |p| nested.at(&p.under(Op::First)).at(&p.under(Op::Second)))
        }
        _ => tuple(elements(index).iter().map(entry)),
    }
}

pub fn elements(index: &Sort) -> Vec<Term> {
    match index {
        Sort::Fin(size) => (0..*size).map(|i| Term::element(i, *size)).collect(),
        Sort::Pair(a, b) => {
            elements(a).iter().flat_map(|i| elements(b).into_iter().map(move |j| i.with(Op::Pair, &j))).collect()
        }
        _ => Vec::new(),
    }
}

/// The numbers of a number or a vector.
pub fn coordinates(x: &Term) -> Vec<Term> {
    x.sort().index().map_or_else(|| vec![x.clone()], |index| elements(index).iter().map(|i| x.at(i)).collect())
}
