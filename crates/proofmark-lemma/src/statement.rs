//! Reaching the relation inside a statement's `for all`, conditions and "almost surely".

use proofmark_term::{Kind, Op, Sort, Term};

/// The statement with each relation that it asserts changed. Conditions stay as they are.
pub fn change_relations(statement: &Term, change: &impl Fn(&Term) -> Term) -> Term {
    match statement.as_op() {
        Some((op @ (Op::Forall | Op::AlmostSurely), [body])) => {
            let var = body.fresh_argument(&[]);
            Term::lambda(&var, &change_relations(&body.at(&var), change)).under(op)
        }
        Some((Op::Implies, [condition, body])) => condition.with(Op::Implies, &change_relations(body, change)),
        Some((Op::And, parts)) => {
            Term::op(Op::And, parts.iter().map(|part| change_relations(part, change)).collect::<Vec<_>>())
        }
        _ => change(statement),
    }
}

/// The statement with values for those of its `for all` variables for which `choose` has one.
pub fn specialise(statement: &Term, choose: &mut impl FnMut(&Term) -> Option<Term>) -> Term {
    match statement.as_op() {
        Some((op @ (Op::Forall | Op::AlmostSurely), [body])) => {
            let var = body.fresh_argument(&[]);
            match Some(&var).filter(|var| *var.sort() != Sort::Outcome).and_then(&mut *choose) {
                Some(value) => specialise(&body.at(&value), choose),
                None => Term::lambda(&var, &specialise(&body.at(&var), choose)).under(op),
            }
        }
        Some((Op::Implies, [condition, body])) => condition.with(Op::Implies, &specialise(body, choose)),
        _ => statement.clone(),
    }
}

/// A statement about two sides, which holds if all the conditions do.
pub struct Relation {
    pub conditions: Vec<Term>,
    pub left: Term,
    pub op: Op,
    pub right: Term,
}

/// The relation inside a statement. Its bound variables become free ones, and so does the index of a limit.
pub fn relation(statement: &Term) -> Option<Relation> {
    let open = |body: &Term| match body.kind() {
        _ if *body.domain() == Sort::Outcome => body.at(&Term::outcome()),
        Kind::Lambda(name, _) => body.at(&Term::var(name.clone(), body.domain().clone())),
        _ => body.at(&Term::var("n", body.domain().clone())),
    };
    let (op, left, right) = match statement.as_op()? {
        (Op::Forall | Op::AlmostSurely, [body]) => return relation(&open(body)),
        (Op::Implies, [condition, body]) => {
            let mut inner = relation(body)?;
            inner.conditions.insert(0, condition.clone());
            return Some(inner);
        }
        (Op::Tends, [sequence, limit]) => (Op::Tends, open(sequence), limit),
        (op @ (Op::Eq | Op::Le | Op::Lt | Op::Ge | Op::Gt), [left, right]) => (op, left.clone(), right),
        _ => return None,
    };
    Some(Relation { conditions: Vec::new(), left, op, right: right.clone() })
}

pub fn contains(term: &Term, part: &Term) -> bool {
    term == part || term.children().iter().any(|child| contains(child, part))
}
