//! The tree as an indented list.

use super::{Node, Picture};

impl Picture {
    pub fn to_text(&self) -> String {
        let mut lines =
            vec![self.title.clone(), "* marks the best line.".to_owned(), String::new()];
        lines.extend(node_lines(&self.root));
        lines.extend(self.omission.iter().map(|omission| format!("\n{omission}")));
        lines.join("\n") + "\n"
    }
}

fn node_lines(node: &Node) -> Vec<String> {
    let name = if node.mv.is_empty() { node.rows.join("/") } else { node.mv.clone() };
    let star = if node.is_on_best_line { " *" } else { "" };
    let is_leaf = node.children.is_empty() && node.hidden == 0;
    let level = if is_leaf { "leaf" } else { &node.level };
    let hidden =
        if node.hidden > 0 { format!("  ({} not drawn)", node.hidden) } else { String::new() };
    let mut lines = vec![format!("{name}{star}  {level}: {}{hidden}", node.value)];

    let mut branches: Vec<Vec<String>> = node.children.iter().map(node_lines).collect();
    branches.extend(
        node.cut.iter().map(|cut| vec![format!("cut off by {}: {}", cut.window, cut.summary())]),
    );
    let count = branches.len();
    for (index, branch) in branches.into_iter().enumerate() {
        let (first, rest) =
            if index + 1 == count { ("└─ ", "   ") } else { ("├─ ", "│  ") };
        let prefixes = std::iter::once(first).chain(std::iter::repeat(rest));
        lines.extend(prefixes.zip(branch).map(|(prefix, line)| format!("{prefix}{line}")));
    }
    lines
}
