//! Hints, written proofs and errata.

use proofmark_read::{ErrorKind, Fault, print, read};
use proofmark_term::claim::Statement;
use proofmark_term::proof::{Action, Justification, Move};
use proofmark_term::{Sort, Term};

use crate::{callout, claim, last};

fn hints(justification: &Justification) -> String {
    let citations = justification.citations.iter().map(|citation| {
        let bindings =
            citation.bindings.iter().map(|binding| format!(" {}={}", binding.name, print::text(&binding.value)));
        format!(" by {}{}", citation.name, bindings.collect::<String>())
    });
    citations.chain(justification.induction.iter().map(|name| format!(" induction {name}"))).collect()
}

fn outline(moves: &[Move], indent: &str) -> String {
    let said =
        |statements: &[Statement]| statements.iter().map(|said| print::text(&said.term)).collect::<Vec<_>>().join("; ");
    let inner = |moves: &[Move]| outline(moves, &format!("{indent}  "));
    let line = |line: &Move| match &line.action {
        Action::Fix(names, conditions) => format!("fix {}: {}\n", names.len(), said(conditions)),
        Action::FixOutcome => "outcome\n".into(),
        Action::Suppose(statements) => format!("suppose {}\n", said(statements)),
        Action::Contradict(statements) => format!("deny {}\n", said(statements)),
        Action::Define(declared) => format!("define {}\n", print::text(declared.definition.as_ref().unwrap())),
        Action::Have(have) => {
            format!("have {}{}\n{}", said(&have.steps), hints(&have.justification), inner(&have.justification.proof))
        }
        Action::Obtain(names, statements, why) => {
            format!("obtain {}: {}{}\n{}", names.len(), said(statements), hints(why), inner(&why.proof))
        }
        Action::Take(values) => format!("take {:?}\n", values.iter().map(print::text).collect::<Vec<_>>()),
        Action::Apply(citation) => format!("apply {}\n", citation.name),
        Action::Cases(cases) => cases
            .iter()
            .map(|(case, moves)| format!("case {}\n{}", print::text(&case.term), inner(moves)))
            .collect::<Vec<_>>()
            .join(indent),
    };
    moves
        .iter()
        .map(|each| {
            format!(
                "{indent}{}{}",
                each.label.as_ref().map_or(String::new(), |label| format!("({label}) ")),
                line(each)
            )
        })
        .collect()
}

#[test]
fn every_kind_of_line() {
    let claim = claim(
        r"Let $X : \mathbb{N} \to \mathbb{R}$ be random. Let $c > 0$.
Then $X_n \to 0$.
Proof.
1. Have $X_k \le c$ for all $k \ge 1$, by induction on $k$ and `other` with $t := k$.
2. Fix an outcome. Define $u_k = X_k^2$.
3. (far) Obtain $N \in \mathbb{N}$ and $f : \mathbb{R} \to \mathbb{R}$ such that $u_N \le f(c)$.
   1. Have $X_0 \le c$.
   2. Take $0$ and $g(t) := t$.
4. Hence $u_k \le c$
   for all $k \ge N$. By (far).
   1. Fix $k \ge N$.
   2. Case $c \le 1$:
      1. Suppose, for a contradiction, that $u_k > c$.
   3. Case $c > 1$:
      1. Suppose $u_k > 0$.
5. Apply `other`.
Then $X_0 \le c$.",
    )
    .unwrap();
    insta::assert_snapshot!(outline(&claim.conclusions[0].justification.proof, ""));
    assert_eq!(print::text(&claim.conclusions[1].steps[0].term), "X₀ ≤ c a.s.");
    assert_eq!(claim.declarations.len(), 2);
}

#[test]
fn names_end_with_their_list() {
    let proof =
        |lines: &str| claim(&format!("Let $c > 0$. Then $c > 0$.\nProof.\n{lines}")).map_err(|error| error.message);
    assert_eq!(proof("1. Have $c > 0$.\n   1. Define $b = 1$.\n2. Have $b > 0$.").unwrap_err(), "`b` is not declared");
    assert_eq!(proof("1. Obtain $b > 0$.\n   1. Take $b$.").unwrap_err(), "`b` is not declared");
    assert_eq!(proof("1. Fix $c > 1$.").unwrap_err(), "`c` is already declared");
    assert_eq!(proof("1. Take $c$.\n   1. Take $c$.").unwrap_err(), "a nested list proves the line above it");
}

#[test]
fn bindings_follow_the_cited_claim() {
    let lemma =
        r"Let $x_0, C_T > 0$, $u : \mathbb{N} \to \mathbb{R}^m$ and $h : \mathbb{R}^m \to \mathbb{R}^m$. Then $1 = 1$.";
    let user = r"Let $v \in \mathbb{R}^d$. Then $1 = 1$. By `lemma` with $x_0 := 1$, $C_T := 2$, $u_k := v$ and $h(y) := y - v$.";
    let document = read(&(callout("[!CLAIM] user", user) + &callout("[!CLAIM] lemma", lemma)));
    let justification = &document.entries[0].claim.as_ref().unwrap().conclusions[0].justification;
    assert_eq!(hints(justification), " by lemma x_0=1 C_T=2 u=(k ↦ v) h=(y ↦ y - v)");
}

#[test]
fn an_erratum_keeps_its_data_despite_its_fault() {
    let body = "Let $x \\in \\mathbb{R}^d$. Then $0 \\le \\|x\\| = x$.\nStep 2 mixes sorts. Repaired by `a` and `b`.";
    let entry = read(&callout("[!ERRATUM] e", body)).entries.remove(0);
    let (erratum, error) = (entry.erratum.unwrap(), entry.claim.unwrap_err());
    assert_eq!((erratum.step, erratum.fault, erratum.repairs.len()), (2, Fault::MixedSorts, 2));
    assert_eq!((error.kind, error.step, entry.premises.unwrap().declarations.len()), (ErrorKind::Sorts, Some(2), 1));
    let unread = last(&callout("[!ERRATUM] e", &body.replace("= x$", "= x \\le 1/2x$")));
    assert_eq!(unread.unwrap_err().kind, ErrorKind::Ambiguous);
    assert!(last(&callout("[!ERRATUM] e", "Then $1 = 2$.")).is_err());
}

#[test]
fn a_counterexample_fixes_sorts_and_values() {
    let body = r"Let $c > 0$ and $x, y : \mathbb{N} \to \mathbb{R}^d$. Then $x_n \to 0$. Step 1 is false.
Counterexample: take $c := 3$, $x_n := (c, n)$ and $d := 2$.
Proof.
1. Obtain $y : \mathbb{N} \to \mathbb{R}^2$ such that $y_0 = x_1$.";
    let example = last(&callout("[!ERRATUM] e", body)).unwrap().counterexample.clone().unwrap();
    assert_eq!(example.sorts, [("d".into(), Sort::Fin(2))]);
    assert_eq!(print::text(&example.bindings[1].value.at(&Term::int(5))), "(3, 5)");
    assert_eq!(outline(&example.justification.proof, ""), "obtain 1: y₀ = (3, 1)\n");
}

#[test]
fn a_cited_theorem_has_a_reference() {
    let page = callout("[!CITED] c A title", "Then $1 < 2$.\nReference: A. Author, *A Book*,\np. 3.");
    let entry = read(&page).entries.remove(0);
    assert_eq!(
        (entry.title.as_deref(), entry.reference.as_deref()),
        (Some("A title"), Some("A. Author, *A Book*, p. 3."))
    );
}

#[test]
fn a_witness_takes_its_sort_from_the_goal() {
    let body =
        "Then there exists $r : \\mathbb{R}^3 \\to \\mathbb{R}$ such that $r(0) = 0$.\nProof.\n1. Take $r(v) := v_3$.";
    assert_eq!(outline(&claim(body).unwrap().conclusions[0].justification.proof, ""), "take [\"(v ↦ v₃)\"]\n");
}
