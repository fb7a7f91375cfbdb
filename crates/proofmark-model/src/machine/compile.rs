//! From terms to code.

use std::rc::Rc;

use proofmark_term::claim::Declaration;
use proofmark_term::{Kind, Name, Need, Op, Sort, Term};
use rustc_hash::FxHashMap;

use super::code::{Binder, Code, Origin, Shape, Slot};
use super::spell::{bounds, constant_function, guards, spelled_out};
use crate::number::to_float;

const MOST_ENTRIES: u32 = 1 << 16;

#[derive(Default)]
pub struct Compiler {
    pub sizes: Vec<(Name, u32)>,
    /// One for each slot.
    pub declarations: Vec<Declaration>,
    pub parameters: FxHashMap<Name, usize>,
    /// Whether the space has one outcome, which [`Term::outcome`] then stands for.
    pub single_path: bool,
    /// Whether the space has variables that are not measurable.
    pub hides_a_draw: bool,
    binders: Vec<Term>,
    /// What is given at this place, each with the number of binders that it stands under.
    premises: Vec<(Term, usize)>,
    /// The set from inside which continuity and differentiability are meant here, likewise.
    within: Option<(Term, usize)>,
    /// Whether the outermost binder stands for [`Term::outcome`].
    at_outcome: bool,
    foreign: bool,
    unchecked: bool,
    uses: Vec<usize>,
    parameters_used: u64,
    caches: usize,
}

/// Whether a variable of this sort is random, whether it is a sequence, and the sort of one of its values.
pub fn layers(sort: &Sort) -> (bool, bool, &Sort) {
    fn peel<'a>(sort: &'a Sort, argument: &Sort) -> (bool, &'a Sort) {
        sort.as_function().filter(|(from, _)| *from == argument).map_or((false, sort), |(_, to)| (true, to))
    }
    let (random, sort) = peel(sort, &Sort::Outcome);
    let (sequence, sort) = peel(sort, &Sort::Int);
    (random, sequence, sort)
}

pub fn is_sequence(term: &Term) -> bool {
    layers(term.sort()).1
}

/// The head of an application and its arguments.
pub fn spine(term: &Term) -> (&Term, Vec<&Term>) {
    let (mut head, mut arguments) = (term, Vec::new());
    while let Some([f, x]) = head.args_of(Op::Apply) {
        head = f;
        arguments.insert(0, x);
    }
    (head, arguments)
}

impl Compiler {
    pub fn size(&self, sort: &Sort) -> u32 {
        match sort {
            Sort::Fin(size) => *size,
            Sort::Index(name) => self.sizes.iter().rfind(|(own, _)| own == name).map_or(1, |(_, size)| *size),
            Sort::Pair(first, second) => self.size(first).saturating_mul(self.size(second)),
            _ => 0,
        }
    }

    pub fn shape(&self, sort: &Sort) -> Shape {
        match sort {
            Sort::Int => Shape::Integer,
            Sort::Real => Shape::Real,
            Sort::Outcome => Shape::Outcome,
            Sort::Function(from, to) if from.is_finite() => Shape::Table(self.size(from), self.shape(to).into()),
            _ if sort.is_finite() => Shape::Finite(self.size(sort)),
            _ => Shape::Other,
        }
    }

    /// The slot of a variable, whose index sorts may have been replaced.
    pub fn place(&self, var: &Term) -> Option<usize> {
        self.declarations
            .iter()
            .position(|own| own.var.as_var() == var.as_var() && is_sequence(&own.var) == is_sequence(var))
    }

    /// A statement that is to be established or broken.
    pub fn statement(&mut self, term: &Term) -> Code {
        self.goal(term)
    }

    /// The slot of a variable, from its first terms and its value. `foreign` is false for a definition of the claim.
    pub fn slot(&mut self, sort: &Sort, first: &[Term], value: Option<&Term>, foreign: bool) -> Slot {
        let (random, sequence, _) = layers(sort);
        (self.uses, self.foreign, self.at_outcome) = (Vec::new(), foreign, random);
        self.binders.extend(random.then(Term::outcome));
        let mut compile = |term: &Term, indexed: bool| {
            let term = if layers(term.sort()).0 { term.at(&Term::outcome()) } else { term.clone() };
            let code = if indexed { self.inside(&term, Compiler::term) } else { self.term(&term) };
            if foreign { Code::Foreign(code.into()) } else { code }
        };
        let first = first.iter().map(|term| compile(term, false)).collect();
        let rest = value.map_or(Code::Unsupported("a variable has no value"), |value| compile(value, sequence));
        (self.binders, self.foreign, self.at_outcome) = (Vec::new(), false, false);
        Slot {
            random,
            first,
            rest,
            uses: std::mem::take(&mut self.uses),
            parameters: std::mem::take(&mut self.parameters_used),
            recursive: false,
        }
    }

    fn under<T>(&mut self, var: Term, work: impl FnOnce(&mut Self) -> T) -> T {
        self.binders.push(var);
        let result = work(self);
        self.binders.pop();
        result
    }

    /// Works on the body of a function.
    fn inside<T>(&mut self, f: &Term, work: impl FnOnce(&mut Self, &Term) -> T) -> T {
        let name = if let Kind::Lambda(name, _) = f.kind() { name.clone() } else { "x".into() };
        self.under(Term::var(name, f.domain().clone()), |this| work(this, &f.body()))
    }

    /// Works where a premise holds, which stands under `deeper` more binders than this place.
    fn given<T>(&mut self, premise: &Term, deeper: usize, work: impl FnOnce(&mut Self) -> T) -> T {
        self.premises.push((premise.clone(), self.binders.len() + deeper));
        let result = work(self);
        self.premises.pop();
        result
    }

    /// The points that bear on how `f` behaves at `x`: those of its domain that meet what is given of `x`.
    fn meant_around(&self, f: &Term, x: &Term) -> Term {
        let for_any_point = |(premise, binders): &(Term, usize)| {
            let premise = premise.lift(self.binders.len().checked_sub(*binders)? as u32 + 1);
            let is_x = |part: &Term, inner: u32| {
                x.as_number().is_none() && x.sort() == f.domain() && *part == x.lift(inner + 1)
            };
            let general =
                premise.rewrite(&mut |part, inner| is_x(part, inner).then(|| Term::bound(inner, x.sort().clone())));
            (general != premise).then_some(general)
        };
        let given = self.premises.iter().filter_map(for_any_point);
        f.then(|value| Term::op(Op::And, given.chain([value.with(Op::Eq, &value)]).collect::<Vec<_>>()))
    }

    fn origin(&self, term: &Term) -> Rc<Origin> {
        Rc::new(Origin { term: term.clone(), binders: self.binders.clone() })
    }

    fn all(&mut self, terms: &[Term]) -> Vec<Code> {
        terms.iter().map(|term| self.term(term)).collect()
    }

    fn binder(&mut self, f: &Term, goal: bool) -> Box<Binder> {
        let body = self.inside(f, if goal { Compiler::goal } else { Compiler::term });
        Binder { shape: self.shape(f.domain()), bounds: Default::default(), body, chained: false }.into()
    }

    /// A binder whose variable matters only where the guard holds.
    fn guarded(&mut self, f: &Term, guard: &Term, goal: bool) -> Box<Binder> {
        let mut binder = self.binder(f, goal);
        for (upper, limit, strict) in bounds(guard) {
            binder.bounds[usize::from(upper)].push((self.term(&limit), strict));
        }
        binder
    }

    fn goal(&mut self, term: &Term) -> Code {
        use Op::*;
        let plain = |op, args| Code::Op { op, args, sizes: [0; 3] };
        match term.as_op() {
            Some((And, parts)) => plain(And, parts.iter().map(|part| self.goal(part)).collect()),
            Some((Implies, [guard, body])) => {
                plain(Implies, vec![self.term(guard), self.given(guard, 0, |this| this.goal(body))])
            }
            Some((Forall | AlmostSurely, [f])) => self.for_all(f, true),
            Some((op @ (Eq | Ne | Le | Lt | Ge | Gt), sides)) if self.shape(sides[0].sort()) != Shape::Other => {
                Code::Goal { op, parts: self.all(sides), origin: self.origin(term) }
            }
            _ => Code::Goal { op: And, parts: vec![self.term(term)], origin: self.origin(term) },
        }
    }

    fn for_all(&mut self, f: &Term, goal: bool) -> Code {
        if self.shape(f.domain()) == Shape::Other && f.domain().is_linear() {
            // Nothing is established for all functions, but the statement may be false or undefined at a constant one.
            let at = |value| Code::Op {
                op: Op::Apply,
                args: self.all(&[f.clone(), constant_function(f.domain(), value)]),
                sizes: [0; 3],
            };
            let mut args = Vec::from([-1, 0].map(at));
            args.push(Code::Unsupported("there is no procedure for all functions"));
            return Code::Op { op: Op::And, args, sizes: [0; 3] };
        }
        let mut binder = self.guarded(f, &Term::op(Op::And, guards(&f.body())), goal);
        let inner = match &mut binder.body {
            Code::Op { op: Op::Implies, args, .. } => &mut args[1],
            body => body,
        };
        if let Code::Bind { op: Op::Forall, binder, .. } = inner {
            binder.chained = true;
        }
        Code::Bind { op: Op::Forall, args: Vec::new(), binder, result: Shape::Other, goal }
    }

    pub fn term(&mut self, term: &Term) -> Code {
        match term.kind() {
            Kind::Number(value) => Code::Number(value.clone(), to_float(value)),
            Kind::Element(index) => Code::Element(*index),
            Kind::Bound(index) => Code::Bound(*index),
            Kind::Var(_) | Kind::Op(Op::Apply, _) => self.application(term),
            Kind::Lambda(..) => {
                let body = self.inside(term, Compiler::term);
                self.function(term.domain(), body)
            }
            Kind::Op(Op::Natural, args) => {
                Code::Argument { value: self.term(&args[0]).into(), test: None, origin: self.origin(term) }
            }
            Kind::Op(op, args) => match (self.operator(term, *op, args), self.need(*op, args)) {
                (body, Some(need)) => Code::Partial { need, body: body.into(), origin: self.origin(term) },
                (body, None) => body,
            },
        }
    }

    /// What is lacking when the operator has no value. The evaluator keeps its own list, apart from the kernel's.
    #[deny(clippy::wildcard_enum_match_arm)]
    fn need(&self, op: Op, args: &[Term]) -> Option<Need> {
        use Op::*;
        match op {
            Div => Some(Need::NonzeroDenominator),
            Pow => args[1].as_number().is_none_or(|n| n.is_negative() || !n.is_integer()).then_some(Need::Power),
            Sqrt => Some(Need::Root),
            Log => Some(Need::Logarithm),
            MinRange | MaxRange | Choose => Some(Need::NonEmpty),
            Sup | Inf => Some(Need::Bounded),
            Limit | Series => Some(Need::Convergent),
            Derivative | Gradient => Some(Need::Differentiable),
            Integral => Some(Need::Integrable),
            Expect | Conditional => self.hides_a_draw.then_some(Need::Integrable),
            // These check their argument themselves, or are spelled with operators that do.
            Apply | Natural | Probability | Variance => None,
            Pair | First | Second | Tuple | If | Add | Sub | Neg | Mul | Exp | Abs | Floor | Min | Max | Indicator
            | Norm | SupNorm | OperatorNorm | Inner | MatMul | Transpose | Sum | Product | SumAll | ProductAll
            | MinAll | MaxAll | Events | Not | And | Or | Implies | Eq | Ne | Le | Lt | Ge | Gt | Forall | Exists
            | AlmostSurely | Typical | Lipschitz | Convex | Continuous | Differentiable | ContinuousAt
            | DifferentiableAt | IntegrableOn | Tends | Converges | Diverges | BoundedAbove | Measurable | Moment
            | SubAlgebra | Filtration | Near | Inside => None,
        }
    }

    fn function(&self, domain: &Sort, body: Code) -> Code {
        match self.size(domain) {
            0 => Code::Function(if self.foreign { Code::Foreign(body.into()) } else { body }.into()),
            size if size > MOST_ENTRIES => Code::Unsupported("a finite set is too large"),
            size => Code::Table(size, body.into()),
        }
    }

    fn application(&mut self, term: &Term) -> Code {
        let (head, arguments) = spine(term);
        let apply = |f, x| Code::Op { op: Op::Apply, args: vec![f, x], sizes: [0; 3] };
        let Some(name) = head.as_var() else {
            let mut rest: Vec<Code> = arguments.iter().map(|x| self.term(x)).collect();
            let start = match head.args_of(Op::Tuple) {
                Some(entries) if self.foreign => Code::Select(rest.remove(0).into(), self.all(entries)),
                _ => self.term(head),
            };
            return rest.into_iter().fold(start, apply);
        };
        if self.at_outcome && *head.sort() == Sort::Outcome {
            return Code::Bound(self.binders.len() as u32 - 1);
        }
        if self.single_path && *head.sort() == Sort::Outcome {
            return Code::Element(0);
        }
        if let ("#passage", [sequence, level]) = (&**name, &arguments[..]) {
            let (args, binder) = (vec![self.term(level)], self.binder(sequence, false));
            return Code::Bind { op: Op::Floor, args, binder, result: Shape::Integer, goal: false };
        }
        if let Some(place) = self.parameters.get(name) {
            self.parameters_used |= 1 << (place % 64);
            return Code::Parameter(*place);
        }
        let (random, sequence, _) = layers(head.sort());
        let needed = usize::from(random) + usize::from(sequence);
        if arguments.len() < needed {
            let unchecked = std::mem::replace(&mut self.unchecked, true);
            let body = self.inside(term, Compiler::term);
            self.unchecked = unchecked;
            return self.function(term.domain(), body);
        }
        let slot = self.place(head);
        let mut prefix = head.clone();
        let mut codes = Vec::new();
        for (position, argument) in arguments.into_iter().enumerate() {
            let set = slot.and_then(|slot| self.declarations[slot].domain.get(position)?.clone());
            let value = self.term(argument);
            codes.push(match set.filter(|_| !self.foreign && !self.unchecked) {
                None => value,
                Some(set) => {
                    let natural = Term::int(0).with(Op::Le, &Term::bound(0, Sort::Int)) == set.body();
                    let test = (!natural).then(|| self.inside(&set, Compiler::term).into());
                    Code::Argument { value: value.into(), test, origin: self.origin(&prefix.at(argument)) }
                }
            });
            prefix = prefix.at(argument);
        }
        let mut codes = codes.into_iter();
        let mut next = |wanted: bool| wanted.then(|| codes.next().map(Box::new)).flatten();
        let start = match (slot, &**name, next(random), next(sequence)) {
            (Some(slot), _, outcome, index) => {
                self.uses.push(slot);
                Code::Entry { slot, outcome, index }
            }
            (_, "\\xi" | "#noise" | "#branch", Some(outcome), Some(time)) => {
                Code::Draw { valued: &**name != "#branch", outcome, time }
            }
            (_, "#sign", _, Some(time)) => Code::Sign(time),
            (_, "#filtration" | "#generated", _, Some(time)) => {
                Code::Algebra { cumulative: &**name == "#filtration", time }
            }
            _ => Code::Unsupported("a variable has no value"),
        };
        codes.fold(start, apply)
    }

    /// The number of rows and of columns of a matrix; a vector has one column.
    fn rows_and_columns(&self, sort: &Sort) -> [u32; 2] {
        sort.as_pair().map_or([self.size(sort), 1], |(rows, columns)| [self.size(rows), self.size(columns)])
    }

    fn operator(&mut self, term: &Term, op: Op, args: &[Term]) -> Code {
        use Op::*;
        if let Some(spelled) = spelled_out(term, op, args) {
            let code = match spelled.as_op() {
                Some((Limit, parts)) => self.operator(&spelled, Limit, parts),
                _ => self.term(&spelled),
            };
            // A property of whole functions also reads them outside their domains.
            let between_functions = matches!(op, Eq | Ne | Continuous | Differentiable);
            return if between_functions { Code::Foreign(code.into()) } else { code };
        }
        let result = self.shape(term.sort());
        let bind = |this: &mut Self, f: &Term, rest: &[Term]| Code::Bind {
            op,
            args: this.all(rest),
            binder: this.binder(f, false),
            result: result.clone(),
            goal: false,
        };
        let sizes = match (op, args) {
            (Forall | AlmostSurely, [f]) => return self.for_all(f, false),
            (Sum | Product | MinRange | MaxRange, [_, _, f]) => return bind(self, f, &args[..2]),
            (SumAll | ProductAll | MinAll | MaxAll | Choose | Moment, [f, ..]) => return bind(self, f, &[]),
            (Integral | IntegrableOn, [_, _, f]) => {
                let [a, b] = [&args[0], &args[1]].map(|end| end.lift(1));
                let between = Term::bound(0, Sort::Real).between(&a.with(Min, &b), &a.with(Max, &b));
                let code = self.given(&between, 1, |this| bind(this, f, &args[..2]));
                return self.cached(&[term], code);
            }
            (Expect | Limit | Converges | Diverges | Tends, [f, rest @ ..]) => {
                let code = bind(self, f, rest);
                return self.cached(&[term], code);
            }
            (Measurable, [_, f]) => return bind(self, f, &args[..1]),
            (Conditional, [algebra, f, outcome]) => {
                let means = bind(self, f, &args[..1]);
                let args = vec![self.term(algebra), self.cached(&[algebra, f], means), self.term(outcome)];
                return Code::Op { op, args, sizes: [0; 3] };
            }
            (Inside, [set, f, property]) => {
                let around = self.within.replace((set.clone(), self.binders.len()));
                let code = self.term(&property.at(f));
                self.within = around;
                return code;
            }
            (Derivative | Gradient | ContinuousAt | DifferentiableAt | Near, [f, x]) => {
                let limited = |var: &Term| {
                    self.place(var).is_none_or(|slot| self.declarations[slot].domain.iter().any(Option::is_some))
                };
                // Reading the function at the point shows that it is defined there.
                let read = (f.as_var().is_none() || limited(f) || matches!(op, ContinuousAt | DifferentiableAt))
                    .then(|| f.at(x));
                let around = self.within.take();
                let set = around.as_ref().filter(|_| matches!(op, ContinuousAt | DifferentiableAt));
                let set = set.map_or(Term::truth(true), |(set, at)| set.lift((self.binders.len() - at) as u32).body());
                let args = self.all(&Vec::from_iter([x.clone()].into_iter().chain(read)));
                let unchecked = std::mem::replace(&mut self.unchecked, true);
                let binder = self.guarded(f, &set, false);
                self.unchecked = unchecked;
                let meant = self.meant_around(f, x);
                let definition = self.inside(&meant, Compiler::term).into();
                self.within = around;
                return self.cached(&[term, &meant, &f.then(|_| set)], Code::Property { op, args, binder, definition });
            }
            (Sup | Inf | BoundedAbove, [set, f]) => {
                let set = self.guarded(set, &set.body(), false);
                let code = Code::Extremum { op, set, body: self.inside(f, Compiler::term).into() };
                return self.cached(&[term], code);
            }
            (Lipschitz | Convex, [f, rest @ ..]) => {
                let definition = self.term(&super::spell::definition(op, f, rest)).into();
                let property = Code::Property { op, args: self.all(rest), binder: self.binder(f, false), definition };
                return Code::Foreign(property.into());
            }
            (Implies, [guard, body]) => {
                let args = vec![self.term(guard), self.given(guard, 0, |this| this.term(body))];
                return Code::Op { op, args, sizes: [0; 3] };
            }
            (Inner, [a, b]) if a == b => return Code::Op { op, args: vec![self.term(a)], sizes: [0; 3] },
            (Add | Sub | Mul, _) if term.sort().is_number() => return self.arithmetic(op, args),
            (Pair, [_, second]) => [self.size(second.sort()), 0, 0],
            (First | Second, [pair]) => [self.rows_and_columns(pair.sort())[1], 0, 0],
            (Transpose | OperatorNorm | MatMul, [a, ..]) => {
                let [rows, columns] = self.rows_and_columns(a.domain());
                [rows, columns, self.size(args[args.len() - 1].domain()) / columns.max(1)]
            }
            (Eq | Ne, [a, _]) if *a.sort() == Sort::Outcome => return Code::Unsupported("outcomes are compared"),
            _ => [0; 3],
        };
        Code::Op { op, args: self.all(args), sizes }
    }

    /// By halves, so that a long sum is not a deep one.
    fn arithmetic(&mut self, op: Op, args: &[Term]) -> Code {
        if let [only] = args {
            return self.term(only);
        }
        let (left, right) = args.split_at(args.len().div_ceil(2));
        Code::Arithmetic(op, [self.arithmetic(op, left), self.arithmetic(op, right)].into())
    }

    fn cached(&mut self, terms: &[&Term], body: Code) -> Code {
        let depth = self.binders.len() as u32;
        let free_outcome = self.at_outcome && terms.iter().any(|term| term.mentions(&Term::outcome()));
        let used = |index: &u32| terms.iter().any(|term| term.uses_bound(*index)) || free_outcome && index + 1 == depth;
        let uses: Vec<u32> = (0..depth).filter(used).collect();
        let random = uses.iter().any(|index| *self.binders[(depth - 1 - index) as usize].sort() == Sort::Outcome);
        self.caches += 1;
        Code::Cached { place: self.caches - 1, uses, random, body: body.into() }
    }
}
