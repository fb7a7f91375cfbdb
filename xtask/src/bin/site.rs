//! `cargo xtask` with mdBook, which takes minutes to compile. Only `book` and `serve` ask for it.

use std::process::ExitCode;

use proofmark_site::{Failed, Options};
use proofmark_verify::Result;
use xtask::{Site, lemmas};

fn main() -> ExitCode {
    xtask::main(Some(make))
}

fn make(Site { root, lectures, open, port, seed }: Site) -> Result<bool> {
    let options = Options { root, lectures, open };
    let made = match port {
        Some(port) => proofmark_site::serve(&options, port, &lemmas::all(), seed),
        None => proofmark_site::build(&options, &lemmas::all(), seed),
    };
    match made {
        Err(failed) if failed.is::<Failed>() => {
            eprintln!("{failed}");
            Ok(false)
        }
        made => made.map(|()| true),
    }
}
