//! What the reading of a claim adds to its report: the verdicts of its rivals, and the means that it takes to exist.

use proofmark_read::print::text;
use proofmark_read::{Rival, Trivia, TriviaKind};
use proofmark_refute::{Effort, refute};
use proofmark_term::claim::Claim;

use super::Options;
use crate::message::{Edit, Message};
use crate::project::Item;
use crate::{Kind, Level, PassedOver, Project, Report, Verdict, code};

impl Project {
    /// A claim has the verdict that all its readings get, and is ill-formed if they differ. While the likeliest is
    /// undecided, nothing is asserted of any.
    pub(super) fn check_readings(&self, item: &Item, options: Options) -> Report {
        let likeliest = self.check_guarded(item, &self.library, options);
        for rival in item.rivals().iter().filter(|_| likeliest.verdict != Verdict::Undecided) {
            let other = self.check_in_place_of(item, rival.claim.clone(), Options::default());
            if other.verdict != likeliest.verdict {
                let verdicts = format!("one reading is {}, and another is {}", likeliest.verdict, other.verdict);
                return self.refuse(item, self.message_of(Level::Error, &rival.ambiguity).note(verdicts));
            }
        }
        // An erratum says itself how its formula is to be taken.
        let is_false = likeliest.verdict == Verdict::Refuted && likeliest.kind != Kind::Erratum;
        let outline = &item.entry().outline;
        let weaker = outline.weaker.iter().filter(|it| is_false && item.is_as_read() && !has_counterexample(&it.claim));
        let is_refuted = |case: &&Rival| {
            refute(&case.claim, Effort::Quick).is_some()
                && self.check_in_place_of(item, case.claim.clone(), Options::default()).verdict == Verdict::Refuted
        };
        let left_out = outline.left_out.iter().filter(|_| likeliest.verdict == Verdict::Proved && item.is_as_read());
        let if_vacuous = outline.if_vacuous.iter().filter(|_| likeliest.verdict == Verdict::Vacuous);
        if let Some(doubt) = weaker.chain(left_out.filter(is_refuted)).map(|it| &it.ambiguity).chain(if_vacuous).next()
        {
            return self.refuse(item, self.message_of(Level::Error, doubt));
        }
        let remote = outline.remote.iter().filter(|_| is_false && item.is_as_read());
        match remote.map(|it| self.message_of(Level::Error, it)).find(|it| self.stands_after(item, &it.suggestions)) {
            Some(ambiguity) => self.refuse(item, ambiguity),
            None => likeliest,
        }
    }

    fn refuse(&self, item: &Item, ambiguity: Message) -> Report {
        self.conclude(Report { verdict: Verdict::IllFormed, ..self.blank_report(item) }, vec![ambiguity])
    }

    /// Whether a respelled claim can be read, and has no counterexample. A reading without a spelling may stand.
    fn stands_after(&self, item: &Item, respellings: &[Edit]) -> bool {
        if respellings.is_empty() {
            return true;
        }
        let mut claims = respellings.iter().filter_map(|edit| self.read_with(item, edit));
        claims.any(|claim| !has_counterexample(&claim))
    }

    pub(super) fn passed_over(&self, trivia: &Trivia) -> PassedOver {
        let kind = match trivia.kind {
            TriviaKind::Layout => "layout",
            TriviaKind::Label => "label",
            TriviaKind::Comment => "comment",
            TriviaKind::Reason => "reason",
            TriviaKind::Remark => "remark",
        };
        PassedOver { kind: kind.into(), text: self.text(trivia.span).into(), place: self.place(trivia.span) }
    }
}

fn has_counterexample(claim: &Claim) -> bool {
    [Effort::Quick, Effort::Full].into_iter().any(|effort| refute(claim, effort).is_some())
}

/// The hypotheses that a proved claim has without stating them.
pub(super) fn means_taken(claim: &Claim, verdict: Verdict) -> Option<Message> {
    let first = claim
        .hypotheses
        .iter()
        .find(|it| claim.means_taken.contains(&it.term))
        .filter(|_| verdict == Verdict::Proved)?;
    let list: Vec<String> = claim.means_taken.iter().map(text).collect();
    let message = format!("the means that it writes are taken to exist: {}", list.join("; "));
    Some(Message::new(Level::Note, code::MEANS_TAKEN, message, first.span))
}
