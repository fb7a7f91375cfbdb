//! What a verb is said of: formulas, an equation that defines its own name, or a pronoun.

use proofmark_term::claim::Declaration;
use proofmark_term::{Op, Sort, Term};

use super::clues::{self, has_any_word};
use super::form::Form;
use super::hiding::letter;
use super::phrases::steps;
use super::{Elaborator, Run};
use crate::error::Result;
use crate::grammar::{Forest, Node, is_naming};
use crate::syntax::{Command, Kind};
use crate::vocabulary::{Mark, Word};

/// The verbs that an equation may be the subject of.
#[rustfmt::skip]
const VERBS: [&str; 28] = [
    "is", "are", "satisfies", "satisfy", "converges", "converge", "lies", "lie", "remains", "remain", "stays", "stay", "has",
    "have", "diverges", "tends", "tend", "defines", "obeys", "obey", "meets", "meet", "equals", "follows", "solves", "does", "do", "fails",
];
const ADVERBS: [&str; 3] = ["also", "again", "still"];
/// After "is", these say that the equation holds.
const TRUTHS: [&str; 4] = ["true", "valid", "satisfied", "false"];
/// After these nouns, an equation defines nothing.
const EQUATIONS: [&str; 6] = ["identity", "equality", "equation", "relation", "formula", "following"];

/// The equation that starts `rest`, with its range and any further ones, if a verb follows them.
fn apposition(mut rest: Run) -> Option<Run> {
    let whole = rest;
    (rest.kind() == Kind::Name && clues::formula(rest).sides()[0].1.equates()).then_some(())?;
    loop {
        let is_empty = rest.take_until(|it| it.kind.is_prose()).is_empty();
        let found = whole.up_to(rest);
        rest = rest.from(usize::from(rest.text() == ","));
        rest.eat_word(&ADVERBS);
        if is_empty || has_any_word(rest.from(1).before(1), &TRUTHS) {
            return None;
        } else if rest.eat_word(&VERBS) || (rest.is_empty() && follows_so(whole)) {
            return Some(found);
        }
        while rest.eat_word(&["and", "for", "all", "every", "each"]) {}
    }
}

/// As in "then so is $h(x) = …$".
fn follows_so(subject: Run) -> bool {
    let before = subject.callout().before(subject.start);
    let mut words = before
        .lexemes()
        .iter()
        .rev()
        .take_while(|it| it.kind == Kind::Word)
        .skip_while(|it| !VERBS.contains(&&*it.text));
    words.nth(1).is_some_and(|it| it.is_word("so"))
}

/// Whether the last mention of a name is what the text then speaks of. It is not in "$f(2)$ equals $1$, and it …", nor
/// in "$f$ has a root, and it …".
fn is_topic(last: &clues::Mention, earlier: Run) -> bool {
    let start = (0..last.name.start).rfind(|at| earlier.kind_at(*at).is_prose()).map_or(0, |at| at + 1);
    let mut since = earlier.from(start);
    let formula = since.take_until(|it| it.kind.is_prose());
    let head = formula.sides()[0].0;
    let is_itself = head.len() == 1 || formula.has(Kind::Colon) || super::families::families(head, true).is_some();
    is_itself
        && last.scripts.upper.is_none()
        && head.mentions(last.name.text())
        && !has_any_word(since, &["has", "have", "with", "there", "exists"])
}

/// The names of a group such as `f : S \to T`, `x, y \in S` or `0 < x < 1`. Any other subject is itself.
pub(super) fn without_set(group: Run) -> Run {
    if let Some((name, _)) = super::families::listed_vector(group) {
        return name;
    }
    let has_name = |side: &Run| side.lexemes().iter().any(|it| it.kind == Kind::Name);
    let mut named = group.sides().into_iter().map(|(side, _)| side).filter(has_name);
    match group.cut(|it| matches!(it.kind, Kind::Colon | Kind::In)) {
        _ if group.has(Kind::MapsTo) => group,
        Some((names, _)) => names,
        None => named.next().filter(|_| named.next().is_none()).unwrap_or(group),
    }
}

/// Each term that a word follows which may be its verb.
fn possible_subjects(text: Run) -> impl Iterator<Item = Run> {
    #[rustfmt::skip]
    const NO_VERBS: [&str; 18] = [
        "and", "or", "be", "then", "for", "with", "such", "if", "where", "to", "on", "in", "as", "let", "suppose", "assume",
        "show", "prove",
    ];
    let is_verb =
        move |at: &usize| text.kind_at(*at) == Kind::Word && !has_any_word(text.from(*at).before(1), &NO_VERBS);
    text.outermost().map(|(at, _)| at).filter(is_verb).filter_map(move |at| {
        let start = (0..at).rfind(|before| text.kind_at(*before).is_prose()).map_or(0, |before| before + 1);
        let is_suffix = text.from(at).text().starts_with(['-', '–']);
        Some(text.before(at).from(start)).filter(|term| !term.is_empty() && !is_suffix && !term.sides()[0].1.equates())
    })
}

impl Elaborator<'_> {
    /// The equation in "the function $f(x) = x^2$ is convex" defines its name. A recursion there is assumed.
    pub(super) fn define_apposed(&mut self, statement: Run) -> Result<()> {
        let mut end = statement.start;
        for (at, _) in statement.outermost() {
            let rest = statement.from(at);
            let starts_formula = rest.start >= end && (at == 0 || rest.kind_before().is_prose());
            let Some(rule) = starts_formula.then(|| apposition(rest)).flatten() else { continue };
            let words = (0..at).rev().take_while(|before| statement.kind_at(*before) == Kind::Word).count();
            let words = statement.before(at).from(at - words);
            let (is_named, is_recursion) =
                (has_any_word(words, &["the", "its", "their"]), clues::has_recursion(rule, rule.text()));
            let equations = rule.items().filter(|item| item.sides()[0].1.equates()).count();
            // In "if $x > 0$, then so is $f(x) = x^3$", it is one value.
            let is_at_a_point = clues::Mention::at(rule)
                .and_then(|it| it.arguments())
                .is_some_and(|it| self.names.sort_of(it).is_some());
            if has_any_word(words, &EQUATIONS)
                || (follows_so(rule) && is_at_a_point)
                || (!is_named && (is_recursion || equations > 1))
            {
                continue;
            } else if is_recursion {
                let said = self.hypothesis(Forest::parse("statement", rule)?.root())?;
                self.usage.granted.extend(said);
            } else {
                self.definitions(Forest::parse("definitions", rule)?.root())?;
            }
            self.usage.apposed.push(rule.start..rule.end);
            end = rule.end;
        }
        Ok(())
    }

    /// The name on the left of a definition, without its parameters; or the general term of a recursion.
    fn defined_in<'f>(&self, equation: Run<'f>) -> Run<'f> {
        let left = equation.sides()[0].0;
        let mut terms = clues::mentions(equation, left.text());
        if clues::has_recursion(equation, left.text()) {
            let is_general =
                |it: &clues::Mention| it.index().is_some() && it.scripts.lower.is_some_and(|it| it.len() == 1);
            return terms.find(is_general).map_or(left, |it| it.name);
        }
        // "$a_k = 1/k$ is positive for all $k \ge 1$" speaks of each term.
        let is_running = |index: Run| self.names.find(index.text(), false).is_some_and(|it| it.bound);
        if clues::Mention::at(left).and_then(|it| it.index()).is_some_and(is_running) {
            return left;
        }
        let mut names = (1..=left.len()).rev().map(|end| left.before(end));
        names.find(|name| self.names.sort_of(*name).is_some()).unwrap_or(left)
    }

    pub(super) fn subjects<'f>(&mut self, form: &Form<'f>) -> Result<Run<'f>> {
        let subjects = self.named_subjects(form)?;
        if let Some(name) = form.text("name") {
            // The words before a mere name may be all that is assumed of it, as in "the unbiased estimator $X$".
            let is_determined = form.get("apposed").is_some() || super::families::families(subjects, true).is_none();
            let is_name = subjects.as_name().is_some_and(|(_, it)| it.upper.is_none_or(|upper| !upper.is("2")));
            let is_defined = |it: &Declaration| it.definition.is_some() && subjects.mentions(letter(&it.var));
            let has_formula = form.get("apposed").is_some() || self.names.declarations.iter().any(is_defined);
            if !has_formula && (is_name || !is_determined) {
                return Err(name.unusual("these words are not known").hint("leave them out, or state what they mean"));
            }
            self.pass_name(name)?;
        }
        if let Some(word) = form.get("operation") {
            self.check_operation(word, subjects)?;
        }
        self.of_kind(form, subjects)
    }

    /// The formula of "their product $f g$" is a product.
    fn check_operation(&mut self, word: Node, formula: Run) -> Result<()> {
        let operators: &[Op] = match self.read(word, |_, form| Ok(form.meaning))? {
            "sum" => &[Op::Add],
            "difference" => &[Op::Sub],
            "product" => &[Op::Mul, Op::MatMul],
            "maximum" => &[Op::Max],
            "minimum" => &[Op::Min],
            _ => &[Op::Apply],
        };
        let is_it =
            |(op, parts): (Op, &[Term])| operators.contains(&op) && parts.iter().all(|it| it.as_number().is_none());
        let term = self.loose_index(formula, |this| this.term(formula))?.err();
        let term =
            term.map(|it| if let proofmark_term::Kind::Lambda(_, value) = it.kind() { value.clone() } else { it });
        match term.as_ref().and_then(Term::as_op).is_some_and(is_it) {
            true => Ok(()),
            false => {
                Err(word.run().unusual("the formula after this is not what it says").hint("leave these words out"))
            }
        }
    }

    /// Reads the words of "the step sizes $\alpha_n$". A hypothesis assumes what they say. Elsewhere they may only name.
    pub(super) fn of_kind<'f>(&mut self, form: &Form<'f>, subjects: Run<'f>) -> Result<Run<'f>> {
        if form.get("series").is_some() && !subjects.has(Kind::Command(Command::Sum)) {
            return Err(subjects.ambiguous("this may be the terms of the series, or its sums").hint("write `\\sum`"));
        }
        let Some(kind) = form.get("kind") else { return Ok(subjects) };
        let words = self.properties(kind)?;
        for subject in subjects.items() {
            if subject.len() == 1 {
                // A letter by itself is a name, and no running index.
                self.term(subject)?;
            }
            let said = match self.is(subject, &words, None, None) {
                Err(error) if error.kind == crate::ErrorKind::Sorts && subject.len() > 1 => {
                    self.is(subject.before(1), &words, None, None).map_err(|_| error)?
                }
                said => said?,
            };
            let is_declared = |var: &_| self.names.declarations.iter().any(|declared| declared.var == *var);
            let is_general = said.iter().all(|term| term.free_vars().iter().all(is_declared));
            if !said.is_empty() && (self.is_concluding || self.embedded || self.in_proof || !is_general) {
                return Err(kind
                    .run()
                    .unusual("it is not clear whether these words are assumed or claimed")
                    .hint("say them with \"is\""));
            }
            self.usage.granted.extend(steps(said, kind.run()).steps);
        }
        Ok(subjects)
    }

    fn named_subjects<'f>(&mut self, form: &Form<'f>) -> Result<Run<'f>> {
        match (form.text("apposed"), form.text("pronoun")) {
            (Some(rule), _) if self.usage.apposed.contains(&(rule.start..rule.end)) => Ok(self.defined_in(rule)),
            (Some(rule), _) => Err(rule.unusual("only a conclusion defines its subject").hint("define it with `Let`")),
            (_, Some(pronoun)) => self.antecedent(pronoun).ok_or_else(|| {
                pronoun.ambiguous("it is not clear what this stands for").hint("write its name in place of these words")
            }),
            _ => Ok(self.whole_list(without_set(form.part("subjects").run()))),
        }
    }

    /// `p_1, \dots, p_n` as the vector `p`, if those are all its entries.
    fn whole_list<'f>(&self, list: Run<'f>) -> Run<'f> {
        let (letter, items) = (list.before(1), list.items().collect::<Vec<_>>());
        let index =
            |item: &Run<'f>| item.as_name().filter(|(own, _)| *own == letter.text()).and_then(|(_, it)| it.lower);
        let (first, last) = (items.first().and_then(index), items.last().and_then(index));
        let size = last.and_then(|last| self.names.index(&last.latex())).map(|index| &index.sort);
        let is_whole = super::families::families(list, false).is_some_and(|all| all.len() == 1)
            && first.is_some_and(|first| first.is("1"))
            && size.is_some()
            && self.names.sort_of(letter).and_then(Sort::index) == size;
        if is_whole { letter } else { list }
    }

    /// A pronoun stands for the only sequence or function that the claim has named before it.
    fn antecedent<'f>(&self, pronoun: Run<'f>) -> Option<Run<'f>> {
        let callout = pronoun.callout();
        let earlier = callout.before(pronoun.start);
        if has_any_word(pronoun, &["sum", "series"]) {
            let mut series = earlier.items().filter(|item| item.kind() == Kind::Command(Command::Sum));
            return series.next().filter(|only| series.next().is_none() && !only.has_relation());
        }
        let is_wanted = |sort: &Sort| match pronoun.from(1).text() {
            "sequence" => super::is_sequence(sort),
            "function" => !super::is_sequence(sort) && !sort.is_euclidean(),
            _ => !sort.is_euclidean() && sort.as_function().is_some_and(|(_, to)| *to != Sort::Algebra),
        };
        let symbols = self.names.symbols.iter();
        let mut named = symbols.filter(|it| it.value.sort().as_function().is_some() && is_wanted(it.value.sort()));
        let mut random = self.names.symbols.iter().filter(|it| super::is_random(&it.value) && pronoun.at_word("its"));
        let only = match (named.next(), named.next()) {
            (None, _) => random.next().filter(|_| random.next().is_none())?,
            (only, second) => only.filter(|only| second.is_none() && random.all(|it| it.value == only.value))?,
        };
        let mention = clues::mentions(earlier, &only.name).last()?;
        // After "$\sum a_n$ converges" or "the limit of $(a_n)$ is $0$", it may be that.
        let is_rival = |subject: Run| {
            let is_owner = subject.start > 0 && callout.from(subject.start - 1).at_word("of");
            // `(a_n^2)` is another sequence than `(a_n)`.
            let is_family = super::families::families(subject, true).is_some()
                && clues::mentions(subject, mention.name.text()).all(|it| it.scripts.upper.is_none());
            let is_whole = subject.len() == 1 || subject.has(Kind::Colon) || is_family;
            is_owner || !is_whole || !subject.mentions(mention.name.text())
        };
        let first = clues::mentions(earlier, &only.name).next()?.name.start;
        let has_rival = possible_subjects(earlier).filter(|subject| subject.end > first).any(is_rival);
        (!has_rival && (!pronoun.at_word("it") || is_topic(&mention, earlier))).then(|| mention.name.before(1))
    }

    /// What a formula is called is passed over, so it may have no word that states a property.
    pub(super) fn pass_name(&mut self, name: Run) -> Result<()> {
        // "The sample mean" is a formula, but "the mean" is that of something else.
        let is_qualified = |at: usize| at > 0 && is_naming(name.from(at - 1).text());
        let states = name.lexemes().iter().enumerate().any(|(at, lexeme)| {
            let is_label = |word: &Word| word.is_role() || (word.is_quantity() && is_qualified(at));
            let is_listed = |mark: &Mark| mark.length == 1 && name.len() > 1 && is_naming(&lexeme.text);
            lexeme.mark.as_ref().is_some_and(|mark| !is_label(&mark.word) && !is_listed(mark))
        });
        let is_owned = name.start > 0 && has_any_word(name.callout().from(name.start - 1).before(1), &["its", "their"]);
        // "Their sum" claims what a formula is, where "its lazy version" only names it.
        if states || (is_owned && self.is_concluding && name.len() == 1) {
            return Err(name
                .unusual("these words may say more than the formula does")
                .hint("leave them out, or claim them"));
        } else if is_owned && !self.is_concluding {
            self.may_claim_less(name, "with what these words say", "state that as a formula, or leave them out");
        }
        self.trace.labels.push(name.span());
        Ok(())
    }
}
