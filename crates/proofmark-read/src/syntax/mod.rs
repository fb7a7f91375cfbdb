//! The syntax of a callout, before any sort or scope: sentences of lexemes, for its words and its formulas alike.
//!
//! Each lexeme has one spelling, every argument stands in braces, and every bracket and bar knows its partner. Each
//! byte that is in no lexeme is [`Trivia`] of a known kind: see [`Tree`].

mod aside;
mod brackets;
mod formula;
mod layout;
mod markup;
mod notes;
mod prose;
mod run;
mod slips;
pub(crate) mod symbols;
mod tree;
mod words;

use std::borrow::Cow;

use proofmark_term::Op;
use proofmark_term::claim::Span;

pub(crate) use notes::ALMOST_SURE;
pub(crate) use prose::Lexer;
pub(crate) use run::{Run, Scripts};
pub(crate) use tree::{Sentence, Tree};
pub use tree::{Trivia, TriviaKind};
pub(crate) use words::{is_opener, opens_sentence};

#[derive(Clone, Debug)]
pub(crate) struct Lexeme<'a> {
    pub kind: Kind,
    pub text: Cow<'a, str>,
    pub span: Span,
    /// For an opening bracket, how far ahead its partner is.
    pub width: usize,
    /// Whether it is the first of a row.
    pub opens_row: bool,
    /// Where words could go straight before it and straight after it: nowhere, in the middle of a formula.
    pub room: [Option<usize>; 2],
    /// The defined word that starts here.
    pub mark: Option<crate::vocabulary::Mark>,
}

impl<'a> Lexeme<'a> {
    fn new(kind: Kind, text: impl Into<Cow<'a, str>>, span: Span) -> Self {
        // A macro may put its arguments out of order.
        let span = Span { end: span.end.max(span.start), ..span };
        Lexeme { kind, text: text.into(), span, width: 0, opens_row: false, room: [None; 2], mark: None }
    }

    pub fn is_word(&self, word: &str) -> bool {
        self.kind == Kind::Word && self.text.eq_ignore_ascii_case(word)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// A word of the sentence. `\forall`, `\land` and the like become words too.
    Word,
    /// A name in backticks.
    Code,
    /// `(label)` in the text, or an `\eqref`.
    Label,
    /// A comma, colon or semicolon of the text.
    Pause,
    /// What stands between two formulas with no word between them.
    Gap,
    Dot,

    Name,
    Number,
    /// `\mathbb{R}`, `\mathbb{N}` or `\mathbb{Z}`.
    Numbers,
    Infinity,
    Command(Command),
    Plus,
    Minus,
    Cdot,
    Times,
    Star,
    Slash,
    Over,
    Caret,
    Under,
    Prime,
    Bang,
    Transposed,
    Dots,
    Comma,
    Colon,
    Mid,
    Without,
    Relation(Op),
    In,
    NotIn,
    Subset,
    Arrow,
    MapsTo,
    /// The `\sim` of `\mathbb{E}_{a \sim p}`.
    DrawnFrom,
    Defines,
    Open(Bracket),
    Close(Bracket),
    /// `&` and `\\`, which stay only in matrices and cases.
    Column,
    Row,

    /// A bar that may open or close. This and the next three do not outlive the lexer.
    Bar(Bracket),
    Quad,
    /// One upright word in a formula: a name, unless it is a reason.
    Text,
    /// Notation that has no meaning here, and may stand only in a reason.
    Unknown,
    /// What a run of lexemes has after its last.
    End,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Bracket {
    Round,
    Square,
    /// `\{` and `\}`.
    Curly,
    /// `{` and `}`, which do not show on the page.
    Brace,
    Angle,
    Abs,
    Norm,
    Floor,
    Ceiling,
    Matrix,
    Cases,
    /// Round brackets of the text.
    Prose,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Command {
    Fraction,
    Binomial,
    Root,
    Exp,
    Log,
    /// A function of a `[!DEFINITION]`.
    Defined,
    Diagonal,
    Sum,
    Product,
    Min,
    Max,
    ArgMin,
    ArgMax,
    Sup,
    Inf,
    Limit,
    LimitSup,
    LimitInf,
    Integral,
    Nabla,
    Expect,
    Probability,
    Variance,
    Covariance,
    One,
    /// The operators that only the prover's terms need: `fst`, `snd`, `choose` and `typical`.
    Logical(Op),
}

impl Kind {
    pub fn starts_operand(self) -> bool {
        matches!(self, Kind::Name | Kind::Number | Kind::Infinity | Kind::Command(_) | Kind::Open(_))
            && self != Kind::Open(Bracket::Prose)
    }

    pub fn ends_operand(self) -> bool {
        use Kind::*;
        matches!(
            self,
            Name | Number | Numbers | Infinity | Prime | Bang | Close(_) | Text | Command(self::Command::One)
        )
    }

    /// How it changes the number of open brackets.
    fn depth_change(self) -> i32 {
        i32::from(matches!(self, Kind::Open(_))) - i32::from(matches!(self, Kind::Close(_)))
    }

    /// The same for matrices and cases alone.
    fn table_change(self) -> i32 {
        use {Bracket::*, Kind::*};
        if matches!(self, Open(Matrix | Cases) | Close(Matrix | Cases)) { self.depth_change() } else { 0 }
    }

    fn is_spacing(self) -> bool {
        matches!(self, Kind::Quad | Kind::Column)
    }

    /// Whether it relates what stands on its two sides.
    pub fn relates(self) -> bool {
        matches!(self, Kind::Relation(_) | Kind::In | Kind::NotIn | Kind::Subset | Kind::Arrow | Kind::Defines)
    }

    pub fn orders(self) -> bool {
        matches!(self, Kind::Relation(Op::Le | Op::Lt | Op::Ge | Op::Gt))
    }

    pub fn equates(self) -> bool {
        matches!(self, Kind::Defines | Kind::Relation(Op::Eq))
    }

    /// Whether it ends a formula within its sentence.
    pub fn is_prose(self) -> bool {
        use Kind::*;
        matches!(self, Word | Code | Label | Pause | Gap | Open(Bracket::Prose))
    }
}
