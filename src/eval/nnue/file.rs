//! The network file. `docs/formats.md` has the layout.

use std::{
    fs::File,
    io::{self, Read},
    path::Path,
};

use super::{
    INPUTS, Network, OUTPUT_BUCKETS,
    network::{MAX_WIDTH, ShapeError, check_width},
};

const MAGIC: &[u8; 8] = b"DERAKHTN";
const VERSION: u32 = 1;
const HEADER_BYTES: usize = 24;
const CHECKSUM_BYTES: usize = 4;

#[derive(Debug, thiserror::Error)]
pub enum NetworkError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("it is not a Derakht network")]
    NotANetwork,
    #[error("it has format version {0}, and this build reads version {VERSION}")]
    Version(u32),
    #[error("it has {0} inputs and {1} outputs, not {INPUTS} and {OUTPUT_BUCKETS}")]
    Layers(u32, u32),
    #[error("it is cut short")]
    Truncated,
    #[error("it is longer than its shape needs")]
    TooLong,
    #[error("it is damaged: the checksum does not match")]
    Checksum,
    #[error(transparent)]
    Shape(#[from] ShapeError),
}

const fn file_size(width: usize) -> usize {
    let rows = Network::HIDDEN_ROWS + Network::OUTPUT_ROWS;
    HEADER_BYTES + 2 * rows * width + 4 * OUTPUT_BUCKETS + CHECKSUM_BYTES
}

impl Network {
    pub fn load(path: &Path) -> Result<Self, NetworkError> {
        // Opening a pipe would block.
        if !path.metadata()?.is_file() {
            return Err(NetworkError::NotANetwork);
        }
        let mut bytes = Vec::new();
        File::open(path)?.take(file_size(MAX_WIDTH) as u64 + 1).read_to_end(&mut bytes)?;
        Self::from_bytes(&bytes)
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, NetworkError> {
        let after_magic = bytes.strip_prefix(MAGIC).ok_or(NetworkError::NotANetwork)?;
        let fields = after_magic.as_chunks().0.first_chunk().ok_or(NetworkError::Truncated)?;
        let [version, inputs, width, outputs] = fields.map(u32::from_le_bytes);
        if version != VERSION {
            return Err(NetworkError::Version(version));
        }
        if (inputs as usize, outputs as usize) != (INPUTS, OUTPUT_BUCKETS) {
            return Err(NetworkError::Layers(inputs, outputs));
        }
        let width = width as usize;
        check_width(width)?;
        match bytes.len().cmp(&file_size(width)) {
            std::cmp::Ordering::Less => return Err(NetworkError::Truncated),
            std::cmp::Ordering::Greater => return Err(NetworkError::TooLong),
            std::cmp::Ordering::Equal => {}
        }
        let (content, checksum) = bytes.split_at(bytes.len() - CHECKSUM_BYTES);
        if crc32fast::hash(content).to_le_bytes() != checksum {
            return Err(NetworkError::Checksum);
        }

        let (hidden, rest) = content[HEADER_BYTES..].split_at(2 * Self::HIDDEN_ROWS * width);
        let (output, biases) = rest.split_at(2 * Self::OUTPUT_ROWS * width);
        let weights = |bytes: &[u8]| -> Vec<i16> {
            bytes.as_chunks().0.iter().copied().map(i16::from_le_bytes).collect()
        };
        let biases = std::array::from_fn(|bucket| i32::from_le_bytes(biases.as_chunks().0[bucket]));
        Ok(Self::new(&weights(hidden), &weights(output), biases)?)
    }

    /// Tells networks apart, by their file's checksum.
    pub fn name(&self) -> String {
        let bytes = self.to_bytes();
        format!(
            "network {:08x} of width {}",
            crc32fast::hash(&bytes[..bytes.len() - CHECKSUM_BYTES]),
            self.width()
        )
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let (hidden, output, biases) = self.weights();
        let fields = [VERSION, INPUTS as u32, self.width() as u32, OUTPUT_BUCKETS as u32];
        let mut bytes = MAGIC.to_vec();
        bytes.extend(fields.into_iter().flat_map(u32::to_le_bytes));
        bytes.extend(hidden.iter().chain(output).flat_map(|weight| weight.to_le_bytes()));
        bytes.extend(biases.into_iter().flat_map(i32::to_le_bytes));
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }
}
