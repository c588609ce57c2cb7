//! The options: one table gives each one's name, range, default and effect.

use std::{fmt, sync::Arc, time::Duration};

use super::{
    Engine, MAX_THREADS,
    book::{Book, BookError},
    level, paths,
    settings::{DEFAULT_ELO, DEFAULT_HASH_MEBIBYTES, DEFAULT_OVERHEAD_MILLISECONDS},
};
use crate::{
    eval::{
        Evaluation,
        nnue::{Network, NetworkError},
    },
    search::{MAX_LINES, MAX_TABLEBASE_MEN, OutOfMemory, Tablebases},
    text::{and_more, decode, excerpt},
};

const TABLE_MEN: i32 = MAX_TABLEBASE_MEN as i32;
/// The protocol's way to write an empty string.
const EMPTY: &str = "<empty>";

#[derive(Debug, thiserror::Error)]
pub enum OptionError {
    #[error("there is no option {}", excerpt(.0))]
    Unknown(String),
    #[error("{name} was not set to {}: {cause}", excerpt(.value))]
    Refused { name: &'static str, value: String, cause: Refusal },
    #[error("SyzygyPath: found {found} tablebase files, but could not use {first}{}", and_more(*.others))]
    Tablebases { found: usize, first: String, others: usize },
}

#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    #[error("it must be a whole number from {0} to {1}")]
    Range(i32, i32),
    #[error("it must be {}", .0.join(" or "))]
    Choice(&'static [&'static str]),
    #[error(transparent)]
    Memory(#[from] OutOfMemory),
    #[error("{0}; the previous network stays")]
    Network(#[from] NetworkError),
    #[error("{0}; the engine will search instead")]
    Book(#[from] BookError),
}

impl Refusal {
    fn check_range(text: &str, min: i32, max: i32) -> Result<i32, Self> {
        text.parse().ok().filter(|number| (min..=max).contains(number)).ok_or(Self::Range(min, max))
    }
}

type Applied = Result<(), OutOfMemory>;
/// May have something to tell the user.
type PathApplied = Result<Option<String>, OptionError>;

enum Kind {
    Spin {
        default: i32,
        min: i32,
        max: i32,
        apply: fn(&mut Engine, i32) -> Applied,
    },
    /// Off by default.
    Check(fn(&mut Engine, bool)),
    /// The first choice is the default.
    Combo(&'static [&'static str], fn(&mut Engine, usize) -> Applied),
    /// Empty by default.
    Path(fn(&mut Engine, &[u8]) -> PathApplied),
    Button(fn(&mut Engine)),
}

pub struct EngineOption {
    name: &'static str,
    kind: Kind,
}

impl EngineOption {
    pub fn is_called(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }
}

const fn option(name: &'static str, kind: Kind) -> EngineOption {
    EngineOption { name, kind }
}

const fn spin(
    default: i32,
    (min, max): (i32, i32),
    apply: fn(&mut Engine, i32) -> Applied,
) -> Kind {
    Kind::Spin { default, min, max, apply }
}

/// For a value that only has to be remembered.
fn keep<T>(setting: &mut T, value: T) -> Applied {
    *setting = value;
    Ok(())
}

#[rustfmt::skip]
pub static OPTIONS: &[EngineOption] = &[
    option("Hash", spin(DEFAULT_HASH_MEBIBYTES, (1, 1 << 20), |e, n| e.set_hash(n as usize))),
    option("Clear Hash", Kind::Button(Engine::new_game)),
    option("Threads", spin(1, (1, MAX_THREADS as i32), |e, n| e.set_threads(n as usize))),
    option("MultiPV", spin(1, (1, MAX_LINES as i32), |e, n| keep(&mut e.settings.lines, n as usize))),
    option("Move Overhead", spin(DEFAULT_OVERHEAD_MILLISECONDS, (0, 60_000), Engine::set_overhead)),
    // Only tells the GUI that it may send `go ponder`.
    option("Ponder", Kind::Check(|_, _| {})),
    option("UCI_LimitStrength", Kind::Check(|e, on| e.settings.limits_strength = on)),
    option("UCI_Elo", spin(DEFAULT_ELO, (level::WEAKEST, level::STRONGEST), |e, n| keep(&mut e.settings.elo, n))),
    option("Contempt", spin(0, (-100, 100), |e, n| keep(&mut e.settings.contempt, n))),
    option("OwnBook", Kind::Check(|e, on| e.settings.uses_book = on)),
    option("BookFile", Kind::Path(Engine::set_book_file)),
    option("UCI_AnalyseMode", Kind::Check(|e, on| e.settings.is_analysing = on)),
    option("UCI_Chess960", Kind::Check(|e, on| e.settings.chess960 = on)),
    option("UCI_ShowWDL", Kind::Check(|e, on| e.settings.shows_wdl = on)),
    option("SyzygyPath", Kind::Path(Engine::set_syzygy_path)),
    option("SyzygyProbeLimit", spin(TABLE_MEN, (0, TABLE_MEN), |e, n| keep(&mut e.tablebases.probe_limit, n as usize))),
    option("Evaluation", Kind::Combo(&["Network", "Heuristic"], Engine::choose_evaluation)),
    option("EvalFile", Kind::Path(Engine::set_eval_file)),
];

/// The declaration that follows `option` in the reply to `uci`.
impl fmt::Display for EngineOption {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "name {} type ", self.name)?;
        match self.kind {
            Kind::Spin { default, min, max, .. } => {
                write!(f, "spin default {default} min {min} max {max}")
            }
            Kind::Check(_) => write!(f, "check default false"),
            Kind::Combo(choices, _) => {
                write!(f, "combo default {} var {}", choices[0], choices.join(" var "))
            }
            Kind::Path(_) => write!(f, "string default {EMPTY}"),
            Kind::Button(_) => write!(f, "button"),
        }
    }
}

fn choose(choices: &'static [&'static str], value: &str) -> Result<usize, Refusal> {
    choices.iter().position(|c| c.eq_ignore_ascii_case(value)).ok_or(Refusal::Choice(choices))
}

impl Engine {
    /// Sets an option by its name in any letter case. May return something to tell the user.
    pub fn set_option(&mut self, name: &str, value: &[u8]) -> Result<Option<String>, OptionError> {
        let text = decode(value);
        #[cfg(feature = "spsa")]
        if let Some(parameter) = super::spsa::find(name) {
            let number =
                Refusal::check_range(&text, parameter.min, parameter.max).map_err(|cause| {
                    OptionError::Refused { name: parameter.name, value: text, cause }
                })?;
            parameter.value.store(number, std::sync::atomic::Ordering::Relaxed);
            return Ok(None);
        }
        let option = (OPTIONS.iter().find(|option| option.is_called(name)))
            .ok_or_else(|| OptionError::Unknown(name.to_owned()))?;

        let applied = match option.kind {
            Kind::Spin { min, max, apply, .. } => {
                Refusal::check_range(&text, min, max).and_then(|number| Ok(apply(self, number)?))
            }
            Kind::Check(apply) => choose(&["true", "false"], &text).map(|i| apply(self, i == 0)),
            Kind::Combo(choices, apply) => choose(choices, &text).and_then(|i| Ok(apply(self, i)?)),
            Kind::Path(apply) => return apply(self, if text == EMPTY { b"" } else { value }),
            Kind::Button(apply) => {
                apply(self);
                Ok(())
            }
        };
        applied.map_err(|cause| OptionError::Refused { name: option.name, value: text, cause })?;
        Ok(None)
    }

    fn set_overhead(&mut self, milliseconds: i32) -> Applied {
        keep(&mut self.settings.move_overhead, Duration::from_millis(milliseconds as u64))
    }

    fn set_book_file(&mut self, value: &[u8]) -> PathApplied {
        // Playing on from the previous book would hide that this one is broken.
        self.book = None;
        if !value.is_empty() {
            let refused = |error: BookError| OptionError::Refused {
                name: "BookFile",
                value: decode(value),
                cause: error.into(),
            };
            self.book = Some(Book::open(&paths::path(value)).map_err(refused)?);
        }
        Ok(None)
    }

    fn choose_evaluation(&mut self, choice: usize) -> Applied {
        let choices = [Evaluation::Network(self.settings.network.clone()), Evaluation::Heuristic];
        self.set_evaluation(&choices[choice])
    }

    fn set_eval_file(&mut self, value: &[u8]) -> PathApplied {
        if value != self.settings.eval_file {
            let refused =
                |cause| OptionError::Refused { name: "EvalFile", value: decode(value), cause };
            self.load_network(value).map_err(refused)?;
            self.settings.eval_file = value.to_vec();
        }
        Ok(None)
    }

    fn load_network(&mut self, path: &[u8]) -> Result<(), Refusal> {
        let network = match path {
            [] => Network::embedded(),
            _ => Arc::new(Network::load(&paths::path(path))?),
        };
        if self.settings.uses_network {
            self.set_evaluation(&Evaluation::Network(network.clone()))?;
        }
        self.settings.network = network;
        Ok(())
    }

    fn set_syzygy_path(&mut self, value: &[u8]) -> PathApplied {
        if Some(value) == self.settings.syzygy_path.as_deref() {
            return Ok(None);
        }
        let mut problems = Vec::new();
        let (mut tablebases, found) = Tablebases::open(&paths::folders(value), &mut problems);
        tablebases.probe_limit = self.tablebases.probe_limit;
        self.tablebases = tablebases;
        // A faulty list is not remembered, so that sending it again after a repair reloads it.
        self.settings.syzygy_path =
            (problems.is_empty() && self.tablebases.is_whole).then(|| value.to_vec());
        match problems.split_first() {
            Some((first, others)) => {
                Err(OptionError::Tablebases { found, first: first.clone(), others: others.len() })
            }
            None => Ok((!value.is_empty()).then(|| format!("found {found} tablebase files"))),
        }
    }
}
