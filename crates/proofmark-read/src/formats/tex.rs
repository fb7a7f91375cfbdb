//! Finds the statements, macros and inputs of a LaTeX file. It does not run TeX: it knows the commands named here.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::kinds::Kind;
use super::tex_layout;
use super::tex_text::Text;
use super::walk::{Page, Walk};
use crate::macros::{Running, Scoped, is_definer};
use crate::{Error, limits};

/// These define a macro in a way that is not read, so a statement that uses it is refused.
#[rustfmt::skip]
const OTHER_DEFINERS: [&str; 12] = [
    "\\edef", "\\xdef", "\\NewDocumentCommand", "\\RenewDocumentCommand", "\\DeclareDocumentCommand", "\\ProvideDocumentCommand",
    "\\DeclarePairedDelimiterX", "\\DeclarePairedDelimiterXPP", "\\newcommandx", "\\renewcommandx", "\\DeclareMathSymbol",
    "\\renewrobustcmd",
];

/// The definitions in its argument hold only in the bookmarks of a PDF.
const FOR_BOOKMARKS: &str = "\\pdfstringdefDisableCommands";

/// The most bytes between the name of a `\def` and its body.
const LONGEST_PATTERN: usize = 200;

/// What holds from one file of a document to the next.
#[derive(Default)]
pub(super) struct State {
    pub packages: FxHashSet<usize>,
    environments: FxHashMap<String, Declared>,
    /// Those of `\newif`.
    switches: FxHashMap<String, Option<bool>>,
    /// Whether `\theoremstyle` has last chosen that of definitions or remarks.
    is_upright: bool,
    is_preamble: bool,
    /// What the text is a part of, if not of the running prose.
    within: Option<Kind>,
}

#[derive(Clone, Copy)]
enum Declared {
    /// With the number of its arguments in braces, such as a title and a label.
    As(Kind, usize),
    /// A statement to which its definition adds text.
    Worded,
    Hidden,
}

/// An environment that is open.
struct Frame {
    name: String,
    kind: Option<Kind>,
    outer: Option<Kind>,
    opening: Range<usize>,
    title: Range<usize>,
    label: Option<String>,
    /// Its own definitions, which end with it.
    defined: Vec<Scoped>,
}

struct Scanner<'s, 'w, 'p> {
    walk: &'s mut Walk<'w>,
    page: &'s mut Page<'p>,
    text: &'s Text,
    at: usize,
    /// Up to here the prose has been noted.
    noted: usize,
    frames: Vec<Frame>,
    /// For each conditional that is open, whether it is known to hold.
    conditions: Vec<bool>,
    /// Where the outermost braces that are open end.
    group_end: usize,
    /// What TeX skips.
    skipped: Vec<Range<usize>>,
}

pub(super) fn walk(walk: &mut Walk, page: &mut Page) {
    let text = &Text::new(page.text);
    page.comments.clone_from(&text.comments);
    let (frames, conditions, skipped) = Default::default();
    let mut scanner = Scanner { walk, page, text, at: 0, noted: 0, frames, conditions, group_end: 0, skipped };
    while let Some((bytes, name)) = text.next_command(scanner.at) {
        scanner.pass_braces(bytes.start);
        scanner.at = bytes.end;
        if scanner.command(name, bytes.start).is_break() {
            scanner.note(bytes.start);
            scanner.noted = text.shown.len();
            break;
        }
    }
    scanner.note(text.shown.len());
    scanner.close(0, None);
}

/// Whether it is a whole document. One of the class `subfiles` is a part of another.
pub(super) fn is_main(source: &str) -> bool {
    let shown = Text::new(source).shown;
    (shown.contains("\\documentclass") || shown.contains("\\begin{document}")) && !shown.contains("]{subfiles}")
}

pub(super) fn inputs(source: &str) -> Vec<String> {
    let (text, mut at, mut found) = (Text::new(source), 0, Vec::new());
    while let Some((bytes, name)) = text.next_command(at) {
        at = bytes.end;
        found.extend(brought_in(&text, name, &mut at).into_iter().flatten());
    }
    found
}

/// Takes up the definitions in a text that is not LaTeX as a whole.
pub(super) fn define_all(macros: &mut Running, source: &str) {
    let (text, mut at) = (Text::new(source), 0);
    while let Some((bytes, definer)) = text.next_command(at) {
        at = bytes.end;
        if let Some(name) = defined(&text, definer, &mut at) {
            macros.define(name, Some(&text.shown[bytes.start..at]));
        }
    }
}

/// The files that a command brings in. It moves past its arguments.
fn brought_in(text: &Text, command: &str, at: &mut usize) -> Option<Vec<String>> {
    let ending = match command {
        "\\input" | "\\include" | "\\subfile" | "\\import" | "\\subimport" | "\\InputIfFileExists" => ".tex",
        "\\usepackage" | "\\RequirePackage" => ".sty",
        "\\documentclass" | "\\LoadClass" => ".cls",
        _ => return None,
    };
    text.option(at);
    let folder =
        if command.ends_with("import") { format!("{}/", text.word(at)?.trim_end_matches('/')) } else { String::new() };
    let names = text.word(at).or_else(|| {
        let rest = text.shown[*at..].strip_prefix(' ')?;
        let name = rest.split(|c: char| c.is_whitespace() || c == '\\').next()?;
        *at += 1 + name.len();
        Some(name)
    })?;
    let has_ending = |name: &str| {
        ending == ".tex"
            && name.rsplit('/').next().is_some_and(|last| {
                last.rsplit_once('.').is_some_and(|(_, ending)| ending.starts_with(char::is_alphabetic))
            })
    };
    let path = |name: &str| format!("{folder}{name}{}", if has_ending(name) { "" } else { ending });
    Some(names.split(',').map(|name| name.trim().trim_matches('"')).filter(|name| !name.is_empty()).map(path).collect())
}

pub(super) fn defines(command: &str) -> bool {
    is_definer(command) || OTHER_DEFINERS.contains(&command)
}

/// The macro that a command defines. It moves past the definition.
fn defined<'t>(text: &'t Text, definer: &str, at: &mut usize) -> Option<&'t str> {
    defines(definer).then(|| text.eat(at, '*'))?;
    let name = text.argument(at)?;
    if definer == "\\let" {
        text.eat(at, '=');
        text.argument(at);
    } else if definer.ends_with("def") {
        *at += text.shown[*at..].bytes().take(LONGEST_PATTERN).position(|byte| byte == b'{')?;
        text.group(at);
    } else if is_definer(definer) {
        while text.option(at).is_some() {}
        (0..if definer == "\\DeclarePairedDelimiter" { 2 } else { 1 }).for_each(|_| _ = text.argument(at));
    } else {
        while text.option(at).or_else(|| text.group(at)).is_some() {}
    }
    Some(name)
}

/// `\ifx` is one, and `\iff` and `\ifthenelse{…}` are not.
fn is_conditional(text: &Text, name: &str, end: usize) -> bool {
    let takes_argument = text.shown[end..].starts_with('{') && !["\\iffalse", "\\iftrue"].contains(&name);
    name.starts_with("\\if") && !["\\iff", "\\ifthenelse"].contains(&name) && !takes_argument
}

impl Scanner<'_, '_, '_> {
    fn command(&mut self, name: &str, start: usize) -> std::ops::ControlFlow<()> {
        let text = self.text;
        // As after `\newcommand{\el}{\end{lemma}}`.
        let alias = self.walk.macros.alias(name).and_then(|body| body.strip_suffix('}')?.split_once('{'));
        let alias = alias
            .filter(|(verb, _)| ["\\begin", "\\end"].contains(verb))
            .map(|(verb, it)| (verb == "\\begin", it.to_owned()));
        let bracket = match name {
            "\\begin" | "\\end" => {
                text.word(&mut self.at).map(|environment| (name == "\\begin", environment.to_owned()))
            }
            _ => alias,
        };
        match bracket {
            Some((true, environment)) => self.begin(environment, start),
            Some((false, environment)) if environment == "document" => return std::ops::ControlFlow::Break(()),
            Some((false, environment)) => {
                if let Some(frame) = self.frames.iter().rposition(|frame| frame.name == environment) {
                    self.close(frame, Some(start));
                }
            }
            None if name == "\\endinput" && self.conditions.is_empty() && start >= self.group_end => {
                return std::ops::ControlFlow::Break(());
            }
            None => self.other(name, start),
        }
        std::ops::ControlFlow::Continue(())
    }

    fn other(&mut self, name: &str, start: usize) {
        let text = self.text;
        if let Some(files) = brought_in(text, name, &mut self.at) {
            self.leave_out(start);
            let is_package = !["put", "clude", "file", "port"].iter().any(|verb| name.ends_with(verb));
            let was_preamble = self.walk.tex.is_preamble;
            self.walk.tex.is_preamble |= is_package;
            files.iter().for_each(|file| self.walk.input(self.page, file, start..self.at, is_package));
            self.walk.tex.is_preamble &= was_preamble || !is_package || name == "\\documentclass";
        } else if let Some(defined) = defined(text, name, &mut self.at) {
            self.leave_out(start);
            self.define(name, defined, start);
        } else if self.declare(name).is_some() {
            self.leave_out(start);
        } else if let Some(count) = self.walk.macros.discards(name).or((name == FOR_BOOKMARKS).then_some(1)) {
            (0..count).for_each(|_| _ = text.group(&mut self.at));
            self.skip(start);
        } else if self.walk.macros.body(name).is_some_and(|body| self.walk.tex.may_state(body)) {
            self.walk.leave_unread(
                self.page,
                start..self.at,
                "this macro may hold a statement or a file, which is not read",
            );
        } else {
            self.conditional(name, start);
        }
    }

    /// Notes how far the braces reach that open before `end`.
    fn pass_braces(&mut self, end: usize) {
        for (offset, _) in self.text.shown[self.at..end].match_indices('{') {
            let mut at = self.at + offset;
            self.group_end = self.text.group(&mut at).map_or(0, |inside| inside.end).max(self.group_end);
        }
    }

    /// In braces or under an unknown condition, a definition may or may not hold. A `\newcommand` must, if it is used.
    fn define(&mut self, definer: &str, name: &str, start: usize) {
        let (macros, latex) = (&mut self.walk.macros, &self.text.shown[start..self.at]);
        let is_new = !(definer.ends_with("def") || ["\\renewcommand", "\\let"].contains(&definer) || macros.has(name));
        let is_sure = start >= self.group_end && !self.conditions.contains(&false);
        let scoped = macros.define(name, Some(latex).filter(|_| is_sure || is_new));
        if let Some(switch) = self.walk.tex.switches.get_mut(name) {
            *switch = None;
        }
        let is_global =
            ["\\gdef", "\\xdef"].contains(&definer) || self.text.shown[..start].trim_end().ends_with("\\global");
        self.frames.last_mut().filter(|_| !is_global).into_iter().for_each(|frame| frame.defined.push(scoped.clone()));
    }

    /// Takes up a command that declares an environment or a switch.
    fn declare(&mut self, command: &str) -> Option<()> {
        let (text, at, state) = (self.text, &mut self.at, &mut self.walk.tex);
        let by_style = if state.is_upright { Kind::Prose } else { Kind::Claim };
        let option = |at: &mut usize| text.option(at).map_or("", |inside| &text.shown[inside]);
        let (name, declared) = match command {
            "\\newtheorem" | "\\spnewtheorem" | "\\newmdtheoremenv" | "\\newtcbtheorem" => {
                (_, _) = (text.eat(at, '*'), option(at));
                let (name, _, heading) = (text.word(at)?, option(at), text.word(at)?);
                let kind = Kind::named(heading).or(Kind::named(name)).unwrap_or(by_style);
                (name, Declared::As(kind, if command == "\\newtcbtheorem" { 2 } else { 0 }))
            }
            "\\declaretheorem" => {
                let (before, name, after) = (option(at), text.word(at)?, option(at));
                let options = before.split(',').chain(after.split(',')).filter_map(|option| option.split_once('='));
                let value = |keys: &[&str]| options.clone().find(|(key, _)| keys.contains(&key.trim())).map(|it| it.1);
                let names = [value(&["name", "title", "heading"]), Some(name), value(&["style"])];
                (name, Declared::As(names.into_iter().flatten().find_map(Kind::named).unwrap_or(by_style), 0))
            }
            "\\newenvironment" | "\\renewenvironment" => {
                text.eat(at, '*');
                let (name, count, has_default) = (text.word(at)?, option(at), text.option(at).is_some());
                let (opening, _) = (text.word(at)?, text.word(at)?);
                let inner = opening.split("\\begin{").skip(1).filter_map(|rest| rest.split('}').next());
                let kind = Kind::named(name).or_else(|| inner.filter_map(|inner| state.declared(inner)?.kind()).next());
                let arguments = count.trim().parse().unwrap_or(0_usize).saturating_sub(has_default.into()).min(9);
                // As in `\newenvironment{positive}{\begin{lemma} Let all names be positive.}{\end{lemma}}`.
                let words = opening.split_whitespace().filter(|word| word.chars().all(char::is_alphabetic));
                let adds_text = kind.is_some_and(Kind::is_statement) && (opening.contains('$') || words.count() > 2);
                (name, if adds_text { Declared::Worded } else { Declared::As(kind.unwrap_or(Kind::Prose), arguments) })
            }
            "\\excludecomment" => (text.word(at)?, Declared::Hidden),
            "\\theoremstyle" => {
                return text.word(at).map(|style| state.is_upright = Kind::named(style) == Some(Kind::Prose));
            }
            "\\newif" => return text.argument(at).map(|name| _ = state.switches.insert(name.to_owned(), Some(false))),
            _ => return None,
        };
        state.environments.insert(name.to_owned(), declared);
        Some(())
    }

    fn conditional(&mut self, name: &str, start: usize) {
        let switches = &mut self.walk.tex.switches;
        let set = [("true", true), ("false", false)].map(|(word, value)| Some((name.strip_suffix(word)?, value)));
        if is_conditional(self.text, name, self.at) {
            let value = match name {
                "\\iffalse" | "\\iftrue" => Some(name == "\\iftrue"),
                _ => switches.get(name).copied().flatten(),
            };
            let is_closed = value == Some(false) && self.skip_branch(start);
            if self.conditions.len() < limits::NESTING && !is_closed {
                self.conditions.push(value.is_some());
            }
            value.into_iter().for_each(|_| self.skip(start));
        } else if name == "\\else" && self.conditions.pop_if(|is_known| *is_known).is_some() {
            self.skip_branch(start);
            self.skip(start);
        } else if name == "\\fi" && self.conditions.pop() == Some(true) {
            self.skip(start);
        } else if let Some((stem, value)) = set.into_iter().flatten().next()
            && let Some(switch) = switches.get_mut(&format!("\\if{}", &stem[1..]))
        {
            *switch = (start >= self.group_end && !self.conditions.contains(&false)).then_some(value);
        }
    }

    /// Moves past the next `\else` or `\fi` of this conditional, and tells whether it was the `\fi`.
    fn skip_branch(&mut self, start: usize) -> bool {
        let (opening, mut depth) = (start..self.at, 0_usize);
        while let Some((bytes, name)) = self.text.next_command(self.at) {
            self.at = bytes.end;
            match name {
                "\\fi" | "\\else" if depth == 0 => return name == "\\fi",
                "\\fi" => depth -= 1,
                _ => depth += usize::from(is_conditional(self.text, name, self.at)),
            }
        }
        self.at = self.text.shown.len();
        self.walk.warn(
            self.page,
            Error::syntax(self.page.span(opening), "this has no `\\fi`, so the rest of the file is not read"),
        );
        true
    }

    /// The page shows nothing from `start` to here.
    fn skip(&mut self, start: usize) {
        self.leave_out(start);
        self.skipped.push(start..self.at);
    }

    /// There is no prose from `start` to here.
    fn leave_out(&mut self, start: usize) {
        self.note(start);
        self.noted = self.at;
    }

    fn note(&mut self, end: usize) {
        let kind = self.walk.tex.within.unwrap_or(Kind::Prose);
        if !self.walk.tex.is_preamble && !kind.is_statement() && self.noted < end {
            self.walk.passage(self.page, kind, self.noted..end, &self.text.shown);
        }
        self.noted = self.noted.max(end);
    }

    fn begin(&mut self, name: String, start: usize) {
        let text = self.text;
        let (mut title, mut label, mut declared) = (None, None, self.walk.tex.declared(&name));
        if name == "document" {
            self.leave_out(start);
            return self.walk.tex.is_preamble = false;
        } else if name.trim_end_matches('*') == "restatable" {
            title = text.option(&mut self.at);
            declared = text.word(&mut self.at).and_then(|inner| self.walk.tex.declared(inner));
            label = text.word(&mut self.at).map(str::to_owned);
        }
        let kind = match declared {
            Some(Declared::Hidden) => {
                let ending = format!("\\end{{{name}}}");
                self.at =
                    text.shown[self.at..].find(&ending).map_or(text.shown.len(), |at| self.at + at + ending.len());
                return self.skip(start);
            }
            Some(Declared::Worded) => {
                self.walk.leave_unread(
                    self.page,
                    start..self.at,
                    "the definition of this adds text to it, so it is not read",
                );
                None
            }
            Some(Declared::As(kind, arguments)) if kind != Kind::Prose => {
                let option = title.take().or_else(|| text.option(&mut self.at));
                let arguments: Vec<_> = (0..arguments).filter_map(|_| text.group(&mut self.at)).collect();
                label = label.or(arguments.get(1).map(|inside| text.shown[inside.clone()].trim().to_owned()));
                title = option.into_iter().chain(arguments).reduce(|first, last| first.start..last.end);
                self.note(start);
                Some(kind)
            }
            _ => None,
        };
        if self.frames.len() == limits::DEPTH {
            self.close(limits::DEPTH - 1, None);
        }
        let outer = self.walk.tex.within;
        if kind == Some(Kind::Proof) && !outer.is_some_and(Kind::is_statement) {
            self.walk.proof(self.page.span(start..self.at));
        }
        self.walk.tex.within = kind.or(outer);
        let (opening, title) = (start..self.at, title.unwrap_or_default());
        self.frames.push(Frame { name, kind, outer, opening, title, label, defined: Vec::new() });
    }

    /// Ends the frames from `first` on. Only that one has an `\end`, if any has.
    fn close(&mut self, first: usize, ending: Option<usize>) {
        while self.frames.len() > first {
            let Some(frame) = self.frames.pop() else { break };
            let ending = ending.filter(|_| self.frames.len() == first);
            if frame.kind.is_some() {
                self.note(ending.unwrap_or(self.at));
                self.noted = self.noted.max(self.at);
            }
            self.walk.tex.within = frame.outer;
            if let Some(kind) = frame.kind.filter(|kind| kind.is_statement()) {
                self.statement(kind, &frame, ending);
            }
            frame.defined.into_iter().rev().for_each(|scoped| self.walk.macros.restore(scoped));
        }
    }

    fn statement(&mut self, kind: Kind, frame: &Frame, ending: Option<usize>) {
        let Frame { name, opening, title, .. } = frame;
        let ending = ending.filter(|ending| ending - opening.end <= limits::CALLOUT_BYTES);
        let (whole, body) = ending
            .map_or((opening.clone(), opening.end..opening.end), |end| (opening.start..self.at, opening.end..end));
        let mut statement = self.page.statement(kind, name, whole, body.clone(), &self.text.shown);
        (statement.title, statement.is_in_proof) = (title.clone(), frame.outer.is_some());
        if ending.is_none() {
            let message = format!("this has no `\\end{{{name}}}` within {} KB", limits::CALLOUT_BYTES >> 10);
            statement.refuse(Error::syntax(self.page.span(opening.clone()), message));
        }
        let skipped = &self.skipped[self.skipped.partition_point(|skipped| skipped.start < body.start)..];
        for skipped in skipped.iter().take_while(|skipped| skipped.end <= body.end) {
            statement.pass(crate::TriviaKind::Comment, skipped.start - body.start..skipped.end - body.start);
        }
        tex_layout::lay_out(&mut statement, &self.text.shown[title.clone()], &self.walk.macros);
        statement.label = statement.label.or(frame.label.clone());
        self.walk.statement(self.page, statement);
    }
}

impl State {
    /// Whether the body of a macro opens a statement or brings in a file of text.
    fn may_state(&self, body: &str) -> bool {
        let mut opened =
            body.split("\\begin{").skip(1).filter_map(|rest| self.declared(rest.split('}').next()?)?.kind());
        // Figures are brought in as `#1.pdf_tex` or `#1.pgf`.
        let is_input = ["\\input{", "\\include{"].iter().any(|verb| body.contains(verb)) && !body.contains(".p");
        is_input || opened.any(Kind::is_statement)
    }

    /// One that the document does not declare may come from its class.
    fn declared(&self, name: &str) -> Option<Declared> {
        let usual = || Kind::named(name).filter(|_| name.trim_end_matches('*').chars().all(char::is_alphabetic));
        self.environments.get(name).copied().or_else(|| Some(Declared::As(usual()?, 0)))
    }
}

impl Declared {
    fn kind(self) -> Option<Kind> {
        if let Declared::As(kind, _) = self { Some(kind) } else { None }
    }
}
