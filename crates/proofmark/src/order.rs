//! Puts claims in an order in which every citation points backwards.

use std::collections::{HashMap, VecDeque};

use proofmark_term::claim::Claim;
use proofmark_term::proof::{Action, Citation, Justification, Move};

/// The citations of other claims: all but those of the claim's own labelled lines.
pub fn citations(claim: &Claim) -> Vec<&Citation> {
    let mut found = Found::default();
    claim.conclusions.iter().for_each(|conclusion| found.justification(&conclusion.justification));
    claim.counterexample.iter().for_each(|example| found.justification(&example.justification));
    found.citations.retain(|citation| !found.labels.contains(&&citation.name));
    found.citations
}

#[derive(Default)]
struct Found<'a> {
    citations: Vec<&'a Citation>,
    labels: Vec<&'a String>,
}

impl<'a> Found<'a> {
    fn justification(&mut self, justification: &'a Justification) {
        self.citations.extend(&justification.citations);
        self.proof(&justification.proof);
    }

    fn proof(&mut self, proof: &'a [Move]) {
        for line in proof {
            self.labels.extend(&line.label);
            match &line.action {
                Action::Have(conclusion) => self.justification(&conclusion.justification),
                Action::Obtain(_, _, justification) => self.justification(justification),
                Action::Apply(citation) => self.citations.push(citation),
                Action::Cases(cases) => cases.iter().for_each(|(_, proof)| self.proof(proof)),
                _ => {}
            }
        }
    }
}

#[derive(Debug, PartialEq, Eq)]
pub enum Placed {
    One(usize),
    /// Each cites the next, and the last cites the first.
    Cycle(Vec<usize>),
}

/// Orders the claims `0..cites.len()`, which `files` lists file by file. A claim finds earlier ones of its file by
/// itself, so each file keeps its own order as far as the citations allow.
pub fn order(mut files: Vec<VecDeque<usize>>, cites: &[Vec<usize>]) -> Vec<Placed> {
    let mut placed = vec![false; cites.len()];
    let mut order = Vec::new();
    let wanted = |claim: usize, placed: &[bool]| cites[claim].iter().copied().find(|cited| !placed[*cited]);
    loop {
        let before = order.len();
        for file in &mut files {
            while let Some(claim) = file.pop_front_if(|claim| placed[*claim] || wanted(*claim, &placed).is_none()) {
                order.extend((!placed[claim]).then_some(Placed::One(claim)));
                placed[claim] = true;
            }
        }
        files.retain(|file| !file.is_empty());
        let Some(first) = files.first() else { return order };
        if order.len() > before {
            continue;
        }
        // Every file waits. One that waits for a later claim of its own has to give up its order in any case.
        let waits_for_itself = |file: &&VecDeque<usize>| {
            cites[file[0]].iter().any(|cited| !placed[*cited] && file.binary_search(cited).is_ok())
        };
        let mut path = vec![files.iter().find(waits_for_itself).unwrap_or(first)[0]];
        let mut depth = HashMap::from([(path[0], 0)]);
        while let Some(&claim) = path.last() {
            let finished = match wanted(claim, &placed) {
                None => path.len() - 1,
                Some(cited) if depth.contains_key(&cited) => depth[&cited],
                Some(cited) => {
                    depth.insert(cited, path.len());
                    path.push(cited);
                    continue;
                }
            };
            let is_cycle = wanted(claim, &placed).is_some();
            let claims = path.split_off(finished);
            claims.iter().for_each(|claim| placed[*claim] = true);
            order.push(if is_cycle { Placed::Cycle(claims) } else { Placed::One(claim) });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Placed::{Cycle, One};
    use super::*;

    #[test]
    fn a_cited_claim_still_follows_the_earlier_claims_of_its_file() {
        let cites = [vec![], vec![3], vec![], vec![]];
        assert_eq!(order(vec![[0, 1].into(), [2, 3].into()], &cites), [One(0), One(2), One(3), One(1)]);
    }

    #[test]
    fn a_later_claim_of_the_same_file_moves_forward() {
        assert_eq!(order(vec![[0, 1, 2].into()], &[vec![2], vec![], vec![]]), [One(2), One(0), One(1)]);
    }

    #[test]
    fn a_cycle_leaves_out_the_claim_that_leads_to_it() {
        let cites = [vec![1], vec![2], vec![1], vec![3]];
        assert_eq!(order(vec![[0, 1, 2, 3].into()], &cites), [Cycle(vec![1, 2]), One(0), Cycle(vec![3])]);
    }
}
