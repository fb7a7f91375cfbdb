//! The description of a lemma: what is to be checked, and what is to be shown.

use std::ops::RangeInclusive;

use proofmark_model::Space;
use proofmark_results::{Figure, Results, Slider};

use crate::bindings::Bindings;
use crate::{Drawing, Rational, Result, Run, Table, Trial, one_line};

type Maker<T> = Box<dyn Fn(&Run) -> Result<T> + Send + Sync>;
type Measure = Box<dyn Fn(&mut Trial) -> Result<()> + Send + Sync>;
type Reader = Box<dyn Fn(&str) -> Result<Lemma> + Send + Sync>;

/// All that one lemma crate adds to the book.
///
/// Each check names a claim of the book and gives its variables values, in the book's own LaTeX:
/// `$d := 2$, $\epsilon_l := 1/(l+1)$ and $h(x) := -x$`.
#[derive(Default)]
pub struct Lemma {
    name: String,
    cases: Vec<Case>,
    exhibits: Vec<Exhibit>,
    reader: Option<Reader>,
}

/// An instance or an experiment.
pub struct Case {
    pub lemma: String,
    pub claim: String,
    pub title: String,
    pub(crate) bindings: Bindings,
    pub(crate) kind: Kind,
    pub(crate) demand: Demand,
}

pub(crate) enum Kind {
    Instance,
    Experiment(Measure),
}

/// What a check must do beyond meeting its claim.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Demand {
    /// A reader's own example may be as plain as they like.
    Nothing,
    CatchTwin,
    AttainEquality,
}

/// A value, a table or a figure.
pub struct Exhibit {
    pub name: String,
    sliders: Vec<Slider>,
    content: Content,
}

enum Content {
    Value(Maker<String>),
    Table(Maker<Table>),
    Figure(Maker<Drawing>),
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
        self.case(claim, title, bindings, Kind::Instance, Demand::CatchTwin)
    }

    /// An [instance](Self::instance) that must also attain equality in one of the claim's inequalities.
    pub fn sharp_instance(self, claim: &str, title: &str, bindings: &str) -> Lemma {
        self.case(claim, title, bindings, Kind::Instance, Demand::AttainEquality)
    }

    /// Measures terms of the claim, and holds them to its steps. The bindings fix all but the simulated variables.
    pub fn experiment(
        self,
        claim: &str,
        title: &str,
        bindings: &str,
        measure: impl Fn(&mut Trial) -> Result<()> + Send + Sync + 'static,
    ) -> Lemma {
        self.case(claim, title, bindings, Kind::Experiment(Box::new(measure)), Demand::CatchTwin)
    }

    /// Checks the instance before it at each of these values of a variable that its hypotheses allow.
    pub fn sweep(mut self, name: &str, values: RangeInclusive<i64>) -> Lemma {
        self.last_bindings().sweeps.push((name.into(), values));
        self
    }

    /// Sets the instance before it on all paths of `depth` independent draws, given as values with their probabilities.
    /// Its bindings may then use draw `n` as `\xi_n`, which is known at time `n + 1`.
    pub fn on_tree(mut self, depth: usize, draw: &[(Rational, Rational)]) -> Lemma {
        self.last_bindings().space = Space::tree(depth, draw);
        self
    }

    /// [`on_tree`](Self::on_tree), with fair signs as the draws.
    pub fn on_signs(mut self, depth: usize) -> Lemma {
        self.last_bindings().space = Space::signs(depth);
        self
    }

    /// What `{{#value name}}` shows.
    pub fn value(self, name: &str, make: impl Fn(&Run) -> Result<String> + Send + Sync + 'static) -> Lemma {
        self.exhibit(name, Content::Value(Box::new(make)))
    }

    /// What `{{#table name}}` shows.
    pub fn table(self, name: &str, make: impl Fn(&Run) -> Result<Table> + Send + Sync + 'static) -> Lemma {
        self.exhibit(name, Content::Table(Box::new(make)))
    }

    /// What `{{#figure name}}` shows: a [`Plot`](crate::Plot) or a [`HeatMap`](crate::HeatMap).
    pub fn figure<D>(self, name: &str, draw: impl Fn(&Run) -> Result<D> + Send + Sync + 'static) -> Lemma
    where
        D: Into<Drawing>,
    {
        self.exhibit(name, Content::Figure(Box::new(move |run| draw(run).map(Into::into))))
    }

    /// Gives the figure before it a slider, which it reads with [`Run::slider`]. The label is LaTeX.
    pub fn slider(mut self, name: &str, label: &str, range: RangeInclusive<f64>, step: f64, default: f64) -> Lemma {
        let (min, max) = range.into_inner();
        let figure = self.exhibits.last_mut().expect("a slider follows its figure");
        figure.sliders.push(Slider { name: name.into(), label: label.into(), min, max, step, default });
        self
    }

    /// Serves `cargo xtask run NAME FILE`: turns the text of a reader's file into the checks, tables and figures for it.
    pub fn on_file(mut self, read: impl Fn(&str) -> Result<Lemma> + Send + Sync + 'static) -> Lemma {
        self.reader = Some(Box::new(read));
        self
    }

    pub fn takes_files(&self) -> bool {
        self.reader.is_some()
    }

    /// The lemma for the text of a reader's file.
    pub fn for_file(&self, text: &str) -> Result<Lemma> {
        let read = self.reader.as_ref().ok_or("this lemma takes no file")?;
        let mut lemma = read(text.trim_start_matches('\u{feff}'))?;
        lemma.cases.iter_mut().for_each(|case| case.demand = Demand::Nothing);
        Ok(lemma)
    }

    pub fn cases(&self) -> &[Case] {
        &self.cases
    }

    pub fn exhibits(&self) -> &[Exhibit] {
        &self.exhibits
    }

    pub fn sliders(&self, figure: &str) -> &[Slider] {
        self.find_figure(figure).map_or(&[], |(exhibit, _)| &exhibit.sliders)
    }

    /// Draws a figure with its sliders at these positions, in order. Those left out stay at their defaults.
    pub fn draw(&self, figure: &str, run: &Run, positions: &[f64]) -> Result<Figure> {
        let (exhibit, draw) = self.find_figure(figure).ok_or_else(|| format!("there is no figure `{figure}`"))?;
        exhibit.draw(draw, run, positions)
    }

    fn find_figure(&self, name: &str) -> Option<(&Exhibit, &Maker<Drawing>)> {
        self.exhibits.iter().find_map(|exhibit| match &exhibit.content {
            Content::Figure(draw) if exhibit.name == name => Some((exhibit, draw)),
            _ => None,
        })
    }

    fn case(mut self, claim: &str, title: &str, bindings: &str, kind: Kind, demand: Demand) -> Lemma {
        let (lemma, bindings) = (self.name.clone(), Bindings::new(bindings));
        self.cases.push(Case { lemma, claim: claim.into(), title: title.into(), bindings, kind, demand });
        self
    }

    fn last_bindings(&mut self) -> &mut Bindings {
        &mut self.cases.last_mut().expect("a sweep or a tree follows its instance").bindings
    }

    fn exhibit(mut self, name: &str, content: Content) -> Lemma {
        self.exhibits.push(Exhibit { name: name.into(), sliders: Vec::new(), content });
        self
    }
}

impl Exhibit {
    /// Results that hold this alone.
    pub fn make(&self, run: &Run) -> Result<Results> {
        let (name, mut made) = (self.name.clone(), Results::default());
        match &self.content {
            Content::Value(make) => made.values = [(name, one_line(&make(run)?))].into(),
            Content::Table(make) => {
                let table = make(run)?;
                made.tables = [(name, Table { caption: one_line(&table.caption), ..table })].into();
            }
            Content::Figure(draw) => {
                made.figures = [(name, self.draw(draw, run, &[])?)].into();
            }
        }
        Ok(made)
    }

    fn draw(&self, draw: &Maker<Drawing>, run: &Run, positions: &[f64]) -> Result<Figure> {
        let Figure { caption, svg, .. } = draw(&run.with_sliders(&self.sliders, positions))?.render()?;
        Ok(Figure { caption: one_line(&caption), svg, sliders: self.sliders.clone() })
    }
}
