//! The distributions that an update can draw from.

use crate::real::{Operand, SIGN_BIT};
use crate::stream::Streams;
use crate::{Lane, Real, Scalar};

/// Normal numbers are made this many at a time.
const GAUSSIANS_IN_STOCK: usize = 32;

/// The random streams of the paths in one lane.
#[derive(Clone)]
pub struct Random<L: Lane> {
    lane: L,
    /// On the heap, which leaves the registers to the state of the process.
    source: Box<Source<L>>,
    /// Unused random bits for signs, highest first.
    signs: L::Words,
    signs_left: u32,
    gaussians_left: usize,
}

#[derive(Clone)]
struct Source<L: Lane> {
    streams: Streams<L>,
    gaussians: Vec<Real<L>>,
}

impl Random<Scalar> {
    /// The stream of path 0 under `seed`, for drawing numbers outside a process.
    pub fn new(seed: u64) -> Self {
        Self::for_paths(Scalar, seed, 0)
    }

    /// A whole number below `count`, all equally likely to within 2^-64.
    pub fn below(&mut self, count: usize) -> usize {
        ((u128::from(self.source.streams.next()) * count as u128) >> 64) as usize
    }
}

impl<L: Lane> Random<L> {
    pub(crate) fn for_paths(lane: L, seed: u64, first: usize) -> Self {
        let source = Box::new(Source { streams: Streams::new(lane, seed, first), gaussians: Vec::new() });
        Random { lane, source, signs: lane.word(0), signs_left: 0, gaussians_left: 0 }
    }

    /// `value` on every path. It draws nothing.
    #[inline(always)]
    pub fn constant(&self, value: f64) -> Real<L> {
        Real { lane: self.lane, values: self.lane.splat(value) }
    }

    /// Uniform on [0, 1), in steps of 2^-52.
    #[inline(always)]
    pub fn uniform(&mut self) -> Real<L> {
        one_to_two(self.lane, self.source.streams.next()) - 1.0
    }

    /// A fair sign, -1 or 1. It uses one random bit.
    #[inline(always)]
    pub fn sign(&mut self) -> Real<L> {
        self.signed(1.0)
    }

    /// `size` times a fair sign, without the multiplication.
    #[inline(always)]
    pub fn signed(&mut self, size: impl Operand<L>) -> Real<L> {
        if self.signs_left == 0 {
            std::hint::cold_path();
            (self.signs, self.signs_left) = (self.source.streams.next(), u64::BITS);
        }
        let signed = flip(Real { lane: self.lane, values: size.spread(self.lane) }, self.signs);
        self.signs = L::wrapping_add(self.signs, self.signs);
        self.signs_left = self.signs_left.wrapping_sub(1);
        signed
    }

    /// A standard normal number. The tails reach 8.49.
    #[inline(always)]
    pub fn gaussian(&mut self) -> Real<L> {
        if self.gaussians_left == 0 {
            std::hint::cold_path();
            box_muller(self.lane, &mut self.source);
            self.gaussians_left = GAUSSIANS_IN_STOCK;
        }
        self.gaussians_left -= 1;
        self.source.gaussians[self.gaussians_left]
    }

    /// Two independent standard normal numbers.
    #[inline(always)]
    pub fn gaussian_pair(&mut self) -> [Real<L>; 2] {
        [self.gaussian(), self.gaussian()]
    }

    /// Writes 64 random bits for each of the `L::WIDTH` paths, for updates that index a table of their own.
    #[inline(always)]
    pub fn fill(&mut self, bits: &mut [u64]) {
        let words = self.source.streams.next();
        for (path, bits) in bits[..L::WIDTH].iter_mut().enumerate() {
            *bits = L::get_word(&words, path);
        }
    }
}

/// Restocks normal numbers by Box and Muller's method. Short loops overlap better than one long chain.
#[inline(never)]
fn box_muller<L: Lane>(lane: L, source: &mut Source<L>) {
    source.gaussians.resize(GAUSSIANS_IN_STOCK, Real { lane, values: lane.splat(0.0) });
    lane.enter(
        #[inline(always)]
        move || {
            let (streams, pairs) = (&mut source.streams, source.gaussians.as_chunks_mut::<2>().0);
            let mut local = *streams;
            for pair in pairs.iter_mut() {
                *pair = (2.0 - one_to_two(lane, local.next())).reduce_for_ln();
            }
            for pair in pairs.iter_mut() {
                *pair = [(-Real::ln_of_reduced(*pair)).sqrt(), Real::from_bits(lane, local.next())];
            }
            *streams = local;
            for pair in pairs {
                let (radius, for_angle) = (pair[0], pair[1].bits());
                let (sin, cos) = (one_to_two(lane, for_angle) - 1.5).sin_cos_of_quarter_turns();
                // (cos - sin, cos + sin) is uniform on the first quadrant of the circle of radius √2.
                // Two bits that the angle did not use choose the quadrant.
                pair[0] = flip(radius * (cos - sin), L::shl(for_angle, 52));
                pair[1] = flip(radius * (cos + sin), L::shl(for_angle, 53));
            }
        },
    )
}

/// The number in [1, 2) whose mantissa is the top 52 bits of `words`.
#[inline(always)]
fn one_to_two<L: Lane>(lane: L, words: L::Words) -> Real<L> {
    Real::from_bits(lane, L::or(L::shr(words, 12), lane.word(1f64.to_bits())))
}

/// Negates `x` on the paths where the top bit of `words` is set.
#[inline(always)]
fn flip<L: Lane>(x: Real<L>, words: L::Words) -> Real<L> {
    Real::from_bits(x.lane, L::xor(x.bits(), L::and(words, x.lane.word(SIGN_BIT))))
}
