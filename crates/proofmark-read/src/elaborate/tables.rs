//! Declares a function by one of its values, as "rewards $r(s, a) \in [0, 1]$" does, and the finite sets that a
//! sentence names in passing.

use proofmark_term::claim::{Declaration, Statement};
use proofmark_term::{Op, Sort, Term};

use super::adjectives::{Place, Property};
use super::binders::Bound;
use super::clues::{self, Mention, has_any_word};
use super::letters::RANDOM;
use super::names::{Index, at_outcome, spell};
use super::sets::{ANY_FINITE, Set};
use super::{Elaborator, Run, apply, for_all};
use crate::error::Result;
use crate::grammar::Node;
use crate::syntax::{Bracket, Kind};

/// The usual names of the states and of the actions.
const STATES: [&str; 2] = ["\\mathcal{S}", "S"];
const ACTIONS: [&str; 2] = ["\\mathcal{A}", "A"];

/// The arguments of `P(s' \mid s, a)` in the order in which the function takes them, if the run is no more than that.
fn arguments(value: Run) -> Option<Vec<Run>> {
    let list = Mention::at(value)?.after.within(Bracket::Round)?;
    let (inner, given) =
        list.cut(|it| it.kind == Kind::Mid).map_or((list, None), |(inner, given)| (inner, Some(given)));
    let all: Vec<Run> = given.into_iter().chain([inner]).flat_map(|list| list.split(Kind::Comma)).collect();
    all.iter().all(|it| it.is("\\cdot") || it.as_name().is_some()).then_some(all)
}

impl Elaborator<'_> {
    /// Declares the sets of "on a finite set $S$", "over a finite action set" and "a finite MDP", and the events of
    /// `(\Omega, \mathcal{F}, \mathbb{P})`.
    pub(super) fn declare_spaces(&mut self, sentence: Run) -> Result<()> {
        for rest in sentence.outermost().map(|(at, _)| sentence.from(at)) {
            if let Some(events) = crate::grammar::events_of(rest.clone().take())
                && self.names.is_new(events)
            {
                let (var, span) = (Term::var(events.text(), Sort::Algebra), events.span());
                self.names.add(Declaration {
                    var,
                    domain: Vec::new(),
                    definition: Some(Term::op(Op::Events, [])),
                    span,
                });
            }
            if has_any_word(rest.before(1), &["with", "where"]) {
                self.declare_called_finite(rest.from(1));
            }
            let words = rest.clone().take_until(|it| it.kind != Kind::Word && it.text != ",");
            let noun = words
                .find(|it| ["set", "space", "sets", "spaces", "mdp", "process"].iter().any(|noun| it.is_word(noun)));
            let before = sentence.part(rest.start.saturating_sub(3).max(sentence.start)..rest.start);
            let Some(noun) = noun.filter(|_| rest.at_word("finite")) else { continue };
            let (kind, mut after) = (words.before(noun + 1), rest.from(noun + 1));
            if has_any_word(kind, &["mdp", "decision"])
                || (kind.has_word("state") && kind.has_word("action") && after.kind().is_prose())
            {
                [STATES, ACTIONS].into_iter().for_each(|names| self.declare_finite(self.usual_set(names, sentence)));
            } else if has_any_word(before, &["on", "over", "from"]) && !has_any_word(kind, &["sets", "spaces"]) {
                after = if after.at_word("of") { after.from(2) } else { after };
                let named = after.take_until(|it| it.kind.is_prose() || it.kind == Kind::Comma);
                if named.is_empty() {
                    self.declare_finite(self.unnamed_set(kind));
                } else if self.names.is_new(named) {
                    self.declare_finite(&super::names::expect_name(named)?);
                } else if !self.set(named, Some(&ANY_FINITE))?.sort().is_finite() {
                    return Err(named.error("this is not declared as a finite set"));
                }
            }
        }
        Ok(())
    }

    /// What an MDP or a chain comes "with". A `\gamma` or `P` that no noun describes may be meant to have its usual laws.
    pub(super) fn parts_of_model(&mut self, list: Node) -> Result<Vec<Statement>> {
        let parts = list.run();
        let is_described =
            |at: usize| at > 0 && parts.kind_at(at - 1) == Kind::Word && !parts.from(at - 1).at_word("and");
        for letter in ["\\gamma", "P", "p", "\\pi"] {
            if let Some(at) = parts.find(|it| it.text == letter).filter(|at| !is_described(*at)) {
                let advice = "say what it is, as in \"discount factor $\\gamma$\" or \"transition kernel $P$\"";
                self.may_claim_less(parts.from(at).before(1), "with the usual laws of this name", advice);
            }
        }
        self.declarations(list, None)
    }

    /// Declares the `S` of "with $S$ finite", if the sentence has used it as a set before.
    fn declare_called_finite(&mut self, mut rest: Run) {
        let names = rest.take_until(|it| it.kind.is_prose() && !it.is_word("and"));
        rest.eat_word(&["is", "are"]);
        let is_set =
            |name: &Run| name.len() == 1 && name.text().contains(char::is_uppercase) && !RANDOM.contains(&name.text());
        if rest.at_word("finite")
            && names.items().all(|name| is_set(&name) && name.callout().before(name.start).mentions(name.text()))
        {
            names.items().for_each(|name| self.declare_finite(name.text()));
        }
    }

    fn declare_finite(&mut self, name: &str) {
        if self.names.index(name).is_none() && self.names.find(name, false).is_none() {
            self.usage.finite_sets.push(name.to_owned());
            self.names.indices.push(Index { name: name.into(), sort: Sort::Index(name.into()), dimension: false });
        }
    }

    /// The name of "a finite state space" or "a finite action set".
    pub(super) fn unnamed_set(&self, words: Run) -> &'static str {
        self.usual_set(if has_any_word(words, &["action", "actions"]) { ACTIONS } else { STATES }, words)
    }

    /// The plain letter, if the claim uses that as a set.
    fn usual_set(&self, [script, plain]: [&'static str; 2], at: Run) -> &'static str {
        let is_set = |it: Mention| matches!(it.name.kind_before(), Kind::In | Kind::Colon | Kind::Times);
        if self.names.index(plain).is_some() || clues::mentions(at.callout(), plain).any(is_set) {
            plain
        } else {
            script
        }
    }

    /// Whether a group gives a value of a new function a set, a bound or only words.
    pub(super) fn is_table(&self, group: Run) -> bool {
        let (head, relation) = group.sides()[0];
        let is_new =
            |value: Run| arguments(value).is_some() && Mention::at(value).is_some_and(|it| self.names.is_new(it.name));
        !relation.equates() && group.sides().len() < 3 && head.items().all(is_new)
    }

    /// With a dot, as in `P(\cdot \mid s)`, the words are said of each row. Otherwise the caller says them of the whole.
    pub(super) fn declare_tables(
        &mut self,
        group: Run,
        words: &[Property],
        bounds: &mut Vec<Bound>,
        said: &mut Vec<Statement>,
    ) -> Result<()> {
        let sides = group.sides();
        let (relation, right) = (sides[0].1, sides[sides.len() - 1].0);
        for value in sides[0].0.items() {
            let (head, listed) = (Mention::at(value).expect("a name"), arguments(value).expect("arguments"));
            let is_row = listed.iter().any(|it| it.is("\\cdot"));
            let sets = listed.iter().map(|argument| self.set_of_slot(*argument, words)).collect::<Result<Vec<_>>>()?;
            let values = if relation == Kind::In && !is_row { self.set(right, None)? } else { Set::all(Sort::Real) };
            let set = Set::functions(sets.clone(), values);
            let is_random = words.iter().any(Property::makes_random);
            let whole = at_outcome(&self.declare(&spell(head.name.text(), head.scripts), &set, is_random, value)?);
            let mut guards = self.guards(&set, &whole, group)?;
            guards.extend(self.nested(value, |this| {
                let mut running = Vec::new();
                for (argument, set) in listed.iter().zip(&sets) {
                    if !argument.is("\\cdot") && this.names.is_new(*argument) {
                        this.enter(*argument, set, value, super::binders::Purpose::Quantifier, &mut running)?;
                    }
                }
                let x = this.term(value)?;
                let mut each = match relation {
                    Kind::Relation(op) => vec![apply(op, [x.clone(), this.term(right)?], group)?],
                    Kind::In if is_row => this.membership(&super::arithmetic::Value::Term(x.clone()), right, group)?,
                    Kind::In | Kind::End => Vec::new(),
                    _ => return Err(group.unusual("expected a set or a bound here")),
                };
                for word in words.iter().filter(|_| is_row) {
                    each.extend(this.stated_property(&x, word, words, value)?);
                }
                let closed = |term: Term| running.iter().rfold(term, |body, it| for_all(&it.value, &it.guards, &body));
                Ok(each.into_iter().map(closed).collect::<Vec<_>>())
            })?);
            match is_row {
                true => said.extend(guards.into_iter().map(|term| Statement { term, span: group.span() })),
                false => bounds.push(Bound { value: whole, guards, span: value.span() }),
            }
        }
        Ok(())
    }

    /// The tables that a name is one of, if a text first uses it as in `r(s, a)`, with arguments from finite sets.
    pub(super) fn table_in_use(&mut self, name: Run, text: Run) -> Option<Set> {
        let is_it = |it: &Mention| it.name.latex() == name.latex() && it.arguments().is_some();
        let mut used = clues::mentions(text, name.text()).find(is_it)?;
        let listed = arguments(used.name.through(used.after.take()))?;
        let sets = listed.iter().map(|it| self.set_of_slot(*it, &[]).ok().filter(|set| set.sort().is_finite()));
        Some(Set::functions(sets.collect::<Option<_>>()?, Set::all(Sort::Real)))
    }

    /// The set of an argument: its own, or the finite set of its letter, or that after "on", or the only one.
    fn set_of_slot(&mut self, argument: Run, words: &[Property]) -> Result<Set> {
        let letter = argument.text().to_uppercase();
        let finite: Vec<Index> = self.names.indices.iter().filter(|index| !index.dimension).cloned().collect();
        let is_own = |index: &&Index| index.name.trim_start_matches("\\mathcal").trim_matches(['{', '}']) == letter;
        let place = words.iter().find_map(|word| word.place).filter(|place| matches!(place, Place::On(_)));
        let written = clues::sets_of(argument.callout(), argument.text()).next().filter(|_| !argument.is("\\cdot"));
        if let Some(sort) = self.names.sort_of(argument).filter(|sort| sort.is_finite()) {
            Ok(Set::all(sort.clone()))
        } else if let Some(own) = finite.iter().find(is_own) {
            Ok(Set::all(own.sort.clone()))
        } else if let Some(set) = written.map(|(_, set)| set).or(place.map(Place::run)) {
            self.set(set, Some(&ANY_FINITE))
        } else if ["n", "k", "t"].contains(&argument.text()) && finite.is_empty() {
            Ok(Set::from_zero(Sort::Int, Op::Le))
        } else if let [only] = &finite[..] {
            Ok(Set::all(only.sort.clone()))
        } else {
            Err(argument
                .unusual("nothing says what this ranges over")
                .hint("declare the function as `f : S \\to \\mathbb{R}`"))
        }
    }
}
