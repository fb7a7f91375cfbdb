//! Tests of the whole checker. Run them with `cargo test -p proofmark-tests`.
//! With `INSTA_UPDATE=always` they rewrite their snapshots, and `git diff` shows what changed.

mod folders;
mod library;
mod limits;
mod readings;
mod real_files;
mod reworded;
mod soundness;
mod verdicts;

use std::path::Path;
use std::sync::LazyLock;

use proofmark::{Options, Project, Report, Source};

/// A folder of claims, checked.
struct Checked {
    project: Project,
    reports: Vec<Report>,
}

impl Checked {
    fn folder(folder: &Path) -> Checked {
        Checked::new(folders::read(folder))
    }

    fn text(text: &str) -> Checked {
        Checked::new(Project::new(vec![Source::new("notes.md", text)]))
    }

    fn new(project: Project) -> Checked {
        Checked { reports: project.check_all(Options::default()), project }
    }

    /// Everything that the user is told.
    fn messages(&self) -> String {
        let all = self.project.notices().iter().chain(self.reports.iter().flat_map(|report| &report.diagnostics));
        all.map(|diagnostic| format!("{}\n", diagnostic.rendered)).collect()
    }
}

static CASES: LazyLock<Checked> = LazyLock::new(|| Checked::folder(&folders::root().join("cases")));
static LIBRARY: LazyLock<Checked> = LazyLock::new(|| Checked::new(Project::built_in()));

/// Runs the work on threads whose stacks are deep enough for the prover.
fn on_pool<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    proofmark::thread_pool().unwrap().install(work)
}
