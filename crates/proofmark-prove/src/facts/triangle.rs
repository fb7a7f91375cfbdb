//! The triangle inequality, where the argument of one norm is a combination of those of others.

use proofmark_kernel::{Operator, Polynomial};
use proofmark_term::{Op, Rational, Term};

use crate::algebra::{Mono, Poly};
use crate::effort::{LONG, SHORT, Stage};
use crate::prover::Prover;
use crate::search::context::{Context, Distance};

/// A longer sum is not taken apart: the ways to do so grow too fast.
const MOST_TERMS: usize = 100;

/// A vector as scalar coefficients of its directions.
type Vector = Vec<(Mono, Poly)>;
/// Scalars with the vectors that they multiply, at the arbitrary coordinate.
type Combination = Vec<(Poly, Poly)>;

struct Space<'a> {
    /// The arbitrary coordinate; none for absolute values.
    coordinate: Option<Term>,
    is_scalar: &'a dyn Fn(u32) -> bool,
}

impl Space<'_> {
    fn split(&self, poly: &Poly) -> Vector {
        let mut vector: Vector = Vec::new();
        for (mono, coefficient) in &poly.0 {
            let (scalar, direction) = mono.0.iter().copied().partition(|atom| (self.is_scalar)(*atom));
            let (scalar, direction) = (Poly::term(Mono(scalar), coefficient.clone()), Mono(direction));
            match vector.iter_mut().find(|(other, _)| *other == direction) {
                Some((_, old)) => *old = old.plus(&scalar),
                None => vector.push((direction, scalar)),
            }
        }
        vector
    }

    /// Ways to write `rest` in at most `depth` of the pieces, each used once.
    fn combine(
        &self,
        rest: &Poly,
        pieces: &[(Poly, Vector)],
        depth: usize,
        chosen: &mut Combination,
        found: &mut Vec<Combination>,
        work: &mut usize,
    ) {
        let vector = self.split(rest);
        *work += 1;
        if vector.is_empty() {
            let known =
                |other: &Combination| other.len() == chosen.len() && other.iter().all(|part| chosen.contains(part));
            found.extend((!found.iter().any(known)).then(|| chosen.clone()));
        }
        let options = |(direction, scalar): &(Mono, Poly)| {
            let unused = pieces.iter().filter(|(piece, _)| !chosen.iter().any(|(_, used)| used == piece));
            let weight = |(piece, own): &(Poly, Vector)| {
                Some((scalar.over(&own.iter().find(|(other, _)| other == direction)?.1)?, piece.clone()))
            };
            unused.filter_map(weight).collect::<Combination>()
        };
        let mut all: Vec<Combination> = vector.iter().map(options).filter(|options| !options.is_empty()).collect();
        all.sort_by_key(Vec::len);
        for (weight, piece) in all.into_iter().take(2).flatten() {
            if depth > 0 && found.len() < 6 && *work < 150 {
                let rest = rest.minus(&weight.times(&piece));
                chosen.push((weight, piece));
                self.combine(&rest, pieces, depth - 1, chosen, found, work);
                chosen.pop();
            }
        }
    }
}

/// The terms of a sum as it is written, each with the scalar in front of it. Brackets stay closed.
fn summands(sum: &Term, sign: Term) -> Vec<(Term, Term)> {
    let term = |part: &Term, sign: Term| match part.as_op() {
        Some((Op::Neg, [inner])) => (-sign, inner.clone()),
        Some((Op::Div, [inner, by])) => (sign / by, inner.clone()),
        Some((Op::Mul, parts)) => {
            let place = parts.iter().position(|part| !part.sort().is_number()).unwrap_or(parts.len() - 1);
            (sign * crate::shape::product([&parts[..place], &parts[place + 1..]].concat()), parts[place].clone())
        }
        _ => (sign, part.clone()),
    };
    match sum.as_op() {
        Some((Op::Add, [first, rest @ ..])) => {
            [summands(first, sign.clone()), rest.iter().map(|part| term(part, sign.clone())).collect()].concat()
        }
        Some((Op::Sub, [first, last])) => [summands(first, sign.clone()), vec![term(last, -sign)]].concat(),
        _ => vec![term(sum, sign)],
    }
}

impl Prover<'_> {
    pub(super) fn triangles(&self, context: &mut Context, stage: Stage) -> Option<()> {
        let size = |term: &Term| matches!(term.as_op(), Some((Op::Norm | Op::Abs | Op::OperatorNorm, _)));
        for (written, distance) in
            context.written.clone().into_iter().filter(|(term, distance)| size(term) && *distance <= stage)
        {
            self.triangle_as_written(context, &written, distance, stage);
        }
        let sizes = context.near(stage + 1, size);
        for (target, distance) in sizes.iter().filter(|(_, distance)| *distance <= stage).take(8 * usize::from(stage)) {
            let (op, v) = (target.as_op()?.0, &target.children()[0]);
            let alike = |other: &&(Term, Distance)| {
                other.0 != *target && other.0.args_of(op).is_some_and(|w| w[0].sort().widen() == v.sort().widen())
            };
            let others: Vec<Term> =
                sizes.iter().filter(alike).take(14).map(|(other, _)| other.children()[0].clone()).collect();
            let inside = context.point.as_ref().is_none_or(|point| target.mentions(point));
            if inside
                && (stage >= LONG || self.wants_upper_bound(context, target, stage))
                && context
                    .first_time("triangle", &[target.clone(), Term::int(others.len() as i64), Term::int(stage.into())])
            {
                self.triangle(context, target, &others, *distance, stage);
            }
        }
        Some(())
    }

    /// Splits a norm at the plus and minus signs that the author wrote in it, if some part is in play or is a sum or integral.
    fn triangle_as_written(
        &self,
        context: &mut Context,
        written: &Term,
        distance: Distance,
        stage: Stage,
    ) -> Option<()> {
        let (op, v) = (written.as_op()?.0, &written.children()[0]);
        let parts = summands(v, Term::int(1));
        let in_play = |part: &Term| {
            let size = self.normal(&part.under(op)).unwrap_or(Term::int(0));
            crate::shape::factors(&size)
                .iter()
                .any(|atom| atom.args_of(op).is_some() && context.distance(atom) <= stage)
        };
        let plain =
            !parts.iter().any(|(_, part)| in_play(part) || matches!(part.as_op(), Some((Op::Sum | Op::Integral, _))));
        let atom =
            crate::shape::factors(&self.normal(written)?).iter().rfind(|atom| atom.args_of(op).is_some())?.clone();
        (parts.len() > 1 && !plain && self.wants_upper_bound(context, &atom, stage)).then_some(())?;
        context.first_time("written triangle", std::slice::from_ref(written)).then_some(())?;
        let coordinate = v.sort().index().map(|index| self.named("i", index));
        let piece = |(weight, part): &(Term, Term)| {
            Some((self.poly(weight)?, self.poly(&coordinate.as_ref().map_or(part.clone(), |i| part.at(i)))?))
        };
        let combination = parts.iter().map(piece).collect::<Option<Combination>>()?;
        self.chain(context, op, &Space { coordinate, is_scalar: &|_| false }, &combination, distance)
    }

    /// Whether an upper bound on the atom could help: some near fact has it on its large side, or none has it at all.
    pub fn wants_upper_bound(&self, context: &Context, term: &Term, stage: Stage) -> bool {
        let rows = context
            .grounds
            .iter()
            .filter(|ground| !ground.routine && ground.distance <= stage + 1)
            .filter_map(|ground| ground.row.as_ref());
        let own = context.guides.iter().filter(|guide| !guide.bare).map(|guide| (&guide.poly, guide.both_ways));
        let (atom, mut seen) = (self.atom(term), false);
        for (poly, both_ways) in rows.map(|row| (&row.poly, row.relation == Op::Eq)).chain(own) {
            for (_, coefficient) in poly.0.iter().filter(|(mono, _)| mono.power(atom) > 0) {
                if both_ways || coefficient.is_positive() {
                    return true;
                }
                seen = true;
            }
        }
        !seen
    }

    fn triangle(
        &self,
        context: &mut Context,
        target: &Term,
        others: &[Term],
        distance: Distance,
        stage: Stage,
    ) -> Option<()> {
        let (op, v) = (target.as_op()?.0, &target.children()[0]);
        if v.args_of(Op::Tuple).is_some() {
            for w in others {
                if let Some(sign) = [1, -1].into_iter().find(|sign| {
                    self.normal(&(v - Term::int(*sign) * w).under(op)).is_some_and(|rest| {
                        rest.as_number().is_some()
                            || crate::shape::factors(&rest).iter().any(|atom| context.distance(atom) <= stage + 1)
                    })
                }) {
                    self.call(
                        context,
                        "triangle",
                        &[Term::int(sign), w.clone(), v - Term::int(sign) * w],
                        distance + 1,
                    );
                }
            }
            return Some(());
        }
        let coordinate = v.sort().index().map(|index| self.named("i", index));
        let at = |w: &Term| self.poly(&coordinate.as_ref().map_or(w.clone(), |i| w.at(i)));
        let (whole, pieces) = (at(v)?, others.iter().map(at).collect::<Option<Vec<_>>>()?);
        (whole.0.len() <= MOST_TERMS).then_some(())?;
        let scalar = |atom: &u32| match &coordinate {
            Some(i) => !self.term(*atom).mentions(i),
            None => Operator::of(&self.term(*atom)).is_none() && context.system.sign(self, *atom).is_some(),
        };
        let scalars: Vec<u32> = pieces.iter().chain([&whole]).flat_map(Poly::atoms).filter(scalar).collect();
        let space = Space { coordinate, is_scalar: &|atom| scalars.contains(&atom) };
        let vector = space.split(&whole);
        let pieces: Vec<(Poly, Vector)> =
            pieces.into_iter().map(|piece| (piece.clone(), space.split(&piece))).collect();
        let (mut found, mut work) = (Vec::new(), 0);
        for depth in 1..=3 + usize::from(stage) {
            if found.len() < 2 {
                space.combine(&whole, &pieces, depth, &mut Vec::new(), &mut found, &mut work);
            }
        }
        self.spend(work * whole.work().max(20))?;
        let one = Poly::constant(Rational::ONE);
        // Take out one known piece where that leaves less; or else the terms under each range, and those with one weight.
        if found.is_empty() || stage >= SHORT {
            for (piece, own) in &pieces {
                let weight = own
                    .iter()
                    .find_map(|(direction, c)| vector.iter().find(|(other, _)| other == direction)?.1.over(c));
                let Some((weight, rest)) = weight.map(|weight| (weight.clone(), whole.minus(&weight.times(piece))))
                else {
                    continue;
                };
                let left = space.split(&rest).len();
                if left > 0
                    && (left + own.len() <= vector.len()
                        || stage >= SHORT && distance < stage - 1 && left <= vector.len().max(2))
                    && found.len() < 8
                {
                    found.push(vec![(weight, piece.clone()), (one.clone(), rest)]);
                }
            }
            let ranged = whole
                .atoms()
                .any(|atom| matches!(self.term(atom).as_op(), Some((Op::Sum | Op::SumAll | Op::Integral, _))));
            let apart = op != Op::Abs || ranged || stage >= LONG;
            found.extend(Some(self.groups(&vector, true)).filter(|groups| {
                groups.len() > 1 && apart || groups.first().is_some_and(|(weight, _)| weight.0.len() > 1)
            }));
            found.extend(
                Some(self.groups(&vector, false))
                    .filter(|groups| groups.len() > 1 && groups.len() <= 4 && stage >= SHORT && apart),
            );
        }
        found.iter().for_each(|combination| _ = self.chain(context, op, &space, combination, distance));
        Some(())
    }

    /// The directions by themselves, or joined where they have the same range or the same weight.
    fn groups(&self, vector: &Vector, joined: bool) -> Combination {
        let range = |direction: &Mono| {
            direction
                .0
                .iter()
                .find_map(|atom| Operator::of(&self.term(*atom)).map(|(operator, _)| operator))
                .filter(|operator| operator.op != Op::SumAll)
        };
        let mut groups: Vec<(Option<Operator>, Poly, Poly)> = Vec::new();
        for (direction, weight) in vector {
            let (operator, part) = (range(direction), Poly::mono(direction.clone()));
            let ratio = |other: &Poly| weight.over(other).filter(|ratio| ratio.monos().all(|mono| mono.degree() == 0));
            match groups
                .iter_mut()
                .find(|(other, own, _)| joined && *other == operator && (operator.is_some() || ratio(own).is_some()))
            {
                Some((_, own, sum)) => *sum = sum.plus(&weight.over(own).unwrap_or_default().times(&part)),
                None if operator.is_some() => {
                    groups.push((operator, Poly::constant(Rational::ONE), weight.times(&part)))
                }
                None => groups.push((None, weight.clone(), part)),
            }
        }
        groups.into_iter().map(|(_, weight, sum)| (weight, sum)).collect()
    }

    /// `‖∑ c·w‖ ≤ ∑ |c|·‖w‖`, one term at a time.
    fn chain(
        &self,
        context: &mut Context,
        op: Op,
        space: &Space,
        combination: &Combination,
        distance: Distance,
    ) -> Option<()> {
        let vector =
            |poly: &Poly| space.coordinate.as_ref().map_or(self.write(poly), |i| Term::lambda(i, &self.write(poly)));
        let (sum, scaling) = match op {
            Op::Norm => ("triangle", "norm-scaling"),
            Op::Abs => ("abs-triangle", "abs-scaling"),
            _ => ("operator-triangle", "operator-norm-scaling"),
        };
        let mut rest = Poly::default();
        for (weight, piece) in combination.iter().rev() {
            let (c, w) = (self.write(weight), vector(piece));
            self.mention(context, &c.under(Op::Abs), distance + 1)?;
            self.mention(context, &w.under(op), distance + 1)?;
            if !rest.0.is_empty() {
                self.call(context, sum, &[c, w, vector(&rest)], distance + 4);
            } else if Polynomial::read(&self.normal(&c)?).terms().len() > 1 || op == Op::OperatorNorm {
                self.call(context, scaling, &[c, w], distance + 4);
            }
            rest = rest.plus(&weight.times(piece));
        }
        Some(())
    }
}
