use std::{io::Write, ops::ControlFlow};

use ruzstd::encoding::{CompressionLevel, compress_to_vec};

use super::*;

const GAME: &[u8] = b"[Event \"a\"]\n\n1. e4 e5 *\n\n";
const POSITION: &[u8] = b"# a book\n6k1/5ppp/8/8/8/8/8/R3K3 w - - bm Ra8#; id \"a\";\n";

fn gz(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn bz2(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = bzip2::write::BzEncoder::new(Vec::new(), bzip2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// After a frame to be skipped, as in lichess's databases.
fn zst(bytes: &[u8]) -> Vec<u8> {
    let skipped = b"\x50\x2a\x4d\x18\x04\0\0\0size";
    [&skipped[..], &compress_to_vec(bytes, CompressionLevel::Fastest)].concat()
}

fn tar(members: &[&[u8]]) -> Vec<u8> {
    let mut archive = tar::Builder::new(Vec::new());
    for (index, &member) in members.iter().enumerate() {
        let mut header = tar::Header::new_ustar();
        header.set_size(member.len() as u64);
        archive.append_data(&mut header, format!("{index}.pgn"), member).unwrap();
    }
    archive.into_inner().unwrap()
}

/// As an archiver writes to a pipe: each member's size comes after its data.
fn zip(members: &[&[u8]]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new_stream(Vec::new());
    let options = zip::write::SimpleFileOptions::default();
    archive.start_file("__MACOSX/._0.pgn", options).unwrap();
    archive.write_all(&[0; 9]).unwrap();
    for (index, member) in members.iter().enumerate() {
        archive.start_file(format!("{index}.pgn"), options).unwrap();
        archive.write_all(member).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// Each entry's last position or fault, and then the file's own fault.
fn read(bytes: &[u8]) -> Vec<String> {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(bytes).unwrap();
    let mut found = Vec::new();
    let ending = for_each_entry(file.path(), |entry| {
        found.push(
            entry
                .read(&mut Vec::new())
                .map_or_else(|e| e.to_string(), |game| game.last_position().fen()),
        );
        ControlFlow::<()>::Continue(())
    });
    found.extend(ending.err().map(|error| error.cause.to_string()));
    found
}

#[test]
fn every_packing_gives_the_same_entries() {
    for text in [GAME, POSITION] {
        let expected = read(&text.repeat(2));
        assert!(expected.len() == 2 && expected[0].contains(" w "));
        let archive = tar(&[&bz2(text), text]);
        let joined = [gz, bz2, zst].map(|pack| pack(text).repeat(2));
        let zips = [zip(&[text, text]), gz(&zip(&[&zip(&[text]), &gz(text)]))];
        for packed in joined.into_iter().chain(zips).chain([gz(&archive), archive]) {
            assert_eq!(read(&packed), expected);
        }
    }
}

#[test]
fn a_title_is_no_game_but_damage_between_games_is_reported() {
    assert_eq!(
        read(&[b"Club night (May)\n\n", GAME, b"-----\n", GAME].concat()),
        read(&GAME.repeat(2))
    );
    assert_eq!(read(&[b"Mates in one\n", POSITION].concat()), read(POSITION));
    assert!(read(&[GAME, &[0; 64]].concat())[1].starts_with("game 2, line 5"));
}

#[test]
fn other_formats_and_deep_nests_are_refused_by_name() {
    assert!(read(b"\xfd7zXZ\0 and so on")[0].contains("xz format"));
    assert!(
        read(&(0..5).fold(GAME.to_vec(), |bytes, _| gz(&bytes)))[0].contains("more than 4 times")
    );
}

#[test]
fn damage_to_the_packing_is_noticed() {
    for pack in [gz, bz2, zst] {
        let whole = pack(GAME);
        let mut changed = whole.clone();
        changed[whole.len() - 2] ^= 0xff;
        for damaged in [&whole[..whole.len() - 6], &changed] {
            assert_ne!(read(damaged), read(GAME));
        }
    }
}

#[test]
fn a_download_that_is_cut_off_gives_its_games_and_a_plain_message() {
    let rng = &mut fastrand::Rng::with_seed(20);
    let game = |_| format!("[White \"Réti {}\"]\n[Result \"*\"]\n\n1. e4 e5 *\n\n", rng.u64(..));
    let text: String = (0..5000).map(game).collect();
    let (in_tar, in_zip) = (|text: &[u8]| tar(&[text]), |text: &[u8]| zip(&[text]));
    for (pack, least) in
        [(gz as fn(&[u8]) -> _, 4000), (bz2, 1000), (zst, 1000), (in_tar, 4000), (in_zip, 0)]
    {
        let whole = pack(text.as_bytes());
        let found = read(&whole[..whole.len() * 9 / 10]);
        assert!(found.len() > least && found.last().unwrap() == "it is cut off or damaged");
    }
}

#[test]
fn a_zstandard_window_may_have_2_gib() {
    // One raw block, in a frame with a window of that power of two.
    let frame = |power: u8| {
        let block = ((GAME.len() as u32) << 3 | 1).to_le_bytes();
        [b"\x28\xb5\x2f\xfd\0", &[(power - 10) << 3][..], &block[..3], GAME].concat()
    };
    assert_eq!(read(&frame(31)), read(GAME));
    assert_eq!(read(&frame(32)), ["its Zstandard window is larger than 2 GiB"]);
}

#[test]
fn each_member_has_its_own_encoding() {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(&zip(&[b"[White \"H\xfcbner\"] *", "[White \"Цой\"] *".as_bytes()])).unwrap();
    let mut names = Vec::new();
    let visit = |entry: Entry| {
        names.push(entry.sound_tags().unwrap().get("White").unwrap().to_owned());
        ControlFlow::<()>::Continue(())
    };
    assert!(for_each_entry(file.path(), visit).unwrap().is_continue());
    assert_eq!(names, ["Hübner", "Цой"]);
}

#[test]
fn blank_lines_count_towards_the_limit_of_a_suite() {
    for line in ["\n".to_owned(), " ".repeat(1023) + "\n"] {
        let mut file = tempfile::NamedTempFile::new().unwrap();
        file.write_all(&gz(line.repeat((1 << 20) / line.len()).as_bytes()).repeat(300)).unwrap();
        let error = read_suite(file.path()).unwrap_err();
        assert!(error.to_string().contains("a suite may have 64 MiB"), "{error}");
    }
}

#[test]
fn an_archive_names_its_faulty_members_and_goes_on() {
    let found = read(&tar(&[b"\xfd7zXZ\0 and so on", b"\n1. e5 *", GAME]));
    assert!(found[0].starts_with("\"1.pgn\", game 1, line 2: \"e5\""), "{found:?}");
    assert!(found[1] == read(GAME)[0] && found[2].starts_with("\"0.pgn\": it is in xz"));
}

#[test]
fn no_bytes_make_a_reader_panic() {
    let rng = &mut fastrand::Rng::with_seed(19);
    let suite =
        b"4k3/8/8/8/8/8/8/4K2R w K - 0 1 bm O-O; c0 \"O-O=1\"; dm 3 ;D1 15\nepd 8 w\nperft 1 2";
    let sound =
        [gz(GAME), bz2(GAME), zst(&GAME.repeat(9)), tar(&[GAME]), zip(&[GAME]), suite.to_vec()];
    for round in 0..1500 {
        let mut bytes = sound[round % sound.len()].clone();
        for _ in 0..rng.u32(1..4) {
            let at = rng.usize(..bytes.len().min(600));
            bytes[at] = rng.u8(..);
        }
        read(&bytes);
        let lines: Vec<TextLine> = crate::formats::TextLines::new(&bytes[..]).flatten().collect();
        let (cases, errors) = crate::app::perft::suite::parse(&lines);
        assert!(cases.len() + errors.len() <= lines.len());
        lines.iter().for_each(|line| drop(crate::app::suite::Problem::parse(line)));
    }
}
