//! The distributions that an update can draw from.

use crate::normal::{STOCK, restock};
use crate::real::{Operand, SIGN_BIT};
use crate::stream::Streams;
use crate::{Lane, Real, Scalar};

/// The random streams of the paths in one lane.
#[derive(Clone)]
pub struct Random<L: Lane> {
    lane: L,
    /// On the heap, so that what each step reads lies close together.
    source: Box<Source<L>>,
    /// Random bits for signs, used from the lowest up.
    signs: L::Words,
    signs_left: u32,
    gaussians_used: usize,
}

#[derive(Clone)]
struct Source<L: Lane> {
    streams: Streams<L>,
    gaussians: [Real<L>; STOCK],
}

impl Random<Scalar> {
    /// The stream of path 0 under `seed`, for drawing numbers outside a process.
    pub fn new(seed: u64) -> Self {
        Self::for_paths(Scalar::default(), seed, 0)
    }

    /// A whole number below `count`, all equally likely to within 2^-64.
    pub fn below(&mut self, count: usize) -> usize {
        ((u128::from(self.source.streams.next()) * count as u128) >> 64) as usize
    }
}

impl<L: Lane> Random<L> {
    pub(crate) fn for_paths(lane: L, seed: u64, first: usize) -> Self {
        let lane = lane.starting_at(first);
        let source = Box::new(Source {
            streams: Streams::new(lane, seed, first),
            gaussians: [Real { lane, values: lane.splat(0.0) }; STOCK],
        });
        Random { lane, source, signs: lane.word(0), signs_left: 0, gaussians_used: STOCK }
    }

    /// `value` on every path. It draws nothing.
    #[inline(always)]
    pub fn constant(&self, value: f64) -> Real<L> {
        Real { lane: self.lane, values: self.lane.splat(value) }
    }

    /// Uniform on [0, 1), in steps of 2^-52.
    #[inline(always)]
    pub fn uniform(&mut self) -> Real<L> {
        Real::from_mantissa(self.lane, 1.0, self.source.streams.next()) - 1.0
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
        self.signs_left -= 1;
        let sign = L::and(L::shl(self.signs, self.signs_left), self.lane.word(SIGN_BIT));
        Real::from_bits(self.lane, L::xor(L::to_bits(size.spread(self.lane)), sign))
    }

    /// A standard normal number.
    #[inline(always)]
    pub fn gaussian(&mut self) -> Real<L> {
        self.gaussians::<1>()[0]
    }

    /// Two independent standard normal numbers.
    #[inline(always)]
    pub fn gaussian_pair(&mut self) -> [Real<L>; 2] {
        self.gaussians()
    }

    #[inline(always)]
    fn gaussians<const N: usize>(&mut self) -> [Real<L>; N] {
        loop {
            if let Some(next) = self.source.gaussians[self.gaussians_used..].first_chunk() {
                self.gaussians_used += N;
                return *next;
            }
            std::hint::cold_path();
            restock(self.lane, &mut self.source.streams, &mut self.source.gaussians);
            self.gaussians_used = 0;
        }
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
