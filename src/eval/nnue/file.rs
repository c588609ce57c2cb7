//! The network file. `docs/formats.md` has the layout.

use std::{
    fmt,
    fs::File,
    io::{self, Read},
    path::Path,
};

use super::{
    Experience, Inputs, Network, OUTPUT_BUCKETS, RELATIONS, Shape, Weights, shape::BadWidth,
};
use crate::{eval::WinModel, memory::OutOfMemory};

const MAGIC: &[u8] = b"DERAKHTN";
const VERSION: u32 = 2;
/// The kinds of inputs: the men on their squares, for each king bucket, and perhaps their relations.
const MEN: u32 = 1;
const MEN_AND_RELATIONS: u32 = 2;
const CHECKSUM_BYTES: usize = 4;
/// More than any shape needs.
const LARGEST_FILE: u64 = 64 << 20;

#[derive(Debug, thiserror::Error)]
pub enum NetworkError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("it is not a Derakht network")]
    NotANetwork,
    #[error("it has format version {0}, and this build reads versions 1 to {VERSION}")]
    Version(u32),
    #[error("it has inputs of kind {0}, which this build does not know")]
    InputKind(u32),
    #[error("it has {0} inputs and {1} outputs, not {2} and {OUTPUT_BUCKETS}")]
    Layers(usize, usize, usize),
    #[error("its {0} is impossible")]
    Impossible(&'static str),
    #[error("it is cut short")]
    Truncated,
    #[error("it is longer than its shape needs")]
    TooLong,
    #[error("it is damaged: the checksum does not match")]
    Checksum,
    #[error(transparent)]
    Width(#[from] BadWidth),
    #[error("a weight of the {0} layer is so large that the sums could overflow")]
    Overflow(&'static str),
    #[error(transparent)]
    Memory(#[from] OutOfMemory),
}

/// The part of a file that is still to be read.
struct Fields<'a>(&'a [u8]);

impl Fields<'_> {
    fn bytes<const N: usize>(&mut self) -> Result<[u8; N], NetworkError> {
        let (field, rest) = self.0.split_first_chunk().ok_or(NetworkError::Truncated)?;
        self.0 = rest;
        Ok(*field)
    }

    fn numbers<T, const N: usize>(
        &mut self,
        count: usize,
        number: impl Fn([u8; N]) -> T,
    ) -> Result<Vec<T>, NetworkError> {
        let field = self.0.split_off(..N * count).ok_or(NetworkError::Truncated)?;
        Ok(field.as_chunks().0.iter().copied().map(number).collect())
    }

    fn u32(&mut self) -> Result<u32, NetworkError> {
        self.bytes().map(u32::from_le_bytes)
    }

    fn header(&mut self) -> Result<(Shape, Experience), NetworkError> {
        let version = self.u32()?;
        let [count, width, outputs] = [self.u32()?, self.u32()?, self.u32()?].map(|n| n as usize);
        let ((inputs, related), experience) = match version {
            1 => ((Inputs::default(), 0), Experience::default()),
            2 => (self.inputs()?, self.experience()?),
            _ => return Err(NetworkError::Version(version)),
        };
        if (count, outputs) != (inputs.count(), OUTPUT_BUCKETS) {
            return Err(NetworkError::Layers(count, outputs, inputs.count()));
        }
        Ok((Shape::new(inputs, width)?.with_related(related)?, experience))
    }

    /// With how many neurons see relations.
    fn inputs(&mut self) -> Result<(Inputs, usize), NetworkError> {
        let related = match self.u32()? {
            MEN => 0,
            MEN_AND_RELATIONS => self.u32()? as usize,
            kind => return Err(NetworkError::InputKind(kind)),
        };
        let inputs = Inputs::from_map(self.bytes()?);
        Ok((inputs.ok_or(NetworkError::Impossible("king bucket map"))?, related))
    }

    fn experience(&mut self) -> Result<Experience, NetworkError> {
        let numbers =
            [self.bytes()?, self.bytes()?, self.bytes()?, self.bytes()?].map(f64::from_le_bytes);
        if !numbers.iter().all(|number| WinModel::RANGE.contains(number)) {
            return Err(NetworkError::Impossible("win model"));
        }
        let positions = u64::from_le_bytes(self.bytes()?);
        Ok(Experience { win_model: WinModel::from_numbers(numbers), positions })
    }
}

impl Network {
    pub fn load(path: &Path) -> Result<Self, NetworkError> {
        // Opening a pipe would block.
        if !path.metadata()?.is_file() {
            return Err(NetworkError::NotANetwork);
        }
        let mut bytes = Vec::new();
        File::open(path)?.take(LARGEST_FILE).read_to_end(&mut bytes)?;
        Self::from_bytes(&bytes)
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, NetworkError> {
        let mut fields = Fields(bytes.strip_prefix(MAGIC).ok_or(NetworkError::NotANetwork)?);
        let (shape, experience) = fields.header()?;
        let hidden = &fields.numbers(shape.hidden_rows() * shape.width(), i16::from_le_bytes)?;
        let relations = &fields.numbers(RELATIONS * shape.related(), i16::from_le_bytes)?;
        let output = &fields.numbers(Shape::OUTPUT_ROWS * shape.width(), i16::from_le_bytes)?;
        let biases = fields.numbers(OUTPUT_BUCKETS, i32::from_le_bytes)?;
        let checksum = fields.u32()?;
        if !fields.0.is_empty() {
            return Err(NetworkError::TooLong);
        }
        if checksum != checksum_of(bytes) {
            return Err(NetworkError::Checksum);
        }
        let output_biases = std::array::from_fn(|bucket| biases[bucket]);
        Self::new(shape, Weights { hidden, relations, output, output_biases }, experience)
    }

    /// Tells networks apart, by their file's checksum.
    pub fn name(&self) -> String {
        format!("network {:08x} of {}", self.checksum(), self.shape())
    }

    /// Every `uci` asks for it, so the file is not built for it.
    pub fn checksum(&self) -> u32 {
        let mut hasher = crc32fast::Hasher::new();
        self.write_fields(|bytes| hasher.update(bytes));
        hasher.finalize()
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.write_fields(|part| bytes.extend(part));
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// All that comes before the checksum, in small parts.
    fn write_fields(&self, mut write: impl FnMut(&[u8])) {
        let (shape, Weights { hidden, relations, output, output_biases }) =
            (self.shape(), self.weights());
        let sizes = [shape.inputs.count(), shape.width(), OUTPUT_BUCKETS];
        let mut bytes = [MAGIC, &VERSION.to_le_bytes()].concat();
        bytes.extend(sizes.into_iter().flat_map(|size| (size as u32).to_le_bytes()));
        match shape.related() as u32 {
            0 => bytes.extend(MEN.to_le_bytes()),
            related => bytes.extend([MEN_AND_RELATIONS, related].map(u32::to_le_bytes).concat()),
        }
        bytes.extend(shape.inputs.map());
        bytes.extend(self.experience.win_model.numbers().into_iter().flat_map(f64::to_le_bytes));
        bytes.extend(self.experience.positions.to_le_bytes());
        write(&bytes);
        for part in [hidden, relations, output].iter().flat_map(|layer| layer.chunks(1 << 12)) {
            write(Vec::from_iter(part.iter().map(|weight| weight.to_le_bytes())).as_flattened());
        }
        write(output_biases.map(i32::to_le_bytes).as_flattened());
    }
}

impl fmt::Display for Network {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.experience.positions {
            0 => write!(f, "{}", self.name()),
            positions => write!(f, "{}, which has learnt from {positions} positions", self.name()),
        }
    }
}

fn checksum_of(file: &[u8]) -> u32 {
    crc32fast::hash(&file[..file.len() - CHECKSUM_BYTES])
}
