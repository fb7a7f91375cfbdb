//! The `mutate` command.

use std::path::Path;
use std::process::Command;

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
    assert!(all.contains("3 refuted, 0 ill-formed, 3 proved, 0 undecided"), "{all}");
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
