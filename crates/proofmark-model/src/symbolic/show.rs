//! Expressions as terms and enclosures, for reports.

use proofmark_term::{Op, Rational, Term};

use super::{Atom, Expr, Ring, Var};
use crate::Enclosure;

impl Ring {
    /// `None` if the value has variables or no finite enclosure.
    pub fn report(&mut self, value: &Expr) -> Option<Enclosure> {
        let exact = self.to_term(value, &[], &mut 24);
        if let Some(value) = value.rational().cloned().or_else(|| self.unboxed(value)) {
            return Some(Enclosure { low: value.clone(), high: value, exact });
        }
        let mut range = self.enclose(value, 64);
        if range.ends().is_none_or(|(low, high)| high.to_float() - low.to_float() > 1e-9 * high.to_float().abs()) {
            range = self.enclose(value, 160);
        }
        let (low, high) = range.ends().filter(|_| value.is_closed())?;
        Some(Enclosure { low: low.to_rational(), high: high.to_rational(), exact })
    }

    /// A float near a value without variables, for display and for guesses.
    pub fn approximate(&mut self, value: &Expr) -> f64 {
        match value {
            Expr::Rational(value) => crate::number::to_float(value),
            _ => self.enclose(value, 48).middle(48).map_or(f64::NAN, |middle| middle.to_float()),
        }
    }

    /// The value as a term, if it has a closed form of at most `room` factors.
    pub fn to_term(&self, value: &Expr, names: &[(Var, Term)], room: &mut usize) -> Option<Term> {
        let mut sum: Option<Term> = None;
        let terms = value.terms();
        let mut ordered: Vec<_> = terms.iter().collect();
        ordered.sort_by_key(|(monomial, coefficient)| {
            (coefficient.is_negative(), -monomial.iter().map(|x| x.1).sum::<i32>())
        });
        for (monomial, coefficient) in ordered {
            *room = room.checked_sub(1 + monomial.len()).filter(|_| coefficient.bits() <= 200)?;
            let (mut above, mut below) = (Vec::new(), Vec::new());
            for &(id, power) in monomial {
                let (base, power) = match self.atom(id) {
                    Atom::Inverse(x) => (self.to_term(x, names, room)?, -power),
                    atom => (self.atom_term(atom, names, room)?, power),
                };
                let factor = if power.abs() == 1 { base } else { base.with(Op::Pow, &Term::int(power.abs().into())) };
                (if power > 0 { &mut above } else { &mut below }).push(factor);
            }
            let size = if sum.is_none() && monomial.is_empty() { coefficient.clone() } else { coefficient.abs() };
            let (numerator, denominator) = size.to_big().into_raw();
            let (numerator, denominator) = (crate::number::whole(numerator), crate::number::whole(denominator));
            let lead = if below.is_empty() { size } else { numerator };
            if !below.is_empty() && denominator != Rational::ONE {
                below.insert(0, Term::number(denominator));
            }
            if above.is_empty() || lead != Rational::ONE {
                above.insert(0, Term::number(lead));
            }
            let product = |mut factors: Vec<Term>| {
                if factors.len() == 1 { factors.remove(0) } else { Term::op(Op::Mul, factors) }
            };
            let term = if below.is_empty() { product(above) } else { product(above) / product(below) };
            sum = Some(match (sum, coefficient.is_negative()) {
                (Some(sum), true) => sum - term,
                (Some(sum), false) => sum + term,
                (None, true) if !monomial.is_empty() => -term,
                (None, _) => term,
            });
        }
        Some(sum.unwrap_or(Term::int(0)))
    }

    fn atom_term(&self, atom: &Atom, names: &[(Var, Term)], room: &mut usize) -> Option<Term> {
        let (op, x) = match atom {
            Atom::Var(var) => return names.iter().find(|(own, _)| own == var).map(|(_, name)| name.clone()),
            Atom::Alternating(x) => return Some(Term::int(-1).with(Op::Pow, &self.to_term(x, names, room)?)),
            Atom::Exp(x) => {
                return self.power_term(x, names, room).or_else(|| Some(self.to_term(x, names, room)?.under(Op::Exp)));
            }
            Atom::Sqrt(x) => (Op::Sqrt, x),
            Atom::Abs(x) => (Op::Abs, x),
            Atom::Log(x) => (Op::Log, x),
            Atom::Floor(x) => (Op::Floor, x),
            _ => return None,
        };
        Some(self.to_term(x, names, room)?.under(op))
    }

    /// `exp(c log b)` as `b^c`, and `exp(k log r)` for a rational `r` as `r^k`.
    fn power_term(&self, exponent: &Expr, names: &[(Var, Term)], room: &mut usize) -> Option<Term> {
        let (mut base, mut power) = (Rational::ONE, None);
        for (monomial, coefficient) in exponent.terms().iter() {
            let atoms: Vec<&Atom> =
                monomial.iter().map(|(id, power)| (*power == 1).then(|| self.atom(*id))).collect::<Option<_>>()?;
            match atoms[..] {
                [Atom::Log(x)] if exponent.terms().len() == 1 => {
                    return Some(self.to_term(x, names, room)?.with(Op::Pow, &Term::number(coefficient.clone())));
                }
                [k @ Atom::Var(_), Atom::Log(Expr::Rational(x))] | [Atom::Log(Expr::Rational(x)), k @ Atom::Var(_)]
                    if *power.get_or_insert(k) == k =>
                {
                    base = &base
                        * &x.to_big()
                            .pow(coefficient.to_i64().filter(|count| (-40..40).contains(count))? as i32)
                            .into();
                }
                _ => return None,
            }
        }
        Some(Term::number(base).with(Op::Pow, &self.atom_term(power?, names, room)?))
    }
}
