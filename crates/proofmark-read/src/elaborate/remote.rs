//! Readings that a minority of writers have, such as `\log` to base 2. They cannot keep a claim from being proved,
//! but a claim is called false only if it is so on them too. Each is kept as the edits that spell it, and is read
//! only once the usual reading has been refuted.

use proofmark_term::Term;
use proofmark_term::claim::Span;

use super::extent::bracketed;
use super::{Elaborator, Run};
use crate::syntax::Kind;
use crate::{Edit, Error, Suggestion};

impl Elaborator<'_> {
    /// All places with one `meaning` are respelled together.
    pub(super) fn remotely(&mut self, at: Run, meaning: &str, edits: impl Into<Vec<Edit>>) {
        if self.in_proof {
            return;
        }
        let (message, edits) = (format!("it may be meant as {meaning}"), edits.into());
        let Some(known) = self.remote.iter_mut().flat_map(|it| &mut it.suggestions).find(|it| it.message == message)
        else {
            let error = Error::ambiguous(at.span(), "this is false as it is usually read, but it has another reading");
            return self.remote.push(error.suggest([Suggestion::new(message, edits)]));
        };
        let is_apart =
            |new: &Edit| known.edits.iter().all(|old| old.span.end < new.span.start || new.span.end < old.span.start);
        if edits.iter().all(is_apart) {
            known.edits.extend(edits);
            known.edits.sort_by_key(|edit| edit.span.start);
        }
    }

    /// Notes a reading that claims less and that no edit spells, such as "for some" in place of "for all". What is
    /// proved holds on it too, but a counterexample may not.
    pub(super) fn may_claim_less(&mut self, at: Run, meaning: &str, advice: &str) {
        let error = at.ambiguous(format!("this is false as it is read, but it may be meant {meaning}"));
        self.trace.weaker.extend((!self.in_proof).then(|| error.hint(advice)));
    }

    /// `\log` is natural in this field, unless it is of a numeral, as in `\log 8`, or stands beside a power such as `2^k`.
    /// An inequality may hold for another base by accident, but an identity hardly.
    pub(super) fn other_bases(&mut self, log: Run, argument: &Term) {
        let last_relation = log.callout().lexemes().iter().rfind(|lexeme| matches!(lexeme.kind, Kind::Relation(_)));
        let is_identity = last_relation.is_some_and(|lexeme| lexeme.kind.equates());
        for base in ["2", "10"] {
            let has_power =
                log.callout().lexemes().windows(2).any(|two| two[0].text == base && two[1].kind == Kind::Caret);
            if has_power || is_identity || argument.free_vars().is_empty() {
                self.remotely(
                    log,
                    &format!("a logarithm to base {base}"),
                    [Edit::after(log.span(), format!("_{{{base}}}"))],
                );
            }
        }
    }

    /// Notes a reading that brackets round `run` would spell.
    pub(super) fn remotely_grouped(&mut self, run: Run, meaning: &str) {
        self.remotely(run, meaning, bracketed(run));
    }

    /// The same where other brackets in place of those of `run` would.
    pub(super) fn remotely_enclosed(&mut self, run: Run, [open, close]: [&str; 2], meaning: &str) {
        let (whole, inside) = (run.span(), run.inside().span());
        let before = Edit::replace(Span { end: inside.start, ..whole }, open);
        let after = Edit::replace(Span { start: inside.end, ..whole }, close);
        if whole.start < inside.start && inside.end < whole.end {
            self.remotely(run, meaning, [before, after]);
        }
    }
}
