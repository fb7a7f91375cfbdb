//! The built-in functions: fractions, roots, logarithms, expectations and the like.

use proofmark_term::{Op, Sort, Term};

use super::arithmetic::{Unit, Value, divide, refuse_hidden_sum};
use super::call::Derive;
use super::{Parser, Run, apply, bind, describe, mixed, of_outcome};
use crate::error::Result;
use crate::lex::{Bracket, Command, Kind};

/// Takes round, square or curly brackets.
pub(super) fn brackets<'a>(rest: &mut Run<'a>) -> Option<Run<'a>> {
    [Bracket::Round, Bracket::Square, Bracket::Curly].into_iter().find_map(|bracket| rest.group(bracket))
}

impl Parser<'_> {
    pub(super) fn command<'r>(&mut self, command: Command, rest: &mut Run<'r>) -> Result<Value> {
        let run = *rest;
        let head = rest.take();
        let term = match command {
            Command::Fraction => {
                let (above, below) = (rest.take().inside(), rest.take().inside());
                return match self.leibniz(above, below, rest)? {
                    Some(derivative) => Ok(Value::Term(derivative)),
                    None => divide(self.value(above)?, self.term(below)?, run.up_to(*rest)),
                };
            }
            Command::Binomial => {
                let (above, below) = (rest.take().inside(), rest.take().inside());
                let (n, k) =
                    (self.value(above)?.expect(&Sort::Real, above)?, self.value(below)?.expect(&Sort::Int, below)?);
                let i = self.dummy("i", &Sort::Int);
                let product = apply(Op::Product, [Term::int(1), k.clone(), bind(&i, &((n - &k + &i) / &i))], run)?;
                match k.as_number() {
                    Some(k) if !k.is_negative() => product,
                    _ => apply(Op::Mul, [k.with(Op::Ge, &Term::int(0)).under(Op::Indicator), product], run)?,
                }
            }
            Command::Root => {
                let degree = rest.group(Bracket::Square).map(|degree| self.term(degree)).transpose()?;
                let inside = rest.take().inside();
                let (x, at) = (self.term(inside)?, run.up_to(*rest));
                match degree.filter(|degree| *degree != Term::int(2)) {
                    Some(degree) => apply(Op::Pow, [x, divide(Value::Term(Term::int(1)), degree, at)?.term(at)?], at)?,
                    None => apply(Op::Sqrt, [x], at)?,
                }
            }
            Command::Exp | Command::Log | Command::Sign | Command::Trace | Command::Diagonal => {
                self.function(command, run, rest)?
            }
            Command::Nabla => return self.nabla(run, rest),
            Command::Integral => self.integral(run, rest)?,
            Command::Expect | Command::Probability | Command::Variance | Command::Covariance => {
                self.expectation(command, run, rest)?
            }
            Command::One => return self.indicator(head, rest),
            Command::Logical(Op::Typical) => {
                let inside = brackets(rest).ok_or_else(|| rest.expected("brackets"))?;
                self.typical(inside)?
            }
            Command::Logical(Op::Choose) => apply(Op::Choose, [self.factor(rest)?.term(head)?], run.up_to(*rest))?,
            Command::Logical(op) => apply(op, [self.operand(head, rest)?], run.up_to(*rest))?,
            Command::ArgMin | Command::ArgMax => {
                return Err(head
                    .error("there may be several maximisers, so this is no term")
                    .hint("write `b \\in \\arg\\max_{a \\in A} …`"));
            }
            _ => self.operator(command, run, rest)?,
        };
        Ok(Value::Term(term))
    }

    /// The argument of a function such as `\log`: brackets, or else one factor.
    fn operand(&mut self, head: Run, rest: &mut Run) -> Result<Term> {
        let name = head.text();
        if let Some(inside) = brackets(rest) {
            let linear =
                matches!(head.kind(), Kind::Command(Command::Log | Command::Expect | Command::Variance) | Kind::Name);
            if linear && rest.kind() == Kind::Caret {
                let hint = format!("write `({name}(x))^2` or `{name}(x^2)`");
                return Err(head
                    .through(rest.before(1))
                    .error("it is not clear whether the power is inside")
                    .hint(hint));
            }
            return self.term(inside);
        }
        let start = *rest;
        if let Some(inside) =
            start.clone().group(Bracket::Brace).filter(|inside| inside.clone().take().len() == inside.len())
            && let Some(inside) =
                brackets(&mut inside.clone()).filter(|_| start.from(inside.len() + 2).kind() != Kind::Caret)
        {
            rest.take();
            return self.term(inside);
        }
        refuse_hidden_sum(start)?;
        let term = self.factor(rest)?.term(start.up_to(*rest))?;
        let another = matches!(rest.kind(), Kind::Command(next) if !matches!(next, Command::Fraction | Command::Root | Command::Binomial));
        let fraction = rest.kind() == Kind::Slash && start.kind() == Kind::Number;
        if fraction || (rest.kind().starts_operand() && !another && self.differential != Some(rest.start)) {
            let message = format!("it is not clear where the argument of `{name}` ends");
            return Err(head.through(rest.take()).error(message).hint("put the argument in brackets"));
        }
        Ok(term)
    }

    fn function(&mut self, command: Command, run: Run, rest: &mut Run) -> Result<Term> {
        let scripts = rest.scripts()?;
        let counted = |upper: Run| upper.kind() != Kind::Minus && upper.kind() != Kind::Open(Bracket::Round);
        if scripts.primes > 0
            || (scripts.lower.is_some() && command != Command::Log)
            || !scripts.upper.is_none_or(counted)
        {
            return Err(run.up_to(*rest).error("this script is not supported here"));
        }
        let x = self.operand(run.before(1), rest)?;
        let at = run.up_to(*rest);
        let zero = Term::int(0);
        let unfit = || mixed(at.span(), format!("`{}` does not take {}", run.text(), describe(x.sort())));
        let mut value = match command {
            Command::Trace => {
                let rows = square_rows(x.sort()).ok_or_else(unfit)?;
                let i = self.dummy("i", rows);
                bind(&i, &x.at(&i.with(Op::Pair, &i))).under(Op::SumAll)
            }
            Command::Diagonal => {
                let index = x.sort().index().filter(|index| index.as_pair().is_none()).ok_or_else(unfit)?;
                let p = self.dummy("p", &Sort::pair(index.clone(), index.clone()));
                let row = p.under(Op::First);
                bind(&p, &(row.with(Op::Eq, &p.under(Op::Second)).under(Op::Indicator) * x.at(&row)))
            }
            _ if !x.sort().is_number() => return Err(unfit()),
            Command::Sign => x.with(Op::Gt, &zero).under(Op::Indicator) - x.with(Op::Lt, &zero).under(Op::Indicator),
            Command::Exp => x.under(Op::Exp),
            _ => x.under(Op::Log),
        };
        if let Some(base) = scripts.lower {
            value = value / apply(Op::Log, [self.term(base)?], base)?;
        }
        match scripts.upper {
            Some(upper) => apply(Op::Pow, [value, self.term(upper)?], at),
            None => super::bounded(value, at),
        }
    }

    fn nabla<'r>(&mut self, run: Run<'r>, rest: &mut Run<'r>) -> Result<Value> {
        let scripts = rest.scripts()?;
        if scripts.upper.is_some() || scripts.primes > 0 {
            return Err(run
                .up_to(*rest)
                .error("the Hessian is not supported")
                .hint("declare it as a function into matrices"));
        }
        let Some(variable) = scripts.lower else {
            return self.derived_factor(rest, Derive { order: 0, gradient: true });
        };
        let start = *rest;
        let body = self.factor(rest)?.term(start.up_to(*rest))?;
        self.differentiate(&body, variable, run.up_to(*rest)).map(Value::Term)
    }

    fn expectation(&mut self, command: Command, run: Run, rest: &mut Run) -> Result<Term> {
        if !rest.scripts()?.is_empty() {
            return Err(run
                .up_to(*rest)
                .error("an expectation or probability takes no script")
                .hint("write `\\mathbb{E}[X \\mid \\mathcal{F}_k]`"));
        }
        let mut after = *rest;
        let round = rest.kind() == Kind::Open(Bracket::Round);
        let inside =
            brackets(&mut after).filter(|_| !(round && after.kind() == Kind::Caret && command == Command::Expect));
        if let Some(next) = after.clone().group(Bracket::Round).filter(|_| round && command == Command::Expect)
            && self.term(next).is_ok_and(|factor| super::is_random(&factor))
        {
            return Err(run
                .through(after.take())
                .error("it is not clear whether the second bracket is inside the expectation")
                .hint("put the argument in square brackets"));
        }
        let (inside, given) = match inside.and_then(|inside| inside.cut(|lexeme| lexeme.kind == Kind::Mid)) {
            Some((inside, given)) => (Some(inside), Some(self.algebra(given)?)),
            None => (inside, None),
        };
        let terms = match inside {
            None if matches!(command, Command::Expect | Command::Variance) => vec![self.operand(run.before(1), rest)?],
            None => return Err(rest.expected("brackets")),
            Some(inside) => {
                *rest = after;
                match command {
                    Command::Probability => vec![self.condition(inside)?],
                    Command::Covariance => {
                        inside.split(Kind::Comma).map(|part| self.term(part)).collect::<Result<_>>()?
                    }
                    _ => vec![self.term(inside)?],
                }
            }
        };
        let at = run.up_to(*rest);
        let mean = |x: &Term| match &given {
            _ if !x.sort().is_euclidean() => {
                Err(mixed(at.span(), format!("{} has no expectation", describe(x.sort()))))
            }
            Some(algebra) => apply(Op::Conditional, [algebra.clone(), of_outcome(x), Term::outcome()], at),
            None => apply(Op::Expect, [of_outcome(x)], at),
        };
        let centred = |x: &Term| Ok(Value::Term(x.clone()).expect(&Sort::Real, at)? - mean(x)?);
        match (command, terms.as_slice()) {
            (Command::Expect, [x]) => mean(x),
            (Command::Probability, [event]) if given.is_some() => mean(&event.under(Op::Indicator)),
            (Command::Probability, [event]) => apply(Op::Probability, [of_outcome(event)], at),
            (Command::Variance, [x]) if given.is_some() => mean(&centred(x)?.with(Op::Pow, &Term::int(2))),
            (Command::Variance, [x]) => {
                apply(Op::Variance, [of_outcome(&Value::Term(x.clone()).expect(&Sort::Real, at)?)], at)
            }
            (_, [x, y]) => mean(&(centred(x)? * centred(y)?)),
            _ => Err(at.error("a covariance has two arguments")),
        }
    }

    /// A σ-algebra to condition on. It must not depend on the outcome.
    pub(super) fn algebra(&mut self, run: Run) -> Result<Term> {
        let unsupported = || {
            run.error("only a declared σ-algebra can be conditioned on")
                .hint("declare one, and assume what is measurable for it")
        };
        if run.has_relation() || run.has(Kind::Comma) || (run.text() == "\\sigma" && run.len() > 1) {
            return Err(unsupported());
        }
        let algebra = self.term(run)?;
        if *algebra.sort() != Sort::Algebra {
            return Err(unsupported());
        }
        if super::is_random(&algebra) && !self.at_outcome {
            return Err(run.error("a σ-algebra at a random time is not supported"));
        }
        Ok(algebra)
    }

    /// `\mathbb{1}[a = b]`, `\mathbf{1}_{\{x > 0\}}`, or else the vector of ones.
    fn indicator(&mut self, head: Run, rest: &mut Run) -> Result<Value> {
        let states = |inside: &Run| inside.has_relation() || inside.find(|lexeme| lexeme.kind == Kind::Word).is_some();
        let mut after = *rest;
        let lower = after.eat(Kind::Under).then(|| after.take().inside());
        let event = match lower {
            Some(lower) => Some(
                [Bracket::Curly, Bracket::Square, Bracket::Round]
                    .into_iter()
                    .find_map(|bracket| lower.within(bracket))
                    .unwrap_or(lower),
            ),
            None => brackets(&mut after),
        };
        let bold = head.text() == "\\mathbf{1}";
        match event.filter(|event| states(event) || (!bold && lower.is_none())) {
            Some(event) => {
                *rest = after;
                Ok(Value::Term(self.condition(event)?.under(Op::Indicator)))
            }
            None => {
                if lower.is_some() {
                    *rest = after;
                }
                match lower.zip(rest.clone().group(Bracket::Round)).filter(|_| !bold) {
                    Some((set, member)) => {
                        rest.take();
                        let member = self.value(member)?;
                        Ok(Value::Term(super::all(self.membership(&member, set, head)?).under(Op::Indicator)))
                    }
                    None => self.unit(Unit::Ones, lower),
                }
            }
        }
    }
}

/// The index sort of the rows, if the sort is that of a square matrix.
pub(crate) fn square_rows(sort: &Sort) -> Option<&Sort> {
    let (rows, columns) = sort.index()?.as_pair()?;
    (rows == columns).then_some(rows)
}
