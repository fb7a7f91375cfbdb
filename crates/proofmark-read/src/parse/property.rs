//! What each property says of a term.

use proofmark_term::{Op, Rational, Sort, Term};

use super::adjectives::Adjective::*;
use super::adjectives::{Property, is_function};
use super::arithmetic::Value;
use super::define::natural;
use super::sets::usual_name;
use super::{Parser, Run, all, apply, bind, describe, for_all, is_sequence, mixed, of_outcome};
use crate::error::Result;
use crate::lex::Kind;

pub(super) fn half() -> Term {
    Term::number(Rational::new(1, 2))
}

/// Refuses "measurable" or "integrable" of a function of a real or vector argument that is not said to be random.
pub(super) fn refuse_measure(x: &Term, property: &Property) -> Result<()> {
    match property.is_of_measure() && x.sort().as_function().is_some_and(|(from, _)| !from.is_countable()) {
        true => Err(property
            .run
            .error("this word is for random variables, and not for a function of a real or vector argument")
            .hint(
                "write \"continuous\" or \"integrable between $a$ and $b$\"; or name a random process with a capital",
            )),
        false => Ok(()),
    }
}

impl Parser<'_> {
    /// A variable for a function's next argument, and that it is in the domain. A sequence starts at 0.
    pub(super) fn argument(&mut self, f: &Term, hint: &str, at: Run) -> Result<(Term, Vec<Term>)> {
        let Some((from, _)) = f.sort().as_function() else {
            return Err(mixed(at.span(), format!("expected a function, found {}", describe(f.sort()))));
        };
        let x = self.dummy(if hint.is_empty() { usual_name(from) } else { hint }, from);
        let guard = match self.names.domain(f).first() {
            Some(domain) => domain.as_ref().map(|domain| domain.at(&x)),
            None if is_sequence(f.sort()) => {
                self.indexed_by(&f.at(&x), &x).unwrap_or(Some(natural())).map(|domain| domain.at(&x))
            }
            None => None,
        };
        Ok((x, guard.map_or(Vec::new(), |guard| guard.args_of(Op::And).map_or(vec![guard.clone()], <[Term]>::to_vec))))
    }

    /// The same, in the set after "on" if the property has one.
    fn argument_on(&mut self, f: &Term, hint: &str, property: &Property, at: Run) -> Result<(Term, Vec<Term>)> {
        let (x, guards) = self.argument(f, hint, at)?;
        let Some(set) = property.place.map(|place| place.from(1)) else { return Ok((x, guards)) };
        self.membership(&Value::Term(x.clone()), set, set).map(|guards| (x, guards))
    }

    /// The domain of the sequences that a term reads at this index: the first that is not all the integers.
    fn indexed_by(&self, term: &Term, n: &Term) -> Option<Option<Term>> {
        let own = match term.args_of(Op::Apply) {
            Some([f, index]) if is_sequence(f.sort()) && index.mentions(n) => {
                self.names.domain(f).first().filter(|domain| domain.is_none() || index == n).cloned()
            }
            _ => None,
        };
        own.into_iter().chain(term.children().iter().filter_map(|part| self.indexed_by(part, n))).reduce(Option::or)
    }

    /// States something of each value of a function, down to the values that `done` accepts.
    fn pointwise(
        &mut self,
        f: &Term,
        done: fn(&Sort) -> bool,
        at: Run,
        state: &mut dyn FnMut(&Term) -> Result<Term>,
    ) -> Result<Term> {
        if done(f.sort()) || f.sort().as_function().is_none() {
            return state(f);
        }
        let (x, guards) = self.argument(f, "", at)?;
        Ok(for_all(&x, &guards, &self.pointwise(&f.at(&x), done, at, state)?))
    }

    pub(super) fn property(&mut self, x: &Term, property: &Property, subject: Run) -> Result<Vec<Term>> {
        let at = property.run;
        let unfit = || {
            mixed(
                subject.span(),
                format!(
                    "{} cannot be called {}",
                    describe(x.sort()),
                    at.lexemes()
                        .iter()
                        .rfind(|word| word.kind == Kind::Word)
                        .map_or("so", |word| word.text.trim_start_matches('-'))
                ),
            )
        };
        let fit = |result: Result<Term>| {
            result.map_err(|error| {
                if error.kind == crate::ErrorKind::Sorts && error.span == at.span() { unfit() } else { error }
            })
        };
        if property.is_of_functions() || (property.adjective == Integrable && property.place.is_some()) {
            let indexed =
                x.sort().as_function().is_some_and(|(from, to)| from.is_countable() && to.as_function().is_some());
            if indexed && !matches!(property.adjective, Monotone(_)) {
                let (n, guards) = self.argument(x, "", subject)?;
                return Ok(self
                    .property(&x.at(&n), property, subject)?
                    .iter()
                    .map(|each| for_all(&n, &guards, each))
                    .collect());
            }
            return self.regularity(x, property).map_err(|error| fit(Err(error)).expect_err("an error"));
        }
        let is_restricted = |place: &Run| place.at_word("on") && property.takes_a_set() && is_function(x);
        if let Some(place) = property.place.filter(|place| !is_restricted(place)) {
            return Err(place.error("this property is not stated at a place"));
        }
        let is_value =
            |sort: &Sort| sort.as_function().is_none_or(|(from, to)| from.is_finite() && to.as_function().is_none());
        let events = Term::op(Op::Events, []);
        let moment = |order: Term| {
            let events = events.clone();
            move |value: &Term| match value.sort().is_euclidean() {
                true => apply(Op::Moment, [of_outcome(value), order.clone()], at),
                false => apply(Op::Measurable, [events.clone(), of_outcome(value)], at),
            }
        };
        let term = match property.adjective {
            Sign(Op::Ne) if is_function(x) => {
                return Err(at
                    .error("this may mean somewhere or everywhere")
                    .hint("write `f \\ne 0`, or `f(x) \\ne 0` \"for all $x$\""));
            }
            Sign(Op::Gt) if super::square_rows(x.sort()).is_some_and(|rows| self.names.is_dimension(rows)) => {
                return Err(at
                    .error("a positive matrix has two usual meanings")
                    .hint("write \"positive definite\", or `A_{ij} > 0` \"for all $i, j$\""));
            }
            Sign(Op::Ne) if x.sort().is_euclidean() => apply(Op::Ne, [x.clone(), Term::zero(x.sort())], at),
            Integer if *x.sort() == Sort::Int => return Ok(Vec::new()),
            Integer | Natural => self.pointwise(x, |_| false, at, &mut |value| {
                let whole = (*value.sort() != Sort::Int)
                    .then(|| Ok(value.with(Op::Eq, &apply(Op::Floor, [value.clone()], at)?)));
                let sign = (property.adjective == Natural).then(|| apply(Op::Le, [Term::int(0), value.clone()], at));
                whole.into_iter().chain(sign).collect::<Result<_>>().map(all)
            }),
            Constant | Deterministic if super::is_random(x) => {
                return Err(at.error("this is declared random").hint("write `X = \\mathbb{E}[X]`"));
            }
            Constant if is_function(x) => {
                let ((a, inside), (b, also)) =
                    (self.argument_on(x, "", property, at)?, self.argument_on(x, "y", property, at)?);
                Ok(for_all(&a, &inside, &for_all(&b, &also, &x.at(&a).with(Op::Eq, &x.at(&b)))))
            }
            Sign(_) if property.place.is_some() => {
                let (a, inside) = self.argument_on(x, "", property, at)?;
                let each = self.property(&x.at(&a), &Property { place: None, ..*property }, subject)?;
                Ok(for_all(&a, &inside, &all(each)))
            }
            Sign(op) => self.pointwise(x, |_| false, at, &mut |value| apply(op, [value.clone(), Term::int(0)], at)),
            Random => self.pointwise(x, is_value, at, &mut moment(half())),
            Integrable => self.pointwise(x, is_value, at, &mut moment(Term::int(1))),
            SurelyBounded => self.pointwise(x, is_value, at, &mut moment(Term::int(0))),
            Measurable => {
                if let Some(algebra) =
                    property.parameter.filter(|algebra| is_sequence(x.sort()) && algebra.has(Kind::Under))
                    && self.names.sort_of(algebra).is_none()
                    && algebra.lexemes().iter().skip(1).any(|lexeme| lexeme.kind == Kind::Name)
                {
                    return Err(algebra
                        .error("this may be one σ-algebra for the whole sequence, or one for each term")
                        .hint("write \"adapted\", or say it of each term with \"for all\""));
                }
                let algebra = property.parameter.map_or(Ok(events.clone()), |algebra| self.algebra(algebra))?;
                self.pointwise(x, is_value, at, &mut |value| {
                    apply(Op::Measurable, [algebra.clone(), of_outcome(value)], at)
                })
            }
            Adapted | Martingale(_) | Differences if is_sequence(x.sort()) => {
                let filtration = self.filtration(property)?;
                let (n, guards) = self.argument(x, "", at)?;
                let (now, next) = (filtration.at(&n), x.at(&(&n + Term::int(1))));
                let known = self.pointwise(&x.at(&n), is_value, at, &mut |value| {
                    apply(Op::Measurable, [now.clone(), of_outcome(value)], at)
                });
                let mut terms = vec![
                    fit(self.pointwise(x, is_value, at, &mut moment(half())))?,
                    for_all(&n, &guards, &fit(known)?),
                ];
                if property.adjective != Adapted {
                    let mean = fit(apply(Op::Conditional, [now, of_outcome(&next), Term::outcome()], at))?;
                    let (op, value) = if let Martingale(op) = property.adjective {
                        (op, x.at(&n))
                    } else {
                        (Op::Eq, Term::zero(next.sort()))
                    };
                    terms.push(for_all(&n, &guards, &fit(apply(op, [mean, value], at))?));
                }
                return Ok(terms);
            }
            Filtration => apply(Op::Filtration, [x.clone()], at),
            Convergent => apply(Op::Converges, [x.clone()], at),
            Bounded if x.sort().is_euclidean() && super::is_random(x) => moment(Term::int(0))(x),
            Bounded | BoundedAbove | BoundedBelow => {
                let (n, guards) = self.argument_on(x, "", property, subject)?;
                let value = Some(x.at(&n)).filter(|value| value.sort().is_euclidean()).ok_or_else(unfit)?;
                let size = match property.adjective {
                    Bounded => value.length(),
                    BoundedBelow => -value,
                    _ => value,
                };
                apply(Op::BoundedAbove, [bind(&n, &all(guards)), bind(&n, &size)], at)
            }
            Symmetric => {
                apply(Op::Transpose, [x.clone()], at).and_then(|transposed| apply(Op::Eq, [transposed, x.clone()], at))
            }
            Definite(op) => {
                let rows = super::functions::square_rows(x.sort()).ok_or_else(unfit)?;
                let v = self.dummy("v", &Sort::vector(rows.clone()));
                let guards = Vec::from_iter((op == Op::Gt).then(|| v.with(Op::Ne, &Term::zero(v.sort()))));
                let form = v.with(Op::Inner, &x.with(Op::MatMul, &v)).with(op, &Term::int(0));
                return Ok(vec![x.under(Op::Transpose).with(Op::Eq, x), for_all(&v, &guards, &form)]);
            }
            Distribution => {
                x.sort().index().ok_or_else(unfit)?;
                let signs = self.pointwise(x, |_| false, at, &mut |value| Ok(value.with(Op::Ge, &Term::int(0))))?;
                return Ok(vec![signs, super::arithmetic::sum_over(x, Term::clone).with(Op::Eq, &Term::int(1))]);
            }
            Noun | Constant | Deterministic => return Ok(Vec::new()),
            _ => Err(unfit()),
        };
        Ok(vec![fit(term)?])
    }

    /// The filtration that a property names, or the only one.
    fn filtration(&mut self, property: &Property) -> Result<Term> {
        let sort = Sort::function(Sort::Int, Sort::Algebra);
        if let Some(named) = property.parameter {
            return Value::Term(self.sequence(named, None)?).expect(&sort, named);
        }
        let mut declared = self.names.symbols.iter().filter(|symbol| *symbol.value.sort() == sort);
        match (declared.next(), declared.next()) {
            (Some(only), None) => Ok(only.value.clone()),
            (None, _) => Err(property
                .run
                .error("no filtration is declared")
                .hint("write \"Let $\\mathcal{F}_n$ be a filtration.\" before this")),
            _ => {
                Err(property.run.error("several filtrations are declared").hint("write \"adapted to $\\mathcal{F}$\""))
            }
        }
    }
}
