//! The requests of "Try it", without a browser.

use book_live::Engine;
use proofmark::Source;
use serde_json::{Value, json};

const CHAPTER: &str = r"
> [!SETTING] small
> Let $x \in \mathbb{R}$.
> Assume $x \ge 0$ and $x \le 1$.

> [!ERRATUM] as-printed
> In the setting `small`.
> Then $x^2 \ge x$.
> Step 1 is false.
> Repaired by `mended`.

> [!CLAIM] mended
> In the setting `small`.
> Then $x^2 \le x$.

> [!ERRATUM] with-example
> In the setting `small`.
> Then $2x \le 1$.
> Step 1 is false.
> Repaired by `halved`.
> Counterexample: $x := 1$.

> [!CLAIM] later
> In the setting `small`.
> Then $x \le 1$.

> [!CLAIM] halved
> In the setting `small`.
> Then $2x \le 2$.
> By `later`.

> [!EXPERIMENT] tried
> In the setting `small`.
> Then $x^3 \le 2$.
";

fn opened() -> impl FnMut(Value) -> Value {
    let mut engine = Engine::new(Vec::new());
    let mut ask = move |request: Value| serde_json::from_str(&engine.answer(request.to_string().as_bytes())).unwrap();
    let support = json!([{
        "claim": "tried", "source": "", "lemma": "cubes", "title": "at a half", "bindings": "", "method": "exact",
        "outcome": "passed", "steps": [0], "findings": [], "false_pass": 0, "false_failure": 0
    }]);
    let chapters = json!([["a.md", Source::new("src/a.md", CHAPTER)]]);
    ask(json!({ "ask": "open", "chapters": chapters, "support": support, "seed": 1 }));
    ask
}

fn check(claim: &str, text: &str, off: &[usize]) -> Value {
    json!({ "ask": "check", "claim": claim, "text": text, "off": off, "page": "a.html" })
}

#[test]
fn an_erratum_can_be_mended() {
    let mut ask = opened();
    let text = "In the setting `small`.\nThen $x^2 \\ge x$.";
    assert_eq!(ask(json!({ "ask": "source", "claim": "as-printed" }))["text"], text);
    assert_eq!(ask(check("as-printed", text, &[]))["summary"], "Verdict: refuted");
    assert_eq!(ask(check("as-printed", &text.replace("\\ge", "\\le"), &[]))["summary"], "Verdict: proved");
}

#[test]
fn an_erratum_with_its_own_counterexample_can_be_mended_with_what_its_repair_uses() {
    let (mut ask, text) = (opened(), "In the setting `small`.\nThen $2x \\le 1$.");
    assert_eq!(ask(json!({ "ask": "source", "claim": "with-example" }))["text"], text);
    let reply = ask(check("with-example", text, &[]));
    assert_eq!((&reply["summary"], &reply["passed"]), (&json!("Verdict: refuted"), &json!(true)));
    let repair = ask(json!({ "ask": "source", "claim": "halved" }));
    assert_eq!(ask(check("with-example", repair["text"].as_str().unwrap(), &[]))["summary"], "Verdict: proved");
}

#[test]
fn an_experiment_keeps_its_support_only_while_it_is_unchanged() {
    let (mut ask, text) = (opened(), "In the setting `small`.\nThen $x^3 \\le 2$.");
    assert_eq!(ask(check("tried", text, &[]))["summary"], "Verdict: checked on instances");
    assert_eq!(ask(check("tried", &text.replace('2', "3"), &[]))["summary"], "Verdict: untested");
    assert_eq!(ask(check("tried", text, &[0]))["summary"], "Verdict: untested");
    assert_eq!(ask(check("tried", text, &[1]))["summary"], "Verdict: refuted");
}

#[test]
fn a_hypothesis_that_is_off_keeps_its_switch_and_leaves_the_answer() {
    let reply = opened()(check("mended", "In the setting `small`.\nThen $x^2 \\le x$.", &[1]));
    assert_eq!(reply["summary"], "Verdict: refuted");
    assert_eq!(reply["hypotheses"].as_array().unwrap().len(), 2);
    let after_the_notice = reply["html"].as_str().unwrap().split_once("keep the other hypotheses").unwrap().1;
    assert!(after_the_notice.contains(r">x \ge 0<") && !after_the_notice.contains(r">x \le 1<"));
}

#[test]
fn a_request_that_cannot_be_met_gets_an_error() {
    let mut ask = opened();
    assert_eq!(ask(check("nobody", "", &[]))["error"], "the book has no claim `nobody`");
    assert!(ask(json!({ "ask": "draw", "figure": "none", "values": [], "page": "a.html" }))["error"].is_string());
    assert!(ask(json!([]))["error"].is_string());
}
