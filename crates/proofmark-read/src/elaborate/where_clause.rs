//! A "where" after a statement. It may declare, define, give a range, or name a witness.

use proofmark_term::claim::Statement;
use proofmark_term::{Op, Term};

use super::clues::{self, Mention, mentions};
use super::form::Form;
use super::hiding::letter;
use super::sayings::Said;
use super::{Elaborator, Run};
use crate::error::Result;
use crate::grammar::Node;
use crate::syntax::Kind;

impl Elaborator<'_> {
    /// A "where" is read before its statement, unless it speaks of what that declares.
    pub(super) fn with_where<'f>(&mut self, form: &Form<'f>, said: &mut Vec<Said<'f>>) -> Result<()> {
        let (main, clause) = (form.part("main"), form.part("clause"));
        let is_conclusion = matches!(self.form(main)?.meaning, "then" | "unmarked" | "supposing" | "generic");
        let head = main.run().from(main.run().find(|it| !it.kind.is_prose()).unwrap_or(0));
        let is_equation = clues::formula(head).sides()[0].1.equates();
        let declares = clues::has_any_word(main.run(), &["be", "is", "are"])
            || (!is_equation && clause.run().mentions(head.text()) && self.names.find(head.text(), false).is_none());
        // Any other "with" is a condition of a declaration or of a quantifier.
        let is_bound = |it: Mention| clues::is_bound(main.run(), it.name.text());
        let ends_in_statement =
            clues::formulas(main.run()).last().is_some_and(|last| last.has_relation() && !last.has(Kind::In))
                || clues::has_any_word(main.run(), &["for"]);
        let states = clues::has_any_word(main.run(), &["satisfy", "satisfies", "follow", "assume", "suppose", "by"])
            || Mention::all(main.run()).any(|it| clues::has_recursion(main.run(), it.name.text()));
        if let Some(with) =
            form.text("with").filter(|_| !states || !ends_in_statement || Mention::all(clause.run()).any(is_bound))
        {
            return Err(with.unusual("this is a condition of what stands just before it"));
        }
        let first = said.len();
        if declares && !is_conclusion {
            self.sayings(main, said)?;
        }
        let known = self.names.declarations.len();
        let premises = self.supposed(clause)?;
        let free = self.names.declarations[known..].iter().filter(|it| it.definition.is_none());
        let new: Vec<Term> = free.map(|it| it.var.clone()).collect();
        if is_conclusion {
            self.check_claimed_where(&new, &premises, main.run(), clause.run(), known)?;
        } else if !(is_equation && premises.is_empty() && main.run().at_word("let")) {
            refuse_range(&new, main.run(), clause.run())?;
        }
        if declares && !is_conclusion {
            // A bound such as `L > 0` may be what makes the rest defined.
            let is_bound = |it: &Statement| it.term.ordered().is_some() && it.term.size() == 3;
            let (bounds, others) = premises.into_iter().partition(is_bound);
            said.insert(first, Said::Premises(bounds, clause.run(), None));
            said.push(Said::Premises(others, clause.run(), None));
            return Ok(());
        }
        self.refuse_rebound(&self.names.declarations[known..], clause.run(), main.run())?;
        said.push(match is_conclusion {
            true => Said::Conditions(premises, clause.run()),
            false => Said::Premises(premises, clause.run(), None),
        });
        self.sayings(main, said)
    }

    /// The "where" of "If …, where $X$ is random, then …".
    pub(super) fn where_of_premise(&mut self, clause: Node, premise: Run) -> Result<Vec<Statement>> {
        if clues::has_any_word(clause.run(), &["arbitrary", "any"]) {
            return Err(clause.run().ambiguous("the premise may be meant for each of these").hint("write \"for all\""));
        }
        let known = self.names.declarations.len();
        let said = self.supposed(clause)?;
        let new = &self.names.declarations[known..];
        self.refuse_rebound(new, clause.run(), premise)?;
        refuse_range(&new.iter().map(|it| it.var.clone()).collect::<Vec<_>>(), premise, clause.run()).map(|()| said)
    }

    /// After a conclusion, "where $k$ is an integer" may name a witness, and "where $\rho < 1$" may be claimed.
    fn check_claimed_where(
        &mut self,
        new: &[Term],
        premises: &[Statement],
        main: Run,
        clause: Run,
        known: usize,
    ) -> Result<()> {
        let defines = |it: &Statement, var: &Term| {
            new.contains(var) && matches!(it.term.args_of(Op::Eq), Some([own, _]) if own == var)
        };
        let is_defined = |var: &Term| {
            premises.iter().any(|it| defines(it, var))
                || self.names.declarations.iter().any(|it| it.var == *var && it.definition.is_some())
        };
        let asserts = |it: &&Statement| {
            let variables = it.term.free_vars();
            // "Where $b \ne 0$" restricts a name, but "where $1 - b > 0$" may well be an observation.
            let is_on_a_term = matches!(it.term.as_op(), Some((Op::Le | Op::Lt | Op::Ge | Op::Gt | Op::Eq | Op::Ne, sides))
                if sides.iter().all(|side| side.as_var().is_none()));
            (is_on_a_term || variables.iter().any(is_defined))
                && !variables.iter().any(|var| defines(it, var) || (new.contains(var) && !is_defined(var)))
        };
        if let Some(statement) = premises.iter().find(asserts) {
            let error = crate::Error::ambiguous(statement.span, "it is not clear whether this is assumed or claimed");
            return Err(error.hint("state it with `Assume` or `Then`"));
        }
        let premise = main.cut(|it| it.is_word("then")).map(|(premise, _)| premise);
        let is_every = |name: &str| match premise.filter(|premise| !premise.is_empty()) {
            Some(premise) => premise.mentions(name),
            // As in "$(a + b)^2 \le 2 a^2 + 2 b^2$, where $a$ and $b$ are real".
            None => known == 0 && is_on_both_sides(name, main) && !clues::has_any_word(clause, &["constant"]),
        };
        if let Some(name) =
            new.iter().filter(|var| !is_defined(var)).map(letter).find(|name| main.mentions(name) && !is_every(name))
        {
            self.may_claim_less(clause, &format!("for some such `{name}`"), "write \"for all\" or \"for some\"");
        }
        Ok(())
    }
}

pub(super) fn is_on_both_sides(name: &str, statement: Run) -> bool {
    let relation = statement.outermost().filter(|(_, it)| it.kind.relates()).last().map_or(0, |(at, _)| at);
    statement.before(relation).mentions(name) && statement.from(relation).mentions(name)
}

fn refuse_range(new: &[Term], main: Run, clause: Run) -> Result<()> {
    let Some(var) = new.iter().find(|var| is_range(var, main, clause)) else { return Ok(()) };
    let error = clause.ambiguous(format!("this may be one `{}`, or the range of each", letter(var)));
    Err(error.hint("write \"for all\" in place of \"where\", or declare it first"))
}

/// Whether a number or vector is an argument or index of the statement, and of no later one.
fn is_range(var: &Term, main: Run, clause: Run) -> bool {
    let name = letter(var);
    let runs = mentions(main, name).any(|it| it.scripts.is_empty() && (it.is_argument() || it.is_in_subscript()));
    var.as_var().is_some_and(|own| **own == *name) && runs && !clues::is_free(clues::later(clause), name)
}
