use std::sync::Arc;

use fearless_simd::{Level, dispatch};
use shakmaty::Color;

use super::{shape::MAX_WIDTH, *};
use crate::{
    chess::{
        Placed, Position,
        testing::{KIWIPETE, START, position, random_start},
    },
    eval::WinModel,
};

fn network(shape: Shape, mut weight: impl FnMut(i16) -> i16) -> Result<Network, NetworkError> {
    let mut rows = |count, limit| (0..count * shape.width()).map(|_| weight(limit)).collect();
    let hidden: Vec<_> = rows(shape.hidden_rows(), MAX_HIDDEN_WEIGHT);
    let output: Vec<_> = rows(Shape::OUTPUT_ROWS, MAX_OUTPUT_WEIGHT);
    let relations =
        Vec::from_iter((0..RELATIONS * shape.related()).map(|_| weight(MAX_HIDDEN_WEIGHT)));
    let output_biases = [i32::MAX, i32::MIN, 0, 1, 2, 3, i32::MIN, i32::MAX];
    let win_model = WinModel::from_numbers([200.0, 100.0, 50.0, 70.0]);
    let weights =
        Weights { hidden: &hidden, relations: &relations, output: &output, output_biases };
    Network::new(shape, weights, Experience { win_model, positions: 1 << 40 })
}

/// Up to three blocks of it see relations: a pair, and one alone.
fn shape(king_buckets: u8, width: usize) -> Shape {
    let plain = Shape::new(Inputs::with_king_buckets(king_buckets), width).unwrap();
    plain.with_related(width.min(3 * LANES)).unwrap()
}

fn random_network(width: usize) -> Arc<Network> {
    let mut rng = fastrand::Rng::with_seed(8);
    Arc::new(
        network(shape(Inputs::REGIONS, width), |limit| rng.i16(-limit / 8..=limit / 8)).unwrap(),
    )
}

/// From scratch and without SIMD. It panics on any overflow.
fn scalar_evaluation(network: &Network, position: &Position) -> i32 {
    let (shape, Weights { hidden, relations, output, .. }) = (network.shape(), network.weights());
    let (width, plain) = (shape.width(), shape.width() - shape.related());
    let bucket = output_bucket(position.board().occupied().count());
    let neurons = |side: Color| {
        let view = shape.inputs.view(side, position.king(side));
        let mut found = Vec::new();
        let push = |input| found.push(input ^ usize::from(side.is_black()));
        dispatch!(Level::new(), simd => find_relations(simd, position.board(), push));
        (0..width).map(move |neuron| {
            let inputs =
                position.board().iter().map(|(square, piece)| view.input(Placed { piece, square }));
            let rows = inputs.chain([shape.inputs.count()]);
            let men = rows.map(|row| hidden[row * width + neuron]).fold(0, i16::strict_add);
            let Some(neuron) = neuron.checked_sub(plain) else { return men };
            let rows = found.iter().map(|input| neuron / LANES * RELATIONS + input);
            rows.map(|row| relations[row * LANES + neuron % LANES]).fold(men, i16::saturating_add)
        })
    };
    let neurons: Vec<i16> = neurons(position.turn()).chain(neurons(!position.turn())).collect();
    network.score(bucket, kernels::scalar_screlu_dot(&neurons, &output[2 * bucket * width..]))
}

#[test]
fn incremental_updates_equal_the_scalar_evaluation_at_every_level() {
    const PLIES: usize = 150;
    let network = random_network(128);
    for level in simd_levels() {
        let mut rng = fastrand::Rng::with_seed(9);
        let mut accumulators = Accumulators::with_level(network.clone(), PLIES + 1, level);
        for _ in 0..30 {
            // Walks up and down a line as a search does.
            let mut line = vec![random_start(&mut rng)];
            accumulators.set_root(line[0].board());
            for _ in 0..PLIES {
                if rng.u8(..10) == 0 {
                    line.truncate(line.len().saturating_sub(rng.usize(1..4)).max(1));
                }
                let (ply, now) = (line.len() - 1, &line[line.len() - 1]);
                let incremental = accumulators.evaluate(ply, now.board(), now.turn());
                assert_eq!(incremental, scalar_evaluation(&network, now), "{}", now.fen());
                let moves = now.legal_moves();
                let special = moves.iter().copied().find(|mv| !mv.is_normal() && rng.bool());
                let mv = special.or_else(|| rng.choice(moves)).filter(|_| rng.u8(..20) > 0);
                if let Some(next) = mv.map(|mv| now.after(mv)).or_else(|| now.after_passing()) {
                    match mv {
                        Some(mv) => accumulators.advance(ply, &now.changes(mv), next.board()),
                        None => accumulators.pass(ply),
                    }
                    line.push(next);
                }
            }
        }
    }
}

#[test]
fn the_most_extreme_networks_that_load_do_not_overflow() {
    let full_board = position(START);
    for signs in [[1, 1], [1, -1], [-1, 1]] {
        let extreme = |limit| limit * signs[usize::from(limit == MAX_OUTPUT_WEIGHT)];
        let network = Arc::new(network(shape(1, MAX_WIDTH), extreme).unwrap());
        for level in simd_levels() {
            let mut accumulators = Accumulators::with_level(network.clone(), 1, level);
            accumulators.set_root(full_board.board());
            let score = accumulators.evaluate(0, full_board.board(), Color::White);
            assert_eq!(score, scalar_evaluation(&network, &full_board));
        }
    }
    for passed in [MAX_HIDDEN_WEIGHT, MAX_OUTPUT_WEIGHT] {
        assert!(network(shape(1, 32), |limit| -limit - i16::from(limit == passed)).is_err());
    }
}

#[test]
fn a_file_reads_back_whole_and_any_damage_is_noticed() {
    let network = random_network(32);
    let bytes = network.to_bytes();
    assert!(Network::from_bytes(&bytes).unwrap() == *network);
    for index in (0..128).chain((128..bytes.len()).step_by(997)).chain([bytes.len() - 1]) {
        let mut damaged = bytes.clone();
        damaged[index] ^= 0x40;
        assert!(Network::from_bytes(&damaged).is_err(), "byte {index}");
        assert!(Network::from_bytes(&bytes[..index]).is_err(), "length {index}");
    }
    assert!(matches!(
        Network::from_bytes(&[&bytes[..], &[0]].concat()),
        Err(NetworkError::TooLong)
    ));
}

/// A file of width 32 with this header, and weights that follow a pattern.
fn stored(header: &[u8], rows: i64) -> Result<Network, NetworkError> {
    let (mut bytes, weights) = (header.to_vec(), (rows + 17) * 32);
    bytes.extend((0..weights).flat_map(|i| ((i * i % 211 - 100) as i16).to_le_bytes()));
    bytes.extend((0..8_i32).flat_map(|bucket| (bucket * 50_000).to_le_bytes()));
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    Network::from_bytes(&bytes)
}

/// `kind` is that of the inputs, with any numbers that follow it.
fn version_2_header(kind: &[u32], last_bucket: u8, win_model: [f64; 4]) -> Vec<u8> {
    let mut bytes = b"DERAKHTN\x02\0\0\0\0\x09\0\0\x20\0\0\0\x08\0\0\0".to_vec();
    bytes.extend(kind.iter().flat_map(|number| number.to_le_bytes()));
    bytes.extend([0, 0, 0, 1].into_iter().chain([last_bucket; 28]));
    bytes.extend(win_model.into_iter().flat_map(f64::to_le_bytes));
    bytes.extend(123_u64.to_le_bytes());
    bytes
}

fn scores(network: &Network) -> [i32; 2] {
    [START, "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 b - -"]
        .map(|fen| scalar_evaluation(network, &position(fen)))
}

/// Guards the meaning of stored networks: input order, buckets, activation and scales.
#[test]
fn a_version_1_file_keeps_its_meaning() {
    let network = stored(b"DERAKHTN\x01\0\0\0\0\x03\0\0\x20\0\0\0\x08\0\0\0", 768).unwrap();
    assert_eq!(scores(&network), [-11, 86]);
    assert_eq!(network.experience.win_model.numbers(), [251.5, 85.5, 58.8, 83.8]);
    assert!(Network::from_bytes(&network.to_bytes()).unwrap() == network);
}

#[test]
fn a_version_2_file_keeps_its_meaning() {
    let network = stored(&version_2_header(&[1], 2, [200.0, 100.0, 50.0, 70.0]), 3 * 768).unwrap();
    assert_eq!(scores(&network), [436, 146]);
    let win_model = WinModel { even_chance: [200.0, 100.0], spread: [50.0, 70.0] };
    assert_eq!(network.experience, Experience { win_model, positions: 123 });
}

#[test]
fn a_file_with_relations_keeps_its_meaning() {
    let network = stored(&version_2_header(&[2, 32], 2, [100.0; 4]), 3 * 768 + 9472).unwrap();
    // Between them they have every kind of relation.
    let fens = [
        KIWIPETE,
        "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 b - -",
        "3r2k1/1P3pp1/7p/b2n4/3Q2q1/2N3P1/p4P1P/2B1K2R w - -",
        "r1b2rk1/ppq2p1p/2n1pQp1/3p2N1/1b1P4/2PB4/P1P2PPP/R1B1K2R b KQ -",
    ];
    assert_eq!(fens.map(|fen| scalar_evaluation(&network, &position(fen))), [318, -101, 33, -145]);
}

#[test]
fn a_header_that_makes_no_sense_is_refused_despite_its_checksum() {
    for (header, cause) in [
        (version_2_header(&[3], 2, [100.0; 4]), "inputs of kind 3"),
        (version_2_header(&[2, 64], 2, [100.0; 4]), "64 neurons are to see relations"),
        (version_2_header(&[1], 32, [100.0; 4]), "king bucket map"),
        (version_2_header(&[1], 1, [100.0; 4]), "2304 inputs"),
        (version_2_header(&[1], 2, [0.0; 4]), "win model"),
        (version_2_header(&[1], 2, [f64::NAN; 4]), "win model"),
    ] {
        let error = stored(&header, 3 * 768).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
