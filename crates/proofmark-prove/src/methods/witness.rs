//! Finding the value that a "there exists" asks for.

use proofmark_kernel::Theorem;
use proofmark_term::{Op, Sort, Term};

use crate::claim::matching::{Match, Matcher};
use crate::effort::{QUICK, SHORT, Stage};
use crate::methods::eventually::slacks;
use crate::prover::Prover;
use crate::search::context::{Context, FAR};
use crate::shape::{any_part, conjuncts, indexes, view, walk};

impl Prover<'_> {
    pub fn find_witness(&self, context: &Context, goal: &Term, stage: Stage) -> Option<Theorem> {
        let mut context = self.branch(context)?;
        // Facts that hold almost surely, or under conditions, may be the ones that give a witness.
        self.share(4, || self.saturate(&mut context, QUICK));
        self.match_goal(&mut context, goal);
        if let Some(known) = self.evident(&mut context, goal, 0) {
            return Some(known);
        }
        let f = &goal.children()[0];
        if let Some(chosen) = self.share(2, || self.by_choice(&mut context, goal, stage)) {
            return Some(chosen);
        }
        let has_limit = context.properties.iter().any(|known| known.statement().args_of(Op::Tends).is_some());
        if *f.domain() == Sort::Int && has_limit && context.seeking.is_empty() {
            self.share(4, || self.eventual_signs(&mut context, f));
        }
        let witnesses = self.witnesses(&context, f)?;
        self.try_witnesses(&mut context, goal, &witnesses, stage.min(SHORT))
            .or_else(|| (stage >= SHORT).then(|| self.by_bound(&context, goal, SHORT))?)
    }

    pub fn try_witnesses(&self, context: &mut Context, goal: &Term, all: &[Term], stage: Stage) -> Option<Theorem> {
        all.iter().take(10).find_map(|witness| {
            let proof = self.share(3, || self.prove(context, &goal.children()[0].at(witness), stage))?;
            self.witnessed(goal, witness, &proof)
        })
    }

    /// The values of this sort that known statements say exist.
    pub fn chosen(&self, context: &Context, sort: &Sort) -> Vec<Term> {
        let exist = context.known.values().filter_map(|known| known.statement().args_of(Op::Exists));
        let mut values: Vec<Term> = exist.filter(|f| f[0].domain() == sort).map(|f| f[0].under(Op::Choose)).collect();
        values.sort();
        values
    }

    /// Half of a known witness, a known function plus 1, the middle between two bounds, or the place of an extreme.
    pub fn nearby_witnesses(&self, context: &mut Context, f: &Term) -> Vec<Term> {
        let (x, known, two) = (self.fresh_for(f), self.chosen(context, f.domain()), Term::int(2));
        match x.sort() {
            Sort::Real => {
                let roots: Vec<Term> = slacks(&f.at(&x)).iter().filter_map(|slack| self.solve_for(slack, &x)).collect();
                let middles = roots.windows(2).map(|ends| (&ends[0] + &ends[1]) / &two);
                middles.chain(known.iter().map(|value| value / &two)).collect()
            }
            Sort::Function(_, to) if to.is_number() => {
                known.iter().map(|g| g.then(|value| value + Term::int(1))).collect()
            }
            sort if sort.is_finite() => self.extremes(context, &f.at(&x), &x),
            _ => Vec::new(),
        }
    }

    /// `∃f. ∀x. p(x, f(x))`, from `∀x. ∃y. p(x, y)`.
    fn by_choice(&self, context: &mut Context, goal: &Term, stage: Stage) -> Option<Theorem> {
        let f = self.fresh_for(&goal.children()[0]);
        let (from, to) = f.sort().as_function()?;
        let (x, y) = (self.fresh("x", from), self.fresh("y", to));
        let at_point = |part: &Term| Some(part.args_of(Op::Forall).filter(|each| each[0].domain() == from)?[0].at(&x));
        let parts = conjuncts(&goal.children()[0].at(&f)).iter().map(at_point).collect::<Option<Vec<_>>>()?;
        let value = f.at(&x);
        let property = Term::op(Op::And, parts.clone()).rewrite(&mut |part, _| (*part == value).then(|| y.clone()));
        (!property.mentions(&f)).then_some(())?;
        // Where the parts share a guard, any value will do outside it.
        let guard = parts[0].args_of(Op::Implies).map(|sides| sides[0].clone()).filter(|guard| !guard.mentions(&f));
        let guard = guard
            .filter(|guard| parts.iter().all(|part| part.args_of(Op::Implies).is_some_and(|sides| sides[0] == *guard)));
        let unguarded = |part: &Term| if guard.is_some() { part.children()[1].clone() } else { part.clone() };
        let exists =
            Term::exists(&y, &Term::op(Op::And, property.children().iter().map(unguarded).collect::<Vec<_>>()));
        let condition = guard.clone().unwrap_or(Term::truth(true));
        let mut inner = self.branch(context)?;
        self.assume(&mut inner, &condition, 1)?;
        let chosen =
            self.kernel.choose(&self.restate(&self.prove(&mut inner, &view(&exists), stage)?, &exists)?).ok()?;
        let each = (0..parts.len()).map(|index| {
            self.kernel
                .generalize(&x, &self.kernel.discharge(&condition, &self.kernel.conjunct(&chosen, index).ok()?).ok()?)
                .ok()
        });
        let all = self.kernel.conjoin(&each.collect::<Option<Vec<_>>>()?).ok()?;
        self.witnessed(goal, &Term::lambda(&x, &exists.children()[0].under(Op::Choose)), &all)
    }

    /// Values that make a part of the statement a known one, witnesses of known statements, and bounds on the value.
    fn witnesses(&self, context: &Context, f: &Term) -> Option<Vec<Term>> {
        let vars = [self.fresh_for(f)];
        let (x, matcher) = (&vars[0], Matcher { prover: self, vars: &vars });
        let (body, mut ranked) = (f.at(x), Vec::new());
        let mut known: Vec<&Theorem> = context.known.values().collect();
        known.sort_by_key(|theorem| theorem.statement());
        for theorem in &known {
            if let Some([other]) =
                theorem.statement().args_of(Op::Exists).filter(|other| other[0].domain().fits(x.sort()))
            {
                let likeness = matcher.extend(&Match::new(&vars), &body, &other.at(&self.fresh_for(other))).misses;
                ranked.push((likeness, other.under(Op::Choose)));
                ranked.extend(x.sort().is_number().then(|| (likeness + 4, other.under(Op::Choose) + Term::int(1))));
            }
        }
        for part in conjuncts(&body).iter().map(view).filter(|part| part.mentions(x)) {
            match part.as_op() {
                Some((op @ (Op::Eq | Op::Le | Op::Lt), [a, b])) if a.sort().is_number() && x.sort().is_number() => {
                    let gap = if op == Op::Lt { Term::int(1) } else { Term::int(0) };
                    let value = self.solve(&(b - a), x, &gap).or_else(|| self.solve_for(&(b - a - &gap), x));
                    ranked.extend(value.map(|value| (if op == Op::Eq { 0 } else { 5 }, value)));
                    if *x.sort() == Sort::Int && !any_part(&part, &|term| indexes(term) && term.mentions(x)) {
                        let real = self.fresh("x", &Sort::Real);
                        let root = self.solve_for(&(b - a).substitute(&[(x.clone(), real.clone())]), &real);
                        ranked.extend(root.map(|root| (4, above(root))));
                    }
                }
                Some((Op::Tends, [f, limit])) if limit == x => ranked.push((0, f.under(Op::Limit))),
                Some((Op::Eq, [a, b] | [b, a])) if a == x && !b.mentions(x) => ranked.push((0, b.clone())),
                _ => {}
            }
            ranked.extend(self.stated_formula(&part, x).map(|value| (0, value)));
            if part.args_of(Op::Forall).is_some() && *x.sort() == Sort::Real {
                ranked.extend(
                    self.stated_bound(context, &part)
                        .into_iter()
                        .flat_map(|bound| [(6, bound.clone()), (6, -&bound), (7, &bound * &bound)]),
                );
            }
            // "From some index on": past the root of what is compared.
            if let Some([onwards]) =
                part.args_of(Op::Forall).filter(|f| *f[0].domain() == Sort::Int && *x.sort() == Sort::Int)
            {
                let (n, real) = (self.fresh_for(onwards), self.fresh("n", &Sort::Real));
                let named = context
                    .given
                    .iter()
                    .flat_map(|given| given.statement().free_vars())
                    .filter(|var| *var.sort() == Sort::Int);
                ranked.extend(named.take(3).map(|start| (9, start.under(Op::Abs))));
                walk(&onwards.at(&n), &mut |term| match term.as_op() {
                    Some((Op::Ne | Op::Lt | Op::Le | Op::Gt | Op::Ge, [a, b]))
                        if !any_part(term, &indexes) && !term.mentions(x) =>
                    {
                        let root = self.solve_for(&(a - b).substitute(&[(n.clone(), real.clone())]), &real);
                        ranked.extend(root.map(|root| (8, above(root))));
                    }
                    _ => {}
                });
            }
            for theorem in known.iter().filter(|_| part.size() > 3) {
                let found = matcher.extend(&Match::new(&vars), &part, theorem.statement());
                ranked.extend(
                    found.values[0].clone().filter(|_| found.misses <= 2).map(|value| (found.misses + 1, value)),
                );
            }
        }
        let near = context
            .near(FAR - 1, |term| term.sort().fits(x.sort()) && (term.as_var().is_some() || x.sort().is_finite()));
        ranked.extend(near.into_iter().map(|(term, _)| (8, term)));
        ranked.extend(f.free_vars().into_iter().filter(|var| var.sort().fits(x.sort())).map(|var| (8, var)));
        ranked.extend([Term::int(0), Term::int(1)].into_iter().map(|numeral| (7, numeral)));
        ranked.retain(|(_, value)| value.sort().fits(x.sort()) && !value.mentions(x));
        ranked.sort_by_key(|(rank, _)| *rank);
        let mut witnesses: Vec<Term> = Vec::new();
        ranked.into_iter().for_each(|(_, value)| witnesses.extend((!witnesses.contains(&value)).then_some(value)));
        self.spend(1).map(|()| witnesses)
    }

    /// The function that a statement gives by a formula: `f(k) = k²` for all `k`, or `W = E[V | 𝒢]` almost surely.
    fn stated_formula(&self, p: &Term, f: &Term) -> Option<Term> {
        match p.as_op()? {
            (Op::Forall | Op::AlmostSurely, [each]) if f.sort().as_function()?.0 == each.domain() => {
                let k = self.fresh_for(each);
                Some(Term::lambda(&k, &self.stated_formula(&each.at(&k), &f.at(&k))?))
            }
            (Op::Implies, [_, rest]) => self.stated_formula(rest, f),
            (Op::Eq, [own, value] | [value, own]) if own == f => Some(value.clone()),
            _ => None,
        }
    }

    /// The sizes of the fixed bounds that the hypotheses put on the functions of a statement, added up.
    pub fn stated_bound(&self, context: &Context, p: &Term) -> Option<Term> {
        let mut bounds: Vec<Term> = Vec::new();
        for schema in &context.schemas {
            let Some((Op::Le | Op::Lt, sides)) = schema.conclusion.as_op() else { continue };
            let is_fixed = |side: &&Term| !schema.vars.iter().any(|var| side.mentions(var));
            if schema.conclusion.free_vars().iter().any(|var| var.sort().as_function().is_some() && p.mentions(var)) {
                bounds.extend(sides.iter().filter(is_fixed).map(|side| side.under(Op::Abs)));
            }
        }
        (!bounds.is_empty()).then(|| Term::op(Op::Add, bounds))
    }

    /// The root of a term that is linear in `x`.
    pub fn solve_for(&self, term: &Term, x: &Term) -> Option<Term> {
        let (slope, offset) = self.affine(term, x)?;
        Some(-offset / slope)
    }
}

/// A natural number above the term.
fn above(term: Term) -> Term {
    (term.under(Op::Floor) + Term::int(1)).with(Op::Max, &Term::int(0))
}
