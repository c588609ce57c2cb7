//! The one rule for outputs: unless it is forced, none takes the place of what cannot be had again.

use std::{
    ffi::OsString,
    fs::{self, File},
    io::{self, ErrorKind, Write},
    path::{Path, PathBuf},
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, bail};
use same_file::Handle;

use super::claim::{claim, is_claimed, taken};

const LONGEST_READING: Duration = Duration::from_secs(10);
const PAUSE: Duration = Duration::from_millis(5);
/// Programs and people take files with these extensions for text, plain or packed.
const TEXT_EXTENSIONS: [&str; 16] = [
    "pgn", "epd", "fen", "txt", "csv", "json", "html", "htm", "svg", "rs", "gz", "bz2", "zst",
    "xz", "zip", "tar",
];

/// Given the file that an output would replace, says what would be lost. `None` if it can be made
/// again, or the output supersedes it.
pub trait Loss: Fn(&Path) -> io::Result<Option<String>> + Send + Sync {}

impl<F: Fn(&Path) -> io::Result<Option<String>> + Send + Sync> Loss for F {}

/// For PGN. People add their own notes to it, so even what Derakht wrote cannot be made again.
pub fn always_a_loss(_: &Path) -> io::Result<Option<String>> {
    Ok(Some("it exists already".to_owned()))
}

pub fn loss_unless(is_ours: bool, name: &str) -> Option<String> {
    (!is_ours).then(|| format!("it is not {name}"))
}

pub struct Output<'a> {
    pub(super) path: PathBuf,
    /// `None` if the output is forced.
    loss: Option<Box<dyn Loss + 'a>>,
}

impl<'a> Output<'a> {
    /// Fails now, rather than after hours of work, if the file cannot be written.
    pub fn new(path: &Path, is_forced: bool, loss: impl Loss + 'a) -> Result<Self> {
        let loss = (!is_forced).then(|| Box::new(loss) as Box<dyn Loss>);
        let output = Self { path: path.to_owned(), loss };
        output
            .check()
            .and_then(|()| Draft::new(path))
            .with_context(|| cannot_write(&output.path))?;
        Ok(output)
    }

    /// A reader sees the old file or the new one, whole.
    pub fn replace(&self, bytes: &[u8]) -> Result<()> {
        let write = |mut draft: Draft| {
            draft.file.write_all(bytes)?;
            self.publish(&mut draft)
        };
        Draft::new(&self.path).and_then(write).with_context(|| cannot_write(&self.path))
    }

    /// Gives the draft the output's name. If a file that must stay has come there meanwhile, the
    /// draft gets another name, so that neither is lost.
    pub(super) fn publish(&self, draft: &mut Draft) -> io::Result<()> {
        let target = follow_links(&self.path);
        draft.file.sync_all()?;
        if let Err(refusal) = self.check() {
            let aside = name_aside(&target);
            draft.rename(&aside)?;
            let place = aside.display();
            return Err(io::Error::other(format!("{refusal}; the new one is kept as {place}")));
        }
        if let Ok(old) = target.metadata() {
            draft.file.set_permissions(old.permissions())?;
        }
        draft.rename(&target)
    }

    fn check(&self) -> io::Result<()> {
        let old = match self.path.metadata() {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(()),
            old => old?,
        };
        if !old.is_file() {
            return Err(io::Error::other("not a regular file"));
        }
        if is_claimed(&self.path) == Some(true) {
            return Err(taken());
        }
        let Some(loss) = self.loss.as_ref().filter(|_| old.len() > 0) else { return Ok(()) };
        loss(&self.path)?.map_or(Ok(()), |loss| {
            Err(io::Error::other(format!("{loss}, and would be overwritten (--force allows that)")))
        })
    }
}

pub(super) fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

/// A new name in the same folder, for what must not be lost and cannot have this one.
pub fn name_aside(path: &Path) -> PathBuf {
    renamed(path, &format!("kept-{:08x}-", fastrand::u32(..)), "")
}

/// For the files of training games and networks, which are binary.
pub fn refuse_name_of_text(path: &Path) -> Result<()> {
    for name in [path, &follow_links(path)] {
        let extension = name.extension().unwrap_or_default();
        if let Some(text) = TEXT_EXTENSIONS.iter().find(|it| extension.eq_ignore_ascii_case(it)) {
            let advice = "training games are usually called .vf, and networks .nnue";
            bail!("{}: its data is binary, and not .{text}; {advice}", cannot_write(path));
        }
    }
    Ok(())
}

/// An output's next content, in a hidden file beside it. Unless it is renamed, it leaves no trace.
///
/// An output's drafts all have one name, so the claim on it keeps a second run out.
pub(super) struct Draft {
    pub file: File,
    /// Until it is renamed.
    hidden: Option<PathBuf>,
}

impl Draft {
    pub fn new(output: &Path) -> io::Result<Self> {
        let path = renamed(&follow_links(output), ".", ".unfinished");
        let mut options = File::options();
        let file = match claim(&path, options.read(true).create(true)) {
            // Some file systems have no locks.
            Err(error) if error.kind() != ErrorKind::WouldBlock => options.open(&path)?,
            claimed => claimed?,
        };
        // Between opening and claiming, another run may have published this very file.
        if !is_at(&file, &path) {
            return Err(taken());
        }
        file.set_len(0)?;
        Ok(Self { file, hidden: Some(path) })
    }

    pub fn is_hidden(&self) -> bool {
        self.hidden.is_some()
    }

    fn rename(&mut self, target: &Path) -> io::Result<()> {
        self.hidden.iter().try_for_each(|hidden| rename_over(hidden, target))?;
        self.hidden = None;
        Ok(())
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        if let Some(path) = &self.hidden {
            let _ = fs::remove_file(path);
        }
    }
}

pub(super) fn is_at(file: &File, path: &Path) -> bool {
    let handle = file.try_clone().and_then(Handle::from_file);
    handle.is_ok_and(|handle| Handle::from_path(path).is_ok_and(|other| other == handle))
}

/// Windows may refuse while a reader has the target open, so a brief one is waited for.
fn rename_over(draft: &Path, target: &Path) -> io::Result<()> {
    let began = Instant::now();
    loop {
        match fs::rename(draft, target) {
            Err(_) if cfg!(windows) && began.elapsed() < LONGEST_READING => thread::sleep(PAUSE),
            renamed => return renamed,
        }
    }
}

/// Unlike `canonicalize`, this follows a link to a file that is not there yet.
fn follow_links(path: &Path) -> PathBuf {
    const MOST_LINKS: usize = 40;
    let follow = |link: &PathBuf| Some(link.with_file_name("").join(link.read_link().ok()?));
    let chain = std::iter::successors(Some(path.to_owned()), follow);
    chain.take(MOST_LINKS).last().expect("the chain begins with the path")
}

fn renamed(path: &Path, prefix: &str, suffix: &str) -> PathBuf {
    let parts = [prefix.as_ref(), path.file_name().unwrap_or_default(), suffix.as_ref()];
    path.with_file_name(OsString::from_iter(parts))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn unless_a_note(path: &Path) -> io::Result<Option<String>> {
        Ok(loss_unless(fs::read(path)?.starts_with(b"note:"), "a note"))
    }

    fn write(path: &Path, is_forced: bool, bytes: &[u8]) -> Result<(), String> {
        let output = Output::new(path, is_forced, unless_a_note);
        output.and_then(|output| output.replace(bytes)).map_err(|error| format!("{error:#}"))
    }

    #[test]
    fn what_would_be_lost_is_replaced_only_by_force() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("file");
        for (old, is_forced, new) in [
            ("", false, "note: b"),
            ("note: a", false, "note: b"),
            ("games", false, "games"),
            ("games", true, "note: b"),
        ] {
            fs::write(&path, old).unwrap();
            assert_eq!(write(&path, is_forced, b"note: b").is_ok(), new != old);
            assert_eq!(fs::read_to_string(&path).unwrap(), new);
            assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
        }
    }

    #[test]
    fn a_file_that_comes_meanwhile_stays_and_so_does_the_output() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("file");
        let output = Output::new(&path, false, unless_a_note).unwrap();
        fs::write(&path, "games").unwrap();
        let error = format!("{:#}", output.replace(b"note:").unwrap_err());
        assert_eq!(fs::read(error.split_once("kept as ").unwrap().1).unwrap(), b"note:");
        assert_eq!(fs::read(&path).unwrap(), b"games");
    }

    #[test]
    fn not_even_force_replaces_what_another_run_is_writing() {
        let folder = tempfile::tempdir().unwrap();
        let [claimed, drafted] = ["claimed", "drafted"].map(|name| folder.path().join(name));
        let _taken = (claim(&claimed, File::options().create(true)), Draft::new(&drafted));
        for path in [claimed, drafted] {
            assert!(write(&path, true, b"note:").unwrap_err().contains("another run"));
        }
    }

    #[test]
    fn a_file_is_replaced_under_a_reader_who_sees_it_whole() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("file");
        write(&path, false, b"note: 0").unwrap();
        thread::scope(|scope| {
            let writer = scope.spawn(|| (0..30).try_for_each(|_| write(&path, false, b"note: 1")));
            while !writer.is_finished() {
                assert!(fs::read(&path).ok().is_none_or(|bytes| bytes.len() == 7));
            }
            assert_eq!(writer.join().unwrap(), Ok(()));
        });
    }

    #[test]
    fn the_half_written_draft_of_a_killed_run_is_cleared() {
        let folder = tempfile::tempdir().unwrap();
        let [path, left] = ["file", ".file.unfinished"].map(|name| folder.path().join(name));
        fs::write(&left, "note: a long one").unwrap();
        write(&path, false, b"note:").unwrap();
        assert!(!left.exists() && fs::read(&path).unwrap() == b"note:");
    }

    #[cfg(unix)]
    #[test]
    fn links_and_modes_are_kept() {
        use std::os::unix::fs::{PermissionsExt, symlink};
        let folder = tempfile::tempdir().unwrap();
        let [file, link, circle] = ["file", "link", "circle"].map(|name| folder.path().join(name));
        symlink("file", &link).unwrap();
        write(&link, false, b"note: a").unwrap();
        fs::set_permissions(&file, fs::Permissions::from_mode(0o640)).unwrap();
        write(&link, false, b"note: b").unwrap();
        assert!(link.is_symlink() && fs::read(&file).unwrap() == b"note: b");
        assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o640);
        symlink("circle", &circle).unwrap();
        assert!(write(&circle, true, b"note:").is_err());
    }
}
