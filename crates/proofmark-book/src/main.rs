//! `mdbook-proofmark`, which mdBook runs for a book that has `[preprocessor.proofmark]`.

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

use mdbook_preprocessor::Preprocessor;
use mdbook_preprocessor::errors::Result;
use proofmark_book::mdbook::{Proofmark, check_version};

const USAGE: &str = "mdbook-proofmark checks and typesets the claims of an mdBook.

mdBook runs it: add `[preprocessor.proofmark]` to book.toml, or start a book with `proofmark init DIR`.";

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into()).collect();
    let outcome = match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["supports", renderer] => Proofmark.supports_renderer(renderer),
        ["--version" | "-V"] => say(concat!("mdbook-proofmark ", env!("CARGO_PKG_VERSION"))),
        ["--help" | "-h"] => say(USAGE),
        [] if !io::stdin().is_terminal() => preprocess(),
        _ => {
            eprintln!("{USAGE}");
            return ExitCode::from(2);
        }
    };
    match outcome {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("{error:#}");
            ExitCode::FAILURE
        }
    }
}

fn say(text: &str) -> Result<bool> {
    writeln!(io::stdout(), "{text}")?;
    Ok(true)
}

fn preprocess() -> Result<bool> {
    let input = io::read_to_string(io::stdin())?;
    // The version is read first: another one's book may not parse.
    let untyped: serde_json::Value = serde_json::from_str(&input).unwrap_or_default();
    untyped[0]["mdbook_version"].as_str().map(check_version).transpose()?;
    let (context, book) = mdbook_preprocessor::parse_input(input.as_bytes())?;
    say(&serde_json::to_string(&Proofmark.run(&context, book)?)?)
}
