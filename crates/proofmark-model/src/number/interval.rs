//! Closed intervals, rounded outwards. A partial function encloses its values on the part where it is defined.

use proofmark_term::Rational;

use super::Dyadic;

/// An end beyond `2^±LARGEST` is moved outwards, so that no number grows without limit.
const LARGEST: i64 = 1 << 17;

/// A missing end is infinite. The default is the whole line.
#[derive(Clone, Debug, Default)]
pub struct Interval {
    pub low: Option<Dyadic>,
    pub high: Option<Dyadic>,
}

fn tame(end: Option<Dyadic>, up: bool) -> Option<Dyadic> {
    let end = end?;
    let (unit, outward) = (end.sign() as i64, end.sign().is_gt() == up);
    match end.magnitude() {
        _ if unit == 0 => Some(Dyadic::default()),
        size if size > LARGEST => (!outward).then(|| Dyadic::new(unit, LARGEST - 1)),
        size if size < -LARGEST => Some(Dyadic::new(if outward { unit } else { 0 }, -LARGEST)),
        _ => Some(end),
    }
}

impl Interval {
    pub fn new(low: Option<Dyadic>, high: Option<Dyadic>) -> Interval {
        Interval { low: tame(low, false), high: tame(high, true) }
    }

    pub fn point(value: Dyadic) -> Interval {
        Interval::new(Some(value.clone()), Some(value))
    }

    pub fn integers(low: i64, high: i64) -> Interval {
        Interval::new(Some(Dyadic::new(low, 0)), Some(Dyadic::new(high, 0)))
    }

    pub fn around(value: &Rational, bits: u32) -> Interval {
        Interval::new(Some(Dyadic::from_rational(value, bits, false)), Some(Dyadic::from_rational(value, bits, true)))
    }

    pub fn ends(&self) -> Option<(&Dyadic, &Dyadic)> {
        self.low.as_ref().zip(self.high.as_ref())
    }

    pub fn middle(&self, bits: u32) -> Option<Dyadic> {
        self.ends().map(|(low, high)| low.add(high, bits, false).scale(-1).max(low.clone()).min(high.clone()))
    }

    pub fn is_positive(&self) -> bool {
        self.low.as_ref().is_some_and(|low| low.sign().is_gt())
    }

    pub fn is_negative(&self) -> bool {
        self.high.as_ref().is_some_and(|high| high.sign().is_lt())
    }

    pub fn has_no_negative(&self) -> bool {
        self.low.as_ref().is_some_and(|low| low.sign().is_ge())
    }

    pub fn has_no_positive(&self) -> bool {
        self.high.as_ref().is_some_and(|high| high.sign().is_le())
    }

    pub fn meet(&self, other: &Interval) -> Interval {
        let high = self.high.iter().chain(&other.high).min().cloned();
        Interval { low: self.low.clone().max(other.low.clone()), high }
    }

    pub fn hull(&self, other: &Interval) -> Interval {
        let high = self.high.as_ref().zip(other.high.as_ref()).map(|(a, b)| a.max(b).clone());
        Interval { low: self.low.clone().min(other.low.clone()), high }
    }

    pub fn negate(&self) -> Interval {
        Interval { low: self.high.as_ref().map(Dyadic::negate), high: self.low.as_ref().map(Dyadic::negate) }
    }

    pub fn add(&self, other: &Interval, bits: u32) -> Interval {
        let sum = |a: &Option<Dyadic>, b: &Option<Dyadic>, up| Some(a.as_ref()?.add(b.as_ref()?, bits, up));
        Interval::new(sum(&self.low, &other.low, false), sum(&self.high, &other.high, true))
    }

    pub fn multiply(&self, other: &Interval, bits: u32) -> Interval {
        let product = |a: &Option<Dyadic>, b: &Option<Dyadic>, up| match (a, b) {
            (Some(a), Some(b)) => Some(a.multiply(b, bits, up)),
            (Some(zero), None) | (None, Some(zero)) if zero.sign().is_eq() => Some(Dyadic::default()),
            _ => None,
        };
        if self.has_no_negative() {
            let for_low = if other.has_no_negative() { &self.low } else { &self.high };
            let for_high = if other.has_no_positive() { &self.low } else { &self.high };
            Interval::new(product(for_low, &other.low, false), product(for_high, &other.high, true))
        } else if self.has_no_positive() {
            self.negate().multiply(other, bits).negate()
        } else {
            let below = Interval { low: self.low.clone(), high: Some(Dyadic::default()) };
            below.multiply(other, bits).hull(&self.without_negatives().multiply(other, bits))
        }
    }

    pub fn without_negatives(&self) -> Interval {
        let zero = Dyadic::default();
        Interval { low: self.low.clone().max(Some(zero.clone())), high: self.high.clone().map(|high| high.max(zero)) }
    }

    pub fn abs(&self) -> Interval {
        match (self.has_no_negative(), self.has_no_positive()) {
            (true, _) => self.clone(),
            (_, true) => self.negate(),
            _ => self.hull(&self.negate()).without_negatives(),
        }
    }

    pub fn inverse(&self, bits: u32) -> Interval {
        if !self.has_no_negative() {
            return if self.has_no_positive() { self.negate().inverse(bits).negate() } else { Interval::default() };
        }
        let flip = |end: &Option<Dyadic>, up| match end {
            None => Some(Dyadic::default()),
            Some(end) => end.sign().is_gt().then(|| Dyadic::new(1, 0).divide(end, bits, up)),
        };
        Interval::new(flip(&self.high, false), flip(&self.low, true))
    }

    pub fn power(&self, exponent: i32, bits: u32) -> Interval {
        match exponent {
            ..0 => self.power(-exponent, bits).inverse(bits),
            0 => Interval::integers(1, 1),
            1 => self.clone(),
            _ if exponent % 2 == 1 => self.power(exponent - 1, bits).multiply(self, bits),
            _ => {
                let half = self.power(exponent / 2, bits).abs();
                half.multiply(&half, bits)
            }
        }
    }

    /// The image under an increasing function, given with a direction of rounding.
    fn increasing(&self, f: impl Fn(&Dyadic, bool) -> Option<Dyadic>) -> Interval {
        Interval::new(
            self.low.as_ref().and_then(|low| f(low, false)),
            self.high.as_ref().and_then(|high| f(high, true)),
        )
    }

    pub fn sqrt(&self, bits: u32) -> Interval {
        self.without_negatives().increasing(|end, up| Some(end.sqrt(bits, up)))
    }

    pub fn exp(&self, bits: u32) -> Interval {
        let far = Dyadic::new(1, 16);
        let image = self.increasing(|end, up| match (*end > far, *end < far.negate()) {
            (true, _) => (!up).then(|| Dyadic::new(1, 1 << 16)),
            (_, true) => Some(Dyadic::new(i64::from(up), -(1 << 16))),
            _ => Some(end.exp(bits, up)),
        });
        image.without_negatives()
    }

    pub fn log(&self, bits: u32) -> Interval {
        self.increasing(|end, up| end.sign().is_gt().then(|| end.log(bits, up)))
    }

    pub fn floor(&self) -> Interval {
        self.increasing(|end, _| Some(end.floor()))
    }
}
