//! Random formulas and statements are written in many usual spellings, and their values are worked out as they are
//! written. What the reader makes of each has the same value, unless it is refused.

use proofmark_term::{Kind, Op, Rational, Term};

use crate::{Seed, claim, rounds};

const CONSTANTS: [(&str, i64); 5] = [("a", 2), ("b", -3), ("c", 5), ("n", 3), ("k", 2)];
const NAMES: &str = r"Let $a, b, c \in \mathbb{R}$, $n, k \in \mathbb{N}$, $u : \mathbb{Z} \to \mathbb{R}$ and $f : \mathbb{R} \to \mathbb{R}$.";

/// The values of names, the innermost last.
type Names = Vec<(&'static str, Rational)>;
type Value<T> = Box<dyn Fn(&Names) -> Option<T>>;

fn int(value: i64) -> Rational {
    value.into()
}

fn call(function: &str, x: &Rational) -> Rational {
    if function == "u" { &(x * x) - &int(2) } else { &(x * &int(3)) + &int(1) }
}

fn power(base: &Rational, count: i64) -> Rational {
    (0..count).fold(int(1), |product, _| &product * base)
}

fn with(names: &Names, name: &'static str, value: i64) -> Names {
    [names.as_slice(), &[(name, int(value))]].concat()
}

/// How loosely a formula binds. An `Operator`, such as a sum, takes in the factors after it.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Level {
    Atom,
    Power,
    Product,
    Quotient,
    Operator,
    Sum,
}

struct Formula {
    latex: String,
    level: Level,
    value: Value<Rational>,
}

struct Statement {
    text: String,
    /// Whether it is one chain, and needs no brackets.
    plain: bool,
    value: Value<bool>,
}

struct Writer {
    seed: Seed,
    indices: Vec<&'static str>,
}

impl Writer {
    /// One of the spellings, with `#1`, `#2` and so on filled in.
    fn spell(&mut self, spellings: &[&str], parts: &[&str]) -> String {
        let spelling = spellings[self.seed.below(spellings.len())].to_owned();
        parts.iter().enumerate().fold(spelling, |text, (at, part)| text.replace(&format!("#{}", at + 1), part))
    }

    fn within(&mut self, formula: &Formula, level: Level) -> String {
        match formula.level > level {
            true => self.spell(&["(#1)", r"\left(#1\right)", r"\bigl( #1 \bigr)", r"\Big(#1\Big)"], &[&formula.latex]),
            false => formula.latex.clone(),
        }
    }

    fn index(&mut self) -> Formula {
        let name = self.indices[self.seed.below(self.indices.len())];
        let value = move |names: &Names| Some(names.iter().rfind(|(known, _)| *known == name)?.1.clone());
        Formula { latex: name.into(), level: Level::Atom, value: Box::new(value) }
    }

    fn leaf(&mut self) -> Formula {
        let atom = |latex: String, value: Rational| Formula {
            latex,
            level: Level::Atom,
            value: Box::new(move |_| Some(value.clone())),
        };
        let (index, (name, value), digit) =
            (self.index(), CONSTANTS[self.seed.below(3)], 2 + self.seed.below(11) as i64);
        match self.seed.below(8) {
            0 => atom(digit.to_string(), int(digit)),
            1 => atom(self.spell(&["0.5", ".5", "0.50"], &[]), Rational::new(1, 2)),
            2 => index,
            3..5 => atom(name.into(), int(value)),
            choice => {
                let shift = i64::from(choice == 5);
                let spellings =
                    [["u_#1", "u_{#1}", "u(#1)", "{u}_#1"], ["u_{#1+1}", "u_{1 + #1}", "u(#1+1)", "u^{(#1+1)}"]];
                let latex = self.spell(&spellings[shift as usize], &[&index.latex]);
                let value = move |names: &Names| Some(call("u", &(&(index.value)(names)? + &int(shift))));
                Formula {
                    level: if latex.contains('^') { Level::Power } else { Level::Atom },
                    latex,
                    value: Box::new(value),
                }
            }
        }
    }

    fn formula(&mut self, depth: usize) -> Formula {
        use Level::*;
        type Unary = fn(Rational) -> Rational;
        type Binary = fn(Rational, Rational) -> Option<Rational>;
        #[rustfmt::skip]
        let unary: [(Level, Level, &[&str], Unary); 8] = [
            (Operator, Sum, &["-#1", "− #1", "- #1"], |x| -&x),
            (Atom, Power, &["#1^2", "#1^{2}", "#1²"], |x| power(&x, 2)),
            (Atom, Power, &["#1^3", "#1 ^ 3", "#1³"], |x| power(&x, 3)),
            (Sum, Atom, &["|#1|", r"\left| #1 \right|", r"\lvert #1\rvert", r"\big|#1\big|", r"\vert #1 \vert"], |x| x.abs()),
            (Sum, Atom, &[r"\lfloor #1 \rfloor", "⌊#1⌋"], |x| x.floor()),
            (Sum, Atom, &[r"\left\lceil #1 \right\rceil", "⌈#1⌉"], |x| -&(-&x).floor()),
            (Sum, Power, &["(#1)_+", "[#1]^+", r"\left(#1\right)^{+}"], |x| x.max(int(0))),
            (Sum, Atom, &["f(#1)", r"f\left(#1\right)", r"f\!\bigl(#1\bigr)", "f (#1)"], |x| call("f", &x)),
        ];
        let divide: Binary = |x, y| (!y.is_zero()).then(|| &x / &y);
        #[rustfmt::skip]
        let binary: [([Level; 3], &[&str], Binary); 9] = [
            ([Sum, Operator, Sum], &["#1 + #2", "#1+#2", r"#1 \;+\; #2"], |x, y| Some(&x + &y)),
            ([Sum, Operator, Sum], &["#1 - #2", "#1-#2", "#1 − #2"], |x, y| Some(&x - &y)),
            ([Product, Product, Product], &["#1 #2", r"#1\,#2", r"#1 \cdot #2", r"#1 \times #2", "#1·#2"], |x, y| Some(&x * &y)),
            ([Product, Operator, Operator], &["#1 #2", r"#1 \cdot #2"], |x, y| Some(&x * &y)),
            ([Quotient, Power, Quotient], &["#1/#2", "#1 / #2", r"#1 \div #2", r"#1 \big/ #2"], divide),
            ([Sum, Sum, Power], &[r"\frac{#1}{#2}", r"\dfrac{#1}{#2}", r"\tfrac {#1} {#2}", r"{#1 \over #2}"], divide),
            ([Sum, Sum, Atom], &[r"\max(#1, #2)", r"\max\{#1,#2\}", r"\max \left\{ #1, #2 \right\}"], |x, y| Some(x.max(y))),
            ([Sum, Sum, Atom], &[r"\min(#1, #2)", r"\operatorname{min}[#1, #2]"], |x, y| Some(x.min(y))),
            ([Sum, Sum, Atom], &[r"\mathbb{1}[#1 < #2]", r"\mathbf{1}\{#2 > #1\}", r"\mathbb{I}(#1 < #2)"], |x, y| Some(int((x < y).into()))),
        ];
        let choice = if depth == 0 { 99 } else { self.seed.below(24) };
        if let Some(&(inner, level, spellings, change)) = unary.get(choice) {
            let x = self.formula(depth - 1);
            let part = self.within(&x, inner);
            Formula {
                latex: self.spell(spellings, &[&part]),
                level,
                value: Box::new(move |names| (x.value)(names).map(change)),
            }
        } else if let Some(&([left, right, level], spellings, join)) = binary.get(choice - unary.len()) {
            let (x, y) = (self.formula(depth - 1), self.formula(depth - 1));
            let parts = [self.within(&x, left), self.within(&y, right)];
            let value = Box::new(move |names: &Names| join((x.value)(names)?, (y.value)(names)?));
            Formula { latex: self.spell(spellings, &[&parts[0], &parts[1]]), level, value }
        } else if choice < 21 {
            self.operator(choice % 4, depth - 1)
        } else {
            self.leaf()
        }
    }

    /// A new index, which may hide a declared one, with the ends of its range and what is written in its scope.
    fn ranging<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> (&'static str, i64, Formula, T) {
        let (name, first) = (["i", "j", "k", "m"][self.seed.below(4)], self.seed.below(2) as i64);
        let mut last = self.index();
        if last.latex == name {
            last = Formula { latex: "2".into(), level: Level::Atom, value: Box::new(|_| Some(int(2))) };
        }
        self.indices.extend([name, name]);
        let body = write(self);
        self.indices.truncate(self.indices.len() - 2);
        (name, first, last, body)
    }

    fn operator(&mut self, kind: usize, depth: usize) -> Formula {
        let (name, first, last, body) = self.ranging(|writer| writer.formula(depth));
        let limits = [
            "_{#1=#2}^{#3}",
            "_{#1 = #2}^#3",
            "^{#3}_{#1=#2}",
            r"\limits_{#1=#2}^{#3}",
            r"_{#2 \le #1 \le #3}",
            r"_{#2 \leq #1 < #3 + 1}",
            r"_{#1 \in \{#2, \dots, #3\}}",
            r"_{#1 = #2, \ldots, #3}",
            r"_{#3 \ge #1 \ge #2}",
        ];
        let limits = self.spell(&limits, &[name, &first.to_string(), &last.latex]);
        let operator = [r"\sum", r"\prod", r"\max", r"\min"][kind];
        let latex = format!("{operator}{limits} {}", self.within(&body, Level::Operator));
        let value = move |names: &Names| {
            let values = (first..=(last.value)(names)?.to_i64()?).map(|at| (body.value)(&with(names, name, at)));
            fold([Op::Add, Op::Mul, Op::Max, Op::Min][kind], values.collect::<Option<_>>()?)
        };
        Formula { latex, level: Level::Operator, value: Box::new(value) }
    }

    fn chain(&mut self, depth: usize) -> Statement {
        let relations: [(&[&str], Op); 4] = [
            (&[r"#1 \le #2", r"#1 \leq #2", "#1 ≤ #2"], Op::Le),
            (&["#1 < #2", r"#1 \lt #2"], Op::Lt),
            (&[r"#1 \geqslant #2", "#1 ≥ #2"], Op::Ge),
            (&["#1>#2", r"#1 \overset{(a)}{>} #2"], Op::Gt),
        ];
        let sides: Vec<Formula> = (0..2 + self.seed.below(4) / 3).map(|_| self.formula(depth)).collect();
        let (mut latex, mut ops, rows) = (sides[0].latex.clone(), Vec::new(), self.seed.below(4) == 0);
        for side in &sides[1..] {
            let (spellings, op) = relations[self.seed.below(4)];
            let margin = self.spell(&[r"\\ &", r"&& \text{by (2)} \\ &", r"\quad (3) \nonumber \\[2pt] &"], &[]);
            latex += if !rows {
                ""
            } else if ops.is_empty() {
                "&"
            } else {
                &margin
            };
            latex = self.spell(spellings, &[&latex, &side.latex]);
            ops.push(op);
        }
        let text = match rows {
            true => {
                self.spell(&[r"$$\begin{aligned} #1 \end{aligned}$$", r"\begin{align*} #1 \end{align*}"], &[&latex])
            }
            false => self.spell(&["$#1$", "$#1$", r"\(#1\)", "$$ #1 $$", "$`#1`$", r"\[ #1 \tag{7} \]"], &[&latex]),
        };
        let value = move |names: &Names| {
            let values = sides.iter().map(|side| (side.value)(names)).collect::<Option<Vec<_>>>()?;
            Some(ops.iter().zip(values.windows(2)).all(|(op, pair)| compare(*op, &pair[0], &pair[1])))
        };
        Statement { text, plain: true, value: Box::new(value) }
    }

    fn statement(&mut self, depth: usize) -> Statement {
        type Join = fn(bool, bool) -> bool;
        let joins: [(&[&str], Join); 4] = [
            (&["#1 and #2", "#1, and #2", "#1, #2", "#1; #2", r"#1 $\land$ #2"], |p, q| p && q),
            (&["#1 or #2", "either #1 or #2", "#1, or #2"], |p, q| p || q),
            (
                &[
                    "if #1 then #2",
                    "if #1, then #2",
                    "#1 implies #2",
                    r"#1 $\Rightarrow$ #2",
                    "#2 if #1",
                    "#2 whenever #1",
                ],
                |p, q| !p || q,
            ),
            (&["#1 iff #2", "#1 if and only if #2", r"#1 $\iff$ #2"], |p, q| p == q),
        ];
        let part = |inner: &Statement| if inner.plain { inner.text.clone() } else { format!("({})", inner.text) };
        let choice = if depth == 0 { 99 } else { self.seed.below(9) };
        if let Some(&(spellings, join)) = joins.get(choice) {
            let (p, q) = (self.statement(depth - 1), self.statement(depth - 1));
            let text = self.spell(spellings, &[&part(&p), &part(&q)]);
            return Statement {
                text,
                plain: false,
                value: Box::new(move |names| Some(join((p.value)(names)?, (q.value)(names)?))),
            };
        } else if choice == 4 {
            let p = self.statement(depth - 1);
            return Statement {
                text: format!("not {}", part(&p)),
                plain: false,
                value: Box::new(move |names| Some(!(p.value)(names)?)),
            };
        } else if choice > 7 {
            return self.chain(1);
        }
        let (name, first, last, body) = self.ranging(|writer| writer.statement(depth - 1));
        let ranges = [
            r"$#1 \in \{#2, \dots, #3\}$",
            r"$#1 = #2, \dots, #3$",
            r"$#1 \in \mathbb{Z}$ with $#2 \le #1 \le #3$",
            r"$#1 \in \mathbb{N}$ with $#1 \ge #2$ and $#1 < #3 + 1$",
        ];
        let (range, exists) = (self.spell(&ranges, &[name, &first.to_string(), &last.latex]), choice == 7);
        let spellings: &[&str] = match exists {
            true => &["there exists #1 such that #2", "#3 for some #1", "there is #1 such that #2"],
            false => {
                &["for all #1, #2", "for every #1, we have #2", "#3 for all #1", "#3, for each #1", "#3 holds for #1"]
            }
        };
        let text = self.spell(spellings, &[&range, &body.text, &part(&body)]);
        let value = move |names: &Names| {
            let each = (first..=(last.value)(names)?.to_i64()?).map(|at| (body.value)(&with(names, name, at)));
            Some(each.collect::<Option<Vec<_>>>()?.contains(&exists) == exists)
        };
        Statement { text, plain: false, value: Box::new(value) }
    }
}

fn compare(op: Op, x: &Rational, y: &Rational) -> bool {
    match op {
        Op::Le => x <= y,
        Op::Lt => x < y,
        Op::Ge => x >= y,
        Op::Gt => x > y,
        _ => panic!("{op:?} was not written"),
    }
}

fn fold(op: Op, values: Vec<Rational>) -> Option<Rational> {
    match op {
        Op::Add | Op::Sum => Some(values.iter().fold(int(0), |sum, x| &sum + x)),
        Op::Mul | Op::Product => Some(values.iter().fold(int(1), |product, x| &product * x)),
        Op::Max | Op::MaxRange | Op::Or | Op::Exists => values.into_iter().max(),
        _ => values.into_iter().min(),
    }
}

/// The value of a term that was read, with 1 for true. Every range that is written lies between -1 and 4.
fn value(term: &Term) -> Option<Rational> {
    use Op::*;
    let (op, parts) = match term.kind() {
        Kind::Number(number) => return Some(number.clone()),
        Kind::Var(name) => return CONSTANTS.iter().find(|(known, _)| **known == **name).map(|(_, value)| int(*value)),
        _ => term.as_op()?,
    };
    let over =
        |first, last, f: &Term| fold(op, (first..=last).map(|at| value(&f.at(&Term::int(at)))).collect::<Option<_>>()?);
    Some(match (op, parts) {
        (Apply, [f, x]) => call(f.as_var()?, &value(x)?),
        (Sub, [x, y]) => &value(x)? - &value(y)?,
        (Div, [x, y]) => &value(x)? / &value(y).filter(|y| !y.is_zero())?,
        (Pow, [x, y]) => power(&value(x)?, value(y)?.to_i64()?),
        (Neg, [x]) => -&value(x)?,
        (Abs, [x]) => value(x)?.abs(),
        (Floor, [x]) => value(x)?.floor(),
        (Indicator, [p]) => value(p)?,
        (Not, [p]) => &int(1) - &value(p)?,
        (Implies, [p, q]) => {
            if value(p)?.is_zero() {
                int(1)
            } else {
                value(q)?
            }
        }
        (And, _) => parts.iter().map(value).find(|part| *part != Some(int(1))).unwrap_or(Some(int(1)))?,
        (Le | Lt | Ge | Gt, [x, y]) => int(compare(op, &value(x)?, &value(y)?).into()),
        (Sum | Product | MaxRange | MinRange, [a, b, f]) => over(value(a)?.to_i64()?, value(b)?.to_i64()?, f)?,
        (Forall | Exists, [f]) => over(-1, 4, f)?,
        (Add | Mul | Max | Min | Or, _) => fold(op, parts.iter().map(value).collect::<Option<_>>()?)?,
        _ => return None,
    })
}

/// `write` gives the sentences of a claim with the value that its definition, or else its steps, should have.
fn agree(count: usize, write: impl Fn(&mut Writer, &Names) -> (String, Option<Rational>)) {
    let names: Names = CONSTANTS.iter().map(|(name, value)| (*name, int(*value))).collect();
    let (mut compared, mut refused, mut wrong) = (0, 0, Vec::new());
    for seed in 0..rounds(count) {
        let mut writer = Writer { seed: Seed(seed as u64), indices: vec!["n", "k"] };
        let (text, Some(expected)) = write(&mut writer, &names) else { continue };
        let Ok(claim) = claim(&format!("{NAMES}\n{text}")) else {
            refused += 1;
            continue;
        };
        let steps = || Term::op(Op::And, claim.steps().map(|step| step.term.clone()).collect::<Vec<_>>());
        let read = claim.declarations.iter().find_map(|declared| declared.definition.clone()).unwrap_or_else(steps);
        compared += 1;
        if value(&read) != Some(expected) {
            wrong.push(format!("{text}\n    {}", proofmark_read::print::text(&read)));
        }
    }
    println!("{compared} compared, {refused} refused");
    wrong.sort_by_key(String::len);
    assert!(wrong.is_empty(), "{} are misread:\n{}", wrong.len(), wrong[..wrong.len().min(12)].join("\n"));
    assert!(compared > 5 * refused, "{refused} are refused, and {compared} compared");
}

#[test]
fn formulas() {
    agree(6000, |writer, names| {
        let depth = 1 + writer.seed.below(4);
        let formula = writer.formula(depth);
        (format!("Define $z = {}$. Then $z < 0$.", formula.latex), (formula.value)(names))
    });
}

#[test]
fn statements() {
    agree(3000, |writer, names| {
        let depth = writer.seed.below(4);
        let statement = writer.statement(depth);
        (format!("Then {}.", statement.text), (statement.value)(names).map(|holds| int(holds.into())))
    });
}
