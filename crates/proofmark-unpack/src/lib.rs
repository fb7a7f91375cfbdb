//! Unpacks LZMA in the browser. It is a quarter smaller than deflate, which is all that every browser has built in.
//!
//! The worker writes a packed file at [`reserve`] and calls [`unpack`]. The file's header has the length of the result.

use std::cell::RefCell;
use std::io::Read;

use lzma_rust2::LzmaReader;

thread_local! {
    static FILE: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

#[unsafe(no_mangle)]
pub extern "C" fn reserve(length: usize) -> *mut u8 {
    FILE.set(vec![0; length]);
    FILE.with_borrow_mut(|file| file.as_mut_ptr())
}

/// Where the result is, or null if the file is damaged.
#[unsafe(no_mangle)]
pub extern "C" fn unpack() -> *const u8 {
    let packed = FILE.take();
    FILE.with_borrow_mut(|file| {
        let read = LzmaReader::new_mem_limit(&packed[..], u32::MAX, None).and_then(|mut it| it.read_to_end(file));
        read.map_or(std::ptr::null(), |_| file.as_ptr())
    })
}
