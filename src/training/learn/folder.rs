//! The files in which a run keeps its work. `docs/formats.md` lists them.

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
};

use super::{LearnError, Observer, plot, state::State};
use crate::{
    eval::nnue::Network,
    files::{Kind, Output, claim},
    training::games::GameWriter,
};

pub const CHAMPION: &str = "best.nnue";
pub const CANDIDATE: &str = "candidate.nnue";
const STATE: &str = "state.json";
const PLOT: &str = "progress.svg";
const LOCK: &str = ".lock";

const STATE_FILE: Kind = Kind { name: "the state of a run", beginning: b"{" };
const PLOT_FILE: Kind = Kind { name: "a plot", beginning: b"<svg" };
const OUTPUTS: [(&str, Kind); 4] =
    [(CHAMPION, Network::FILE), (CANDIDATE, Network::FILE), (STATE, STATE_FILE), (PLOT, PLOT_FILE)];

pub struct Folder {
    pub path: PathBuf,
    /// The system lets go of it however the process ends.
    _lock: File,
}

impl Folder {
    pub fn open(path: &Path) -> Result<Self, LearnError> {
        let unusable = |cause| LearnError::Folder(path.to_owned(), cause);
        fs::create_dir_all(path).map_err(unusable)?;
        let lock = claim(&path.join(LOCK), File::options().create(true));
        let lock = lock.map_err(|cause| match cause.kind() {
            io::ErrorKind::WouldBlock => {
                unusable(io::Error::other("another run is learning there"))
            }
            _ => unusable(cause),
        })?;
        for (name, kind) in OUTPUTS {
            Output::new(&path.join(name), kind)?;
        }
        Ok(Self { path: path.to_owned(), _lock: lock })
    }

    /// Whether a file of this name is something other than games.
    pub fn is_reserved(name: &str) -> bool {
        name.starts_with('.') || name.ends_with(".nnue") || [STATE, PLOT].contains(&name)
    }

    pub fn has(&self, name: &str) -> bool {
        self.path.join(name).exists()
    }

    fn write(&self, name: &str, kind: Kind, bytes: &[u8]) -> Result<(), LearnError> {
        Ok(Output::new(&self.path.join(name), kind)?.replace(bytes)?)
    }

    pub fn network(&self, name: &str) -> Result<Network, LearnError> {
        let path = self.path.join(name);
        Network::load(&path).map_err(|cause| LearnError::Network(path, cause))
    }

    pub fn save_network(&self, name: &str, network: &Network) -> Result<(), LearnError> {
        self.write(name, Network::FILE, &network.to_bytes())
    }

    pub fn state(&self) -> Result<State, LearnError> {
        let path = self.path.join(STATE);
        match fs::read(&path).and_then(|bytes| Ok(serde_json::from_slice(&bytes)?)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(State::default()),
            read => read.map_err(|cause| LearnError::State(path, cause)),
        }
    }

    pub fn save_state(&self, state: &State) -> Result<(), LearnError> {
        self.write(STATE, STATE_FILE, &serde_json::to_vec(state).expect("its keys are strings"))
    }

    pub fn save_plot(&self, state: &State) -> Result<(), LearnError> {
        self.write(PLOT, PLOT_FILE, plot::draw(&state.rounds).as_bytes())
    }

    /// Opens a games file of the run's own, and counts its trainable positions. A damaged one is
    /// set aside, where its sound games are still trained on.
    pub fn games(
        &self,
        name: &str,
        observer: &dyn Observer,
    ) -> Result<(GameWriter, u64), LearnError> {
        let (path, mut positions) = (self.path.join(name), 0);
        match GameWriter::open(&path, |game| positions += game.trainable_count()) {
            Err(error) if error.is_damage() => {
                let aside = format!("damaged-{:08x}-{name}", fastrand::u32(..));
                fs::rename(&path, self.path.join(&aside))
                    .map_err(|cause| LearnError::Folder(self.path.clone(), cause))?;
                observer.remark(format!("{name} is damaged, and is now called {aside}."));
                self.games(name, observer)
            }
            writer => Ok((writer?, positions)),
        }
    }
}
