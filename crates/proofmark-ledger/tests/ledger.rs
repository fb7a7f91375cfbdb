//! The ledger on small books: reading entries, auditing them, and matching a lecture.

use proofmark::{Options, Project, Source};
use proofmark_ledger::{Entry, Status, audit, displays, errata, read, unknown_relations};

const CLAIMS: &str = r"
> [!CLAIM] square
> Let $x \in \mathbb{R}$.
> Then $2 x \le x^2 + 1$.

> [!ERRATUM] as-printed
> Let $x \in \mathbb{R}$.
> Then $$3 x \le x^2 + 1.$$
> Step 1 is false.
> Repaired by `square`.

> [!OPEN] later
> Let $x \in \mathbb{R}$.
> Then $2 x \le x^2 + 2$.

> [!CLAIM] chain
> Let $x \in \mathbb{R}$. Assume $x \ge 3$.
> Then $x + 1 \le 2 x = x + x \le x^2$.
> Proof.
> 1. Have $x \ge 1$.

> [!CLAIM] hedged
> Let $x \in \mathbb{R}$.
> Then $x \ge 0$ or $x \le 0$.
> Then not $x^2 < 0$.
> Then $y \le y + 1$ for all $y \in \mathbb{R}$.

> [!ERRATUM] meaningless
> Let $x \in \mathbb{R}^d$.
> Then $\|x + 1\| \ge 0$.
> Step 1 mixes sorts.
> Repaired by `square`.

> [!CLAIM] wrong
> Let $x \in \mathbb{R}$.
> Then $x \le 0$.
";

fn callout(fields: &str) -> String {
    let lines: String = fields.lines().map(|line| format!("> {line}\n")).collect();
    format!("> [!LEDGER] item\n> Item: (1)\n{lines}")
}

fn entry(fields: &str) -> Entry {
    read(0, &callout(fields)).remove(0).unwrap()
}

fn faults(fields: &str) -> Vec<String> {
    faults_of(&[entry(fields)])
}

fn faults_of(entries: &[Entry]) -> Vec<String> {
    let source = Source::new("book.md", CLAIMS);
    let reports = Project::new(vec![source.clone()]).check_all(Options::default());
    audit(entries, &reports, &[&source]).into_iter().map(|fault| fault.message).collect()
}

fn printing(formulas: &[&str]) -> Vec<Entry> {
    formulas.iter().map(|formula| entry(&format!("Status: definition\nPrinted: $${formula}$$"))).collect()
}

#[test]
fn an_entry_reads_the_same_however_it_was_saved() {
    let fields = "Status: Typo, gap, serious\nPrinted: $$a\n= b$$\nRead: `a` as `c`; `= b` as nothing\n\
                  Checked by: `one` and `two`\nFigure: `plot`\nSome words.\n\n- a list\n  - inside it";
    let clean = entry(fields);
    assert_eq!((&clean.statuses[..], clean.serious), (&[Status::Typo, Status::Gap][..], true));
    assert_eq!(clean.readings, [("a".into(), "c".into()), ("= b".into(), String::new())]);
    assert_eq!((clean.checked_by.join(" "), clean.figures.join(" ")), ("one two".into(), "plot".into()));
    assert_eq!(clean.prose, "Some words.\n\n- a list\n  - inside it");

    let text = callout(fields);
    let in_list = format!("- item\n\n{}", text.lines().map(|line| format!("  {line}\n")).collect::<String>());
    for text in [text.replace('\n', "\r\n"), format!("\u{feff}{text}"), text.replace("LEDGER", "ledger"), in_list] {
        let found = read(0, &text).remove(0).unwrap();
        assert_eq!(found.printed[0].split_whitespace().collect::<String>(), "a=b");
        assert_eq!(Entry { span: clean.span, printed: clean.printed.clone(), ..found }, clean);
    }
    assert!(read(0, &format!("```\n{text}```\n")).is_empty());
}

#[test]
fn a_bad_entry_is_refused_at_its_line() {
    for (fields, marked, message) in [
        ("Status: ture", "Status: ture", "`ture` is not a status"),
        ("Status: typo\nPrinted: a = b", "Printed: a = b", "between dollar signs"),
        ("Status: typo\nPrinted: $$a = b", "Printed: $$a = b", "between dollar signs"),
        ("Status: typo\nRead: a as b", "Read: a as b", "a reading is written"),
        ("Status: typo\nChecked by: `a`, b", "Checked by: `a`, b", "in backticks"),
        ("Status: typo\nWords.\nChecked by: `a`", "Checked by: `a`", "stands in the prose"),
        ("Words.", "> [!LEDGER] item", "must open with"),
    ] {
        let text = callout(fields);
        let fault = read(0, &text).remove(0).unwrap_err();
        assert!(fault.message.contains(message), "{fields}: {}", fault.message);
        assert_eq!(&text[fault.span.start..fault.span.end], marked);
    }
}

#[test]
fn a_status_needs_its_evidence() {
    for fields in ["Status: ill-formed\nChecked by: `meaningless`", "Status: false\nChecked by: `as-printed`"] {
        assert_eq!(faults(fields), [""; 0]);
    }
    for (fields, message) in [
        ("Status: typo\nChecked by: `absent`", "no claim has that name"),
        ("Status: typo\nChecked by: `wrong`", "does not pass"),
        ("Status: false\nChecked by: `square`", "no erratum"),
        ("Status: false\nChecked by: `meaningless`", "write `Status: ill-formed`"),
        ("Status: ill-formed\nChecked by: `as-printed`", "no erratum that is"),
        ("Status: correct\nPrinted: $x$", "no claim"),
        ("Status: correct\nChecked by: `later`", "is open and not proved"),
        ("Status: correct\nChecked by: `as-printed`", "is refuted and not proved"),
        ("Status: typo\nPrinted: $x$\nRead: `y` as `z`", "does not print"),
    ] {
        assert!(faults(fields).concat().contains(message), "{fields}: {:?}", faults(fields));
    }
}

#[test]
fn an_erratum_quotes_the_lecture() {
    let faults = |printed: &str| faults(&format!("Status: false\nChecked by: `as-printed`\nPrinted: {printed}"));
    for quoted in [
        r"$$3x \leq x^{2}+1 \quad (7)$$",
        r"$$\begin{aligned} y &= 3x \\ &\le z && \text{by (2)} \\ &= x^2 + 1 \end{aligned}$$",
        "$$y = 3x \\tag{1}$$\nPrinted: $$\\le x^2 + 1$$",
        "$$3 \\tilde{v} \\le \\tilde v^2 + x$$\nRead: `\\tilde{v}` as `x`; `x` as `1`",
    ] {
        assert_eq!(faults(quoted), [""; 0], "{quoted}");
    }
    for other in [
        r"$2x \le x^2 + 1$",
        r"$3x < x^2 + 1$",
        r"$x^2 + 1 \le 3x$",
        r"$3x \le 1 + x^2$",
        r"$13x \le x^2 + 1$",
        r"$3x \le x^2 + 1 + y$",
        r"$3x \ge z \le x^2 + 1$",
    ] {
        assert!(faults(other).concat().contains("does not print the formula"), "{other}");
    }
}

#[test]
fn every_row_of_a_display_needs_an_entry() {
    let lecture =
        "Text $c$.\n\n$$\\begin{aligned}\na &= b \\\\\n&\\leq c && \\text{why} \\\\\n&= d\n\\end{aligned}$$\n";
    let whole = displays(lecture, &printing(&[r"a = b \\ \le c", "= d"]));
    assert_eq!((whole.len(), whole[0].covered, whole[0].line, &whole[0].entries[..]), (1, true, 3, &[0, 1][..]));
    let gap = displays(lecture, &printing(&["a = b", r"\le c + 1", "= d"]));
    assert_eq!((gap[0].covered, gap[0].line), (false, 5));
    assert!(displays(lecture, &printing(&["c"]))[0].inline);
}

#[test]
fn displays_are_found_in_every_spelling_but_not_in_code() {
    let entries = printing(&["a - b"]);
    for display in [
        "$$a\n- b$$",
        "$$\r\na - b.\r\n$$",
        "> $$a\n> - b$$",
        r"\[ a - b \]",
        "\\begin{equation*}\na - b \\label{x}\n\\end{equation*}",
        "```math\na - b\n```",
    ] {
        let lecture = format!("\u{feff}It costs \\$5 or $6 \\[1\\]. `$$x$$`\n\n```\n$$y$$\n```\n\n{display}\n");
        let found = displays(&lecture, &entries);
        assert_eq!(found.iter().map(|found| (found.line, found.covered)).collect::<Vec<_>>(), [(7, true)], "{display}");
    }
    assert!(!displays("$$a - c\n\nnever closed", &entries)[0].covered);
}

#[test]
fn an_entry_is_not_set_after_a_formula_that_it_prints_only_for_context() {
    let entries = [entry("Status: typo\nPrinted: $$a = b$$\nPrinted: $$\\le c$$"), printing(&["a = b"]).remove(0)];
    let found = displays("$$a = b$$\n\n$$\\le c$$", &entries);
    assert_eq!([&found[0].entries[..], &found[1].entries[..]], [[1], [0]]);
}

#[test]
fn errata_keep_the_order_of_the_notes() {
    let entries = ["typo", "correct", "false", "gap, serious"].map(|status| entry(&format!("Status: {status}")));
    let order: Vec<Status> = errata(&entries).iter().map(|entry| entry.statuses[0]).collect();
    assert_eq!(order, [Status::Typo, Status::False, Status::Gap]);
}

#[test]
fn a_correct_formula_is_one_that_its_claims_state() {
    let faults = |printed: &str| {
        faults(&format!("Status: correct\nChecked by: `square`, `chain`, `hedged`\nPrinted: {printed}")).concat()
    };
    for stated in [
        r"$2x \leq x^{2} + 1$",
        r"$x + 1 \le x^2$",
        r"$2x \le x + x$",
        r"$x + 1 \le 2x \le x^2 + 1$",
        r"$y \le y + 1$",
        "$2z \\le z^2 + 1$\nRead: `z` as `x`",
    ] {
        assert_eq!(faults(stated), "", "{stated}");
    }
    for other in [
        r"$1 = 2$",
        r"$x$",
        r"$2x < x^2 + 1$",
        r"$x + 1 = 2x$",
        r"$x + 1 \le 2x \le 0$",
        r"$\le x^2 + 1$",
        // A hypothesis, a line of a proof, one of two cases, and a formula that is denied.
        r"$x \ge 3$",
        r"$x \ge 1$",
        r"$x \ge 0$",
        r"$x^2 < 0$",
    ] {
        assert!(faults(other).contains("none of its claims states"), "{other}");
    }
}

#[test]
fn a_line_of_a_chain_carries_on_from_the_entry_before() {
    let after = |first: &str| {
        let line = callout("Status: correct\nChecked by: `square`\nPrinted: $$\\le x^2 + 1$$");
        let text = format!("{}\n{line}", callout(&format!("Status: definition\nPrinted: $${first}$$")));
        faults_of(&[read(0, &text).remove(1).unwrap()])
    };
    assert_eq!((after("y = 2x").len(), after("y = 3x").len()), (0, 1));
}

#[test]
fn the_sentences_of_a_handout_may_run_over_lines() {
    let read = entry(
        "Status: gap, on our reading\nWhere: Page 2\nSays: All\n  is well.\nFix: $$a\n= b$$\nMatters: No.\nWhy.\nFix: it.",
    );
    let texts = [&read.place, &read.says, &read.fix, &read.matters, &read.prose];
    assert_eq!(texts, ["Page 2", "All\nis well.", "$$a\n= b$$", "No.", "Why.\nFix: it."]);
    assert!(read.depends_on_reading());
}

#[test]
fn a_correct_entry_says_when_it_rests_on_a_reading() {
    let depends = |fields: &str| entry(&format!("Status: correct\n{fields}")).depends_on_reading();
    assert_eq!(["Printed: $x$", "Printed: $x$\nRead: `x` as `y`", "Words."].map(depends), [false, true, true]);
}

#[test]
fn a_related_entry_must_exist() {
    let unknown = |name: &str| unknown_relations(&[entry(&format!("Status: typo\nRelated entries: `{name}`"))]).len();
    assert_eq!((unknown("item"), unknown("absent")), (0, 1));
}
