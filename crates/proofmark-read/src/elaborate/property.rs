//! What each property says of a term.

use proofmark_term::{Op, Rational, Sort, Term};

use super::adjectives::Adjective::{self, *};
use super::adjectives::{Manner, Noun, Place, Property, Side, is_function};
use super::arithmetic::Value;
use super::clues::{Mention, later, sets_of};
use super::define::natural;
use super::hiding::letter;
use super::names::applied;
use super::readings::Doubt;
use super::sets::{ANY_FINITE, Set, usual_name};
use super::{
    Elaborator, Run, all, apply, bind, describe, for_all, is_random, is_sequence, mixed, of_outcome, there_is,
};
use crate::error::Result;
use crate::syntax::{Bracket, Kind};
use crate::{Edit, Suggestion};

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

/// Whether the text writes a vector or a table with an index or with arguments, and not whole as `(x_1, \dots, x_n)`.
fn is_named_by_its_values(x: &Term, subject: Run) -> bool {
    let at = x.as_var().and_then(|name| subject.find(|it| *it.text == **name));
    at.and_then(|at| Mention::at(subject.callout().from(subject.start + at)))
        .filter(|it| !(it.name.kind_before() == Kind::Open(Bracket::Round) && it.after.kind() == Kind::Comma))
        .is_some_and(|it| it.scripts.lower.is_some() || it.arguments().is_some())
}

/// The first set of "a map from $[0, 1]$ to $[0, 2]$", or of "continuous on $[0, 1]$ with values in $[0, 2]$".
fn values_place<'r>(x: &Term, property: &Property, words: &[Property<'r>]) -> Option<Place<'r>> {
    let is_on_points = x.sort().as_function().is_some_and(|(from, _)| !from.is_countable());
    let mut places = words.iter().filter_map(|word| word.place).filter(|place| matches!(place, Place::On(_)));
    places.next().filter(|_| property.adjective == Within && !property.word.at_word("in") && is_on_points)
}

impl Elaborator<'_> {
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
        let Some(set) = property.place.map(Place::run) else { return Ok((x, guards)) };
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

    /// What one of the `words` of a declaration says of a new name.
    pub(super) fn declared_property(
        &mut self,
        x: &Term,
        property: &Property,
        words: &[Property],
        subject: Run,
    ) -> Result<Vec<Term>> {
        let says_no_more = !words
            .iter()
            .any(|word| word.gives_a_moment() || (word.adjective == Measurable && word.parameter.is_none()));
        match property.adjective {
            Random | Adapted | Defined if property.makes_random() && says_no_more && x.sort().is_linear() => {
                self.names.merely_random.push(applied(x).0.clone())
            }
            Adjective::Noun(Noun::Number) if !is_random(x) => self.names.constants.push(x.clone()),
            _ => {}
        }
        let mut said = Vec::from_iter(self.new_filtration(property)?);
        if property.makes_random() && !words.iter().any(Property::says_measurable) {
            said.extend(self.property(x, &Property::new(Random, property.word, property.run), subject)?);
        }
        Ok([said, self.stated_property(x, property, words, subject)?].concat())
    }

    /// What one of the `words` says of a term, unless another of them says it too.
    pub(super) fn stated_property(
        &mut self,
        x: &Term,
        property: &Property,
        words: &[Property],
        subject: Run,
    ) -> Result<Vec<Term>> {
        self.check_whole_function(x, property)?;
        if property.item.is_some() {
            return Err(property.run.unusual("\"respectively\" needs two names"));
        } else if property.is_denied {
            let is_of_values = property.is_of_terms || (matches!(property.adjective, Sign(_)) && !x.sort().is_number());
            return match &self.stated_property(x, &Property { is_denied: false, ..*property }, words, subject)?[..] {
                [only] if !is_random(only) && !is_of_values => Ok(vec![!only]),
                _ => Err(property.run.ambiguous("it is not clear how far the \"not\" before this reaches")),
            };
        }
        self.trace.upgrades.extend(super::upgrades::of_word(x, property, words));
        self.trace.whole_functions.extend(is_function(x).then(|| property.run.span()));
        let is_implied =
            property.adjective == Random && words.iter().any(|word| word.says_measurable() && word.adjective != Random);
        // Beside "symmetric", "definite" has one meaning.
        let is_symmetric = matches!(property.adjective, Definite(_))
            && words.iter().any(|word| word.is_from("symmetric") && word.word.at_word("symmetric"));
        let mut said = if is_symmetric {
            self.strictly(|this| this.property(x, property, subject))?.split_off(1)
        } else if is_implied {
            Vec::new()
        } else if let Some(place) = values_place(x, property, words) {
            let (a, inside) = self.argument_on(x, "", &Property { place: Some(place), ..*property }, subject)?;
            let each = self.within(&x.at(&a), property.parameter.expect("a set"), property.run)?;
            each.iter().map(|each| for_all(&a, &inside, each)).collect()
        } else if property.is_of_terms
            && !x.sort().is_number()
            && !matches!(property.adjective, Constant | Deterministic | Fixed)
        {
            let (n, guards) = self.argument(x, "", subject)?;
            self.property(&x.at(&n), property, subject)?.iter().map(|each| for_all(&n, &guards, each)).collect()
        } else {
            self.property(x, property, subject)?
        };
        if property.is_from("martingale") && words.iter().any(|word| word.adjective == SquareIntegrable) {
            said.remove(0);
        }
        Ok([self.said_of_parameters(property)?, said].concat())
    }

    /// Words that would be read of something else than the function that the writer has in mind.
    fn check_whole_function(&self, x: &Term, property: &Property) -> Result<()> {
        let callout = property.run.callout();
        let is_inferred = self.names.domain(x).first().is_some_and(Option::is_some)
            && !is_sequence(x.sort())
            && sets_of(callout, letter(x)).next().is_none();
        if property.is_global && is_inferred {
            Err(property
                .run
                .ambiguous("the function is known only on a part of its space")
                .hint("declare it with its domain"))
        } else if matches!(property.adjective, Bounded(..) | Sign(_))
            && is_function(x)
            && callout.has_word("linear")
            && property.place.is_none()
        {
            Err(property.word.ambiguous("said of a linear map, this has another meaning").hint("state it as a formula"))
        } else {
            Ok(())
        }
    }

    fn property(&mut self, x: &Term, property: &Property, subject: Run) -> Result<Vec<Term>> {
        if let Some(word) = property.owned {
            let owned = self.quantity_of(x, word)?;
            return self.property(&owned, &Property { owned: None, ..*property }, subject);
        }
        let at = property.run;
        let unfit = || {
            let word = property.word.from(property.word.len() - 1).text().trim_start_matches('-');
            mixed(subject.span(), format!("{} cannot be called {word}", describe(x.sort())))
        };
        let fit = |result: Result<Term>| {
            result.map_err(|error| {
                if error.kind == crate::ErrorKind::Sorts && error.span == at.span() { unfit() } else { error }
            })
        };
        if property.adjective == Defined {
            return self.defined(x, property, subject);
        } else if property.is_of_functions() || (property.adjective == Integrable && property.place.is_some()) {
            let indexed =
                x.sort().as_function().is_some_and(|(from, to)| from.is_countable() && to.as_function().is_some());
            if indexed {
                let (n, guards) = self.argument(x, "", subject)?;
                return Ok(self
                    .property(&x.at(&n), property, subject)?
                    .iter()
                    .map(|each| for_all(&n, &guards, each))
                    .collect());
            }
            return self.regularity(x, property).map_err(|error| fit(Err(error)).expect_err("an error"));
        }
        if let (Adjective::Noun(Noun::Function | Noun::Map), Some(Place::On(set))) =
            (property.adjective, property.place)
        {
            let arguments = set.split(Kind::Times).map(|part| self.set(part, Some(&ANY_FINITE)));
            let named = Set::functions(arguments.collect::<Result<_>>()?, Set::all(Sort::Real)).sort();
            let is_on = |sort: &Sort| {
                sort.as_function().map(|(from, _)| from.widen()) == named.as_function().map(|(from, _)| from.widen())
            };
            return if is_on(x.sort()) {
                Ok(Vec::new())
            } else {
                Err(mixed(set.span(), "the function is not on this set"))
            };
        }
        let is_restricted =
            |place: &Place| matches!(place, Place::On(_)) && property.takes_a_set() && x.sort().as_function().is_some();
        if let Some(place) = property.place.filter(|place| !is_restricted(place)) {
            return Err(place.run().error("this property is not stated at a place"));
        }
        let is_value =
            |sort: &Sort| sort.as_function().is_none_or(|(from, to)| from.is_finite() && to.as_function().is_none());
        if property.adjective == Natural && (!self.is_concluding || super::dots::has_dotted_sum(at.callout())) {
            self.remotely(property.word, "a number from 1", [Edit::before(property.word.span(), "positive ")]);
        }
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
                    .ambiguous("this may mean somewhere or everywhere")
                    .hint("write `f \\ne 0`, or `f(x) \\ne 0` \"for all $x$\""));
            }
            Sign(Op::Gt) if super::square_rows(x.sort()).is_some_and(|rows| self.names.is_dimension(rows)) => {
                return Err(at
                    .ambiguous("a positive matrix has two usual meanings")
                    .hint("write \"positive definite\", or `A_{ij} > 0` \"for all $i, j$\""));
            }
            // So in "$x_1, \dots, x_n$ are non-zero" and "non-zero rewards $r(s, a)$".
            Sign(Op::Ne) if !x.sort().is_number() && is_named_by_its_values(x, subject) => {
                self.pointwise(x, |_| false, at, &mut |value| apply(Op::Ne, [value.clone(), Term::int(0)], at))
            }
            Sign(Op::Ne) if x.sort().is_euclidean() => apply(Op::Ne, [x.clone(), Term::zero(x.sort())], at),
            Integer if *x.sort() == Sort::Int => return Ok(Vec::new()),
            Integer | Natural => self.pointwise(x, |_| false, at, &mut |value| {
                let whole = (*value.sort() != Sort::Int)
                    .then(|| Ok(value.with(Op::Eq, &apply(Op::Floor, [value.clone()], at)?)));
                let sign = (property.adjective == Natural).then(|| apply(Op::Le, [Term::int(0), value.clone()], at));
                whole.into_iter().chain(sign).collect::<Result<_>>().map(all)
            }),
            Constant | Deterministic | Fixed if is_random(x) => {
                return Err(at.error("this is declared random").hint("write `X = \\mathbb{E}[X]`"));
            }
            Deterministic if self.may_be_a_policy(x) || later(at).at_word("distribution") => {
                return Err(at
                    .ambiguous("this may mean \"not random\", or that each distribution has one value")
                    .hint("write \"fixed\" for the first, and state the second as a formula"));
            }
            Constant if self.is_concluding && x.sort().index().is_some_and(|index| self.names.is_dimension(index)) => {
                return Err(at
                    .ambiguous("this may say that it does not vary, or that its entries are equal")
                    .hint("state it as a formula"));
            }
            Constant
                if !property.is_of_terms
                    && (is_function(x) || x.sort().index().is_some_and(|index| !self.names.is_dimension(index)))
                    && !self.means_not_random(property) =>
            {
                self.names.constants.push(x.clone());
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
            SquareIntegrable => self.pointwise(x, is_value, at, &mut moment(half())),
            Integrable => self.pointwise(x, is_value, at, &mut moment(Term::int(1))),
            EssentiallyBounded => self.pointwise(x, is_value, at, &mut moment(Term::int(0))),
            Random | Measurable => {
                if let Some(algebra) =
                    property.parameter.filter(|algebra| is_sequence(x.sort()) && algebra.has(Kind::Under))
                    && self.names.sort_of(algebra).is_none()
                    && algebra.lexemes().iter().skip(1).any(|lexeme| lexeme.kind == Kind::Name)
                {
                    return Err(algebra
                        .ambiguous("this may be one σ-algebra for the whole sequence, or one for each term")
                        .hint("write \"adapted\", or say it of each term with \"for all\""));
                }
                let algebra = property.parameter.map_or(Ok(events.clone()), |algebra| self.algebra(algebra))?;
                self.pointwise(x, is_value, at, &mut |value| {
                    apply(Op::Measurable, [algebra.clone(), of_outcome(value)], at)
                })
            }
            Adapted if is_sequence(x.sort()) => {
                let filtration = self.filtration(property.parameter, property)?;
                let (n, guards) = self.argument(x, "", at)?;
                let now = filtration.at(&n);
                let known = self.pointwise(&x.at(&n), is_value, at, &mut |value| {
                    apply(Op::Measurable, [now.clone(), of_outcome(value)], at)
                });
                known.map(|known| for_all(&n, &guards, &known))
            }
            Within if property.word.at_word("in") && is_function(x) && !is_sequence(x.sort()) => {
                return Err(at
                    .unusual("this is a function, and no member of the set")
                    .hint("write \"on\", or \"with values in\""));
            }
            Within => return self.within(x, property.parameter.expect("a set"), at),
            Shape => {
                let index = self.shape(property)?;
                let mut sorts = std::iter::successors(Some(x.sort()), |sort| Some(sort.as_function()?.1));
                return if sorts.any(|sort| sort.index() == Some(&index)) {
                    Ok(Vec::new())
                } else {
                    Err(mixed(at.span(), "this is not its size"))
                };
            }
            Finite
                if matches!(
                    x.as_op(),
                    Some((Op::Expect | Op::Variance | Op::Series | Op::Limit | Op::Integral, _))
                ) =>
            {
                super::infinity::finiteness(x.clone(), Op::Lt, true, at)
            }
            Filtration => apply(Op::Filtration, [x.clone()], at),
            Bounded(Side::Both, _) if x.sort().is_euclidean() && is_random(x) => moment(Term::int(0))(x),
            Bounded(side, manner) => {
                let (n, guards) = self.argument_on(x, "", property, subject)?;
                let value = Some(x.at(&n)).filter(|value| value.sort().is_euclidean()).ok_or_else(unfit)?;
                let size = match side {
                    Side::Both => value.length(),
                    Side::Below => -value,
                    Side::Above => value,
                };
                let on_each_path = apply(Op::BoundedAbove, [bind(&n, &all(guards.clone())), bind(&n, &size)], at);
                match on_each_path.is_ok() && is_random(x) && self.manner(manner, property) == Manner::Uniformly {
                    true => {
                        let bound = self.dummy("C", &Sort::Real);
                        let each = of_outcome(&size.with(Op::Le, &bound)).under(Op::AlmostSurely);
                        Ok(there_is(&bound, &[], &for_all(&n, &guards, &each)))
                    }
                    false => on_each_path,
                }
            }
            Definite(op) => {
                let rows = super::functions::square_rows(x.sort()).ok_or_else(unfit)?;
                let v = self.dummy("v", &Sort::vector(rows.clone()));
                let guards = Vec::from_iter((op == Op::Gt).then(|| v.with(Op::Ne, &Term::zero(v.sort()))));
                let form = v.with(Op::Inner, &x.with(Op::MatMul, &v)).with(op, &Term::int(0));
                let symmetric = self.asks_for_symmetry(property).then(|| x.under(Op::Transpose).with(Op::Eq, x));
                return Ok(symmetric.into_iter().chain([for_all(&v, &guards, &form)]).collect());
            }
            Constant | Deterministic | Fixed => {
                self.names.constants.extend(x.as_var().map(|_| x.clone()));
                return Ok(Vec::new());
            }
            Adjective::Noun(noun) if noun.fits(x.sort()) => return Ok(Vec::new()),
            _ => Err(unfit()),
        };
        Ok(vec![fit(term)?])
    }

    /// Whether this reading takes "a constant matrix" or "a constant vector" only to be not random.
    fn means_not_random(&mut self, constant: &Property) -> bool {
        let readings = ["its entries may be equal: state that", "it may be not random: write \"fixed\""];
        let readings = readings.map(|reading| crate::Suggestion::new(reading, []));
        !self.is_concluding
            && super::clues::has_any_word(later(constant.word).before(1), &["matrix", "matrices", "vector", "vectors"])
            && self.takes_second("constant", constant.word, "\"constant\" has two usual meanings here", readings)
    }

    /// Whether its last two arguments are finite, as those of a policy are.
    pub(super) fn may_be_a_policy(&self, x: &Term) -> bool {
        let slots = super::arguments::slots(x.sort());
        matches!(slots[..], [.., state, action] if [state, action].iter().all(|sort| sort.is_finite()) && !self.names.is_dimension(state))
    }

    /// A "bounded" random sequence is bounded on each path for some writers, and by one constant for others.
    fn manner(&mut self, written: Option<Manner>, property: &Property) -> Manner {
        if written.is_some() || self.at_outcome || self.is_almost_sure {
            return written.unwrap_or(Manner::Pathwise);
        }
        let word = property.word.span();
        let readings = vec![
            Suggestion::new(
                "it may have a bound on each path: write \"pathwise bounded\"",
                [Edit::before(word, "pathwise ")],
            )
            .upgrade(),
            Suggestion::new(
                "it may have one bound for all: write \"uniformly bounded\"",
                [Edit::before(word, "uniformly ")],
            ),
        ];
        let doubt = Doubt { span: word, message: "a bounded random sequence has two usual meanings".into(), readings };
        [Manner::Pathwise, Manner::Uniformly][self.pick("bounded", doubt)]
    }

    /// A definite matrix is symmetric. But who claims that a matrix is definite, as of TD's, may mean only its form.
    fn asks_for_symmetry(&mut self, property: &Property) -> bool {
        let word = property.word.span();
        if !self.is_concluding || self.embedded {
            return true;
        }
        let readings = vec![
            Suggestion::new("it may be symmetric too: say so", [Edit::before(word, "symmetric ")]).upgrade(),
            Suggestion::new("it may have only the sign of `x^\\top A x`: state that as a formula", []),
        ];
        self.pick(
            "definite",
            Doubt { span: word, message: "a definite matrix has two usual meanings".into(), readings },
        ) == 0
    }
}
