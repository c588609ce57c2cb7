//! The one way into a file of text, however it is packed.

use std::{
    fs::File,
    io::{self, BufReader, ErrorKind, Read},
    ops::ControlFlow::{self, Break, Continue},
    path::{Path, PathBuf},
};

use infer::MatcherType::{Archive, Book, Doc};
use zip::{ZipArchive, result::ZipError};

use super::zstd::Frames;
use crate::{formats::TextLines, text::excerpt};

pub const STANDARD_INPUT: &str = "-";
/// A compressed archive of compressed files has three.
const MOST_LAYERS: usize = 4;
/// Enough for every signature.
const HEAD_BYTES: u64 = 1024;

#[derive(Debug, thiserror::Error)]
#[error("cannot read {}: {cause}", path.display())]
pub struct ReadError {
    pub path: PathBuf,
    pub cause: io::Error,
}

/// Takes the lines of a file, or those of an archive's member and its name.
type Visitor<'a, B> = dyn FnMut(&mut TextLines, Option<&str>) -> ControlFlow<B> + 'a;

/// Where a stream of bytes comes from.
#[derive(Clone, Copy, Default)]
struct Origin<'a> {
    /// The file on disk, if the stream is just that.
    file: Option<&'a File>,
    member: Option<&'a str>,
    layers: usize,
}

pub fn open<B>(path: &Path, visit: &mut Visitor<B>) -> Result<ControlFlow<B>, ReadError> {
    let read = match path == STANDARD_INPUT {
        true => unpack(&mut io::stdin(), Origin::default(), visit),
        false => File::open(path).and_then(|file| {
            let origin = Origin { file: path.is_file().then_some(&file), ..Origin::default() };
            unpack(&mut &file, origin, visit)
        }),
    };
    read.map_err(|cause| ReadError { path: path.to_owned(), cause: plainly(cause) })
}

fn unpack<B>(
    source: &mut dyn Read,
    origin: Origin,
    visit: &mut Visitor<B>,
) -> io::Result<ControlFlow<B>> {
    let mut head = Vec::new();
    source.take(HEAD_BYTES).read_to_end(&mut head)?;
    let mut source = BufReader::new(head.chain(source));
    // Some signatures of pictures and programs are so short that a text may begin with them.
    let packing = infer::get(&head).filter(|it| matches!(it.matcher_type(), Archive | Book | Doc));
    let Some(packing) = packing else {
        let mut lines = TextLines::new(source);
        let flow = visit(&mut lines, origin.member);
        return lines.finish().map(|()| flow);
    };
    if origin.layers == MOST_LAYERS {
        return Err(unsupported(format!("it is packed more than {MOST_LAYERS} times")));
    }
    let inner = Origin { file: None, layers: origin.layers + 1, ..origin };
    match (packing.extension(), origin.file) {
        ("gz", _) => unpack(&mut flate2::bufread::MultiGzDecoder::new(source), inner, visit),
        ("bz2", _) => unpack(&mut bzip2::bufread::MultiBzDecoder::new(source), inner, visit),
        ("zst", _) => unpack(&mut Frames::new(source), inner, visit),
        ("tar", _) => Members { origin: inner, visit, failure: None }.of_tar(&mut source),
        ("zip", Some(file)) => Members { origin: inner, visit, failure: None }.of_zip(file),
        // The list of a zip's members is at its end, so a stream has to be stored first.
        ("zip", None) => {
            let mut copy = tempfile::tempfile()?;
            io::copy(&mut source, &mut copy)?;
            Members { origin: inner, visit, failure: None }.of_zip(&copy)
        }
        (other, _) => Err(unsupported(format!(
            "it is in {other} format; only text is read, plain or in zip, gz, bz2, zst or tar"
        ))),
    }
}

/// Goes on past a member that fails, and names the first such at the end.
struct Members<'a, 'v, B> {
    origin: Origin<'a>,
    visit: &'a mut Visitor<'v, B>,
    failure: Option<io::Error>,
}

impl<B> Members<'_, '_, B> {
    fn of_tar(mut self, source: &mut dyn Read) -> io::Result<ControlFlow<B>> {
        // The library gives no kind to the faults that it finds itself.
        let damaged = |error: io::Error| match error.kind() {
            ErrorKind::Other => ErrorKind::InvalidData.into(),
            _ => error,
        };
        let mut archive = tar::Archive::new(source);
        for member in archive.entries()? {
            let member = member.map_err(damaged)?;
            let name = member.path()?.to_string_lossy().into_owned();
            if member.header().entry_type().is_file()
                && let flow @ Break(_) = self.read(&name, Ok(member))
            {
                return self.finish(flow);
            }
        }
        // A checksum around the archive comes after its last member.
        io::copy(archive.into_inner(), &mut io::sink())?;
        self.finish(Continue(()))
    }

    fn of_zip(mut self, file: &File) -> io::Result<ControlFlow<B>> {
        let mut archive = ZipArchive::new(BufReader::new(file))?;
        let flow = (0..archive.len()).try_for_each(|index| {
            let name =
                archive.name_for_index(index).and_then(Result::ok).unwrap_or_default().into_owned();
            let member = archive.by_index(index).map_err(|error| match error {
                ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED) => {
                    unsupported("it is locked with a password".to_owned())
                }
                other => other.into(),
            });
            self.read(&name, member)
        });
        self.finish(flow)
    }

    fn read(&mut self, name: &str, member: io::Result<impl Read>) -> ControlFlow<B> {
        // macOS packs a hidden file of attributes beside each real one.
        if name.rsplit('/').next().is_some_and(|last| last.starts_with('.')) {
            return Continue(());
        }
        let origin = Origin { member: Some(name), ..self.origin };
        member.and_then(|mut member| unpack(&mut member, origin, self.visit)).unwrap_or_else(
            |cause| {
                let cause = format!("{}: {}", excerpt(name), plainly(cause));
                self.failure.get_or_insert(io::Error::other(cause));
                Continue(())
            },
        )
    }

    fn finish(self, flow: ControlFlow<B>) -> io::Result<ControlFlow<B>> {
        self.failure.map_or(Ok(flow), Err)
    }
}

fn unsupported(cause: String) -> io::Error {
    io::Error::new(ErrorKind::Unsupported, cause)
}

/// The libraries describe damage in the terms of their formats.
fn plainly(error: io::Error) -> io::Error {
    use ErrorKind::{InvalidData, InvalidInput, UnexpectedEof};
    match (error.kind(), error.raw_os_error()) {
        (InvalidData | InvalidInput | UnexpectedEof, None) => {
            io::Error::other("it is cut off or damaged")
        }
        _ => error,
    }
}
