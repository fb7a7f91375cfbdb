//! Past a limit comes a refusal, and the next claim is still read.

use proofmark_read::{ErrorKind, limits, read};

use crate::{callout, claim};

#[test]
fn refusals() {
    let nest = |open: &str, inside: &str, close: &str, count: usize| {
        format!("{}{inside}{}", open.repeat(count), close.repeat(count))
    };
    let formulas = [
        "(".repeat(100_000),
        "{".repeat(300_000),
        nest("{", "x", "}", 50_000),
        nest("(", "x", ")", 100),
        nest("|", "x", "|", 50_000),
        nest(r"\frac{1}{", "x", "}", 1000),
        nest(r"\sqrt", " x", "", 10_000),
        nest(r"\log", " x", "", 10_000),
        nest("-", "x", "", 10_000),
        nest("", "x", "- x", 10_000),
        nest("", "x", "/ x", 10_000),
        "x".repeat(200_000),
        nest("", "x", "& + x", 10_000),
        nest("", "x", "+ x", 50_000),
        nest("", "x", "'", 10_000),
        nest(r"\sum_{k=0}^1", " x", "", 1000),
        nest(r"\operatorname{sign}(", "x", ")", 40),
        nest(r"\forall y \in \mathbb{R}:", " x", "", 1000),
        "9".repeat(5000),
        r"\def\a{\a} \a".into(),
        r"\def\a#1{\a{#1#1}} \a x".into(),
        r"\def\a{x\a\a} \a".into(),
        r"\forall y \in \mathbb{R}^{100000000}: x".into(),
    ];
    let lists: String = (0..100).map(|depth| format!("\n{}1. Have $x = x$.", "   ".repeat(depth))).collect();
    let names: String = (0..2000).map(|count| format!("Let $y_{{{count}}} > 0$. ")).collect();
    let bodies = formulas
        .map(|formula| format!("Then ${formula} = 0$."))
        .into_iter()
        .chain([format!("Then $x = x$. Proof.{lists}"), names]);
    for body in bodies {
        let page =
            callout("[!CLAIM] large", &format!("Let $x > 0$. {body}")) + &callout("[!CLAIM] next", "Then $1 < 2$.");
        let entries = read(&page).entries;
        let kind = entries[0].claim.as_ref().map(drop).map_err(|error| (error.kind, &error.message));
        assert!(matches!(kind, Err((ErrorKind::Limit, _))), "{kind:?} for {}", &body[..body.len().min(60)]);
        assert!(entries[1].claim.is_ok());
    }
    assert_eq!(read(&" ".repeat(limits::FILE_BYTES + 1)).errors[0].kind, ErrorKind::Limit);
}

#[test]
fn large_but_ordinary() {
    let chain: String = (1..1000).map(|count| format!(r"\le x + {count} ")).collect();
    assert_eq!(claim(&format!("Let $x > 0$. Then $x {chain}$.")).unwrap().steps().count(), 999);
    assert_eq!(claim(r"Then $9^{9^{9^9}} > \sum_{k=0}^{10^{12}} k$.").unwrap().steps().count(), 1);
}
