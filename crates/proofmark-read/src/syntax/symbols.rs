//! The spellings of each symbol.

use proofmark_term::Op;
use proofmark_term::claim::Span;

use super::{Bracket, Command, Kind};
use crate::markdown::resembles;
use crate::{Edit, Error, Suggestion};

/// Letters that LaTeX spells as commands.
#[rustfmt::skip]
pub(crate) const LETTERS: [(&str, &str); 42] = [
    ("\\alpha", "α"), ("\\beta", "β"), ("\\gamma", "γ"), ("\\delta", "δ"), ("\\epsilon", "ϵ"), ("\\varepsilon", "ε"),
    ("\\lambda", "λ"), ("\\mu", "μ"), ("\\eta", "η"), ("\\theta", "θ"), ("\\sigma", "σ"), ("\\pi", "π"),
    ("\\rho", "ρ"), ("\\tau", "τ"), ("\\zeta", "ζ"), ("\\vartheta", "ϑ"), ("\\iota", "ι"), ("\\kappa", "κ"),
    ("\\nu", "ν"), ("\\xi", "ξ"), ("\\varpi", "ϖ"), ("\\varrho", "ϱ"), ("\\varsigma", "ς"), ("\\upsilon", "υ"),
    ("\\phi", "ϕ"), ("\\varphi", "φ"), ("\\chi", "χ"), ("\\psi", "ψ"), ("\\omega", "ω"), ("\\Gamma", "Γ"),
    ("\\Delta", "Δ"), ("\\Theta", "Θ"), ("\\Lambda", "Λ"), ("\\Xi", "Ξ"), ("\\Pi", "Π"), ("\\Sigma", "Σ"),
    ("\\Upsilon", "Υ"), ("\\Phi", "Φ"), ("\\Psi", "Ψ"), ("\\Omega", "Ω"), ("\\ell", "ℓ"), ("\\imath", "ı"),
];

/// Characters that Unicode has as superscripts and as subscripts, with what each stands for.
pub(crate) const RAISED: (&str, &str) = ("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿⁱᵏᵈᵗᵐᵖᵀ", "0123456789+-nikdtmpT");
pub(crate) const LOWERED: (&str, &str) = ("₀₁₂₃₄₅₆₇₈₉₊₋ₐᵢⱼₖₗₘₙₚₛₜ", "0123456789+-aijklmnpst");

/// Commands that change only the look of what follows.
#[rustfmt::skip]
pub(super) const STYLES: [&str; 15] = [
    "\\limits", "\\nolimits", "\\displaystyle", "\\textstyle", "\\scriptstyle", "\\nonumber", "\\notag", "\\allowbreak",
    "\\qedhere", "\\global", "\\big", "\\Big", "\\bigg", "\\Bigg", "\\mathstrut",
];

/// Commands that change only the look of their argument.
pub(super) const WRAPPERS: [&str; 9] = [
    "\\boxed",
    "\\mathop",
    "\\mathrel",
    "\\mathbin",
    "\\mathord",
    "\\smash",
    "\\mathclap",
    "\\ensuremath",
    "\\lefteqn",
];

/// Whether a token is layout wherever it stands in a formula.
pub(super) fn is_layout(token: &str) -> bool {
    matches!(token, "{" | "}" | "$") || (token.len() > 3 && (STYLES.contains(&token) || WRAPPERS.contains(&token)))
}

/// The plain character for a raised or lowered one.
pub(super) fn plain((special, plain): (&str, &'static str), text: &str) -> Option<&'static str> {
    special.chars().position(|c| text.starts_with(c)).map(|index| &plain[index..=index])
}

/// The kind and the one spelling of a token that stands by itself.
pub(crate) fn symbol(text: &str) -> Option<(Kind, &str)> {
    use {Bracket::*, Kind::*};
    Some(match text {
        _ if text.len() == 1 && text.as_bytes()[0].is_ascii_alphabetic() => (Name, text),
        "(" | "\\lparen" => (Open(Round), "("),
        ")" | "\\rparen" => (Close(Round), ")"),
        "," => (Comma, ","),
        "+" => (Plus, "+"),
        "-" | "−" | "–" => (Minus, "-"),
        "=" => (Relation(Op::Eq), "="),
        "[" | "\\lbrack" => (Open(Square), "["),
        "]" | "\\rbrack" => (Close(Square), "]"),
        "|" | "\\vert" => (Bar(Abs), "|"),
        "\\|" | "\\Vert" | "‖" | "∥" | "\\parallel" => (Bar(Norm), "\\|"),
        "\\le" | "\\leq" | "\\leqslant" | "\\leqq" | "≤" | "⩽" | "≦" => (Relation(Op::Le), "\\le"),
        "\\ge" | "\\geq" | "\\geqslant" | "\\geqq" | "≥" | "⩾" | "≧" => (Relation(Op::Ge), "\\ge"),
        "<" | "\\lt" => (Relation(Op::Lt), "<"),
        ">" | "\\gt" => (Relation(Op::Gt), ">"),
        "\\ne" | "\\neq" | "≠" => (Relation(Op::Ne), "\\ne"),
        "\\in" | "∈" => (In, "\\in"),
        "\\notin" | "∉" => (NotIn, "\\notin"),
        "\\subseteq" | "\\subset" | "⊆" | "⊂" => (Subset, "\\subseteq"),
        "\\to" | "\\rightarrow" | "\\longrightarrow" | "→" | "⟶" => (Arrow, "\\to"),
        "\\mapsto" | "\\longmapsto" | "↦" => (MapsTo, "\\mapsto"),
        "\\coloneqq" | "\\coloneq" | "\\triangleq" | "\\doteq" | "≔" | "≜" => (Defines, ":="),
        ":" | "\\colon" => (Colon, ":"),
        ";" => (Comma, ";"),
        "." => (Dot, "."),
        "/" | "\\div" | "÷" | "∕" => (Slash, "/"),
        "\\over" => (Over, "\\over"),
        "\\cdot" | "·" | "⋅" | "\\cdotp" => (Cdot, "\\cdot"),
        "\\times" | "×" => (Times, "\\times"),
        "*" | "\\ast" | "\\star" | "∗" | "⋆" => (Star, "*"),
        "'" | "\\prime" | "′" | "’" => (Prime, "'"),
        "!" => (Bang, "!"),
        "\\top" | "\\intercal" | "⊤" => (Transposed, "\\top"),
        "\\dots" | "\\ldots" | "\\cdots" | "\\dotsc" | "…" | "⋯" => (Dots, "\\dots"),
        "\\mid" | "∣" => (Mid, "\\mid"),
        "\\setminus" | "\\backslash" | "∖" => (Without, "\\setminus"),
        "\\infty" | "∞" => (Infinity, "\\infty"),
        "\\{" | "\\lbrace" => (Open(Curly), "\\{"),
        "\\}" | "\\rbrace" => (Close(Curly), "\\}"),
        "\\langle" | "⟨" | "〈" => (Open(Angle), "\\langle"),
        "\\rangle" | "⟩" | "〉" => (Close(Angle), "\\rangle"),
        "\\lvert" => (Open(Abs), "|"),
        "\\rvert" => (Close(Abs), "|"),
        "\\lVert" => (Open(Norm), "\\|"),
        "\\rVert" => (Close(Norm), "\\|"),
        "\\lfloor" | "⌊" => (Open(Floor), "\\lfloor"),
        "\\rfloor" | "⌋" => (Close(Floor), "\\rfloor"),
        "\\lceil" | "⌈" => (Open(Ceiling), "\\lceil"),
        "\\rceil" | "⌉" => (Close(Ceiling), "\\rceil"),
        "&" => (Column, "&"),
        "\\quad" | "\\qquad" => (Quad, "\\quad"),
        "\\R" | "\\Reals" | "\\reals" | "ℝ" => (Numbers, "\\mathbb{R}"),
        "\\N" | "\\natnums" | "ℕ" => (Numbers, "\\mathbb{N}"),
        "\\Z" | "ℤ" => (Numbers, "\\mathbb{Z}"),
        "ℱ" => (Name, "\\mathcal{F}"),
        "𝒢" => (Name, "\\mathcal{G}"),
        "ℋ" => (Name, "\\mathcal{H}"),
        "µ" => (Name, "\\mu"),
        "ε" | "\\dagger" | "\\circ" => (if text == "ε" { Name } else { Text }, text),
        "\\land" | "∧" | "\\cap" | "∩" => (Word, "and"),
        "\\lor" | "∨" | "\\cup" | "∪" => (Word, "or"),
        "\\neg" | "\\lnot" | "¬" => (Word, "not"),
        "\\implies" | "\\Rightarrow" | "\\Longrightarrow" | "⇒" | "⟹" => (Word, "implies"),
        "\\iff" | "\\Leftrightarrow" | "\\Longleftrightarrow" | "⇔" | "⟺" => (Word, "iff"),
        "∑" => return operator("sum"),
        "∏" => return operator("prod"),
        "∫" => return operator("int"),
        "∇" => return operator("nabla"),
        "𝔼" => return operator("E"),
        "ℙ" => return operator("Pr"),
        "𝟙" => (Command(self::Command::One), "\\mathbb{1}"),
        _ => match LETTERS.iter().find(|(latex, letter)| *latex == text || *letter == text) {
            Some((latex, _)) => (Name, *latex),
            None if let Some(letter) = upright(text) => return symbol(letter),
            None if text.chars().all(char::is_alphabetic) => (Name, text),
            None => return operator(text.strip_prefix('\\')?),
        },
    })
}

/// The ordinary letter for one of Unicode's mathematical italics, which word processors leave in copied text.
fn upright(text: &str) -> Option<&'static str> {
    const LATIN: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
    const GREEK: &str = "αβγδεζηθικλμνξοπρςστυφχψω∂ϵϑϰϕϱϖ";
    let (alphabet, first) = match text.chars().next()? {
        'ℎ' => return Some("h"),
        '𝐴'..='𝑧' => (LATIN, '𝐴'),
        '𝛼'..='𝜛' => (GREEK, '𝛼'),
        _ => return None,
    };
    alphabet.matches(|_| true).nth(text.chars().next()? as usize - first as usize)
}

/// The operator that a word stands for, after a backslash or in `\operatorname`.
pub(super) fn operator(word: &str) -> Option<(Kind, &'static str)> {
    use Command::*;
    let (command, text) = match word {
        "sum" => (Sum, "\\sum"),
        "prod" => (Product, "\\prod"),
        "int" => (Integral, "\\int"),
        "exp" => (Exp, "\\exp"),
        "log" => (Log, "\\log"),
        "ln" => (Log, "\\ln"),
        "min" => (Min, "\\min"),
        "max" => (Max, "\\max"),
        "argmin" => (ArgMin, "\\argmin"),
        "argmax" => (ArgMax, "\\argmax"),
        "sup" => (Sup, "\\sup"),
        "inf" => (Inf, "\\inf"),
        "lim" => (Limit, "\\lim"),
        "limsup" => (LimitSup, "\\limsup"),
        "liminf" => (LimitInf, "\\liminf"),
        "nabla" => (Nabla, "\\nabla"),
        "E" => (Expect, "\\mathbb{E}"),
        "Pr" | "Prob" => (Probability, "\\mathbb{P}"),
        "Var" | "var" => (Variance, "\\operatorname{Var}"),
        "Cov" | "cov" => (Covariance, "\\operatorname{Cov}"),
        "tr" | "Tr" | "trace" => return Some((Kind::Name, "\\text{tr}")),
        "diag" => (Diagonal, "\\operatorname{diag}"),
        "sign" | "sgn" => return Some((Kind::Name, "\\text{sign}")),
        "fst" => (Logical(Op::First), "\\operatorname{fst}"),
        "snd" => (Logical(Op::Second), "\\operatorname{snd}"),
        "some" => (Logical(Op::Choose), "\\operatorname{some}"),
        "typical" => (Logical(Op::Typical), "\\operatorname{typical}"),
        _ => return None,
    };
    Some((Kind::Command(command), text))
}

/// The one spelling of an accent or font that makes a new name of a letter.
pub(crate) fn decoration(command: &str) -> Option<&str> {
    Some(match command {
        "\\overline" => "\\bar",
        "\\widehat" => "\\hat",
        "\\widetilde" => "\\tilde",
        "\\bm" | "\\pmb" => "\\boldsymbol",
        "\\cal" => "\\mathcal",
        "\\Bbb" | "\\mathbbm" | "\\mathds" => "\\mathbb",
        "\\bold" => "\\mathbf",
        "\\bar" | "\\hat" | "\\tilde" | "\\check" | "\\breve" | "\\vec" | "\\dot" | "\\ddot" | "\\underline"
        | "\\mathbb" | "\\mathcal" | "\\mathscr" | "\\mathfrak" | "\\mathbf" | "\\boldsymbol" => command,
        _ => return None,
    })
}

/// The error for notation that has no meaning here. A misspelt command is mended.
pub(super) fn unknown(token: &str, span: Span) -> Error {
    let error = Error::unsupported(span, format!("`{token}` is not supported"));
    let is_command = token.len() > 3 && token.starts_with('\\');
    let mut known = COMMANDS.into_iter().chain(LETTERS.iter().map(|(latex, _)| *latex));
    match (advice(token), known.find(|known| is_command && resembles(token, known))) {
        (Some(advice), _) => error.hint(advice),
        (None, Some(meant)) => Error::syntax(span, format!("`{token}` is not a known command"))
            .suggest([Suggestion::new(format!("did you mean `{meant}`?"), [Edit::replace(span, meant)])]),
        _ if is_command => error.hint("if it is a macro, define it with `\\newcommand` above"),
        _ => error.hint("the manual's page on claims lists the notation"),
    }
}

/// The commands, apart from letters, that a slip of the keys is looked for in.
#[rustfmt::skip]
const COMMANDS: [&str; 27] = [
    "\\frac", "\\sqrt", "\\sum", "\\prod", "\\int", "\\exp", "\\log", "\\max", "\\min", "\\sup", "\\inf", "\\lim", "\\infty",
    "\\mathbb", "\\mathcal", "\\mathbf", "\\mathrm", "\\text", "\\left", "\\right", "\\langle", "\\rangle", "\\cdot", "\\times",
    "\\nabla", "\\forall", "\\operatorname",
];

/// What to write in place of notation that has no meaning here.
fn advice(token: &str) -> Option<&'static str> {
    Some(match token {
        "\\sin" | "\\cos" | "\\tan" | "\\tanh" | "\\sinh" | "\\cosh" | "\\arctan" | "\\det" => {
            "declare a function with `Let`, and assume what the claim needs of it"
        }
        "\\approx" | "\\sim" | "\\simeq" | "\\lesssim" | "\\gtrsim" | "\\ll" | "\\gg" | "\\propto" | "≈" => {
            "state an exact bound, with its constants"
        }
        "\\preceq" | "\\succeq" | "\\prec" | "\\succ" => "write `x^\\top A x \\ge 0` for all `x`",
        "\\pm" | "\\mp" | "±" => "state each sign by itself",
        "\\wedge" | "\\vee" => "write `\\min` or `\\max`, or `\\land` or `\\lor`",
        "\\bigcap" | "\\bigcup" => "write `\\forall` or `\\exists`",
        "\\partial" => "write a component of the gradient, as in `\\nabla f(x)_i`",
        "\\equiv" => "write `=`",
        _ => return None,
    })
}
