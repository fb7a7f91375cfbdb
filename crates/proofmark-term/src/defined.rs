//! What must hold for a term to be defined.

use crate::claim::Declaration;
use crate::{Kind, Op, Sort, Term};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    NonzeroDenominator,
    Power,
    Root,
    Logarithm,
    InDomain,
    Natural,
    NonEmpty,
    Bounded,
    Convergent,
    Differentiable,
    Integrable,
}

#[derive(Clone, Debug)]
pub struct Obligation {
    pub need: Need,
    /// The subterm that asks for it. Variables bound around it appear under their own names.
    pub term: Term,
    /// A statement in the free variables of the whole term.
    pub condition: Term,
}

/// The obligations of a term, inner ones first. `declarations` gives the domains of functions.
/// The later parts of a conjunction or implication may rely on the earlier ones.
pub fn obligations(term: &Term, declarations: &[Declaration]) -> Vec<Obligation> {
    // A domain may mention variables that the term does not, and no binder may capture them.
    let domains = declarations.iter().flat_map(|declared| declared.domain.iter().flatten());
    let mut walk = Walk { declarations, scope: domains.chain([term]).cloned().collect(), found: Vec::new() };
    walk.term(term);
    walk.found
}

struct Walk<'a> {
    declarations: &'a [Declaration],
    scope: Vec<Term>,
    found: Vec<Obligation>,
}

impl Walk<'_> {
    /// A function that is used as a whole, as in `f = g`, must be defined everywhere.
    fn term(&mut self, term: &Term) {
        if self.domains(term).iter().any(Option::is_some) { self.function(term, |_| None) } else { self.parts(term) }
    }

    fn parts(&mut self, term: &Term) {
        use Op::*;
        if let Kind::Lambda(..) = term.kind() {
            return self.function(term, |_| None);
        }
        let Some((op, args)) = term.as_op() else { return };
        let zero = Term::int(0);
        match (op, args) {
            (And | Implies | Or, _) => {
                for (index, arg) in args.iter().enumerate() {
                    let before = args[..index].iter().map(|p| if op == Or { !p } else { p.clone() });
                    self.given(&Term::op(And, before.collect::<Vec<_>>()), arg);
                }
            }
            (Apply, [f, x]) => {
                self.parts(f);
                self.term(x);
            }
            (If, [condition, yes, no]) => {
                self.term(condition);
                self.given(condition, yes);
                self.given(&!condition, no);
            }
            (Sum | Product | MinRange | MaxRange | Integral | IntegrableOn, [a, b, f]) => {
                self.term(a);
                self.term(b);
                let real = *f.domain() == Sort::Real;
                self.function(f, |x| {
                    Some(if real { x.between(a, b).with(Or, &x.between(b, a)) } else { x.between(a, b) })
                });
            }
            (Sup | Inf | BoundedAbove, [set, f]) => {
                self.term(set);
                self.function(f, |x| Some(set.at(x)));
            }
            (Series, [first, f]) => {
                self.term(first);
                self.function(f, |k| Some(first.with(Le, k)));
            }
            (Limit | Tends | Converges | Diverges, [f, rest @ ..]) => {
                self.eventually(f);
                rest.iter().for_each(|arg| self.term(arg));
            }
            (Derivative | Gradient | ContinuousAt | DifferentiableAt, [f, x]) => {
                self.term(x);
                self.term(&f.at(x));
            }
            (Filtration, [f]) => self.function(f, |n| Some(zero.with(Le, n))),
            _ => args.iter().for_each(|arg| self.term(arg)),
        }
        let integrable = |f: Term| (Need::Integrable, f.with(Moment, &Term::int(1)));
        let needs = match (op, args) {
            (Apply, [f, x]) if let [Some(set), ..] = self.domains(f) => vec![(Need::InDomain, set.at(x))],
            (Div, [_, b]) => vec![(Need::NonzeroDenominator, b.with(Ne, &zero))],
            (Pow, [b, e]) if *e.sort() == Sort::Int => match e.as_number() {
                Some(power) if !power.is_negative() => vec![],
                _ => vec![(Need::Power, zero.with(Le, e).with(Or, &b.with(Ne, &zero)))],
            },
            (Pow, [b, e]) => {
                let from_zero = zero.with(Le, b).with(And, &zero.with(Le, e));
                let whole = e.with(Eq, &e.under(Floor)).with(And, &b.with(Ne, &zero));
                vec![(Need::Power, Term::op(Or, [zero.with(Lt, b), from_zero, whole]))]
            }
            (Natural, [n]) => vec![(Need::Natural, zero.with(Le, n))],
            (Sqrt, [x]) => vec![(Need::Root, zero.with(Le, x))],
            (Log, [x]) => vec![(Need::Logarithm, zero.with(Lt, x))],
            (MinRange | MaxRange, [a, b, _]) => vec![(Need::NonEmpty, a.with(Le, b))],
            (Sup | Inf, [set, f]) => {
                let f = if op == Sup { f.clone() } else { -f };
                vec![(Need::NonEmpty, set.under(Exists)), (Need::Bounded, set.with(BoundedAbove, &f))]
            }
            (Choose, [set]) => vec![(Need::NonEmpty, set.under(Exists))],
            (Limit, [f]) => vec![(Need::Convergent, f.under(Converges))],
            (Series, [first, f]) => vec![(Need::Convergent, Term::partial_sums(first, f).under(Converges))],
            (Derivative | Gradient, [f, x]) => vec![(Need::Differentiable, f.with(DifferentiableAt, x))],
            (Integral, _) => vec![(Need::Integrable, Term::op(IntegrableOn, args))],
            (Expect, [f]) | (Conditional, [_, f, _]) => vec![integrable(f.clone())],
            (Probability, [event]) => vec![integrable(event.then(|p| p.under(Indicator)))],
            (Variance, [f]) => vec![integrable(f.clone()), integrable(f.then(|x| &x * &x))],
            _ => vec![],
        };
        self.found.extend(needs.into_iter().map(|(need, condition)| Obligation {
            need,
            term: term.clone(),
            condition,
        }));
    }

    /// The declared domains of the arguments that a function has yet to be given.
    fn domains(&self, f: &Term) -> &[Option<Term>] {
        match f.args_of(Op::Apply) {
            Some([g, _]) => self.domains(g).get(1..).unwrap_or_default(),
            _ => self.declarations.iter().find(|declared| declared.var == *f).map_or(&[], |declared| &declared.domain),
        }
    }

    /// Walks a term, and changes the conditions that this finds.
    fn within(&mut self, walk: impl FnOnce(&mut Self), change: impl Fn(&Term) -> Term) {
        let start = self.found.len();
        walk(self);
        self.found[start..].iter_mut().for_each(|found| found.condition = change(&found.condition));
    }

    fn given(&mut self, premise: &Term, term: &Term) {
        let trivial = *premise == Term::truth(true);
        self.within(|walk| walk.term(term), |p| if trivial { p.clone() } else { premise.with(Op::Implies, p) });
    }

    /// A function must be defined wherever the guard holds; a function of the outcome, almost surely.
    fn function(&mut self, f: &Term, guard: impl FnOnce(&Term) -> Option<Term>) {
        let x = f.fresh_argument(&self.scope);
        let guard = guard(&x).unwrap_or(Term::truth(true));
        let all = if *x.sort() == Sort::Outcome { Op::AlmostSurely } else { Op::Forall };
        self.scope.push(x.clone());
        let close = |p: &Term| if p.mentions(&x) { Term::lambda(&x, p).under(all) } else { p.clone() };
        self.within(|walk| walk.given(&guard, &f.at(&x)), close);
        self.scope.pop();
    }

    /// A sequence under a limit must be defined from some index on.
    fn eventually(&mut self, f: &Term) {
        let start = Term::binder("N".into(), Sort::Int, Term::int(0)).fresh_argument(&self.scope);
        self.scope.push(start.clone());
        self.within(|walk| walk.function(f, |n| Some(start.with(Op::Le, n))), |p| Term::exists(&start, p));
        self.scope.pop();
    }
}
