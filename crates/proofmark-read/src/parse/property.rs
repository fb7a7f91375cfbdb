//! Properties in words, as after "be" and "is": continuous, convex, measurable, bounded and so on.

use proofmark_term::{Op, Rational, Sort, Term};

use super::define::natural;
use super::sets::usual_name;
use super::{Parser, Run, all, apply, bind, describe, for_all, is_sequence, mixed, of_outcome};
use crate::error::Result;
use crate::lex::Kind;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Adjective {
    Continuous,
    Differentiable,
    TwiceDifferentiable,
    Convex,
    Concave,
    StronglyConvex,
    Lipschitz,
    Smooth,
    Monotone(Op),
    Sign(Op),
    Bounded,
    BoundedAbove,
    BoundedBelow,
    Convergent,
    Symmetric,
    Definite(Op),
    Distribution,
    Random,
    Measurable,
    Integrable,
    SurelyBounded,
    Adapted,
    Martingale(Op),
    Differences,
    Filtration,
    Integer,
    Natural,
    /// A function that has one value, or else the same as `Deterministic`.
    Constant,
    Deterministic,
    /// It only says what the declaration says anyway.
    Noun,
}

use Adjective::*;

/// Longer phrases stand before those that they start with. A hyphen before a word is left out.
#[rustfmt::skip]
const PHRASES: &[(&[&str], Adjective)] = &[
    (&["continuous"], Continuous), (&["differentiable", "continuously differentiable"], Differentiable),
    (&["Lipschitz continuous", "Lipschitz"], Lipschitz), (&["random", "square-integrable", "square integrable"], Random),
    (&["adapted"], Adapted), (&["measurable"], Measurable), (&["convex"], Convex), (&["integrable"], Integrable),
    (&["twice differentiable", "twice continuously differentiable"], TwiceDifferentiable),
    (&["concave"], Concave), (&["strongly convex"], StronglyConvex), (&["smooth"], Smooth),
    (&["non-decreasing", "nondecreasing"], Monotone(Op::Le)), (&["non-increasing", "nonincreasing"], Monotone(Op::Ge)),
    (&["strictly increasing"], Monotone(Op::Lt)), (&["strictly decreasing"], Monotone(Op::Gt)),
    (&["positive semidefinite", "positive semi-definite"], Definite(Op::Ge)), (&["positive definite"], Definite(Op::Gt)),
    (&["positive", "strictly positive"], Sign(Op::Gt)), (&["non-negative", "nonnegative"], Sign(Op::Ge)),
    (&["negative"], Sign(Op::Lt)), (&["non-zero", "nonzero"], Sign(Op::Ne)), (&["symmetric"], Symmetric),
    (&["bounded above"], BoundedAbove), (&["bounded below"], BoundedBelow), (&["essentially bounded"], SurelyBounded),
    (&["bounded"], Bounded), (&["convergent"], Convergent), (&["filtration"], Filtration),
    (&["probability distributions", "probability distribution", "probability vector", "distributions", "distribution"], Distribution),
    (&["martingale difference"], Differences), (&["martingale"], Martingale(Op::Eq)),
    (&["supermartingale"], Martingale(Op::Le)), (&["submartingale"], Martingale(Op::Ge)),
    (&["integer", "integers"], Integer), (&["natural"], Natural), (&["constant", "constants"], Constant),
    (&["deterministic"], Deterministic),
    (&["a", "an", "function", "functions", "map", "maps", "sequence", "sequences", "variable", "variables", "vector",
       "vectors", "matrix", "matrices", "number", "numbers", "real", "reals", "arbitrary", "fixed", "given"], Noun),
];

#[derive(Clone, Copy)]
pub(super) struct Property<'r> {
    pub adjective: Adjective,
    /// The `L` of "$L$-Lipschitz".
    pub parameter: Option<Run<'r>>,
    /// What follows "at", "on" or "between", with the word.
    pub place: Option<Run<'r>>,
    pub run: Run<'r>,
}

impl Property<'_> {
    pub fn makes_random(&self) -> bool {
        matches!(self.adjective, Random | Measurable | SurelyBounded | Adapted | Martingale(_) | Differences)
            || (self.adjective == Integrable && self.place.is_none())
    }

    /// Where it suits some items of a `Let`, it is said of those alone.
    pub fn suits(&self, item: &Term) -> bool {
        match self.adjective {
            Integer | Natural => *item.sort() == Sort::Int,
            Constant => !is_function(item),
            _ => self.is_of_functions() && is_function(item),
        }
    }

    fn is_of_functions(&self) -> bool {
        matches!(
            self.adjective,
            Continuous
                | Differentiable
                | TwiceDifferentiable
                | Convex
                | Concave
                | StronglyConvex
                | Lipschitz
                | Smooth
                | Monotone(_)
        )
    }
}

/// Whether it is a function, and no vector or table.
fn is_function(term: &Term) -> bool {
    term.sort().as_function().is_some() && !term.sort().is_euclidean()
}

pub(super) fn half() -> Term {
    Term::number(Rational::new(1, 2))
}

/// Whether a word is this one, apart from capitals and a hyphen before it.
pub(super) fn is_suffix(run: Run, word: &str) -> bool {
    run.kind() == Kind::Word && run.text().trim_start_matches(['-', '‑', '–']).eq_ignore_ascii_case(word)
}

/// Takes properties for as long as there are any.
pub(super) fn properties<'r>(rest: &mut Run<'r>) -> Result<Vec<Property<'r>>> {
    let mut found: Vec<Property> = Vec::new();
    loop {
        let mut next = *rest;
        let separated = !found.is_empty() && next.separator();
        let run = next;
        let parameter = Some(next.formula()).filter(|formula| !formula.is_empty());
        let phrase = PHRASES.iter().find_map(|(phrases, adjective)| {
            let mut after = next;
            let matches = |phrase: &&&str| {
                after = next;
                phrase.split(' ').all(|word| is_suffix(after.take(), word))
            };
            phrases.iter().find(matches).map(|_| (*adjective, after))
        });
        let takes_parameter =
            |adjective| matches!(adjective, Lipschitz | Measurable | StronglyConvex | Smooth | Adapted);
        let Some((adjective, after)) =
            phrase.filter(|(adjective, _)| parameter.is_none() || takes_parameter(*adjective))
        else {
            return match next.text() {
                "increasing" | "decreasing" => Err(next
                    .before(1)
                    .error("this word has two usual meanings")
                    .hint("write \"non-decreasing\" or \"strictly increasing\"")),
                "let" if separated => Ok(found),
                _ if found.is_empty() || (next.kind() == Kind::Word && parameter.is_none() && separated) => Err(next
                    .before(1)
                    .error(format!("`{}` is not a property that is known", next.text()))
                    .hint("state it as a formula")),
                _ => Ok(found),
            };
        };
        *rest = after;
        let mut property = Property { adjective, parameter, place: None, run };
        if parameter.is_none() && takes_parameter(adjective) && rest.any_of(&["with constant", "with respect to", "to"])
        {
            property.parameter = Some(rest.formula());
        }
        let start = *rest;
        if rest.any_of(&["at", "on"]) || (rest.words("between") && !rest.formula().is_empty() && rest.words("and")) {
            rest.formula();
            property.place = Some(start.up_to(*rest));
        }
        // "Continuous and convex on $[0, 1]$" says both of the interval.
        if start.at_word("on") && property.is_of_functions() {
            let earlier = found.iter_mut().rev().take_while(|earlier| earlier.place.is_none());
            earlier.filter(|earlier| earlier.is_of_functions()).for_each(|earlier| earlier.place = property.place);
        }
        found.push(Property { run: run.up_to(*rest), ..property });
    }
}

impl Parser<'_> {
    /// "$f$ is continuous", "$X$ and $Y$ are integrable" or "$x_n$ converges to $0$".
    pub(super) fn predicate<'r>(
        &mut self,
        mut subjects: Run<'r>,
        mut rest: Run<'r>,
        index: Option<Run<'r>>,
    ) -> Result<Vec<Term>> {
        let verb = rest.take();
        let negated = rest.words("not");
        let copula = verb.at_word("is") || verb.at_word("are");
        let listed = if copula { properties(&mut rest)? } else { Vec::new() };
        let target = (!copula && rest.words("to")).then(|| rest.formula());
        rest.finish()?;
        let mut terms = Vec::new();
        loop {
            let subject = subjects.take_until(|lexeme| lexeme.kind.is_prose() || lexeme.kind == Kind::Comma);
            if !copula {
                terms.push(self.limit_verb(subject, verb, target, index)?);
            }
            for property in listed.iter().filter(|property| property.adjective != Noun) {
                let of_sequences =
                    matches!(property.adjective, Convergent | Adapted | Martingale(_) | Differences | Filtration);
                let term = match self.loose_index(subject, |parser| parser.term(subject))? {
                    Err(term) if !of_sequences => term,
                    Ok(_)
                        if !of_sequences
                            && !matches!(
                                property.adjective,
                                Bounded | BoundedAbove | BoundedBelow | Monotone(_) | Constant
                            ) =>
                    {
                        self.term(subject)?
                    }
                    _ => self.sequence(subject, index)?,
                };
                terms.extend(self.property(&term, property, subject)?);
            }
            if subjects.is_empty() {
                break;
            } else if !subjects.separator() {
                return Err(subjects.expected("a formula"));
            }
        }
        match terms.len() {
            0 => Err(verb.error("this states nothing")),
            1 if negated => Ok(vec![!&terms[0]]),
            _ if negated => Err(verb.error("it is not clear how far this \"not\" reaches")),
            _ => Ok(terms),
        }
    }

    fn limit_verb<'r>(
        &mut self,
        subject: Run<'r>,
        verb: Run,
        target: Option<Run<'r>>,
        index: Option<Run<'r>>,
    ) -> Result<Term> {
        let whole = self.loose_index(subject, |parser| parser.term(subject))?.err();
        let sequence = match whole.as_ref().and_then(Term::as_op) {
            Some((Op::Series, [first, f])) if index.is_none() => Term::partial_sums(first, f),
            Some((Op::Limit, [f])) if verb.at_word("exists") => f.clone(),
            _ if verb.at_word("exists") => return Err(verb.error("only a limit or series is said to exist")),
            _ => self.sequence(subject, index)?,
        };
        let converges = apply(Op::Converges, [sequence.clone()], subject)?;
        match target {
            Some(target) if target.is("\\infty") => apply(Op::Diverges, [sequence], subject),
            _ if verb.at_word("diverges") => target.map_or(Ok(!converges), |target| Err(target.expected("`\\infty`"))),
            Some(target) => apply(
                Op::Tends,
                [sequence.clone(), self.value(target)?.expect(&sequence.body().sort().widen(), target)?],
                subject,
            ),
            None => Ok(converges),
        }
    }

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
        if let Some(place) = property.place {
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
                let ((a, inside), (b, also)) = (self.argument(x, "", at)?, self.argument(x, "y", at)?);
                Ok(for_all(&a, &inside, &for_all(&b, &also, &x.at(&a).with(Op::Eq, &x.at(&b)))))
            }
            Sign(op) => self.pointwise(x, |_| false, at, &mut |value| apply(op, [value.clone(), Term::int(0)], at)),
            Random => self.pointwise(x, is_value, at, &mut moment(half())),
            Integrable => self.pointwise(x, is_value, at, &mut moment(Term::int(1))),
            SurelyBounded => self.pointwise(x, is_value, at, &mut moment(Term::int(0))),
            Measurable => {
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
                let (n, guards) = self.argument(x, "", subject)?;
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
            return super::arithmetic::Value::Term(self.sequence(named, None)?).expect(&sort, named);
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
