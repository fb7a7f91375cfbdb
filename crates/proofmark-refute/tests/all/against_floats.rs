//! Seeded random terms. What the evaluator says of all values is held against plain floats at many of them.

use proofmark_model::{Finding, Instance, Model, Quantity};
use proofmark_term::{Kind, Op, Rational, Sort, Term};

struct Maker(u64);

impl Maker {
    fn below(&mut self, count: u64) -> i64 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        ((self.0 >> 33) % count) as i64
    }

    fn number(&mut self) -> Term {
        Term::number(Rational::new(self.below(9) - 3, [1, 1, 2, 3][self.below(4) as usize]))
    }

    fn term(&mut self, vars: &[Term], depth: u32) -> Term {
        let (var, number) = (vars[self.below(vars.len() as u64) as usize].clone(), self.number());
        if depth == 0 {
            return [var.clone(), var, number][self.below(3) as usize].clone();
        }
        let (a, b) = (self.term(vars, depth - 1), self.term(vars, depth - 1));
        let square = |x: &Term| x.with(Op::Pow, &Term::int(2));
        match self.below(20) {
            0..=2 => a + b,
            3..=4 => a - b,
            5..=7 => a * b,
            8 => square(&a),
            9 => a.under(Op::Abs),
            10 => a.with(Op::Max, &b),
            11 => (number * var / Term::int(4)).under(Op::Exp),
            12 => a / (square(&b) + Term::int(1)),
            13 => (square(&a) + number.under(Op::Abs)).under(Op::Sqrt),
            14 => (a.under(Op::Abs) + Term::int(1)).under(Op::Log),
            15 => Term::op(Op::If, [var.with(Op::Le, &number), a, b]),
            16 => a / (var + number),
            17 if *var.sort() == Sort::Int => Term::number(Rational::new(self.below(7) * 2 - 5, 3)).with(Op::Pow, &var),
            _ => a,
        }
    }
}

/// The value at the innermost variables last. It is NaN where it is undefined.
fn float(term: &Term, at: &[f64]) -> f64 {
    match term.kind() {
        Kind::Number(value) => {
            value.to_string().split('/').map(|part| part.parse::<f64>().unwrap()).reduce(|a, b| a / b).unwrap()
        }
        Kind::Bound(index) => at[at.len() - 1 - *index as usize],
        Kind::Lambda(_, body) => float(body, at),
        Kind::Op(Op::If, parts) => float(&parts[2 - float(&parts[0], at) as usize], at),
        Kind::Op(op, args) => match (op, &args.iter().map(|arg| float(arg, at)).collect::<Vec<_>>()[..]) {
            (_, values) if values.iter().any(|value| !value.is_finite()) => f64::NAN,
            (Op::Add, [a, b]) => a + b,
            (Op::Sub, [a, b]) => a - b,
            (Op::Mul, [a, b]) => a * b,
            (Op::Div, [a, b]) => a / b,
            (Op::Pow, [a, b]) => a.powf(*b),
            (Op::Max, [a, b]) => a.max(*b),
            (Op::Le, [a, b]) => f64::from(a <= b),
            (Op::Abs, [a]) => a.abs(),
            (Op::Exp, [a]) => a.exp(),
            (Op::Sqrt, [a]) => a.sqrt(),
            (Op::Log, [a]) => a.ln(),
            _ => unreachable!("{term:?}"),
        },
        _ => unreachable!("{term:?}"),
    }
}

fn near(a: f64, b: f64, tolerance: f64) -> bool {
    !(a - b).is_finite() || (a - b).abs() <= tolerance * (1.0 + a.abs() + b.abs())
}

fn rounded(value: f64, maker: &mut Maker) -> Term {
    Term::number(Rational::new(
        (value.clamp(-1e6, 1e6) * 8.0).round() as i64 + [0, 0, 0, -1, 1, -4, -16][maker.below(7) as usize],
        8,
    ))
}

/// Runs `trial` on many seeds; it tells whether the evaluator gave an answer, which it must do for a good share.
fn trials(count: u64, least_share: f64, trial: impl Fn(&mut Maker, &mut Model) -> bool) {
    let claim = crate::claim("Then $0 = 0$.");
    let count = count * std::env::var("PROOFMARK_TRIALS").map_or(1, |factor| factor.parse().unwrap());
    let answered = (0..count)
        .filter(|seed| trial(&mut Maker(seed * 7919 + 1), &mut Model::new(&claim, &Instance::default()).unwrap()))
        .count();
    assert!(answered as f64 >= least_share * count as f64, "{answered} of {count}");
}

fn is_established(model: &mut Model, statement: &Term) -> bool {
    matches!(model.decide(statement), Finding::Holds(tightness) if tightness.everywhere)
}

fn number(model: &mut Model, term: &Term) -> Option<(f64, f64)> {
    let Ok(Quantity::Number(number)) = model.value(term, &[]) else { return None };
    let width =
        proofmark_model::Enclosure { low: &number.high - &number.low, high: &number.high - &number.low, exact: None };
    Some((number.approximate(), width.approximate()))
}

#[test]
fn an_established_bound_holds_on_a_fine_grid() {
    trials(300, 0.15, |maker, model| {
        let sorts = [Sort::Real, Sort::Real, Sort::Int];
        let vars: Vec<Term> = ["x", "y"][..1 + usize::from(maker.below(3) == 0)]
            .iter()
            .map(|name| Term::var(*name, sorts[maker.below(3) as usize].clone()))
            .collect();
        let depth = 2 + maker.below(2) as u32;
        let (body, mut points, mut guards) = (maker.term(&vars, depth), vec![Vec::new()], Vec::new());
        for var in &vars {
            let (low, high) =
                ((maker.below(3) > 0).then(|| maker.below(5) - 2), (maker.below(2) > 0).then(|| maker.below(4) + 3));
            guards.extend(
                low.map(|low| Term::int(low).with(Op::Le, var))
                    .into_iter()
                    .chain(high.map(|high| var.with(Op::Le, &Term::int(high)))),
            );
            let step = if *var.sort() == Sort::Int { 1.0 } else { [1.0 / 64.0, 0.25][vars.len() - 1] };
            let grid =
                (-512..=512).map(|k| f64::from(k) * step).filter(|x| x.abs() <= 8.0).chain([-60.0, -20.0, 21.0, 60.0]);
            let grid: Vec<f64> = grid
                .filter(|x| low.is_none_or(|low| *x >= low as f64) && high.is_none_or(|high| *x <= high as f64))
                .collect();
            points = points.iter().flat_map(|point| grid.iter().map(move |x| [&point[..], &[*x]].concat())).collect();
        }
        let function = vars.iter().rev().fold(body.clone(), |body, var| Term::lambda(var, &body));
        let least = points.iter().map(|point| float(&function, point)).fold(f64::INFINITY, f64::min);
        let bound = rounded(least, maker);
        let claim = Term::op(Op::And, guards).with(Op::Implies, &bound.with(Op::Le, &body));
        let statement = vars.iter().rev().fold(claim, |body, var| Term::forall(var, &body));
        let established = is_established(model, &statement);
        assert!(
            !established || least >= float(&bound, &[]) || near(least, float(&bound, &[]), 1e-9),
            "{statement:?}: {least}"
        );
        established
    });
}

#[test]
fn an_established_slope_or_convexity_holds_on_a_fine_grid() {
    trials(150, 0.15, |maker, model| {
        let x = Term::var("x", Sort::Real);
        let f = Term::lambda(&x, &maker.term(std::slice::from_ref(&x), 2));
        let values: Vec<f64> = (-800..=800).map(|k| float(&f, &[f64::from(k) / 32.0])).collect();
        let steepest = values.windows(2).map(|pair| 32.0 * (pair[1] - pair[0]).abs()).fold(0.0, f64::max);
        let constant = rounded(steepest, maker);
        let (lipschitz, convex) =
            (is_established(model, &f.with(Op::Lipschitz, &constant)), is_established(model, &f.under(Op::Convex)));
        assert!(!lipschitz || steepest <= float(&constant, &[]) + 1e-9, "{f:?}: {constant:?}");
        assert!(
            !convex
                || values.windows(3).all(|three| three[0] + three[2] >= 2.0 * three[1] - 1e-9 * (1.0 + three[1].abs())),
            "{f:?}"
        );
        lipschitz || convex
    });
}

#[test]
fn integrals_and_derivatives_agree_with_floats() {
    trials(150, 0.6, |maker, model| {
        let x = Term::var("x", Sort::Real);
        let (f, a, b) = (Term::lambda(&x, &maker.term(std::slice::from_ref(&x), 3)), maker.number(), maker.number());
        let (from, width) = (float(&a, &[]), (float(&b, &[]) - float(&a, &[])) / 6000.0);
        if let Some((slope, _)) = number(model, &f.with(Op::Derivative, &a)) {
            assert!(
                near(slope, (float(&f, &[from + 1e-6]) - float(&f, &[from - 1e-6])) / 2e-6, 1e-4),
                "{f:?} at {a:?}"
            );
        }
        let integral = Term::op(Op::Integral, [a, b, f.clone()]);
        let midpoints: f64 = (0..6000).map(|k| width * float(&f, &[from + width * (f64::from(k) + 0.5)])).sum();
        number(model, &integral)
            .inspect(|(value, error)| assert!(near(*value, midpoints, 2e-3 + error), "{integral:?}: {value}"))
            .is_some()
    });
}

#[test]
fn long_sums_and_limits_agree_with_floats() {
    trials(200, 0.3, |maker, model| {
        let k = Term::var("k", Sort::Int);
        let f = Term::lambda(&k, &maker.term(std::slice::from_ref(&k), 2));
        let sum = Term::op(Op::Sum, [Term::int(4), Term::int(51_000), f.clone()]);
        if maker.below(3) == 0
            && let Some((value, _)) = number(model, &sum)
        {
            assert!(near(value, (4..=51_000).map(|k| float(&f, &[k.into()])).sum(), 1e-7), "{sum:?}: {value}");
        }
        let far = [1e9, 1e9 + 1.0].map(|k| float(&f, &[k]));
        let diverges = is_established(model, &f.under(Op::Diverges));
        assert!(!diverges || far.iter().all(|far| far.is_nan() || *far > float(&f, &[100.0])), "{f:?}");
        let limit = number(model, &f.under(Op::Limit));
        limit.inspect(|(limit, _)| assert!(far.iter().all(|far| near(*limit, *far, 0.06)), "{f:?}: {limit}")).is_some()
            || diverges
    });
}
