//! The names in scope, and which of them a decorated letter stands for.

use std::borrow::Cow;

use proofmark_term::claim::{Claim, Declaration, Span};
use proofmark_term::{Name, Op, Sort, Term};
use rustc_hash::FxHashSet;

use super::{Run, is_sequence, natural_number};
use crate::error::Result;
use crate::syntax::Kind;
use crate::syntax::Scripts;
use crate::{Error, ErrorKind, limits};

const EPSILONS: [&str; 3] = ["\\epsilon", "\\varepsilon", "ε"];

#[derive(Clone, Default)]
pub(crate) struct Names {
    /// The latest comes last, and hides any earlier one of its name.
    pub(super) symbols: Vec<Symbol>,
    pub(super) declarations: Vec<Declaration>,
    pub(super) indices: Vec<Index>,
    /// The variables that are said to be deterministic.
    pub(super) constants: Vec<Term>,
    /// The random ones that are declared with no word on their moments.
    pub(super) merely_random: Vec<Term>,
    /// Those that have a `Let` to themselves and no description, with the place where one could go.
    pub(super) declared_alone: Vec<(Term, Span)>,
    /// How many declarations a `Then` has been read under. None of them can become a dimension now.
    pub(super) settled: usize,
    /// No new dimension may appear.
    pub(super) closed: bool,
}

#[derive(Clone)]
pub(super) struct Symbol {
    pub name: Name,
    /// A random variable is already applied to the outcome.
    pub value: Term,
    /// Bound by a quantifier or an operator.
    pub bound: bool,
    /// For a bound function, what a declaration would say of its arguments.
    pub domain: Vec<Option<Term>>,
}

impl Symbol {
    fn free(name: Name, value: Term) -> Symbol {
        Symbol { name, value, bound: false, domain: Vec::new() }
    }
}

/// A finite set or a dimension.
#[derive(Clone)]
pub(super) struct Index {
    pub name: Name,
    pub sort: Sort,
    pub dimension: bool,
}

impl Names {
    /// The names of a claim, with some of its index sorts replaced.
    pub fn of(claim: &Claim, sorts: &[(Name, Sort)]) -> Names {
        let index = |name: &Name| Index {
            name: name.clone(),
            sort: Sort::Index(name.clone()),
            dimension: crate::print::looks_like_dimension(name),
        };
        let mut names =
            Names { indices: claim.index_sorts.iter().map(index).collect(), closed: true, ..Names::default() };
        claim.declarations.iter().for_each(|declaration| names.add(declaration.clone()));
        names.substitute(sorts);
        names
    }

    pub(super) fn substitute(&mut self, sorts: &[(Name, Sort)]) {
        if sorts.is_empty() {
            return;
        }
        self.symbols.iter_mut().for_each(|symbol| symbol.value = symbol.value.substitute_sorts(sorts));
        self.indices.iter_mut().for_each(|index| index.sort = index.sort.substitute(sorts));
        for Declaration { var, domain, definition, .. } in &mut self.declarations {
            for term in domain.iter_mut().flatten().chain(definition).chain([var]) {
                *term = term.substitute_sorts(sorts);
            }
        }
    }

    pub fn add(&mut self, declaration: Declaration) {
        if let Some(name) = declaration.var.as_var() {
            self.symbols.push(Symbol::free(name.clone(), at_outcome(&declaration.var)));
            self.declarations.push(declaration);
        }
    }

    /// With these variables too, behind the names that it has.
    pub(super) fn with(mut self, variables: &[Term]) -> Names {
        let name = |var: &Term| var.free_vars().first().and_then(Term::as_var).cloned();
        self.symbols.splice(..0, variables.iter().filter_map(|var| Some(Symbol::free(name(var)?, var.clone()))));
        self
    }

    /// A name is declared once, except that one letter may be both a sequence and something else.
    pub(super) fn check_free(&self, name: &str, sort: &Sort, at: Run) -> Result<()> {
        let clashes = |symbol: &Symbol| *symbol.name == *name && is_sequence(symbol.value.sort()) == is_sequence(sort);
        if self.symbols.iter().any(clashes)
            || self.index(name).is_some_and(|index| !index.dimension || !is_sequence(sort))
        {
            return Err(at.error(format!("`{name}` is already declared")));
        }
        self.check_room(at)
    }

    pub(super) fn check_room(&self, at: Run) -> Result<()> {
        match self.symbols.len() + self.indices.len() < limits::NAMES {
            true => Ok(()),
            false => Err(limits::past(at.span(), "names", limits::NAMES)),
        }
    }

    /// Brings a bound variable into scope.
    pub(super) fn push_bound(&mut self, name: &str, sort: &Sort) -> Term {
        self.push_bound_on(name, sort, Vec::new())
    }

    /// The same for a function with this domain.
    pub(super) fn push_bound_on(&mut self, name: &str, sort: &Sort, domain: Vec<Option<Term>>) -> Term {
        let name = Name::from(name);
        let var = match self.symbols.iter().any(|symbol| symbol.name == name) {
            true => Term::var(format!("{name}\0b{}", self.symbols.len()), sort.clone()),
            false => Term::var(name.clone(), sort.clone()),
        };
        self.symbols.push(Symbol { name, value: var.clone(), bound: true, domain });
        var
    }

    pub(super) fn index(&self, name: &str) -> Option<&Index> {
        self.indices.iter().find(|index| *index.name == *name)
    }

    /// Whether a finite sort counts coordinates, and is not made of declared sets.
    pub(super) fn is_dimension(&self, sort: &Sort) -> bool {
        match sort {
            Sort::Pair(rows, columns) => self.is_dimension(rows) && self.is_dimension(columns),
            _ => self.indices.iter().filter(|index| index.sort == *sort).all(|index| index.dimension),
        }
    }

    /// The latest symbol of this name, a sequence or not as wished if there is a choice.
    pub(super) fn find(&self, name: &str, sequence: bool) -> Option<&Symbol> {
        let mut named = self.symbols.iter().rev().filter(|symbol| *symbol.name == *name);
        let latest = named.next()?;
        if is_sequence(latest.value.sort()) == sequence {
            return Some(latest);
        }
        named.find(|symbol| is_sequence(symbol.value.sort()) == sequence).or(Some(latest))
    }

    /// The symbol that a letter names with as many of its scripts as possible, and the scripts that are left.
    pub(super) fn resolve<'a>(&self, letter: &str, scripts: Scripts<'a>) -> Option<(&Symbol, Scripts<'a>)> {
        self.resolve_exactly(letter, scripts).or_else(|| {
            let written = EPSILONS.into_iter().find(|epsilon| letter.contains(epsilon))?;
            let mut found =
                EPSILONS.iter().filter_map(|other| self.resolve_exactly(&letter.replace(written, other), scripts));
            found.next().filter(|_| found.next().is_none())
        })
    }

    fn resolve_exactly<'a>(&self, letter: &str, scripts: Scripts<'a>) -> Option<(&Symbol, Scripts<'a>)> {
        let decorated =
            |symbol: &Symbol| symbol.name.strip_prefix(letter).is_some_and(|rest| rest.starts_with(['\'', '_', '^']));
        let choose = |name: &str, left: Scripts<'a>| {
            let component = left.lower.is_some_and(|lower| self.looks_finite(lower));
            self.find(name, left.lower.is_some() && !component).map(|symbol| (symbol, left))
        };
        if scripts.is_empty() || !self.symbols.iter().any(decorated) {
            return choose(letter, scripts);
        }
        let (lower, upper) =
            (scripts.lower.filter(|run| !self.runs(*run)), scripts.upper.filter(|run| !self.runs(*run)));
        let kept = [(lower, upper), (lower, None), (None, upper), (None, None)];
        (0..=scripts.primes).rev().find_map(|primes| {
            kept.into_iter().find_map(|(lower, upper)| {
                let left = Scripts {
                    primes: scripts.primes - primes,
                    lower: scripts.lower.filter(|_| lower.is_none()),
                    upper: scripts.upper.filter(|_| upper.is_none()),
                };
                choose(&spell(letter, Scripts { primes, lower, upper }), left)
            })
        })
    }

    /// Whether a script has a running index in it. Such a script is never part of a name.
    fn runs(&self, script: Run) -> bool {
        let word = script.len() > 1 && script.lexemes().iter().all(|lexeme| lexeme.kind == Kind::Name);
        let running =
            |name: &str| self.find(name, false).is_some_and(|found| found.bound && found.value.sort().is_countable());
        !word && script.lexemes().iter().any(|lexeme| lexeme.kind == Kind::Name && running(&lexeme.text))
    }

    /// The sort of a run that is a name in scope and no more.
    pub(super) fn sort_of(&self, run: Run) -> Option<&Sort> {
        let (letter, scripts) = run.as_name()?;
        self.resolve(letter, scripts).filter(|(_, left)| left.is_empty()).map(|(symbol, _)| symbol.value.sort())
    }

    /// Whether the run starts like an element of a finite set.
    pub(super) fn looks_finite(&self, mut run: Run) -> bool {
        let first = run.take();
        if first.kind() != Kind::Name {
            return matches!(first.kind(), Kind::Command(crate::syntax::Command::Logical(_)));
        }
        let mut sort = run
            .scripts()
            .ok()
            .and_then(|scripts| self.resolve(first.text(), scripts))
            .map(|found| found.0.value.sort());
        while let Some(Sort::Function(_, to)) = sort {
            sort = Some(to);
        }
        sort.is_some_and(Sort::is_finite)
    }

    /// Whether the run could be the name of a new variable: not `x^2`, nor `x_k` for a sequence `x`.
    pub(super) fn can_name(&self, run: Run) -> bool {
        run.as_name().is_some_and(|(letter, scripts)| {
            self.resolve(letter, scripts).is_none_or(|(symbol, left)| {
                let indexed = left.lower.is_some()
                    && symbol.value.sort().as_function().is_some_and(|(from, _)| from.is_countable());
                !indexed && left.upper.is_none_or(|upper| upper.is("*"))
            })
        })
    }

    /// Whether the run could name a variable, and names none yet but perhaps a sequence.
    pub(super) fn is_new(&self, run: Run) -> bool {
        self.can_name(run)
            && self.sort_of(run).is_none_or(is_sequence)
            && name_of(run).is_some_and(|name| self.index(&name).is_none())
    }

    /// The predicate that each further argument of a declared or bound function must meet.
    pub(super) fn domain(&self, function: &Term) -> &[Option<Term>] {
        let (head, given) = applied(function);
        let declared = || Some(&self.declarations.iter().rfind(|declared| declared.var == *head)?.domain);
        self.bound_domain(head).or_else(declared).and_then(|domain| domain.get(given..)).unwrap_or_default()
    }

    fn bound_domain(&self, var: &Term) -> Option<&Vec<Option<Term>>> {
        self.symbols.iter().rfind(|symbol| symbol.bound && symbol.value == *var).map(|symbol| &symbol.domain)
    }

    /// Marks the indices of the bound sequence in `f`, wherever a term applies it. It has no declaration to bound them.
    pub(super) fn with_natural_indices(&self, f: &Term, term: &Term) -> Term {
        let (head, _) = applied(f);
        let Some(domain) = self.bound_domain(head).filter(|domain| domain.iter().any(Option::is_some)) else {
            return term.clone();
        };
        term.rewrite(&mut |term, _| {
            let [g, index] = term.args_of(Op::Apply)? else { return None };
            let (own, given) = applied(g);
            let is_index = own == head && domain.get(given)?.is_some();
            is_index.then(|| self.with_natural_indices(f, g).at(&natural_number(index)))
        })
    }

    /// A variable that this name is defined from, while a bound one of the same name hides it; and the work done.
    pub(super) fn hidden_in(&self, symbol: &Symbol) -> (Option<Name>, usize) {
        let shadows = |symbol: &&Symbol| symbol.value.as_var().is_some_and(|name| name.contains('\0'));
        let hiding: Vec<&Symbol> = self.symbols.iter().filter(shadows).collect();
        if hiding.is_empty() {
            return (None, 0);
        }
        let (mut used, mut work) = (FxHashSet::from_iter([applied(&symbol.value).0.clone()]), self.declarations.len());
        for Declaration { var, definition, .. } in self.declarations.iter().rev() {
            let Some(value) = definition.as_ref().filter(|_| used.contains(var)) else { continue };
            work += value.size() as usize;
            for var in value.free_vars() {
                let sequence = is_sequence(at_outcome(&var).sort());
                let hides =
                    |bound: &&&Symbol| var.as_var() == Some(&bound.name) && is_sequence(bound.value.sort()) == sequence;
                if let Some(bound) = hiding.iter().find(hides) {
                    return (Some(bound.name.clone()), work);
                }
                used.insert(var);
            }
        }
        (None, work)
    }

    pub(super) fn undeclared(&self, letter: &str, scripts: Scripts, at: Run) -> Error {
        let whole = spell(letter, Scripts { upper: scripts.upper.filter(|upper| upper.is("*")), ..scripts });
        let name = if self.find(letter, false).is_some() { &whole } else { letter };
        let hint = match self.symbols.iter().find(|symbol| symbol.name.starts_with(letter) && *symbol.name != *letter) {
            _ if self.find(&whole, false).is_some() => {
                format!("`{whole}` is declared as one name, so its index cannot run; declare a sequence `{letter}`")
            }
            _ if letter == "\\pi" => "the number π is not built in; declare it with `Let`".into(),
            Some(similar) => format!("`{}` is declared; declare this one with `Let`", similar.name),
            None => "declare it with `Let`".into(),
        };
        Error::new(ErrorKind::Undeclared, at.span(), format!("`{name}` is not declared")).hint(hint)
    }
}

/// A variable as formulas use it.
pub(super) fn at_outcome(var: &Term) -> Term {
    match var.sort().as_function() {
        Some((Sort::Outcome, _)) => var.at(&Term::outcome()),
        _ => var.clone(),
    }
}

/// The one spelling of a letter with scripts.
pub(super) fn spell<'a>(letter: &'a str, scripts: Scripts) -> Cow<'a, str> {
    if scripts.is_empty() {
        return letter.into();
    }
    let mut name = letter.to_owned() + &"'".repeat(scripts.primes);
    for (mark, script) in [('_', scripts.lower), ('^', scripts.upper)] {
        let Some(script) = script else { continue };
        let latex = script.latex();
        let symbol = script.len() == 1 && matches!(script.kind(), Kind::Name | Kind::Infinity) && !latex.contains('{');
        name.push(mark);
        name.extend(if symbol || latex.len() == 1 { ["", &latex, ""] } else { ["{", &latex, "}"] });
    }
    name.into()
}

/// The name that a run spells, if it is a letter with scripts.
pub(super) fn name_of(run: Run<'_>) -> Option<Cow<'_, str>> {
    run.as_name().map(|(letter, scripts)| spell(letter, scripts))
}

pub(super) fn expect_name(run: Run<'_>) -> Result<Cow<'_, str>> {
    name_of(run)
        .ok_or_else(|| run.error("expected a name here").hint("a name is one letter, with any accent and scripts"))
}

/// The function at the head of an application, and how many arguments it has been given.
pub(super) fn applied(term: &Term) -> (&Term, usize) {
    match term.args_of(Op::Apply) {
        Some([f, _]) => {
            let (head, given) = applied(f);
            (head, given + 1)
        }
        _ => (term, 0),
    }
}
