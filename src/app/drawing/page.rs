//! The tree as a page that steps through the search. `pages/tree.js` does the stepping.

use serde::Serialize;

use super::{Picture, engine::Group, picture::Node, tree::Tree};
use crate::formats::html;

const MOST_BYTES: usize = 4_900_000;

#[derive(Serialize)]
struct Data<'a> {
    title: &'a str,
    captions: Vec<String>,
    summary: Vec<Group>,
    root: &'a Tree<Node>,
}

impl Picture {
    pub fn into_html(mut self) -> String {
        loop {
            let page = self.page();
            if page.len() <= MOST_BYTES {
                return page;
            }
            // A little more than in proportion, since the nodes that stay are the wordier ones.
            let share = 0.95 * MOST_BYTES as f64 / page.len() as f64;
            self.root.keep_nodes((self.root.size() as f64 * share) as usize);
            self.confined_to = Some("5 MB");
        }
    }

    fn page(&self) -> String {
        let (style, body) = (
            include_str!("../../../web/pages/tree.css"),
            include_str!("../../../web/pages/tree.html"),
        );
        let (title, root) = (&self.title, &self.root);
        let data = Data { title, captions: self.captions(), summary: self.summary.groups(), root };
        let script = include_str!("../../../web/pages/tree.js");
        html::start("Game tree", style, body) + &html::data(&data) + &html::end(&[script])
    }
}
