//! The files in which a run keeps its work. `docs/formats.md` lists them.

use std::{
    fs::{self, File},
    io::{self, BufReader, Read},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, anyhow};

use super::{
    plot,
    state::State,
    trunk::{self, Trunk},
};
use crate::{
    app::{
        files::{Loss, Output, claim, loss_unless},
        progress::note,
        training::{
            games::{GameWriter, ReadError, Untouched},
            replacing::loss_of_network,
        },
    },
    eval::nnue::Network,
};

pub const CHAMPION: &str = "best.nnue";
pub const CANDIDATE: &str = "candidate.nnue";
/// How the name of each file of deeper games ends.
pub const TEST_GAMES: &str = "-test.vf";
const TRUNK: &str = "trunk.bin";
const STATE: &str = "state.json";
const PLOT: &str = "progress.svg";
const LOCK: &str = ".lock";

/// Of the network that the plot measures against.
pub fn start_name(round: usize) -> String {
    format!("{round:04}-start.nnue")
}

pub struct Folder {
    pub path: PathBuf,
    is_forced: bool,
    /// The system lets go of it however the process ends.
    _lock: File,
}

impl Folder {
    pub fn open(path: &Path, is_forced: bool) -> Result<Self> {
        fs::create_dir_all(path).with_context(|| unusable(path))?;
        let lock = match claim(&path.join(LOCK), File::options().create(true)) {
            Err(cause) if cause.kind() == io::ErrorKind::WouldBlock => {
                Err(io::Error::other("another run is learning there"))
            }
            claimed => claimed,
        };
        let lock = lock.with_context(|| unusable(path))?;
        let folder = Self { path: path.to_owned(), is_forced, _lock: lock };
        folder.output(STATE, loss_of_state)?;
        folder.output(TRUNK, loss_of_trunk)?;
        folder.output(PLOT, plot::loss_of_plot)?;
        if !folder.has(STATE) {
            // With no record of a run, nothing shows that the candidate is a run's own.
            let champion = folder.network(CHAMPION).ok();
            let positions = champion.as_ref().map_or(0, |it| it.experience.positions);
            folder.output(CANDIDATE, |old: &Path| {
                loss_of_network(old, positions, champion.as_ref())
            })?;
        }
        Ok(folder)
    }

    /// Whether a file of this name is something other than games.
    pub fn is_reserved(name: &str) -> bool {
        name.starts_with('.') || name.ends_with(".nnue") || [TRUNK, STATE, PLOT].contains(&name)
    }

    pub fn has(&self, name: &str) -> bool {
        self.path.join(name).exists()
    }

    fn output<'a>(&self, name: &str, loss: impl Loss + 'a) -> Result<Output<'a>> {
        Output::new(&self.path.join(name), self.is_forced, loss)
    }

    pub fn network(&self, name: &str) -> Result<Network> {
        let path = self.path.join(name);
        Network::load(&path).with_context(|| format!("cannot load the network {}", path.display()))
    }

    /// In place of one that it supersedes, or that is also `kept` under another name.
    pub fn save_network(
        &self,
        name: &str,
        network: &Network,
        kept: Option<&Network>,
    ) -> Result<()> {
        let loss = |old: &Path| loss_of_network(old, network.experience.positions, kept);
        self.output(name, loss)?.replace(&network.to_bytes())
    }

    /// The one before has been promoted or rejected, or is this one less decayed.
    pub fn save_candidate(&self, network: &Network) -> Result<()> {
        let loss = |old: &Path| Ok(Network::load(old).err().map(|error| error.to_string()));
        self.output(CANDIDATE, loss)?.replace(&network.to_bytes())
    }

    /// `None` if it is missing or damaged.
    pub fn trunk(&self) -> Result<Option<Trunk>> {
        if !self.has(TRUNK) {
            return Ok(None);
        }
        let path = self.path.join(TRUNK);
        let trunk = fs::read(&path).and_then(|bytes| Trunk::decode(&bytes));
        let trunk = trunk.with_context(|| format!("cannot read {}", path.display()))?;
        if trunk.is_none() {
            note(format!("Training begins anew from {CHAMPION}, since {TRUNK} is damaged."));
        }
        Ok(trunk)
    }

    pub fn save_trunk(&self, trunk: &mut Trunk) -> Result<()> {
        self.output(TRUNK, loss_of_trunk)?.replace(&trunk.encode())
    }

    /// A file that is no state has passed `open` only because it may be replaced.
    pub fn state(&self) -> Result<State> {
        let path = self.path.join(STATE);
        match read_state(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(State::default()),
            read => read.map(Option::unwrap_or_default).map_err(|cause| {
                anyhow!(
                    "cannot read {}: {cause}; without that file, a run goes on from {CHAMPION}",
                    path.display()
                )
            }),
        }
    }

    pub fn save_state(&self, state: &State) -> Result<()> {
        let bytes = serde_json::to_vec(state).expect("its keys are strings");
        self.output(STATE, loss_of_state)?.replace(&bytes)
    }

    pub fn save_plot(&self, state: &State) -> Result<()> {
        self.output(PLOT, plot::loss_of_plot)?.replace(plot::draw(state).as_bytes())
    }

    /// Opens a games file of the run's own, and counts its trainable positions. A damaged one is
    /// set aside, where its sound games are still trained on.
    pub fn games(&self, name: &str) -> Result<(GameWriter, u64)> {
        let (path, mut positions) = (self.path.join(name), 0);
        match GameWriter::open(&path, |game| positions += game.trainable_count()) {
            Err(error)
                if matches!(
                    error.downcast_ref(),
                    Some(Untouched(ReadError::NoGames(_) | ReadError::Damaged { .. }))
                ) =>
            {
                let aside = format!("damaged-{:08x}-{name}", fastrand::u32(..));
                fs::rename(&path, self.path.join(&aside)).with_context(|| unusable(&self.path))?;
                note(format!("{name} is damaged, and is now called {aside}."));
                self.games(name)
            }
            writer => Ok((writer?, positions)),
        }
    }
}

fn unusable(folder: &Path) -> String {
    format!("cannot use the folder {}", folder.display())
}

/// `None` if the file holds something else.
fn read_state(path: &Path) -> io::Result<Option<State>> {
    match serde_json::from_reader(BufReader::new(File::open(path)?)) {
        Err(error) if error.is_io() => Err(error.into()),
        read => Ok(read.ok()),
    }
}

fn loss_of_state(path: &Path) -> io::Result<Option<String>> {
    Ok(loss_unless(read_state(path)?.is_some(), "the state of a run of `learn`"))
}

fn loss_of_trunk(path: &Path) -> io::Result<Option<String>> {
    let mut start = Vec::new();
    File::open(path)?.take(trunk::MAGIC.len() as u64).read_to_end(&mut start)?;
    Ok(loss_unless(start == trunk::MAGIC, "the trunk of a run of `learn`"))
}
