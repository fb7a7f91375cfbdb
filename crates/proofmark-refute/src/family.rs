//! Families of values for each sort: terms with parameters, chosen so that the evaluator can reason about them.

use proofmark_term::{Op, Rational, Sort, Term};

use crate::parameter::Parameter;
use crate::random::Random;
use proofmark_model::Space;
use proofmark_model::complete::bind;
pub use proofmark_model::table::{coordinates, elements, lambda, table, tuple};

/// A larger table does not get a parameter for each entry.
const MANY: u32 = 5;

/// What the hypotheses ask of a function, as far as it bears on the choice of a family.
#[derive(Clone, Copy, Default)]
pub struct Wishes {
    pub smooth: bool,
    pub convex: bool,
    /// Whether it is to solve a differential or an integral equation.
    pub flow: bool,
    /// Whether inequalities bind it at all points, which few but quadratics can be shown to meet.
    pub bound_everywhere: bool,
    /// Whether the hypotheses make it continuous.
    pub continuous: bool,
    /// Whether it is to have a corner, or where that is allowed a jump or a pole.
    pub rough: bool,
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Curve {
    Line,
    Parabola,
    Kink,
    Exponential,
    Quadratic,
    Quartic,
    Hyperbola,
    Cubic,
    Bump,
    Wave,
    Ramp,
    Jump,
    Pole,
}

pub struct Builder<'a> {
    pub random: &'a mut Random,
    pub space: Space,
    pub parameters: Vec<(Term, Parameter)>,
    /// From 0, for the plainest families, up to 2.
    pub richness: usize,
    /// Whether sequences need a behaviour at infinity.
    pub asymptotic: bool,
    /// Whether most of them differ between even and odd indices.
    pub interleaves: bool,
    /// Where the values of the present variable lie.
    pub range: Parameter,
    /// How many first terms of a sequence need values of their own.
    pub named_terms: usize,
    /// The coordinates of a point that the hypotheses single out for the present function.
    pub centre: Vec<Term>,
    /// The real variables of the claim, which may serve as coefficients.
    pub scalars: Vec<Term>,
    /// The parameters at which a function has its vertex or its kink.
    pub landmarks: Vec<usize>,
    pub wishes: Wishes,
}

/// A number or a vector, from its numbers by place.
pub fn assemble(sort: &Sort, mut number: impl FnMut(usize) -> Term) -> Term {
    let mut places = 0..;
    match sort.index() {
        Some(index) => table(index, &mut |_| number(places.next().unwrap_or(0))),
        None => number(0),
    }
}

pub(crate) fn square(x: &Term) -> Term {
    x.with(Op::Pow, &Term::int(2))
}

fn sum(terms: impl IntoIterator<Item = Term>) -> Term {
    Term::op(Op::Add, terms.into_iter().collect::<Vec<_>>())
}

impl Builder<'_> {
    pub fn parameter(&mut self, parameter: Parameter) -> Term {
        let var =
            Term::var(format!("#p{}", self.parameters.len()), if parameter.integer { Sort::Int } else { Sort::Real });
        self.parameters.push((var.clone(), parameter));
        var
    }

    pub fn real(&mut self) -> Term {
        self.parameter(Parameter::REAL)
    }

    pub fn between(&mut self, low: f64, high: f64, open: bool) -> Term {
        self.parameter(Parameter::between(low, high, open))
    }

    /// Now and then, one of the claim's own numbers times one of these factors.
    fn tied(&mut self, factors: &[(i64, i64)]) -> Option<Term> {
        let scalar = self.random.choose(&self.scalars).filter(|_| self.random.percent(40))?;
        let (numerator, denominator) = self.random.pick(factors);
        Some(Term::number(Rational::new(numerator, denominator)) * scalar)
    }

    /// The coefficient of a square.
    fn curvature(&mut self, sort: &Sort) -> Term {
        let tied = self
            .tied(&[(1, 2), (1, 2), (1, 2), (1, 1), (1, 4)])
            .filter(|_| *sort == Sort::Real && self.wishes.bound_everywhere);
        tied.unwrap_or_else(|| self.coefficient(sort))
    }

    fn rate(&mut self) -> Term {
        self.tied(&[(1, 1), (-1, 1)])
            .unwrap_or_else(|| self.parameter(Parameter { rigid: true, ..Parameter::between(-3.0, 3.0, false) }))
    }

    /// A value that is added to a function.
    pub fn offset(&mut self, sort: &Sort) -> Term {
        let start = self.parameters.len();
        let value = self.value(sort);
        self.parameters[start..].iter_mut().for_each(|(_, parameter)| parameter.offset = true);
        value
    }

    pub fn landmark(&mut self) -> Term {
        if !self.centre.is_empty() {
            self.centre.rotate_left(1);
            return self.centre[self.centre.len() - 1].clone();
        }
        self.landmarks.push(self.parameters.len());
        self.parameter(Parameter { offset: true, ..Parameter::REAL })
    }

    /// One of the first `plain` choices, or of more of them as the families get richer.
    fn kind(&mut self, plain: usize, all: usize) -> usize {
        self.random.below(plain + (all - plain) * self.richness / 2)
    }

    /// A coefficient of a value: it has the sign that the values must have, but not their size.
    pub(crate) fn coefficient(&mut self, sort: &Sort) -> Term {
        let (range, [(low, open), (high, _)]) = (self.range, self.range.ends);
        self.range = match (low >= 0.0, high <= 0.0) {
            _ if self.wishes.convex => Parameter::between(0.0, f64::INFINITY, false),
            (true, _) => Parameter::between(0.0, f64::INFINITY, open && self.random.percent(50)),
            (_, true) => Parameter::between(f64::NEG_INFINITY, 0.0, false),
            _ => Parameter::REAL,
        };
        let value = self.value(sort);
        self.range = range;
        value
    }

    /// A value of any sort that does not depend on the outcome. Its index sorts are `Fin` sorts.
    pub fn value(&mut self, sort: &Sort) -> Term {
        let depth = self.space.draws.len();
        match sort {
            Sort::Int | Sort::Real => self.parameter(Parameter { integer: *sort == Sort::Int, ..self.range }),
            Sort::Bool => Term::truth(self.random.percent(50)),
            Sort::Outcome => Term::outcome(),
            Sort::Algebra if depth > 1 && self.random.percent(25) => Space::generated(1),
            Sort::Algebra => Space::filtration().at(&Term::int(self.random.pick(&[0, 0, 1, 1, 1, 2]))),
            Sort::Function(from, to) if from.is_finite() => self.entries(from, to),
            Sort::Function(from, to) if **from == Sort::Int => self.sequence(to),
            Sort::Function(from, to) if from.is_euclidean() && to.is_linear() && **to == to.widen() => {
                self.function(from, to)
            }
            Sort::Function(from, to) => {
                let value = self.value(to);
                lambda(from, |_| value)
            }
            _ => self.random.pick(&elements(sort)),
        }
    }

    /// A square matrix is often symmetric or diagonal.
    fn entries(&mut self, index: &Sort, entry: &Sort) -> Term {
        let is_square = entry.is_number() && index.as_pair().is_some_and(|(rows, columns)| rows == columns);
        if matches!(index, Sort::Fin(size) if *size > MANY) {
            // One entry stands out, and the rest are alike.
            let (mut first, rest) = (Some(self.value(entry)), self.value(entry));
            return table(index, &mut |_| first.take().unwrap_or(rest.clone()));
        }
        let (style, mut made) = (if is_square { self.random.below(6) } else { 5 }, Vec::<(Term, Term)>::new());
        table(index, &mut |place| {
            let mirrored = place.args_of(Op::Pair).filter(|_| style < 3).map(|pair| pair[1].with(Op::Pair, &pair[0]));
            let value = match made.iter().find(|(own, _)| Some(own) == mirrored.as_ref()) {
                _ if style == 0 && mirrored.as_ref() != Some(place) && self.range.allows(0.0) => Term::int(0),
                Some((_, value)) => value.clone(),
                None => self.value(entry),
            };
            made.push((place.clone(), value.clone()));
            value
        })
    }

    pub(crate) fn real_like(&mut self, sort: &Sort) -> Term {
        let range = std::mem::replace(&mut self.range, Parameter::REAL);
        let value = self.value(sort);
        self.range = range;
        value
    }

    /// A function of one number. With the wish for it, each kind up to `Hyperbola` is convex.
    fn curve(&mut self, z: &Term, sort: &Sort, kind: Curve) -> Term {
        // What is added to a curve may be 0 where the values may not.
        let range = self.range;
        self.range.ends = range.ends.map(|(end, open)| (end, open && self.richness == 0));
        let offset = self.offset(sort);
        self.range = range;
        let one = Term::int(1);
        offset
            + match kind {
                Curve::Line => {
                    z * self
                        .tied(&[(1, 1), (-1, 1)])
                        .filter(|_| *sort == Sort::Real)
                        .unwrap_or_else(|| self.real_like(sort))
                }
                Curve::Parabola => square(&(z - self.landmark())) * self.curvature(sort),
                Curve::Kink => {
                    (z - self.landmark()).under(Op::Abs) * self.coefficient(sort) + z * self.offset_like(sort)
                }
                Curve::Exponential => (self.rate() * z).under(Op::Exp) * self.coefficient(sort),
                Curve::Quadratic => z * self.real_like(sort) + square(z) * self.curvature(sort),
                Curve::Quartic => z * self.offset_like(sort) + z.with(Op::Pow, &Term::int(4)) * self.coefficient(sort),
                Curve::Hyperbola => (one + square(&(z - self.landmark()))).under(Op::Sqrt) * self.coefficient(sort),
                Curve::Cubic => z * self.real_like(sort) + z.with(Op::Pow, &Term::int(3)) * self.real_like(sort),
                Curve::Bump => self.real_like(sort) / (one + square(&(z - self.landmark()))),
                Curve::Wave => z * self.real_like(sort) / (one + square(z)),
                Curve::Ramp => self.ramp(z) * self.real_like(sort),
                Curve::Jump => {
                    let side = self.random.pick(&[Op::Gt, Op::Ge, Op::Eq]);
                    z.with(side, &self.landmark()).under(Op::Indicator) * self.coefficient(sort)
                        + z * self.offset_like(sort)
                }
                Curve::Pole => {
                    let gap = z - self.landmark();
                    let height = one / if self.random.percent(50) { square(&gap) } else { gap.clone() };
                    Term::op(Op::If, [gap.with(Op::Eq, &Term::int(0)), Term::int(0), height]) * self.coefficient(sort)
                }
            }
    }

    /// `z`, held between two levels.
    fn ramp(&mut self, z: &Term) -> Term {
        let height = self.between(0.0, f64::INFINITY, true);
        z.with(Op::Min, &height).with(Op::Max, &if self.random.percent(50) { Term::int(0) } else { -height })
    }

    fn offset_like(&mut self, sort: &Sort) -> Term {
        let range = std::mem::replace(&mut self.range, Parameter::REAL);
        let value = self.offset(sort);
        self.range = range;
        value
    }

    fn curve_kind(&mut self, scalar: bool) -> Curve {
        use Curve::*;
        const KINDS: [Curve; 14] = [
            Line,
            Parabola,
            Exponential,
            Kink,
            Quadratic,
            Line,
            Parabola,
            Exponential,
            Ramp,
            Quartic,
            Hyperbola,
            Cubic,
            Bump,
            Wave,
        ];
        let Wishes { smooth, convex, flow, bound_everywhere, continuous, rough } = self.wishes;
        if rough {
            return if continuous { Kink } else { self.random.pick(&[Kink, Jump, Jump, Pole]) };
        }
        if flow && self.random.percent(80) {
            return self.random.pick(&[Exponential, Exponential, Exponential, Line, Quadratic]);
        }
        if bound_everywhere && self.random.percent(100 - 20 * self.richness) {
            return if scalar && self.random.percent(if smooth || convex { 80 } else { 40 }) { Parabola } else { Line };
        }
        let choices = &KINDS[..[2, 8, 14][self.richness]];
        let allowed = |kind: &Curve| !(smooth && matches!(kind, Kink | Ramp) || convex && *kind > Hyperbola);
        self.random.pick(&choices.iter().copied().filter(allowed).collect::<Vec<_>>())
    }

    /// For each output, the input that it reads: mostly its own.
    fn wiring(&mut self, inputs: usize) -> impl Fn(usize) -> usize + use<> {
        let (turn, stride) = self.random.pick(&[(0, 1), (0, 1), (0, 1), (1, 1), (0, 0)]);
        move |output| (turn + stride * output) % inputs
    }

    fn function(&mut self, from: &Sort, to: &Sort) -> Term {
        if self.random.percent(if self.range.ends[0].0.is_finite() { 15 } else { 5 }) {
            let value = self.value(to);
            return lambda(from, |_| value);
        }
        let z = Term::var(format!("#z{}", self.parameters.len()), from.clone());
        let (inputs, kind) = (coordinates(&z), self.curve_kind(to.is_number()));
        let body = match &inputs[..] {
            [x] => self.curve(x, to, kind),
            _ if to.is_number() && kind == Curve::Parabola => {
                let round = self.random.percent(50).then(|| self.curvature(to));
                let bowl =
                    |x: &Term| square(&(x - self.landmark())) * round.clone().unwrap_or_else(|| self.curvature(to));
                sum(inputs.iter().map(bowl)) + self.offset(to)
            }
            _ if to.is_number() && kind == Curve::Quadratic => {
                let slant = sum(inputs.iter().map(|x| x * self.real()));
                square(&slant) * self.coefficient(to) + self.curve(&inputs[0], to, kind)
            }
            _ if from == to && kind == Curve::Line && self.random.percent(30) => self.real() * &z + self.offset(to),
            _ if to.index().is_some() && self.random.percent(70) => {
                let read = self.wiring(inputs.len());
                assemble(to, |output| self.curve(&inputs[read(output)], &Sort::Real, kind))
            }
            _ => sum(inputs.iter().map(|x| self.curve(x, to, if to.is_number() { kind } else { Curve::Line }))),
        };
        bind(&z, &body)
    }

    /// Each output reads its own input, with a slope of at most `constant`.
    pub fn lipschitz(&mut self, from: &Sort, to: &Sort, constant: &Term) -> Term {
        let z = Term::var("#argument", from.clone());
        let (inputs, turn, kind) = (coordinates(&z), self.random.pick(&[0, 0, 1]), self.kind(2, 6));
        let shared = self.random.percent(40).then(|| self.between(-1.0, 1.0, false));
        let body = assemble(to, |place| {
            let offset = self.offset(&Sort::Real);
            if place >= inputs.len() {
                return offset;
            }
            let x = &inputs[(place + turn) % inputs.len()];
            let shape = match kind {
                _ if self.wishes.rough => (x - self.landmark()).under(Op::Abs),
                0 | 1 => x.clone(),
                _ if self.wishes.smooth => (Term::int(1) + square(x)).under(Op::Sqrt),
                2 | 3 => (x - self.landmark()).under(Op::Abs),
                _ => self.ramp(x),
            };
            shared.clone().unwrap_or_else(|| self.between(-1.0, 1.0, false)) * constant * shape + offset
        });
        lambda(from, |_| body)
    }

    /// A value that depends on these draws.
    pub fn random_value(&mut self, sort: &Sort, draws: &[usize]) -> Term {
        let Some((draw, later)) = draws.split_first() else { return self.value(sort) };
        let branches: Vec<Term> = (0..self.space.draws[*draw].len()).map(|_| self.random_value(sort, later)).collect();
        tuple(branches).at(&self.space.branch(*draw))
    }
}
