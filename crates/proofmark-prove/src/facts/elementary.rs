//! Definitions, signs, squares and convex functions.

use proofmark_kernel::Operator;
use proofmark_term::{Op, Rational, Sort, Term};

use crate::algebra::{Mono, Poly, Row};
use crate::effort::{BARE, LONG, QUICK, SHORT, Stage};
use crate::prover::Prover;
use crate::search::context::{Context, Distance};
use crate::search::trigger::Slot;
use crate::shape::{any_part, is_count, walk};

impl Prover<'_> {
    /// What defines an atom.
    pub(super) fn define(&self, context: &mut Context, term: &Term, distance: Distance) -> Option<()> {
        use Op::*;
        let (op, next) = (term.as_op()?.0, distance + 1);
        if op == Sup {
            let above = self.kernel.conjunct(&self.kernel.definition(term).ok()?, 0).ok()?;
            let proved = self.share(4, || self.aside(context, |aside| self.detach(aside, &above, QUICK)));
            self.learn(context, &proved.unwrap_or(above), next)?;
        }
        if matches!(op, Div | Sqrt | Floor | Norm | Indicator) {
            self.learn_as(context, &self.kernel.definition(term).ok()?, next, matches!(op, Indicator | Div))?;
        }
        if matches!(op, Abs | Max | MaxAll | MaxRange) {
            let definition = self.kernel.definition(term).ok()?;
            self.learn(context, &self.kernel.conjunct(&definition, 0).ok()?, next)?;
            if matches!(op, Abs | Max) {
                self.learn_as(context, &self.kernel.conjunct(&definition, 1).ok()?, next, false)?;
            }
        }
        match op {
            // No set is empty, so a count is at least 1.
            SumAll if is_count(term) => {
                let ones = &term.children()[0];
                let any = ones.then(|_| Term::truth(true)).under(Choose);
                self.learn_as(context, &self.fact("single-term", &[ones.clone(), any])?, next, false)
            }
            Sum | SumAll | Integral | Expect if context.wide => self.sign_of_operator(context, term, next),
            Indicator => {
                let atom = Mono::of(self.atom(term));
                self.learn_identity(context, &Poly::mono(atom.times(&atom)), &Poly::mono(atom), next)
            }
            Derivative | Gradient | Limit => self.values_in(context, term, distance.max(1)),
            _ => None,
        }
    }

    /// The sign of a sum or the like whose terms evidently have one. Lifting finds it too, but after the quotients
    /// and logarithms that wait for it.
    fn sign_of_operator(&self, context: &mut Context, term: &Term, distance: Distance) -> Option<()> {
        let (operator, f) = Operator::of(term).filter(|_| term.sort().is_number() && context.asides == 0)?;
        let inside = |other: &Term| {
            matches!(other.as_op(), Some((Op::Div | Op::Log | Op::Sqrt | Op::Pow, _)))
                && any_part(other, &|part| part == term)
        };
        context.terms.iter().any(inside).then_some(())?;
        let x = self.fresh_for(f);
        let sign = self.limited(20_000, || {
            self.aside(context, |aside| {
                let mut inner = self.branch(aside)?;
                inner.outcomes.extend((operator.domain == Sort::Outcome).then(|| x.clone()));
                self.assume(&mut inner, &operator.covers(&x), 1)?;
                [Op::Lt, Op::Le].into_iter().find_map(|relation| {
                    let pointwise =
                        self.share(2, || self.prove(&mut inner, &Term::int(0).with(relation, &f.at(&x)), QUICK))?;
                    self.share(2, || self.close_over(aside, &operator, &x, &pointwise))
                })
            })
        })?;
        self.learn(context, &sign, distance)
    }

    /// A maximum is attained. That is worth a witness, or a split into cases, only where it is to be bounded above.
    pub(super) fn attained(&self, context: &mut Context, term: &Term, distance: Distance, stage: Stage) -> Option<()> {
        if term.args_of(Op::Sup).is_some() {
            return self.least_bound(context, term, stage);
        }
        let (op @ (Op::Abs | Op::Max | Op::MaxAll | Op::MaxRange), _) = term.as_op()? else { return None };
        let wanted = stage >= LONG || self.wants_upper_bound(context, term, stage);
        (wanted && context.first_time("attained", std::slice::from_ref(term))).then_some(())?;
        let attained = self.kernel.conjunct(&self.kernel.definition(term).ok()?, 1).ok()?;
        let normal = self.normal(attained.statement())?;
        match context.clauses.iter_mut().find(|clause| self.same(clause.theorem.statement(), &normal)) {
            Some(clause) => {
                clause.splits = true;
                Some(())
            }
            None if matches!(op, Op::Abs | Op::Max) => self.learn(context, &attained, distance + 1),
            None => self.learn(context, &attained, distance.max(1)),
        }
    }

    /// What a near fact puts below a supremum is no upper bound, so some value exceeds it.
    fn least_bound(&self, context: &mut Context, term: &Term, stage: Stage) -> Option<()> {
        let (atom, definition) = (self.atom(term), self.kernel.definition(term).ok()?);
        let rows = context
            .grounds
            .iter()
            .filter(|ground| ground.distance <= 1 && !ground.routine)
            .filter_map(|ground| ground.row.clone());
        for row in rows.filter(|row| row.relation == Op::Lt).collect::<Vec<_>>() {
            if let [rest, weight] = row.poly.in_powers_of(atom).as_slice()
                && weight.0.iter().any(|(_, c)| c.is_positive())
            {
                let bound = -self.write(rest) / self.write(weight);
                if context.first_time("least", &[term.clone(), bound.clone()]) {
                    let least = self.aside(context, |aside| {
                        self.detach(aside, &self.kernel.conjunct(&definition, 1).ok()?, stage)
                    })?;
                    self.learn(context, &self.kernel.specialize(&least, &bound).ok()?, 1)?;
                }
            }
        }
        Some(())
    }

    /// `|x|² = x²` and `‖v‖² = ⟨v, v⟩`, once something on the right is in play.
    pub(super) fn square_of_size(
        &self,
        context: &mut Context,
        term: &Term,
        distance: Distance,
        stage: Stage,
    ) -> Option<()> {
        let (op @ (Op::Abs | Op::Norm), _) = term.as_op()? else { return None };
        let (atom, square) = (Mono::of(self.atom(term)), self.poly(&(term * term))?);
        let in_play = |mono: &Mono| match op {
            Op::Norm if term.children()[0].args_of(Op::Tuple).is_none() => {
                let near = |atom: &u32| context.distance(&self.term(*atom)) <= stage;
                mono.0.iter().any(|atom| self.term(*atom).args_of(Op::SumAll).is_some() && near(atom))
            }
            _ => context.system.has(mono) && mono.degree() > 0 || stage >= SHORT && distance < stage,
        };
        let wanted = square.monos().any(in_play) || distance + 2 < stage;
        (wanted && context.first_time("square", std::slice::from_ref(term))).then_some(())?;
        self.learn_identity(context, &Poly::mono(atom.times(&atom)), &square, (distance + 1).max(stage + 1))
    }

    /// Squares and norms that the author wrote, which the normal form has multiplied out.
    pub(super) fn as_written(&self, context: &mut Context, stage: Stage) {
        for (term, distance) in context.written.clone().into_iter().filter(|(_, distance)| *distance <= stage + 1) {
            if !context.first_time("written", &[term.clone(), Term::truth(stage >= SHORT)]) {
                continue;
            }
            match term.as_op() {
                Some((Op::Pow, [base, exponent]))
                    if let Some(power @ 2..=8) = exponent.as_number().and_then(Rational::to_i64) =>
                {
                    let half = self.poly(&base.with(Op::Pow, &Term::int(power / 2))).filter(|half| half.0.len() > 1);
                    half.map(|half| self.learn_row(context, Row::square(half), distance + 1));
                }
                // One that is not in play stands squared.
                Some((Op::Norm | Op::Abs, _)) => {
                    _ = self.mention(context, &term, distance + if stage >= SHORT { 1 } else { 2 })
                }
                Some((Op::Exp | Op::Pow, _)) => _ = self.mention(context, &term, distance),
                _ => {}
            }
        }
    }

    fn is_differentiable(&self, context: &mut Context, f: &Term) -> bool {
        let Some(p) = self.normal(&f.under(Op::Differentiable)) else { return false };
        if f.as_var().is_none()
            && context.first_time("differentiable", f)
            && let Some(proof) = self.share(8, || self.prove(context, &p, QUICK))
        {
            context.known.insert(p.clone(), proof);
        }
        context.known.contains_key(&p)
    }

    /// A convex function lies above a line through each of its near points.
    pub(super) fn supporting_lines(&self, context: &mut Context, stage: Stage) -> Option<()> {
        for property in context.properties.clone() {
            let Some([f]) = property.statement().args_of(Op::Convex) else { continue };
            let smooth = self.is_differentiable(context, f);
            let name = match (smooth, f.domain().is_number()) {
                (true, true) => "convex-tangent",
                (true, false) => "convex-gradient",
                (false, true) => "convex-support",
                (false, false) => "convex-subgradient",
            };
            // `f` may be a formula, as `g(x) - μ/2 ‖x‖²` is for a strongly convex `g`.
            let (x, mut points) = (self.fresh_for(f), Vec::new());
            walk(&f.at(&x), &mut |part| {
                if let Some([g, _]) = part.args_of(Op::Apply).filter(|args| args[1] == x) {
                    points.extend(context.arguments.get(&Slot::Of(g.clone(), 0)).into_iter().flatten().cloned());
                }
            });
            for (point, distance) in points {
                if distance <= stage && context.point.as_ref().is_none_or(|x| point.mentions(x)) {
                    self.call_proving(context, name, &[f.clone(), point], distance + 1, BARE);
                }
            }
        }
        Some(())
    }
}
