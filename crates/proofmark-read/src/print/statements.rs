//! Relations, connectives, quantifiers and properties.

use proofmark_term::{Op, Rational, Sort, Term};

use super::{Level, Printer};

fn conjuncts(term: &Term) -> &[Term] {
    term.args_of(Op::And).filter(|parts| parts.len() > 1).unwrap_or(std::slice::from_ref(term))
}

/// The first index and the terms of a series, if the sequence is its partial sums.
fn series(sums: &Term) -> Option<Term> {
    let body = sums.body();
    let [first, _, f] = body.args_of(Op::Sum)? else { return None };
    let outside = |term: &Term| (!term.uses_bound(0)).then(|| term.instantiate(&Term::int(0)));
    let (first, f) = (outside(first)?, outside(f)?);
    (Term::partial_sums(&first, &f) == *sums).then(|| first.with(Op::Series, &f))
}

impl Printer {
    fn relation(&self, op: Op) -> Option<&'static str> {
        Some(match op {
            Op::Eq => "=",
            Op::Lt => "<",
            Op::Gt => ">",
            Op::Ne => self.pick("\\ne", "≠"),
            Op::Le => self.pick("\\le", "≤"),
            Op::Ge => self.pick("\\ge", "≥"),
            Op::SubAlgebra => self.pick("\\subseteq", "⊆"),
            _ => return None,
        })
    }

    /// `a ≤ x` and `x ≤ b` make one chain.
    pub(super) fn conjunction(&mut self, parts: &[Term]) -> String {
        let rising = |term: &Term| {
            term.as_op().filter(|(op, _)| matches!(op, Op::Le | Op::Lt)).map(|(op, sides)| (op, sides.to_vec()))
        };
        let mut printed = String::new();
        for (index, part) in parts.iter().enumerate() {
            match (index.checked_sub(1).and_then(|before| rising(&parts[before])), rising(part)) {
                (Some((_, before)), Some((op, sides))) if before[1] == sides[0] => {
                    printed +=
                        &format!(" {} {}", self.relation(op).unwrap_or_default(), self.at(&sides[1], Level::Sum));
                }
                _ if index == 0 => printed += &self.at(part, Level::Relation),
                _ => printed += &(self.words(" and ") + &self.at(part, Level::Relation)),
            }
        }
        printed
    }

    fn says(&mut self, subject: &Term, words: &str) -> (String, Level) {
        ((self.at(subject, Level::Sum) + &self.words(words)).trim_end().to_owned(), Level::Relation)
    }

    fn says_of(&mut self, subject: &Term, words: &str, object: &Term, suffix: &str) -> (String, Level) {
        let object = self.at(object, if suffix.is_empty() { Level::Sum } else { Level::Power });
        let suffix = if suffix.is_empty() { String::new() } else { self.words(suffix).trim().to_owned() };
        (format!("{}{}{object}{suffix}", self.at(subject, Level::Sum), self.words(words)), Level::Relation)
    }

    fn against_infinity(&mut self, term: &Term, relation: &str) -> (String, Level) {
        (format!("{} {relation} {}", self.at(term, Level::Sum), self.pick("\\infty", "∞")), Level::Relation)
    }

    fn quantified(&mut self, op: Op, f: &Term) -> (String, Level) {
        let (start, sort) =
            (if op == Op::Forall { self.pick("\\forall ", "∀") } else { self.pick("\\exists ", "∃") }, f.domain());
        let printed = self.under(f, |printer, x, body| match body.as_op() {
            Some((Op::Implies, [guards, body])) if op == Op::Forall && *guards != Term::truth(true) => {
                let (member, guards) = printer.member_given(sort, conjuncts(guards));
                let with = if guards.is_empty() {
                    String::new()
                } else {
                    printer.words(" with ") + &printer.conjunction(guards)
                };
                format!("{start}{x}{member}{with}{} {}", printer.pick(" :", ":"), printer.in_scope(body))
            }
            Some((Op::And, parts @ [_, _, ..])) if op == Op::Exists => {
                let (member, parts) = printer.member_given(sort, parts);
                let body = if let [only] = parts { printer.in_scope(only) } else { printer.conjunction(parts) };
                format!("{start}{x}{member}{} {body}", printer.pick(" :", ":"))
            }
            _ => format!("{start}{x}{}{} {}", printer.member(sort), printer.pick(" :", ":"), printer.in_scope(body)),
        });
        (printed, Level::Any)
    }

    /// What follows a quantifier. Without brackets, the conclusion of an implication might stand outside it.
    fn in_scope(&mut self, body: &Term) -> String {
        let may_end_early = body.args_of(Op::Implies).is_some();
        self.at(body, if may_end_early { Level::Connective } else { Level::Any })
    }

    /// The members of a countable family of events, quantified.
    fn family(&mut self, f: &Term) -> String {
        match f.domain() {
            Sort::Outcome => self.random(f, Level::Connective),
            sort => self.under(f, |printer, n, body| {
                format!("{}{n}{} : {}", printer.pick("\\forall ", "∀"), printer.member(sort), printer.family(body))
            }),
        }
    }

    pub(super) fn statement(&mut self, op: Op, args: &[Term]) -> (String, Level) {
        use Op::*;
        if let (Some(relation), [a, b]) = (self.relation(op), args) {
            return (format!("{} {relation} {}", self.at(a, Level::Sum), self.at(b, Level::Sum)), Level::Relation);
        }
        match (op, args) {
            (And | Or, []) => (self.words(if op == And { "true" } else { "false" }).trim().to_owned(), Level::Atom),
            (And | Or, [only]) => self.term(only),
            (And, _) => (self.conjunction(args), Level::Connective),
            (Or, _) => (
                args.iter().map(|part| self.at(part, Level::Relation)).collect::<Vec<_>>().join(&self.words(" or ")),
                Level::Connective,
            ),
            (Not, [p]) => (format!("{}{}", self.pick("\\neg ", "not "), self.at(p, Level::Atom)), Level::Relation),
            (Implies, [p, q]) => (
                format!(
                    "{} {} {}",
                    self.at(p, Level::Connective),
                    self.pick("\\implies", "⟹"),
                    self.at(q, Level::Connective)
                ),
                Level::Any,
            ),
            (Forall | Exists, [f]) => self.quantified(op, f),
            (AlmostSurely, [f])
                if f.body().as_op().is_some_and(|(op, _)| self.relation(op).is_some()) && f.body().uses_bound(0) =>
            {
                ((self.random(f, Level::Relation) + &self.words(" a.s.")).trim_end().to_owned(), Level::Any)
            }
            (AlmostSurely, [f]) => {
                (self.words("almost surely, ").trim_start().to_owned() + &self.random(f, Level::Any), Level::Any)
            }
            (Typical, [family, _]) => {
                (format!("{}({})", self.pick("\\operatorname{typical}", "typical"), self.family(family)), Level::Atom)
            }
            (Lipschitz, [f, constant]) => self.says_of(f, " is ", constant, "-Lipschitz"),
            (Measurable, [algebra, f]) if algebra.args_of(Events).is_none() => {
                self.says_of(f, " is ", algebra, "-measurable")
            }
            (Measurable, [_, f]) => self.says(f, " is measurable"),
            (Convex, [f]) => self.says(f, " is convex"),
            (Continuous, [f]) => self.says(f, " is continuous"),
            (Differentiable, [f]) => self.says(f, " is differentiable"),
            (Filtration, [f]) => self.says(f, " is a filtration"),
            (ContinuousAt, [f, x]) => self.says_of(f, " is continuous at ", x, ""),
            (DifferentiableAt, [f, x]) => self.says_of(f, " is differentiable at ", x, ""),
            (Near, [p, x]) => {
                let x = self.at(x, Level::Sum);
                let printed = self.under(p, |printer, y, body| {
                    let body = printer.at(body, Level::Connective);
                    format!("{body}{}{y}{}{x}", printer.words(" for all "), printer.words(" near "))
                });
                (printed, Level::Any)
            }
            (Inside, [set, f, property]) => {
                let from = self.words("from inside ").trim_start().to_owned() + &self.at(set, Level::Sum);
                (format!("{from}{}{}", self.words(", "), self.at(&property.at(f), Level::Any)), Level::Any)
            }
            (IntegrableOn, [from, to, f]) => (
                self.says_of(f, " is integrable between ", from, "").0
                    + &self.words(" and ")
                    + &self.at(to, Level::Sum),
                Level::Connective,
            ),
            (Moment, [f, order]) => {
                match order.as_number().filter(|order| !order.is_zero()).map(|order| &Rational::ONE / order) {
                    None => self.says(f, " is essentially bounded"),
                    Some(power) if power == Rational::ONE => self.says(f, " is integrable"),
                    Some(power) if power == Rational::from(2) => self.says(f, " is square-integrable"),
                    Some(power) => {
                        let power = self.at(&Term::number(power), Level::Sum);
                        (
                            format!(
                                "{} {}{}",
                                self.at(f, Level::Sum),
                                self.pick("\\in \\mathcal{L}", "∈ L"),
                                self.script('^', &power)
                            ),
                            Level::Relation,
                        )
                    }
                }
            }
            (Tends, [f, limit]) => {
                (format!("{} = {}", self.at(&f.under(Limit), Level::Sum), self.at(limit, Level::Sum)), Level::Relation)
            }
            (Converges, [f]) => match series(f) {
                Some(series) => self.says(&series, " converges"),
                None => self.says(&f.under(Limit), " exists"),
            },
            (Diverges, [f]) => self.against_infinity(&series(f).unwrap_or_else(|| f.under(Limit)), "="),
            (BoundedAbove, _) => self.against_infinity(&Term::op(Sup, args), "<"),
            _ => unreachable!("{op:?} is printed as an operation"),
        }
    }
}
