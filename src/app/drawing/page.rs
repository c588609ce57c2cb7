//! The tree as a page that steps through the search. `pages/tree.js` does the stepping.

use serde::Serialize;

use super::{Picture, engine::Group, picture::Node, tree::Tree};
use crate::formats::html;

const MOST_BYTES: usize = 4_900_000;
const MODULES: [&str; 6] = [
    include_str!("../../../web/pages/tree-steps.js"),
    include_str!("../../../web/pages/tree-story.js"),
    include_str!("../../../web/pages/tree-board.js"),
    include_str!("../../../web/pages/tree-outline.js"),
    include_str!("../../../web/pages/tree-find.js"),
    include_str!("../../../web/pages/tree.js"),
];

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Data<'a> {
    title: &'a str,
    best_line: &'a [String],
    captions: Vec<String>,
    summary: Vec<Group>,
    root: &'a Tree<Node>,
}

impl Picture {
    pub fn into_html(mut self) -> String {
        loop {
            let page = self.page();
            if page.len() <= MOST_BYTES || self.root.children.is_empty() {
                return page;
            }
            // A little more than in proportion, since the nodes that stay are the wordier ones.
            let share = 0.95 * MOST_BYTES as f64 / page.len() as f64;
            let count = (self.root.size() as f64 * share) as usize;
            self.root.keep_nodes(count, self.selection.whole_plies());
            self.confined_to = Some("5 MB");
        }
    }

    fn page(&self) -> String {
        let (style, body) = (
            include_str!("../../../web/pages/tree.css"),
            include_str!("../../../web/pages/tree.html"),
        );
        let (title, best_line, root) = (&self.title, &self.best_line, &self.root);
        let data = Data {
            title,
            best_line,
            captions: self.captions(),
            summary: self.summary.groups(),
            root,
        };
        html::start("Game tree", style, body) + &html::data(&data) + &html::end(&MODULES)
    }
}
