//! What may be passed over in a margin, a tag or a note: a label or a reason. The lists here are closed, and all
//! other text is part of the statement, so a word that nobody thought of is refused.

use super::{Bracket, Kind, Lexeme, TriviaKind};

/// Whatever follows one of these is a reason.
const BECAUSE: [&str; 6] = ["by", "since", "because", "see", "cf.", "due"];

/// These open a reason only before a known result, a label or a relation: "from (3)" is one, and "from below" is not.
const WEAKLY_BECAUSE: [&str; 6] = ["from", "as", "use", "using", "via", "apply"];

/// The words that join clauses. With one, a reason goes on to restrict the statement or to add to it, as in "by
/// convexity if $x > 0$".
#[rustfmt::skip]
const TURNS: &[&str] = &[
    "if", "iff", "when", "whenever", "provided", "unless", "assuming", "supposing", "for", "only", "except", "but", "so",
    "hence", "thus", "therefore", "also", "even", "gives", "yields", "equality", "strict", "strictly", "eventually",
    "conversely", "probability", "where", "which", "while", "until", "once", "then", "vice", "implies", "similarly", "case",
    "assume", "suppose",
];

/// After "by", one of these starts a phrase that may be about the statement, as in "by convexity on $[0, 1]$".
#[rustfmt::skip]
const PREPOSITIONS: &[&str] = &[
    "on", "in", "at", "to", "from", "near", "over", "up", "within", "modulo", "after", "before", "under", "along", "outside",
    "inside", "around", "between", "beyond", "without", "as", "given", "almost", "a.e.", "w.h.p.",
];

/// After "by" or "since", these start an amount or a time: "by at least 1", "since time 0".
#[rustfmt::skip]
const AMOUNTS: &[&str] = &[
    "at", "more", "less", "factor", "margin", "far", "time", "round", "about", "exactly", "some", "half", "constant",
    "much", "lot",
];

/// What can be done to a true statement and leave it as it stands. "By neglecting" or "by choosing" changes it.
#[rustfmt::skip]
const OPERATIONS: &[&str] = &[
    "applying", "using", "combining", "summing", "adding", "subtracting", "multiplying", "dividing", "conditioning",
    "integrating", "differentiating", "squaring", "factoring", "completing", "collecting", "cancelling", "canceling",
    "unrolling", "iterating", "substituting", "plugging", "inserting", "splitting", "bounding", "averaging", "regrouping",
    "reindexing", "swapping", "exchanging", "noting", "recalling", "comparing", "counting", "pulling",
];

/// What is "taken" of both sides.
const OF_BOTH_SIDES: [&str; 8] =
    ["expectations", "expectation", "norms", "logarithms", "logs", "roots", "limits", "conditional"];

/// "By one" is an amount, but "by the two bounds" is a reason.
const NUMERALS: [&str; 3] = ["one", "two", "three"];

/// Each names a known result, alone or before one of the [`KINDS_OF_RESULT`].
#[rustfmt::skip]
const RESULTS: &[&str] = &[
    "triangle", "cauchy", "schwarz", "schwartz", "cs", "jensen", "young", "holder", "hölder", "minkowski", "markov",
    "chebyshev", "chernoff", "hoeffding", "azuma", "doob", "bernoulli", "gronwall", "grönwall", "bellman", "taylor", "fubini",
    "tonelli", "fatou", "pythagoras", "am", "gm", "tower", "union", "linearity", "convexity", "concavity", "smoothness",
    "monotonicity", "lipschitzness", "telescoping", "induction", "inductive", "algebra", "def", "expand", "expanding",
    "rearrange", "rearranging", "simplify", "simplifying", "binomial", "descent", "reverse", "squeeze", "sandwich",
    "boundedness", "continuity", "independence", "symmetry", "optimality", "contraction", "lipschitz", "update", "recursion",
];

#[rustfmt::skip]
const KINDS_OF_RESULT: [&str; 14] = [
    "inequality", "lemma", "theorem", "proposition", "corollary", "identity", "rule", "property", "law", "bound", "equation",
    "eq", "sum", "formula",
];

/// A kind of result that needs no name.
const PREMISES: [&str; 3] = ["definition", "assumption", "hypothesis"];

/// What a term under a brace is called.
#[rustfmt::skip]
const PARTS: [&str; 22] = [
    "term", "drift", "noise", "bias", "variance", "error", "signal", "target", "estimate", "update", "step", "remainder",
    "residual", "cross", "first", "second", "third", "td", "approximation", "estimation", "optimisation", "optimization",
];

/// The kind of trivia that some lexemes are, if they are a label in brackets or a reason.
pub(super) fn in_margin(lexemes: &[Lexeme]) -> Option<TriviaKind> {
    let inside = unbracketed(lexemes);
    match inside.len() < lexemes.len() && is_number(inside) {
        true => Some(TriviaKind::Label),
        false => (is_reason(inside) && !formula_goes_on(lexemes)).then_some(TriviaKind::Reason),
    }
}

/// As it does in `\text{(by definition)} + 1`, and in "since $x > 0$ we have $x^3 > 0$".
fn formula_goes_on(margin: &[Lexeme]) -> bool {
    let mut depth = 0;
    let mut rest = margin.iter().skip_while(|lexeme| {
        depth += lexeme.kind.depth_change();
        depth > 0
    });
    let is_closed_early = matches!(margin.first().map(|it| it.kind), Some(Kind::Open(_)))
        && rest.nth(1).is_some_and(|next| next.kind.relates() || matches!(next.kind, Kind::Plus | Kind::Minus));
    is_closed_early || margin.iter().skip_while(|it| !it.kind.relates()).any(|it| it.is_word("we"))
}

/// The same where any label may stand, as in a tag. There a letter is no factor, but `(d)` may be "in distribution".
pub(super) fn in_note(lexemes: &[Lexeme]) -> Option<TriviaKind> {
    let inside = unbracketed(lexemes);
    match is_number(inside) || (inside.len() < lexemes.len() && is_code(inside)) {
        true => Some(TriviaKind::Label),
        false => is_reason(inside).then_some(TriviaKind::Reason),
    }
}

/// Whether the words under a brace only name a part of a sum, as "noise" does. "Positive" says something.
pub(super) fn names_a_part(lexemes: &[Lexeme]) -> bool {
    let words = words(lexemes);
    let is_part = |word: &String| PARTS.contains(&word.as_str());
    words.first().is_some_and(is_part) && words.iter().all(|word| is_part(word) || is_count(word))
}

/// Whether words in running text name a known result. What holds "by assumption" is meant to be assumed.
pub(super) fn names_a_result(lexemes: &[Lexeme]) -> bool {
    let words = words(lexemes);
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    is_result(&words) && !words.iter().any(|word| PREMISES[1..].contains(word))
}

pub(super) fn is_name_of_result(word: &str) -> bool {
    word.starts_with(char::is_uppercase) && word.to_lowercase().split(['-', '–']).all(|part| RESULTS.contains(&part))
}

/// Whether they say how a statement is found: "by the tower property", "using convexity", "expanding the square".
pub(super) fn is_method(lexemes: &[Lexeme]) -> bool {
    let words = words(lexemes);
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    let is_operation = |words: &[&str]| {
        words == ["passing", "to", "the", "limit"]
            || (words.first().is_some_and(|verb| verb.ends_with("ing")) && is_one_reason(&[&["by"], words].concat()))
    };
    !words.iter().any(|word| TURNS.contains(word))
        && match &words[..] {
            ["by" | "using" | "from" | "applying", ..] if names_a_result(&lexemes[1..]) => true,
            ["using" | "applying" | "noting" | "recalling", ..] => false,
            ["by", rest @ ..] | rest => is_operation(rest),
        }
}

/// Whether a tag is like `A1`, `3b`, `ii` or `SA`.
pub(super) fn is_code(lexemes: &[Lexeme]) -> bool {
    let text: String = lexemes.iter().map(|lexeme| &*lexeme.text).collect();
    let letters = text.trim_matches(|c: char| c.is_ascii_digit() || matches!(c, '.' | '\'' | '*'));
    let is_roman = letters.chars().all(|c| "ivx".contains(c));
    let is_initials = letters.chars().all(|c| c.is_ascii_uppercase());
    letters.len() <= 4 && (is_roman || is_initials || (letters.len() == 1 && letters.chars().all(char::is_alphabetic)))
}

/// `3`, `2.1`, `*` or `\dagger`.
fn is_number(lexemes: &[Lexeme]) -> bool {
    let is_mark =
        |lexeme: &Lexeme| matches!(lexeme.kind, Kind::Star | Kind::Dot | Kind::Prime) || lexeme.text == "\\dagger";
    !lexemes.is_empty()
        && lexemes.iter().all(|lexeme| is_mark(lexeme) || lexeme.text.starts_with(|c: char| c.is_ascii_digit()))
}

fn is_count(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_digit()) || word == LABEL
}

fn unbracketed<'l, 'a>(lexemes: &'l [Lexeme<'a>]) -> &'l [Lexeme<'a>] {
    let mut depth = 0;
    let first_close = lexemes.iter().position(|lexeme| {
        depth += lexeme.kind.depth_change();
        depth == 0
    });
    match lexemes {
        [open, inside @ .., _]
            if matches!(open.kind, Kind::Open(Bracket::Round | Bracket::Square | Bracket::Prose))
                && first_close == Some(lexemes.len() - 1) =>
        {
            inside
        }
        _ => lexemes,
    }
}

/// What [`words`] has in place of a reference, a relation sign, and any other symbol.
const LABEL: &str = "()";
const RELATION: &str = "=";
const SYMBOL: &str = "$";

/// The most letters that a word has whose dot ends no sentence, as in "ineq.".
const SHORT_FORM: usize = 4;

/// The words in lower case, with those of "Cauchy-Schwarz" apart and no "'s".
fn words(lexemes: &[Lexeme]) -> Vec<String> {
    let mut found = Vec::new();
    for (at, lexeme) in lexemes.iter().enumerate() {
        let is_bracketed = at > 0 && matches!(lexemes[at - 1].kind, Kind::Open(Bracket::Round | Bracket::Prose));
        let is_alone = is_bracketed && lexemes.get(at + 1).is_some_and(|next| matches!(next.kind, Kind::Close(_)));
        match lexeme.kind {
            _ if is_alone && is_code(&lexemes[at..=at]) => found.push(LABEL.into()),
            Kind::Word | Kind::Text | Kind::Number => {
                let text = lexeme.text.to_lowercase().replace("'s", "").replace("’s", "");
                found.extend(text.split(['-', '–', '‑']).filter(|word| !word.is_empty()).map(str::to_owned));
            }
            Kind::Label => found.push(LABEL.into()),
            Kind::Pause | Kind::Comma => found.push(",".into()),
            Kind::Dot if found.last().is_some_and(|word| word.len() > SHORT_FORM) && at + 1 < lexemes.len() => {
                found.push(",".into())
            }
            Kind::Dot | Kind::Open(_) | Kind::Close(_) => {}
            kind if kind.relates() && kind != Kind::Arrow => found.push(RELATION.into()),
            _ => found.push(SYMBOL.into()),
        }
    }
    found
}

/// One reason, and after any comma only further reasons or results.
fn is_reason(lexemes: &[Lexeme]) -> bool {
    let words = words(lexemes);
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    let is_clause = |part: &[&str]| is_one_reason(part.strip_prefix(&["and"]).unwrap_or(part));
    let words = words.strip_suffix(&[","]).unwrap_or(&words);
    !words.iter().any(|word| TURNS.contains(word)) && words.split(|word| *word == ",").all(is_clause)
}

fn is_one_reason(words: &[&str]) -> bool {
    let Some((first, rest)) = words.split_first() else { return false };
    let opens_with_relation = |words: &[&str]| {
        words.contains(&RELATION) && words.first().is_some_and(|first| *first == SYMBOL || is_count(first))
    };
    if WEAKLY_BECAUSE.contains(first) {
        let is_fact =
            opens_with_relation(rest) || (*first == "using" && rest.contains(&"that") && rest.contains(&RELATION));
        return is_result(rest) || (["as", "using"].contains(first) && is_fact);
    } else if !BECAUSE.contains(first) {
        return is_result(words);
    } else if opens_with_relation(rest) || is_result(rest) {
        return true;
    }
    let is_amount = |word: &&str| AMOUNTS.contains(word) || (is_count(word) && *word != LABEL);
    let subject = rest.iter().find(|word| !["a", "the"].contains(word));
    // "Since" and "that" take a whole clause. "By" takes a noun, so that "by taking $x = 2$" is no reason.
    if ["since", "because"].contains(first) || rest.contains(&"that") {
        return rest.len() > 1 && subject.is_some_and(|word| !AMOUNTS.contains(word));
    }
    let is_phrase = |at: usize| PREPOSITIONS.contains(&words[at]) && !["due", "applied"].contains(&words[at - 1]);
    let changes_it = match rest {
        ["taking", what @ ..] => !what.iter().any(|word| OF_BOTH_SIDES.contains(word)),
        [verb, ..] => verb.ends_with("ing") && !OPERATIONS.contains(verb) && !RESULTS.contains(verb),
        [] => false,
    };
    subject.is_some_and(|word| !is_amount(word) && *word != SYMBOL)
        && !changes_it
        && !NUMERALS.contains(&rest[0])
        && !rest.contains(&RELATION)
        && !(1..words.len()).any(is_phrase)
}

/// The names that a reason gives values, as "Young's inequality with $p = 2$" does.
pub(super) fn valued<'l, 'a>(reason: &'l [Lexeme<'a>]) -> impl Iterator<Item = &'l Lexeme<'a>> {
    let details = reason.iter().position(|word| word.text == "with").map_or(&[][..], |at| &reason[at..]);
    details.windows(2).filter(|two| two[0].kind == Kind::Name && two[1].text == "=").map(|two| &two[0])
}

/// "Jensen", "the tower property", "Lemma 3", "definition of $f$", "Young's inequality with $p = 2$".
fn is_result(words: &[&str]) -> bool {
    let end = words.iter().position(|word| ["with", "of"].contains(word)).unwrap_or(words.len());
    let (name, details) = words.split_at(end);
    let identifies = |word: &&str| RESULTS.contains(word) || PREMISES.contains(word) || *word == LABEL;
    let is_kind = |word: &&str| KINDS_OF_RESULT.contains(word);
    let is_numbered = name.windows(2).any(|two| is_kind(&two[0]) && is_count(two[1]));
    let belongs =
        |word: &&str| identifies(word) || is_kind(word) || is_count(word) || ["the", "and", ","].contains(word);
    let is_detail = |word: &&str| belongs(word) || [SYMBOL, RELATION, "expectation"].contains(word);
    (name.iter().any(identifies) || is_numbered) && name.iter().all(belongs) && details.iter().skip(1).all(is_detail)
}
