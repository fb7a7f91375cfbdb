//! Values that a template builds together: a field with its solutions, and the time at which a clock passes a level.

use proofmark_term::{Op, Sort, Term};

use crate::family::{Wishes, assemble, coordinates, lambda};
use crate::template::Draft;
use proofmark_model::complete::{Clause, bind};
use proofmark_model::machine::compile::{layers, spine};
use proofmark_model::machine::spell::{ordered, passage};

/// `(x, h)` for `x'(t) = h(x(t))`, where `x` may also take its starting point.
fn differential_equation(clause: &Clause) -> Option<(Term, Term)> {
    let [slope, drift] = clause.body.args_of(Op::Eq)? else { return None };
    let ([x, t], [h, state]) = (slope.args_of(Op::Derivative)?, drift.args_of(Op::Apply)?) else { return None };
    let (head, arguments) = spine(state);
    let shaped = match arguments[..] {
        [start, _] => clause.vars.contains(start) && start.sort() == state.sort(),
        _ => arguments.len() == 1,
    };
    (shaped && *state == x.at(t) && clause.vars.contains(t) && drift.sort() == state.sort())
        .then(|| (head.clone(), h.clone()))
}

/// `(t, y)` for `x(t) = y`.
fn initial_condition<'a>(clause: &'a Clause, x: &Term) -> Option<(&'a Term, &'a Term)> {
    let [left, state] = clause.body.args_of(Op::Eq).filter(|_| clause.vars.is_empty())? else { return None };
    let [own, time] = left.args_of(Op::Apply)? else { return None };
    let plain = |term: &Term| !term.mentions(x) && !term.mentions(&Term::outcome());
    (own == x && time.sort().is_number() && plain(time) && plain(state)).then_some((time, state))
}

impl Draft<'_> {
    /// A field that is constant, or affine in each coordinate alone, and its solutions.
    pub(crate) fn solve_flows(&mut self) {
        let clauses = || self.problem.clauses.iter().map(|(_, clause)| clause);
        let flows: Vec<_> =
            clauses().filter_map(differential_equation).filter(|(x, h)| self.is_open(x) && self.is_open(h)).collect();
        let Some((_, h)) = flows.first().filter(|_| self.builder.random.percent(90)) else { return };
        let (sort, bound, steady) =
            (self.finite(h).domain().clone(), self.lipschitz(h), self.builder.random.percent(25));
        let (inputs, mut rates) = (coordinates(&Term::var("#argument", sort.clone())), Vec::new());
        let is_stable = !self.lit.is_empty() && self.builder.random.percent(40);
        for _ in &inputs {
            let rate = match &bound {
                Some((_, constant)) if is_stable => -self.finite(constant),
                Some((_, constant)) => self.builder.between(-1.0, 1.0, false) * self.finite(constant),
                None => self.builder.between(-4.0, 4.0, false),
            };
            rates.push((rate, self.builder.landmark()));
        }
        let field =
            assemble(&sort, |i| if steady { rates[i].1.clone() } else { &rates[i].0 * (&inputs[i] - &rates[i].1) });
        self.give(h, Vec::new(), lambda(&sort, |_| field));
        self.settled.extend(bound.map(|(place, _)| place));
        let solution = |start: &[Term], time: &Term, bounces: bool| {
            let coordinate = |elapsed: &Term, i: usize| match &rates[i] {
                (_, speed) if steady => &start[i] + speed * elapsed,
                (rate, rest) => rest + (&start[i] - rest) * (rate * elapsed).under(Op::Exp),
            };
            let s = Term::var("#s", Sort::Real);
            let elapsed = if bounces { (&s - time).under(Op::Abs) } else { &s - time };
            bind(&s, &assemble(&sort, |i| coordinate(&elapsed, i)))
        };
        for (x, _) in flows.iter().filter(|(_, own)| own == h) {
            let takes_start = x.sort().as_function().is_some_and(|(_, to)| !to.is_euclidean());
            // A curve that turns back has no derivative there, so it leaves the equation undefined.
            let bounces = self.roughens(x);
            let value = match self.problem.clauses.iter().find_map(|(_, clause)| initial_condition(clause, x)) {
                _ if takes_start => lambda(&sort, |_| solution(&inputs, &Term::int(0), bounces)),
                Some((time, state)) => solution(&coordinates(&self.finite(state)), &self.finite(time), bounces),
                None => {
                    solution(&inputs.iter().map(|_| self.builder.real()).collect::<Vec<_>>(), &Term::int(0), bounces)
                }
            };
            if self.value_of(x).is_none() {
                self.give(x, Vec::new(), value);
            }
        }
    }

    /// For `t(κ(s)) ≤ s`, the function `κ` that counts the ticks of `t` up to `s`.
    pub(crate) fn solve_passages(&mut self) {
        for (_, clause) in &self.problem.clauses {
            let Some((tick, level, _)) = ordered(&clause.body).filter(|(_, level, _)| clause.vars.contains(level))
            else {
                continue;
            };
            let Some([clock, time]) = tick.args_of(Op::Apply) else { continue };
            let Some([counter, at]) = time.args_of(Op::Apply) else { continue };
            let sorts = (Sort::function(Sort::Int, Sort::Real), Sort::function(Sort::Real, Sort::Int));
            if at == level
                && clock.as_var().is_some()
                && (clock.sort(), counter.sort()) == (&sorts.0, &sorts.1)
                && self.is_open(counter)
            {
                self.give(counter, Vec::new(), lambda(&Sort::Real, |s| passage(clock, s)));
                let about =
                    self.problem.clauses.iter().filter(|(_, own)| !own.vars.is_empty() && own.body.mentions(counter));
                self.settled.extend(about.map(|(place, _)| *place));
            }
        }
    }

    /// For `x(s) = f(k, s)` where `t_k ≤ s < t_{k+1}`, the curve that is put together from these pieces.
    pub(crate) fn solve_polygons(&mut self) {
        for (place, clause) in &self.problem.clauses {
            let (Some([left, piece]), [k, s]) = (clause.body.args_of(Op::Eq), &clause.vars[..]) else { continue };
            let clock = clause.guards.iter().find_map(|guard| {
                let (tick, ..) = ordered(guard).filter(|(_, level, _)| *level == s)?;
                tick.args_of(Op::Apply).filter(|args| args[1] == *k && args[0].as_var().is_some())?.first()
            });
            let (curve, arguments) = spine(left);
            if let Some(clock) = clock.filter(|clock| *clock.sort() == Sort::function(Sort::Int, Sort::Real))
                && arguments.last() == Some(&s)
                && arguments.len() == 1 + usize::from(layers(curve.sort()).0)
                && *s.sort() == Sort::Real
                && self.is_open(curve)
                && self.builder.random.percent(60)
            {
                let value = bind(s, &piece.substitute(&[(k.clone(), passage(clock, s))]));
                self.give(curve, Vec::new(), self.finite(&value));
                self.settled.push(*place);
            }
        }
    }

    /// For `f(x, c) = g(x)` with a number `c`, a function that leaves `g(x)` at a speed that is any function of `x`.
    pub(crate) fn solve_starts(&mut self) {
        for (_, clause) in &self.problem.clauses {
            let (Some([left, start]), [x]) = (clause.body.args_of(Op::Eq), &clause.vars[..]) else { continue };
            let (f, arguments) = spine(left);
            if let [own, time] = arguments[..]
                && (own, time.as_number().is_some()) == (x, true)
                && *f.at(x).domain() == Sort::Real
                && x.sort().is_euclidean()
                && left.sort().is_euclidean()
                && !start.mentions(f)
                && self.is_open(f)
            {
                let (x, start, s) = (self.finite(x), self.finite(start), Term::var("#s", Sort::Real));
                self.builder.wishes = Wishes { rough: self.builder.random.percent(60), ..Wishes::default() };
                let speeds = Sort::function(x.sort().clone(), self.finite(left).sort().clone());
                let speed = self.lively(1.0, |draft| draft.builder.value(&speeds)).at(&x);
                self.give(f, Vec::new(), bind(&x, &bind(&s, &(start + (&s - time) * speed))));
            }
        }
    }
}
