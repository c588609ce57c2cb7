//! What would be lost if a new network, or new Rust source, took the place of a file.

use std::{
    fs::File,
    io::{self, Read},
    path::Path,
};

use crate::{
    app::files::loss_unless,
    eval::nnue::{Network, NetworkError},
};

/// A network is superseded by one that has learnt from at least as many `positions`. Nor is it lost
/// if its weights live on, as those of `kept`.
pub fn loss_of_network(
    path: &Path,
    positions: u64,
    kept: Option<&Network>,
) -> io::Result<Option<String>> {
    let old = match Network::load(path) {
        Ok(old) => old,
        Err(NetworkError::Io(error)) => return Err(error),
        Err(other) => return Ok(Some(other.to_string())),
    };
    Ok(match old.experience.positions {
        _ if kept.is_some_and(|kept| kept.weights() == old.weights()) => None,
        0 => Some("it does not state how many positions it has learnt from".to_owned()),
        learnt if learnt > positions => {
            Some(format!("it has learnt from {learnt} positions against the new one's {positions}"))
        }
        _ => None,
    })
}

/// Generated source differs from any other `sample` of its generator only in numbers and spacing.
pub fn loss_of_source(path: &Path, sample: &str, name: &str) -> io::Result<Option<String>> {
    let is_fixed = |byte: &u8| !(byte.is_ascii_digit() || b"- \r\n".contains(byte));
    let mut old = Vec::new();
    // However the numbers have grown, a file of twice the length is something else.
    File::open(path)?.take(2 * sample.len() as u64).read_to_end(&mut old)?;
    Ok(loss_unless(old.into_iter().filter(is_fixed).eq(sample.bytes().filter(is_fixed)), name))
}
