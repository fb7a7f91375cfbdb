//! The dependency graph, as the kernel's theorems give it. This writes its nodes and edges; `graph.js` lays them out.

use std::collections::{BTreeSet, HashMap};

use proofmark::Use;
use proofmark_read::Entry;
use proofmark_term::claim::Callout;

use crate::contents::{By, Chapter};
use crate::grade::Grade;
use crate::html::escape;
use crate::prose::PageWriter;

type Node<'a> = (&'a Chapter<'a>, &'a Entry);

impl<'a> PageWriter<'a> {
    /// What one claim rests on, or with an empty name the whole book.
    pub fn graph(&self, name: &str) -> Result<String, String> {
        let contents = self.renderer.contents;
        let mut nodes: Vec<Node> = match name {
            "" => contents
                .claims()
                .filter(|(chapter, claim)| !chapter.built_in && claim.callout != Callout::Erratum)
                .collect(),
            _ => vec![contents.claim(name).ok_or_else(|| format!("there is no claim named `{name}`"))?],
        };
        let mut numbers: HashMap<&str, usize> =
            nodes.iter().zip(0..).map(|(node, number)| (&*node.1.name, number)).collect();
        let mut links = Vec::new();
        while let Some(&node) = nodes.get(links.len()) {
            let uses = self.uses(node).iter().filter_map(|used| contents.claim(&used.name)).map(|used| {
                let number = numbers.entry(&used.1.name).or_insert_with(|| {
                    nodes.push(used);
                    nodes.len() - 1
                });
                number.to_string()
            });
            links.push(self.node(node, &uses.collect::<Vec<_>>().join(" ")));
        }
        Ok(format!(
            r#"<div class="pm-graph">{}<div class="pm-layers"><div class="pm-layer">{}</div></div></div>"#,
            self.renderer.cache.keep(&self.controls(name, &nodes)),
            links.join(" "),
        ))
    }

    fn uses(&self, (chapter, claim): Node) -> &'a [Use] {
        self.renderer.report(chapter, claim).map_or(&[], |report| &report.uses)
    }

    /// `uses` has the positions of the nodes that this one uses.
    fn node(&self, (chapter, claim): Node, uses: &str) -> String {
        let grade = self.renderer.grade(chapter, claim);
        // The way to a cited theorem is not basic, so that it is always in sight.
        format!(
            r#"<a class="pm-node" href="{}" data-name="{name}" data-uses="{uses}" data-tone="{}"{}>{} {name}</a>"#,
            self.find(By::Name, &claim.name).map(|target| self.href(target)).unwrap_or_default(),
            grade.look().tone,
            match grade {
                Grade::Fact => r#" data-basic data-trusted="fact""#,
                Grade::Cited => r#" data-trusted="cited""#,
                Grade::Proved if chapter.built_in => " data-basic",
                _ => "",
            },
            grade.look().sign(),
            name = escape(&claim.name),
        )
    }

    /// The choice of what to show, and the key to the marks.
    fn controls(&self, chosen: &str, nodes: &[Node]) -> String {
        let names = nodes.iter().filter(|node| !self.uses(**node).is_empty() || node.1.name == chosen);
        let names: BTreeSet<&str> = names.map(|(_, claim)| &*claim.name).collect();
        let whole = chosen.is_empty().then(|| r#"<option value="">the whole book</option>"#.to_owned());
        let option =
            |name: &str| format!("<option{}>{}</option>", if name == chosen { " selected" } else { "" }, escape(name));
        let options: String = whole.into_iter().chain(names.into_iter().map(option)).collect();
        let grades: BTreeSet<Grade> =
            nodes.iter().map(|(chapter, claim)| self.renderer.grade(chapter, claim)).collect();
        let key: String = grades.into_iter().map(|grade| grade.look().badge()).collect();
        format!(
            r#"<form autocomplete="off" hidden><label>Show <select>{options}</select></label><label><input type="checkbox"> with the library's facts and lemmas</label></form><div class="pm-key">{key}</div><p class="pm-trusted" role="status"></p>"#
        )
    }
}
