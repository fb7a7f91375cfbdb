//! Families of values for each sort: terms with parameters, chosen so that the evaluator can reason about them.

use proofmark_term::{Op, Sort, Term};

use super::parameter::Parameter;
use super::random::Random;
use crate::Space;
use crate::complete::hint;

/// What the hypotheses ask of a function, as far as it bears on the choice of a family.
#[derive(Clone, Copy, Default)]
pub struct Wishes {
    pub smooth: bool,
    pub convex: bool,
}

pub struct Builder<'a> {
    pub random: &'a mut Random,
    pub space: Space,
    pub parameters: Vec<(Term, Parameter)>,
    /// From 0, for the plainest families, up to 2.
    pub richness: usize,
    /// Whether sequences need a behaviour at infinity.
    pub asymptotic: bool,
    /// Where the values of the present variable lie.
    pub range: Parameter,
    /// The parameters at which a function has its vertex or its kink.
    pub landmarks: Vec<usize>,
    pub wishes: Wishes,
}

pub fn lambda(sort: &Sort, body: impl FnOnce(&Term) -> Term) -> Term {
    let body = body(&Term::var("#argument", sort.clone()));
    Term::binder(hint(sort).into(), sort.clone(), Term::lambda(&Term::var("#argument", sort.clone()), &body).body())
}

pub fn tuple(entries: impl IntoIterator<Item = Term>) -> Term {
    Term::op(Op::Tuple, entries.into_iter().collect::<Vec<_>>())
}

/// The function on a finite sort with these values.
pub fn table(index: &Sort, entry: &mut dyn FnMut(&Term) -> Term) -> Term {
    match index {
        Sort::Pair(rows, columns) => {
            let nested = table(rows, &mut |i| table(columns, &mut |j| entry(&i.with(Op::Pair, j))));
            lambda(index, |p| nested.at(&p.under(Op::First)).at(&p.under(Op::Second)))
        }
        _ => tuple(elements(index).iter().map(entry)),
    }
}

pub fn elements(index: &Sort) -> Vec<Term> {
    match index {
        Sort::Fin(size) => (0..*size).map(|i| Term::element(i, *size)).collect(),
        Sort::Pair(a, b) => {
            elements(a).iter().flat_map(|i| elements(b).into_iter().map(move |j| i.with(Op::Pair, &j))).collect()
        }
        _ => Vec::new(),
    }
}

/// The numbers of a number or a vector.
pub fn coordinates(x: &Term) -> Vec<Term> {
    x.sort().index().map_or_else(|| vec![x.clone()], |index| elements(index).iter().map(|i| x.at(i)).collect())
}

/// A number or a vector, from its numbers by place.
pub fn assemble(sort: &Sort, mut number: impl FnMut(usize) -> Term) -> Term {
    let mut places = 0..;
    match sort.index() {
        Some(index) => table(index, &mut |_| number(places.next().unwrap_or(0))),
        None => number(0),
    }
}

fn square(x: &Term) -> Term {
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

    /// A value that is added to a function.
    fn offset(&mut self, sort: &Sort) -> Term {
        let start = self.parameters.len();
        let value = self.value(sort);
        self.parameters[start..].iter_mut().for_each(|(_, parameter)| parameter.offset = true);
        value
    }

    pub fn landmark(&mut self) -> Term {
        self.landmarks.push(self.parameters.len());
        self.parameter(Parameter { offset: true, ..Parameter::REAL })
    }

    /// One of the first `plain` choices, or of more of them as the families get richer.
    fn kind(&mut self, plain: usize, all: usize) -> usize {
        self.random.below(plain + (all - plain) * self.richness / 2)
    }

    /// A coefficient of a value: it has the sign that the values must have, but not their size.
    fn coefficient(&mut self, sort: &Sort) -> Term {
        let (range, [(low, open), (high, _)]) = (self.range, self.range.ends);
        self.range = match (low >= 0.0, high <= 0.0) {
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
            Sort::Function(from, to) if **from == Sort::Int => self.formula(to),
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

    /// A function of an integer that is defined from 0 on.
    pub fn formula(&mut self, sort: &Sort) -> Term {
        let kind = match sort {
            _ if !sort.is_linear() => 0,
            _ if *sort != sort.widen() => self.random.pick(&[0, 1]),
            _ if self.asymptotic => self.random.pick(&[0, 2, 2, 3, 3, 3, 4, 5, 6, 7, 8, 1][..8 + 2 * self.richness]),
            _ => self.random.pick(&[0, 0, 0, 0, 1, 2, 2, 3, 5, 7, 4, 6][..4 + 4 * self.richness]),
        };
        let base = if matches!(kind, 0 | 1 | 5) { self.value(sort) } else { self.coefficient(sort) };
        let k = Term::var("#argument", Sort::Int);
        let next = &k + Term::int(1);
        let body = match kind {
            0 => base,
            1 => base + &k * self.coefficient(sort),
            2 => self.between(0.0, if self.asymptotic { 1.0 } else { 4.0 }, true).with(Op::Pow, &k) * base,
            3 => base / if self.random.percent(50) { next } else { &k + self.between(1.0, f64::INFINITY, false) },
            4 => base / square(&next),
            5 if self.random.percent(50) => base + self.real_like(sort) / next,
            5 => base + self.between(0.0, 1.0, true).with(Op::Pow, &k) * self.real_like(sort),
            6 => base / next.under(Op::Sqrt),
            7 => Term::int(-1).with(Op::Pow, &k) * base + self.value(sort),
            _ => {
                Term::int(-1).with(Op::Pow, &k) * base
                    / if self.random.percent(50) { next } else { next.under(Op::Sqrt) }
            }
        };
        lambda(&Sort::Int, |_| body)
    }

    fn real_like(&mut self, sort: &Sort) -> Term {
        let range = std::mem::replace(&mut self.range, Parameter::REAL);
        let value = self.value(sort);
        self.range = range;
        value
    }

    /// A function of one number: affine, a parabola, a kink, an exponential, and rarer kinds.
    fn curve(&mut self, z: &Term, sort: &Sort, kind: usize) -> Term {
        let (c, a) =
            (self.offset(sort), if kind == 0 || kind > 3 { self.real_like(sort) } else { self.coefficient(sort) });
        let centred =
            if matches!(kind, 1 | 6 | 7) || kind == 2 && !self.wishes.smooth { z - self.landmark() } else { z.clone() };
        match kind {
            0 => c + z * a,
            1 => c + square(&centred) * a,
            2 if self.wishes.smooth => c + (self.between(-3.0, 3.0, false) * z).under(Op::Exp) * a,
            2 => c + centred.under(Op::Abs) * a,
            3 => c + (self.between(-3.0, 3.0, false) * z).under(Op::Exp) * a,
            4 => c + z * a + square(z) * self.real_like(sort),
            5 if self.wishes.convex => c + z * a + z.with(Op::Pow, &Term::int(4)) * self.real_like(sort),
            5 => c + z * a + z.with(Op::Pow, &Term::int(3)) * self.real_like(sort),
            6 => c + (Term::int(1) + square(&centred)).under(Op::Sqrt) * a,
            7 => c + a / (Term::int(1) + square(&centred)),
            _ => c + z * a / (Term::int(1) + square(z)),
        }
    }

    fn function(&mut self, from: &Sort, to: &Sort) -> Term {
        let z = Term::var(format!("#z{}", self.parameters.len()), from.clone());
        let inputs = coordinates(&z);
        let kind = match self.kind(2, 12) {
            _ if self.random.percent(if self.range.ends[0].0.is_finite() { 25 } else { 8 }) => {
                return {
                    let value = self.value(to);
                    lambda(from, |_| value)
                };
            }
            kind if kind > 8 => kind % 3,
            kind => kind,
        };
        let body = match &inputs[..] {
            [x] => self.curve(x, to, kind),
            _ if to.is_number() && kind < 2 && self.random.percent(70) => {
                // A bowl, round or not.
                let (shared, round) = (self.coefficient(to), self.random.percent(50));
                let bowl = sum(inputs.iter().map(
                    |x| if round { shared.clone() } else { self.coefficient(to) } * square(&(x - self.landmark())),
                ));
                bowl + self.offset(to)
            }
            _ if to.is_number() && self.random.percent(30) => {
                let pairs = inputs.iter().enumerate().flat_map(|(place, x)| inputs[place..].iter().map(move |y| x * y));
                sum(pairs
                    .chain(inputs.clone())
                    .chain([Term::int(1)])
                    .map(|monomial| monomial * self.real())
                    .collect::<Vec<_>>())
            }
            _ if from == to && self.random.percent(30) => {
                let (slope, offset) = (self.real(), self.offset(to));
                slope * &z + offset
            }
            _ if to.index().is_some() && self.random.percent(70) => {
                let turn = self.random.pick(&[0, 0, 1]);
                assemble(to, |place| self.curve(&inputs[(place + turn) % inputs.len()], &Sort::Real, kind))
            }
            _ => {
                sum(inputs.iter().map(|x| self.curve(x, to, if to.is_number() { kind } else { 0 })).collect::<Vec<_>>())
            }
        };
        Term::binder("z".into(), from.clone(), Term::lambda(&z, &body).body())
    }

    /// Each output reads its own input, with a slope of at most `constant`.
    pub fn lipschitz(&mut self, from: &Sort, to: &Sort, constant: &Term) -> Term {
        let z = Term::var("#argument", from.clone());
        let (inputs, turn, kind) = (coordinates(&z), self.random.pick(&[0, 0, 1]), self.kind(2, 4));
        let shared = self.random.percent(40).then(|| self.between(-1.0, 1.0, false));
        let body = assemble(to, |place| {
            let offset = self.offset(&Sort::Real);
            if place >= inputs.len() {
                return offset;
            }
            let x = &inputs[(place + turn) % inputs.len()];
            let shape = match kind {
                0 | 1 => x.clone(),
                _ if self.wishes.smooth => (Term::int(1) + square(x)).under(Op::Sqrt),
                _ => (x - self.landmark()).under(Op::Abs),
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
