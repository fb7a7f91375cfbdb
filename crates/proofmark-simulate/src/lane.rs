//! The lane types: one path at a time, or four vector registers of paths.
//!
//! Every operation here is exact or correctly rounded by IEEE 754. There is no fused multiply-add and no
//! approximate reciprocal, because those differ between processors.

use fearless_simd::prelude::*;

/// A way to hold one number for each of `WIDTH` paths. Updates use it through [`Real`](crate::Real).
pub trait Lane: Primitives {
    /// The number of paths that move together.
    const WIDTH: usize;
}

pub trait Primitives: Copy + Send + Sync + 'static {
    type Floats: Copy;
    type Words: Copy;
    type Flags: Copy;

    /// Runs `work` in a function that may use this lane's instructions.
    fn enter<R>(self, work: impl FnOnce() -> R) -> R;
    /// The same lane, for the paths from `first` on.
    fn starting_at(self, first: usize) -> Self;
    /// The paths whose numbers are multiples of four.
    fn every_fourth(self) -> Self::Flags;
    /// For each path, the entry that the top 12 bits of `at` number.
    fn look_up(self, table: &[f64; 1 << 12], at: &Self::Floats) -> Self::Floats;

    fn splat(self, x: f64) -> Self::Floats;
    fn get(x: &Self::Floats, lane: usize) -> f64;
    fn set(x: &mut Self::Floats, lane: usize, value: f64);
    fn add(a: Self::Floats, b: Self::Floats) -> Self::Floats;
    fn sub(a: Self::Floats, b: Self::Floats) -> Self::Floats;
    fn mul(a: Self::Floats, b: Self::Floats) -> Self::Floats;
    fn div(a: Self::Floats, b: Self::Floats) -> Self::Floats;
    fn sqrt(a: Self::Floats) -> Self::Floats;

    fn lt(a: Self::Floats, b: Self::Floats) -> Self::Flags;
    fn le(a: Self::Floats, b: Self::Floats) -> Self::Flags;
    fn eq(a: Self::Floats, b: Self::Floats) -> Self::Flags;
    fn both(a: Self::Flags, b: Self::Flags) -> Self::Flags;
    fn either(a: Self::Flags, b: Self::Flags) -> Self::Flags;
    fn not(a: Self::Flags) -> Self::Flags;
    fn any(a: Self::Flags) -> bool;
    fn select(flags: Self::Flags, yes: Self::Floats, no: Self::Floats) -> Self::Floats;

    fn to_bits(a: Self::Floats) -> Self::Words;
    fn from_bits(a: Self::Words) -> Self::Floats;
    fn word(self, x: u64) -> Self::Words;
    fn get_word(x: &Self::Words, lane: usize) -> u64;
    fn set_word(x: &mut Self::Words, lane: usize, value: u64);
    fn wrapping_add(a: Self::Words, b: Self::Words) -> Self::Words;
    fn wrapping_sub(a: Self::Words, b: Self::Words) -> Self::Words;
    fn and(a: Self::Words, b: Self::Words) -> Self::Words;
    fn or(a: Self::Words, b: Self::Words) -> Self::Words;
    fn xor(a: Self::Words, b: Self::Words) -> Self::Words;
    fn shl(a: Self::Words, by: u32) -> Self::Words;
    fn shr(a: Self::Words, by: u32) -> Self::Words;
}

/// Where a lane holds the `path`-th of its paths. They are dealt in turn to its four registers.
pub fn position<L: Lane>(path: usize) -> usize {
    path % 4 * (L::WIDTH / 4) + path / 4
}

/// Defines always-inlined methods from one line each.
macro_rules! inlined {
    ($($name:ident($($parameters:tt)*) $(-> $result:ty)? = $body:expr;)*) => {
        $(#[inline(always)] fn $name($($parameters)*) $(-> $result)? { $body })*
    };
}

/// One path at a time, in plain `f64`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Scalar {
    is_fourth: bool,
}

impl Lane for Scalar {
    const WIDTH: usize = 1;
}

impl Primitives for Scalar {
    type Floats = f64;
    type Words = u64;
    type Flags = bool;

    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline(always)]
    fn look_up(self, table: &[f64; 1 << 12], at: &f64) -> f64 {
        table[(at.to_bits() >> 52) as usize]
    }

    inlined! {
        starting_at(self, first: usize) -> Self = Scalar { is_fourth: first.is_multiple_of(4) };
        every_fourth(self) -> bool = self.is_fourth;
        splat(self, x: f64) -> f64 = x;
        get(x: &f64, _: usize) -> f64 = *x;
        set(x: &mut f64, _: usize, value: f64) = *x = value;
        add(a: f64, b: f64) -> f64 = a + b;
        sub(a: f64, b: f64) -> f64 = a - b;
        mul(a: f64, b: f64) -> f64 = a * b;
        div(a: f64, b: f64) -> f64 = a / b;
        sqrt(a: f64) -> f64 = a.sqrt();
        lt(a: f64, b: f64) -> bool = a < b;
        le(a: f64, b: f64) -> bool = a <= b;
        eq(a: f64, b: f64) -> bool = a == b;
        both(a: bool, b: bool) -> bool = a & b;
        either(a: bool, b: bool) -> bool = a | b;
        not(a: bool) -> bool = !a;
        any(a: bool) -> bool = a;
        select(flag: bool, yes: f64, no: f64) -> f64 = if flag { yes } else { no };
        to_bits(a: f64) -> u64 = a.to_bits();
        from_bits(a: u64) -> f64 = f64::from_bits(a);
        word(self, x: u64) -> u64 = x;
        get_word(x: &u64, _: usize) -> u64 = *x;
        set_word(x: &mut u64, _: usize, value: u64) = *x = value;
        wrapping_add(a: u64, b: u64) -> u64 = a.wrapping_add(b);
        wrapping_sub(a: u64, b: u64) -> u64 = a.wrapping_sub(b);
        and(a: u64, b: u64) -> u64 = a & b;
        or(a: u64, b: u64) -> u64 = a | b;
        xor(a: u64, b: u64) -> u64 = a ^ b;
        shl(a: u64, by: u32) -> u64 = a << by;
        shr(a: u64, by: u32) -> u64 = a >> by;
    }
}

/// Four registers of paths. A recursion waits on its own last step, so one register would leave the processor idle.
#[derive(Clone, Copy, Debug)]
pub struct Wide<S>(pub S);

impl<S: Simd> Wide<S> {
    const REGISTER: usize = S::f64s::LEN;
}

impl<S: Simd> Lane for Wide<S> {
    const WIDTH: usize = 4 * Self::REGISTER;
}

/// Evaluates `body` on each of the four registers of the named arrays. A closure might not be inlined.
macro_rules! each {
    ($($x:ident),+ => $body:expr) => {
        [
            { $(let $x = $x[0];)+ $body },
            { $(let $x = $x[1];)+ $body },
            { $(let $x = $x[2];)+ $body },
            { $(let $x = $x[3];)+ $body },
        ]
    };
}

impl<S: Simd> Primitives for Wide<S> {
    type Floats = [S::f64s; 4];
    type Words = [S::u64s; 4];
    type Flags = [S::mask64s; 4];

    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        self.0.vectorize(work)
    }

    #[inline(always)]
    fn look_up(self, table: &[f64; 1 << 12], at: &Self::Floats) -> Self::Floats {
        // The indices are read from memory, which is quicker than taking registers apart.
        let [a, b, c, d] = std::hint::black_box(at);
        let at = [a, b, c, d];
        each!(at => S::f64s::from_fn(self.0, #[inline(always)] |i| table[(at[i].to_bits() >> 52) as usize]))
    }

    inlined! {
        starting_at(self, _: usize) -> Self = self;
        every_fourth(self) -> Self::Flags = {
            let holds = [true, false, false, false];
            each!(holds => S::mask64s::splat(self.0, holds))
        };
        splat(self, x: f64) -> Self::Floats = [S::f64s::splat(self.0, x); 4];
        get(x: &Self::Floats, lane: usize) -> f64 = x[lane / Self::REGISTER][lane % Self::REGISTER];
        set(x: &mut Self::Floats, lane: usize, value: f64) = x[lane / Self::REGISTER][lane % Self::REGISTER] = value;
        add(a: Self::Floats, b: Self::Floats) -> Self::Floats = each!(a, b => a + b);
        sub(a: Self::Floats, b: Self::Floats) -> Self::Floats = each!(a, b => a - b);
        mul(a: Self::Floats, b: Self::Floats) -> Self::Floats = each!(a, b => a * b);
        div(a: Self::Floats, b: Self::Floats) -> Self::Floats = each!(a, b => a / b);
        sqrt(a: Self::Floats) -> Self::Floats = each!(a => a.sqrt());
        lt(a: Self::Floats, b: Self::Floats) -> Self::Flags = each!(a, b => a.simd_lt(b));
        le(a: Self::Floats, b: Self::Floats) -> Self::Flags = each!(a, b => a.simd_le(b));
        eq(a: Self::Floats, b: Self::Floats) -> Self::Flags = each!(a, b => a.simd_eq(b));
        both(a: Self::Flags, b: Self::Flags) -> Self::Flags = each!(a, b => a & b);
        either(a: Self::Flags, b: Self::Flags) -> Self::Flags = each!(a, b => a | b);
        not(a: Self::Flags) -> Self::Flags = each!(a => !a);
        any(a: Self::Flags) -> bool = (a[0] | a[1] | a[2] | a[3]).any_true();
        select(flags: Self::Flags, yes: Self::Floats, no: Self::Floats) -> Self::Floats =
            each!(flags, yes, no => flags.select(yes, no));
        to_bits(a: Self::Floats) -> Self::Words = each!(a => a.bitcast());
        from_bits(a: Self::Words) -> Self::Floats = each!(a => a.bitcast());
        word(self, x: u64) -> Self::Words = [S::u64s::splat(self.0, x); 4];
        get_word(x: &Self::Words, lane: usize) -> u64 = x[lane / Self::REGISTER][lane % Self::REGISTER];
        set_word(x: &mut Self::Words, lane: usize, value: u64) = x[lane / Self::REGISTER][lane % Self::REGISTER] = value;
        wrapping_add(a: Self::Words, b: Self::Words) -> Self::Words = each!(a, b => a + b);
        wrapping_sub(a: Self::Words, b: Self::Words) -> Self::Words = each!(a, b => a - b);
        and(a: Self::Words, b: Self::Words) -> Self::Words = each!(a, b => a & b);
        or(a: Self::Words, b: Self::Words) -> Self::Words = each!(a, b => a | b);
        xor(a: Self::Words, b: Self::Words) -> Self::Words = each!(a, b => a ^ b);
        shl(a: Self::Words, by: u32) -> Self::Words = each!(a => a << by);
        shr(a: Self::Words, by: u32) -> Self::Words = each!(a => a >> by);
    }
}
