//! Writes terms as SMT-LIB. An element of a finite sort is its number, and a vector is one symbol a coordinate.

use proofmark_term::{Kind, Op, Sort, Term};

use super::expand::{constant, elements, outcomes, spell_out, spell_out_chance};

/// The most subterms that one script may have.
const MAX_WORK: usize = 50_000;

#[derive(Default)]
pub struct Writer {
    /// Whether to read probability on the four outcomes of the special case.
    four_outcomes: bool,
    /// Declarations, and what is asserted of auxiliary symbols.
    preface: Vec<String>,
    /// A variable with its finite arguments, or a root. Its symbol is named after its position here.
    symbols: Vec<Vec<Term>>,
    bound: Vec<Term>,
    work: usize,
}

fn call(name: &str, args: &[String]) -> String {
    if args.is_empty() { name.to_owned() } else { format!("({name} {})", args.join(" ")) }
}

fn sort_name(sort: &Sort) -> Option<&'static str> {
    match sort {
        Sort::Bool => Some("Bool"),
        Sort::Real => Some("Real"),
        Sort::Int | Sort::Fin(_) => Some("Int"),
        _ => None,
    }
}

fn numeral(text: &str, sort: &Sort) -> String {
    match (text.strip_prefix('-'), text.split_once('/')) {
        (Some(size), _) => format!("(- {})", numeral(size, sort)),
        (None, Some((above, below))) => format!("(/ {above}.0 {below}.0)"),
        (None, None) if *sort == Sort::Real => format!("{text}.0"),
        (None, None) => text.to_owned(),
    }
}

impl Writer {
    pub fn new(four_outcomes: bool) -> Writer {
        Writer { four_outcomes, ..Writer::default() }
    }

    pub fn deny(mut self, statement: &Term) -> Option<String> {
        let denied = self.write(&!statement, &Sort::Bool)?;
        self.preface.push(format!("(assert {denied})\n(check-sat)\n"));
        Some(self.preface.join("\n"))
    }

    /// The term as a value of `sort`, which its own sort fits.
    fn write(&mut self, term: &Term, sort: &Sort) -> Option<String> {
        self.work = Some(self.work + 1).filter(|work| *work < MAX_WORK)?;
        if let Some(value) = constant(term) {
            return Some(numeral(&value.to_string(), sort));
        }
        if let Some(spelled) = spell_out(term).or_else(|| spell_out_chance(term).filter(|_| self.four_outcomes)) {
            return self.write(&spelled, sort);
        }
        let text = match term.kind() {
            Kind::Number(value) => return Some(numeral(&value.to_string(), sort)),
            Kind::Element(index) => index.to_string(),
            Kind::Var(_) | Kind::Op(Op::Apply, _) => self.application(term)?,
            Kind::Op(op, args) => self.operation(term, *op, args)?,
            Kind::Bound(_) | Kind::Lambda(..) => return None,
        };
        Some(if term.sort() == sort { text } else { call("to_real", &[text]) })
    }

    fn write_all(&mut self, terms: &[Term], sort: &Sort) -> Option<Vec<String>> {
        terms.iter().map(|term| self.write(term, sort)).collect()
    }

    fn operation(&mut self, term: &Term, op: Op, args: &[Term]) -> Option<String> {
        use Op::*;
        let sort = term.sort();
        let name = match (op, args) {
            (And, []) => "true",
            (Or, []) => "false",
            (And | Or | Add | Mul | Min | Max, [only]) => return self.write(only, sort),
            (Min | Max, [first, rest @ ..]) => {
                let (first, rest) = (self.write(first, sort)?, self.write(&Term::op(op, rest), sort)?);
                let relation = if op == Min { "<=" } else { ">=" };
                return Some(format!("(let ((a {first}) (b {rest})) (ite ({relation} a b) a b))"));
            }
            (If, [condition, branches @ ..]) => {
                let condition = self.write(condition, &Sort::Bool)?;
                return Some(format!("(ite {condition} {})", self.write_all(branches, sort)?.join(" ")));
            }
            (Floor, [x]) => return Some(call("to_int", &[self.write(x, &Sort::Real)?])),
            (Sqrt, [x]) => return self.root(term, x),
            (Forall | Exists, [body]) => return self.quantifier(op, body),
            (Eq, [a, b]) if a.sort().as_pair().is_some() => {
                let both = [First, Second].map(|half| a.under(half).with(Eq, &b.under(half)));
                return self.write(&Term::op(And, both), sort);
            }
            (Eq, _) => "=",
            (Le, _) => "<=",
            (Lt, _) => "<",
            (Ge, _) => ">=",
            (Gt, _) => ">",
            (Not, _) => "not",
            (And, _) => "and",
            (Or, _) => "or",
            (Implies, _) => "=>",
            (Add, _) => "+",
            (Sub | Neg, _) => "-",
            (Mul, _) => "*",
            (Div, _) => "/",
            _ => return None,
        };
        let of_args = match (op, args) {
            (Eq | Le | Lt | Ge | Gt, [a, b]) => a.sort().join(b.sort())?,
            _ => sort.clone(),
        };
        sort_name(&of_args)?;
        Some(call(name, &self.write_all(args, &of_args)?))
    }

    fn quantifier(&mut self, op: Op, body: &Term) -> Option<String> {
        let name = format!("q{}", self.bound.len());
        let sort = sort_name(body.domain())?;
        let var = Term::var(name.as_str(), body.domain().clone());
        self.bound.push(var.clone());
        let body = self.write(&body.at(&var), &Sort::Bool);
        self.bound.pop();
        Some(format!("({} (({name} {sort})) {})", if op == Op::Forall { "forall" } else { "exists" }, body?))
    }

    /// The symbol for this key, and whether it is new.
    fn symbol(&mut self, key: Vec<Term>) -> (String, bool) {
        let known = self.symbols.iter().position(|known| *known == key);
        let name = format!("s{}", known.unwrap_or(self.symbols.len()));
        self.symbols.extend(known.is_none().then_some(key));
        (name, known.is_none())
    }

    fn root(&mut self, root: &Term, x: &Term) -> Option<String> {
        if self.bound.iter().any(|var| x.mentions(var)) {
            return None;
        }
        let x = self.write(x, &Sort::Real)?;
        let (name, new) = self.symbol(vec![root.clone()]);
        if new {
            self.preface.push(format!("(declare-const {name} Real)"));
            self.preface.push(format!("(assert (=> (>= {x} 0.0) (and (>= {name} 0.0) (= (* {name} {name}) {x}))))"));
        }
        Some(name)
    }

    /// A variable applied to all its arguments.
    fn application(&mut self, term: &Term) -> Option<String> {
        if self.bound.contains(term) {
            return term.as_var().map(ToString::to_string);
        }
        let (mut head, mut args) = (term, Vec::new());
        while let Some([f, x]) = head.args_of(Op::Apply) {
            head = f;
            args.insert(0, (x, f.domain()));
        }
        head.as_var()?;
        let (mut key, mut written, mut sorts) = (vec![head.clone()], Vec::new(), Vec::new());
        for (position, (arg, sort)) in args.iter().enumerate() {
            if outcomes().contains(arg) || elements(sort).is_some_and(|all| all.contains(arg)) {
                key.push((*arg).clone());
            } else if let Some(cases) = elements(sort) {
                let case = |element: &Term| {
                    let each = args.iter().enumerate().map(|(at, (arg, _))| if at == position { element } else { arg });
                    each.fold(head.clone(), |f, x| f.at(x))
                };
                return self.by_cases(arg, &cases, case, term.sort());
            } else if let Some(index) = sort.index() {
                written.extend(
                    self.write_all(&elements(index)?.iter().map(|i| arg.at(i)).collect::<Vec<_>>(), &Sort::Real)?,
                );
                sorts.resize(written.len(), "Real");
            } else {
                sorts.push(sort_name(sort)?);
                written.push(self.write(arg, sort)?);
            }
        }
        let result = sort_name(term.sort())?;
        let (name, new) = self.symbol(key);
        if new {
            self.preface.push(format!("(declare-fun {name} ({}) {result})", sorts.join(" ")));
        }
        let value = call(&name, &written);
        Some(if let Sort::Fin(size) = term.sort() { format!("(mod {value} {size})") } else { value })
    }

    fn by_cases(&mut self, arg: &Term, cases: &[Term], case: impl Fn(&Term) -> Term, sort: &Sort) -> Option<String> {
        let (last, others) = cases.split_last()?;
        others.iter().try_fold(self.write(&case(last), sort)?, |rest, element| {
            let condition = self.write(&arg.with(Op::Eq, element), &Sort::Bool)?;
            Some(format!("(ite {condition} {} {rest})", self.write(&case(element), sort)?))
        })
    }
}
