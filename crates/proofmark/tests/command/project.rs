//! The library: citations across sources, edits, and what a report holds.

use proofmark::Verdict::{IllFormed, Proved, Refuted, Undecided};
use proofmark::{Ground, Options, Project, Report, Source, Use, Verdict};

use crate::{FALSE, TRUE};

const GROWTH: &str = r"> [!CLAIM] growth
> Let $n \in \mathbb{N}$ and $u : \mathbb{N} \to \mathbb{R}$.
> Assume $u_0 \ge 1$.
> Assume $u_{k+1} \ge u_k^2 + 1$ for all $k \in \mathbb{N}$.
> Then $u_n \ge n + 1$.
> By induction on $n$.
";

const USE: &str = r"> [!CLAIM] far-out
> Let $v : \mathbb{N} \to \mathbb{R}$.
> Assume $v_0 \ge 1$.
> Assume $v_{k+1} \ge v_k^2 + 1$ for all $k \in \mathbb{N}$.
> Then $v_{500} \ge 501$.
> By `growth` with $u_k := v_k$ and $n := 500$.
";

fn project(texts: &[&str]) -> Project {
    Project::new(texts.iter().enumerate().map(|(index, text)| Source::new(format!("{index}.md"), *text)).collect())
}

fn verdicts(project: &Project) -> Vec<Verdict> {
    project.check_all(Options::default()).iter().map(|report| report.verdict).collect()
}

#[test]
fn a_citation_may_point_to_a_later_source() {
    let reports = project(&[USE, GROWTH]).check_all(Options::default());
    assert_eq!([reports[0].verdict, reports[1].verdict], [Proved, Proved]);
    assert!(reports[0].uses.contains(&Use { name: "growth".into(), ground: Ground::Claim }));
}

#[test]
fn only_a_claim_supports_a_proof() {
    for callout in ["OPEN", "EXPERIMENT"] {
        let lemma = GROWTH.replace("CLAIM", callout);
        assert_eq!(verdicts(&project(&[&lemma, USE]))[1], Undecided);
        let unhinted = format!("{lemma}\n{}", USE.split("> By").next().unwrap());
        let report = project(&[&unhinted]).check_all(Options::default()).remove(1);
        assert!(report.uses.iter().all(|used| used.name != "growth"));
    }
}

#[test]
fn a_refuted_claim_proves_nothing() {
    let again = format!("{} By `cube`.\n", FALSE.replace("cube", "again").trim_end());
    assert_eq!(verdicts(&project(&[FALSE, &again])), [Refuted, Refuted]);
}

#[test]
fn a_name_of_the_library_may_be_used_again() {
    let name = Project::built_in().names()[0].to_owned();
    assert_eq!(verdicts(&project(&[&TRUE.replace("square", &name)])), [Proved]);
}

#[test]
fn an_edit_sees_what_comes_before_its_place() {
    let book = project(&[GROWTH, USE]);
    assert_eq!(verdicts(&book.edited(Some(1), USE, &[])), [Proved]);
    assert_eq!(verdicts(&book.edited(None, USE, &[])), [Proved]);
    assert_eq!(verdicts(&book.edited(Some(0), USE, &[])), [IllFormed]);
}

#[test]
fn an_edit_can_switch_a_hypothesis_off() {
    let text = "> [!CLAIM] both\n> Let $x \\ge 0$ and $y \\ge 0$.\n> Then $x \\ge -1$.\n";
    let book = project(&[text]);
    let without = |off| book.edited(Some(0), text, &[off]).check_all(Options::default()).remove(0);
    assert_eq!((without(0).verdict, without(1).verdict, without(0).hypotheses.len()), (Refuted, Proved, 2));
}

#[test]
fn an_edited_erratum_may_have_a_later_repair() {
    let erratum = format!("{} Step 1 is false. Repaired by `square`.\n", FALSE.replace("CLAIM", "ERRATUM").trim_end());
    assert!(project(&[&erratum, TRUE]).edited(Some(0), &erratum, &[]).check_all(Options::default())[0].passed);
}

#[test]
fn a_report_survives_json() {
    for report in project(&[GROWTH, FALSE]).check_all(Options { advice: true, reasons: true }) {
        assert_eq!(serde_json::from_str::<Report>(&serde_json::to_string(&report).unwrap()).unwrap(), report);
    }
}

#[test]
fn a_panic_costs_one_claim_its_verdict() {
    let project = project(&[TRUE]);
    let mut broken = (**project.claim(0).unwrap()).clone();
    broken.conclusions[0].steps[0].term = proofmark_term::Term::int(1);
    let report = proofmark::with_large_stack(|| project.check_variant(0, broken.clone(), Options::default()));
    assert!(report.verdict == Undecided && !report.passed && report.diagnostics[0].is_internal());
    assert_eq!(verdicts(&project), [Proved]);
}

#[test]
fn a_suggestion_mends_a_misspelt_citation() {
    let mut text = USE.replace("`growth`", "`grwoth`");
    let report = project(&[GROWTH, &text]).check_all(Options::default()).remove(1);
    assert_eq!(report.diagnostics[0].code, proofmark::code::UNKNOWN_CLAIM);
    let suggestion = &report.diagnostics[0].suggestions[0];
    text.replace_range(suggestion.place.bytes.clone(), &suggestion.replacement);
    assert_eq!((suggestion.place.file.as_str(), text.as_str()), ("1.md", USE));
}

#[test]
fn the_manual_lists_every_code() {
    let manual = include_str!("../../../../book/src/manual/command.md");
    let codes: Vec<&str> = include_str!("../../src/code.rs").split('"').skip(1).step_by(2).collect();
    assert!(codes.contains(&proofmark::code::FALSE_STEP));
    for code in codes {
        assert!(manual.contains(&format!("`{code}`")), "{code}");
    }
}

#[test]
fn what_cites_a_broken_claim_waits_on_it() {
    let further = format!("{} By `far-out`.\n", TRUE.trim_end());
    let broken = [
        GROWTH.replace("n + 1", "n + 2"),
        GROWTH.replace(r"\ge 1", r"\ge \farc"),
        GROWTH.replace("By", "By `absent`. By"),
    ];
    for broken in broken {
        let reports = project(&[&further, USE, &broken]).check_all(Options::default());
        assert!(!reports[2].passed && !reports[2].waits());
        for report in &reports[..2] {
            assert_eq!(
                (report.verdict, report.passed, &report.waits_on[..]),
                (Undecided, false, &["growth".to_owned()][..])
            );
            assert_eq!(report.diagnostics.iter().map(|it| it.level).collect::<Vec<_>>(), [proofmark::Level::Note]);
        }
    }
}

#[test]
fn a_cause_outside_the_run_is_still_reported() {
    let broken = Source { background: true, ..Source::new("other.md", GROWTH.replace("n + 1", "n + 2")) };
    let project = Project::new(vec![Source::new("mine.md", USE), broken]);
    let causes = project.unreported_causes(&project.check_all(Options::default()), Options::default());
    assert_eq!(causes.iter().map(|it| (&*it.code, &*it.place.file)).collect::<Vec<_>>(), [("false-step", "other.md")]);
}
