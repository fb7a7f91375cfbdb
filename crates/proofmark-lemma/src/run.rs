//! What checks, values, tables and figures are made from: the book's claims and a seed.

use std::collections::BTreeMap;
use std::sync::Arc;

use proofmark_term::claim::Claim;

use crate::bindings::Bindings;
use crate::{Instance, Result, Slider};

#[derive(Clone)]
pub struct Run {
    claims: Arc<BTreeMap<String, Arc<Claim>>>,
    seed: u64,
    sliders: Vec<(String, f64)>,
}

impl Run {
    pub fn new(claims: impl IntoIterator<Item = Arc<Claim>>, seed: u64) -> Run {
        let claims = claims.into_iter().map(|claim| (claim.name.clone(), claim)).collect();
        Run { claims: Arc::new(claims), seed, sliders: Vec::new() }
    }

    /// A run on the claims of one Markdown text, as for a test.
    pub fn of_page(text: &str, seed: u64) -> Run {
        let entries = proofmark_read::read(text).entries;
        Run::new(entries.into_iter().filter_map(|entry| entry.claim.ok()), seed)
    }

    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// A claim of the book with these values, to read its terms from. Only the variables that are read need a value.
    pub fn instance(&self, claim: &str, bindings: &str) -> Result<Instance> {
        Instance::partial(self.claim(claim)?, &Bindings::new(bindings))
    }

    /// Where one of this figure's sliders stands.
    pub fn slider(&self, name: &str) -> Result<f64> {
        let slider = self.sliders.iter().find(|(known, _)| known == name);
        Ok(slider.ok_or_else(|| format!("the figure has no slider `{name}`"))?.1)
    }

    pub(crate) fn claim(&self, name: &str) -> Result<&Claim> {
        Ok(self.claims.get(name).ok_or_else(|| format!("the book has no readable claim `{name}`"))?)
    }

    pub(crate) fn with_sliders(&self, sliders: &[Slider], positions: &[f64]) -> Run {
        let place = |(index, slider): (usize, &Slider)| {
            (slider.name.clone(), positions.get(index).unwrap_or(&slider.default).max(slider.min).min(slider.max))
        };
        Run { sliders: sliders.iter().enumerate().map(place).collect(), ..self.clone() }
    }
}
