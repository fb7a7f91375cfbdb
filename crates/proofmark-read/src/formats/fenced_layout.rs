//! What is layout in a statement of Quarto or MyST, beyond Markdown's own. The list here is closed.

use std::ops::Range;

use super::Format;
use super::fenced::{Fence, lines};
use super::tex::defines;
use super::tex_text::command;
use super::walk::Statement;
use crate::markdown::formula_at;
use crate::{Error, ErrorKind, TriviaKind};

/// The options of a directive that change only its look.
const OPTIONS: [&str; 8] = ["label", "name", "class", "nonumber", "enumerated", "enumerator", "nowrap", "numbered"];

/// How far the end of a role, a citation or a label is looked for.
const LONGEST_MARK: usize = 1000;

pub(super) fn lay_out(statement: &mut Statement, format: Format) {
    let body = statement.environment.body.clone();
    if format == Format::Myst {
        statement.label = options(statement, &body, 0);
    } else if let Some((bytes, line)) = lines(&body, 0..body.len()).find(|(_, line)| !line.trim().is_empty())
        && let Some(title) = line.trim_start().strip_prefix('#').map(|rest| rest.trim_start_matches('#'))
        && statement.title.is_empty()
    {
        let span = statement.span(bytes.end - title.trim_start().len()..bytes.start + line.trim_end().len());
        statement.title = span.start..span.end.max(span.start);
        statement.overwrite(bytes, "");
    }
    fences(statement, &body);
    let (body, mut at) = (statement.environment.body.clone(), 0);
    if let Some((start, _)) = body.match_indices('\\').find(|(at, _)| defines(command(&body[*at..]))) {
        let error = Error::new(ErrorKind::UnreadText, statement.span(start..start + 1), "a macro is defined here");
        statement.refuse(error.hint("define it before the statement"));
    }
    while at < body.len() {
        at = inline(statement, &body, at).unwrap_or(at + command(&body[at..]).len());
    }
}

/// Passes over the options that open a directive at `start`, as `:label: name` or between `---`, and gives its label.
fn options(statement: &mut Statement, body: &str, start: usize) -> Option<String> {
    let (mut label, mut is_yaml) = (None, false);
    for (bytes, line) in lines(body, start..body.len()).skip_while(|(_, line)| line.trim().is_empty()) {
        let option = line.trim().strip_prefix(if is_yaml { "" } else { ":" }).and_then(|rest| rest.split_once(':'));
        match option.filter(|(key, _)| OPTIONS.contains(key)) {
            Some(("label" | "name", value)) => label = Some(value.trim().to_owned()),
            Some(_) => {}
            None if line.trim() == "---" && (is_yaml || bytes.start == start) => is_yaml = !is_yaml,
            None => break,
        }
        statement.overwrite(bytes, "");
    }
    label
}

/// Writes `$$` for the fences of a `{math}` directive, and passes over a proof at the end.
fn fences(statement: &mut Statement, body: &str) {
    let mut all = lines(body, 0..body.len());
    while let Some((first, line)) = all.next() {
        let Some(fence) = Fence::of(line) else { continue };
        let last = all.find(|(_, line)| fence.is_closed_by(line)).map(|(bytes, _)| bytes);
        let heading = statement.span(first.start..first.start + line.trim_end().len());
        match (fence.directive(), last) {
            (Some(("math", "")), Some(last)) => {
                options(statement, &body[..last.start], first.end);
                let mut rows = statement.environment.body[first.end..last.start].trim().lines();
                if rows.any(|row| row.trim().is_empty()) {
                    statement.refuse(
                        Error::unsupported(heading, "a blank line parts this into several equations")
                            .hint("give each its own `{math}`"),
                    );
                }
                for fence in [first, last] {
                    let marks = fence.end - body[fence.clone()].trim_start().len();
                    statement.overwrite(marks..fence.end, "$$");
                }
            }
            (Some(("prf:proof" | ".proof", _)), Some(last)) if body[last.end..].trim().is_empty() => {
                statement.environment.proof = Some(heading);
                statement.overwrite(first.start..last.end, "");
            }
            _ => {
                let error = Error::new(ErrorKind::UnreadText, heading, "this block is not read in a statement");
                statement.refuse(error.hint("move it out of the statement"));
            }
        }
    }
}

/// Lays out the formula, role, reference or citation at `at`, if there is one, and tells where it ends.
fn inline(statement: &mut Statement, body: &str, at: usize) -> Option<usize> {
    let near = |at: usize| &body[at..body.floor_char_boundary(at + LONGEST_MARK)];
    let through = |at: usize, closer: char| -> Option<Range<usize>> { Some(at..at + near(at).find(closer)? + 1) };
    if let Some(formula) = formula_at(body, at) {
        let Ok(formula) = formula else { return Some(body.len()) };
        let next = formula.whole.end + near(formula.whole.end).bytes().take_while(|byte| *byte == b' ').count();
        let is_alone = |label: &Range<usize>| {
            !body[label.clone()].contains([' ', '$'])
                && near(label.end).lines().next().unwrap_or_default().trim().is_empty()
        };
        let label = match near(next).as_bytes() {
            [b'{', b'#', ..] => through(next, '}'),
            [b'(', ..] if !near(next).starts_with("(a.s.)") => through(next, ')').filter(is_alone),
            _ => None,
        };
        let Some(label) = label.filter(|_| formula.display) else { return Some(formula.whole.end) };
        statement.pass(TriviaKind::Label, label.clone());
        return Some(label.end);
    }
    let mark = match near(at).as_bytes() {
        [b'{', ..] => {
            let name = through(at, '}').filter(|name| body[name.end..].starts_with('`'))?;
            let whole = at..through(name.end + 1, '`')?.end;
            match body[at + 1..name.end - 1].split(':').next()? {
                "math" => {
                    statement.overwrite(at..name.end + 1, "$");
                    statement.overwrite(whole.end - 1..whole.end, "$");
                }
                "cite" if !body[whole.clone()].contains('$') => statement.pass(TriviaKind::Reason, whole.clone()),
                "eq" | "ref" | "numref" | "prf" | "doc" => statement.refuse_reference(whole.clone()),
                _ => {}
            }
            return Some(whole.end);
        }
        [b'[', b'@', ..] => through(at, ']')?,
        [b'[', b']', b'(', b'#', ..] => through(at, ')')?,
        [b'@', ..] => at..at + 1 + near(at + 1).find(|c: char| !(c.is_alphanumeric() || "-_".contains(c)))?,
        _ => return None,
    };
    let text = &body[mark.clone()];
    match text.starts_with("[@") && !text.contains(['-', '$', '<', '>', '=']) {
        true => statement.pass(TriviaKind::Reason, mark.clone()),
        false => statement.refuse_reference(mark.clone()),
    }
    Some(mark.end)
}
