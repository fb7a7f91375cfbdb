//! Sets: each is a sort, and conditions on its members.

use proofmark_term::{Op, Sort, Term};

use super::arithmetic::Value;
use super::binders::Purpose;
use super::clues::are_unordered_names;
use super::dots::has_dotted_sum;
use super::names::{Index, name_of};
use super::operators::optimiser;
use super::{Elaborator, Run, all, apply, bind, for_all, is_random};
use crate::error::Result;
use crate::syntax::{Bracket, Kind, Lexeme};
use crate::{Edit, Error, Suggestion, limits};

/// Stands for whichever finite sort a set spells, where one is wanted.
pub(super) const ANY_FINITE: Sort = Sort::Fin(0);

#[derive(Clone)]
pub(super) enum Set {
    /// The members of a sort between two ends, each with the relation that `low ≤ x ≤ high` has there.
    Between(Sort, Option<(Op, Term)>, Option<(Op, Term)>),
    /// From the first into the second.
    Functions(Box<Set>, Box<Set>),
    /// The members that meet each predicate.
    Where(Box<Set>, Vec<Term>),
}

impl Set {
    pub fn all(sort: Sort) -> Set {
        Set::Between(sort, None, None)
    }

    pub fn from_zero(sort: Sort, op: Op) -> Set {
        Set::Between(sort, Some((op, Term::int(0))), None)
    }

    pub fn sort(&self) -> Sort {
        match self {
            Set::Between(sort, ..) => sort.clone(),
            Set::Functions(from, to) => Sort::function(from.sort(), to.sort()),
            Set::Where(set, _) => set.sort(),
        }
    }

    pub fn is_all(&self) -> bool {
        match self {
            Set::Between(_, low, high) => low.is_none() && high.is_none(),
            Set::Functions(_, to) => to.is_all(),
            Set::Where(..) => false,
        }
    }

    /// Functions of several arguments. If the last two are finite, they form a pair.
    pub fn functions(mut arguments: Vec<Set>, values: Set) -> Set {
        if let [.., Set::Between(first, ..), Set::Between(second, ..)] = arguments.as_slice()
            && (first.is_finite() && second.is_finite())
        {
            let pair = Set::all(Sort::pair(first.clone(), second.clone()));
            arguments.truncate(arguments.len() - 2);
            arguments.push(pair);
        }
        arguments.into_iter().rev().fold(values, |values, argument| Set::Functions(argument.into(), values.into()))
    }
}

impl Elaborator<'_> {
    /// What membership says of a term of the set's sort.
    pub(super) fn guards(&mut self, set: &Set, x: &Term, at: Run) -> Result<Vec<Term>> {
        Ok(match set {
            _ if set.is_all() => Vec::new(),
            Set::Between(_, low, high) => {
                let low = low.iter().map(|(op, low)| apply(*op, [low.clone(), x.clone()], at));
                low.chain(high.iter().map(|(op, high)| apply(*op, [x.clone(), high.clone()], at)))
                    .collect::<Result<_>>()?
            }
            Set::Functions(from, to) => {
                let sort = from.sort();
                let argument = self.dummy(usual_name(&sort), &sort);
                let inside = self.guards(from, &argument, at)?;
                self.guards(to, &x.at(&argument), at)?.iter().map(|guard| for_all(&argument, &inside, guard)).collect()
            }
            Set::Where(set, predicates) => {
                let mut guards = self.guards(set, x, at)?;
                guards.extend(predicates.iter().map(|predicate| predicate.at(x)));
                guards
            }
        })
    }

    /// For each argument of the set's functions, the predicate that it must meet.
    pub(super) fn domain(&mut self, mut set: &Set, at: Run) -> Result<Vec<Option<Term>>> {
        let mut domain = Vec::new();
        loop {
            match set {
                Set::Between(..) => return Ok(domain),
                Set::Where(inner, _) => set = inner,
                Set::Functions(from, to) if from.is_all() => {
                    domain.push(None);
                    set = to;
                }
                Set::Functions(from, to) => {
                    let sort = from.sort();
                    let x = Term::bound(0, sort.clone());
                    let guards = if let Set::Between(..) = **from {
                        Term::binder(usual_name(&sort).into(), sort, all(self.guards(from, &x, at)?))
                    } else {
                        let x = self.dummy("x", &sort);
                        bind(&x, &all(self.guards(from, &x, at)?))
                    };
                    if is_random(&guards) {
                        return Err(at.error("the domain of a function cannot be random"));
                    }
                    domain.push(Some(guards));
                    set = to;
                }
            }
        }
    }

    /// What `member \in set` says.
    pub(super) fn membership(&mut self, member: &Value, run: Run, at: Run) -> Result<Vec<Term>> {
        let sort = if let Value::Term(term) = member { Some(term.sort()) } else { None };
        let set = self.set(run, sort)?;
        if let (Value::Term(x), Some(Sort::Real), Sort::Int) = (member, sort, set.sort()) {
            let whole = x.under(Op::Floor);
            return Ok([vec![x.with(Op::Eq, &whole)], self.guards(&set, &whole, at)?].concat());
        }
        let member = member.clone().expect(&set.sort(), at)?;
        self.guards(&set, &member, at)
    }

    /// A set. Where it could be of integers or of coordinates, as `\{1, 2\}` could, `wanted` decides.
    pub(super) fn set(&mut self, run: Run, wanted: Option<&Sort>) -> Result<Set> {
        self.nested(run, |this| {
            if run.kind() == Kind::Word {
                let index = this.names.index(this.unnamed_set(run)).filter(|index| !index.dimension);
                return index
                    .map(|index| Set::all(index.sort.clone()))
                    .ok_or_else(|| run.error("this set needs a name"));
            }
            if let Some((from, to)) = run.cut(|lexeme| lexeme.kind == Kind::Arrow) {
                let mut arguments = Vec::new();
                for part in from.split(Kind::Times) {
                    this.deeper(part)?;
                    arguments.push(this.set(part, Some(&ANY_FINITE))?);
                }
                return Ok(Set::functions(arguments, this.set(to, None)?));
            }
            if let Some((whole, removed)) = run.cut(|lexeme| lexeme.kind == Kind::Without) {
                let whole = this.set(whole, wanted)?;
                let x = this.dummy("x", &whole.sort());
                let listed = removed.within(Bracket::Curly).ok_or_else(|| removed.expected("a list like `\\{0\\}`"))?;
                let differs = |part| Ok(bind(&x, &x.with(Op::Ne, &this.value(part)?.expect(&x.sort().widen(), part)?)));
                return Ok(Set::Where(whole.into(), listed.split(Kind::Comma).map(differs).collect::<Result<_>>()?));
            }
            if let Some((first, second)) = run.cut(|lexeme| lexeme.kind == Kind::Times) {
                return match (this.set(first, Some(&ANY_FINITE))?, this.set(second, Some(&ANY_FINITE))?) {
                    (Set::Between(a, ..), Set::Between(b, ..)) if a.is_finite() && b.is_finite() => {
                        Ok(Set::all(Sort::pair(a, b)))
                    }
                    _ => Err(run.error("only finite sets form pairs").hint("declare each part by itself")),
                };
            }
            if let Some((op, variable, body)) = optimiser(run) {
                return this.optimisers(op, variable, body);
            }
            if let Some(index) = name_of(run).and_then(|name| this.names.index(&name)).filter(|index| !index.dimension)
            {
                return Ok(Set::all(index.sort.clone()));
            }
            if run.kind() == Kind::Name {
                return this.named_set(run);
            }
            let mut rest = run;
            let head = rest.take();
            let scripts = rest.scripts()?;
            rest.finish()?;
            let sign = scripts.upper.filter(|upper| ["+", "*"].contains(&upper.text()) && scripts.lower.is_none());
            let set = match head.kind() {
                Kind::Numbers if this.leaves_out_zero(head, scripts.lower, sign) => match head.text() {
                    "\\mathbb{R}" => Set::from_zero(Sort::Real, Op::Lt),
                    _ => Set::Between(Sort::Int, Some((Op::Le, Term::int(1))), None),
                },
                Kind::Numbers => numbers(head, scripts.lower.or(sign))?,
                _ if scripts.lower.is_some() || sign.is_some() => {
                    return Err(run.unsupported("this set is not supported"));
                }
                Kind::Open(Bracket::Curly) => this.listed(head.inside(), wanted)?,
                Kind::Open(Bracket::Round | Bracket::Square) if head.inside().has(Kind::Comma) => {
                    this.interval(head)?
                }
                Kind::Open(Bracket::Square) => this.integers(None, head.inside(), wanted.or(Some(&ANY_FINITE)))?,
                Kind::Open(Bracket::Round | Bracket::Brace) => this.set(head.inside(), wanted)?,
                _ => return Err(run.expected("a set")),
            };
            let Some(exponent) = scripts.upper.filter(|_| sign.is_none()) else { return Ok(set) };
            let mut arguments = Vec::new();
            for part in exponent.split(Kind::Times) {
                this.deeper(part)?;
                arguments.push(match part.kind() {
                    Kind::Numbers => this.set(part, None)?,
                    _ => Set::all(this.dimension(part)?),
                });
            }
            Ok(Set::functions(arguments, set))
        })
    }

    /// Writers differ on whether 0 is in `\mathbb{R}^+`, and in a `\mathbb{N}` that stands beside `\mathbb{N}_0`.
    fn leaves_out_zero(&mut self, head: Run, lower: Option<Run>, sign: Option<Run>) -> bool {
        let is_from_zero =
            |four: &[Lexeme]| four[0].text == head.text() && four[1].kind == Kind::Under && four[3].text == "0";
        let (at, with, without) = match (head.text(), lower, sign) {
            ("\\mathbb{R}", None, Some(sign)) if sign.is("+") => {
                (head.part(head.start..sign.end + 1), "_{\\ge 0}", "_{> 0}")
            }
            ("\\mathbb{N}", None, None) if head.callout().lexemes().windows(4).any(is_from_zero) => (head, "_0", "^+"),
            ("\\mathbb{R}", Some(sign), None) if sign.is("+") => {
                let at = head.part(head.start..sign.end + 1);
                self.remotely(at, "the reals above 0", [Edit::replace(at.span(), "\\mathbb{R}_{> 0}")]);
                return false;
            }
            ("\\mathbb{N}", None, None) => {
                if has_dotted_sum(head.callout()) {
                    self.remotely(head, "the numbers from 1", [Edit::after(head.span(), "^+")]);
                }
                return self.usage.counts_from_one;
            }
            _ => return false,
        };
        let spelled = |script: &str| [Edit::replace(at.span(), format!("{}{script}", head.text()))];
        let readings = [
            Suggestion::new("it may have 0", spelled(with)).upgrade(),
            Suggestion::new("it may not", spelled(without)),
        ];
        self.takes_second(head.text(), at, "it is not clear whether 0 is in this set", readings)
    }

    fn named_set(&mut self, run: Run) -> Result<Set> {
        let mut rest = run.from(1);
        if self.names.find(run.text(), false).is_none() {
            let finite = rest.group(Bracket::Round).or_else(|| rest.scripts().ok()?.lower).filter(|_| rest.is_empty());
            match (run.text(), finite) {
                ("\\mathbb{B}", _) if run.len() == 1 => return Ok(Set::all(Sort::Bool)),
                ("\\text{Algebras}", _) if run.len() == 1 => return Ok(Set::all(Sort::Algebra)),
                ("\\Delta", Some(finite)) => {
                    let index = self.dimension(finite)?;
                    let p = self.dummy("p", &Sort::vector(index.clone()));
                    let vectors = Set::functions(vec![Set::all(index)], Set::from_zero(Sort::Real, Op::Le));
                    let total = super::arithmetic::sum_over(&p, Term::clone).with(Op::Eq, &Term::int(1));
                    return Ok(Set::Where(vectors.into(), vec![bind(&p, &total)]));
                }
                _ => {}
            }
        }
        let predicate = self.term(run).map_err(|error| match run.len() {
            1 => error.hint(format!("declare it with \"Let ${}$ be a finite set.\"", run.text())),
            _ => error,
        })?;
        match predicate.sort().as_function() {
            Some((from, Sort::Bool)) => Ok(Set::Where(Set::all(from.clone()).into(), vec![predicate])),
            _ => Err(super::mixed(run.span(), format!("expected a set, found {}", super::describe(predicate.sort())))),
        }
    }

    /// The `d` of `\mathbb{R}^d`: a numeral, a finite set or its size, or any other name.
    pub(super) fn dimension(&mut self, run: Run) -> Result<Sort> {
        if run.len() == 1 && run.kind() == Kind::Number {
            return match run.text().parse::<u32>() {
                Ok(size @ 1..=limits::DIMENSION) => Ok(Sort::Fin(size)),
                _ if run.is("0") || run.text().contains('.') => Err(run.error("a dimension is a positive integer")),
                _ => Err(limits::past(run.span(), "dimensions", limits::DIMENSION)),
            };
        }
        if let Some((first, second)) =
            run.within(Bracket::Round).and_then(|inside| inside.cut(|lexeme| lexeme.kind == Kind::Times))
        {
            return Ok(Sort::pair(self.dimension(first)?, self.dimension(second)?));
        }
        let run = run.within(Bracket::Square).unwrap_or(run);
        let sized = run.within(Bracket::Abs);
        let Some(name) = name_of(sized.unwrap_or(run)) else {
            return Err(run
                .error("a dimension is a numeral or one name")
                .hint("give this dimension a name of its own"));
        };
        if let Some(index) = self.names.index(&name) {
            return Ok(index.sort.clone());
        }
        if self.names.closed || sized.is_some() {
            return Err(self.names.undeclared(&name, Default::default(), run));
        }
        self.names.check_room(run)?;
        let sort = Sort::Index(name.as_ref().into());
        if let Some(symbol) = self.names.find(&name, false).filter(|symbol| !super::is_sequence(symbol.value.sort())) {
            let (var, settled) = (symbol.value.clone(), self.names.settled);
            let declared = self.names.declarations[settled..].iter_mut().find(|declared| declared.var == var);
            match declared.filter(|declared| declared.definition.is_none() && var.sort().is_number()) {
                Some(declared) => declared.definition = Some(Term::cardinality(&sort)),
                None => {
                    return Err(run
                        .error(format!("`{name}` is in use, and cannot be a dimension"))
                        .hint("a dimension needs no declaration"));
                }
            }
        }
        self.names.indices.push(Index { name: name.as_ref().into(), sort: sort.clone(), dimension: true });
        Ok(sort)
    }

    fn interval(&mut self, run: Run) -> Result<Set> {
        let (low, mut high) =
            run.inside().cut(|lexeme| lexeme.kind == Kind::Comma).ok_or_else(|| run.expected("an interval"))?;
        if run.kind_before() != Kind::In && are_unordered_names(low, high) {
            let order = format!("{} < {}", low.text(), high.text());
            self.may_claim_less(run, &format!("only for `{order}`"), &format!("assume `{order}`"));
        }
        let op = |bracket: Kind| {
            if matches!(bracket, Kind::Open(Bracket::Square) | Kind::Close(Bracket::Square)) { Op::Le } else { Op::Lt }
        };
        let mut end = |end: Run, infinite: bool, op: Op| match infinite {
            true if op == Op::Le => Err(infinite_member(end)),
            true => Ok(None),
            false => Ok(Some((op, self.value(end)?.expect(&Sort::Real, end)?))),
        };
        high.eat(Kind::Plus);
        let low = end(low, low.kind() == Kind::Minus && low.from(1).is("\\infty"), op(run.kind()))?;
        Ok(Set::Between(Sort::Real, low, end(high, high.is("\\infty"), op(run.kind_at(run.len() - 1)))?))
    }

    /// The integers from `first`, or 1, to `last`. They are coordinates if those are wanted, or `last` is a dimension.
    pub(super) fn integers(&mut self, first: Option<Run>, last: Run, wanted: Option<&Sort>) -> Result<Set> {
        let named = name_of(last).and_then(|name| self.names.index(&name).map(|index| index.sort.clone()));
        let sized = last
            .within(Bracket::Abs)
            .and_then(name_of)
            .and_then(|name| self.names.index(&name).map(|index| index.sort.clone()));
        if first.is_none_or(|first| first.is("1"))
            && wanted.is_none_or(|wanted| wanted.is_finite() || *wanted == ANY_FINITE)
        {
            let numeral = last.len() == 1 && last.kind() == Kind::Number && matches!(wanted, Some(Sort::Fin(_)));
            let new = wanted == Some(&ANY_FINITE) && self.names.is_new(last);
            if let Some(sort) = named.or(sized.filter(|_| wanted.is_some())) {
                return Ok(Set::all(sort));
            } else if numeral || new {
                return self.dimension(last).map(Set::all);
            }
        }
        let mut end = |end: Run| {
            let hint = "the ends of a range are integers, declared with `\\in \\mathbb{N}`";
            Ok((Op::Le, self.value(end)?.expect(&Sort::Int, end).map_err(|error| error.hint(hint))?))
        };
        let low = first.map_or(Ok((Op::Le, Term::int(1))), &mut end)?;
        let infinite =
            last.is("\\infty") || (last.kind() == Kind::Plus && last.from(1).is("\\infty")) || last.is_empty();
        Ok(Set::Between(Sort::Int, Some(low), if infinite { None } else { Some(end(last)?) }))
    }

    /// The first and last item of `1, 2, \dots, n`. The last is empty if the dots end it.
    pub(super) fn enumeration<'r>(&mut self, run: Run<'r>) -> Result<Option<(Run<'r>, Run<'r>)>> {
        let Some((before, after)) = run.cut(|lexeme| lexeme.kind == Kind::Dots) else { return Ok(None) };
        let items: Vec<Run> = before.trimmed().split(Kind::Comma).collect();
        let first = self.value(items[0])?.expect(&Sort::Int, items[0])?;
        for (step, item) in (1..).zip(&items[1..]) {
            let counted = first.as_number().and_then(|first| first.to_i64()?.checked_add(step)).map(Term::int);
            if self.term(*item)? != counted.unwrap_or_else(|| &first + Term::int(step)) {
                return Err(item.error("dots stand only for consecutive integers"));
            }
        }
        let last = after.trimmed();
        if has_pattern(items[items.len() - 1], last, items.len()) {
            return Err(run
                .ambiguous("these dots may follow the pattern of their ends, or count in ones")
                .hint("write bounds, as in `a \\le k \\le b`"));
        }
        if descends(items[0], last) && (items.len() == 1 || first.as_number().is_some()) {
            return Err(run
                .ambiguous("dots count upwards")
                .hint("start with the least, or write its successor after it"));
        }
        Ok(Some((items[0], last)))
    }

    /// What stands between `\{` and `\}`.
    fn listed(&mut self, inside: Run, wanted: Option<&Sort>) -> Result<Set> {
        if inside.has(Kind::Colon) || inside.has(Kind::Mid) {
            let bounds = self.restricted(inside, &[], Purpose::Quantifier)?;
            let [x] = bounds.as_slice() else { return Err(inside.error("expected one variable here")) };
            let predicates = x.guards.iter().map(|guard| bind(&x.value, guard)).collect();
            return Ok(Set::Where(Set::all(x.value.sort().clone()).into(), predicates));
        }
        if let Some((first, last)) = self.enumeration(inside)? {
            if last.has(Kind::Infinity) {
                return Err(infinite_member(last));
            }
            return self.integers(Some(first), last, wanted);
        }
        let values: Vec<Value> = inside.split(Kind::Comma).map(|part| self.value(part)).collect::<Result<_>>()?;
        let counts =
            (1..).zip(&values).all(|(count, value)| matches!(value, Value::Term(term) if *term == Term::int(count)));
        let size = u32::try_from(values.len()).unwrap_or(0);
        if counts && matches!(wanted, Some(Sort::Fin(wanted)) if [0, size].contains(wanted)) {
            return Ok(Set::all(Sort::Fin(size)));
        }
        let fitted = wanted.and_then(|wanted| {
            values.iter().map(|value| value.fit(wanted)).collect::<Option<Vec<Term>>>().zip(Some(wanted.clone()))
        });
        let (members, sort) = match fitted {
            Some(fitted) => fitted,
            None => {
                let members = super::arithmetic::alike(values, inside)?.0;
                let sort = members.iter().try_fold(members[0].sort().clone(), |sort, member| sort.join(member.sort()));
                (members, sort.ok_or_else(|| super::mixed(inside.span(), "these members are of different sorts"))?)
            }
        };
        let x = self.dummy("x", &sort);
        let one_of = apply(Op::Or, members.iter().map(|member| x.with(Op::Eq, member)).collect::<Vec<_>>(), inside)?;
        Ok(Set::Where(Set::all(sort).into(), vec![bind(&x, &one_of)]))
    }

    /// The points at which a term is largest or smallest.
    fn optimisers(&mut self, op: Op, variable: Run, body: Run) -> Result<Set> {
        let bounds = self.restricted(variable, &[body], Purpose::Quantifier)?;
        let [x] = bounds.as_slice() else { return Err(variable.error("expected one variable here")) };
        let value = self.term(body)?;
        let best = self.dummy("x", x.value.sort());
        let beaten = apply(op, [value.clone(), bind(&x.value, &value).at(&best)], body)?;
        let mut predicates: Vec<Term> = x.guards.iter().map(|guard| bind(&x.value, guard)).collect();
        predicates.push(bind(&best, &for_all(&x.value, &x.guards, &beaten)));
        Ok(Set::Where(Set::all(best.sort().clone()).into(), predicates))
    }
}

pub(super) fn infinite_member(at: Run) -> Error {
    at.unsupported("infinite values are not supported").hint("leave this end open, as in `[0, \\infty)` or `< \\infty`")
}

/// Whether the last item looks like the rule for all, as in `a_1, \dots, a_n`, `2, \dots, 2 n` and `1, 2, \dots, 2^n`.
fn has_pattern(before: Run, last: Run, given: usize) -> bool {
    let has_numeral = before.lexemes().iter().any(|it| it.kind == Kind::Number);
    let shares = |mark: Kind| before.has(mark) && last.has(mark);
    let is_formula =
        has_numeral && !before.has(Kind::Plus) && [Kind::Under, Kind::Caret, Kind::Bang].into_iter().any(shares);
    let repeats = before.kind() == Kind::Number && before.is(last.text());
    let is_multiple = repeats && given == 1 && last.kind_at(1) == Kind::Name;
    let is_power = repeats && given <= 2 && last.kind_at(1) == Kind::Caret;
    is_formula || is_multiple || is_power
}

/// Whether `first, \dots, last` looks as if it counted down, as `n, \dots, 2`, `-1, \dots, -n` and `n, \dots, n - 3` do.
fn descends(first: Run, last: Run) -> bool {
    let numeral = |end: &Run| end.latex().parse::<i64>().ok();
    let goes_on = |whole: Run, start: Run, sign: Kind| {
        whole.before(start.len()).latex() == start.latex() && whole.kind_at(start.len()) == sign
    };
    let is_negated = |end: Run| end.kind() == Kind::Minus && !end.has(Kind::Plus);
    match (numeral(&first), numeral(&last)) {
        _ if last.is_empty() => false,
        (Some(first), Some(last)) => first > last,
        (Some(_), None) => is_negated(last),
        (None, Some(_)) => !first.has(Kind::Minus) || (first.kind() == Kind::Name && numeral(&last) <= Some(2)),
        (None, None) => {
            (is_negated(last) && !is_negated(first))
                || goes_on(last, first, Kind::Minus)
                || goes_on(first, last, Kind::Plus)
        }
    }
}

/// `\mathbb{N}`, `\mathbb{R}_{>0}` and the like.
fn numbers(head: Run, sign: Option<Run>) -> Result<Set> {
    let sign = sign.map(Run::latex).unwrap_or_default();
    let sort = if head.text() == "\\mathbb{R}" { Sort::Real } else { Sort::Int };
    Ok(match (&head.text()[8..9], sign.as_str()) {
        ("N", "" | "0") | (_, "\\ge0") | ("R", "+") => Set::from_zero(sort, Op::Le),
        ("N", "+" | "*") | ("N" | "Z", ">0" | "\\ge1") => Set::Between(sort, Some((Op::Le, Term::int(1))), None),
        ("R", ">0" | "++") => Set::from_zero(sort, Op::Lt),
        (_, "") => Set::all(sort),
        _ => {
            return Err(head
                .ambiguous("this set has no one usual meaning")
                .hint("write the bound, as in `\\mathbb{Z}_{\\ge 0}` or `\\mathbb{R}_{> 0}`"));
        }
    })
}

/// A name for a variable that the reader binds itself.
pub(super) fn usual_name(sort: &Sort) -> &'static str {
    match sort {
        Sort::Int => "n",
        _ if sort.is_finite() => "i",
        _ => "x",
    }
}
