//! Elementary functions that give the same bits on every platform, unlike those of `std`.
//!
//! Polynomials are listed lowest degree first, and the long ones are Chebyshev interpolants. Results are within a few
//! units in the last place, unless their name says otherwise.

use std::f64::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E};

use crate::real::MANTISSA_BITS;
use crate::{Lane, Mask, Real};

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
/// 2^r for |r| ≤ 1/2, with the least relative error.
const ROUGH_EXP: [f64; 4] = [0.999928043521823, 0.6932610001566616, 0.2426116337953899, 0.05517186934791442];
/// A bound on the relative error of [`Real::rough_exp2`].
pub const ROUGH_EXP_ERROR: f64 = 8e-5;

/// These bits, less half those of x, are a number g with xg² within 7% of 1.
const INVERSE_SQRT_BITS: u64 = 0x5fe6_eb50_c7b5_37a9;
/// For such t, t² + bt + a is k/√t to within 1 part in 40,000. These are a, b and k.
const INVERSE_SQRT: [f64; 3] = [4.99756749251252, -3.3344686844941935, 2.6630982397296563];

/// ln 2 in two parts. The first has 32 bits, so its product with an exponent is exact.
const LN_2_HIGH: f64 = f64::from_bits(LN_2.to_bits() & !0x1f_ffff);
const LN_2_LOW: f64 = (LN_2 - LN_2_HIGH) + 2.3190468138462996e-17;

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
        let [k, power_of_two] = (x * LOG2_E).nearest_power_of_two();
        let r = x - k * LN_2_HIGH - k * LN_2_LOW;
        (r * r * r.polynomial(&EXP) + r + 1.0) * power_of_two
    }

    /// 2^x for |x| ≤ 1000, to within [`ROUGH_EXP_ERROR`] of its size, in a third of the work. It serves to settle
    /// most comparisons, and leave the close ones to [`Real::exp`].
    #[inline(always)]
    pub fn rough_exp2(self) -> Self {
        let [k, power_of_two] = self.nearest_power_of_two();
        let (r, [a, b, c, d]) = (self - k, ROUGH_EXP);
        (a + r * (b + r * (c + r * d))) * power_of_two
    }

    /// The nearest whole number k, and 2^k.
    #[inline(always)]
    fn nearest_power_of_two(self) -> [Self; 2] {
        // Adding 2^52 rounds, and leaves the exponent field of 2^k in the low bits.
        let shifted = self + (TWO_TO_52 + EXPONENT_BIAS);
        [shifted - (TWO_TO_52 + EXPONENT_BIAS), Self::from_bits(self.lane, L::shl(shifted.bits(), MANTISSA_BITS))]
    }

    /// 1/√x. A root and a quotient keep the processor's divider busy while its multipliers wait, so the paths whose
    /// numbers are multiples of four improve a guess instead. Their result may differ in the last two bits.
    #[inline(always)]
    pub fn inverse_sqrt(self) -> Self {
        let [a, b, k] = INVERSE_SQRT;
        let guess = L::wrapping_sub(self.lane.word(INVERSE_SQRT_BITS), L::shr(self.bits(), 1));
        let guess = Self::from_bits(self.lane, guess);
        let t = self * guess * guess;
        let guess = guess * (t * (t + b) + a);
        // 1/√x = guess / √(k² - r), and four terms of the series in r are enough.
        let (r, q) = (k * k - self * guess * guess, 1.0 / (k * k));
        let improved = guess * (1.0 / k + r * (0.5 * q / k + r * (0.375 * q * q / k + r * (0.3125 * q * q * q / k))));
        let fourth = Mask { lane: self.lane, flags: self.lane.every_fourth() };
        let usual = self.ge(f64::MIN_POSITIVE) & self.le(f64::MAX);
        if (fourth & !usual).any() {
            std::hint::cold_path();
            return (fourth & usual).select(improved, 1.0 / std::hint::black_box(self).sqrt());
        }
        fourth.select(improved, 1.0 / self.sqrt())
    }

    /// The natural logarithm.
    #[inline(always)]
    pub fn ln(self) -> Self {
        let subnormal = self.lt(f64::MIN_POSITIVE);
        let ln = subnormal.select(self * TWO_TO_52, self).ln_of_normal() - subnormal.select(52.0 * LN_2, 0.0);
        let not_positive = self.equals(0.0).select(f64::NEG_INFINITY, f64::NAN);
        self.gt(0.0).select(self.lt(f64::INFINITY).select(ln, self), not_positive)
    }

    /// k ln 2 + 2 atanh(s), where x = 2^k m with m in [1/√2, √2), and s = (m - 1)/(m + 1).
    #[inline(always)]
    fn ln_of_normal(self) -> Self {
        let lane = self.lane;
        let low_end = FRAC_1_SQRT_2.to_bits();
        let moved = L::wrapping_add(self.bits(), lane.word(1f64.to_bits() - low_end));
        let exponent = L::or(L::shr(moved, MANTISSA_BITS), lane.word(TWO_TO_52.to_bits()));
        let k = Self::from_bits(lane, exponent) - (TWO_TO_52 + EXPONENT_BIAS);
        let mantissa = L::and(moved, lane.word((1 << MANTISSA_BITS) - 1));
        let m = Self::from_bits(lane, L::wrapping_add(mantissa, lane.word(low_end)));
        let s = (m - 1.0) / (m + 1.0);
        let z = s * s;
        k * LN_2 + s * (z * z.polynomial(&ATANH) + 2.0)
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
