//! Holds measured terms to a step, in interval arithmetic. The rest of the step is evaluated from the page.

use proofmark_read::print;
use proofmark_simulate::{Estimate, Interval, Outcome};
use proofmark_term::{Op, Rational, Term};

use crate::statement::{Relation, contains};
use crate::{Instance, Result};

pub enum Measurement {
    Simulated(Estimate),
    Approximated(Interval),
    Computed(Rational),
}

/// Which interval stands for a simulated term.
#[derive(Clone, Copy)]
pub enum View {
    /// The confidence interval of this run.
    Seen,
    /// All that the confidence interval covers under other seeds.
    Reach,
    /// The estimate alone.
    Centre,
}

/// A step whose sides have measured terms in them.
pub struct Measured<'a> {
    pub instance: &'a Instance,
    pub terms: &'a [(Term, Measurement)],
    pub relation: &'a Relation,
    /// How far the sides of an equality or a limit may differ.
    pub margin: f64,
}

impl Measured<'_> {
    pub fn sides(&self, view: View) -> Result<[Interval; 2]> {
        Ok([self.enclose(&self.relation.left, view)?, self.enclose(&self.relation.right, view)?])
    }

    pub fn judge(&self, view: View) -> Result<Outcome> {
        let [left, right] = self.sides(view)?;
        Ok(self.compare(left, right))
    }

    /// Whether the check refutes a bound 10% on the wrong side of the measured value. That value is known only by its
    /// estimate, so this asks that the interval be narrow enough. An equality's twin is 10% off either way.
    pub fn catches_twin(&self, view: View) -> Result<bool> {
        let measured = usize::from(!self.is_measured(&self.relation.left));
        let equality = matches!(self.relation.op, Op::Eq | Op::Tends);
        let mut sides = self.sides(View::Seen)?;
        let centres = self.sides(View::Centre)?.map(|side| side.low / 2.0 + side.high / 2.0);
        let value = centres[if equality { 1 - measured } else { measured }];
        let mut distance = value.abs() / 10.0;
        if let View::Reach = view {
            let reach = self.sides(View::Reach)?[measured];
            if equality {
                sides[measured] = reach;
            } else {
                // Under another seed the estimate may be smaller, by as much as the reach is wider.
                distance -= (reach.high - reach.low) / 20.0;
            }
        }
        if equality && value.abs() < f64::MIN_POSITIVE.sqrt() {
            distance = 3.0 * self.margin;
        }
        let caught = [value - distance, value + distance].map(|twin| {
            sides[1 - measured] = Interval::around(twin, 0.0);
            self.compare(sides[0], sides[1]) == Outcome::Outside
        });
        Ok(distance > 0.0 && if equality { caught == [true; 2] } else { caught.contains(&true) })
    }

    fn compare(&self, left: Interval, right: Interval) -> Outcome {
        let (low, high) = (left.low - right.high, left.high - right.low);
        let (inside, outside) = match self.relation.op {
            Op::Le => (high <= 0.0, low > 0.0),
            Op::Lt => (high < 0.0, low >= 0.0),
            Op::Ge => (low >= 0.0, high < 0.0),
            Op::Gt => (low > 0.0, high <= 0.0),
            _ => (-self.margin <= low && high <= self.margin, high < -self.margin || self.margin < low),
        };
        match (inside, outside) {
            (true, _) => Outcome::Inside,
            (_, true) => Outcome::Outside,
            _ => Outcome::Inconclusive,
        }
    }

    fn is_measured(&self, term: &Term) -> bool {
        self.terms.iter().any(|(part, _)| contains(term, part))
    }

    fn enclose(&self, term: &Term, view: View) -> Result<Interval> {
        match (self.terms.iter().find(|(part, _)| part == term).map(|(_, found)| found), view) {
            (Some(Measurement::Simulated(estimate)), View::Seen) => return Ok(estimate.interval),
            (Some(Measurement::Simulated(estimate)), View::Reach) => return Ok(estimate.reach()),
            (Some(Measurement::Simulated(estimate)), View::Centre) => return Ok(Interval::around(estimate.mean, 0.0)),
            (Some(Measurement::Approximated(interval)), _) => return Ok(*interval),
            (Some(Measurement::Computed(value)), _) => return self.evaluate(&Term::number(value.clone())),
            (None, _) if !self.is_measured(term) => return self.evaluate(term),
            (None, _) => {}
        }
        let too_deep = || format!("cannot bound {} from the measured term in it; measure the whole", print::text(term));
        let (op, args) =
            term.as_op().filter(|(_, args)| args.iter().all(|arg| arg.sort().is_number())).ok_or_else(too_deep)?;
        let parts = args.iter().map(|arg| self.enclose(arg, view)).collect::<Result<Vec<_>>>()?;
        let fold =
            |combine: fn(f64, f64) -> f64| parts[1..].iter().fold(parts[0], |all, &part| hull(all, part, combine));
        Ok(match (op, parts.as_slice()) {
            (Op::Add, _) => fold(|a, b| a + b),
            (Op::Sub, _) => fold(|a, b| a - b),
            (Op::Mul, _) => fold(|a, b| a * b),
            (Op::Min, _) => fold(f64::min),
            (Op::Max, _) => fold(f64::max),
            (Op::Div, [_, below]) if below.low > 0.0 || below.high < 0.0 => fold(|a, b| a / b),
            (Op::Neg, &[x]) => Interval { low: -x.high, high: -x.low },
            (Op::Abs, &[x]) => Interval { low: x.low.max(-x.high).max(0.0), high: x.high.max(-x.low) },
            (Op::Sqrt, &[x]) if x.low >= 0.0 => hull(x, x, |a, _| a.sqrt()),
            (Op::Pow, &[x, _]) if args[1] == Term::int(2) => hull(x, x, |a, b| a * b),
            _ => return Err(too_deep().into()),
        })
    }

    fn evaluate(&self, term: &Term) -> Result<Interval> {
        let enclosure = self.instance.enclose(term)?;
        let [low, high] = [&enclosure.low, &enclosure.high]
            .map(|end| proofmark_model::Enclosure { low: end.clone(), high: end.clone(), exact: None }.approximate());
        Ok(Interval { low: low.next_down(), high: high.next_up() })
    }
}

/// The values of a function that takes its extremes at the corners, rounded outwards.
fn hull(x: Interval, y: Interval, f: impl Fn(f64, f64) -> f64) -> Interval {
    let corners = [f(x.low, y.low), f(x.low, y.high), f(x.high, y.low), f(x.high, y.high)];
    if corners.iter().any(|corner| corner.is_nan()) {
        return Interval::at_most(f64::INFINITY);
    }
    let (low, high) = corners.iter().fold((corners[0], corners[0]), |(low, high), &at| (low.min(at), high.max(at)));
    Interval { low: low.next_down(), high: high.next_up() }
}
