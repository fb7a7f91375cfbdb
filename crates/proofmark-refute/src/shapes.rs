//! The classical random variables of the two [infinite spaces](proofmark_model::infinite).

use proofmark_term::{Op, Rational, Term};

use crate::random::Random;

/// The powers of the first have a variance but no third moment, those of the second a mean but no variance, and those
/// of the others no mean.
const RATIOS: [(i64, i64); 5] = [(4, 3), (3, 2), (2, 1), (2, 1), (4, 1)];

/// Heavy tails, on the countable space.
pub struct Heavy {
    ratio: Rational,
    outcome: Term,
    /// Whether everything is known from time 1 on, so that only a first term can be new.
    pub sudden: bool,
}

impl Heavy {
    pub fn new(random: &mut Random, outcome: &Term, sudden: bool) -> Heavy {
        let (above, below) = random.pick(&RATIOS[..if sudden { 3 } else { RATIOS.len() }]);
        Heavy { ratio: Rational::new(above, below), outcome: outcome.clone(), sudden }
    }

    fn power(&self, exponent: &Term) -> Term {
        Term::number(self.ratio.clone()).with(Op::Pow, exponent)
    }

    /// Its mean is 0, if it has one.
    fn centred(&self) -> Term {
        let (growing, room) = (self.power(&self.outcome), &Rational::from(2) - &self.ratio);
        if room.is_positive() { growing - Term::number(&Rational::ONE / &room) } else { growing }
    }

    pub fn variable(&self, random: &mut Random) -> Term {
        match random.below(8) {
            0 | 4 => Term::int(0),
            1 => Term::int(1),
            2 => -self.power(&self.outcome),
            3 => self.centred(),
            _ => self.power(&self.outcome),
        }
    }

    /// Large values that grow rare, fair bets on the next toss, no change with time, or one shock at the start.
    /// A term is `known` at its own time, or else at the next.
    pub fn process(&self, random: &mut Random, index: &Term, known: bool) -> Term {
        if self.sudden {
            let shock = index.with(Op::Eq, &Term::int(0)).under(Op::Indicator) * self.centred();
            return if known || random.percent(20) { Term::int(0) } else { shock };
        }
        let event = |op: Op| self.outcome.with(op, index).under(Op::Indicator);
        // Doubling the stake keeps the mean.
        let size = if random.percent(50) { Term::int(2).with(Op::Pow, index) } else { self.power(index) };
        let lasts = event(Op::Ge);
        match random.below(8) {
            0 | 1 => size * lasts,
            2 => Term::int(1) - size * lasts,
            3 => size * (event(Op::Eq) - event(Op::Gt)),
            4 => Term::int(0),
            _ => self.variable(random),
        }
    }
}

/// The term of a sequence on the space of coins, of a size that stays or grows. It is noise if it may read a `sign`, and
/// now and then not if it `may_rest`.
pub fn noise(random: &mut Random, index: &Term, sign: Option<Term>, may_rest: bool) -> Term {
    let growing = index + Term::int(1);
    match sign.filter(|_| !may_rest || random.percent(70)) {
        Some(sign) if random.percent(60) => sign,
        Some(sign) => growing * sign,
        None => random.pick(&[Term::int(0), growing]),
    }
}
