//! Exact linear systems, by Bareiss's elimination, which stays in the integers and so never reduces a fraction.

use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{One, Zero};
use proofmark_term::Rational;

/// Solves Ax = b, given the rows of [A | b]. A must be strictly diagonally dominant, so that no pivot is zero.
pub fn solve(rows: &[Vec<Rational>]) -> Vec<Rational> {
    let size = rows.len();
    let mut rows: Vec<Vec<BigInt>> = rows.iter().map(|row| clear_denominators(row).0).collect();
    let mut determinant = BigInt::one();
    for k in 0..size {
        let (done, rest) = rows.split_at_mut(k + 1);
        let pivot = &done[k];
        for row in rest {
            for j in k + 1..=size {
                if !(row[j].is_zero() && pivot[j].is_zero()) {
                    row[j] = (&row[j] * &pivot[k] - &row[k] * &pivot[j]) / &determinant;
                }
            }
        }
        determinant = pivot[k].clone();
    }
    // By Cramer's rule, the solution times the determinant is whole.
    let mut scaled = vec![BigInt::zero(); size];
    for (i, row) in rows.iter().enumerate().rev() {
        let known: BigInt = (i + 1..size).map(|j| &row[j] * &scaled[j]).sum();
        scaled[i] = (&row[size] * &determinant - known) / &row[i];
    }
    scaled.into_iter().map(|numerator| BigRational::new(numerator, determinant.clone()).into()).collect()
}

/// The numerators over the least common denominator, and that denominator.
pub fn clear_denominators(row: &[Rational]) -> (Vec<BigInt>, BigInt) {
    let row: Vec<_> = row.iter().map(Rational::to_big).collect();
    let common = row.iter().fold(BigInt::one(), |common, entry| common.lcm(entry.denom()));
    (row.iter().map(|entry| entry.numer() * (&common / entry.denom())).collect(), common)
}
