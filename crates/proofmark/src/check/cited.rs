//! The theorems that a user cites from a book. Each is attacked before the first proof may use it.

use std::collections::BTreeSet;

use proofmark_kernel::Theorem;
use proofmark_prove::Library;

use super::search::Subject;
use super::verdict::{Unrefuted, is_in_the_library};
use crate::message::Message;
use crate::project::Item;
use crate::{Level, Project, built_in, code};

impl Item {
    /// Whether this cited theorem may support a proof. It stands in `library`, at its slot.
    pub(crate) fn withstands(&self, library: &Library) -> bool {
        let attack = || {
            let claim = self.claim.as_deref()?;
            let search = || Subject { item: self, claim, library }.search(None);
            Unrefuted::of(claim, self.memo.findings.get_or_init(search))
        };
        self.memo.unrefuted.get_or_init(attack).is_some()
    }
}

impl Project {
    pub(super) fn unrefuted(&self, name: &str) -> Option<&Unrefuted> {
        self.item_named(name)?.memo.unrefuted.get()?.as_ref()
    }

    /// What keeps a user's `[!CITED]` from being taken at its word.
    pub(crate) fn flaw_of_cited(&self, entry: &proofmark_read::Entry) -> Option<Message> {
        let marker = self.marker(entry.span);
        if let Some(rival) = entry.rivals.first() {
            let why = "a cited theorem is not proved, so it must have one reading";
            Some(self.message_of(Level::Error, &rival.ambiguity).note(why.to_owned()))
        } else if built_in::entry(&entry.name).is_some() {
            let text = format!("the built-in library has a statement named `{}`", entry.name);
            Some(Message::error(code::DUPLICATE_CLAIM, text, marker).help("give this one another name".to_owned()))
        } else if entry.reference.as_ref().is_none_or(|source| !source.contains(char::is_alphanumeric)) {
            let help = "end it with a line like `Reference: Rudin, Principles of Mathematical Analysis, Theorem 3.14.`";
            Some(
                Message::error(code::NO_REFERENCE, "a cited theorem must name its source", marker)
                    .help(help.to_owned()),
            )
        } else {
            None
        }
    }
}

/// The names of the user's own cited theorems under these.
pub(super) fn under<'a>(theorems: impl IntoIterator<Item = &'a Theorem>) -> BTreeSet<String> {
    let axioms = theorems.into_iter().flat_map(Theorem::axioms).filter(|axiom| !is_in_the_library(axiom));
    axioms.flat_map(|axiom| axiom.grounds().into_keys()).map(|name| name.to_string()).collect()
}
