//! Walker's alias method: a draw from any finite distribution in one look-up.

/// One of equally likely slots. It gives its first choice with probability `share`, and else its second.
#[derive(Clone, Copy, Debug)]
pub struct Slot {
    pub share: f64,
    pub choices: [usize; 2],
}

/// `count` slots that together choose each index of `weights` in proportion to its weight.
///
/// # Panics
/// If there are more weights than slots.
pub fn alias_slots(weights: &[f64], count: usize) -> Vec<Slot> {
    assert!(weights.len() <= count, "each weight needs a slot");
    let scale = count as f64 / weights.iter().sum::<f64>();
    let slot = |own| weights.get(own).map_or((0.0, 0), |weight| (weight * scale, own));
    let mut slots: Vec<_> = (0..count).map(slot).map(|(share, own)| Slot { share, choices: [own; 2] }).collect();
    let (mut short, mut spare): (Vec<_>, Vec<_>) = (0..count).partition(|&own| slots[own].share < 1.0);
    while let Some((filled, &giver)) = short.pop().zip(spare.last()) {
        slots[filled].choices[1] = giver;
        slots[giver].share -= 1.0 - slots[filled].share;
        if slots[giver].share < 1.0 {
            short.extend(spare.pop());
        }
    }
    slots
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_slots_add_up_to_the_weights() {
        for (weights, count) in [(&[1.0][..], 2), (&[0.0, 3.0, 1e-9, 7.0], 4), (&[1.0 / 3.0; 12], 16), (&[0.1; 8], 8)] {
            let mut found = vec![0.0; weights.len()];
            for Slot { share, choices } in alias_slots(weights, count) {
                found[choices[0]] += share / count as f64;
                found[choices[1]] += (1.0 - share) / count as f64;
            }
            let total: f64 = weights.iter().sum();
            assert!(found.iter().zip(weights).all(|(found, weight)| (found - weight / total).abs() < 1e-15));
        }
    }
}
