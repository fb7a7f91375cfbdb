//! The ledger on small books: reading entries, auditing them, and matching a lecture.

use proofmark::{Options, Project, Source};
use proofmark_ledger::{Entry, Status, audit, displays, errata, read};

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
    let source = Source::new("book.md", CLAIMS);
    let reports = Project::new(vec![source.clone()]).check_all(Options::default());
    audit(&[entry(fields)], &reports, &[&source]).into_iter().map(|fault| fault.message).collect()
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
    for fields in ["Status: correct\nPrinted: $x$\nChecked by: `square`", "Status: false\nChecked by: `as-printed`"] {
        assert_eq!(faults(fields), [""; 0]);
    }
    for (fields, message) in [
        ("Status: typo\nChecked by: `absent`", "no claim has that name"),
        ("Status: typo\nChecked by: `wrong`", "does not pass"),
        ("Status: false\nChecked by: `square`", "no erratum"),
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
fn serious_errata_come_first() {
    let entries = ["typo", "correct", "false", "gap, serious"].map(|status| entry(&format!("Status: {status}")));
    let order: Vec<Status> = errata(&entries).iter().map(|entry| entry.statuses[0]).collect();
    assert_eq!(order, [Status::Gap, Status::False, Status::Typo]);
}
