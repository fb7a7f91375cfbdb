//! One xoshiro256++ stream for each path, and the distributions drawn from it.
//!
//! The generator is Blackman and Vigna's, stepped for all paths of a lane at once. `rand` supplies the starting states.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use crate::real::SIGN_BIT;
use crate::{Lane, Real, Scalar};

/// A seed of its own for the part of a run that is called `label`.
pub fn derive_seed(seed: u64, label: &str) -> u64 {
    label.bytes().fold(scramble(seed), |seed, byte| scramble(seed ^ u64::from(byte)))
}

fn scramble(seed: u64) -> u64 {
    Xoshiro256PlusPlus::seed_from_u64(seed).next_u64()
}

/// The random streams of the paths in one lane.
#[derive(Clone)]
pub struct Random<L: Lane> {
    lane: L,
    state: [L::Words; 4],
    /// Unused random bits for signs, highest first.
    signs: L::Words,
    signs_left: u32,
    spare_gaussian: Option<Real<L>>,
}

impl Random<Scalar> {
    /// The stream of path 0 under `seed`, for drawing numbers outside a process.
    pub fn new(seed: u64) -> Self {
        Self::for_paths(Scalar, seed, 0)
    }

    /// A whole number below `count`, all equally likely to within 2^-64.
    pub fn below(&mut self, count: usize) -> usize {
        ((u128::from(self.next_words()) * count as u128) >> 64) as usize
    }
}

impl<L: Lane> Random<L> {
    /// The streams of the paths from `first` on. A stream depends on the seed and its path's number alone.
    #[inline(always)]
    pub(crate) fn for_paths(lane: L, seed: u64, first: usize) -> Self {
        let key = scramble(seed);
        let mut state = [lane.word(0); 4];
        for path in 0..L::WIDTH {
            let mut source = Xoshiro256PlusPlus::seed_from_u64(key.wrapping_add((first + path) as u64));
            for words in &mut state {
                L::set_word(words, path, source.next_u64());
            }
        }
        Random { lane, state, signs: lane.word(0), signs_left: 0, spare_gaussian: None }
    }

    /// `value` on every path. It draws nothing.
    #[inline(always)]
    pub fn constant(&self, value: f64) -> Real<L> {
        Real { lane: self.lane, values: self.lane.splat(value) }
    }

    /// Uniform on [0, 1), in steps of 2^-52.
    #[inline(always)]
    pub fn uniform(&mut self) -> Real<L> {
        let words = self.next_words();
        self.one_to_two(words) - 1.0
    }

    /// A fair sign, -1 or 1. It uses one random bit.
    #[inline(always)]
    pub fn sign(&mut self) -> Real<L> {
        if self.signs_left == 0 {
            self.signs = self.next_words();
            self.signs_left = u64::BITS;
        }
        let sign = self.flip(self.constant(1.0), self.signs);
        self.signs = L::wrapping_add(self.signs, self.signs);
        self.signs_left -= 1;
        sign
    }

    /// A standard normal number. Every second call is free.
    #[inline(always)]
    pub fn gaussian(&mut self) -> Real<L> {
        if let Some(spare) = self.spare_gaussian.take() {
            return spare;
        }
        let [first, second] = self.gaussian_pair();
        self.spare_gaussian = Some(second);
        first
    }

    /// Two independent standard normal numbers, by Box and Muller's method. The tails reach 8.49.
    #[inline(always)]
    pub fn gaussian_pair(&mut self) -> [Real<L>; 2] {
        let (for_radius, for_angle) = (self.next_words(), self.next_words());
        let radius = (0.0 - (2.0 - self.one_to_two(for_radius)).ln_of_normal()).sqrt();
        let (sin, cos) = (self.one_to_two(for_angle) - 1.5).sin_cos_of_quarter_turns();
        // (cos - sin, cos + sin) is uniform on the first quadrant of the circle of radius √2.
        // Two bits that the angle did not use choose the quadrant.
        [self.flip(radius * (cos - sin), L::shl(for_angle, 52)), self.flip(radius * (cos + sin), L::shl(for_angle, 53))]
    }

    /// 64 random bits for each path, to be read path by path. It suits updates that index a table of their own.
    #[inline(always)]
    pub fn bits(&mut self) -> Bits<L> {
        Bits(self.next_words())
    }

    #[inline(always)]
    fn next_words(&mut self) -> L::Words {
        let [a, b, c, d] = self.state;
        let output = L::wrapping_add(Self::rotate(L::wrapping_add(a, d), 23), a);
        let (c, d) = (L::xor(c, a), L::xor(d, b));
        self.state = [L::xor(a, d), L::xor(b, c), L::xor(c, L::shl(b, 17)), Self::rotate(d, 45)];
        output
    }

    #[inline(always)]
    fn rotate(words: L::Words, by: u32) -> L::Words {
        L::or(L::shl(words, by), L::shr(words, u64::BITS - by))
    }

    /// The number in [1, 2) whose mantissa is the top 52 bits of `words`.
    #[inline(always)]
    fn one_to_two(&self, words: L::Words) -> Real<L> {
        Real::from_bits(self.lane, L::or(L::shr(words, 12), self.lane.word(1f64.to_bits())))
    }

    /// Negates `x` on the paths where the top bit of `words` is set.
    #[inline(always)]
    fn flip(&self, x: Real<L>, words: L::Words) -> Real<L> {
        Real::from_bits(self.lane, L::xor(x.bits(), L::and(words, self.lane.word(SIGN_BIT))))
    }
}

/// 64 random bits for each path of a lane.
pub struct Bits<L: Lane>(L::Words);

impl<L: Lane> Bits<L> {
    /// The bits of one path, for `path < L::WIDTH`.
    #[inline(always)]
    pub fn get(&self, path: usize) -> u64 {
        L::get_word(&self.0, path)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_stream_is_xoshiro256_plus_plus() {
        let mut ours = Random::new(5);
        let bytes: Vec<u8> = ours.state.iter().flat_map(|word| word.to_le_bytes()).collect();
        let mut reference = Xoshiro256PlusPlus::from_seed(bytes.try_into().unwrap());
        for _ in 0..1000 {
            assert_eq!(ours.next_words(), reference.next_u64());
        }
    }
}
