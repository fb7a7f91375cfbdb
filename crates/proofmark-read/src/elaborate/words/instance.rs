//! A meaning with its sets filled in.

use std::sync::{Arc, PoisonError};

use proofmark_term::claim::Declaration;
use proofmark_term::{Name, Op, Sort, Term};

use super::definition::{Meaning, members};
use crate::elaborate::form::Form;
use crate::elaborate::names::Index;
use crate::elaborate::{Elaborator, Names, Run, is_random, of_outcome};
use crate::error::Result;
use crate::grammar::{Forest, Node};

/// What the sets of a meaning are.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Filling {
    /// The sort of the members of each set, finite set and dimension.
    pub sorts: Vec<(Name, Sort)>,
    /// The sets that are only a part of their sort.
    pub parts: Vec<Name>,
}

/// Its variables have names that no claim can spell.
pub(super) struct Instance {
    /// One for each slot.
    pub variables: Vec<Term>,
    /// A predicate for each of the filling's parts.
    pub parts: Vec<Term>,
    /// What the declarations ask.
    pub conditions: Vec<Term>,
    /// The statements after "if", or else the one value.
    pub body: Vec<Term>,
    /// Each is what some writers take for granted.
    pub conventions: Vec<Vec<Term>>,
}

impl Filling {
    pub fn sort(&self, name: &Name) -> Option<&Sort> {
        self.sorts.iter().find(|(own, _)| own == name).map(|(_, sort)| sort)
    }

    pub fn fill(&mut self, name: &Name, sort: &Sort) {
        if self.sort(name).is_none() {
            self.sorts.push((name.clone(), sort.clone()));
        }
    }
}

impl Meaning {
    /// The set whose stand-in this is.
    fn set_of(&self, sort: &Sort) -> Option<usize> {
        let Some(Sort::Index(name)) = sort.index() else { return None };
        self.sets.iter().position(|(set, _)| set == name)
    }

    /// Fills in the sets that are still open, so that `pattern` comes to be `sort` if it can.
    pub(super) fn learn(&self, pattern: &Sort, sort: &Sort, filling: &mut Filling) {
        if let Some((name, members)) = self.set_of(pattern).map(|at| &self.sets[at]) {
            if members.admit(sort) {
                filling.fill(name, sort);
            }
            return;
        }
        let is_finite_set = |name: &Name| self.indices.iter().any(|it| it.name == *name && !it.dimension);
        match (pattern, sort) {
            // A table is no vector, since its norm is another.
            (Sort::Index(name), _) if sort.is_finite() && (sort.as_pair().is_none() || is_finite_set(name)) => {
                filling.fill(name, sort);
            }
            (Sort::Function(from, to), Sort::Function(own_from, own_to)) => {
                self.learn(from, own_from, filling);
                // A function of two arguments is not one of the first alone.
                if self.set_of(to).is_none() || own_to.is_euclidean() || own_to.as_function().is_none() {
                    self.learn(to, &own_to.widen(), filling);
                }
            }
            (Sort::Pair(first, second), Sort::Pair(own_first, own_second)) => {
                self.learn(first, own_first, filling);
                self.learn(second, own_second, filling);
            }
            _ => {}
        }
    }

    /// What a sort with stand-ins has come to be, if all its sets are filled in.
    pub(super) fn filled(&self, pattern: &Sort, filling: &Filling) -> Option<Sort> {
        Some(match pattern {
            _ if let Some(at) = self.set_of(pattern) => filling.sort(&self.sets[at].0)?.clone(),
            Sort::Index(name) => filling.sort(name)?.clone(),
            Sort::Function(from, to) => Sort::function(self.filled(from, filling)?, self.filled(to, filling)?),
            Sort::Pair(first, second) => Sort::pair(self.filled(first, filling)?, self.filled(second, filling)?),
            _ => pattern.clone(),
        })
    }

    pub(super) fn stand_ins(&self) -> Filling {
        let sets = self.sets.iter().map(|(name, members)| (name.clone(), members.stand_in(name)));
        let indices = self.indices.iter().map(|index| (index.name.clone(), index.sort.clone()));
        Filling { sorts: sets.chain(indices).collect(), parts: Vec::new() }
    }

    /// Whether the terms of a use tell all the sets, so that none is left free in what it says.
    pub(super) fn fills_itself(&self) -> bool {
        let mut filling = Filling::default();
        (0..self.head.slots.len()).for_each(|slot| self.learn(&self.sort(slot), &self.sort(slot), &mut filling));
        self.sets.iter().all(|(name, _)| filling.sort(name).is_some() || self.is_domain(name))
            && self.indices.iter().all(|index| filling.sort(&index.name).is_some())
    }

    pub(super) fn is_domain(&self, set: &Name) -> bool {
        (0..self.head.slots.len()).any(|slot| self.domains(slot).contains(&Some(set)))
    }

    /// For each argument of a slot's function, the set that it is from, if that is one of the open ones.
    pub(super) fn domains(&self, slot: usize) -> Vec<Option<&Name>> {
        let set = |domain: &Option<Term>| {
            let body = domain.as_ref()?.body();
            let name = body.args_of(Op::Apply)?[0].as_var()?;
            self.sets.iter().map(|(set, _)| set).find(|set| *set == name)
        };
        self.parameter(slot).domain.iter().skip(self.is_random(slot).into()).map(set).collect()
    }

    pub(super) fn instance(&self, filling: &Filling) -> Result<Arc<Instance>> {
        let mut known = self.instances.lock().unwrap_or_else(PoisonError::into_inner);
        if !known.iter().any(|(own, _)| own == filling) {
            known.push((filling.clone(), self.read_with(filling).map(Arc::new)));
        }
        known.iter().find(|(own, _)| own == filling).expect("an instance").1.clone()
    }

    fn read_with(&self, filling: &Filling) -> Result<Instance> {
        let mut this = Elaborator::new(Names::default(), &|_| None);
        (this.is_instance, this.is_generic) = (true, !self.sets.is_empty());
        let mut parts = Vec::new();
        for (name, members) in &self.sets {
            let sort = filling.sort(name).cloned().unwrap_or_else(|| members.stand_in(name));
            if filling.parts.contains(name) {
                let var = Term::var(name.clone(), Sort::function(sort, Sort::Bool));
                parts.push(var.clone());
                this.names.add(Declaration { var, domain: Vec::new(), definition: None, span: Default::default() });
            } else {
                this.names.indices.push(Index { name: name.clone(), sort, dimension: false });
            }
        }
        parts.sort_by_key(|var| filling.parts.iter().position(|name| var.as_var() == Some(name)));
        let filled = |index: &Index| Some(Index { sort: filling.sort(&index.name)?.clone(), ..index.clone() });
        this.names.indices.extend(self.indices.iter().filter_map(filled));
        this.names.closed = true;
        let (mut conditions, mut conventions, mut body) = (Vec::new(), Vec::new(), Vec::new());
        for (at, sentence) in self.sentences.iter().enumerate() {
            let forest = Forest::parse("defining", Run::new(&self.lexemes, sentence.clone()))?;
            match Form::likeliest(forest.root())?.meaning {
                meaning if members(meaning).is_some() => {}
                "convention" => conventions.push(this.premise(forest.root())?),
                _ if at + 1 < self.sentences.len() => conditions.extend(this.premise(forest.root())?),
                _ => body = this.premise(forest.root())?,
            }
        }
        // That a name is random or a filtration is a matter of its sort.
        let is_of_sort = |term: &Term| match super::super::hiding::core(term).as_op() {
            Some((Op::Measurable, [algebra, _])) => algebra.args_of(Op::Events).is_some(),
            found => matches!(found, Some((Op::Filtration, _))),
        };
        conditions.retain(|term| !is_of_sort(term));
        let declared = |name: &Name| this.names.declarations.iter().find(|it| it.var.as_var() == Some(name));
        let variables: Vec<Term> =
            self.head.slots.iter().filter_map(|(_, name)| Some(declared(name)?.var.clone())).collect();
        let hidden = |var: &Term| Term::var(format!("{}\0defined", var.as_var().expect("a name")), var.sort().clone());
        let renaming: Vec<_> = variables.iter().chain(&parts).map(|var| (var.clone(), hidden(var))).collect();
        let close = |terms: &Vec<Term>| -> Vec<Term> { terms.iter().map(|term| term.substitute(&renaming)).collect() };
        Ok(Instance {
            variables: close(&variables),
            parts: close(&parts),
            conditions: close(&conditions),
            body: close(&body),
            conventions: conventions.iter().map(close).collect(),
        })
    }
}

impl Elaborator<'_> {
    /// What a sentence of a definition states, or the value that it gives. It may have only one reading.
    pub(super) fn premise(&mut self, sentence: Node) -> Result<Vec<Term>> {
        let read = |this: &mut Self| {
            let form = this.form(sentence)?;
            let steps = match (form.get("declarations"), form.get("body"), form.text("value")) {
                (Some(declarations), ..) => this.declarations(declarations, None)?,
                (_, Some(body), _) => this.sentence(body)?.steps,
                (.., Some(value)) => return Ok(vec![this.term(value)?]),
                _ => Vec::new(),
            };
            Ok(steps.into_iter().map(|step| step.term).collect())
        };
        let said = self.settle(sentence.run(), read, Vec::clone)?;
        self.names.constants = self.names.declarations.iter().map(|declared| declared.var.clone()).collect();
        if let Some(defined) = self.names.declarations.iter().find(|it| it.definition.is_some()) {
            let error = crate::Error::unsupported(defined.span, "a definition has no abbreviations of its own");
            return Err(error.hint("write the value out, or give it a definition of its own"));
        }
        self.doubts.first().map_or(Ok(said), |(doubt, _)| Err(doubt.error()))
    }
}

impl Instance {
    /// One of its terms, with these values for its variables and these predicates for its parts.
    pub fn with(&self, term: &Term, values: &[Term], parts: &[Term]) -> Term {
        let parts: Vec<(Term, Term)> = self.parts.iter().cloned().zip(parts.iter().cloned()).collect();
        let value = |(var, value): (&Term, &Term)| match is_random(&super::super::names::at_outcome(var)) {
            true => (var.clone(), of_outcome(value)),
            false => (var.clone(), value.clone()),
        };
        flattened(&term.substitute(&parts))
            .substitute(&self.variables.iter().zip(values).map(value).collect::<Vec<_>>())
    }
}

/// With no "and" straight inside another.
fn flattened(term: &Term) -> Term {
    term.rewrite(&mut |term, _| {
        term.args_of(Op::And)?;
        Some(Term::op(Op::And, term.conjuncts().into_iter().map(flattened).collect::<Vec<_>>()))
    })
}
