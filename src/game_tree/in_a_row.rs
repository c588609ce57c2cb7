//! Three in a row: tic-tac-toe, and its like for three players.

use std::{fmt, str::FromStr};

use super::{Game, PositionError};
use crate::text::excerpt;

/// More than any count of open lines.
const WIN: i32 = 100;

/// Players take turns to mark a cell of a square board, and the first with three in a row wins.
///
/// A position is written row by row from the top, such as `X.O/.X./...`. The players are `X`, `O`
/// and `Y`, in that order, so the marks show whose turn it is.
///
/// A win is worth 100, and costs the others as much between them. An unfinished position is judged
/// by its open lines: those that a player has begun and nobody else has touched.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct InARow<const SIDE: usize, const PLAYERS: usize> {
    /// For each player, a bit for each cell from the top left.
    pub(crate) marks: [u16; PLAYERS],
}

/// Three in a row for two players, on a 3 by 3 board.
pub type TicTacToe = InARow<3, 2>;

/// Three in a row for three players, on a 4 by 4 board.
pub type ThreePlayer = InARow<4, 3>;

/// A cell of the board. It is displayed like a chess square, with `a1` at the bottom left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cell {
    column: u8,
    /// From the bottom.
    row: u8,
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", char::from(b'a' + self.column), self.row + 1)
    }
}

impl<const SIDE: usize, const PLAYERS: usize> InARow<SIDE, PLAYERS> {
    pub(crate) const MARKS: [char; 3] = ['X', 'O', 'Y'];

    /// Every run of three cells, followed by zeros.
    const LINES: [u16; 24] = {
        let (mut lines, mut count, mut cell) = ([0; 24], 0, 0);
        while cell < SIDE * SIDE {
            let (right, down, left) =
                (cell % SIDE + 2 < SIDE, cell / SIDE + 2 < SIDE, cell % SIDE >= 2);
            let directions =
                [(right, 1), (down, SIDE), (down && right, SIDE + 1), (down && left, SIDE - 1)];
            let mut direction = 0;
            while direction < directions.len() {
                if let (true, step) = directions[direction] {
                    lines[count] = (1 | 1 << step | 1 << (2 * step)) << cell;
                    count += 1;
                }
                direction += 1;
            }
            cell += 1;
        }
        lines
    };

    fn lines() -> impl Iterator<Item = u16> {
        Self::LINES.into_iter().take(4 * (SIDE - 1) * (SIDE - 2))
    }

    fn taken(&self) -> u16 {
        self.marks.iter().fold(0, |all, marks| all | marks)
    }

    fn has_line(marks: u16) -> bool {
        Self::lines().any(|line| line & !marks == 0)
    }

    pub(crate) fn last_player(&self) -> usize {
        (self.player() + PLAYERS - 1) % PLAYERS
    }

    /// Only the last player to move can have a line.
    pub(crate) fn is_won(&self) -> bool {
        Self::has_line(self.marks[self.last_player()])
    }

    fn open_lines(&self, player: usize) -> i32 {
        let (own, others) = (self.marks[player], self.taken() & !self.marks[player]);
        Self::lines().filter(|line| line & own != 0 && line & others == 0).count() as i32
    }

    /// Why no game could reach these marks.
    fn impossibility(&self) -> Option<&'static str> {
        let (plies, last) = (self.taken().count_ones() as usize, self.last_player());
        let turns_taken = |player: usize| (plies + PLAYERS - 1 - player) / PLAYERS;
        if (0..PLAYERS)
            .any(|player| self.marks[player].count_ones() as usize != turns_taken(player))
        {
            return Some("the players have not taken turns, starting with X");
        }
        // Without one of the last player's marks, nobody may have won yet.
        let was_open_before = |cell: usize| !Self::has_line(self.marks[last] & !(1 << cell));
        let others_have_won = (0..PLAYERS).any(|p| p != last && Self::has_line(self.marks[p]));
        (others_have_won || !(0..SIDE * SIDE).any(was_open_before))
            .then_some("play went on after a win")
    }
}

/// The empty board.
impl<const SIDE: usize, const PLAYERS: usize> Default for InARow<SIDE, PLAYERS> {
    fn default() -> Self {
        const { assert!(matches!(SIDE, 3..=4) && matches!(PLAYERS, 2..=3), "no such board") };
        Self { marks: [0; PLAYERS] }
    }
}

impl<const SIDE: usize, const PLAYERS: usize> Game for InARow<SIDE, PLAYERS> {
    type Move = Cell;

    const PLAYERS: usize = PLAYERS;

    fn player(&self) -> usize {
        self.taken().count_ones() as usize % PLAYERS
    }

    fn moves(&self) -> Vec<Cell> {
        let closed = if self.is_won() { u16::MAX } else { self.taken() };
        let cell =
            |index| Cell { column: (index % SIDE) as u8, row: (SIDE - 1 - index / SIDE) as u8 };
        (0..SIDE * SIDE).filter(|index| closed >> index & 1 == 0).map(cell).collect()
    }

    fn play(&self, &Cell { column, row }: &Cell) -> Self {
        let mut next = *self;
        next.marks[self.player()] |=
            1 << ((SIDE - 1 - usize::from(row)) * SIDE + usize::from(column));
        next
    }

    fn utility(&self, player: usize) -> i32 {
        let others = PLAYERS as i32 - 1;
        if self.is_won() {
            return if player == self.last_player() { WIN } else { -WIN / others };
        }
        let theirs =
            (0..PLAYERS).filter(|&other| other != player).map(|other| self.open_lines(other));
        others * self.open_lines(player) - theirs.sum::<i32>()
    }
}

impl<const SIDE: usize, const PLAYERS: usize> FromStr for InARow<SIDE, PLAYERS> {
    type Err = PositionError;

    fn from_str(text: &str) -> Result<Self, PositionError> {
        let refuse =
            |cause: &str| PositionError(format!("bad position {}: {cause}", excerpt(text)));
        let rows: Vec<&str> = text.trim().split('/').map(str::trim).collect();
        if rows.len() != SIDE || rows.iter().any(|row| row.chars().count() != SIDE) {
            return Err(refuse(&format!(
                "it needs {SIDE} rows of {SIDE} cells, with / between the rows"
            )));
        }
        let mut game = Self::default();
        for (index, mark) in rows.concat().chars().enumerate().filter(|&(_, mark)| mark != '.') {
            let player =
                Self::MARKS[..PLAYERS].iter().position(|known| known.eq_ignore_ascii_case(&mark));
            let names = Self::MARKS.map(String::from)[..PLAYERS].join(", ");
            let unknown = || refuse(&format!("a cell must be {names} or a dot"));
            game.marks[player.ok_or_else(unknown)?] |= 1 << index;
        }
        game.impossibility().map_or(Ok(game), |cause| Err(refuse(cause)))
    }
}
