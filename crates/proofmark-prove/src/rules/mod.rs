//! Lemmas that say when they are to be used, in a `Use` sentence of their own Markdown.
//!
//! A [`Rule`] is such a sentence with its lemma, in variables of its own. `unify` finds values for those in a term, and
//! `premises` for the rest in what is known. `forward` learns the instances that near terms and known statements call
//! for, and `backward` proves a goal by one.

mod backward;
mod forward;
mod premises;
mod reindex;
mod summands;
mod unify;

use std::fmt;
use std::ops::RangeInclusive;

pub(crate) use backward::Failures;
use proofmark_kernel::expand;
use proofmark_term::claim::{self, Callout, Claim, Span, Trigger};
use proofmark_term::{Name, Op, Sort, Term};
use rustc_hash::FxHashMap;

use crate::claim::matching::OPEN;
use crate::prover::{FRESH, Prover, plain};
use crate::search::context::Context;
use crate::shape::{any_part, conjuncts, is_regularity};

/// How late a rule is used. One of cost `c` is due at stage `s` for terms up to the distance `s + 1 - c`.
pub(crate) type Cost = u8;

/// For what an atom is, such as its sign. It is learned with the atom's definition, and asks for nothing further.
pub(crate) const DEFINING: Cost = 0;
pub(crate) const USUAL: Cost = 1;
/// For what seldom helps. Only the wide search uses it.
pub(crate) const RARE: Cost = 4;

pub(crate) fn most_cost(context: &Context) -> Cost {
    if context.wide { RARE } else { RARE - 1 }
}

/// The tuples of near terms grow as a power of this.
const MOST_TERMS: usize = 3;

pub(crate) struct Rule {
    cost: Cost,
    trigger: Trigger,
    /// Those of the lemma in order, and then the outcome at which a random trigger is read.
    vars: Vec<Term>,
    /// The hypotheses that can give a variable its value, without their guards.
    telling: Vec<Term>,
    /// The places in `vars` of the indices from which on a premise is to hold, as `M` is in "for all `n ≥ M`".
    thresholds: Vec<usize>,
    /// The lemma's last step, without its guards.
    conclusion: Term,
    /// Whether a premise needs a search of its own. Otherwise the instance waits until its premises are evident.
    has_hard_premise: bool,
    /// Whether a premise is `x ≠ y`, as for the strict form of an inequality.
    assumes_a_difference: bool,
}

/// A `Use` sentence that could never apply.
#[derive(Clone, Debug)]
pub struct BadRule {
    pub span: Span,
    pub flaw: Flaw,
}

#[derive(Clone, Debug)]
pub enum Flaw {
    /// It stands in an erratum, an experiment or an open claim.
    Unproved,
    /// Its cost is above this.
    TooCostly(u8),
    /// It has more terms than this.
    TooManyTerms(usize),
    /// This term is only sums and products of variables, as every term is.
    MatchesAnything(Term),
    /// Nothing gives the variable of this name a value.
    Undetermined(Name),
}

/// The `Use` sentences of a claim that could never apply.
pub fn bad_rules(claim: &Claim) -> Vec<BadRule> {
    let judge = |rule: &claim::Rule| Some(BadRule { span: rule.span, flaw: Rule::new(claim, rule).err()? });
    claim.rules.iter().filter_map(judge).collect()
}

impl Rule {
    pub fn new(claim: &Claim, written: &claim::Rule) -> Result<Rule, Flaw> {
        let cost = written.cost.unwrap_or(USUAL);
        if !matches!(claim.callout, Callout::Claim | Callout::Fact | Callout::Cited) {
            return Err(Flaw::Unproved);
        } else if cost > RARE {
            return Err(Flaw::TooCostly(RARE));
        }
        let outcome = Term::outcome();
        let apart = |var: &Term| Term::var(format!("{}{FRESH}{OPEN}", name(var)), var.sort().clone());
        let renaming: Vec<(Term, Term)> =
            claim.variables().chain([&outcome]).map(|var| (var.clone(), apart(var))).collect();
        let open_sort = |name: &Name| (name.clone(), Sort::Index(format!("{OPEN}{name}").into()));
        let sorts: Vec<(Name, Sort)> = claim.index_sorts.iter().map(open_sort).collect();
        let own = |term: &Term| claim.unfold(term).substitute(&renaming).substitute_sorts(&sorts);

        let trigger = match &written.trigger {
            Trigger::Terms(terms) => {
                let mut patterns = Vec::new();
                for term in terms {
                    let found = atoms(&own(term));
                    if found.is_empty() {
                        return Err(Flaw::MatchesAnything(term.clone()));
                    }
                    patterns.extend(found);
                }
                if patterns.len() > MOST_TERMS {
                    return Err(Flaw::TooManyTerms(MOST_TERMS));
                }
                Trigger::Terms(patterns)
            }
            other => other.clone(),
        };
        let hypotheses: Vec<Term> = claim.hypotheses.iter().flat_map(|it| conjuncts(&own(&it.term))).collect();
        let vars: Vec<Term> = renaming.iter().map(|(_, var)| var.substitute_sorts(&sorts)).collect();
        let steps: Vec<Term> = claim.steps().map(|step| own(&step.term)).collect();
        let last = steps.last().and_then(|step| unguarded(step).pop());
        let rule = Rule {
            cost,
            trigger,
            telling: premises::telling(&hypotheses),
            thresholds: (0..vars.len()).filter(|it| premises::is_threshold(&vars[*it], &hypotheses, &steps)).collect(),
            vars,
            conclusion: without_value(&last.unwrap_or(Term::truth(true))),
            has_hard_premise: hypotheses.iter().any(is_hard),
            assumes_a_difference: hypotheses.iter().any(|premise| head(premise) == Op::Ne),
        };
        match rule.undetermined() {
            Some(var) => Err(Flaw::Undetermined(name(var).into())),
            None => Ok(rule),
        }
    }

    pub fn key(&self) -> Key {
        let cue = match &self.trigger {
            Trigger::Terms(patterns) => Cue::of(&patterns[0]),
            Trigger::Hypotheses => Cue::Hypothesis,
            Trigger::Goal => Cue::Goal(head(&self.conclusion)),
        };
        Key(cue, self.cost)
    }

    fn undetermined(&self) -> Option<&Term> {
        let matched = match &self.trigger {
            Trigger::Terms(patterns) => patterns.as_slice(),
            Trigger::Hypotheses => &[],
            Trigger::Goal => std::slice::from_ref(&self.conclusion),
        };
        let is_determined = |var: &Term| matched.iter().chain(&self.telling).any(|pattern| pattern.mentions(var));
        self.sought().map(|place| &self.vars[place]).find(|var| !is_determined(var))
    }

    /// The places of the variables for which a match has to find values.
    fn sought(&self) -> impl Iterator<Item = usize> {
        (0..self.declared().len()).filter(|place| !self.thresholds.contains(place))
    }

    fn declared(&self) -> &[Term] {
        &self.vars[..self.vars.len() - 1]
    }
}

fn name(var: &Term) -> &str {
    plain(var.as_var().expect("a variable"))
}

/// Whether the normal form takes the term apart, so that it can only be found as the author wrote it.
fn is_only_written(term: &Term) -> bool {
    match term.as_op() {
        Some((Op::Pow, [_, exponent])) => exponent.as_number().is_some(),
        Some((op, _)) => matches!(op, Op::Inner | Op::MatMul | Op::Probability | Op::Variance),
        None => false,
    }
}

/// The parts of a term that are no sums or products: `x log x / (1 + x)` has `log x` and `1/(1 + x)`.
fn atoms(term: &Term) -> Vec<Term> {
    let parts = match term.as_op() {
        None => Vec::new(),
        Some(_) if is_only_written(term) => vec![term.clone()],
        Some((Op::Add | Op::Sub | Op::Neg | Op::Mul, parts)) => parts.iter().flat_map(atoms).collect(),
        Some((Op::Div, [above, below])) if below.as_number().is_some() => atoms(above),
        Some((Op::Div, [above, below])) => [atoms(above), vec![Term::int(1) / below]].concat(),
        Some(_) => expand(term).map_or_else(|| vec![term.clone()], |expanded| atoms(&expanded)),
    };
    parts.iter().enumerate().filter(|(index, part)| !parts[..*index].contains(part)).map(|(_, it)| it.clone()).collect()
}

/// What a statement asserts, with `≤` for each inequality: `∀k. 0 ≤ k → a(k) > 0 ∧ b(k) = 1` gives `∀k. 0 ≤ a(k)` and
/// `∀k. b(k) = 1`. Values are guessed from these, and the real premises are then proved.
fn unguarded(p: &Term) -> Vec<Term> {
    match p.as_op() {
        Some((Op::And, parts)) => parts.iter().flat_map(unguarded).collect(),
        Some((Op::Implies, [_, rest])) => unguarded(rest),
        Some((op @ (Op::Forall | Op::AlmostSurely), [f])) => {
            unguarded(&f.body()).into_iter().map(|body| f.then(|_| body).under(op)).collect()
        }
        Some((Op::Le | Op::Lt, [small, large]) | (Op::Ge | Op::Gt, [large, small])) => vec![small.with(Op::Le, large)],
        _ => vec![p.clone()],
    }
}

/// `aₙ → l` as "`aₙ` converges": a lemma is found by the sequence, and gives the limit.
fn without_value(p: &Term) -> Term {
    p.args_of(Op::Tends).map_or(p.clone(), |args| args[0].under(Op::Converges))
}

fn is_hard(premise: &Term) -> bool {
    let is_relation = matches!(premise.as_op(), Some((Op::Le | Op::Lt | Op::Ge | Op::Gt | Op::Eq | Op::Ne, _)));
    !is_relation || any_part(premise, &is_regularity)
}

/// A rule with the place of its lemma in the library.
type Placed<'a> = (usize, &'a Rule);

/// The rules that a prover has looked up so far.
pub(crate) type Index<'a> = FxHashMap<Key, Vec<Placed<'a>>>;

/// What makes the prover look a rule up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Cue {
    /// An atom with the outermost operator of the rule's first term.
    Atom(Op),
    /// The same for a term that the normal form takes apart.
    Written(Op),
    Hypothesis,
    /// A goal with the outermost operator of the rule's conclusion.
    Goal(Op),
}

impl Cue {
    fn of(term: &Term) -> Cue {
        if is_only_written(term) { Cue::Written(head(term)) } else { Cue::Atom(head(term)) }
    }
}

/// Where a rule stands in the index.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Key(Cue, Cost);

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:?}:{}", self.0, self.1)
    }
}

/// The keys of a claim's rules, such as `Atom(Exp):0`. With these a library need not read it until they are asked for.
pub fn rule_keys(claim: &Claim) -> Vec<String> {
    claim.rules.iter().filter_map(|rule| Some(Rule::new(claim, rule).ok()?.key().to_string())).collect()
}

/// The outermost operator. A variable counts as an application, to no arguments.
fn head(term: &Term) -> Op {
    term.as_op().map_or(Op::Apply, |(op, _)| op)
}

impl<'a> Prover<'a> {
    /// The rules for a cue, the cheapest first.
    fn rules(&self, cue: Cue, costs: RangeInclusive<Cost>) -> Vec<Placed<'a>> {
        let (mut index, mut rules) = (self.index.borrow_mut(), Vec::new());
        for key in costs.map(|cost| Key(cue, cost)) {
            rules.extend(index.entry(key).or_insert_with(|| self.library.rules_under(key, self.place)).iter().copied());
        }
        rules
    }
}
