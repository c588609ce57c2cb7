//! The one long training run, which keeps a steady rate. Candidates branch off it.

use std::io;

use crate::{
    app::training::trainer::{Model, Trainer},
    eval::nnue::Network,
};

pub const MAGIC: &[u8] = b"DERAKHTT";
const VERSION: u32 = 1;

pub struct Trunk {
    pub trainer: Trainer,
    /// The network that it began as, whose scores stand in for the games that are gone.
    pub teacher: Network,
    /// How many of the teacher's positions were gone then.
    pub gone: u64,
    /// How many it has been trained on, or need not be since the teacher was.
    pub samples: u64,
}

impl Trunk {
    pub fn new(teacher: Network, gone: u64, samples: u64) -> Self {
        let trainer = Trainer::new(Model::from_network(&teacher), fastrand::Rng::new());
        Self { trainer, teacher, gone, samples }
    }

    /// `docs/formats.md` has the layout.
    pub fn encode(&mut self) -> Vec<u8> {
        let (teacher, mut bytes) =
            (self.teacher.to_bytes(), [MAGIC, &VERSION.to_le_bytes()].concat());
        let counts = [self.gone, self.samples, self.trainer.steps, teacher.len() as u64];
        bytes.extend(counts.map(u64::to_le_bytes).as_flattened());
        bytes.extend(teacher);
        self.trainer
            .visit_numbers(|part| bytes.extend(part.iter().flat_map(|it| it.to_le_bytes())));
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// `None` if it is damaged. A later version's work is not to be taken for that.
    pub fn decode(bytes: &[u8]) -> io::Result<Option<Self>> {
        let sound = bytes
            .split_last_chunk()
            .filter(|(all, sum)| crc32fast::hash(all).to_le_bytes() == **sum);
        match sound.and_then(|(all, _)| all.strip_prefix(MAGIC)?.split_first_chunk()) {
            Some((&version, fields)) => match u32::from_le_bytes(version) {
                VERSION => Ok(Self::from_fields(fields)),
                other => Err(io::Error::other(format!(
                    "it has format version {other}, and this build reads version {VERSION}"
                ))),
            },
            None => Ok(None),
        }
    }

    fn from_fields(mut fields: &[u8]) -> Option<Self> {
        let mut count = || Some(u64::from_le_bytes(fields.split_off(..8)?.try_into().ok()?));
        let [gone, samples, steps, length] = [count()?, count()?, count()?, count()?];
        let teacher = Network::from_bytes(fields.split_off(..length as usize)?).ok()?;
        let mut trunk = Self::new(teacher, gone, samples);
        trunk.trainer.steps = steps;
        let mut numbers = fields.as_chunks().0.iter().map(|bytes| f32::from_le_bytes(*bytes));
        let mut wanted = 0;
        trunk.trainer.visit_numbers(|part| {
            wanted += size_of_val(part);
            part.iter_mut().zip(&mut numbers).for_each(|(number, read)| *number = read);
        });
        (wanted == fields.len()).then_some(trunk)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        app::training::trainer::{Recipe, Sample},
        chess::testing::random_positions,
        eval::nnue::{Inputs, Shape},
    };

    #[test]
    fn a_stored_trunk_goes_on_as_if_it_had_never_stopped() {
        let rng = &mut fastrand::Rng::with_seed(3);
        let shape = Shape::new(Inputs::with_king_buckets(2), 64).unwrap().with_related(64).unwrap();
        let teacher = Model::random(shape, rng).to_network(Default::default());
        // One batch, so that the order of the samples does not matter.
        let sample = Sample::new(&random_positions(3, 50)[49], 0.9);
        let train = |trunk: &mut Trunk| {
            trunk.trainer.pass(&mut [sample; 4], (&Recipe::suiting(0, 0, 4), 0.0..0.0), drop);
        };
        let mut trunk = Trunk::new(teacher, 5, 7);
        train(&mut trunk);
        let mut bytes = trunk.encode();
        let mut stored = Trunk::decode(&bytes).unwrap().unwrap();
        train(&mut trunk);
        train(&mut stored);
        assert!(stored.encode() == trunk.encode() && stored.encode() != bytes);

        bytes[100_000] ^= 1;
        assert!(Trunk::decode(&bytes).unwrap().is_none());
    }

    #[test]
    fn a_trunk_of_version_1_opens_whole() {
        let bytes = include_bytes!("../../../../tests/data/trunk-1.bin");
        let mut trunk = Trunk::decode(bytes).unwrap().unwrap();
        let network = trunk.trainer.model.to_network(Default::default());
        assert_eq!((network.checksum(), trunk.trainer.steps), (0x8a00_533a, 1));
        assert!(trunk.encode() == bytes);
    }
}
