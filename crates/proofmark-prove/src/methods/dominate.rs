//! A random variable has the moments of one that is above it in size.

use proofmark_kernel::{Polynomial, Theorem, Via};
use proofmark_term::{Kind, Op, Rational, Sort, Term};

use crate::effort::{SHORT, Stage};
use crate::methods::bound::Range;
use crate::prover::Prover;
use crate::search::context::Context;
use crate::shape::{any_part, product};

/// A power of the size, and what may be above it.
type Bound = (u8, Term);

impl Prover<'_> {
    pub fn dominated(&self, context: &mut Context, p: &Term, stage: Stage) -> Option<Theorem> {
        let (f, order) = (&p.children()[0], p.children()[1].as_number()?);
        let task = [p.clone(), Term::int(stage.into()), Term::truth(context.wide)];
        (context.first_time("dominated", &task) && context.nesting <= 5).then_some(())?;
        let x = self.fresh_for(f);
        let by = |context: &Context, (power, bound): Bound, stage: Stage| {
            let mut guarded = self.branch(context)?;
            guarded.nesting += 2;
            let via = Via::Dominated { power, by: Term::lambda(&x, &bound) };
            self.kernel.conjunct(&self.share(3, || self.by_rule(&mut guarded, p, &via, stage))?, 0).ok()
        };
        let stated = self.stated_bounds(context, f, &x, order)?;
        stated.into_iter().take(4).find_map(|bound| by(context, bound, stage)).or_else(|| {
            let mut context = context.wide.then(|| self.branch(context))??;
            let built = self.built_bounds(&mut context, &f.at(&x), &x);
            built.into_iter().find_map(|bound| by(&context, (1, bound), 2))
        })
    }

    /// Bounds from the form of an atom: constants first, then terms that have to have the moment themselves.
    fn built_bounds(&self, context: &mut Context, atom: &Term, x: &Term) -> Vec<Term> {
        let (one, (head, args)) = (Term::int(1), atom.spine());
        let mut bounds = Vec::from_iter(self.majorant(context, &Range::of(x), atom, SHORT));
        match atom.as_op() {
            Some((Op::Exp | Op::Div | Op::Pow | Op::Product | Op::ProductAll, _)) => bounds.push(one.clone()),
            Some((Op::Log, [inner])) => bounds.extend([inner.length(), inner.length() + (&one / inner).length()]),
            _ => {}
        }
        // What a hypothesis says of a function everywhere, it says of it at a random point.
        if !head.mentions(x) && args.iter().any(|arg| arg.mentions(x) && *arg != x) {
            let sides = self.compared_with(context, atom, x).unwrap_or_default();
            let sizes = sides.iter().filter(|side| !side.mentions(head)).map(Term::length);
            bounds.push(sizes.fold(one, |total, size| total + size));
        }
        bounds
    }

    /// The sides of the instances that the term calls for at an outcome.
    fn compared_with(&self, context: &Context, term: &Term, x: &Term) -> Option<Vec<Term>> {
        let mut inner = self.branch(context)?;
        (inner.outcomes, inner.nesting, inner.point) = (vec![x.clone()], context.nesting + 2, Some(x.clone()));
        let before = inner.grounds.len();
        self.mention(&mut inner, term, 0)?;
        self.share(4, || self.instantiate(&mut inner, 1, false));
        let stated = inner.grounds[before..].iter().map(|ground| &ground.statement);
        let stated = stated.chain(inner.clauses.iter().filter_map(|clause| clause.literals.last()));
        let own = self.normal(term)?;
        let has_own = |term: &Term| any_part(term, &|part| *part == own);
        // `Z - |Y| ≥ 0` compares `Y` with `Z`, though neither side does.
        let sides = stated.filter(|p| p.mentions(x)).flat_map(|p| match p.children() {
            [a, b]
                if a.sort().is_number()
                    && b.sort().is_number()
                    && let Ok(gap) = self.kernel.polynomial(&(b - a)) =>
            {
                let is_apart = |side: &Term| *side != Term::int(0) && self.normal(side).is_some_and(|it| !has_own(&it));
                let others = gap.partition(|monomial| monomial.iter().any(has_own)).1.to_term();
                if is_apart(a) || is_apart(b) { vec![a.clone(), b.clone()] } else { vec![a.clone(), b.clone(), others] }
            }
            sides => sides.to_vec(),
        });
        Some(sides.filter(|side| side.sort().is_euclidean()).collect())
    }

    fn stated_bounds(&self, context: &Context, f: &Term, x: &Term, order: &Rational) -> Option<Vec<Bound>> {
        let mut bounds: Vec<Bound> = Vec::new();
        let size = f.at(x).under(Op::Abs);
        // A power that is known to have a moment, or whatever an almost sure statement compares a part of it with.
        for schema in &context.schemas {
            let has_outcome = schema.vars.iter().any(|var| *var.sort() == Sort::Outcome);
            if let Some([g, _]) = schema.conclusion.args_of(Op::Moment).filter(|_| schema.vars.is_empty()) {
                let g = g.at(x).under(Op::Abs);
                bounds.extend(
                    [1, 2, 3, 4, 8]
                        .into_iter()
                        .find(|n| self.same(&size.with(Op::Pow, &Term::int((*n).into())), &g))
                        .map(|n| (n, g)),
                );
            } else if has_outcome
                && f.free_vars().iter().any(|var| {
                    var.sort().as_function().is_some_and(|(from, _)| *from == Sort::Outcome)
                        && schema.conclusion.mentions(var)
                })
            {
                bounds.push((0, Term::int(0)));
            }
        }
        if bounds.iter().any(|(power, _)| *power == 0) {
            bounds.retain(|(power, _)| *power > 0);
            let own = self.normal(&f.at(x))?;
            for side in &self.compared_with(context, &f.at(x), x)? {
                let other = self.normal(&side.length())?;
                let may_bound = own.args_of(Op::Exp).is_none() || !other.mentions(x);
                if may_bound
                    && !any_part(&other, &|part| {
                        *part == own
                            || part.spine().0 == own.spine().0
                                && *part != *part.spine().0
                                && part.sort().is_euclidean()
                                && part.spine().1.iter().zip(own.spine().1).all(|(a, b)| *a == b)
                    })
                    && *side != Term::int(0)
                {
                    bounds.extend([(1, side.length()), (2, side.length())]);
                }
            }
        }
        bounds.extend((!matches!(f.kind(), Kind::Var(_)) && *order == Rational::ZERO).then(|| (1, Term::int(1))));
        if bounds.len() > 1 && bounds.iter().all(|(_, bound)| !bound.mentions(x)) {
            let total =
                bounds.iter().fold(Polynomial::constant(Rational::ONE).to_term(), |total, (_, bound)| total + bound);
            bounds = vec![(1, total)];
        }
        // The exponential of a bounded term is below that of its bound.
        if let (Some([exponent]), Some((_, bound))) =
            (f.at(x).args_of(Op::Exp), bounds.first().filter(|(_, bound)| !bound.mentions(x)))
        {
            let size = |atom: &Term| if atom.mentions(x) { bound.clone() } else { atom.under(Op::Abs) };
            let terms = Polynomial::read(exponent)
                .terms()
                .map(|(monomial, c)| Term::number(c.abs()) * product(monomial.iter().map(size)))
                .collect::<Vec<_>>();
            bounds = vec![(1, Term::op(Op::Add, terms).under(Op::Exp))];
        }
        Some(bounds)
    }
}
