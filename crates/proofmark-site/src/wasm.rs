//! Builds the checker and the live figures for the browser, if the toolchain can.

use std::env::var_os;
use std::ffi::OsStr;
use std::fs;
use std::path::Path;
use std::process::Command;

use crate::Result;

const TARGET: &str = "wasm32-unknown-unknown";
/// The crate that lists the book's live figures and exports the module's functions.
const CRATE: &str = "book-live";
const UNPACKER: &str = "proofmark-unpack";
const EXPORTS: [&str; 4] = ["memory", "reserve", "answer", "reply"];
/// Small code, but for the inner loops of the simulator and the unpacker.
const SETTINGS: [&str; 9] = [
    r#"profile.web.inherits="release""#,
    r#"profile.web.opt-level="z""#,
    r#"profile.web.lto="fat""#,
    r#"profile.web.codegen-units=1"#,
    r#"profile.web.panic="abort""#,
    r#"profile.web.package.proofmark-simulate.opt-level=3"#,
    r#"profile.web.package.proofmark-unpack.opt-level=3"#,
    r#"profile.web.package.lzma-rust2.opt-level=3"#,
    r#"target.wasm32-unknown-unknown.rustflags=["-C", "target-feature=+simd128"]"#,
];

pub struct Modules {
    pub checker: Vec<u8>,
    pub unpacker: Vec<u8>,
}

/// `PROOFMARK_WASM_RUSTC` names another `rustc` that has the target.
pub fn modules(root: &Path) -> Result<Option<Modules>> {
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
    let checker = trimmed(&build(root, &rustc, CRATE)?).ok_or("the linker's output is not a WebAssembly module")?;
    Ok(Some(Modules { checker, unpacker: build(root, &rustc, UNPACKER)? }))
}

fn build(root: &Path, rustc: &OsStr, package: &str) -> Result<Vec<u8>> {
    let status = Command::new(var_os("CARGO").unwrap_or_else(|| "cargo".into()))
        .args(["rustc", "--package", package, "--lib", "--crate-type", "cdylib", "--target", TARGET])
        .args(["--profile", "web", "--target-dir", "target/web"])
        .args(SETTINGS.iter().flat_map(|setting| ["--config", setting]))
        // The reader and the prover recurse on terms.
        .args(["--", "-C", "link-arg=-zstack-size=16777216"])
        // Otherwise each call and address is padded to five bytes.
        .args(["-C", "strip=symbols", "-C", "link-arg=--compress-relocations"])
        .env("RUSTC", rustc)
        .current_dir(root)
        .status()?;
    if !status.success() {
        return Err(format!("{package} did not build for the browser").into());
    }
    Ok(fs::read(root.join(format!("target/web/{TARGET}/web/{}.wasm", package.replace('-', "_"))))?)
}

/// The module without its custom sections, and with only the exports that the worker calls. The plotting library
/// brings thousands of bindings to the browser, which nothing here uses.
fn trimmed(module: &[u8]) -> Option<Vec<u8>> {
    const CUSTOM_SECTION: u8 = 0;
    const EXPORT_SECTION: u8 = 7;
    let (header, mut rest) = module.split_at_checked(8)?;
    let mut kept = header.to_vec();
    while let Some(&id) = rest.split_off_first() {
        let mut section = sized(&mut rest)?;
        let content = match id {
            CUSTOM_SECTION => continue,
            EXPORT_SECTION => {
                let mut exports = vec![EXPORTS.len() as u8];
                for _ in 0..leb128::read::unsigned(&mut section).ok()? {
                    let start = section;
                    let name = sized(&mut section)?;
                    let _kind_and_index = (section.split_off_first()?, leb128::read::unsigned(&mut section).ok()?);
                    if EXPORTS.iter().any(|wanted| wanted.as_bytes() == name) {
                        exports.extend(&start[..start.len() - section.len()]);
                    }
                }
                exports
            }
            _ => section.to_vec(),
        };
        kept.push(id);
        leb128::write::unsigned(&mut kept, content.len() as u64).ok()?;
        kept.extend(content);
    }
    Some(kept)
}

/// Takes a length and that many bytes off the front.
fn sized<'a>(bytes: &mut &'a [u8]) -> Option<&'a [u8]> {
    let length = leb128::read::unsigned(bytes).ok()?;
    bytes.split_off(..usize::try_from(length).ok()?)
}
