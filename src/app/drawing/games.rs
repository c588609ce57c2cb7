//! How the commands show and count the games that the library has.

use super::{Board, Countable, Shown, Units};
use crate::{
    eval::Evaluation,
    game_tree::chess::Choice,
    game_tree::{Chess, ChessMove, Game, InARow, chess::Forcing},
};

impl Shown for Chess {
    fn board(&self) -> Board {
        Board::Chess(Box::new(self.position.clone()))
    }

    fn player_name(&self, player: usize) -> String {
        ["White", "Black"][player].to_owned()
    }

    fn name(&self, mv: &ChessMove) -> String {
        self.position.san(mv.0)
    }

    fn units(&self) -> Units {
        Units::Pawns(Evaluation::Heuristic.scale(&self.position))
    }

    fn forcing(&self) -> Option<Forcing> {
        self.quiescent()
    }
}

impl Countable for Chess {
    /// Under the fifty-move rule: 126 pawn moves and captures at most, and 100 plies after each.
    const LONGEST_GAME: u32 = 12_700;

    fn identity(&self) -> u64 {
        self.position.key()
    }

    fn winner(&self) -> Option<usize> {
        self.position.is_checkmate().then(|| 1 - self.player())
    }
}

impl Shown for Forcing {
    fn board(&self) -> Board {
        self.chess.board()
    }

    fn player_name(&self, player: usize) -> String {
        self.chess.player_name(player)
    }

    fn name(&self, choice: &Choice) -> String {
        match choice {
            Choice::StandPat => choice.to_string(),
            Choice::Play(mv) => self.chess.name(mv),
        }
    }
}

impl<const SIDE: usize, const PLAYERS: usize> Shown for InARow<SIDE, PLAYERS> {
    fn board(&self) -> Board {
        let owner = |cell: usize| self.marks.iter().position(|marks| marks >> cell & 1 != 0);
        let mark = |cell| owner(cell).map_or('.', |player| Self::MARKS[player]);
        let row = |row| (row * SIDE..(row + 1) * SIDE).map(mark).collect();
        Board::Marks((0..SIDE).map(row).collect())
    }

    fn player_name(&self, player: usize) -> String {
        Self::MARKS[player].to_string()
    }

    fn is_timeless_win(&self) -> bool {
        self.is_won()
    }
}

impl<const SIDE: usize, const PLAYERS: usize> Countable for InARow<SIDE, PLAYERS> {
    const LONGEST_GAME: u32 = (SIDE * SIDE) as u32;

    fn identity(&self) -> u64 {
        self.marks.iter().fold(0, |all, &marks| all << 16 | u64::from(marks))
    }

    fn winner(&self) -> Option<usize> {
        self.is_won().then(|| self.last_player())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game_tree::TicTacToe;

    #[test]
    fn exactly_the_reachable_tic_tac_toe_boards_can_be_read() {
        let board = |code: u32| {
            let cell = |index| ['.', 'X', 'O'][(code / 3_u32.pow(index) % 3) as usize];
            [0, 3, 6].map(|first| (first..first + 3).map(cell).collect::<String>()).join("/")
        };
        let reads_back = |text: &String| {
            text.parse::<TicTacToe>().is_ok_and(|game| game.board().to_string() == *text)
        };
        assert_eq!((0..3_u32.pow(9)).map(board).filter(reads_back).count(), 5478);
    }
}
