//! Where a supposition ends. One holds to the end of its callout, unless a later one is another case of the same
//! thing, as "Suppose $x \le 0$" is after "Suppose $x \ge 0$", or it stands in one item of a list.

use proofmark_term::claim::{Span, Statement, unfold};
use proofmark_term::{Op, Term};

use super::callout::Draft;
use super::clues::has_any_word;
use super::hiding::letter;
use super::means::premises_of;
use super::readings::Doubt;
use super::sayings::Said;
use super::{Elaborator, Run, implies};
use crate::error::Result;
use crate::syntax::Sentence;
use crate::{Edit, Suggestion};

/// The suppositions that are in force.
#[derive(Default)]
pub(super) struct Suppositions {
    live: Vec<Supposition>,
    item: Option<Item>,
    /// The premises that the last sentence opened with, after "If" or "For all".
    pub conditions: Vec<Term>,
}

/// The current item of the outermost list.
struct Item {
    premises: Vec<Term>,
    /// How many `Then`s came before it.
    after: usize,
    indent: Option<usize>,
}

/// An `Assume` or a `Suppose`.
struct Supposition {
    terms: Vec<Term>,
    variables: Vec<Term>,
    /// How many `Then`s came before it.
    after: usize,
    /// Whether it opens with "Suppose", the usual word for a case.
    is_supposed: bool,
}

impl Supposition {
    /// Whether an earlier one may be another case of the same thing. `Assume` adds to what stands, unless it is
    /// about nothing new.
    fn may_replace(&self, earlier: &Supposition) -> bool {
        match self.is_supposed && earlier.is_supposed {
            true => earlier.terms.iter().any(|term| self.bears_on(term)),
            false => self.variables.iter().all(|var| earlier.variables.contains(var)),
        }
    }

    fn bears_on(&self, term: &Term) -> bool {
        self.variables.iter().any(|var| term.mentions(var))
    }
}

impl Suppositions {
    /// The conditions of a `Let` belong to the case that they draw on, as `y \in [0, x]` does to "Suppose $x \ge 0$".
    pub fn note_premises(&mut self, said: &[Statement], is_declaration: bool) {
        let terms = || said.iter().map(|it| it.term.clone());
        self.item.iter_mut().for_each(|item| item.premises.extend(terms()));
        if let Some(case) = self.live.last_mut().filter(|last| last.is_supposed && is_declaration) {
            let drawn: Vec<Term> = terms().filter(|term| case.bears_on(term)).collect();
            case.terms.extend(drawn);
        }
    }
}

/// How a supposition is said to stand to those before it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sequel {
    Also,
    Instead,
    Unsaid,
}

impl Elaborator<'_> {
    /// Notes a supposition, and ends earlier ones if this is another case. A doubt has its two extremes as readings:
    /// a verdict that they share holds for whatever lies between.
    pub(super) fn suppose(&mut self, said: &[Statement], sequel: Sequel, run: Run, draft: &mut Draft) -> Result<()> {
        let (terms, opener) = (said.iter().map(|it| it.term.clone()).collect::<Vec<_>>(), run.before(1));
        let mut variables: Vec<Term> =
            terms.iter().flat_map(|term| unfold(term, &self.names.declarations).free_vars()).collect();
        variables.sort();
        variables.dedup();
        let is_supposed = run.at_word("suppose");
        let new = Supposition { terms, variables, after: draft.claim.conclusions.len(), is_supposed };
        let earlier = || draft.suppositions.live.iter().filter(|earlier| earlier.after < new.after);
        let mut replaced: Vec<Term> =
            earlier().filter(|it| new.may_replace(it)).flat_map(|it| it.terms.clone()).collect();
        match (earlier().next_back().map(|last| last.terms.clone()), sequel) {
            (None, Sequel::Instead) => {
                return Err(opener.error("no earlier supposition and `Then` can give way to this"));
            }
            (Some(last), Sequel::Instead) => {
                let (mut ended, rest): (Vec<Term>, Vec<Term>) = last.into_iter().partition(|term| new.bears_on(term));
                if ended.is_empty() { &mut ended } else { &mut replaced }.extend(rest);
                replaced.retain(|term| !ended.contains(term));
                self.withdraw(&ended, draft);
                let readings =
                    ["the rest may still hold: state it with `Let`", "it may all end: write a claim for each case"];
                let readings = readings.map(|reading| Suggestion::new(reading, [])).into();
                self.doubt_end(&replaced, opener.span(), "it is not clear how much this replaces", readings, draft);
            }
            (_, Sequel::Unsaid) => {
                let readings = vec![
                    Suggestion::new("it may add to that one", [Edit::after(opener.span(), " also")]).upgrade(),
                    Suggestion::new("it may be another case", [Edit::after(opener.span(), " instead")]),
                ];
                let why = "an earlier supposition is about the same thing";
                self.doubt_end(&replaced, opener.span(), why, readings, draft);
            }
            (_, Sequel::Also) => {}
        }
        draft.suppositions.live.push(new);
        Ok(())
    }

    /// In "1. Suppose $x \ge 0$. Then … 2. Then …", the supposition may be for the first item alone.
    pub(super) fn start_sentence(&mut self, sentence: &Sentence, draft: &mut Draft) {
        let concluded = draft.claim.conclusions.len();
        let (item, indent) = (&mut draft.suppositions.item, sentence.indent);
        let is_next = sentence.item && item.as_ref().is_none_or(|item| indent <= item.indent);
        let last = is_next.then(|| item.replace(Item { premises: Vec::new(), after: concluded, indent })).flatten();
        if let Some(Item { premises, .. }) = last.filter(|last| last.after < concluded) {
            let readings = ["it may still hold: state it before the list", "it may have ended: write \"if …, then …\""];
            let readings = readings.map(|reading| Suggestion::new(reading, [])).into();
            self.doubt_end(&premises, sentence.span, "the item before this has a supposition", readings, draft);
        }
    }

    /// After "Suppose $x \ge 0$. Then …", a sentence with a premise such as "if $x \le 0$" may be the next case.
    pub(super) fn doubt_next_case(&mut self, said: &[Said], next: Run, draft: &mut Draft) {
        let premises = said.iter().flat_map(|it| match it {
            Said::Conclusion(_) => it.terms().iter().flat_map(premises_of).cloned().collect(),
            Said::Conditions(..) => it.terms(),
            Said::Premises(..) => Vec::new(),
        });
        let (premises, concluded) = (premises.collect::<Vec<Term>>(), draft.claim.conclusions.len());
        let is_about_it = |term: &&Term| term.free_vars().iter().any(|var| premises.iter().any(|it| it.mentions(var)));
        let cases = draft.suppositions.live.iter().filter(|it| it.is_supposed && it.after < concluded);
        let replaced: Vec<Term> = cases.flat_map(|it| &it.terms).filter(is_about_it).cloned().collect();
        let readings = ["it may still hold: state it with `Let`", "it may have ended: write \"Suppose instead\" here"];
        let readings = readings.map(|reading| Suggestion::new(reading, [])).into();
        self.doubt_end(&replaced, next.span(), "an earlier supposition is about the same thing", readings, draft);
    }

    /// Those of "If $x > 0$, then …" last through "Moreover, …", and may end at a sentence with its own.
    pub(super) fn end_conditions(&mut self, next: Run, draft: &mut Draft) {
        const SEQUELS: [&str; 9] =
            ["moreover", "furthermore", "further", "also", "addition", "particular", "hence", "thus", "consequently"];
        const CONDITIONS: [&str; 6] = ["if", "iff", "when", "whenever", "provided", "implies"];
        let has_own = has_any_word(next, &CONDITIONS) || next.before(4).has_word("for");
        if has_any_word(next.before(4), &SEQUELS) && !has_own {
            return;
        }
        let conditions = std::mem::take(&mut draft.suppositions.conditions);
        let is_case = |term: &Term| term.ordered().is_some() && term.size() == 3;
        let is_same = |term: &Term| term.free_vars().iter().all(|var| next.from(1).text() == letter(var));
        if next.at_word("if") && conditions.iter().all(|term| is_case(term) && is_same(term)) {
            return self.withdraw(&conditions, draft);
        }
        let readings = ["they may still hold: state them with `Let`", "they may have ended: use other letters here"];
        let readings = readings.map(|reading| Suggestion::new(reading, [])).into();
        self.doubt_end(&conditions, next.span(), "the sentence before this has conditions of its own", readings, draft);
    }

    fn doubt_end(&mut self, terms: &[Term], span: Span, why: &str, readings: Vec<Suggestion>, draft: &mut Draft) {
        if !terms.is_empty() && self.pick("cases", Doubt { span, message: why.into(), readings }) == 1 {
            self.withdraw(terms, draft);
        }
    }

    /// Leaves some premises to the steps that there are so far.
    fn withdraw(&mut self, terms: &[Term], draft: &mut Draft) {
        self.assumed.retain(|term| !terms.contains(term));
        draft.late.retain(|term| !terms.contains(term));
        draft.suppositions.live.iter_mut().for_each(|it| it.terms.retain(|term| !terms.contains(term)));
        draft.suppositions.live.retain(|it| !it.terms.is_empty());
        let ended = draft.claim.hypotheses.extract_if(.., |hypothesis| terms.contains(&hypothesis.term));
        let ended: Vec<Term> = ended.map(|hypothesis| hypothesis.term).collect();
        for conclusion in &mut draft.claim.conclusions {
            let stated = conclusion.steps.iter_mut().map(|step| &mut step.term).chain(&mut conclusion.ends);
            stated.for_each(|term| *term = implies(&ended, term));
            conclusion.supposed.splice(..0, ended.iter().cloned());
        }
    }
}

/// Refuses conditions that plainly exclude each other: "for $x > 1$ and $x < -1$" lists two cases.
pub(super) fn refuse_exclusive(conditions: &[Term], at: Run) -> Result<()> {
    let parts: Vec<&Term> = conditions.iter().flat_map(Term::conjuncts).collect();
    let ordered = |part: &&Term| match part.args_of(Op::Eq) {
        Some([a, b]) => vec![(a.clone(), b.clone(), false), (b.clone(), a.clone(), false)],
        _ => part.ordered().map(|(low, high, is_strict)| (low.clone(), high.clone(), is_strict)).into_iter().collect(),
    };
    let bounds: Vec<(Term, Term, bool)> = parts.iter().flat_map(ordered).collect();
    let excludes = |(low, x, above): &(Term, Term, bool), (y, high, below): &(Term, Term, bool)| {
        let is_strict = *above || *below;
        let ends = low.as_number().zip(high.as_number());
        x == y
            && x.as_number().is_none()
            && ends.map_or(low == high && is_strict, |(a, b)| a > b || (a == b && is_strict))
    };
    match bounds.iter().any(|first| bounds.iter().any(|second| second != first && excludes(first, second))) {
        true => {
            Err(at.ambiguous("these conditions exclude each other").hint("if they are cases, join them with \"or\""))
        }
        false => Ok(()),
    }
}
