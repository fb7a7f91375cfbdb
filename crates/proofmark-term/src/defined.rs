//! What must hold for a term to be defined.

// A new operator must say what it needs.
#![deny(clippy::wildcard_enum_match_arm)]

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
    /// A derivative needs values on at least one side of its point.
    Room,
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

/// The condition on which `base^exponent` has a value, unless it always has one.
fn power_exists(base: &Term, exponent: &Term) -> Option<Term> {
    use Op::*;
    let zero = Term::int(0);
    if *exponent.sort() == Sort::Int {
        let is_natural = exponent.as_number().is_some_and(|power| !power.is_negative());
        return (!is_natural).then(|| zero.with(Le, exponent).with(Or, &base.with(Ne, &zero)));
    }
    let from_zero = zero.with(Le, base).with(And, &zero.with(Le, exponent));
    let whole = exponent.with(Eq, &exponent.under(Floor)).with(And, &base.with(Ne, &zero));
    Some(Term::op(Or, [zero.with(Lt, base), from_zero, whole]))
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
        if let Kind::Lambda(..) = term.kind() {
            return self.function(term, |_| None);
        }
        let Some((op, args)) = term.as_op() else { return };
        self.arguments(term, op, args);
        for (need, condition) in self.needs(op, args) {
            self.found.push(Obligation { need, term: term.clone(), condition });
        }
    }

    /// Walks each argument wherever the operator reads it.
    fn arguments(&mut self, term: &Term, op: Op, args: &[Term]) {
        use Op::*;
        match op {
            And | Implies | Or => {
                for (index, arg) in args.iter().enumerate() {
                    let before = args[..index].iter().map(|p| if op == Or { !p } else { p.clone() });
                    self.given(&Term::op(And, before.collect::<Vec<_>>()), arg);
                }
            }
            Apply => {
                self.parts(&args[0]);
                self.term(&args[1]);
            }
            If => {
                self.term(&args[0]);
                self.given(&args[0], &args[1]);
                self.given(&!&args[0], &args[2]);
            }
            Sum | Product | MinRange | MaxRange | Integral | IntegrableOn => {
                let [a, b, f] = [&args[0], &args[1], &args[2]];
                self.term(a);
                self.term(b);
                let real = *f.domain() == Sort::Real;
                self.function(f, |x| {
                    Some(if real { x.between(a, b).with(Or, &x.between(b, a)) } else { x.between(a, b) })
                });
            }
            Sup | Inf | BoundedAbove => {
                self.term(&args[0]);
                self.function(&args[1], |x| Some(args[0].at(x)));
            }
            Series => {
                self.term(&args[0]);
                self.function(&args[1], |k| Some(args[0].with(Le, k)));
            }
            Limit | Tends | Converges | Diverges => {
                self.eventually(&args[0]);
                args[1..].iter().for_each(|arg| self.term(arg));
            }
            Derivative | Gradient | DifferentiableAt | ContinuousAt | Near => {
                let [f, x] = [&args[0], &args[1]];
                self.term(x);
                self.term(&f.at(x));
                if op != ContinuousAt {
                    self.nearby(f, x, matches!(op, Derivative | Gradient).then_some(term));
                }
            }
            Inside => {
                self.term(&args[0]);
                self.term(&args[2].at(&args[1]));
            }
            Filtration => self.function(&args[0], |n| Some(Term::int(0).with(Le, n))),

            // These read all of each argument.
            Pair | First | Second | Tuple | Choose | Add | Sub | Neg | Mul | Div | Pow | Sqrt | Exp | Log | Abs
            | Floor | Min | Max | Indicator | Norm | SupNorm | OperatorNorm | Inner | MatMul | Transpose | SumAll
            | ProductAll | MinAll | MaxAll | Expect | Conditional | Probability | Variance | Events | Not | Eq | Ne
            | Le | Lt | Ge | Gt | Forall | Exists | AlmostSurely | Typical | Lipschitz | Convex | Continuous
            | Differentiable | Measurable | Moment | SubAlgebra | Natural => args.iter().for_each(|arg| self.term(arg)),
        }
    }

    /// What the operator itself asks of arguments that have values.
    fn needs(&self, op: Op, args: &[Term]) -> Vec<(Need, Term)> {
        use Op::*;
        let zero = Term::int(0);
        let integrable = |f: &Term| (Need::Integrable, f.with(Moment, &Term::int(1)));
        match op {
            Apply => match self.domains(&args[0]) {
                [Some(set), ..] => vec![(Need::InDomain, set.at(&args[1]))],
                [None, ..] | [] => vec![],
            },
            Div => vec![(Need::NonzeroDenominator, args[1].with(Ne, &zero))],
            Pow => Vec::from_iter(power_exists(&args[0], &args[1]).map(|condition| (Need::Power, condition))),
            Natural => vec![(Need::Natural, zero.with(Le, &args[0]))],
            Sqrt => vec![(Need::Root, zero.with(Le, &args[0]))],
            Log => vec![(Need::Logarithm, zero.with(Lt, &args[0]))],
            MinRange | MaxRange => vec![(Need::NonEmpty, args[0].with(Le, &args[1]))],
            Sup | Inf => {
                let f = if op == Sup { args[1].clone() } else { -&args[1] };
                vec![(Need::NonEmpty, args[0].under(Exists)), (Need::Bounded, args[0].with(BoundedAbove, &f))]
            }
            Choose => vec![(Need::NonEmpty, args[0].under(Exists))],
            Limit => vec![(Need::Convergent, args[0].under(Converges))],
            Series => vec![(Need::Convergent, Term::partial_sums(&args[0], &args[1]).under(Converges))],
            Derivative | Gradient => vec![(Need::Differentiable, Term::op(DifferentiableAt, args))],
            Integral => vec![(Need::Integrable, Term::op(IntegrableOn, args))],
            Expect => vec![integrable(&args[0])],
            Conditional => vec![integrable(&args[1])],
            Probability => vec![integrable(&args[0].then(|p| p.under(Indicator)))],
            Variance => vec![integrable(&args[0]), integrable(&args[0].then(|x| &x * &x))],

            // These always have a value. No finite sort is empty.
            Pair | First | Second | Tuple | If | Add | Sub | Neg | Mul | Exp | Abs | Floor | Min | Max | Indicator
            | Norm | SupNorm | OperatorNorm | Inner | MatMul | Transpose | Sum | Product | SumAll | ProductAll
            | MinAll | MaxAll | Events => vec![],
            // A statement is true or false.
            Not | And | Or | Implies | Eq | Ne | Le | Lt | Ge | Gt | Forall | Exists | AlmostSurely | Typical
            | Lipschitz | Convex | Continuous | Differentiable | ContinuousAt | DifferentiableAt | IntegrableOn
            | Tends | Converges | Diverges | BoundedAbove | Measurable | Moment | SubAlgebra | Filtration | Near
            | Inside => vec![],
        }
    }

    /// A function must be defined near `x`, as far as the declared domains reach. For a `derivative` they must leave
    /// room on one side: that of `f(t) + log t` at `x`, with `f` on `[a, b]`, needs `a < b`, and `t > 0` near `x`.
    fn nearby(&mut self, f: &Term, x: &Term, derivative: Option<&Term>) {
        let y = f.fresh_argument(&[self.scope.as_slice(), std::slice::from_ref(x)].concat());
        let start = self.found.len();
        self.scope.push(y.clone());
        self.term(&f.at(&y));
        self.scope.pop();
        let moving = self.found.split_off(start).into_iter().filter(|found| found.condition.mentions(&y));
        let (domains, others): (Vec<_>, Vec<_>) = moving.partition(|found| found.need == Need::InDomain);
        let inside: Vec<Term> = domains.iter().flat_map(|found| found.condition.conjuncts()).cloned().collect();
        let near = |p: &Term| Term::lambda(&y, p).with(Op::Near, x);

        // Only a hypothesis can give a declared function a derivative, and then it has one.
        let is_declared = self.declarations.iter().any(|it| it.definition.is_none() && it.var == *f.spine().0);
        if let Some(term) = derivative.filter(|_| !is_declared) {
            let (mut lows, mut highs, mut room) = (Vec::new(), Vec::new(), Vec::new());
            for condition in &inside {
                match condition.ordered() {
                    Some((low, high, _)) if *high == y && !low.mentions(&y) => lows.push(low),
                    Some((low, high, _)) if *low == y && !high.mentions(&y) => highs.push(high),
                    _ => room.push(near(condition)),
                }
            }
            room.extend(lows.iter().flat_map(|low| highs.iter().map(|high| low.with(Op::Lt, high))));
            self.found.extend(room.into_iter().map(|condition| Obligation {
                need: Need::Room,
                term: term.clone(),
                condition,
            }));
        }
        let guarded =
            |p: Term| if inside.is_empty() { p } else { Term::op(Op::And, inside.clone()).with(Op::Implies, &p) };
        self.found.extend(others.into_iter().map(|it| Obligation { condition: near(&guarded(it.condition)), ..it }));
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
