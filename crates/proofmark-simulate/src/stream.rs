//! One xoshiro256++ stream for each path.
//!
//! The generator is Blackman and Vigna's, stepped for all paths of a lane at once. `rand` supplies the starting states.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use crate::Lane;
use crate::lane::position;

/// A seed of its own for the part of a run that is called `label`.
pub fn derive_seed(seed: u64, label: &str) -> u64 {
    label.bytes().fold(scramble(seed), |seed, byte| scramble(seed ^ u64::from(byte)))
}

fn scramble(seed: u64) -> u64 {
    Xoshiro256PlusPlus::seed_from_u64(seed).next_u64()
}

#[derive(Clone, Copy)]
pub struct Streams<L: Lane>([L::Words; 4]);

impl<L: Lane> Streams<L> {
    /// The streams of the paths from `first` on. A stream depends on the seed and its path's number alone.
    pub fn new(lane: L, seed: u64, first: usize) -> Self {
        let key = scramble(seed);
        let mut state = [lane.word(0); 4];
        for path in 0..L::WIDTH {
            let mut source = Xoshiro256PlusPlus::seed_from_u64(key.wrapping_add((first + path) as u64));
            for words in &mut state {
                L::set_word(words, position::<L>(path), source.next_u64());
            }
        }
        Streams(state)
    }

    #[inline(always)]
    pub fn next(&mut self) -> L::Words {
        let [a, b, c, d] = self.0;
        let output = L::wrapping_add(Self::rotate(L::wrapping_add(a, d), 23), a);
        let (c, d) = (L::xor(c, a), L::xor(d, b));
        self.0 = [L::xor(a, d), L::xor(b, c), L::xor(c, L::shl(b, 17)), Self::rotate(d, 45)];
        output
    }

    #[inline(always)]
    fn rotate(words: L::Words, by: u32) -> L::Words {
        L::or(L::shl(words, by), L::shr(words, u64::BITS - by))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_stream_is_xoshiro256_plus_plus() {
        let mut ours = Streams::new(crate::Scalar::default(), 5, 0);
        let bytes: Vec<u8> = ours.0.iter().flat_map(|word| word.to_le_bytes()).collect();
        let mut reference = Xoshiro256PlusPlus::from_seed(bytes.try_into().unwrap());
        for _ in 0..1000 {
            assert_eq!(ours.next(), reference.next_u64());
        }
    }
}
