//! What is layout in a statement of a LaTeX file. The lists here are closed.

use std::ops::Range;

use super::tex::defines;
use super::tex_text::{Text, command};
use super::walk::Statement;
use crate::macros::Running;
use crate::markdown::formula_at;
use crate::{Error, ErrorKind, TriviaKind};

/// Space, and changes of font.
#[rustfmt::skip]
const PLAIN: &[&str] = &[
    "~", "{", "}", "\\ ", "\\\n", "\\\r", "\\,", "\\;", "\\:", "\\!", "\\/", "\\@", "\\quad", "\\qquad", "\\par", "\\newline",
    "\\noindent", "\\indent", "\\leavevmode", "\\hfill", "\\smallskip", "\\medskip", "\\bigskip", "\\pause", "\\popQED",
     "\\newpage", "\\sloppy", "\\relax", "\\ignorespaces", "\\unskip", "\\protect", "\\qed",
    "\\qedhere", "\\centering", "\\emph", "\\textit", "\\textbf", "\\textsl", "\\textsc", "\\textup", "\\textrm", "\\textsf",
    "\\textnormal", "\\text", "\\underline", "\\mbox", "\\em", "\\it", "\\bf", "\\rm", "\\sl", "\\itshape", "\\bfseries", "\\upshape",
    "\\normalfont", "\\small", "\\footnotesize", "\\normalsize",
];

/// These may have a number or a length in brackets.
const BREAKS: [&str; 5] = ["\\\\", "\\pagebreak", "\\nopagebreak", "\\linebreak", "\\allowdisplaybreaks"];

/// The page does not show their argument.
const UNSHOWN: [&str; 6] = ["\\pushQED", "\\index", "\\glsadd", "\\vspace", "\\hspace", "\\needspace"];

#[rustfmt::skip]
pub(super) const REFERENCES: [&str; 10] =
    ["\\ref", "\\eqref", "\\cref", "\\Cref", "\\autoref", "\\nameref", "\\pageref", "\\vref", "\\hyperref", "\\labelcref"];
const CITATIONS: [&str; 6] = ["\\cite", "\\citep", "\\citet", "\\parencite", "\\autocite", "\\footcite"];

const LISTS: [&str; 6] = ["enumerate", "itemize", "compactenum", "compactitem", "inparaenum", "description"];
const FRAMES: [&str; 4] = ["center", "subequations", "samepage", "quote"];
#[rustfmt::skip]
pub(super) const DISPLAYS: [&str; 7] = ["equation", "align", "gather", "multline", "eqnarray", "flalign", "alignat"];

struct Layout<'l> {
    statement: &'l mut Statement,
    text: &'l Text,
    macros: &'l Running,
    at: usize,
    is_in_list: bool,
    /// Whether the text is what a macro stands for.
    is_expanded: bool,
    /// The first label of an equation, which names a statement that has none of its own.
    equation: Option<String>,
}

pub(super) fn lay_out(statement: &mut Statement, title: &str, macros: &Running) {
    statement.label = label_in(title);
    let equation = Layout::run(statement, macros, false);
    statement.label = statement.label.take().or(equation);
}

fn label_in(latex: &str) -> Option<String> {
    Some(latex.split_once("\\label{")?.1.split_once('}')?.0.trim().to_owned())
}

/// `(a)`, `ii.` or `(A1)`.
fn is_item_label(text: &str) -> bool {
    let label = text.trim_matches(|c: char| "(){}.: ".contains(c)).trim_end_matches(|c: char| c.is_ascii_digit());
    label.chars().all(|c| "ivx".contains(c)) || (label.len() == 1 && label.chars().all(char::is_alphabetic))
}

impl Layout<'_> {
    fn run(statement: &mut Statement, macros: &Running, is_expanded: bool) -> Option<String> {
        plain_displays(statement, macros);
        let text = &Text::new(&statement.environment.body);
        let mut layout = Layout { statement, text, macros, at: 0, is_in_list: false, is_expanded, equation: None };
        while layout.at < text.shown.len() {
            layout.next();
        }
        layout.equation
    }

    fn next(&mut self) {
        let (text, start) = (self.text, self.at);
        let name = command(&text.shown[start..]);
        self.at += name.len();
        match name {
            "$" | "\\(" | "\\[" => self.formula(start),
            "\\begin" | "\\end" => self.environment(name == "\\begin", start),
            _ if self.is_in_list && (name == "\\item" || self.macros.alias(name) == Some("\\item")) => {
                if text.option(&mut self.at).is_some_and(|label| !is_item_label(&text.shown[label])) {
                    self.unread(start, "this label may add to the statement, and is not read", "write one like `(a)`");
                }
                self.statement.overwrite(start..self.at, "\n-");
            }
            // Markdown would take a numeral or a dash that opens a line for the mark of an item.
            "\n" if text.shown[self.at..]
                .trim_start_matches([' ', '\t'])
                .starts_with(|c: char| "-+".contains(c) || c.is_ascii_digit()) =>
            {
                self.statement.overwrite(start..self.at, " ");
            }
            _ if !self.is_expanded && self.macros.knows(name) => self.call(start),
            "\\label" if let Some(label) = text.word(&mut self.at) => {
                if !self.is_in_list {
                    self.statement.label.get_or_insert_with(|| label.to_owned());
                }
                self.statement.pass(TriviaKind::Label, start..self.at);
            }
            "\\ensuremath" if let Some(inside) = text.group(&mut self.at) => {
                self.statement.overwrite(start..inside.start, "$");
                self.statement.overwrite(inside.end..self.at, "$");
            }
            "\\dots" | "\\ldots" if !self.is_expanded => {
                let span = self.statement.span(start..self.at);
                self.statement.environment.spelled.push((span, "$\\dots$".to_owned()));
            }
            _ if BREAKS.contains(&name) => {
                let is_length = |it: &str| it.trim_end_matches(char::is_alphabetic).parse::<f32>().is_ok();
                if !text.option(&mut self.at).is_some_and(|inside| is_length(&text.shown[inside])) {
                    self.at = start + name.len();
                }
                self.statement.overwrite(start..self.at, "");
            }
            _ if PLAIN.contains(&name) => self.statement.overwrite(start..self.at, ""),
            _ if UNSHOWN.contains(&name) => {
                (_, _) = (text.eat(&mut self.at, '*'), text.group(&mut self.at));
                self.statement.overwrite(start..self.at, "");
            }
            _ if REFERENCES.contains(&name) => {
                (_, _, _) = (text.eat(&mut self.at, '*'), text.option(&mut self.at), text.group(&mut self.at));
                self.statement.refuse_reference(start..self.at);
            }
            _ if CITATIONS.contains(&name) => self.citation(start),
            "\\footnote" => self.unread(
                start,
                "a footnote may add to the statement, and is not read",
                "move it out of the statement",
            ),
            "*" | "_" | "<" | "&" | "[" | "]" | "`" => {
                self.unread(start, &format!("`{name}` cannot stand outside a formula"), "reword it")
            }
            _ if name.starts_with('\\') => {
                self.unread(start, &format!("`{name}` is not read outside a formula"), "write out what it stands for");
            }
            _ => {}
        }
    }

    fn unread(&mut self, start: usize, message: &str, hint: &str) {
        self.statement
            .refuse(Error::new(ErrorKind::UnreadText, self.statement.span(start..self.at), message).hint(hint));
    }

    fn formula(&mut self, start: usize) {
        let text = self.text;
        let Some(Ok(formula)) = formula_at(&text.shown, start) else { return self.at = text.shown.len() };
        let latex = &text.shown[formula.latex.clone()];
        if latex.match_indices('\\').any(|(at, _)| defines(command(&latex[at..]))) {
            self.unread(start, "a macro is defined in this formula", "define it before the statement");
        }
        self.equation = self.equation.take().or_else(|| label_in(latex));
        self.at = formula.whole.end;
    }

    fn environment(&mut self, begins: bool, start: usize) {
        let text = self.text;
        let name = text.word(&mut self.at).unwrap_or_default();
        match name.trim_end_matches('*') {
            name if begins && DISPLAYS.contains(&name) => self.formula(start),
            name if FRAMES.contains(&name) => self.statement.overwrite(start..self.at, ""),
            name if LISTS.contains(&name) && begins != self.is_in_list => {
                self.is_in_list = begins;
                begins.then(|| text.option(&mut self.at));
                // What follows a list is not a part of its last item.
                self.statement.overwrite(start..self.at, if begins { "" } else { "." });
            }
            name if LISTS.contains(&name) => {
                self.unread(start, "a list within a list is not read", "write its items as one sentence")
            }
            "proof"
                if text.shown.trim_end().ends_with("\\end{proof}")
                    && text.shown.matches("\\end{proof}").count() == 1 =>
            {
                self.statement.environment.proof = Some(self.statement.span(start..self.at));
                self.at = text.shown.len();
                self.statement.overwrite(start..self.at, "");
            }
            _ => self.unread(start, "this environment is not read in a statement", "move it out of the statement"),
        }
    }

    /// It names a known result, so it is a reason. Brackets round it go with it.
    fn citation(&mut self, start: usize) {
        let shown = &self.text.shown;
        while self.text.option(&mut self.at).is_some() {}
        if self.text.group(&mut self.at).is_none() || shown[start..self.at].contains(['$', '<', '>', '=']) {
            return self.unread(
                start,
                "this citation may add to the statement, and is not read",
                "move it to the title",
            );
        }
        let is_bracketed = shown[..start].ends_with('(') && shown[self.at..].starts_with(')');
        self.at += usize::from(is_bracketed);
        self.statement.pass(TriviaKind::Reason, start - usize::from(is_bracketed)..self.at);
    }

    /// A macro of the document, outside a formula. What it stands for is laid out by itself.
    fn call(&mut self, start: usize) {
        let call = self.macros.call(&self.text.shown[start..], self.statement.span(start..self.at));
        let (length, latex) = match call {
            Ok(call) => call,
            Err(error) => {
                self.at = self.text.shown.len();
                return self.statement.refuse(error);
            }
        };
        self.at = start + length;
        let span = self.statement.span(start..self.at);
        let mut inner = self.statement.apart(latex);
        Layout::run(&mut inner, self.macros, true);
        self.statement.label = self.statement.label.take().or(inner.label.filter(|_| !self.is_in_list));
        match (inner.environment.refusal, inner.environment.body.trim()) {
            (Some(error), _) => self.statement.refuse(Error { span, ..error }),
            (None, "") => self.statement.pass(TriviaKind::Label, start..self.at),
            (None, words) => self.statement.environment.spelled.push((span, words.to_owned())),
        }
    }
}

/// Writes `\[` and `\]` for `displaymath`, and for macros such as `\be` and `\ee` that open and close an equation.
fn plain_displays(statement: &mut Statement, macros: &Running) {
    let body = statement.environment.body.clone();
    let mut at = 0;
    while let Some(start) = body[at..].find('\\').map(|found| at + found) {
        let name = command(&body[start..]);
        at = start + name.len();
        let own: Range<usize> = start..at + "{displaymath}".len();
        let (bytes, latex) = match macros.alias(name) {
            Some(latex) => (start..at, latex),
            None if body[at..].starts_with("{displaymath}") => (own.clone(), &body[own]),
            None => continue,
        };
        let Some((verb, environment)) = latex.strip_suffix('}').and_then(|it| it.split_once('{')) else { continue };
        let is_plain = ["displaymath", "equation", "align", "eqnarray"].contains(&environment.trim_end_matches('*'));
        if is_plain && ["\\begin", "\\end"].contains(&verb) {
            statement.overwrite(bytes, if verb == "\\begin" { "\\[" } else { "\\]" });
        }
    }
}
