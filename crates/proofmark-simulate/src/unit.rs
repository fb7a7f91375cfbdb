//! Choosing the instruction set at run time.

use fearless_simd::Level;

use crate::Lane;
use crate::lane::Wide;

/// A vector unit that this processor has.
#[derive(Clone, Copy, Debug)]
pub struct Unit(Token);

#[derive(Clone, Copy, Debug)]
enum Token {
    #[cfg(target_arch = "x86_64")]
    Avx512(fearless_simd::Avx512),
    #[cfg(target_arch = "x86_64")]
    Avx2(fearless_simd::Avx2),
    #[cfg(target_arch = "x86_64")]
    Sse2(fearless_simd::Sse2),
    /// What the target always has: Neon, WebAssembly's vectors if they are enabled, or plain arithmetic.
    #[cfg(not(target_arch = "x86_64"))]
    Baseline(Level),
}

/// Work that can be done with any lane type.
pub(crate) trait Task {
    type Output;

    fn run<L: Lane>(self, lane: L) -> Self::Output;
}

impl Unit {
    /// Every unit of this processor, the widest first.
    pub fn available() -> Vec<Unit> {
        let level = Level::new();
        #[cfg(target_arch = "x86_64")]
        let tokens =
            [level.as_avx512().map(Token::Avx512), level.as_avx2().map(Token::Avx2), level.as_sse2().map(Token::Sse2)];
        #[cfg(not(target_arch = "x86_64"))]
        let tokens = [Some(Token::Baseline(level))];
        tokens.into_iter().flatten().map(Unit).collect()
    }

    pub fn widest() -> Unit {
        Self::available()[0]
    }

    pub fn name(self) -> &'static str {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Token::Avx512(_) => "AVX-512",
            #[cfg(target_arch = "x86_64")]
            Token::Avx2(_) => "AVX2",
            #[cfg(target_arch = "x86_64")]
            Token::Sse2(_) => "SSE2",
            #[cfg(not(target_arch = "x86_64"))]
            Token::Baseline(_) => std::env::consts::ARCH,
        }
    }

    pub(crate) fn run<T: Task>(self, task: T) -> T::Output {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Token::Avx512(simd) => task.run(Wide(simd)),
            #[cfg(target_arch = "x86_64")]
            Token::Avx2(simd) => task.run(Wide(simd)),
            #[cfg(target_arch = "x86_64")]
            Token::Sse2(simd) => task.run(Wide(simd)),
            #[cfg(not(target_arch = "x86_64"))]
            Token::Baseline(level) => fearless_simd::dispatch!(level, simd => task.run(Wide(simd))),
        }
    }
}
