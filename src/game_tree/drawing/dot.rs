//! The tree for Graphviz.

use super::{
    Node, Picture,
    svg::{BEST, CUT, PLAYER_TINTS},
};

impl Picture {
    pub fn to_dot(&self) -> String {
        let caption: Vec<&str> =
            [&self.title].into_iter().chain(&self.omission).map(String::as_str).collect();
        let mut lines = vec![
            format!(
                "graph [label={}, labelloc=t, fontname=Helvetica, ordering=out];",
                quoted(&caption)
            ),
            "node [shape=box, style=\"rounded,filled\", fontname=Courier];".to_owned(),
            "edge [arrowhead=none, fontname=Helvetica];".to_owned(),
        ];
        add_node(&self.root, "n", &mut lines);
        format!("digraph tree {{\n  {}\n}}\n", lines.join("\n  "))
    }
}

fn add_node(node: &Node, id: &str, lines: &mut Vec<String>) {
    let hidden = (node.hidden > 0).then(|| format!("+{} not drawn", node.hidden));
    let label = [&node.level].into_iter().chain(&node.rows).chain([&node.value]).chain(&hidden);
    let emphasis = |node: &Node| {
        if node.is_on_best_line { format!(", color=\"{BEST}\", penwidth=3") } else { String::new() }
    };
    let label = quoted(&label.map(String::as_str).collect::<Vec<_>>());
    lines.push(format!(
        "{id} [label={label}, fillcolor=\"{}\"{}];",
        PLAYER_TINTS[node.player],
        emphasis(node)
    ));
    for (index, child) in node.children.iter().enumerate() {
        let child_id = format!("{id}_{index}");
        add_node(child, &child_id, lines);
        lines.push(format!(
            "{id} -> {child_id} [label={}{}];",
            quoted(&[&child.mv]),
            emphasis(child)
        ));
    }
    if let Some(cut) = &node.cut {
        let style = format!("style=dashed, color=\"{CUT}\", fontcolor=\"{CUT}\"");
        lines.push(format!(
            "{id}_cut [label={}, {style}];",
            quoted(&["cut off", &cut.summary(), &cut.window])
        ));
        lines.push(format!("{id} -> {id}_cut [{style}];"));
    }
}

fn quoted(lines: &[&str]) -> String {
    let escaped = lines.iter().map(|line| line.replace('\\', "\\\\").replace('"', "\\\""));
    format!("\"{}\"", escaped.collect::<Vec<_>>().join("\\n"))
}
