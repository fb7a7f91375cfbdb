//! What a word takes for granted, as that a discount factor is less than 1. It yields to what the claim itself says.

use proofmark_term::{Op, Term};

use super::apply::Fit;
use crate::elaborate::adjectives::Property;
use crate::elaborate::hiding::{as_inequality, letter};
use crate::elaborate::names::applied;
use crate::elaborate::{Elaborator, Run};
use crate::syntax::{Bracket, Kind};

impl Elaborator<'_> {
    /// The convention that this run of the claim takes, where the word describes a name.
    pub(super) fn conventions(&mut self, fit: &Fit, property: &Property) -> Vec<Term> {
        let is_described = !self.is_concluding || self.embedded;
        let text = self.described_part(property.run);
        let mut readings: Vec<(Vec<Term>, Option<&str>)> = Vec::new();
        for convention in fit.instance.conventions.iter().filter(|_| is_described) {
            let mut said = fit.terms(convention);
            said.retain(|term| !is_overruled(term, text));
            readings.extend(readings.iter().all(|(other, _)| *other != said).then_some((said, None)));
        }
        if readings.is_empty() { Vec::new() } else { self.one_of(readings, property.word) }
    }

    /// The callout up to the first conclusion after a word. If the word is in one, up to the end of its clause.
    fn described_part<'r>(&self, word: Run<'r>) -> Run<'r> {
        let after = word.callout().from(word.end);
        let ends = ["then", "show", "prove", "have"];
        let end =
            after.find(|it| ends.iter().any(|end| it.is_word(end)) || (self.is_concluding && it.kind == Kind::Pause));
        word.callout().before(word.end + end.unwrap_or(after.len()))
    }
}

/// Whether a text bounds a name as loosely as this bound does, or more so. `\gamma \in [0, 1]` overrules `\gamma < 1`.
fn is_overruled(bound: &Term, text: Run) -> bool {
    let Some((low, high)) = as_inequality(bound) else { return false };
    let number = |term: &Term| term.as_number().and_then(|number| number.to_i64()).map(|number| number as f64);
    let (name, is_lower) = if number(low).is_some() { (high, true) } else { (low, false) };
    let (Some(own), Some(_)) = (number(low).or(number(high)), applied(name).0.as_var()) else { return false };
    let places = (0..text.len()).filter(|at| text.from(*at).text() == letter(name));
    let mut written = places.filter_map(|at| written_bounds(text.before(at), text.from(at))[usize::from(!is_lower)]);
    written.any(|written| if is_lower { written <= own } else { written >= own })
}

/// The numerals that stand below and above the name at the start of `rest`, or above a list that it is in.
fn written_bounds(before: Run, mut rest: Run) -> [Option<f64>; 2] {
    let numeral = |run: Run| run.latex().parse::<f64>().ok();
    let is_whole_side = |edge: Kind| edge.is_prose() || edge.relates() || matches!(edge, Kind::Comma | Kind::End);
    if !is_whole_side(rest.kind_before()) {
        return [None; 2];
    }
    while rest.eat(Kind::Name) && rest.scripts().is_ok() && rest.eat(Kind::Comma) {}
    let (relation, mut after) = (rest.kind(), rest.from(1));
    let side = after.take_until(|it| it.kind.is_prose() || it.kind.relates() || it.kind == Kind::Comma);
    let is_interval = matches!(side.kind(), Kind::Open(Bracket::Round | Bracket::Square));
    let mut bounds = match relation {
        Kind::Relation(Op::Le | Op::Lt) => [None, numeral(side)],
        Kind::Relation(Op::Ge | Op::Gt) => [numeral(side), None],
        Kind::Relation(Op::Eq) => [numeral(side); 2],
        Kind::In if is_interval => {
            side.inside().cut(|it| it.kind == Kind::Comma).map_or([None; 2], |(a, b)| [a, b].map(numeral))
        }
        _ => [None; 2],
    };
    let two = before.from(before.len().saturating_sub(2));
    if let Kind::Relation(op @ (Op::Le | Op::Lt | Op::Ge | Op::Gt)) = two.kind_at(1) {
        let sign = if two.kind_before() == Kind::Minus { -1.0 } else { 1.0 };
        bounds[usize::from(matches!(op, Op::Ge | Op::Gt))] = numeral(two.before(1)).map(|number| sign * number);
    }
    bounds
}
