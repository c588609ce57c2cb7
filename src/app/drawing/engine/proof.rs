//! A mate from the prover, which works between the passes and leaves no trace but its line.

use super::visit::{node_at, reason};
use crate::{
    app::drawing::{
        Units,
        picture::{Node, Reason, Standing},
        tree::{Role, Tree},
    },
    chess::{Move, Position},
    search::{trace::Rule, value::mate_in},
};

/// Makes the `mate` the best line of the `root`, which stands at `start`. It is drawn as far as it
/// agrees with the `named` line.
pub fn add_proof(
    root: &mut Tree<Node>,
    start: &Position,
    mate: &[Move],
    named: &[String],
    units: Units,
) {
    root.children.iter_mut().for_each(unmark);
    let (mut tree, mut score) = (root, mate_in(mate.len()));
    settle(&mut tree.node, score, proven(), units);
    for (ply, (position, mv)) in start.along(mate).enumerate() {
        let (name, next) = (position.san(mv), position.after(mv));
        if named.get(ply).is_some_and(|named| *named != name) {
            return tree.hidden.extend((!tree.hidden.contains(&name)).then_some(name));
        }
        let standing = Some(Standing { best: units.name(score), window: None });
        let mut node = Node { mv: name, standing, is_preferred: true, ..node_at(&next) };
        let ending = if next.is_checkmate() { reason(Rule::Checkmate) } else { proven() };
        score = -score;
        settle(&mut node, score, ending, units);
        tree.children.push(Tree { role: Role::Line, ..Tree::new(node) });
        tree = tree.children.last_mut().expect("it has just been added");
    }
}

fn settle(node: &mut Node, score: i32, ending: Reason, units: Units) {
    (node.value, node.negated) = (units.name(score), Some(units.name(-score)));
    (node.ending, node.is_on_best_line) = (Some(ending), true);
}

fn unmark(tree: &mut Tree<Node>) {
    if std::mem::take(&mut tree.node.is_on_best_line) {
        tree.role = Role::Decisive;
        tree.children.iter_mut().for_each(unmark);
    }
}

fn proven() -> Reason {
    let sentence = "The mate prover has tried every defence, and one line of its proof is drawn.";
    Reason { name: "mate prover".to_owned(), sentence: sentence.to_owned() }
}
