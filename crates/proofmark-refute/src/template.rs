//! A template: an instance with parameters, built to meet as many hypotheses as it can whatever they are.

use proofmark_term::{Op, Rational, Sort, Term};

use crate::family::{Builder, Wishes, coordinates, lambda, tuple};
use crate::parameter::{Parameter, Taste};
use crate::perturb::Oddity;
use crate::problem::Problem;
use crate::random::Random;
use proofmark_model::complete::{Clause, Solution, bind, unrandom};
use proofmark_model::machine::compile::{layers, spine};
use proofmark_model::machine::spell::ordered;
use proofmark_model::{Assignment, Instance, Space};

pub struct Template {
    pub instance: Instance,
    pub parameters: Vec<(Term, Parameter)>,
    pub landmarks: Vec<usize>,
    /// The hypotheses that hold for all values of the parameters, so that the guide may skip them.
    pub settled: Vec<usize>,
    pub style: Style,
    pub rough: bool,
}

pub(crate) struct Draft<'a> {
    pub problem: &'a Problem<'a>,
    pub builder: Builder<'a>,
    pub instance: Instance,
    pub settled: Vec<usize>,
    /// How many draws the filtration knows at time 0.
    pub head_start: usize,
    /// Whether it never learns anything.
    pub ignorant: bool,
    pub style: Style,
    pub rough: bool,
    /// The sequences of choices, which the hypotheses about them pick among a few values.
    pub choices: Vec<Term>,
    /// If the random variables are independent copies: the table of values that each so far takes on its draw.
    pub copies: Option<Vec<Term>>,
    pub lit: &'a [Term],
    /// Whether the sequences in the spotlight differ between even and odd indices.
    pub interleaves: bool,
    pub oddity: Oddity,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    Free,
    /// One coin is tossed, and a sequence that is not random has no table.
    Calm,
    /// Nothing is random, and sequences and many functions are constant.
    Still,
}

impl Style {
    /// Ways to draw the parameters that often meet the hypotheses, the likeliest first.
    pub fn tastes(self) -> [Taste; 4] {
        let still = [(100, 0), (0, 100), (50, 50), (80, 20)];
        let shares = if self == Style::Still { still } else { [(0, 100), (0, 100), (0, 50), (50, 50)] };
        shares.map(|(plain, tame)| Taste { plain, wild: 0, tame })
    }
}

pub struct Plan<'a> {
    /// The size of most index sorts, and the most of any.
    pub size: u32,
    /// If given, only these have that size, and the others have one element.
    pub large: Option<&'a [Sort]>,
    /// From 0, for the plainest families, up to 2.
    pub richness: usize,
    pub style: Style,
    /// Whether functions get corners, jumps and poles where the hypotheses allow them.
    pub rough: bool,
    /// Those of the step that is aimed at.
    pub guards: &'a [Term],
    /// The variables in the spotlight, which come from the richer families whatever the style is.
    pub lit: &'a [Term],
    pub oddity: Oddity,
}

impl Plan<'_> {
    pub const PLAIN: Plan<'static> = Plan {
        size: 1,
        large: None,
        richness: 0,
        style: Style::Free,
        rough: false,
        guards: &[],
        lit: &[],
        oddity: Oddity::None,
    };
}

pub fn template(problem: &Problem, random: &mut Random, plan: &Plan) -> Template {
    let Plan { size, large, richness, style, rough, guards, lit, oddity } = *plan;
    let mut instance = Instance::default();
    for name in &problem.claim.index_sorts {
        let size = if large.is_some_and(|large| !large.contains(&Sort::Index(name.clone()))) { 1 } else { size };
        instance.sizes.push((
            name.clone(),
            if random.percent(if lit.is_empty() { 15 * richness } else { 60 }) {
                1 + random.below(size as usize) as u32
            } else {
                size
            },
        ));
    }
    instance.space = space(problem, random, richness);
    if style != Style::Free {
        instance.space.draws.truncate(usize::from(style == Style::Calm));
    }
    oddity.adapt(&mut instance.space);
    let copies = richness > 0 && style == Style::Free && problem.may_have_copies() && random.percent(15);
    if copies {
        instance.space.draws = vec![instance.space.draws[0].clone(); 2];
    }
    let head_start = usize::from(instance.space.draws.len() > 1 && random.percent(25));
    let ignorant = richness > 0 && problem.has_unadapted_sequence() && random.percent(40);
    let (space, asymptotic) = (instance.space.clone(), problem.asymptotic);
    let interleaves = asymptotic && richness == 2 && random.percent(25);
    let lit_interleaves = asymptotic && !lit.is_empty() && random.percent(40);
    let builder = Builder {
        interleaves,
        random,
        space,
        parameters: Vec::new(),
        richness,
        asymptotic,
        range: Parameter::REAL,
        landmarks: Vec::new(),
        named_terms: problem.named_terms,
        centre: Vec::new(),
        scalars: problem
            .claim
            .variables()
            .filter(|var| *var.sort() == Sort::Real && problem.bounds(var, &[])[0].0 >= 0.0)
            .cloned()
            .collect(),
        wishes: Wishes::default(),
    };
    let mut draft = Draft {
        problem,
        builder,
        instance,
        settled: Vec::new(),
        head_start,
        ignorant,
        style,
        rough,
        choices: Vec::new(),
        copies: copies.then(Vec::new),
        lit,
        interleaves: lit_interleaves,
        oddity,
    };
    draft.solve_flows();
    draft.solve_passages();
    if !lit.is_empty() {
        draft.solve_polygons();
        draft.solve_starts();
    }
    draft.solve_choices();
    let solutions = draft.solve_equations();
    if !lit.is_empty() {
        draft.solve_bounds(&solutions);
    }
    // A random variable needs to know its σ-algebra.
    let mut vars: Vec<&Term> = problem
        .declarations
        .iter()
        .filter(|declared| declared.definition.is_none())
        .map(|declared| &declared.var)
        .collect();
    vars.sort_by_key(|var| *var.sort() != Sort::Algebra);
    // Terms of different degrees come apart where all sequences are large.
    let unit = if lit.is_empty() { 1.0 } else { draft.builder.random.pick(&[1.0, 1.0, 1.0, 1.0, 100.0]) };
    for var in vars {
        if draft.value_of(var).is_none() {
            let own: Vec<&Solution> =
                solutions.iter().filter(|(solved, _)| solved == var).map(|(_, solution)| solution).collect();
            draft.builder.range = Parameter { ends: problem.bounds(var, guards), ..Parameter::REAL };
            if lit.contains(var) {
                draft.lively(if layers(var.sort()).1 { unit } else { 1.0 }, |draft| draft.assign(var, &own))
            } else {
                draft.assign(var, &own)
            }
        }
    }
    Template {
        instance: draft.instance,
        parameters: draft.builder.parameters,
        landmarks: draft.builder.landmarks,
        settled: draft.settled,
        style,
        rough,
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
    Space { draws: (0..depth).map(draw).collect(), hides_last: false }
}

impl Draft<'_> {
    pub(crate) fn finite(&self, term: &Term) -> Term {
        if self.instance.sizes.is_empty() { term.clone() } else { term.substitute_sorts(&self.instance.sorts()) }
    }

    pub(crate) fn value_of(&self, var: &Term) -> Option<&Assignment> {
        self.instance.values.iter().find(|given| given.is_for(var))
    }

    pub(crate) fn give(&mut self, var: &Term, first: Vec<Term>, value: Term) {
        self.instance.values.extend(var.as_var().map(|name| Assignment {
            name: name.clone(),
            first,
            value: Some(value),
        }));
    }

    pub(crate) fn is_open(&self, var: &Term) -> bool {
        self.problem.claim.variables().any(|own| own == var) && self.value_of(var).is_none()
    }

    /// The hypothesis that gives a function a Lipschitz constant, and that constant.
    pub(crate) fn lipschitz(&self, var: &Term) -> Option<(usize, Term)> {
        self.problem.claim.hypotheses.iter().enumerate().find_map(|(place, hypothesis)| {
            match hypothesis.term.args_of(Op::Lipschitz)? {
                [f, constant] if f == var && !constant.mentions(var) => Some((place, constant.clone())),
                _ => None,
            }
        })
    }

    /// Solves most equations for one variable each, and some inequalities between sequences as if they were equations.
    fn solve_equations(&mut self) -> Vec<(Term, Solution)> {
        let (problem, mut solutions) = (self.problem, Vec::<(Term, Solution)>::new());
        for (_, stated) in &problem.clauses {
            let limit = as_equation(stated);
            let clause = limit.as_ref().unwrap_or(stated);
            let (left, right, chance) = match (clause.body.args_of(Op::Eq), ordered(&clause.body)) {
                _ if clause.guards.iter().any(|guard| self.choices.iter().any(|own| guard.mentions(own))) => continue,
                // A limit that is one number is also found by moving that number.
                (Some([left, right]), _) if limit.is_some() && clause.vars.is_empty() => {
                    (left, right, 25 * self.builder.richness)
                }
                (Some([left, right]), _) => (left, right, if self.builder.richness == 0 { 100 } else { 85 }),
                (_, Some((low, high, false)))
                    if !clause.vars.is_empty() && low.as_number().or(high.as_number()).is_none() =>
                {
                    (low, high, if self.style != Style::Free { 0 } else { 15 + 10 * self.builder.richness })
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
            let is_steady = self.style != Style::Free && self.lit.is_empty();
            if is_steady || self.builder.random.percent(if self.lit.is_empty() { 75 } else { 60 }) {
                vars.sort_by_key(|var| [left, right].iter().position(|side| spine(side).0 == var).unwrap_or(2));
            }
            let taken = |var: &Term, solution: &Solution| {
                solutions.iter().any(|(own, other)| own == var && other.only == solution.only)
            };
            // With the others plain, a variable that is solved for would seldom keep within its bounds.
            let is_bounded = |var: &Term| problem.bounds(var, &[]).iter().any(|(end, _)| end.is_finite());
            vars.sort_by_key(|var| !self.lit.is_empty() && spine(left).0 != var && is_bounded(var));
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
        self.problem.measurability(var).find_map(|(_, algebra, _)| {
            let [kind, time] = self.value_of(algebra)?.value.as_ref()?.args_of(Op::Apply)? else { return None };
            let time = time.as_number()?.to_i64()? as usize;
            Some(if *kind == Space::filtration() { (0..time.min(depth)).collect() } else { vec![time] })
        })
    }

    pub(crate) fn roughens(&mut self, var: &Term) -> bool {
        self.rough
            && (self.lit.is_empty() || self.lit.contains(var))
            && self.problem.may_be_rough(var)
            && self.builder.random.percent(70)
    }

    fn assign(&mut self, var: &Term, solutions: &[&Solution]) {
        if solutions.is_empty()
            && let Some(value) = self.odd_value(var)
        {
            return self.give(var, Vec::new(), value);
        }
        self.builder.wishes = Wishes { rough: self.roughens(var), ..self.problem.wishes(var) };
        let centre =
            self.builder.random.choose(&self.problem.special_points(var)).filter(|_| self.builder.random.percent(75));
        self.builder.centre = centre.map_or(Vec::new(), |point| coordinates(&self.finite(&point)));
        let sort = self.finite(var).sort().clone();
        let (random, sequence, entry) = layers(&sort);
        if sequence && *entry == Sort::Algebra {
            let time = |k: &Term| if self.ignorant { Term::int(0) } else { k + Term::int(self.head_start as i64) };
            return self.give(var, Vec::new(), lambda(&Sort::Int, |k| Space::filtration().at(&time(k))));
        }
        let solved = solutions.iter().find(|solution| solution.only.is_none());
        let value = solved.filter(|solution| solution.guard.is_none()).map(|solution| self.finite(&solution.value));
        let (first, value) = if sequence { self.sequence(var, solutions, value) } else { (Vec::new(), value) };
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
        if let Some(f) = self.problem.potential(var).filter(|_| self.builder.random.percent(70)) {
            let f = self.finite(f);
            return lambda(f.domain(), |z| f.with(if z.sort().is_number() { Op::Derivative } else { Op::Gradient }, z));
        }
        if let Some((from, to)) = sort.as_function().filter(|(from, _)| {
            from.is_euclidean() && (self.style == Style::Still || self.style == Style::Calm && **from == Sort::Int)
        }) && self.builder.range.allows(0.0)
            && (*from == Sort::Int || self.builder.random.percent(50))
        {
            let value = self.builder.offset(to);
            return lambda(from, |_| value);
        }
        if let Some((Sort::Int, entry)) = sort.as_function() {
            if let Some(steps) = self.step_sizes(var).filter(|_| *entry == Sort::Real) {
                return steps;
            }
            if self.style != Style::Free
                && self.builder.asymptotic
                && *entry == Sort::Real
                && self.builder.random.percent(80)
            {
                return lambda(&Sort::Int, |k| Term::int(1) / (k + Term::int(1)));
            }
            return self.builder.formula(entry);
        }
        if let Some(tables) = self.copies.as_mut().filter(|_| random) {
            let space = &self.instance.space;
            let shared = tables.iter().find(|table| table.sort().as_function().is_some_and(|(_, to)| to == sort));
            let table =
                shared.cloned().unwrap_or_else(|| tuple(space.draws[0].iter().map(|_| self.builder.value(sort))));
            tables.push(table.clone());
            return table.at(&space.branch((tables.len() - 1) % 2));
        }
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

/// `l = lim f` for `f → l`, where `l` is a variable or one of its values.
fn as_equation(clause: &Clause) -> Option<Clause> {
    let [f, limit] = clause.body.args_of(Op::Tends)? else { return None };
    spine(limit).0.as_var()?;
    Some(Clause { body: Term::try_op(Op::Eq, [limit.clone(), f.under(Op::Limit)]).ok()?, ..clause.clone() })
}

/// The function that is `inside` where the guard holds, and `outside` elsewhere.
fn patch(guard: &Term, inside: &Term, outside: &Term, depth: usize) -> Option<Term> {
    let Some((from, _)) = guard.sort().as_function() else {
        return Term::try_op(Op::If, [guard.clone(), inside.clone(), outside.clone()]).ok();
    };
    let x = Term::var(format!("#y{depth}"), from.clone());
    let body = patch(&guard.at(&x), &inside.at(&x), &outside.at(&x), depth + 1)?;
    Some(bind(&x, &body))
}
