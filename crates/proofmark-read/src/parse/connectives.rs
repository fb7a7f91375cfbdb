//! Clauses, and the words that join them.

use proofmark_term::claim::Statement;
use proofmark_term::{Op, Sort, Term};

use super::statement::{Links, VERBS, opens_statement};
use super::{Parser, Run, all, is_random};
use crate::error::Result;
use crate::lex::{Bracket, Kind, Lexeme};

impl Parser<'_> {
    /// Clauses joined by "and", "or", "implies" or "iff".
    pub(super) fn connected<'r>(&mut self, run: Run<'r>, index: Option<Run<'r>>) -> Result<Links> {
        if let Some(links) = self.side_by_side(run, index)? {
            return Ok(links);
        }
        let opened = run.outermost().find(|(at, lexeme)| {
            *at > 0
                && lexeme.kind == Kind::Word
                && opens_statement(run.from(*at))
                && !run.from(*at).words("if and only if")
        });
        let head = run.before(opened.map_or(run.len(), |(at, _)| at));
        let (mut sides, mut arrows, mut rest) = (Vec::new(), Vec::new(), run);
        for (at, _) in head.outermost().filter(|(_, lexeme)| lexeme.kind == Kind::Word) {
            let mut after = run.from(at);
            let both_ways = after.any_of(&["iff", "if and only if"]);
            if both_ways || after.any_of(&["implies that", "implies"]) {
                sides.push(rest.up_to(run.from(at)));
                arrows.push(both_ways);
                rest = after;
            }
        }
        if !arrows.is_empty() {
            sides.push(rest);
            return self.implications(&sides, &arrows, index);
        }
        let (mut rest, mut parts) = (run, Vec::<Run>::new());
        rest.words("either");
        let (mut and, mut or, mut subject) = (false, false, None);
        while !rest.is_empty() {
            let start = rest;
            let whole = opens_statement(rest) || (rest.at_word("not") && opens_statement(rest.from(1)));
            let piece = rest.take_until(|next| {
                !whole && (matches!(next.kind, Kind::Pause | Kind::Gap) || next.is_word("and") || next.is_word("or"))
            });
            let verb = |run: Run| VERBS.iter().any(|verb| run.has_word(verb));
            let states = whole || piece.has_relation() || verb(piece) || self.is_clause(piece);
            let previous = parts.last().copied().filter(|previous| verb(*previous) && subject.is_none());
            let open_range = previous.is_some_and(|previous| previous.has_word("between") && !previous.has_word("and"));
            let completes = open_range || (!states && previous.is_some() && piece.has(Kind::Word));
            let after = rest;
            let mut joined = rest.separator();
            let alternative = rest.words("or");
            joined |= alternative;
            if piece.is_empty() || (joined && rest.is_empty()) {
                return Err(if piece.is_empty() { start } else { rest }.expected("a statement"));
            } else if let Some(previous) = previous.filter(|_| completes) {
                parts.pop();
                parts.push(previous.through(piece));
            } else if states || rest.is_empty() {
                parts.push(subject.take().unwrap_or(piece).through(piece));
            } else {
                subject = subject.or(Some(piece));
                continue;
            }
            and |= after.up_to(rest).has_word("and") || (or && joined && !alternative);
            or |= alternative;
        }
        // "A, B or C" is a list of three only if they have one subject.
        let is_loose = |pair: &[Run]| {
            pair[0].end + 1 == pair[1].start && pair[0].through(pair[1]).from(pair[0].len()).at_word("or")
        };
        let may_be_two = parts.len() > 2
            && is_loose(&parts[parts.len() - 2..])
            && parts[0].through(parts[1]).from(parts[0].len()).kind() == Kind::Pause
            && parts.iter().any(|part| part.text() != parts[0].text());
        if or && (parts.len() == 1 || (and && parts.len() > 2) || may_be_two) {
            return Err(doubtful_or(run));
        }
        let mut each = Vec::new();
        for part in &parts {
            each.push(if parts.len() == 1 { self.clause(*part, index)? } else { self.statement(*part, index)? });
        }
        Ok(match or {
            true => {
                Links::one(Term::op(Op::Or, each.into_iter().map(|links| all(links.terms())).collect::<Vec<_>>()), run)
            }
            false if each.len() == 1 => each.remove(0),
            false => Links { steps: each.into_iter().flat_map(|links| links.steps).collect(), ends: None },
        })
    }

    /// Two statements that no implication reaches across: a semicolon parts them, or ", and if" follows the first.
    pub(super) fn side_by_side<'r>(&mut self, run: Run<'r>, index: Option<Run<'r>>) -> Result<Option<Links>> {
        let arrow = |lexeme: &Lexeme| ["then", "implies", "iff"].iter().any(|word| lexeme.is_word(word));
        let quantifies = |at: usize| {
            run.kind_at(at - 1) == Kind::Word && opens_statement(run.from(at)) && !run.from(at).at_word("if")
        };
        let head =
            run.before(run.outermost().skip(1).map(|(at, _)| at).find(|at| quantifies(*at)).unwrap_or(run.len()));
        let first_arrow = head.find(arrow);
        // The premise of an "if" starts there, but that of an arrow may reach back.
        let reaches_back = first_arrow.is_some_and(|at| !run.from(at).at_word("then"));
        for (at, lexeme) in head.outermost().skip(1) {
            let (mut rest, implied) = (run.from(at), first_arrow.is_some_and(|arrow| arrow < at));
            let comma = rest.eat(Kind::Pause) || rest.eat(Kind::Comma);
            let and = rest.words("and");
            let another = implied && and && rest.at_word("if") && !rest.clone().words("if and only if");
            let parted = (lexeme.text == ";" && (implied || !run.at_word("if"))) || (another && comma && and);
            let listed = || run.before(at).has(Kind::Pause) || run.before(at).has(Kind::Comma);
            if parted {
                return self.both(run.before(at), rest, index).map(Some);
            } else if another || (comma && and && reaches_back && !implied && !listed() && !run.at_word("if")) {
                return Err(run
                    .from(at)
                    .up_to(rest)
                    .error("it is not clear whether the implication reaches across this")
                    .hint("part two statements with a semicolon, or put brackets round what belongs together"));
            }
        }
        Ok(None)
    }

    pub(super) fn both<'r>(&mut self, first: Run<'r>, second: Run<'r>, index: Option<Run<'r>>) -> Result<Links> {
        let mut steps = self.statement(first, index)?.steps;
        steps.extend(self.statement(second, index)?.steps);
        Ok(Links { steps, ends: None })
    }

    /// A chain of "implies" and "iff", which `both_ways` tells apart. Each link holds by itself.
    fn implications<'r>(&mut self, sides: &[Run<'r>], both_ways: &[bool], index: Option<Run<'r>>) -> Result<Links> {
        let joins = |lexeme: &Lexeme| {
            matches!(lexeme.kind, Kind::Pause | Kind::Gap | Kind::Comma)
                || lexeme.is_word("and")
                || lexeme.is_word("or")
        };
        if let Some(middle) = sides[1..sides.len() - 1].iter().find(|side| side.trimmed().find(joins).is_some()) {
            return Err(middle
                .error("it is not clear whether one implication ends here, or the chain goes on")
                .hint("put brackets round the parts that belong together"));
        }
        let mut links = Links::default();
        for (pair, both_ways) in sides.windows(2).zip(both_ways) {
            if !both_ways {
                let link = self.conditional(pair[0], pair[1], index)?;
                links.ends = link.ends.filter(|_| sides.len() == 2);
                links.steps.extend(link.steps);
                continue;
            }
            let (left, right, span) =
                (self.condition(pair[0])?, self.condition(pair[1])?, pair[0].through(pair[1]).span());
            let steps =
                [(&left, &right), (&right, &left)].map(|(a, b)| Statement { term: a.with(Op::Implies, b), span });
            links.steps.extend(steps);
        }
        Ok(links)
    }

    /// Whether a run without a relation or verb is a statement all the same.
    fn is_clause(&self, mut run: Run) -> bool {
        let mut sort = (run.kind() == Kind::Name)
            .then(|| self.names.find(run.text(), false))
            .flatten()
            .map(|symbol| symbol.value.sort());
        while let Some(Sort::Function(_, to)) = sort {
            sort = Some(to);
        }
        let typical = run.kind() == Kind::Command(crate::lex::Command::Logical(Op::Typical));
        sort == Some(&Sort::Bool) || typical || grouped(run).is_some() || run.any_of(&["not", "true", "false"])
    }

    fn refuse_random_denial(&self, denied: &Term, at: Run) -> Result<()> {
        match is_random(denied) && !self.at_outcome && !self.embedded {
            true => Err(at
                .error("it is not clear whether this fails almost surely, or only fails to hold almost surely")
                .hint("start with \"almost surely,\", or write \"not (… almost surely)\"")),
            false => Ok(()),
        }
    }

    pub(super) fn clause<'r>(&mut self, run: Run<'r>, index: Option<Run<'r>>) -> Result<Links> {
        let mut rest = run;
        if let Some(inside) = grouped(run) {
            self.statement(inside, index)
        } else if rest.words("not") {
            let denied = self.condition(rest)?;
            self.refuse_random_denial(&denied, run)?;
            Ok(Links::one(!denied, run))
        } else if rest.any_of(&["true", "false"]) {
            rest.finish().map(|()| Links::one(Term::truth(run.at_word("true")), run))
        } else if let Some(verb) = run.find(|lexeme| VERBS.iter().any(|verb| lexeme.is_word(verb))) {
            let terms = self.strictly(|parser| parser.predicate(run.before(verb), run.from(verb), index))?;
            for term in terms.iter().filter(|_| run.has_word("not")) {
                self.refuse_random_denial(term, run)?;
            }
            Ok(Links {
                steps: terms.into_iter().map(|term| Statement { term, span: run.span() }).collect(),
                ends: None,
            })
        } else if let Some(at) = run.find(|lexeme| {
            lexeme.kind.is_prose() && lexeme.kind != Kind::Gap && !lexeme.is_word("and") && lexeme.kind != Kind::Pause
        }) {
            Err(run.from(at).before(1).error(format!("`{}` is not understood here", run.from(at).text())).hint(
                match run.from(at).text() {
                    "where" => "name it first, with `Let` or `Define`",
                    "only" | "unless" => "write \"if … then …\"",
                    _ => "a remark stands in italics, as a sentence of its own",
                },
            ))
        } else if run.has_relation() {
            self.relations(run, index)
        } else if self.is_clause(run) {
            Ok(Links::one(self.value(run)?.expect(&Sort::Bool, run)?, run))
        } else if run.is_empty() {
            Err(run.expected("a statement"))
        } else {
            Err(run.error("this states nothing").hint("a statement has a relation, such as `=` or `\\le`"))
        }
    }
}

pub(super) fn doubtful_or(at: Run) -> crate::Error {
    at.error("it is not clear how far this \"or\" reaches").hint("put brackets round the parts that belong together")
}

/// The statement that brackets hold, if the run is no more than that.
fn grouped(run: Run) -> Option<Run> {
    let inside = [Bracket::Prose, Bracket::Round, Bracket::Square, Bracket::Curly, Bracket::Brace]
        .into_iter()
        .find_map(|bracket| run.within(bracket))?;
    let states =
        inside.has_relation() && !inside.has(Kind::MapsTo) || inside.has(Kind::Word) || grouped(inside).is_some();
    (states || run.kind() == Kind::Open(Bracket::Prose)).then_some(inside)
}
