//! A template: an instance with parameters, built to meet as many hypotheses as it can whatever they are.

use proofmark_term::{Op, Rational, Sort, Term};

use super::family::{Builder, Wishes, assemble, coordinates, lambda, tuple};
use super::parameter::Parameter;
use super::problem::Problem;
use super::random::Random;
use crate::complete::{Clause, Solution, shifted, unrandom};
use crate::machine::compile::{layers, spine};
use crate::machine::spell::ordered;
use crate::{Assignment, Instance, Space};

pub struct Template {
    pub instance: Instance,
    pub parameters: Vec<(Term, Parameter)>,
    pub landmarks: Vec<usize>,
    /// The hypotheses that hold for all values of the parameters, so that the guide may skip them.
    pub settled: Vec<usize>,
}

struct Draft<'a> {
    problem: &'a Problem<'a>,
    builder: Builder<'a>,
    instance: Instance,
    settled: Vec<usize>,
    /// How many draws the filtration knows at time 0.
    head_start: usize,
}

pub struct Plan<'a> {
    /// The size of most index sorts, and the most of any.
    pub size: u32,
    /// From 0, for the plainest families, up to 2.
    pub richness: usize,
    /// Those of the step that is aimed at.
    pub guards: &'a [Term],
}

pub fn template(problem: &Problem, random: &mut Random, &Plan { size, richness, guards }: &Plan) -> Template {
    let mut instance = Instance::default();
    for name in &problem.claim.index_sorts {
        instance.sizes.push((
            name.clone(),
            if random.percent(15 * richness) { 1 + random.below(size as usize) as u32 } else { size },
        ));
    }
    instance.space = space(problem, random, richness);
    let head_start = usize::from(instance.space.draws.len() > 1 && random.percent(25));
    let (space, asymptotic) = (instance.space.clone(), problem.asymptotic);
    let builder = Builder {
        random,
        space,
        parameters: Vec::new(),
        richness,
        asymptotic,
        range: Parameter::REAL,
        landmarks: Vec::new(),
        centre: Vec::new(),
        scalars: problem
            .claim
            .variables()
            .filter(|var| *var.sort() == Sort::Real && problem.bounds(var, &[])[0].0 >= 0.0)
            .cloned()
            .collect(),
        wishes: Wishes::default(),
    };
    let mut draft = Draft { problem, builder, instance, settled: Vec::new(), head_start };
    draft.solve_flows();
    let solutions = draft.solve_equations();
    // A random variable needs to know its σ-algebra.
    let mut vars: Vec<&Term> = problem
        .declarations
        .iter()
        .filter(|declared| declared.definition.is_none())
        .map(|declared| &declared.var)
        .collect();
    vars.sort_by_key(|var| *var.sort() != Sort::Algebra);
    for var in vars {
        if draft.value_of(var).is_none() {
            let own: Vec<&Solution> =
                solutions.iter().filter(|(solved, _)| solved == var).map(|(_, solution)| solution).collect();
            draft.builder.range = Parameter { ends: problem.bounds(var, guards), ..Parameter::REAL };
            draft.assign(var, &own);
        }
    }
    Template {
        instance: draft.instance,
        parameters: draft.builder.parameters,
        landmarks: draft.builder.landmarks,
        settled: draft.settled,
    }
}

fn space(problem: &Problem, random: &mut Random, richness: usize) -> Space {
    let sorts = || problem.declarations.iter().map(|declared| declared.var.sort());
    let staged = sorts().any(|sort| *layers(sort).2 == Sort::Algebra || matches!(layers(sort), (true, true, _)));
    let depth = match (staged, sorts().any(|sort| layers(sort).0)) {
        (true, _) if sorts().any(|sort| layers(sort).1) => {
            random.pick(&[1, 2, 2, 2, 3, 3, 4, 6][..2 + richness + richness * richness])
        }
        (true, _) => random.pick(&[1, 2, 2]),
        (false, true) => random.pick(&[1, 1, 2][..1 + richness]),
        (false, false) => 0,
    };
    let laws: [&[i64]; 9] =
        [&[1, 1], &[1, 1], &[1, 3], &[1, 1, 1], &[1, 9], &[1, 2], &[1, 2, 1], &[1, 99], &[1, 18, 1]];
    let draw = |_| {
        let weights = random.pick(
            &laws[..match depth {
                4.. => 1,
                3 => 3,
                _ => 2 + 7 * richness / 2,
            }],
        );
        weights
            .iter()
            .zip(0..)
            .map(|(weight, value)| (value.into(), Rational::new(*weight, weights.iter().sum())))
            .collect()
    };
    Space { draws: (0..depth).map(draw).collect() }
}

impl Draft<'_> {
    fn finite(&self, term: &Term) -> Term {
        if self.instance.sizes.is_empty() { term.clone() } else { term.substitute_sorts(&self.instance.sorts()) }
    }

    fn value_of(&self, var: &Term) -> Option<&Assignment> {
        self.instance.values.iter().find(|given| given.is_for(var))
    }

    fn give(&mut self, var: &Term, first: Vec<Term>, value: Term) {
        self.instance.values.extend(var.as_var().map(|name| Assignment {
            name: name.clone(),
            first,
            value: Some(value),
        }));
    }

    fn is_uniform(&self) -> bool {
        self.instance.space.draws.windows(2).all(|pair| pair[0] == pair[1])
    }

    fn is_open(&self, var: &Term) -> bool {
        self.problem.claim.variables().any(|own| own == var) && self.value_of(var).is_none()
    }

    /// The hypothesis that gives a function a Lipschitz constant, and that constant.
    fn lipschitz(&self, var: &Term) -> Option<(usize, Term)> {
        self.problem.claim.hypotheses.iter().enumerate().find_map(|(place, hypothesis)| {
            match hypothesis.term.args_of(Op::Lipschitz)? {
                [f, constant] if f == var && !constant.mentions(var) => Some((place, constant.clone())),
                _ => None,
            }
        })
    }

    /// For `x' = h(x)`: a field that acts on each coordinate alone, and its solution through any stated point.
    fn solve_flows(&mut self) {
        let equations =
            || self.problem.clauses.iter().filter_map(|(_, clause)| Some((clause, clause.body.args_of(Op::Eq)?)));
        let mut flows = Vec::new();
        for (clause, sides) in equations() {
            let field = |side: &Term| Some(side.args_of(Op::Apply)?.to_vec());
            let (Some([x, t]), Some([h, state])) = (
                sides[0].args_of(Op::Derivative),
                field(&sides[1]).as_deref().and_then(|parts| <&[Term; 2]>::try_from(parts).ok()).cloned(),
            ) else {
                continue;
            };
            let x = spine(&x.at(t)).0.clone();
            if x.sort().as_function().is_some_and(|(from, _)| *from == Sort::Real)
                && state == x.at(t)
                && clause.vars.contains(t)
                && self.is_open(&x)
                && self.is_open(&h)
            {
                let start = equations().filter(|(clause, _)| clause.vars.is_empty()).find_map(|(_, sides)| match sides
                    [0]
                .args_of(Op::Apply)?
                {
                    [own, time]
                        if *own == x
                            && !sides[1].mentions(&x)
                            && !time.mentions(&x)
                            && !sides[1].mentions(&Term::outcome()) =>
                    {
                        Some((time.clone(), sides[1].clone()))
                    }
                    _ => None,
                });
                flows.push((x, h, start));
            }
        }
        let Some((_, h, _)) = flows.first().cloned().filter(|_| self.builder.random.percent(90)) else { return };
        let (sort, bound) = (self.finite(&h).domain().clone(), self.lipschitz(&h));
        let (z, s, steady) =
            (Term::var("#argument", sort.clone()), Term::var("#argument", Sort::Real), self.builder.random.percent(25));
        let (inputs, mut rates) = (coordinates(&z), Vec::new());
        for _ in &inputs {
            let rate = match &bound {
                Some((_, constant)) => self.builder.between(-1.0, 1.0, false) * self.finite(constant),
                None => self.builder.between(-4.0, 4.0, false),
            };
            rates.push((rate, self.builder.landmark()));
        }
        let field =
            assemble(&sort, |i| if steady { rates[i].1.clone() } else { &rates[i].0 * (&inputs[i] - &rates[i].1) });
        self.give(&h, Vec::new(), lambda(&sort, |_| field));
        self.settled.extend(bound.map(|(place, _)| place));
        for (x, _, start) in flows.into_iter().filter(|flow| flow.1 == h) {
            let (elapsed, state) = match start {
                Some((time, state)) => (&s - self.finite(&time), coordinates(&self.finite(&state))),
                None => (s.clone(), inputs.iter().map(|_| self.builder.real()).collect()),
            };
            let path = assemble(&sort, |i| match &rates[i] {
                (_, speed) if steady => &state[i] + speed * &elapsed,
                (rate, rest) => rest + (&state[i] - rest) * (rate * &elapsed).under(Op::Exp),
            });
            if self.value_of(&x).is_none() {
                self.give(&x, Vec::new(), lambda(&Sort::Real, |_| path));
            }
        }
    }

    /// Solves most equations for one variable each, and some inequalities between sequences as if they were equations.
    fn solve_equations(&mut self) -> Vec<(Term, Solution)> {
        let (problem, mut solutions) = (self.problem, Vec::<(Term, Solution)>::new());
        for (_, clause) in &problem.clauses {
            let (left, right, chance) = match (clause.body.args_of(Op::Eq), ordered(&clause.body)) {
                (Some([left, right]), _) => (left, right, if self.builder.richness == 0 { 100 } else { 85 }),
                (_, Some((low, high, false)))
                    if !clause.vars.is_empty() && low.as_number().or(high.as_number()).is_none() =>
                {
                    (low, high, 15 + 10 * self.builder.richness)
                }
                _ => continue,
            };
            let mut vars: Vec<Term> = clause
                .body
                .free_vars()
                .into_iter()
                .filter(|var| self.is_open(var) && self.lipschitz(var).is_none())
                .collect();
            self.builder.random.shuffle(&mut vars);
            if self.builder.random.percent(75) {
                vars.sort_by_key(|var| [left, right].iter().position(|side| spine(side).0 == var).unwrap_or(2));
            }
            let taken = |var: &Term, solution: &Solution| {
                solutions.iter().any(|(own, other)| own == var && other.only == solution.only)
            };
            let solved = vars.into_iter().find_map(|var| {
                let solution = clause.solve(left, right, &var)?;
                let circular = (!layers(var.sort()).1 || solution.open == 0 && !solution.value.mentions(&var))
                    && self.leads_to(&solution.value, &var, &solutions, 8);
                (!circular && !taken(&var, &solution)).then_some((var, solution))
            });
            solutions.extend(solved.filter(|_| self.builder.random.percent(chance)));
        }
        solutions
    }

    /// Whether a term depends on a variable, through definitions and the values given so far.
    fn leads_to(&self, term: &Term, var: &Term, solutions: &[(Term, Solution)], depth: u32) -> bool {
        let through = |other: Term| {
            let solved = solutions
                .iter()
                .filter(|(own, solution)| *own == other && solution.open == 0)
                .map(|(_, solution)| &solution.value);
            let defined = self
                .problem
                .declarations
                .iter()
                .filter(|declared| declared.var == other)
                .filter_map(|declared| declared.definition.as_ref());
            solved.chain(defined).any(|value| self.leads_to(value, var, solutions, depth - 1))
        };
        term.mentions(var) || depth > 0 && term.free_vars().into_iter().any(through)
    }

    /// The draws that the σ-algebra of a random variable knows.
    fn known_draws(&self, var: &Term) -> Option<Vec<usize>> {
        let depth = self.instance.space.draws.len();
        self.measurability(var).find_map(|(_, algebra, _)| {
            let [kind, time] = self.value_of(algebra)?.value.as_ref()?.args_of(Op::Apply)? else { return None };
            let time = time.as_number()?.to_i64()? as usize;
            Some(if *kind == Space::filtration() { (0..time.min(depth)).collect() } else { vec![time] })
        })
    }

    /// The clauses `Measurable(G, X)` of a variable, with `G` and `X` at the outcome.
    fn measurability<'a>(&'a self, var: &'a Term) -> impl Iterator<Item = (&'a Clause, &'a Term, Term)> {
        self.problem.clauses.iter().filter_map(move |(_, clause)| {
            let [algebra, f] = clause.body.args_of(Op::Measurable)? else { return None };
            let value = f.at(&Term::outcome());
            (spine(&value).0 == var).then_some((clause, algebra, value))
        })
    }

    /// By how much the time at which a term of a random sequence is known exceeds its index.
    fn delay(&self, var: &Term) -> Option<i64> {
        let delays = self.measurability(var).filter_map(|(clause, algebra, value)| {
            let (time, index) = (
                shifted(spine(algebra).1.first()?, &clause.vars)?,
                spine(&value).1.get(1).and_then(|x| shifted(x, &clause.vars).map(|x| x.1))?,
            );
            Some(time.1 - index)
        });
        delays.min()
    }

    fn assign(&mut self, var: &Term, solutions: &[&Solution]) {
        let sort = self.finite(var).sort().clone();
        let ((random, sequence, entry), depth) = (layers(&sort), self.instance.space.draws.len());
        self.builder.wishes = self.problem.wishes(var);
        let centre =
            self.builder.random.choose(&self.problem.special_points(var)).filter(|_| self.builder.random.percent(75));
        self.builder.centre = centre.map_or(Vec::new(), |point| coordinates(&self.finite(&point)));
        let solved = solutions.iter().find(|solution| solution.only.is_none());
        if sequence && *entry == Sort::Algebra {
            let head_start = Term::int(self.head_start as i64);
            return self.give(var, Vec::new(), lambda(&Sort::Int, |k| Space::filtration().at(&(k + head_start))));
        }
        let (mut first, mut value) = (
            Vec::new(),
            solved.filter(|solution| solution.guard.is_none()).map(|solution| self.finite(&solution.value)),
        );
        if sequence {
            let natural = self
                .problem
                .declarations
                .iter()
                .any(|own| own.var == *var && own.domain.get(usize::from(random)).is_some_and(Option::is_some));
            let listed =
                solutions.iter().filter_map(|solution| solution.only).map(|place| place + 1).max().unwrap_or(0);
            let length = match solved {
                Some(solution) => solution.open,
                _ if !natural => 0,
                _ if random => (depth as i64 + 1 - self.delay(var).map_or(1, |delay| delay + self.head_start as i64))
                    .max(0) as usize,
                _ if self.builder.asymptotic => self.builder.random.pick(&[0, 0, 0, 1, 2, 3]),
                _ => self.builder.random.pick(&[2, 1, 3, 0, 0, 2, 4, 5][..2 + 3 * self.builder.richness]),
            };
            let delay = self.delay(var).map_or(1, |delay| delay + self.head_start as i64);
            let draws = |place: usize| {
                Vec::from_iter(0..if random { (place as i64 + delay).clamp(0, depth as i64) as usize } else { 0 })
            };
            // On a deep tree every step is alike: the term is the latest step, or the sum of the steps so far.
            let alike = (random
                && entry.is_linear()
                && solved.is_none()
                && (depth > 3 || self.is_uniform() && self.builder.random.percent(20)))
            .then(|| {
                let steps = tuple(
                    (0..self.instance.space.draws[0].len()).map(|_| self.builder.value(entry)).collect::<Vec<_>>(),
                );
                (self.builder.value(entry), steps, self.builder.random.percent(40))
            });
            for place in 0..length.max(listed) {
                let stated = solutions
                    .iter()
                    .find(|solution| solution.only == Some(place))
                    .map(|solution| self.finite(&solution.value));
                let repeated = alike.as_ref().map(|(start, steps, summed)| {
                    let mut steps = draws(place).into_iter().map(|draw| steps.at(&self.instance.space.branch(draw)));
                    if *summed {
                        steps.fold(start.clone(), |sum, step| sum + step)
                    } else {
                        steps.next_back().unwrap_or(start.clone())
                    }
                });
                first.push(stated.or(repeated).unwrap_or_else(|| self.builder.random_value(entry, &draws(place))));
            }
            if let Some(step) = value.take_if(|_| {
                !random
                    && *entry == entry.widen()
                    && solved.is_some_and(|own| own.loose)
                    && self.builder.random.percent(50)
            }) {
                // The inequality is tight for a while, and then the sequence stays or decays.
                first.extend(
                    (first.len()..first.len() + self.builder.random.pick(&[2, 4, 7]))
                        .map(|k| step.at(&Term::int(k as i64))),
                );
                let (ratio, own) = (self.builder.between(0.0, 1.0, false), self.finite(var));
                value = Some(lambda(&Sort::Int, |k| ratio * own.at(&(k - Term::int(1)))));
            }
            let rest = match first.last() {
                _ if value.is_some() => None,
                Some(last)
                    if alike
                        .as_ref()
                        .map_or_else(|| self.builder.random.percent(if random { 40 } else { 10 }), |alike| alike.2) =>
                {
                    Some(last.clone())
                }
                _ if random && depth < 3 && self.builder.random.percent(30) => {
                    Some(self.builder.random_value(entry, &draws(first.len())))
                }
                _ => None,
            };
            value = value.or(rest.map(|rest| lambda(&Sort::Int, |_| rest)));
        }
        let value = value.unwrap_or_else(|| {
            let free = self.free_value(var, unrandom(&sort), random && !sequence);
            solved
                .and_then(|solution| {
                    patch(&self.finite(solution.guard.as_ref()?), &self.finite(&solution.value), &free, 0)
                })
                .unwrap_or(free)
        });
        self.give(var, first, value);
    }

    fn free_value(&mut self, var: &Term, sort: &Sort, random: bool) -> Term {
        if let (Some((place, constant)), Some((from, to))) = (self.lipschitz(var), sort.as_function()) {
            self.settled.push(place);
            return self.builder.lipschitz(from, to, &self.finite(&constant));
        }
        let convex =
            |own: &proofmark_term::claim::Statement| own.term.args_of(Op::Convex).is_some_and(|f| f[0] == *var);
        self.settled.extend(self.problem.claim.hypotheses.iter().position(convex));
        let mut draws = if random {
            self.known_draws(var).unwrap_or((0..self.instance.space.draws.len()).collect())
        } else {
            Vec::new()
        };
        if draws.len() > 3 || draws.len() > 1 && self.builder.random.percent(30) {
            draws = vec![self.builder.random.pick(&draws)];
        }
        self.builder.random_value(sort, &draws)
    }
}

/// The function that is `inside` where the guard holds, and `outside` elsewhere.
fn patch(guard: &Term, inside: &Term, outside: &Term, depth: usize) -> Option<Term> {
    let Some((from, _)) = guard.sort().as_function() else {
        return Term::try_op(Op::If, [guard.clone(), inside.clone(), outside.clone()]).ok();
    };
    let x = Term::var(format!("#y{depth}"), from.clone());
    let body = patch(&guard.at(&x), &inside.at(&x), &outside.at(&x), depth + 1)?;
    Some(Term::binder(crate::complete::hint(from).into(), from.clone(), Term::lambda(&x, &body).body()))
}
