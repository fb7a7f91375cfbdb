//! Reads the grammar's document into rules. A fault in it is a fault of the program, and panics.

use std::iter::Peekable;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::terminals::{CLASSES, normalised};

pub(super) static CLAIMS: LazyLock<Grammar> = LazyLock::new(|| Grammar::read(super::GRAMMAR));

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Symbol {
    /// One of the [`CLASSES`], by its position, or else a word.
    Terminal(u16),
    Nonterminal(u16),
}

#[derive(Clone, Copy)]
pub(super) struct Part {
    pub symbol: Symbol,
    pub field: Option<&'static str>,
    pub is_optional: bool,
}

#[derive(Default)]
pub(super) struct Rule {
    pub head: u16,
    pub parts: Vec<Part>,
    pub meaning: Option<&'static str>,
    pub spelling: Option<&'static str>,
    /// A message and a hint.
    pub refusal: Option<[&'static str; 2]>,
    /// The terminals that it can start with.
    pub first: Terminals,
}

/// A set of terminals. The classes are in its first word.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Terminals(pub [u64; 12]);

impl Terminals {
    pub fn has(&self, terminal: u16) -> bool {
        self.0[usize::from(terminal / 64)] >> (terminal % 64) & 1 == 1
    }

    fn insert(&mut self, terminal: u16) {
        self.0[usize::from(terminal / 64)] |= 1 << (terminal % 64);
    }

    fn extend(&mut self, other: &Terminals) {
        self.0.iter_mut().zip(other.0).for_each(|(own, other)| *own |= other);
    }
}

#[derive(Default)]
pub(super) struct Grammar {
    pub rules: Vec<Rule>,
    /// The rules of each nonterminal, in the document's order.
    pub forms: Vec<Vec<u16>>,
    pub nonterminals: FxHashMap<&'static str, u16>,
    /// By their [`normalised`] spelling.
    pub words: FxHashMap<String, u16>,
    /// How the document writes each terminal.
    pub terminals: Vec<&'static str>,
}

/// The names, marks and quoted phrases of the document. A name at the start of a line comes after a line break.
fn pieces(text: &'static str) -> impl Iterator<Item = &'static str> {
    let is_name = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_');
    let mut rest = text;
    std::iter::from_fn(move || {
        loop {
            let bytes = rest.as_bytes();
            let length = match bytes {
                [] => return None,
                [b'#', ..] => rest.find('\n')?,
                [b' ', ..] => bytes.iter().take_while(|byte| **byte == b' ').count(),
                [b'"', ..] => rest[1..].find('"')? + 2,
                [b'=', b'>', ..] => 2,
                _ => bytes.iter().take_while(|byte| is_name(byte)).count().max(1),
            };
            let (piece, after) = rest.split_at(length);
            rest = after;
            let opens_rule = piece == "\n" && after.as_bytes().first().is_some_and(is_name);
            if opens_rule || !piece.starts_with([' ', '\n', '#']) {
                return Some(piece);
            }
        }
    })
}

fn unquoted(piece: Option<&'static str>) -> &'static str {
    piece.and_then(|piece| piece.strip_prefix('"')?.strip_suffix('"')).expect("a quoted phrase")
}

impl Grammar {
    fn read(text: &'static str) -> Grammar {
        let mut grammar = Grammar { terminals: CLASSES.into(), ..Grammar::default() };
        let mut rest = pieces(text).peekable();
        while rest.next_if_eq(&"\n").is_some() {
            let head = grammar.nonterminal(rest.next().expect("the name of a rule"));
            assert_eq!(rest.next(), Some("="));
            grammar.forms_of(head, &mut rest);
        }
        assert_eq!(rest.next(), None);
        grammar.find_first_terminals();
        grammar
    }

    pub fn can_start(&self, symbol: Symbol, terminal: u16) -> bool {
        match symbol {
            Symbol::Terminal(own) => own == terminal,
            Symbol::Nonterminal(head) => {
                self.forms[usize::from(head)].iter().any(|rule| self.rules[usize::from(*rule)].first.has(terminal))
            }
        }
    }

    fn nonterminal(&mut self, name: &'static str) -> u16 {
        self.nonterminals.get(name).copied().unwrap_or_else(|| {
            let id = self.unnamed();
            self.nonterminals.insert(name, id);
            id
        })
    }

    fn unnamed(&mut self) -> u16 {
        self.forms.push(Vec::new());
        (self.forms.len() - 1) as u16
    }

    fn terminal(&mut self, word: &'static str) -> Symbol {
        if let Some(class) = CLASSES.iter().position(|class| *class == word) {
            return Symbol::Terminal(class as u16);
        }
        let next = self.terminals.len() as u16;
        let id = *self.words.entry(normalised(word).into_owned()).or_insert(next);
        self.terminals.extend((id == next).then_some(word));
        Symbol::Terminal(id)
    }

    fn add(&mut self, rule: Rule) {
        assert!(rule.parts.iter().any(|part| !part.is_optional), "a form may not be empty");
        self.forms[usize::from(rule.head)].push(self.rules.len() as u16);
        self.rules.push(rule);
    }

    fn forms_of(&mut self, head: u16, rest: &mut Peekable<impl Iterator<Item = &'static str>>) {
        loop {
            let mut rule = Rule { head, ..Rule::default() };
            while let Some(piece) = rest.next_if(|piece| !["\n", "|", ")"].contains(piece)) {
                match piece {
                    "=>" => rule.meaning = rest.next(),
                    "~" => rule.spelling = Some(unquoted(rest.next())),
                    "!" => rule.refusal = Some([unquoted(rest.next()), unquoted(rest.next())]),
                    _ => self.part(piece, rest, &mut rule.parts),
                }
            }
            self.add(rule);
            if rest.next_if_eq(&"|").is_none() {
                return;
            }
        }
    }

    fn part(
        &mut self,
        first: &'static str,
        rest: &mut Peekable<impl Iterator<Item = &'static str>>,
        parts: &mut Vec<Part>,
    ) {
        let field = rest.next_if_eq(&":").map(|_| first);
        let piece = if field.is_some() { rest.next().expect("a part") } else { first };
        let plain = |symbol| Part { symbol, field: None, is_optional: false };
        let symbol = if piece == "(" {
            let group = self.unnamed();
            self.forms_of(group, rest);
            assert_eq!(rest.next(), Some(")"));
            Symbol::Nonterminal(group)
        } else if CLASSES.contains(&piece) {
            self.terminal(piece)
        } else if !piece.starts_with('"') {
            Symbol::Nonterminal(self.nonterminal(piece))
        } else if piece.contains(' ') {
            let words = unquoted(Some(piece)).split(' ').map(|word| plain(self.terminal(word))).collect();
            let phrase = self.unnamed();
            self.add(Rule { head: phrase, parts: words, ..Rule::default() });
            Symbol::Nonterminal(phrase)
        } else {
            self.terminal(unquoted(Some(piece)))
        };
        parts.push(Part { symbol, field, is_optional: rest.next_if_eq(&"?").is_some() });
    }

    fn find_first_terminals(&mut self) {
        let mut of_heads = vec![Terminals::default(); self.forms.len()];
        let mut is_growing = true;
        while std::mem::take(&mut is_growing) {
            for rule in self.rules.iter_mut().rev() {
                let before = rule.first;
                let required = rule.parts.iter().position(|part| !part.is_optional).unwrap_or_default();
                for part in &rule.parts[..=required] {
                    match part.symbol {
                        Symbol::Terminal(terminal) => rule.first.insert(terminal),
                        Symbol::Nonterminal(head) => rule.first.extend(&of_heads[usize::from(head)]),
                    }
                }
                of_heads[usize::from(rule.head)].extend(&rule.first);
                is_growing |= rule.first != before;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_name_has_a_rule() {
        let undefined = CLAIMS.nonterminals.iter().filter(|(_, id)| CLAIMS.forms[usize::from(**id)].is_empty());
        assert_eq!(undefined.map(|(name, _)| *name).collect::<Vec<_>>(), Vec::<&str>::new());
    }
}
