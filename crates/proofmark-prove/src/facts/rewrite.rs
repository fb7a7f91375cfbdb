//! Equal terms may replace each other inside atoms.

use proofmark_kernel::{Polynomial, Theorem};
use proofmark_term::{Kind, Op, Rational, Sort, Term};

use crate::algebra::{Poly, Row};
use crate::effort::{QUICK, SHORT, Stage};
use crate::prover::Prover;
use crate::search::context::{Context, Distance};
use crate::shape::{any_part, has_op};

/// An equation whose left side is one normal atom, or a vector with one atom for its coordinates.
#[derive(Clone)]
pub(crate) struct Rewrite {
    equation: Theorem,
    from: Term,
}

impl Rewrite {
    fn matches(&self, part: &Term) -> bool {
        *part == self.from
            || matches!(self.from.kind(), Kind::Lambda(_, body) if same_entry(part, &self.from, body).is_some())
    }
}

impl Prover<'_> {
    /// Solves an equation for one of its atoms: its left side, the next term of a recursion, or else the largest.
    pub fn learn_rewrite(&self, context: &mut Context, theorem: &Theorem) -> Option<()> {
        let [a, b] = theorem.statement().children() else { return None };
        let (from, to) = if a.sort().is_euclidean() { self.solved(a, b)? } else { self.oriented(a, b)? };
        to.sort()
            .fits(&if from.sort().is_number() { from.sort().clone() } else { from.sort().widen() })
            .then_some(())?;
        context
            .rewrites
            .push(Rewrite { equation: self.restate(theorem, &from.with(Op::Eq, &to))?, from: self.normal(&from)? });
        Some(())
    }

    fn oriented(&self, a: &Term, b: &Term) -> Option<(Term, Term)> {
        let (a, b) = (self.normal(a)?, self.normal(b)?);
        let swap = matches!(a.kind(), Kind::Lambda(..) | Kind::Element(_)) || any_part(&b, &|part| *part == a);
        Some(if swap { (b, a) } else { (a, b) })
    }

    fn solved(&self, a: &Term, b: &Term) -> Option<(Term, Term)> {
        let entry = |side: &Term| {
            self.kernel.polynomial(&if side.sort().is_number() { side.clone() } else { side.body() }).ok()
        };
        let (left, whole) = (entry(a)?, entry(&(a - b))?);
        let atoms = || whole.terms().flat_map(|(monomial, _)| monomial);
        let alone = |atom: &Term| {
            atoms()
                .filter(|other| {
                    any_part(other, &|part| {
                        part == atom
                            || part == atom.spine().0 && atom.children().first() == Some(part) && atom.depth() > 0
                    })
                })
                .count()
                == 1
        };
        let candidates = whole.terms().filter(|(monomial, _)| {
            monomial.len() == 1 && alone(&monomial[0]) && (a.sort().is_number() || monomial[0].depth() > 0)
        });
        let is_shifted =
            |atom: &Term| atom.spine().1.iter().any(|at| *at.sort() == Sort::Int && at.args_of(Op::Add).is_some());
        let rank = |atom: &Term| (left == Polynomial::atom(atom.clone()), is_shifted(atom), atom.size());
        let (monomial, coefficient) = candidates.max_by_key(|(monomial, _)| rank(&monomial[0]))?;
        let rest = whole.partition(|other| other != monomial).0.scaled(&(&Rational::from(-1) / coefficient)).to_term();
        let close = |body: Term| if a.sort().is_number() { body } else { a.then(|_| body) };
        Some((close(monomial[0].clone()), close(rest)))
    }

    /// The equation between a polynomial and what the rewrites make of its atoms, if they change any.
    pub fn rewritten(&self, context: &Context, poly: &Poly) -> Option<Row> {
        let (mut change, mut used) = (Row::sum(Vec::new()), Vec::new());
        while used.len() < 24 {
            let current = poly.plus(&change.poly);
            let applies = |rule: &&Rewrite| {
                !used.contains(&rule.from) && current.atoms().any(|atom| self.term(atom) == rule.from)
            };
            let Some(rule) = context
                .rewrites
                .iter()
                .chain(&context.rewritten_atoms)
                .filter(applies)
                .min_by_key(|rule| rule.equation.statement().size())
            else {
                break;
            };
            let [from, to] = rule.equation.statement().children() else { break };
            let equation = Row::stated(Op::Eq, self.poly(&(from - to))?, Some(rule.equation.clone()));
            let target =
                self.eliminate(&Row::new(Op::Eq, current.clone(), |_| None), &equation, self.atom(&rule.from))?;
            change = Row::sum(vec![change, equation.scaled(target.poly.minus(&current).over(&equation.poly)?)]);
            used.push(rule.from.clone());
        }
        (!change.poly.0.is_empty()).then_some(change)
    }

    pub(super) fn rewrite_terms(&self, context: &mut Context, stage: Stage) -> Option<()> {
        if context.rewrites.is_empty() {
            return Some(());
        }
        let compound = |term: &Term| term.sort().is_number() && term.as_op().is_some() && term.size() < 400;
        for (term, distance) in context.near(stage, compound) {
            self.spend(context.rewrites.len() * term.size() as usize / 8)?;
            let applies = |rule: &&Rewrite| term != rule.from && any_part(&term, &|part| rule.matches(part));
            let rules: Vec<Rewrite> = context.rewrites.iter().filter(applies).cloned().collect();
            let progress = [rules.len(), stage.into(), context.terms.len() / 16].map(|count| Term::int(count as i64));
            if rules.is_empty()
                || !context.first_time("rewrite", &[&progress[..], std::slice::from_ref(&term)].concat())
            {
                continue;
            }
            // All rules at once; by itself, one of several may only make a term longer from the second stage on.
            let several = rules.iter().any(|rule| rule.from != rules[0].from);
            for rule in &rules {
                self.rewrite_with(
                    context,
                    &term,
                    std::slice::from_ref(rule),
                    distance,
                    stage - u8::from(several && stage == QUICK),
                );
            }
            if several {
                self.rewrite_with(context, &term, &rules, distance, stage);
            }
        }
        Some(())
    }

    /// Learns what the rules make of an atom. If that is longer it is a step away from the goal, unless it is in play.
    fn rewrite_with(
        &self,
        context: &mut Context,
        term: &Term,
        rules: &[Rewrite],
        distance: Distance,
        stage: Stage,
    ) -> Option<()> {
        let (mut equation, mut result) = (self.trivial(&term.with(Op::Eq, term))?, term.clone());
        for rule in rules {
            let z = self.fresh(
                "z",
                &if rule.from.sort().is_number() { rule.from.sort().clone() } else { rule.from.sort().widen() },
            );
            let template = result.rewrite(&mut |part, _| match rule.from.kind() {
                _ if *part == rule.from => Some(z.clone()),
                _ if part.args_of(Op::Choose).is_some() => Some(part.clone()),
                Kind::Lambda(_, body) => same_entry(part, &rule.from, body).map(|index| z.at(&index)),
                _ => None,
            });
            let next = self.kernel.congruence(&Term::lambda(&z, &term.with(Op::Eq, &template)), &rule.equation).ok()?;
            equation = self.kernel.detach(&self.direction(&next, true)?, &equation).ok()?;
            result = self.normal(&equation.statement().children()[1])?;
        }
        let atoms = Polynomial::read(&result);
        let in_play = atoms.terms().flat_map(|(monomial, _)| monomial).all(|atom| context.distances.contains_key(atom));
        let from = |sort: Sort| rules.iter().filter(move |rule| *rule.from.sort() == sort);
        let grows = !in_play && result.size() > term.size() + 2 * from(Sort::Int).count() as u32;
        let moves_a_point = |rule: &Rewrite| {
            has_op(term, Op::Integral) || term.spine().1.iter().any(|arg| any_part(arg, &|part| rule.matches(part)))
        };
        let cost = 1 + u8::from(from(Sort::Real).any(moves_a_point));
        (in_play || (!grows || distance + cost <= stage) && context.rewritten < 16 << stage.max(QUICK)).then_some(())?;
        context.rewritten += usize::from(!in_play);
        let (equation, known) = (self.restate(&equation, &term.with(Op::Eq, &result))?, context.rewrites.len());
        self.learn(context, &equation, if grows { distance + cost } else { distance.max(1) })?;
        context.rewrites.truncate(known);
        context.rewritten_atoms.push(Rewrite { equation, from: term.clone() });
        Some(())
    }

    /// `a = b`, where the two apply the same function to arguments that can be proved equal.
    pub fn equal_parts(&self, context: &mut Context, a: &Term, b: &Term, stage: Stage) -> Option<Theorem> {
        let difference = self.kernel.polynomial(&(a - b)).ok()?;
        let [(left, c), (right, d)] = difference.terms().collect::<Vec<_>>()[..] else { return None };
        let only =
            |own: &[Term], other: &[Term]| own.iter().filter(|atom| !other.contains(atom)).cloned().collect::<Vec<_>>();
        let (left, right, mut pairs) = (only(left, right), only(right, left), Vec::new());
        let ([left], [right]) = (left.as_slice(), right.as_slice()) else { return None };
        ((c + d).is_zero() && stage >= QUICK && differences(left, right, &mut pairs)).then_some(())?;
        let [(x, y)] = pairs.as_slice() else { return None };
        let signless = matches!(left.as_op(), Some((Op::Norm | Op::Abs | Op::OperatorNorm, _)));
        // The normal form may have turned one side round; a coordinate that both have tells.
        let entry = |v: &Term| self.poly(&v.sort().index().map_or(v.clone(), |index| v.at(&self.named("i", index))));
        let mut signs: Vec<Term> = [y.clone()].into_iter().chain(signless.then(|| -y)).collect();
        signs.sort_by_cached_key(|y| entry(&(x - y)).map(|difference| difference.0.len()));
        let equation =
            signs.iter().find_map(|y| self.share(2, || self.prove(context, &x.with(Op::Eq, y), stage.min(SHORT))))?;
        let z = self.named("z", x.sort());
        let template = difference.to_term().rewrite(&mut |part, _| (part == x).then(|| z.clone()));
        self.kernel.congruence(&Term::lambda(&z, &template), &equation).ok()
    }

    /// Cancels what it can in the argument of an exponential, a logarithm or a root, and in an exponent.
    pub(super) fn simplify_argument(&self, context: &mut Context, term: &Term, stage: Stage) -> Option<()> {
        let (Op::Exp | Op::Log | Op::Sqrt | Op::Pow, [.., x]) = term.as_op()? else { return None };
        let simpler = self.cancel_terms(x).filter(|simpler| simpler != x)?;
        let equation = self
            .share(4, || self.aside(context, |aside| self.prove(aside, &x.with(Op::Eq, &simpler), stage.min(SHORT))))?;
        context.rewrites.push(Rewrite { equation, from: x.clone() });
        Some(())
    }

    /// Two near atoms that differ in parts which can be proved equal are equal.
    pub(super) fn congruence(&self, context: &mut Context, stage: Stage) -> Option<()> {
        let opaque = |term: &Term| {
            matches!(term.as_op(), Some((op, _)) if op != Op::Choose && op != Op::Div) && term.sort().is_euclidean()
        };
        let terms = context.near(stage.min(SHORT), opaque);
        for (index, (a, da)) in terms.iter().enumerate().take(40) {
            for (b, db) in
                terms[..index].iter().filter(|(b, _)| a.as_op().map(|(op, _)| op) == b.as_op().map(|(op, _)| op))
            {
                let mut pairs = Vec::new();
                if !differences(a, b, &mut pairs) || pairs.len() > 2 {
                    continue;
                }
                let signless = matches!(a.as_op(), Some((Op::Norm | Op::Abs | Op::OperatorNorm, _)));
                for (x, y) in pairs {
                    let key = [x.clone(), y.clone(), Term::int(stage.into()), Term::int(context.assumed.len() as i64)];
                    let hard = stage >= SHORT
                        && da + db <= 1
                        && (has_binder(&x)
                            || has_binder(&y)
                            || crate::shape::has_op(&x, Op::Div)
                            || crate::shape::has_op(&y, Op::Div));
                    for y in [y.clone()].into_iter().chain(signless.then(|| -&y)) {
                        let equation = x.with(Op::Eq, &y);
                        let easy = x.sort().is_number().then(|| self.evident(context, &equation, 1)).flatten();
                        let theorem = easy.or_else(|| {
                            (hard && context.first_time("congruence", &[&key[..], std::slice::from_ref(&y)].concat()))
                                .then_some(())?;
                            self.share(8, || self.aside(context, |aside| self.prove(aside, &equation, stage - 1)))
                        });
                        let (from, to) = (x.clone(), y);
                        if let Some(theorem) = theorem.filter(|_| {
                            to.sort().fits(from.sort()) && context.first_time("equal", &[from.clone(), to.clone()])
                        }) {
                            context.rewrites.push(Rewrite { equation: theorem, from });
                            self.rewrite_terms(context, stage);
                        }
                    }
                }
            }
        }
        Some(())
    }
}

fn has_binder(term: &Term) -> bool {
    any_part(term, &|part| {
        proofmark_kernel::Operator::of(part).is_some()
            || matches!(part.as_op(), Some((Op::Derivative | Op::Pow | Op::Sqrt | Op::Log | Op::Max | Op::Abs, _)))
    })
}

/// The bound coordinate at which a vector, whose entry is `body`, is the term.
fn same_entry(term: &Term, vector: &Term, body: &Term) -> Option<Term> {
    let index = Term::bound(term.depth().checked_sub(1)?, vector.domain().clone());
    (term.size() == body.size() && vector.at(&index) == *term).then_some(index)
}

/// Collects the pairs of arguments in which two applications of the same function differ.
fn differences(a: &Term, b: &Term, pairs: &mut Vec<(Term, Term)>) -> bool {
    let (Some((op, left)), Some((other, right))) = (a.as_op(), b.as_op()) else { return false };
    op == other
        && left.len() == right.len()
        && left.iter().zip(right).enumerate().all(|(place, (x, y))| match x {
            _ if x == y => true,
            _ if op == Op::Apply && place == 0 => differences(x, y, pairs),
            _ if x.sort().join(y.sort()).is_some_and(|sort| {
                sort.is_number()
                    || sort.index().is_some() && proofmark_kernel::Operator::of(a).is_none() && op != Op::MaxAll
            }) =>
            {
                pairs.push(if x.size() >= y.size() && y.sort().fits(x.sort()) || !x.sort().fits(y.sort()) {
                    (x.clone(), y.clone())
                } else {
                    (y.clone(), x.clone())
                });
                true
            }
            _ => false,
        })
}
