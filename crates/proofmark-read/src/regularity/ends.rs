//! A function that is continuous or differentiable from inside a set can be continued past the ends of the set, so as
//! to be so from both sides. A claim that cannot tell the two apart may as well speak of the continuation, and then
//! `f'(0)` is the one-sided derivative of a function on `[0, 1]`.

use proofmark_term::claim::Claim;
use proofmark_term::{Kind, Op, Sort, Term};

/// Makes two-sided each hypothesis on a variable's regularity from inside a set, where that loses no generality.
///
/// This never touches a step, a defined function or a denial: their values outside the set cannot be chosen.
pub fn continue_past_the_ends(claim: &mut Claim) {
    let continued: Vec<Term> = claim.hypotheses.iter().map(|it| continued(claim, &it.term, true)).collect();
    claim.hypotheses.iter_mut().zip(continued).for_each(|(hypothesis, term)| hypothesis.term = term);
}

/// `is_whole` says that no "for all" or premise stands round the statement.
fn continued(claim: &Claim, statement: &Term, is_whole: bool) -> Term {
    match statement.as_op() {
        Some((Op::And, parts)) => {
            Term::op(Op::And, parts.iter().map(|part| continued(claim, part, is_whole)).collect::<Vec<_>>())
        }
        Some((Op::Implies, [premise, rest])) => premise.with(Op::Implies, &continued(claim, rest, false)),
        Some((op @ (Op::Forall | Op::AlmostSurely), [f])) => f.then(|body| continued(claim, &body, false)).under(op),
        Some((Op::Inside, [set, f, property]))
            if has_domain(claim, f, set) || is_whole && is_read_only_inside(claim, f, set) =>
        {
            property.at(f)
        }
        _ => statement.clone(),
    }
}

/// Whether `f` is a variable of the claim, perhaps with its first arguments given, and the set is its domain.
fn has_domain(claim: &Claim, f: &Term, set: &Term) -> bool {
    let f = shortened(f);
    let (head, given) = f.spine();
    let declared = claim.declarations.iter().find(|it| it.definition.is_none() && it.var == *head);
    declared
        .and_then(|it| it.domain.get(given.len())?.as_ref())
        .is_some_and(|domain| domain.body().conjuncts() == set.body().conjuncts())
}

/// `λx. g(x)` as `g`.
fn shortened(f: &Term) -> Term {
    match f.body().args_of(Op::Apply) {
        Some([g, x]) if matches!(x.kind(), Kind::Bound(0)) && !g.uses_bound(0) => g.instantiate(&Term::int(0)),
        _ => f.clone(),
    }
}

/// Whether `f` is a variable, and the claim reads it at only finitely many points outside the set. The continuation
/// needs to change `f` only very near the ends, and can keep clear of those points.
fn is_read_only_inside(claim: &Claim, f: &Term, set: &Term) -> bool {
    let is_variable = claim.variables().any(|var| var == f);
    let set = &claim.unfold(set);
    let reader = Reads { f, set };
    let statements = claim.hypotheses.iter().chain(claim.steps()).map(|it| claim.unfold(&it.term));
    let domains = claim.declarations.iter().flat_map(|it| it.domain.iter().flatten()).map(|it| claim.unfold(it));
    let assumed = claim.hypotheses.iter().flat_map(|it| it.term.conjuncts());
    let known: Vec<Term> = assumed.filter(|p| p.ordered().is_some()).map(|p| claim.unfold(p)).collect();
    is_variable && !set.mentions(f) && statements.chain(domains).all(|term| reader.stays_inside(&term, &known))
}

struct Reads<'a> {
    f: &'a Term,
    set: &'a Term,
}

impl Reads<'_> {
    /// `known` is what the guards round the term say.
    fn stays_inside(&self, term: &Term, known: &[Term]) -> bool {
        use Op::*;
        let all = |terms: &[Term]| terms.iter().all(|term| self.stays_inside(term, known));
        let under = |f: &Term, guard: Term| {
            let known = known.iter().map(|p| p.lift(1)).chain(guard.conjuncts().into_iter().cloned());
            self.stays_inside(&f.body(), &known.collect::<Vec<_>>())
        };
        match term.as_op() {
            _ if !term.mentions(self.f) => true,
            Some((Inside, [set, f, _])) if f == self.f && *set == *self.set => true,
            Some((Apply | Derivative | Gradient, [f, x])) if self.is_f_or_slope(f) => {
                self.stays_inside(x, known) && (x.depth() == 0 || self.contains(x, known, false))
            }
            Some((ContinuousAt | DifferentiableAt, [f, x])) if self.is_f_or_slope(f) => {
                self.stays_inside(x, known) && self.contains(x, known, true)
            }
            // These look at the points round their own, whatever is known of that.
            Some((Derivative | Gradient | ContinuousAt | DifferentiableAt | Near | Inside, _)) => false,
            Some((Implies, [premise, rest])) => {
                let more = known.iter().chain(premise.conjuncts()).cloned().collect::<Vec<_>>();
                self.stays_inside(premise, known) && self.stays_inside(rest, &more)
            }
            Some((And, parts)) => (0..parts.len()).all(|index| {
                let more = known.iter().chain(parts[..index].iter().flat_map(Term::conjuncts)).cloned();
                self.stays_inside(&parts[index], &more.collect::<Vec<_>>())
            }),
            Some((Sup | Inf | BoundedAbove, [set, f])) => self.stays_inside(set, known) && under(f, set.body()),
            Some((Integral | IntegrableOn, [a, b, f])) => {
                let guard = if self.spans(a, b, known) { self.set.body() } else { Term::truth(true) };
                all(&[a.clone(), b.clone()]) && under(f, guard)
            }
            Some((_, args)) => all(args),
            None => matches!(term.kind(), Kind::Lambda(..)) && under(term, Term::truth(true)),
        }
    }

    fn is_f_or_slope(&self, g: &Term) -> bool {
        let first = self.f.slope().ok();
        let second = first.as_ref().and_then(|slope| slope.slope().ok());
        shortened(g) == *self.f || [first, second].contains(&Some(g.clone()))
    }

    /// Whether the set is an interval that has all of the one between `a` and `b`, or is empty.
    fn spans(&self, a: &Term, b: &Term, known: &[Term]) -> bool {
        let (x, body) = (Term::bound(0, Sort::Real), self.set.body());
        let (mut lows, mut highs) = (Vec::new(), Vec::new());
        for bound in body.conjuncts() {
            match bound.ordered() {
                Some((low, high, _)) if *high == x && low.depth() == 0 => lows.push(low),
                Some((low, high, _)) if *low == x && high.depth() == 0 => highs.push(high),
                _ => return false,
            }
        }
        let in_order = lows.iter().flat_map(|low| highs.iter().map(|high| low.with(Op::Le, high)));
        let known: Vec<Term> = known.iter().cloned().chain(in_order).collect();
        *self.set.domain() == Sort::Real && self.contains(a, &known, false) && self.contains(b, &known, false)
    }

    /// Whether each bound of the set is among what is known of `x`; for the `interior`, as a strict one.
    fn contains(&self, x: &Term, known: &[Term], interior: bool) -> bool {
        let is_known = |bound: &&Term| {
            let Some((low, high, strict)) = bound.ordered() else { return !interior && known.contains(bound) };
            let is_plain = [low, high].contains(&x);
            let is_enough = |is_strict: bool| is_strict || !strict && !interior;
            let by_value = match low.as_number().zip(high.as_number()) {
                Some((low, high)) => low <= high && is_enough(low < high),
                None => low == high && is_enough(false),
            };
            let gives = |(a, b, is_strict)| (a, b) == (low, high) && is_enough(is_strict);
            (is_plain || !interior) && (by_value || known.iter().filter_map(Term::ordered).any(gives))
        };
        self.set.at(x).conjuncts().iter().all(is_known)
    }
}
