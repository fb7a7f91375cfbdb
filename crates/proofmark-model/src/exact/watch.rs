//! What is noted while a statement is checked: where it failed, or where it came closest.

use std::rc::Rc;

use proofmark_term::Op;

use super::{Exact, Val};
use crate::machine::code::Origin;
use crate::machine::{Env, Value};
use crate::symbolic::{Expr, Ring, Signs};

/// A goal at one point.
#[derive(Clone)]
pub struct Sighting {
    pub op: Op,
    pub origin: Rc<Origin>,
    pub env: Env<Exact>,
    pub parts: Vec<Val>,
}

#[derive(Default)]
pub struct Watch {
    /// Whether tightness is wanted.
    pub measures: bool,
    pub points: u64,
    /// Whether some "for all" was only sampled.
    pub sampled: bool,
    pub attained: bool,
    pub failure: Option<Sighting>,
    /// With its ratio if the larger side is positive, and its slack.
    pub closest: Option<(Option<f64>, f64, Sighting)>,
}

impl Watch {
    pub(super) fn observe(
        &mut self,
        ring: &mut Ring,
        (op, origin, env): (Op, &Rc<Origin>, &Env<Exact>),
        parts: &[Val],
        truth: bool,
    ) {
        let sighting = || Sighting { op, origin: origin.clone(), env: env.clone(), parts: parts.to_vec() };
        if !truth {
            self.failure = Some(sighting());
        }
        if !truth || ring.context.has_variables() {
            return;
        }
        self.points += 1;
        let ([left, right], true) = (parts, self.measures) else { return };
        let (ratio, slack) = match (op, left, right) {
            (Op::Le | Op::Lt, Value::Number(low), Value::Number(high))
            | (Op::Ge | Op::Gt, Value::Number(high), Value::Number(low)) => {
                let (small, large) = (ring.approximate(low), ring.approximate(high));
                if !self.attained && !low.is_zero() && large - small <= 1e-9 * large.abs() {
                    let gap = ring.sub(high, low);
                    self.attained = ring.signs(&gap) == Signs::ZERO;
                }
                ((large > 0.0).then(|| small / large), large - small)
            }
            _ if self.attained || op != Op::Eq => return,
            _ => {
                self.attained = !left.numbers().iter().all(Expr::is_zero);
                (self.attained.then_some(1.0), 0.0)
            }
        };
        if self.closest.as_ref().is_none_or(|(most, least, _)| (ratio, -slack) > (*most, -least)) {
            self.closest = Some((ratio, slack, sighting()));
        }
    }
}
