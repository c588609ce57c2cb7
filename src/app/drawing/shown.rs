//! What the commands need of a game to show it.

use std::fmt::{self, Display};

use serde::{Serialize, Serializer};
use shakmaty::{File, Piece, Rank, Square};

use crate::{
    Score,
    chess::Position,
    eval::Scale,
    game_tree::{Game, Ordered, chess::Forcing},
};

pub trait Shown: Game<Move: Display + Clone + PartialEq> + Clone {
    fn board(&self) -> Board;

    fn player_name(&self, player: usize) -> String;

    /// The player to move, as a level of the tree is labelled.
    fn level(&self) -> String {
        let name = self.player_name(self.player());
        if self.players() == 2 {
            format!("{} ({name})", ["Max", "Min"][self.player()])
        } else {
            name
        }
    }

    /// The move as a person would write it.
    fn name(&self, mv: &Self::Move) -> String {
        mv.to_string()
    }

    fn units(&self) -> Units {
        Units::Plain
    }

    /// The game that is played out here before a leaf is judged.
    fn forcing(&self) -> Option<Forcing> {
        None
    }

    /// Whether the game is won, with a utility that does not say how soon.
    fn is_timeless_win(&self) -> bool {
        false
    }
}

impl<G: Shown> Shown for Ordered<G> {
    fn board(&self) -> Board {
        self.0.board()
    }

    fn player_name(&self, player: usize) -> String {
        self.0.player_name(player)
    }

    fn level(&self) -> String {
        self.0.level()
    }

    fn name(&self, mv: &G::Move) -> String {
        self.0.name(mv)
    }

    fn forcing(&self) -> Option<Forcing> {
        self.0.forcing()
    }
}

#[derive(Clone, Default, Serialize)]
#[serde(untagged)]
pub enum Board {
    #[default]
    None,
    /// Rows from the top, with `.` for an empty cell.
    Marks(Vec<String>),
    Chess(#[serde(serialize_with = "for_page")] Box<Position>),
}

fn for_page<S: Serializer>(position: &Position, serializer: S) -> Result<S::Ok, S::Error> {
    crate::formats::html::board(position).serialize(serializer)
}

impl Board {
    pub fn rows(&self) -> Vec<String> {
        match self {
            Self::None => Vec::new(),
            Self::Marks(rows) => rows.clone(),
            Self::Chess(position) => {
                let letter = |square| position.board().piece_at(square).map_or('.', Piece::char);
                let row = |rank| File::ALL.map(|file| letter(Square::from_coords(file, rank)));
                Rank::ALL.into_iter().rev().map(row).map(String::from_iter).collect()
            }
        }
    }
}

/// As the command line takes it.
impl Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::None => f.write_str("root"),
            Self::Marks(rows) => f.write_str(&rows.join("/")),
            Self::Chess(position) => f.write_str(&position.fen()),
        }
    }
}

#[derive(Clone, Copy)]
pub enum Units {
    Plain,
    /// As all the other commands give chess scores.
    Pawns(Scale),
}

impl Units {
    pub fn score(self, value: i32) -> Option<Score> {
        match self {
            Self::Plain => None,
            Self::Pawns(scale) => Some(Score::new(value, scale)),
        }
    }

    pub fn name(self, value: i32) -> String {
        match self.score(value) {
            None => value.to_string(),
            // A mate in no moves has no sign to say whose it is.
            Some(Score::Mate(0)) => if value > 0 { "won" } else { "lost" }.to_owned(),
            Some(score) => score.in_pawns(),
        }
    }
}

/// What it takes to count a game's tree from its start.
pub trait Countable: Shown + Default {
    /// No game is longer than this many plies.
    const LONGEST_GAME: u32;

    /// Equal for the same position, by whichever moves it was reached.
    fn identity(&self) -> u64;

    /// The player who has won, if the game is over and not drawn.
    fn winner(&self) -> Option<usize>;
}
