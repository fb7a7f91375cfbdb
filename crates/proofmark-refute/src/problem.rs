//! What the search knows of a claim before it starts.

use proofmark_term::claim::{Claim, Declaration, Span};
use proofmark_term::{Op, Rational, Sort, Term};

use crate::family::Wishes;
use proofmark_model::complete::{Clause, clauses, shifted, unrandom};
use proofmark_model::machine::compile::{layers, spine};
use proofmark_model::machine::spell::{conjuncts, ordered};
use proofmark_model::to_float;

/// A step with its leading "for all" variables made free.
pub struct Target {
    pub step: usize,
    pub vars: Vec<Term>,
    pub guards: Vec<Term>,
    pub body: Term,
    pub span: Span,
}

impl Target {
    /// Whether floats say little of it: it is about limits, or says that something exists.
    pub fn is_elusive(&self) -> bool {
        has_op(&self.body, &LIMITS) || has_op(&self.body, &[Op::Exists])
    }

    pub fn guarded(&self) -> Term {
        Term::op(Op::And, self.guards.clone()).with(Op::Implies, &self.body)
    }
}

pub struct Problem<'a> {
    pub claim: &'a Claim,
    /// The claim's own, and then the variables of the targets.
    pub declarations: Vec<Declaration>,
    pub targets: Vec<Target>,
    /// For each definition that might be undefined, a statement that reads it everywhere.
    pub definitions: Vec<(Term, Span)>,
    /// The clauses of the hypotheses, each with the place of its hypothesis.
    pub clauses: Vec<(usize, Clause)>,
    /// The numbers that the claim writes.
    pub constants: Vec<(f64, Rational)>,
    /// Whether it speaks of limits or series.
    pub asymptotic: bool,
    /// One more than the largest small numeral, past 1, at which it reads a sequence; or 0.
    pub named_terms: usize,
}

pub fn has(term: &Term, test: &impl Fn(&Term) -> bool) -> bool {
    test(term) || term.children().iter().any(|child| has(child, test))
}

pub fn has_op(term: &Term, ops: &[Op]) -> bool {
    has(term, &|term| term.as_op().is_some_and(|(op, _)| ops.contains(&op)))
}

fn applies(term: &Term, ops: &[Op], var: &Term) -> bool {
    term.mentions(var) && has(term, &|part| part.as_op().is_some_and(|(op, _)| ops.contains(&op) && part.mentions(var)))
}

pub const LIMITS: [Op; 8] =
    [Op::Limit, Op::Series, Op::Tends, Op::Converges, Op::Diverges, Op::BoundedAbove, Op::Sup, Op::Inf];

/// The value of a small term in numerals.
pub fn constant(term: &Term) -> Option<Rational> {
    let Some((op, args)) = term.as_op() else { return term.as_number().cloned() };
    if !matches!(op, Op::Neg | Op::Add | Op::Sub | Op::Mul | Op::Div | Op::Pow) || term.size() > 9 {
        return None;
    }
    match (op, &args.iter().map(constant).collect::<Option<Vec<_>>>()?[..]) {
        (Op::Neg, [x]) => Some(-x),
        (Op::Add, [a, b]) => Some(a + b),
        (Op::Sub, [a, b]) => Some(a - b),
        (Op::Mul, [a, b]) => Some(a * b),
        (Op::Div, [a, b]) if !b.is_zero() => Some(a / b),
        (Op::Pow, [a, b]) if !a.is_zero() && a.bits() < 16 => {
            Some(a.to_big().pow(b.to_i64().filter(|n| (-60..60).contains(n))? as i32).into())
        }
        _ => None,
    }
}

impl<'a> Problem<'a> {
    pub fn new(claim: &'a Claim, steps: &[usize]) -> Problem<'a> {
        let risky = [
            Op::Div,
            Op::Pow,
            Op::Sqrt,
            Op::Log,
            Op::Apply,
            Op::MinRange,
            Op::MaxRange,
            Op::Sup,
            Op::Inf,
            Op::Limit,
            Op::Series,
        ];
        let definitions = claim
            .declarations
            .iter()
            .filter(|declared| declared.definition.as_ref().is_some_and(|value| has_op(value, &risky)));
        let mut problem = Problem {
            claim,
            declarations: claim.declarations.clone(),
            targets: Vec::new(),
            definitions: definitions
                .filter_map(|declared| Some((declared.defined_everywhere()?, declared.span)))
                .collect(),
            clauses: claim
                .hypotheses
                .iter()
                .enumerate()
                .flat_map(|(place, own)| clauses(&own.term).into_iter().map(move |clause| (place, clause)))
                .collect(),
            constants: Vec::new(),
            asymptotic: false,
            named_terms: 0,
        };
        for (step, statement) in claim.steps().enumerate().filter(|(step, _)| steps.contains(step)) {
            let target = problem.open(Target {
                step,
                vars: Vec::new(),
                guards: Vec::new(),
                body: statement.term.clone(),
                span: statement.span,
            });
            problem.targets.push(target);
        }
        let statements = claim.hypotheses.iter().chain(claim.steps()).map(|statement| &statement.term);
        for term in statements.chain(claim.declarations.iter().filter_map(|declared| declared.definition.as_ref())) {
            problem.asymptotic |= has_op(term, &LIMITS);
            problem.note_constants(term);
        }
        problem
    }

    fn open(&mut self, mut target: Target) -> Target {
        loop {
            target.body = match target.body.as_op() {
                Some((Op::Implies, [guard, body])) => {
                    target.guards.extend(conjuncts(guard).into_iter().cloned());
                    body.clone()
                }
                Some((Op::Forall, [f])) if !matches!(f.domain(), Sort::Outcome | Sort::Bool) => {
                    let mut name = f.fresh_argument(&[]).as_var().map_or(String::new(), |name| name.to_string());
                    let clashes = |name: &str| {
                        let shared = |place, var: &Term| {
                            place >= self.claim.declarations.len()
                                && var.sort() == f.domain()
                                && !target.vars.contains(var)
                        };
                        let vars = self.declarations.iter().map(|declared| &declared.var).enumerate();
                        vars.filter(|(_, var)| var.as_var().is_some_and(|own| **own == *name))
                            .any(|(place, var)| !shared(place, var))
                    };
                    while clashes(&name) {
                        name.push('\'');
                    }
                    let var = Term::var(name, f.domain().clone());
                    if self.declarations.iter().all(|declared| declared.var != var) {
                        self.declarations.push(Declaration {
                            var: var.clone(),
                            domain: Vec::new(),
                            definition: None,
                            span: target.span,
                        });
                    }
                    target.vars.push(var.clone());
                    f.at(&var)
                }
                _ => return target,
            };
        }
    }

    fn note_constants(&mut self, term: &Term) {
        if let Some(index @ 2..8) = term
            .args_of(Op::Apply)
            .and_then(|args| args[1].as_number()?.to_i64().filter(|_| *args[0].domain() == Sort::Int))
        {
            self.named_terms = self.named_terms.max(index as usize + 1);
        }
        match constant(term) {
            Some(value) if self.constants.len() < 24 && self.constants.iter().all(|(_, known)| *known != value) => {
                self.constants.push((to_float(&value), value));
            }
            Some(_) => {}
            None => term.children().iter().for_each(|child| self.note_constants(child)),
        }
    }

    /// What the hypotheses ask of a function.
    pub fn wishes(&self, var: &Term) -> Wishes {
        let own = || self.clauses.iter().map(|(_, clause)| clause).filter(|clause| clause.body.mentions(var));
        let everywhere =
            || own().filter(|clause| clause.vars.iter().any(|x| x.sort().is_euclidean() && *x.sort() != Sort::Int));
        let of_time = var.sort().as_function().is_some_and(|(from, _)| *from == Sort::Real);
        Wishes {
            continuous: self.states(var, &[Op::Continuous, Op::ContinuousAt, Op::Lipschitz, Op::Convex]),
            rough: false,
            smooth: self.states(var, &[Op::Differentiable, Op::DifferentiableAt, Op::Derivative, Op::Gradient]),
            convex: self.states(var, &[Op::Convex]),
            flow: of_time
                && everywhere().any(|clause| {
                    clause.body.args_of(Op::Eq).is_some() && applies(&clause.body, &[Op::Derivative, Op::Integral], var)
                }),
            bound_everywhere: everywhere().any(|clause| match ordered(&clause.body) {
                Some((low, high, true)) if spine(high).0 == var => low.as_number().is_none(),
                order => order.is_some() || clause.body.args_of(Op::Eq).is_some(),
            }),
        }
    }

    /// Whether a hypothesis has one of these operators, on a term with this variable.
    pub fn states(&self, var: &Term, ops: &[Op]) -> bool {
        self.clauses.iter().any(|(_, clause)| applies(&clause.body, ops, var))
    }

    /// Whether a variable is a function of real numbers that no hypothesis declares differentiable.
    pub fn may_be_rough(&self, var: &Term) -> bool {
        unrandom(var.sort()).as_function().is_some_and(|(from, _)| from.is_euclidean() && *from != Sort::Int)
            && !self.states(var, &[Op::Differentiable, Op::DifferentiableAt])
    }

    /// Whether there is a filtration, and a random sequence that need not follow it.
    pub fn has_unadapted_sequence(&self) -> bool {
        let vars = || self.claim.variables().map(|var| (var, layers(var.sort())));
        let is_adapted = |var: &Term| {
            let mut stated = self.clauses.iter().filter_map(|(_, clause)| clause.body.args_of(Op::Measurable));
            stated.any(|args| args[0].args_of(Op::Events).is_none() && args[1].mentions(var))
        };
        vars().any(|(_, (_, sequence, entry))| sequence && *entry == Sort::Algebra)
            && vars().any(|(var, (random, sequence, _))| random && sequence && !is_adapted(var))
    }

    /// Whether there are two random variables or more, and no σ-algebra that they have to fit.
    pub fn may_have_copies(&self) -> bool {
        let sorts = || self.claim.variables().map(|var| layers(var.sort()));
        sorts().filter(|(random, sequence, _)| *random && !sequence).count() > 1
            && sorts().all(|(.., entry)| *entry != Sort::Algebra)
    }

    /// An earlier function that an inequality ties to this one as if this were its gradient.
    pub fn potential(&self, var: &Term) -> Option<&Term> {
        let (from, _) = var
            .sort()
            .as_function()
            .filter(|(from, to)| from == to && from.is_euclidean() && **from == from.widen())?;
        let together = |f: &Term| {
            self.clauses.iter().any(|(_, own)| own.vars.len() > 1 && own.body.mentions(f) && own.body.mentions(var))
        };
        self.claim
            .variables()
            .take_while(|f| *f != var)
            .find(|f| *f.sort() == Sort::function(from.clone(), Sort::Real) && together(f))
    }

    /// The variables at which a hypothesis reads a function or its gradient, such as a minimiser.
    pub fn special_points(&self, var: &Term) -> Vec<Term> {
        let read_at = |x: &Term, part: &Term| match part.as_op() {
            Some((Op::Apply | Op::Gradient | Op::Derivative, [f, at])) => f == var && at == x,
            _ => false,
        };
        let points = self.claim.variables().filter(|x| x.sort().is_euclidean() && *x.sort() != Sort::Int);
        points
            .filter(|x| self.clauses.iter().any(|(_, clause)| has(&clause.body, &|part| read_at(x, part))))
            .cloned()
            .collect()
    }

    /// The variables that a term depends on, through definitions too.
    pub fn variables_of(&self, term: &Term) -> Vec<Term> {
        let mut vars = term.free_vars();
        for declared in self.declarations.iter().rev() {
            if let Some(value) = declared.definition.as_ref().filter(|_| vars.contains(&declared.var)) {
                vars.retain(|var| *var != declared.var);
                vars.extend(value.free_vars());
            }
        }
        vars
    }

    /// Whether its hypotheses are likely to be hard to meet.
    pub fn is_demanding(&self) -> bool {
        self.asymptotic || self.claim.hypotheses.len() > 10
    }

    /// The clauses `Measurable(G, X)` of a variable, with `G` and `X` at the outcome.
    pub fn measurability<'b>(&'b self, var: &'b Term) -> impl Iterator<Item = (&'b Clause, &'b Term, Term)> {
        self.clauses.iter().filter_map(move |(_, clause)| {
            let [algebra, f] = clause.body.args_of(Op::Measurable)? else { return None };
            let value = f.at(&Term::outcome());
            (spine(&value).0 == var).then_some((clause, algebra, value))
        })
    }

    /// By how much the time at which a term of a random sequence is known exceeds its index.
    pub fn delay(&self, var: &Term) -> Option<i64> {
        let delays = self.measurability(var).filter_map(|(clause, algebra, value)| {
            let (time, index) = (
                shifted(spine(algebra).1.first()?, &clause.vars)?,
                spine(&value).1.get(1).and_then(|x| shifted(x, &clause.vars).map(|x| x.1))?,
            );
            Some(time.1 - index)
        });
        delays.min()
    }

    /// Whether the values of its variables can be written out.
    pub fn is_small(&self) -> bool {
        fn entries(sort: &Sort) -> u32 {
            match sort {
                Sort::Fin(size) => *size,
                Sort::Index(_) | Sort::Int => 2,
                Sort::Pair(a, b) | Sort::Function(a, b) => entries(a).saturating_mul(entries(b)),
                _ => 1,
            }
        }
        self.claim.index_sorts.len() <= 12
            && self
                .declarations
                .iter()
                .all(|declared| declared.definition.is_some() || entries(declared.var.sort()) <= 2_000)
    }

    /// How large an index sort may be: larger if there are only vectors on it.
    pub fn largest_size(&self) -> u32 {
        let flat = |declared: &Declaration| match layers(declared.var.sort()).2 {
            Sort::Function(from, to) => matches!(**from, Sort::Index(_) | Sort::Fin(_)) && to.is_number(),
            _ => true,
        };
        if self.declarations.iter().all(flat) { 40 } else { 4 }
    }

    /// Whether the claim has numbers whose differences floats may lose.
    pub fn is_delicate(&self) -> bool {
        self.constants.iter().any(|(_, value)| value.bits() > 26)
    }

    /// The bounds in numbers that the hypotheses, or the guards of a target, put on every value of a variable.
    pub fn bounds(&self, var: &Term, guards: &[Term]) -> [(f64, bool); 2] {
        let mut bounds = [(f64::NEG_INFINITY, false), (f64::INFINITY, false)];
        let everywhere = |clause: &Clause, term: &Term| {
            let (head, arguments) = spine(term);
            let free = |x: &&Term| {
                **x == Term::outcome()
                    || x.free_vars().iter().all(|k| clause.vars.contains(k)) && x.as_number().is_none()
            };
            head == var && arguments.iter().all(free) && clause.guards.iter().all(|guard| !guard.mentions(var))
        };
        let own: Vec<Clause> = guards.iter().flat_map(clauses).collect();
        for clause in self.clauses.iter().map(|(_, clause)| clause).chain(&own) {
            let Some((low, high, strict)) = ordered(&clause.body) else { continue };
            if let Some(end) = everywhere(clause, high)
                .then(|| constant(low))
                .flatten()
                .map(|end| (to_float(&end), strict))
                .filter(|end| *end > bounds[0])
            {
                bounds[0] = end;
            }
            if let Some(end) = everywhere(clause, low)
                .then(|| constant(high))
                .flatten()
                .map(|end| to_float(&end))
                .filter(|end| *end < bounds[1].0)
            {
                bounds[1] = (end, strict);
            }
        }
        bounds
    }
}
