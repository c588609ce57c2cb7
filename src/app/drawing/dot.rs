//! The tree for Graphviz.

use super::{
    Picture,
    picture::Node,
    svg_shapes::{BEST, CUT, colours},
    tree::Tree,
};

impl Picture {
    pub fn to_dot(&self) -> String {
        let caption = quoted([vec![self.title.clone()], self.footer()].concat());
        let mut lines = vec![
            format!("graph [label={caption}, labelloc=t, fontname=Helvetica, ordering=out];"),
            "node [shape=box, style=\"rounded,filled\", fontname=Courier];".to_owned(),
            "edge [arrowhead=none, fontname=Helvetica];".to_owned(),
        ];
        add_tree(&self.root, "n", &mut lines);
        format!("digraph tree {{\n  {}\n}}\n", lines.join("\n  "))
    }
}

fn add_tree(Tree { node, children, hidden, .. }: &Tree<Node>, id: &str, lines: &mut Vec<String>) {
    let mut label = vec![node.level.clone()];
    label.extend(if node.ending.is_some() { node.details() } else { node.board.rows() });
    label.push(node.value.clone());
    label.extend((!hidden.is_empty()).then(|| format!("+{} not drawn", hidden.len())));
    let (label, tint) = (quoted(label), colours(node.player).0);
    lines.push(format!("{id} [label={label}, fillcolor=\"{tint}\"{}];", emphasis(node)));
    lines.extend((!hidden.is_empty()).then(|| format!("{id} [tooltip={}];", quoted(hidden))));
    for (index, child) in children.iter().enumerate() {
        let (child_id, label) = (format!("{id}_{index}"), quoted([&child.node.mv]));
        add_tree(child, &child_id, lines);
        lines.push(format!("{id} -> {child_id} [label={label}{}];", emphasis(&child.node)));
    }
    for (index, cut) in node.cuts.iter().enumerate() {
        let style = format!("style=dashed, color=\"{CUT}\", fontcolor=\"{CUT}\"");
        let label = quoted(["cut off", &cut.summary(), &cut.reason.name]);
        lines.push(format!(
            "{id}_cut{index} [label={label}, tooltip={}, {style}];",
            quoted(&cut.moves)
        ));
        lines.push(format!("{id} -> {id}_cut{index} [{style}];"));
    }
}

fn emphasis(node: &Node) -> String {
    if node.is_on_best_line { format!(", color=\"{BEST}\", penwidth=3") } else { String::new() }
}

fn quoted(lines: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let escape = |line: &str| line.replace('\\', "\\\\").replace('"', "\\\"");
    let escaped: Vec<_> = lines.into_iter().map(|line| escape(line.as_ref())).collect();
    format!("\"{}\"", escaped.join("\\n"))
}
