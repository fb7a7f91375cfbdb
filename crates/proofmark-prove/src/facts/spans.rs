//! Cutting sums wherever they stand, also inside norms and expectations, so that their common parts cancel.

use proofmark_kernel::Theorem;
use proofmark_term::{Op, Sort, Term};

use crate::prover::Prover;
use crate::search::context::Context;
use crate::shape::walk;

/// A range of integers, by its first index and the one after its last, in normal form.
type Span = (Term, Term);

impl Prover<'_> {
    fn span(&self, term: &Term) -> Option<Span> {
        let [first, last, _] = term.args_of(Op::Sum).filter(|args| args[0].depth() + args[1].depth() == 0)? else {
            return None;
        };
        Some((self.normal(first)?, self.normal(&(last + Term::int(1)))?))
    }

    /// The spans of the sums in a normal term, and whether each stands inside another atom.
    fn spans(&self, term: &Term, found: &mut Vec<(Span, bool)>) {
        walk(term, &mut |part| {
            let opaque =
                !matches!(part.as_op(), None | Some((Op::Add | Op::Mul | Op::Le | Op::Lt | Op::And | Op::Or, _)));
            let inside = part.children().iter().filter(|_| opaque).flat_map(|child| {
                let mut spans = Vec::new();
                walk(child, &mut |inner| spans.extend(self.span(inner)));
                spans
            });
            for entry in inside.map(|span| (span, true)).chain(self.span(part).map(|span| (span, false))) {
                found.extend((!found.contains(&entry)).then_some(entry));
            }
        });
    }

    /// `goal = simpler`, where each sum inside an atom is cut at the ends of those that it contains.
    pub fn cut_throughout(&self, context: &mut Context, goal: &Term) -> Option<Theorem> {
        let (mut normal, mut spans) = (self.normal(goal)?, Vec::new());
        self.spans(&normal, &mut spans);
        for known in
            context.assumed.last().into_iter().chain(context.given.iter().rev().take(3).map(Theorem::statement))
        {
            self.spans(&self.normal(known)?, &mut spans);
        }
        let own =
            |normal: &Term, span: &Span| crate::shape::any_part(normal, &|part| self.span(part).as_ref() == Some(span));
        let mut equation = self.reflexive(goal)?;
        let mut changed = false;
        for ((first, end), _) in spans.iter().filter(|(_, inside)| *inside) {
            let shared = spans.iter().map(|(span, _)| span).filter(|(a, b)| (a == first) != (b == end));
            let mut points =
                shared.map(|(a, b)| if a == first { b } else { a }).filter(|point| *point != first && *point != end);
            let cut = points.find_map(|point| {
                own(&normal, &(first.clone(), end.clone())).then_some(())?;
                let f = self.named("f", &Sort::function(Sort::Int, Sort::Real));
                let rule =
                    self.kernel.cut(&Term::op(Op::Sum, [first.clone(), end - Term::int(1), f.clone()]), point).ok()?;
                let cut =
                    self.kernel.detach(&rule, &self.evident(context, &rule.statement().children()[0], 0)?).ok()?;
                let sides: Vec<Term> = cut.statement().children().iter().map(|side| Term::lambda(&f, side)).collect();
                self.restate(&self.kernel.generalize(&f, &cut).ok()?, &Term::op(Op::Eq, sides))
            });
            let Some(cut) = cut else { continue };
            let z = self.named("z", cut.statement().children()[0].sort());
            let template = abstracted(
                &normal,
                &|part| self.span(part).is_some_and(|span| span == (first.clone(), end.clone())),
                &z,
            );
            let next = self.kernel.congruence(&Term::lambda(&z, &goal.with(Op::Eq, &template)), &cut).ok()?;
            equation = self.kernel.detach(&self.direction(&next, true)?, &equation).ok()?;
            (normal, changed) = (self.normal(&equation.statement().children()[1])?, true);
        }
        changed.then_some(equation)
    }

    fn reflexive(&self, p: &Term) -> Option<Theorem> {
        let same = self.either(p, 0)?.theorem;
        self.restate(&self.kernel.conjoin(&[same.clone(), same]).ok()?, &p.with(Op::Eq, p))
    }
}

/// The term with `z(f)` for each real sum `∑ f` that passes the test.
fn abstracted(term: &Term, test: &impl Fn(&Term) -> bool, z: &Term) -> Term {
    term.rewrite(&mut |part, _| match part.as_op() {
        Some((Op::Choose, _)) => Some(part.clone()),
        Some((Op::Sum, [_, _, f])) if *part.sort() == Sort::Real && test(part) => Some(z.at(&abstracted(f, test, z))),
        _ => None,
    })
}
