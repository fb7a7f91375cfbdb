//! A counterexample without what plays no part in it. Only what is shown changes: the verdict is that of the whole.

use proofmark_model::{Cells, Example, Outcomes, Row, Space};
use proofmark_term::claim::Claim;
use proofmark_term::{Name, Op, Rational, Sort, Term};

/// How many terms of a sequence are shown beyond those that start its recursion.
const TERMS_BEYOND_THE_START: i64 = 2;

pub struct Trimmed {
    pub example: Example,
    /// For each outcome of the whole example, the one that is shown in its place. Empty if nothing shown is random.
    outcomes: Vec<usize>,
}

impl Trimmed {
    /// `broken` is the step that fails, or the term that has no value.
    pub fn new(claim: &Claim, broken: &Term, whole: &Example) -> Trimmed {
        let (mut example, broken) = (whole.clone(), claim.unfold(broken));
        let idle = idle_names(claim, &broken, whole);
        example.equations.retain(|equation| !is_named(&equation.left, &idle));
        let Some(mut table) = example.outcomes.take() else { return Trimmed { example, outcomes: Vec::new() } };
        table.rows.retain(|row| !is_named(&row.left, &idle));
        let mut outcomes: Vec<usize> = (0..table.probabilities.len()).collect();
        if shows_all_randomness(claim, whole) {
            let varies =
                |row: &Row| matches!(&row.cells, Cells::Values(cells) if cells.iter().any(|cell| *cell != cells[0]));
            let is_random = table.rows.iter().any(varies);
            let matters = |algebra: &Term| {
                is_about_algebra(&broken, algebra, is_random) || (is_random && is_conditioned_on(claim, algebra))
            };
            table.rows.retain(|row| matches!(row.cells, Cells::Values(_)) || matters(head(&row.left)));
            outcomes = merge_alike(&mut table);
        }
        table.rows.retain(|row| !follows_from_recursion(row, &example));
        if table.probabilities.len() == 1 {
            outcomes.clear();
        }
        example.outcomes = Some(table);
        Trimmed { example, outcomes }
    }

    /// The outcome that is shown for one of the whole example, if there is more than one.
    pub fn outcome(&self, original: Option<usize>) -> Option<usize> {
        self.outcomes.get(original?).copied()
    }
}

/// `X` for `X_k(ω)`.
pub fn head(term: &Term) -> &Term {
    term.args_of(Op::Apply).map_or(term, |applied| head(&applied[0]))
}

fn is_named(left: &Term, names: &[Name]) -> bool {
    head(left).as_var().is_some_and(|name| names.contains(name))
}

fn names_in(term: &Term) -> Vec<Name> {
    term.free_vars().iter().filter(|var| **var != Term::outcome()).filter_map(|var| var.as_var().cloned()).collect()
}

/// The variables that neither a chain of hypotheses nor the formula of a value ties to the broken term.
fn idle_names(claim: &Claim, broken: &Term, example: &Example) -> Vec<Name> {
    let hypotheses = claim.hypotheses.iter().map(|hypothesis| names_in(&claim.unfold(&hypothesis.term)));
    let formulas = example.equations.iter().map(|it| [names_in(head(&it.left)), names_in(&it.right)].concat());
    let mut ties: Vec<Vec<Name>> = hypotheses.chain(formulas).collect();
    let mut tied = names_in(broken);
    while let Some(tie) = ties.iter().position(|names| names.iter().any(|name| tied.contains(name))) {
        tied.extend(ties.swap_remove(tie));
    }
    claim.variables().filter_map(Term::as_var).filter(|name| !tied.contains(name)).cloned().collect()
}

/// Whether the rows tell all that depends on the outcome. They do not if a value is given as a formula in the draws,
/// or not at all, or if some sets of outcomes are no events.
fn shows_all_randomness(claim: &Claim, example: &Example) -> bool {
    let rows = || example.outcomes.iter().flat_map(|outcomes| &outcomes.rows).map(|row| &row.left);
    let shown: Vec<&Term> = rows().chain(example.equations.iter().map(|equation| &equation.left)).map(head).collect();
    claim.variables().all(|var| shown.iter().any(|left| left.as_var() == var.as_var()))
        && rows().all(|left| left.args_of(Op::Events).is_none())
        && example.equations.iter().all(|equation| !equation.right.mentions(&Space::noise()))
}

fn has_part(term: &Term, test: &impl Fn(&Term) -> bool) -> bool {
    test(term) || term.children().iter().any(|child| has_part(child, test))
}

/// Where nothing is random, every σ-algebra gives the same means, and only a statement about σ-algebras tells them apart.
fn is_about_algebra(broken: &Term, algebra: &Term, is_random: bool) -> bool {
    let compares = |part: &Term| {
        matches!(part.as_op(), Some((Op::SubAlgebra | Op::Filtration, _)))
            || part.args_of(Op::Eq).is_some_and(|sides| *sides[0].sort() == Sort::Algebra)
    };
    broken.mentions(algebra) && (is_random || has_part(broken, &compares))
}

/// Hypotheses that only ask for measurability are met by taking all events, so they give no reason to show a σ-algebra.
fn is_conditioned_on(claim: &Claim, algebra: &Term) -> bool {
    let uses = |part: &Term| matches!(part.as_op(), Some((Op::Conditional | Op::Not, _))) && part.mentions(algebra);
    claim.hypotheses.iter().any(|hypothesis| has_part(&claim.unfold(&hypothesis.term), &uses))
}

/// Joins the outcomes that no row tells apart, and gives the new number of each.
fn merge_alike(table: &mut Outcomes) -> Vec<usize> {
    let alike = |a: usize, b: usize| {
        table.rows.iter().all(|row| match &row.cells {
            Cells::Values(cells) => cells.get(a) == cells.get(b),
            Cells::Blocks(blocks) => blocks.iter().all(|block| block.contains(&a) == block.contains(&b)),
        })
    };
    let (mut kept, mut numbers, mut probabilities) = (Vec::new(), Vec::new(), Vec::<Rational>::new());
    for (outcome, probability) in table.probabilities.iter().enumerate() {
        let number = kept.iter().position(|&first| alike(first, outcome)).unwrap_or_else(|| {
            kept.push(outcome);
            probabilities.push(Rational::ZERO);
            kept.len() - 1
        });
        probabilities[number] = &probabilities[number] + probability;
        numbers.push(number);
    }
    for row in &mut table.rows {
        match &mut row.cells {
            Cells::Values(cells) => *cells = kept.iter().map(|&outcome| cells[outcome].clone()).collect(),
            Cells::Blocks(blocks) => {
                for block in blocks {
                    *block = (0..kept.len()).filter(|&number| block.contains(&kept[number])).collect();
                }
            }
        }
    }
    table.probabilities = probabilities;
    numbers
}

/// Whether the row is a late term of a sequence whose recursion is shown, as `X_5` is beside `X_k = … for k ≥ 1`.
fn follows_from_recursion(row: &Row, example: &Example) -> bool {
    let number = |term: &Term| term.as_number()?.to_i64();
    let index = row.left.args_of(Op::Apply).and_then(|applied| number(&applied[1]));
    let recursion = example.equations.iter().find(|equation| head(&equation.left) == head(&row.left));
    let start = recursion.and_then(|equation| number(&equation.condition.as_ref()?.args_of(Op::Ge)?[1]));
    index.zip(start).is_some_and(|(index, start)| index >= start + TERMS_BEYOND_THE_START)
}
