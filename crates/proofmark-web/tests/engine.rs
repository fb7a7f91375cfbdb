//! The requests of "Try it", without a browser.

use proofmark::Source;
use proofmark_web::Engine;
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
";

fn opened() -> impl FnMut(Value) -> Value {
    let mut engine = Engine::new(Vec::new());
    let mut ask = move |request: Value| serde_json::from_str(&engine.answer(request.to_string().as_bytes())).unwrap();
    ask(json!({ "ask": "open", "chapters": [["a.md", Source::new("src/a.md", CHAPTER)]], "seed": 1 }));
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
fn a_hypothesis_that_is_switched_off_is_still_listed() {
    let reply = opened()(check("mended", "In the setting `small`.\nThen $x^2 \\le x$.", &[1]));
    assert_eq!(reply["summary"], "Verdict: refuted");
    assert_eq!(reply["hypotheses"].as_array().unwrap().len(), 2);
}

#[test]
fn a_request_that_cannot_be_met_gets_an_error() {
    let mut ask = opened();
    assert_eq!(ask(check("nobody", "", &[]))["error"], "the book has no claim `nobody`");
    assert!(ask(json!({ "ask": "draw", "figure": "none", "values": [], "page": "a.html" }))["error"].is_string());
    assert!(ask(json!([]))["error"].is_string());
}
