//! The built-in library, read one callout at a time: a short claim needs few of them, and reading all takes longer
//! than checking it.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, OnceLock};

use proofmark_prove::{LIBRARY, Library};
use proofmark_read::{Entry, Reader, Source};
use proofmark_term::claim::Claim;

struct Callout {
    name: &'static str,
    /// From its marker to the next one.
    text: &'static str,
    entry: OnceLock<Entry>,
}

static CALLOUTS: LazyLock<Vec<Callout>> = LazyLock::new(|| LIBRARY.iter().flat_map(|(_, text)| split(text)).collect());

/// Which callouts have which rules, so that only those that a claim's terms call for are read. It is the snapshot of a
/// test below: after changing a `Use` sentence, run `cargo xtask snapshots`.
const RULE_KEYS: &str = include_str!("snapshots/rule-keys.snap");

static SHARED: LazyLock<Library> = LazyLock::new(|| {
    let mut library = Library::default();
    let keys: HashMap<&str, &str> = RULE_KEYS.lines().filter_map(|line| line.split_once(' ')).collect();
    for callout in CALLOUTS.iter() {
        let keys = keys.get(callout.name).into_iter().flat_map(|keys| keys.split(' ')).map(str::to_owned);
        library.push_unread(callout.name, 0, keys.collect(), || callout.claim());
    }
    library
});

fn split(text: &'static str) -> impl Iterator<Item = Callout> {
    let markers = text.match_indices('!').filter_map(|(at, _)| text[..at].strip_suffix("> [").map(str::len));
    let starts: Vec<usize> = markers.chain([text.len()]).collect();
    (1..starts.len()).map(move |next| {
        let text = &text[starts[next - 1]..starts[next]];
        Callout { name: text.split_ascii_whitespace().nth(2).expect("a name"), text, entry: OnceLock::new() }
    })
}

impl Callout {
    fn entry(&self) -> &Entry {
        self.entry.get_or_init(|| reader().read(&[Source { file: 0, text: self.text }]).remove(0).entries.remove(0))
    }

    fn claim(&self) -> Arc<Claim> {
        self.entry().claim.clone().expect("the library is well formed")
    }
}

fn find(name: &str) -> Option<&'static Callout> {
    CALLOUTS.iter().find(|callout| callout.name == name)
}

/// The library as group 0. What one copy proves, all have.
pub fn library() -> Library {
    SHARED.clone()
}

/// A reader of claims that may cite the library.
pub fn reader() -> Reader {
    Reader::knowing(|name| find(name).map(Callout::claim))
}

pub fn names() -> impl Iterator<Item = &'static str> {
    CALLOUTS.iter().map(|callout| callout.name)
}

/// Its spans are not those of any project.
pub fn entry(name: &str) -> Option<&'static Entry> {
    find(name).map(Callout::entry)
}

#[cfg(test)]
mod tests {
    use crate::Project;

    #[test]
    fn the_keys_of_the_rules_are_those_listed() {
        let line = |callout: &super::Callout| {
            let keys = proofmark_prove::rule_keys(&callout.claim());
            assert_eq!(keys.len(), callout.claim().rules.len(), "a rule of {} could never apply", callout.name);
            (!keys.is_empty()).then(|| format!("{} {}\n", callout.name, keys.join(" ")))
        };
        let lines: String = super::CALLOUTS.iter().filter_map(line).collect();
        insta::with_settings!({ prepend_module_to_snapshot => false }, { insta::assert_snapshot!("rule-keys", lines) });
    }

    #[test]
    fn each_callout_reads_as_it_does_in_its_file() {
        let whole = Project::built_in();
        assert_eq!(super::names().collect::<Vec<_>>(), whole.names());
        for (index, callout) in super::CALLOUTS.iter().enumerate() {
            let (alone, in_file) = (callout.claim(), whole.claim(index).unwrap());
            assert_eq!((alone.callout, alone.statement()), (in_file.callout, in_file.statement()), "{}", callout.name);
            assert_eq!(whole.library_before(index).0.len(), index, "{} cites a later claim", callout.name);
        }
    }
}
