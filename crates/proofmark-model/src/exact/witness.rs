//! Values at which a "for all" fails: single ones, or all that lie far enough along a way to the edge of its range.

use proofmark_term::Rational;

use super::quantify::{NOT_ESTABLISHED, Range, Test};
use super::{Exact, Mode, TOO_DEEP, Val};
use crate::machine::code::Shape;
use crate::machine::{Eval, Machine, Stop, Value};
use crate::symbolic::{Expr, Limit, Signs, Var};

/// How many values are tried for a variable just inside another, which is itself being tried.
const MOST_INNER_VALUES: usize = 8;

impl Machine<Exact> {
    /// `Ok(false)` if the test is shown to fail somewhere, whatever the variables around it are.
    pub(super) fn find_witness(&mut self, range: &Range, mode: Mode, hints: &[Expr], test: Test) -> Eval<bool> {
        let mut doubt = NOT_ESTABLISHED;
        let most = if mode == Mode::Break { MOST_INNER_VALUES } else { usize::MAX };
        let mut values: Vec<Val> = self.candidates(range, hints, false).into_iter().take(most).collect();
        // A window of steps like 1 / k has the same length from each n to a fixed multiple of n.
        let ring = &mut self.domain.ring;
        if let Some(outer) = ring.context.vars.last().copied().filter(|outer| outer.integer && mode == Mode::Break)
            && range.shape == Shape::Integer
        {
            values.splice(0..0, [4, 8].map(|factor| Value::Number(ring.variable(outer).scale(&factor.into()))));
        }
        for value in values {
            match self.seek(test, value) {
                Err(fork @ Stop::Fork(..)) if matches!(doubt, Stop::Unknown(_)) => doubt = fork,
                Ok(true) | Err(Stop::Fork(..) | Stop::Unknown(_)) => {}
                other => return other,
            }
        }
        // The failure of a goal is shown to the reader, so it must be at one value.
        if mode != Mode::Explain && self.fails_far_out(range, hints, test)? { Ok(false) } else { Err(doubt) }
    }

    pub(super) fn fails_far_out(&mut self, range: &Range, hints: &[Expr], test: Test) -> Eval<bool> {
        for way in self.ways_out(range, hints) {
            if let Some((Value::Truth(false), _)) = self.along(&way, |this, x| this.seek(test, x).map(Value::Truth))? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Runs the test in the hope that it fails.
    fn seek(&mut self, test: Test, value: Val) -> Eval<bool> {
        let before = std::mem::replace(&mut self.domain.seeking, true);
        let result = test(self, value);
        self.domain.seeking = before;
        result
    }

    /// What `work` gives at all late points of a sequence in [`Var::DUMMY`], and its limits, if they can be found.
    pub(super) fn along(
        &mut self,
        way: &Val,
        mut work: impl FnMut(&mut Self, Val) -> Eval<Val>,
    ) -> Eval<Option<(Val, Vec<Limit>)>> {
        let found = self.in_the_end(|this, m| {
            let point = way.map(&mut |x| this.domain.ring.substitute(x, Var::DUMMY, m).ok_or(TOO_DEEP))?;
            work(this, point)
        });
        if matches!(found, Err(Stop::OutOfWork)) { Err(Stop::OutOfWork) } else { Ok(found.ok()) }
    }

    /// Sequences in [`Var::DUMMY`] that go to infinity, to an end of the range or to a hint. Even and odd integers go
    /// apart, since a sign may alternate.
    pub(super) fn ways_out(&mut self, range: &Range, hints: &[Expr]) -> Vec<Val> {
        let ring = &mut self.domain.ring;
        let m = ring.variable(Var::DUMMY);
        let (even, small) = (m.scale(&2.into()), ring.inverse(&m).unwrap_or(Expr::ZERO));
        if let Shape::Table(size, entry) = &range.shape {
            let sizes = [m.clone(), m.negate(), small.negate(), small].into_iter().take(if **entry == Shape::Real {
                4
            } else {
                2
            });
            let on_axis = |(size, axis): (Expr, u32)| {
                let mut places = 0..;
                Value::build(&range.shape, &mut |_| {
                    Ok(if places.next() == Some(axis) { size.clone() } else { Expr::ZERO })
                })
            };
            let axes = sizes.flat_map(|own| (0..*size.min(&2)).map(move |axis| (own.clone(), axis)));
            return axes.map(on_axis).filter_map(Result::ok).collect();
        }
        let mut ways = Vec::new();
        for (side, outward) in [(1, Rational::ONE), (0, Rational::from(-1))] {
            match (&range.shape, range.bounds[side].last()) {
                (Shape::Integer, None) => ways.extend([even.scale(&outward), ring.plus(&even, 1).scale(&outward)]),
                (Shape::Real, None) => ways.push(m.scale(&outward)),
                (Shape::Real, Some((end, _))) => ways.push(ring.sub(end, &small.scale(&outward))),
                _ => {}
            }
        }
        for hint in hints.iter().take(if range.shape == Shape::Real { 2 } else { 0 }) {
            for way in [ring.add(hint, &small), ring.sub(hint, &small)] {
                ways.extend((!ways.contains(&way)).then_some(way));
            }
        }
        ways.into_iter().map(Value::Number).collect()
    }

    /// Values to try. They need not lie in the range, since the test has the guard.
    pub(super) fn candidates(&mut self, range: &Range, hints: &[Expr], dense: bool) -> Vec<Val> {
        let fraction = |(n, d): (i64, i64)| Expr::from(Rational::new(n, d));
        let usual = [
            (0, 1),
            (1, 1),
            (-1, 1),
            (2, 1),
            (1, 2),
            (-2, 1),
            (3, 1),
            (-1, 2),
            (10, 1),
            (1, 10),
            (-10, 1),
            (1000, 1),
            (1, 1000),
            (-1000, 1),
        ];
        let (horizon, ring) = (self.horizon(), &mut self.domain.ring);
        let mut values: Vec<Expr> = hints.iter().take(6).cloned().collect();
        let nudges = [(1, 1), (-1, 1), (1, 1000), (-1, 1000)].map(fraction);
        values.extend(hints.iter().take(3).flat_map(|hint| nudges.clone().map(|nudge| ring.add(hint, &nudge))));
        // A witness may have to outgrow the variable around it, or its inverse.
        if let Some(outer) = ring.context.vars.last().copied().filter(|_| !dense) {
            let y = ring.variable(outer);
            let inverse = (ring.signs(&y) == Signs::POSITIVE).then(|| ring.inverse(&y)).flatten();
            for size in inverse.into_iter().chain([ring.abs(&y)]) {
                let large = ring.plus(&size, horizon).scale(&64.into());
                values.extend([y.scale(&Rational::new(1, 64)), large]);
            }
        }
        let [low, high] = [0, 1].map(|side| range.bounds[side].last().map(|(end, _)| end.clone()));
        match (&range.shape, low, high) {
            (Shape::Table(..), ..) => {
                let sample = |round: usize| {
                    let mut place = 0;
                    Value::build(&range.shape, &mut |integer| {
                        place += 1;
                        let (n, d) = usual
                            [(round * place + round / 5 * place * place) % if round < 12 { 7 } else { usual.len() }];
                        Ok(fraction((n, if integer { 1 } else { d })))
                    })
                };
                return (0..if dense { 12 } else { 20 }).map(sample).filter_map(Result::ok).collect();
            }
            (Shape::Real, Some(low), Some(high)) => {
                let width = ring.sub(&high, &low);
                let shares = [0, 16, 8, 4, 12, 2, 14, 6, 10]
                    .into_iter()
                    .map(|n| (n, 16))
                    .chain([(1, 1000), (999, 1000)].into_iter().filter(|_| !dense));
                values.extend(shares.map(|(n, d)| ring.add(&low, &width.scale(&Rational::new(n, d)))));
            }
            (shape @ (Shape::Real | Shape::Integer), low, high) => {
                let offsets: Vec<Expr> = match shape {
                    Shape::Integer if dense => (1..=8).chain([-1, -2]).map(Expr::from).collect(),
                    Shape::Integer => [0, 1, -1, 2, 3, horizon + 1, 4, 5, -2, 10, 30, 200].map(Expr::from).into(),
                    _ => usual[..if dense { 11 } else { usual.len() }].iter().copied().map(fraction).collect(),
                };
                let (base, downward) = (low.clone().or(high.clone()), low.is_none() && high.is_some());
                let outward = |offset: &&Expr| base.is_none() || offset.rational().is_some_and(|x| !x.is_negative());
                let start = base.clone().unwrap_or(Expr::ZERO);
                values.extend(
                    offsets
                        .iter()
                        .filter(outward)
                        .map(|offset| if downward { ring.sub(&start, offset) } else { ring.add(&start, offset) }),
                );
            }
            _ => return Vec::new(),
        }
        let mut kept: Vec<Expr> = Vec::new();
        for value in values {
            let value = if range.shape == Shape::Integer { ring.floor(&value) } else { value };
            if !kept.contains(&value) {
                kept.push(value);
            }
        }
        kept.into_iter().map(Value::Number).collect()
    }
}
