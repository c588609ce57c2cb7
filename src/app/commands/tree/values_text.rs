//! Reads a tree of values, such as `((3,12,8),(2,4,6))` or `([1,2,6],([4,2,3],[6,1,2]))`.

use std::rc::Rc;

use crate::{game_tree::PositionError, text::excerpt};

const DEEPEST_NESTING: usize = 64;
/// Characters shown on each side of a slip.
const CONTEXT: usize = 40;

#[derive(Clone)]
pub enum Branch {
    /// One value, or a payoff for each player.
    Leaf(Rc<[i32]>),
    Fork(Rc<[Branch]>),
}

struct Reader {
    text: Vec<char>,
    place: usize,
    wants_tuples: bool,
    /// How many numbers the first leaf had.
    payoffs: Option<usize>,
}

/// Also returns how many numbers each leaf has.
pub fn read(text: &str, wants_tuples: bool) -> Result<(Branch, usize), PositionError> {
    let text: Vec<char> = text.trim().chars().collect();
    let mut reader = Reader { text, place: 0, wants_tuples, payoffs: None };
    let branch = reader.branch(0)?;
    match reader.peek() {
        None => Ok((branch, reader.payoffs.unwrap_or(1))),
        Some(_) => Err(reader.slip(reader.place, "the tree has already ended")),
    }
}

impl Reader {
    fn branch(&mut self, nesting: usize) -> Result<Branch, PositionError> {
        let (opening, start) = (self.peek(), self.place);
        if !matches!(opening, Some('(' | '[')) {
            let value = self.number()?;
            return self.leaf(vec![value], start);
        }
        if nesting == DEEPEST_NESTING {
            return Err(self.slip(start, &format!("it is deeper than {DEEPEST_NESTING} levels")));
        }
        let next_bracket = self.text[start + 1..].iter().find(|c| "()[]".contains(**c));
        let is_innermost = !matches!(next_bracket, Some('(' | '['));
        // Numbers in another kind of bracket than the outermost are a tuple of payoffs.
        if is_innermost && (self.wants_tuples || self.text[start] != self.text[0]) {
            let payoffs = self.list(Self::number)?;
            self.leaf(payoffs, start)
        } else {
            Ok(Branch::Fork(self.list(|reader| reader.branch(nesting + 1))?.into()))
        }
    }

    fn leaf(&mut self, numbers: Vec<i32>, start: usize) -> Result<Branch, PositionError> {
        let (count, first) = (numbers.len(), *self.payoffs.get_or_insert(numbers.len()));
        if self.wants_tuples && count == 1 {
            Err(self.slip(start, "max-n needs a payoff for each player, such as (1,2,6),"))
        } else if count != first {
            Err(self
                .slip(start, &format!("the leaves so far have {first} numbers each, but {count}")))
        } else {
            Ok(Branch::Leaf(numbers.into()))
        }
    }

    /// From an opening bracket to its closing one. In a text with no commas, spaces will do.
    fn list<T>(
        &mut self,
        mut item: impl FnMut(&mut Self) -> Result<T, PositionError>,
    ) -> Result<Vec<T>, PositionError> {
        let closing = if self.text[self.place] == '(' { ')' } else { ']' };
        let mut items = Vec::new();
        self.place += 1;
        loop {
            items.push(item(self)?);
            match self.peek() {
                Some(',') => self.place += 1,
                Some(next) if next == closing => break,
                None | Some(')' | ']') => {
                    return Err(self.slip(self.place, &format!("a {closing} is missing")));
                }
                Some(_) if self.text.contains(&',') => {
                    return Err(self.slip(self.place, &format!("a comma or {closing} is missing")));
                }
                Some(_) => {}
            }
        }
        self.place += 1;
        Ok(items)
    }

    fn number(&mut self) -> Result<i32, PositionError> {
        self.peek();
        let (start, rest) = (self.place, &self.text[self.place..]);
        let length =
            rest.iter().take_while(|c| !c.is_whitespace() && !"()[],".contains(**c)).count();
        // Books print a minus sign or a dash.
        let word = String::from_iter(&rest[..length]).replace(['−', '–'], "-");
        self.place += length;
        match word.parse() {
            Ok(value) if value != i32::MIN => Ok(value),
            _ if word.is_empty() => Err(self.slip(start, "a value is missing")),
            _ => Err(self.slip(start, &format!("a whole number within ±{} is needed", i32::MAX))),
        }
    }

    /// Passes over spaces.
    fn peek(&mut self) -> Option<char> {
        self.place += self.text[self.place..].iter().take_while(|c| c.is_whitespace()).count();
        self.text.get(self.place).copied()
    }

    fn slip(&self, place: usize, cause: &str) -> PositionError {
        let before = String::from_iter(&self.text[place.saturating_sub(CONTEXT)..place]);
        let after = String::from_iter(self.text[place..].iter().take(CONTEXT));
        let pointed = excerpt(&format!("{before}▶{after}"));
        PositionError(format!("bad tree: {cause} at character {}: {pointed}", place + 1))
    }
}
