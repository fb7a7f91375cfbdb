//! What the words for continuity, differentiability, and smoothness mean, as terms.

mod ends;

pub use ends::continue_past_the_ends;
use proofmark_term::{Op, Sort, SortError, Term};

#[derive(Clone, Debug)]
pub enum Regularity {
    Continuous,
    Differentiable,
    ContinuouslyDifferentiable,
    TwiceDifferentiable,
    TwiceContinuouslyDifferentiable,
    /// Differentiable, with a gradient that has this Lipschitz constant.
    Smooth(Term),
}

#[derive(Clone, Debug)]
pub enum Place {
    /// On the function's whole domain.
    Everywhere,
    /// On the set `λx. condition`.
    On(Term),
    At(Term),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unfit {
    /// It is not a function that could have the property.
    Sorts,
    /// The property compares several points, as smoothness does.
    NotAtAPoint,
}

impl From<SortError> for Unfit {
    fn from(_: SortError) -> Unfit {
        Unfit::Sorts
    }
}

type Result<T> = std::result::Result<T, Unfit>;

/// The statements which together say that `f` has the property. `domain` is its declared one, `λx. condition`.
///
/// At an end of the set or the domain, continuity and derivatives are from inside it.
pub fn regular(kind: &Regularity, f: &Term, domain: Option<&Term>, place: &Place) -> Result<Vec<Term>> {
    use Regularity::*;
    let (from, _) = f.sort().as_function().ok_or(Unfit::Sorts)?;
    let (set, point) = match place {
        Place::Everywhere => (domain, None),
        Place::On(set) => (Some(set), None),
        Place::At(point) => (domain, Some(point)),
    };
    if set.is_some_and(|set| *set.sort() != Sort::function(from.clone(), Sort::Bool)) {
        return Err(Unfit::Sorts);
    }
    let points = Points { set, point, sort: from };
    match kind {
        Continuous => points.local(f, |g| points.each(Op::Continuous, g)),
        Differentiable => points.local(f, |g| points.each(Op::Differentiable, g)),
        ContinuouslyDifferentiable => points.local(f, |g| points.after(1, Op::Continuous, g)),
        TwiceDifferentiable => points.local(f, |g| points.after(1, Op::Differentiable, g)),
        TwiceContinuouslyDifferentiable => points.local(f, |g| points.after(2, Op::Continuous, g)),
        _ if point.is_some() => Err(Unfit::NotAtAPoint),
        Smooth(constant) => points.local(f, |g| {
            Ok([points.each(Op::Differentiable, g)?, vec![points.lipschitz(&g.slope()?, constant)?]].concat())
        }),
    }
}

/// A variable that no claim can name. Each is bound again before its statement is returned.
fn dummy(hint: &str, sort: &Sort) -> Term {
    Term::var(format!("{hint}\0"), sort.clone())
}

fn bind(dummy: &Term, body: &Term) -> Term {
    let hint = dummy.as_var().map_or("", |name| name.split('\0').next().unwrap_or_default());
    Term::binder(hint.into(), dummy.sort().clone(), Term::lambda(dummy, body).body())
}

fn all(mut parts: Vec<Term>) -> Term {
    if parts.len() == 1 { parts.remove(0) } else { Term::op(Op::And, parts) }
}

fn for_all(dummy: &Term, guards: Vec<Term>, body: Term) -> Term {
    let body = if guards.is_empty() { body } else { all(guards).with(Op::Implies, &body) };
    bind(dummy, &body).under(Op::Forall)
}

/// Whether a set is plainly open: it is cut out by strict comparisons of the point, or its length, with constants.
fn is_open(set: &Term) -> bool {
    let is_point = |side: &Term| *side == Term::bound(0, set.domain().clone());
    let is_continuous = |side: &Term| match side.as_op() {
        Some((Op::Abs | Op::Norm, [inner])) if is_point(inner) => true,
        _ => is_point(side) || !side.uses_bound(0),
    };
    let is_strict = |part: &&Term| matches!(part.as_op(), Some((Op::Lt | Op::Gt | Op::Ne, sides)) if sides.iter().all(is_continuous));
    set.body().conjuncts().iter().all(is_strict)
}

/// The points at which a property is to hold: one point, or else all of the set, or else all of the sort.
struct Points<'a> {
    set: Option<&'a Term>,
    point: Option<&'a Term>,
    sort: &'a Sort,
}

impl Points<'_> {
    fn pair(&self) -> [Term; 2] {
        ["x", "y"].map(|hint| dummy(hint, self.sort))
    }

    fn guards(&self, x: &Term) -> Vec<Term> {
        self.set.map_or(Vec::new(), |set| set.at(x).conjuncts().into_iter().cloned().collect())
    }

    fn has_ends(&self) -> bool {
        self.set.is_some_and(|set| !is_open(set))
    }

    /// A property that looks at the points nearby. If the set has ends, it looks only at those inside.
    fn local(&self, f: &Term, property: impl Fn(&Term) -> Result<Vec<Term>>) -> Result<Vec<Term>> {
        let Some(set) = self.set.filter(|_| self.has_ends()) else { return property(f) };
        let g = dummy("g", &f.sort().widen());
        Ok(vec![Term::try_op(Op::Inside, [set.clone(), f.clone(), bind(&g, &all(property(&g)?))])?])
    }

    fn at_each(&self, statement: impl Fn(&Term) -> Result<Term>) -> Result<Term> {
        let [x, _] = self.pair();
        self.point.map_or_else(|| Ok(for_all(&x, self.guards(&x), statement(&x)?)), &statement)
    }

    /// `f` is `Continuous` or `Differentiable` at each point.
    fn each(&self, whole: Op, f: &Term) -> Result<Vec<Term>> {
        if self.set.is_none() && self.point.is_none() {
            return Ok(vec![Term::try_op(whole, [f.clone()])?]);
        }
        let local = if whole == Op::Continuous { Op::ContinuousAt } else { Op::DifferentiableAt };
        Ok(vec![self.at_each(|x| Ok(Term::try_op(local, [f.clone(), x.clone()])?))?])
    }

    /// `f` can be differentiated `order` times near each point, and the result has the property there.
    fn after(&self, order: u8, property: Op, f: &Term) -> Result<Vec<Term>> {
        if order == 0 {
            return self.each(property, f);
        }
        let mut parts = self.each(Op::Differentiable, f)?;
        if self.point.is_some() || self.has_ends() {
            let [_, y] = self.pair();
            let differentiable = bind(&y, &f.with(Op::DifferentiableAt, &y));
            parts.push(self.at_each(|x| Ok(differentiable.with(Op::Near, x)))?);
        }
        // A function from vectors to vectors has no derivative as one term, but each of its coordinates has a gradient.
        let value = f.body();
        let Some(index) = value.sort().index().filter(|_| !self.sort.is_number()) else {
            return Ok([parts, self.after(order - 1, property, &f.slope()?)?].concat());
        };
        let i = Term::var(format!("i\0{order}"), index.clone());
        let gradient = f.then(|value| value.at(&i)).slope()?;
        parts.extend(self.after(order - 1, property, &gradient)?.into_iter().map(|each| for_all(&i, Vec::new(), each)));
        Ok(parts)
    }

    fn of_both(&self, body: impl FnOnce(&Term, &Term) -> Term) -> Term {
        let [x, y] = self.pair();
        for_all(&x, self.guards(&x), for_all(&y, self.guards(&y), body(&x, &y)))
    }

    fn lipschitz(&self, f: &Term, constant: &Term) -> Result<Term> {
        let whole = Term::try_op(Op::Lipschitz, [f.clone(), constant.clone()])?;
        let bound = |x: &Term, y: &Term| (f.at(x) - f.at(y)).length().with(Op::Le, &(constant * (x - y).length()));
        Ok(if self.set.is_none() { whole } else { self.of_both(bound) })
    }
}
