//! The description of a lemma: what is to be checked, and what is to be shown.

use crate::{Drawing, Result, Run, Table, Trial};

pub(crate) type Maker<T> = Box<dyn Fn(&Run) -> Result<T> + Send + Sync>;
type Measure = Box<dyn Fn(&mut Trial) -> Result<()> + Send + Sync>;
type Reader = Box<dyn Fn(&str) -> Result<Lemma> + Send + Sync>;

/// All that one lemma crate adds to the book.
///
/// Each check names a claim of the book and gives its variables values, in the book's own LaTeX:
/// `$d := 2$, $\epsilon_l := 1/(l+1)$ and $h(x) := -x$`.
#[derive(Default)]
pub struct Lemma {
    pub(crate) name: String,
    pub(crate) cases: Vec<Case>,
    pub(crate) values: Vec<(String, Maker<String>)>,
    pub(crate) tables: Vec<(String, Maker<Table>)>,
    pub(crate) figures: Vec<(String, Maker<Drawing>)>,
    pub(crate) reader: Option<Reader>,
}

pub(crate) struct Case {
    pub claim: String,
    pub title: String,
    pub bindings: String,
    pub kind: Kind,
}

pub(crate) enum Kind {
    Instance { sharp: bool },
    Experiment(Measure),
}

impl Lemma {
    /// The lemma of the crate `lemma-NAME`.
    pub fn new(name: &str) -> Lemma {
        Lemma { name: name.into(), ..Lemma::default() }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// Checks the hypotheses and every step exactly on these values. A variable that a hypothesis determines, by a
    /// recursion say, needs no value.
    pub fn instance(self, claim: &str, title: &str, bindings: &str) -> Lemma {
        self.case(claim, title, bindings, Kind::Instance { sharp: false })
    }

    /// An [instance](Self::instance) that must also attain equality in one of the claim's inequalities.
    pub fn sharp_instance(self, claim: &str, title: &str, bindings: &str) -> Lemma {
        self.case(claim, title, bindings, Kind::Instance { sharp: true })
    }

    /// Measures terms of the claim, and holds them to its steps. The bindings fix all but the simulated variables.
    pub fn experiment(
        self,
        claim: &str,
        title: &str,
        bindings: &str,
        measure: impl Fn(&mut Trial) -> Result<()> + Send + Sync + 'static,
    ) -> Lemma {
        self.case(claim, title, bindings, Kind::Experiment(Box::new(measure)))
    }

    /// What `{{#value name}}` shows.
    pub fn value(mut self, name: &str, make: impl Fn(&Run) -> Result<String> + Send + Sync + 'static) -> Lemma {
        self.values.push((name.into(), Box::new(make)));
        self
    }

    /// What `{{#table name}}` shows.
    pub fn table(mut self, name: &str, make: impl Fn(&Run) -> Result<Table> + Send + Sync + 'static) -> Lemma {
        self.tables.push((name.into(), Box::new(make)));
        self
    }

    /// What `{{#figure name}}` shows: a [`Plot`](crate::Plot) or a [`HeatMap`](crate::HeatMap).
    pub fn figure<D: Into<Drawing>>(
        mut self,
        name: &str,
        draw: impl Fn(&Run) -> Result<D> + Send + Sync + 'static,
    ) -> Lemma {
        self.figures.push((name.into(), Box::new(move |run| draw(run).map(Into::into))));
        self
    }

    /// Serves `cargo xtask run NAME FILE`: turns the text of a reader's file into the checks, tables and figures for it.
    pub fn on_file(mut self, read: impl Fn(&str) -> Result<Lemma> + Send + Sync + 'static) -> Lemma {
        self.reader = Some(Box::new(read));
        self
    }

    /// The lemma for a reader's file, if this one takes files.
    pub fn for_file(&self, text: &str) -> Option<Result<Lemma>> {
        self.reader.as_ref().map(|read| read(text))
    }

    fn case(mut self, claim: &str, title: &str, bindings: &str, kind: Kind) -> Lemma {
        self.cases.push(Case { claim: claim.into(), title: title.into(), bindings: bindings.into(), kind });
        self
    }
}
