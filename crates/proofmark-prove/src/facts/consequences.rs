//! What a hypothesis of a familiar kind is known to imply. The wide search learns that first, as if it were assumed.

use proofmark_kernel::Theorem;
use proofmark_term::{Op, Sort, Term};

use crate::context::{Context, FAR};
use crate::prover::Prover;
use crate::schema::Schema;
use crate::shape::{conjuncts, walk};
use crate::trigger::Slot;

impl Prover<'_> {
    pub fn consequences(&self, context: &mut Context) {
        for known in context.properties.clone() {
            self.limited(60_000, || self.unshifted(context, &known));
        }
        for given in context.given.clone() {
            self.limited(60_000, || self.distinct(context, &given));
        }
        for schema in context.schemas.clone() {
            self.limited(120_000, || self.summed_steps(context, &schema));
            self.limited(60_000, || self.monotone(context, &schema));
            for known in context.properties.clone() {
                if let Some([f]) = known.statement().args_of(Op::Differentiable)
                    && f.body().sort().is_number()
                    && schema.conclusion.mentions(f)
                {
                    self.limited(60_000, || {
                        self.extremum(context, &schema, f).or_else(|| self.smooth(context, &schema, f))
                    });
                }
            }
        }
    }

    pub(super) fn proving(&self, context: &Context, name: &str, values: &[Term]) -> Option<Theorem> {
        self.share(2, || self.aside(context, |aside| self.detach(aside, &self.fact(name, values)?, 1)))
    }

    /// Vectors that differ are a positive distance apart.
    fn distinct(&self, context: &mut Context, given: &Theorem) -> Option<()> {
        for statement in conjuncts(given.statement()) {
            if let Some([x, y]) = statement.args_of(Op::Ne).filter(|sides| sides[0].sort().index().is_some()) {
                self.learn(context, &self.proving(context, "distance-positive", &[x.clone(), y.clone()])?, FAR)?;
            }
        }
        Some(())
    }

    /// A sequence whose steps all have one sign is in order between any two places, and one that shrinks is summable.
    fn monotone(&self, context: &mut Context, schema: &Schema) -> Option<()> {
        let (k, _) = self.recursion(schema)?;
        let next = self.normal(&(&k + Term::int(1)))?;
        for (slot, _) in
            schema.keys.iter().filter(|(slot, at)| *at == next && schema.keys.contains(&(slot.clone(), k.clone())))
        {
            if let Slot::Of(f, 0) = slot
                && f.body().sort().is_number()
                && context.first_time("monotone", std::slice::from_ref(f))
            {
                let mut tries = [0, 1].into_iter().flat_map(|first| [(first, f.clone()), (first, -f)]);
                let order = tries.find_map(|(first, f)| self.proving(context, "rising-steps", &[Term::int(first), f]));
                order.and_then(|order| self.learn(context, &order, FAR));
                self.shrinking(context, f);
            }
        }
        Some(())
    }

    /// Fermat's theorem, at a point whose value a hypothesis compares with all others.
    fn extremum(&self, context: &mut Context, schema: &Schema, f: &Term) -> Option<()> {
        let ([y], (Op::Le, sides)) = (&schema.vars[..], schema.conclusion.as_op()?) else { return None };
        let mut points = Vec::new();
        walk(&schema.conclusion, &mut |part| {
            points.extend(
                part.args_of(Op::Apply).filter(|args| args[0] == *f && !args[1].mentions(y)).map(|args| &args[1]),
            )
        });
        let f = if sides[1].mentions(y) { f.clone() } else { -f };
        let name = if *f.domain() == Sort::Real { "derivative-at-minimum" } else { "gradient-at-minimum" };
        let flat = self.proving(context, name, &[f, (*points.first()?).clone()])?;
        self.give(context, &flat, 1)
    }

    /// What a bound on the slope of a function says of its values, or a Lipschitz constant of the slope.
    fn smooth(&self, context: &mut Context, schema: &Schema, f: &Term) -> Option<()> {
        let [small, large] =
            schema.conclusion.args_of(Op::Le).filter(|_| schema.vars.iter().all(|var| var.sort() == f.domain()))?
        else {
            return None;
        };
        let (slack, line) = (self.poly(&(large - small))?, *f.domain() == Sort::Real);
        let slope = |at: &Term| f.with(if line { Op::Derivative } else { Op::Gradient }, at);
        let (names, constant) = match &schema.vars[..] {
            [u] => {
                let size = slope(u).length();
                (
                    ["bounded-gradient", "bounded-derivative"],
                    size - self.write(&slack) / self.weight_in(&slack, &slope(u).length())?,
                )
            }
            [u, v] => {
                let weights = [u - v, slope(u) - slope(v)].map(|gap| self.weight_in(&slack, &gap.length()));
                (["between-parabolas", "between-parabolas-on-a-line"], -(weights[0].as_ref()? / weights[1].as_ref()?))
            }
            _ => return None,
        };
        let constant =
            self.normal(&constant).filter(|constant| !schema.vars.iter().any(|var| constant.mentions(var)))?;
        self.learn(context, &self.proving(context, names[usize::from(line)], &[constant, f.clone()])?, FAR)
    }
}
