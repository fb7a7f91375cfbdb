//! The sets that a parameter of a definition may range over, where the text gives it none.

use proofmark_term::{Op, Sort};

use super::binders::Purpose;
use super::clues::{Mention, later, mentions};
use super::letters::is_lowercase_vector;
use super::sets::Set;
use super::{Elaborator, Run};
use crate::Suggestion;
use crate::error::Result;
use crate::syntax::{Bracket, Kind};

impl Elaborator<'_> {
    /// Whether every index sort in this sort is in scope.
    pub(super) fn knows(&self, sort: &Sort) -> bool {
        match sort {
            Sort::Index(_) => self.names.indices.iter().any(|index| index.sort == *sort),
            Sort::Pair(a, b) | Sort::Function(a, b) => self.knows(a) && self.knows(b),
            _ => true,
        }
    }

    /// Whether this reading takes the `h` of `D_h` or the `t` of `z_t` for a real number. It may be one if the claim
    /// goes on to bound it, as in `h > 0`, by anything but the first value of a count.
    fn is_real_script(&mut self, name: Run) -> bool {
        let is_bounded = |it: Mention| {
            let (before, after) = (it.name.kind_before(), it.after.kind());
            let is_count = after == Kind::Relation(Op::Ge) && !it.after.from(1).text().starts_with('0');
            let is_alone = [before, after].iter().all(|kind| kind.orders() || kind.is_prose() || *kind == Kind::End);
            let is_in_interval = after == Kind::In && matches!(it.after.kind_at(1), Kind::Open(Bracket::Round));
            is_in_interval || (is_alone && (before.orders() || after.orders()) && !is_count)
        };
        let readings = [("an integer", 'N'), ("a real number", 'R')].map(|(noun, set)| {
            Suggestion::new(format!("it may be {noun}: add \"for all ${} \\in \\mathbb{{{set}}}$\"", name.text()), [])
        });
        ["h", "t"].contains(&name.text())
            && mentions(later(name), name.text()).any(is_bounded)
            && self.takes_second("real script", name, "nothing says whether this index is an integer", readings)
    }

    /// The sets that a parameter may range over, the likeliest first.
    pub(super) fn parameter_sets(
        &mut self,
        name: Run,
        script: bool,
        body: Run,
        wanted: Option<&Sort>,
    ) -> Result<Vec<Set>> {
        if let Some(sort) = wanted.filter(|sort| sort.is_number()) {
            return Ok(vec![Set::all(sort.clone())]);
        }
        if let Some(table) = self.table_in_use(name, body).filter(|_| wanted.is_none() && self.names.is_new(name)) {
            return Ok(vec![table]);
        }
        let found =
            self.evidence(name, &[body])?.filter(|found| wanted.is_some() || !script || found.sort.is_countable());
        let mut sets: Vec<Set> = found
            .into_iter()
            .map(|found| Set::Where(Set::all(found.sort).into(), found.domain.into_iter().collect()))
            .collect();
        sets.extend(wanted.filter(|sort| self.knows(sort)).cloned().map(Set::all));
        // A script counts if its letter does, or is a time. That of `f_\lambda` or `A_r` is a real parameter.
        let counts = name.text().starts_with(['h', 'i', 'j', 'k', 'l', 'm', 'n', 't', 'H', 'K', 'N', 'T']);
        if script && wanted.is_none() && (counts || name.is("\\ell")) && !(sets.is_empty() && self.is_real_script(name))
        {
            sets.push(Set::from_zero(Sort::Int, Op::Le));
        }
        let is_unsorted = !script && wanted.is_none() && sets.iter().all(|set| set.sort() == Sort::Real);
        if is_unsorted && self.counts(name, name, &[], Purpose::Quantifier) {
            sets.insert(0, Set::from_zero(Sort::Int, Op::Le));
        }
        let mut sorts: Vec<Sort> = self
            .names
            .sort_of(name)
            .filter(|sort| !super::is_sequence(sort) && wanted.is_none())
            .cloned()
            .into_iter()
            .collect();
        let finite = self.names.indices.iter().map(|index| index.sort.clone());
        let mut vectors = Vec::new();
        for symbol in &self.names.symbols {
            let mut sort = symbol.value.sort();
            while let Some((from, to)) = sort.as_function() {
                vectors.extend([sort, from].into_iter().filter(|sort| sort.index().is_some()).map(Sort::widen));
                sort = to;
            }
        }
        let measured = body
            .lexemes()
            .iter()
            .any(|lexeme| matches!(lexeme.kind, Kind::Open(Bracket::Norm | Bracket::Angle) | Kind::Transposed))
            || mentions(body, name.text()).any(|it| it.scripts.upper.is_some_and(|upper| upper.is("T")));
        // The `v` of `P v` is a vector that the matrix can take.
        let columns = mentions(body, name.text()).find_map(|it| {
            let matrix = self.names.sort_of(body.callout().from(it.name.start - 1).before(1))?;
            matrix.index()?.as_pair().map(|(_, columns)| Sort::vector(columns.clone()))
        });
        sorts.extend(columns.filter(|_| wanted.is_none() && is_lowercase_vector(name.text())));
        vectors.extend(self.names.indices.iter().filter(|it| it.dimension).map(|it| Sort::vector(it.sort.clone())));
        // A small letter is a vector before it is a matrix.
        let is_small = !name.text().starts_with(char::is_uppercase);
        vectors.sort_by_key(|sort| is_small && sort.index().is_some_and(|index| index.as_pair().is_some()));
        match wanted {
            Some(sort) if sort.is_finite() => sorts.extend(finite),
            Some(_) => sorts.extend(vectors),
            None if measured => sorts.extend(vectors.into_iter().chain([Sort::Real]).chain(finite)),
            None => sorts.extend([Sort::Real].into_iter().chain(vectors).chain(finite)),
        }
        for sort in sorts.into_iter().chain(wanted.cloned()) {
            if sets.len() < 6 && !sets.iter().any(|set| set.sort() == sort) {
                sets.push(Set::all(sort));
            }
        }
        Ok(sets)
    }
}
