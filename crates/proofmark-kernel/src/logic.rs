//! Natural deduction. Negation, disjunction and proof by contradiction come from [`Kernel::restate`], since the
//! normal form is classical: `¬p → ⊥` is `p`.

use proofmark_term::{Name, Op, Sort, Term};

use crate::{Kernel, Origin, Refusal, Result, Theorem, require};

fn parts(theorem: &Theorem, op: Op) -> Result<&[Term]> {
    theorem.statement().args_of(op).ok_or(Refusal::Shape)
}

/// `f(x)`, if the two stand alone and the sorts agree.
pub(crate) fn call(f: &Term, x: &Term) -> Result<Term> {
    let fits = f.sort().as_function().is_some_and(|(from, _)| x.sort().fits(from));
    require(fits && f.depth() == 0 && x.depth() == 0, Refusal::Shape)?;
    Ok(f.at(x))
}

impl Kernel {
    /// `p ⊢ p`
    pub fn assume(&self, p: &Term) -> Result<Theorem> {
        Theorem::new(Origin::Rule("hypothesis"), &[], p.clone(), |hypotheses| hypotheses.push(p.clone()))
    }

    /// `Γ ⊢ p` gives `Γ ⊢ q`, if the two have the same normal form.
    pub fn restate(&self, theorem: &Theorem, q: &Term) -> Result<Theorem> {
        if theorem.statement() == q {
            return Ok(theorem.clone());
        }
        require(self.normal(theorem.statement())? == self.normal(q)?, Refusal::Different)?;
        Theorem::by("restate", &[theorem], q.clone())
    }

    /// `Γ₁ ⊢ p₁`, …, `Γₙ ⊢ pₙ` give `Γ₁, …, Γₙ ⊢ p₁ ∧ … ∧ pₙ`; none give truth.
    pub fn conjoin(&self, theorems: &[Theorem]) -> Result<Theorem> {
        let statements: Vec<Term> = theorems.iter().map(|theorem| theorem.statement().clone()).collect();
        Theorem::by("conjoin", &theorems.iter().collect::<Vec<_>>(), Term::op(Op::And, statements))
    }

    /// `Γ ⊢ p₀ ∧ … ∧ pₙ` gives `Γ ⊢ pᵢ`.
    pub fn conjunct(&self, theorem: &Theorem, i: usize) -> Result<Theorem> {
        Theorem::by("conjunct", &[theorem], parts(theorem, Op::And)?.get(i).ok_or(Refusal::Shape)?.clone())
    }

    /// `Γ, p ⊢ q` gives `Γ ⊢ p → q`.
    pub fn discharge(&self, p: &Term, theorem: &Theorem) -> Result<Theorem> {
        let statement = Term::try_op(Op::Implies, [p.clone(), theorem.statement().clone()]).or(Err(Refusal::Shape))?;
        Theorem::new(Origin::Rule("discharge"), &[theorem], statement, |hypotheses| hypotheses.retain(|h| h != p))
    }

    /// `Γ ⊢ p → q` and `Δ ⊢ p` give `Γ, Δ ⊢ q`.
    pub fn detach(&self, implication: &Theorem, premise: &Theorem) -> Result<Theorem> {
        let sides = parts(implication, Op::Implies)?;
        Theorem::by("detach", &[implication, &self.restate(premise, &sides[0])?], sides[1].clone())
    }

    /// `Γ ⊢ p` gives `Γ ⊢ ∀x. p`, if `Γ` does not mention `x`.
    pub fn generalize(&self, x: &Term, theorem: &Theorem) -> Result<Theorem> {
        require(x.as_var().is_some(), Refusal::Shape)?;
        require(!theorem.hypotheses().iter().any(|h| h.mentions(x)), Refusal::NotFresh)?;
        Theorem::by("generalize", &[theorem], Term::forall(x, theorem.statement()))
    }

    /// `Γ ⊢ ∀x. p(x)` gives `Γ ⊢ p(t)`.
    pub fn specialize(&self, theorem: &Theorem, t: &Term) -> Result<Theorem> {
        Theorem::by("specialize", &[theorem], call(&parts(theorem, Op::Forall)?[0], t)?)
    }

    /// `⊢ p` gives `⊢ p` with finite sorts in place of index sorts.
    pub fn specialize_sorts(&self, theorem: &Theorem, sorts: &[(Name, Sort)]) -> Result<Theorem> {
        require(sorts.iter().all(|(_, sort)| sort.is_finite()), Refusal::Shape)?;
        require(theorem.hypotheses().is_empty(), Refusal::NotClosed)?;
        Theorem::by("specialize", &[theorem], theorem.statement().substitute_sorts(sorts))
    }

    /// `Γ ⊢ ∃x. p(x)` gives `Γ ⊢ p(choose p)`.
    pub fn choose(&self, theorem: &Theorem) -> Result<Theorem> {
        let p = &parts(theorem, Op::Exists)?[0];
        Theorem::by("choose", &[theorem], p.at(&p.under(Op::Choose)))
    }

    /// `Γ ⊢ a = b` gives `Γ ⊢ f(a) = f(b)`.
    pub fn congruence(&self, f: &Term, equation: &Theorem) -> Result<Theorem> {
        let sides = parts(equation, Op::Eq)?;
        Theorem::by("congruence", &[equation], call(f, &sides[0])?.with(Op::Eq, &call(f, &sides[1])?))
    }

    /// `⊢ p(a) ∧ (∀k ≥ a. p(k) → p(k + 1)) → ∀k ≥ a. p(k)`, for integers.
    pub fn induction(&self, p: &Term, a: &Term) -> Result<Theorem> {
        require(*p.sort() == Sort::function(Sort::Int, Sort::Bool), Refusal::Shape)?;
        let base = call(p, a)?;
        let k = p.fresh_argument(std::slice::from_ref(a));
        let from_a = |body: Term| Term::forall(&k, &a.with(Op::Le, &k).with(Op::Implies, &body));
        let step = from_a(p.at(&k).with(Op::Implies, &p.at(&(&k + Term::int(1)))));
        Theorem::by("induction", &[], base.with(Op::And, &step).with(Op::Implies, &from_a(p.at(&k))))
    }

    /// `Γ ⊢ almost surely p` gives `Γ, Typical(λn…. p, ω) ⊢ p(ω)`, where `n…` are the countable variables of `p`.
    /// The new hypothesis does not mention them, so they can be generalized inside "almost surely".
    pub fn at_outcome(&self, theorem: &Theorem, outcome: &Term) -> Result<Theorem> {
        let p = &parts(theorem, Op::AlmostSurely)?[0];
        let statement = call(p, outcome)?;
        let countable = p.free_vars().into_iter().filter(|var| var.sort().is_countable());
        let typical = countable.fold(p.clone(), |family, var| Term::lambda(&var, &family)).with(Op::Typical, outcome);
        Theorem::new(Origin::Rule("at an outcome"), &[theorem], statement, |hypotheses| hypotheses.push(typical))
    }

    /// `Γ, Typical(f₁, ω), …, Typical(fₙ, ω) ⊢ p(ω)` gives `Γ ⊢ almost surely p`, if `Γ` and the `fᵢ` do not
    /// mention `ω`: each of those hypotheses fails on a countable union of null sets.
    pub fn almost_surely(&self, outcome: &Term, theorem: &Theorem) -> Result<Theorem> {
        require(outcome.as_var().is_some() && *outcome.sort() == Sort::Outcome, Refusal::Shape)?;
        let typical = |h: &Term| h.args_of(Op::Typical).is_some_and(|a| a[1] == *outcome && !a[0].mentions(outcome));
        require(theorem.hypotheses().iter().all(|h| typical(h) || !h.mentions(outcome)), Refusal::NotFresh)?;
        let statement = Term::lambda(outcome, theorem.statement()).under(Op::AlmostSurely);
        Theorem::new(Origin::Rule("almost surely"), &[theorem], statement, |rest| rest.retain(|h| !typical(h)))
    }
}
