//! Terms, names and sorts as LaTeX that reads back, and as plain text for a terminal.
//!
//! The outcome is hidden, as it is on the page. A bound variable is renamed if its name is in use.

mod binders;
mod names;
mod statements;
mod terms;

use proofmark_term::{Kind, Name, Sort, Term};

pub use names::looks_like_dimension;
pub use names::name_text;

pub fn latex(term: &Term) -> String {
    Printer::of(term, true).at(term, Level::Any)
}

pub fn text(term: &Term) -> String {
    Printer::of(term, false).at(term, Level::Any)
}

/// The set of a sort's values.
pub fn sort_latex(sort: &Sort) -> String {
    Printer { latex: true, ..Printer::default() }.sort(sort)
}

pub fn sort_text(sort: &Sort) -> String {
    Printer::default().sort(sort)
}

/// How tightly printed text holds together.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    /// A quantified statement or an implication.
    Any,
    Connective,
    Relation,
    Sum,
    /// It reaches to the next `+`, as `\sum` does.
    Operator,
    Product,
    Power,
    Atom,
}

#[derive(Default)]
struct Printer {
    latex: bool,
    /// The names of the free variables and index sorts.
    free: Vec<Name>,
    /// The names of the variables that are bound here, the innermost last.
    bound: Vec<String>,
}

impl Printer {
    fn of(term: &Term, latex: bool) -> Printer {
        fn indices(sort: &Sort, found: &mut Vec<Name>) {
            match sort {
                Sort::Index(name) if !found.contains(name) => found.push(name.clone()),
                Sort::Pair(a, b) | Sort::Function(a, b) => [a, b].into_iter().for_each(|part| indices(part, found)),
                _ => {}
            }
        }
        fn collect(term: &Term, found: &mut Vec<Name>) {
            indices(term.sort(), found);
            match term.kind() {
                Kind::Var(name) if *term.sort() != Sort::Outcome && !found.contains(name) => found.push(name.clone()),
                _ => term.children().iter().for_each(|child| collect(child, found)),
            }
        }
        let mut free = Vec::new();
        collect(term, &mut free);
        Printer { latex, free, bound: Vec::new() }
    }

    fn pick<'s>(&self, latex: &'s str, text: &'s str) -> &'s str {
        if self.latex { latex } else { text }
    }

    /// The term, in brackets if it holds together less tightly than is needed.
    fn at(&mut self, term: &Term, needed: Level) -> String {
        let (printed, level) = self.term(term);
        if level < needed { self.enclose("(", &printed, ")") } else { printed }
    }

    /// Brackets grow with what they hold.
    fn enclose(&self, open: &str, inside: &str, close: &str) -> String {
        let tall =
            self.latex && ["\\frac", "\\sum", "\\int", "\\prod", "\\begin"].iter().any(|tall| inside.contains(tall));
        let gap = if self.latex && (tall || open.ends_with(char::is_alphabetic)) { " " } else { "" };
        let (left, right) = if tall { ("\\left", "\\right") } else { ("", "") };
        format!("{left}{open}{gap}{inside}{gap}{right}{close}")
    }

    /// Words between formulas, with the spaces that they have here.
    fn words(&self, words: &str) -> String {
        if self.latex { format!(" \\text{{{words}}} ") } else { words.to_owned() }
    }

    fn name(&self, name: &str) -> String {
        let name = name.split('\0').next().unwrap_or_default();
        if self.latex { name.to_owned() } else { name_text(name) }
    }

    fn script(&self, mark: char, inside: &str) -> String {
        match self.latex {
            true if inside.len() == 1 => format!("{mark}{inside}"),
            true => format!("{mark}{{{inside}}}"),
            false => names::script_text(mark, inside),
        }
    }

    /// Prints under a function's binder. `print` is given the variable's name.
    fn under<T>(&mut self, function: &Term, print: impl FnOnce(&mut Self, &str, &Term) -> T) -> T {
        let usual: &[&str] = match function.domain() {
            Sort::Int => &["k", "l", "j", "m", "n"],
            Sort::Real => &["s", "u", "t"],
            sort if sort.is_finite() => &["i", "j"],
            _ => &["x", "y", "z"],
        };
        let hint = if let Kind::Lambda(hint, _) = function.kind() { hint.split('\0').next() } else { None };
        let hint = hint.filter(|hint| names::is_name(hint) && !hint.starts_with('d')).unwrap_or(usual[0]);
        let taken =
            |name: &str| self.free.iter().any(|free| **free == *name) || self.bound.iter().any(|bound| bound == name);
        // A prime on a real variable would look like a derivative.
        let may_rename = usual.contains(&hint) || *function.domain() == Sort::Real;
        let others = usual.iter().filter(|_| may_rename).map(|name| name.to_string());
        let numbered = (1..).map(|count| match hint.contains(['_', '^']) || count > 3 {
            true => {
                format!("{}_{{{count}}}", usual[0]).replace(&format!("{{{}}}", count % 10), &(count % 10).to_string())
            }
            false => hint.to_owned() + &"'".repeat(count),
        });
        let name =
            [hint.to_owned()].into_iter().chain(others).chain(numbered).find(|name| !taken(name)).unwrap_or_default();
        let shown = self.name(&name);
        self.bound.push(if *function.domain() == Sort::Outcome { "\\omega".to_owned() } else { name });
        let result = print(self, &shown, &function.body());
        self.bound.pop();
        result
    }

    /// The body of a function of the outcome.
    fn random(&mut self, function: &Term, needed: Level) -> String {
        self.under(function, |printer, _, body| printer.at(body, needed))
    }

    fn sort(&self, sort: &Sort) -> String {
        let part = |sort: &Sort| match sort {
            Sort::Function(..) if sort.index().is_none() => format!("({})", self.sort(sort)),
            _ => self.sort(sort),
        };
        match sort {
            Sort::Bool => self.pick("\\mathbb{B}", "{true, false}").into(),
            Sort::Int => self.pick("\\mathbb{Z}", "ℤ").into(),
            Sort::Real => self.pick("\\mathbb{R}", "ℝ").into(),
            Sort::Outcome => self.pick("\\Omega", "Ω").into(),
            Sort::Algebra => self.pick("\\text{Algebras}", "σ-algebras").into(),
            Sort::Index(name) if !looks_like_dimension(name) => self.name(name),
            Sort::Index(_) | Sort::Fin(_) => format!("[{}]", self.exponent(sort)),
            Sort::Pair(a, b) => {
                let first = if a.as_pair().is_some() { format!("({})", self.sort(a)) } else { self.sort(a) };
                format!("{first} {} {}", self.pick("\\times", "×"), self.sort(b))
            }
            Sort::Function(from, to) if sort.index().is_some() => {
                self.sort(to) + &self.script('^', &self.exponent(from))
            }
            Sort::Function(from, to) if **from == Sort::Outcome && !self.latex => format!("random {}", part(to)),
            Sort::Function(from, to) => format!("{} {} {}", part(from), self.pick("\\to", "→"), self.sort(to)),
        }
    }

    /// A finite sort as it stands in `\mathbb{R}^{m \times d}`.
    fn exponent(&self, sort: &Sort) -> String {
        let part = |sort: &Sort| {
            if sort.as_pair().is_some() { format!("({})", self.exponent(sort)) } else { self.exponent(sort) }
        };
        match sort {
            Sort::Index(name) => self.name(name),
            Sort::Fin(size) => size.to_string(),
            Sort::Pair(a, b) => format!("{}{}{}", part(a), self.pick(" \\times ", "×"), part(b)),
            _ => self.sort(sort),
        }
    }
}
