//! Clocks, summaries and other programs.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use crate::Result;

/// The root of the repository.
pub fn root() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."))
}

/// Cargo, at the root of the repository. What `cargo run` tells this program about its package is not passed on,
/// because build scripts would take it for a change and run again.
pub fn cargo(arguments: &[&str]) -> Command {
    let mut command = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
    let is_ours = |name: &str| name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_");
    for (name, _) in std::env::vars_os().filter(|(name, _)| is_ours(&name.to_string_lossy())) {
        command.env_remove(name);
    }
    command.current_dir(root()).args(arguments);
    command
}

/// The shortest time of several runs, in seconds, and the last run's result.
pub fn fastest<T>(runs: usize, mut work: impl FnMut() -> Result<T>) -> Result<(f64, T)> {
    let mut timed = || -> Result<(f64, T)> {
        let start = Instant::now();
        let result = std::hint::black_box(work()?);
        Ok((start.elapsed().as_secs_f64(), result))
    };
    (1..runs).try_fold(timed()?, |(best, _), _| timed().map(|(seconds, result)| (seconds.min(best), result)))
}

pub fn geometric_mean(values: &[f64]) -> f64 {
    (values.iter().map(|value| value.ln()).sum::<f64>() / values.len() as f64).exp()
}

/// What a program prints when it is given `input`. It is an error if the program fails.
pub fn output(command: &mut Command, input: &str) -> Result<String> {
    let name = command.get_program().to_string_lossy().into_owned();
    let pipes = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = pipes.spawn().map_err(|error| format!("cannot start {name}: {error}"))?;
    let sent = child.stdin.take().map_or(Ok(()), |mut stdin| stdin.write_all(input.as_bytes()));
    let output = child.wait_with_output()?;
    if !output.status.success() {
        return Err(format!("{name} failed with {}\n{}", output.status, String::from_utf8_lossy(&output.stderr)).into());
    }
    sent?;
    Ok(String::from_utf8(output.stdout)?)
}
