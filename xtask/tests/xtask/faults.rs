//! Faults put into the book's own bounds. Each must be refuted at its line, with the values that break it.

use std::collections::BTreeSet;
use std::ops::Range;

use proofmark::{Project, Source, Verdict};
use proofmark_read::tokenize;
use proofmark_term::claim::{Callout, Span};
use proofmark_verify::load;
use xtask::lemmas;

use crate::{Copy, repository};

/// The sign of a step that is an inequality, and its reverse.
fn sign(text: &str, step: Span) -> Option<(Range<usize>, &'static str)> {
    let mut depth = 0;
    tokenize(&text[step.start..step.end]).into_iter().find_map(|token| {
        depth += i32::from("([{".contains(token.text)) - i32::from(")]}".contains(token.text));
        let reverse = match token.text {
            r"\le" | r"\leq" => Some(r"\ge"),
            r"\ge" | r"\geq" => Some(r"\le"),
            "<" => Some(">"),
            ">" if !text[..step.start + token.start].ends_with('\n') => Some("<"),
            _ => None,
        };
        reverse.filter(|_| depth == 0).map(|reverse| (step.start + token.start..step.start + token.end, reverse))
    })
}

/// Round `k` reverses bound `k` of every claim that a lemma crate checks.
#[test]
fn every_reversed_bound_is_refuted() {
    let (book, lemmas) = (load(repository()).unwrap(), lemmas::all());
    let checked: BTreeSet<&str> = lemmas.iter().flat_map(|lemma| lemma.cases()).map(|case| &*case.claim).collect();
    let (mut reversed, mut missed) = (0, Vec::new());
    for round in 0.. {
        let (mut sources, mut changed) = (Vec::new(), Vec::new());
        for (source, document) in book.documents() {
            let mut text = source.text.clone();
            let claims = document.entries.iter().rev().filter_map(|entry| entry.claim.as_ref().ok());
            for claim in claims.filter(|claim| claim.callout != Callout::Erratum && checked.contains(&*claim.name)) {
                let bounds = claim.steps().filter_map(|step| Some((step.span, sign(&source.text, step.span)?)));
                let mut bounds =
                    bounds.filter(|(_, (bytes, _))| !source.text[bytes.end..].trim_start().starts_with(r"\infty"));
                if let Some((step, (bytes, reverse))) = bounds.nth(round) {
                    text.replace_range(bytes.clone(), reverse);
                    changed.push((claim.name.as_str(), book.place(Span { start: bytes.start, ..step })));
                }
            }
            sources.push(Source { text, ..source.clone() });
        }
        if changed.is_empty() {
            break;
        }
        let project = Project::new(sources);
        let findings = proofmark_verify::run_checks(&project, &lemmas, 1, |name| changed.iter().any(|it| it.0 == name));
        for (name, place) in changed {
            let mut report = project.check(project.find(name).unwrap(), Default::default());
            proofmark_verify::weigh(&project, &mut report, &findings);
            let placed =
                report.diagnostics.iter().any(|at| (&at.place.file, at.place.line) == (&place.file, place.line));
            reversed += 1;
            if report.passed || report.verdict != Verdict::Refuted || !placed {
                missed.push(format!("{}:{}: {name} is {}", place.file, place.line, report.verdict));
            }
        }
    }
    assert!(reversed > 40 && missed.is_empty(), "of {reversed} reversed bounds:\n{}", missed.join("\n"));
}

#[test]
fn a_dropped_factor_fails_verify_with_the_values() {
    let copy = Copy::new();
    let book = load(repository()).unwrap();
    for (name, bound, without) in [
        ("noise-tail", r"2 \sup", r"\sup"),
        ("gronwall-for-sums", r"\delta \exp", r"\exp"),
        ("gronwall-for-sums", r"(1 + L \epsilon_l)", r"(1 + \epsilon_l)"),
    ] {
        let place = book.place(book.claim(book.find(name).unwrap()).unwrap().conclusions[0].span);
        let text = copy.read(&place.file);
        let at = place.bytes.start + text[place.bytes].find(bound).unwrap();
        copy.write(&place.file, &[&text[..at], without, &text[at + bound.len()..]].concat());
        let line = text[..at].split('\n').count();
        let ran = copy.xtask(&["verify", name]);
        ran.expect(1, &format!("refuted {name}")).expect(1, &format!("{}:{line}:", place.file)).expect(1, " reads ");
        copy.write(&place.file, &text);
    }
}

#[test]
fn one_broken_bound_is_one_error() {
    let (copy, chapter) = (Copy::new(), "book/src/lecture-6/gronwall.md");
    copy.write(chapter, &copy.read(chapter).replacen(r" + \delta_2. \tag{21}", r". \tag{21}", 1));
    let ran = copy.xtask(&["verify"]);
    ran.expect(1, "refuted error-feeds-back").expect(1, "results wait on `error-feeds-back`");
    ran.expect(1, "undecided theorem-1 (waits on error-feeds-back)");
    assert_eq!((ran.out.matches("FAIL").count(), ran.err.matches("error:").count()), (1, 1), "{}", ran.err);
}
