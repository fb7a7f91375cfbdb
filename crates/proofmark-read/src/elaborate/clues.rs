//! What the text of a callout shows of a letter before it is declared: whether it is bound, indexed or applied.

use super::Run;
use super::letters::FUNCTIONS;
use crate::syntax::{Bracket, Command, Kind, Lexeme, Scripts};

/// The letters that usually count the terms of a sequence.
pub(super) const INDICES: [&str; 8] = ["i", "j", "k", "l", "m", "n", "t", "h"];

/// One place where a letter stands.
#[derive(Clone, Copy)]
pub(super) struct Mention<'r> {
    /// The letter with its scripts.
    pub name: Run<'r>,
    pub scripts: Scripts<'r>,
    /// What follows, to the end of the text that was searched.
    pub after: Run<'r>,
}

impl<'r> Mention<'r> {
    /// The one that starts a run.
    pub fn at(run: Run<'r>) -> Option<Mention<'r>> {
        let mut after = run.from(1);
        let scripts = after.scripts().ok().filter(|_| run.kind() == Kind::Name)?;
        Some(Mention { name: run.up_to(after), scripts, after })
    }

    /// Those of every letter in a text.
    pub fn all(text: Run<'r>) -> impl Iterator<Item = Mention<'r>> {
        (0..text.len()).filter_map(move |at| Mention::at(text.from(at)))
    }

    pub fn is_transposed(&self) -> bool {
        self.scripts.upper.is_some_and(|upper| upper.is("\\top") || upper.is("T"))
    }

    /// The letter that runs in its subscript, as `k` does in `x_{k+1}`.
    pub fn index(&self) -> Option<Run<'r>> {
        let lower = self.scripts.lower?;
        let at = lower.find(|it| it.kind == Kind::Name && INDICES.contains(&&*it.text))?;
        let is_word = lower.len() > 2 && lower.lexemes().iter().all(|it| it.kind == Kind::Name);
        (!is_word).then(|| lower.from(at).before(1))
    }

    /// What stands in round brackets straight after it.
    pub fn arguments(&self) -> Option<Run<'r>> {
        self.after.clone().group(Bracket::Round)
    }

    /// The brackets that hold it, the innermost first, each with all that follows it in the callout.
    fn enclosures(&self) -> impl Iterator<Item = Run<'r>> {
        let (all, at) = (self.name.callout(), self.name.start);
        (0..at).rev().filter(move |open| open + all.lexemes()[*open].width > at).map(move |open| all.from(open))
    }

    pub fn is_in_subscript(&self) -> bool {
        self.enclosures().next().is_some_and(|open| open.kind_before() == Kind::Under && !follows_operator(open))
    }

    /// Whether it stands under or over a sum or the like.
    pub fn is_limit(&self) -> bool {
        let is_script = |open: Run| matches!(open.kind_before(), Kind::Under | Kind::Caret);
        self.enclosures().any(|open| {
            is_script(open)
                && (follows_operator(open)
                    || open.callout().kind_at(open.start.max(2) - 2) == Kind::Close(Bracket::Brace))
        })
    }

    /// Whether it is a whole term of a sum inside a norm or an inner product, and so is no scalar.
    pub fn is_measured_alone(&self) -> bool {
        let is_apart = |kind| matches!(kind, Kind::Comma | Kind::Plus | Kind::Minus);
        let is_edge = |kind| {
            matches!(kind, Kind::Open(Bracket::Norm | Bracket::Angle) | Kind::Close(Bracket::Norm | Bracket::Angle))
        };
        let is_inside = self.enclosures().next().is_some_and(|open| is_edge(open.kind()));
        is_inside
            && [self.name.kind_before(), self.after.kind()].into_iter().all(|kind| is_apart(kind) || is_edge(kind))
    }

    /// Whether it is a whole argument of a named function.
    pub fn is_argument(&self) -> bool {
        let is_apart = |kind| matches!(kind, Kind::Comma | Kind::Mid | Kind::Open(_) | Kind::Close(_));
        let is_call = |open: Run| {
            open.kind() == Kind::Open(Bracket::Round)
                && matches!(open.kind_before(), Kind::Name | Kind::Prime | Kind::Close(Bracket::Brace))
        };
        is_apart(self.name.kind_before())
            && is_apart(self.after.kind())
            && self.enclosures().next().is_some_and(is_call)
    }

    /// Whether it is part of an argument of a function with a usual letter, as both are in `f(a + b)`.
    pub fn is_in_argument(&self) -> bool {
        let is_function = |open: Run| FUNCTIONS.contains(&open.callout().from(open.start.max(1) - 1).text());
        self.enclosures().any(|open| open.kind() == Kind::Open(Bracket::Round) && is_function(open))
    }

    /// Whether it is a denominator, or a factor of one.
    pub fn is_divisor(&self) -> bool {
        let is_denominator = |mut open: Run| {
            let (all, at) = (open.callout(), open.start);
            let is_second = (0..at).any(|start| {
                all.kind_at(start) == Kind::Command(Command::Fraction)
                    && start + all.lexemes()[start + 1].width + 2 == at
            });
            let inside = open.take().inside();
            (is_second || all.kind_at(at.max(1) - 1) == Kind::Slash)
                && !inside.has(Kind::Plus)
                && !inside.has(Kind::Minus)
        };
        self.name.kind_before() == Kind::Slash || self.enclosures().next().is_some_and(is_denominator)
    }

    /// Whether it stands in a script, a fraction or a root.
    pub fn is_in_braces(&self) -> bool {
        self.enclosures().any(|open| open.kind() == Kind::Open(Bracket::Brace))
    }

    pub fn is_in_bars(&self) -> bool {
        self.enclosures().any(|open| matches!(open.kind(), Kind::Open(Bracket::Abs | Bracket::Norm)))
    }

    pub fn is_in_norm(&self) -> bool {
        self.enclosures().any(|open| matches!(open.kind(), Kind::Open(Bracket::Norm | Bracket::Angle)))
    }

    pub fn is_under_mean(&self) -> bool {
        let follows_mean = |run: Run| run.start > 0 && is_mean(run.callout().from(run.start - 1));
        follows_mean(self.name) || self.enclosures().any(follows_mean)
    }
}

/// Whether a run starts with the sign of a mean, a variance or a probability.
pub(super) fn is_mean(run: Run) -> bool {
    use Command::*;
    matches!(run.kind(), Kind::Command(Expect | Probability | Variance | Covariance))
        || (["E", "\\mathbf{E}"].contains(&run.text()) && run.kind_at(1).starts_operand())
        || (run.text() == "P" && run.from(1).take().inside().has_relation())
}

/// Whether these braces hold the lower limit of a sum or the like.
fn follows_operator(open: Run) -> bool {
    open.start > 1 && matches!(open.callout().kind_at(open.start - 2), Kind::Command(_))
}

pub(super) fn mentions<'r>(text: Run<'r>, letter: &str) -> impl Iterator<Item = Mention<'r>> {
    let is_it = move |at: &usize| text.lexemes()[*at].text == letter;
    (0..text.len()).filter(is_it).filter_map(move |at| Mention::at(text.from(at)))
}

pub(super) fn has_any_word(text: Run, words: &[&str]) -> bool {
    text.lexemes().iter().any(|lexeme| words.iter().any(|word| lexeme.is_word(word)))
}

/// All that follows a run in its callout.
pub(super) fn later(run: Run) -> Run {
    run.callout().from(run.end)
}

/// The formula that starts a run, up to the next word or comma.
pub(super) fn formula(mut run: Run) -> Run {
    run.take_until(|it| it.kind.is_prose() || it.kind == Kind::Comma || matches!(it.kind, Kind::Close(_)))
}

/// What stands between the words of a text.
pub(super) fn formulas(mut text: Run) -> impl Iterator<Item = Run> {
    std::iter::from_fn(move || {
        text.take_until(|it| !it.kind.is_prose());
        (!text.is_empty()).then(|| text.take_until(|it| it.kind.is_prose()))
    })
}

pub(super) const EXISTENTIAL: [&str; 4] = ["some", "exists", "exist", "there"];
pub(super) const UNIVERSAL: [&str; 9] =
    ["for", "all", "every", "each", "any", "whenever", "as", "whatever", "regardless"];

/// Whether the letter is among the variables after one of these words.
pub(super) fn is_quantified(text: Run, letter: &str, quantifiers: &[&str]) -> bool {
    let lexemes = text.lexemes();
    // "Converges to some $L$" only names the limit.
    let is_limit = |at: usize| at > 0 && lexemes[at - 1].is_word("to");
    (0..text.len()).filter(|at| quantifiers.iter().any(|word| lexemes[*at].is_word(word)) && !is_limit(*at)).any(|at| {
        let mut rest = text.from(at);
        loop {
            rest.take_until(|it| it.kind != Kind::Word);
            let group = rest.take_until(|it| it.kind.is_prose());
            let lists = |piece: Run| {
                let sides = piece.sides();
                let listed = sides[if sides.len() == 3 { 1 } else { 0 }].0;
                listed.text() == letter || (sides.len() > 3 && piece.mentions(letter))
            };
            if group.split(Kind::Comma).any(lists) {
                return true;
            } else if !rest.at_word("and") {
                return false;
            }
        }
    })
}

/// Whether a quantifier, a sum, an integral or a `\mapsto` in the text binds the letter.
pub(super) fn is_bound(text: Run, letter: &str) -> bool {
    let has_scripts = text.callout().lexemes().iter().any(|it| it.kind == Kind::Under);
    let binds = |it: Mention| {
        let before = it.name.callout().from(it.name.start.saturating_sub(1));
        let is_limit = has_scripts
            && it.enclosures().next().is_some_and(|open| open.kind_before() == Kind::Under && follows_operator(open));
        let is_last_bound =
            it.after.kind() == Kind::Close(Bracket::Brace) && before.kind() != Kind::Open(Bracket::Brace);
        (is_limit && !is_last_bound) || it.after.kind() == Kind::MapsTo || ["d", "\\mathrm{d}"].contains(&before.text())
    };
    mentions(text, letter).any(binds)
        || is_quantified(text, letter, &UNIVERSAL)
        || is_quantified(text, letter, &EXISTENTIAL)
}

/// Whether the text has the letter, and nothing in it binds that.
pub(super) fn is_free(text: Run, letter: &str) -> bool {
    text.mentions(letter) && !is_bound(text, letter)
}

/// Each place where a letter is given a set, as in `x_k, g_k \in S` or `f : S \to T`, with that set.
pub(super) fn sets_of<'r>(text: Run<'r>, letter: &str) -> impl Iterator<Item = (Mention<'r>, Run<'r>)> {
    mentions(text, letter).filter_map(|mention| {
        let starts = !mention.name.kind_before().ends_operand() || mention.name.kind_before() == Kind::End;
        let is_operand = matches!(mention.name.kind_before(), Kind::Plus | Kind::Minus | Kind::Slash | Kind::Cdot);
        let mut rest = mention.after;
        while rest.eat(Kind::Comma) {
            rest = Mention::at(rest).map_or(rest.from(usize::from(rest.kind() == Kind::Dots)), |next| next.after);
        }
        let set = || formula(rest.from(1));
        let has_set = rest.kind() == Kind::In || (rest.kind() == Kind::Colon && set().has(Kind::Arrow));
        (starts && !is_operand && has_set).then(|| (mention, set()))
    })
}

/// Whether the text gives each term of a sequence from others, as `x_{k+1} = x_k / 2` does.
pub(super) fn has_recursion(text: Run, letter: &str) -> bool {
    mentions(text, letter).any(|left| {
        left.index().is_some()
            && left.after.kind().equates()
            && mentions(formula(left.after.from(1)), letter).any(|it| it.index().is_some())
    })
}

/// Whether a recursion is all that declares the letter, so that `x_0` is a term of a sequence and no name.
pub(super) fn is_recursive(callout: Run, letter: &str) -> bool {
    let is_start = |it: &Mention| it.scripts.lower.is_some_and(|lower| lower.kind() == Kind::Number);
    has_recursion(callout, letter) && sets_of(callout, letter).all(|(mention, _)| is_start(&mention))
}

/// Whether two runs are single letters that the callout never compares, as `a` and `b` may be in "on $[a, b]$".
pub(super) fn are_unordered_names(one: Run, other: Run) -> bool {
    let is_either = |lexeme: &Lexeme| lexeme.text == one.text() || lexeme.text == other.text();
    let compares = |three: &[Lexeme]| is_either(&three[0]) && three[1].kind.relates() && is_either(&three[2]);
    [one, other].iter().all(|end| end.len() == 1 && end.kind() == Kind::Name)
        && !one.callout().lexemes().windows(3).any(compares)
}
