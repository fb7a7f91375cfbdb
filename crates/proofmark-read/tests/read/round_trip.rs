//! What is printed as LaTeX reads back to the same term.

use proofmark_read::{Scope, print};
use proofmark_term::{Kind, Op, Rational, Sort, Term};

use crate::{Seed, claim, last, repository, sentences};

const NAMES: &str = r"Let $S$ be a finite set. Let $x, C_T, s \in \mathbb{R}$, $n, k \in \mathbb{Z}$, $b \in S$, $v, x^* \in \mathbb{R}^d$,
$A \in \mathbb{R}^{d \times d}$, $u : \mathbb{Z} \to \mathbb{R}$, $y : \mathbb{Z} \to \mathbb{R}^d$, $f : \mathbb{R} \to \mathbb{R}$,
$V : \mathbb{R}^d \to \mathbb{R}$, $h : \mathbb{R}^d \to \mathbb{R}^d$, $P : S \times S \to \mathbb{R}$.
Let $X \in \mathbb{R}$ be random. Let $\mathcal{G}$ be a $\sigma$-algebra. Then $1 = 1$.";

/// Makes well-sorted terms from a seed.
struct Maker {
    seed: Seed,
    names: Vec<Term>,
}

impl Maker {
    fn name(&mut self, sort: &Sort) -> Term {
        let fitting: Vec<Term> = self.names.iter().filter(|name| name.sort() == sort).cloned().collect();
        fitting[self.seed.below(fitting.len())].clone()
    }

    /// A function whose variable has a name that may well be in use.
    fn function(&mut self, from: Sort, to: &Sort, depth: u32) -> Term {
        let var = Term::var(format!("bound{}", self.names.len()), from.clone());
        self.names.push(var.clone());
        let body = self.term(to, depth);
        self.names.pop();
        Term::binder(["k", "s", "x", "d", "A"][self.seed.below(5)].into(), from, Term::lambda(&var, &body).body())
    }

    fn term(&mut self, sort: &Sort, depth: u32) -> Term {
        use {Op::*, Sort::Bool, Sort::Int, Sort::Real};
        let (set, d) = (Sort::Index("S".into()), Sort::Index("d".into()));
        let (vector, matrix) = (Sort::vector(d.clone()), Sort::vector(Sort::pair(d.clone(), d.clone())));
        let Some(depth) = depth.checked_sub(1) else {
            return match (sort, self.seed.below(4)) {
                (Bool, _) => self.term(&Real, 0).with(Le, &self.term(&Int, 0)),
                (Int, 0) => Term::int(self.seed.below(20) as i64 - 5),
                (Real, 0) => Term::number(Rational::new(
                    7 + 10 * self.seed.below(3) as i64 * 3,
                    [2, 3, 1000][self.seed.below(3)],
                )),
                _ => self.name(sort),
            };
        };
        let choice = self.seed.below(1000);
        let mut of = |sort: &Sort| {
            let depth = depth - self.seed.below(depth as usize / 2 + 1) as u32;
            self.term(sort, depth)
        };
        let pick = |ops: &[Op]| ops[choice / 40 % ops.len()];
        match (sort, choice % 40) {
            (Bool, 0..12) => of(&Real).with(pick(&[Eq, Ne, Le, Lt, Ge, Gt]), &of(&Real)),
            (Bool, 12..20) => of(&Bool).with(pick(&[And, Or, Implies]), &of(&Bool)),
            (Bool, 20..22) => !of(&Bool),
            (Bool, 22..30) => {
                self.function([Int, Real, set, vector][choice % 4].clone(), &Bool, depth).under(pick(&[Forall, Exists]))
            }
            (Bool, 30..32) => self.function(Real, &Real, depth).under(pick(&[Continuous, Differentiable, Convex])),
            (Bool, 32..35) => {
                let at = of(&Real);
                self.function(Real, &Real, depth).with(pick(&[Lipschitz, ContinuousAt, DifferentiableAt]), &at)
            }
            (Bool, 35) => Term::op(IntegrableOn, [of(&Real), of(&Real), self.function(Real, &Real, depth)]),
            (Bool, 36) => self.function(Int, &Real, depth).under(pick(&[Converges, Diverges])),
            (Bool, 37) => self.function(Int, &Real, depth).with(Tends, &self.term(&Real, 0)),
            (Bool, _) => self.function(Real, &Bool, depth).with(BoundedAbove, &self.function(Real, &Real, depth)),
            (_, _) if sort.is_finite() => self.name(sort),
            (_, 0..6) => of(sort).with(pick(&[Add, Sub]), &of(sort)),
            (_, 6..8) => -of(sort),
            (_, 8..12) => Term::op(Mul, [of(if *sort == Int { &Int } else { &Real }), of(sort)]),
            (_, 12) => Term::op(If, [of(&Bool), of(sort), of(sort)]),
            (_, 13..15) => Term::op(Sum, [of(&Int), of(&Int), self.function(Int, sort, depth)]),
            (Int, 15..21) => of(&Real).under(Floor),
            (Int, 21..25) => of(&Bool).under(Indicator),
            (Int, 39) => Term::cardinality(&[set, d][choice % 2]),
            (Int, _) => self.name(&Int),
            (_, 15..17) => of(sort) / of(&Real),
            (_, 17) => self.function(set, sort, depth).under(SumAll),
            (_, 18) => Term::op(Integral, [of(&Real), of(&Real), self.function(Real, sort, depth)]),
            (Real, 19..22) => of(&Real).under(pick(&[Sqrt, Exp, Log, Abs])),
            (Real, 22..25) => of(&Real).with(pick(&[Pow, Pow, Min, Max]), &of(&Real)),
            (Real, 25..27) => of(&vector).under(pick(&[Norm, SupNorm])),
            (Real, 27) => of(&matrix).under(pick(&[Norm, SupNorm, OperatorNorm])),
            (Real, 28) => of(&vector).with(Inner, &of(&vector)),
            (Real, 29..33) => {
                let from = [Int, Real, vector, Sort::pair(set.clone(), set.clone())][choice % 4].clone();
                let argument = if from.is_finite() { of(&set).with(Pair, &of(&set)) } else { of(&from) };
                self.names.iter().find(|f| *f.sort() == Sort::function(from.clone(), Real)).unwrap().at(&argument)
            }
            (Real, 33) => {
                Term::op(pick(&[Product, MinRange, MaxRange]), [of(&Int), of(&Int), self.function(Int, &Real, depth)])
            }
            (Real, 34) => self.function(set, &Real, depth).under(pick(&[ProductAll, MinAll, MaxAll])),
            (Real, 35) => self.function(Real, &Bool, depth).with(pick(&[Sup, Inf]), &self.function(Real, &Real, depth)),
            (Real, 36) => of(&Int).with(Series, &self.function(Int, &Real, depth)),
            (Real, 37) => self.function(Real, &Real, depth).with(Derivative, &self.term(&Real, depth)),
            (Real, 38) => self.function(Real, &Bool, depth).under(Choose),
            (Real, _) => {
                let random = of(&Real) * Term::var("X", Sort::function(Sort::Outcome, Real)).at(&Term::outcome());
                match pick(&[Expect, Variance, Probability]) {
                    Probability => Term::lambda(&Term::outcome(), &random.with(Le, &of(&Real))).under(Probability),
                    op => Term::lambda(&Term::outcome(), &random).under(op),
                }
            }
            _ if choice % 40 < 25 => of(&matrix).with(MatMul, &of(sort)),
            _ if *sort == matrix && choice % 40 < 30 => of(sort).under(Transpose),
            _ if choice % 40 < 28 && *sort == vector => {
                self.function(vector.clone(), &Real, depth).with(Gradient, &self.term(sort, depth))
            }
            _ if choice % 40 < 34 && *sort == vector => {
                let from = [Int, vector][choice % 2].clone();
                let argument = of(&from);
                self.name(&Sort::function(from, sort.clone())).at(&argument)
            }
            _ => self.name(sort),
        }
    }
}

/// Evens out what the page cannot show: where a sign is attached, and how conjunctions are grouped.
fn even(term: &Term) -> Term {
    let minus = |term: Term| term.as_number().map_or_else(|| -&term, |number| Term::number(-number));
    let size = |term: &Term| term.as_number().filter(|number| number.is_negative()).map(|number| Term::number(-number));
    term.rewrite(&mut |term, _| {
        let Kind::Op(op, args) = term.kind() else { return None };
        let args: Vec<Term> = args.iter().map(even).collect();
        Some(match (op, args.as_slice()) {
            (Op::Neg, [a]) => minus(a.clone()),
            (Op::Sub, [a, b]) => a + minus(b.clone()),
            (Op::Abs, [a]) if a.args_of(Op::Abs).is_some() => a.clone(),
            (Op::Div, [a, b]) if let (Some(a), Some(b)) = (a.as_number(), b.as_number().filter(|b| !b.is_zero())) => {
                Term::number(a / b)
            }
            (Op::Mul, [a, b]) if let Some(size) = size(a) => {
                minus(if size == Term::int(1) { b.clone() } else { size * b })
            }
            (Op::And, _) => Term::op(
                *op,
                args.iter()
                    .flat_map(|part| part.args_of(Op::And).unwrap_or(std::slice::from_ref(part)))
                    .cloned()
                    .collect::<Vec<_>>(),
            ),
            (Op::Implies, [premise, body]) if let Some(parts) = body.args_of(Op::And) => {
                even(&Term::op(Op::And, parts.iter().map(|part| premise.with(Op::Implies, part)).collect::<Vec<_>>()))
            }

            (Op::Forall, [f]) if let Some(parts) = f.body().args_of(Op::And) => Term::op(
                Op::And,
                parts.iter().map(|part| even(&f.then(|_| part.clone()).under(Op::Forall))).collect::<Vec<_>>(),
            ),
            _ => Term::op(*op, args),
        })
    })
}

fn reads_back(scope: &Scope, term: &Term) -> Result<(), String> {
    let latex = print::latex(term);
    match if *term.sort() == Sort::Bool { scope.statement(&latex) } else { scope.term(&latex) } {
        Ok(read) if even(&read) == even(term) => Ok(()),
        Ok(read) => Err(format!("{latex}\n  reads as {}\n  {read:?}\n  {term:?}", print::latex(&read))),
        // "For $x > 0$, $f$ is continuous" is refused on purpose, and random terms have such idle variables.
        Err(error) if error.message.ends_with("nothing in it is restricted") => Ok(()),
        Err(error) => Err(format!("{latex}\n  {error}: {}", &latex[error.span.start..error.span.end])),
    }
}

fn assert_none(mut failures: Vec<String>) {
    failures.sort_by_key(String::len);
    assert!(failures.is_empty(), "{} failures:\n{}", failures.len(), failures[..failures.len().min(14)].join("\n"));
}

#[test]
fn random_terms() {
    let claim = claim(NAMES).unwrap();
    let scope = Scope::of(&claim, &[]);
    let failures = (0..crate::rounds(6000) as u64).filter_map(|seed| {
        let mut maker = Maker { seed: Seed(seed), names: claim.variables().cloned().collect() };
        let sort = [Sort::Real, Sort::Bool, Sort::vector(Sort::Index("d".into()))][seed as usize % 3].clone();
        reads_back(&scope, &maker.term(&sort, 1 + seed as u32 % 5)).err()
    });
    assert_none(failures.collect());
}

#[test]
fn written_statements() {
    let mut claims: Vec<_> =
        sentences::cases(include_str!("accepted.txt")).filter_map(|(_, page, _)| last(&page).ok()).collect();
    for subject in ["finite", "integrals", "probability", "sums", "vectors"] {
        claims.extend(
            proofmark_read::read(&repository(&format!("tests/cases/{subject}.md")))
                .entries
                .into_iter()
                .flat_map(|entry| entry.claim),
        );
    }
    let failures = claims.iter().flat_map(|claim| {
        let scope = Scope::of(claim, &[]);
        claim
            .hypotheses
            .iter()
            .chain(claim.steps())
            .filter_map(move |statement| reads_back(&scope, &statement.term).err())
    });
    assert_none(failures.collect());
}
