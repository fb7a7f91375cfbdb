//! The peers' Python environment, which lives under `target/` and serves the benchmark alone.

use std::path::PathBuf;
use std::process::Command;

use serde::de::DeserializeOwned;

use crate::Result;
use crate::measure::{output, root};

pub struct Python(PathBuf);

impl Python {
    /// The system's Python, for scripts that need no package.
    pub fn plain() -> Python {
        Python(if cfg!(windows) { "python" } else { "python3" }.into())
    }

    /// A virtual environment with the pinned peers. They are installed on first use.
    pub fn with_peers() -> Result<Python> {
        let home = root().join("target/bench-venv");
        let python = home.join(if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" });
        if !python.exists() {
            eprintln!("Installing NumPy, JAX and Numba in target/bench-venv");
            output(Command::new(Python::plain().0).args(["-m", "venv"]).arg(&home), "")?;
        }
        let install = ["-m", "pip", "install", "--quiet", "--requirement"];
        output(Command::new(&python).args(install).arg(peers().join("requirements.txt")), "")?;
        Ok(Python(python))
    }

    /// Runs a script of `peers/`, which answers in JSON.
    pub fn run<T: DeserializeOwned>(&self, script: &str, arguments: &[&str], input: &str) -> Result<T> {
        let mut command = Command::new(&self.0);
        command.arg("-B").arg(peers().join(script)).args(arguments);
        Ok(serde_json::from_str(&output(&mut command, input)?)?)
    }
}

fn peers() -> PathBuf {
    root().join("crates/proofmark-bench/peers")
}
