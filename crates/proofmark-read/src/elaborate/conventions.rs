//! The habits of mathematical English that rule out a parse which the grammar allows. Each fails with
//! [`ErrorKind::Unusual`](crate::ErrorKind), and so leaves the other parses of the sentence to be read.

use proofmark_term::Op;

use super::binders::{Bound, names};
use super::clues::{has_any_word, mentions};
use super::form::Form;
use super::hiding::{letter, written};
use super::statement::Links;
use super::{Elaborator, Run};
use crate::error::Result;
use crate::grammar::Node;
use crate::syntax::{Bracket, Kind, Lexeme};

fn unless(is_usual: bool, at: Run, message: &str) -> Result<()> {
    if is_usual { Ok(()) } else { Err(at.unusual(message).hint("put brackets round the parts that belong together")) }
}

fn is_comma(lexeme: &Lexeme) -> bool {
    matches!(lexeme.kind, Kind::Comma | Kind::Pause)
}

/// Whether a joint is ", and" or has a semicolon, and so is stronger than a comma or an "and" alone.
pub(super) fn is_strong(joint: Run) -> bool {
    joint.text() == ";" || joint.has_word("but") || (joint.has_word("and") && joint.kind() != Kind::Word)
}

/// "$x = 0$, $x = 1$ or $x = 2$" lists three cases, since they have one subject.
pub(super) fn comma_is_no_or(and: &Form) -> Result<()> {
    let (left, right) = (and.part("left").run(), and.part("right").run());
    let is_comma = and.text("joint").is_some_and(|joint| !joint.has_word("and"));
    unless(
        !(is_comma && right.has_word("or") && left.text() == right.text()),
        and.run,
        "this comma parts the cases of an \"or\"",
    )
}

/// The same from the other side: the first two of those cases are not one.
pub(super) fn list_of_cases_is_whole(or: &Form) -> Result<()> {
    let (left, right) = (or.part("left").run(), or.part("right").run());
    let is_listed = left.cut(is_comma).is_some_and(|(first, second)| {
        first.has_relation() && [first, second].iter().all(|case| case.text() == right.text())
    });
    unless(!is_listed || left.has_word("and"), or.run, "this comma parts the cases of an \"or\"")
}

/// After "$u_n \ge 0$ for all $n$, and", an $n$ is hardly the one of `Let`.
pub(super) fn hidden_name_is_not_reused(left: &Links, right: &Links, at: Run) -> Result<()> {
    match left.reach.hidden.iter().find(|outer| right.steps.iter().any(|step| step.term.mentions(outer))) {
        Some(outer) => Err(at
            .unusual(format!("the quantifier before this does not reach its `{}`", written(outer)))
            .hint("put the quantifiers first, or use another letter")),
        None => Ok(()),
    }
}

impl Elaborator<'_> {
    /// Whether a list may go on after a statement that has a quantifier or a premise.
    pub(super) fn check_break(&mut self, and: &Form, left: &Links) -> Result<()> {
        let (joint, right) = (and.part("joint").run(), and.part("right"));
        if and.meaning == "and-after-open" {
            // Where it makes no difference, the quantifier covers the whole list. An "if" reaches over a plain "and".
            let ends_premise = is_strong(joint) || right.run().at_word("if");
            let is_usual = left.reach.is_conditional && (ends_premise || !left.reach.has_premise);
            return unless(is_usual, joint, "the statement before this reaches over it");
        }
        let (closed, next) = (self.form(and.part("left"))?, self.form(right)?);
        // "$a b > 0$ if $a > 0$ and $b > 0$" has two conditions.
        let extends_condition =
            closed.meaning == "given" && next.get("premise").is_none() && next.meaning != "and-after-closed";
        // "… for all $n \in \mathbb{N}$ and $m \in \mathbb{N}$" has two variables, even if $m$ is declared.
        let first = right.run().items().next().and_then(|item| item.cut(|lexeme| lexeme.kind == Kind::In));
        let is_variable = |(name, _): (Run, Run)| name.len() == 1 && closed.part("body").run().mentions(name.text());
        let extends_range = closed.meaning == "every" && next.get("range").is_none() && first.is_some_and(is_variable);
        unless(
            is_strong(joint) || !(extends_condition || extends_range),
            joint,
            "the phrase before this goes on after it",
        )
    }

    /// "$x^2 > x$ for $x > 1$ or $x < 0$" has two ranges, and "$A$ when $B$ or $C$ when $D$" claims both cases.
    pub(super) fn check_alternatives(&mut self, or: &Form) -> Result<()> {
        let (left, right) = (self.form(or.part("left"))?, self.form(or.part("right"))?);
        let Some(range) = left.text("range").or(left.text("premise")) else { return Ok(()) };
        let is_second_range =
            right.meaning == "chain" && right.run.kind_at(1).relates() && range.mentions(right.run.text());
        let is_second_case = left.get("premise").is_some() && right.get("premise").is_some();
        match (is_second_range || is_second_case) && !self.in_proof {
            true => Err(or
                .run
                .unusual("this \"or\" may list cases that are all claimed")
                .hint("write \"if … or …, then …\"")),
            false => Ok(()),
        }
    }

    /// In "$a_n \ge 0$, and $a_n \le 1$ eventually", the first part may hold from the start.
    pub(super) fn check_late_reach(&mut self, body: Node) -> Result<()> {
        let form = self.form(body)?;
        match form.text("joint").filter(|joint| is_strong(*joint) && !self.in_proof) {
            Some(joint) => Err(joint
                .ambiguous("what stands before this may hold for every index, or only for large ones")
                .hint("write two sentences, or take the comma out")),
            None => Ok(()),
        }
    }

    /// Whether a form with a premise is a usual one.
    pub(super) fn check_condition(&mut self, form: &Form) -> Result<()> {
        let body = self.form(form.part("body"))?;
        match form.meaning {
            // "If $A$ then $B$, and if $C$ then $D$" is two statements.
            "if" => {
                let is_parted = body.meaning == "and"
                    && body.text("joint").is_some_and(is_strong)
                    && body.part("right").run().at_word("if");
                unless(!is_parted, form.run, "an implication ends before \", and if\"")
            }
            // In "$A$ if $B$ and $C$ if $D$", the first condition is $B$ alone.
            "given" => {
                unless(body.meaning != "given", form.run, "it is not clear where the first condition ends")?;
                self.check_closing_conditions(form.part("premise"))
            }
            // What is assumed "for $x \ge 1$" is assumed of each such $x$.
            "for-given" => unless(self.is_concluding || self.in_proof, form.run, "this \"for\" names no variable"),
            _ => {
                form.get("joint").map(|joint| self.form(joint)).transpose()?;
                self.check_bare_range(form, form.part("premise").run(), true)
            }
        }
    }

    /// The conditions after a statement end at ", and", unless that ends a list of them.
    pub(super) fn check_closing_conditions(&mut self, conditions: Node) -> Result<()> {
        let form = self.form(conditions)?;
        let is_parted = form.meaning == "and" && form.text("joint").is_some_and(is_strong);
        // "When $x = a$ and $x = b$" lists two cases.
        let valued = |side: &str| {
            let condition = form.text(side)?;
            (condition.kind_at(1) == Kind::Relation(Op::Eq)).then(|| condition.text())
        };
        if form.meaning == "and" && valued("left").is_some_and(|name| Some(name) == valued("right")) {
            return Err(form.run.ambiguous("these may be two cases").hint("if they are, join them with \"or\""));
        }
        unless(!is_parted, form.run, "the conditions end before \", and\"")
    }

    /// Whether the `k \ge 0` of `u_{k+1} = u_k, \quad k \ge 0` may be a range, or else a condition, and not only one
    /// more statement.
    pub(super) fn check_bare_range(&mut self, form: &Form, range: Run, as_condition: bool) -> Result<()> {
        let (body, joint, sides) = (form.part("body").run(), form.text("joint"), range.sides());
        let is_bracketed = range.end < form.run.end;
        let is_apart = is_bracketed || joint.is_some_and(|joint| joint.has(Kind::Gap));
        let is_list = as_condition && self.form(form.part("premise"))?.meaning == "and";
        let (variables, relation) = (sides[(sides.len() - 1) / 2].0, sides[0].1);
        let has_set = relation == Kind::In || range.has(Kind::Dots);
        let is_plain = |run: Run| {
            run.lexemes().iter().all(|it| {
                it.kind.relates()
                    || is_comma(it)
                    || matches!(it.kind, Kind::Name | Kind::Number | Kind::Minus | Kind::Gap)
            })
        };
        let is_bound =
            !is_list && sides.len() > 1 && (has_set || (is_plain(range) && relation != Kind::Relation(Op::Eq)));
        let is_range = |name: Run| {
            let is_index = takes(body, name, |before| before[0].kind == Kind::Under);
            let is_argument = takes(body, name, |before| {
                (before[0].kind, before[1].kind) == (Kind::Name, Kind::Open(Bracket::Round))
            });
            let is_variable = is_index || (is_argument && (has_set || is_apart || self.is_concluding));
            let is_limited = has_set || range.has(Kind::Number);
            match (self.names.is_new(name), as_condition) {
                _ if name.as_name().is_none() => false,
                (false, true) if !body.mentions(name.text()) => self.is_concluding && is_apart && has_set,
                _ if !body.mentions(name.text()) => false,
                (true, _) => is_index || is_argument || is_apart,
                (false, false) => is_variable,
                // In an event or a premise, a comma is "and".
                (false, true) if self.embedded => false,
                (false, true) => self.is_concluding && (is_variable || (is_limited && !is_plain(body))),
            }
        };
        let is_side_condition = as_condition && is_apart && body.has_relation() && self.restricts(range, body);
        if is_side_condition && !self.is_concluding && !is_bound && has_argument(body, range) {
            let error = range.ambiguous("this may be assumed too, or be the range of a variable");
            return Err(error.hint("write \"and\" before it, or \"for all $x$ with\""));
        }
        let is_usual = (is_bracketed && as_condition)
            || is_side_condition
            || (is_bound && body.has_relation() && names(variables).all(is_range));
        unless(is_usual, range, "this is no range of a variable")
    }

    /// Whether what stands in the margin of a statement is about its plain names, as `|x| \le 1` is. In a hypothesis,
    /// `\alpha \beta \le 1, \quad \alpha > 0` is a list: there a name must be an argument, or give another its value.
    fn restricts(&self, margin: Run, body: Run) -> bool {
        let lexemes = margin.lexemes();
        let names = || lexemes.iter().filter(|it| it.kind == Kind::Name);
        let is_plain = !margin.has(Kind::Under) && names().all(|name| body.mentions(&name.text));
        let gives_value = matches!(body.sides()[..], [(name, Kind::Relation(Op::Eq)), _] if name.len() == 1 && !margin.mentions(name.text()));
        let is_range = !margin.has(Kind::Relation(Op::Eq)) && (gives_value || has_argument(body, margin));
        is_plain && names().next().is_some() && !self.embedded && !self.in_proof && (self.is_concluding || is_range)
    }

    /// Whether a closing quantifier may stand outside "there exists". One witness serves "for all" values, and for
    /// every argument or index. But "there is a $y$ with $x y = 1$ whenever $x \ne 0$" has one for each `x`.
    fn check_outside_witness(&mut self, there: &Form, bounds: &[Bound], quantifier: Run) -> Result<()> {
        let body = there.part("body").run();
        let is_plain = |bound: &Bound| {
            mentions(body, letter(&bound.value))
                .all(|it| !it.is_argument() && !it.is_in_subscript() && !it.is_in_bars())
        };
        let is_solution = body.lexemes().iter().any(|it| it.kind.equates()) || !there.run.has_word("such");
        let is_usual = match there.get("none") {
            Some(_) => !quantifier.has_word("every"),
            None => is_solution && (!quantifier.has_word("for") || bounds.iter().all(is_plain)),
        };
        unless(
            is_usual && !self.in_proof && !has_any_word(quantifier, &["all", "some"]),
            quantifier,
            "this stands inside \"there exists\"",
        )
    }

    /// A closing quantifier reaches back over an "or", a premise or another closing phrase only if the first part
    /// uses its variables. So in "$x = 0$ iff $x y = 0$ for all $y$" it belongs to the right side.
    pub(super) fn check_reach(&mut self, body: Node, bounds: &[Bound], quantifier: Run) -> Result<()> {
        let form = self.form(body)?;
        let (exists, is_for_all) =
            (quantifier.has_word("some"), quantifier.has_word("all") || quantifier.has_word("every"));
        let first = match form.meaning {
            "or" | "implies" | "iff" | "and-after-closed" => form.part("left"),
            "if" => form.part("premise"),
            "given" | "for-given" | "given-range" => form.part("body"),
            "every" | "every-new" | "some" | "some-for-any" | "every-in-range" => body,
            "surely-after" | "as" | "holds" => return self.check_reach(form.part("body"), bounds, quantifier),
            "some-before" => return self.check_outside_witness(&form, bounds, quantifier),
            _ if is_for_all && let Some(not) = form.text("not") => {
                let error = not.ambiguous("with \"for all\", this may mean \"never\" or \"not always\"");
                return Err(error.hint("write \"for any\" or \"for some\", or put the quantifier first"));
            }
            _ => return Ok(()),
        };
        let has_variable = |run: Run| bounds.iter().any(|bound| run.mentions(letter(&bound.value)));
        let uses = has_variable(first.run())
            && self
                .premises(first)
                .map_or(true, |terms| terms.iter().any(|term| bounds.iter().any(|bound| term.mentions(&bound.value))));
        unless(uses, first.run(), "the quantifier at the end does not reach back to this")?;
        if form.meaning.starts_with("some") && !exists && !has_variable(form.part("range").run()) {
            return Err(body
                .run()
                .ambiguous("it is not clear whether the witness may depend on the \"for all\" after it")
                .hint("put the quantifiers first, in their order"));
        }
        Ok(())
    }
}

/// Whether a statement applies a function to one of the names in its margin.
fn has_argument(body: Run, margin: Run) -> bool {
    let is_call = |it: &[Lexeme]| (it[0].kind, it[1].kind) == (Kind::Name, Kind::Open(Bracket::Round));
    body.lexemes().windows(3).any(|three| is_call(three) && margin.mentions(&three[2].text))
}

/// Whether a name is the first thing in a subscript or an argument, which the two lexemes before it tell.
fn takes(body: Run, name: Run, opens: impl Fn(&[Lexeme]) -> bool) -> bool {
    body.lexemes().windows(3).any(|three| opens(three) && three[2].text == name.text())
}
