//! Messages for `Use` sentences that could never apply.

use proofmark_prove::{BadRule, Flaw, bad_rules};
use proofmark_read::print::{name_text, text};
use proofmark_term::claim::Claim;

use crate::code;
use crate::message::Message;

pub(super) fn messages(claim: &Claim) -> Vec<Message> {
    let message = |BadRule { span, flaw }| {
        let (cause, help) = match flaw {
            Flaw::Unproved => ("this kind of callout supports no proof".to_owned(), "leave the sentence out"),
            Flaw::TooCostly(most) => (format!("the highest cost is {most}"), "give a lower one, or none"),
            Flaw::TooManyTerms(most) => {
                (format!("it names more than {most} terms"), "name only enough to give each variable a value")
            }
            Flaw::MatchesAnything(term) => (
                format!("every term has the form {}", text(&term)),
                "name a function, power, norm, sum or the like; or write `Use backward.`",
            ),
            Flaw::Undetermined(name) => {
                (format!("nothing gives {} a value", name_text(&name)), "add a term that mentions it, after \"and\"")
            }
        };
        Message::error(code::BAD_RULE, format!("`{}` cannot be used in this way", claim.name), span)
            .label(cause)
            .help(help.to_owned())
    };
    bad_rules(claim).into_iter().map(message).collect()
}
