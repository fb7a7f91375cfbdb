//! The values `x_n := …` that citations, counterexamples and instances give to variables.

use proofmark_term::proof::{Binding, Example};
use proofmark_term::{Name, Sort, Term};

use super::define::{equation, head, script_names};
use super::names::{Names, Symbol, name_of};
use super::sets::ANY_FINITE;
use super::{Elaborator, Run, describe, mixed};
use crate::error::Result;
use crate::syntax::Kind;
use crate::syntax::Scripts;

impl Elaborator<'_> {
    /// `left := right` for a variable of the `target`, which is given too if it is found there.
    pub(super) fn binding(
        &mut self,
        left: Run,
        right: Run,
        target: Option<&Names>,
    ) -> Result<(Binding, Option<Symbol>)> {
        let head = head(left)?;
        let found = target.and_then(|target| {
            let (symbol, scripts) = target.resolve(head.letter, head.scripts)?;
            let function = !head.listed.is_empty() && symbol.value.sort().as_function().is_none();
            Some((if function { target.find(&symbol.name, true)? } else { symbol }, scripts))
                .filter(|(_, left)| left.primes == 0)
        });
        let (name, parameters) = match found {
            Some((symbol, scripts)) => {
                let scripts = [scripts.lower, scripts.upper]
                    .into_iter()
                    .flatten()
                    .flat_map(script_names)
                    .map(|name| (name, true));
                (symbol.name.to_string(), scripts.chain(head.listed.iter().map(|name| (*name, false))).collect())
            }
            None => self.parameters(&head, right, &[])?,
        };
        let expected = found.map(|(symbol, _)| symbol.value.sort());
        let (value, _) = self.function_from(&parameters, right, &[], expected)?;
        Ok((
            Binding { name: name.into(), value, span: left.through(right).span() },
            found.map(|(symbol, _)| symbol.clone()),
        ))
    }

    /// A value for one of the names in scope, or for one of `others`.
    pub(super) fn own_binding(&mut self, run: Run, others: &[Term]) -> Result<Binding> {
        let (left, right) = equation(run)?;
        let target = self.names.clone().with(others);
        self.exact_binding(left, right, &target).map(|(binding, _)| binding)
    }

    fn exact_binding(&mut self, left: Run, right: Run, target: &Names) -> Result<(Binding, Symbol)> {
        let (binding, symbol) = self.binding(left, right, Some(target))?;
        let symbol = symbol.ok_or_else(|| {
            target
                .undeclared(&binding.name, Scripts::default(), left)
                .hint("only the claim's own variables take values")
        })?;
        if target
            .declarations
            .iter()
            .any(|declared| declared.definition.is_some() && super::names::at_outcome(&declared.var) == symbol.value)
        {
            return Err(left.error(format!("`{}` is defined, and takes no other value", symbol.name)));
        }
        if !binding.value.sort().fits(symbol.value.sort()) {
            let message = format!(
                "`{}` is {}, but this is {}",
                symbol.name,
                describe(symbol.value.sort()),
                describe(binding.value.sort())
            );
            return Err(mixed(right.span(), message));
        }
        Ok((binding, symbol))
    }

    /// `3` or `\{1, 2, 3\}`.
    pub(super) fn finite_sort(&mut self, run: Run) -> Result<Sort> {
        let sort =
            if run.kind() == Kind::Number { self.dimension(run)? } else { self.set(run, Some(&ANY_FINITE))?.sort() };
        if sort.is_finite() { Ok(sort) } else { Err(run.error("expected a size, or a set like `\\{1, 2, 3\\}`")) }
    }

    /// A list of values for dimensions, sets and variables. Afterwards each bound name stands for its value.
    pub(super) fn example(&mut self, run: Run, others: &[Term]) -> Result<Example> {
        let equations: Vec<(Run, Run)> = run.items().map(equation).collect::<Result<_>>()?;
        let mut sorts: Vec<(Name, Sort)> = Vec::new();
        let is_index = |names: &Names, left: Run| {
            name_of(left).and_then(|name| names.index(&name).map(|index| index.name.clone()))
        };
        for (left, right) in &equations {
            if let Some(name) = is_index(&self.names, *left) {
                if sorts.iter().any(|(other, _)| *other == name) {
                    return Err(left.error(format!("`{name}` has two values")));
                }
                sorts.push((name, self.finite_sort(*right)?));
            }
        }
        self.names.substitute(&sorts);
        let others: Vec<Term> = others.iter().map(|var| var.substitute_sorts(&sorts)).collect();
        let (target, mut bindings, mut given) = (self.names.clone().with(&others), Vec::new(), Vec::new());
        for (left, right) in equations.into_iter().filter(|(left, _)| is_index(&target, *left).is_none()) {
            let (binding, symbol) = self.exact_binding(left, right, &target)?;
            if given.contains(&symbol.value) {
                return Err(left.error(format!("`{}` has two values", symbol.name)));
            }
            self.names.symbols.retain(|other| other.value != symbol.value || other.name != symbol.name);
            self.names.symbols.push(Symbol { value: binding.value.clone(), ..symbol.clone() });
            given.push(symbol.value);
            bindings.push(binding);
        }
        Ok(Example { sorts, bindings, justification: Default::default(), span: run.span() })
    }
}
