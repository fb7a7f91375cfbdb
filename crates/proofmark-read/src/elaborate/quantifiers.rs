//! "For all" and "there exists", before their statement or after it.

use proofmark_term::claim::Statement;
use proofmark_term::{Op, Term};

use super::binders::{Bound, Purpose};
use super::clues::{has_any_word, is_free, later, mentions};
use super::conventions::is_strong;
use super::form::Form;
use super::hiding::{as_inequality, letter, written};
use super::ranges::Setting;
use super::readings::brackets;
use super::statement::Links;
use super::where_clause::is_on_both_sides;
use super::{Elaborator, Run, all, apply, for_all, is_random, there_is};
use crate::Suggestion;
use crate::error::Result;
use crate::syntax::Kind;

impl Elaborator<'_> {
    pub(super) fn leading_quantifier<'f>(&mut self, form: &Form<'f>, index: Option<Run<'f>>) -> Result<Links> {
        let (exists, body, conditions) = (form.meaning == "some-before", form.get("body"), form.get("conditions"));
        let exists = exists || form.text("range").is_some_and(|range| self.is_for_one(form, range));
        let uses: Vec<Run> = conditions.iter().chain(&body).map(|node| node.run()).collect();
        let setting = Setting { uses: &uses, purpose: Purpose::Quantifier, is_leading: true, exists };
        let mut bounds = self.strictly(|this| match form.get("range") {
            Some(range) => this.range(range, setting),
            None => this.binders(form.part("binders"), setting),
        })?;
        if let Some(conditions) = conditions {
            let conditions = self.premises(conditions)?;
            bounds.last_mut().expect("a variable").guards.extend(conditions);
        }
        if let Some(body) = body.filter(|_| exists && !self.in_proof) {
            refuse_open_end(form, &self.form(body)?, &bounds)?;
        }
        let hidden = self.hidden_by_all(&bounds, exists);
        let outer = self.of_witnesses;
        self.of_witnesses |= exists;
        let links = body.map_or(Ok(Links::default()), |body| self.statement(body, index));
        self.of_witnesses = outer;
        let links = links?;
        if let Some(body) = body.filter(|_| !exists) {
            self.refuse_idle(&variables(&bounds), &links, body.run())?;
        }
        let unique = form.text("unique").map(|word| self.uniqueness(&bounds, &links.steps, word)).transpose()?;
        let mut links = quantify(links, &bounds, exists, form.run);
        if let Some(no) = form.text("none") {
            links.steps.iter().try_for_each(|step| self.refuse_random_denial(&step.term, no))?;
            links = links.map(|term| !term);
        }
        links.steps.extend(unique.map(|term| Statement { term, span: form.run.span() }));
        links.reach.is_conditional =
            if exists { body.is_none() || form.get("none").is_some() } else { may_be_empty(&bounds) };
        links.reach.hidden.extend(hidden);
        Ok(links)
    }

    pub(super) fn closing_quantifier<'f>(&mut self, form: &Form<'f>, index: Option<Run<'f>>) -> Result<Links> {
        let (exists, body, range) = (form.meaning.starts_with("some"), form.part("body"), form.part("range"));
        let exists =
            exists || self.is_for_one(form, range.run()) || self.is_bare_witness(form, body.run(), range.run());
        if form.meaning == "every-in-range" {
            self.check_bare_range(form, range.run(), false)?;
        }
        let setting = Setting { uses: &[body.run()], purpose: Purpose::Quantifier, is_leading: false, exists };
        let mut bounds = self.strictly(|this| this.range(range, setting))?;
        self.check_reach(body, &bounds, form.run.part(body.run().end..range.run().start))?;
        let hidden = self.hidden_by_all(&bounds, exists);
        form.get("large").map_or(Ok(()), |_| self.check_late_reach(body))?;
        let start = form.text("large").map(|word| self.enlarge(&mut bounds, word, range.run())).transpose()?;
        let (is_grouped, links) = (self.form(body)?.meaning == "brackets", self.statement(body, index)?);
        if !exists {
            self.refuse_idle(&variables(&bounds), &links, body.run())?;
        }
        let mut links = match exists || is_grouped {
            true => quantify(links, &bounds, exists, form.run),
            false => self.quantify_users(links, &bounds, body.run()),
        };
        if let Some(start) = start {
            let late = all(links.terms());
            if is_random(&late) && !self.at_outcome {
                let error = form.run.ambiguous("it is not clear whether \"large\" may depend on the outcome");
                return Err(error.hint("start with \"almost surely,\" or \"there exists\""));
            }
            links = Links::one(there_is(&start, &[], &late), form.run);
        }
        links.reach.hidden.extend(hidden);
        Ok(links)
    }

    /// Whether "for a constant $C$" means "for some". So does any closing "for a …" of a hypothesis.
    fn is_for_one(&mut self, form: &Form, range: Run) -> bool {
        let has = |words: &[&str]| has_any_word(range, words);
        let is_indefinite = (range.at_word("a") || range.at_word("an")) && !has(&["arbitrary"]) && !self.in_proof;
        let readings = [("every", "any"), ("one", "some")]
            .map(|(meaning, word)| Suggestion::new(format!("it may be {meaning}: write \"for {word}\""), []));
        match form.meaning {
            "every" if is_indefinite && (!self.is_concluding || self.in_premise) => true,
            "every" | "every-before" if is_indefinite && has(&["constant"]) => {
                self.takes_second("a constant", range, "this may be any constant, or a suitable one", readings)
            }
            _ => false,
        }
    }

    /// A closing "for" with no "all" may name a witness: "$n = 2 k$ for an integer $k$", "$|x| \le M$ for $M > 0$".
    fn is_bare_witness(&mut self, form: &Form, body: Run, range: Run) -> bool {
        let is_bare = form.meaning == "every"
            && form.run.part(body.end..range.start).lexemes().last().is_some_and(|it| it.is_word("for"));
        let first = range.from(range.find(|it| it.kind == Kind::Name).unwrap_or(0)).text();
        let runs = mentions(body, first).any(|it| it.is_argument() || it.is_in_subscript() || it.is_limit());
        let is_idle_on_a_side = !runs && !is_on_both_sides(first, body);
        if !is_bare || self.in_proof {
            return false;
        } else if !self.is_concluding && !runs && range.kind() == Kind::Word && is_free(later(range), first) {
            if !has_any_word(range, &["constant", "constants"]) {
                self.may_claim_less(range, "for every such value", "write \"for all\" or \"for some\"");
            }
            return true;
        } else if self.is_concluding && !self.in_premise {
            let is_equation = body.lexemes().iter().any(|it| it.kind.equates());
            let is_indefinite = has_any_word(range.before(1), &["a", "an"]) && !has_any_word(range, &["arbitrary"]);
            if is_indefinite || has_any_word(range, &["constants"]) || (is_equation && is_idle_on_a_side) {
                self.may_claim_less(range, "for some such value", "write \"for all\" or \"for some\"");
            }
            return false;
        }
        let readings = ["all", "some"].map(|word| Suggestion::new(format!("write \"for {word}\""), []));
        is_idle_on_a_side
            && self.takes_second("a constant", range, "this may be any constant, or a suitable one", readings)
    }

    /// Keeps the variables beside the word "large" above a new one, which it returns.
    fn enlarge(&mut self, bounds: &mut [Bound], word: Run, range: Run) -> Result<Term> {
        let beside = &bounds[if word.start < range.start { 0 } else { bounds.len() - 1 }];
        let (group, start) = (beside.span, self.dummy("N", beside.value.sort()));
        if let Some(other) = bounds.first().filter(|first| first.span != group && !self.in_proof) {
            let message = format!("it is not clear whether \"large\" may depend on `{}`", written(&other.value));
            return Err(word
                .ambiguous(message)
                .hint("put the quantifiers first, with \"there exists $N$\" in its place"));
        }
        for bound in bounds.iter_mut().filter(|bound| bound.span == group) {
            if bound.guards.iter().filter_map(as_inequality).any(|(low, _)| *low == bound.value) {
                return Err(word
                    .ambiguous("this is bounded above, so it cannot be large")
                    .hint("use \"there exists\""));
            }
            bound.guards.push(apply(Op::Ge, [bound.value.clone(), start.clone()], word)?);
        }
        Ok(start)
    }

    /// A closing "for all" covers only the items that use its variables: in "$u_0 = 0$ and $u_{k+1} = u_k$ for all
    /// $k < n$", the first holds even if $n$ is 0.
    fn quantify_users(&mut self, links: Links, bounds: &[Bound], body: Run) -> Links {
        let uses = |step: &Statement| bounds.iter().any(|bound| step.term.mentions(&bound.value));
        let items: Vec<&[Statement]> = links
            .steps
            .chunk_by(|step, next| next.span.start < step.span.end || is_next_row(step, next, body))
            .collect();
        let users = items.iter().filter(|item| item.iter().any(uses)).count();
        if users == 0 || users == items.len() {
            return quantify(links, bounds, false, body);
        }
        if may_be_empty(bounds) && !self.of_witnesses {
            let covers_all =
                brackets(body).map(|edits| Suggestion::new("let the \"for all\" cover every item", edits).upgrade());
            self.trace.upgrades.extend(covers_all);
        }
        let steps = items.into_iter().flat_map(|item| {
            let bounds = if item.iter().any(uses) { bounds } else { &[] };
            quantify(Links { steps: item.to_vec(), ..Links::default() }, bounds, false, body).steps
        });
        Links { steps: steps.collect(), ends: None, reach: links.reach }
    }
}

/// Refuses a last clause that may stand outside "there exists": the `B` of "a unique $x$ such that $A$, and $B$", and
/// of "an $x$ such that $A$ if and only if $B$" or "no $x$ such that $A$, or $B$" where it has no `x`.
fn refuse_open_end(quantifier: &Form, body: &Form, witnesses: &[Bound]) -> Result<()> {
    let Some(last) = body.text("right") else { return Ok(()) };
    let (is_unique, is_denied) = (quantifier.get("unique").is_some(), quantifier.get("none").is_some());
    let has_no_witness = !witnesses.iter().any(|witness| last.mentions(letter(&witness.value)));
    let may_be_outside = match body.meaning {
        "iff" => has_no_witness,
        "or" => has_no_witness && (is_unique || is_denied || may_be_empty(witnesses)),
        _ => is_unique && body.text("joint").is_some_and(is_strong),
    };
    match may_be_outside {
        true => Err(last
            .ambiguous("this may stand inside \"there exists\" or outside")
            .hint("put brackets round the parts that belong together")),
        false => Ok(()),
    }
}

fn variables(bounds: &[Bound]) -> Vec<Term> {
    bounds.iter().map(|bound| bound.value.clone()).collect()
}

/// Whether two steps are links of one chain, the second of which opens a row with its relation.
fn is_next_row(step: &Statement, next: &Statement, body: Run) -> bool {
    let opener = body.lexemes().iter().find(|lexeme| lexeme.span.start == next.span.start);
    step.span.end <= next.span.start && opener.is_some_and(|opener| opener.kind.relates())
}

fn quantify(mut links: Links, bounds: &[Bound], exists: bool, at: Run) -> Links {
    if !exists {
        return links.map(|term| {
            bounds.iter().rev().fold(term.clone(), |body, bound| for_all(&bound.value, &bound.guards, &body))
        });
    }
    let reach = std::mem::take(&mut links.reach);
    let whole =
        bounds.iter().rev().fold(all(links.terms()), |body, bound| there_is(&bound.value, &bound.guards, &body));
    Links { reach, ..Links::one(whole, at) }
}

/// False where a range plainly has a member: its bounds are all on one side, or are numerals in order.
fn may_be_empty(bounds: &[Bound]) -> bool {
    bounds.iter().any(|Bound { value, guards, .. }| {
        let ends: Option<Vec<_>> = guards.iter().map(as_inequality).collect();
        let Some(ends) = ends else { return true };
        let below =
            || ends.iter().filter(|(low, high)| *high == value && !low.mentions(value)).map(|(low, _)| low.as_number());
        let above = || {
            ends.iter().filter(|(low, high)| *low == value && !high.mentions(value)).map(|(_, high)| high.as_number())
        };
        let is_ordered = below().all(|low| above().all(|high| low.zip(high).is_some_and(|(low, high)| low < high)));
        below().count() + above().count() < ends.len() || !is_ordered
    })
}
