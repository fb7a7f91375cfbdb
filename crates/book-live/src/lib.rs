//! The WebAssembly module of this book. To give a figure live sliders, add its lemma crate to `lemmas`.
//!
//! The worker writes a request at [`reserve`], calls [`answer`], and reads that many bytes at [`reply`].

mod engine;

use std::cell::RefCell;

use proofmark_lemma::Lemma;

pub use crate::engine::Engine;

/// A crate's whole `lemma()` would do, but would bring the code of all its experiments along.
fn lemmas() -> Vec<Lemma> {
    vec![lemma_fictitious_play::live(), lemma_interpolation::live(), lemma_qlearning::live()]
}

thread_local! {
    static ENGINE: RefCell<Engine> = RefCell::new(Engine::new(lemmas()));
    /// The request, and then the reply.
    static MESSAGE: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

#[unsafe(no_mangle)]
pub extern "C" fn reserve(length: usize) -> *mut u8 {
    MESSAGE.set(vec![0; length]);
    MESSAGE.with_borrow_mut(|message| message.as_mut_ptr())
}

#[unsafe(no_mangle)]
pub extern "C" fn answer() -> usize {
    MESSAGE.with_borrow_mut(|message| {
        *message = ENGINE.with_borrow_mut(|engine| engine.answer(message)).into_bytes();
        message.len()
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn reply() -> *const u8 {
    MESSAGE.with_borrow(|message| message.as_ptr())
}
