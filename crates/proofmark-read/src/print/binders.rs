//! Sums, integrals, limits, derivatives and expectations.

use proofmark_term::{Kind, Op, Sort, Term};

use super::names::is_dimension;
use super::{Level, Printer};

impl Printer {
    /// ` \in D`, for the set of a sort.
    pub(super) fn member(&self, sort: &Sort) -> String {
        let set = self.sort(sort);
        let arrow = sort.as_function().is_some() && sort.index().is_none();
        format!(" {} {}", self.pick("\\in", "∈"), if arrow { format!("({set})") } else { set })
    }

    /// The same for the variable that is bound nearest, and the guards that this leaves unsaid.
    pub(super) fn member_given<'g>(&self, sort: &Sort, guards: &'g [Term]) -> (String, &'g [Term]) {
        match guards {
            [first, rest @ ..]
                if *sort == Sort::Int && *first == Term::int(0).with(Op::Le, &Term::bound(0, Sort::Int)) =>
            {
                (self.pick(" \\in \\mathbb{N}", " ∈ ℕ").into(), rest)
            }
            _ => (self.member(sort), guards),
        }
    }

    /// An operator with what stands under it, which `below` makes from the variable's name, and over it.
    fn big(
        &mut self,
        op: Op,
        f: &Term,
        above: Option<String>,
        below: impl FnOnce(&mut Self, &str) -> String,
    ) -> (String, Level) {
        use Op::*;
        let symbol = match op {
            Sum | SumAll | Series => self.pick("\\sum", "∑"),
            Product | ProductAll => self.pick("\\prod", "∏"),
            MinRange | MinAll => self.pick("\\min", "min"),
            MaxRange | MaxAll => self.pick("\\max", "max"),
            Sup => self.pick("\\sup", "sup"),
            Inf => self.pick("\\inf", "inf"),
            _ => self.pick("\\lim", "lim"),
        };
        let above = above.map(|above| self.limit(&above)).unwrap_or_default();
        self.under(f, |printer, x, body| {
            let below = below(printer, x);
            // A last factor without the index would look as if it stood outside. Only to a sum is that all one.
            let ends_outside = !matches!(op, Sum | SumAll | Series | Limit)
                && matches!(body.as_op(), Some((Mul, [_, .., last])) if body.uses_bound(0) && !last.uses_bound(0));
            let body = printer.at(body, if ends_outside { Level::Power } else { Level::Operator });
            (format!("{symbol}_{{{below}}}{above} {body}"), Level::Operator)
        })
    }

    fn limit(&self, above: &str) -> String {
        if above.chars().count() == 1 { format!("^{above}") } else { format!("^{{{above}}}") }
    }

    /// The function whose derivative is taken, as something that a prime can follow.
    fn differentiated(&mut self, f: &Term) -> String {
        let primed = f.as_var().is_some_and(|name| self.free.iter().any(|other| **other == format!("{name}'")));
        match f.kind() {
            Kind::Lambda(_, body)
                if body
                    .args_of(Op::Derivative)
                    .is_some_and(|args| !args[0].uses_bound(0) && args[1] == Term::bound(0, Sort::Real)) =>
            {
                self.under(f, |printer, _, body| printer.differentiated(&body.children()[0]) + "'")
            }
            _ if primed => format!("({})", self.at(f, Level::Any)),
            _ => self.at(f, Level::Atom),
        }
    }

    pub(super) fn binder(&mut self, op: Op, args: &[Term]) -> (String, Level) {
        use Op::*;
        let infinity = self.pick("\\infty", "∞");
        let applied = |printer: &Self, name: &str, brackets: [&str; 2], inside: &str| {
            name.to_owned() + &printer.enclose(brackets[0], inside, brackets[1])
        };
        match (op, args) {
            (Sum | Product | MinRange | MaxRange, [first, last, f]) => {
                let (first, last) = (self.at(first, Level::Sum), self.at(last, Level::Sum));
                self.big(op, f, Some(last), |_, k| format!("{k}={first}"))
            }
            (Series, [first, f]) => {
                let first = self.at(first, Level::Sum);
                self.big(op, f, Some(infinity.into()), |_, k| format!("{k}={first}"))
            }
            (SumAll, [f]) if matches!(f.domain(), Sort::Index(_)) && f.body() == Term::int(1) => {
                let name = self.exponent(f.domain());
                (if is_dimension(f.domain()) { name } else { format!("|{name}|") }, Level::Atom)
            }
            (SumAll | ProductAll | MinAll | MaxAll, [f]) => {
                self.big(op, f, None, |printer, i| format!("{i}{}", printer.member(f.domain())))
            }
            (Sup | Inf, [set, f]) => self.big(op, f, None, |printer, x| {
                let condition = set.body();
                let (member, guards) = printer
                    .member_given(f.domain(), condition.args_of(And).unwrap_or(std::slice::from_ref(&condition)));
                if guards.is_empty() {
                    format!("{x}{member}")
                } else {
                    format!("{x}{member} : {}", printer.conjunction(guards))
                }
            }),
            (Limit, [f]) => {
                // Another letter could be taken for a real variable.
                let counts =
                    matches!(f.kind(), Kind::Lambda(hint, _) if hint.starts_with(['i', 'j', 'k', 'l', 'm', 'n', 'N']));
                let f = if counts { f.clone() } else { Term::binder("n".into(), Sort::Int, f.body()) };
                self.big(op, &f, None, |printer, n| format!("{n} {} {infinity}", printer.pick("\\to", "→")))
            }
            (Integral, [from, to, f]) => {
                let (from, to) = (self.at(from, Level::Sum), self.at(to, Level::Sum));
                let head = format!(
                    "{}{}{}",
                    self.pick("\\int", "∫"),
                    self.limit(&from).replacen('^', "_", 1),
                    self.limit(&to)
                );
                let differential = self.pick("\\, \\mathrm{d}", "d");
                (
                    self.under(f, |printer, s, body| {
                        format!("{head} {} {differential}{s}", printer.at(body, Level::Operator))
                    }),
                    Level::Operator,
                )
            }
            (Derivative | Gradient, [f, x]) => {
                let (f, x) = (self.differentiated(f), self.at(x, Level::Sum));
                let head = if op == Derivative { f + "'" } else { format!("{}{f}", self.pick("\\nabla ", "∇")) };
                (applied(self, &head, ["(", ")"], &x), Level::Power)
            }
            (Expect, [f]) => {
                let inside = self.random(f, Level::Sum);
                (applied(self, self.pick("\\mathbb{E}", "E"), ["[", "]"], &inside), Level::Atom)
            }
            (Conditional, [algebra, f, _]) => {
                let inside = format!(
                    "{} {} {}",
                    self.random(f, Level::Sum),
                    self.pick("\\mid", "|"),
                    self.at(algebra, Level::Sum)
                );
                (applied(self, self.pick("\\mathbb{E}", "E"), ["[", "]"], &inside), Level::Atom)
            }
            (Probability | Variance, [f]) => {
                let inside = self.random(f, Level::Any);
                let name = if op == Variance {
                    self.pick("\\operatorname{Var}", "Var")
                } else {
                    self.pick("\\mathbb{P}", "P")
                };
                (applied(self, name, ["(", ")"], &inside), Level::Atom)
            }
            (Choose, [set]) => (
                format!("{} {}", self.pick("\\operatorname{some}", "some"), self.at(set, Level::Atom)),
                Level::Operator,
            ),
            _ => unreachable!("{op:?} is printed as an operation or a statement"),
        }
    }
}
