//! A look at a few points in floats, to spare the search for a proof of something false. It never shows anything.

use super::{Atom, Expr, Ring};

const VALUES: [f64; 13] = [1.0, 0.0, -1.0, 2.0, 0.4, -3.0, 7.0, -0.3, 40.0, 0.05, -25.0, 3.0, 0.7];

impl Ring {
    /// Whether the value seems negative at a point that seems to meet the facts.
    pub(super) fn looks_negative(&mut self, value: &Expr) -> bool {
        let facts = self.context.facts.clone();
        let vars = self.context.vars.clone();
        let ranges: Vec<[Option<f64>; 2]> = vars
            .iter()
            .map(|var| self.context.range(*var))
            .map(|range| [range.low, range.high].map(|end| end.map(|end| end.to_float())))
            .collect();
        (0..6).any(|round| {
            let coordinate = |(place, range): (usize, &[Option<f64>; 2])| {
                let x = VALUES
                    [(round * (2 * place + 1) + place * place * (round / 2) + value.terms().len()) % VALUES.len()];
                let x = match *range {
                    [Some(low), Some(high)] => low + (high - low) * x.abs() / (1.0 + x.abs()),
                    [Some(low), None] => low + x.abs(),
                    [None, Some(high)] => high - x.abs(),
                    [None, None] => x,
                };
                if vars[place].integer { x.round() } else { x }
            };
            let point: Vec<f64> = ranges.iter().enumerate().map(coordinate).collect();
            let (sum, size) = self.in_floats(value, &point);
            sum < -1e-7 * size
                && facts.iter().all(|(fact, strict)| {
                    let sum = self.in_floats(fact, &point).0;
                    sum > 0.0 || sum == 0.0 && !strict
                })
        })
    }

    /// The value at a point, and the total size of its terms. It is NaN if an atom has no formula.
    fn in_floats(&mut self, value: &Expr, point: &[f64]) -> (f64, f64) {
        let (mut sum, mut size) = (0.0, 0.0);
        for (monomial, coefficient) in value.terms().iter() {
            self.work += 1 + monomial.len() as u64;
            let mut term = crate::number::to_float(coefficient);
            for &(id, power) in monomial {
                let base = match self.atom(id).clone() {
                    Atom::Var(var) => point.get(usize::from(var.level).wrapping_sub(1)).copied().unwrap_or(f64::NAN),
                    _ if self.vars_of(id) == 0 => {
                        self.enclose_atom(id, 48).middle(48).map_or(f64::NAN, |middle| middle.to_float())
                    }
                    Atom::Sqrt(x) => self.in_floats(&x, point).0.sqrt(),
                    Atom::Abs(x) => self.in_floats(&x, point).0.abs(),
                    Atom::Exp(x) => libm::exp(self.in_floats(&x, point).0),
                    Atom::Log(x) => libm::log(self.in_floats(&x, point).0),
                    Atom::Inverse(x) => self.in_floats(&x, point).0.recip(),
                    _ => f64::NAN,
                };
                term = (0..power.abs()).fold(term, |term, _| if power > 0 { term * base } else { term / base });
            }
            (sum, size) = (sum + term, size + term.abs());
        }
        (sum, size)
    }
}
