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
        nest("", "x", r"\quad (1)", 25_000) + "x",
        nest("", "x", r"\;x", 80_000),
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
    let chain: String = (1..900).map(|count| format!("Define $y_{{{count}}} = y_{{{}}} + 1$. ", count - 1)).collect();
    let hidden = format!("Define $y_{{0}} = 1$. {chain} Then ${}0 > 0$ for all $x > 0$.", "y_{899} + ".repeat(5000));
    let forty = |equation: &str| -> String {
        let level = |level: usize| equation.replace('#', &level.to_string()).replace('@', &(level - 1).to_string());
        (1..=40).map(|count| format!("Define ${}$. ", level(count))).collect()
    };
    let bodies = formulas.map(|formula| format!("Then ${formula} = 0$.")).into_iter().chain([
        format!("Then $x = x$. Proof.{lists}"),
        names,
        hidden,
        format!("Define $y_{{0}} = x$. {} Then $x > 0$.", forty(&nest("", "y_{#} = y_{@}", " - 1", 150))),
        format!("Define $y_{{0}} = x$. {} Then $x > 0$.", forty("y_{#} = y_{@} y_{@}")),
        format!("Define $y_{{0}}(s) = s$. {} Then $x > 0$.", forty("y_{#}(s) = y_{@}(s) + y_{@}(s)")),
        format!("Define $f(s) = s + s$. Then ${} > 0$.", nest("f(", "x", ")", 40)),
        format!("Then $x > 0$. Proof.\n1. Define $f(s) = s + s$.\n2. Have ${} > 0$.", nest("f(", "x", ")", 40)),
    ]);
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

#[test]
fn a_setting_shares_so_many_hypotheses() {
    let kind = |count: usize| {
        let setting =
            callout("[!SETTING] many", &format!("Let $x \\in \\mathbb{{R}}$. {}", "Assume $x > 0$. ".repeat(count)));
        let page = setting + &callout("[!CLAIM] a", "In the setting `many`. Then $x > 0$.");
        crate::last(&page).err().map(|error| error.kind)
    };
    assert_eq!([0, 1].map(|more| kind(limits::SHARED_HYPOTHESES + more)), [None, Some(ErrorKind::Limit)]);
}

/// The messages outside the claims of a page that stands between two sound claims, and whether the second is read.
#[track_caller]
fn around(page: &str) -> (Vec<String>, bool) {
    let sound = |name: &str| callout(&format!("[!CLAIM] {name}"), "Then $1 < 2$.");
    let document = read(&format!("{}{page}\n\n{}", sound("first"), sound("last")));
    let is_read = |name: &str| document.entries.iter().any(|entry| entry.name == name && entry.claim.is_ok());
    assert!(is_read("first"));
    let messages = document.errors.iter().chain(&document.warnings).map(|error| error.message.clone());
    (messages.collect(), is_read("last"))
}

#[test]
fn many_faults_make_few_messages_and_crowd_out_no_claim() {
    for (fault, count, message) in [
        ("> [!CLAIM] empty\n\n", 1, "too many callouts without a `Then`"),
        ("[CLAIM]\n\n", limits::MESSAGES + 1, "too many faults"),
        ("> [!LEMMA]\n> Let $x$. Then\n\n", limits::MESSAGES + 1, "too many faults"),
        ("\\def\n\n", limits::MESSAGES + 1, "too many faults"),
    ] {
        let (messages, read_on) = around(&fault.repeat(2 * limits::CALLOUTS));
        assert_eq!((messages.len(), read_on), (count, true), "{fault}");
        assert!(messages[count - 1].starts_with(message), "{fault}");
    }
}

#[test]
fn a_file_has_room_for_so_much() {
    let claims = |count: usize, body: &str| callout("[!CLAIM] many", body).repeat(count);
    assert_eq!(around(&claims(limits::CALLOUTS - 2, "Then $1 < 2$.")), (vec![], true));
    let too_many = |what: &str, limit: usize| vec![format!("too many {what}: the limit is {limit}")];
    let callouts = too_many("callouts in one file", limits::CALLOUTS);
    assert_eq!(around(&claims(limits::CALLOUTS - 1, "Then $1 < 2$.")), (callouts, false));
    assert_eq!(around(&"\\def\\a{}\n".repeat(limits::MACROS)), (vec![], true));
    assert_eq!(
        around(&"\\def\\a{}".repeat(limits::MACROS + 1)),
        (too_many("macros in one file", limits::MACROS), true)
    );

    let long = format!("\\def\\a{{1{}}}\n\n", "+1".repeat(5000));
    for body in [r"Then $\a > 0$.", r"Then $1 > 0$. Proof. Have $\a > 0$.", r"Then $\a \a \a \a \a \a > 0$."] {
        let entries = read(&(long.clone() + &claims(400, body))).entries;
        assert!(
            entries[399].claim.as_ref().is_err_and(|error| error.message.contains("symbols in one file")),
            "{body}"
        );
    }
}

#[test]
fn a_block_that_is_too_large_is_passed_over() {
    for piece in [">", "- ", "[", "*a\n"] {
        let (messages, read_on) = around(&(piece.repeat(limits::MARKS + 2000) + "a"));
        assert!(matches!(&messages[..], [only] if only.contains("marks and line ends")) && read_on, "{piece}");
    }
    assert_eq!(around(&"\n".repeat(2 * limits::MARKS)), (vec![], true));
}

#[test]
fn a_large_file_is_read_like_a_small_one() {
    let claim = callout("[!CLAIM] a", &format!("<!-- {} -->\nThen $1 < 2$.", "...\n".repeat(1000)));
    let piece = format!("{claim}```\n\n{claim}```\n\n- item\n\n  {}\n", claim.replace("\n>", "\n  >"));
    let document = read(&piece.repeat(300));
    assert!(document.errors.is_empty() && document.warnings.is_empty());
    assert_eq!((document.entries.len(), document.entries.iter().all(|entry| entry.claim.is_ok())), (600, true));
}

#[test]
fn a_long_definition_counts_even_if_it_gives_little() {
    let page = format!("\\def\\b#1{{{}}}\\def\\a{{\\b{{}}}}\n\n", "#1".repeat(20_000));
    let refused = read(&(page + &callout("[!CLAIM] a", &format!("Then $1 {} = 1$.", r"\a".repeat(100)))));
    assert_eq!(refused.entries[0].claim.as_ref().err().map(|error| error.kind), Some(ErrorKind::Limit));
}
