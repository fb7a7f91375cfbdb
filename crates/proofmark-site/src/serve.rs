//! Keeps the served book up with its sources.
//!
//! A save is answered twice: at once with the edited pages and their changed claims, and then with a complete run.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::{Mutex, mpsc};
use std::thread;
use std::time::{Duration, SystemTime};

use proofmark_lemma::Lemma;
use tiny_http::Server;
use walkdir::WalkDir;

use crate::checked::CheckedBook;
use crate::render::{Pages, Site};
use crate::server::{Shown, answer, lock};
use crate::{Options, Result};

const POLL: Duration = Duration::from_millis(60);
/// The prover recurses on terms.
const STACK_BYTES: usize = 256 << 20;

/// The size and time of each file that the book is made from.
type Stamps = Vec<(PathBuf, Option<(u64, SystemTime)>)>;

/// Serves on loopback until the process is ended. Port 0 takes any free port.
pub fn serve(options: &Options, port: u16, lemmas: &[Lemma], seed: u64) -> Result<()> {
    let server = Server::http(("127.0.0.1", port)).map_err(|error| format!("cannot listen on port {port}: {error}"))?;
    let mut site = Site::new(options, seed);
    site.hash_files = false;
    let shown = Mutex::new(Shown::default());
    let whole_book = |run: Result<CheckedBook>| -> Result<(CheckedBook, Pages)> {
        let run = run?;
        let mut pages = site.render(&run, None)?;
        pages.files.extend(site.assets(&run)?);
        Ok((run, pages))
    };
    let first = publish(&shown, whole_book(CheckedBook::pending(options)), true);
    let address = format!("http://{}/", server.server_addr());
    eprintln!("Serving the book at {address}");
    if options.open {
        crate::show(address.as_ref());
    }
    let complete = || whole_book(CheckedBook::complete(options, lemmas, seed));
    thread::scope(|scope| {
        let watcher = thread::Builder::new().stack_size(STACK_BYTES);
        watcher.spawn_scoped(scope, || watch(options, &site, &shown, &complete, first))?;
        server.incoming_requests().for_each(|request| answer(request, &site, &shown));
        Ok(())
    })
}

/// At most one complete run is under way. If the sources change meanwhile, its pages are dropped and another starts.
fn watch(
    options: &Options,
    site: &Site,
    shown: &Mutex<Shown>,
    complete: &(impl Fn() -> Result<(CheckedBook, Pages)> + Sync),
    mut latest: Option<CheckedBook>,
) {
    let (sender, finished) = mpsc::channel();
    let (mut seen, mut running) = (stamps(options), false);
    thread::scope(|scope| {
        loop {
            if lock(shown).checking && !running {
                let (sender, read) = (sender.clone(), seen.clone());
                scope.spawn(move || drop(sender.send((read, guarded(complete)))));
                running = true;
            }
            let outcome = finished.recv_timeout(POLL).ok();
            running &= outcome.is_none();
            let now = stamps(options);
            if now != seen {
                seen = now;
                let quick = latest.as_ref().map(|run| {
                    guarded(|| {
                        let (run, edited) = run.after_edit(options)?;
                        let pages = site.render(&run, Some(&edited))?;
                        Ok((run, pages))
                    })
                });
                latest = quick.and_then(|quick| publish(shown, quick, true)).or(latest.take());
                lock(shown).checking = true;
            } else if let Some((_, outcome)) = outcome.filter(|(read, _)| *read == seen) {
                latest = publish(shown, outcome, false).or(latest.take());
                report(&lock(shown).failures);
            }
        }
    })
}

/// A panic, of mdBook's or our own, must not leave a server that no longer watches.
fn guarded<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err("the build panicked; see the terminal".into()))
}

/// Shows new pages, or keeps the old ones and shows why there are none. `partial` pages join the others.
fn publish(shown: &Mutex<Shown>, outcome: Result<(CheckedBook, Pages)>, partial: bool) -> Option<CheckedBook> {
    let mut shown = lock(shown);
    shown.checking = partial;
    let (run, pages) = outcome.inspect_err(|error| shown.failures = vec![format!("error: {error}")]).ok()?;
    if !partial {
        shown.files.clear();
    }
    shown.files.extend(pages.files);
    shown.failures = [&run.failures[..], &pages.failures].concat();
    Some(run)
}

fn report(failures: &[String]) {
    failures.iter().for_each(|failure| eprintln!("{failure}\n"));
    match failures.len() {
        0 => eprintln!("Every check passes."),
        1 => eprintln!("1 failure, which the pages show."),
        count => eprintln!("{count} failures, which the pages show."),
    }
}

/// An editor's hidden and backup files do not count.
fn stamps(options: &Options) -> Stamps {
    let counts = |name: &str| !(name.starts_with(['.', '#']) || name.ends_with('~') || name == "node_modules");
    let entries = WalkDir::new(options.root.join("book")).follow_links(true).sort_by_file_name().into_iter();
    let entries = entries.filter_entry(|entry| counts(&entry.file_name().to_string_lossy())).flatten();
    let files = entries.filter(|entry| entry.file_type().is_file()).map(|entry| entry.into_path());
    let stamp = |path: PathBuf| {
        let stamp = path.metadata().and_then(|file| Ok((file.len(), file.modified()?))).ok();
        (path, stamp)
    };
    files.chain(options.lectures.clone()).map(stamp).collect()
}
