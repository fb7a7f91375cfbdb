//! The refuter on the project's cases, and on kinds of claim that need a particular family or move.

use proofmark_model::{Fault, Finding, Model};
use proofmark_refute::{Counterexample, Effort, find_model, find_undefined, refute, refute_steps};
use proofmark_term::claim::Claim;

use crate::claim;

/// The example meets the hypotheses, and breaks the step, when it is checked afresh.
fn recheck(claim: &Claim, found: &Counterexample) {
    let report = Model::new(claim, &found.example.instance).unwrap().check();
    if let Fault::False { step, point, .. } = &found.fault {
        assert!(report.hypotheses.iter().all(Finding::holds), "{}: {:?}", claim.name, report.hypotheses);
        // A step's own "for all" is sampled there, and may miss the point.
        assert!(!report.steps[*step].holds() || !point.at.is_empty(), "{}", claim.name);
    }
}

pub fn expect_refuted(sentences: &str) {
    let claim = claim(sentences);
    let found = refute(&claim, Effort::Full).unwrap_or_else(|| panic!("{sentences}"));
    assert!(matches!(found.fault, Fault::False { .. }), "{sentences}");
    recheck(&claim, &found);
}

#[test]
fn every_case_gets_its_verdict() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/cases");
    let table = std::fs::read_to_string(format!("{folder}/expected.tsv")).unwrap();
    let mut checked = 0;
    for file in std::fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension().is_some_and(|own| own == "md"))
    {
        for claim in proofmark_read::read(&std::fs::read_to_string(file).unwrap())
            .entries
            .into_iter()
            .filter_map(|entry| entry.claim.ok())
        {
            let row = table.lines().find_map(|line| line.strip_prefix(&format!("{}\t", claim.name))).unwrap();
            let expected = row.split('\t').next().unwrap();
            let found =
                refute(&claim, if ["proved", "vacuous"].contains(&expected) { Effort::Quick } else { Effort::Full });
            let allowed: &[&str] = match found.as_ref().map(|found| &found.fault) {
                None => &["proved", "vacuous", "undecided"],
                Some(Fault::False { .. }) => &["refuted"],
                Some(Fault::Undefined { .. }) => &["ill-formed"],
            };
            assert!(expected.split('|').any(|verdict| allowed.contains(&verdict)), "{}: {found:?}", claim.name);
            found.inspect(|found| recheck(&claim, found));
            match expected {
                "proved" => assert!(find_model(&claim, Effort::Full).is_some(), "{}", claim.name),
                "vacuous" => assert!(find_model(&claim, Effort::Quick).is_none(), "{}", claim.name),
                _ => {}
            }
            checked += 1;
        }
    }
    assert!(checked > 190);
}

#[test]
fn hard_kinds_of_false_claim_are_refuted() {
    for sentences in [
        // A function that inequalities bind at all points.
        r"Let $L > 0$ and $x \in RR^d$. Let $f : RR^d \to RR$ be differentiable.
        Assume $f(z) \le f(y) + \langle \nabla f(y), z - y \rangle + \frac{L}{2} \|z - y\|^2$ and $f(y) \ge 0$ for all $y, z \in RR^d$.
        Then $\|\nabla f(x)\|^2 \le L f(x)$.",
        // A recursion that must run tight for many steps.
        r"Let $a : NN \to RR$, $C > 0$ and $n \in NN$. Assume $n \ge 1$.
        Assume $0 \le a_{k+1} \le (1 - \frac{1}{k+1}) a_k + \frac{C}{(k+1)^2}$ for all $k \in NN$. Then $a_n \le \frac{2 C}{n}$.",
        // Coupled equations between tables.
        r"Let $S$ be a finite set. Let $P : S \times S \to [0,1]$, $p : S \to [0,1]$ and $s \in S$.
        Assume $\sum_{j \in S} P(i,j) = 1$ and $\sum_{j \in S} p(j) P(j,i) = p(i)$ for all $i \in S$.
        Assume $\sum_{i \in S} p(i) = 1$. Then $\sum_{j \in S} P(s,j) p(j) = p(s)$.",
        // A large dimension, a large index, a deep tree and a rare outcome.
        r"Let $x \in RR^d$. Then $\sum_{i=1}^d |x_i| \le 3 \|x\|$.",
        r"Let $n \in NN$. Then $\sum_{k=1}^n \frac{1}{k^2} \le 1.64$.",
        r"Let $n \in NN$. Let $FF_n$ be a filtration. Let $D : NN \to RR$ be adapted. Assume $n \ge 4$.
        Assume $EE[D_{k+1} \mid FF_k] = 0$ and $|D_k| \le 1$ for all $k \in NN$. Then $EE[(\sum_{k=1}^n D_k)^2] \le n - 1$.",
        r"Let $X \in RR$ be random. Assume $X \ge 0$ and $EE[X] = 1$. Then $PP(X \ge 1/2) \ge 1/20$.",
        // Independent copies.
        r"Let $X, Y \in RR$ be random. Assume $EE[X] = EE[Y]$, $EE[X^2] = EE[Y^2]$ and $EE[X Y] = EE[X] EE[Y]$.
        Then $EE[(X - Y)^2] = \operatorname{Var}(X)$.",
        // A narrow region on a curved surface.
        r"Let $a, b, c \in RR$. Assume $a^2 + b^2 + c^2 = 1$. Then $a b + b c + c a \le 0.99$.",
        // An integral equation.
        r"Let $L > 0$ and $t \ge 0$. Let $x : RR \to RR$ be continuous.
        Assume $x(u) = 1 + \int_0^u L x(s) ds$ for all $u \in RR$ with $u \ge 0$. Then $x(t) \le 1 + 2 L t$.",
        // Limits, and a constant that does not exist.
        r"Let $a : NN \to RR$. Assume $\sum_{n \ge 0} a_n < \infty$. Then $\sum_{n \ge 0} a_n^2 < \infty$.",
        r"Let $a : NN \to RR$. Assume $a_{n+1} \le a_n + 1$ for all $n \in NN$.
        Then there exists $C \in RR$ such that $a_n \le C$ for all $n \in NN$.",
    ] {
        expect_refuted(sentences);
    }
}

#[test]
fn a_counterexample_is_small_and_names_its_step() {
    let claim = claim(r"Let $x \in [0, 1]$. Then $0 \le x \le x^2 \le 1$.");
    let found = refute(&claim, Effort::Quick).unwrap();
    assert_eq!(format!("{:?}", found.example.equations[0].right), "1/2");
    assert!(matches!(found.fault, Fault::False { step: 1, ends: Some(true), .. }));
    assert!(refute_steps(&claim, &[0, 2], Effort::Quick).is_none());
}

#[test]
fn an_undefined_term_is_found_in_a_definition_a_hypothesis_or_a_false_step() {
    for sentences in [
        r"Let $n \in NN$. Define $a_k = \frac{1}{k}$ for all $k \in NN$. Then $a_{n+1} \le 1$.",
        r"Let $a : NN \to RR$. Assume $a_{k+1} \le a_k + \frac{1}{k}$ for all $k \in NN$. Then $a_2 \le a_1 + 1$.",
        r"Let $x \in (0, 1)$. Then $\frac{1}{7 x - 3} = 0$.",
    ] {
        let found = find_undefined(&claim(sentences), Effort::Full);
        assert!(matches!(found, Some(Counterexample { fault: Fault::Undefined { .. }, .. })), "{sentences}");
    }
    let guarded = claim(r"Let $x \in RR$. Assume $\log x \le 1$. Assume $x > 0$. Then $x \le 1$.");
    assert!(find_undefined(&guarded, Effort::Quick).is_none());
}

#[test]
fn a_model_says_when_it_is_plain() {
    let plain = |sentences| find_model(&claim(sentences), Effort::Full).unwrap().plain;
    assert!(plain(r"Let $x \in RR$. Assume $x^2 \le 0$. Then $x = 0$."));
    assert!(!plain(
        r"Let $\epsilon : NN \to RR$. Assume $\epsilon_n > 0$ for all $n \in NN$.
        Assume $\sum_{n \ge 0} \epsilon_n = \infty$ and $\sum_{n \ge 0} \epsilon_n^2 < \infty$. Then $\epsilon_n \to 0$."
    ));
}
