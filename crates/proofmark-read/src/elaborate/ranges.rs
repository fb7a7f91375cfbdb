//! The list of variables after "for all" or under `\sum`, with the conditions on them.

use proofmark_term::{Sort, Term};

use super::adjectives::{Adjective, Property};
use super::binders::{Bound, Purpose, names};
use super::clues::mentions;
use super::form::Form;
use super::hiding::{stands_bare, written};
use super::{Elaborator, Run};
use crate::error::Result;
use crate::grammar::{Forest, Node};
use crate::syntax::{Kind, Lexeme};

/// Where a list of variables stands.
#[derive(Clone, Copy)]
pub(super) struct Setting<'s, 'f> {
    /// The text that they are bound in. Their sorts are found from it.
    pub uses: &'s [Run<'f>],
    pub purpose: Purpose,
    /// Whether a statement may follow the list after a mere comma.
    pub is_leading: bool,
    pub exists: bool,
}

impl Elaborator<'_> {
    /// Variables, and then any conditions after a comma, colon or bar, as in `j \in S, j \ne i`.
    pub(super) fn restricted(&mut self, run: Run, uses: &[Run], purpose: Purpose) -> Result<Vec<Bound>> {
        let forest = Forest::parse("restriction", run)?;
        let outer = std::mem::replace(&mut self.in_restriction, true);
        let bounds = self.range(forest.root(), Setting { uses, purpose, is_leading: false, exists: false });
        self.in_restriction = outer;
        bounds
    }

    pub(super) fn range<'f>(&mut self, node: Node<'f>, setting: Setting<'_, 'f>) -> Result<Vec<Bound>> {
        self.read(node, |this, form| {
            let conditions = form.get("conditions");
            let uses: Vec<Run> = setting.uses.iter().copied().chain(conditions.map(Node::run)).collect();
            let mut bounds = this.binders(form.part("binders"), Setting { uses: &uses, ..setting })?;
            if let Some(node) = conditions {
                if !setting.is_leading {
                    this.check_closing_conditions(node)?;
                }
                let conditions = this.premises(node)?;
                let restricts = |condition: &Term| bounds.iter().any(|bound| condition.mentions(&bound.value));
                if !(setting.is_leading || this.in_restriction || conditions.iter().any(restricts)) {
                    return Err(node
                        .run()
                        .unusual("this may be a condition of the quantifier, or another statement")
                        .hint(
                            "write \"such that\" before a condition on its variables, and \", and\" before a statement",
                        ));
                }
                bounds.last_mut().expect("a variable").guards.extend(conditions);
            }
            Ok(bounds)
        })
    }

    pub(super) fn binders<'f>(&mut self, list: Node<'f>, setting: Setting<'_, 'f>) -> Result<Vec<Bound>> {
        let (mut bounds, mut next, mut previous) = (Vec::new(), Some(list), None);
        let mut words = None;
        while let Some(node) = next {
            self.read(node, |this, form| {
                next = form.get("rest");
                let uses: Vec<Run> = setting.uses.iter().copied().chain(next.map(Node::run)).collect();
                let own = match form.meaning {
                    "binder" => {
                        let (is_own, group) =
                            (form.get("words").is_some() || form.get("all").is_some(), form.part("group"));
                        let is_plural = words.is_some_and(|words: Node| {
                            let last = words.run().lexemes().last();
                            last.is_some_and(|it| {
                                it.text.ends_with('s') || it.text.ends_with("tive") || it.is_word("real")
                            })
                        });
                        let is_name = |run: Run| names(run).all(|name| name.as_name().is_some());
                        if is_plural && !is_own && is_name(group.run()) && previous.is_some_and(|(own, _)| is_name(own))
                        {
                            return Err(group.run().unusual("these names are one group"));
                        }
                        let mut is_shared = |words: &Node| this.shares_words(words.run(), group.run());
                        words = if is_own { form.get("words") } else { words.filter(|words| is_shared(words)) };
                        this.binder(form, words, previous, Setting { uses: &uses, ..setting }, &mut bounds)?
                    }
                    _ => this.bare_condition(form, previous, setting, &mut bounds)?,
                };
                if form.meaning != "binder" && form.text("all").is_some_and(|all| all.at_word("for")) {
                    return Err(form.run.unusual("this is a statement, and another follows it"));
                }
                if let Some(all) = form.text("all").filter(|_| setting.exists) {
                    return Err(all
                        .ambiguous("it is not clear which quantifier comes first")
                        .hint("put them before the statement"));
                }
                previous = form.text("joint").map(|joint| (own, joint));
                Ok(())
            })?;
        }
        Ok(bounds)
    }

    /// One group of names. `previous` is the item before it, with the comma or "and" after that.
    fn binder<'f>(
        &mut self,
        form: &Form<'f>,
        words: Option<Node<'f>>,
        previous: Option<(Run, Run)>,
        setting: Setting,
        bounds: &mut Vec<Bound>,
    ) -> Result<Run<'f>> {
        let group = form.part("group").run();
        let words = words.map_or(Ok(Vec::new()), |words| self.properties(words))?;
        if let Some((previous, joint)) = previous {
            self.check_comma(previous, joint, group)?;
            self.check_later_binder(group, joint, setting, bounds)?;
        }
        self.refuse_unfit_attribute(&words)?;
        if setting.purpose == Purpose::Quantifier && !self.in_restriction {
            if super::families::families(group, false).is_some() {
                return Err(self.beyond_quantifier(group, "this quantifier cannot range over a family"));
            } else if self.is_term_with_set(group) && !setting.exists && !self.in_proof {
                let (term, value) = (self.term(group.sides()[0].0)?, self.dummy("x", &Sort::Real));
                let is_assumed = self.assumed.iter().any(|it| it.children().contains(&term));
                if is_assumed
                    || !self.is_concluding
                    || self.in_premise
                    || self.of_witnesses
                    || group.callout().has_word("there")
                {
                    return Err(group
                        .ambiguous("this term is fixed, so no quantifier can range over it here")
                        .hint("leave it out"));
                }
                let guards = if group.has_relation() { self.conditions(group)? } else { Vec::new() };
                self.trace.free_terms.push(value.clone());
                bounds.push(Bound { value, guards, span: group.span() });
                return Ok(group);
            }
            self.introduce_peer(group, setting, bounds)?;
        }
        let known = bounds.len();
        if let Some(count) = words.iter().find(|word| word.is_count()).filter(|_| setting.exists) {
            let error = count.word.ambiguous("this may mean that they differ");
            return Err(error.hint("leave the word out, and state it if they do"));
        }
        self.described(group, &words, setting.uses, setting.purpose, bounds)?;
        let (earlier, new) = bounds.split_at_mut(known);
        for bound in new {
            if self
                .hidden_by(&bound.value)
                .is_some_and(|outer| earlier.iter().flat_map(|it| &it.guards).any(|guard| guard.mentions(&outer)))
            {
                return Err(group
                    .ambiguous("the bound before this uses the name of `Let`, and not this one")
                    .hint("put this variable first"));
            }
            let is_unset = setting.purpose == Purpose::Quantifier && !group.has(Kind::In) && !group.has(Kind::Dots);
            let at = group.find(|lexeme| lexeme.text == written(&bound.value));
            if let Some(at) = at.filter(|_| is_unset && words.is_empty() && self.hidden_by(&bound.value).is_some()) {
                if self.evidence(group.from(at).before(1), setting.uses)?.is_none() {
                    self.borrow_range(bound, group)?;
                }
                self.refuse_lost_condition(bound, group)?;
            }
            if setting.purpose == Purpose::Quantifier && !setting.exists {
                self.keep_what_is_assumed(bound, group);
            }
            for property in &words {
                let said = self.declared_property(&bound.value, property, &words, group)?;
                bound.guards.extend(said);
            }
        }
        Ok(group)
    }

    /// Whether a group like `x_0` or `x_0 \in [0, 1]` is about the first term of a sequence, and so binds no name.
    fn is_term_with_set(&self, group: Run) -> bool {
        let is_first =
            |term: Run| term.as_name().is_some_and(|(_, it)| it.lower.is_some_and(|it| it.kind() == Kind::Number));
        matches!(group.sides()[..], [(term, Kind::In), _] | [(term, _)] if is_first(term) && !self.names.can_name(term))
    }

    /// In "$f(x) \le f(y)$ for all $x < y$", the last name is a variable too, since it is used as the first is.
    fn introduce_peer(&mut self, group: Run, setting: Setting, bounds: &mut Vec<Bound>) -> Result<()> {
        let [.., (own, Kind::Relation(_)), (last, _)] = group.sides()[..] else { return Ok(()) };
        let is_letter =
            |name: &Run| name.len() == 1 && self.names.is_new(*name) && name.text().starts_with(char::is_lowercase);
        let is_used = |name: Run| {
            setting
                .uses
                .iter()
                .flat_map(|it| mentions(*it, name.text()))
                .any(|it| it.is_argument() || it.is_in_subscript())
        };
        if is_letter(&own) && is_letter(&last) && is_used(own) && is_used(last) {
            self.introduce(last, setting.uses, setting.purpose, bounds)?;
        }
        Ok(())
    }

    /// Such a "for all" may yet be read as a `Let`.
    fn beyond_quantifier(&self, at: Run, message: &str) -> crate::Error {
        let error = if self.usage.is_declaring { at.unusual(message) } else { at.unsupported(message) };
        error.hint("declare the name with `Let`")
    }

    fn refuse_unfit_attribute(&self, words: &[Property]) -> Result<()> {
        if let Some(word) = words.iter().find(|word| word.makes_random() || word.is_structure()) {
            return Err(self.beyond_quantifier(word.run, "a quantifier cannot range over these"));
        }
        let is_deterministic = |word: &&Property| {
            matches!(word.adjective, Adjective::Constant | Adjective::Deterministic | Adjective::Fixed)
        };
        match words.iter().find(is_deterministic).filter(|_| self.at_outcome && !self.in_proof) {
            Some(word) => Err(word
                .run
                .ambiguous("after \"almost surely\" this may depend on the outcome, but a constant does not")
                .hint("put the quantifier before \"almost surely\", or leave this word out")),
            None => Ok(()),
        }
    }

    /// A condition after a mere comma or "and", as in "for all $i, j$, $i \ne j$".
    fn bare_condition<'f>(
        &mut self,
        form: &Form<'f>,
        previous: Option<(Run, Run)>,
        setting: Setting,
        bounds: &mut [Bound],
    ) -> Result<Run<'f>> {
        let (run, (previous, joint)) = (form.part("condition").run(), previous.expect("a variable before it"));
        self.check_comma(previous, joint, run)?;
        let conditions = self.strictly(|this| this.chain(run, None, None))?.terms();
        let is_own = |term: &Term| bounds.iter().any(|bound| bound.value == *term);
        let is_end = |term: &Term| {
            joint.len() == 1 && bounds.iter().flat_map(|bound| &bound.guards).any(|guard| guard.mentions(term))
        };
        let bounds_one = |condition: &Term| match setting.is_leading && !joint.has_word("and") {
            true => condition.children().iter().any(is_own),
            false => {
                condition.free_vars().iter().any(|var| (is_own(var) || is_end(var)) && stands_bare(var, condition))
            }
        };
        if !self.in_restriction && !conditions.iter().any(bounds_one) {
            return Err(run.unusual("this is no condition on the variables before it"));
        }
        // With $a \le b$, "for $x \le a$ and $x \ge b$" lists two cases.
        let guards = bounds.iter().flat_map(|bound| &bound.guards).chain(&conditions);
        let ends: Vec<_> = guards.filter_map(Term::ordered).collect();
        let is_assumed =
            |a: &Term, b: &Term| self.assumed.iter().filter_map(Term::ordered).any(|it| (it.0, it.1) == (a, b));
        if ends.iter().any(|(low, x, _)| is_own(x) && ends.iter().any(|(y, high, _)| x == y && is_assumed(high, low))) {
            return Err(run.ambiguous("these may be two cases").hint("if they are, join them with \"or\""));
        }
        bounds.last_mut().expect("a variable").guards.extend(conditions);
        self.check_conditions(&bounds.iter().flat_map(|bound| bound.guards.clone()).collect::<Vec<_>>(), run)?;
        Ok(run)
    }

    /// A comma inside a formula binds tighter than a list does: `x, y \in S` and `0 < a, b < 1` are one group each.
    pub(super) fn check_comma(&self, previous: Run, joint: Run, next: Run) -> Result<()> {
        let is_bare = !previous.has_relation() && !previous.has(Kind::Colon);
        let repeats = |name: Run| next.before(name.len()).latex() == name.latex();
        let goes_on = next.items().next().is_some_and(|first| first.sides()[0].0.as_name().is_some())
            && !names(previous).any(repeats);
        let ends_list = previous.lexemes().last().is_some_and(|last| last.kind == Kind::Dots) && !next.has_relation();
        let is_one =
            joint.kind() == Kind::Comma && ((is_bare && goes_on) || ends_list || self.shares_bounds(previous, next));
        if is_one { Err(joint.unusual("this comma stands inside one group of names")) } else { Ok(()) }
    }

    /// After the first, an item is a variable only if it brings in a name or gives a declared one a range.
    fn check_later_binder(&self, group: Run, joint: Run, setting: Setting, bounds: &[Bound]) -> Result<()> {
        let has_set = group.has(Kind::In) || group.has(Kind::Colon) || !group.has_relation();
        let is_used =
            |name: &Lexeme| name.kind == Kind::Name && setting.uses.iter().any(|part| part.mentions(&name.text));
        let is_binder = if self.is_new_group(group) {
            let is_new = |at: usize| {
                matches!(group.kind_at(at + 1), Kind::Under | Kind::Caret | Kind::Prime)
                    || self.names.is_new(group.from(at).before(1))
            };
            let is_idle =
                !has_set && !self.in_restriction && !group.outermost().any(|(at, name)| is_used(name) && is_new(at));
            !is_idle && !self.only_uses_a_new_name(group, setting.is_leading && !joint.has_word("and"))
        } else {
            /// As long as `0 \le t \le T`.
            const SIMPLE_BOUND: usize = 5;
            let sides = group.sides();
            let listed = if has_set {
                group.before(group.find(|it| matches!(it.kind, Kind::In | Kind::Colon)).unwrap_or(group.len()))
            } else {
                sides[(sides.len() - 1) / 2].0
            };
            let may_be_bounded =
                group.len() <= SIMPLE_BOUND && joint.len() == 1 && !self.in_proof && !self.in_restriction;
            let hides = |name: Run| {
                self.names.can_name(name)
                    && self.bound_among(name, bounds).is_none()
                    && (self.in_restriction
                        || (has_set && joint.len() == 1 && !self.in_proof)
                        || is_used(&name.lexemes()[0]))
            };
            (has_set || may_be_bounded) && names(listed).all(hides)
        };
        match is_binder {
            true => Ok(()),
            false => Err(group
                .unusual("this brings in no variable that is used")
                .hint("if it is another statement, declare its names with `Let`")),
        }
    }

    /// Whether a group like `u_n \le K` only uses a new name. Where a statement `may_start`, so does `x \le K`.
    fn only_uses_a_new_name(&self, group: Run, may_start: bool) -> bool {
        let [(first, _), (second, _)] = group.sides()[..] else { return false };
        self.names.is_new(second)
            && !names(first).all(|name| self.names.is_new(name))
            && (first.len() > 1 || may_start)
            && first.lexemes().iter().any(|lexeme| lexeme.kind == Kind::Name)
    }
}
