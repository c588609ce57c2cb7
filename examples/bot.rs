//! A bot that plays a whole game on a clock, and thinks on its opponent's time too.
//!
//! `cargo run --release --example bot` plays it against the 1800 level, and prints the moves.

use std::{
    thread,
    time::{Duration, Instant},
};

use derakht::{
    Clock, Engine, Error, Handle, Limits, Report,
    shakmaty::{Chess, Color, KnownOutcome, Move},
};

struct Player {
    engine: Engine,
    clock: Clock,
}

impl Player {
    fn think(&mut self, moves: &[Move], handle: &Handle) -> Result<Report, Error> {
        self.engine.set_game(&Chess::new(), moves)?;
        Ok(self.engine.think(Limits::new().clock(self.clock)).handle(handle).play())
    }

    /// False if the flag has fallen.
    fn press_clock(&mut self, turn_began: Instant) -> bool {
        let left = self.clock.remaining.checked_sub(turn_began.elapsed());
        self.clock.remaining = left.unwrap_or_default() + self.clock.increment;
        if left.is_none() {
            println!("Out of time.");
        }
        left.is_some()
    }
}

/// The opponent's report, when it came, and the bot's answer to it if the bot guessed the move.
fn ponder(
    [bot, opponent]: [&mut Player; 2],
    moves: &[Move],
    guess: Option<Move>,
) -> Result<(Report, Instant, Option<Report>), Error> {
    let (handle, expected) = (Handle::pondering(), [moves, guess.as_slice()].concat());
    thread::scope(|scope| {
        let pondering = guess.map(|_| scope.spawn(|| bot.think(&expected, &handle)));
        let reply = opponent.think(moves, &Handle::new());
        let came = Instant::now();
        let is_hit = reply.as_ref().is_ok_and(|reply| reply.best_move() == guess);
        if is_hit {
            handle.ponder_hit()
        } else {
            handle.stop()
        }
        let answer = pondering.map(|thread| thread.join().expect("a search does not panic"));
        Ok((reply?, came, answer.transpose()?.filter(|_| is_hit)))
    })
}

fn play_game(clock: Clock, level: u32) -> Result<KnownOutcome, Error> {
    let mut bot = Player { engine: Engine::new()?, clock };
    let mut opponent = Player { engine: Engine::new()?, clock };
    opponent.engine.set_level(Some(level))?;
    let (mut referee, mut moves) = (Engine::new()?, Vec::new());
    let mut enter = |report: &Report, moves: &mut Vec<Move>| {
        let (mv, line) = (report.best_move().expect("the game is not over"), report.best());
        println!("{:<8} {} at depth {}", line.san()[0], line.score, line.depth);
        moves.push(mv);
        referee.make_move(mv).map(|()| referee.outcome())
    };

    let (mut turn_began, mut answer) = (Instant::now(), None);
    loop {
        let report = answer.map_or_else(|| bot.think(&moves, &Handle::new()), Ok)?;
        if !bot.press_clock(turn_began) {
            return Ok(KnownOutcome::Decisive { winner: Color::Black });
        }
        if let Some(outcome) = enter(&report, &mut moves)? {
            return Ok(outcome);
        }

        let (asked, reply) = (Instant::now(), report.ponder_move());
        let (reply, came, pondered) = ponder([&mut bot, &mut opponent], &moves, reply)?;
        if !opponent.press_clock(asked) {
            return Ok(KnownOutcome::Decisive { winner: Color::White });
        }
        if let Some(outcome) = enter(&reply, &mut moves)? {
            return Ok(outcome);
        }
        (turn_began, answer) = (came, pondered);
    }
}

fn main() -> Result<(), Error> {
    let clock = Clock::new(Duration::from_secs(5), Duration::from_millis(50));
    println!("{}", play_game(clock, 1800)?);
    Ok(())
}
