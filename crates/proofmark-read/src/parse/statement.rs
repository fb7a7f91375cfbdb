//! Statements: quantifiers and connectives, in words or symbols, and where "almost surely" goes.

use proofmark_term::claim::Statement;
use proofmark_term::{Op, Term};

use super::binders::{Bound, Purpose};
use super::calculus::tending;
use super::endings::refuse_loose_range;
use super::hiding::letter;
use super::surely::surely;
use super::{Parser, Run, all, bounded, for_all, implies, of_outcome, there_is};
use crate::error::Result;
use crate::lex::{Kind, Lexeme};

pub(super) const FOR_ALL: [&str; 4] = ["for all", "for every", "for each", "for any"];
const THERE_IS: [&str; 4] = ["there exists", "there exist", "there is", "there are"];
pub(super) const SURELY: [&str; 5] = ["almost surely", "a.s.", "with probability one", "with probability 1", "w.p. 1"];
const FILLERS: [&str; 4] = ["we have that", "we have", "it holds that", "it follows that"];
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
    pub(super) fn surely(mut self, at: Run) -> Result<Links> {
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

pub(super) fn is_pause(kind: Kind) -> bool {
    matches!(kind, Kind::Pause | Kind::Gap | Kind::Comma)
}

/// Refuses `\forall t : A(t) \iff B`, and an implication whose last side has the same quantifier again.
fn refuse_idle_side(body: Run, bounds: &[Bound]) -> Result<()> {
    let is_arrow =
        |(at, word): &(usize, &Lexeme)| word.is_word("implies") || body.from(*at).any_of(&["iff", "if and only if"]);
    let Some((at, arrow)) = body.outermost().find(is_arrow).filter(|_| !opens_statement(body)) else { return Ok(()) };
    let (mut side, mut letters) = (body.from(at + 1), bounds.iter().map(|bound| letter(&bound.value)));
    let is_idle = match side.any_of(&FOR_ALL) || side.any_of(&THERE_IS) {
        true => letters.any(|letter| side.text() == letter),
        false => !arrow.is_word("implies") && !letters.any(|letter| side.mentions(letter)),
    };
    match is_idle {
        true => Err(body
            .from(at)
            .before(1)
            .error("it is not clear whether the quantifier reaches across this")
            .hint("put brackets round the quantifier with its statement, or round all that it covers")),
        false => Ok(()),
    }
}

fn is_one_clause(run: Run) -> bool {
    run.find(|lexeme| lexeme.kind.is_prose() || lexeme.kind == Kind::Comma).is_none()
}

impl Parser<'_> {
    /// A whole sentence's statement. What is random in it holds almost surely, unless an outcome is fixed.
    pub(super) fn sentence(&mut self, run: Run) -> Result<Links> {
        if !self.names.closed {
            refuse_loose_range(run)?;
        }
        let links = self.statement(run, None)?;
        self.refuse_half_closed(&links.steps)?;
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
                    .or_else(|| rest.cut(|lexeme| lexeme.kind == Kind::Pause).filter(|(_, body)| is_one_clause(*body)))
                    .ok_or_else(|| run.before(1).error("this \"if\" has no \"then\""))?;
                parser.conditional(premise, body, index)
            } else if rest.any_of(&FILLERS) {
                parser.statement(rest, index)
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
        self.note_hidden(&bounds, whole.up_to(rest), exists)?;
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
        let parted_by = whole.kind_at(rest.start - whole.start - 1);
        if !(rest.eat(Kind::Colon) || exists)
            && let Some((first, mut next)) = rest
                .cut(|lexeme| lexeme.kind == Kind::Pause || (lexeme.kind == Kind::Comma && parted_by == Kind::Comma))
            && (first.has_relation() && !first.has(Kind::Word) && !next.trimmed().is_empty())
            && (!next.has(Kind::Word) || opens_statement(next) || next.any_of(&FILLERS))
            && (restricted || first.sides().iter().any(|(side, _)| self.is_bounded(*side, first, next, &bounds)))
        {
            return Err(first
                .error("this may be a condition, or a part of what is stated")
                .hint("write \"with … and …,\" for conditions, and \"and\" between statements"));
        }
        refuse_idle_side(rest, &bounds)?;
        let links = match exists {
            true if rest.is_empty() => Links::default(),
            true => self.of_witnesses(|parser| parser.statement(rest, index))?,
            false => self.statement(rest, index)?,
        };
        Ok(quantify(links, &bounds, exists, whole))
    }

    /// Whether a side stands first or after a numeral, and is a variable of the quantifier or one that is used `later`.
    fn is_bounded(&self, side: Run, chain: Run, later: Run, bounds: &[Bound]) -> bool {
        let leads = side.start == chain.start || (side.start == chain.start + 2 && chain.kind() == Kind::Number);
        let is_used = side.len() == 1 && later.mentions(side.text());
        leads && (is_used || self.bound_among(side, bounds).is_some())
    }
}

pub(super) fn quantify(links: Links, bounds: &[Bound], exists: bool, at: Run) -> Links {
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
