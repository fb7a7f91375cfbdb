//! The `proofmark` command, as a whole process.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde::Deserialize;
use wait4::Wait4;

use crate::Result;
use crate::measure::{cargo, fastest, output};

pub struct Checker(PathBuf);

#[derive(Deserialize)]
struct Line {
    verdict: String,
}

impl Checker {
    /// Builds the command in the release profile, which puts it beside the benchmark.
    pub fn build() -> Result<Checker> {
        output(&mut cargo(&["build", "--quiet", "--release", "--package", "proofmark"]), "")?;
        let name = format!("proofmark{}", std::env::consts::EXE_SUFFIX);
        Ok(Checker(std::env::current_exe()?.with_file_name(name)))
    }

    /// The most memory that it holds while it checks a file.
    pub fn megabytes(&self, path: &Path) -> Result<f64> {
        let usage = Command::new(&self.0).arg("check").arg(path).stdout(Stdio::null()).spawn()?.wait4()?.rusage;
        Ok(usage.maxrss as f64 / 1e6)
    }

    /// The seconds that it takes on a file or a folder, and its verdicts.
    pub fn time(&self, path: &Path) -> Result<(f64, Vec<String>)> {
        let (seconds, output) =
            fastest(3, || Ok(Command::new(&self.0).args(["check", "--json"]).arg(path).output()?))?;
        let lines = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Line>();
        let verdicts = lines.map(|line| Ok(line?.verdict)).collect::<Result<Vec<_>>>()?;
        if verdicts.is_empty() {
            return Err(format!("no verdict on {}: {}", path.display(), String::from_utf8_lossy(&output.stderr)).into());
        }
        Ok((seconds, verdicts))
    }
}
