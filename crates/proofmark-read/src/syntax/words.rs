//! What the lexer knows of words: where one ends, and which start a sentence.

use crate::token::is_blank;

/// The words that start the sentences in which a claim says something.
pub(super) const STATING: [&str; 5] = ["Let", "Assume", "Suppose", "Define", "Then"];

/// The words that start its other sentences.
const ARGUING: [&str; 12] =
    ["By", "In", "Proof", "Step", "Repaired", "Counterexample", "Fix", "Obtain", "Have", "Take", "Apply", "Case"];

/// In a formula, each of these is a word of the sentence even where it stands alone, and so is no name.
#[rustfmt::skip]
const CONNECTIVES: [&str; 30] = [
    "for", "and", "or", "not", "if", "then", "iff", "when", "whenever", "provided", "with", "is", "are", "otherwise", "else",
    "converges", "diverges", "exists", "where", "unless", "implies", "true", "false", "eventually", "assuming", "given",
    "at", "by", "since", "because",
];

const ABBREVIATIONS: [&str; 7] = ["i.i.d.", "w.r.t.", "a.s.", "s.t.", "w.p.", "i.e.", "cf."];

/// With its capital, such a word starts a sentence even if the last has no full stop.
pub(crate) fn is_opener(word: &str) -> bool {
    STATING.contains(&word) || ARGUING.contains(&word)
}

/// These start a sentence too, where a formula or "a.s." stands before them.
#[rustfmt::skip]
pub(super) const AFTER_A_FORMULA: [&str; 15] = [
    "If", "For", "Show", "Prove", "Hence", "Thus", "Therefore", "Moreover", "Furthermore", "Consequently", "Consider", "Given",
    "It", "We", "Hint",
];

/// A title or a hint with one of these words may restrict the statement.
#[rustfmt::skip]
const RESTRICTING: [&str; 20] = [
    "assume", "assuming", "suppose", "let", "if", "when", "only", "not", "no", "false", "may", "provided", "unless", "given",
    "case", "positive", "negative", "nonnegative", "all", "here",
];

fn may_restrict(text: &str) -> bool {
    text.split(|c: char| !c.is_alphabetic()).any(|word| RESTRICTING.contains(&word.to_lowercase().as_str()))
}

/// The length of a title in brackets, such as "(Bernoulli's inequality)", if a sentence starts after it.
pub(super) fn title(text: &str) -> Option<usize> {
    const LONGEST: usize = 60;
    let (inside, after) = text.strip_prefix('(')?.split_once(')')?;
    let is_plain = |c: char| c.is_alphabetic() || " -–—‑'’.,".contains(c);
    let is_name = inside.len() > 3 && inside.len() < LONGEST && inside.starts_with(char::is_uppercase);
    let is_apart = after.trim_start_matches(|c| is_blank(c) || c == '.').starts_with(char::is_uppercase);
    (is_name && is_apart && inside.chars().all(is_plain) && !may_restrict(inside)).then_some(inside.len() + 2)
}

/// The length of a run-in heading, such as "Lemma 2.1." or the "Fact" of "**Fact**".
pub(super) fn heading(text: &str) -> Option<usize> {
    const KINDS: [&str; 10] =
        ["Lemma", "Theorem", "Proposition", "Corollary", "Fact", "Claim", "Exercise", "Problem", "Remark", "Example"];
    let after = text.strip_prefix(word(text)).filter(|_| KINDS.contains(&word(text)))?;
    let number = after.trim_start_matches(' ');
    let is_numbered = number.starts_with(|c: char| c.is_ascii_digit());
    let rest =
        if is_numbered { number } else { after }.trim_start_matches(|c: char| c.is_ascii_digit() || ".:".contains(c));
    (rest.len() < after.len() || rest.starts_with('*') || rest.starts_with(" (")).then_some(text.len() - rest.len())
}

/// The length of an exercise's hint, which is the last line of its callout.
pub(super) fn hint(text: &str) -> Option<usize> {
    let advice = text.strip_prefix('(').unwrap_or(text).strip_prefix("Hint:")?.trim_end();
    let has_sequel = advice.contains('\n') || advice.match_indices(' ').any(|(at, _)| opens_sentence(&advice[at..]));
    (!has_sequel && !may_restrict(advice)).then(|| text.trim_end().len())
}

pub(super) fn is_connective(word: &str) -> bool {
    word.starts_with('-') || CONNECTIVES.iter().any(|known| word.eq_ignore_ascii_case(known))
}

/// The word at the start of the text. It may have hyphens, even at its start, as in `$L$-Lipschitz`.
pub(super) fn word(text: &str) -> &str {
    let short = ABBREVIATIONS.into_iter().find(|short| text.starts_with(short));
    let is_inside = |c: char| c.is_alphanumeric() || matches!(c, '-' | '‑' | '–' | '\'' | '’');
    &text[..short.map_or_else(|| text.find(|c| !is_inside(c)).unwrap_or(text.len()), str::len)]
}

/// Whether text that is not read starts like a sentence of a claim, as "Assume that $…" does.
pub(crate) fn opens_sentence(text: &str) -> bool {
    /// How many bytes tell.
    const OPENING: usize = 200;
    let unmarked = |text| str::trim_start_matches(text, |c| is_blank(c) || matches!(c, '*' | '_' | ',' | ':'));
    let text = unmarked(&text[..text.floor_char_boundary(OPENING)]);
    if !STATING.contains(&word(text)) {
        return false;
    }
    let rest = unmarked(&text[word(text).len()..]);
    let leads = ["that", "for", "if", "there", "almost", "either", "also", "further", "moreover"].contains(&word(rest));
    let line = rest.lines().next().unwrap_or_default();
    line.is_empty()
        || line.starts_with(['$', '\\'])
        || ((leads || line.starts_with("we have")) && line.contains(['$', '\\']))
}
