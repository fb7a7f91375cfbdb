//! Chains of relations, and whether one quotes another.

use crate::tokens::{Tokens, rows};

pub fn is_relation(token: &str) -> bool {
    ["=", "<", ">", r"\le", r"\ge", r"\ne", r"\to", r"\approx", r"\sim", r"\xrightarrow"].contains(&token)
}

/// The chains that some formulas make, one after another. A row starts a new one unless an operator joins it on.
pub fn chains<'a>(formulas: impl IntoIterator<Item = &'a str>) -> Vec<Tokens<'a>> {
    let joins = |token: Option<&&str>| token.is_some_and(|token| is_relation(token) || ["+", "-"].contains(token));
    let mut chains: Vec<Tokens> = Vec::new();
    for row in formulas.into_iter().flat_map(rows) {
        match chains.last_mut() {
            Some(chain) if joins(chain.last()) || joins(row.tokens.first()) => chain.extend(row.tokens),
            _ => chains.push(row.tokens),
        }
    }
    chains
}

/// The members of a chain, and the relations between them.
fn links<'a, 'b>(chain: &'b [&'a str]) -> (Vec<&'b [&'a str]>, Tokens<'a>) {
    let (mut members, mut relations, mut start, mut depth) = (Vec::new(), Vec::new(), 0, 0);
    for (index, token) in chain.iter().enumerate() {
        match *token {
            "(" | "[" | "{" | r"\{" => depth += 1,
            ")" | "]" | "}" | r"\}" => depth -= 1,
            _ if depth == 0 && is_relation(token) => {
                members.push(&chain[start..index]);
                relations.push(*token);
                start = index + 1;
            }
            _ => {}
        }
    }
    members.push(&chain[start..]);
    (members, relations)
}

/// What a run of relations says of its two ends.
fn overall<'a>(relations: &[&'a str]) -> Option<&'a str> {
    relations.iter().try_fold("=", |all, &next| match (all, next) {
        ("=", only) | (only, "=") => Some(only),
        (r"\le", r"\le") | (r"\ge", r"\ge") => Some(all),
        (r"\le" | "<", r"\le" | "<") => Some("<"),
        (r"\ge" | ">", r"\ge" | ">") => Some(">"),
        _ => None,
    })
}

/// Whether `part` is `whole`, or some of its members in order with the relations that `whole` puts between them.
pub fn quotes(part: &[&str], whole: &[&str]) -> bool {
    is_within(part, whole, |given, wanted| given == wanted)
}

/// The same, where `whole` may have a stronger relation: `a = b` states `a \le b`.
pub fn states(whole: &[&str], part: &[&str]) -> bool {
    is_within(part, whole, |given, wanted| {
        given == wanted || matches!((given, wanted), ("=" | "<", r"\le") | ("=" | ">", r"\ge"))
    })
}

fn is_within(part: &[&str], whole: &[&str], serves: impl Fn(&str, &str) -> bool) -> bool {
    let ((wanted, said), (members, relations)) = (links(part), links(whole));
    // The members of `whole` at which the quotation can have arrived.
    let mut places: Vec<usize> = (0..members.len()).filter(|&place| members[place] == wanted[0]).collect();
    for (member, relation) in wanted[1..].iter().zip(&said) {
        let joins = |from: usize, to: usize| overall(&relations[from..to]).is_some_and(|given| serves(given, relation));
        let follows = |to: usize| places.iter().any(|&from| from < to && joins(from, to));
        places = (0..members.len()).filter(|&to| members[to] == *member && follows(to)).collect();
    }
    part == whole || (!said.is_empty() && !places.is_empty())
}

/// Each relation of a chain with its two sides. A formula without a relation is its own one step.
pub fn steps<'a>(chain: &[&'a str]) -> Vec<Tokens<'a>> {
    let (members, relations) = links(chain);
    if relations.is_empty() {
        return vec![chain.to_vec()];
    }
    members.windows(2).zip(relations).map(|(sides, relation)| [sides[0], &[relation], sides[1]].concat()).collect()
}

/// The last member of a formula, from which a line such as `\le c` carries on.
pub fn last_member(formula: &str) -> Tokens<'_> {
    chains([formula]).last().and_then(|chain| links(chain).0.pop().map(<[_]>::to_vec)).unwrap_or_default()
}
