//! `Define`: the name on the left of an equation, its parameters and their sorts.

use proofmark_term::claim::Declaration;
use proofmark_term::{Op, Sort, Term, obligations};

use super::arguments::slots;
use super::arithmetic::Value;
use super::binders::{Bound, Purpose};
use super::clues::{Mention, later, mentions};
use super::hiding::written;
use super::letters::usually_runs;
use super::names::{Index, expect_name, name_of, spell};
use super::ranges::Setting;
use super::sets::Set;
use super::surely::any_part;
use super::{Elaborator, Run, all, bind, is_random, of_outcome};
use crate::error::Result;
use crate::grammar::Node;
use crate::syntax::Scripts;
use crate::syntax::{Bracket, Kind, Lexeme};
use crate::{ErrorKind, limits};

/// How many choices of sorts are tried for the parameters of one definition.
const ATTEMPTS: usize = 36;

/// The left side of a definition: a letter, its scripts, and what its brackets list.
pub(super) struct Head<'r> {
    pub letter: &'r str,
    pub scripts: Scripts<'r>,
    pub listed: Vec<Run<'r>>,
}

pub(super) fn head(mut run: Run) -> Result<Head> {
    // `(T V)(s)` is `T(V)(s)`.
    if let Some(mut operator) = run.clone().group(Bracket::Round).and_then(Mention::at) {
        let operand = operator.after.take_until(|it| it.kind != Kind::Name && it.kind != Kind::Prime);
        operand.as_name().ok_or_else(|| operand.expected("the name of an argument"))?;
        operator.after.finish()?;
        run.take();
        let arguments = run.within(Bracket::Round).ok_or_else(|| run.expected("arguments"))?;
        let listed = [operand].into_iter().chain(arguments.split(Kind::Comma)).collect();
        return Ok(Head { letter: operator.name.text(), scripts: operator.scripts, listed });
    }
    let letter = run.take();
    if letter.kind() != Kind::Name {
        return Err(letter.expected("the name that is defined"));
    }
    let mut head = Head { letter: letter.text(), scripts: run.scripts()?, listed: Vec::new() };
    let is_operator = ["T", "\\mathcal{T}", "\\mathcal{B}"].contains(&head.letter);
    while let Some(list) = run.group(Bracket::Round).or_else(|| run.eat(Kind::Under).then(|| run.take().inside())) {
        let (list, given) =
            list.cut(|lexeme| lexeme.kind == Kind::Mid).map_or((list, None), |(list, given)| (list, Some(given)));
        head.listed.extend(given.into_iter().chain([list]).flat_map(|list| list.split(Kind::Comma)));
    }
    // An operator takes its argument without brackets, as in `T V = r + \gamma P V`.
    if head.listed.is_empty() && is_operator && run.len() == 1 && run.kind() == Kind::Name {
        head.listed.push(run.take());
    }
    run.finish().map(|()| head)
}

/// The names that a script lists: `n`, `(n)`, `i, j` or `ij`.
pub(super) fn script_names(script: Run) -> Vec<Run> {
    let script = script.within(Bracket::Round).unwrap_or(script);
    match script.len() == 2 && script.lexemes().iter().all(|lexeme| lexeme.kind == Kind::Name) {
        true => vec![script.before(1), script.from(1)],
        false => script.split(Kind::Comma).collect(),
    }
}

fn from_one() -> Term {
    Term::binder("n".into(), Sort::Int, Term::int(1).with(Op::Le, &Term::bound(0, Sort::Int)))
}

/// `λn. n ≥ first`.
fn at_least(first: i64) -> Term {
    Term::binder("n".into(), Sort::Int, Term::bound(0, Sort::Int).with(Op::Ge, &Term::int(first)))
}

/// As `1 + x > 0` and `x \ne 0` are.
fn is_affine_bound(condition: &Term) -> bool {
    let is_sum =
        |term: &Term| !any_part(term, &|part| !matches!(part.as_op(), None | Some((Op::Add | Op::Sub | Op::Neg, _))));
    matches!(condition.as_op(), Some((Op::Le | Op::Lt | Op::Ge | Op::Gt | Op::Ne, sides)) if sides.iter().all(is_sum))
}

fn equates(lexeme: &Lexeme) -> bool {
    lexeme.kind.equates()
}

/// The two sides of `name = value`.
pub(super) fn equation(item: Run) -> Result<(Run, Run)> {
    item.cut(equates).ok_or_else(|| match item.has(Kind::In) {
        true => item
            .error("a declaration takes no \"for all\"")
            .hint("declare a sequence, as in `x : \\mathbb{N} \\to \\mathbb{R}`, and then use `Assume`"),
        false => item.error("expected `name := value` here"),
    })
}

impl Elaborator<'_> {
    /// The equations of a `Define`. A "for all" covers those before it, back to any earlier one.
    pub(super) fn definitions(&mut self, list: Node) -> Result<()> {
        let mut next = Some(list);
        while let Some(node) = next {
            next = self.read(node, |this, form| {
                let (equations, range) = (form.part("equations").run(), form.get("range"));
                match form.text("name") {
                    Some(name) if equations.items().count() > 1 => {
                        return Err(name.unusual("this names only one thing"));
                    }
                    name => name.map_or(Ok(()), |name| this.pass_name(name))?,
                }
                let is_parameter = |name: &Lexeme| name.kind == Kind::Name && equations.mentions(&name.text);
                if let Some(range) = range.map(Node::run).filter(|range| !range.lexemes().iter().any(is_parameter)) {
                    return Err(range
                        .error("a definition holds without conditions, and this is none of its parameters")
                        .hint("state it with `Assume`"));
                }
                this.equations(equations, range).map(|()| form.get("rest"))
            })?;
        }
        Ok(())
    }

    pub(super) fn equations(&mut self, list: Run, variables: Option<Node>) -> Result<()> {
        self.declare_missed(list)?;
        list.items()
            .try_for_each(|item| equation(item).and_then(|(left, right)| self.definition(left, right, variables)))
    }

    fn definition<'r>(&mut self, left: Run<'r>, right: Run<'r>, variables: Option<Node<'r>>) -> Result<()> {
        let whole = left.through(right);
        if right.within(Bracket::Curly).is_some_and(|inside| inside.text() == "1") && variables.is_none() {
            let (name, sort) = (expect_name(left)?, self.finite_sort(right)?);
            self.names.check_free(&name, &Sort::Bool, left)?;
            self.names.indices.push(Index { name: name.as_ref().into(), sort, dimension: false });
            return Ok(());
        }
        let head = head(left)?;
        let (name, mut value, mut domain) = self.nested(whole, |this| {
            let mut bounds = Vec::new();
            if let Some(range) = variables {
                this.defining = range.run().has_relation();
                let listed = this.range(
                    range,
                    Setting { uses: &[right], purpose: Purpose::Quantifier, is_leading: false, exists: false },
                );
                this.defining = false;
                bounds = listed.or_else(|error| this.indices_by_default(range.run(), error))?;
            }
            let (name, parameters) = this.parameters(&head, right, &bounds)?;
            let (value, domain) = this.function_from(&parameters, right, &bounds, None).map_err(|error| {
                let itself =
                    right.lexemes().iter().any(|lexeme| lexeme.span == error.span && lexeme.text == head.letter);
                if itself && error.kind == ErrorKind::Undeclared {
                    error.hint("a recursion is a `Let` and an `Assume`")
                } else {
                    error
                }
            })?;
            match bounds.iter().find(|bound| {
                [Some(&value)]
                    .into_iter()
                    .chain(domain.iter().map(Option::as_ref))
                    .flatten()
                    .any(|term| term.mentions(&bound.value))
            }) {
                Some(stray) => Err(crate::Error::syntax(
                    stray.span,
                    "this variable is not a parameter of the definition by itself",
                )
                .hint("each parameter stands on the left, and its set does not depend on another")),
                None => Ok((name, value, domain)),
            }
        })?;
        self.refuse_as_declaration(&name, true, left)?;
        if variables.is_none() && domain == [None] && !self.in_proof && !self.is_after_define(left) {
            domain = vec![self.natural_domain(&value)];
        }
        // "If $f(c) = c$" speaks of one point.
        let runs = |it: &Run| it.len() == 1 && usually_runs(it.text());
        // "Suppose $T(x) = x$" may too, and "if $a_n = 0$ for $n \ge 5$" leaves the first terms open.
        let is_whole = |set: &Term| [natural(), from_one()].contains(set) || *set == at_least(0) || *set == at_least(1);
        let is_rule = head.listed.iter().all(|it| runs(it) && right.mentions(it.text()) && right.len() > 1)
            && (variables.is_none() || domain.iter().flatten().all(is_whole));
        // So does "Let $f(x^*) = 0$", and `f(c) = 0` of a declared `c`.
        let is_point = |it: &Run| {
            let declared = self.names.declarations.iter().find(|own| written(&own.var) == it.text());
            let is_named = it.has(Kind::Under) || it.has(Kind::Caret);
            !right.mentions(it.text())
                && (is_named || declared.is_some_and(|own| own.definition.is_some() || !runs(it)))
        };
        let is_at_a_point = matches!(&head.listed[..], [only] if is_point(only)) && variables.is_none();
        if (self.usage.is_supposing && !is_rule) || (is_at_a_point && !self.in_proof) {
            return Err(whole.unusual("this gives one value, and defines no function"));
        }
        self.names.check_free(&name, value.sort(), left)?;
        if domain.is_empty() && super::is_sequence(value.sort()) {
            domain.push(Some(natural()));
        }
        // `a_n = 1/n` starts at 1.
        let index = head.scripts.lower.filter(|index| index.len() == 1 && variables.is_none());
        if index.is_some_and(|index| super::families::divides_by(right, index.text())) && domain == [Some(natural())] {
            domain = vec![Some(from_one())];
            self.usage.counts_from_one = true;
        }
        if index.is_some_and(|index| self.looks_back(right, index)) && domain == [Some(natural())] {
            domain = vec![Some(from_one())];
        }
        // In "$a_n = n / (n + 1)$ is positive", it matters where the sequence starts.
        let is_subject = |it: Mention| {
            let mut after = it.name.callout().from(it.name.start);
            let starts_formula =
                matches!(it.name.kind_before(), Kind::Open(_) | Kind::End) || it.name.kind_before().is_prose();
            starts_formula && {
                after.take_until(|next| next.kind.is_prose());
                super::clues::has_any_word(after.before(1), &["is", "has"])
            }
        };
        let is_described = || self.usage.is_allowed && mentions(left.callout(), head.letter).any(is_subject);
        if let Some(index) = index.filter(|_| domain == [Some(natural())] && !is_random(&value) && is_described()) {
            let sequences = Set::Functions(self.indices_of(left.before(1), index).into(), Set::all(Sort::Real).into());
            domain = self.domain(&sequences, left)?;
        }
        if is_random(&value) {
            self.refuse_noise(&value, whole.span())?;
            value = of_outcome(&value);
            domain.insert(0, None);
        }
        let var = Term::var(name, value.sort().clone());
        self.names.add(Declaration { var, domain, definition: Some(value), span: whole.span() });
        Ok(())
    }

    fn is_after_define(&self, left: Run) -> bool {
        left.callout()
            .before(left.start)
            .lexemes()
            .iter()
            .any(|it| it.is_word("define") && it.span.start >= self.sentence_start.start)
    }

    /// Where a function such as `f(x) = \log x` has values, if that depends on its argument alone.
    fn natural_domain(&mut self, f: &Term) -> Option<Term> {
        let x = self.dummy("x", f.sort().as_function().map(|(from, _)| from).filter(|from| **from == Sort::Real)?);
        let duties = obligations(&f.at(&x), &self.names.declarations).into_iter().map(|duty| duty.condition);
        // `1 + x^2 \ne 0` restricts nothing.
        let bounds: Vec<Term> = duties.filter(|it| it.free_vars() == [x.clone()] && is_affine_bound(it)).collect();
        (!bounds.is_empty()).then(|| bind(&x, &all(bounds)))
    }

    /// Whether a body reads a sequence from 0 one step back, as `S_n - S_{n-1}` does, and so starts at 1.
    fn looks_back(&self, body: Run, index: Run) -> bool {
        let is_previous = |it: Run| it.len() == 3 && it.text() == index.text() && it.from(1).latex() == "-1";
        let terms = Mention::all(body);
        terms.filter(|term| term.scripts.lower.is_some_and(is_previous)).any(|term| {
            let sequence = self.names.find(term.name.text(), true);
            sequence.is_some_and(|it| self.names.domain(&it.value).first() == Some(&Some(natural())))
        })
    }

    /// Makes the equation of "Let $f : S \to T$ be given by $f(x) = x^2$" the definition of the name that was just
    /// declared, after `known` others. Any other rule is left to be assumed.
    pub(super) fn define_declared(&mut self, known: usize, rule: Run) -> Result<bool> {
        let is_plain = rule.items().count() == 1 && rule.find(|it| it.kind.is_prose()).is_none();
        let Some((left, right)) = rule.cut(equates).filter(|(_, right)| is_plain && !right.mentions(rule.text()))
        else {
            return Ok(false);
        };
        let is_it = |declared: &Declaration| declared.var.as_var().is_some_and(|name| **name == *left.text());
        let Some(at) = self.names.declarations.iter().rposition(is_it).filter(|at| *at >= known) else {
            return Ok(false);
        };
        self.declare_missed(right)?;
        let (var, head) = (self.names.declarations[at].var.clone(), head(left)?);
        let scripts = head.scripts.lower.into_iter().flat_map(script_names).map(|name| (name, true));
        let parameters: Vec<_> = scripts.chain(head.listed.iter().map(|name| (*name, false))).collect();
        if parameters.iter().any(|(name, _)| name.as_name().is_none()) {
            return Ok(false);
        }
        let (value, _) = self.function_from(&parameters, right, &[], Some(var.sort()))?;
        let is_definition = value.sort() == var.sort() && !is_random(&value);
        if is_definition {
            let declared = self.names.declarations.remove(at);
            self.names.declarations.push(Declaration { definition: Some(value), ..declared });
        }
        Ok(is_definition)
    }

    /// A "for all $n$" whose variable the body does not use as an index says no more than the left side does.
    fn indices_by_default(&self, listed: Run, error: crate::Error) -> Result<Vec<Bound>> {
        if listed.split(Kind::Comma).all(|name| self.names.is_new(name)) { Ok(Vec::new()) } else { Err(error) }
    }

    /// The defined name, and its parameters, each with whether it is a script.
    pub(super) fn parameters<'r>(
        &mut self,
        head: &Head<'r>,
        body: Run<'r>,
        bounds: &[Bound],
    ) -> Result<(String, Vec<(Run<'r>, bool)>)> {
        let mut kept = head.scripts;
        let mut parameters = Vec::new();
        for script in [&mut kept.lower, &mut kept.upper] {
            let Some(run) = *script else { continue };
            let listed = script_names(run);
            let quantified = |name: Run| self.bound_among(name, bounds).is_some();
            // After "Let $n \ge 1$ and $S_n = …$", an `S_{n+1}` shows that a sequence was defined.
            let is_sequence = |name: &Run| {
                let has_other_index = |it: Mention| it.scripts.lower.is_some_and(|own| own.latex() != run.latex());
                self.names.sort_of(*name) == Some(&Sort::Int)
                    && self.names.find(head.letter, true).is_none()
                    && !body.mentions(head.letter)
                    && mentions(later(body), head.letter).any(|it| it.index().is_some() && has_other_index(it))
            };
            let runs = |name: &Run| (self.names.is_new(*name) || is_sequence(name)) && self.is_parameter(*name, body);
            if listed.iter().any(|name| quantified(*name) || runs(name))
                && listed.iter().all(|name| name.as_name().is_some())
            {
                parameters.extend(listed.into_iter().map(|name| (name, true)));
                *script = None;
            } else if (0..run.len()).any(|at| quantified(run.from(at).before(1))) {
                return Err(run
                    .error("the parameters of a definition are plain variables")
                    .hint("a recursion is a `Let` and an `Assume`"));
            }
        }
        parameters.extend(head.listed.iter().map(|name| (*name, false)));
        Ok((spell(head.letter, kept).into_owned(), parameters))
    }

    pub(super) fn bound_among<'b>(&self, name: Run, bounds: &'b [Bound]) -> Option<&'b Bound> {
        let symbol = self.names.find(&name_of(name)?, false)?;
        bounds.iter().find(|bound| bound.value == symbol.value)
    }

    /// Whether an undeclared script is a variable of the body, or a usual index that is part of no name.
    fn is_parameter(&self, name: Run, body: Run) -> bool {
        let mut named: Vec<Run> = Vec::new();
        for (at, lexeme) in body.lexemes().iter().enumerate().filter(|(_, lexeme)| lexeme.kind == Kind::Name) {
            let mut rest = body.from(at + 1);
            named.retain(|script| script.end > body.start + at);
            if named.iter().any(|script| script.start <= body.start + at) {
                continue;
            } else if lexeme.text == name.text() && rest.kind() != Kind::Relation(Op::Eq) {
                return true;
            } else if let Ok(scripts) = rest.scripts()
                && let Some((_, left)) = self.names.resolve(&lexeme.text, scripts)
            {
                named.extend(
                    [scripts.lower.filter(|_| left.lower.is_none()), scripts.upper.filter(|_| left.upper.is_none())]
                        .into_iter()
                        .flatten(),
                );
            }
        }
        let scripts = ["_", "^"].map(|mark| format!("{mark}{}", name.text()));
        ["i", "j", "k", "l", "m", "n", "t"].contains(&name.text())
            && !self.names.symbols.iter().any(|symbol| scripts.iter().any(|script| symbol.name.contains(script)))
    }

    /// The body as a function of the parameters, and their domains. Sorts that nothing gives are tried in turn.
    pub(super) fn function_from(
        &mut self,
        parameters: &[(Run, bool)],
        body: Run,
        bounds: &[Bound],
        expected: Option<&Sort>,
    ) -> Result<(Term, Vec<Option<Term>>)> {
        if let Some((extra, _)) = parameters.get(limits::NESTING) {
            return Err(limits::past(extra.span(), "parameters", limits::NESTING));
        }
        let wanted = expected.map(slots).unwrap_or_default();
        let mut choices: Vec<Vec<Set>> = Vec::new();
        for (at, (name, script)) in parameters.iter().enumerate() {
            let spelled = expect_name(*name)?;
            if parameters[..at].iter().any(|(other, _)| name_of(*other).as_ref() == Some(&spelled)) {
                return Err(name.error("the parameters of a definition are distinct variables"));
            }
            choices.push(if self.bound_among(*name, bounds).is_some() {
                Vec::new()
            } else {
                self.parameter_sets(*name, *script, body, wanted.get(at).copied())?
            });
        }
        let mut first_error = None;
        for mut attempt in 0..choices.iter().fold(1, |count, sets| (count * sets.len().max(1)).min(ATTEMPTS)) {
            let result = self.nested(body, |this| {
                let mut own = Vec::new();
                for ((name, _), sets) in parameters.iter().zip(&choices) {
                    let set = sets.get(attempt % sets.len().max(1));
                    attempt /= sets.len().max(1);
                    match set {
                        Some(set) => this.enter(*name, set, *name, Purpose::Quantifier, &mut own)?,
                        None => own.extend(this.bound_among(*name, bounds).map(|bound| Bound {
                            value: bound.value.clone(),
                            guards: bound.guards.clone(),
                            span: bound.span,
                        })),
                    }
                }
                this.function_body(&own, body, expected)
            });
            match result {
                Err(error) if matches!(error.kind, ErrorKind::Sorts | ErrorKind::Undeclared) => {
                    first_error = first_error.or(Some(error))
                }
                result => return result,
            }
        }
        Err(first_error.expect("a failed attempt"))
    }

    fn function_body(
        &mut self,
        parameters: &[Bound],
        body: Run,
        expected: Option<&Sort>,
    ) -> Result<(Term, Vec<Option<Term>>)> {
        let variables: Vec<Term> = parameters.iter().map(|bound| bound.value.clone()).collect();
        let (mut left, mut given, mut paired) = (expected, 0, None);
        while given < variables.len()
            && let Some((from, to)) = left.and_then(Sort::as_function)
        {
            paired = Some(from.as_pair().is_some() && variables[given].sort().as_pair().is_none());
            (left, given) = (Some(to), given + 1 + usize::from(paired == Some(true)));
        }
        let value = match self.defining_value(body)? {
            Value::Row(row) if expected.is_some() => Value::Term(row),
            value => value,
        };
        let value = left
            .filter(|sort| given == variables.len() && self.knows(sort))
            .and_then(|sort| super::brackets::reshape(&value, sort))
            .map_or_else(|| value.term(body), Ok)?;
        let function = match paired {
            Some(false) => variables.iter().rev().fold(value, |body, var| bind(var, &body)),
            _ => self.function_of(&variables, value),
        };
        let mut domain: Vec<Option<Term>> = parameters
            .iter()
            .map(|bound| (!bound.guards.is_empty()).then(|| bind(&bound.value, &all(bound.guards.clone()))))
            .collect();
        if matches!(variables.as_slice(), [.., a, b] if a.sort().is_finite() && b.sort().is_finite())
            && domain.split_off(domain.len() - 2).iter().any(Option::is_some)
        {
            return Err(body.error("a table is defined at every pair").hint("use `\\begin{cases}`"));
        }
        if domain.iter().flatten().any(|set| is_random(set) || variables.iter().any(|var| set.mentions(var))) {
            return Err(body.error("the set of a parameter cannot be random, or depend on another parameter"));
        }
        self.keep(&function, body).map(|()| (function, domain))
    }

    /// A definition may pick any one of the points that `\arg\max` gives, so a proof holds however ties are broken.
    fn defining_value(&mut self, body: Run) -> Result<Value> {
        if super::operators::optimiser(body).is_none() {
            return self.value(body);
        }
        let set = self.set(body, None)?;
        if !set.sort().is_finite() {
            return Err(body
                .unsupported("over an infinite set, there may be no such point")
                .hint("write `x \\in \\arg\\max …`"));
        }
        let x = self.dummy("x", &set.sort());
        Ok(Value::Term(bind(&x, &all(self.guards(&set, &x, body)?)).under(Op::Choose)))
    }
}

/// `λn. 0 ≤ n`.
pub(super) fn natural() -> Term {
    Term::binder("n".into(), Sort::Int, Term::int(0).with(Op::Le, &Term::bound(0, Sort::Int)))
}
