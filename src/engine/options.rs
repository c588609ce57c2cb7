//! The UCI options. A row of [`OPTIONS`] gives each one's name, range, default and effect.
//! `docs/contributing.md` lists the steps to a new one.

use std::{fmt, sync::Arc, time::Duration};

use super::{Engine, Error, ErrorKind, book::Book, level, paths};
use crate::{
    eval::{Evaluation, nnue::Network},
    search::{MAX_LINES, MAX_TABLEBASE_MEN, Tablebases, Threads},
    text::{and_more, decode, excerpt},
};

pub const MAX_THREADS: usize = if cfg!(target_family = "wasm") { 1 } else { 1024 };
/// The protocol's way to write an empty string.
const EMPTY: &str = "<empty>";

/// The values that the options have set.
pub struct Settings {
    pub hash_mebibytes: usize,
    pub lines: usize,
    pub move_overhead: Duration,
    pub limits_strength: bool,
    pub elo: i32,
    pub skill: i32,
    /// In centipawns.
    pub contempt: i32,
    pub uses_book: bool,
    pub is_analysing: bool,
    pub chess960: bool,
    pub shows_wdl: bool,
    pub probe_limit: usize,
}

pub const DEFAULTS: Settings = Settings {
    hash_mebibytes: 16,
    lines: 1,
    move_overhead: Duration::from_millis(10),
    limits_strength: false,
    elo: 1500,
    skill: level::FULL_SKILL,
    contempt: 0,
    uses_book: false,
    is_analysing: false,
    chess960: false,
    shows_wdl: false,
    probe_limit: MAX_TABLEBASE_MEN,
};

impl Settings {
    /// The rating to play at, unless that is full strength.
    pub fn level(&self) -> Option<i32> {
        self.limits_strength.then_some(self.elo).or(level::of_skill(self.skill))
    }
}

/// After a failure the engine is as it was, unless the error says otherwise.
type Applied = Result<(), Error>;

pub enum Kind {
    /// The default, the least and the greatest value.
    Spin([i32; 3], fn(&mut Engine, i32) -> Applied),
    /// With its default.
    Check(bool, fn(&mut Engine, bool)),
    /// The first choice is the default.
    Combo(&'static [&'static str], fn(&mut Engine, usize) -> Applied),
    /// Empty by default. It may have something to tell the user.
    Path(fn(&mut Engine, &[u8]) -> Result<Option<String>, Error>),
    Button(fn(&mut Engine)),
}

#[rustfmt::skip]
pub static OPTIONS: &[(&str, Kind)] = &[
    ("Hash", Kind::Spin([DEFAULTS.hash_mebibytes as i32, 1, 1 << 20], |e, n| e.set_hash(n as usize))),
    ("Clear Hash", Kind::Button(Engine::clear_hash)),
    ("Threads", Kind::Spin([1, 1, MAX_THREADS as i32], |e, n| e.set_threads(n as usize))),
    ("MultiPV", Kind::Spin([DEFAULTS.lines as i32, 1, MAX_LINES as i32], |e, n| keep(&mut e.settings.lines, n as usize))),
    ("Move Overhead", Kind::Spin([DEFAULTS.move_overhead.as_millis() as i32, 0, 60_000], Engine::set_overhead)),
    // Only tells the GUI that it may send `go ponder`.
    ("Ponder", Kind::Check(false, |_, _| {})),
    ("UCI_LimitStrength", Kind::Check(DEFAULTS.limits_strength, |e, on| e.settings.limits_strength = on)),
    ("UCI_Elo", Kind::Spin([DEFAULTS.elo, level::WEAKEST, level::STRONGEST], |e, n| keep(&mut e.settings.elo, n))),
    ("Skill Level", Kind::Spin([DEFAULTS.skill, 0, level::FULL_SKILL], |e, n| keep(&mut e.settings.skill, n))),
    ("Contempt", Kind::Spin([DEFAULTS.contempt, -100, 100], |e, n| keep(&mut e.settings.contempt, n))),
    ("OwnBook", Kind::Check(DEFAULTS.uses_book, |e, on| e.settings.uses_book = on)),
    ("BookFile", Kind::Path(Engine::set_book_file)),
    ("UCI_AnalyseMode", Kind::Check(DEFAULTS.is_analysing, |e, on| e.settings.is_analysing = on)),
    ("UCI_Chess960", Kind::Check(DEFAULTS.chess960, |e, on| e.settings.chess960 = on)),
    ("UCI_ShowWDL", Kind::Check(DEFAULTS.shows_wdl, |e, on| e.settings.shows_wdl = on)),
    ("SyzygyPath", Kind::Path(Engine::set_syzygy_path)),
    ("SyzygyProbeLimit", Kind::Spin([DEFAULTS.probe_limit as i32, 0, MAX_TABLEBASE_MEN as i32], Engine::set_probe_limit)),
    ("Evaluation", Kind::Combo(&["Network", "Heuristic"], Engine::choose_evaluation)),
    ("EvalFile", Kind::Path(Engine::set_eval_file)),
];

/// For a value that only has to be remembered.
fn keep<T>(setting: &mut T, value: T) -> Applied {
    *setting = value;
    Ok(())
}

/// What follows `option` in the reply to `uci`. A tuning build adds the search's parameters.
pub fn declarations() -> impl Iterator<Item = String> {
    let options = OPTIONS.iter().map(|(name, kind)| format!("name {name} type {kind}"));
    #[cfg(feature = "spsa")]
    let options = options.chain(crate::search::PARAMETERS.iter().map(|p| {
        format!("name {} type {}", p.name, Kind::Spin([p.default, p.min, p.max], |_, _| Ok(())))
    }));
    options
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Spin([default, min, max], _) => {
                write!(f, "spin default {default} min {min} max {max}")
            }
            Self::Check(default, _) => write!(f, "check default {default}"),
            Self::Combo(choices, _) => {
                write!(f, "combo default {} var {}", choices[0], choices.join(" var "))
            }
            Self::Path(_) => write!(f, "string default {EMPTY}"),
            Self::Button(_) => write!(f, "button"),
        }
    }
}

fn number(text: &str, min: i32, max: i32) -> Result<i32, Error> {
    let cause = format_args!("it must be a whole number from {min} to {max}");
    let number = text.parse().ok().filter(|number| (min..=max).contains(number));
    number.ok_or_else(|| Error::new(ErrorKind::OptionValue, cause))
}

fn choice(text: &str, choices: &[&str]) -> Result<usize, Error> {
    let refusal =
        || Error::new(ErrorKind::OptionValue, format!("it must be {}", choices.join(" or ")));
    choices.iter().position(|choice| choice.eq_ignore_ascii_case(text)).ok_or_else(refusal)
}

fn refused(name: &str, value: &[u8], cause: Error) -> Error {
    Error::new(cause.kind(), format!("{name} was not set to {}: {cause}", excerpt(&decode(value))))
}

impl Engine {
    /// As a GUI sends it: a path may be in any encoding. May return something to tell the user.
    pub(crate) fn set_option_bytes(
        &mut self,
        name: &str,
        value: &[u8],
    ) -> Result<Option<String>, Error> {
        let (text, is_named) = (&decode(value), |known: &str| known.eq_ignore_ascii_case(name));
        #[cfg(feature = "spsa")]
        if let Some(p) = crate::search::PARAMETERS.iter().find(|p| is_named(p.name)) {
            let number =
                number(text, p.min, p.max).map_err(|cause| refused(p.name, value, cause))?;
            p.value.store(number, std::sync::atomic::Ordering::Relaxed);
            return Ok(None);
        }
        let unknown = || {
            Error::new(ErrorKind::UnknownOption, format!("there is no option {}", excerpt(name)))
        };
        let (name, kind) = OPTIONS.iter().find(|(known, _)| is_named(known)).ok_or_else(unknown)?;
        let applied = match *kind {
            Kind::Spin([_, min, max], apply) => number(text, min, max).and_then(|n| apply(self, n)),
            Kind::Check(_, apply) => choice(text, &["true", "false"]).map(|i| apply(self, i == 0)),
            Kind::Combo(choices, apply) => choice(text, choices).and_then(|i| apply(self, i)),
            Kind::Path(apply) => return apply(self, if text == EMPTY { b"" } else { value }),
            Kind::Button(apply) => {
                apply(self);
                Ok(())
            }
        };
        applied.map(|()| None).map_err(|cause| refused(name, value, cause))
    }

    fn set_hash(&mut self, mebibytes: usize) -> Applied {
        if mebibytes != self.settings.hash_mebibytes {
            self.tt.resize(mebibytes)?;
        }
        keep(&mut self.settings.hash_mebibytes, mebibytes)
    }

    fn set_threads(&mut self, count: usize) -> Applied {
        if count != self.threads.count() {
            self.threads = Threads::new(count, &self.evaluation)?;
        }
        Ok(())
    }

    fn set_overhead(&mut self, milliseconds: i32) -> Applied {
        keep(&mut self.settings.move_overhead, Duration::from_millis(milliseconds as u64))
    }

    fn set_book_file(&mut self, path: &[u8]) -> Result<Option<String>, Error> {
        // Playing on from the previous book would hide that this one is broken.
        self.book = None;
        if !path.is_empty() {
            self.book = Some(Book::open(&paths::path(path)).map_err(|cause| {
                let cause = format!("{cause}; the engine will search instead");
                refused("BookFile", path, Error::new(ErrorKind::File, cause))
            })?);
        }
        Ok(None)
    }

    fn choose_evaluation(&mut self, choice: usize) -> Applied {
        self.set_evaluation(
            &[Evaluation::Network(self.network.clone()), Evaluation::Heuristic][choice],
        )
    }

    fn set_evaluation(&mut self, evaluation: &Evaluation) -> Applied {
        if *evaluation != self.evaluation {
            self.threads = Threads::new(self.threads.count(), evaluation)?;
            // The TT holds the old evaluation's values.
            self.clear_hash();
        }
        keep(&mut self.evaluation, evaluation.clone())
    }

    fn set_eval_file(&mut self, path: &[u8]) -> Result<Option<String>, Error> {
        if path != self.eval_file {
            self.load_network(path).map_err(|cause| refused("EvalFile", path, cause))?;
            self.eval_file = path.to_vec();
        }
        Ok(None)
    }

    fn load_network(&mut self, path: &[u8]) -> Applied {
        let unusable =
            |cause| Error::new(ErrorKind::File, format!("{cause}; the previous network stays"));
        let network = match path {
            [] => Network::embedded(),
            _ => Arc::new(Network::load(&paths::path(path)).map_err(unusable)?),
        };
        if self.evaluation != Evaluation::Heuristic {
            self.set_evaluation(&Evaluation::Network(network.clone()))?;
        }
        keep(&mut self.network, network)
    }

    fn set_probe_limit(&mut self, men: i32) -> Applied {
        self.tablebases.iter_mut().for_each(|tablebases| tablebases.limit(men as usize));
        keep(&mut self.settings.probe_limit, men as usize)
    }

    fn set_syzygy_path(&mut self, list: &[u8]) -> Result<Option<String>, Error> {
        if Some(list) == self.syzygy_path.as_deref() {
            return Ok(None);
        }
        let mut problems = Vec::new();
        let (tablebases, found) = Tablebases::open(&paths::folders(list), &mut problems);
        self.tablebases = tablebases;
        self.set_probe_limit(self.settings.probe_limit as i32)?;
        // A faulty list is not remembered, so that sending it again after a repair reloads it.
        let is_sound = problems.is_empty() && self.tablebases.iter().all(Tablebases::is_sound);
        self.syzygy_path = is_sound.then(|| list.to_vec());
        let news = format!("found {found} tablebase files");
        let [first, others @ ..] = &problems[..] else {
            return Ok((!list.is_empty()).then_some(news));
        };
        let others = and_more(others.len());
        Err(Error::new(
            ErrorKind::File,
            format!("SyzygyPath: {news}, but could not use {first}{others}"),
        ))
    }
}
