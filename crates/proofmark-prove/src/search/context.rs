//! What is known at one point of a proof, sorted by how it is used.
//!
//! Each term has a *distance*: 0 in the goal, and one more for each fact that it takes to reach it. Only near terms
//! call up further facts, so that unrelated hypotheses cost nothing.

use std::hash::{Hash, Hasher};
use std::rc::Rc;

use proofmark_kernel::{Theorem, expand};
use proofmark_term::{Kind, Op, Sort, Term};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::algebra::{Guide, Poly, Row, System};
use crate::facts::Rewrite;
use crate::prover::Prover;
use crate::search::schema::Schema;
use crate::search::trigger::{Slot, slots};
use crate::shape::{disjuncts, is_regularity, view, walk};

pub(crate) type Distance = u8;
/// The distance of what nothing has linked to the goal yet.
pub(crate) const FAR: Distance = 100;
/// The same for what seldom helps, such as an earlier link of the same chain: it stays further away once linked.
pub(crate) const REMOTE: Distance = FAR + 2;

#[derive(Clone, Default)]
pub(crate) struct Context {
    /// What was assumed, as it was written.
    pub assumed: Vec<Term>,
    /// What was given or proved on the way here, as it was written.
    pub given: Vec<Theorem>,
    pub absurd: Option<Theorem>,
    /// Each fact that is not a conjunction, by its normal form.
    pub known: FxHashMap<Term, Theorem>,
    pub grounds: Vec<Ground>,
    pub system: System,
    pub clauses: Vec<Clause>,
    pub schemas: Vec<Rc<Schema>>,
    /// Lipschitz, convex and differentiable functions, as stated.
    pub properties: Vec<Theorem>,
    pub rewrites: Vec<Rewrite>,
    /// The equations between atoms that they have given.
    pub rewritten_atoms: Vec<Rewrite>,
    /// How many new terms they have made.
    pub rewritten: usize,
    /// The outcomes at which almost sure facts are read.
    pub outcomes: Vec<Term>,
    /// The atoms in play, in normal form, in the order in which they came.
    pub terms: Vec<Term>,
    pub distances: FxHashMap<Term, Distance>,
    /// The arguments at which each function, sum or the like occurs.
    pub arguments: FxHashMap<Slot, Vec<(Term, Distance)>>,
    /// Squares, inner products, matrix products and binders as they were written, which the normal form takes apart.
    pub written: Vec<(Term, Distance)>,
    /// Digests of the tasks that were done.
    done: FxHashSet<u64>,
    /// What the enclosing sums, integrals and expectations ask of their bodies.
    pub guides: Vec<Guide>,
    /// Only atoms that mention this variable are opened; it is the point of the sum or the like that we are in.
    pub point: Option<Term>,
    /// How many rules on hypotheses have led, one from another, to what is being learned.
    pub drawn: u8,
    /// The goals, such as limits, that the enclosing uses of backward rules are after.
    pub seeking: Vec<Term>,
    /// Whether what is being learned is routine.
    pub defining: bool,
    /// Whether norms, maxima, sums and the like are left closed, so that only the hypotheses speak of them.
    pub shallow: bool,
    /// Whether facts that seldom help are called up too.
    pub wide: bool,
    /// How many searches for side conditions this one is inside.
    pub asides: u8,
    /// How many sums, integrals and expectations have been entered.
    pub nesting: u8,
}

/// A fact with no connective or quantifier.
#[derive(Clone)]
pub(crate) struct Ground {
    pub statement: Term,
    pub normal: Term,
    pub row: Option<Row>,
    pub distance: Distance,
    /// Whether it only says what an atom is, and so asks for nothing.
    pub routine: bool,
}

#[derive(Clone)]
pub(crate) struct Clause {
    pub theorem: Theorem,
    pub literals: Vec<Term>,
    pub distance: Distance,
    /// The number of rows and the strength with which its literals were last tried.
    pub tried: (usize, u8),
    /// Whether the search may go through its cases.
    pub splits: bool,
    /// Whether what it comes to is routine.
    pub routine: bool,
}

impl Context {
    /// True the first time that it is asked with these arguments.
    pub fn first_time(&mut self, task: &'static str, key: &(impl Hash + ?Sized)) -> bool {
        self.done.insert(digest(task, key))
    }

    /// Whether `first_time` has been asked with these arguments.
    pub fn has_done(&self, task: &'static str, key: &(impl Hash + ?Sized)) -> bool {
        self.done.contains(&digest(task, key))
    }

    pub fn distance(&self, term: &Term) -> Distance {
        self.distances.get(term).copied().unwrap_or(FAR)
    }

    /// The atoms within a distance, nearest first.
    pub fn near(&self, limit: Distance, test: impl Fn(&Term) -> bool) -> Vec<(Term, Distance)> {
        let found = self.terms.iter().filter(|term| test(term)).map(|term| (term.clone(), self.distance(term)));
        let mut found: Vec<_> = found.filter(|(_, distance)| *distance <= limit).collect();
        found.sort_by_key(|(_, distance)| *distance);
        found
    }

    pub fn near_op(&self, limit: Distance, op: Op) -> Vec<(Term, Distance)> {
        self.near(limit, |term| term.args_of(op).is_some())
    }

    /// The rows of the denied goal.
    pub fn goals(&self) -> Vec<Row> {
        self.grounds.iter().filter(|ground| ground.distance == 0).filter_map(|ground| ground.row.clone()).collect()
    }

    /// Makes everything far again, for a search with a goal of its own.
    pub fn forget_goal(&mut self) {
        for ground in self.grounds.iter_mut().filter(|ground| ground.distance < FAR) {
            ground.distance = if ground.distance == 0 || ground.routine { REMOTE + 2 } else { FAR };
        }
        self.rewritten = 0;
        self.clauses.iter_mut().for_each(|clause| clause.distance = FAR);
        self.written.retain(|(term, _)| self.point.as_ref().is_some_and(|point| term.mentions(point)));
        (self.terms, self.distances, self.arguments, self.guides, self.point) = Default::default();
    }

    /// Grows whenever something is learned.
    pub fn size(&self) -> usize {
        self.known.len() + self.terms.len() + self.grounds.len()
    }
}

fn digest(task: &'static str, key: &(impl Hash + ?Sized)) -> u64 {
    let mut digest = Digest(0);
    (task, key).hash(&mut digest);
    digest.finish()
}

/// A hash that is the same at every word size.
struct Digest(u64);

impl Hasher for Digest {
    fn finish(&self) -> u64 {
        self.0
    }

    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|byte| self.write_u64((*byte).into()));
    }

    fn write_u64(&mut self, word: u64) {
        self.0 = (self.0.rotate_left(29) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    }

    fn write_usize(&mut self, length: usize) {
        self.write_u64(length as u64);
    }
}

fn nearer(list: &mut Vec<(Term, Distance)>, term: &Term, distance: Distance) {
    match list.iter_mut().find(|(found, _)| found == term) {
        Some((_, old)) => *old = distance.min(*old),
        None => list.push((term.clone(), distance)),
    }
}

/// Whether a normal term is one that facts can be about.
pub(crate) fn is_atom(term: &Term) -> bool {
    let plain = matches!(term.as_op(), Some((Op::Add | Op::Mul | Op::Tuple | Op::Pair | Op::Events, _)));
    term.depth() == 0
        && !plain
        && *term.sort() != Sort::Bool
        && !matches!(term.kind(), Kind::Number(_) | Kind::Lambda(..))
}

impl Prover<'_> {
    /// A copy to work in.
    pub fn branch(&self, context: &Context) -> Option<Context> {
        self.spend(10 + context.size() / 3)?;
        Some(context.clone())
    }

    pub fn assume(&self, context: &mut Context, p: &Term, distance: Distance) -> Option<()> {
        context.assumed.push(p.clone());
        self.give(context, &self.kernel.assume(p).ok()?, distance)
    }

    /// Learns a statement that the author wrote.
    pub fn give(&self, context: &mut Context, theorem: &Theorem, distance: Distance) -> Option<()> {
        context.given.push(theorem.clone());
        self.learn(context, theorem, distance)
    }

    pub fn learn(&self, context: &mut Context, theorem: &Theorem, distance: Distance) -> Option<()> {
        self.learn_as(context, theorem, distance, true)
    }

    /// As `learn`; `splits` says whether the search may go through the cases that it leaves.
    pub fn learn_as(&self, context: &mut Context, theorem: &Theorem, distance: Distance, splits: bool) -> Option<()> {
        use Op::*;
        let p = view(theorem.statement());
        let theorem = &self.restate(theorem, &p)?;
        let (op, args) = p.as_op().unwrap_or((Apply, &[]));
        if op == And {
            let mut parts = (0..args.len()).map(|index| self.kernel.conjunct(theorem, index).ok());
            return parts.try_for_each(|part| self.learn_as(context, &part?, distance, splits));
        }
        if matches!(op, Or | Implies)
            && let [only] = disjuncts(&p).as_slice()
        {
            return self.learn_as(context, &self.restate(theorem, only)?, distance, splits);
        }
        if matches!(op, Lipschitz | Convex | Differentiable | Continuous | Tends | Filtration) {
            return self.learn_property(context, theorem, distance);
        }
        let normal = self.normal(&p)?;
        if normal == Term::truth(false) {
            context.absurd = self.restate(theorem, &normal);
        }
        if normal == Term::truth(true) || context.absurd.is_some() {
            return Some(());
        }
        if context.known.contains_key(&normal) {
            return self.bring_near(context, &normal, distance);
        }
        context.known.insert(normal.clone(), theorem.clone());
        let mut row = None;
        match (op, args) {
            (Or | Implies, _) => {
                let literals = disjuncts(&p);
                context.clauses.push(Clause {
                    theorem: theorem.clone(),
                    literals,
                    distance,
                    tried: (0, 0),
                    splits,
                    routine: context.defining,
                });
                return Some(());
            }
            (Exists, [f]) => {
                self.activate(context, &self.normal(&f.under(Choose))?, distance);
                return self.learn_as(context, &self.kernel.choose(theorem).ok()?, distance, splits);
            }
            (Forall | AlmostSurely, _) => return self.learn_schemas(context, theorem, distance),
            (Le | Lt, _) => {
                let (relation, sides) = normal.as_op()?;
                let opposite =
                    (relation == Le).then(|| context.known.get(&self.normal(&sides[1].with(Le, &sides[0]))?));
                if let Some(opposite) = opposite.flatten() {
                    let both = self.kernel.conjoin(&[theorem.clone(), opposite.clone()]).ok()?;
                    self.learn(context, &self.restate(&both, &sides[1].with(Eq, &sides[0]))?, distance.max(1))?;
                }
                row = Some(Row::stated(relation, self.poly(&sides[1])?, Some(theorem.clone())));
            }
            (Eq, [a, b]) => {
                self.learn_rewrite(context, theorem);
                if a.sort().is_number() {
                    row = Some(Row::stated(Eq, self.poly(&(a - b))?, Some(theorem.clone())));
                } else if a.sort().as_function().is_some() {
                    self.learn_schemas(context, &self.restate(theorem, &expand(&p)?)?, distance)?;
                }
            }
            _ if is_regularity(&p) => return self.learn_schemas(context, theorem, distance),
            _ => {}
        }
        if row.is_none()
            && let Some(denial) = context.known.get(&self.normal(&!&p)?)
        {
            context.absurd = self.conclude(denial, theorem, &Term::truth(false));
        }
        self.learn_ground(context, Ground { statement: p, normal, row, distance, routine: context.defining })
    }

    /// Learns a row that no theorem states yet.
    pub fn learn_row(&self, context: &mut Context, row: Row, distance: Distance) -> Option<()> {
        let normal = self.write(&row.poly);
        if row.poly.0.is_empty() || !context.first_time("row", &[Term::int(0).with(row.relation, &normal)]) {
            return Some(());
        }
        self.learn_ground(context, Ground { statement: Term::int(0), normal, row: Some(row), distance, routine: true })
    }

    /// Learns `left = right` between polynomials that the normal form does not tell apart.
    pub fn learn_identity(&self, context: &mut Context, left: &Poly, right: &Poly, distance: Distance) -> Option<()> {
        self.learn_row(context, Row::stated(Op::Eq, left.minus(right), None), distance)
    }

    fn learn_ground(&self, context: &mut Context, ground: Ground) -> Option<()> {
        ground.row.iter().for_each(|row| context.system.push(row.clone()));
        context.grounds.push(Ground { distance: ground.distance.max(FAR), ..ground });
        self.place_ground(context, context.grounds.len() - 1, ground.distance)
    }

    /// Lowers the distance of a fact that is known already.
    fn bring_near(&self, context: &mut Context, normal: &Term, distance: Distance) -> Option<()> {
        for clause in context.clauses.iter_mut().filter(|clause| clause.distance > distance) {
            if self.normal(clause.theorem.statement())? == *normal {
                clause.distance = distance;
            }
        }
        let found = context.grounds.iter().position(|ground| ground.normal == *normal);
        found.map_or(Some(()), |index| self.place_ground(context, index, distance))
    }

    fn place_ground(&self, context: &mut Context, index: usize, distance: Distance) -> Option<()> {
        if distance < context.grounds[index].distance.min(FAR) {
            context.grounds[index].distance = distance;
            let Ground { statement, normal, .. } = context.grounds[index].clone();
            self.activate(context, &normal, distance);
            self.note_written(context, &statement, distance);
        }
        self.spend(1)
    }

    /// Puts the atoms of a normal term in play.
    pub fn activate(&self, context: &mut Context, normal: &Term, distance: Distance) {
        if distance >= FAR || is_atom(normal) && context.distance(normal) <= distance {
            return;
        }
        self.spend(1);
        if normal.args_of(Op::Choose).is_none() {
            normal.children().iter().for_each(|child| self.activate(context, child, distance));
        }
        if is_atom(normal) && context.distances.insert(normal.clone(), distance).is_none() {
            context.terms.push(normal.clone());
        }
        for (slot, argument) in slots(normal) {
            nearer(context.arguments.entry(slot).or_default(), &argument, distance);
        }
    }

    /// Puts the atoms of any term in play.
    pub fn mention(&self, context: &mut Context, term: &Term, distance: Distance) -> Option<()> {
        self.activate(context, &self.normal(term)?, distance);
        self.note_written(context, term, distance);
        Some(())
    }

    pub fn note_written(&self, context: &mut Context, term: &Term, distance: Distance) {
        use Op::*;
        walk(term, &mut |part| match part.as_op() {
            Some((
                Pow | Norm | Abs | Exp | Inner | MatMul | Sum | SumAll | Integral | Expect | Conditional | Variance
                | Probability,
                _,
            )) if part.depth() == 0 => {
                nearer(&mut context.written, part, distance);
            }
            _ => {}
        });
    }

    /// Brings near the facts that share an atom with near ones. Counters and the names of functions link less.
    pub fn spread(&self, context: &mut Context, limit: Distance) -> Option<()> {
        let link = |context: &Context, normal: &Term| {
            let mut least = FAR;
            walk(normal, &mut |part| {
                let weak = *part.sort() == Sort::Int && part.as_var().is_some()
                    || part.sort().as_function().is_some_and(|_| part.sort().index().is_none());
                if part.depth() == 0 && *part.sort() != Sort::Outcome {
                    least = least.min(context.distance(part) + 1 + Distance::from(weak));
                }
            });
            least
        };
        for index in 0..context.grounds.len() {
            if context.grounds[index].distance >= FAR {
                self.spend(context.grounds[index].normal.size() as usize / 4)?;
                let distance = link(context, &context.grounds[index].normal) + (context.grounds[index].distance - FAR);
                if distance <= limit {
                    self.place_ground(context, index, distance)?;
                }
            }
        }
        for index in 0..context.clauses.len() {
            if context.clauses[index].distance >= FAR {
                let distance = link(context, &self.normal(context.clauses[index].theorem.statement())?);
                context.clauses[index].distance = if distance <= limit { distance } else { FAR };
            }
        }
        Some(())
    }
}
