//! The dependency graph, as the kernel's theorems give it. This writes its nodes and edges; `graph.js` lays them out.

use std::collections::{BTreeSet, HashMap};

use proofmark::{Kind, Report};

use crate::contents::By;
use crate::html::escape;
use crate::pen::Pen;

impl Pen<'_> {
    /// What one claim rests on, or with an empty name the whole book.
    pub fn graph(&self, name: &str) -> Result<String, String> {
        let placed = self
            .edition
            .contents
            .claims()
            .filter_map(|(chapter, claim)| Some((chapter, self.edition.report(chapter, claim)?)));
        let placed: Vec<_> = placed.collect();
        let reports: HashMap<&str, &Report> =
            placed.iter().map(|(_, report)| (report.claim.as_str(), *report)).collect();
        let roots = placed.iter().filter(|(chapter, report)| match name {
            "" => !chapter.built_in && report.kind != Kind::Erratum,
            _ => report.claim == name,
        });
        let mut nodes: Vec<&Report> = roots.map(|(_, report)| *report).collect();
        if nodes.is_empty() && self.edition.contents.claim(name).is_none() && !name.is_empty() {
            return Err(format!("there is no claim named `{name}`"));
        }

        let mut numbers: HashMap<&str, usize> =
            nodes.iter().enumerate().map(|(index, node)| (&*node.claim, index)).collect();
        let (mut links, mut standings, mut done) = (String::new(), BTreeSet::new(), 0);
        while let Some(&node) = nodes.get(done) {
            done += 1;
            let uses = node.uses.iter().filter_map(|used| reports.get(used.name.as_str())).map(|used| {
                let number = numbers.entry(&used.claim).or_insert_with(|| {
                    nodes.push(used);
                    nodes.len() - 1
                });
                number.to_string()
            });
            let uses = uses.collect::<Vec<_>>().join(" ");
            let standing = self.edition.standing(Some(node));
            standings.insert(standing);
            let target = self.find(By::Name, &node.claim);
            let basic = target.is_some_and(|target| self.edition.contents.chapters[target.chapter].built_in);
            links += &format!(
                r#"<a class="pm-node pm-ref" href="{}" data-name="{name}" data-uses="{uses}" data-tone="{}"{}>{} {name}</a> "#,
                target.map(|target| self.href(target)).unwrap_or_default(),
                standing.look().tone,
                if basic && node.kind != Kind::Cited && node.cites.is_empty() { " data-basic" } else { "" },
                standing.look().sign(),
                name = escape(&node.claim),
            );
        }

        let mut names: Vec<&str> =
            nodes.iter().filter(|node| !node.uses.is_empty() || node.claim == name).map(|node| &*node.claim).collect();
        names.sort_unstable();
        let whole = name.is_empty().then(|| r#"<option value="">the whole book</option>"#.to_owned());
        let option =
            |known: &str| format!("<option{}>{}</option>", if known == name { " selected" } else { "" }, escape(known));
        let options: String = whole.into_iter().chain(names.into_iter().map(option)).collect();
        let key: String = standings.into_iter().map(|standing| standing.look().badge()).collect();
        let form = format!(
            r#"<form hidden><label>Show <select>{options}</select></label><label><input type="checkbox"> with the library's facts and lemmas</label></form>"#
        );
        let controls = self.edition.press.keep(&format!(r#"{form}<div class="pm-key">{key}</div>"#));
        Ok(format!(
            r#"<div class="pm-graph">{controls}<div class="pm-layers"><div class="pm-layer">{links}</div></div></div>"#
        ))
    }
}
