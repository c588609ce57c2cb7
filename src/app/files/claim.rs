//! One writer to a file, and any number of readers. The system ends a claim however its process ends.

use std::{
    fs::{File, OpenOptions},
    io::{self, ErrorKind::WouldBlock},
    path::Path,
};

/// Opens a file for writing, unless another run has. It stays claimed until it is closed.
pub fn claim(path: &Path, options: &mut OpenOptions) -> io::Result<File> {
    open_alone(path, options.write(true))
}

/// `None` where that cannot be told.
pub fn is_claimed(path: &Path) -> Option<bool> {
    match open_alone(path, File::options().read(true)) {
        Ok(_) => Some(false),
        Err(error) => (error.kind() == WouldBlock).then_some(true),
    }
}

pub fn taken() -> io::Error {
    io::Error::new(WouldBlock, "another run is writing it")
}

#[cfg(not(windows))]
fn open_alone(path: &Path, options: &mut OpenOptions) -> io::Result<File> {
    let file = options.open(path)?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(std::fs::TryLockError::WouldBlock) => Err(taken()),
        Err(std::fs::TryLockError::Error(cause)) => Err(cause),
    }
}

/// A lock would shut out the readers too, so the file is just not shared for writing.
#[cfg(windows)]
fn open_alone(path: &Path, options: &mut OpenOptions) -> io::Result<File> {
    use std::os::windows::fs::OpenOptionsExt;
    const SHARE_READ: u32 = 1;
    const SHARE_DELETE: u32 = 4;
    const SHARING_VIOLATION: i32 = 32;
    let opened = options.share_mode(SHARE_READ | SHARE_DELETE).open(path);
    opened.map_err(
        |error| if error.raw_os_error() == Some(SHARING_VIOLATION) { taken() } else { error },
    )
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    #[test]
    fn a_claimed_file_can_be_read_but_not_claimed() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("file");
        let mut file = claim(&path, File::options().create(true)).unwrap();
        file.write_all(b"games").unwrap();
        assert_eq!(std::fs::read(&path).unwrap(), b"games");
        assert_eq!(claim(&path, &mut File::options()).unwrap_err().kind(), WouldBlock);
        assert_eq!(is_claimed(&path), Some(true));
        drop(file);
        assert_eq!(is_claimed(&path), Some(false));
    }
}
