//! Standard output, which a reader such as `head` may close early.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::OnceLock;

pub struct Output {
    pub colour: bool,
    failure: OnceLock<io::Error>,
}

impl Output {
    pub fn new() -> Output {
        let set = |name| std::env::var_os(name).filter(|value| !value.is_empty());
        let colour =
            io::stdout().is_terminal() && set("NO_COLOR").is_none() && set("TERM").is_none_or(|term| term != "dumb");
        Output { colour, failure: OnceLock::new() }
    }

    pub fn line(&self, text: impl Display) {
        if !self.is_closed()
            && let Err(error) = writeln!(io::stdout().lock(), "{text}")
        {
            let _ = self.failure.set(error);
        }
    }

    /// Empties the screen of a terminal.
    pub fn clear(&self) {
        if io::stdout().is_terminal() {
            self.line("\x1b[2J\x1b[H");
        }
    }

    pub fn is_closed(&self) -> bool {
        self.failure.get().is_some()
    }

    /// Whether all was written that anyone wanted: a closed pipe is no failure, a full disk is.
    pub fn finish(self) -> Result<(), String> {
        match self.failure.into_inner() {
            Some(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                Err(format!("cannot write the output: {error}"))
            }
            _ => Ok(()),
        }
    }
}

/// Writes an error to standard error, if that is still open.
pub fn complain(text: impl Display) {
    let _ = writeln!(io::stderr().lock(), "{text}");
}
