//! What the text before a statement may add to it. None of that text is understood, so these rules only ever withhold
//! a verdict, and they err on the side of withholding.

use std::ops::Range;

use proofmark_term::claim::Span;
use rustc_hash::FxHashMap;

use super::kinds::Kind;
use super::mentions::{Introduced, Piece, introductions, letters, pieces};
use crate::macros::Running;
use crate::{Error, ErrorKind};

/// With one of these, a sentence may lay something down for later: "Throughout, $\gamma < 1$."
#[rustfmt::skip]
const STANDING: &[&str] = &[
    "assume", "assumed", "assumes", "assuming", "assumption", "assumptions", "suppose", "supposed", "convention", "conventions",
    "throughout", "henceforth", "hereafter", "sequel", "standing", "unless", "always", "restrict", "now on", "here on",
    "what follows", "rest of", "remainder of", "understood", "tacitly", "implicitly",
    "work with", "work in", "work over", "variables are", "letters are",
];

/// These do so together with one of [`SWEEPING`]: "In this chapter all functions are convex."
const PLACES: &[&str] = &["in this", "in these", "for this", "below", "everywhere"];
const SWEEPING: &[&str] = &["all", "every", "only", "everything"];
const FIXING: &[&str] = &["let", "fix", "fixed", "take", "denote", "denotes", "is", "are"];

/// What a name may be, other than the real number that it is taken for.
#[rustfmt::skip]
const SORTS: &[&str] = &[
    "matrix", "matrices", "vector", "vectors", "complex", "operator", "operators", "random", "field", "group", "ring", "modulo",
    "space", "cardinal", "ordinal", "quaternion", "quaternions", "extended",
];

/// With one of these, a statement or its title points outside itself: "Under Assumption 2", "with $f$ as above".
#[rustfmt::skip]
const POINTING: &[&str] = &[
    "assumption", "assumptions", "hypothesis", "hypotheses", "as above", "the above", "as before", "defined above", "previous",
    "preceding", "this setting", "the setting", "same setting", "notation", "same conditions", "these conditions",
];

/// With one of these, a sentence without names may narrow those that a statement leaves open.
const RANGES: &[&str] =
    &["positive", "nonnegative", "negative", "nonzero", "integer", "integers", "naturals", "convex"];

/// With one of these, the sentence before a statement may be its premise: "If $f$ is convex, we can say more."
const LEADING: &[&str] = &["if", "when", "whenever", "provided", "case", "under"];

/// With one of these first, the text after a statement may go on with it.
const TRAILING: [&str; 7] = ["where", "here", "provided", "whenever", "with", "as long as", "in which"];

/// With one of these, a title may narrow its statement: "The convex case", "AM-GM for positive reals".
const NARROWING: &[&str] = &["case", "for", "if", "when", "under", "with", "continued"];

/// A word by which prose may give a notation another meaning, and how a formula writes that notation.
const NOTATIONS: [(&str, &[&str]); 2] = [("base", &["\\log"]), ("norm", &["\\|", "\\lVert", "\\Vert"])];

#[derive(Clone, Copy)]
pub(super) struct Passage<'p> {
    pub text: &'p str,
    pub span: Span,
    pub macros: &'p Running,
}

/// How a sentence bears on later statements.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Bearing {
    Standing,
    Prose,
    /// It is in a statement or a proof.
    Local,
    /// It names one of the [`SORTS`].
    Sort,
    /// It names one of the [`RANGES`], and no name.
    Range,
}

/// Stands for every name, in a sentence that lays something down for all.
const EVERY: &str = "";

#[derive(Default)]
pub(super) struct Surroundings {
    /// The last sentence of each bearing that has a name.
    last: FxHashMap<(Bearing, String), Span>,
    missing: Option<Span>,
    /// The last sentence, if it may be the premise of a statement that comes next.
    lead: Option<Span>,
    /// Whether the last text was a statement.
    is_after_statement: bool,
}

/// The words of a sentence, with a space before and after each.
struct Words(String);

impl Words {
    fn of(pieces: &[Piece]) -> Words {
        let words = pieces.iter().map(|piece| if let Piece::Word(word) = piece { word.as_str() } else { "$" });
        Words(format!(" {} ", words.collect::<Vec<_>>().join(" ")))
    }

    fn find(&self, phrases: &[&'static str]) -> Option<&'static str> {
        let stands_alone =
            |at: usize, phrase: &str| self.0[..at].ends_with(' ') && self.0[at + phrase.len()..].starts_with(' ');
        phrases.iter().copied().find(|phrase| self.0.match_indices(phrase).any(|(at, _)| stands_alone(at, phrase)))
    }

    fn has(&self, phrases: &[&'static str]) -> bool {
        self.find(phrases).is_some()
    }
}

fn has_token(pieces: &[Piece], tokens: &[&str]) -> bool {
    let has =
        |piece: &Piece| matches!(piece, Piece::Formula(all) if all.iter().any(|it| tokens.contains(&it.as_str())));
    pieces.iter().any(has)
}

fn spells(pieces: &[Piece], latex: &str) -> bool {
    pieces
        .iter()
        .any(|piece| matches!(piece, Piece::Formula(all) if all.concat().replace(['{', '}'], "").contains(latex)))
}

impl Passage<'_> {
    fn span_of(&self, bytes: &Range<usize>) -> Span {
        Span { start: self.span.start + bytes.start, end: self.span.start + bytes.end, ..self.span }
    }

    fn pieces(&self) -> Vec<Piece> {
        pieces(self.text, self.macros)
            .into_iter()
            .flat_map(|it| it.pieces.into_iter().chain([Piece::Word(".".into())]))
            .collect()
    }
}

impl Surroundings {
    /// A file that is brought in here cannot be read.
    pub fn miss(&mut self, span: Span) {
        self.missing = Some(span);
    }

    /// If the passage may go on with the statement before it, this gives the doubt.
    pub fn note(&mut self, kind: Kind, passage: Passage) -> Option<Error> {
        let (mut is_standing, mut sequel) = (false, None);
        for sentence in pieces(passage.text, passage.macros) {
            let (words, mut names) = (Words::of(&sentence.pieces), letters(&sentence.pieces));
            let is_prose = matches!(kind, Kind::Prose | Kind::Assumption);
            let is_placed = words.has(PLACES) && !names.is_empty() && words.has(FIXING);
            let sweeps = words.has(SWEEPING) && (words.has(&["are", "is", "be"]) || words.has(&["consider", "work"]));
            let lays_down = (kind == Kind::Assumption && !words.0.trim().is_empty())
                || words.has(STANDING)
                || is_placed
                || (sweeps && (names.is_empty() || words.has(PLACES)));
            is_standing = is_prose && (lays_down || (is_standing && !sentence.opens_paragraph));
            if is_prose
                && lays_down
                && (names.is_empty() || words.has(SWEEPING) && !words.has(&["for all", "for every"]))
            {
                names.push(EVERY.into());
            }
            let mut bearings = vec![if is_prose { Bearing::Prose } else { Bearing::Local }];
            bearings.extend(is_standing.then_some(Bearing::Standing));
            let has_sort =
                words.has(SORTS) || ["\\mathbbC", "\\mathbbR^"].iter().any(|set| spells(&sentence.pieces, set));
            bearings.extend((is_prose && has_sort).then_some(Bearing::Sort));
            let span = passage.span_of(&sentence.bytes);
            let goes_on = TRAILING.iter().any(|word| words.0.starts_with(&format!(" {word} ")))
                && !words.has(&["here is", "here we"]);
            if std::mem::replace(&mut self.is_after_statement, kind.is_statement()) && is_prose && goes_on {
                sequel = Some(Error::new(ErrorKind::Surroundings, span, "this may go on with the statement"));
            }
            self.lead =
                Some(span).filter(|_| is_prose && (words.has(LEADING) || words.has(RANGES) && words.has(&["for"])));
            if is_prose && names.is_empty() && words.has(RANGES) {
                self.last.insert((Bearing::Range, EVERY.into()), span);
            }
            for bearing in bearings {
                self.last.extend(names.iter().map(|name| ((bearing, name.clone()), span)));
            }
            let explains =
                is_prose && (is_standing || words.has(&["denote", "denotes", "write", "mean", "means", "are", "is"]));
            let is_usual = words.has(&["euclidean", "natural"]);
            let redefined = NOTATIONS.iter().filter(|(word, _)| explains && !is_usual && words.has(&[word]));
            self.last.extend(redefined.map(|(word, _)| ((Bearing::Sort, (*word).to_owned()), span)));
            if is_prose
                && ["\\mathbbN=\\1", "\\mathbbN:=\\1", "\\mathbbN\\coloneqq\\1"]
                    .iter()
                    .any(|it| spells(&sentence.pieces, it))
            {
                self.last.insert((Bearing::Standing, NATURALS.into()), span);
            }
        }
        sequel
    }

    /// What may add a hypothesis to a statement, and what may change its meaning. One that `follows_on` may take its
    /// names from the statements and proofs before it.
    pub fn doubts(&self, title: Passage, body: Passage, follows_on: bool) -> (Option<Error>, Option<Error>) {
        let (heading, said) = (title.pieces(), body.pieces());
        let names = introductions(&said);
        let doubt = |span: Span, why: &str| Error::new(ErrorKind::Surroundings, span, why);
        let mention = |bearing: Bearing, below: Option<Introduced>, why: &str| {
            let mut open = names.iter().filter(|(_, how)| below.is_none_or(|below| *how < below)).peekable();
            let general = open.peek().and_then(|_| self.last.get(&(bearing, EVERY.to_owned())));
            let general = general.filter(|_| matches!(bearing, Bearing::Standing | Bearing::Sort | Bearing::Range));
            let named =
                open.find_map(|(name, _)| Some((self.last.get(&(bearing, name.clone()))?, format!("`{name}`"))));
            let (span, name) = named.or(general.map(|span| (span, "its names".to_owned())))?;
            Some(doubt(*span, &why.replace("NAME", &name)))
        };
        let notation = NOTATIONS.iter().filter(|(_, tokens)| has_token(&said, tokens)).find_map(|(word, tokens)| {
            let span = self.last.get(&(Bearing::Sort, (*word).to_owned()))?;
            Some(doubt(*span, &format!("this may say what `{}` means", tokens[0])))
        });
        let may_mean = notation.or_else(|| {
            mention(Bearing::Sort, Some(Introduced::Bounded), "this may say what kind of thing is meant by NAME")
        });

        let pointing = |passage: Passage, pieces: &[Piece]| {
            let words = Words::of(pieces);
            let phrase =
                words.find(POINTING).filter(|_| !words.has(&["following assumptions", "following hypotheses"]));
            let refers = || super::tex_layout::REFERENCES.into_iter().find(|command| passage.text.contains(command));
            let phrase = phrase.or_else(refers)?;
            let at = passage.text.to_ascii_lowercase().find(&phrase.to_ascii_lowercase());
            Some(doubt(at.map_or(passage.span, |at| passage.span_of(&(at..at + phrase.len()))), POINTS_OUTSIDE))
        };
        let narrows =
            [NARROWING, RANGES].iter().any(|words| Words::of(&heading).has(words)) || !letters(&heading).is_empty();
        let naturals = self.last.get(&(Bearing::Standing, NATURALS.to_owned())).filter(|_| spells(&said, NATURALS));
        let is_open = names.iter().any(|(_, how)| *how < Introduced::Typed);
        let used = "the statement does not say what NAME is, and this may";
        let local = if follows_on { Introduced::Typed } else { Introduced::Quantified };
        let may_assume = pointing(body, &said)
            .or_else(|| mention(Bearing::Standing, None, "this may assume something of NAME"))
            .or_else(|| mention(Bearing::Prose, Some(Introduced::Typed), used))
            .or_else(|| mention(Bearing::Local, Some(local), used))
            .or_else(|| mention(Bearing::Range, Some(Introduced::Bounded), "this may narrow NAME"))
            .or_else(|| self.lead.map(|span| doubt(span, "this may be a premise of the statement")))
            .or_else(|| pointing(title, &heading))
            .or_else(|| narrows.then(|| doubt(title.span, "the title may narrow the statement")))
            .or_else(|| naturals.map(|span| doubt(*span, "here the natural numbers start at 1")))
            .or_else(|| self.missing.filter(|_| is_open).map(|span| doubt(span, "this may say what its names are")));
        (may_assume, may_mean)
    }
}

const NATURALS: &str = "\\mathbbN";

pub(crate) const POINTS_OUTSIDE: &str = "the statement refers to another part of the document, which is not read";
