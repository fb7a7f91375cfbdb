//! The `mutate` command, and the other proofs that it tries.

use std::path::Path;
use std::process::Command;

use proofmark::{Options, Project, Source, Verdict};
use proofmark_soak::echo::echo;
use proofmark_soak::mend::{Mend, mend};
use proofmark_soak::mutate::{Mutant, mutants};

const CLAIMS: &str = r"> [!CLAIM] square
> Let $x \ge 1$ and $y \ge 0$. Then $x \le x^2$.

> [!CLAIM] wrong
> Let $x \ge 0$. Then $x \le x^2$.
";

fn mutate(folder: &Path, options: &[&str]) -> (Option<i32>, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_proofmark-soak"));
    let output = command.current_dir(folder).args(["mutate", "claims.md"]).args(options).output().unwrap();
    (output.status.code(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

#[test]
fn mutants_are_counted_listed_and_tried_again() {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("mutate");
    std::fs::create_dir_all(&folder).unwrap();
    std::fs::write(folder.join("claims.md"), CLAIMS).unwrap();

    let (code, all) = mutate(&folder, &["--all"]);
    assert_eq!(code, Some(0), "{all}");
    assert!(all.starts_with("trying 6 mutants of 1 claims"), "{all}");
    assert!(all.contains("3 refuted, 0 ill-formed, 3 proved, 0 proved another way, 0 undecided"), "{all}");
    let unused = all.lines().find(|line| line.ends_with("without y ≥ 0")).unwrap();
    assert!(unused.starts_with("   unused square (claims.md:2, "), "{unused}");
    assert!(!mutate(&folder, &[]).1.contains("  refuted square"));

    std::fs::write(folder.join("earlier.txt"), all.replace("   unused", "undecided")).unwrap();
    let (_, again) = mutate(&folder, &["--again", "earlier.txt"]);
    assert!(again.starts_with("trying 1 mutants") && again.contains("without y ≥ 0"), "{again}");

    for options in [["--only", "wrong"], ["--only", "absent"], ["--again", "absent.txt"]] {
        let (code, message) = mutate(&folder, &options);
        assert!(code == Some(2) && message.starts_with("error: "), "{message}");
    }
}

const OTHER_PROOFS: &str = r"> [!SETTING] steps
> Let $a : \mathbb{N} \to \mathbb{R}$ and $c > 0$. Assume $\sum_{n \ge 0} a_n < \infty$.

> [!CLAIM] tails
> In the setting `steps`. Let $\eta > 0$.
> Then there exists $N \in \mathbb{N}$ such that $|\sum_{l=n}^{k-1} a_l| \le \eta$ for all $n, k \in \mathbb{N}$ with $N \le n \le k$.
> Proof.
> 1. Obtain $N \in \mathbb{N}$ such that $|\sum_{l=n}^{k-1} a_l| < \eta$ for all $n, k \in \mathbb{N}$ with $N \le n \le k$, by `small-tails`.
> 2. Take $N$.

> [!CLAIM] unit-tails
> In the setting `steps`.
> Then there exists $N \in \mathbb{N}$ such that $|\sum_{l=n}^{k-1} a_l| \le 1$ for all $n, k \in \mathbb{N}$ with $N \le n \le k$.
> Proof.
> 1. Obtain $N \in \mathbb{N}$ such that $|\sum_{l=n}^{k-1} a_l| \le 1$ for all $n, k \in \mathbb{N}$ with $N \le n \le k$, by `tails` with $\eta := 1$.
> 2. Take $N$.

> [!CLAIM] small-enough
> Let $c \ge 0$ and $\eta > 0$. Then there exists $\delta > 0$ such that $\delta c \le \eta$.
> Proof.
> 1. Take $\frac{\eta}{c + 1}$.

> [!CLAIM] contraction-rate
> Let $\gamma \ge 0$ and $F : \mathbb{R}^d \to \mathbb{R}^d$.
> Assume $\|F(x) - F(y)\|_\infty \le \gamma \|x - y\|_\infty$ for all $x, y \in \mathbb{R}^d$. Assume $\gamma < 1$.
> Then there exists $x \in \mathbb{R}^d$ such that $F(x) = x$. By `banach-fixed-point`.

> [!CLAIM] flow
> Let $L \ge 0$. Let $h : \mathbb{R}^d \to \mathbb{R}^d$ be $L$-Lipschitz.
> Then for all $p \in \mathbb{R}^d$ there exists $x : \mathbb{R} \to \mathbb{R}^d$ such that $x(5) = p$ and $x$ is differentiable and $\dot{x}(t) = h(x(t))$ for all $t \in \mathbb{R}$.
> Proof.
> 1. Fix $p \in \mathbb{R}^d$.
> 2. Obtain $y : \mathbb{R} \to \mathbb{R}^d$ such that $y$ is differentiable and $y(5) = p$ and $\dot{y}(t) = h(y(t))$ for all $t \in \mathbb{R}$, by `picard-lindelof` with $a := 5$.
> 3. Take $y$.
";

/// What `mend` makes of each mutant of a claim whose changed step or dropped hypothesis reads like `changed`.
fn mends(project: &Project, name: &str, changed: &str) -> Vec<Option<Mend>> {
    let index = project.find(name).unwrap();
    let all = mutants(project.claim(index).unwrap()).into_iter();
    let chosen = all.filter(|mutant| proofmark_read::print::text(&mutant.term).contains(changed));
    chosen.map(|mutant| mend(project, index, &mutant)).collect()
}

#[test]
fn a_true_mutant_gets_another_proof_and_a_false_one_none() {
    let project = Project::new(vec![Source::new("claims.md", OTHER_PROOFS)]);
    for (name, changed, expected) in [
        ("unit-tails", "c > 0", Some(Mend::Lemmas)),
        ("small-enough", "c ≥ 0", Some(Mend::Cases)),
        ("tails", "| < η", Some(Mend::Sequel)),
        ("contraction-rate", "γ ≥ 0", Some(Mend::Implied)),
        ("unit-tails", "converges", None),
        ("tails", "η > 0", None),
        ("unit-tails", "| ≤ 0", None),
    ] {
        assert_eq!(mends(&project, name, changed), [expected], "{name}: {changed}");
    }
}

#[test]
fn a_changed_constant_is_carried_into_the_proof() {
    let project = Project::new(vec![Source::new("claims.md", OTHER_PROOFS)]);
    let original = project.claim(project.find("flow").unwrap()).unwrap();
    let is_later = |mutant: &Mutant| proofmark_read::print::text(&mutant.term).contains("x(6) = p");
    let mutant = mutants(original).into_iter().find(is_later).unwrap();
    let verdict = |claim| project.check_variant(project.find("flow").unwrap(), claim, Options::default()).verdict;
    assert_eq!(verdict(mutant.claim.clone()), Verdict::Undecided);
    assert_eq!(verdict(echo(original, &mutant).unwrap()), Verdict::Proved);
}
