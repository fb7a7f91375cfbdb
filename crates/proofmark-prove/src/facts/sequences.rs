//! The classical theorems on sequences and series that the wide search applies: to means, potentials and geometric
//! terms.

use std::rc::Rc;

use proofmark_kernel::{Polynomial, Theorem};
use proofmark_term::{Op, Sort, Term};

use super::domination::summable;
use super::limits::Use;
use super::series::partial_sums;
use crate::effort::{SHORT, Stage};
use crate::prover::Prover;
use crate::rules::RARE;
use crate::search::context::{Context, FAR};
use crate::search::schema::Schema;
use crate::shape::{factors, has_op, product};

impl Prover<'_> {
    /// `known_limit`, by the lemmas that seldom apply.
    pub(super) fn rare_limit(&self, context: &mut Context, f: &Term, n: &Term, body: &Term) -> Option<Theorem> {
        let gives_value = |instance: &Theorem| has_op(&instance.statement().children()[1], Op::Tends);
        let instances = self.instances_for(context, &f.under(Op::Converges), RARE..=RARE).into_iter();
        let (valued, others): (Vec<Theorem>, Vec<Theorem>) = instances.map(|it| it.1).partition(gives_value);
        let first_of = |context: &mut Context, all: &[Theorem]| all.iter().find_map(|it| self.last_step(context, it));
        let found = self.by_lemma(context, self.mean(f, n, body)).or_else(|| first_of(context, &valued));
        let found = found.or_else(|| match partial_sums(body, n) {
            Some((first, g)) => self.by_lemma(context, self.dominated_series(context, first, g, n)),
            None => self
                .by_lemma(context, self.scaled_limits(context, n, body))
                .or_else(|| self.by_lemma(context, self.dominated_limit(context, f, n))),
        });
        // That a monotone sequence converges, say, is of no use to an enclosing limit, which needs its value.
        found.or_else(|| (context.seeking.len() == 1).then(|| first_of(context, &others))?)
    }

    /// A sequence converges if a multiple of it is known to, as `2 aₙ` or `-aₙ`.
    fn scaled_limits(&self, context: &Context, n: &Term, body: &Term) -> Vec<Use> {
        let multiple = |schema: &Rc<Schema>| {
            let known = schema.conclusion.args_of(Op::Converges)?[0].at(n);
            let scale = factors(&known)[0].as_number().filter(|scale| !scale.is_zero())?.clone();
            let values =
                vec![Term::lambda(n, &(Term::number(scale.clone()) * body)), Term::int(1) / Term::number(scale)];
            Some(("limit-of-multiple", values))
        };
        context.schemas.iter().filter_map(multiple).filter(|_| context.seeking.len() == 1).take(3).collect()
    }

    /// Stolz–Cesàro, for a sum over something that grows.
    fn mean(&self, f: &Term, n: &Term, body: &Term) -> Option<Use> {
        let (below, above): (Vec<Term>, Vec<Term>) =
            factors(body).iter().cloned().partition(|part| part.args_of(Op::Div).is_some() && part.mentions(n));
        let (s, t) = (product(above), product(below.iter().map(|part| part.children()[1].clone())));
        (!below.is_empty() && has_op(&s, Op::Sum)).then_some(())?;
        let slope = self.cancel_terms(&(self.step(&s, n)? / self.step(&t, n)?))?;
        Some(("stolz-cesaro", [f.at(n), s, t, slope].map(|term| Term::lambda(n, &term)).into()))
    }

    /// What a term gains from `n` to `n + 1`, with the last term of each sum cut off.
    fn step(&self, term: &Term, n: &Term) -> Option<Term> {
        let next = Term::lambda(n, term).at(&(n + Term::int(1)));
        let peeled = next.rewrite(&mut |part, _| {
            let [a, b, g] = part.args_of(Op::Sum).filter(|args| part.depth() == 0 && args[1].mentions(n))? else {
                return None;
            };
            Some(Term::op(Op::Sum, [a.clone(), b - Term::int(1), g.clone()]) + g.at(b))
        });
        self.normal(&(peeled - term))
    }

    /// The constant by which the powers and exponentials in a product grow in one step, and the other factors.
    pub(super) fn ratio(&self, term: &Term, k: &Term) -> Option<(Term, Term)> {
        let growth = |part: &Term| match part.as_op()? {
            (Op::Pow, [base, exponent]) if !base.mentions(k) => Some(base.with(Op::Pow, &self.affine(exponent, k)?.0)),
            (Op::Exp, [x]) => Some(self.affine(x, k)?.0.under(Op::Exp)),
            (Op::Div, [_, x]) if x.mentions(k) => {
                Some(Term::int(1) / self.ratio(x, k).filter(|(_, rest)| !rest.mentions(k))?.0)
            }
            _ => None,
        };
        let (mut ratios, mut rest) = (Vec::new(), Vec::new());
        for part in factors(term) {
            match growth(part) {
                Some(ratio) => ratios.push(ratio),
                None => rest.push(part.clone()),
            }
        }
        Some((self.normal(&product(ratios))?, product(rest)))
    }

    /// The value of a series of geometric terms, alone or times the index.
    pub(super) fn geometric(&self, first: &Term, g: &Term, k: &Term) -> Option<Use> {
        let term = self.normal(&g.at(k))?;
        let (ratio, rest) = self.ratio(&term, k)?;
        let plain = Term::lambda(k, &product(factors(&term).iter().filter(|part| *part != k).cloned()));
        let name =
            if rest == *k { "index-times-geometric" } else { (!rest.mentions(k)).then_some("geometric-terms")? };
        Some((name, vec![plain, ratio, first.clone()]))
    }

    /// A near series is its first terms and a multiple of another, whose terms are its later ones.
    pub(super) fn shifted_series(&self, context: &mut Context, stage: Stage) -> Option<()> {
        let k = self.named("k", &Sort::Int);
        let series = |limit: &Term| {
            let sums = self.normal(&limit.children()[0].at(&k))?;
            partial_sums(&sums, &k).map(|(first, g)| (first.clone(), g.clone()))
        };
        let limits: Vec<_> =
            context.near_op(1, Op::Limit).into_iter().filter(|(limit, _)| series(limit).is_some()).collect();
        let sums = context.near_op(0, Op::Sum);
        // A series is cut where a near sum of the same terms ends.
        for ((limit, distance), (sum, _)) in limits.iter().flat_map(|limit| sums.iter().map(move |sum| (limit, sum))) {
            let ((first, f), [start, last, g]) = (series(limit)?, sum.children()) else { continue };
            if f == *g && first == *start {
                let values = [f.clone(), f, first, last + Term::int(1), Term::int(0), Term::int(1)];
                self.call_proving(context, "series-after-its-head", &values, distance + 1, SHORT);
            }
        }
        for (a, b, distance) in self.pairs(context, "shifted series", &limits, stage) {
            for ((i, f), (j, g)) in [(series(&a)?, series(&b)?), (series(&b)?, series(&a)?)] {
                let ((ratio, rest), (other, own)) = (self.ratio(&f.at(&k), &k)?, self.ratio(&g.at(&k), &k)?);
                let mut shifts = vec![Term::int(0), Term::int(1), Term::int(2)];
                shifts.extend(own.free_vars().into_iter().filter(|var| *var.sort() == Sort::Int && *var != k));
                let shift = shifts.into_iter().find(|c| self.same(&Term::lambda(&k, &rest).at(&(&k + c)), &own));
                if let Some(shift) = shift.filter(|_| ratio == other) {
                    let plain = self.same(&f.at(&(&k + &shift)), &g.at(&k));
                    let scale = if plain { Term::int(1) } else { ratio.with(Op::Pow, &shift) };
                    self.call_proving(
                        context,
                        "series-after-its-head",
                        &[f, g, i, j, shift, scale],
                        distance + 1,
                        SHORT,
                    );
                }
            }
        }
        Some(())
    }

    /// What a sequence loses at each step is summable if it has a floor, and inputs that are summable.
    pub(super) fn summed_steps(&self, context: &mut Context, schema: &Schema) -> Option<()> {
        let (k, slack) = &self.recursion(schema)?;
        let (potential, loss) = self.potential(&self.kernel.polynomial(&self.write(slack)).ok()?, k)?;
        (potential.mentions(k) && loss.mentions(k)).then_some(())?;
        // What is taken from the loss is an input, unless the loss is a square that has been multiplied out.
        let loss = Polynomial::read(&loss);
        let signs =
            |positive: bool| loss.partition(|own| loss.terms().any(|(m, c)| m == own && c.is_positive() == positive)).0;
        let splits = [(loss.clone(), Polynomial::default()), (signs(true), signs(false).negated())];
        splits
            .iter()
            .take(1 + usize::from(splits[1].1.terms().len() > 0))
            .filter(|(loss, _)| loss.terms().len() > 0)
            .find_map(|(loss, input)| {
                let (scale, common, rest) = loss.factor(|atom| !atom.mentions(k));
                let (weight, a) =
                    (Term::number(scale.abs()) * product(common), rest.scaled(&(&scale / &scale.abs())).to_term());
                let a = self.normal(&Term::lambda(k, &a))?;
                (!summable(context).iter().any(|(_, known)| self.same(known, &a))).then_some(())?;
                let values = [a.clone(), Term::lambda(k, &potential), Term::lambda(k, &input.to_term()), weight];
                let sums = self.proving(context, "summable-with-inputs", &values)?;
                self.give(
                    context,
                    &self.restate(&sums, &Term::partial_sums(&Term::int(0), &a).under(Op::Converges))?,
                    FAR,
                )
            })
    }
}
