//! `cargo xtask`.

// Checking a whole book spends a fifth of its time in glibc's allocator.
#[cfg(target_os = "linux")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    xtask::main(None)
}
