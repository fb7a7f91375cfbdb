//! Which of the scripts and brackets after a function are its arguments.

use proofmark_term::Sort;

use super::names::Names;
use super::{Run, is_sequence};
use crate::syntax::Scripts;
use crate::syntax::{Bracket, Kind};

/// The arguments that follow a function, unread.
pub(super) struct Arguments<'a> {
    pub runs: Vec<Run<'a>>,
    /// The orders in which the function may take them, the likeliest first. Empty if it is as they are written.
    pub orders: Vec<Vec<usize>>,
    /// Whether some stand in brackets.
    pub bracketed: bool,
}

/// The sort of each argument of a function, with a pair as two.
pub(super) fn slots(mut sort: &Sort) -> Vec<&Sort> {
    let mut slots = Vec::new();
    while let Sort::Function(from, to) = sort {
        match from.as_pair() {
            Some((first, second)) => slots.extend([first, second]),
            None => slots.push(&**from),
        }
        sort = to;
    }
    slots
}

/// How many arguments a function takes in all, and how many before it is a number, vector or matrix.
fn arity(sort: &Sort) -> (usize, usize) {
    let Sort::Function(from, to) = sort else { return (0, 0) };
    let (own, (all, needed)) = (1 + usize::from(from.as_pair().is_some()), arity(to));
    (all + own, if sort.is_euclidean() { 0 } else { needed + own })
}

impl Names {
    /// Takes the scripts and brackets that are arguments of a function of this sort.
    pub(super) fn arguments<'a>(&self, sort: &Sort, scripts: &mut Scripts<'a>, rest: &mut Run<'a>) -> Arguments<'a> {
        let (all, needed) = arity(sort);
        let mut after = *rest;
        let round = after.group(Bracket::Round);
        let list = round.or_else(|| after.group(Bracket::Square).filter(|_| needed > 0));
        let (inner, given) = list.map_or((None, None), |list| match list.cut(|lexeme| lexeme.kind == Kind::Mid) {
            Some((inner, given)) => (Some(inner), Some(given)),
            None => (Some(list), None),
        });
        let count = |run: &Option<Run>| run.map_or(0, |run| run.split(Kind::Comma).count());
        let listed = count(&inner) + count(&given);
        let mut runs: Vec<Run> = Vec::with_capacity(all);
        if let Some(lower) = scripts.lower.take() {
            runs.extend(lower.split(Kind::Comma));
            if runs.len() == 1 && lower.len() > 1 && all > 1 + listed {
                self.split_letters(lower, sort, &mut runs);
            }
        }
        let lower = runs.len();
        let enclosed = scripts.upper.and_then(|upper| upper.within(Bracket::Round));
        let is_index = |upper: &mut Run| {
            let indexed = || slots(sort)[..needed].iter().any(|slot| slot.is_countable());
            let unknown_t = upper.is("T") && (self.sort_of(*upper).is_none() || lower + listed == needed);
            let mark = upper.len() == 1 && !upper.kind().starts_operand();
            let wanted = enclosed.is_some()
                || self.looks_finite(*upper)
                || (lower < needed && (listed == 0 || lower + listed != all) && indexed());
            lower < all && wanted && !mark && !unknown_t
        };
        runs.extend(
            scripts.upper.take_if(is_index).into_iter().flat_map(|upper| enclosed.unwrap_or(upper).split(Kind::Comma)),
        );
        let upper = runs.len();
        let finite = |list: &Run| {
            let numeral = list.len() == 1 && list.kind() == Kind::Number && matches!(slots(sort)[upper], Sort::Fin(_));
            let table = slots(sort)[upper];
            let tuple = listed > 1 && all - upper == 2 && matches!(table, Sort::Fin(_)) && scripts.upper.is_some();
            !tuple
                && (numeral
                    || list.is("\\cdot")
                    || (listed > 1 && listed <= all - upper)
                    || self.looks_finite(*list)
                    || self.is_new(*list))
        };
        let swapped = |list: Run| {
            let unknown =
                || self.is_new(runs[0]) && self.sort_of(list) == Some(&Sort::Int) && !self.is_dimension(slots(sort)[1]);
            lower == 1 && is_sequence(sort) && (self.looks_finite(runs[0]) || unknown())
        };
        let bracketed = upper < all && list.is_some_and(|list| upper < needed || finite(&list) || swapped(list));
        if bracketed {
            *rest = after;
            runs.extend([given, inner].into_iter().flatten().flat_map(|list| list.split(Kind::Comma)));
        }
        let mut orders = Vec::new();
        if runs.len() > 1 && (lower > 0 || upper > 0 || given.is_some()) {
            let middle = if bracketed { upper + count(&given) } else { upper };
            let parts = [0..lower, lower..upper, upper..middle, middle..runs.len()];
            let first = if enclosed.is_some() { [[1, 0, 2, 3], [0, 1, 2, 3]] } else { [[0, 1, 2, 3], [1, 0, 2, 3]] };
            for order in first.into_iter().chain([[0, 1, 3, 2], [1, 0, 3, 2], [1, 2, 3, 0], [2, 3, 0, 1], [0, 2, 3, 1]])
            {
                let order: Vec<usize> = order.into_iter().flat_map(|part| parts[part].clone()).collect();
                if !orders.contains(&order) {
                    orders.push(order);
                }
            }
        }
        Arguments { runs, orders, bracketed }
    }

    /// `A_{ij}` has two indices.
    fn split_letters<'a>(&self, lower: Run<'a>, sort: &Sort, runs: &mut Vec<Run<'a>>) {
        let (mut rest, mut letters) = (lower, Vec::new());
        while matches!(rest.kind(), Kind::Name | Kind::Number) {
            let start = rest;
            rest.take();
            while rest.eat(Kind::Prime) {}
            letters.push(start.up_to(rest));
        }
        let slots = slots(sort);
        let numeral = letters.iter().any(|letter| letter.kind() == Kind::Number);
        let fits =
            letters.iter().zip(&slots).all(|(letter, slot)| self.sort_of(*letter).is_none_or(|sort| sort.fits(slot)));
        if rest.is_empty()
            && fits
            && letters.iter().all(|letter| self.index(letter.text()).is_none() || self.sort_of(*letter).is_some())
            && slots
                .get(..letters.len())
                .is_some_and(|slots| slots.iter().all(|slot| slot.is_countable()) && (!numeral || slots[0].is_finite()))
        {
            *runs = letters;
        }
    }
}
