//! Phrases that may reach further than their parse says, or that would restrict nothing where they stand.

use proofmark_term::claim::{Claim, Declaration, Span, Statement};
use proofmark_term::{Op, Sort, Term};

use super::adjectives::is_function;
use super::binders::Bound;
use super::clues::{Mention, has_any_word, has_recursion, is_bound, later, mentions, sets_of};
use super::conventions::is_strong;
use super::form::Form;
use super::hiding::{as_inequality, letter, written};
use super::letters::usually_runs;
use super::means::has;
use super::statement::Links;
use super::surely::any_part;
use super::{Elaborator, Run, all, implies};
use crate::error::Result;
use crate::syntax::{Bracket, Kind};
use crate::{Edit, Error, Suggestion};

const ON_A_SET: &str = "write the set after the property, as in \"convex on $(0, \\infty)$\"";

fn has_verb(clause: Run) -> bool {
    clause.has_word("is") || clause.has_word("are")
}

fn is_name_first(clause: Run) -> bool {
    clause.kind() == Kind::Name && !clause.has_relation()
}

fn unspelled(readings: [&str; 2]) -> [Suggestion; 2] {
    readings.map(|reading| Suggestion::new(reading, []))
}

impl Elaborator<'_> {
    /// In "$f$ is convex for $x > 0$" the `x` is meant as the argument of `f`, though the statement has none.
    pub(super) fn refuse_idle(&mut self, variables: &[Term], links: &Links, body: Run) -> Result<()> {
        let is_used = |var: &Term| {
            links.steps.iter().any(|step| self.depends_on(&step.term, var))
                || self.trace.free_terms.contains(var)
                || self.assumed.iter().any(|assumed| assumed.mentions(var) && assumed.free_vars().len() > 1)
        };
        let is_of_whole = self.describes_a_function(body.span()) || (has_verb(body) && is_name_first(body));
        match variables.first().filter(|_| is_of_whole && !self.in_proof && !variables.iter().any(is_used)) {
            Some(idle) => Err(body
                .ambiguous(format!("this does not mention `{}`, so nothing in it is restricted", written(idle)))
                .hint(ON_A_SET)),
            None => {
                let is_idle = |step: &Statement| {
                    let mut points =
                        variables.iter().filter(|var| var.sort().is_euclidean() && *var.sort() != Sort::Int);
                    self.describes_a_function(step.span)
                        && self.trace.free_terms.is_empty()
                        && points.any(|var| usually_runs(written(var)) && !self.depends_on(&step.term, var))
                };
                if links.steps.iter().any(is_idle) {
                    self.may_claim_less(body, "only on this range", ON_A_SET);
                }
                Ok(())
            }
        }
    }

    fn describes_a_function(&self, statement: Span) -> bool {
        self.trace.whole_functions.iter().any(|it| statement.start <= it.start && it.end <= statement.end)
    }

    /// The same where that `x` is declared, as in "Let $x \ge 0$. Then the function $f(x) = x^2$ is increasing".
    pub(super) fn note_idle_bounds(&mut self, steps: &[Statement], statement: Run) {
        if !self.usage.is_allowed || !self.describes_a_function(statement.span()) {
            return;
        }
        let is_idle = |var: &Term| {
            let said = || self.assumed.iter().filter(|assumed| assumed.mentions(var));
            let is_natural = |assumed: &Term| *var.sort() == Sort::Int && *assumed == Term::int(0).with(Op::Le, var);
            var.sort().is_euclidean()
                && said()
                    .all(|it| it.free_vars().len() == 1 || as_inequality(it).is_some_and(|(a, b)| a == var || b == var))
                && !said().all(is_natural)
                && !steps.iter().any(|step| self.depends_on(&step.term, var))
        };
        let idle = self.names.declarations.iter().find(|it| it.definition.is_none() && is_idle(&it.var));
        if let Some(meaning) = idle.map(|it| format!("only where the bounds on `{}` hold", written(&it.var))) {
            self.may_claim_less(statement, &meaning, ON_A_SET);
        }
    }

    /// "Suppose $f(x) > 0$ whenever $x > 0$" may be meant of every `x`, if nothing else speaks of the declared one.
    /// And "$\mu = 0$" may be about a mean, if nothing else has that letter.
    pub(super) fn note_idle_premises(&mut self, claim: &Claim, callout: Run) {
        let is_lone =
            |it: &&Declaration| it.definition.is_some() && mentions(callout, letter(&it.var)).nth(1).is_none();
        if let Some(lone) =
            claim.declarations.iter().filter(|it| it.var.sort().is_number() && self.usage.is_bare).find(is_lone)
        {
            let error =
                Error::ambiguous(lone.span, "the claim is false as it is read, but nothing else uses this letter");
            self.remote.push(error.hint("state what it stands for, or leave it out"));
        }
        for rule in claim.hypotheses.iter().filter(|it| it.term.args_of(Op::Implies).is_some()) {
            let mut variables = rule.term.children()[0].free_vars().into_iter().filter(|var| var.sort().is_euclidean());
            if variables.any(|var| !claim.steps().any(|step| claim.unfold(&step.term).mentions(&var))) {
                let error =
                    Error::ambiguous(rule.span, "the claim is false as it is read, but this may be meant as a rule");
                self.remote.push(error.hint("add \"for all\", with another letter"));
            }
        }
    }

    /// A function that its use declares has no domain, so "$T$ is bounded" may speak only of where it is used.
    pub(super) fn note_unknown_domain(&mut self, steps: &[Statement], statement: Run) {
        let has_domain = |f: &Term| sets_of(statement.callout(), letter(f)).any(|(_, set)| set.has(Kind::Arrow));
        let is_open = |f: &&Term| is_function(f) && self.names.domain(f).iter().all(Option::is_none);
        let mut open = self.usage.introduced.iter().filter(is_open);
        let is_restricted = |f: &Term| {
            let has_guard = |it: &Term| it.args_of(Op::Forall).is_some() && has(it, &[Op::Implies]);
            self.assumed.iter().any(|it| it.mentions(f) && has_guard(it))
        };
        let found = open.find(|f| !has_domain(f) && is_restricted(f) && steps.iter().any(|it| it.term.mentions(f)));
        if found.is_some() && self.describes_a_function(statement.span()) {
            self.may_claim_less(statement, "only where the function is used", "declare it with its domain");
        }
    }

    /// Whether the sentence that is being read declares it. A setting may stand in another file, or further down.
    pub(super) fn is_of_this_sentence(&self, declaration: &Declaration, within: Run) -> bool {
        let (declared, sentence) = (declaration.span, self.sentence_start);
        declared.file == sentence.file && (sentence.start..within.callout().span().end).contains(&declared.start)
    }

    /// A variable that this sentence declares is fixed before all else. But a "constant" does not depend on it, nor
    /// may a witness that comes before it, as in "there is an $M$ with $a_n \le M$". And "it is false that …" may deny
    /// only that something holds of each.
    pub(super) fn check_unquantified(&mut self, steps: &[Statement], statement: Run) -> Result<()> {
        let is_own = |it: &&Declaration| self.is_of_this_sentence(it, statement) && it.var.sort().is_euclidean();
        let own: Vec<Term> = self.names.declarations.iter().filter(is_own).map(|it| it.var.clone()).collect();
        let under = |op: Op, var: &Term| steps.iter().any(|it| it.term.args_of(op).is_some() && it.term.mentions(var));
        let there = statement.lexemes().iter().find(|it| it.is_word("there"));
        let comes_later = |var: &Term| {
            let declared = self.names.declarations.iter().find(|it| it.var == *var);
            there.zip(declared).is_some_and(|(there, declared)| there.span.end < declared.span.start)
        };
        // The "constant" of `m^2 \le C m` is one for every `m`. Only where something else varies, as in "for all $x$",
        // may it depend on a real parameter.
        let has_own_variable = |step: &Statement| {
            let mut body = &step.term;
            while let Some([f]) = body.args_of(Op::Exists) {
                body = &f.children()[0];
            }
            any_part(body, &|part| matches!(part.as_op(), Some((Op::Forall | Op::BoundedAbove | Op::Sup, _))))
        };
        let is_parameter = |var: &Term| {
            let is_point = *var.sort() == Sort::Int || (own.contains(var) && usually_runs(written(var)));
            self.names.constants.contains(var) || (!is_point && steps.iter().all(has_own_variable))
        };
        let has_constant = has_any_word(statement, &["constant", "constants"]);
        let may_be_uniform =
            |var: &Term| (own.contains(var) && comes_later(var)) || (has_constant && !is_parameter(var));
        let mut declared = self.names.declarations.iter().map(|it| &it.var).filter(|var| var.sort().is_euclidean());
        if let Some(var) = declared.find(|var| under(Op::Exists, var) && may_be_uniform(var)) {
            let error =
                statement.ambiguous(format!("it is not clear whether the witness depends on `{}`", written(var)));
            return Err(error.hint("write \"there exists … such that … for all …\""));
        }
        if statement.at_word("it") && own.iter().any(|var| under(Op::Not, var)) {
            self.may_claim_less(statement, "to fail for some values only", "write \"there exists … such that …\"");
        }
        Ok(())
    }

    /// The names that a hypothesis brings in are fixed. But "for all $n$, assume …" says more than that, and so does
    /// "…, where $\epsilon > 0$ is arbitrary" if nothing later has that name.
    pub(super) fn note_fixed_names(&mut self, sentence: Run) {
        const GENERAL: [&str; 7] = ["arbitrary", "any", "given", "implies", "if", "iff", "whenever"];
        let is_idle = |it: &Declaration| {
            let is_own = self.is_of_this_sentence(it, sentence) && it.definition.is_none();
            is_own && !is_function(&it.var) && !later(sentence).mentions(letter(&it.var))
        };
        let is_quantified = sentence.at_word("for") && has_any_word(sentence, &["assume", "suppose", "choose", "pick"]);
        let is_general = !sentence.at_word("let") && has_any_word(sentence, &GENERAL);
        if is_quantified || (is_general && self.names.declarations.iter().any(is_idle)) {
            self.may_claim_less(sentence, "for every value of its names", "write \"Assume … for all …\"");
        }
    }

    /// After "Let $n \in \mathbb{N}$", a recursion is assumed for that one `n`. Beside `(a_n)` it may be meant for all.
    pub(super) fn note_single_step(&mut self, hypothesis: Run) {
        let is_listed = |term: &Mention| {
            let is_enclosed = |it: Mention| {
                matches!(it.name.kind_before(), Kind::Open(Bracket::Round | Bracket::Curly))
                    && matches!(it.after.kind(), Kind::Close(_))
            };
            let earlier = hypothesis.callout().before(hypothesis.start);
            mentions(earlier, term.name.text()).filter(|it| it.index().is_some()).any(is_enclosed)
        };
        let terms = Mention::all(hypothesis);
        let is_fixed = |index: &Run| self.names.sort_of(*index).is_some() && !is_bound(hypothesis, index.text());
        let mut stepped = terms.filter(|it| it.after.kind().equates() && it.index().as_ref().is_some_and(is_fixed));
        if let Some(term) = stepped.find(|it| has_recursion(hypothesis, it.name.text()) && is_listed(it)) {
            self.may_claim_less(term.name, "as a rule for every index", "add \"for all\", with another letter");
        }
    }

    /// In "$f$ is continuous and $g$ is positive on $[0, 1]$", the set may be that of both clauses.
    pub(super) fn refuse_shared_place(&mut self, and: &Form) -> Result<()> {
        let (left, right) = (and.part("left").run(), and.part("right").run());
        let has_place = |clause: Run| clause.has_word("on") || clause.has_word("at");
        let is_joined = and.text("joint").is_some_and(|joint| joint.at_word("and") && !is_strong(joint));
        let is_of_function = self.names.sort_of(left.before(1)).is_some_and(|sort| {
            sort.as_function().is_some_and(|(from, _)| from.is_euclidean() && !from.is_countable())
        });
        let is_open =
            is_joined && is_of_function && has_verb(left) && left.kind_at(1) == Kind::Word && !has_place(left);
        if self.in_proof || !is_open || !has_verb(right) || !has_place(right) {
            return Ok(());
        }
        Err(and
            .run
            .ambiguous("the place at the end may be that of both clauses")
            .hint("if it is, write it twice")
            .suggest([Suggestion::new("if not, part them with a comma", [Edit::after(left.span(), ",")]).upgrade()]))
    }

    /// In `A \implies B \implies C`, a name of `C` that `A` has and `B` lacks may keep what `A` says of it.
    pub(super) fn carry_premise(&mut self, first: &Links, mut rest: Links, at: Run) -> Links {
        let sides = |step: &Term| step.args_of(Op::Implies).map(|sides| (sides[0].clone(), sides[1].clone()));
        let Some((premise, _)) = first.steps.first().and_then(|step| sides(&step.term)) else { return rest };
        let is_lost = |(own, conclusion): (Term, Term)| {
            premise.free_vars().iter().any(|var| conclusion.mentions(var) && !own.mentions(var))
        };
        let readings = unspelled(["each link may hold by itself", "the first premise may last: assume it"]);
        if self.is_concluding
            && rest.steps.iter().filter_map(|step| sides(&step.term)).any(is_lost)
            && self.takes_second("carried premise", at, "this link may rest on the first premise too", readings)
        {
            rest = rest.map(|term| implies(std::slice::from_ref(&premise), term));
        }
        rest
    }

    /// After "Assume $y = 2 x$", a conclusion "for all $x \ge 0$" may keep to that `x`. Where the quantifier gives a
    /// set of its own, only an equation can tie it so.
    pub(super) fn keep_what_is_assumed(&mut self, bound: &mut Bound, group: Run) {
        let outer = self.hidden_by(&bound.value).filter(|outer| outer.sort() == bound.value.sort());
        let Some(outer) = outer.filter(|_| self.is_concluding) else { return };
        let own = |assumed: &Term| assumed.substitute(&[(outer.clone(), bound.value.clone())]);
        let is_restated = |assumed: &Term| {
            let numeral_side = |term: &Term| {
                as_inequality(term).and_then(|(low, high)| [low, high].iter().position(|end| end.as_number().is_some()))
            };
            numeral_side(assumed).is_some_and(|side| bound.guards.iter().any(|guard| numeral_side(guard) == Some(side)))
        };
        let ties = |assumed: &Term| assumed.args_of(Op::Eq).is_some() || !(group.has(Kind::In) || is_restated(assumed));
        let lost: Vec<Term> = self.assumed.iter().filter(|it| it.mentions(&outer) && ties(it)).map(own).collect();
        let readings = unspelled(["it may be a new one: use another letter", "it may be the same: write \"if\""]);
        let why = format!("it is not clear whether this `{}` keeps what is assumed of that name", written(&outer));
        if !lost.is_empty() && self.takes_second("hidden name", group, &why, readings) {
            bound.guards.push(all(lost));
        }
    }

    /// Whether the words before the first variables are said of a later group too, as in "for all integers $a \ge 0$
    /// and $b > a$". A set of its own takes the place of a noun.
    pub(super) fn shares_words(&mut self, words: Run, group: Run) -> bool {
        let last = words.lexemes().last().map_or("", |word| &word.text);
        let (is_plural, is_article) = (last.ends_with('s'), words.at_word("a") || words.at_word("an"));
        let readings = unspelled(["they may not: write \"all\" or its set before it", "they may: write them again"]);
        let why = "the words before the first variable may be said of this one too";
        !is_article && is_plural != group.has(Kind::In) && self.takes_second("shared words", group, why, readings)
    }
}
