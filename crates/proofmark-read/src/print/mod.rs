pub fn latex(term: &proofmark_term::Term) -> String { format!("{term:?}") }
pub fn text(term: &proofmark_term::Term) -> String { format!("{term:?}") }
pub fn name_text(name: &str) -> String { name.to_owned() }
pub fn sort_latex(sort: &proofmark_term::Sort) -> String { format!("{sort:?}") }
pub fn sort_text(sort: &proofmark_term::Sort) -> String { format!("{sort:?}") }
pub(crate) fn looks_like_dimension(name: &str) -> bool { name.starts_with(|c: char| c.is_lowercase()) }
