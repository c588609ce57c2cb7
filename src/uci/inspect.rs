//! The commands beyond the protocol that look at the position. Their replies have Stockfish's form,
//! since scripts and wrappers wait for its last lines.

use std::error::Error;

use shakmaty::{File, Piece, Rank, Square};

use super::output::Output;
use crate::{
    Engine,
    chess::{Position, perft},
    eval::Explanation,
};

pub fn display(root: &Position, output: &Output) {
    let rule = format!(" {}+\n", "+---".repeat(8));
    let row = |rank: Rank| {
        let man = |file| root.board().piece_at(Square::from_coords(file, rank));
        let cells = File::ALL.map(|file| format!(" | {}", man(file).map_or(' ', Piece::char)));
        format!("{} | {rank}\n{rule}", cells.concat())
    };
    let rows: String = Rank::ALL.into_iter().rev().map(row).collect();
    let files = File::ALL.map(|file| format!("   {file}")).concat();
    let checkers: String = root.checkers().into_iter().map(|square| format!(" {square}")).collect();
    let (fen, key) = (root.fen(), root.key());
    output.send(format_args!(
        "{rule}{rows}{files}\n\nFen: {fen}\nKey: {key:016X}\nCheckers:{checkers}"
    ));
}

pub fn evaluate(engine: &Engine, output: &Output) {
    let position = &engine.root();
    output.send(Explanation { position, network: &engine.network });
    if position.in_check() {
        return output.send("\nFinal evaluation: none (in check)");
    }
    let score = engine.evaluate().for_white(position.turn());
    output.send(format_args!("\nFinal evaluation {} (white side)\n", score.in_pawns()));
}

pub fn divide(root: &Position, depth: u32, output: &Output) {
    let total = perft::divide::<Box<dyn Error>>(root, depth, perft::leaves, |mv, count| {
        output.send(format_args!("{}: {count}", root.uci(mv)));
        if output.is_closed() { Err("nobody is reading".into()) } else { Ok(()) }
    });
    match total {
        Ok(total) => output.send(format_args!("\nNodes searched: {total}\n")),
        Err(error) => output.refuse(error),
    }
}
