//! Carrying facts about the body of a sum, integral or expectation out of it.

use std::cell::RefCell;
use std::rc::Rc;

use proofmark_kernel::{Operator, Theorem, expand};
use proofmark_term::{Op, Rational, Sort, Term};
use rustc_hash::FxHashMap;

use crate::algebra::{Atom, Guide, Mono, Poly, Reach, Row, System};
use crate::effort::{LONG, SHORT, Stage, reach};
use crate::prover::{FRESH, Prover, hint};
use crate::search::context::{Context, Distance, FAR, Ground};
use crate::shape::{factors, has_op};

/// The distance of a lifted row: it is used when another row asks for it, and calls up nothing.
const LIFTED: Distance = FAR / 2;
const DEEPEST: u8 = 4;

/// An operator with the atoms that it makes.
pub(crate) type Family = (Operator, Vec<(Term, Distance)>);

impl Prover<'_> {
    /// The near sums, integrals and expectations, by range.
    pub fn families(&self, context: &Context, limit: Distance) -> Vec<Family> {
        let mut families: Vec<Family> = Vec::new();
        let inside =
            |term: &Term| term.sort().is_number() && context.point.as_ref().is_none_or(|point| term.mentions(point));
        for (term, distance) in context.near(limit, |term| Operator::of(term).is_some() && inside(term)) {
            let operator = Operator::of(&term).expect("an operator").0;
            match families.iter_mut().find(|(other, _)| *other == operator) {
                Some((_, atoms)) => atoms.push((term, distance)),
                None => families.push((operator, vec![(term, distance)])),
            }
        }
        families
    }

    /// The context at an arbitrary point of the range.
    fn enter(&self, context: &Context, (operator, atoms): &Family) -> Option<(Context, Term)> {
        let mut inner = self.branch(context)?;
        let x = Term::var(
            format!("{}{FRESH}in{}", hint(Operator::of(&atoms[0].0)?.1), context.nesting),
            operator.domain.clone(),
        );
        (inner.point, inner.nesting, inner.guides) = (Some(x.clone()), context.nesting + 1, Vec::new());
        if inner.grounds.iter().any(|ground| ground.distance == LIFTED) {
            inner.grounds.retain(|ground| ground.distance != LIFTED);
            inner.system = System::of(inner.grounds.iter().filter_map(|ground| ground.row.clone()));
        }
        inner.grounds.iter_mut().for_each(|ground| ground.distance = ground.distance.max(2));
        inner.clauses.iter_mut().for_each(|clause| clause.distance = clause.distance.max(2));
        if operator.domain == Sort::Outcome {
            inner.outcomes = vec![x.clone()];
        }
        self.assume(&mut inner, &operator.covers(&x), 1)?;
        for (_, f, distance) in self.written_bodies(context, operator) {
            self.note_written(&mut inner, &f.at(&x), distance);
        }
        Some((inner, x))
    }

    /// `(b, r)` with `poly = Op(λx. b) + r`.
    pub fn merged(&self, poly: &Poly, operator: &Operator, x: &Term) -> Option<(Poly, Poly)> {
        let (mut body, mut rest) = (Vec::new(), Vec::new());
        for (mono, coefficient) in &poly.0 {
            let own = |atom: &Atom| {
                Operator::of(&self.term(*atom)).filter(|(other, _)| other == operator).map(|(_, f)| (*atom, f.at(x)))
            };
            let constant =
                || operator.range.last().is_none_or(|outcome| !self.write(&Poly::mono(mono.clone())).mentions(outcome));
            match mono.0.iter().find_map(own) {
                Some((atom, value)) => {
                    let outside = Poly::term(mono.over(&Mono::of(atom))?, coefficient.clone());
                    body.extend(self.poly(&value)?.times(&outside).0);
                }
                None if operator.domain == Sort::Outcome && constant() => {
                    body.push((mono.clone(), coefficient.clone()))
                }
                None => rest.push((mono.clone(), coefficient.clone())),
            }
        }
        let (body, rest): (Poly, Poly) = (body.into_iter().collect(), rest.into_iter().collect());
        // A multiple of the range's length is the operator of a constant.
        let lengths = match operator.range.as_slice() {
            [a, b] if operator.op == Op::Sum => {
                vec![operator.apply(&Term::lambda(x, &Term::int(1))), b - a + Term::int(1)]
            }
            [a, b] if operator.op == Op::Integral => vec![b - a],
            _ => Vec::new(),
        };
        let constant = lengths.iter().find_map(|length| rest.over(&self.poly(length)?));
        Some(constant.map_or((body.clone(), rest), |constant| (body.plus(&constant), Poly::default())))
    }

    /// As `merged`, with the bodies as the author wrote them: `E[(X - m)²]` keeps its square, where the normal form
    /// has used that `m` is the mean.
    fn merged_as_written(&self, context: &Context, poly: &Poly, operator: &Operator, x: &Term) -> Option<(Poly, Poly)> {
        let (mut poly, mut body) = (poly.clone(), Poly::default());
        for (whole, f, _) in self.written_bodies(context, operator).iter().filter(|_| operator.domain == Sort::Outcome)
        {
            let value = self.poly(whole)?;
            let own =
                value.0.iter().filter(|(mono, _)| mono.degree() == 1 && Operator::of(&self.term(mono.0[0])).is_some());
            let Some((lead, scale)) =
                own.max_by_key(|(mono, _)| self.term(mono.0[0]).size()).filter(|_| value.0.len() > 1)
            else {
                continue;
            };
            if let [_, weight] = poly.in_powers_of(lead.0[0]).as_slice() {
                let weight = weight.scaled(&(&Rational::ONE / scale));
                (poly, body) = (poly.minus(&weight.times(&value)), body.plus(&weight.times(&self.poly(&f.at(x))?)));
            }
        }
        self.merged(&poly, operator, x).map(|(more, rest)| (body.plus(&more), rest))
    }

    /// The terms that the author wrote with this operator, with their bodies.
    pub fn written_bodies(&self, context: &Context, operator: &Operator) -> Vec<(Term, Term, Distance)> {
        let own = |(written, distance): &(Term, Distance)| {
            let written =
                expand(written).filter(|_| written.args_of(Op::Variance).is_some()).unwrap_or(written.clone());
            let (other, f) = Operator::of(&written)
                .filter(|(other, _)| other.op == operator.op && other.domain == operator.domain)?;
            let same = other.range.iter().zip(&operator.range).all(|(a, b)| self.same(a, b));
            (same && written.sort().is_number()).then(|| (written.clone(), f.clone(), *distance))
        };
        context.written.iter().filter_map(own).collect()
    }

    fn involves(&self, poly: &Poly, atoms: &[(Term, Distance)]) -> bool {
        atoms.iter().any(|(term, _)| {
            let atom = self.atom(term);
            poly.atoms().any(|found| found == atom)
        })
    }

    /// `0 ⋈ Op(λx. t)`, from `0 ⋈ t` at the arbitrary point `x`.
    pub fn close_over(
        &self,
        context: &mut Context,
        operator: &Operator,
        x: &Term,
        pointwise: &Theorem,
    ) -> Option<Theorem> {
        let (relation, sides) = pointwise.statement().as_op()?;
        // What holds almost surely may not depend on the outcome at which it is read.
        (operator.op != Op::Conditional || !sides[1].mentions(&operator.range[1])).then_some(())?;
        let rule = self.kernel.termwise(relation, &operator.apply(&Term::lambda(x, &sides[1]))).ok()?;
        let covered = self.kernel.discharge(&operator.covers(x), pointwise).ok()?;
        let random = operator.domain == Sort::Outcome;
        let mut premises = vec![
            if random { self.kernel.almost_surely(x, &covered) } else { self.kernel.generalize(x, &covered) }.ok()?,
        ];
        for premise in &rule.statement().children()[0].children()[1..] {
            premises.push(self.prove(context, premise, SHORT)?);
        }
        let theorem = self.kernel.detach(&rule, &self.kernel.conjoin(&premises).ok()?).ok()?;
        if operator.op == Op::Conditional {
            self.kernel.at_outcome(&theorem, &operator.range[1]).ok()
        } else {
            Some(theorem)
        }
    }

    /// Whether the operator keeps `≤`, and whether it keeps `<`.
    fn keeps_order(&self, context: &mut Context, operator: &Operator) -> (bool, bool) {
        let mut holds =
            |relation| self.evident(context, &operator.range[0].with(relation, &operator.range[1]), 1).is_some();
        match operator.op {
            Op::Sum => (true, holds(Op::Le)),
            Op::Integral => (holds(Op::Le), holds(Op::Lt)),
            op => (op != Op::Product, true),
        }
    }

    /// `0 = t`, where `t` is one operator of a body that is zero.
    pub fn equal_termwise(&self, context: &mut Context, t: &Term, stage: Stage) -> Option<Theorem> {
        let poly = self.poly(t)?;
        let whole = |(operator, atoms): &&Family| {
            let rest = self.merged(&poly, operator, &self.named("x", &operator.domain));
            self.involves(&poly, atoms) && rest.is_some_and(|(_, rest)| rest.0.is_empty())
        };
        let family = self.families(context, 0).iter().find(whole).filter(|_| context.nesting < DEEPEST)?.clone();
        self.keeps_order(context, &family.0).0.then_some(())?;
        let (mut inner, x) = self.enter(context, &family)?;
        inner.forget_goal();
        let pointwise = Term::int(0).with(Op::Eq, &self.write(&self.merged(&poly, &family.0, &x)?.0));
        let proof = self.prove(&mut inner, &pointwise, stage)?;
        let theorem = self.close_over(context, &family.0, &x, &proof)?;
        self.learn(context, &theorem, 1)?;
        self.evident(context, &t.with(Op::Eq, &Term::int(0)), 1)
    }

    /// Where the goal is one operator, alone or after one near fact is added, proves it at an arbitrary point.
    pub fn merge_goal(&self, context: &mut Context, stage: Stage) -> Option<()> {
        let inequality = |ground: &Ground| ground.row.clone().filter(|row| row.relation != Op::Eq);
        let goals: Vec<Row> =
            context.grounds.iter().filter(|ground| ground.distance == 0).filter_map(inequality).collect();
        let facts: Vec<Row> = context
            .grounds
            .iter()
            .filter(|ground| (1..=2).contains(&ground.distance) && !ground.routine)
            .filter_map(|ground| ground.row.clone())
            .collect();
        let mut sums: Vec<(Op, Poly)> = goals.iter().map(|goal| (goal.relation, goal.poly.clone())).collect();
        if stage >= SHORT {
            sums.extend(self.reduced_goals(context).into_iter().map(|goal| (Op::Lt, goal.poly)));
            for ((relation, goal), fact) in
                sums.clone().iter().flat_map(|goal| facts.iter().map(move |fact| (goal, fact)))
            {
                let cancels = |(own, c): &(Mono, Rational), (other, d): &(Mono, Rational)| {
                    let opposite =
                        other.degree() > 0 && (c.is_positive() != d.is_positive() || fact.relation == Op::Eq);
                    Some(Poly::term(own.over(other).filter(|_| opposite)?, -&(c / d)))
                };
                let mut pairs = goal.0.iter().flat_map(|own| fact.poly.0.iter().map(move |other| (own, other)));
                sums.extend(
                    pairs
                        .find_map(|(own, other)| cancels(own, other))
                        .map(|weight| (*relation, goal.plus(&fact.poly.times(&weight)))),
                );
            }
        }
        for family in self.families(context, 2).iter().filter(|_| context.nesting < DEEPEST).collect::<Vec<_>>() {
            let (operator, probe) = (&family.0, self.fresh("x", &family.0.domain));
            for (relation, poly) in sums.iter().filter(|(_, poly)| self.involves(poly, &family.1)) {
                let rest = self.merged(poly, operator, &probe)?.1;
                let (keeps, strictly) = self.keeps_order(context, operator);
                let harmless = rest.0.iter().all(|(mono, c)| mono.degree() == 0 && c.is_negative());
                if !keeps || !harmless || !context.first_time("merge", &[self.write(poly), Term::int(stage.into())]) {
                    continue;
                }
                let (mut inner, x) = self.enter(context, family)?;
                inner.forget_goal();
                let strict = *relation == Op::Le && rest.0.is_empty() && strictly;
                let body = self.write(&self.merged_as_written(context, poly, operator, &x)?.0.negated());
                if operator.op == Op::Conditional && body.mentions(&operator.range[1]) {
                    continue;
                }
                let pointwise = Term::int(0).with(if strict { Op::Lt } else { Op::Le }, &body);
                if let Some(proof) = self.share(2, || self.prove(&mut inner, &pointwise, stage))
                    && let Some(theorem) = self.close_over(context, operator, &x, &proof)
                {
                    return self.learn(context, &theorem, 1);
                }
            }
        }
        Some(())
    }

    /// Opens each near range, and adds to the context the operator of each fact that bears on the bodies.
    pub fn lift(&self, context: &mut Context, stage: Stage) -> Option<()> {
        let families = self.families(context, stage + 1);
        let count = families.len().min(4 + 2 * usize::from(stage));
        for (index, family) in
            families.iter().take(count).enumerate().filter(|_| context.nesting < DEEPEST).collect::<Vec<_>>()
        {
            let progress = [family.1.len(), stage.into(), context.assumed.len()].map(|count| Term::int(count as i64));
            if self.keeps_order(context, &family.0).0
                && context.first_time("lift", &[&progress[..], &[family.1[0].0.clone()]].concat())
            {
                self.share((count - index).min(3) as u64, || self.lift_family(context, family, stage));
            }
        }
        Some(())
    }

    fn lift_family(&self, context: &mut Context, family: &Family, stage: Stage) -> Option<()> {
        let (operator, mut atoms) = family.clone();
        let (mut inner, x) = self.enter(context, family)?;
        for (atom, distance) in &atoms {
            self.mention(&mut inner, &Operator::of(atom)?.1.at(&x), (*distance).min(stage))?;
        }
        for goal in context.goals().iter().filter(|_| context.wide) {
            inner.guides.push(Guide { bare: true, ..Guide::new(self.merged(&goal.poly, &operator, &x)?.0, false, 0) });
        }
        self.share(2, || self.saturate(&mut inner, stage));
        if operator.domain == Sort::Outcome {
            for (atom, distance) in self.towers(context, &inner, family, stage) {
                self.mention(&mut inner, &Operator::of(&atom)?.1.at(&x), distance.min(stage))?;
                atoms.push((atom, distance));
            }
            self.share(2, || self.saturate(&mut inner, stage));
        }
        let own = context.grounds.iter().filter(|ground| ground.distance <= stage + 2).filter_map(|ground| {
            let row = ground.row.as_ref()?;
            Some(Guide::new(row.poly.clone(), row.relation == Op::Eq, 3 * usize::from(ground.distance)))
        });
        let mut guides: Vec<Guide> = Vec::new();
        for guide in context
            .guides
            .iter()
            .cloned()
            .chain(self.reduced_goals(context))
            .chain(own)
            .filter(|guide| self.involves(&guide.poly, &atoms))
        {
            guides.push(Guide { poly: self.merged_as_written(context, &guide.poly, &operator, &x)?.0, ..guide });
        }
        guides.sort_by_key(|guide| guide.cost);
        for (atom, distance) in &atoms {
            let poly = self.poly(&Operator::of(atom)?.1.at(&x))?;
            guides.push(Guide { poly, both_ways: true, cost: 2 + 3 * usize::from(*distance), bare: true });
        }
        inner.guides = guides.clone();
        self.share(2, || self.lift(&mut inner, stage));
        let reach = Reach { rows: reach(stage).rows.min(500) * 2 / 3, ..reach(stage) };
        let mut rows = self.share(3, || inner.system.products(self, &guides, reach));
        // A hypothesis that gives a body a weight is carried out as it stands, and multiplied outside.
        let stated = inner.grounds.iter().filter(|ground| stage >= SHORT && !ground.routine && ground.distance <= 2);
        rows.extend(stated.filter_map(|ground| ground.row.clone()).filter(|row| !row.poly.is_linear()).take(4));
        let bodies = atoms
            .iter()
            .filter(|(_, distance)| *distance <= stage)
            .filter_map(|(atom, _)| self.poly(&Operator::of(atom)?.1.at(&x)));
        let restated: Vec<Row> = bodies.filter_map(|body| self.rewritten(&inner, &body)).collect();
        self.carry_out(context, &operator, &x, (restated, rows), stage)
    }

    /// Lifts the rows. The first kind restate a body, so the atoms that they bring are put in play.
    fn carry_out(
        &self,
        context: &mut Context,
        operator: &Operator,
        x: &Term,
        (restating, rows): (Vec<Row>, Vec<Row>),
        stage: Stage,
    ) -> Option<()> {
        let strictly = self.keeps_order(context, operator).1;
        let outside = Rc::new(RefCell::new(self.branch(context)?));
        let mut images: FxHashMap<Mono, Poly> = FxHashMap::default();
        let mut lifted: Vec<Row> = Vec::new();
        let mut restated_count = 0;
        for (index, row) in restating.iter().chain(&rows).cloned().enumerate() {
            let mentions = |var: &Term| row.poly.atoms().any(|atom| self.term(atom).mentions(var));
            if !mentions(x) || operator.op == Op::Conditional && mentions(&operator.range[1]) {
                continue;
            }
            let mut poly = Vec::new();
            for (mono, coefficient) in &row.poly.0 {
                if !images.contains_key(mono) {
                    let body = Term::lambda(x, &self.write(&Poly::mono(mono.clone())));
                    images.insert(mono.clone(), self.poly(&operator.apply(&body))?);
                }
                poly.extend(images[mono].scaled(coefficient).0);
            }
            restated_count += usize::from(index < restating.len());
            let row = if row.relation == Op::Lt && !strictly { row.weakened() } else { row };
            let (operator, x, outside) = (operator.clone(), x.clone(), outside.clone());
            lifted.push(Row::new(row.relation, poly.into_iter().collect(), move |prover| {
                let pointwise = row.theorem(prover)?;
                prover.share(2, || prover.close_over(&mut *outside.try_borrow_mut().ok()?, &operator, &x, &pointwise))
            }));
        }
        let strangers = |context: &Context, row: &Row| {
            let mut atoms: Vec<Atom> =
                row.poly.atoms().filter(|atom| !context.distances.contains_key(&self.term(*atom))).collect();
            atoms.sort_unstable();
            atoms.dedup();
            atoms
        };
        let mut restated: Vec<Atom> = lifted[..restated_count].iter().flat_map(|row| strangers(context, row)).collect();
        // So are the length of the range, and a few operators that have a closed form.
        let closed_form = |atom: &Atom| {
            let plain = |t: &Term| {
                t.children().is_empty() || matches!(t.as_op(), Some((Op::Exp | Op::Pow, _))) && !has_op(t, Op::Apply)
            };
            let term = self.term(*atom);
            Operator::of(&term).map_or(
                term.args_of(Op::Max).is_some() || context.wide && term.args_of(Op::Div).is_some(),
                |(own, f)| {
                    stage >= SHORT && own == *operator && own.domain.is_number() && factors(&f.body()).iter().all(plain)
                },
            )
        };
        let mut simple: Vec<Atom> = Vec::new();
        lifted
            .iter()
            .flat_map(|row| strangers(context, row))
            .filter(closed_form)
            .for_each(|atom| simple.extend((!simple.contains(&atom)).then_some(atom)));
        restated.extend(simple.into_iter().take(3));
        let goal = context.grounds.iter().find(|ground| ground.distance == 0).and_then(|ground| ground.row.clone());
        let in_goal = |atom: Atom| {
            Operator::of(&self.term(atom)).is_some() && goal.iter().any(|goal| goal.poly.atoms().any(|own| own == atom))
        };
        for row in lifted.iter().filter(|row| stage >= SHORT && row.poly.atoms().any(in_goal)) {
            let new = strangers(context, row);
            if operator.op == Op::Sum {
                self.telescopes(context, operator, &new);
            }
            // An equation trades a sum of the goal for a few others.
            if row.relation == Op::Eq && stage >= LONG && new.len() <= 3 && restated.len() < 8 {
                restated.extend(new);
            }
        }
        let mut counts: FxHashMap<Atom, usize> = FxHashMap::default();
        let known = context.system.rows.iter().flat_map(|row| row.poly.atoms());
        known.chain(restated.iter().copied()).for_each(|atom| *counts.entry(atom).or_default() += 2);
        let strange: Vec<Vec<Atom>> = lifted.iter().map(|row| strangers(context, row)).collect();
        strange.iter().flatten().for_each(|atom| *counts.entry(*atom).or_default() += 1);
        // An inequality is of no use while it is the only one with some atom.
        let mut alive = vec![true; lifted.len()];
        while let Some(index) =
            (0..lifted.len()).find(|i| alive[*i] && strange[*i].iter().any(|atom| counts[atom] == 1))
        {
            alive[index] = false;
            strange[index].iter().for_each(|atom| *counts.entry(*atom).or_default() -= 1);
        }
        for (row, _) in lifted.into_iter().zip(alive).filter(|(row, alive)| *alive && !row.poly.0.is_empty()) {
            if context.first_time("row", &[Term::int(0).with(row.relation, &self.write(&row.poly))]) {
                context.system.push(row.clone());
                context.grounds.push(Ground {
                    statement: Term::int(0),
                    normal: Term::int(0),
                    row: Some(row),
                    distance: LIFTED,
                    routine: true,
                });
            }
        }
        for atom in restated {
            self.activate(context, &self.term(atom), stage);
        }
        self.spend(images.len() * 4)
    }
}
