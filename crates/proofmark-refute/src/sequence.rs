//! The first terms of a sequence in a template, and how it goes on from them.

use proofmark_term::{Sort, Term};

use crate::family::{lambda, tuple};
use crate::template::{Draft, Style};
use proofmark_model::complete::Solution;
use proofmark_model::machine::compile::layers;

impl Draft<'_> {
    /// The first terms, and the function that gives the rest unless any formula will do. `rest` is what a hypothesis
    /// makes of it.
    pub(crate) fn sequence(
        &mut self,
        var: &Term,
        solutions: &[&Solution],
        rest: Option<Term>,
    ) -> (Vec<Term>, Option<Term>) {
        let own = self.finite(var);
        let ((random, _, entry), depth) = (layers(own.sort()), self.instance.space.draws.len());
        let solved = solutions.iter().find(|solution| solution.only.is_none());
        let natural = self
            .problem
            .declarations
            .iter()
            .any(|own| own.var == *var && own.domain.get(usize::from(random)).is_some_and(Option::is_some));
        let known = self.problem.delay(var);
        let depth = if self.ignorant && known.is_some() { 0 } else { depth };
        let delay = match known {
            _ if self.ignorant => depth as i64,
            Some(delay) => delay + self.head_start as i64,
            None => self.builder.random.pick(&[1, 0]),
        };
        let (dice, named) = (&mut self.builder.random, self.problem.named_terms);
        let length = match solved {
            Some(solution) => solution.open,
            _ if !natural || self.style != Style::Free && named == 0 && !(random && depth > 0) => 0,
            _ if random && self.ignorant => dice.pick(&[0, 1, 3]),
            _ if !random && self.interleaves => named,
            _ if !random && self.lit.contains(var) => dice.pick(&[0, 0, 1, 2, 3, 4, 5]).max(named),
            _ if random => (depth as i64 + 1 - delay).max(0) as usize,
            _ if self.builder.asymptotic => dice.pick(&[0, 0, 0, 1, 2, 3]).max(named),
            _ => dice.pick(&[2, 1, 3, 0, 0, 2, 4, 5][..2 + 3 * self.builder.richness]).max(named),
        };
        let draws = |place: usize| {
            Vec::from_iter(0..if random { (place as i64 + delay).clamp(0, depth as i64) as usize } else { 0 })
        };
        // On a deep tree every step is alike: a term is the latest step, or the sum of the steps so far.
        let uniform = self.instance.space.draws.windows(2).all(|pair| pair[0] == pair[1]);
        let alike = (random
            && depth > 0
            && entry.is_linear()
            && solved.is_none()
            && (depth > 3 || uniform && dice.percent(20)))
        .then(|| {
            let steps = tuple((0..self.instance.space.draws[0].len()).map(|_| self.builder.value(entry)));
            (self.builder.value(entry), steps, self.builder.random.percent(40))
        });
        let mut first = Vec::new();
        for place in
            0..solutions.iter().filter_map(|solution| solution.only).fold(length, |length, place| length.max(place + 1))
        {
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
        let (dice, may_vanish) = (&mut self.builder.random, entry.is_linear() && self.builder.range.allows(0.0));
        let constant = match (rest, first.last()) {
            (Some(step), _)
                if !random && *entry == entry.widen() && solved.is_some_and(|own| own.loose) && dice.percent(50) =>
            {
                // The inequality is tight for a while, and then the sequence stays or decays.
                first.extend((first.len()..first.len() + dice.pick(&[2, 4, 7])).map(|k| step.at(&Term::int(k as i64))));
                let ratio = self.builder.between(0.0, 1.0, false);
                return (first, Some(lambda(&Sort::Int, |k| ratio * own.at(&(k - Term::int(1))))));
            }
            (Some(rest), _) => return (first, Some(rest)),
            (_, Some(_)) if may_vanish && self.style == Style::Calm => Some(Term::zero(entry)),
            (_, Some(last))
                if alike.as_ref().map_or_else(|| dice.percent(if random { 30 } else { 10 }), |alike| alike.2) =>
            {
                Some(last.clone())
            }
            (_, Some(_)) if may_vanish && dice.percent(if random { 50 } else { 15 }) => Some(Term::zero(entry)),
            _ if random && (1..3).contains(&depth) && dice.percent(40) => {
                Some(self.builder.random_value(entry, &draws(first.len())))
            }
            _ => None,
        };
        (first, constant.map(|constant| lambda(&Sort::Int, |_| constant)))
    }
}
