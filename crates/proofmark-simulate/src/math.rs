//! Branch-free elementary functions that give the same bits on every platform, unlike those of `std`.
//!
//! The polynomials are Chebyshev interpolants, lowest degree first. Results are within a few units in the last place.

use std::f64::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E};

use crate::{Lane, Real};

/// (e^r - 1 - r) / r² for |r| ≤ ln(2)/2.
const EXP: [f64; 10] = [
    0.5000000000000001,
    0.16666666666666669,
    0.041666666666624164,
    0.008333333333330065,
    0.0013888888917196719,
    0.00019841269863040545,
    2.4801521322368692e-05,
    2.7557268480310024e-06,
    2.7620075879983367e-07,
    2.5100375832561234e-08,
];
/// 2 (atanh(s)/s - 1) / s², in s², for |s| ≤ 3 - 2√2.
const ATANH: [f64; 7] = [
    0.666666666666667,
    0.39999999999899505,
    0.28571428625975487,
    0.2222221113479508,
    0.18182889125261723,
    0.15331721600556042,
    0.14616449685043406,
];
/// sin(πt/2) / t, in t², for |t| ≤ 1/2.
#[allow(clippy::approx_constant)]
const SIN: [f64; 7] = [
    1.5707963267948966,
    -0.6459640975062443,
    0.07969262624604301,
    -0.004681754132340976,
    0.0001604411507421909,
    -3.59864335298231e-06,
    5.633933781537854e-08,
];
/// cos(πt/2), in t², for |t| ≤ 1/2.
const COS: [f64; 7] = [
    1.0,
    -1.2337005501361513,
    0.25366950789986475,
    -0.02086348073494657,
    0.000919259950041661,
    -2.520013526428479e-05,
    4.6552961874867623e-07,
];

/// ln 2 in two parts. The first has 32 bits, so its product with an exponent is exact.
const LN_2_HIGH: f64 = f64::from_bits(LN_2.to_bits() & !0x1f_ffff);
const LN_2_LOW: f64 = (LN_2 - LN_2_HIGH) + 2.3190468138462996e-17;

const MANTISSA_BITS: u32 = 52;
const EXPONENT_BIAS: f64 = 1023.0;
/// From here to its double, the mantissa of an `f64` counts in whole numbers.
const TWO_TO_52: f64 = (1u64 << MANTISSA_BITS) as f64;

/// e^x.
pub fn exp(x: f64) -> f64 {
    Real::from(x).exp().into()
}

/// The natural logarithm.
pub fn ln(x: f64) -> f64 {
    Real::from(x).ln().into()
}

/// x^p for x > 0. The exponents 1 and 1/2 and their negatives are correctly rounded or nearly so.
pub fn pow(x: f64, p: f64) -> f64 {
    match p {
        1.0 => x,
        -1.0 => 1.0 / x,
        0.5 => x.sqrt(),
        -0.5 => 1.0 / x.sqrt(),
        _ => exp(p * ln(x)),
    }
}

impl<L: Lane> Real<L> {
    /// e^x. It is 0 below -708.8 and infinite above 709.5.
    #[inline(always)]
    pub fn exp(self) -> Self {
        let x = self.max(-709.0).min(710.0);
        // Adding 2^52 rounds x / ln 2 to a whole number k, and leaves the exponent field of 2^k in the low bits.
        let shifted = x * LOG2_E + (TWO_TO_52 + EXPONENT_BIAS);
        let k = shifted - (TWO_TO_52 + EXPONENT_BIAS);
        let r = x - k * LN_2_HIGH - k * LN_2_LOW;
        let power_of_two = Self::from_bits(self.lane, L::shl(shifted.bits(), MANTISSA_BITS));
        (r * r * r.polynomial(&EXP) + r + 1.0) * power_of_two
    }

    /// The natural logarithm.
    #[inline(always)]
    pub fn ln(self) -> Self {
        let subnormal = self.lt(f64::MIN_POSITIVE);
        let ln = Self::ln_of_reduced(subnormal.select(self * TWO_TO_52, self).reduce_for_ln())
            - subnormal.select(52.0 * LN_2, 0.0);
        let not_positive = self.equals(0.0).select(f64::NEG_INFINITY, f64::NAN);
        self.gt(0.0).select(self.lt(f64::INFINITY).select(ln, self), not_positive)
    }

    /// k and s = (m - 1)/(m + 1), where x = 2^k m with m in [1/√2, √2). x must be positive, finite and not subnormal.
    #[inline(always)]
    pub(crate) fn reduce_for_ln(self) -> [Self; 2] {
        let lane = self.lane;
        let low_end = FRAC_1_SQRT_2.to_bits();
        let moved = L::wrapping_add(self.bits(), lane.word(1f64.to_bits() - low_end));
        let exponent = L::or(L::shr(moved, MANTISSA_BITS), lane.word(TWO_TO_52.to_bits()));
        let k = Self::from_bits(lane, exponent) - (TWO_TO_52 + EXPONENT_BIAS);
        let mantissa = L::and(moved, lane.word((1 << MANTISSA_BITS) - 1));
        let m = Self::from_bits(lane, L::wrapping_add(mantissa, lane.word(low_end)));
        [k, (m - 1.0) / (m + 1.0)]
    }

    /// ln x = k ln 2 + 2 atanh(s).
    #[inline(always)]
    pub(crate) fn ln_of_reduced([k, s]: [Self; 2]) -> Self {
        let z = s * s;
        k * LN_2 + s * (z * z.polynomial(&ATANH) + 2.0)
    }

    /// The sine and cosine of `self` quarter turns, for `self` in [-1/2, 1/2].
    #[inline(always)]
    pub(crate) fn sin_cos_of_quarter_turns(self) -> (Self, Self) {
        let z = self * self;
        (self * z.polynomial(&SIN), z.polynomial(&COS))
    }

    /// Horner's rule on the even and the odd terms apart, which halves the chain of dependent operations.
    #[inline(always)]
    fn polynomial<const N: usize>(self, coefficients: &[f64; N]) -> Self {
        let square = self * self;
        let mut sums = [self.constant(coefficients[N - 1]), self.constant(coefficients[N - 2])];
        let mut degree = N - 2;
        while degree > 0 {
            degree -= 1;
            sums = [sums[1], sums[0] * square + coefficients[degree]];
        }
        sums[0] * self + sums[1]
    }
}
