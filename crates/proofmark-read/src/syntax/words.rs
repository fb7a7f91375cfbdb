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
