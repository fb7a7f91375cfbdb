//! Deriving a contradiction from a context: call up facts, add rows, and go through cases.

use proofmark_kernel::Theorem;
use proofmark_term::{Op, Sort, Term};

use crate::effort::{LONG, QUICK, SHORT, Stage, reach};
use crate::prover::Prover;
use crate::search::context::{Clause, Context, Distance, FAR};
use crate::shape::{disjuncts, is_regularity, view};

/// How many case splits may be nested at each stage.
const SPLITS: [u8; LONG as usize + 1] = [0, 3, 6, 8];

impl Prover<'_> {
    /// Tries each stage in the range.
    pub fn derive_contradiction(
        &self,
        context: &mut Context,
        stages: std::ops::RangeInclusive<Stage>,
    ) -> Option<Theorem> {
        let last = *stages.end();
        for stage in stages {
            let parts = if stage == last { 1 } else { 2 };
            let splits = SPLITS[usize::from(stage)];
            let found = self.share(parts, || self.contradiction_at(context, stage, splits, true));
            if found.is_some() {
                return found;
            }
        }
        None
    }

    fn contradiction_at(&self, context: &mut Context, stage: Stage, splits: u8, whole: bool) -> Option<Theorem> {
        if let Some(found) = self.closed(context) {
            return Some(found);
        }
        if stage >= QUICK {
            self.saturate(context, stage)?;
        }
        if whole && stage >= QUICK && !context.shallow && self.closed(context).is_none() {
            self.limited(self.kernel.fuel() / 3 * 2, || self.merge_goal(context, stage));
        }
        // An indicator in the goal is best taken case by case.
        let by_cases = splits > 0 && self.goal_has_open_indicator(context);
        let parts = if by_cases { 8 } else { 2 };
        if let Some(found) = self
            .closed(context)
            .or_else(|| self.share(parts, || self.arithmetic(context, stage.min(if by_cases { 1 } else { stage }))))
        {
            return Some(found);
        }
        if stage >= QUICK && !context.shallow {
            let before = context.size();
            let terms = context.terms.len();
            if (whole || stage >= SHORT) && !by_cases {
                self.share(2, || self.lift(context, stage));
            }
            if context.terms.len() > terms && self.closed(context).is_none() {
                self.share(3, || self.saturate(context, stage));
            }
            if context.size() > before
                && let Some(found) = self.closed(context).or_else(|| self.share(2, || self.arithmetic(context, stage)))
            {
                return Some(found);
            }
        }
        self.split(context, stage, splits.checked_sub(1)?)
    }

    fn goal_has_open_indicator(&self, context: &Context) -> bool {
        let open = |clause: &Clause| {
            clause.splits
                && clause.distance <= 1
                && clause
                    .literals
                    .iter()
                    .any(|p| p.children().first().is_some_and(|t| t.args_of(Op::Indicator).is_some()))
        };
        context.clauses.iter().any(open)
    }

    fn closed(&self, context: &mut Context) -> Option<Theorem> {
        context.absurd.clone().or_else(|| context.system.contradiction(self))
    }

    /// Calls up facts about near terms until nothing new comes, or the context is contradictory.
    pub fn saturate(&self, context: &mut Context, stage: Stage) -> Option<()> {
        for _ in 0..4 + stage {
            let before = context.size();
            self.spread(context, stage + 1)?;
            self.instantiate(context, stage, stage >= LONG && context.point.is_none())?;
            if context.size() > before {
                self.propagate(context, stage)?;
            }
            self.call_up(context, stage)?;
            self.propagate(context, stage)?;
            context.absurd = self.closed(context);
            if context.size() == before || context.absurd.is_some() {
                break;
            }
        }
        Some(())
    }

    /// A statement that follows at once: it is known, or it follows from the rows, or from the parts of a function.
    /// Strength 0 adds rows; higher ones multiply them too.
    pub fn evident(&self, context: &mut Context, p: &Term, strength: u8) -> Option<Theorem> {
        let normal = self.normal(p)?;
        if let Some(known) = context.known.get(&normal) {
            return self.restate(known, p);
        }
        let shown = view(p);
        let theorem = match (shown.as_op(), normal.as_op()) {
            _ if normal == Term::truth(true) => self.trivial(p)?,
            (_, Some((Op::Le | Op::Lt, _))) => {
                // The denial may be tightened between integers, which makes it easier to contradict.
                let denial = self.normal(&!&normal)?;
                let (denied, sides) = denial.as_op()?;
                let (relation, poly) =
                    (if denied == Op::Lt { Op::Le } else { Op::Lt }, self.poly(&sides[1])?.negated());
                let row = match strength {
                    1.. if strength > 1 || !poly.is_linear() => {
                        context.system.derived(self, relation, &poly, reach(strength - 1))
                    }
                    _ => context.system.implied(self, relation, &poly),
                }?;
                if row.relation == relation { row } else { row.weakened() }.theorem(self)?
            }
            (Some((Op::And, parts)), _) | (Some((Op::Eq, _)), Some((Op::And, parts))) => {
                let parts = parts.iter().map(|part| self.evident(context, part, strength));
                self.kernel.conjoin(&parts.collect::<Option<Vec<_>>>()?).ok()?
            }
            (Some((Op::Or | Op::Implies, _)), _) => {
                let holds = disjuncts(&shown).iter().find_map(|part| self.evident(context, part, strength))?;
                return self.weaken(&holds, p);
            }
            _ if is_regularity(&shown) => return self.share(3, || self.prove(context, p, QUICK)),
            _ => return None,
        };
        self.restate(&theorem, p)
    }

    /// A disjunction, from one of its parts.
    pub fn weaken(&self, part: &Theorem, disjunction: &Term) -> Option<Theorem> {
        let others = !disjunction;
        let denied = self.restate(&self.kernel.assume(&others).ok()?, &(!part.statement()).with(Op::And, &others))?;
        let falsehood = self.conclude(&self.kernel.conjunct(&denied, 0).ok()?, part, &Term::truth(false))?;
        self.by_contradiction(disjunction, &falsehood)
    }

    /// Strikes from each clause the cases that are evidently false, and learns what is left when one remains.
    fn propagate(&self, context: &mut Context, stage: Stage) -> Option<()> {
        let mut changed = true;
        while std::mem::take(&mut changed) && context.absurd.is_none() {
            for mut clause in std::mem::take(&mut context.clauses) {
                let strength = if clause.distance > stage + 1 {
                    0
                } else {
                    1 + u8::from(stage >= SHORT && clause.distance <= stage)
                };
                let now = (context.system.rows.len(), strength);
                let fresh = clause.tried.1 < strength;
                if clause.tried == now || self.kernel.fuel() == 0 {
                    context.clauses.push(clause);
                    continue;
                }
                // Products are tried once at each strength, and again only when the first case is not linear.
                let strength = if fresh { strength } else { strength.min(1) };
                clause.tried = now;
                // The wide search has many more clauses, of which few can be decided.
                let most = if context.wide && strength > 0 {
                    (self.kernel.fuel() / 24).clamp(8_000, 25_000)
                } else {
                    u64::MAX
                };
                match self.limited(most, || self.simplify(context, &mut clause, strength)) {
                    Some(true) => {}
                    Some(false) if clause.literals.len() <= 1 => {
                        changed = self.spend(1).is_some();
                        context.known.remove(&self.normal(clause.theorem.statement())?);
                        context.defining = clause.routine;
                        self.learn_as(context, &clause.theorem, clause.distance, clause.splits);
                        context.defining = false;
                    }
                    _ => context.clauses.push(clause),
                }
            }
        }
        self.spend(1)
    }

    /// Of the cases `t ≤ a` and `t ≤ b`, drops the first if `a ≤ b`.
    fn drop_smaller(&self, context: &mut Context, clause: &mut Clause, strength: u8) -> Option<()> {
        let bounds = clause.literals.iter().map(|literal| literal.args_of(Op::Le)).collect::<Option<Vec<_>>>()?;
        let pairs = (0..bounds.len()).flat_map(|a| (0..bounds.len()).map(move |b| (a, b)));
        let mut pairs = pairs.filter(|(a, b)| a != b && bounds[*a][0] == bounds[*b][0]);
        let (small, large, order) = pairs.find_map(|(a, b)| {
            Some((a, b, self.evident(context, &Term::int(0).with(Op::Le, &(&bounds[b][1] - &bounds[a][1])), strength)?))
        })?;
        let rest = [&clause.literals[..small], &clause.literals[small + 1..]].concat();
        let goal = Term::op(Op::Or, rest.clone());
        let case = |(index, literal): (usize, &Term)| {
            let mut holds = self.kernel.assume(literal).ok()?;
            if index == small {
                let gap = self.restate(&holds, &Term::int(0).with(Op::Le, &(&bounds[small][1] - &bounds[small][0])))?;
                holds = self.restate(&self.kernel.add(&[gap, order.clone()]).ok()?, &clause.literals[large])?;
            }
            Some((literal.clone(), self.weaken(&holds, &goal)?))
        };
        let cases = clause.literals.iter().enumerate().map(case).collect::<Option<Vec<_>>>()?;
        (clause.theorem, clause.literals) = (self.join_cases(&clause.theorem, &cases, &goal)?, rest);
        Some(())
    }

    /// Says whether the clause holds already.
    fn simplify(&self, context: &mut Context, clause: &mut Clause, strength: u8) -> Option<bool> {
        while self.drop_smaller(context, clause, strength).is_some() {}
        let mut index = 0;
        while index < clause.literals.len() && clause.literals.len() > 1 {
            let literal = clause.literals[index].clone();
            let last = index + 1 == clause.literals.len();
            if let Some(holds) = (!is_regularity(&literal)).then(|| self.evident(context, &literal, 0)).flatten() {
                // An equation is worth knowing as such.
                literal.args_of(Op::Eq).and_then(|_| self.learn(context, &holds, clause.distance.max(1)));
                return Some(true);
            }
            // The last case of an implication is what it concludes; that is seldom worth refuting.
            match self.evident(context, &!&literal, if last && !clause.splits { 0 } else { strength }) {
                Some(denial) => {
                    let rest = [&clause.literals[..index], &clause.literals[index + 1..]].concat();
                    clause.theorem = self.conclude(&clause.theorem, &denial, &Term::op(Op::Or, rest.clone()))?;
                    clause.literals = rest;
                }
                None if !clause.splits && !last => break,
                None => index += 1,
            }
        }
        Some(false)
    }

    /// Goes through the cases of the nearest clause that the linear relaxation does not meet.
    fn split(&self, context: &mut Context, stage: Stage, splits: u8) -> Option<Theorem> {
        let clause = self.next_split(context, stage)?;
        let mut theorem = clause.theorem.clone();
        for (index, literal) in clause.literals.iter().enumerate() {
            let last = index + 1 == clause.literals.len();
            let found = self.limited(self.kernel.fuel() / 4 * if last { 4 } else { 3 }, || {
                let mut branch = self.branch(context)?;
                self.assume(&mut branch, literal, clause.distance.min(1))?;
                self.propagate(&mut branch, stage)?;
                self.contradiction_at(&mut branch, stage, splits, clause.distance == 0)
            });
            let Some(falsehood) = found else {
                context.clauses.push(Clause { theorem, literals: clause.literals[index..].to_vec(), ..clause });
                return None;
            };
            if !falsehood.hypotheses().contains(literal) {
                return Some(falsehood);
            }
            let denial = self.restate(&self.kernel.discharge(literal, &falsehood).ok()?, &!literal)?;
            theorem = self.conclude(&theorem, &denial, &Term::op(Op::Or, &clause.literals[index + 1..]))?;
            self.learn(context, &denial, clause.distance.max(2))?;
        }
        Some(theorem)
    }

    fn next_split(&self, context: &mut Context, stage: Stage) -> Option<Clause> {
        context.system.contradiction(self);
        let met = |literal: &Term| {
            let normal = self.normal(literal)?;
            let parts = normal.args_of(Op::And).unwrap_or(std::slice::from_ref(&normal));
            let holds = |part: &Term| match part.as_op() {
                Some((op @ (Op::Le | Op::Lt), [_, side])) => {
                    let value = context.system.value(&self.poly(side)?)?;
                    Some(value.is_positive() || op == Op::Le && value.is_zero())
                }
                _ => None,
            };
            Some(parts.iter().all(|part| holds(part) == Some(true)))
        };
        let linear =
            context.grounds.iter().all(|g| g.distance >= FAR || g.row.as_ref().is_none_or(|row| row.poly.is_linear()));
        let mut best: Option<((Distance, usize), usize)> = None;
        for (index, clause) in context.clauses.iter().enumerate() {
            let allowed = clause.splits && clause.distance <= stage || stage >= LONG && clause.distance + 2 <= stage;
            if !allowed
                || clause.literals.iter().any(|literal| literal.args_of(Op::Not).is_some_and(|p| is_regularity(&p[0])))
            {
                continue;
            }
            let unmet = !clause.literals.iter().any(|literal| met(literal) == Some(true));
            // Asking whether an index is in range unrolls a recursion, and that can go on for ever.
            let on_index = context.wide && clause.literals[0].children().iter().all(|side| *side.sort() == Sort::Int);
            let late = 2 * Distance::from(!unmet) + 3 * Distance::from(!clause.splits) + 4 * Distance::from(on_index);
            let indicator = clause
                .literals
                .iter()
                .any(|p| p.children().first().is_some_and(|t| t.args_of(Op::Indicator).is_some()));
            let rank = (clause.distance + late, clause.literals.len() - usize::from(indicator));
            if (unmet || !linear || clause.distance == 0) && best.is_none_or(|(least, _)| rank < least) {
                best = Some((rank, index));
            }
        }
        match best {
            Some((_, index)) => Some(context.clauses.remove(index)),
            None if stage >= SHORT && !linear => self.sign_split(context),
            None => None,
        }
    }

    /// The two signs of an atom that is a factor in the goal and has no known sign.
    fn sign_split(&self, context: &mut Context) -> Option<Clause> {
        let rows = context.grounds.iter().filter(|ground| ground.distance == 0).filter_map(|ground| ground.row.clone());
        let mut atoms: Vec<_> = rows
            .flat_map(|row| row.poly.monos().filter(|m| m.degree() > 1).flat_map(|m| m.0.clone()).collect::<Vec<_>>())
            .collect();
        atoms.sort_by_key(|atom| (*self.term(*atom).sort() != Sort::Int, *atom));
        atoms.dedup();
        atoms.retain(|atom| context.system.sign(self, *atom).is_none());
        let positive = Term::int(0).with(Op::Lt, &self.term(*atoms.first().filter(|_| atoms.len() <= 3)?));
        self.either(&positive, 1)
    }

    /// The clause "`p` or not `p`".
    pub fn either(&self, p: &Term, distance: Distance) -> Option<Clause> {
        let theorem = self.kernel.discharge(p, &self.kernel.assume(p).ok()?).ok()?;
        Some(Clause {
            theorem,
            literals: vec![view(&!p), p.clone()],
            distance,
            tried: (0, 0),
            splits: true,
            routine: false,
        })
    }
}
