//! Tests of the whole checker. Run them with `cargo test -p proofmark-tests`.

mod cases;
mod library;
mod limits;
mod real_files;
mod reworded;
mod soundness;

use std::path::Path;
use std::sync::LazyLock;

use proofmark::{Options, Project, Report, Source, files};

/// A folder of claims, checked.
struct Checked {
    project: Project,
    reports: Vec<Report>,
}

impl Checked {
    fn folder(folder: &Path) -> Checked {
        let mut sources = files::load(&[folder]).unwrap();
        sources.retain(|source| !source.name.ends_with("README.md"));
        Checked::new(Project::new(sources))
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

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

static CASES: LazyLock<Checked> = LazyLock::new(|| Checked::folder(&root().join("cases")));

/// Runs the work on threads whose stacks are deep enough for the prover.
fn on_pool<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    proofmark::thread_pool().unwrap().install(work)
}
