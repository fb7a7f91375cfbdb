//! Linear arithmetic with each monomial as an unknown, by Fourier-Motzkin elimination.

use proofmark_term::Rational;

use super::expr::Monomial;
use super::{Atom, Expr, Ring, Signs};

const MOST_ROWS: usize = 48;

impl Ring {
    /// Whether the value is positive (or not negative) as a linear consequence of the facts.
    pub(super) fn follows_linearly(&mut self, value: &Expr, strict: bool) -> bool {
        let mut vars = value.vars();
        for _ in 0..2 {
            vars = self
                .context
                .facts
                .iter()
                .filter(|(fact, _)| fact.vars() & vars != 0)
                .fold(vars, |all, fact| all | fact.0.vars());
        }
        let mut rows: Vec<(Expr, bool)> =
            self.context.facts.iter().filter(|fact| fact.0.vars() & vars != 0).cloned().collect();
        let mut sizes = value.atoms();
        while let Some(id) = sizes.pop() {
            let Atom::Abs(inside) = self.atom(id).clone() else { continue };
            let size = self.monomial(vec![(id, 1)]);
            let row = (self.sub(&size, &inside), false);
            if !rows.contains(&row) {
                rows.extend([row, (self.add(&size, &inside), false)]);
                sizes.extend(inside.atoms());
            }
        }
        if rows.is_empty() {
            return false;
        }
        rows.push((value.negate(), !strict));
        let mut unknowns: Vec<Monomial> =
            rows.iter().flat_map(|row| row.0.terms().into_owned()).map(|term| term.0).collect();
        unknowns.sort();
        unknowns.dedup();
        unknowns.retain(|monomial| !monomial.is_empty());
        for monomial in unknowns.clone() {
            let itself = self.monomial(monomial);
            let signs = self.signs_by_terms(&itself);
            if signs.within(Signs::NOT_NEGATIVE) && rows.iter().all(|row| row.0 != itself) {
                rows.push((itself, signs == Signs::POSITIVE));
            }
        }
        while rows.len() <= MOST_ROWS {
            let broken = |(row, strict): &(Expr, bool)| {
                row.rational().is_some_and(|c| c.is_negative() || *strict && c.is_zero())
            };
            if rows.iter().any(broken) {
                return true;
            }
            rows.retain(|(row, _)| row.rational().is_none());
            self.work += (3 * rows.len() * unknowns.len()) as u64;
            let count = |x: &Monomial, test: fn(&Rational) -> bool| {
                rows.iter().filter(|row| test(&row.0.coefficient(x))).count()
            };
            let pairs = |place: &usize| {
                count(&unknowns[*place], Rational::is_positive) * count(&unknowns[*place], Rational::is_negative)
            };
            let Some(place) = (0..unknowns.len()).min_by_key(pairs) else { break };
            let unknown = unknowns.swap_remove(place);
            let (mut sides, mut kept) = ([Vec::new(), Vec::new()], Vec::new());
            for (row, strict) in rows {
                match row.coefficient(&unknown) {
                    slope if slope.is_zero() => kept.push((row, strict)),
                    slope => sides[usize::from(slope.is_negative())]
                        .push((row.scale(&(&Rational::ONE / &slope.abs())), strict)),
                }
            }
            for (below, above) in sides[0].iter().flat_map(|below| sides[1].iter().map(move |above| (below, above))) {
                let row = (self.add(&below.0, &above.0), below.1 || above.1);
                if !kept.contains(&row) {
                    kept.push(row);
                }
            }
            rows = kept;
        }
        false
    }
}
