//! Arithmetic, applications and functions.

use num_bigint::BigInt;
use proofmark_term::{Kind, Op, Rational, Sort, Term};

use super::names::is_dimension;
use super::{Level, Printer};
use crate::elaborate::{factorial, square_rows};

/// What is subtracted, if the term is a negative numeral or starts with one.
fn without_sign(term: &Term) -> Option<Term> {
    let magnitude =
        |term: &Term| term.as_number().filter(|number| number.is_negative()).map(|number| Term::number(-number));
    let Some([first, rest @ ..]) = term.args_of(Op::Mul).filter(|factors| factors.len() > 1) else {
        return magnitude(term);
    };
    let factors: Vec<Term> =
        Some(magnitude(first)?).filter(|size| *size != Term::int(1)).into_iter().chain(rest.iter().cloned()).collect();
    Some(if let [only] = factors.as_slice() { only.clone() } else { Term::op(Op::Mul, factors) })
}

impl Printer {
    pub(super) fn term(&mut self, term: &Term) -> (String, Level) {
        if let Some(size) = without_sign(term) {
            return (format!("-{}", self.at(&size, Level::Operator)), Level::Sum);
        }
        match term.kind() {
            Kind::Number(number) => self.number(number),
            Kind::Element(index) => ((index + 1).to_string(), Level::Atom),
            Kind::Var(name) => self.variable(name),
            Kind::Bound(index) => {
                self.variable(self.bound.iter().rev().nth(*index as usize).map_or("?", String::as_str))
            }
            Kind::Lambda(..) => self.function(term),
            Kind::Op(Op::Apply, _) => self.application(term),
            Kind::Op(op, args) if *term.sort() == Sort::Bool && *op != Op::Choose => self.statement(*op, args),
            Kind::Op(op, args) => self.operation(*op, args),
        }
    }

    fn variable(&self, name: &str) -> (String, Level) {
        (self.name(name), if name.contains('^') { Level::Power } else { Level::Atom })
    }

    fn number(&self, number: &Rational) -> (String, Level) {
        let exact = number.to_big();
        let (above, below) = (exact.numer(), exact.denom());
        let places = (1..=12)
            .find(|places| BigInt::from(10).pow(*places) % below == BigInt::ZERO)
            .filter(|_| *below > BigInt::from(64));
        match places {
            _ if number.is_integer() => (above.to_string(), Level::Atom),
            Some(places) => {
                let digits =
                    format!("{:0>1$}", (above * BigInt::from(10).pow(places) / below).to_string(), places as usize + 1);
                let (whole, fraction) = digits.split_at(digits.len() - places as usize);
                (format!("{whole}.{fraction}"), Level::Atom)
            }
            None if self.latex => (format!("\\frac{{{above}}}{{{below}}}"), Level::Power),
            None => (format!("{above}/{below}"), Level::Operator),
        }
    }

    pub(super) fn list(&mut self, terms: &[Term]) -> String {
        terms.iter().map(|term| self.at(term, Level::Sum)).collect::<Vec<_>>().join(", ")
    }

    fn call(&mut self, name: &str, arguments: &[Term]) -> String {
        let inside = self.list(arguments);
        format!(
            "{}{}",
            self.pick(name, name.trim_start_matches("\\operatorname{").trim_matches(['\\', '}'])),
            self.enclose("(", &inside, ")")
        )
    }

    fn between(&mut self, latex: [&str; 2], text: [&str; 2], terms: &[Term]) -> String {
        let inside = self.list(terms);
        let [open, close] = if self.latex { latex } else { text };
        match self.latex && open.ends_with('|') && inside.contains('|') {
            true => format!("\\left{open} {inside} \\right{close}"),
            false => self.enclose(open, &inside, close),
        }
    }

    fn norm(&mut self, x: &[Term], which: &str) -> (String, Level) {
        let bars = self.between(["\\|", "\\|"], ["‖", "‖"], x);
        (if which.is_empty() { bars } else { bars + &self.script('_', &self.name(which)) }, Level::Atom)
    }

    fn product(&mut self, factors: &[Term]) -> (String, Level) {
        let (mut printed, mut level) = (String::new(), Level::Product);
        for (index, factor) in factors.iter().enumerate() {
            let (mut next, own) = self.term(factor);
            let last = index + 1 == factors.len();
            let reaches = own == Level::Operator
                && last
                && factor.args_of(Op::Mul).is_none()
                && (self.latex || !matches!(factor.as_op(), None | Some((Op::Div, _))));
            if reaches {
                level = Level::Operator;
            } else if own < Level::Power
                && !(last
                    && factor
                        .args_of(Op::MatMul)
                        .is_some_and(|args| args[1].sort().index().is_some_and(|index| index.as_pair().is_none())))
            {
                next = self.enclose("(", &next, ")");
            }
            let applies = index > 0 && !factors[index - 1].sort().is_number();
            let after_logarithm = index > 0 && factors[index - 1].args_of(Op::Log).is_some();
            let dot = next.starts_with(|c: char| c.is_ascii_digit())
                || applies
                || (self.latex && after_logarithm && next.trim_start_matches("\\left").starts_with('('))
                || (next.starts_with("\\frac") && printed.ends_with(|c: char| c.is_ascii_digit()));
            printed += if index == 0 {
                ""
            } else if dot {
                self.pick(" \\cdot ", " · ")
            } else {
                " "
            };
            printed += &next;
        }
        (printed, level)
    }

    fn operation(&mut self, op: Op, args: &[Term]) -> (String, Level) {
        use Op::*;
        let atom = |printed: String| (printed, Level::Atom);
        match (op, args) {
            (Add | Mul | Min | Max | Natural, [only]) => self.term(only),
            (Product, [_, last, _])
                if let Some([n]) = last.args_of(Natural)
                    && Term::op(op, args) == factorial(n) =>
            {
                (self.at(n, Level::Atom) + "!", Level::Power)
            }
            (Add, [first, rest @ ..]) => {
                let mut printed =
                    self.at(first, if first.args_of(Add).is_some() { Level::Operator } else { Level::Sum });
                for term in rest {
                    printed += &match without_sign(term) {
                        Some(size) => format!(" - {}", self.at(&size, Level::Operator)),
                        None => format!(" + {}", self.at(term, Level::Operator)),
                    };
                }
                (printed, Level::Sum)
            }
            (Sub, [a, b]) => (format!("{} - {}", self.at(a, Level::Sum), self.at(b, Level::Operator)), Level::Sum),
            (Neg, [a]) => (format!("-{}", self.at(a, Level::Operator)), Level::Sum),
            (Mul, _) => self.product(args),
            (Div, [a, b]) if self.latex => {
                (format!("\\frac{{{}}}{{{}}}", self.at(a, Level::Sum), self.at(b, Level::Sum)), Level::Power)
            }
            (Div, [a, b]) => (format!("{}/{}", self.at(a, Level::Product), self.at(b, Level::Power)), Level::Operator),
            (Pow, [base, exponent]) => {
                // `A_{i,j}^n` would look like an entry of a power.
                let entry = base.args_of(Apply).and_then(|args| square_rows(args[0].sort())).is_some_and(is_dimension);
                let counts = *exponent.sort() == Sort::Int && exponent.as_number().is_none_or(Rational::is_negative);
                let (base, exponent) = (self.at(base, Level::Atom), self.at(exponent, Level::Sum));
                let base = if entry && counts { self.enclose("(", &base, ")") } else { base };
                (base + &self.script('^', &exponent), Level::Power)
            }
            (Sqrt, [x]) if self.latex => (format!("\\sqrt{{{}}}", self.at(x, Level::Sum)), Level::Power),
            (Sqrt, [x]) => (format!("√{}", self.at(x, Level::Atom)), Level::Power),
            (Exp, _) => (self.call("\\exp", args), Level::Power),
            (Log, _) => (self.call("\\log", args), Level::Power),
            (Min, _) => atom(self.call("\\min", args)),
            (Max, _) => atom(self.call("\\max", args)),
            (First, _) => atom(self.call("\\operatorname{fst}", args)),
            (Second, _) => atom(self.call("\\operatorname{snd}", args)),
            (Tuple, [only]) if self.latex => {
                atom(format!("\\begin{{pmatrix}} {} \\end{{pmatrix}}", self.at(only, Level::Sum)))
            }
            (Pair | Tuple, _) => atom(self.call("", args)),
            (Abs, _) => atom(self.between(["|", "|"], ["|", "|"], args)),
            (Floor, _) => atom(self.between(["\\lfloor", "\\rfloor"], ["⌊", "⌋"], args)),
            (Inner, _) => atom(self.between(["\\langle", "\\rangle"], ["⟨", "⟩"], args)),
            (Norm, [x]) => self.norm(
                args,
                if x.domain().as_pair().is_some_and(|(rows, columns)| rows == columns || is_dimension(x.domain())) {
                    "F"
                } else {
                    ""
                },
            ),
            (SupNorm, [x]) => self.norm(
                args,
                if x.domain().as_pair().is_some() && is_dimension(x.domain()) { "\\max" } else { "\\infty" },
            ),
            (OperatorNorm, [x]) => self.norm(args, if is_dimension(x.domain()) { "" } else { "\\text{op}" }),
            (MatMul, [a, b]) => (format!("{} {}", self.at(a, Level::Power), self.at(b, Level::Power)), Level::Product),
            (Transpose, [a]) => (self.at(a, Level::Atom) + self.pick("^\\top", "ᵀ"), Level::Power),
            (Indicator, [event]) => {
                let event = self.at(event, Level::Any);
                atom(self.pick("\\mathbb{1}", "𝟙").to_owned() + &self.enclose("[", &event, "]"))
            }
            (If, [condition, yes, no]) => {
                let (condition, yes, no) =
                    (self.at(condition, Level::Connective), self.at(yes, Level::Sum), self.at(no, Level::Sum));
                match self.latex {
                    true => (
                        format!(
                            "\\begin{{cases}} {yes} & \\text{{if }} {condition} \\\\ {no} & \\text{{otherwise}} \\end{{cases}}"
                        ),
                        Level::Operator,
                    ),
                    false => atom(format!("({yes} if {condition}, else {no})")),
                }
            }
            (Events, _) => atom(self.pick("\\text{events}", "events").into()),
            _ => self.binder(op, args),
        }
    }

    /// Indices go in a subscript, and other arguments in brackets.
    pub(super) fn application(&mut self, term: &Term) -> (String, Level) {
        let (mut head, mut arguments) = (term, Vec::new());
        while let Some([f, x]) = head.args_of(Op::Apply) {
            arguments.extend((*x.sort() != Sort::Outcome).then_some((f.sort().is_euclidean(), x)));
            head = f;
        }
        let (mut printed, mut level) = self.term(head);
        let named = head.children().is_empty();
        if !named && level < Level::Atom {
            (printed, level) = (self.enclose("(", &printed, ")"), Level::Atom);
        }
        let name = if let Kind::Var(name) = head.kind() { name } else { printed.as_str() };
        let mut may_index = !(named && name.contains('_'));
        while let Some(&(_, first)) = arguments.last() {
            let is_index = |x: &Term| *x.sort() == Sort::Int || is_dimension(x.sort());
            let mut index =
                may_index && is_index(first) && (first.sort().is_finite() || self.takes_integer(term, arguments.len()));
            let mut group: Vec<Term> = Vec::new();
            while let Some((_, x)) = arguments.pop_if(|(table, x)| match group.last() {
                None => true,
                Some(_) if index => is_dimension(x.sort()),
                Some(before) => !*table || before.sort().is_finite(),
            }) {
                group.extend_from_slice(x.args_of(Op::Pair).unwrap_or(std::slice::from_ref(x)));
            }
            let inside = self.list(&group);
            let bare = |name: &str| name.replace(['{', '}', ' '], "");
            let spelled = bare(&(printed.clone() + &self.script('_', &inside)));
            index &= !self.free.iter().any(|name| name.contains('_') && bare(&self.name(name)) == spelled);
            printed += &if index { self.script('_', &inside) } else { self.enclose("(", &inside, ")") };
            may_index = !index;
        }
        (printed, level)
    }

    /// Whether the argument that has this many after it, itself included, is taken as an integer.
    fn takes_integer(&self, mut term: &Term, left: usize) -> bool {
        let mut passed = 0;
        while let Some([f, x]) = term.args_of(Op::Apply) {
            passed += usize::from(*x.sort() != Sort::Outcome);
            if passed == left {
                return *f.domain() == Sort::Int;
            }
            term = f;
        }
        false
    }

    fn function(&mut self, f: &Term) -> (String, Level) {
        let body = f.body();
        let entry = Term::bound(0, f.domain().clone());
        if *f.domain() == Sort::Outcome {
            return self.under(f, |printer, _, body| printer.term(body));
        } else if f.sort().is_euclidean() && body == Term::int(0) {
            return ("0".into(), Level::Atom);
        } else if let Some((rows, columns)) = f.domain().as_pair() {
            let (row, column) = (entry.under(Op::First), entry.under(Op::Second));
            if rows == columns
                && body == row.with(Op::Eq, &column).under(Op::Indicator)
                && !self.free.iter().any(|name| &**name == "I")
            {
                return (format!("I{}", self.script('_', &self.exponent(rows))), Level::Atom);
            }
            let table =
                body.args_of(Op::Apply).filter(|args| args[1] == column).and_then(|args| args[0].args_of(Op::Apply));
            let table = table
                .filter(|args| args[1] == row && !args[0].uses_bound(0))
                .and_then(|args| args[0].args_of(Op::Tuple));
            if let Some(rows) =
                table.and_then(|rows| rows.iter().map(|row| row.args_of(Op::Tuple)).collect::<Option<Vec<_>>>())
            {
                let (gap, end) = if self.latex { (" & ", " \\\\ ") } else { (", ", "; ") };
                let line = |printer: &mut Self, row: &[Term]| {
                    row.iter().map(|entry| printer.at(entry, Level::Sum)).collect::<Vec<_>>().join(gap)
                };
                let inside = self
                    .under(f, |printer, _, _| rows.iter().map(|row| line(printer, row)).collect::<Vec<_>>().join(end));
                return (
                    if self.latex {
                        format!("\\begin{{pmatrix}} {inside} \\end{{pmatrix}}")
                    } else {
                        format!("[{inside}]")
                    },
                    Level::Atom,
                );
            }
        }
        let member = self.member(f.domain());
        let printed = self.under(f, |printer, x, body| match *body.sort() == Sort::Bool {
            true => {
                let inside = format!("{x}{member} : {}", printer.at(body, Level::Connective));
                printer.enclose(printer.pick("\\{", "{"), &inside, printer.pick("\\}", "}"))
            }
            false if printer.latex => {
                let inside = format!("{x}{member} \\mapsto {}", printer.at(body, Level::Sum));
                printer.enclose("(", &inside, ")")
            }
            false => format!("({x} ↦ {})", printer.at(body, Level::Sum)),
        });
        (printed, Level::Atom)
    }
}
