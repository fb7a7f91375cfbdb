//! Writes out the values of a model or counterexample, as plain text or as LaTeX.

mod failure;
mod shown;
mod trim;

use proofmark_model::{Cells, Example, Point, Quantity, Sides, Tosses};
use proofmark_read::print;
use proofmark_term::claim::Claim;
use proofmark_term::{Op, Sort, Term, proof};

use crate::Value;
pub use failure::conclusion;
pub use shown::{Shown, stated_model};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Notation {
    Text,
    Latex,
}

fn list(items: impl IntoIterator<Item = String>) -> String {
    items.into_iter().collect::<Vec<_>>().join(", ")
}

/// `x = 1, y = 2` on one line if that is short, and otherwise one value a line.
pub fn equations(values: &[Value]) -> String {
    let each: Vec<String> = values.iter().map(|Value { name, value }| format!("{name} = {value}")).collect();
    let line = each.join(", ");
    if line.chars().count() <= 72 && !line.contains(" for ") && !line.contains("outcomes") {
        format!(" {line}")
    } else {
        format!("\n  {}", each.join("\n  "))
    }
}

impl Notation {
    pub fn pick<T>(self, text: T, latex: T) -> T {
        if self == Notation::Text { text } else { latex }
    }

    pub fn term(self, term: &Term) -> String {
        self.pick::<fn(&Term) -> String>(print::text, print::latex)(term)
    }

    /// A formula as it stands in a sentence.
    fn inline(self, formula: String) -> String {
        if self == Notation::Text { formula } else { format!("${formula}$") }
    }

    /// A vector with one coordinate is written as that number, and its coordinate as the vector.
    fn value(self, term: &Term) -> String {
        let term = if let Some([only]) = term.args_of(Op::Tuple) { only } else { term };
        self.term(&term.rewrite(&mut |part, _| {
            let vector = &part.args_of(Op::Apply)?[0];
            (vector.sort().index() == Some(&Sort::Fin(1)))
                .then_some(Term::var(vector.as_var()?.clone(), part.sort().clone()))
        }))
    }

    /// What a random quantity is at each outcome in turn.
    fn by_outcome(self, cells: Vec<String>) -> String {
        if cells.iter().all(|cell| *cell == cells[0]) {
            return list(cells.into_iter().take(1));
        }
        let words = format!(" at the {} outcomes", cells.len());
        list(cells) + &self.pick(words.clone(), format!(r"\text{{{words}}}"))
    }

    fn on_condition(self, value: String, condition: Option<&Term>) -> String {
        let word = self.pick(" for ", r"\text{ for }");
        condition.map_or(value.clone(), |condition| format!("{value}{word}{}", self.term(condition)))
    }

    fn size(self, sort: &Sort, size: impl ToString) -> Value {
        Value { name: self.term(&Term::cardinality(sort)), value: size.to_string() }
    }

    fn tosses(self, Tosses { signs, algebras }: &Tosses) -> Vec<Value> {
        let sign = |time: Term| self.term(&signs.at(&time));
        let (sigma, dots) = self.pick(("σ", "…"), (r"\sigma", r"\dots"));
        let words = "independent signs, each 1 or -1 with probability 1/2";
        let name = list([sign(Term::int(0)), sign(Term::int(1)), dots.to_owned()]);
        let law = Value { name, value: self.pick(words.to_owned(), format!(r"\text{{{words}}}")) };
        let generated = |(algebra, time): &(Term, Term)| {
            let earlier = self.pick("the signs before ", r"\text{the signs before }");
            Value { name: self.term(algebra), value: format!("{sigma}({earlier}{})", sign(time.clone())) }
        };
        [law].into_iter().chain(algebras.iter().map(generated)).collect()
    }

    pub fn example(self, claim: &Claim, example: &Example) -> Vec<Value> {
        let sizes = example.instance.sizes.iter().filter(|(name, _)| claim.index_sorts.contains(name));
        let mut values: Vec<Value> = sizes.map(|(name, size)| self.size(&Sort::Index(name.clone()), size)).collect();
        values.extend(example.tosses.iter().flat_map(|tosses| self.tosses(tosses)));
        values.extend(example.equations.iter().map(|equation| Value {
            name: self.term(&equation.left),
            value: self.on_condition(self.value(&equation.right), equation.condition.as_ref()),
        }));
        let Some(outcomes) = &example.outcomes else { return values };
        let probabilities = list(outcomes.probabilities.iter().map(|chance| self.term(&Term::number(chance.clone()))));
        let name = self.pick("probabilities of the outcomes", r"\text{probabilities of the outcomes}").to_owned();
        values.extend((outcomes.probabilities.len() > 1).then_some(Value { name, value: probabilities }));
        for row in &outcomes.rows {
            let value = match &row.cells {
                Cells::Values(cells) => self.by_outcome(cells.iter().map(|cell| self.value(cell)).collect()),
                Cells::Blocks(blocks) => {
                    let (sigma, open, close) = self.pick(("σ", "{", "}"), (r"\sigma", r"\{", r"\}"));
                    let block = |block: &Vec<usize>| {
                        format!("{open}{}{close}", list(block.iter().map(|at| (at + 1).to_string())))
                    };
                    format!("{sigma}({})", list(blocks.iter().map(block)))
                }
            };
            values.push(Value { name: self.term(&row.left), value: self.on_condition(value, row.condition.as_ref()) });
        }
        values
    }

    /// The values that a claim's own `Counterexample:` sentence gives.
    pub fn stated_example(self, example: &proof::Example) -> Vec<Value> {
        let sizes = example.sorts.iter().map(|(name, sort)| match sort {
            Sort::Fin(size) => self.size(&Sort::Index(name.clone()), size),
            _ => self.size(&Sort::Index(name.clone()), self.term(&Term::cardinality(sort))),
        });
        let bindings = example.bindings.iter().map(|binding| {
            let (mut left, mut right) =
                (Term::var(binding.name.clone(), binding.value.sort().clone()), binding.value.clone());
            while right.sort().as_function().is_some() && right.sort().index().is_none() {
                let argument = right.fresh_argument(std::slice::from_ref(&left));
                (left, right) = (left.at(&argument), right.at(&argument));
            }
            Value { name: self.term(&left), value: self.value(&right) }
        });
        sizes.chain(bindings).collect()
    }

    /// The values of a statement's own bound variables, and the outcome.
    pub fn point(self, point: &Point) -> Vec<Value> {
        let bound = point.at.iter().map(|(var, value)| Value { name: self.term(var), value: self.quantity(value) });
        let name = self.pick("the outcome", r"\text{the outcome}");
        bound
            .chain(point.outcome.map(|outcome| Value { name: name.to_owned(), value: (outcome + 1).to_string() }))
            .collect()
    }

    pub fn sides(self, sides: &Sides) -> String {
        let relation = match sides.relation {
            Op::Le => self.pick("≤", r"\le"),
            Op::Ge => self.pick("≥", r"\ge"),
            Op::Ne => self.pick("≠", r"\ne"),
            Op::Lt => "<",
            Op::Gt => ">",
            _ => "=",
        };
        format!("{} {relation} {}", self.quantity(&sides.left), self.quantity(&sides.right))
    }

    /// A short fraction as it is, and any other number by its leading digits.
    fn decimals(self, quantity: &Quantity) -> String {
        match quantity {
            Quantity::Table(entries) if entries.len() == 1 => self.decimals(&entries[0]),
            _ => quantity.to_string().replace('≈', self.pick("≈ ", r"{\approx}\,")),
        }
    }

    /// An irrational number is given in closed form where it has one, with its decimals after it.
    fn quantity(self, quantity: &Quantity) -> String {
        let number = match quantity {
            Quantity::Number(number) => number,
            Quantity::Table(entries) if entries.len() == 1 => return self.quantity(&entries[0]),
            Quantity::Table(entries) => return format!("({})", list(entries.iter().map(|entry| self.quantity(entry)))),
            _ => return quantity.to_string(),
        };
        let decimals = self.decimals(quantity);
        let exact =
            (number.low == number.high).then(|| Term::number(number.low.clone())).or_else(|| number.exact.clone());
        match exact {
            Some(exact) if exact.as_number().is_some_and(|value| value.bits() <= 200) => self.term(&exact),
            Some(exact) if exact.as_number().is_none() => {
                format!("{}{}({decimals})", self.term(&exact), self.pick(" ", r"\ "))
            }
            _ => decimals,
        }
    }
}
