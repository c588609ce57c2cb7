//! Checks the seal of a page or a picture.

use std::{
    fs::File,
    io::{self, Read},
    path::Path,
};

use crate::formats::html::seal;

pub fn is_sealed(path: &Path) -> io::Result<bool> {
    let mut file = File::open(path)?;
    let length = file.metadata()?.len().saturating_sub(seal(0).len() as u64);
    let mut text = flate2::CrcReader::new((&mut file).take(length));
    io::copy(&mut text, &mut io::sink())?;
    let (expected, mut found) = (seal(text.crc().sum()), Vec::new());
    file.read_to_end(&mut found)?;
    Ok(found == expected.as_bytes())
}
