//! Takes out of the print page what paper would not show.

/// The page without its folds, but for the proofs, which are opened for printing.
pub fn without_folds(html: &str) -> String {
    let (mut kept, mut rest) = (String::new(), html);
    while let Some(start) = rest.find(r#"<details class="pm-fold"#) {
        let (before, fold) = rest.split_at(start);
        kept += before;
        let is_printed = fold.starts_with(r#"<details class="pm-fold pm-printed""#);
        let (fold, after) = fold.split_at(length_of_fold(fold));
        if is_printed {
            kept += fold;
        }
        rest = after;
    }
    kept + rest
}

/// The length of the `details` element that opens the text. Folds nest.
fn length_of_fold(html: &str) -> usize {
    const END: &str = "</details>";
    let (mut open, mut length) = (0, 0);
    for part in html.split_inclusive(END) {
        open += part.matches("<details").count();
        length += part.len();
        if open <= 1 {
            break;
        }
        open -= 1;
    }
    length
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_fold_goes_with_those_inside_it_and_a_proof_stays() {
        let proof = r#"<details class="pm-fold pm-printed">proof</details>"#;
        let html = format!(r#"a<details class="pm-fold ">{proof}<details>x</details></details>b{proof}c"#);
        assert_eq!(super::without_folds(&html), format!("ab{proof}c"));
    }
}
