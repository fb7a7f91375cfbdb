//! A reader's file gives the process that it describes, or a message that points at the fault.

use mdp::MdpFile;
use mdp::examples::forest;

const FOREST: &str = r#"discount = "9/10"
states = ["young", "middle", "old"]
actions = ["wait", "cut"]
[transitions]
wait = [[0.1, 0.9, 0], ["1/10", 0, 9e-1],
        [0.1, 0, 0.9]]
cut = [[1, 0, 0], [1, 0, 0], [1, 0, 0]]
[rewards]
wait = [0, 0, [4, 4, 4]]
cut = [0, 1, 2]
"#;

#[test]
fn a_file_is_read_exactly_however_it_was_saved() {
    for text in [FOREST.into(), FOREST.replace('\n', "\r\n"), format!("\u{feff}{FOREST}"), FOREST.trim_end().into()] {
        assert_eq!(MdpFile::parse(&text), Ok(MdpFile { mdp: forest(), rounds: None, rescaled_rows: 0 }));
    }
}

#[test]
fn each_fault_is_named_and_located() {
    let faults = [
        (
            "[0.1, 0, 0.9]]",
            "[0.1, 0, 0.8]]",
            r#"6, column 9: row 3 of `transitions.wait` (from state "old") sums to 9/10, not 1"#,
        ),
        ("[0.1, 0, 0.9]]", "[0.33, 0.33, 0.33]]", "sums to 99/100, not 1; decimals are read exactly"),
        ("[0.1, 0, 0.9]]", "[0.3333, 0.3333, 0.3333]]", "sums to 9999/10000, not 1"),
        ("[transitions]", "rounds = 0\n[transitions]", "`rounds` must be a whole number from 2 to 1000000"),
        ("[0.1, 0, 0.9]]", "[-1, 1, 1]]", "has the negative probability -1"),
        ("[0.1, 0, 0.9]]", "[0.1, 0.9]]", "6, column 9: row 3 of `transitions.wait` has length 2, but needs 3"),
        ("[0.1, 0, 0.9]]", "[0.1, nan, 0.9]]", "6, column 15: entry 2 of row 3 of `transitions.wait` must be a number"),
        (r#""1/10""#, "1/10", "5, column 25: a fraction needs quotes"),
        (r#""1/10""#, r#""1/0""#, "divides by zero"),
        (r#""9/10""#, "1", "1, column 12: `discount` is 1, but must be at least 0 and below 1"),
        (r#""9/10""#, "-0.5", "`discount` is -1/2"),
        ("discount", "gamma", r#"1, column 1: the file has the unknown key "gamma""#),
        ("cut = [0, 1, 2]", "", r#"8, column 1: `rewards` lacks the key "cut""#),
        ("cut = [0, 1, 2]", "cot = [0, 1, 2]", r#"10, column 1: `rewards` has the unknown key "cot""#),
        ("cut = [0, 1, 2]", "cut = 2", "`rewards.cut` must be a list"),
        ("cut = [0, 1, 2]", "cut = [0, 1, 2", "line 10"),
        (r#""middle""#, r#""young""#, r#"2, column 20: name 2 of `states` repeats "young""#),
        (r#""middle""#, "2", "name 2 of `states` must be text in quotes"),
        (r#"["wait", "cut"]"#, "[]", "`actions` has length 0, but needs 1 to 20"),
        (FOREST, "", r#"1, column 1: the file lacks the key "discount""#),
    ];
    for (from, to, expected) in faults {
        let message = MdpFile::parse(&FOREST.replace(from, to)).unwrap_err().to_string();
        assert!(message.contains(expected), "{to}: {message}");
    }
}

#[test]
fn no_cut_of_a_file_panics() {
    let text = FOREST.replace("young", "jeune é");
    let refused = text.char_indices().filter(|&(end, _)| MdpFile::parse(&text[..end]).is_err()).count();
    assert_eq!(refused, text.chars().count() - 1);
}

#[test]
fn rows_that_were_exported_as_floats_are_rescaled() {
    let exported = FOREST.replace("[0.1, 0, 0.9]]", "[0.3333333333333333, 0.3333333333333333, 0.3333333333333333]]");
    let exact = FOREST.replace("[0.1, 0, 0.9]]", r#"["1/3", "1/3", "1/3"]]"#);
    assert_eq!(MdpFile::parse(&exported).unwrap(), MdpFile { rescaled_rows: 1, ..MdpFile::parse(&exact).unwrap() });
}
