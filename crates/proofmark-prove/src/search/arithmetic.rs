//! Closing a context by arithmetic: clear denominators, solve equations, and search the products of what is left.

use proofmark_kernel::{Operator, Theorem};
use proofmark_term::{Op, Rational, Term};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::algebra::{Atom, Elimination, Guide, Mono, Poly, Reach, Row, System};
use crate::effort::{BARE, LONG, SHORT, Stage, reach};
use crate::prover::Prover;
use crate::search::context::{Context, Distance, FAR, Ground};

type Placed = (Row, Distance);

const LONGEST_ROW: usize = 400;

/// The near rows, and the far ones that two shared atoms or fewer link to them.
fn linked(mut rows: Vec<Placed>) -> Vec<Placed> {
    let mut atoms: FxHashSet<Atom> =
        rows.iter().filter(|(_, distance)| *distance < FAR).flat_map(|(row, _)| row.poly.atoms()).collect();
    let touches = |row: &Row, atoms: &FxHashSet<Atom>| row.poly.atoms().any(|atom| atoms.contains(&atom));
    atoms = rows.iter().filter(|(row, _)| touches(row, &atoms)).flat_map(|(row, _)| row.poly.atoms()).collect();
    rows.retain(|(row, _)| touches(row, &atoms));
    rows
}

/// The rows with what it costs to divide by each, the cheapest first. A bare sign seldom makes a sharp bound.
pub(crate) fn priced(rows: Vec<Placed>) -> Vec<(Row, usize)> {
    let price = |(row, distance): Placed| {
        let cost =
            if distance >= FAR / 2 { 3 } else { usize::from(distance).min(5) } + 2 * usize::from(row.poly.0.len() == 1);
        (row, cost)
    };
    let mut rows: Vec<(Row, usize)> = rows.into_iter().map(price).collect();
    rows.sort_by_key(|(_, cost)| *cost);
    rows
}

impl Prover<'_> {
    pub fn arithmetic(&self, context: &mut Context, stage: Stage) -> Option<Theorem> {
        let rows = context
            .grounds
            .iter()
            .filter_map(|ground| Some((ground.row.clone()?, ground.distance + 2 * Distance::from(ground.routine))));
        let rows = linked(rows.filter(|(row, _)| !row.is_broken()).collect());
        if rows.iter().all(|(row, _)| row.poly.is_linear()) {
            return None;
        }
        let cleared = self.without_denominators(context, &rows);
        if context.wide
            && stage >= SHORT
            && let Some(found) = self.limited((self.kernel.fuel() / 2).min(30_000 << (2 * stage)), || {
                self.by_elimination(cleared.clone().unwrap_or(rows.clone()))
            })
        {
            return Some(found);
        }
        let parts = if cleared.is_some() { 2 } else { 1 };
        let found = cleared.and_then(|cleared| self.share(parts, || self.multiply_out(cleared, stage, context.wide)));
        found.or_else(|| self.multiply_out(rows, stage, context.wide))
    }

    fn by_elimination(&self, mut rows: Vec<Placed>) -> Option<Theorem> {
        rows.extend(self.without_roots(&rows).map(|goal| (goal, 0)));
        let rows = self.without_equations(rows)?;
        let goals = rows.iter().filter(|(_, distance)| *distance == 0).map(|(row, _)| row.clone()).collect();
        Elimination::new(self, priced(rows)).search(goals, &|_| false, &mut |search, remainder| {
            self.restate(&search.contradict(remainder)?.theorem(self)?, &Term::truth(false))
        })
    }

    /// The goal with each multiple of an equation's largest monomial replaced, and its exponentials joined again.
    fn divided(&self, rows: &[Placed]) -> Option<Row> {
        let mut goal = rows.iter().find(|(_, distance)| *distance == 0)?.0.clone();
        let size = |mono: &Mono| mono.0.iter().map(|atom| self.term(*atom).size()).max();
        let (equations, mut changed) =
            (rows.iter().filter(|(row, distance)| row.relation == Op::Eq && *distance <= 2), false);
        for (equation, _) in equations {
            let (lead, scale) = equation.poly.0.iter().max_by_key(|(mono, _)| size(mono))?;
            let quotient = goal.poly.quotient(lead).scaled(&(&Rational::from(-1) / scale));
            if lead.degree() > 1 && !quotient.0.is_empty() {
                (goal, changed) = (Row::sum(vec![goal, equation.scaled(quotient)]), true);
            }
        }
        let joined = self.poly(&self.write(&goal.poly)).filter(|_| changed)?;
        Some(Row::new(goal.relation, joined, move |prover| goal.theorem(prover)))
    }

    /// The goal with both sides squared, once for each root that it is linear in.
    fn without_roots(&self, rows: &[Placed]) -> Option<Row> {
        let (mut goal, mut system, mut squared) =
            (rows.iter().find(|(_, distance)| *distance == 0)?.0.clone(), None, false);
        let is_root = |atom: &Atom| self.term(*atom).args_of(Op::Sqrt).is_some();
        for _ in 0..3 {
            let Some(root) = goal.poly.atoms().filter(is_root).max_by_key(|atom| self.term(*atom).size()) else {
                break;
            };
            let [rest, weight] = &goal.poly.in_powers_of(root)[..] else { break };
            let system = system.get_or_insert_with(|| System::of(rows.iter().map(|(row, _)| row.clone())));
            // With the goal a - b, the sum a + b is the goal plus 2b.
            let sides = [weight.times(&Poly::mono(Mono::of(root))), rest.clone()];
            let Some(smaller) =
                sides.iter().find_map(|side| system.derived(self, Op::Le, &side.negated(), reach(BARE)))
            else {
                break;
            };
            goal = Row::product(vec![goal.clone(), Row::sum(vec![goal, smaller.clone(), smaller])]);
            for (equation, _) in rows.iter().filter(|(row, _)| row.relation == Op::Eq) {
                let square =
                    |(mono, _): &&(Mono, Rational)| mono.degree() == 2 && mono.0[0] == mono.0[1] && is_root(&mono.0[0]);
                if let Some((square, scale)) = equation.poly.0.iter().find(square) {
                    let quotient = goal.poly.quotient(square).scaled(&(&Rational::from(-1) / scale));
                    goal = Row::sum(vec![goal, equation.scaled(quotient)]);
                }
            }
            self.spend(goal.poly.work() * 8)?;
            squared = true;
        }
        squared.then_some(goal)
    }

    fn multiply_out(&self, mut rows: Vec<Placed>, stage: Stage, wide: bool) -> Option<Theorem> {
        rows.extend(self.divided(&rows).map(|goal| (goal, 1)));
        rows.extend((stage >= SHORT).then(|| self.without_roots(&rows)).flatten().map(|goal| (goal, 0)));
        let rows = self.without_equations(rows)?;
        // A goal that is free of sums and the like, once norms stand for inner products, is first tried without them.
        let plain = |(row, _): &Placed| row.poly.atoms().all(|atom| Operator::of(&self.term(atom)).is_none());
        let narrow = stage >= SHORT && rows.iter().all(|row| row.1 > 0 || plain(row)) && !rows.iter().all(plain);
        let narrowed = narrow.then(|| {
            self.share(2, || self.search_products(rows.iter().filter(|row| plain(row)).cloned().collect(), stage, wide))
        });
        narrowed.flatten().or_else(|| self.search_products(rows, stage, wide))
    }

    fn search_products(&self, mut rows: Vec<Placed>, stage: Stage, wide: bool) -> Option<Theorem> {
        if stage < LONG {
            self.without_pure_atoms(&mut rows)?;
        }
        rows.sort_by_key(|(_, distance)| *distance);
        let mut system = System::of(rows.iter().map(|(row, _)| row.clone()));
        self.spend(rows.len() * 3)?;
        system.contradiction(self).or_else(|| {
            let near = rows.iter().filter(|(row, distance)| *distance == 0 || *distance < FAR && !row.poly.is_linear());
            let guide = |(row, distance): &Placed| {
                Guide::new(
                    row.poly.clone(),
                    row.relation == Op::Eq,
                    usize::from(*distance) * (6 + row.poly.0.len()) / 3,
                )
            };
            let guides: Vec<Guide> = near.map(guide).collect();
            (stage.saturating_sub(2)..=stage).find_map(|level| {
                let squares = if wide && level > 1 { 3 } else { reach(level).squares };
                let products = self.share(2, || system.products(self, &guides, Reach { squares, ..reach(level) }));
                let all: Vec<Row> = rows.iter().map(|(row, _)| row.clone()).chain(products).collect();
                self.spend(all.len() * 3)?;
                System::useful(all, &Poly::default()).contradiction(self)
            })
        })
    }

    /// The goal once the near equations are substituted, where that changes it.
    pub fn reduced_goals(&self, context: &Context) -> Vec<Guide> {
        let used = |ground: &&Ground| {
            ground.distance == 0
                || !ground.routine
                    && ground.distance <= 3
                    && ground.row.as_ref().is_some_and(|row| row.relation == Op::Eq)
        };
        let rows: Vec<Placed> = context
            .grounds
            .iter()
            .filter(used)
            .filter_map(|ground| Some((ground.row.clone()?, ground.distance)))
            .collect();
        let reduced = self.without_equations(rows.clone()).unwrap_or_default().into_iter();
        let changed =
            reduced.filter(|(row, distance)| *distance == 0 && rows.iter().all(|(old, _)| old.poly != row.poly));
        changed.map(|(row, _)| Guide::new(row.poly.clone(), false, 0)).collect()
    }

    /// Drops the rows that some atom meets by being large enough, because nothing bounds it on that side.
    fn without_pure_atoms(&self, rows: &mut Vec<Placed>) -> Option<()> {
        let signed = rows.iter().filter_map(|(row, _)| match row.poly.0.as_slice() {
            [(mono, coefficient)] if mono.degree() == 1 && coefficient.is_positive() => Some(mono.0[0]),
            _ => None,
        });
        let positive: FxHashSet<Atom> = signed.collect();
        loop {
            let mut sides: FxHashMap<Atom, [bool; 2]> = FxHashMap::default();
            for (row, distance) in rows.iter() {
                for (mono, coefficient) in &row.poly.0 {
                    let unsigned = mono.0.iter().filter(|atom| !positive.contains(atom)).count();
                    for atom in &mono.0 {
                        let plain = row.relation != Op::Eq
                            && *distance > 0
                            && unsigned == usize::from(!positive.contains(atom));
                        let side = sides.entry(*atom).or_default();
                        side[0] |= !plain || coefficient.is_negative();
                        side[1] |= !plain || coefficient.is_positive();
                    }
                }
            }
            self.spend(rows.len())?;
            let before = rows.len();
            rows.retain(|(row, _)| row.poly.0.len() == 1 || row.poly.atoms().all(|atom| sides[&atom] == [true; 2]));
            if rows.len() == before {
                return Some(());
            }
        }
    }

    /// Substitutes each equation that gives an atom in terms of others.
    fn without_equations(&self, mut rows: Vec<Placed>) -> Option<Vec<Placed>> {
        let solvable = |row: &Row| {
            let alone = |atom: &Atom| row.poly.atoms().filter(|other| other == atom).count() == 1;
            let linear = row.poly.monos().filter(|mono| mono.degree() == 1).map(|mono| mono.0[0]).filter(alone);
            linear.filter(|_| row.relation == Op::Eq).max_by_key(|atom| (self.term(*atom).size(), *atom))
        };
        loop {
            self.spend(rows.len() / 4)?;
            let candidates =
                rows.iter().enumerate().filter_map(|(index, (row, _))| Some((row.poly.0.len(), index, solvable(row)?)));
            let Some((_, index, atom)) = candidates.min() else { return Some(rows) };
            let (equation, _) = rows.remove(index);
            for (row, _) in &mut rows {
                *row = self.eliminate(row, &equation, atom)?;
            }
            rows.retain(|(row, _)| row.relation == Op::Lt || !row.poly.0.is_empty());
        }
    }

    /// The row with an atom replaced by what an equation gives for it.
    pub fn eliminate(&self, row: &Row, equation: &Row, atom: Atom) -> Option<Row> {
        let (mut row, scale) = (row.clone(), &Rational::from(-1) / equation.poly.coefficient(&Mono::of(atom))?);
        while row.poly.atoms().any(|found| found == atom) && row.poly.0.len() < LONGEST_ROW {
            let quotient = row.poly.quotient(&Mono::of(atom)).scaled(&scale);
            row = Row::sum(vec![row, equation.scaled(quotient)]);
            self.spend(4 + row.poly.work() * 2)?;
        }
        Some(row)
    }

    /// The rows multiplied through by each denominator of known sign; none if there is no such denominator.
    fn without_denominators(&self, context: &mut Context, rows: &[Placed]) -> Option<Vec<Placed>> {
        let mut reciprocals = context.near_op(FAR - 1, Op::Div);
        reciprocals.sort_by_key(|(term, _)| std::cmp::Reverse(term.size()));
        let mut cleared: Option<Vec<Placed>> = None;
        for (reciprocal, _) in reciprocals {
            let (atom, denominator) = (self.atom(&reciprocal), &reciprocal.children()[1]);
            let poly = self.poly(denominator)?;
            let mut signed = [poly.clone(), poly.negated()].into_iter();
            let Some(positive) = signed.find_map(|poly| context.system.derived(self, Op::Lt, &poly, reach(BARE)))
            else {
                continue;
            };
            let nonzero = self.weaken(&positive.theorem(self)?, &denominator.with(Op::Ne, &Term::int(0)))?;
            let cancels = self.kernel.detach(&self.kernel.definition(&reciprocal).ok()?, &nonzero).ok()?;
            let unit = poly.times(&Poly::mono(Mono::of(atom))).minus(&Poly::constant(Rational::ONE));
            let cancels = Row::stated(Op::Eq, unit, Some(cancels));
            let sign = Poly::constant(Rational::from(if positive.poly == poly { -1 } else { 1 }));
            for (row, _) in cleared.get_or_insert_with(|| rows.to_vec()) {
                // With d = 1/p, the row a + b·d times ±p is ±(a·p + b).
                while row.poly.atoms().any(|found| found == atom) && row.poly.0.len() < LONGEST_ROW {
                    let b = row.poly.quotient(&Mono::of(atom));
                    *row = Row::sum(vec![
                        Row::product(vec![row.clone(), positive.clone()]),
                        cancels.scaled(b.times(&sign)),
                    ]);
                    self.spend(4 + row.poly.work() * 3)?;
                }
            }
        }
        cleared
    }
}
