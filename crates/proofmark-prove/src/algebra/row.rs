//! A fact `0 ⋈ polynomial` whose proof is built only if a certificate uses it.

use std::cell::OnceCell;
use std::ops::Deref;
use std::rc::Rc;

use proofmark_kernel::Theorem;
use proofmark_term::{Op, Rational, Term};

use super::Poly;
use crate::prover::Prover;

type Proof = Box<dyn Fn(&Prover) -> Option<Theorem>>;

#[derive(Clone)]
pub(crate) struct Row(Rc<Fact>);

pub(crate) struct Fact {
    /// `Eq`, `Le` or `Lt`.
    pub relation: Op,
    pub poly: Poly,
    proof: Proof,
    theorem: OnceCell<Option<Theorem>>,
}

impl Deref for Row {
    type Target = Fact;
    fn deref(&self) -> &Fact {
        &self.0
    }
}

impl Row {
    /// The proof must give `0 ⋈ t` for this or a stronger relation, and a `t` with the same normal form.
    pub fn new(relation: Op, poly: Poly, proof: impl Fn(&Prover) -> Option<Theorem> + 'static) -> Row {
        Row(Rc::new(Fact { relation, poly, proof: Box::new(proof), theorem: OnceCell::new() }))
    }

    /// What a theorem says, up to normal form; with no theorem, what the normal form alone shows.
    pub fn stated(relation: Op, poly: Poly, theorem: Option<Theorem>) -> Row {
        let copy = poly.clone();
        Row::new(relation, poly, move |prover| {
            let statement = Term::int(0).with(relation, &prover.write(&copy));
            theorem.as_ref().map_or_else(|| prover.trivial(&statement), |known| prover.restate(known, &statement))
        })
    }

    pub fn positive(value: Rational) -> Row {
        Row::stated(Op::Lt, Poly::constant(value), None)
    }

    pub fn square(poly: Poly) -> Row {
        Row::new(Op::Le, poly.times(&poly), move |prover| prover.kernel.square(&prover.write(&poly)).ok())
    }

    pub fn product(factors: Vec<Row>) -> Row {
        if let [only] = factors.as_slice() {
            return only.clone();
        }
        let relation = [Op::Eq, Op::Le].into_iter().find(|op| factors.iter().any(|row| row.relation == *op));
        let poly = factors[1..].iter().fold(factors[0].poly.clone(), |all, row| all.times(&row.poly));
        Row::new(relation.unwrap_or(Op::Lt), poly, move |prover| prover.kernel.multiply(&all(prover, &factors)?).ok())
    }

    pub fn sum(terms: Vec<Row>) -> Row {
        let relation = [Op::Lt, Op::Le].into_iter().find(|op| terms.iter().any(|row| row.relation == *op));
        let poly = terms.iter().flat_map(|row| row.poly.0.iter().cloned()).collect();
        if terms.is_empty() {
            return Row::stated(Op::Eq, poly, None);
        }
        Row::new(relation.unwrap_or(Op::Eq), poly, move |prover| prover.kernel.add(&all(prover, &terms)?).ok())
    }

    /// An equation times any polynomial.
    pub fn scaled(&self, factor: Poly) -> Row {
        let row = self.clone();
        Row::new(Op::Eq, self.poly.times(&factor), move |prover| {
            prover.kernel.scale(&row.theorem(prover)?, &prover.write(&factor)).ok()
        })
    }

    /// The combination with these weights, which are positive except on equations.
    pub fn combination(weighted: Vec<(Row, Rational)>) -> Row {
        let weigh = |(row, weight): (Row, Rational)| match row.relation {
            _ if weight == Rational::ONE => row,
            Op::Eq => row.scaled(Poly::constant(weight)),
            _ => Row::product(vec![Row::positive(weight), row]),
        };
        Row::sum(weighted.into_iter().map(weigh).collect())
    }

    /// The same fact with `≤`.
    pub fn weakened(&self) -> Row {
        let row = self.clone();
        Row::new(Op::Le, self.poly.clone(), move |prover| row.theorem(prover))
    }

    /// `0 = p`, from this row `0 ≤ p` and the row `0 ≤ -p`.
    pub fn pinned(&self, opposite: Row) -> Row {
        let rows = [self.weakened(), opposite.weakened()];
        Row::new(Op::Eq, self.poly.clone(), move |prover| {
            let both = prover.kernel.conjoin(&all(prover, &rows)?).ok()?;
            prover.restate(&both, &Term::int(0).with(Op::Eq, &prover.write(&rows[0].poly)))
        })
    }

    /// Whether its proof was tried and failed.
    pub fn is_broken(&self) -> bool {
        matches!(self.theorem.get(), Some(None))
    }

    pub fn theorem(&self, prover: &Prover) -> Option<Theorem> {
        if let Some(known) = self.theorem.get() {
            return known.clone();
        }
        let at_least = |value| prover.trivial(&Term::int(0).with(Op::Le, &Term::int(value)));
        let theorem = (self.proof)(prover).and_then(|theorem| match (theorem.statement().as_op()?.0, self.relation) {
            (Op::Lt, Op::Le) => prover.kernel.multiply(&[theorem, at_least(1)?]).ok(),
            (Op::Eq, Op::Le) => prover.kernel.add(&[theorem, at_least(0)?]).ok(),
            _ => Some(theorem),
        });
        if theorem.is_some() || prover.kernel.fuel() > 0 {
            self.theorem.get_or_init(|| theorem.clone());
        }
        theorem
    }
}

fn all(prover: &Prover, rows: &[Row]) -> Option<Vec<Theorem>> {
    rows.iter().map(|row| row.theorem(prover)).collect()
}
