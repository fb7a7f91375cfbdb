//! Macros as the settings of MathJax, Jupyter Book and MyST list them, one a line.

/// The macros under a key `macros` or `math`, as LaTeX. Each is like `RR: "\\mathbb{R}"` or `'\abs': ['|#1|', 1]`.
pub fn as_latex(settings: &str) -> String {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let (mut latex, mut heading) = (String::new(), None);
    for line in settings.lines().filter(|line| !line.trim().is_empty()) {
        heading = heading.filter(|heading| *heading < indent(line));
        let Some((key, value)) = line.split_once(':') else { continue };
        let key = key.trim().trim_matches(['"', '\'']).trim_start_matches('\\');
        if heading.is_none() {
            heading = ["macros", "Macros", "math"].contains(&key).then(|| indent(line));
        } else if let Some(body) = body(value).filter(|_| key.chars().all(|c| c.is_ascii_alphabetic())) {
            let count = (1..=9).rfind(|number| body.contains(&format!("#{number}"))).unwrap_or(0);
            latex += &format!("\\newcommand{{\\{key}}}[{count}]{{{body}}}\n");
        }
    }
    latex
}

/// The one string of a value. One with a default argument has two, and is not read.
fn body(value: &str) -> Option<String> {
    let value = value.trim_start_matches([' ', '[']);
    let quote = value.chars().next().filter(|quote| ['"', '\''].contains(quote))?;
    let (body, rest) = value[1..].split_once(quote)?;
    // YAML's single quotes have no escapes, but JavaScript's do.
    let is_escaped = quote == '"' || !body.replace("\\\\", "").contains('\\');
    (!rest.contains(['"', '\''])).then(|| if is_escaped { body.replace("\\\\", "\\") } else { body.to_owned() })
}
