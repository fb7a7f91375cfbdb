//! Chains of relations, with limits and infinity among them.

use proofmark_term::claim::Statement;
use proofmark_term::{Op, Rational, Sort, Term, obligations};

use super::arithmetic::{Value, alike};
use super::binders::leave_no_room;
use super::calculus::tending;
use super::call::{is_sign, one_sided};
use super::clues::Mention;
use super::form::Form;
use super::infinity::{infinity, negated};
use super::means::{MEANS, has};
use super::names::expect_name;
use super::sets::usual_name;
use super::statement::Links;
use super::{Elaborator, Run, all, apply, for_all, of_outcome, there_is};
use crate::error::Result;
use crate::grammar::events_of;
use crate::syntax::{ALMOST_SURE, Bracket, Command, Kind};
use crate::{ErrorKind, Suggestion};

/// One side of a link. It is read once, though it may stand in two links.
#[derive(Clone, Copy)]
struct Side<'s, 'r> {
    run: Run<'r>,
    value: Option<&'s Result<Value>>,
}

impl Elaborator<'_> {
    /// A chain, which in `a, b \ge 0` holds of each name. So may both halves of `0 \le a, b \le 1`.
    pub(super) fn chains<'f>(&mut self, form: &Form<'f>, index: Option<Run<'f>>) -> Result<Links> {
        let (chain, others) = (form.part("chain").run(), form.text("subjects"));
        let mut subjects: Vec<Run> = others.into_iter().flat_map(Run::items).collect();
        let (high, first) = (chain.sides(), chain.sides()[0].0);
        if let Some(numeral) =
            subjects.last().filter(|last| last.kind() == Kind::Number && first.kind() == Kind::Number)
        {
            return Err(numeral.through(first).error("a numeral has no comma").hint("write `1500` or `1.5`"));
        }
        let mut steps = Vec::new();
        if let Some(low) = form.text("low") {
            let [(end, relation), (last, _)] = low.sides()[..] else { return Err(low.unusual("these are two chains")) };
            let is_one_way =
                direction([relation, high[0].1].into_iter()).is_some() && !(relation.equates() || high[0].1.equates());
            if (end.as_name().is_some() && (are_neighbours(end, last) || !are_neighbours(last, first)))
                || !look_alike(last, first, end)
                || !is_one_way
                || leave_no_room(end, relation, high[1].0)
            {
                return Err(form.run.unusual("these are two chains"));
            }
            subjects.insert(0, last);
            for subject in subjects.iter().chain([&first]) {
                steps.extend(self.links(&[end, *subject], &[low.sign_after(end)], index)?.steps);
            }
        } else if subjects.is_empty() {
            return self.chain(chain, None, index);
        }
        for subject in subjects.into_iter().chain([first]) {
            steps.extend(self.chain(chain, Some(subject), index)?.steps);
        }
        Ok(Links { steps, ..Links::default() })
    }

    /// A chain, perhaps with another `subject` as its first side.
    pub(super) fn chain<'r>(
        &mut self,
        run: Run<'r>,
        subject: Option<Run<'r>>,
        index: Option<Run<'r>>,
    ) -> Result<Links> {
        let mut sides: Vec<Run> = run.sides().into_iter().map(|(side, _)| side).collect();
        let signs: Vec<Run> = sides[..sides.len() - 1].iter().map(|side| run.sign_after(*side)).collect();
        sides[0] = subject.unwrap_or(sides[0]);
        if signs.len() > 1 && signs.iter().any(|sign| sign.kind() == Kind::Relation(Op::Ne)) {
            return Err(run.ambiguous("`\\ne` cannot stand in a chain").hint("state it by itself"));
        }
        super::lookalikes::check_arrows(&signs)?;
        if let ([index, end], Kind::Arrow) = (&sides[..], signs[0].kind())
            && (index.len() == 1 && infinity(*end).is_some())
            && !self.names.sort_of(*index).is_some_and(super::is_sequence)
        {
            return Err(run.unusual("this names the index of a limit, and states nothing"));
        }
        if let ([left, right], Kind::Relation(Op::Eq)) = (&sides[..], signs[0].kind())
            && let Some((time, function)) = self.limit_in_time(*left)?
        {
            return Ok(Links::one(self.tends_in_time(function, *right, time)?, left.through(*right)));
        }
        if signs[0].kind() == Kind::Relation(Op::Eq) {
            self.refuse_signed_name(sides[0])?;
        }
        self.links(&sides, &signs, index)
    }

    /// In "Assume $x^+ = x - g$", the left side is more likely the next iterate than a positive part.
    fn refuse_signed_name(&self, side: Run) -> Result<()> {
        let is_assumed = !self.in_proof && (self.embedded || !self.is_concluding);
        let sign = side
            .as_name()
            .and_then(|(_, it)| it.upper.into_iter().chain(it.lower).find(|it| super::call::is_sign(*it)));
        let Some(sign) = sign.filter(|_| is_assumed && self.names.sort_of(side).is_none()) else { return Ok(()) };
        let base = side.part(side.start..sign.start - 2);
        let part = Suggestion::new("for a positive or negative part, write `(x)^+`", super::extent::bracketed(base));
        Err(side
            .ambiguous("this may be a new name, or a positive or negative part")
            .hint("declare a new name with `Let`")
            .suggest([part.upgrade()]))
    }

    /// The steps of a chain with these sides, and these signs between them.
    pub(super) fn links<'r>(&mut self, sides: &[Run<'r>], signs: &[Run<'r>], index: Option<Run<'r>>) -> Result<Links> {
        let is_tolerant = std::mem::take(&mut self.is_tolerant);
        // A recursion may be written with `:=`.
        let may_define = self.usage.is_declaring && !self.is_concluding;
        let kind = |sign: &Run| if may_define && sign.kind().equates() { Kind::Relation(Op::Eq) } else { sign.kind() };
        let mut values = Vec::with_capacity(sides.len());
        for (at, side) in sides.iter().enumerate() {
            let [previous, next] = [at.checked_sub(1), Some(at)].map(|at| Some(kind(signs.get(at?)?)));
            let is_compared =
                [previous, next].iter().any(|kind| matches!(kind, Some(Kind::Relation(_) | Kind::Subset)));
            let is_member = matches!(next, Some(Kind::In | Kind::NotIn));
            values.push(((is_compared || is_member) && infinity(*side).is_none()).then(|| self.value(*side)));
        }
        let side = |at: usize| Side { run: sides[at], value: values[at].as_ref() };
        let results: Vec<_> =
            signs.iter().enumerate().map(|(at, sign)| self.link(side(at), kind(sign), side(at + 1), index)).collect();
        self.is_tolerant = is_tolerant;
        let mut links = Links::default();
        for (at, (result, sign)) in results.into_iter().zip(signs).enumerate() {
            // A step whose left side is on the row above has the place of its own row.
            let first = if sign.lexemes()[0].opens_row { *sign } else { sides[at] };
            let span = first.through(sides[at + 1]).span();
            let terms = match result {
                Err(error) if is_tolerant && matches!(error.kind, ErrorKind::Sorts | ErrorKind::Undeclared) => {
                    self.trace.faults.push(error);
                    vec![Term::truth(true)]
                }
                result => result?,
            };
            for term in terms {
                let term = if sign.is(ALMOST_SURE) { super::surely::surely(&term, *sign)? } else { term };
                links.steps.push(Statement { term, span });
            }
        }
        if let [Some(Ok(first)), _, .., Some(Ok(last))] = values.as_slice()
            && let Some(op) = direction(signs.iter().map(|sign| sign.kind()))
        {
            let at = sides[0].through(sides[sides.len() - 1]);
            links.ends = alike(vec![first.clone(), last.clone()], at).and_then(|(ends, _)| apply(op, ends, at)).ok();
        }
        Ok(links)
    }

    fn link<'r>(
        &mut self,
        left: Side<'_, 'r>,
        relation: Kind,
        right: Side<'_, 'r>,
        index: Option<Run<'r>>,
    ) -> Result<Vec<Term>> {
        let at = left.run.through(right.run);
        let value =
            |side: Side| side.value.cloned().unwrap_or_else(|| Err(side.run.error("`\\infty` cannot stand here")));
        let term = match relation {
            Kind::Relation(op) => match (infinity(left.run), infinity(right.run)) {
                (None, Some(positive)) => self.against_infinity(value(left)?.term(left.run)?, op, positive, at)?,
                (Some(positive), _) => {
                    self.against_infinity(value(right)?.term(right.run)?, reversed(op), positive, at)?
                }
                _ => {
                    let (a, b) = match (value(left), value(right)) {
                        (Err(_), Err(error)) if !matches!(error.kind, ErrorKind::Sorts | ErrorKind::Undeclared) => {
                            return Err(error);
                        }
                        (a, b) => (a?, b?),
                    };
                    let (pair, _) = alike(vec![a, b], at)?;
                    let limit = |side: usize| {
                        pair[side].args_of(Op::Limit).map(|sequence| [sequence[0].clone(), pair[1 - side].clone()])
                    };
                    match limit(0).or_else(|| limit(1)).filter(|_| op == Op::Eq) {
                        Some(arguments) => apply(Op::Tends, arguments, at)?,
                        None => {
                            let whole = apply(op, pair.clone(), at)?;
                            match self.on_domain(&pair[0], &pair[1]) {
                                Some(pointwise) if op == Op::Eq => pointwise,
                                Some(pointwise) => !pointwise,
                                None => whole,
                            }
                        }
                    }
                }
            },
            Kind::In if let Some(power) = self.lebesgue_space(right.run) => {
                let order = match self.term(power)?.as_number() {
                    Some(power) if power.is_positive() => Term::number(&Rational::ONE / power),
                    _ => return Err(power.expected("a positive numeral")),
                };
                let member = value(left)?.term(left.run)?;
                self.refuse_deterministic(&member, at.span())?;
                apply(Op::Moment, [of_outcome(&member), order], at)?
            }
            Kind::In | Kind::NotIn => {
                let guards = self.membership(&value(left)?, right.run, at)?;
                let member =
                    || Result::Ok(value(left)?.term(left.run).map_or(Term::truth(true), |x| x.with(Op::Eq, &x)));
                // To find a mean in `[0, \infty)` is to find it finite.
                let is_unbounded =
                    right.run.lexemes().iter().any(|it| matches!(it.kind, Kind::Infinity | Kind::Numbers));
                match relation {
                    Kind::In if guards.is_empty() => member()?,
                    Kind::In if is_unbounded && self.is_concluding && has(&member()?, &MEANS) => {
                        all([guards, vec![member()?]].concat())
                    }
                    Kind::In => return Ok(guards),
                    _ => !all(guards),
                }
            }
            Kind::Subset => apply(Op::SubAlgebra, [value(left)?.term(left.run)?, value(right)?.term(right.run)?], at)?,
            Kind::Arrow => self.tends(left.run, right.run, index)?,
            _ => return Err(at.error("`:=` defines a name, and states nothing").hint("use `Define`, or write `=`")),
        };
        Ok(vec![term])
    }

    /// The `p` of `L^p` or `\mathcal{L}^p`.
    pub(super) fn lebesgue_space<'r>(&self, set: Run<'r>) -> Option<Run<'r>> {
        let Mention { name, scripts, after } = Mention::at(set)?;
        let is_of_outcomes = after.within(Bracket::Round).is_some_and(|it| it.is("\\Omega") || it.is("\\mathbb{P}"));
        let letter = (after.is_empty() || is_of_outcomes || events_of(after).is_some()).then(|| name.text())?;
        let is_space = letter == "\\mathcal{L}" || (letter == "L" && self.names.index(letter).is_none());
        scripts.upper.filter(|_| is_space)
    }

    /// That two functions agree on their domain, if a declaration in them restricts it.
    fn on_domain(&mut self, f: &Term, g: &Term) -> Option<Term> {
        let (from, _) = f.sort().as_function().filter(|_| !f.sort().is_euclidean())?;
        let declared =
            |term: &Term| self.names.domain(term).first().cloned().flatten().filter(|set| set.domain() == from);
        let parts = |term: &Term| match term.as_op() {
            Some((Op::Add | Op::Sub | Op::Neg | Op::Mul | Op::Div, parts)) => parts.iter().find_map(declared),
            _ => declared(term),
        };
        let set = parts(f).or_else(|| parts(g));
        let x = self.dummy(usual_name(from), from);
        let (left, right) = (f.at(&x), g.at(&x));
        let inner = self.on_domain(&left, &right);
        (set.is_some() || inner.is_some()).then(|| {
            let guards = Vec::from_iter(set.map(|set| set.at(&x)));
            for_all(&x, &guards, &inner.unwrap_or_else(|| left.with(Op::Eq, &right)))
        })
    }

    /// `a_n \to l`, with the index from `\xrightarrow`, from "as $n \to \infty$", or found.
    fn tends<'r>(&mut self, left: Run<'r>, mut right: Run<'r>, index: Option<Run<'r>>) -> Result<Term> {
        let at = left.through(right);
        let index = right.scripts()?.lower.map(tending).transpose()?.or(index);
        // `a_n \to c^+` is from above, and `a_n^+ \to c^+` has positive parts.
        let has_sign = |side: Run| {
            (0..side.len()).any(|at| side.kind_at(at) == Kind::Caret && is_sign(side.from(at + 1).take().inside()))
        };
        if right.as_name().is_some() && has_sign(right) && !has_sign(left) {
            return Err(one_sided(right));
        }
        if let Some(time) = index.filter(|index| self.runs_over_reals(*index, left).unwrap_or(false)) {
            return self.tends_in_time(left, right, time);
        }
        let sequence = self.sequence(left, index)?;
        match infinity(right) {
            Some(true) => apply(Op::Diverges, [sequence], at),
            Some(false) => apply(Op::Diverges, [sequence.clone()], at).map(|_| negated(&sequence).under(Op::Diverges)),
            None => {
                let sort = sequence.sort().as_function().map_or(Sort::Real, |(_, to)| to.widen());
                let limit = self.value(right)?.expect(&sort, right)?;
                self.refuse_running(&limit, &sequence, right)?;
                apply(Op::Tends, [sequence, limit], at)
            }
        }
    }

    /// Refuses a limit that has a variable with the name of the one that runs in `function`.
    pub(super) fn refuse_running(&self, limit: &Term, function: &Term, at: Run) -> Result<()> {
        let proofmark_term::Kind::Lambda(name, _) = function.kind() else { return Ok(()) };
        let running = self.names.find(name, false).filter(|symbol| symbol.value.sort().is_number());
        match running.is_some_and(|running| limit.mentions(&running.value)) {
            true => Err(at.error("a limit cannot depend on its running index")),
            false => Ok(()),
        }
    }

    /// The variable and the term of `\lim_{t \to \infty} f(t)`, if the run is no more than that and `t` is real.
    fn limit_in_time<'r>(&mut self, mut run: Run<'r>) -> Result<Option<(Run<'r>, Run<'r>)>> {
        if !run.eat(Kind::Command(Command::Limit)) {
            return Ok(None);
        }
        let scripts = run.scripts()?;
        let is_product = run.outermost().skip(1).all(|(_, lexeme)| !matches!(lexeme.kind, Kind::Plus | Kind::Minus));
        let Some(lower) = scripts
            .lower
            .filter(|lower| is_product && lower.has(Kind::Arrow) && scripts.upper.is_none() && scripts.primes == 0)
        else {
            return Ok(None);
        };
        super::arithmetic::refuse_hidden_sum(run)?;
        let time = tending(lower)?;
        Ok(self.runs_over_reals(time, run)?.then_some((time, run)))
    }

    /// A limit in a real variable, written out. A random one holds path by path.
    fn tends_in_time(&mut self, left: Run, right: Run, time: Run) -> Result<Term> {
        let at = left.through(right);
        let limit = infinity(right).is_none().then(|| self.value(right)).transpose()?;
        if let Some(Value::Term(limit)) = &limit {
            self.refuse_running(
                limit,
                &Term::binder(expect_name(time)?.as_ref().into(), Sort::Real, Term::int(0)),
                right,
            )?;
        }
        self.nested(at, |this| {
            let t = this.names.push_bound(&expect_name(time)?, &Sort::Real);
            let (x, margin, start) = (this.term(left)?, this.dummy("\\eta", &Sort::Real), this.dummy("T", &Sort::Real));
            let close = match limit {
                Some(limit) if x.sort().is_euclidean() => {
                    (&x - limit.expect(&x.sort().widen(), right)?).length().with(Op::Lt, &margin)
                }
                _ if infinity(right) == Some(false) => apply(Op::Lt, [x, -&margin], at)?,
                _ => apply(Op::Gt, [x, margin.clone()], at)?,
            };
            // The function need only be defined from some time on, so that is a part of what is said.
            let duties = obligations(&close, &this.names.declarations).into_iter().map(|duty| duty.condition);
            let late: Vec<Term> = duties.filter(|condition| condition.mentions(&t)).collect();
            let close = if late.is_empty() { close } else { Term::op(Op::And, [late, vec![close]].concat()) };
            let eventually = there_is(&start, &[], &for_all(&t, &[t.with(Op::Ge, &start)], &close));
            let whole = for_all(&margin, &[margin.with(Op::Gt, &Term::int(0))], &eventually);
            let is_stated = super::is_random(&whole) && !this.at_outcome && !this.embedded;
            Ok(if is_stated { of_outcome(&whole).under(Op::AlmostSurely) } else { whole })
        })
    }
}

/// Whether two sides may be a list between bounds: both are names, or of one shape after a numeral.
fn look_alike<'r>(a: Run<'r>, b: Run<'r>, low: Run) -> bool {
    let shape = |run: &Run<'r>| run.lexemes().iter().map(|lexeme| lexeme.kind);
    let is_numeral = |run: &Run| !run.lexemes().iter().any(|lexeme| lexeme.kind == Kind::Name);
    (a.as_name().is_some() && b.as_name().is_some()) || (is_numeral(&low) && !is_numeral(&a) && shape(&a).eq(shape(&b)))
}

/// Whether two names are as alike as `x` and `y`, or `x_1` and `x_2`. So `a \le x, y \le b` may bound both, and
/// `a \le b, c \le d` does not.
fn are_neighbours(a: Run, b: Run) -> bool {
    match (a.text().as_bytes(), b.text().as_bytes()) {
        ([a], [b]) => a.abs_diff(*b) <= 1,
        (a, b) => a == b,
    }
}

fn reversed(op: Op) -> Op {
    match op {
        Op::Le => Op::Ge,
        Op::Lt => Op::Gt,
        Op::Ge => Op::Le,
        Op::Gt => Op::Lt,
        _ => op,
    }
}

/// The relation between the ends of a chain, if its links point one way.
fn direction(mut relations: impl Iterator<Item = Kind>) -> Option<Op> {
    relations.try_fold(Op::Eq, |so_far, relation| match (so_far, relation) {
        (Op::Eq, Kind::Relation(op)) | (op, Kind::Relation(Op::Eq)) => Some(op),
        (Op::Le, Kind::Relation(op @ (Op::Le | Op::Lt))) | (Op::Ge, Kind::Relation(op @ (Op::Ge | Op::Gt))) => Some(op),
        (Op::Lt, Kind::Relation(Op::Le | Op::Lt)) | (Op::Gt, Kind::Relation(Op::Ge | Op::Gt)) => Some(so_far),
        _ => None,
    })
}
