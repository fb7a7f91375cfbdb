//! Limits and series by comparison: the size of a term is bounded, atom by atom, until only sequences are left that
//! are known to vanish or to be summable.

use proofmark_kernel::Theorem;
use proofmark_term::{Op, Rational, Sort, Term};

use super::limits::Use;
use crate::algebra::{Atom, Elimination, Mono, Poly, Row};
use crate::effort::SHORT;
use crate::prover::Prover;
use crate::search::arithmetic::priced;
use crate::search::context::Context;
use crate::shape::{any_part, conjuncts, factors, is_explicit, product};

/// `size ≤ weight·known + rest`, as functions of the index.
type Bound = [Term; 3];

/// The first index and the terms, as they were written, of the series that a statement says converges.
fn series(p: &Term) -> Option<(Term, Term)> {
    let sums = p.args_of(Op::Converges)?[0].body();
    let [first, _, g] = sums.args_of(Op::Sum).filter(|_| sums.sort().is_number())? else { return None };
    (first.depth() + g.depth() == 0).then(|| (first.clone(), g.clone()))
}

/// Those of each series that is given to converge.
pub(super) fn summable(context: &Context) -> Vec<(Term, Term)> {
    context.given.iter().flat_map(|given| conjuncts(given.statement())).filter_map(|p| series(&p)).collect()
}

impl Prover<'_> {
    /// A limit, or that a series converges, with the terms kept as they are written: their parts may have no limits.
    pub fn by_comparison(&self, context: &mut Context, goal: &Term) -> Option<Theorem> {
        let n = &self.fresh("n", &Sort::Int);
        if let Some((first, g)) = series(goal) {
            return self.restate(&self.by_lemma(context, self.dominated_series(context, &first, &g, n))?, goal);
        }
        let [f, limit] = goal.args_of(Op::Tends).filter(|args| args[1].sort().is_number())? else { return None };
        let gap = if *limit == Term::int(0) { f.clone() } else { Term::lambda(n, &(f.at(n) - limit)) };
        let vanishes = self.by_lemma(context, self.dominated_limit(context, &gap, n))?;
        self.restate(&vanishes, goal).or_else(|| {
            let rule = self.fact("limit-of-the-gap", &[f.clone(), limit.clone()])?;
            self.restate(&self.kernel.detach(&rule, &vanishes).ok()?, goal)
        })
    }

    /// Ways to show that `f` tends to 0, from a bound on its size or on its square.
    pub(super) fn dominated_limit(&self, context: &Context, f: &Term, n: &Term) -> Vec<Use> {
        let limits = context.properties.iter().filter_map(|known| known.statement().args_of(Op::Tends));
        let gap = |args: &[Term]| {
            let gap = args[0].at(n) - &args[1];
            Some(if gap.sort().is_number() { gap } else { gap.sort().index().map(|_| gap.length())? })
        };
        let known: Vec<Term> = limits.filter_map(gap).chain(summable(context).iter().map(|(_, g)| g.at(n))).collect();
        let bounds = self.bounds(context, &f.at(n), n, &known, false);
        let late = self.past_every_counter(context, f);
        let lemma = |squared| if squared { "square-dominated-limit" } else { "dominated-limit" };
        bounds
            .into_iter()
            .map(|(squared, bound)| {
                (lemma(squared), [std::slice::from_ref(f), &bound, std::slice::from_ref(&late)].concat())
            })
            .collect()
    }

    /// Ways to show that the series of `g` converges.
    pub(super) fn dominated_series(&self, context: &Context, first: &Term, g: &Term, n: &Term) -> Vec<Use> {
        let given = summable(context);
        let known: Vec<Term> = given.iter().map(|(_, g)| g.at(n)).collect();
        let start =
            |h: &Term| given.iter().find(|(_, own)| self.same(own, h)).map_or(first, |(start, _)| start).clone();
        let (bounds, late) =
            (self.bounds(context, &g.at(n), n, &known, true).into_iter(), self.past_every_counter(context, g));
        let mut uses: Vec<Use> = bounds
            .map(|(_, [c, h, rest])| {
                ("dominated-series", vec![g.clone(), c, h.clone(), rest, first.clone(), start(&h), late.clone()])
            })
            .collect();
        let (explicit, unknown): (Vec<Term>, Vec<Term>) =
            factors(&self.normal(&g.at(n)).unwrap_or(g.at(n))).iter().cloned().partition(|part| is_explicit(part, n));
        // An explicit part that is summable stays so beside one that converges.
        if unknown.iter().any(|part| part.mentions(n)) && explicit.iter().any(|part| part.mentions(n)) {
            let sizes = [&unknown, &explicit].map(|parts| Term::lambda(n, &product(parts.clone())));
            let [c, b] = [sizes[0].then(|value| value.under(Op::Abs)), sizes[1].clone()];
            uses.push((
                "dominated-series",
                vec![g.clone(), c, b, g.then(|_| Term::int(0)), first.clone(), first.clone(), late],
            ));
        }
        uses
    }

    /// Bounds on the size of a value, or on its square where the flag is set. They are only guesses.
    fn bounds(&self, context: &Context, value: &Term, n: &Term, known: &[Term], series: bool) -> Vec<(bool, Bound)> {
        let search = || {
            (!is_explicit(&self.normal(value)?, n) && context.seeking.len() <= 2).then_some(())?;
            let mut inner = self.branch(context)?;
            inner.forget_goal();
            let level = self.fresh("z", &Sort::Real);
            self.assume(&mut inner, &self.past_every_counter(context, &Term::lambda(n, value)).with(Op::Le, n), 2)?;
            self.assume(&mut inner, &level.with(Op::Lt, &value.under(Op::Abs)), 0)?;
            // A function of time is compared with its start.
            if any_part(value, &|part| {
                part.args_of(Op::Apply).is_some_and(|args| *args[0].domain() == Sort::Real && args[1] == *n)
            }) {
                self.mention(&mut inner, &Term::lambda(n, value).at(&Term::int(0)), 1)?;
            }
            // A known sequence of several terms gets a name.
            let mut leads: Vec<(Mono, Term, Term)> = Vec::new();
            let mut named: Vec<(Row, usize)> = Vec::new();
            for g in known.iter().take(6) {
                self.mention(&mut inner, g, 1)?;
                let (poly, name) = (self.poly(g)?, self.fresh("g", &Sort::Real));
                let lead = if let [(mono, scale)] = &poly.0[..] {
                    (mono.clone(), g / Term::number(scale.clone()), g.clone())
                } else {
                    let lead = Mono::of(self.atom(&name));
                    named.push((Row::new(Op::Eq, poly.minus(&Poly::mono(lead.clone())), |_| None), 0));
                    (lead, g.clone(), g.clone())
                };
                leads.push(lead);
            }
            self.share(2, || self.saturate(&mut inner, SHORT));
            let rows = inner.grounds.iter().filter(|ground| ground.distance > 0);
            let rows = rows.filter_map(|ground| Some((ground.row.clone()?, ground.distance))).collect();
            // A maximum is below the sum of its items, if they are not negative.
            for (largest, _) in inner.near_op(0, Op::Max) {
                named.push((
                    Row::new(Op::Le, self.poly(&(Term::op(Op::Add, largest.children()) - &largest))?, |_| None),
                    0,
                ));
            }
            let size = self.size(value)?;
            let level = self.atom(&level);
            let goal = |power: Poly| Row::new(Op::Lt, power.minus(&Poly::mono(Mono::of(level))), |_| None);
            let mut elimination = Elimination::new(self, [named, priced(rows)].concat());
            let tame = |atom: Atom| {
                let term = self.term(atom);
                let bare = term.args_of(Op::Abs).map_or(atom, |inside| self.atom(&inside[0]));
                is_explicit(&term, n) || leads.iter().any(|(lead, ..)| lead.power(atom) + lead.power(bare) > 0)
            };
            let mut found: Vec<(bool, Bound)> = Vec::new();
            for squared in [false, true].into_iter().filter(|squared| !squared || !series) {
                let goals = vec![goal(if squared { size.times(&size) } else { size.clone() })];
                self.share(2, || {
                    elimination.search(goals, &tame, &mut |_, remainder| {
                        remainder.poly.atoms().all(tame).then_some(())?;
                        let bound = self.read_bound(&remainder.poly, level, n, &leads)?;
                        found.extend((!found.iter().any(|(_, other)| *other == bound)).then_some((squared, bound)));
                        (found.len() >= 2 + usize::from(squared)).then_some(())
                    })
                });
            }
            Some(found)
        };
        self.share(2, search).unwrap_or_default()
    }

    /// The size of a number, with a square as it was written left as two factors.
    fn size(&self, value: &Term) -> Option<Poly> {
        match value.args_of(Op::Pow) {
            Some([base, exponent]) if *exponent == Term::int(2) => self.size(base).map(|size| size.times(&size)),
            _ => self.poly(&value.under(Op::Abs)),
        }
    }

    /// What `0 < remainder` says that the level is below, if each of its terms varies. A known sequence is given by its
    /// monomial, what that stands for, and the sequence itself.
    fn read_bound(&self, remainder: &Poly, level: Atom, n: &Term, known: &[(Mono, Term, Term)]) -> Option<Bound> {
        let [above, scale] = &remainder.in_powers_of(level)[..] else { return None };
        let is_known = |mono: &Mono| known.iter().any(|(lead, ..)| mono.over(lead).is_some());
        // The normal form writes the square of a size without it, which may hide a known sequence or show one.
        let forms = [above.over(&scale.negated()), self.poly(&-(self.write(above) / self.write(scale)))];
        let passes = |bound: &&Poly, explicit: bool| {
            bound.monos().all(|mono| is_known(mono) || explicit && self.write(&Poly::mono(mono.clone())).mentions(n))
        };
        let bound =
            [false, true].iter().find_map(|explicit| forms.iter().flatten().find(|bound| passes(bound, *explicit)))?;
        let names =
            known.iter().map(|(lead, value, _)| (self.write(&Poly::term(lead.clone(), Rational::ONE)), value.clone()));
        let names: Vec<(Term, Term)> = names.filter(|(name, _)| name.as_var().is_some()).collect();
        let parts = match known.iter().find(|(lead, ..)| !bound.quotient(lead).0.is_empty()) {
            Some((lead, value, g)) => {
                let weight = bound.quotient(lead);
                let rest = bound.minus(&weight.times(&Poly::mono(lead.clone())));
                let share = self.poly(value)?.over(&self.poly(g)?)?;
                [self.write(&weight.times(&share)), g.clone(), self.write(&rest)]
            }
            None => [Term::int(0), Term::int(0), self.write(bound)],
        };
        Some(parts.map(|part| Term::lambda(n, &part.substitute(&names))))
    }
}
