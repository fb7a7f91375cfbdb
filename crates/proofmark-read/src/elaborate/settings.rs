//! Settings: what one adds, and how a callout takes them in.

use std::sync::Arc;

use proofmark_term::Term;
use proofmark_term::claim::{Declaration, Span, Statement};

use super::names::{Index, Names};
use super::{Elaborator, is_sequence};
use crate::error::Result;
use crate::{Error, limits};

/// What a setting adds to those that it includes.
pub(crate) struct Context {
    pub name: String,
    /// Each once, and after those that it includes itself.
    included: Vec<Arc<Context>>,
    declarations: Vec<Declaration>,
    indices: Vec<Index>,
    constants: Vec<Term>,
    merely_random: Vec<Term>,
    hypotheses: Vec<Statement>,
}

impl Context {
    pub(super) fn of(
        name: &str,
        included: Vec<Arc<Context>>,
        names: &Names,
        inherited: &Names,
        hypotheses: &[Statement],
    ) -> Context {
        Context {
            name: name.to_owned(),
            included,
            declarations: names.declarations[inherited.declarations.len()..].to_vec(),
            indices: names.indices[inherited.indices.len()..].to_vec(),
            constants: names.constants[inherited.constants.len()..].to_vec(),
            merely_random: names.merely_random[inherited.merely_random.len()..].to_vec(),
            hypotheses: hypotheses.to_vec(),
        }
    }
}

impl Elaborator<'_> {
    pub(super) fn include(
        &mut self,
        settings: &[(Arc<Context>, Span)],
        hypotheses: &mut Vec<Statement>,
    ) -> Result<Vec<Arc<Context>>> {
        let mut included: Vec<Arc<Context>> = Vec::new();
        for (named, span) in settings {
            for setting in named.included.iter().chain([named]) {
                if included.iter().any(|other| Arc::ptr_eq(other, setting)) {
                    continue;
                }
                let clash = |name: &str| {
                    Error::syntax(*span, format!("the setting `{}` declares `{name}` a second time", setting.name))
                };
                for index in &setting.indices {
                    match self.names.index(&index.name) {
                        Some(known) if known.dimension && index.dimension => {}
                        None if self
                            .names
                            .find(&index.name, false)
                            .is_none_or(|symbol| is_sequence(symbol.value.sort())) =>
                        {
                            self.names.indices.push(index.clone())
                        }
                        _ => return Err(clash(&index.name)),
                    }
                }
                for declared in &setting.declarations {
                    let sequence = is_sequence(super::names::at_outcome(&declared.var).sort());
                    let name = declared.var.as_var().map_or("", |name| name);
                    let sized = self.names.index(name).is_some()
                        && !sequence
                        && !setting.indices.iter().any(|index| *index.name == *name);
                    if sized
                        || self
                            .names
                            .find(name, sequence)
                            .is_some_and(|other| is_sequence(other.value.sort()) == sequence)
                    {
                        return Err(clash(name));
                    }
                    self.names.add(declared.clone());
                }
                self.names.constants.extend_from_slice(&setting.constants);
                self.names.merely_random.extend_from_slice(&setting.merely_random);
                hypotheses.extend(setting.hypotheses.iter().cloned());
                self.symbols += setting.declarations.len();
                self.symbols += setting.hypotheses.iter().map(|it| it.term.size() as usize).sum::<usize>();
                included.push(setting.clone());
                if included.len() > limits::NESTING || self.names.symbols.len() > limits::NAMES {
                    return Err(limits::past(*span, "settings in one claim", limits::NESTING));
                } else if hypotheses.len() > limits::SHARED_HYPOTHESES {
                    return Err(limits::past(*span, "hypotheses from settings", limits::SHARED_HYPOTHESES)
                        .hint("split the setting, and include the parts that this claim needs"));
                }
            }
        }
        self.names.settled = self.names.declarations.len();
        Ok(included)
    }
}
