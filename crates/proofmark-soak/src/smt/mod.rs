//! Claims as SMT-LIB scripts, and the `z3` command as a second opinion.
//!
//! A script asserts the hypotheses and denies the steps. It does not ask whether terms are defined.

mod expand;
mod write;

use std::io::{self, Write};
use std::process::{Command, Stdio};

use proofmark_term::claim::Claim;
use proofmark_term::{Op, Sort, Term};
use write::Writer;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    /// There are values that meet the hypotheses and break a step.
    Sat,
    Unsat,
    Unknown,
}

/// A script that is unsatisfiable exactly when the claim is true, if there is a translation.
///
/// Arithmetic, roots, functions and quantifiers translate. Symbolic dimensions, sums with symbolic bounds, `exp`,
/// `log`, calculus and probability do not.
pub fn translate(claim: &Claim) -> Option<String> {
    let statement = claim.statement();
    claim.index_sorts.is_empty().then(|| Writer::new(false).deny(&open(&statement, &mut |var| var)))?
}

/// A script for one special case, which is satisfiable only if the claim is false: two coordinates or elements, four
/// outcomes, and for each integer a value from 0 to 3 that the digits of `choice` in base 4 pick.
pub fn translate_special_case(claim: &Claim, mut choice: u64) -> Option<String> {
    let sorts: Vec<_> = claim.index_sorts.iter().map(|name| (name.clone(), Sort::Fin(2))).collect();
    let statement = open(&claim.statement().substitute_sorts(&sorts), &mut |var| {
        if *var.sort() != Sort::Int {
            return var;
        }
        choice = choice.rotate_right(2);
        Term::int((choice >> 62) as i64)
    });
    Writer::new(true).deny(&statement)
}

/// The statement with `value` put for each variable that it speaks of universally, outside its premises.
fn open(statement: &Term, value: &mut impl FnMut(Term) -> Term) -> Term {
    fn walk(statement: &Term, count: &mut usize, value: &mut impl FnMut(Term) -> Term) -> Term {
        match statement.as_op() {
            Some((Op::Forall, [body])) => {
                *count += 1;
                let var = Term::var(format!("v{count}"), body.domain().clone());
                walk(&body.at(&value(var)), count, value)
            }
            Some((Op::Implies, [premise, rest])) => premise.with(Op::Implies, &walk(rest, count, value)),
            Some((Op::And, parts)) => {
                Term::op(Op::And, parts.iter().map(|part| walk(part, count, value)).collect::<Vec<_>>())
            }
            _ => statement.clone(),
        }
    }
    walk(statement, &mut 0, value)
}

pub fn z3_is_installed() -> bool {
    Command::new("z3").arg("-version").output().is_ok_and(|output| output.status.success())
}

/// Runs the `z3` command for at most this many seconds. A script that it rejects is an error.
pub fn ask_z3(script: &str, seconds: u32) -> io::Result<Answer> {
    let mut z3 = Command::new("z3")
        .args(["-in", "-memory:1000", &format!("-T:{seconds}")])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()?;
    let written = z3.stdin.take().expect("a pipe was asked for").write_all(script.as_bytes());
    let output = z3.wait_with_output()?;
    match String::from_utf8_lossy(&output.stdout).trim() {
        "sat" => written.map(|()| Answer::Sat),
        "unsat" => written.map(|()| Answer::Unsat),
        error if error.starts_with("(error") && !error.contains("memory") => {
            Err(io::Error::other(format!("z3: {error}")))
        }
        _ => Ok(Answer::Unknown),
    }
}
