//! Squares that may cancel the cross terms of a goal.

use proofmark_term::{Op, Rational};
use rustc_hash::FxHashSet;

use super::{Guide, Mono, Poly, Row, System};
use crate::prover::Prover;

/// No squares are sought in a polynomial that is more work than this.
const HEAVIEST: usize = 600;

/// Rows `0 ≤ weight·p²`, where the weight is a monomial that is not negative.
pub(super) fn candidates(system: &mut System, prover: &Prover, guides: &[Guide], binomials: bool) -> Vec<Row> {
    let mut rows = plain(system, prover, guides, binomials);
    // A known factor of the whole goal is taken out first.
    let factors = system.rows.iter().filter(|row| row.relation != Op::Eq && (2..=3).contains(&row.poly.0.len()));
    for factor in factors.take(20).cloned().collect::<Vec<_>>() {
        let goals = guides.iter().filter(|guide| guide.cost == 0 && guide.poly.0.len() > 3);
        let quotients: Vec<Guide> =
            goals.filter_map(|goal| Some(Guide { poly: goal.poly.over(&factor.poly)?, ..goal.clone() })).collect();
        rows.extend(
            plain(system, prover, &quotients, false)
                .into_iter()
                .map(|square| Row::product(vec![factor.clone(), square])),
        );
    }
    rows
}

/// The squares of binomials whose terms all occur among the guides and the rows.
pub(super) fn completing(system: &mut System, prover: &Prover, guides: &[Guide], rows: &[Row]) -> Vec<Row> {
    let all = guides.iter().map(|guide| &guide.poly).chain(rows.iter().map(|row| &row.poly)).flat_map(Poly::monos);
    let mut present = FxHashSet::default();
    let monos: Vec<&Mono> = all.filter(|mono| present.insert(*mono)).take(200).collect();
    let pure: Vec<(Mono, Mono)> = monos.iter().map(|mono| mono.root()).collect();
    let mut found = Vec::new();
    for (index, (u, weight)) in pure.iter().enumerate() {
        prover.spend(index / 8);
        for (v, _) in
            pure[..index].iter().filter(|(v, own)| own == weight && present.contains(&u.times(v).times(weight)))
        {
            let Some((factors, _)) = system.signed(prover, weight).filter(|_| found.len() < 120) else { continue };
            for (a, b) in [(1, -1), (1, 1), (2, -1), (1, -2)] {
                let base: Poly = [(u.clone(), Rational::from(a)), (v.clone(), Rational::from(b))].into_iter().collect();
                found.push(Row::product([&factors[..], &[Row::square(base)]].concat()));
            }
        }
    }
    found
}

fn plain(system: &mut System, prover: &Prover, guides: &[Guide], binomials: bool) -> Vec<Row> {
    let mut squares: Vec<(Mono, Poly)> = Vec::new();
    let nearest = guides.iter().filter(|guide| !guide.poly.is_linear() && guide.poly.0.len() <= 60).take(12);
    for guide in nearest {
        prover.spend(guide.poly.0.len() * guide.poly.work());
        if guide.poly.work() > HEAVIEST {
            continue;
        }
        for poly in [guide.poly.negated()].into_iter().chain(guide.both_ways.then(|| guide.poly.clone())) {
            complete(poly.clone(), false, &mut squares);
            complete(poly.clone(), true, &mut squares);
            if binomials {
                vertices(&poly, &mut squares);
            }
        }
    }
    if binomials {
        pairs(guides, &mut squares);
    }
    let mut seen = FxHashSet::default();
    squares.retain(|square| square.1.0.len() > 1 && seen.insert(square.clone()));
    squares.truncate(160);
    let weigh = |(weight, poly): (Mono, Poly)| {
        let (mut factors, _) = system.signed(prover, &weight)?;
        factors.push(Row::square(poly));
        Some(Row::product(factors))
    };
    squares.into_iter().filter_map(weigh).collect()
}

/// Takes squares out of a polynomial, one pure term at a time, as in a Cholesky factorisation.
fn complete(mut poly: Poly, from_the_end: bool, squares: &mut Vec<(Mono, Poly)>) {
    let mut used: Vec<Mono> = Vec::new();
    while used.len() < 12 && poly.work() <= HEAVIEST {
        let pure = poly.0.iter().filter(|(mono, c)| c.is_positive() && !used.contains(mono) && mono.degree() > 1);
        let mut pure: Vec<_> = pure.filter(|(mono, _)| mono.root().0.degree() > 0).cloned().collect();
        pure.sort_by_key(|(mono, _)| (mono.root().1.degree() == 0, mono.degree()));
        let Some((mono, scale)) = (if from_the_end { pure.first() } else { pure.last() }) else { return };
        used.push(mono.clone());
        let (root, weight) = mono.root();
        let cross = poly.0.iter().filter(|(other, _)| other != mono).filter_map(|(other, c)| {
            let partner = other.over(&root)?.over(&weight)?;
            let paired = poly.coefficient(&partner.times(&partner).times(&weight)).is_some_and(Rational::is_positive);
            let plain = partner.over(&root).is_none() && other.root().0.degree() == 0;
            (paired || plain).then(|| (partner, c / &(scale + scale)))
        });
        let base: Poly = cross.chain([(root.clone(), Rational::ONE)]).collect();
        if base.0.len() > 1 {
            poly = poly.minus(&base.times(&base).times(&Poly::term(weight.clone(), scale.clone())));
            squares.push((weight, base));
        }
    }
}

/// `2Ax + B`, for each atom in which the polynomial is `Ax² + Bx + C`.
fn vertices(poly: &Poly, squares: &mut Vec<(Mono, Poly)>) {
    let mut atoms: Vec<_> = poly.atoms().collect();
    atoms.sort_unstable();
    atoms.dedup();
    for atom in atoms {
        if let [_, b, a] = poly.in_powers_of(atom).as_slice()
            && a.0.len() + b.0.len() <= 6
        {
            squares.push((Mono::default(), a.times(&Poly::term(Mono::of(atom), Rational::from(2))).plus(b)));
        }
    }
}

/// `q(u ± v)²` for each way to read a monomial as `quv` or `qu²` beside others of that square.
fn pairs(guides: &[Guide], squares: &mut Vec<(Mono, Poly)>) {
    let mut monos: Vec<&Mono> = Vec::new();
    for mono in guides.iter().flat_map(|guide| guide.poly.monos()) {
        if !monos.contains(&mono) && monos.len() < 40 {
            monos.push(mono);
        }
    }
    let mut found: Vec<(usize, Mono, Mono, Mono)> = Vec::new();
    for mono in monos.iter().filter(|mono| (1..=6).contains(&mono.degree())) {
        for u in mono.divisors() {
            let rest = mono.over(&u).expect("a divisor");
            for v in rest.divisors().into_iter().filter(|v| *v < u && v.0.iter().all(|atom| u.power(*atom) == 0)) {
                let weight = rest.over(&v).expect("a divisor");
                let absent = [&u, &v].iter().filter(|w| !monos.contains(&&w.times(w).times(&weight))).count();
                if absent < 2 || u.degree() == v.degree() {
                    found.push((absent, weight, u.clone(), v));
                }
            }
        }
    }
    let roots: Vec<Mono> =
        monos.iter().map(|mono| mono.root()).filter(|(_, rest)| rest.degree() == 0).map(|r| r.0).collect();
    for (index, u) in roots.iter().enumerate() {
        found.extend(roots[..index].iter().map(|v| (1, Mono::default(), u.clone(), v.clone())));
    }
    // In a few variables, each of them is a weight worth trying.
    let mut atoms: Vec<_> = monos.iter().flat_map(|mono| mono.0.iter().copied()).collect();
    atoms.sort_unstable();
    atoms.dedup();
    let weighted: Vec<_> = found
        .iter()
        .filter(|(_, weight, u, v)| atoms.len() <= 4 && weight.degree() == 1 && u.degree() == v.degree())
        .cloned()
        .collect();
    found.extend(
        weighted.iter().flat_map(|(absent, _, u, v)| {
            atoms.iter().map(move |atom| (*absent, Mono::of(*atom), u.clone(), v.clone()))
        }),
    );
    found.sort_by_key(|(absent, weight, ..)| (*absent, weight.degree()));
    for (_, weight, u, v) in found {
        for sign in [-1, 1] {
            squares
                .push((weight.clone(), [(u.clone(), Rational::ONE), (v.clone(), sign.into())].into_iter().collect()));
        }
    }
}
