//! A process from a reader's TOML file.

use proofmark_lemma::input::{File, Item, Result};
use proofmark_term::Rational;

use crate::{Mdp, Outcome};

const MOST_STATES: usize = 100;
const MOST_ACTIONS: usize = 20;
const BY_STATE: &str = "one for each state";
const MOST_ROUNDS: usize = 1_000_000;
/// A row may miss 1 by one part in this many. That covers the rounding of single precision, but not a typed 0.333.
const ROUNDING_PARTS: i64 = 1_000_000;

#[derive(Clone, Debug, PartialEq)]
pub struct MdpFile {
    pub mdp: Mdp,
    /// How long Q-learning is to run, if the file says.
    pub rounds: Option<usize>,
    /// How many rows missed 1 by a rounding error, and were divided by their sums.
    pub rescaled_rows: usize,
}

impl MdpFile {
    /// Reads `discount`, the lists `states` and `actions`, and the tables `transitions` and `rewards`, whose keys are
    /// the actions. Transitions have a row for each state. A state's reward is a number, or a row by next state.
    pub fn parse(text: &str) -> Result<MdpFile> {
        let file = File::parse(text)?;
        let top = file.top();
        top.only(&["discount", "states", "actions", "transitions", "rewards", "rounds"])?;
        let rounds = top.optional("rounds")?.map(|item| item.count(2..=MOST_ROUNDS)).transpose()?;
        let discount = discount(&top.get("discount")?)?;
        let (states, actions) = (names(&top.get("states")?, MOST_STATES)?, names(&top.get("actions")?, MOST_ACTIONS)?);
        let (transitions, rewards) = (top.get("transitions")?, top.get("rewards")?);
        transitions.only(&actions)?;
        rewards.only(&actions)?;
        let count = states.len();
        let mut outcomes = vec![Vec::new(); count * actions.len()];
        let mut rescaled_rows = 0;
        for (a, action) in actions.iter().enumerate() {
            let rows = transitions.get(action)?.list_of("row", count..=count, BY_STATE)?;
            let payments = rewards.get(action)?.list_of("entry", count..=count, BY_STATE)?;
            for (s, (row, payment)) in rows.iter().zip(payments).enumerate() {
                let rewards =
                    if payment.is_list() { payment.numbers(count, BY_STATE)? } else { vec![payment.number()?; count] };
                let (weights, sum) = weights(row, &states[s], count)?;
                rescaled_rows += usize::from(sum != Rational::ONE);
                outcomes[s * actions.len() + a] = (weights.iter().map(|weight| weight / &sum).zip(rewards))
                    .enumerate()
                    .map(|(next, (probability, reward))| Outcome { probability, next, reward })
                    .filter(|outcome| outcome.probability.is_positive())
                    .collect();
            }
        }
        Ok(MdpFile { mdp: Mdp { states, actions, discount, outcomes }, rounds, rescaled_rows })
    }
}

fn discount(item: &Item) -> Result<Rational> {
    let discount = item.number()?;
    if discount.is_negative() || discount >= Rational::ONE {
        return Err(item.error(format!("is {discount}, but must be at least 0 and below 1")));
    }
    Ok(discount)
}

fn names(item: &Item, most: usize) -> Result<Vec<String>> {
    let mut names: Vec<String> = Vec::new();
    for member in item.list_of("name", 1..=most, "the process is solved in exact fractions")? {
        let name = member.text()?.to_string();
        if names.contains(&name) {
            return Err(member.error(format!("repeats {name:?}")));
        }
        names.push(name);
    }
    Ok(names)
}

/// A row of probabilities and its sum, which is 1 but for rounding.
fn weights(row: &Item, state: &str, states: usize) -> Result<(Vec<Rational>, Rational)> {
    let probabilities = row.numbers(states, BY_STATE)?;
    if let Some(negative) = probabilities.iter().find(|probability| probability.is_negative()) {
        return Err(row.error(format!("(from state {state:?}) has the negative probability {negative}")));
    }
    let sum = probabilities.iter().fold(Rational::ZERO, |sum, probability| &sum + probability);
    let miss = (&sum - &Rational::ONE).abs();
    if miss > Rational::new(1, ROUNDING_PARTS) {
        let is_close = miss <= Rational::new(1, 50);
        let hint = if is_close { "; decimals are read exactly, so write a third as \"1/3\"" } else { "" };
        return Err(row.error(format!("(from state {state:?}) sums to {sum}, not 1{hint}")));
    }
    Ok((probabilities, sum))
}
