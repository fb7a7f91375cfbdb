//! Families of formulas for the terms of a sequence.

use proofmark_term::{Op, Sort, Term};

use crate::family::{Builder, lambda, square};
use crate::parameter::exact;
use proofmark_model::complete::bind;

/// 1 where `k + shift` is even, and 0 where it is odd.
pub fn every_other(k: &Term, shift: i64) -> Term {
    (Term::int(1) + Term::int(-1).with(Op::Pow, &(k + Term::int(shift)))) / Term::int(2)
}

impl Builder<'_> {
    /// A sequence inside another value, with its first terms written as cases.
    pub(crate) fn sequence(&mut self, sort: &Sort) -> Term {
        let listed = if sort.is_linear() { self.named_terms.max(self.random.below(3)) } else { 0 };
        let (rest, k) = (self.formula(sort), Term::var("#k", Sort::Int));
        let case = |rest, place| Term::op(Op::If, [k.with(Op::Eq, &Term::int(place as i64)), self.value(sort), rest]);
        let body = (0..listed).rev().fold(rest.at(&k), case);
        bind(&k, &body)
    }

    /// A function of an integer that is defined from 0 on.
    pub fn formula(&mut self, sort: &Sort) -> Term {
        if self.interleaves && self.richness > 0 && sort.is_linear() && *sort == sort.widen() && self.random.percent(80)
        {
            return self.interleaved(sort);
        }
        if self.asymptotic
            && self.richness > 0
            && *sort == Sort::Real
            && let Some(formula) = self.towards_an_end()
        {
            return formula;
        }
        let kind = match sort {
            _ if !sort.is_linear() => 0,
            _ if *sort != sort.widen() => self.random.pick(&[0, 1]),
            _ if self.asymptotic => {
                let kinds = [0, 2, 2, 3, 3, 3, 4, 5, 6, 7, 1, 8, 9, 1, 10, 10];
                self.random.pick(&kinds[..[8, 11, 16][self.richness]])
            }
            _ => self.random.pick(&[0, 0, 0, 0, 1, 2, 2, 3, 5, 7, 4, 6][..4 + 4 * self.richness]),
        };
        let base = if matches!(kind, 0 | 1 | 5) { self.value(sort) } else { self.coefficient(sort) };
        let k = Term::var("#argument", Sort::Int);
        let next = &k + Term::int(1);
        let body = match kind {
            0 => base,
            1 => base + &k * self.coefficient(sort),
            2 => self.between(0.0, if self.asymptotic { 1.0 } else { 4.0 }, true).with(Op::Pow, &k) * base,
            3 => base / if self.random.percent(50) { next } else { &k + self.between(1.0, f64::INFINITY, false) },
            4 => base / square(&next),
            5 if self.random.percent(50) => base + self.real_like(sort) / next,
            5 => base + self.between(0.0, 1.0, true).with(Op::Pow, &k) * self.real_like(sort),
            6 => base / next.under(Op::Sqrt),
            9 => {
                Term::op(
                    Op::Sum,
                    [Term::int(1), k, Term::binder("l".into(), Sort::Int, Term::int(1) / Term::bound(0, Sort::Int))],
                ) * base
            }
            10 => {
                let later = &k + Term::int(2);
                base / (self.random.pick(&[Term::int(1), later.under(Op::Sqrt), later.clone()]) * later.under(Op::Log))
            }
            7 => Term::int(-1).with(Op::Pow, &k) * base + self.value(sort),
            _ => {
                Term::int(-1).with(Op::Pow, &k) * base
                    / if self.random.percent(50) { next } else { next.under(Op::Sqrt) }
            }
        };
        lambda(&Sort::Int, |_| body)
    }

    /// Now and then, a sequence that tends to an end of its range other than 0.
    fn towards_an_end(&mut self) -> Option<Term> {
        let [(low, _), (high, _)] = self.range.ends;
        let (end, inward) = [(high, -1), (low, 1)].into_iter().find(|(end, _)| end.is_finite() && *end != 0.0)?;
        self.random.percent(20).then_some(())?;
        let (gap, squared) = (self.between(0.0, high - low, true), self.random.percent(60));
        Some(lambda(&Sort::Int, |k| {
            let next = k + Term::int(1);
            Term::number(exact(end, &[])) + Term::int(inward) * gap / if squared { square(&next) } else { next }
        }))
    }

    /// One plain formula at the even indices, and another or 0 at the odd ones, or the other way round.
    fn interleaved(&mut self, sort: &Sort) -> Term {
        let richness = std::mem::take(&mut self.richness);
        let level = self.random.percent(40).then(|| self.value(sort));
        let first = level.map_or_else(|| self.formula(sort), |level| lambda(&Sort::Int, |_| level));
        let second = (!self.range.allows(0.0) || self.random.percent(30)).then(|| self.formula(sort));
        self.richness = richness;
        let shift = self.random.pick(&[0, 1]);
        lambda(&Sort::Int, |k| {
            let share = every_other(k, shift);
            let own = &share * first.at(k);
            second.map_or(own.clone(), |second| own + (Term::int(1) - share) * second.at(k))
        })
    }
}
