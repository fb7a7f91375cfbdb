//! An instance as a reader wants it: each value worked out and written in its simplest form.

use proofmark_term::claim::Claim;
use proofmark_term::{Op, Rational, Sort, Term};

use crate::complete::hint;
use crate::exact::Exact;
use crate::machine::code::Code;
use crate::machine::compile::{layers, spine};
use crate::machine::spell::passage;
use crate::machine::{Algebra, Env, Value};
use crate::symbolic::{Expr, Var};
use crate::table::{coordinates, elements, table};
use crate::{Cells, Equation, Example, Model, Outcomes, Row};

type Val = Value<Exact>;

/// Names for the ring's variables.
type Names = Vec<(Var, Term)>;

impl Model {
    /// The values of the claim's variables, ready to print.
    pub fn example(&mut self, claim: &Claim) -> Example {
        let mut instance = self.instance().clone();
        instance.values.retain(|given| claim.variables().any(|var| given.is_for(var)));
        let cumulative = &self.machine.paths.cumulative;
        let weights =
            cumulative.windows(2).map(|pair| &(&pair[1] - &pair[0]) / &cumulative[cumulative.len() - 1]).collect();
        let mut outcomes = Outcomes { probabilities: weights, rows: Vec::new() };
        let (mut equations, mut plain) = (Vec::new(), false);
        for var in claim.variables() {
            let Some(slot) = self.compiler.place(var) else { continue };
            let var = var.substitute_sorts(&instance.sorts());
            self.machine.domain.limit = self.machine.domain.ring.work + self.work;
            let (random, _, entry) = layers(var.sort());
            let columns = if random { self.machine.paths.count() } else { 1 };
            let lines = self.lines(claim, slot, &var, columns);
            plain |= entry.is_linear()
                && *var.sort() != Sort::Int
                && lines.iter().all(|line| matches!(&line.cells, Cells::Values(cells) if cells.iter().all(is_zero)));
            for Row { left, condition, cells } in lines {
                match cells {
                    Cells::Values(mut cells) if !random || cells.len() < columns as usize => {
                        equations.extend(cells.pop().map(|right| Equation { left, right, condition }))
                    }
                    cells => outcomes.rows.push(Row { left, condition, cells }),
                }
            }
        }
        if instance.space.hides_last {
            let cells = self.blocks(&Algebra::Before(self.machine.paths.seen));
            outcomes.rows.insert(0, Row { left: Term::op(Op::Events, []), condition: None, cells });
        }
        let varies = |row: &Row| {
            if let Cells::Values(cells) = &row.cells { Some(cells.iter().any(|cell| *cell != cells[0])) } else { None }
        };
        plain |= outcomes.rows.iter().filter_map(varies).max() == Some(false);
        Example { instance, equations, outcomes: (!outcomes.rows.is_empty()).then_some(outcomes), tosses: None, plain }
    }

    /// One row for a variable; for a sequence, one for each of its first terms and one for the rest.
    fn lines(&mut self, claim: &Claim, slot: usize, var: &Term, columns: u32) -> Vec<Row> {
        let (random, sequence, entry) = layers(var.sort());
        let head = if random { var.at(&Term::outcome()) } else { var.clone() };
        let given = self.instance().values.iter().find(|given| given.is_for(var)).cloned();
        let (listed, written) = given.map_or((0, None), |given| (given.first.len(), given.value));
        let written = written.map(|value| value.substitute_sorts(&self.instance().sorts()));
        if !sequence {
            let row = self.row(claim, (slot, columns), &head, None, Names::new());
            return Vec::from_iter(row.or_else(|| as_written(claim, &head, &written?)));
        }
        let k = fresh(claim, "k", Sort::Int, &[]);
        let recursive = self.machine.slots[slot].recursive;
        let latest =
            if recursive || random || *entry == Sort::Algebra { self.machine.horizon() as usize } else { listed };
        let from = |start: usize| (start > 0).then(|| k.with(Op::Ge, &Term::int(start as i64)));
        let mut start = latest;
        let saved = self.machine.domain.ring.context.clone();
        let rest = self.machine.domain.ring.fresh(true).and_then(|(own, index)| {
            self.machine.domain.ring.assume_order(&(start as i64).into(), &index, false);
            self.row(claim, (slot, columns), &head.at(&k), Some(index), vec![(own, k.clone())])
        });
        self.machine.domain.ring.context = saved;
        if rest.is_none()
            && *entry == Sort::Algebra
            && let Some(rows) = self.by_parity(claim, (slot, columns), &head, &k)
        {
            return rows;
        }
        let formula_only = rest.is_none() && !random;
        let mut rows: Vec<Row> = (0..if formula_only { listed } else { latest + usize::from(rest.is_none()) })
            .filter_map(|place| {
                self.row(
                    claim,
                    (slot, columns),
                    &head.at(&Term::int(place as i64)),
                    Some((place as i64).into()),
                    Names::new(),
                )
            })
            .collect();
        let Some(rest) = rest else {
            rows.extend(
                written.filter(printable).map(|value| verbatim(claim, &head.at(&k), &value.at(&k), from(listed))),
            );
            return rows;
        };
        // The formula takes over the last listed terms that it gives.
        while rows.len() == start
            && rows.last().is_some_and(|last| self.agrees(&last.cells, &rest.cells, &k, start - 1))
        {
            rows.pop();
            start -= 1;
        }
        rows.push(Row { condition: from(start), ..rest });
        rows
    }

    fn agrees(&mut self, listed: &Cells, formula: &Cells, k: &Term, index: usize) -> bool {
        match (listed, formula) {
            (Cells::Blocks(a), Cells::Blocks(b)) => a == b,
            (Cells::Values(a), Cells::Values(b)) => a.iter().zip(b).all(|(a, b)| {
                let equal =
                    || Term::try_op(Op::Eq, [a.clone(), b.substitute(&[(k.clone(), Term::int(index as i64))])]).ok();
                a == b
                    || b.mentions(k)
                        && equal().is_some_and(|equal| self.value(&equal, &[]) == Ok(crate::Quantity::Truth(true)))
            }),
            _ => false,
        }
    }

    /// A function is applied to named arguments.
    fn row(
        &mut self,
        claim: &Claim,
        (slot, columns): (usize, u32),
        left: &Term,
        index: Option<Expr>,
        mut names: Names,
    ) -> Option<Row> {
        let saved = self.machine.domain.ring.context.clone();
        let mut left = left.clone();
        let mut values: Option<Vec<Val>> =
            (0..columns).map(|outcome| self.machine.entry((slot, outcome), index.clone()).ok()).collect();
        while let Some((from, _)) = left.sort().as_function().filter(|(from, _)| from.is_euclidean()) {
            let x = fresh(claim, hint(from), from.clone(), &left.free_vars());
            let generic = self.machine.domain.generic(&self.compiler.shape(from)).ok();
            names.extend(generic.iter().flat_map(|(vars, _)| vars.iter().copied().zip(coordinates(&x))));
            let apply = Code::Op { op: Op::Apply, args: vec![Code::Bound(1), Code::Bound(0)], sizes: [0; 3] };
            let mut at =
                |f: Val, argument: &Val| self.machine.eval(&apply, &Env::EMPTY.with(f).with(argument.clone())).ok();
            values = values
                .zip(generic)
                .and_then(|(values, (_, argument))| values.into_iter().map(|f| at(f, &argument)).collect());
            left = left.at(&x);
        }
        self.machine.domain.ring.context = saved;
        let values = values?;
        let cells = if let Value::Algebra(algebra) = &values[0] {
            self.blocks(algebra)
        } else {
            Cells::Values(values.iter().map(|value| self.written(value, left.sort(), &names)).collect::<Option<_>>()?)
        };
        Some(Row { left, condition: None, cells })
    }

    fn blocks(&self, algebra: &Algebra) -> Cells {
        let mut blocks: Vec<Vec<usize>> = Vec::new();
        for outcome in 0..self.machine.paths.count() {
            let block = self.machine.paths.block(algebra, outcome).0;
            blocks.resize(blocks.len().max(block + 1), Vec::new());
            blocks[block].push(outcome as usize);
        }
        Cells::Blocks(blocks)
    }

    /// The rows of a sequence at its even and at its odd indices.
    fn by_parity(&mut self, claim: &Claim, place: (usize, u32), head: &Term, k: &Term) -> Option<Vec<Row>> {
        let saved = self.machine.domain.ring.context.clone();
        let rows = self.machine.domain.ring.fresh(true).and_then(|(own, half)| {
            self.machine.domain.ring.assume_order(&Expr::ZERO, &half, false);
            let row = |odd: i64| {
                let index = self.machine.domain.ring.plus(&half.scale(&2.into()), odd);
                let left = head.at(&tidy(&(Term::int(2) * k + Term::int(odd))));
                self.row(claim, place, &left, Some(index), vec![(own, k.clone())])
            };
            (0..2).map(row).collect()
        });
        self.machine.domain.ring.context = saved;
        rows
    }

    fn written(&mut self, value: &Val, sort: &Sort, names: &Names) -> Option<Term> {
        match (value, sort) {
            (Value::Number(number), _) => self.machine.domain.ring.to_term(number, names, &mut 40),
            (Value::Point(index), _) => elements(sort).into_iter().nth(*index as usize),
            (Value::Truth(truth), _) => Some(Term::truth(*truth)),
            (Value::Table(entries), Sort::Function(index, entry)) => {
                let mut terms = entries
                    .iter()
                    .map(|value| self.written(value, entry, names))
                    .collect::<Option<Vec<_>>>()?
                    .into_iter();
                Some(table(index, &mut |_| terms.next().unwrap_or(Term::int(0))))
            }
            _ => None,
        }
    }
}

/// A variable with a name that the claim does not declare.
pub fn fresh(claim: &Claim, wish: &str, sort: Sort, others: &[Term]) -> Term {
    let spare: &[&str] = if sort == Sort::Int { &["j", "l", "i"] } else { &["u", "v", "w", "y"] };
    let vars = || claim.declarations.iter().map(|declared| &declared.var).chain(others);
    let mut names = [wish]
        .into_iter()
        .chain(spare.iter().copied())
        .map(String::from)
        .chain((1..).map(|primes| wish.to_owned() + &"'".repeat(primes)));
    Term::var(
        names.find(|name| vars().all(|var| var.as_var().is_none_or(|own| **own != **name))).unwrap_or_default(),
        sort,
    )
}

/// A value that is not a sequence, as the instance has it. One that reads the time at which a clock passes its argument
/// is shown between two ticks.
fn as_written(claim: &Claim, left: &Term, right: &Term) -> Option<Row> {
    let mut row = verbatim(claim, left, right, None);
    let (Cells::Values(cells), k) = (&mut row.cells, fresh(claim, "k", Sort::Int, &[])) else { return None };
    cells[0] = cells[0].rewrite(&mut |part, _| {
        let (_, arguments) = spine(part);
        let [clock, level] = arguments[..] else { return None };
        let is_passage = level.sort().is_number() && *clock.sort() == Sort::function(Sort::Int, Sort::Real);
        (is_passage && part.depth() == 0 && *part == passage(clock, level)).then_some(())?;
        let before_next = level.with(Op::Lt, &clock.at(&(&k + Term::int(1))));
        row.condition = Some(clock.at(&k).with(Op::Le, level).with(Op::And, &before_next));
        Some(k.clone())
    });
    printable(&cells[0]).then_some(row)
}

/// A value as the instance has it, where it has no simpler form.
fn verbatim(claim: &Claim, left: &Term, right: &Term, condition: Option<Term>) -> Row {
    match left.sort().as_function().filter(|(from, _)| from.is_euclidean()) {
        Some((from, _)) => {
            let x = fresh(claim, hint(from), from.clone(), &left.free_vars());
            verbatim(claim, &left.at(&x), &right.at(&x), condition)
        }
        None => Row { left: left.clone(), condition, cells: Cells::Values(vec![tidy(right)]) },
    }
}

/// The term without the zeros and ones that a family leaves in it, and with `(k - 1) + 2` as `k + 1`.
fn tidy(term: &Term) -> Term {
    let Some((op, args)) = term.as_op() else { return term.clone() };
    let is = |term: &Term, value: i64| *term == Term::int(value);
    let args: Vec<Term> = args.iter().map(tidy).collect();
    let short = match (op, &args[..]) {
        (Op::Add | Op::Sub, [x, zero]) | (Op::Add, [zero, x]) if is_zero(zero) => Some(x.clone()),
        (Op::Mul, [x, one] | [one, x]) if is(one, 1) => Some(x.clone()),
        (Op::Mul, [x, minus] | [minus, x]) if is(minus, -1) => Some(-x),
        (Op::Mul, [zero, _] | [_, zero]) if is(zero, 0) && term.sort().is_number() => Some(zero.clone()),
        (Op::Add, [before, added])
            if let (Some([k, less]), Some(added)) = (before.args_of(Op::Sub), added.as_number())
                && let Some(shift) = less.as_number().map(|less| added - less).filter(|shift| !shift.is_negative()) =>
        {
            Some(tidy(&(k + Term::number(shift))))
        }
        _ => None,
    };
    short.or_else(|| Term::try_op(op, args).ok()).unwrap_or_else(|| term.clone())
}

/// Whether a term has none of the search's own names.
fn printable(term: &Term) -> bool {
    term.free_vars().iter().all(|var| var.as_var().is_some_and(|name| !name.starts_with('#')))
}

fn is_zero(term: &Term) -> bool {
    match term.kind() {
        proofmark_term::Kind::Number(value) => *value == Rational::ZERO,
        proofmark_term::Kind::Op(Op::Tuple, entries) => entries.iter().all(is_zero),
        proofmark_term::Kind::Lambda(_, body) => is_zero(spine(body).0),
        _ => false,
    }
}
