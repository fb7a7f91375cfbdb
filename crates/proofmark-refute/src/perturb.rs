//! What is odd in a plain template: the variables in the spotlight, and σ-algebras that a missing hypothesis allows.

use proofmark_term::{Op, Sort, Term};

use crate::family::{lambda, square, tuple};
use crate::formula::every_other;
use crate::problem::Problem;
use crate::random::Random;
use crate::template::{Draft, Style};
use proofmark_model::Space;
use proofmark_model::complete::unrandom;
use proofmark_model::machine::compile::{layers, spine};

#[derive(Clone, Copy, PartialEq)]
pub enum Oddity {
    None,
    /// A sequence of σ-algebras knows the one draw at every other time: at the even times with 0, at the odd with 1.
    Forgetful(i64),
    /// The variables that need not be measurable are not.
    Unmeasurable,
}

impl Oddity {
    /// Those that the hypotheses do not rule out.
    pub fn all(problem: &Problem) -> Vec<Oddity> {
        let forgets =
            |var: &Term| *var.sort() == *Space::filtration().sort() && !problem.states(var, &[Op::Filtration]);
        let mut all = vec![Oddity::None];
        if problem.claim.variables().any(forgets) {
            all.extend([Oddity::Forgetful(0), Oddity::Forgetful(1)]);
        }
        if problem.claim.variables().any(|var| problem.may_be_unmeasurable(var)) {
            all.push(Oddity::Unmeasurable);
        }
        all
    }

    pub fn adapt(self, space: &mut Space) {
        match self {
            Oddity::None => {}
            Oddity::Forgetful(_) => *space = Space::signs(1),
            Oddity::Unmeasurable => *space = Space { hides_last: true, ..Space::signs(1) },
        }
    }
}

impl Problem<'_> {
    fn may_be_unmeasurable(&self, var: &Term) -> bool {
        let is_about = |f: &Term| spine(&f.at(&Term::outcome())).0 == var;
        layers(var.sort()).0
            && !self.clauses.iter().any(|(_, clause)| {
                matches!(clause.body.as_op(), Some((Op::Moment, [f, _]) | (Op::Measurable, [_, f])) if is_about(f))
            })
    }

    /// Most of the numbers, and a few of the other variables, mostly with one of the step among them.
    pub fn spotlight(&self, step: &Term, random: &mut Random) -> Vec<Term> {
        let open = self.declarations.iter().filter(|declared| declared.definition.is_none()).map(|own| own.var.clone());
        let step = self.variables_of(step);
        let (mut numbers, mut others): (Vec<Term>, Vec<Term>) =
            open.filter(|var| *layers(var.sort()).2 != Sort::Algebra).partition(|var| var.sort().is_euclidean());
        numbers.retain(|_| random.percent(75));
        random.shuffle(&mut others);
        if let Some(place) = others.iter().position(|var| step.contains(var)).filter(|_| random.percent(70)) {
            others.swap(0, place);
        }
        others.truncate(random.pick(&[1, 2, 2, 3]));
        // A function whose derivative is taken on trust is a suspect too.
        let is_trusted = |var: &&Term| self.may_be_rough(var) && self.states(var, &[Op::Derivative, Op::Gradient]);
        others.extend(self.claim.variables().filter(is_trusted).filter(|_| random.percent(40)).cloned());
        [numbers, others].concat()
    }
}

impl Draft<'_> {
    /// Builds values in the spotlight, with numbers that are drawn in this unit.
    pub(crate) fn lively<T>(&mut self, unit: f64, build: impl FnOnce(&mut Self) -> T) -> T {
        let (style, start, builder) = (self.style, self.builder.parameters.len(), &mut self.builder);
        (self.style, builder.richness) =
            (Style::Free, builder.random.pick(&[0, 1, 2][usize::from(self.interleaves)..]));
        builder.interleaves = self.interleaves;
        let built = build(self);
        (self.style, self.builder.richness, self.builder.interleaves) = (style, 0, false);
        self.builder.parameters[start..].iter_mut().for_each(|(_, parameter)| parameter.unit = Some(unit));
        built
    }

    /// For a positive sequence, steps like `1 / k`: at all indices, or at every other one with far shorter ones between.
    /// In the spotlight these are for one whose sum is to diverge.
    pub(crate) fn step_sizes(&mut self, var: &Term) -> Option<Term> {
        let (is_lit, diverges) = (self.lit.contains(var), self.problem.states(var, &[Op::Diverges]));
        let is_positive = self.builder.range.ends[0] == (0.0, true);
        (!self.lit.is_empty() && is_positive && (diverges || !is_lit)).then_some(())?;
        self.builder.random.percent(if diverges { 85 } else { 50 }).then_some(())?;
        let size = if is_lit { self.builder.between(0.0, f64::INFINITY, true) } else { Term::int(1) };
        Some(lambda(&Sort::Int, |k| {
            let long = size / (k + Term::int(1));
            if !(is_lit && self.interleaves) {
                return long;
            }
            let share = every_other(k, self.builder.random.pick(&[0, 1]));
            &share * long + (Term::int(1) - share) / square(&(k + Term::int(1)))
        }))
    }

    /// The value that the oddity gives a variable, if it bears on it.
    pub(crate) fn odd_value(&mut self, var: &Term) -> Option<Term> {
        let sort = self.finite(var).sort().clone();
        let (random, sequence, entry) = layers(&sort);
        let value = match self.oddity {
            Oddity::Unmeasurable if random => {
                let draws = &[0][..usize::from(self.problem.may_be_unmeasurable(var))];
                self.builder.random_value(entry, draws)
            }
            Oddity::Forgetful(phase) if *entry == Sort::Algebra && sequence => {
                let knows = |k: &Term| every_other(k, phase).with(Op::Gt, &Term::int(0)).under(Op::Indicator);
                return Some(lambda(&Sort::Int, |k| Space::filtration().at(&knows(k))));
            }
            Oddity::Forgetful(phase) if random && sequence && entry.is_linear() && *entry == entry.widen() => {
                let (level, swing) = (self.builder.offset(entry), self.builder.value(entry));
                let sign = tuple([1, -1].map(Term::int)).at(&self.instance.space.branch(0));
                let shift = (phase + self.problem.delay(var).unwrap_or(0)).rem_euclid(2);
                return Some(lambda(&Sort::Int, |k| level + every_other(k, shift) * sign * swing));
            }
            _ => return None,
        };
        Some(if sequence { lambda(unrandom(&sort).as_function()?.0, |_| value) } else { value })
    }
}
