//! The tree as an indented list.

use super::{Picture, picture::Node, tree::Tree};

impl Picture {
    pub fn to_text(&self) -> String {
        let mut lines =
            vec![self.title.clone(), "* marks the best line.".to_owned(), String::new()];
        lines.extend(tree_lines(&self.root));
        let captions = [self.captions(), self.nearest_omissions()].concat();
        if !captions.is_empty() {
            lines.push(format!("\n{}", captions.join("\n")));
        }
        format!("{}\n{}", lines.join("\n"), self.summary)
    }
}

fn tree_lines(Tree { node, children, hidden, .. }: &Tree<Node>) -> Vec<String> {
    let name = if node.mv.is_empty() { node.board.to_string() } else { node.mv.clone() };
    let star = if node.is_on_best_line { " *" } else { "" };
    let is_leaf = children.is_empty() && hidden.is_empty() && node.ending.is_none();
    let level = if is_leaf { "leaf" } else { &node.level };
    let mut parts = vec![format!("{name}{star}  {level}: {}", node.value)];
    parts.extend(node.details());
    parts.extend((!hidden.is_empty()).then(|| format!("(not drawn: {})", hidden.join(" "))));
    let mut lines = vec![parts.join("  ")];

    let mut branches: Vec<Vec<String>> = children.iter().map(tree_lines).collect();
    for cut in &node.cuts {
        branches.push(vec![format!("cut off by {}: {}", cut.reason.name, cut.moves.join(" "))]);
    }
    let count = branches.len();
    for (index, branch) in branches.into_iter().enumerate() {
        let (first, rest) =
            if index + 1 == count { ("└─ ", "   ") } else { ("├─ ", "│  ") };
        let prefixes = std::iter::once(first).chain(std::iter::repeat(rest));
        lines.extend(prefixes.zip(branch).map(|(prefix, line)| format!("{prefix}{line}")));
    }
    lines
}
