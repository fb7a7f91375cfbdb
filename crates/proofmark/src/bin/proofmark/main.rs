//! The `proofmark` command.

mod init;
mod library;
mod migrate;
mod output;

use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use clap::{Parser, Subcommand};
use output::{Output, complain};
use proofmark::{
    Diagnostic, Format, Level, Options, Project, Report, Source, Summary, Waiting, code, files, with_large_stack,
};

/// Proves or refutes the claims of Markdown, LaTeX, Quarto and MyST files.
#[derive(Parser)]
#[command(name = "proofmark", version, after_help = EXIT_CODES)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

const EXIT_CODES: &str = "Exits with 0 when every claim passes, 1 when one does not, and 2 when it cannot do the job.";

#[derive(Subcommand)]
enum Command {
    /// Check every claim in the files, and in the .md, .tex and .qmd files under the folders
    #[command(after_help = EXIT_CODES)]
    Check {
        #[arg(required = true, value_name = "FILE|FOLDER")]
        paths: Vec<PathBuf>,
        /// Print one JSON object a line, one for each claim
        #[arg(long)]
        json: bool,
        /// Put advice such as "did you mean" in the JSON too
        #[arg(long, requires = "json")]
        advice: bool,
        /// Check again whenever a file changes
        #[arg(long)]
        watch: bool,
        /// Read shared macros from this file, in place of the nearest macros.tex
        #[arg(long, value_name = "FILE")]
        preamble: Option<PathBuf>,
    },
    /// Show how a claim was read, its proof, and what the proof rests on
    Explain {
        file: PathBuf,
        claim: String,
        /// Also list what the prover tried
        #[arg(long)]
        trace: bool,
        /// Read shared macros from this file, in place of the nearest macros.tex
        #[arg(long, value_name = "FILE")]
        preamble: Option<PathBuf>,
    },
    /// Print the built-in facts and lemmas that have all the words, or explain the one of that name
    Library {
        #[arg(value_name = "WORD")]
        words: Vec<String>,
        /// Check the whole library
        #[arg(long, conflicts_with = "words")]
        check: bool,
        /// The same, with one JSON object a line, one for each claim
        #[arg(long, conflicts_with = "words")]
        json: bool,
    },
    /// Rewrite files of version 0.1 in place, so that each claim says what it meant there
    Migrate {
        #[arg(required = true, value_name = "FILE|FOLDER")]
        paths: Vec<PathBuf>,
        /// Read shared macros from this file, in place of the nearest macros.tex
        #[arg(long, value_name = "FILE")]
        preamble: Option<PathBuf>,
    },
    /// Start a book that mdBook builds with verdicts and typeset maths
    Init {
        #[arg(value_name = "DIR")]
        folder: PathBuf,
    },
}

/// Whether everything passed, or why the job could not be done.
type Outcome = Result<bool, String>;

fn main() -> ExitCode {
    let command = Arguments::parse().command;
    let output = Output::new();
    match with_large_stack(|| run(&command, &output)).and_then(|passed| output.finish().map(|()| passed)) {
        Ok(passed) => ExitCode::from(u8::from(!passed)),
        Err(message) => {
            complain(format_args!("error: {message}"));
            ExitCode::from(2)
        }
    }
}

fn run(command: &Command, output: &Output) -> Outcome {
    match command {
        Command::Check { paths, json, advice, watch: true, preamble } => {
            watch(paths, preamble.as_deref(), *json, *advice, output)
        }
        Command::Check { paths, json, advice, preamble, .. } => {
            // The process is about to end, and freeing each proof would take a tenth as long as finding it.
            check(&ManuallyDrop::new(Project::new(load(paths, preamble.as_deref())?)), *json, *advice, output)
        }
        Command::Explain { file, claim, trace, preamble } => {
            explain(&Project::new(load(std::slice::from_ref(file), preamble.as_deref())?), claim, *trace, output)
        }
        Command::Library { words, check: false, json: false } => look_up(words, output),
        Command::Library { json, .. } => check(&Project::built_in(), *json, false, output),
        Command::Migrate { paths, preamble } => {
            migrate::migrate(&load(paths, preamble.as_deref())?, output).map(|()| true)
        }
        Command::Init { folder } => {
            init::init(folder)?;
            output.line(format_args!("Started a book in {}. In that folder:", folder.display()));
            output.line("  proofmark check src    checks its claims");
            output.line("  mdbook serve           shows it, with mdbook 0.5 and mdbook-proofmark installed");
            Ok(true)
        }
    }
}

fn load(paths: &[PathBuf], preamble: Option<&Path>) -> Result<Vec<Source>, String> {
    let mut sources = files::load(paths).map_err(|error| error.to_string())?;
    if let Some(path) = preamble {
        let preamble = files::read(path).map_err(|error| error.to_string())?;
        sources.iter_mut().for_each(|source| source.preamble = Some(Box::new(preamble.clone())));
    }
    Ok(sources)
}

fn check(project: &Project, json: bool, advice_in_json: bool, output: &Output) -> Outcome {
    for notice in project.notices() {
        announce(project, notice, json, output);
    }
    let indices: Vec<usize> = (0..project.names().len()).collect();
    let options = Options { advice: !json || advice_in_json, reasons: false };
    let reports = project.check_each(&indices, options, |report| show(project, report, json, output));
    for cause in project.unreported_causes(&reports, options) {
        announce(project, &cause, json, output);
    }
    sum_up(project, &reports, json, output)
}

/// A message that belongs to no listed claim.
fn announce(project: &Project, diagnostic: &Diagnostic, json: bool, output: &Output) {
    if json {
        complain(format_args!("{}\n", diagnostic.rendered));
    } else {
        output.line(format_args!("{}\n", project.render(diagnostic, output.colour)));
    }
}

fn show(project: &Project, report: &Report, json: bool, output: &Output) {
    if json {
        return output.line(serde_json::to_string(report).expect("a report has no map keys"));
    }
    output.line(report.headline(output.colour));
    for diagnostic in report.diagnostics.iter().filter(|it| !report.waits() && it.code != code::PROOF_NOT_READ) {
        output.line(format_args!("{}\n", project.render(diagnostic, output.colour)));
    }
}

fn sum_up(project: &Project, reports: &[Report], json: bool, output: &Output) -> Outcome {
    if reports.is_empty() && project.exempt() == 0 {
        let is_markdown = project.sources().all(|(_, source)| source.format == Format::Markdown);
        return Err(match is_markdown {
            true => "no claim found; a claim is a block quote whose first line is `> [!CLAIM] its-name`",
            false => "no claim found; one opens like `\\begin{lemma}`, `::: {#lem-name}` or `:::{prf:lemma}`",
        }
        .to_owned());
    }
    let summary = Summary::new(reports, project.notices().iter().filter(|notice| notice.level == Level::Error).count());
    if !json {
        let waiting = Waiting::new(reports);
        if !waiting.is_empty() {
            output.line(format_args!("\n{waiting}\n"));
        }
        project.account(reports).into_iter().for_each(|account| output.line(format_args!("\n{account}")));
        output.line(&summary);
    }
    Ok(summary.passed())
}

fn explain(project: &Project, name: &str, trace: bool, output: &Output) -> Outcome {
    let index = project.find(name).ok_or_else(|| match project.nearest_name(name) {
        Some(near) => format!("there is no claim named `{name}`; did you mean `{near}`?"),
        None => format!("there is no claim named `{name}`"),
    })?;
    let report = project.check(index, Options { advice: true, reasons: true });
    output.line(project.explain(index, &report, output.colour));
    if trace {
        output.line(format_args!("\n{}", project.trace(index)));
    }
    Ok(report.passed)
}

/// A word that is the name of a statement has that one explained, after the others.
fn look_up(words: &[String], output: &Output) -> Outcome {
    let (named, others): (Vec<_>, Vec<_>) = library::search(words).into_iter().partition(|it| words == [it.name]);
    others.iter().for_each(|statement| output.line(statement));
    match named.first() {
        Some(statement) => explain(&Project::built_in(), statement.name, false, output),
        None if others.is_empty() => {
            let (wanted, project) = (words.join(" "), Project::new(Vec::new()));
            let near = project.nearest_name(&wanted).map(|near| format!("; did you mean `{near}`?"));
            Err(format!("the library has nothing with `{wanted}`{}", near.unwrap_or_default()))
        }
        None => Ok(true),
    }
}

/// Compares contents rather than dates, so it sees every way in which an editor may save.
fn watch(paths: &[PathBuf], preamble: Option<&Path>, json: bool, advice: bool, output: &Output) -> Outcome {
    let mut sources = Ok(load(paths, preamble)?);
    loop {
        output.clear();
        let outcome = sources.clone().and_then(|sources| check(&Project::new(sources), json, advice, output));
        if let Err(message) = &outcome {
            complain(format_args!("error: {message}"));
        }
        if output.is_closed() {
            return Ok(outcome == Ok(true));
        }
        complain("Watching for changes. Ctrl-C stops.");
        let checked = sources.clone();
        while sources == checked {
            std::thread::sleep(Duration::from_millis(150));
            sources = load(paths, preamble);
        }
    }
}
