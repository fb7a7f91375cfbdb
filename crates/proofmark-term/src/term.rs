//! Well-sorted, immutable terms. Terms that differ only in the names of bound variables are equal.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use crate::{Name, Op, Rational, Sort, SortError};

#[derive(Clone)]
pub struct Term(Arc<Node>);

struct Node {
    kind: Kind,
    sort: Sort,
    /// Ignores which bound variable is meant, so that moving terms under a binder keeps their order.
    digest: u64,
    /// Does not ignore it.
    exact: u64,
    /// How many binders the term needs around it.
    depth: u32,
    /// One bit for each free variable, by its digest.
    mask: u64,
    size: u32,
}

#[derive(Clone, Debug)]
pub enum Kind {
    Number(Rational),
    /// An element of `Fin(n)`, counted from 0.
    Element(u32),
    /// A free variable is its name and its sort.
    Var(Name),
    /// A de Bruijn index: 0 is the nearest binder.
    Bound(u32),
    /// The name is only a hint for printing.
    Lambda(Name, Term),
    Op(Op, Vec<Term>),
}

fn mix(state: u64, word: u64) -> u64 {
    let mixed = (state.rotate_left(23) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    mixed ^ (mixed >> 29)
}

impl Term {
    fn make(kind: Kind, sort: Sort) -> Term {
        let (mut digest, mut depth, mut mask, mut size) = (1, 0, 0, 1_u32);
        match &kind {
            Kind::Number(value) => digest = mix(2, value.digest()),
            Kind::Element(index) => digest = mix(3, (*index).into()),
            Kind::Var(name) => {
                digest = name.bytes().fold(4, |state, byte| mix(state, byte.into()));
                mask = 1 << (digest >> 58);
            }
            Kind::Bound(index) => depth = index + 1,
            Kind::Lambda(_, body) => {
                (digest, depth) = (mix(5, body.0.digest), body.0.depth.saturating_sub(1));
                (mask, size) = (body.0.mask, body.0.size.saturating_add(1));
            }
            Kind::Op(op, args) => {
                digest = mix(6, *op as u64);
                for Term(arg) in args {
                    (digest, depth) = (mix(digest, arg.digest), depth.max(arg.depth));
                    (mask, size) = (mask | arg.mask, size.saturating_add(arg.size));
                }
            }
        }
        let exact = match &kind {
            Kind::Bound(_) => depth.into(),
            Kind::Lambda(_, body) => mix(5, body.0.exact),
            Kind::Op(op, args) => args.iter().fold(*op as u64, |state, arg| mix(mix(7, state), arg.0.exact)),
            _ => digest,
        };
        Term(Arc::new(Node { kind, sort, digest, exact, depth, mask, size }))
    }

    pub fn number(value: Rational) -> Term {
        let value = value.reduced();
        let sort = if value.is_integer() { Sort::Int } else { Sort::Real };
        Term::make(Kind::Number(value), sort)
    }

    /// Panics unless `index < size`.
    pub fn element(index: u32, size: u32) -> Term {
        assert!(index < size, "Fin({size}) has no element {index}");
        Term::make(Kind::Element(index), Sort::Fin(size))
    }

    pub fn var(name: impl Into<Name>, sort: Sort) -> Term {
        Term::make(Kind::Var(name.into()), sort)
    }

    pub fn bound(index: u32, sort: Sort) -> Term {
        Term::make(Kind::Bound(index), sort)
    }

    /// Binds index 0 of the body. Panics if the body uses it at another sort.
    pub fn binder(name: Name, from: Sort, body: Term) -> Term {
        assert!(!body.has_bound(0, &|sort| *sort != from), "a bound variable has two sorts");
        let sort = Sort::function(from, body.sort().clone());
        Term::make(Kind::Lambda(name, body), sort)
    }

    pub fn try_op(op: Op, args: impl Into<Vec<Term>>) -> Result<Term, SortError> {
        let args = args.into();
        match op.sort(&args) {
            Some(sort) => Ok(Term::make(Kind::Op(op, args), sort)),
            None => Err(SortError { op, found: args.iter().map(|arg| arg.sort().clone()).collect() }),
        }
    }

    /// Panics on arguments of the wrong sorts; [`Term::try_op`] is for those that come from a user.
    #[track_caller]
    pub fn op(op: Op, args: impl Into<Vec<Term>>) -> Term {
        Term::try_op(op, args).expect("an ill-sorted term")
    }

    #[inline]
    pub fn kind(&self) -> &Kind {
        &self.0.kind
    }

    #[inline]
    pub fn sort(&self) -> &Sort {
        &self.0.sort
    }

    /// The number of nodes, written out as a tree.
    pub fn size(&self) -> u32 {
        self.0.size
    }

    /// How many binders the term needs around it: 0 for one that stands alone.
    #[inline]
    pub fn depth(&self) -> u32 {
        self.0.depth
    }

    #[inline]
    pub fn as_number(&self) -> Option<&Rational> {
        if let Kind::Number(value) = self.kind() { Some(value) } else { None }
    }

    #[inline]
    pub fn as_var(&self) -> Option<&Name> {
        if let Kind::Var(name) = self.kind() { Some(name) } else { None }
    }

    #[inline]
    pub fn as_op(&self) -> Option<(Op, &[Term])> {
        if let Kind::Op(op, args) = self.kind() { Some((*op, args)) } else { None }
    }

    /// The arguments, if the operator is this one.
    #[inline]
    pub fn args_of(&self, op: Op) -> Option<&[Term]> {
        self.as_op().filter(|(found, _)| *found == op).map(|(_, args)| args)
    }

    /// The arguments of an operator, or the body of a function.
    #[inline]
    pub fn children(&self) -> &[Term] {
        match self.kind() {
            Kind::Op(_, args) => args,
            Kind::Lambda(_, body) => std::slice::from_ref(body),
            _ => &[],
        }
    }

    /// False only if the two have no free variable in common.
    pub(crate) fn may_share(&self, other: &Term) -> bool {
        self.0.mask & other.0.mask != 0
    }

    /// Whether the free variable occurs.
    pub fn mentions(&self, var: &Term) -> bool {
        self.may_share(var) && (self == var || self.children().iter().any(|child| child.mentions(var)))
    }

    /// Whether the bound variable with this index occurs.
    pub fn uses_bound(&self, index: u32) -> bool {
        self.has_bound(index, &|_| true)
    }

    fn has_bound(&self, index: u32, accept: &impl Fn(&Sort) -> bool) -> bool {
        self.depth() > index
            && match self.kind() {
                Kind::Bound(found) => *found == index && accept(self.sort()),
                Kind::Lambda(_, body) => body.has_bound(index + 1, accept),
                _ => self.children().iter().any(|child| child.has_bound(index, accept)),
            }
    }

    /// The free variables, in order of first occurrence.
    pub fn free_vars(&self) -> Vec<Term> {
        fn collect(term: &Term, found: &mut Vec<Term>) {
            if term.as_var().is_some() && !found.contains(term) {
                found.push(term.clone());
            }
            term.children().iter().filter(|child| child.0.mask != 0).for_each(|child| collect(child, found));
        }
        let mut found = Vec::new();
        collect(self, &mut found);
        found
    }
}

impl Ord for Term {
    /// An arbitrary total order, the same on every machine.
    fn cmp(&self, other: &Term) -> Ordering {
        if Arc::ptr_eq(&self.0, &other.0) {
            return Ordering::Equal;
        }
        let shape = || match (self.kind(), other.kind()) {
            (Kind::Number(a), Kind::Number(b)) => a.cmp(b),
            (Kind::Element(a), Kind::Element(b)) | (Kind::Bound(a), Kind::Bound(b)) => a.cmp(b),
            (Kind::Var(a), Kind::Var(b)) => a.cmp(b),
            (Kind::Lambda(_, a), Kind::Lambda(_, b)) => a.cmp(b),
            (Kind::Op(a, left), Kind::Op(b, right)) => a.cmp(b).then_with(|| left.cmp(right)),
            (a, b) => a.rank().cmp(&b.rank()),
        };
        self.0.digest.cmp(&other.0.digest).then_with(shape).then_with(|| self.sort().cmp(other.sort()))
    }
}

impl Kind {
    fn rank(&self) -> u8 {
        match self {
            Kind::Number(_) => 0,
            Kind::Element(_) => 1,
            Kind::Var(_) => 2,
            Kind::Bound(_) => 3,
            Kind::Lambda(..) => 4,
            Kind::Op(..) => 5,
        }
    }
}

impl PartialOrd for Term {
    fn partial_cmp(&self, other: &Term) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Term {
    #[inline]
    fn eq(&self, other: &Term) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0.exact == other.0.exact && self.cmp(other).is_eq()
    }
}

impl Eq for Term {}

impl Hash for Term {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0.exact);
    }
}

impl fmt::Debug for Term {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let list = |args: &[Term], gap: &str| args.iter().map(|arg| format!("{arg:?}")).collect::<Vec<_>>().join(gap);
        match self.kind() {
            Kind::Number(value) => write!(f, "{value}"),
            Kind::Element(index) => write!(f, "@{index}"),
            Kind::Var(name) => write!(f, "{name}"),
            Kind::Bound(index) => write!(f, "#{index}"),
            Kind::Lambda(_, body) => write!(f, "λ.{body:?}"),
            Kind::Op(Op::Apply, args) => write!(f, "{:?}[{:?}]", args[0], args[1]),
            Kind::Op(Op::Add, args) => write!(f, "({})", list(args, " + ")),
            Kind::Op(Op::Mul, args) => write!(f, "{}", list(args, "·")),
            Kind::Op(op, args) => write!(f, "{op:?}({})", list(args, ", ")),
        }
    }
}
