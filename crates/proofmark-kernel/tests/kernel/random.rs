//! Seeded random terms and proofs, checked by an evaluator that shares no code with the kernel.

use proofmark_kernel::{Kernel, Result, Theorem};
use proofmark_model::{Finding, Instance, Model, Space};
use proofmark_term::{Op, Sort, Term};

use crate::claims::claim;
use crate::notation::t;

/// In a pattern, `?r` is a real number, `?n` an integer, `?v` a vector, `?i` an index and `?p` a statement.
/// Of each list, the first four patterns have no holes.
#[rustfmt::skip]
const GRAMMAR: &[(char, &[&str])] = &[
    ('r', &[
        "x", "y", "-3/2", "(X w)", "?n", "(+ ?r ?r)", "(- ?r ?r)", "(* ?r ?r)", "(/ ?r ?r)", "(^ ?r 2)", "(^ ?r -1)",
        "(^ ?r ?n)", "(Abs ?r)", "(Sqrt ?r)", "(Exp ?r)", "(Max ?r ?r)", "(Min ?r ?r)", "(If ?p ?r ?r)", "(f ?n)",
        "(at ?v ?i)", "(Norm ?v)", "(SupNorm ?v)", "(Inner ?v ?v)", "(Sum ?n ?n (fn k ?r))", "(SumAll ?v)",
        "(Product ?n ?n (fn k ?r))", "(MinRange ?n ?n (fn k ?r))", "(MaxAll ?v)", "(Integral ?r ?r (fn x ?r))",
        "(Expect (fn w ?r))", "(Variance (fn w ?r))", "(Norm (Tuple ?r ?r))",
    ]),
    ('n', &["k", "n", "0", "2", "-1", "(+ ?n ?n)", "(* ?n ?n)", "(Floor ?r)", "(Indicator ?p)"]),
    ('v', &[
        "u", "v", "(fn i (u j))", "(fn i (Indicator (= i j)))", "(fn i ?r)", "(- ?v ?v)", "(* ?r ?v)", "(MatMul A ?v)",
        "(MatMul (Transpose A) ?v)", "(Sum ?n ?n (fn k ?v))",
    ]),
    ('i', &["i", "j", "i", "j"]),
    ('p', &[
        "(= i j)", "(<= 0 x)", "(< 0 n)", "(= 0 y)", "(<= 0 ?r)", "(< 0 ?r)", "(< ?n ?n)", "(= ?r ?r)", "(= ?v ?v)",
        "(Not ?p)", "(And ?p ?p)", "(-> ?p ?p)", "(all i ?p)", "(some j ?p)", "(as ?p)",
    ]),
];

struct Random(u64);

impl Random {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % limit
    }

    fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())].clone()
    }

    fn text(&mut self, pattern: &str, depth: u32) -> String {
        let mut pieces = pattern.split('?');
        let mut text = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let (_, patterns) = GRAMMAR.iter().find(|(kind, _)| piece.starts_with(*kind)).expect("a kind of hole");
            let pattern = self.pick(if depth == 0 { &patterns[..4] } else { patterns });
            text += &(self.text(pattern, depth.saturating_sub(1)) + &piece[1..]);
        }
        text
    }

    fn term(&mut self, patterns: &[&str], depth: u32) -> Term {
        let pattern = self.pick(patterns);
        t(&self.text(pattern, depth))
    }

    fn value(&mut self, sort: &Sort) -> Term {
        match sort {
            Sort::Int => Term::int(self.below(6) as i64 - 2),
            Sort::Real => t(self.pick(&["0", "1", "-1", "1/2", "-2", "3"])),
            Sort::Fin(size) => Term::element(self.below(*size as usize) as u32, *size),
            Sort::Function(from, to) => {
                let x = Term::var("x", (**from).clone());
                let body = match &**from {
                    Sort::Fin(size) => {
                        return Term::op(Op::Tuple, (0..*size).map(|_| self.value(to)).collect::<Vec<_>>());
                    }
                    Sort::Pair(row, column) => {
                        let rows = self.value(&Sort::function((**row).clone(), Sort::vector((**column).clone())));
                        rows.at(&x.under(Op::First)).at(&x.under(Op::Second))
                    }
                    Sort::Outcome => self.value(to) + Space::noise().at(&x).at(&Term::int(0)),
                    _ => self.value(to) * &x + self.value(to),
                };
                Term::lambda(&x, &body)
            }
            _ => panic!("no values of sort {sort:?}"),
        }
    }

    /// Whether the statement holds for random values in dimension 1, 2 or 3, if the evaluator can tell.
    fn holds(&mut self, model: &mut Model, statement: &Term) -> Option<bool> {
        // No outcome of the model has probability 0, so each is typical.
        let statement = statement.rewrite(&mut |term, _| term.args_of(Op::Typical).map(|_| Term::truth(true)));
        let statement = statement.substitute_sorts(&[("d".into(), Sort::Fin(self.pick(&[1, 2, 3])))]);
        let statement = Term::lambda(&t("w"), &statement).under(Op::AlmostSurely);
        let values: Vec<_> =
            statement.free_vars().into_iter().map(|var| (var.clone(), self.value(var.sort()))).collect();
        match model.decide(&statement.substitute(&values)) {
            Finding::Holds(_) => Some(true),
            Finding::Fails(_) => Some(false),
            _ => None,
        }
    }

    /// A rule, applied to earlier theorems and to terms that may be of any sort.
    fn step(&mut self, k: &Kernel, known: &[Theorem]) -> Result<Theorem> {
        let (a, b) = (self.pick(known), self.pick(known));
        let any = self.term(&["?r", "?r", "?n", "?v", "?p", "?i", "x", "n", "i", "w", "#"], 1);
        let binders = ["(Sum ?n ?n (fn k ?r))", "(Product ?n ?n (fn k ?r))", "(Integral ?r ?r (fn x ?r))"];
        let inner = self.pick(&[&binders[..], &["(SumAll ?v)", "(Expect (fn w ?r))"]].concat());
        let (binder, outer) = (self.term(&[inner], 1), self.pick(&binders).replace("?r))", &format!("{inner}))")));
        let part = self.pick(&[a.hypotheses(), a.statement().children(), &[a.statement().clone()]].concat());
        match self.below(20) {
            0 => k.assume(&self.term(&["?p"], 1)),
            1 => k.restate(&a, &k.normal(a.statement())?),
            2 => k.restate(&a, b.statement()),
            3 => k.conjoin(&[a, b]),
            4 => k.conjunct(&a, self.below(3)),
            5 => k.discharge(&part, &a),
            6 => k.detach(&a, &k.assume(&part).unwrap_or(b)),
            7 => k.generalize(&self.term(&["i", "j", "w", "?n"], 0), &a),
            8 => k.specialize(&a, &any),
            9 => k.congruence(&self.term(&["(fn x ?r)", "(fn n ?p)"], 1), &a),
            10 => k.at_outcome(&a, &t("w")),
            11 => k.almost_surely(&t("w"), &a),
            12 => k.add(&[a, b]),
            13 => k.multiply(&[a, b]),
            14 => k.scale(&a, &any).or_else(|_| k.square(&any)),
            15 => k.definition(&any),
            16 => k.termwise(self.pick(&[Op::Eq, Op::Le, Op::Lt, Op::Ge]), &binder),
            17 => k.cut(&binder, &any).or_else(|_| k.empty(&binder)),
            18 => k.reindex(&binder, &any, self.pick(&[true, false])),
            _ => k.swap(&self.term(&[&outer], 0)),
        }
    }
}

fn model() -> Model {
    let claim = claim(r"Let $\xi : \mathbb{N} \to \mathbb{R}$ be random. Then $0 = 0$.");
    Model::new(&claim, &Instance::default().on(Space::signs(1))).expect("a model")
}

#[test]
fn the_evaluator_notices_false_statements() {
    for p in ["(< (Norm u) 0)", "(= (Variance X) 0)", "(< 0 (Sum 1 0 f))"] {
        assert_eq!(Random(1).holds(&mut model(), &t(p)), Some(false), "{p}");
    }
}

#[test]
fn a_normal_form_has_the_value_of_its_term() {
    let (mut random, mut model, mut decided) = (Random(2), model(), 0);
    for _ in 0..15_000 {
        let term = random.term(&["?r", "?r", "?n", "?v", "?p"], 3);
        let Ok(normal) = Kernel::new(20_000).normal(&term) else { continue };
        assert!(normal.sort().fits(term.sort()), "{term:?}");
        let holds = random.holds(&mut model, &term.with(Op::Eq, &normal));
        assert_ne!(holds, Some(false), "{term:?} became {normal:?}");
        decided += usize::from(holds.is_some());
    }
    assert!(decided > 9000, "only {decided} were decided");
}

#[test]
fn corrupt_proofs_prove_only_true_statements() {
    let (mut random, mut model, mut decided, mut refused) = (Random(3), model(), 0, 0);
    for _ in 0..1000 {
        let k = Kernel::new(100_000);
        let mut known = ["(= 0 x)", "(<= 0 y)", "(as (< 0 (X w)))"].map(|p| k.assume(&t(p)).unwrap()).to_vec();
        for _ in 0..30 {
            let Ok(theorem) = random.step(&k, &known) else {
                refused += 1;
                continue;
            };
            let closed = Term::op(Op::And, theorem.hypotheses()).with(Op::Implies, theorem.statement());
            let holds = random.holds(&mut model, &closed);
            assert_ne!(holds, Some(false), "{:?} gave {theorem:?}", theorem.origin());
            decided += usize::from(holds.is_some());
            known.push(theorem);
        }
    }
    assert!(decided > 9000 && refused > 6000, "{decided} were decided and {refused} refused");
}
