//! Finds the sort of a variable that is bound without one, as in `\sum_a` or "for all $k \ge 1$", from its uses.

use proofmark_term::{Op, Sort, Term};

use super::arguments::slots;
use super::clues::{Mention, formulas};
use super::names::{expect_name, name_of};
use super::{Elaborator, Run};
use crate::Suggestion;
use crate::error::Result;
use crate::syntax::{Bracket, Command, Kind};

pub(super) struct Evidence {
    pub sort: Sort,
    /// The domain of the function that takes it.
    pub domain: Option<Term>,
}

impl Elaborator<'_> {
    /// The first use of the name as an index, or else as any argument.
    pub(super) fn evidence(&mut self, variable: Run, bodies: &[Run]) -> Result<Option<Evidence>> {
        let name = expect_name(variable)?;
        let is_it = |run: &Run| name_of(*run).is_some_and(|found| found == name);
        let holds_it = |run: Run| {
            run.outermost().any(|(at, _)| {
                is_it(&run.from(at).before(variable.len()))
                    && !matches!(run.kind_at(at + variable.len()), Kind::Under | Kind::Prime)
            })
        };
        let natural = || Evidence { sort: Sort::Int, domain: Some(super::define::natural()) };
        let (mut weak, mut shifted) = (None, false);
        for body in bodies {
            self.spend(body.len() / 8, *body)?;
            for (at, lexeme) in body.lexemes().iter().enumerate() {
                let mut rest = body.from(at + 1);
                match lexeme.kind {
                    Kind::Command(Command::Sum | Command::Product | Command::Max | Command::Min) => {
                        let scripts = rest.scripts()?;
                        let first =
                            scripts.lower.and_then(|lower| lower.cut(|lexeme| lexeme.kind == Kind::Relation(Op::Eq)));
                        if scripts.upper.is_some_and(holds_it) || first.is_some_and(|(_, first)| holds_it(first)) {
                            return Ok(Some(natural()));
                        }
                    }
                    Kind::Relation(Op::Eq | Op::Ne) if at > 0 => {
                        let (left, right) = (body.from(at - 1).before(1), rest.before(1));
                        let other = if is_it(&left) { Some(right) } else { is_it(&right).then_some(left) };
                        if let Some(sort) =
                            other.and_then(|other| self.names.sort_of(other)).filter(|sort| sort.is_finite())
                        {
                            weak = weak.or(Some(Evidence { sort: sort.clone(), domain: None }));
                        }
                    }
                    Kind::Bang if at > 0 && is_it(&body.from(at - 1).before(1)) => return Ok(Some(natural())),
                    Kind::Name => {
                        let scripts = rest.scripts()?;
                        let letter = lexeme.text.strip_prefix("\\dot{").and_then(|inner| inner.strip_suffix('}'));
                        let found =
                            self.names.resolve(&lexeme.text, scripts).or_else(|| self.names.resolve(letter?, scripts));
                        let Some((symbol, mut scripts)) =
                            found.filter(|(symbol, _)| symbol.value.sort().as_function().is_some())
                        else {
                            continue;
                        };
                        let sort = symbol.value.sort();
                        let arguments = self.names.arguments(sort, &mut scripts, &mut rest);
                        let (slots, mut runs) = (slots(sort), arguments.runs);
                        // An operator needs no brackets, as in `T v`.
                        if runs.is_empty() && !sort.is_euclidean() && slots[0].index().is_some() {
                            runs.extend(Some(rest.before(variable.len())).filter(is_it));
                        }
                        let fits = |order: &&Vec<usize>| {
                            order.iter().zip(&slots).all(|(at, slot)| {
                                is_it(&runs[*at]) || self.names.sort_of(runs[*at]).is_none_or(|sort| sort.fits(slot))
                            })
                        };
                        // Of the orders that fit, the first that puts the most letters in sets of their name.
                        let misplaced = |order: &&Vec<usize>| {
                            order.iter().zip(&slots).filter(|(at, slot)| !is_named_after(runs[**at], slot)).count()
                        };
                        if let Some(order) = arguments.orders.iter().filter(fits).min_by_key(misplaced) {
                            runs = order.iter().map(|at| runs[*at]).collect();
                        }
                        let further =
                            rest.group(Bracket::Round).or_else(|| rest.eat(Kind::Under).then(|| rest.take().inside()));
                        runs.extend(
                            further
                                .into_iter()
                                .flat_map(|list| list.split(Kind::Comma))
                                .take(slots.len().saturating_sub(runs.len()))
                                .filter(|run| run.len() <= variable.len()),
                        );
                        for (position, (run, slot)) in runs.iter().zip(slots).enumerate() {
                            if is_it(run) || (*slot == Sort::Int && holds_it(*run)) {
                                let domain = self.names.domain(&symbol.value).get(position).cloned().flatten();
                                let found = Evidence {
                                    sort: slot.clone(),
                                    domain: domain.filter(|domain| domain.domain() == slot),
                                };
                                // `u_{k+1}` of a sequence from 1 does not keep `k` from 0.
                                let late =
                                    found.domain.as_ref().is_some_and(|domain| *domain != super::define::natural());
                                if late && *slot == Sort::Int && run.has(Kind::Plus) && !run.has(Kind::Minus) {
                                    shifted = true;
                                } else if slot.is_countable() {
                                    return Ok(Some(found));
                                } else {
                                    weak = weak.or(Some(found));
                                }
                            }
                        }
                    }
                    _ => {}
                }
            }
        }
        Ok(shifted.then(natural).or(weak))
    }

    /// A number of which no use tells more is real. In an equation among integers, as `n = 2 q`, it may be one of them.
    pub(super) fn number_sort(&mut self, name: Run, bodies: &[Run]) -> Sort {
        let is_among_integers = |formula: Run| {
            let others = Mention::all(formula);
            let sorts: Vec<&Sort> = others.filter_map(|it| self.names.sort_of(it.name.before(1))).collect();
            formula.mentions(name.text())
                && formula.find(|it| matches!(it.kind, Kind::Relation(Op::Eq | Op::Ne))).is_some()
                && !sorts.is_empty()
                && sorts.iter().all(|sort| **sort == Sort::Int)
        };
        let is_open = !self.in_proof && bodies.iter().flat_map(|body| formulas(*body)).any(is_among_integers);
        let readings = [("a real number", 'R'), ("an integer", 'Z')].map(|(noun, set)| {
            Suggestion::new(format!("it may be {noun}: write `{} \\in \\mathbb{{{set}}}`", name.latex()), [])
        });
        let message = "this stands among integers, but nothing says that it is one";
        if is_open && self.takes_second("among integers", name, message, readings) { Sort::Int } else { Sort::Real }
    }
}

/// As `s'` is after `S`, and `a` after `\mathcal{A}`.
pub(super) fn is_named_after(element: Run, set: &Sort) -> bool {
    matches!(set, Sort::Index(name) if name.contains(&element.text().to_uppercase()))
}

/// Whether an index is compared with the name, as `n` is with `N` in "for all $n \ge N$".
pub(super) fn is_threshold(name: Run, body: Run) -> bool {
    super::clues::mentions(body, name.text()).any(|it| {
        let index = body.callout().from(it.name.start.saturating_sub(2));
        matches!(it.name.kind_before(), Kind::Relation(Op::Ge | Op::Gt))
            && super::clues::INDICES.contains(&index.text())
    })
}
