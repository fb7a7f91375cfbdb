//! Nothing is dropped in silence: to delete, double or swap a token changes the claim or has it refused.

use proofmark_read::{Source, blocks, tokenize};

use crate::{claim, repository};

/// Each of a class is swapped for the one after it.
#[rustfmt::skip]
const CLASSES: &[&[&str]] = &[
    &["+", "-", "+"], &["\\le", "<", "\\ge", ">", "=", "\\ne", "="], &["0", "1", "2", "3", "4", "5", "6", "7", "8", "9", "1"],
    &["\\max", "\\min", "\\max"], &["\\sup", "\\inf", "\\sup"], &["\\sum", "\\prod", "\\sum"], &["\\exp", "\\log", "\\exp"],
    &["and", "or", "and"], &["all", "some", "all"], &["convex", "continuous", "differentiable", "convex"],
    &["random", "measurable", "random"], &["Assume", "Then", "Assume"], &["b", "c", "b"], &["x", "y", "x"],
    &["f", "g", "h", "f"], &["X", "Y", "Z", "X"],
];

/// Tokens that only shape the page or the sentence, so that one more or fewer may change nothing.
#[rustfmt::skip]
const LAYOUT: &[&str] = &[
    "\\,", "\\;", "\\!", "\\ ", "\\quad", "\\qquad", "&", "\\\\", "\\limits", "\\displaystyle", "\\nonumber", "\\big",
    "\\Big", "\\left", "\\right", "\\bigl", "\\bigr", "\\Bigl", "\\Bigr", "\\middle", "\\end", ".", ",", ":", ";", "\\cdot",
    "\\mathbb", "\\mathrm", "and", "all", "with", "a", "an", "function", "sequence", "number", "integer",
    "variable", "sets", "then", "Then",
];

/// Commands whose first argument is a remark.
const REMARKS: [&str; 5] = ["\\text", "\\tag", "\\label", "\\overset", "\\underbrace"];

/// Whether a change may leave the claim as it is, where `rest` starts with the token.
fn may_be_idle(before: &str, token: &str, rest: &str, is_swap: bool) -> bool {
    match is_swap {
        // A variable may be bound and not used.
        true => rest[token.len()..].starts_with(" \\in"),
        false => {
            // The last real number of a list is declared by its use too.
            let is_last_real = before.ends_with(", ") && rest[token.len()..].starts_with(" \\in \\mathbb{R}");
            LAYOUT.contains(&token)
                || is_last_real
                || rest.starts_with("0.")
                || ["-algebra", "-Lipschitz", "-measurable", "-smooth", "-strongly"]
                    .iter()
                    .any(|suffix| rest.starts_with(suffix))
        }
    }
}

/// The words and LaTeX tokens of a text, as ranges of it, apart from remarks.
fn pieces(text: &str) -> Vec<std::ops::Range<usize>> {
    let (mut found, mut in_formula) = (Vec::<std::ops::Range<usize>>::new(), false);
    let is_word = |piece: &str| piece.chars().all(char::is_alphabetic);
    let mut remark = None;
    for token in tokenize(text) {
        if let Some(depth) = remark {
            remark =
                Some(depth + i32::from(token.text == "{") - i32::from(token.text == "}")).filter(|depth| *depth > 0);
            continue;
        } else if REMARKS.contains(&token.text) {
            remark = Some(0);
            continue;
        }
        let last = found.last_mut().filter(|_| !token.spaced);
        match last.map(|last| (&text[last.clone()], last)) {
            Some(("$", last)) if token.text == "$" => last.end = token.end,
            Some((word, last)) if !in_formula && is_word(word) && is_word(token.text) => last.end = token.end,
            _ => {
                in_formula ^= token.text == "$";
                found.push(token.start..token.end);
            }
        }
    }
    found
}

/// All that a claim says.
fn meaning(body: &str) -> Option<impl PartialEq + use<>> {
    let claim = claim(body).ok()?;
    let declared =
        claim.declarations.iter().flat_map(|declared| [&declared.var].into_iter().chain(&declared.definition));
    let said = claim.hypotheses.iter().chain(claim.steps()).map(|statement| &statement.term);
    let domains = claim.declarations.iter().map(|declared| declared.domain.clone());
    Some((declared.chain(said).cloned().collect::<Vec<_>>(), domains.collect::<Vec<_>>(), claim.hypotheses.len()))
}

/// `FILES` names other files of the repository to take the claims from.
#[test]
fn every_token_counts() {
    let usual =
        ["finite", "integrals", "probability", "spellings", "sums"].map(|name| format!("tests/cases/{name}.md"));
    let files = std::env::var("FILES").unwrap_or(usual.join(" "));
    let (mut tried, mut idle) = (0, Vec::new());
    for block in files.split_whitespace().flat_map(|file| blocks(Source { file: 0, text: &repository(file) })) {
        let end = ["By ", "Proof", "Reference:"].iter().filter_map(|word| block.body.find(word)).min();
        let body = &block.body[..end.unwrap_or(block.body.len())];
        let Some(original) = meaning(body) else { continue };
        for place in pieces(body) {
            let (before, token, rest) = (&body[..place.start], &body[place.clone()], &body[place.start..]);
            let other = CLASSES.iter().find_map(|class| Some(class[class.iter().position(|it| *it == token)? + 1]));
            let changes = [
                (Some(String::new()), false),
                (Some(format!("{token} {token}")), false),
                (other.map(str::to_owned), true),
            ];
            for (change, _) in changes.into_iter().filter(|(_, is_swap)| !may_be_idle(before, token, rest, *is_swap)) {
                let Some(change) = change else { continue };
                tried += 1;
                if meaning(&format!("{before}{change} {}", &body[place.end..]))
                    .is_some_and(|meaning| meaning == original)
                {
                    idle.push(format!(
                        "{}: `{token}` to `{change}` at {}",
                        block.name,
                        rest.lines().next().unwrap_or_default()
                    ));
                }
            }
        }
    }
    println!("{tried} changes");
    assert!(tried > 5000 && idle.is_empty(), "{}", idle.join("\n"));
}
