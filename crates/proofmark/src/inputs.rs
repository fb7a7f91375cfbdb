//! Loads the files that a LaTeX or Quarto document brings in, and the document of which a file is a part.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use proofmark_read::Format;
use proofmark_read::formats::mathjax;

use crate::Source;
use crate::files::{PREAMBLE, folders_above, identity, read_as};

/// How many folders up a main file or a project's settings are looked for.
const REACH: usize = 3;

/// The settings in which MyST, Jupyter Book and Quarto list macros.
const SETTINGS: [&str; 3] = ["myst.yml", "_config.yml", "_quarto.yml"];

/// The sources with all that they bring in. A fragment of LaTeX also gets its main file, as background.
pub fn complete(asked: Vec<Source>) -> Vec<Source> {
    let mut set = Set::default();
    asked.into_iter().for_each(|source| _ = set.add(source));
    let (count, mut tried) = (set.sources.len(), HashSet::new());
    let is_fragment = |source: &Source| source.format.is_fragment(&source.text);
    let (fragments, mains): (Vec<usize>, Vec<usize>) = (0..count).partition(|at| is_fragment(&set.sources[*at]));
    mains.into_iter().for_each(|main| set.follow(main));
    for fragment in fragments {
        let path = PathBuf::from(&set.sources[fragment].name);
        for main in mains_near(&path).into_iter().filter(|_| !set.followed.contains(&fragment)).collect::<Vec<_>>() {
            if tried.insert(identity(&main)) && !set.followed.contains(&fragment) {
                set.try_main(&main, count);
            }
        }
        set.follow(fragment);
    }
    set.list_parts();
    for source in set.sources.iter_mut().filter(|source| source.format != Format::Markdown) {
        source.preamble = match source.format {
            Format::Tex if !is_fragment(source) => None,
            Format::Myst | Format::Quarto => source.preamble.take().or_else(|| settings(Path::new(&source.name))),
            _ => source.preamble.take(),
        };
    }
    set.sources
}

#[derive(Clone, Default)]
struct Set {
    sources: Vec<Source>,
    positions: HashMap<PathBuf, usize>,
    /// Those whose inputs have been loaded.
    followed: HashSet<usize>,
}

impl Set {
    fn add(&mut self, source: Source) -> usize {
        self.positions.insert(identity(Path::new(&source.name)), self.sources.len());
        self.sources.push(source);
        self.sources.len() - 1
    }

    fn load(&mut self, path: &Path, format: Format) -> Option<usize> {
        let known = self.positions.get(&identity(path)).copied();
        known.or_else(|| Some(self.add(Source { background: true, ..read_as(path, format).ok()? })))
    }

    /// Loads all that a main file brings in. A name counts from its folder, or else from that of the file that has it.
    fn follow(&mut self, main: usize) {
        let (mut pending, root) = (vec![main], PathBuf::from(&self.sources[main].name));
        while let Some(at) = pending.pop() {
            if !self.followed.insert(at) {
                continue;
            }
            let Source { name, text, format, .. } = &self.sources[at];
            let (own, format) = (PathBuf::from(name), *format);
            let project = folders_above(&root).into_iter().find(|folder| folder.join("_quarto.yml").is_file());
            for input in format.inputs(text) {
                let in_project = project.iter().filter_map(|folder| Some(folder.join(input.strip_prefix('/')?)));
                let beside = [&root, &own].map(|file| file.parent().unwrap_or(Path::new("")).join(&input));
                let found = in_project.chain(beside).find(|path| path.is_file());
                let Some(part) = found.and_then(|path| self.load(&path, format)) else { continue };
                if format == Format::Quarto && self.sources[part].format != Format::Tex {
                    self.sources[part].format = format;
                }
                let name = self.sources[part].name.clone();
                self.sources[at].inputs.insert(input, name);
                pending.push(part);
            }
        }
    }

    /// Keeps a main file if it brings in one of the first `asked` sources that no other has.
    fn try_main(&mut self, path: &Path, asked: usize) {
        let is_main = |source: Source| !source.format.is_fragment(&source.text);
        if !read_as(path, Format::Tex).is_ok_and(is_main) {
            return;
        }
        let mut with = self.clone();
        with.load(path, Format::Tex).into_iter().for_each(|main| with.follow(main));
        if with.followed.difference(&self.followed).any(|at| *at < asked) {
            *self = with;
        }
    }

    /// What a listed file brings in is listed too.
    fn list_parts(&mut self) {
        let mut pending: Vec<usize> = (0..self.sources.len()).filter(|at| !self.sources[*at].background).collect();
        while let Some(at) = pending.pop() {
            for name in self.sources[at].inputs.clone().into_values() {
                let part = self.positions.get(&identity(Path::new(&name))).copied();
                pending.extend(part.filter(|part| std::mem::take(&mut self.sources[*part].background)));
            }
        }
    }
}

/// The LaTeX files beside this one and in the folders just above it, the nearest first.
fn mains_near(file: &Path) -> Vec<PathBuf> {
    let in_folder = |folder: PathBuf| {
        let paths = fs::read_dir(&folder).into_iter().flatten().flatten().map(|entry| entry.path());
        let is_tex = |path: &PathBuf| path.extension().is_some_and(|it| it == "tex") && !path.ends_with(PREAMBLE);
        let short = |path: PathBuf| path.strip_prefix(".").map_or(path.clone(), Path::to_owned);
        let mut paths: Vec<PathBuf> = paths.filter(is_tex).filter(|path| path.is_file()).map(short).collect();
        paths.sort();
        paths
    };
    folders_above(file).into_iter().take(REACH).flat_map(in_folder).collect()
}

/// The macros of the project's settings, and of the pages of HTML that they name, as Quarto's do for MathJax.
fn settings(file: &Path) -> Option<Box<Source>> {
    let mut paths = folders_above(file).into_iter().take(REACH).flat_map(|folder| SETTINGS.map(|it| folder.join(it)));
    let path = paths.find(|path| path.is_file())?;
    let settings = read_as(&path, Format::Markdown).ok()?;
    let pages =
        settings.text.split([' ', '"', '\n', '\r']).filter(|word| word.ends_with(".html") && !word.starts_with('/'));
    let pages = pages.map(|page| path.with_file_name(page)).filter(|page| page.is_file());
    let pages = pages.filter_map(|page| read_as(&page, Format::Markdown).ok());
    let text = pages.chain([settings.clone()]).map(|source| mathjax::as_latex(&source.text)).collect();
    Some(Box::new(Source { text, ..settings }))
}
