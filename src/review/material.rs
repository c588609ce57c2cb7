//! The men that a side wins along a line, and what players call them.

use shakmaty::{ByRole, Color, Role};

use crate::chess::{Move, Position};

const PAWNS_WORTH: ByRole<i32> =
    ByRole { pawn: 1, knight: 3, bishop: 3, rook: 5, queen: 9, king: 0 };

/// A pawn that goes later may be a gift, and a piece that does may be a sacrifice that the line's end hides.
const MOST_PLIES_FOR_PAWNS: usize = 5;
const MOST_PLIES_FOR_PIECES: usize = 8;

/// How many more men of each role a side has won than it has lost.
#[derive(Clone, Copy)]
pub struct Haul {
    men: ByRole<i32>,
    /// Whether the side has one more queen than it began with.
    pub has_queened: bool,
}

impl Haul {
    pub fn between(start: &Position, end: &Position, side: Color) -> Self {
        let count =
            |at: &Position, role: Role, side| at.board().by_piece(role.of(side)).count() as i32;
        let change = |role, side| count(end, role, side) - count(start, role, side);
        let mut men = ByRole::new_with(|role| change(role, side) - change(role, !side));
        // A knight for a bishop is an even trade.
        let traded = men.knight.clamp(-men.bishop.max(0), -men.bishop.min(0));
        (men.knight, men.bishop) = (men.knight - traded, men.bishop + traded);
        Self { men, has_queened: men.queen > 0 && change(Role::Queen, side) > 0 }
    }

    /// Once the line is over, and the captures that it leaves hanging have been made.
    pub fn in_the_end(start: &Position, line: &[Move], side: Color) -> Self {
        Self::settled(start, &start.after_line(line), side)
    }

    /// A capture is declined if more would be lost elsewhere in reply.
    fn settled(start: &Position, at: &Position, side: Color) -> Self {
        let for_mover = |haul: &Self| if at.turn() == side { haul.worth() } else { -haul.worth() };
        let declined = Self::between(start, at, side);
        let taken = winning_capture(at).map(|mv| Self::settled(start, &at.after(mv), side));
        taken.filter(|taken| for_mover(taken) > for_mover(&declined)).unwrap_or(declined)
    }

    /// What a line shows `side` to win for good. Only its quiet positions count, since material
    /// swings in an exchange. An early one is preferred, since a line's late moves are seldom forced.
    pub fn proved(start: &Position, line: &[Move], side: Color) -> Option<Self> {
        let hauls: Vec<(usize, Self)> = quiet_positions(start, line)
            .map(|(ply, at)| (ply, Self::between(start, &at, side)))
            .collect();
        let (shown, at_last) =
            (hauls.last()?.1.worth(), Self::in_the_end(start, line, side).worth());
        let is_proved = |&(index, &(ply, haul)): &(usize, &(usize, Self))| {
            // A piece stays lost if a pawn comes back for it.
            let (worth, is_piece) = (haul.worth(), haul.has_a_piece());
            let least = hauls[index..].iter().map(|(_, it)| it.worth()).fold(at_last, i32::min);
            let is_kept = least > 0 && least >= worth - i32::from(is_piece);
            let most_plies = if is_piece { MOST_PLIES_FOR_PIECES } else { MOST_PLIES_FOR_PAWNS };
            is_kept && 2 * worth >= shown && ply <= most_plies
        };
        hauls.iter().enumerate().find(is_proved).map(|(_, &(_, haul))| haul)
    }

    /// In pawns.
    pub fn worth(&self) -> i32 {
        self.men.zip(PAWNS_WORTH).into_iter().map(|(count, worth)| count * worth).sum()
    }

    pub fn includes(&self, role: Role) -> bool {
        self.men[role] > 0
    }

    pub fn has_a_piece(&self) -> bool {
        Role::ALL[1..].iter().any(|&role| self.includes(role))
    }

    /// `the knight`, `the exchange and a pawn`, or `the queen for a rook`.
    pub fn name(&self) -> String {
        let mut men = self.men;
        let is_exchange = men.rook == 1 && men.knight + men.bishop == -1;
        if is_exchange {
            (men.rook, men.knight, men.bishop) = (0, 0, 0);
        }
        let names = |sign: i32, article| {
            let name = move |role| name(role, sign * men[role], article);
            Role::ALL.into_iter().rev().filter_map(name)
        };
        let exchange = is_exchange.then(|| "the exchange".to_owned());
        let won: Vec<_> = exchange.into_iter().chain(names(1, "the")).collect();
        let given: Vec<_> = names(-1, "a").collect();
        match (won.len() + given.len(), given.len()) {
            (4.., _) => "material".to_owned(),
            (_, 0) => won.join(" and "),
            _ => format!("{} for {}", won.join(" and "), given.join(" and ")),
        }
    }
}

/// Where nobody is in check and no capture or check comes next, each with the plies that lead to it.
fn quiet_positions(start: &Position, line: &[Move]) -> impl Iterator<Item = (usize, Position)> {
    let is_calm = |(at, mv): &(Position, Move)| !at.is_noisy(*mv) && !at.after(*mv).in_check();
    let inner = start.along(line).enumerate().filter(move |(_, step)| is_calm(step));
    let end = Some(start.after_line(line)).filter(|end| winning_capture(end).is_none());
    let all = inner.map(|(ply, (at, _))| (ply, at)).chain(end.map(|end| (line.len(), end)));
    all.filter(|(_, at)| !at.in_check())
}

fn winning_capture(position: &Position) -> Option<Move> {
    let wins = |&mv: &Move| position.is_noisy(mv) && position.exchange_reaches(mv, 1);
    position.legal_moves().into_iter().filter(wins).max_by_key(|&mv| position.gain(mv))
}

fn name(role: Role, count: i32, article: &str) -> Option<String> {
    let noun = ["pawn", "knight", "bishop", "rook", "queen", "king"][role as usize - 1];
    match count {
        ..=0 => None,
        1 => Some(format!("{} {noun}", if role == Role::Pawn { "a" } else { article })),
        2 => Some(format!("two {noun}s")),
        3 => Some(format!("three {noun}s")),
        _ => Some(format!("{count} {noun}s")),
    }
}
