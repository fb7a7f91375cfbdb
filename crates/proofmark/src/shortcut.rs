//! A shortcut for a few short claims, where reading the built-in library would take most of the time.

use proofmark_term::claim::Callout;

use crate::{Options, Project, Report, Source, Verdict};

/// With more text than this, the library is a small part of the work.
const MAX_BYTES: usize = 2000;

/// Checks the sources without the built-in library, if they are short and quick searches settle every step.
/// Otherwise it gives nothing, and [`Project::new`] is the way.
pub fn check_without_library(sources: &[Source], options: Options) -> Option<(Project, Vec<Report>)> {
    if sources.iter().map(|source| source.text.len()).sum::<usize>() > MAX_BYTES {
        return None;
    }
    let project = Project::without_library(sources.to_vec());
    let indices = 0..project.names().len();
    let is_plain = |index| project.claim(index).is_some_and(|it| it.callout == Callout::Claim);
    if !project.notices().is_empty() || !indices.clone().all(is_plain) {
        return None;
    }
    let settles = |report: &Report| match report.verdict {
        Verdict::Proved => report.model_found,
        // Advice is better with the library.
        Verdict::Refuted => !options.advice && report.steps.iter().all(|step| step.verdict != Verdict::Undecided),
        _ => false,
    };
    let reports: Option<_> = indices.map(|index| Some(project.check(index, options)).filter(settles)).collect();
    reports.map(|reports| (project, reports))
}
