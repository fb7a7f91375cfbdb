//! The slips of one token that a formula may have: a direction, constant, sign, index, exponent or factor.
//!
//! These are only guesses at the text. Each is read afresh and proved before anyone hears of it.

use std::ops::Range;

use proofmark_read::{Token, tokenize};

/// `replacement` takes the place of `bytes`.
pub struct Correction {
    pub bytes: Range<usize>,
    pub replacement: String,
}

/// The corrections to try, the likeliest first. `factors` are the numbers that the claim declares, as LaTeX.
pub fn corrections(formula: &str, factors: &[String]) -> Vec<Correction> {
    // What follows the formula, such as its "for all", is left as it is.
    let tokens: Vec<Token> = tokenize(formula).into_iter().take_while(|token| token.text != "$").collect();
    let mut guesses = Guesses { formula, tokens: &tokens, found: Vec::new() };
    guesses.directions();
    guesses.constants();
    guesses.signs();
    guesses.scripts();
    guesses.squares();
    guesses.factors(factors);
    // An equation that is false often holds as an inequality, but that is seldom what was meant.
    guesses.weaker_equations();
    guesses.found
}

struct Guesses<'a> {
    formula: &'a str,
    tokens: &'a [Token<'a>],
    found: Vec<Correction>,
}

fn is_relation(token: &str) -> bool {
    token == "=" || !other_directions(token).is_empty()
}

fn other_directions(token: &str) -> &'static [&'static str] {
    match token {
        r"\le" | r"\leq" | "≤" => &[r"\ge"],
        r"\ge" | r"\geq" | "≥" => &[r"\le"],
        "<" | r"\lt" => &[r"\le", ">"],
        ">" | r"\gt" => &[r"\ge", "<"],
        _ => &[],
    }
}

fn is_digit(token: &str) -> bool {
    matches!(token.as_bytes(), [b'0'..=b'9'])
}

fn is_letter(token: &str) -> bool {
    token.chars().all(char::is_alphabetic) && !token.is_empty()
}

impl Guesses<'_> {
    /// The token at a position, or "" off either end.
    fn text(&self, at: usize) -> &str {
        self.tokens.get(at).map_or("", |token| token.text)
    }

    fn before(&self, at: usize) -> &str {
        self.text(at.wrapping_sub(1))
    }

    fn positions(&self) -> Range<usize> {
        0..self.tokens.len()
    }

    /// How many braces and brackets are open before a token.
    fn depth(&self, at: usize) -> usize {
        let count = |marks: [&str; 3]| self.tokens[..at].iter().filter(|token| marks.contains(&token.text)).count();
        count(["{", "(", "["]).saturating_sub(count(["}", ")", "]"]))
    }

    fn is_script(&self, at: usize) -> bool {
        ["_", "^"].contains(&self.before(at))
    }

    fn starts_term(&self, at: usize) -> bool {
        at == 0 || is_relation(self.before(at)) || ["+", "-"].contains(&self.before(at))
    }

    fn replace(&mut self, tokens: Range<usize>, replacement: impl Into<String>) {
        let bytes = self.tokens[tokens.start].start..self.tokens[tokens.end - 1].end;
        let mut replacement = replacement.into();
        // `a<b` must not become `a\leb`.
        if replacement.starts_with('\\') && self.formula[bytes.end..].starts_with(char::is_alphabetic) {
            replacement.push(' ');
        }
        self.found.push(Correction { bytes, replacement });
    }

    fn insert(&mut self, byte: usize, text: impl Into<String>) {
        self.found.push(Correction { bytes: byte..byte, replacement: text.into() });
    }

    /// `2ab \ge a^2 + b^2`, `0 < x^2`.
    fn directions(&mut self) {
        for at in self.positions() {
            other_directions(self.text(at)).iter().for_each(|other| self.replace(at..at + 1, *other));
        }
    }

    /// `(a + b)^2 = a^2 + 3ab + b^2`, and a sum that starts at 1 in place of 0.
    fn constants(&mut self) {
        for at in
            self.positions().filter(|&at| is_digit(self.text(at)) && !is_digit(self.before(at))).collect::<Vec<_>>()
        {
            let digits = if self.is_script(at) { 1 } else { (at..).take_while(|&at| is_digit(self.text(at))).count() };
            let end = at + digits;
            let Ok(value) = self.formula[self.tokens[at].start..self.tokens[end - 1].end].parse::<u32>() else {
                continue;
            };
            let value = u64::from(value);
            // A factor of 0 would make many a false step trivial.
            let is_index = self.before(at) == "_" || (self.before(at) == "=" && self.depth(at) > 0);
            let is_factor =
                self.starts_term(at) && self.text(end).starts_with(|c: char| c.is_alphabetic() || "\\(|".contains(c));
            let is_factor = is_factor && !is_relation(self.text(end)) && self.text(end) != r"\cdot";
            let mut others = vec![value + 1, value.saturating_sub(1), value * 2, value / 2];
            others.retain(|other| *other != value && (*other > 0 || is_index));
            others.sort_by_key(|other| (other.abs_diff(value), *other));
            others.dedup();
            for other in others {
                match other {
                    1 if self.before(at) == "^" => self.replace(at - 1..end, ""),
                    1 if is_factor => self.replace(at..end, ""),
                    10.. if self.is_script(at) => self.replace(at..end, format!("{{{other}}}")),
                    _ => self.replace(at..end, other.to_string()),
                }
            }
        }
    }

    /// `(a - b)^2 = a^2 + 2ab + b^2`, and a side that has lost its minus.
    fn signs(&mut self) {
        for at in self.positions() {
            let opens = at == 0 || is_relation(self.before(at)) || ["(", "{", "["].contains(&self.before(at));
            match self.text(at) {
                "+" => self.replace(at..at + 1, "-"),
                "-" | "−" => self.replace(at..at + 1, if opens { "" } else { "+" }),
                _ if is_relation(self.before(at)) && self.depth(at) == 0 => self.insert(self.tokens[at].start, "-"),
                _ => {}
            }
        }
    }

    /// An index, exponent or limit of a sum that is off by one: `\sum_{k=0}^{n} 2^k = 2^n - 1`.
    fn scripts(&mut self) {
        for at in self.positions().filter(|&at| self.is_script(at)).collect::<Vec<_>>() {
            let closing =
                (at + 1..self.tokens.len()).find(|&end| self.text(end) == "}" && self.depth(end) == self.depth(at) + 1);
            match closing.filter(|_| self.text(at) == "{") {
                Some(end) if self.before(end) == "1" && ["+", "-"].contains(&self.before(end - 1)) => {
                    self.replace(end - 2..end, "")
                }
                Some(end) if is_letter(self.before(end)) => {
                    ["+1", "-1"].into_iter().for_each(|shift| self.insert(self.tokens[end].start, shift))
                }
                None if is_letter(self.text(at)) => {
                    ["+1", "-1"]
                        .into_iter()
                        .for_each(|shift| self.replace(at..at + 1, format!("{{{}{shift}}}", self.text(at))));
                }
                _ => {}
            }
        }
    }

    /// `\langle x, x \rangle = \|x\|`.
    fn squares(&mut self) {
        for at in self.positions() {
            let ends_operand = is_letter(self.text(at)) || [")", "]", "|", r"\|", r"\rVert"].contains(&self.text(at));
            if ends_operand && !self.is_script(at) && !["^", "_"].contains(&self.text(at + 1)) {
                self.insert(self.tokens[at].end, "^2");
            }
        }
    }

    /// A term or the right side has lost a factor: `(a + b)^2 \le a^2 + b^2`.
    fn factors(&mut self, declared: &[String]) {
        let is_outer = |at: &usize| self.depth(*at) == 0;
        let terms: Vec<usize> = self.positions().filter(|at| is_outer(at) && self.starts_term(*at)).collect();
        let right = terms.iter().copied().rfind(|&at| is_relation(self.before(at)));
        let sum = right.filter(|right| terms.last() != Some(right)).map(|right| right..self.tokens.len());
        for factor in ["2", r"\frac{1}{2}"].into_iter().chain(declared.iter().map(String::as_str)) {
            for &at in terms.iter().rev() {
                if !is_digit(self.text(at)) && !is_relation(self.text(at)) && !["-", "&"].contains(&self.text(at)) {
                    self.insert(self.tokens[at].start, format!("{factor} "));
                }
            }
            if let Some(sum) = sum.clone() {
                let written = &self.formula[self.tokens[sum.start].start..self.tokens[sum.end - 1].end];
                self.replace(sum, format!("{factor} ({written})"));
            }
        }
    }

    /// `|a + b| = |a| + |b|`.
    fn weaker_equations(&mut self) {
        for at in self.positions().filter(|&at| self.text(at) == "=" && self.depth(at) == 0).collect::<Vec<_>>() {
            [r"\le", r"\ge"].into_iter().for_each(|other| self.replace(at..at + 1, other));
        }
    }
}
