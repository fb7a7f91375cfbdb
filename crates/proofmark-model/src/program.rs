//! A claim and an instance, checked to fit and compiled for a machine.

use std::rc::Rc;

use proofmark_term::claim::{Claim, Declaration};
use proofmark_term::{Name, Op, Sort, Term};

use crate::complete::{equations, unrandom};
use crate::machine::code::Slot;
use crate::machine::compile::{Compiler, is_sequence, layers};
use crate::machine::{Domain, Machine, depends_on};
use crate::space::Paths;
use crate::{Assignment, Error, Instance, Space};

/// The machine, and the compiler for terms to run on it. `parameters` are numbers that the domain supplies.
pub fn load<D: Domain>(
    declarations: &[Declaration],
    instance: &Instance,
    parameters: &[Name],
    domain: D,
) -> Result<(Machine<D>, Compiler), Error> {
    let mut compiler = Compiler::default();
    (compiler.sizes, compiler.declarations) = (instance.sizes.clone(), declarations.to_vec());
    compiler.parameters = parameters.iter().cloned().zip(0..).collect();
    compiler.single_path = instance.space.paths() == 1;
    compiler.hides_a_draw = instance.space.hides_last;
    let mut slots: Vec<Slot> = Vec::new();
    for declared in declarations {
        if compiler.place(&declared.var) != Some(slots.len()) {
            return Err(Error("two variables have the same name".into()));
        }
        let given = instance.values.iter().find(|given| given.is_for(&declared.var));
        slots.push(match (given, &declared.definition) {
            (Some(given), _) => compiler.slot(declared.var.sort(), &given.first, given.value.as_ref(), true),
            (None, definition) => compiler.slot(declared.var.sort(), &[], definition.as_ref(), false),
        });
    }
    for place in 0..slots.len() {
        // Of the sequences on a cycle, those with no first terms are written out wherever they are read.
        let own = &slots[place];
        let starts = !own.first.is_empty() || own.uses.contains(&place);
        slots[place].recursive = starts && layers(declarations[place].var.sort()).1 && depends_on(&slots, place, place);
    }
    let paths = Rc::new(Paths::new(&instance.space)?);
    Ok((Machine::new(domain, slots.into_iter().map(Rc::new).collect(), paths), compiler))
}

/// Checks the sort of every value, and gives the sizes with those that the values show.
pub fn sizes(declarations: &[Declaration], instance: &Instance) -> Result<Vec<(Name, u32)>, Error> {
    let sweeps = instance.sweeps.iter().map(|(name, values)| (name, values.iter().collect::<Vec<_>>(), false));
    let values = instance.values.iter().flat_map(|given| {
        [(&given.name, given.first.iter().collect(), true), (&given.name, given.value.iter().collect(), false)]
    });
    let mut sizes = instance.sizes.clone();
    for (name, terms, listed) in sweeps.chain(values) {
        for term in terms {
            let named = declarations
                .iter()
                .filter(|own| own.definition.is_none())
                .map(|own| &own.var)
                .filter(|var| var.as_var() == Some(name));
            let var = named.max_by_key(|var| is_sequence(var) == (listed || is_sequence(term)));
            let var = var.ok_or_else(|| Error(format!("the claim has no variable `{name}` to give a value to")))?;
            let (random, sequence, entry) = layers(var.sort());
            let (wanted, found) = (if listed { entry } else { unrandom(var.sort()) }, unrandom(term.sort()));
            let is_random = found != term.sort() || term.mentions(&Term::outcome());
            if listed && !sequence || is_random && !random || !fits(found, wanted, &mut sizes) {
                return Err(Error(format!("the value of `{name}` does not have the sort that the claim declares")));
            }
        }
    }
    if sizes.iter().any(|(_, size)| *size == 0) {
        return Err(Error("a finite set or a dimension has size 0".into()));
    }
    Ok(sizes)
}

/// The instance with the sizes that its values show, and the values that the hypotheses determine.
pub fn completed(claim: &Claim, instance: &Instance) -> Result<Instance, Error> {
    let mut instance = Instance { sizes: sizes(&claim.declarations, instance)?, ..instance.clone() };
    for (name, values) in instance.sweeps.clone() {
        instance = instance.bind(
            name.clone(),
            values.first().ok_or_else(|| Error(format!("`{name}` is swept over no values")))?.clone(),
        );
    }
    let mut equations = equations(claim);
    for var in claim.variables().rev() {
        let Some(name) = var.as_var() else { continue };
        let given =
            instance.values.iter().position(|given| given.is_for(var)).map(|place| instance.values.remove(place));
        let mut given = given.unwrap_or(Assignment { name: name.clone(), first: Vec::new(), value: None });
        if given.value.is_none() {
            let mut listed = Vec::new();
            equations.retain(|clause| {
                let Some([left, right]) = clause.body.args_of(Op::Eq) else { return true };
                // Only a variable that stands alone on one side is taken, or one with first terms to run from.
                let alone = [left, right].iter().any(|side| crate::machine::compile::spine(side).0 == var);
                let Some(solution) = clause.solve(left, right, var).filter(|_| alone || !given.first.is_empty()) else {
                    return true;
                };
                match solution.only {
                    Some(place) => listed.push((place, solution.value)),
                    None if given.value.is_none() => given.value = Some(solution.value),
                    None => return true,
                }
                false
            });
            while let Some((_, term)) = listed.iter().find(|(place, _)| *place == given.first.len()) {
                given.first.push(term.clone());
            }
        }
        given.value = given.value.or_else(|| built_in(var));
        instance.values.extend(Some(given).filter(|given| given.value.is_some() || !given.first.is_empty()));
    }
    Ok(instance)
}

/// The space's own filtration or noise, for a variable that stands for it.
fn built_in(var: &Term) -> Option<Term> {
    let filtration = Space::filtration();
    let noise = Term::var("#noise", Space::noise().sort().clone());
    (var.sort() == filtration.sort()).then_some(filtration).or((*var == Space::noise()).then_some(noise))
}

/// Whether a value of the first sort is one of the second, given the sizes; those that this shows are added.
pub fn fits(found: &Sort, wanted: &Sort, sizes: &mut Vec<(Name, u32)>) -> bool {
    let size = |sort: &Sort, sizes: &[(Name, u32)]| match sort {
        Sort::Fin(size) => Some(*size),
        Sort::Index(name) => sizes.iter().rfind(|(own, _)| own == name).map(|(_, size)| *size),
        _ => None,
    };
    match (found, wanted) {
        (Sort::Function(a, b), Sort::Function(c, d)) => fits(a, c, sizes) && fits(c, a, sizes) && fits(b, d, sizes),
        (Sort::Pair(a, b), Sort::Pair(c, d)) => fits(a, c, sizes) && fits(b, d, sizes),
        _ if found.fits(wanted) => true,
        _ => match (size(found, sizes), size(wanted, sizes), wanted) {
            (Some(size), None, Sort::Index(name)) => {
                sizes.push((name.clone(), size));
                true
            }
            (found, wanted, _) => found.is_some() && found == wanted,
        },
    }
}
