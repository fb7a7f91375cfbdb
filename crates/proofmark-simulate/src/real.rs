//! Numbers and conditions that hold one value for each path of a lane.

use std::ops::{Add, AddAssign, BitAnd, BitOr, Div, DivAssign, Mul, MulAssign, Neg, Not, Sub, SubAssign};

use crate::{Lane, Scalar};

pub(crate) const MANTISSA_BITS: u32 = 52;
pub(crate) const SIGN_BIT: u64 = 1 << 63;

/// One `f64` for each path. Arithmetic mixes freely with plain `f64`, which stands for the same value on all paths.
#[derive(Clone, Copy)]
pub struct Real<L: Lane> {
    pub(crate) lane: L,
    pub(crate) values: L::Floats,
}

/// One truth value for each path. Paths cannot branch apart, so both alternatives are computed and one is selected.
#[derive(Clone, Copy)]
pub struct Mask<L: Lane> {
    pub(crate) lane: L,
    pub(crate) flags: L::Flags,
}

/// A [`Real`] or an `f64`.
pub trait Operand<L: Lane>: Copy {
    fn spread(self, lane: L) -> L::Floats;
}

impl<L: Lane> Operand<L> for f64 {
    #[inline(always)]
    fn spread(self, lane: L) -> L::Floats {
        lane.splat(self)
    }
}

impl<L: Lane> Operand<L> for Real<L> {
    #[inline(always)]
    fn spread(self, _: L) -> L::Floats {
        self.values
    }
}

impl<L: Lane> Real<L> {
    #[inline(always)]
    pub(crate) fn with(self, values: L::Floats) -> Self {
        Real { lane: self.lane, values }
    }

    #[inline(always)]
    pub(crate) fn bits(self) -> L::Words {
        L::to_bits(self.values)
    }

    #[inline(always)]
    pub(crate) fn from_bits(lane: L, bits: L::Words) -> Self {
        Real { lane, values: L::from_bits(bits) }
    }

    /// The number from `low` up to its double whose mantissa is the low 52 bits of `words`. `low` is a power of two.
    #[inline(always)]
    pub(crate) fn from_mantissa(lane: L, low: f64, words: L::Words) -> Self {
        Self::from_bits(lane, L::or(L::and(words, lane.word((1 << MANTISSA_BITS) - 1)), lane.word(low.to_bits())))
    }

    /// `value` on every path of the same lane as `self`.
    #[inline(always)]
    pub fn constant(self, value: f64) -> Self {
        self.with(self.lane.splat(value))
    }

    /// The value on one path, for `path < L::WIDTH`. A lane has its own order of paths.
    #[inline(always)]
    pub fn get(&self, path: usize) -> f64 {
        L::get(&self.values, path)
    }

    /// Sets the value on one path, for `path < L::WIDTH`.
    #[inline(always)]
    pub fn set(&mut self, path: usize, value: f64) {
        L::set(&mut self.values, path, value);
    }

    #[inline(always)]
    pub fn sqrt(self) -> Self {
        self.with(L::sqrt(self.values))
    }

    #[inline(always)]
    pub fn abs(self) -> Self {
        Self::from_bits(self.lane, L::and(self.bits(), self.lane.word(!SIGN_BIT)))
    }

    /// The larger value. A NaN in `self` is kept.
    #[inline(always)]
    pub fn max(self, other: impl Operand<L>) -> Self {
        self.lt(other).select(other, self)
    }

    /// The smaller value. A NaN in `self` is kept.
    #[inline(always)]
    pub fn min(self, other: impl Operand<L>) -> Self {
        self.gt(other).select(other, self)
    }

    #[inline(always)]
    pub fn lt(self, other: impl Operand<L>) -> Mask<L> {
        Mask { lane: self.lane, flags: L::lt(self.values, other.spread(self.lane)) }
    }

    #[inline(always)]
    pub fn le(self, other: impl Operand<L>) -> Mask<L> {
        Mask { lane: self.lane, flags: L::le(self.values, other.spread(self.lane)) }
    }

    #[inline(always)]
    pub fn gt(self, other: impl Operand<L>) -> Mask<L> {
        Mask { lane: self.lane, flags: L::lt(other.spread(self.lane), self.values) }
    }

    #[inline(always)]
    pub fn ge(self, other: impl Operand<L>) -> Mask<L> {
        Mask { lane: self.lane, flags: L::le(other.spread(self.lane), self.values) }
    }

    #[inline(always)]
    pub fn equals(self, other: impl Operand<L>) -> Mask<L> {
        Mask { lane: self.lane, flags: L::eq(self.values, other.spread(self.lane)) }
    }
}

impl<L: Lane> Mask<L> {
    /// `yes` on the paths where the condition holds, `no` on the others.
    #[inline(always)]
    pub fn select(self, yes: impl Operand<L>, no: impl Operand<L>) -> Real<L> {
        Real { lane: self.lane, values: L::select(self.flags, yes.spread(self.lane), no.spread(self.lane)) }
    }

    /// Whether the condition holds on some path of the lane. Use it only to skip work that would change nothing,
    /// or the results will depend on which paths share a lane.
    #[inline(always)]
    pub fn any(self) -> bool {
        L::any(self.flags)
    }

    /// 1 where the condition holds, 0 elsewhere.
    #[inline(always)]
    pub fn indicator(self) -> Real<L> {
        self.select(1.0, 0.0)
    }
}

impl From<f64> for Real<Scalar> {
    #[inline(always)]
    fn from(values: f64) -> Self {
        Real { lane: Scalar::default(), values }
    }
}

impl From<Real<Scalar>> for f64 {
    #[inline(always)]
    fn from(x: Real<Scalar>) -> f64 {
        x.values
    }
}

macro_rules! arithmetic {
    ($($Operator:ident $method:ident $Assign:ident $assign:ident;)*) => {$(
        impl<L: Lane, R: Operand<L>> $Operator<R> for Real<L> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: R) -> Self {
                self.with(L::$method(self.values, other.spread(self.lane)))
            }
        }

        impl<L: Lane> $Operator<Real<L>> for f64 {
            type Output = Real<L>;

            #[inline(always)]
            fn $method(self, other: Real<L>) -> Real<L> {
                other.constant(self).$method(other)
            }
        }

        impl<L: Lane, R: Operand<L>> $Assign<R> for Real<L> {
            #[inline(always)]
            fn $assign(&mut self, other: R) {
                *self = (*self).$method(other);
            }
        }
    )*};
}

arithmetic! {
    Add add AddAssign add_assign;
    Sub sub SubAssign sub_assign;
    Mul mul MulAssign mul_assign;
    Div div DivAssign div_assign;
}

impl<L: Lane> Neg for Real<L> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self::from_bits(self.lane, L::xor(self.bits(), self.lane.word(SIGN_BIT)))
    }
}

impl<L: Lane> BitAnd for Mask<L> {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Mask { lane: self.lane, flags: L::both(self.flags, other.flags) }
    }
}

impl<L: Lane> BitOr for Mask<L> {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Mask { lane: self.lane, flags: L::either(self.flags, other.flags) }
    }
}

impl<L: Lane> Not for Mask<L> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Mask { lane: self.lane, flags: L::not(self.flags) }
    }
}
