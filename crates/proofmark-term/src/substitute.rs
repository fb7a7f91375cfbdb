//! Substitution, which never captures a variable.

use crate::{Kind, Name, Op, Sort, Term};

impl Term {
    /// Rebuilds the term from the top down. Where `change` gives a term, that replaces the whole subterm; it is told
    /// how many binders lie above. A function that comes to stand before an argument is applied.
    pub fn rewrite(&self, change: &mut impl FnMut(&Term, u32) -> Option<Term>) -> Term {
        self.rewrite_below(0, change)
    }

    fn rewrite_below(&self, binders: u32, change: &mut impl FnMut(&Term, u32) -> Option<Term>) -> Term {
        change(self, binders).unwrap_or_else(|| match self.kind() {
            Kind::Lambda(name, body) => {
                Term::binder(name.clone(), self.domain().clone(), body.rewrite_below(binders + 1, change))
            }
            Kind::Op(op, args) => {
                let args: Vec<Term> = args.iter().map(|arg| arg.rewrite_below(binders, change)).collect();
                if *op == Op::Apply { args[0].at(&args[1]) } else { Term::op(*op, args) }
            }
            _ => self.clone(),
        })
    }

    /// The sort of a function's argument. Panics on any other term.
    pub fn domain(&self) -> &Sort {
        self.sort().as_function().expect("a function").0
    }

    /// The same term, moved under `by` more binders.
    pub fn lift(&self, by: u32) -> Term {
        self.rewrite(&mut |term, binders| match term.kind() {
            _ if term.depth() <= binders || by == 0 => Some(term.clone()),
            Kind::Bound(index) => Some(Term::bound(index + by, term.sort().clone())),
            _ => None,
        })
    }

    /// Removes the nearest binder, putting `value` for its variable.
    pub fn instantiate(&self, value: &Term) -> Term {
        self.rewrite(&mut |term, binders| match term.kind() {
            _ if term.depth() <= binders => Some(term.clone()),
            Kind::Bound(index) if *index == binders => Some(value.lift(binders)),
            Kind::Bound(index) => Some(Term::bound(index - 1, term.sort().clone())),
            _ => None,
        })
    }

    /// Applies a function, with β-reduction. Panics on an argument of the wrong sort.
    #[track_caller]
    pub fn at(&self, argument: &Term) -> Term {
        match self.kind() {
            Kind::Lambda(_, body) if argument.sort().fits(self.domain()) => body.instantiate(argument),
            _ => Term::op(Op::Apply, [self.clone(), argument.clone()]),
        }
    }

    /// `λvar. body`. Panics unless `var` is a free variable.
    pub fn lambda(var: &Term, body: &Term) -> Term {
        let name = var.as_var().expect("a variable").clone();
        let body = body.lift(1).rewrite(&mut |term, binders| match term {
            _ if !term.may_share(var) => Some(term.clone()),
            _ if term == var => Some(Term::bound(binders, var.sort().clone())),
            _ => None,
        });
        Term::binder(name, var.sort().clone(), body)
    }

    /// Replaces free variables, all at once. Each value must fit its variable's sort.
    pub fn substitute(&self, values: &[(Term, Term)]) -> Term {
        self.rewrite(&mut |term, binders| match values.iter().find(|(var, _)| var == term) {
            Some((_, value)) => Some(value.lift(binders)),
            None => values.iter().all(|(var, _)| !term.may_share(var)).then(|| term.clone()),
        })
    }

    /// Replaces index sorts by finite sorts, all at once.
    pub fn substitute_sorts(&self, sorts: &[(Name, Sort)]) -> Term {
        self.rewrite(&mut |term, _| match term.kind() {
            Kind::Var(name) => Some(Term::var(name.clone(), term.sort().substitute(sorts))),
            Kind::Bound(index) => Some(Term::bound(*index, term.sort().substitute(sorts))),
            Kind::Lambda(name, body) => {
                Some(Term::binder(name.clone(), term.domain().substitute(sorts), body.substitute_sorts(sorts)))
            }
            _ => None,
        })
    }

    /// A variable for this function's argument that is free neither in it nor in `others`.
    pub fn fresh_argument(&self, others: &[Term]) -> Term {
        let mut name = if let Kind::Lambda(name, _) = self.kind() { name.to_string() } else { "x".to_owned() };
        loop {
            let var = Term::var(name.as_str(), self.domain().clone());
            if !self.mentions(&var) && !others.iter().any(|other| other.mentions(&var)) {
                return var;
            }
            name.push('\'');
        }
    }
}
