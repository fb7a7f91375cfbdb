//! `proofmark library WORD`: finds built-in statements by their text. Nothing is proved, so it answers at once.

use std::fmt;

use proofmark_prove::LIBRARY;

/// A callout of the library, as it is written.
pub struct Statement {
    pub name: &'static str,
    kind: &'static str,
    /// The paragraph that introduces it, such as "Jensen's inequality, for the exponential:".
    introduction: &'static str,
    /// Without its hints and proof.
    lines: Vec<&'static str>,
}

/// The statements that have every word in their name, introduction or text, whatever the case of its letters.
pub fn search(words: &[String]) -> Vec<Statement> {
    let has_every_word = |statement: &Statement| {
        let text = statement.to_string().to_lowercase();
        words.iter().all(|word| text.contains(&word.to_lowercase()))
    };
    LIBRARY.iter().flat_map(|(_, text)| statements(text)).filter(has_every_word).collect()
}

fn statements(file: &'static str) -> Vec<Statement> {
    let blocks: Vec<&str> = file.split("\n\n").map(str::trim).collect();
    blocks.windows(2).filter_map(|pair| Statement::read(pair[0], pair[1])).collect()
}

impl Statement {
    fn read(before: &'static str, block: &'static str) -> Option<Statement> {
        let mut lines = block.lines().filter_map(|line| line.strip_prefix("> "));
        let (kind, name) = lines.next()?.strip_prefix("[!")?.split_once("] ")?;
        let is_list_item = |line: &str| line.trim_start().starts_with(|first: char| first.is_ascii_digit());
        let is_proof = |line: &str| line.starts_with("Proof") || line.starts_with("By ") || is_list_item(line);
        let introduction = if before.starts_with(['>', '#']) { "" } else { before };
        Some(Statement { name, kind, introduction, lines: lines.filter(|line| !is_proof(line)).collect() })
    }
}

impl fmt::Display for Statement {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let standing = match self.kind {
            "FACT" => " (basic fact)",
            "CITED" => " (cited theorem)",
            _ => "",
        };
        writeln!(f, "{}{standing}", self.name)?;
        self.introduction.lines().chain(self.lines.iter().copied()).try_for_each(|line| writeln!(f, "  {line}"))
    }
}
