//! Which instances of a schema to take: a variable gets the values that stand in the same place in near terms.

use proofmark_kernel::Polynomial;
use proofmark_term::{Op, Rational, Sort, Term};

use crate::prover::Prover;
use crate::search::context::{Context, Distance, FAR};
use crate::search::schema::Schema;
use crate::shape::{conjuncts, is_regularity, view, walk};

/// A place for an argument.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Slot {
    Of(Term, usize),
    /// The same place of a function, under its derivative or gradient.
    Slope(Term, usize),
    In(Op, usize),
}

/// The arguments of a normal term's outermost application or operator that stand alone.
pub(crate) fn slots(term: &Term) -> Vec<(Slot, Term)> {
    use Op::*;
    fn flat<'t>(arg: &'t Term, all: &mut Vec<&'t Term>) {
        match arg.args_of(Pair) {
            Some(parts) => parts.iter().for_each(|part| flat(part, all)),
            None => all.push(arg),
        }
    }
    let found: Vec<(Slot, Term)> = match term.as_op() {
        Some((Apply, [_, last])) => {
            let (head, args) = term.spine();
            let (mut all, mut own) = (Vec::new(), Vec::new());
            args.iter().for_each(|arg| flat(arg, &mut all));
            flat(last, &mut own);
            let places = all.iter().enumerate().skip(all.len() - own.len()).filter(|_| head.depth() == 0);
            places.map(|(place, arg)| (Slot::Of(head.clone(), place), (*arg).clone())).collect()
        }
        Some((Gradient | Derivative, [f, at])) => {
            let mut found = Vec::new();
            walk(&f.at(at), &mut |part| found.extend(part.args_of(Apply).into_iter().flat_map(|_| slots(part))));
            let slope = |(slot, arg): &(Slot, Term)| {
                if let Slot::Of(head, place) = slot {
                    Some((Slot::Slope(head.clone(), *place), arg.clone()))
                } else {
                    None
                }
            };
            [found.iter().filter_map(slope).collect(), found].concat()
        }
        Some((Sum | Product | MaxRange, [a, b, _])) => {
            vec![(Slot::In(Sum, 0), a.clone()), (Slot::In(Sum, 1), b.clone())]
        }
        Some((Integral, [a, b, _])) => vec![(Slot::In(Integral, 0), a.clone()), (Slot::In(Integral, 0), b.clone())],
        Some((op @ (Pow | Div | Exp | Log | Sqrt | Abs | Norm), args)) => {
            args.iter().enumerate().map(|(place, arg)| (Slot::In(op, place), arg.clone())).collect()
        }
        _ => Vec::new(),
    };
    found.into_iter().filter(|(_, arg)| arg.depth() == 0).collect()
}

type Choice = (Vec<Option<Term>>, Distance);

impl Prover<'_> {
    /// Learns the instances that near terms call for. With `guess`, variables also get values from nowhere.
    pub fn instantiate(&self, context: &mut Context, limit: Distance, guess: bool) -> Option<()> {
        for schema in context.schemas.clone() {
            // A limit that holds almost surely is read at each outcome, whatever is in play.
            let pathwise_limit = schema.vars.len() == 1
                && *schema.vars[0].sort() == Sort::Outcome
                && schema.conclusion.args_of(Op::Tends).is_some();
            let idle = !guess
                && !pathwise_limit
                && !schema.patterns.is_empty()
                && schema.operators.is_empty()
                && !schema.patterns.iter().any(|(slot, _)| context.arguments.contains_key(slot));
            if idle || is_regularity(&schema.conclusion) {
                continue;
            }
            // A schema about one point adds few terms, so it may reach further.
            let points = schema
                .patterns
                .iter()
                .filter(|(slot, arg)| matches!(slot, Slot::Of(..)) && *arg.sort() != Sort::Outcome);
            let simple = points.clone().all(|(_, arg)| arg.as_var().is_some())
                && points.clone().all(|(slot, arg)| points.clone().all(|other| other.0 != *slot || other.1 == *arg));
            let reach = if simple { limit + 1 } else { limit - 1 };
            let mut choices: Vec<Choice> = vec![(vec![None; schema.vars.len()], 0)];
            for _ in 0..schema.vars.len() {
                choices = choices
                    .iter()
                    .flat_map(|choice| self.choose_next(context, &schema, choice, reach, guess))
                    .collect();
                choices.sort_by_key(|(_, distance)| *distance);
                choices.truncate(12 + 14 * usize::from(limit));
            }
            for (values, distance) in choices {
                let values: Vec<Term> = values.into_iter().flatten().collect();
                if limit == 1 && schema.distance >= FAR && !self.is_wanted(context, &schema, &values) {
                    continue;
                }
                let key = [&values, std::slice::from_ref(&schema.conclusion), &[Term::int(distance.into())]].concat();
                if context.first_time("instance", &key)
                    && let Some(instance) = self.instance(&schema, &values)
                {
                    // What the author has pointed to counts as part of the goal.
                    let step = Distance::from(schema.distance > 0 || distance > 0);
                    self.learn(context, &instance, distance + step)?;
                }
            }
        }
        self.spend(1)
    }

    /// Whether an instance speaks of a term that is in play, and not only of a part of one. A recursion is wanted
    /// for its later term: where that is in play as such, or the earlier one is too.
    fn is_wanted(&self, context: &Context, schema: &Schema, values: &[Term]) -> bool {
        let values: Vec<(Term, Term)> = schema.vars.iter().cloned().zip(values.iter().cloned()).collect();
        let in_play = |(slot, pattern): &(Slot, Term)| {
            let argument = self.normal(&pattern.substitute(&values));
            context.arguments.get(slot).is_some_and(|all| all.iter().any(|(other, _)| Some(other) == argument.as_ref()))
        };
        let shifted = |key: &&(Slot, Term)| {
            key.1.args_of(Op::Add).is_some()
                && schema.keys.iter().any(|other| other.0 == key.0 && other.1.as_var().is_some())
        };
        match schema.keys.iter().find(shifted) {
            Some(later) => {
                let plain = values.iter().any(|(var, value)| {
                    later.1.mentions(var)
                        && self.normal(&later.1.substitute(&values)).is_some_and(|at| at.size() >= value.size())
                });
                in_play(later)
                    && (plain || schema.keys.iter().any(|other| other.0 == later.0 && other != later && in_play(other)))
            }
            None => schema.keys.is_empty() || schema.keys.iter().any(in_play),
        }
    }

    /// The ways to give one more variable a value.
    fn choose_next(
        &self,
        context: &Context,
        schema: &Schema,
        choice: &Choice,
        reach: Distance,
        guess: bool,
    ) -> Vec<Choice> {
        let chosen = schema.vars.iter().zip(&choice.0).filter_map(|(var, value)| Some((var.clone(), value.clone()?)));
        let chosen: Vec<(Term, Term)> = chosen.collect();
        let open: Vec<usize> = (0..schema.vars.len()).filter(|index| choice.0[*index].is_none()).collect();
        let matches = |index: &usize| {
            let var = &schema.vars[*index];
            let alone =
                |pattern: &Term| open.iter().all(|other| other == index || !pattern.mentions(&schema.vars[*other]));
            let patterns = schema.patterns.iter().filter(|(_, pattern)| pattern.mentions(var) && alone(pattern));
            let applied = patterns.clone().any(|(slot, _)| matches!(slot, Slot::Of(..)));
            let mut values: Vec<(Term, Distance)> = Vec::new();
            for (slot, pattern) in patterns
                .filter(|(slot, _)| !applied || matches!(slot, Slot::Of(..) | Slot::In(Op::Sum | Op::Integral, _)))
            {
                let near = context.arguments.get(slot).into_iter().flatten().filter(|(_, distance)| *distance <= reach);
                let pattern = if pattern == var { var.clone() } else { pattern.substitute(&chosen) };
                values.extend(
                    near.filter_map(|(argument, distance)| Some((self.solve(&pattern, var, argument)?, *distance))),
                );
            }
            for pattern in schema.operators.iter().filter(|it| !applied && it.mentions(var) && alone(it)) {
                let (pattern, (op, _)) = (pattern.substitute(&chosen), pattern.as_op()?);
                let near = context.near_op(reach.min(1), op).into_iter();
                values.extend(near.filter_map(|(atom, far)| Some((self.value_matching(&pattern, var, &atom)?, far))));
            }
            if *var.sort() == Sort::Outcome {
                values = context.outcomes.iter().map(|outcome| (outcome.clone(), 0)).collect();
            }
            (!values.is_empty() || *var.sort() == Sort::Outcome).then_some((*index, values))
        };
        let (index, mut values) = open.iter().find_map(matches).unwrap_or((open[0], Vec::new()));
        let var = &schema.vars[index];
        let unused = !schema.guards.iter().chain([&schema.conclusion]).any(|part| part.mentions(var));
        let mixes = context.wide && context.point.is_none() && var.sort().index().is_some() && schema.vars.len() == 1;
        let patternless = !schema.patterns.iter().any(|(_, pattern)| pattern.mentions(var));
        if *var.sort() != Sort::Outcome && (guess || unused || patternless && (var.sort().is_finite() || mixes)) {
            let extra = if values.is_empty() { 1 } else { 2 };
            let guesses = self.guesses(context, schema, var, &chosen).into_iter().take(if unused { 1 } else { 12 });
            values.extend(guesses.map(|value| (value, extra)));
        }
        values.sort_by_key(|(_, distance)| *distance);
        let mut choices: Vec<Choice> = Vec::new();
        for (value, distance) in values {
            if !choices.iter().any(|(other, _)| other[index].as_ref() == Some(&value)) {
                choices.push((choice.0.clone(), choice.1.max(distance)));
                choices.last_mut().expect("just pushed").0[index] = Some(value);
            }
        }
        self.spend(2 + choices.len());
        choices
    }

    /// The value of `var` at which `pattern` is `target`, if the pattern is `c·var + rest` for a numeral `c`.
    pub fn solve(&self, pattern: &Term, var: &Term, target: &Term) -> Option<Term> {
        if let Some(index) = pattern.sort().index().filter(|_| pattern != var && pattern.sort() == var.sort()) {
            let i = self.named("i", index);
            let entry = target
                .sort()
                .fits(var.sort())
                .then(|| self.solve_linear(&pattern.at(&i), &var.at(&i), var, &target.at(&i)))?;
            return self.normal(&Term::lambda(&i, &entry?));
        }
        if !pattern.sort().is_number() || pattern == var {
            return (target.sort().fits(var.sort()) && self.same(pattern, var)).then(|| target.clone());
        }
        self.solve_linear(pattern, var, var, target).filter(|value| value.sort().fits(var.sort()))
    }

    /// The same for `unknown`, which is `var` or one of its coordinates.
    fn solve_linear(&self, pattern: &Term, unknown: &Term, var: &Term, target: &Term) -> Option<Term> {
        let polynomial = self.kernel.polynomial(pattern).ok()?;
        let (own, rest) = polynomial.partition(|monomial| monomial.iter().any(|atom| atom.mentions(var)));
        let [(monomial, scale)] = own.terms().collect::<Vec<_>>()[..] else { return None };
        let value =
            self.kernel.polynomial(target).ok()?.plus(&rest.negated()).scaled(&(&Rational::ONE / scale)).to_term();
        (*monomial == [unknown.clone()]).then_some(value)
    }

    /// Values that make a guard tight or a bracket vanish, or at which the bound is tightest, as `-b/(2 a)` is for
    /// `0 ≤ a t² + b t + c`. Then the variables and numerals at hand.
    fn guesses(&self, context: &Context, schema: &Schema, var: &Term, chosen: &[(Term, Term)]) -> Vec<Term> {
        let (zero, mut values) = (Term::int(0), Vec::new());
        let closed = |value: &Term| value.depth() == 0 && !schema.vars.iter().any(|other| value.mentions(other));
        if var.sort().is_number() {
            for part in schema.guards.iter().flat_map(conjuncts).chain([schema.conclusion.clone()]) {
                walk(&view(&part.substitute(chosen)), &mut |term| {
                    let bracket = match term.as_op() {
                        Some((Op::Le | Op::Ge | Op::Lt | Op::Gt | Op::Eq, [a, b])) if a.sort().is_number() => a - b,
                        Some((Op::Add | Op::Sub, _)) if term.sort().is_number() => term.clone(),
                        _ => return,
                    };
                    values.extend(self.solve(&bracket, var, &zero).filter(closed));
                });
            }
        }
        if let Some([small, large]) = schema.conclusion.args_of(Op::Le).filter(|_| *var.sort() == Sort::Real) {
            values.extend(self.peaks(&(small - large).substitute(chosen), var).into_iter().filter(closed));
        }
        values.extend(
            context
                .near(FAR - 1, |term| {
                    term.sort().fits(var.sort())
                        && term.sort().is_number() == var.sort().is_number()
                        && (term.as_var().is_some() || !term.sort().is_number() || term.args_of(Op::Choose).is_some())
                })
                .into_iter()
                .map(|(term, _)| term),
        );
        if var.sort().is_number() {
            for ground in context.grounds.iter().filter(|ground| ground.distance == 0 && ground.row.is_some()) {
                let side = ground.normal.children().last().filter(|side| side.sort().is_number());
                let numerals = side.map(Polynomial::read).unwrap_or_default();
                values
                    .extend(numerals.terms().flat_map(|(_, c)| [c.abs(), &Rational::ONE / &c.abs()]).map(Term::number));
            }
            values.extend([zero, Term::int(1), Term::number(Rational::new(1, 2))]);
        } else if var.sort().is_linear() {
            // A quadratic form is polarised at a sum or a difference.
            if let [x, y] = &values[..]
                && context.wide
            {
                values.extend([x - y, x + y]);
            }
            values.push(Term::zero(var.sort()));
        } else if values.is_empty() {
            values.push(Term::lambda(var, &Term::truth(true)).under(Op::Choose));
        }
        values.retain(|value| value.sort().fits(var.sort()));
        values
    }
}
