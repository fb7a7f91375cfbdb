//! Reads the values that a lemma crate gives to the names of a claim.

use std::fmt;
use std::ops::RangeInclusive;

use proofmark_model::{Instance, Space};
use proofmark_read::Scope;
use proofmark_term::claim::{Claim, Declaration};
use proofmark_term::{Name, Sort, Term};

use crate::statement::specialise;
use crate::{Result, one_line};

pub struct Bindings {
    text: String,
    pub sweeps: Vec<(String, RangeInclusive<i64>)>,
    pub space: Space,
}

impl Bindings {
    pub fn new(text: &str) -> Bindings {
        Bindings { text: text.into(), sweeps: Vec::new(), space: Space::default() }
    }

    /// The two sides of each `$left := right$`.
    fn equations(&self) -> Result<Vec<(&str, &str)>> {
        let count = self.text.matches('$').count();
        if !count.is_multiple_of(2) || count != 2 * self.text.matches(":=").count() {
            return Err("each binding is written by itself as `$name := value$`".into());
        }
        let formulas = self.text.split('$').skip(1).step_by(2);
        let sides = formulas.map(|formula| formula.split_once(":=").ok_or_else(|| format!("`{formula}` has no `:=`")));
        Ok(sides.map(|sides| sides.map(|(left, right)| (left.trim(), right.trim()))).collect::<Result<_, _>>()?)
    }

    /// The claim, with those `for all` variables of its steps that are given a value declared in its place; the values
    /// for the evaluator; and the names in which further terms are read.
    pub fn read(&self, claim: &Claim) -> Result<(Claim, Instance, Scope)> {
        let mut equations = self.equations()?;
        let named = equations.iter().map(|(left, _)| *left).chain(self.sweeps.iter().map(|(name, _)| name.as_str()));
        let claim = declare_bound(claim, &named.collect::<Vec<_>>());
        let mut instance = Instance::default().on(self.space.clone());
        let is_sort = |left: &str| claim.index_sorts.iter().any(|sort| **sort == *left.trim_matches('|'));
        for (left, right) in equations.extract_if(.., |(left, _)| is_sort(left)) {
            let size = right.parse().ok().filter(|size| *size > 0);
            instance = instance.size(left.trim_matches('|'), size.ok_or(format!("`{left}` needs a positive integer"))?);
        }
        let mut scope = Scope::of(&claim, &instance.sorts());
        if self.space.paths() > 1 {
            scope.declare(&Space::noise());
        }
        let mut starts: Vec<(Name, Vec<Term>)> = Vec::new();
        for (left, right) in equations {
            let unreadable = |error| format!("cannot read `{left} := {right}`: {error}");
            let Some((name, index)) = first_term(&claim, left) else {
                let binding = scope.binding(&format!("{left} := {right}")).map_err(unreadable)?;
                instance = instance.bind(binding.name, binding.value);
                continue;
            };
            // Read as a constant sequence, so that the value is fitted to the sort of the terms.
            let constant = scope.binding(&format!("{name}(\\iota) := {right}")).map_err(unreadable)?;
            let known = starts.iter().position(|(known, _)| *known == name).unwrap_or_else(|| {
                starts.push((name, Vec::new()));
                starts.len() - 1
            });
            if starts[known].1.len() != index {
                return Err(format!("`{left}` is out of order: the first terms of a sequence are given from 0").into());
            }
            starts[known].1.push(constant.value.at(&Term::int(0)));
        }
        instance = starts.into_iter().fold(instance, |all, (name, first)| all.start(name, first));
        for (name, values) in &self.sweeps {
            instance = instance.sweep(name.as_str(), values.clone().map(Term::int).collect());
        }
        Ok((claim, instance, scope))
    }
}

fn declare_bound(claim: &Claim, names: &[&str]) -> Claim {
    let mut claim = claim.clone();
    let known = claim.declarations.len();
    let declarations = &mut claim.declarations;
    for step in claim.conclusions.iter_mut().flat_map(|conclusion| &mut conclusion.steps) {
        step.term = specialise(&step.term, &mut |var| {
            var.as_var().filter(|name| names.contains(&&***name))?;
            match declarations.iter().position(|declared| declared.var.as_var() == var.as_var()) {
                Some(index) if index < known || declarations[index].var != *var => return None,
                Some(_) => {}
                None => {
                    let (var, span) = (var.clone(), step.span);
                    declarations.push(Declaration { var, domain: Vec::new(), definition: None, span });
                }
            }
            Some(var.clone())
        });
    }
    claim
}

/// The sequence and the index of `x_0`, `x_{12}` or `x(0)`, unless that is a name of its own.
fn first_term(claim: &Claim, left: &str) -> Option<(Name, usize)> {
    let find = |name: &str| claim.variables().find(|var| var.as_var().is_some_and(|known| **known == *name));
    let (name, index) = left.strip_suffix(')').map_or(left.rsplit_once('_'), |call| call.rsplit_once('('))?;
    let var = find(name).filter(|_| find(left).is_none())?;
    let (from, _) = path_sort(var.sort()).as_function()?;
    (*from == Sort::Int).then_some((var.as_var()?.clone(), index.trim_matches(['{', '}']).parse().ok()?))
}

/// The sort of a variable at one outcome.
pub fn path_sort(sort: &Sort) -> &Sort {
    sort.as_function().filter(|(from, _)| **from == Sort::Outcome).map_or(sort, |(_, to)| to)
}

impl fmt::Display for Bindings {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let sweeps = self.sweeps.iter().map(|(name, all)| format!("${name}$ from {} to {}", all.start(), all.end()));
        let paths = self.space.paths();
        let tree = (paths > 1).then(|| format!("on all {paths} paths of the draws $\\xi_n$"));
        let text = Some(one_line(&self.text)).filter(|text| !text.is_empty());
        f.write_str(&text.into_iter().chain(sweeps).chain(tree).collect::<Vec<_>>().join(", "))
    }
}
