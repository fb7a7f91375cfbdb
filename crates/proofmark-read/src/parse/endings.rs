//! What closes a statement, such as "for all", "if" or "almost surely", and how far back it reaches.

use proofmark_term::claim::Statement;
use proofmark_term::{Op, Term};

use super::binders::{Bound, Purpose};
use super::calculus::tending;
use super::hiding::letter;
use super::statement::{FOR_ALL, Links, SUCH_THAT, SURELY, VERBS, is_pause, opens_statement, quantify};
use super::{Parser, Run, all, is_random, there_is};
use crate::error::Result;
use crate::lex::{Bracket, Kind, Lexeme};

const GIVEN: [&str; 5] = ["if", "whenever", "when", "provided that", "provided"];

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
    /// A statement that may have endings. Each covers what stands before it, back to the end of any earlier one.
    pub(super) fn with_endings<'r>(&mut self, run: Run<'r>, index: Option<Run<'r>>) -> Result<Links> {
        let places = endings(run);
        let (Some(&first), Some(&last)) = (places.first(), places.last()) else { return self.connected(run, index) };
        // A "for all" reaches back over an "almost surely", and after a comma over a condition too.
        let reaches = |place: &usize| {
            let is_passed = |earlier: &usize| is_pause(run.kind_at(place - 1)) || !run.from(*earlier).any_of(&GIVEN);
            places.iter().take_while(|earlier| *earlier < place).all(is_passed)
                && run.before(*place).find(|lexeme| lexeme.text == ";").is_none()
        };
        let first =
            places.iter().copied().find(|place| run.from(*place).at_word("for")).filter(reaches).unwrap_or(first);
        if let Some((end, next)) = self.next_item(run, first, &places)? {
            return self.both(run.before(end), run.from(next), index);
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
            if let Some(at) = body.trimmed().find(|lexeme| lexeme.text == ";") {
                return self.both(run.before(at), run.from(at + 1), index);
            } else if let Some(at) =
                body.find(|lexeme| is_pause(lexeme.kind)).filter(|at| body.from(at + 1).at_word("and"))
            {
                return Err(body
                    .from(at)
                    .before(2)
                    .error("it is not clear whether the condition reaches back across this")
                    .hint("part two statements with a semicolon, or leave the comma out"));
            }
            return self.conditional(rest, body, index);
        } else if rest.words("eventually") {
            return Err(run.from(last).error("name the index").hint("write \"for all large $n$\""));
        }
        self.closing_quantifier(run, &places, index)
    }

    /// A statement whose last ending is "for all" or "for some".
    fn closing_quantifier<'r>(&mut self, run: Run<'r>, places: &[usize], index: Option<Run<'r>>) -> Result<Links> {
        let (&place, earlier) = places.split_last().expect("an ending");
        let (body, ending, outside) = (run.before(place), run.from(place), self.names.symbols.len());
        let mut rest = ending;
        let exists = rest.words("for some");
        let _ = exists || rest.any_of(&FOR_ALL) || rest.words("for");
        let large = rest.any_of(&["sufficiently large", "large enough", "large"]);
        let mut bounds = self.strictly(|parser| parser.binders(&mut rest, &[body], Purpose::Quantifier, false))?;
        let large = large | rest.any_of(&["sufficiently large", "large enough"]);
        let uses = |part: Run| bounds.iter().any(|bound| part.mentions(letter(&bound.value)));
        let both_ways = |at: usize| body.from(at).any_of(&["iff", "if and only if"]);
        let arrow = body.outermost().filter(|(at, word)| both_ways(*at) || (exists && word.is_word("implies"))).last();
        if arrow.is_some_and(|(at, _)| !uses(body.before(at))) {
            // In "$x = 0$ iff $x y = 0$ for all $y$", the quantifier is a part of the last side.
            self.names.symbols.truncate(outside);
            return self.connected(run, index);
        }
        let witnesses =
            earlier.last().map(|before| body.from(*before)).filter(|before| before.clone().words("for some"));
        if (!exists && witnesses.is_some_and(|witnesses| !uses(witnesses))) || body.at_word("not") {
            return Err(ending
                .before(2)
                .error("it is not clear whether this stands inside the \"for some\" or \"not\" before it")
                .hint("put the quantifiers first, in their order"));
        }
        self.note_hidden(&bounds, ending.up_to(rest), exists)?;
        let hidden: Vec<Term> = bounds.iter().filter_map(|bound| self.hidden_by(&bound.value)).collect();
        if !self.embedded {
            self.closed_over.extend(hidden.into_iter().map(|outer| (outer, run.span())));
        }
        let conditions = self.closing_conditions(rest, &bounds)?;
        let last = bounds.last_mut().expect("a variable");
        last.guards.extend(conditions);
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

    /// What is left after the variables. After a comma or "and", only a bound on them is clearly a condition.
    fn closing_conditions(&mut self, whole: Run, bounds: &[Bound]) -> Result<Vec<Term>> {
        let mut rest = whole.trimmed();
        let is_loose = is_pause(whole.kind()) && rest.at_word("with");
        let is_marked = rest.any_of(&SUCH_THAT);
        if !(is_marked || rest.words("and") || rest.has_relation()) {
            return rest.finish().map(|()| Vec::new());
        }
        let conditions = self.conditions(rest)?;
        let is_clear = match is_marked && !is_loose {
            true => conditions.iter().any(|condition| bounds.iter().any(|bound| condition.mentions(&bound.value))),
            false => conditions.iter().all(|condition| bounds.iter().any(|bound| stands_bare(&bound.value, condition))),
        };
        if !is_clear {
            return Err(rest
                .error("this may be a condition of the quantifier, or another statement")
                .hint("write \"such that\" before a condition on its variables, and \", and\" before a statement"));
        }
        Ok(conditions)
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
            } else if binding
                && lexeme.kind == Kind::Name
                && (!run.kind_at(at - 1).relates()
                    || run.kind_at(at - 2) == Kind::Number
                    || self.names.is_new(here.before(1)))
            {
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
            } else if (self.is_new_group(group) && !has_own_ending)
                || (self.shadows(group, &[]) && (run.before(at).mentions(plain.text()) || self.is_new_group(group)))
            {
                false
            } else if self.is_new_group(group) {
                !group.has(Kind::In) && !self.names.is_new(plain)
            } else if !comma_and
                && !has_own_ending
                && (self.names.sort_of(plain).is_some() || self.shadows(group, &[]))
                && !bound.contains(&plain.text())
            {
                return Err(group
                    .error("this may be another variable of the \"for all\", or another statement")
                    .hint("give the variable a set and use it, or put a comma before \"and\""));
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

/// Whether a variable occurs other than as an index or argument.
fn stands_bare(var: &Term, term: &Term) -> bool {
    let parts = term.args_of(Op::Apply).map_or(term.children(), |parts| &parts[..1]);
    term == var || parts.iter().any(|part| stands_bare(var, part))
}

/// In "$u_{k+1} = u_k$, $k \ge 0$" the last item is meant as a "for all", but is written as a statement.
pub(super) fn refuse_loose_range(run: Run) -> Result<()> {
    let Some((at, _)) = run.outermost().filter(|(_, lexeme)| is_pause(lexeme.kind)).last() else { return Ok(()) };
    let (before, item) = (run.before(at), run.from(at + 1));
    let is_range = item.kind() == Kind::Name
        && (matches!(item.kind_at(1), Kind::In | Kind::Relation(Op::Ge | Op::Gt)) || item.has(Kind::Dots));
    let is_taken = |three: &[Lexeme]| {
        let is_argument =
            item.kind_at(1) == Kind::In && (three[0].kind, three[1].kind) == (Kind::Name, Kind::Open(Bracket::Round));
        (three[0].kind == Kind::Under || is_argument) && three[2].text == item.text()
    };
    match is_range && !run.has(Kind::Word) && before.has_relation() && before.lexemes().windows(3).any(is_taken) {
        true => Err(item
            .error("this may be the range of a variable, or another statement")
            .hint("write \"for all\" or \"and\" before it")),
        false => Ok(()),
    }
}
