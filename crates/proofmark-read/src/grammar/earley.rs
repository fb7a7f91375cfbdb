//! Earley's parser, which takes any grammar and keeps every parse.

use rustc_hash::FxHashSet;

use super::rules::{CLAIMS, Part, Rule, Symbol};
use super::terminals::Token;

/// How many items one sentence may need. A list of `n` statements needs about `4 n²`.
pub(super) const ITEMS: usize = 2_000_000;

/// A rule that has been matched from the token `origin` up to one of its parts.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Item {
    rule: u16,
    dot: u16,
    origin: u32,
}

impl Item {
    fn rule(self) -> &'static Rule {
        &CLAIMS.rules[usize::from(self.rule)]
    }

    fn next_part(self) -> Option<&'static Part> {
        self.rule().parts.get(usize::from(self.dot))
    }

    fn advanced(self) -> Item {
        Item { dot: self.dot + 1, ..self }
    }
}

#[derive(Default)]
pub(super) struct Chart {
    /// The items of each position in turn.
    items: Vec<Item>,
    /// Where those of each position start. There are as many as positions that were reached.
    starts: Vec<usize>,
    /// Each item that is past its first token, with its position.
    seen: FxHashSet<(u32, Item)>,
}

/// A part of a rule, and the tokens that it matches.
pub(super) type Match = (&'static Part, usize, usize);

impl Chart {
    /// `None` if the sentence needs too many items.
    pub fn of(start: u16, tokens: &[Token]) -> Option<Chart> {
        let mut chart = Chart { items: Vec::with_capacity(32 * tokens.len()), ..Chart::default() };
        chart.seen.reserve(16 * tokens.len());
        let (mut scanned, mut predicted_at) = (Vec::new(), vec![usize::MAX; CLAIMS.forms.len()]);
        for position in 0..=tokens.len() {
            let (mut next, token) = (chart.items.len(), tokens.get(position));
            chart.starts.push(next);
            let mut predict = |chart: &mut Chart, head: u16| {
                if std::mem::replace(&mut predicted_at[usize::from(head)], position) != position {
                    let items = CLAIMS.forms[usize::from(head)].iter().map(|&rule| Item {
                        rule,
                        dot: 0,
                        origin: position as u32,
                    });
                    chart
                        .items
                        .extend(items.filter(|item| token.is_some_and(|token| token.is_among(&item.rule().first))));
                }
            };
            if position == 0 {
                predict(&mut chart, start);
            }
            scanned.drain(..).for_each(|item| chart.add(position, item));
            while let Some(&item) = chart.items.get(next) {
                next += 1;
                let Some(part) = item.next_part() else {
                    chart.complete(position, item);
                    continue;
                };
                if part.is_optional {
                    chart.add(position, item.advanced());
                }
                match part.symbol {
                    Symbol::Nonterminal(head) => predict(&mut chart, head),
                    Symbol::Terminal(terminal) if token.is_some_and(|token| token.is(terminal)) => {
                        scanned.push(item.advanced())
                    }
                    Symbol::Terminal(_) => {}
                }
            }
            if chart.items.len() > ITEMS {
                return None;
            } else if scanned.is_empty() {
                break;
            }
        }
        Some(chart)
    }

    fn add(&mut self, position: usize, item: Item) {
        if self.seen.insert((position as u32, item)) {
            self.items.push(item);
        }
    }

    /// No rule is empty, so all that waits for this one stands at an earlier position.
    fn complete(&mut self, position: usize, done: Item) {
        let (origin, head) = (done.origin as usize, Symbol::Nonterminal(done.rule().head));
        for at in self.starts[origin]..self.starts[origin + 1] {
            let waiting = self.items[at];
            if waiting.next_part().is_some_and(|part| part.symbol == head) {
                self.add(position, waiting.advanced());
            }
        }
    }

    fn at(&self, position: usize) -> &[Item] {
        let end = self.starts.get(position + 1).copied().unwrap_or(self.items.len());
        self.starts.get(position).map_or(&[], |start| &self.items[*start..end])
    }

    fn has(&self, position: usize, item: Item) -> bool {
        if item.dot == 0 { position == item.origin as usize } else { self.seen.contains(&(position as u32, item)) }
    }

    /// The first position that no parse gets past.
    pub fn furthest(&self) -> usize {
        self.starts.len() - 1
    }

    /// What some rule that has begun is waiting for there.
    pub fn expected(&self) -> impl Iterator<Item = Symbol> {
        let begun = self.at(self.furthest()).iter().filter(|item| item.dot > 0);
        begun.filter_map(|item| Some(item.next_part()?.symbol))
    }

    /// Whether a nonterminal matches the tokens from `start` to `end`.
    pub fn matches(&self, head: u16, start: usize, end: usize) -> bool {
        self.finished(head, start, end).next().is_some()
    }

    fn finished(&self, head: u16, start: usize, end: usize) -> impl Iterator<Item = Item> {
        let whole = move |&rule: &u16| Item {
            rule,
            dot: CLAIMS.rules[usize::from(rule)].parts.len() as u16,
            origin: start as u32,
        };
        CLAIMS.forms[usize::from(head)].iter().map(whole).filter(move |item| self.has(end, *item))
    }

    /// Each way for a nonterminal to match: by the order of its rules, and then with the longest early parts first.
    pub fn derivations(
        &self,
        head: u16,
        start: usize,
        end: usize,
        tokens: &[Token],
    ) -> Vec<(&'static Rule, Vec<Match>)> {
        let mut found = Vec::new();
        for item in self.finished(head, start, end) {
            self.unwind(item, end, tokens, &mut Vec::new(), &mut found);
        }
        found
    }

    /// Takes the parts of an item off from its end. `later` holds those that follow, the last one first.
    fn unwind(
        &self,
        item: Item,
        end: usize,
        tokens: &[Token],
        later: &mut Vec<Match>,
        found: &mut Vec<(&'static Rule, Vec<Match>)>,
    ) {
        let Some(dot) = item.dot.checked_sub(1) else {
            return found.push((item.rule(), later.iter().rev().copied().collect()));
        };
        let (before, part) = (Item { dot, ..item }, &item.rule().parts[usize::from(dot)]);
        if part.is_optional && self.has(end, before) {
            self.unwind(before, end, tokens, later, found);
        }
        for start in (item.origin as usize..end).rev() {
            let fits = match part.symbol {
                Symbol::Terminal(_) if start + 1 < end => break,
                Symbol::Terminal(terminal) => tokens[start].is(terminal) && self.has(start, before),
                Symbol::Nonterminal(head) => self.has(start, before) && self.matches(head, start, end),
            };
            if fits {
                later.push((part, start, end));
                self.unwind(before, start, tokens, later, found);
                later.pop();
            }
        }
    }
}
