//! Statements: quantifiers and connectives, in words or symbols, and where "almost surely" goes.

use proofmark_term::claim::Statement;
use proofmark_term::{Op, Term};

use super::binders::{Bound, Purpose};
use super::calculus::tending;
use super::surely::surely;
use super::{Parser, Run, all, bounded, for_all, implies, is_random, of_outcome, there_is};
use crate::error::Result;
use crate::lex::{Kind, Lexeme};

const FOR_ALL: [&str; 4] = ["for all", "for every", "for each", "for any"];
const THERE_IS: [&str; 4] = ["there exists", "there exist", "there is", "there are"];
const SURELY: [&str; 4] = ["almost surely", "a.s.", "with probability one", "with probability 1"];
const GIVEN: [&str; 5] = ["if", "whenever", "when", "provided that", "provided"];
pub(super) const SUCH_THAT: [&str; 5] = ["such that", "with", "s.t.", "satisfying", "for which"];
pub(super) const VERBS: [&str; 6] = ["is", "are", "converges", "converge", "diverges", "exists"];

/// The steps of a statement.
#[derive(Default)]
pub(super) struct Links {
    pub steps: Vec<Statement>,
    /// What a single chain says of its two ends.
    pub ends: Option<Term>,
}

impl Links {
    pub fn one(term: Term, at: Run) -> Links {
        Links { steps: vec![Statement { term, span: at.span() }], ends: None }
    }

    pub fn map(mut self, change: impl Fn(&Term) -> Term) -> Links {
        self.steps.iter_mut().map(|step| &mut step.term).chain(&mut self.ends).for_each(|term| *term = change(term));
        self
    }

    /// With "almost surely" round what is random.
    fn surely(mut self, at: Run) -> Result<Links> {
        for step in &mut self.steps {
            step.term = surely(&step.term, at)?;
        }
        Ok(Links { ends: self.ends.and_then(|ends| surely(&ends, at).ok()), ..self })
    }

    pub fn terms(self) -> Vec<Term> {
        self.steps.into_iter().map(|step| step.term).collect()
    }
}

/// Drops a "for all" that a statement has only because it shares a sentence with another.
pub(super) fn without_idle_quantifiers(term: &Term) -> Term {
    let Some([f]) = term.args_of(Op::Forall) else { return term.clone() };
    let body = f.body();
    let natural = |guard: &Term| {
        guard
            .args_of(Op::Le)
            .is_some_and(|ends| ends[0].as_number().is_some() && ends[1].depth() == 1 && ends[1].children().is_empty())
    };
    let (guard, inner) = match body.args_of(Op::Implies) {
        Some([guard, inner]) if natural(guard) => (Some(guard), inner),
        _ => (None, &body),
    };
    let shorter = without_idle_quantifiers(inner);
    if !shorter.uses_bound(0) {
        shorter.instantiate(&Term::var("", f.domain().clone()))
    } else if shorter.size() == inner.size() {
        term.clone()
    } else {
        f.then(|_| implies(guard.map_or(&[], std::slice::from_ref), &shorter)).under(Op::Forall)
    }
}

/// Whether a statement that reaches to the end of its sentence starts here.
pub(super) fn opens_statement(mut run: Run) -> bool {
    run.any_of(&FOR_ALL) || run.any_of(&THERE_IS) || run.any_of(&["if", "almost surely", "for some", "eventually"])
}

fn is_pause(kind: Kind) -> bool {
    matches!(kind, Kind::Pause | Kind::Gap | Kind::Comma)
}

/// The places where an ending such as "for all" starts, up to any statement that opens within the run.
fn endings(run: Run) -> Vec<usize> {
    let mut found = Vec::new();
    let mut previous: Option<&Lexeme> = None;
    for (at, lexeme) in run.outermost() {
        let after_connective =
            previous.is_some_and(|word| ["and", "or", "implies", "iff", "not"].iter().any(|known| word.is_word(known)));
        let after_condition =
            previous.is_some_and(|word| ["with", "that", "if", "whenever"].iter().any(|known| word.is_word(known)));
        previous = Some(lexeme);
        let mut here = run.from(at);
        if lexeme.kind != Kind::Word || at == 0 {
            continue;
        }
        if (after_connective || after_condition) && opens_statement(here) {
            break;
        }
        let iff = here.words("if and only if") || run.from(at - 1).at_word("only");
        let limit = here.at_word("as") && here.from(1).formula().has(Kind::Arrow);
        let quantifier = here.at_word("for") && !here.from(1).at_word("which");
        if !iff && (limit || quantifier || here.any_of(&SURELY) || here.any_of(&GIVEN) || here.words("eventually")) {
            found.push(at);
        }
    }
    found
}

impl Parser<'_> {
    /// A whole sentence's statement. What is random in it holds almost surely, unless an outcome is fixed.
    pub(super) fn sentence(&mut self, run: Run) -> Result<Links> {
        let links = self.statement(run, None)?;
        self.symbols += links.steps.iter().map(|step| step.term.size() as usize).sum::<usize>();
        if self.at_outcome { Ok(links) } else { links.surely(run) }
    }

    pub(crate) fn proposition(&mut self, run: Run) -> Result<Term> {
        Ok(all(self.sentence(run)?.terms()))
    }

    /// The parts of a statement within another, or within a term.
    pub(super) fn conditions(&mut self, run: Run) -> Result<Vec<Term>> {
        self.strictly(|parser| parser.statement(run, None)).map(Links::terms)
    }

    pub(super) fn condition(&mut self, run: Run) -> Result<Term> {
        self.conditions(run).map(all)
    }

    /// `index` is the one that "as $n \to \infty$" has named.
    pub(super) fn statement<'r>(&mut self, run: Run<'r>, index: Option<Run<'r>>) -> Result<Links> {
        let run = run.trimmed();
        let links = self.nested(run, |parser| {
            parser.spend(run.len() / 16, run)?;
            if run.find(|lexeme| lexeme.kind.is_prose()).is_none() {
                return parser.clause(run, index);
            }
            let mut rest = run;
            if rest.any_of(&SURELY) {
                let outer = std::mem::replace(&mut parser.at_outcome, true);
                let links = parser.statement(rest, index);
                parser.at_outcome = outer;
                Ok(links?.map(|term| of_outcome(term).under(Op::AlmostSurely)))
            } else if rest.any_of(&THERE_IS) || rest.words("for some") {
                rest.any_of(&["a", "an", "some"]);
                rest.any_of(&["constants", "constant"]);
                parser.leading(rest, index, run, true)
            } else if rest.any_of(&FOR_ALL) || rest.words("for") {
                parser.leading(rest, index, run, false)
            } else if rest.words("if") {
                if let Some(links) = parser.side_by_side(run, index)? {
                    return Ok(links);
                }
                let mut open = 1;
                let then = rest.cut(|word| {
                    open += i32::from(word.is_word("if")) - i32::from(word.is_word("then"));
                    open == 0
                });
                let (premise, body) = then
                    .or_else(|| rest.cut(|lexeme| lexeme.is_word("then")))
                    .ok_or_else(|| run.before(1).error("this \"if\" has no \"then\""))?;
                parser.conditional(premise, body, index)
            } else if rest.words("as") {
                let limit = tending(rest.formula().trimmed())?;
                parser.statement(rest, Some(limit))
            } else {
                parser.with_endings(run, index)
            }
        })?;
        links.steps.iter().try_for_each(|step| bounded(step.term.clone(), run).map(drop))?;
        let size: u64 = links.steps.iter().map(|step| u64::from(step.term.size())).sum();
        self.spend(usize::try_from(size / 16).unwrap_or(usize::MAX / 2), run).map(|()| links)
    }

    pub(super) fn conditional<'r>(&mut self, premise: Run<'r>, body: Run<'r>, index: Option<Run<'r>>) -> Result<Links> {
        let premises = self.conditions(premise)?;
        Ok(self.statement(body, index)?.map(|term| implies(&premises, term)))
    }

    /// What follows a "for all" or "there exists" that stands before its statement.
    fn leading<'r>(
        &mut self,
        mut rest: Run<'r>,
        index: Option<Run<'r>>,
        whole: Run<'r>,
        exists: bool,
    ) -> Result<Links> {
        let mut bounds = self.strictly(|parser| parser.binders(&mut rest, &[], Purpose::Quantifier, true))?;
        rest = rest.trimmed();
        let with = rest.at_word("with");
        let restricted = rest.any_of(&SUCH_THAT);
        let ends = |lexeme: &Lexeme| ["there", "we", "it"].iter().any(|word| lexeme.is_word(word));
        let end = if exists {
            rest.find(|lexeme| lexeme.is_word("such")).filter(|at| with && !rest.before(*at).has_word("there"))
        } else {
            rest.find(|lexeme| matches!(lexeme.kind, Kind::Pause | Kind::Colon) || ends(lexeme))
                .or_else(|| rest.find(|lexeme| is_pause(lexeme.kind)))
        };
        if restricted && let Some(end) = end {
            let conditions = self.conditions(rest.before(end))?;
            bounds.last_mut().expect("a variable").guards.extend(conditions);
            rest = rest.from(end).trimmed();
            rest.words("such that");
        } else if restricted && !exists {
            return Err(rest.error("a comma must end these conditions, and a statement follow it"));
        }
        rest.eat(Kind::Colon);
        if let Some((first, _)) =
            rest.cut(|lexeme| lexeme.kind == Kind::Pause).filter(|_| !exists && !rest.has(Kind::Word))
            && let [(subject, _), _] = first.sides()[..]
            && self.bound_among(subject, &bounds).is_some()
        {
            return Err(first
                .error("this may be a condition, or a part of what is stated")
                .hint("write \"with … and …,\" for conditions, and \"and\" between statements"));
        }
        rest.any_of(&["we have that", "we have", "it holds that"]);
        let links = match exists {
            true if rest.is_empty() => Links::default(),
            true => self.of_witnesses(|parser| parser.statement(rest, index))?,
            false => self.statement(rest, index)?,
        };
        Ok(quantify(links, &bounds, exists, whole))
    }

    /// A statement that may have endings. Each covers what stands before it, back to the end of any earlier one.
    fn with_endings<'r>(&mut self, run: Run<'r>, index: Option<Run<'r>>) -> Result<Links> {
        let places = endings(run);
        let (Some(&first), Some(&last)) = (places.first(), places.last()) else { return self.connected(run, index) };
        if let Some((end, next)) = self.next_item(run, first, &places)? {
            let mut links = self.statement(run.before(end), index)?;
            links.steps.extend(self.statement(run.from(next), index)?.steps);
            return Ok(Links { ends: None, ..links });
        }
        let (body, mut rest) = (run.before(last), run.from(last));
        if let [.., before, _] = places[..]
            && rest.at_word("for")
            && !is_pause(run.kind_at(last - 1))
            && (run.from(before).any_of(&GIVEN)
                || body.from(before).outermost().any(|(at, _)| body.from(before + at).any_of(&SUCH_THAT)))
        {
            return Err(rest
                .before(2)
                .error("this may belong to the condition before it, or to the whole statement")
                .hint("put the condition in brackets with it, or a comma before it"));
        }
        if matches!(places[..], [.., before, _] if run.from(before).any_of(&GIVEN)) && rest.clone().any_of(&GIVEN) {
            return Err(rest
                .before(1)
                .error("it is not clear where the condition before this one ends")
                .hint("put a comma before the \"and\" that starts a new statement"));
        }
        if rest.any_of(&SURELY) {
            rest.trimmed().finish()?;
            return self.statement(body, index)?.surely(run);
        } else if rest.words("as") {
            if !body.has(Kind::Arrow) && !VERBS.iter().any(|verb| body.has_word(verb)) {
                return Err(run
                    .from(last)
                    .error("nothing here tends to a limit")
                    .hint("write `\\to` for the relation"));
            }
            return self.statement(body, Some(tending(rest.trimmed())?));
        } else if rest.any_of(&GIVEN) {
            return self.conditional(rest, body, index);
        } else if rest.words("eventually") {
            return Err(run.from(last).error("name the index").hint("write \"for all large $n$\""));
        }
        let exists = rest.words("for some");
        let _ = exists || rest.any_of(&FOR_ALL) || rest.words("for");
        let large = rest.any_of(&["sufficiently large", "large enough", "large"]);
        let mut bounds = self.strictly(|parser| parser.binders(&mut rest, &[body], Purpose::Quantifier, false))?;
        let large = large | rest.any_of(&["sufficiently large", "large enough"]);
        rest = rest.trimmed();
        let last = bounds.last_mut().expect("a variable");
        if rest.any_of(&SUCH_THAT) || rest.words("and") || rest.has_relation() {
            last.guards.extend(self.conditions(rest)?);
        } else {
            rest.finish()?;
        }
        if !large {
            let links = self.statement(body, index)?;
            let selective = self.of_witnesses && !exists && body.has_word("and");
            return Ok(if selective {
                quantify_users(links, &bounds, run)
            } else {
                quantify(links, &bounds, exists, run)
            });
        }
        let start = self.dummy("N", last.value.sort());
        last.guards.push(super::apply(Op::Ge, [last.value.clone(), start.clone()], run)?);
        let late = all(quantify(self.statement(body, index)?, &bounds, false, run).terms());
        if is_random(&late) && !self.at_outcome {
            return Err(run
                .error("it is not clear whether \"large\" may depend on the outcome")
                .hint("start with \"almost surely,\" or \"there exists\""));
        }
        Ok(Links::one(there_is(&start, &[], &late), run))
    }

    /// Where the endings of the first item stop and the next item starts, as in "… for all $x$, and …".
    fn next_item(&self, run: Run, first: usize, places: &[usize]) -> Result<Option<(usize, usize)>> {
        let (mut binding, mut listing) = (false, false);
        let mut bound: Vec<&str> = Vec::new();
        for (at, lexeme) in run.outermost().skip_while(|(at, _)| *at < first) {
            let here = run.from(at);
            if places.contains(&at) {
                (binding, listing) = (here.at_word("for"), false);
            } else if lexeme.kind == Kind::Word && here.clone().any_of(&SUCH_THAT) {
                binding = false;
            } else if binding && lexeme.kind == Kind::Name {
                bound.push(&lexeme.text);
            }
            let mut next = here;
            let separates = matches!(lexeme.kind, Kind::Pause | Kind::Gap)
                || (lexeme.is_word("and") && !is_pause(run.kind_at(at - 1)));
            if !separates
                || !next.separator()
                || places.contains(&(next.start - run.start))
                || next.clone().any_of(&SUCH_THAT)
            {
                continue;
            }
            let start = next.start - run.start;
            let comma_and = lexeme.kind == Kind::Pause && start > at + 1;
            let has_own_ending = places.iter().any(|place| *place > at && !is_pause(run.kind_at(place - 1)));
            let in_conditions = !binding
                && places
                    .iter()
                    .rfind(|place| **place < at)
                    .is_some_and(|place| run.from(*place).any_of(&GIVEN) || run.from(*place).at_word("for"));
            let group = self.group(&mut next.clone());
            let plain = group.sides()[0].0;
            let splits = if lexeme.text == ";" || (opens_statement(next) && !in_conditions) {
                true
            } else if in_conditions {
                comma_and && !listing
            } else if !binding {
                true
            } else if self.is_new_group(group) && !has_own_ending || self.shadows(group, &[]) {
                false
            } else if self.is_new_group(group) {
                !group.has(Kind::In) && !self.names.is_new(plain)
            } else if !comma_and
                && !has_own_ending
                && self.names.sort_of(plain).is_some()
                && !bound.contains(&plain.text())
            {
                return Err(group
                    .error("this may be another variable of the \"for all\", or another statement")
                    .hint("give the variable a set, or put a comma before \"and\""));
            } else {
                comma_and
                    || has_own_ending
                    || !group.lexemes().iter().any(|lexeme| lexeme.kind == Kind::Name && bound.contains(&&*lexeme.text))
            };
            if splits {
                return Ok(Some((at, start)));
            }
            listing |= lexeme.kind == Kind::Pause;
        }
        Ok(None)
    }
}

/// Puts a "for all" on those chains of a list that use its variables.
fn quantify_users(links: Links, bounds: &[Bound], at: Run) -> Links {
    let uses = |step: &Statement| bounds.iter().any(|bound| step.term.mentions(&bound.value));
    if !links.steps.iter().any(uses) {
        return quantify(links, bounds, false, at);
    }
    let chains = links.steps.chunk_by(|step, next| next.span.start < step.span.end).flat_map(|chain| {
        let bounds = if chain.iter().any(uses) { bounds } else { &[] };
        quantify(Links { steps: chain.to_vec(), ends: None }, bounds, false, at).steps
    });
    Links { steps: chains.collect(), ends: None }
}

fn quantify(links: Links, bounds: &[Bound], exists: bool, at: Run) -> Links {
    match exists {
        true => Links::one(
            bounds.iter().rev().fold(all(links.terms()), |body, bound| there_is(&bound.value, &bound.guards, &body)),
            at,
        ),
        false => links.map(|term| {
            bounds.iter().rev().fold(term.clone(), |body, bound| for_all(&bound.value, &bound.guards, &body))
        }),
    }
}
