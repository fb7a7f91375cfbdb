//! Builds the checker and the live figures for the browser, if the toolchain can.

use std::env::var_os;
use std::fs;
use std::path::Path;
use std::process::Command;

use crate::Result;

const TARGET: &str = "wasm32-unknown-unknown";
/// The crate that lists the book's live figures and exports the module's functions.
const CRATE: &str = "book-live";
const PROFILE: [&str; 6] = [
    r#"profile.web.inherits="release""#,
    r#"profile.web.opt-level="s""#,
    r#"profile.web.lto="off""#,
    r#"profile.web.panic="abort""#,
    r#"profile.web.strip=true"#,
    r#"profile.web.package.proofmark-simulate.opt-level=3"#,
];

/// `PROOFMARK_WASM_RUSTC` names another `rustc` that has the target.
pub fn module(root: &Path) -> Result<Option<Vec<u8>>> {
    if !root.join("crates").join(CRATE).is_dir() {
        return Ok(None);
    }
    let rustc = var_os("PROOFMARK_WASM_RUSTC").or_else(|| var_os("RUSTC")).unwrap_or_else(|| "rustc".into());
    let library = Command::new(&rustc)
        .args(["--print", "target-libdir", "--target", TARGET])
        .output()
        .map_err(|error| format!("cannot run {}: {error}", rustc.display()))?;
    if !Path::new(String::from_utf8_lossy(&library.stdout).trim()).is_dir() {
        eprintln!(
            "note: the book has no \"Try it\", playground or sliders. To add them, run: rustup target add {TARGET}"
        );
        return Ok(None);
    }

    let status = Command::new(var_os("CARGO").unwrap_or_else(|| "cargo".into()))
        .args(["rustc", "--package", CRATE, "--lib", "--crate-type", "cdylib", "--target", TARGET])
        .args(["--profile", "web", "--target-dir", "target/web"])
        .args(PROFILE.iter().flat_map(|setting| ["--config", setting]))
        // The reader and the prover recurse on terms.
        .args(["--", "-C", "link-arg=-zstack-size=16777216"])
        .env("RUSTC", rustc)
        .current_dir(root)
        .status()?;
    if !status.success() {
        return Err("the checker did not build for the browser".into());
    }
    Ok(Some(fs::read(root.join(format!("target/web/{TARGET}/web/{}.wasm", CRATE.replace('-', "_"))))?))
}
