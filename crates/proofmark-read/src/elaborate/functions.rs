//! The built-in functions: fractions, roots, logarithms, expectations and the like.

use proofmark_term::{Op, Rational, Sort, Term};

use super::arithmetic::{Value, divide, refuse_hidden_sum};
use super::call::Derive;
use super::extent::bracketed;
use super::hiding::{as_inequality, core};
use super::names::applied;
use super::readings::Doubt;
use super::{Elaborator, Run, apply, bind, describe, mixed};
use crate::error::Result;
use crate::syntax::{Bracket, Command, Kind};
use crate::{Edit, Suggestion};

/// Takes round, square or curly brackets.
pub(super) fn brackets<'a>(rest: &mut Run<'a>) -> Option<Run<'a>> {
    [Bracket::Round, Bracket::Square, Bracket::Curly].into_iter().find_map(|bracket| rest.group(bracket))
}

impl Elaborator<'_> {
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
                let (at, column) = (run.up_to(*rest), format!("({}, {})", above.latex(), below.latex()));
                self.remotely(at, "a column vector", [Edit::replace(at.span(), column)]);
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
                    Some(degree) => self.root(x, degree, at)?,
                    None => apply(Op::Sqrt, [x], at)?,
                }
            }
            Command::Exp | Command::Log | Command::Defined | Command::Diagonal => self.function(command, run, rest)?,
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
                    .ambiguous("there may be several maximisers, so this is no term")
                    .hint("write `b \\in \\arg\\max_{a \\in A} …`"));
            }
            _ => self.operator(command, run, rest)?,
        };
        Ok(Value::Term(term))
    }

    /// An odd root keeps the sign. Where that is plainly `+`, the bare power is easier to reason about.
    fn root(&mut self, x: Term, degree: Term, at: Run) -> Result<Term> {
        let is_odd = degree.as_number().and_then(Rational::to_i64).is_some_and(|degree| degree > 1 && degree % 2 == 1);
        let exponent = divide(Value::Term(Term::int(1)), degree, at)?.term(at)?;
        let power = apply(Op::Pow, [x.clone(), exponent.clone()], at)?;
        self.spend(x.size() as usize * self.assumed.len() / 64, at)?;
        if !is_odd || self.has_no_sign(&x) {
            return Ok(power);
        }
        apply(Op::If, [x.with(Op::Ge, &Term::int(0)), power, -(-&x).with(Op::Pow, &exponent)], at)
    }

    /// Whether the shape of a number, or the hypotheses on its parts, keep it from being negative.
    pub(super) fn has_no_sign(&self, x: &Term) -> bool {
        let is_assumed = |assumed: &Term| {
            as_inequality(core(assumed)).is_some_and(|(low, high)| {
                low.as_number().is_some_and(|low| !low.is_negative()) && applied(high).0 == applied(x).0
            })
        };
        match x.as_op() {
            Some((Op::Abs | Op::Norm | Op::SupNorm | Op::OperatorNorm | Op::Exp | Op::Sqrt, _)) => true,
            Some((Op::Pow, [_, power])) if power.as_number().and_then(Rational::to_i64).is_some_and(|n| n % 2 == 0) => {
                true
            }
            Some((Op::Variance, _)) => true,
            Some((Op::Expect, [f]) | (Op::Conditional, [_, f, _])) => self.has_no_sign(&f.body()),
            Some((Op::Pow, [base, _])) => self.has_no_sign(base),
            Some((Op::Add | Op::Mul | Op::Div, parts)) => parts.iter().all(|part| self.has_no_sign(part)),
            Some((Op::Sum | Op::SumAll | Op::Product | Op::ProductAll, [.., f])) => self.has_no_sign(&f.body()),
            _ => x.as_number().map_or_else(|| self.assumed.iter().any(is_assumed), |number| !number.is_negative()),
        }
    }

    /// The argument of a function such as `\log`: brackets, or else one factor.
    pub(super) fn operand<'r>(&mut self, head: Run, rest: &mut Run<'r>) -> Result<Term> {
        let name = head.text();
        let start = *rest;
        if let Some(inside) = brackets(rest) {
            let mut after = rest.from(1);
            let goes_on = match rest.kind() {
                Kind::Slash => head.kind() == Kind::Command(Command::Log) && self.factor(&mut after).is_ok(),
                Kind::Caret => !after.take().is_empty(),
                _ => false,
            };
            if goes_on {
                self.remotely_grouped(start.up_to(after), &format!("one argument of `{name}`"));
            }
            let linear =
                matches!(head.kind(), Kind::Command(Command::Log | Command::Expect | Command::Variance) | Kind::Name);
            let is_sum = inside.from(1).has(Kind::Plus) || inside.from(1).has(Kind::Minus);
            let of_sum = |command| is_sum && head.kind() == Kind::Command(command);
            if (of_sum(Command::Log) || of_sum(Command::Defined)) && rest.kind() == Kind::Open(Bracket::Round) {
                return Err(head
                    .through(rest.take())
                    .ambiguous(format!("it is not clear whether the second bracket is inside the `{name}`"))
                    .hint("put brackets round both, or `\\cdot` between them"));
            } else if (linear || of_sum(Command::Exp) || of_sum(Command::Defined)) && rest.kind() == Kind::Caret {
                let hint = format!("write `({name}(x))^2` or `{name}(x^2)`");
                return Err(head
                    .through(rest.before(1))
                    .ambiguous("it is not clear whether the power is inside")
                    .hint(hint));
            }
            return self.term(inside);
        }
        if let Some(inside) =
            start.clone().group(Bracket::Brace).filter(|inside| inside.clone().take().len() == inside.len())
            && let Some(inside) =
                brackets(&mut inside.clone()).filter(|_| start.from(inside.len() + 2).kind() != Kind::Caret)
        {
            rest.take();
            return self.term(inside);
        }
        refuse_hidden_sum(start)?;
        let is_linear = head.kind() == Kind::Command(Command::Expect);
        self.bare_argument = (!is_linear).then_some(start.start);
        let mut term = self.factor(rest)?.term(start.up_to(*rest))?;
        // A mean is linear, so a divisor may stand inside it or outside.
        if rest.kind() == Kind::Slash
            && !is_linear
            && let Some(quotient) = self.argument_before_slash(head, start.up_to(*rest), rest)?
        {
            term = self.term(quotient)?;
        }
        // `\log x \log y` has two factors, but `\log \frac{1}{n} \sum_i x_i` may have one.
        let is_operator = matches!(rest.kind(), Kind::Command(next) if !matches!(next, Command::Fraction | Command::Root | Command::Binomial));
        let is_another = is_operator && (is_linear || rest.kind() == head.kind());
        if rest.kind().starts_operand() && !is_another && self.differential != Some(rest.start) {
            let message = format!("it is not clear where the argument of `{name}` ends");
            let short = is_operator.then(|| Suggestion::new("end it here", bracketed(start.up_to(*rest))).upgrade());
            return Err(head
                .through(rest.take())
                .ambiguous(message)
                .hint("put the argument in brackets")
                .suggest(short));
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
            return Err(run.up_to(*rest).unsupported("this script is not supported here"));
        }
        let x = match command {
            Command::Defined => self.defined_function(run.before(1), rest)?,
            _ => self.operand(run.before(1), rest)?,
        };
        let at = run.up_to(*rest);
        let unfit = || mixed(at.span(), format!("`{}` does not take {}", run.text(), describe(x.sort())));
        let mut value = match command {
            Command::Defined => x.clone(),
            Command::Diagonal => {
                let index = x.sort().index().filter(|index| index.as_pair().is_none()).ok_or_else(unfit)?;
                let p = self.dummy("p", &Sort::pair(index.clone(), index.clone()));
                let row = p.under(Op::First);
                bind(&p, &(row.with(Op::Eq, &p.under(Op::Second)).under(Op::Indicator) * x.at(&row)))
            }
            _ if !x.sort().is_number() => return Err(unfit()),
            Command::Exp => x.under(Op::Exp),
            _ => x.under(Op::Log),
        };
        if let Some(base) = scripts.lower {
            value = value / apply(Op::Log, [self.term(base)?], base)?;
        } else if let Some(base) = self.unwritten_base(run.before(1)) {
            value = value / Term::int(base).under(Op::Log);
        } else if run.before(1).is("\\log") {
            self.other_bases(run.before(1), &x);
        }
        match scripts.upper {
            Some(upper) => apply(Op::Pow, [value, self.term(upper)?], at),
            None => super::bounded(value, at),
        }
    }

    /// Beside a `\ln`, a `\log` may have another base than `e`.
    fn unwritten_base(&mut self, head: Run) -> Option<i64> {
        (head.is("\\log") && head.callout().lexemes().iter().any(|lexeme| lexeme.text == "\\ln")).then_some(())?;
        let spelled = |name: &str| Suggestion::new(format!("it may be `{name}`"), [Edit::replace(head.span(), name)]);
        let readings = vec![spelled("\\ln").upgrade(), spelled("\\log_{10}"), spelled("\\log_{2}")];
        let doubt = Doubt { span: head.span(), message: "beside `\\ln`, this may have another base".into(), readings };
        [None, Some(10), Some(2)][self.pick("base", doubt)]
    }

    fn nabla<'r>(&mut self, run: Run<'r>, rest: &mut Run<'r>) -> Result<Value> {
        let scripts = rest.scripts()?;
        if scripts.upper.is_some() || scripts.primes > 0 {
            return Err(run
                .up_to(*rest)
                .unsupported("the Hessian is not supported")
                .hint("declare it as a function into matrices"));
        }
        let Some(variable) = scripts.lower else {
            return self.derived_factor(rest, Derive { order: 0, gradient: true });
        };
        let script = variable.part(variable.start - 2..variable.end + 1);
        self.remotely(script, "the gradient of the function, at its argument", [Edit::replace(script.span(), " ")]);
        let body = self.gradient_operand(variable, rest)?;
        self.differentiate(&body, variable, run.up_to(*rest)).map(Value::Term)
    }
}

/// The index sort of the rows, if the sort is that of a square matrix.
pub(crate) fn square_rows(sort: &Sort) -> Option<&Sort> {
    let (rows, columns) = sort.index()?.as_pair()?;
    (rows == columns).then_some(rows)
}
