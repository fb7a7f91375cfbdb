//! Which kind of example each round of a search tries.

use crate::random::Random;
use crate::template::{Plan, Style};

/// How many rounds keep to small sizes and plain families.
pub const PLAIN_ROUNDS: usize = 12;

/// A kind of round that recurs: from round `from` on, at these places of each `period`.
struct Turn {
    from: usize,
    period: usize,
    places: &'static [usize],
}

impl Turn {
    fn has(&self, round: usize) -> bool {
        round >= self.from && self.places.contains(&(round % self.period))
    }
}

// The periods are coprime, so that each kind meets each other.
/// Many dimensions, as `‖x‖₁ ≤ 3 ‖x‖` needs.
const LARGE: Turn = Turn { from: 30, period: 9, places: &[0] };
/// Functions with corners, jumps and poles.
const ROUGH: Turn = Turn { from: PLAIN_ROUNDS, period: 7, places: &[0, 1] };
/// Where the hypotheses are hard to meet, these two start from the templates of a model.
const STILL: Turn = Turn { from: PLAIN_ROUNDS, period: 10, places: &[2, 6] };
const CALM: Turn = Turn { from: PLAIN_ROUNDS, period: 10, places: &[3, 9] };

const LARGE_SIZES: [u32; 4] = [4, 12, 5, 40];

/// With more hypotheses than this, standing still is the easiest way to meet them all.
const MANY_HYPOTHESES: usize = 10;

pub fn for_a_counterexample(round: usize, is_demanding: bool, random: &mut Random) -> Plan<'static> {
    let (size, richness) = match round {
        0..PLAIN_ROUNDS => (1 + round as u32 % 2, usize::from(round >= 4)),
        _ if LARGE.has(round) => (LARGE_SIZES[round / LARGE.period % LARGE_SIZES.len()], 0),
        _ => (random.pick(&[1, 1, 1, 1, 2, 2, 2, 2, 3]), random.pick(&[0, 1, 2, 2])),
    };
    let free = Plan { size, richness, style: Style::Free, rough: ROUGH.has(round), ..Plan::PLAIN };
    match is_demanding {
        true if STILL.has(round) => Plan { size: 1, style: Style::Still, ..free },
        true if CALM.has(round) => Plan { size: 1, style: Style::Calm, ..free },
        _ => free,
    }
}

/// `has_plain` says that a model is known already, in which something is zero or constant.
pub fn for_a_model(round: usize, hypotheses: usize, has_plain: bool) -> Plan<'static> {
    let style = match (hypotheses > MANY_HYPOTHESES, round % 4, has_plain) {
        (true, 1 | 2, false) | (false, 2, false) => Style::Still,
        (true, 0..=2, _) | (false, 1, _) => Style::Calm,
        _ => Style::Free,
    };
    let (size, richness) = match style {
        Style::Free => ([2, 1, 1, 2, 1, 1, 3][round % 7], [0, 0, 1, 0, 2][round / 4 % 5]),
        _ => (1, 0),
    };
    Plan { size, richness, style, ..Plan::PLAIN }
}
