//! Normal numbers by a ziggurat whose layers lie wholly under the curve, as in McFarland's variant.
//!
//! A random word picks one of 4096 equal shares of the area under exp(-x²/2) with its top bits, and a place across it
//! with the other 52. All but a few shares are rectangles, so the number is a table entry times a uniform one. The
//! others stand for what the rectangles leave uncovered, which is sampled by rejection, one path at a time. Either way
//! the number depends on its word alone.

use std::f64::consts::FRAC_PI_2;
use std::sync::LazyLock;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::alias::{Slot, alias_slots};
use crate::math::{exp, ln};
use crate::stream::Streams;
use crate::{Lane, Real};

const SHARES: usize = 1 << 12;
/// Normal numbers are made this many at a time.
pub const STOCK: usize = 16;
const AHEAD: usize = 2;

static ZIGGURAT: LazyLock<Ziggurat> = LazyLock::new(Ziggurat::new);

struct Ziggurat {
    /// The half-width of each layer, from the lowest up, and NaN for the other shares.
    widths: [f64; SHARES],
    /// Where each layer touches the curve, and then the peak.
    corners: Vec<[f64; 2]>,
    /// Picks by area among regions that hold the uncovered parts: an exponential curve over the tail, and then
    /// a triangle between each corner and the one before.
    regions: Vec<Slot>,
}

/// The box between two corners. The curve crosses it near the diagonal.
struct Gap {
    corner: [f64; 2],
    size: [f64; 2],
    /// A bound on the curve's distance from the diagonal, as a part of the height.
    bend: f64,
}

impl Gap {
    fn between([right, low]: [f64; 2], [left, high]: [f64; 2]) -> Gap {
        let (size, curvature) = ([right - left, high - low], high * f64::max(1.0, right * right));
        Gap { corner: [left, low], size, bend: curvature * size[0] * size[0] / (8.0 * size[1]) }
    }

    /// The area of the triangle under the diagonal, when that is raised by the bend.
    fn triangle(&self) -> f64 {
        self.size[0] * self.size[1] * (1.0 + self.bend) * (1.0 + self.bend) / 2.0
    }

    /// Turns a point of the unit square into one of the triangle, and gives its x if it is under the curve in the box.
    fn try_point(&self, [u, v]: [f64; 2]) -> Option<f64> {
        let (across, reach) = (u.min(v) * (1.0 + self.bend), u.max(v) * (1.0 + self.bend));
        let (x, y) = (self.corner[0] + across * self.size[0], self.corner[1] + (reach - across) * self.size[1]);
        (reach < 1.0 - self.bend || y < density(x)).then_some(x)
    }
}

fn density(x: f64) -> f64 {
    exp(-0.5 * x * x)
}

impl Ziggurat {
    fn new() -> Ziggurat {
        let share = FRAC_PI_2.sqrt() / SHARES as f64;
        let lowest = next_corner([4.5, 0.0], share);
        let mut corners: Vec<_> = std::iter::successors(lowest, |&below| next_corner(below, share)).collect();
        let widths = std::array::from_fn(|layer| corners.get(layer).map_or(f64::NAN, |corner| corner[0]));
        corners.push([0.0, 1.0]);
        let mut areas = vec![corners[0][1] / corners[0][0]];
        areas.extend(corners.array_windows().map(|&[below, above]| Gap::between(below, above).triangle()));
        Ziggurat { widths, corners, regions: alias_slots(&areas, SHARES) }
    }

    /// Replaces each NaN by a draw from the uncovered parts.
    #[cold]
    #[inline(never)]
    fn redraw<L: Lane>(&self, words: &Real<L>, normal: &mut Real<L>) {
        for path in 0..L::WIDTH {
            if normal.get(path).is_nan() {
                normal.set(path, self.uncovered(words.get(path).to_bits()));
            }
        }
    }

    /// A normal number, given that it falls in no layer.
    fn uncovered(&self, word: u64) -> f64 {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(word);
        loop {
            let slot = self.regions[random.random::<u64>() as usize % SHARES];
            let [choice, u, v]: [f64; 3] = [random.random(), random.random(), random.random()];
            let found = match slot.choices[usize::from(choice >= slot.share)] {
                0 => {
                    let [start, height] = self.corners[0];
                    Some(start - ln(1.0 - u) / start).filter(|&x| v * height * (1.0 - u) < density(x))
                }
                above => Gap::between(self.corners[above - 1], self.corners[above]).try_point([u, v]),
            };
            if let Some(x) = found {
                return x.copysign(f64::from_bits(word << 63));
            }
        }
    }
}

/// The corner of the widest rectangle of this area that fits under the curve above the last, by Newton's method.
fn next_corner([below, floor]: [f64; 2], area: f64) -> Option<[f64; 2]> {
    let mut x = below;
    for _ in 0..50 {
        let height = density(x);
        let change = (x * (height - floor) - area) / (height * (1.0 - x * x) - floor);
        x -= change;
        if change.abs() < 1e-12 {
            return Some([x, floor + area / x]).filter(|_| 0.0 < x && x < below);
        }
    }
    None
}

/// Fills `stock` with standard normal numbers, each from one word of the streams.
#[inline(never)]
pub fn restock<L: Lane>(lane: L, streams: &mut Streams<L>, stock: &mut [Real<L>; STOCK]) {
    let ziggurat = &*ZIGGURAT;
    lane.enter(
        #[inline(always)]
        move || {
            // Words are made a little ahead, so that the generator's arithmetic overlaps the look-ups.
            let mut local = *streams;
            for words in &mut stock[..AHEAD] {
                *words = Real::from_bits(lane, local.next());
            }
            for row in 0..STOCK {
                if let Some(ahead) = stock.get_mut(row + AHEAD) {
                    *ahead = Real::from_bits(lane, local.next());
                }
                let normal = &mut stock[row];
                let widths = normal.with(lane.look_up(&ziggurat.widths, &normal.values));
                let found = (Real::from_mantissa(lane, 2.0, normal.bits()) - 3.0) * widths;
                if (!widths.equals(widths)).any() {
                    ziggurat.redraw(&std::mem::replace(normal, found), normal);
                } else {
                    *normal = found;
                }
            }
            *streams = local;
        },
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Interval, Tails};

    /// The area to the right of `x` that is under the curve and in no layer, by Simpson's rule.
    fn uncovered_beyond(x: f64) -> f64 {
        let (width, curve) = (1e-3, |x: f64| (-x * x / 2.0).exp());
        let piece = |x: f64| width / 6.0 * (curve(x) + 4.0 * curve(x + width / 2.0) + curve(x + width));
        let layers = ZIGGURAT.widths.iter().filter(|own| !own.is_nan());
        let covered = layers.map(|own| (1.0 - x / own).max(0.0)).sum::<f64>() * FRAC_PI_2.sqrt() / SHARES as f64;
        (0..12_000).map(|i| piece(x + f64::from(i) * width)).sum::<f64>() - covered
    }

    #[test]
    fn the_layers_touch_the_curve_and_leave_three_shares() {
        assert!(ZIGGURAT.corners.iter().all(|&[x, y]| (y / (-x * x / 2.0).exp() - 1.0).abs() < 1e-12));
        assert_eq!(ZIGGURAT.widths.iter().filter(|width| width.is_nan()).count(), 3);
    }

    #[test]
    fn each_triangle_holds_its_part_of_the_curve() {
        for &[below, above] in ZIGGURAT.corners.array_windows() {
            let Gap { corner, size, bend } = Gap::between(below, above);
            for across in [0.1, 0.3, 0.5, 0.7, 0.9] {
                let up = (density(corner[0] + across * size[0]) - corner[1]) / size[1];
                assert!((across + up - 1.0).abs() <= bend, "between {below:?} and {above:?}");
            }
        }
    }

    /// These draws are one in 1365 of all, so the test reaches tails of 1e-9.
    #[test]
    fn the_uncovered_parts_have_their_law() {
        const DRAWS: usize = 4_000_000;
        let draws: Vec<f64> = (0..DRAWS as u64).map(|word| ZIGGURAT.uncovered(word)).collect();
        for level in [0.0, 0.02, 0.05, 0.1, 0.3, 1.0, 2.0, 3.0, 4.0, 4.3, 4.5, 5.0, 5.5, 6.0] {
            let chance = uncovered_beyond(level) / uncovered_beyond(0.0) / 2.0;
            for sign in [1.0, -1.0] {
                let frequency = draws.iter().filter(|&&x| sign * x > level).count() as f64 / DRAWS as f64;
                let interval = Tails::EVENT.interval(frequency, DRAWS, 1e-4);
                assert!(interval.contains(Interval::around(chance, 0.0)), "{chance:e} beyond {level}: {interval:?}");
            }
        }
    }
}
