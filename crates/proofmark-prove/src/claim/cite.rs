//! Using earlier claims and lines: those that are cited, and those whose conclusion looks like the goal.

use proofmark_kernel::Theorem;
use proofmark_term::claim::Claim;
use proofmark_term::proof::{Binding, Citation};
use proofmark_term::{Name, Op, Sort, Term};

use crate::claim::matching::{Match, Matcher, OPEN};
use crate::claim::script::Scope;
use crate::effort::{QUICK, SHORT, Stage};
use crate::prover::{Prover, hint, plain};
use crate::report::reasons::tidy;
use crate::search::context::{Context, FAR};
use crate::shape::{any_part, conjuncts, is_regularity, walk};
use crate::{NearMiss, Problem};

/// How many earlier claims of the same file are looked at unasked.
const MEMORY: usize = 60;

/// A claim in variables and sorts of its own, to match against.
pub(crate) struct Pattern {
    /// Those of the claim, and then those of its steps.
    vars: Vec<Term>,
    declared: usize,
    hypotheses: Vec<Term>,
    /// Each step, whole and with its quantifiers opened one by one.
    conclusions: Vec<Term>,
}

impl Pattern {
    pub fn of(claim: &Claim) -> Pattern {
        let open = |name: &Name| (name.clone(), Sort::Index(format!("{OPEN}{name}").into()));
        let mut statement = claim.statement().substitute_sorts(&claim.index_sorts.iter().map(open).collect::<Vec<_>>());
        let mut vars: Vec<Term> = Vec::new();
        let mut enter = |f: &Term| {
            vars.push(Term::var(
                format!("{}{}{OPEN}{}", hint(f), crate::prover::FRESH, vars.len()),
                f.domain().clone(),
            ));
            f.at(&vars[vars.len() - 1])
        };
        let declared = claim.variables().count();
        for _ in 0..declared {
            statement = enter(&statement.children()[0]);
        }
        let (mut conclusions, mut waiting) = (Vec::new(), conjuncts(&statement.children()[1]));
        while let Some(p) = waiting.pop() {
            match p.as_op() {
                Some((Op::Forall | Op::AlmostSurely, [f])) => waiting.extend(conjuncts(&enter(f))),
                Some((Op::Implies, [_, q])) => waiting.extend(conjuncts(q)),
                _ => {}
            }
            conclusions.extend(p.args_of(Op::Implies).is_none().then_some(p));
        }
        Pattern { vars, declared, hypotheses: conjuncts(&statement.children()[0]), conclusions }
    }
}

/// A value as written, for a variable of the given sort: a random variable is a function of the outcome.
pub(crate) fn as_value(value: &Term, sort: &Sort) -> Option<Term> {
    let random = |sort: &Sort| sort.as_function().is_some_and(|(from, _)| *from == Sort::Outcome);
    Some(match sort.as_function() {
        Some((_, to)) if random(sort) && !random(value.sort()) => Term::lambda(&Term::outcome(), &as_value(value, to)?),
        Some(_) if *value == Term::int(0) && sort.is_linear() && !format!("{sort:?}").contains(OPEN) => {
            Term::zero(sort)
        }
        _ if random(value.sort()) && !random(sort) => value.at(&Term::outcome()),
        _ => value.clone(),
    })
}

fn name(var: &Term) -> &str {
    plain(var.as_var().expect("a variable"))
}

impl Prover<'_> {
    /// Learns what the citations give. One that cannot be used is reported, and the search goes on without it.
    pub fn cite_all(&self, scope: &Scope, context: &mut Context, citations: &[Citation], goal: &Term) {
        for citation in citations {
            self.share(3, || {
                self.cite(scope, context, citation, goal, 3).iter().try_for_each(|used| self.learn(context, used, 1))
            });
        }
    }

    /// The conclusion of a cited statement, for a line that applies it.
    pub fn apply(&self, scope: &Scope, context: &mut Context, citation: &Citation, goal: &Term) -> Option<Theorem> {
        let before = scope.report.gaps.borrow().len();
        let found = self.cite(scope, &mut self.branch(context)?, citation, goal, 1);
        if !found.is_empty() {
            scope.report.gaps.borrow_mut().truncate(before);
        }
        self.kernel.conjoin(&found).ok()
    }

    /// Up to `most` instances of a cited statement whose premises hold.
    fn cite(
        &self,
        scope: &Scope,
        context: &mut Context,
        citation: &Citation,
        goal: &Term,
        most: usize,
    ) -> Vec<Theorem> {
        let misuse = |span, message: String| scope.report.add(span, Problem::Misuse(message));
        if let Some(line) = scope.label(&citation.name) {
            return self.narrowed(scope, context, line, &citation.bindings);
        }
        let Some(index) = self.library.find(&citation.name, self.place) else {
            misuse(citation.span, format!("no earlier claim or line is called `{}`", citation.name));
            return Vec::new();
        };
        let pattern = self.library.entries[index].pattern();
        let mut start = Match::new(&pattern.vars);
        for binding in &citation.bindings {
            let places = (0..pattern.vars.len()).filter(|index| name(&pattern.vars[*index]) == &*binding.name);
            let bind = |index: usize| {
                let value = as_value(&binding.value, pattern.vars[index].sort());
                let zero = binding.value == Term::int(0) && !pattern.vars[index].sort().is_number();
                value.is_some_and(|value| start.bind(&pattern.vars, index, &scope.read(&value))) || zero
            };
            if !places.map(bind).fold(false, |any, bound| any | bound) {
                misuse(binding.span, format!("`{}` has no variable `{}` of this sort", citation.name, binding.name));
                return Vec::new();
            }
        }
        let (mut found, mut failure): (Vec<Theorem>, _) = (Vec::new(), None);
        for candidate in self.candidates(scope, context, pattern, &start, goal, true) {
            let stage = if found.is_empty() && failure.is_none() { 3 } else { 1 };
            match self.share(2, || self.use_lemma(context, index, &candidate, stage)) {
                Ok(theorem) => found.extend(self.narrowed(scope, context, &theorem, &citation.bindings)),
                Err(problem) => failure = failure.or(Some(problem)),
            }
            if found.len() >= most {
                break;
            }
        }
        if let Some(problem) = failure.filter(|_| found.is_empty()) {
            scope.report.add(citation.span, problem);
        }
        found
    }

    /// A statement with the bindings put in for its own "for all" variables. Its instances count as part of the goal.
    fn narrowed(&self, scope: &Scope, context: &mut Context, theorem: &Theorem, bindings: &[Binding]) -> Vec<Theorem> {
        let mut found = vec![theorem.clone()];
        for schema in self.schemas(theorem, 0).into_iter().flatten().filter(|schema| !schema.vars.is_empty()) {
            let given = |var: &Term| {
                let binding = bindings.iter().find(|binding| &*binding.name == name(var))?;
                Some(scope.read(&as_value(&binding.value, var.sort())?)).filter(|value| value.sort().fits(var.sort()))
            };
            if schema.vars.iter().any(|var| given(var).is_some()) {
                let outcome = |var: &Term| context.outcomes.last().filter(|_| *var.sort() == Sort::Outcome).cloned();
                let values: Vec<Term> =
                    schema.vars.iter().map(|var| given(var).or_else(|| outcome(var)).unwrap_or(var.clone())).collect();
                let close = |theorem: Theorem, var: &Term| match var.sort() {
                    Sort::Outcome => self.kernel.almost_surely(var, &theorem).ok(),
                    _ => self.kernel.generalize(var, &theorem).ok(),
                };
                let mut open = schema.vars.iter().rev().filter(|var| values.contains(var));
                found.extend(self.instance(&schema, &values).and_then(|instance| open.try_fold(instance, close)));
            } else if !is_regularity(&schema.conclusion) {
                context.schemas.push(schema.into());
            }
        }
        found
    }

    /// Learns the conclusions of earlier claims that look like the goal. Says whether there were any.
    pub fn find_lemmas(&self, scope: &Scope, context: &mut Context, goal: &Term) -> bool {
        let (entries, before) = (&self.library.entries[..self.place], context.size() + context.schemas.len());
        let own = entries
            .iter()
            .enumerate()
            .rev()
            .take(MEMORY)
            .filter(|(_, e)| e.group == self.library.entries[self.place].group);
        let built_in = entries.iter().enumerate().take_while(|(_, entry)| entry.group == 0);
        let mut tries: Vec<(usize, Match)> = Vec::new();
        for (index, entry) in own.chain(built_in).filter(|(_, entry)| entry.supports()) {
            let start = Match::new(&entry.pattern().vars);
            let found = self.share(8, || self.candidates(scope, context, entry.pattern(), &start, goal, false));
            tries.extend(found.into_iter().take(2).map(|candidate| (index, candidate)));
        }
        tries.sort_by_key(|(_, candidate)| candidate.misses);
        for (index, candidate) in tries.iter().take(12) {
            match self.share(6, || self.use_lemma(context, *index, candidate, QUICK)) {
                Ok(theorem) => _ = self.learn(context, &theorem, 1),
                Err(Problem::Premise { lemma, premise }) if candidate.misses == 0 && entries[*index].is_specific() => {
                    let similar = &mut self.log.borrow_mut().similar;
                    let is_new = similar.iter().all(|other| other.lemma != lemma);
                    similar.extend(is_new.then_some(NearMiss { lemma, premise }));
                }
                Err(_) => {}
            }
        }
        context.size() + context.schemas.len() > before
    }

    /// Ways to give the variables of a claim values, the likeliest first. What the goal leaves open is taken from
    /// the names in scope, or from what is known.
    fn candidates(
        &self,
        scope: &Scope,
        context: &Context,
        pattern: &Pattern,
        start: &Match,
        goal: &Term,
        cited: bool,
    ) -> Vec<Match> {
        let matcher = Matcher { prover: self, vars: &pattern.vars };
        let by_name = |start: &Match, test: &dyn Fn(&Term) -> bool| {
            let mut found = start.clone();
            for (index, var) in pattern.vars[..pattern.declared].iter().enumerate().filter(|(_, var)| test(var)) {
                let value = scope.named(name(var)).filter(|_| found.values[index].is_none());
                let value = value.and_then(|value| Some(scope.read_outcome(&as_value(&value, var.sort())?)));
                value
                    .filter(|value| !value.mentions(&Term::outcome()))
                    .map(|value| found.bind(&pattern.vars, index, &value));
            }
            found
        };
        let setting = by_name(start, &|var| !var.sort().is_euclidean() && !var.sort().is_finite());
        let mut found: Vec<Match> = Vec::new();
        for start in [&setting, start].into_iter().take(if setting == *start { 1 } else { 2 }) {
            for conclusion in &pattern.conclusions {
                let whole = matcher.extend(start, conclusion, goal);
                if whole.misses <= u32::from(cited) * 2 && whole.bound() > start.bound() {
                    found.push(whole);
                } else if matches!(conclusion.as_op(), Some((Op::Le | Op::Lt | Op::Ge | Op::Gt | Op::Eq, _))) {
                    found.extend(self.matches_inside(&matcher, start, conclusion, goal));
                }
            }
        }
        found.sort_by_key(|candidate| candidate.misses);
        found.truncate(4);
        if cited {
            let exact = found.iter().take_while(|candidate| candidate.misses == 0).count();
            found.insert(exact, by_name(start, &|_| true));
            // With the places at which functions are read left open, the claim is a schema.
            let placed = |var: &Term| {
                pattern.conclusions.iter().any(|p| any_part(p, &|t| t.spine().1.iter().any(|arg| arg.mentions(var))))
            };
            found.push(Match { misses: u32::MAX, ..by_name(start, &|var| !placed(var) || !var.sort().is_euclidean()) });
            found.push(start.clone());
        }
        let mut complete: Vec<Match> = Vec::new();
        for mut candidate in found {
            if candidate.misses != u32::MAX {
                let named = by_name(&candidate, &|_| true);
                let first = if cited && candidate != *start { &named } else { &candidate };
                candidate = by_name(&self.match_premises(context, &matcher, pattern, first.clone()), &|_| true);
            }
            let same = |other: &Match| other.values[..pattern.declared] == candidate.values[..pattern.declared];
            if !complete.iter().any(same) {
                complete.push(candidate);
            }
        }
        complete
    }

    /// Matches of one side of a relation against a part of the goal.
    fn matches_inside(&self, matcher: &Matcher, start: &Match, relation: &Term, goal: &Term) -> Vec<Match> {
        let mut found = Vec::new();
        let telling = |side: &&Term| {
            side.size() >= 4
                && any_part(side, &|part| {
                    !matches!(part.as_op(), None | Some((Op::Add | Op::Sub | Op::Mul | Op::Neg, _)))
                })
        };
        for side in relation.children().iter().filter(telling) {
            walk(goal, &mut |part| {
                if part.depth() == 0
                    && part.as_op().map(|(op, _)| op) == side.as_op().map(|(op, _)| op)
                    && found.len() < 3
                {
                    let inside = matcher.extend(start, side, part);
                    found.extend((inside.misses == 0).then_some(Match { misses: 3, ..inside }));
                }
            });
        }
        found
    }

    /// Gives the variables that are still open the values that make a premise one of the known statements.
    fn match_premises(&self, context: &Context, matcher: &Matcher, pattern: &Pattern, mut found: Match) -> Match {
        let mut premises: Vec<&Term> = pattern.hypotheses.iter().collect();
        premises.sort_by_key(|premise| std::cmp::Reverse(premise.size()));
        for premise in premises {
            let open = |index: usize| found.values[index].is_none() && premise.mentions(&pattern.vars[index]);
            if (0..pattern.declared).any(open) {
                let known = context.given.iter().rev().take(40).flat_map(|given| conjuncts(given.statement()));
                let best =
                    known.map(|known| matcher.extend(&found, premise, &known)).min_by_key(|attempt| attempt.misses);
                let tolerance = premise.size() / 12;
                if let Some(best) = best.filter(|best| best.misses <= found.misses + tolerance) {
                    found = Match { misses: found.misses, ..best };
                }
            }
        }
        found
    }

    /// The steps of an earlier claim at the given values, for all values of the variables that have none.
    fn use_lemma(&self, context: &mut Context, index: usize, found: &Match, stage: Stage) -> Result<Theorem, Problem> {
        let entry = &self.library.entries[index];
        let (lemma, pattern) = (entry.claim.name.clone(), entry.pattern());
        let unusable = || Problem::Misuse(format!("`{lemma}` is not proved, so it cannot be used"));
        let sorts: Vec<(Name, Sort)> =
            found.sorts.iter().map(|(name, sort)| (name[1..].into(), sort.clone())).collect();
        let (mut statement, mut values, mut open) =
            (entry.statement().substitute_sorts(&sorts), Vec::new(), Vec::new());
        for (var, value) in pattern.vars.iter().zip(&found.values).take(pattern.declared) {
            let f = statement.children()[0].clone();
            let value = match value {
                Some(value) if value.sort().fits(f.domain()) => value.clone(),
                None if f.domain().is_euclidean() || f.domain().is_finite() => {
                    open.push(self.fresh_for(&f));
                    open[open.len() - 1].clone()
                }
                _ => return Err(Problem::Misuse(format!("`{lemma}` needs a value for `{}`", name(var)))),
            };
            statement = f.at(&value);
            values.push(value);
        }
        let (mut premises, mut guards) = (Vec::new(), Vec::new());
        for premise in statement.children()[0].children() {
            let proof = if open.iter().any(|var| premise.mentions(var)) {
                guards.push(premise.clone());
                self.kernel.assume(premise).ok()
            } else {
                self.share(2, || self.prove_premise(context, premise, stage))
            };
            premises.push(proof.ok_or_else(|| Problem::Premise { lemma: lemma.clone(), premise: tidy(premise) })?);
        }
        let conclude = || {
            let general = self.lemma(index, &sorts)?;
            let instance =
                values.iter().try_fold(general, |theorem, value| self.kernel.specialize(&theorem, value).ok())?;
            let steps = self.kernel.detach(&instance, &self.kernel.conjoin(&premises).ok()?).ok()?;
            let guarded =
                guards.iter().rev().try_fold(steps, |theorem, guard| self.kernel.discharge(guard, &theorem).ok())?;
            open.iter().rev().try_fold(guarded, |theorem, var| self.kernel.generalize(var, &theorem).ok())
        };
        conclude().ok_or_else(unusable)
    }

    fn prove_premise(&self, context: &mut Context, premise: &Term, stage: Stage) -> Option<Theorem> {
        let proof = self.introduce(context, premise, &|context, goal| {
            self.share(2, || self.evident(context, goal, 0)).or_else(|| {
                let mut inner = self.branch(context)?;
                self.match_goal(&mut inner, goal);
                self.finish_goal(&mut inner, goal, stage)
            })
        })?;
        context.known.entry(self.normal(premise)?).or_insert_with(|| proof.clone());
        Some(proof)
    }

    /// Learns the instances of schemas whose conclusion is written like the goal.
    pub fn match_goal(&self, context: &mut Context, goal: &Term) -> Option<()> {
        for schema in context.schemas.clone().iter().filter(|schema| !is_regularity(&schema.conclusion)) {
            let existential = schema.conclusion.args_of(Op::Exists).is_some();
            let blind = schema.vars.iter().any(|var| !schema.patterns.iter().any(|(_, pattern)| pattern.mentions(var)));
            if existential != goal.args_of(Op::Exists).is_some() {
                continue;
            }
            // Any other schema is instantiated by its terms, unless the goal is exactly an instance of it.
            let tolerance = match blind || existential || schema.distance < FAR {
                true => 1 + u32::from(existential) + schema.conclusion.size() / 16,
                false => 0,
            };
            let found = Matcher { prover: self, vars: &schema.vars }.extend(
                &Match::new(&schema.vars),
                &schema.conclusion,
                goal,
            );
            let outcome = |var: &Term| context.outcomes.last().filter(|_| *var.sort() == Sort::Outcome).cloned();
            let values = schema.vars.iter().zip(found.values).map(|(var, value)| value.or_else(|| outcome(var)));
            if found.misses <= tolerance
                && let Some(instance) =
                    values.collect::<Option<Vec<_>>>().and_then(|values| self.instance(schema, &values))
            {
                let mut conclusion = instance.clone();
                for _ in schema.guards.iter().filter(|_| existential) {
                    conclusion = self.share(4, || self.detach(context, &conclusion, SHORT)).unwrap_or(conclusion);
                }
                self.learn(context, &conclusion, 1)?;
            }
        }
        Some(())
    }
}
