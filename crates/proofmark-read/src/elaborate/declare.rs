//! `Let`, and the `Fix` and `Obtain` of a proof.

use proofmark_term::claim::{Declaration, Statement};
use proofmark_term::{Op, Sort, Term};

use super::adjectives::{Adjective, Noun, Property};
use super::binders::{Bound, Purpose, names};
use super::conventions::is_strong;
use super::families::families;
use super::form::Form;
use super::sets::Set;
use super::surely::surely;
use super::{Elaborator, Run};
use crate::error::Result;
use crate::grammar::Node;
use crate::syntax::Kind;

/// The rest of a sentence that declares names.
#[derive(Clone, Copy)]
pub(super) struct Declaring<'s, 'f> {
    pub whole: Run<'f>,
    /// In a proof, the later lines, which may show the sorts.
    pub uses: Option<&'s [Run<'f>]>,
    /// The range of "For each $n \ge 1$, let $X_n$ be …".
    pub each: Option<Run<'f>>,
}

/// The set of a group like `x, y \in S` or `f : S \to T`.
pub(super) fn set_of(group: Run) -> Option<Run> {
    group.cut(|lexeme| matches!(lexeme.kind, Kind::In | Kind::Colon)).map(|(_, set)| set)
}

pub(super) fn is_bare(group: Run) -> bool {
    !group.has_relation() && !group.has(Kind::Colon)
}

impl Elaborator<'_> {
    /// Declares the names of a sentence, and gives what it says of them.
    pub(super) fn declarations<'f>(&mut self, list: Node<'f>, uses: Option<&[Run<'f>]>) -> Result<Vec<Statement>> {
        self.declarations_for(list, None, uses)
    }

    pub(super) fn declarations_for<'f>(
        &mut self,
        list: Node<'f>,
        each: Option<Run<'f>>,
        uses: Option<&[Run<'f>]>,
    ) -> Result<Vec<Statement>> {
        let (declaring, mut said, mut next) = (Declaring { whole: list.run(), uses, each }, Vec::new(), Some(list));
        while let Some(node) = next {
            next = self.read(node, |this, form| {
                match form.meaning {
                    "items" => this.items(form, declaring, &mut said)?,
                    "space" => {}
                    "defined" if uses.is_none() => this.definitions(form.part("definitions"))?,
                    "defined" => return Err(form.run.unusual("a definition is a line of its own")),
                    "declarations" => {
                        this.check_parting(form)?;
                        this.read(form.part("first"), |this, first| this.items(first, declaring, &mut said))?;
                    }
                    "declared-and" => {
                        let also = form.part("also");
                        this.check_resumed_by_statement(form.part("first"), also.run())?;
                        this.read(form.part("first"), |this, first| this.items(first, declaring, &mut said))?;
                        said.extend(this.hypothesis(also)?);
                    }
                    "declared-verb" => {
                        let (first, verb) = (this.form(form.part("first"))?, form.part("verb"));
                        let has_link = first.run.end < verb.run().start
                            || verb.run().text().ends_with("ing")
                            || this.usage.is_supposing;
                        if first.get("earlier").is_some() || !has_link {
                            return Err(verb.run().unusual("this is said of no one group of names"));
                        }
                        this.read(form.part("first"), |this, first| this.items(first, declaring, &mut said))?;
                        said.extend(this.said_of(first.part("last"), verb)?);
                        this.check_resumed(form)?;
                    }
                    "defined-by" => {
                        let rule = form.part("rule");
                        let known = this.names.declarations.len();
                        this.read(form.part("first"), |this, first| this.items(first, declaring, &mut said))?;
                        if uses.is_some() || !this.define_declared(known, rule.run())? {
                            said.extend(this.hypothesis(rule)?);
                        }
                    }
                    _ => {
                        this.read(form.part("first"), |this, first| this.items(first, declaring, &mut said))?;
                        let outer = std::mem::replace(&mut this.of_witnesses, true);
                        let conditions = this.hypothesis(form.part("conditions"));
                        this.of_witnesses = outer;
                        said.extend(conditions?);
                        this.check_resumed(form)?;
                    }
                }
                Ok(form.get("rest"))
            })?;
        }
        for statement in said.iter_mut().filter(|_| !self.at_outcome) {
            statement.term = surely(&statement.term, declaring.whole)?;
        }
        Ok(said)
    }

    /// Whether a declaration may end here. The words after a later "be" cover an item too if it has the same set, as
    /// in "Let $X \in \mathbb{R}$ and $Y \in \mathbb{R}$ be random", if both are functions, or after "each be".
    fn check_parting(&mut self, form: &Form) -> Result<()> {
        let (first, mut next, joint) =
            (self.form(form.part("first"))?, self.form(form.part("rest"))?, self.form(form.part("joint"))?.run);
        if let Some(inner) = next.get("first") {
            next = self.form(inner)?;
        }
        let has_noun = next.text("words").zip(next.text("last")).is_some_and(|(words, last)| {
            words.start == last.end || (words.end == last.start && families(last, false).is_some())
        });
        let is_named = next.meaning == "defined" && next.run.kind() == Kind::Word;
        if joint.has_word("with") && !has_noun && !is_named {
            return Err(joint.unusual("a condition follows \"with\""));
        }
        let is_ranged = |left: Run| {
            let mut parameters = left.from(1).lexemes().iter().filter(|it| it.kind == Kind::Name);
            parameters.any(|it| super::clues::is_quantified(next.run, &it.text, &["for"]))
        };
        if next.meaning == "defined"
            && first.text("last").is_some_and(|it| it.sides()[0].1.equates() && is_ranged(it.sides()[0].0))
        {
            return Err(joint.unusual("the range at the end covers this too"));
        }
        // In "constants $a, b > 0$", the plural is for both.
        if let Some((words, group)) =
            first.text("words").zip(first.text("last")).filter(|(words, group)| words.end == group.start)
            && words.lexemes().last().is_some_and(|last| last.text.ends_with('s'))
            && names(group).count() == 1
        {
            self.check_comma(group, joint, next.run)?;
        }
        let (Some(group), None, Some(last)) = (first.text("last"), first.get("words"), next.text("last")) else {
            return Ok(());
        };
        self.check_comma(group, joint, next.run)?;
        let Some(words) = next.get("words").filter(|words| words.run().start > last.start) else { return Ok(()) };
        let properties = self.properties(words)?;
        let is_random = properties.iter().any(Property::makes_random);
        // "Let $x \in \mathbb{R}$ and $a, b \in \mathbb{R}$ be positive constants" may well leave out $x$.
        let has_plural = properties.iter().any(|it| it.word.text().ends_with('s') && !it.is_of_functions());
        let is_set_off = is_strong(joint) || (has_plural && names(last).count() > 1);
        let is_capital = |group: Run| group.text().starts_with(char::is_uppercase);
        let is_parallel = set_of(group).zip(set_of(last)).is_some_and(|(a, b)| {
            // A step size is often declared beside a noise.
            let is_alike = !is_random || (is_capital(group) == is_capital(last) && a.text() == b.text());
            a.latex() == b.latex() || (a.has(Kind::Arrow) && b.has(Kind::Arrow) && is_alike)
        });
        let are_families = [group, last].iter().all(|it| is_bare(*it) && families(*it, false).is_some());
        match next.get("all").is_some()
            || (are_families && !is_singular(words.run()))
            || (is_parallel && !is_set_off && !is_singular(words.run()))
        {
            true => Err(joint.unusual("the words after \"be\" cover this too")),
            false => Ok(()),
        }
    }

    /// A statement may go on from a declaration after "Suppose", and a recursion after `Let`.
    fn check_resumed_by_statement(&mut self, first: Node, statement: Run) -> Result<()> {
        // "For $n = 1$ and $n = 2$" lists two cases.
        let gives_value = |run: Run| run.kind() == Kind::Name && run.kind_at(1).equates();
        if gives_value(first.run()) && gives_value(statement) && first.run().text() == statement.text() {
            return Err(statement.ambiguous("this may be a second case").hint("if it is, join the two with \"or\""));
        }
        match self.usage.is_supposing && (!is_bare(first.run()) || self.form(first)?.get("words").is_some()) {
            true => Ok(()),
            false => self.check_recursion(statement),
        }
    }

    /// After conditions, only a name with its set or its kind starts another declaration.
    fn check_resumed(&mut self, form: &Form) -> Result<()> {
        let Some(rest) = form.text("rest") else { return Ok(()) };
        let first = rest.before(rest.find(|lexeme| lexeme.kind == Kind::Word).unwrap_or(rest.len()));
        let is_set_off = rest.start > 1 && is_strong(rest.part(rest.start - 2..rest.start));
        let defines = is_set_off && self.names.is_new(first.sides()[0].0);
        match if first.has(Kind::Relation(Op::Eq)) { defines } else { self.is_new_group(first) } {
            true => Ok(()),
            false => Err(first.unusual("this declares nothing")),
        }
    }

    /// Brings in the names of a group. A noun gives them their set if the group does not.
    pub(super) fn described(
        &mut self,
        group: Run,
        words: &[Property],
        uses: &[Run],
        purpose: Purpose,
        bounds: &mut Vec<Bound>,
    ) -> Result<()> {
        let has = |wanted: &[Adjective]| words.iter().any(|word| wanted.contains(&word.adjective));
        let is_many =
            has(&[Noun::Function, Noun::Map, Noun::Sequence, Noun::Vector, Noun::Matrix].map(Adjective::Noun));
        let is_local = !matches!(purpose, Purpose::Declaration { .. });
        let is_counted = set_of(group).is_none() && self.is_counted(group, words, if is_local { uses } else { &[] })?;
        let is_integer = (has(&[Adjective::Integer, Adjective::Natural]) || is_counted) && !is_many;
        let is_real = has(&[Noun::Real, Noun::Number, Noun::Variable].map(Adjective::Noun))
            || words.iter().any(|word| word.word.at_word("constant") || word.word.at_word("constants"));
        // A "time" that does not count is real.
        let is_real = is_real || (!is_local && words.iter().any(|it| it.may_be_of_integers() && it.is_for_anything()));
        let given = match is_bare(group) && !group.has(Kind::Dots) {
            true => match (self.set_of_words(words), self.table_in_use(group, super::clues::later(group))) {
                (Ok(None) | Err(_), Some(table)) if !words.is_empty() && !words.iter().any(Property::makes_random) => {
                    Some(table)
                }
                (Err(_), _) if is_local => None,
                (set, _) => set?,
            },
            false => None,
        };
        // Where nothing else tells, the use of a bound name says whether it is a number or a sequence.
        if let Some(set) = given.filter(|set| {
            !is_local
                || !words.iter().any(Property::is_of_sequences)
                || !set.sort().as_function().is_some_and(|(_, to)| to.is_number())
        }) {
            names(group)
                .try_for_each(|name| self.enter(name, &super::families::started(name, &set), group, purpose, bounds))
        } else if set_of(group).is_some() || group.has(Kind::Dots) || group.has(Kind::Subset) || (is_many && is_local) {
            self.introduce(group, uses, purpose, bounds)
        } else if is_many {
            Err(group
                .error("a function, sequence, vector or matrix is declared with its set")
                .hint("write `a : \\mathbb{N} \\to \\mathbb{R}` or `x \\in \\mathbb{R}^d`"))
        } else if is_bare(group)
            && !is_local
            && words.iter().any(Property::says_measurable)
            && is_like_a_variable(group)
        {
            let is_measured =
                |name: Run| super::clues::mentions(group.callout(), name.text()).any(|it| it.is_in_norm());
            let sort =
                if names(group).any(is_measured) && !is_real { self.vector_sort(group.callout())? } else { Sort::Real };
            names(group).try_for_each(|name| self.enter(name, &Set::all(sort.clone()), group, purpose, bounds))
        } else if is_bare(group) && (is_integer || is_real) {
            let set = Set::all(if is_integer { Sort::Int } else { Sort::Real });
            names(group).try_for_each(|name| self.enter(name, &set, group, purpose, bounds))
        } else if is_integer || has(&[Adjective::Noun(Noun::Real)]) {
            // "Every integer $n > x$" says nothing of `x`, which must have its own sort.
            let new: Vec<Run> = group.sides().iter().map(|it| it.0).filter(|side| self.names.is_new(*side)).collect();
            if let [_, other, ..] = new[..]
                && is_integer
                && !words.iter().any(|word| word.word.text().ends_with('s'))
            {
                self.term(other)?;
            }
            self.bounded_as(group, if is_integer { Sort::Int } else { Sort::Real }, purpose, bounds)
        } else if is_bare(group) && !is_local && self.usage.is_allowed && uses.iter().any(|it| it.has_relation()) {
            // In "Let $v$ solve $v = r + P v$", the use of the name tells its set.
            let values = names(group).map(|name| self.introduced_name(name)).collect::<Result<Vec<_>>>()?;
            bounds.extend(values.into_iter().map(|value| Bound { value, guards: Vec::new(), span: group.span() }));
            Ok(())
        } else {
            self.introduce(group, uses, purpose, bounds)
        }
    }

    fn introduced_name(&mut self, name: Run) -> Result<Term> {
        let is_new =
            |var: &Term| self.names.declarations.iter().any(|it| it.var == *var && self.is_of_this_sentence(it, name));
        let own: Vec<Term> =
            self.usage.introduced.iter().filter(|var| is_new(var)).map(super::names::at_outcome).collect();
        Some(self.term(name)?).filter(|term| own.contains(term)).ok_or_else(|| name.error("this is declared already"))
    }

    /// Declares one variable of a set.
    pub(super) fn declare(&mut self, name: &str, set: &Set, random: bool, at: Run) -> Result<Term> {
        let sort = set.sort();
        self.refuse_as_declaration(name, random, at)?;
        let is_it = |var: &&Term| {
            var.as_var().is_some_and(|own| **own == *name) && self.names.symbols.iter().any(|it| it.value == **var)
        };
        if let Some(var) =
            self.usage.introduced.iter().filter(is_it).rfind(|var| *var.sort() == sort && !random && !self.in_proof)
        {
            return Ok(var.clone());
        }
        self.names.check_free(name, &sort, at)?;
        let mut domain = self.domain(set, at)?;
        domain.splice(..0, random.then_some(None));
        let var = Term::var(name, if random { Sort::function(Sort::Outcome, sort) } else { sort });
        self.names.add(Declaration { var: var.clone(), domain, definition: None, span: at.span() });
        Ok(var)
    }
}

/// Whether these are the usual letters of random variables. An integrable $f$ is a function.
pub(super) fn is_like_a_variable(listed: Run) -> bool {
    names(listed).all(|name| ["U", "V", "W", "X", "Y", "Z", "\\xi", "\\zeta"].contains(&name.text()))
}

/// "Be a …" is said of one item.
pub(super) fn is_singular(words: Run) -> bool {
    words.at_word("a") || words.at_word("an")
}
