//! What the operators mean: abbreviations, which the normal form writes out, and defining properties.

use proofmark_term::{Op, Sort, Term};

use crate::{Kernel, Refusal, Result, Theorem, require};

fn bound(name: &str, sort: &Sort, op: Op, body: Term) -> Term {
    Term::binder(name.into(), sort.clone(), body).under(op)
}

/// What the outermost operator abbreviates, if it is an abbreviation.
pub fn expand(term: &Term) -> Option<Term> {
    use Op::*;
    let (op, args) = term.as_op()?;
    let zero = || Term::int(0);
    let each = |change: &dyn Fn(&Term) -> Term| args.iter().map(change).collect::<Vec<_>>();
    let flip = |dual| -Term::op(dual, [&args[..args.len() - 1], &[-&args[args.len() - 1]]].concat());
    Some(match (op, args) {
        (Natural, [n]) => n.clone(),
        (Min, _) => -Term::op(Max, each(&|arg| -arg)),
        (MinAll, _) => flip(MaxAll),
        (MinRange, _) => flip(MaxRange),
        (Inf, _) => flip(Sup),
        (If, [p, a, b]) if term.sort().is_number() => b + p.under(Indicator) * (a - b),
        (SupNorm, [v]) => v.then(|x| x.under(Abs)).under(MaxAll),
        (Inner, [v, w]) => v.then(|x| x * w.body()).under(SumAll),
        (Series, [first, f]) => Term::partial_sums(first, f).under(Limit),
        (Probability, [event]) => event.then(|p| p.under(Indicator)).under(Expect),
        (Variance, [f]) => f.then(|x| (x - f.under(Expect).lift(1)).with(Pow, &Term::int(2))).under(Expect),

        (Implies, [p, q]) => (!p).with(Or, q),
        (Ne, [a, b]) => !a.with(Eq, b),
        (Ge, [a, b]) => b.with(Le, a),
        (Gt, [a, b]) => b.with(Lt, a),
        (Eq, [a, b]) => match a.sort() {
            Sort::Int | Sort::Real => a.between(b, b),
            Sort::Bool => a.with(Implies, b).with(And, &b.with(Implies, a)),
            Sort::Function(..) => a.then(|value| value.with(Eq, &b.body())).under(Forall),
            Sort::Pair(..) => Term::op(And, [First, Second].map(|part| Term::op(Eq, each(&|arg| arg.under(part))))),
            _ => return None,
        },

        (Lipschitz | Convex, _) => term.written_out()?,
        (Continuous | Differentiable, [f]) => {
            let at = if op == Continuous { ContinuousAt } else { DifferentiableAt };
            bound("x", f.domain(), Forall, f.lift(1).with(at, &Term::bound(0, f.domain().clone())))
        }
        (Inside, [set, f, p]) => {
            let (g, x) = (Term::bound(1, p.domain().clone()), Term::bound(0, f.domain().clone()));
            let agrees = set.lift(2).at(&x).with(Implies, &f.lift(2).at(&x).with(Eq, &g.at(&x)));
            bound("g", p.domain(), Exists, bound("x", f.domain(), Forall, agrees).with(And, &p.body()))
        }
        (BoundedAbove, [set, f]) => {
            let below = f.lift(1).body().with(Le, &Term::bound(1, Sort::Real));
            bound("B", &Sort::Real, Exists, set.lift(1).then(|inside| inside.with(Implies, &below)).under(Forall))
        }
        (Tends, [f, limit]) => f.under(Converges).with(And, &f.under(Limit).with(Eq, limit)),
        (Diverges, [f]) => {
            let above = Term::bound(2, Sort::Real).with(Le, &f.lift(2).body());
            bound("B", &Sort::Real, Forall, eventually(above))
        }
        (Filtration, [f]) => {
            let [n, k] = [1, 0].map(|index| Term::bound(index, Sort::Int));
            let grows = f.lift(2).at(&n).with(SubAlgebra, &f.lift(2).at(&k));
            bound("n", &Sort::Int, Forall, bound("k", &Sort::Int, Forall, n.between(&zero(), &k).with(Implies, &grows)))
        }
        // A table has these properties when each entry has.
        (ContinuousAt | DifferentiableAt | IntegrableOn | Converges | Measurable | Moment, _) => {
            let place = args.iter().position(|arg| arg.sort().as_function().is_some())?;
            let index = args[place].sort().as_function()?.1.as_function()?.0;
            let mut args = each(&|arg| arg.lift(1));
            args[place] = args[place].then(|table| table.at(&Term::bound(1, index.clone())));
            bound("i", index, Forall, Term::op(op, args))
        }
        _ => return None,
    })
}

/// `∃N ≥ 0. ∀n ≥ N. body`, where the body knows `N` as index 1 and `n` as index 0.
fn eventually(body: Term) -> Term {
    let [start, n] = [1, 0].map(|index| Term::bound(index, Sort::Int));
    let onwards = bound("n", &Sort::Int, Op::Forall, start.with(Op::Le, &n).with(Op::Implies, &body));
    bound("N", &Sort::Int, Op::Exists, Term::int(0).with(Op::Le, &n).with(Op::And, &onwards))
}

impl Kernel {
    /// The defining property of the outermost operator of a term.
    pub fn definition(&self, term: &Term) -> Result<Theorem> {
        use Op::*;
        require(term.depth() == 0, Refusal::Shape)?;
        let (op, args) = term.as_op().ok_or(Refusal::Shape)?;
        let (zero, one, t) = (Term::int(0), Term::int(1), term);
        let all = |parts: &[Term]| Term::op(And, parts);
        let when = |p: Term, q: Term| p.with(Implies, &q);
        let real = |index| Term::bound(index, Sort::Real);
        let for_positive = |name, body: Term| bound(name, &Sort::Real, Forall, when(zero.with(Lt, &real(0)), body));
        let statement = match (op, args) {
            (Div, [a, b]) if a.sort().is_number() => when(b.with(Ne, &zero), (b * t).with(Eq, a)),
            (Sqrt, [x]) => all(&[zero.with(Le, t), when(zero.with(Le, x), (t * t).with(Eq, x))]),
            (Floor, [x]) => all(&[t.with(Le, x), x.with(Lt, &(t + one))]),
            (Norm, [_]) => zero.with(Le, t),
            (Abs | Max, _) => {
                let items = if op == Abs { vec![args[0].clone(), -&args[0]] } else { args.to_vec() };
                let attained = Term::op(Or, items.iter().map(|item| t.with(Le, item)).collect::<Vec<_>>());
                all(&[all(&items.iter().map(|item| item.with(Le, t)).collect::<Vec<_>>()), attained])
            }
            (Indicator, [p]) => {
                all(&[t.between(&zero, &one), when(p.clone(), t.with(Eq, &one)), when(!p, t.with(Eq, &zero))])
            }
            (MaxAll | MaxRange, [.., f]) => {
                let x = f.fresh_argument(args);
                let (inside, inhabited) = match args {
                    [first, last, _] => (x.between(first, last), first.with(Le, last)),
                    _ => (Term::truth(true), Term::truth(true)),
                };
                let attained = Term::exists(&x, &inside.with(And, &t.with(Le, &f.at(&x))));
                all(&[Term::forall(&x, &when(inside, f.at(&x).with(Le, t))), when(inhabited, attained)])
            }
            (Sup, [set, f]) => {
                let below = |top: &Term| set.then(|inside| when(inside, f.body().with(Le, top))).under(Forall);
                let least = bound("B", &Sort::Real, Forall, when(below(&real(1)), t.with(Le, &real(0))));
                all(&[when(set.with(BoundedAbove, f), below(t)), when(set.under(Exists), least)])
            }
            (Tends, [f, limit]) => {
                t.with(Eq, &for_positive("\\eta", eventually((f.body() - limit).length().with(Lt, &real(2)))))
            }
            (ContinuousAt, [f, a]) => {
                let near = (Term::bound(0, f.domain().clone()) - a).length().with(Lt, &real(1));
                let close = f.then(|value| when(near, (value - f.at(a)).length().with(Lt, &real(2)))).under(Forall);
                let radius = bound("\\delta", &Sort::Real, Exists, zero.with(Lt, &real(0)).with(And, &close));
                t.with(Eq, &for_positive("\\eta", radius))
            }
            _ => return Err(Refusal::Shape),
        };
        Theorem::by("definition", &[], statement)
    }
}
