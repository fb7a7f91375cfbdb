//! A typeset formula as one line of plain text, such as `X_(n+1) ≤ 2`, for the search index and its teasers.

const RELATIONS: &str = "=<>≤≥≠∈→";

/// The text of the MathML in KaTeX's HTML. Its entities stay as they are.
pub fn plain_text(html: &str) -> String {
    let mathml = html.split_once("<semantics>").and_then(|(_, rest)| rest.split_once("<annotation"));
    // For each open element, the texts of its children so far.
    let mut open: Vec<Vec<String>> = vec![Vec::new()];
    for (tag, text) in mathml.unwrap_or_default().0.split('<').filter_map(|part| part.split_once('>')) {
        if let Some(name) = tag.strip_prefix('/') {
            let children = open.pop().unwrap_or_default();
            open.last_mut().into_iter().for_each(|parent| parent.push(element(name, &children)));
        } else if !tag.ends_with('/') {
            open.push(Vec::from_iter((!text.is_empty()).then(|| text.to_owned())));
        }
    }
    let text = open.concat().concat().replace(['\u{2061}', '\u{200b}'], "").replace('∥', "‖");
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn element(name: &str, children: &[String]) -> String {
    let grouped = |text: &str| {
        let text = text.replace(' ', "");
        if text.chars().count() > 1 { format!("({text})") } else { text }
    };
    match (name, children) {
        ("mo", [sign]) if RELATIONS.contains(sign.as_str()) || sign.starts_with('&') => format!(" {sign} "),
        ("msub" | "munder", [base, under]) => format!("{base}_{}", grouped(under)),
        ("msup", [base, over]) => format!("{base}^{}", grouped(over)),
        ("msubsup" | "munderover", [base, under, over]) => format!("{base}_{}^{} ", grouped(under), grouped(over)),
        ("mfrac", [above, below]) => format!("{}/{}", grouped(above), grouped(below)),
        ("msqrt", _) => format!("√{}", grouped(&children.concat())),
        ("mtd" | "mspace", _) => children.concat() + " ",
        _ => children.concat(),
    }
}
