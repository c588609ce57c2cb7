//! A checksum on the last line of HTML or SVG. It shows that Derakht wrote the file, and that nobody
//! has added to it.

use std::{
    fs::File,
    io::{self, Read},
    path::Path,
};

pub(super) fn line(checksum: u32) -> String {
    format!("<!-- CRC-32 of what Derakht wrote: {checksum:08x} -->\n")
}

pub fn sealed(text: String) -> String {
    let seal = line(crc32fast::hash(text.as_bytes()));
    text + &seal
}

pub fn is_sealed(path: &Path) -> io::Result<bool> {
    let mut file = File::open(path)?;
    let length = file.metadata()?.len().saturating_sub(line(0).len() as u64);
    let mut text = flate2::CrcReader::new((&mut file).take(length));
    io::copy(&mut text, &mut io::sink())?;
    let (expected, mut found) = (line(text.crc().sum()), Vec::new());
    file.read_to_end(&mut found)?;
    Ok(found == expected.as_bytes())
}
