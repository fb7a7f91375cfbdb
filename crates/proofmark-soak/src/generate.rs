//! Random claims, as Markdown, from the grammar in `grammar.txt`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};

/// Each heading with its lines, in the order of the file.
static GRAMMAR: LazyLock<Vec<(&str, Vec<&str>)>> = LazyLock::new(|| {
    let mut sections: Vec<(&str, Vec<&str>)> = Vec::new();
    for line in include_str!("grammar.txt").lines().filter(|line| !line.is_empty() && !line.starts_with('%')) {
        match line.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
            Some(heading) => sections.push((heading, Vec::new())),
            None => sections.last_mut().expect("a heading comes first").1.push(line),
        }
    }
    sections
});

/// One callout with this name, from the lines under a heading.
pub fn claim(name: &str, heading: &str, rng: &mut impl Rng) -> String {
    let depth = *[0, 0, 1, 1, 1, 2].choose(rng).expect("a depth");
    let mut body = fill(heading, depth, rng);
    let mut used = formulas(&body);
    for (heading, ways) in GRAMMAR.iter().rev() {
        if heading.strip_prefix("let ").is_some_and(|name| mentions(&used, name)) {
            let way = ways.choose(rng).expect("a way to declare it");
            let (sentence, needs) = way.split_once(" % ").unwrap_or((way, ""));
            used = format!("{used} {} {needs}", formulas(sentence));
            body = format!("{sentence} {body}");
        }
    }
    format!("> [!CLAIM] {name}\n> {}\n", body.replace(". ", ".\n> "))
}

/// Picks a line under the heading and fills its holes. Terms, whose headings are capitals, nest `depth` deep.
fn fill(heading: &str, depth: u32, rng: &mut impl Rng) -> String {
    let ways = &GRAMMAR.iter().find(|(name, _)| *name == heading).expect("a heading for each hole").1;
    let is_term = heading.starts_with(char::is_uppercase);
    let leaf = is_term && (depth == 0 || rng.random_ratio(1, 4));
    let allowed: Vec<&&str> = ways.iter().filter(|way| !leaf || !way.replace("«number»", "").contains('«')).collect();
    let mut text = allowed.choose(rng).expect("a line without holes").to_string();

    let mut shared = BTreeMap::new();
    while let Some(end) = text.find('»') {
        let start = text[..end].rfind('«').expect("holes are closed");
        let hole = &text[start + '«'.len_utf8()..end];
        let (label, argument) = hole.split_once(' ').unwrap_or((hole, "#"));
        let inner = label.trim_end_matches(|c: char| c.is_ascii_digit());
        let mut fresh = || fill(inner, depth.saturating_sub(is_term.into()), rng);
        let filling =
            if inner == label { fresh() } else { shared.entry(label.to_owned()).or_insert_with(fresh).clone() };
        let filling = filling.replace('#', argument);
        text.replace_range(start..end + '»'.len_utf8(), &filling);
    }
    text
}

/// What stands between dollars.
fn formulas(text: &str) -> String {
    text.split('$').skip(1).step_by(2).collect::<Vec<_>>().join(" ")
}

fn mentions(formulas: &str, name: &str) -> bool {
    if name.starts_with('\\') {
        return formulas.contains(name);
    }
    let mut pieces = formulas.split('\\');
    pieces.next().is_some_and(|start| start.contains(name))
        || pieces.any(|piece| {
            let rest = piece.trim_start_matches(|c: char| c.is_ascii_alphabetic());
            let styled = ["mathbb{", "mathcal{", "operatorname{"].iter().any(|style| piece.starts_with(style));
            rest.split_once('}').filter(|_| styled).map_or(rest, |(_, after)| after).contains(name)
        })
}
