//! Exact numbers, lists and tables from a reader's TOML file. Every error has a line and a column.
//!
//! ```
//! let file = proofmark_lemma::input::File::parse("discount = \"9/10\"\nrewards = [0.1, true]").unwrap();
//! assert_eq!(file.top().get("discount").unwrap().number().unwrap().to_string(), "9/10");
//! let rewards = file.top().get("rewards").unwrap().list("entry").unwrap();
//! assert_eq!(rewards[0].number().unwrap().to_string(), "1/10");
//! assert_eq!(rewards[1].number().unwrap_err().line, 2);
//! ```

mod number;

use std::fmt;
use std::ops::RangeInclusive;

use proofmark_term::Rational;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

pub type Result<T> = std::result::Result<T, Error>;

/// A fault in the file. Lines and columns count from 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pub line: usize,
    pub column: usize,
    pub message: String,
}

impl Error {
    fn at(text: &str, offset: usize, message: String) -> Error {
        let before = &text[..text.floor_char_boundary(offset)];
        let start_of_line = before.rfind('\n').map_or(0, |newline| newline + 1);
        Error { line: before.matches('\n').count() + 1, column: before[start_of_line..].chars().count() + 1, message }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "line {}, column {}: {}", self.line, self.column, self.message)
    }
}

impl std::error::Error for Error {}

/// A parsed file.
pub struct File<'a> {
    text: &'a str,
    top: Spanned<DeValue<'a>>,
}

impl<'a> File<'a> {
    pub fn parse(text: &'a str) -> Result<File<'a>> {
        let table = DeTable::parse(text).map_err(|error| {
            let span = error.span().unwrap_or(0..0);
            let mut around = text[text.floor_char_boundary(span.start)..].split([',', ']', '#', '\n']);
            let is_bare_fraction = around.next().is_some_and(|value| value.contains('/') && !value.contains('"'));
            let message = if is_bare_fraction { "a fraction needs quotes, as in \"1/3\"" } else { error.message() };
            Error::at(text, span.start, message.into())
        })?;
        Ok(File { text, top: Spanned::new(0..0, DeValue::Table(table.into_inner())) })
    }

    /// The table of the whole file.
    pub fn top(&self) -> Item<'_> {
        Item { text: self.text, value: &self.top, key: String::new(), name: "the file".into() }
    }
}

/// A value in the file, which knows what to call itself in a message.
#[derive(Clone)]
pub struct Item<'a> {
    text: &'a str,
    value: &'a Spanned<DeValue<'a>>,
    key: String,
    name: String,
}

impl<'a> Item<'a> {
    /// An error at this item. The message is the item's name followed by `fault`.
    pub fn error(&self, fault: impl fmt::Display) -> Error {
        Error::at(self.text, self.value.span().start, format!("{} {fault}", self.name))
    }

    /// Refuses any key of this table that is not among `known`, so that a misspelt one is not passed over.
    pub fn only(&self, known: &[impl AsRef<str>]) -> Result<()> {
        let known: Vec<&str> = known.iter().map(AsRef::as_ref).collect();
        let Some(key) = self.table()?.keys().find(|key| !known.contains(&key.get_ref().as_ref())) else {
            return Ok(());
        };
        let message = format!("{} has the unknown key {:?}; its keys are {known:?}", self.name, key.get_ref());
        Err(Error::at(self.text, key.span().start, message))
    }

    pub fn optional(&self, key: &str) -> Result<Option<Item<'a>>> {
        let path = if self.key.is_empty() { key.to_string() } else { format!("{}.{key}", self.key) };
        let name = format!("`{}`", path.escape_debug());
        Ok(self.table()?.get(key).map(|value| Item { text: self.text, value, key: path, name }))
    }

    pub fn get(&self, key: &str) -> Result<Item<'a>> {
        self.optional(key)?.ok_or_else(|| self.error(format!("lacks the key {key:?}")))
    }

    pub fn is_list(&self) -> bool {
        matches!(self.value.get_ref(), DeValue::Array(_))
    }

    /// The members of a list. Messages call each a `noun`, such as "row".
    pub fn list(&self, noun: &str) -> Result<Vec<Item<'a>>> {
        let DeValue::Array(members) = self.value.get_ref() else { return Err(self.error("must be a list in [ ]")) };
        let member = |(i, value)| Item { value, name: format!("{noun} {i} of {}", self.name), ..self.clone() };
        Ok((1..).zip(members.iter()).map(member).collect())
    }

    /// The members of a list that must have one of these lengths, for the stated reason.
    pub fn list_of(&self, noun: &str, lengths: RangeInclusive<usize>, reason: &str) -> Result<Vec<Item<'a>>> {
        let members = self.list(noun)?;
        if lengths.contains(&members.len()) {
            return Ok(members);
        }
        let (least, most) = lengths.into_inner();
        let wanted = if least == most { least.to_string() } else { format!("{least} to {most}") };
        Err(self.error(format!("has length {}, but needs {wanted}: {reason}", members.len())))
    }

    /// A list of exactly `length` numbers.
    pub fn numbers(&self, length: usize, reason: &str) -> Result<Vec<Rational>> {
        self.list_of("entry", length..=length, reason)?.iter().map(Item::number).collect()
    }

    /// An integer, a decimal or a quoted fraction, exactly as it is written.
    pub fn number(&self) -> Result<Rational> {
        let read = match self.value.get_ref() {
            DeValue::Integer(integer) => number::parse(&integer.to_string()),
            DeValue::Float(float) => number::parse(float.as_str()),
            DeValue::String(text) => number::parse(text),
            _ => Err(number::NOT_A_NUMBER),
        };
        read.map_err(|fault| self.error(fault))
    }

    /// A whole number in a range.
    pub fn count(&self, range: RangeInclusive<usize>) -> Result<usize> {
        let count = self.number()?.to_i64().and_then(|n| usize::try_from(n).ok()).filter(|n| range.contains(n));
        count.ok_or_else(|| self.error(format!("must be a whole number from {} to {}", range.start(), range.end())))
    }

    pub fn text(&self) -> Result<&'a str> {
        self.value.get_ref().as_str().ok_or_else(|| self.error("must be text in quotes"))
    }

    fn table(&self) -> Result<&'a DeTable<'a>> {
        self.value.get_ref().as_table().ok_or_else(|| self.error("must be a table of keys and values"))
    }
}
