use fastrand::Rng;
use shakmaty::Outcome;

use super::{
    testing::{game, games},
    *,
};
use crate::{chess::testing::random_start, formats::TextLines};

const HEAD: &str = "[Event \"a\"]\n[Result \"1-0\"]\n\n";

fn movetext(game: &PgnGame) -> String {
    game.to_string().split_once("\n\n").unwrap().1.trim().replace('\n', " ")
}

#[test]
fn moves_are_read_as_people_and_programs_write_them() {
    for moves in [
        "1.e4 e5 2.Nf3 Nf6 3.Bc4 Nxe4 4.O-O 1-0",
        "e2e4 e7e5 g1f3 g8f6 f1c4 f6e4 e1g1 1-0",
        "1 e2-e4 e7-e5, 2 Ng1-f3 Ng8-f6, 3 Bf1-c4 Nf6xe4, 4 0-0 1:0",
        "1. e4 1… e5\n\n2. ♘f3 ♞f6\r\r3. ♗c4 3. ... ♞×e4 4. O–O 1–0\n",
        "1) E4 E5 2) NF3 NF6 3) BC4 NXE4 4) OO 1 - 0",
        "1: e2 - e4 e5; 2: Nf3 Nf6; 3: Bc4 N x e4;\n4: 0 - 0; 1 : 0.",
        "1.\u{a0}Pe4\u{200e} \u{200b}e5 2Nf3 Nf6 3.) Bc4 Nxe4 4. O—O.\n1—0\n1-0",
        "% an escape\n1. e4 e5 2. nf3\n% another\nnf6 2. bc4 Ne4 4. o-o 1-0 1-0\n# a remark",
    ] {
        let read = game(&format!("{HEAD}{moves}"));
        assert_eq!(movetext(&read), "1. e4 e5 2. Nf3 Nf6 3. Bc4 Nxe4 4. O-O 1-0", "{moves}");
    }
}

#[test]
fn every_note_is_kept_in_its_place() {
    let text = "{first} [Event \"a\"] 1. e4!?+/= ;a } b\n($142 1. d4 -- (1... d5 *)) {x} e5$2 (=) (?) * {last}";
    assert_eq!(
        movetext(&game(text)),
        "{ first } 1. e4 $5 $14 { a ) b } ( $142 1. d4 -- ( 1... d5 { * } ) ) { x } 1... e5 $2 { (=) } $2 { last } *"
    );
}

#[test]
fn a_damaged_game_is_refused_with_its_line_and_the_next_is_read() {
    let deep = format!("1. e4 {}{} 1-0", "(1. d4 ".repeat(201), ")".repeat(201));
    let endless = "Nf3 Nf6 Ng1 Ng8 ".repeat(5001) + "1-0";
    let large = format!("1. e4 {{{}}} 1-0", format!("{}\n", "x".repeat(1 << 20)).repeat(5));
    for (moves, cause) in [
        ("1. e4 e5\n2. Sf3 Sc6 1-0", "line 5: \"Sf3\" is not a legal move, with the English"),
        ("1. e4 (1. d4 d5\n2. c4 1-0", "line 4: a ( is never closed"),
        ("1. e4 ) e5 1-0", "line 4: \")\" is not"),
        ("1. e4 {open e5 1-0", "line 4: a { is never closed"),
        ("1. e4 {open e5\n2. Nf3 {shut} Nc6 1-0", "line 4: a { is never closed"),
        ("1. e4 Nc6 3. Bb5 1-0", "line 4: move 3 comes where move 2 is due"),
        ("1. e4 e5 2... Nc3 1-0", "line 4: Black's move 2 comes where White's is due"),
        ("[Variant \"Atomic960\"]\n1. e4 1-0", "line 1: the variant"),
        ("1. e4 e5\n1. d4 d5 1-0", "line 5: move 1 comes where move 2 is due"),
        ("1. e4 e5 2. N f3 1-0", "line 4: \"N\" is not"),
        ("1. e4 e5\n\nand so\n2. Nf3 1-0", "line 6: \"and\" is not"),
        ("1. e4 e5 0-0", "line 4: \"0-0\" is not"),
        ("1. e4 e5 2. Nf3\nNz6 1-0", "line 5: \"Nz6\" is not"),
        ("1. e4 1-0 e5", "line 4: \"e5\" follows the result"),
        ("1. e4 0-1", "line 4: the tags give the result 1-0, and the moves 0-1"),
        ("1. e4 \0\0\0\0 e5 1-0", "line 4: it has zero bytes"),
        ("1. e4 f6 2. Qh5+ -- 1-0", "line 4: a null move is made in check"),
        ("[Round 1]\n1. e4 1-0", "line 4: \"[Round 1]\" is not a tag"),
        ("[FEN \"8/8 w\"]\n1-0", "line 1: bad FEN"),
        ("[Variant \"Atomic\"]\n1. e4 1-0", "line 1: the variant \"Atomic\""),
        (&deep, "line 4: variations nest more than 200 deep"),
        (&endless, "line 4: the game has more than 20000 plies"),
        (&large, "line 4: the game is longer than 4 MiB"),
    ] {
        let read = games(format!("{HEAD}{moves}\n\n{HEAD}1. c4 {{fine}} 1-0").as_bytes());
        let [Err(fault), Ok(next)] = &read[..] else { panic!("{cause}: {read:?}") };
        assert!(fault.to_string().starts_with(cause), "{cause}: {fault}");
        assert_eq!(movetext(next), "1. c4 { fine } 1-0");
    }
}

#[test]
fn a_game_needs_no_last_word_where_it_is_plainly_whole() {
    for text in [
        "1. e4 e5",
        "[Variant \"Fischer Random Chess\"] [FEN \"4k3/8/8/8/8/8/8/R3K3 b - - 0 0\"] 0... Kd7 1. Ra7+",
        "[White \"me\"] 1. e4",
        "[Result \"0-1\"] f3 e5 g4 Qh4#",
        "[Result \"1-0\"] [PlyCount \"1\"] e4",
        "[FEN \"4k3/8/8/8/8/8/8/R3K3 b - - 0 1\"] 41... Kd7 42. Ra7+",
    ] {
        assert!(!game(text).main_line.plies.is_empty());
    }
    assert!(game("[Result \"0-0\"] 0-0").main_line.plies.is_empty());
    assert_eq!(games(b"e4 e5 1-0 1. d4 *\nc4 0-1").iter().flatten().count(), 3);
}

/// Each game's moves and warnings, or its fault.
fn outline(text: &str) -> Vec<String> {
    let describe = |game: GameText| {
        let mut warnings = Vec::new();
        let read = game.read(&mut warnings).map_or_else(|e| e.to_string(), |game| movetext(&game));
        warnings.iter().fold(read, |all, warning| format!("{all} | {warning}"))
    };
    Splitter::new(TextLines::new(text.as_bytes())).map(describe).collect()
}

#[track_caller]
fn assert_outlines(cases: &[(&str, &[&str])]) {
    for (text, expected) in cases {
        let found = outline(text);
        let is_expected = |(found, expected): (&String, &&str)| match expected.strip_suffix('…') {
            Some(beginning) => found.starts_with(beginning),
            None => found == expected,
        };
        let is_right =
            found.len() == expected.len() && found.iter().zip(*expected).all(is_expected);
        assert!(is_right, "{text:?}: {found:?}");
    }
}

#[test]
fn signs_and_notes_are_read_in_their_usual_spellings() {
    assert_outlines(&[
        (
            "e4 a6 e5 d5 exd6 e.p.+ a5 dxc7 a4 cxb8(Q) e5 *",
            &["1. e4 a6 2. e5 d5 3. exd6 a5 4. dxc7 a4 5. cxb8=Q e5 *"],
        ),
        (
            "e4 a6 e5 d5 exd6 e.p a5 dxc7 a4 cxb8n",
            &["1. e4 a6 2. e5 d5 3. exd6 a5 4. dxc7 a4 5. cxb8=N *"],
        ),
        ("1. f3 e5 2. g4 Qh4 mate 0 - 1", &["1. f3 e5 2. g4 Qh4# 0-1"]),
        (
            "1. e4 (0:01) e5 [0:02] 2. d4 0:03 d5 (4s) ½ - ½",
            &["1. e4 { (0:01) } 1... e5 { [0:02] } 2. d4 { 0:03 } 2... d5 { (4s) } 1/2-1/2"],
        ),
        (
            "1. e4 [%clk 0:01:00] Black resigns 1-0 (on time)",
            &["1. e4 { [%clk 0:01:00] } { Black resigns } { (on time) } 1-0"],
        ),
        ("1. e4 e5 0-0", &["1. e4 e5 *"]),
        ("1. e4 e5 2. 0-0", &["line 1: \"0-0\" is not…"]),
        (
            "[Result \"0-0\"] 1. e4 e5 2. Nf3 Nf6 3. Be2 Be7 0-0",
            &["1. e4 e5 2. Nf3 Nf6 3. Be2 Be7 *"],
        ),
        (
            "[Result \"0-0\"] 1. e4 e5 2. Nf3 Nf6 3. Be2 Be7 4. 0-0 0-0 0-0",
            &["1. e4 e5 2. Nf3 Nf6 3. Be2 Be7 4. O-O O-O *"],
        ),
        ("[Result \"+/-\"]\n\n+/-", &["*"]),
        (
            "1. e4 {a {b} c} e5 {d {e4} f\n{g} h} *",
            &["1. e4 { a (b) c } 1... e5 { d (e4) f (g) h } *"],
        ),
        ("1. e4 {a {b} e5 {c} *", &["1. e4 { a {b } 1... e5 { c } *"]),
        ("[Variant \"Regular\"] e4 * [Variant \"Odds Chess\"] d4 *", &["1. e4 *", "1. d4 *"]),
    ]);
}

#[test]
fn a_semicolon_parts_moves_or_begins_a_comment() {
    assert_outlines(&[
        ("1. e4 e5; 2. Nf3 Nc6; 3. Bb5 a6", &["1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 *"]),
        (
            "1. e4 {a}; e5; solid\n2. d4 ; d5 next",
            &["1. e4 { a } 1... e5 { solid } 2. d4 { d5 next } *"],
        ),
        (
            "1. e4 e5 ; 2. f4\n2. d4",
            &["1. e4 e5 { 2. f4 } 2. d4 * | line 1: the ; makes a comment of \"2. f4\""],
        ),
        ("1. e4 e5; 2. f4 Nz6", &["1. e4 e5 { 2. f4 Nz6 } * | line 1: the ;…"]),
    ]);
}

#[test]
fn a_faulty_side_line_is_named_and_kept_as_text() {
    assert_outlines(&[
        (
            "1. e4 e5\n(1... c5 {so} 2. Nf6) 2. Nf3 *",
            &[
                "1. e4 e5 { (1... c5 (so) 2. Nf6) } 2. Nf3 * | line 2: a side line cannot be played: \"Nf6\" is not…",
            ],
        ),
        (
            "1. e4 e5 (2. Nf3 Nc6) 2. d4",
            &["1. e4 e5 { (2. Nf3 Nc6) } 2. d4 * | line 1: a side line cannot be played: move 2…"],
        ),
        ("1- e4 [1.d4 d5] e5", &["1. e4 { [1.d4 d5] } 1... e5 * | line 1: a side line in square…"]),
        ("1. e4 (1. d4 (1. Z) d5) e5", &["1. e4 ( 1. d4 { (1. Z) } 1... d5 ) 1... e5 * | line 1…"]),
        (
            "(1. d4) 1. e4",
            &[
                "{ (1. d4) } 1. e4 * | line 1: a side line cannot be played: it comes before any move",
            ],
        ),
        (
            "e4 e5 Nf3 Nf6 Be2 Be7 O-O (4... O-O)",
            &["1. e4 e5 2. Nf3 Nf6 3. Be2 Be7 4. O-O { (4... O-O) } * | line 1…"],
        ),
    ]);
}

#[test]
fn titles_are_passed_over_and_no_game_is() {
    let both: &[&str] = &["1. e4 e5 *", "1. d4 *"];
    assert_outlines(&[
        ("Game 1\n1. e4 e5 1-0\n\nGame 2\n1. d4 d5 0-1", &["1. e4 e5 1-0", "1. d4 d5 0-1"]),
        ("Game 1\n1. e4 e5\nGame 2: A - B 1-0\n======\n1. d4\n\nThe end", both),
        (
            "1. Runde\nSicilian, 2. c3\n[Event \"x\"]\n1. e4 e5 *\n2. Runde\n[Event \"x\"]\n\nMate in 2\n1. d4 *",
            both,
        ),
        ("1. e4 e5\n\n1. d4", both),
        ("1. e4\n\n1. ... e5 *\nd4", both),
        ("1. E4 E5 2. NF3 NC6\n\n[Event \"x\"]\n\n1. d4 *", &["1. e4 e5 2. Nf3 Nc6 *", "1. d4 *"]),
        ("1. P-K4 P-K4 2. P-Q4\n\n[Event \"x\"]\n\n1. d4 *", &["line 1: \"P-K4\"…", "1. d4 *"]),
        ("Moves: e4 e5\n\n[Event \"x\"]\n\n1. d4 *", &["line 1: \"Moves:\"…", "1. d4 *"]),
    ]);
}

#[test]
fn a_broken_tag_never_makes_a_second_game() {
    let board = "4k3/8/8/8/8/8/4P3/4K3";
    for fen in ["[FEN \"@ w\n- - 0 1\"]", "[FEN \"@ w - - 0 1\r\"]", "[FEN\n\"@\n\nw\"\n]"] {
        let read = game(&format!("{}\n[Result \"*\"]\n\n1. e4 *", fen.replace('@', board)));
        assert_eq!(read.start.fen(), format!("{board} w - - 0 1"));
    }
    for fen in ["[FEN \"@ w\n- e3 e4 0 1", "FEN \"@ w\"]", "[Site \"a\"]\nFEN: @ w", "[FEN @ w]"] {
        let text = format!("{}\n[Event \"a\"]\n\n1. e4 *", fen.replace('@', board));
        assert!(matches!(&games(text.as_bytes())[..], [Err(_)]), "{text}");
    }
}

#[test]
fn only_the_last_game_of_a_file_can_be_cut_off() {
    assert_outlines(&[
        ("[Result \"*\"]\n\n1. e4 e5\n\n[White \"B\"]\n\n1. d4 *", &["1. e4 e5 *", "1. d4 *"]),
        ("[Result \"1-0\"]\n\n[White \"B\"]\n[Result \"0-1\"]\n\n1. d4 0-1", &["1-0", "1. d4 0-1"]),
        ("[Result \"*\"]\n\n1. e4\n\n[Result \"*\"]\n\n1. d4", &["1. e4 *", "1. d4 *"]),
        (
            "[Result \"*\"]\n\n1. e4\n\n[Result \"1-0\"]\n\n1. d4",
            &["1. e4 *", "line 7: the game is cut off…"],
        ),
        ("[Result \"*\"] 1. e4 *\n[Result \"*\"]", &["1. e4 *", "line 2: the game is cut off…"]),
    ]);
}

#[test]
fn a_long_comment_is_wrapped_and_reads_back_with_the_same_words() {
    let rng = &mut Rng::with_seed(21);
    let pieces =
        ["[%clk 0:01:00]", "%", "[Event \"a\"]", "1-0", "a few plain words", "é", "\n", " "];
    for round in 0..300 {
        let kinds = &pieces[..=round % pieces.len()];
        let words: Vec<&str> =
            (0..rng.usize(1..150)).map(|_| *rng.choice(kinds).unwrap()).collect();
        let comment = format!("so {} on", words.join(" "));
        let written = game(&format!("1. e4 {{{comment}}} e5 *")).to_string();
        let mut lines = written.split_once("\n\n").unwrap().1.lines();
        assert!(lines.all(|line| line.len() <= 255 && !line.starts_with(['%', '['])), "{written}");
        assert_eq!(written.matches(pieces[0]).count(), comment.matches(pieces[0]).count());
        let read = game(&written);
        let kept = read.main_line.plies[0].comments().flat_map(str::split_whitespace);
        assert!(kept.eq(comment.split_whitespace()), "{written}");
        assert_eq!(read.to_string(), written);
    }
    let written = game(&format!("1. e4 {{{}}} *", "word ".repeat(60))).to_string();
    assert!(written.lines().all(|line| line.len() < 80));
}

fn random_text(rng: &mut Rng, pieces: &[&str]) -> String {
    let text: String = (0..rng.usize(..12)).map(|_| *rng.choice(pieces).unwrap()).collect();
    text.lines().map(str::trim).collect::<Vec<_>>().join("\n").trim().to_owned()
}

fn random_variation(rng: &mut Rng, start: &Position, depth: u32) -> Variation {
    let note = |rng: &mut Rng, before: Option<&Position>| match (rng.u32(..3), before) {
        (0, Some(before)) if depth < 3 => match random_variation(rng, before, depth + 1) {
            variation if variation.plies.is_empty() => Note::Glyph(0),
            variation => Note::Variation(variation),
        },
        (1, _) => Note::Glyph(rng.u8(..)),
        _ => {
            Note::Comment(random_text(rng, &["x", " ", "\n", "{", "(", ";", "%", "[", "1-0", "é♘"]))
        }
    };
    let preface = (0..rng.u32(..2)).map(|_| note(rng, None)).collect();
    let (mut position, mut plies) = (start.clone(), Vec::new());
    while rng.u32(..40 >> (2 * depth.min(2))) > 0
        && let Some(mv) = rng.choice(position.legal_moves())
    {
        let notes =
            (0..rng.u32(..8).saturating_sub(5)).map(|_| note(rng, Some(&position))).collect();
        let ply = Ply { mv: (position.in_check() || rng.u32(..30) > 0).then_some(mv), notes };
        position = ply.play(&position);
        plies.push(ply);
    }
    Variation { preface, plies }
}

fn random_game(rng: &mut Rng) -> PgnGame {
    let start = random_start(rng);
    let value = |rng: &mut Rng| random_text(rng, &["a", " ", "\"", "\\", "]", "[", "{", "”", "é"]);
    PgnGame {
        tags: Tags(["Event", "White", "Board"].map(|name| (name.to_owned(), value(rng))).into()),
        main_line: random_variation(rng, &start, 0),
        outcome: rng.choice(["1-0", "0-1", "1/2-1/2", "*"]).unwrap().parse::<Outcome>().unwrap(),
        start,
    }
}

#[test]
fn a_game_that_is_written_reads_back_the_same() {
    let rng = &mut Rng::with_seed(17);
    let written: Vec<PgnGame> = (0..200).map(|_| random_game(rng)).collect();
    let read = games(written.iter().map(PgnGame::to_string).collect::<String>().as_bytes());
    assert_eq!(read.len(), written.len());
    for (written, read) in written.iter().zip(read) {
        let read = read.unwrap_or_else(|fault| panic!("{fault}\n{written}"));
        assert!(written.tags.0.iter().all(|tag| read.tags.0.contains(tag)), "{written}");
        assert_eq!((&read.main_line, read.outcome), (&written.main_line, written.outcome));
        assert_eq!(
            (read.start.fen(), read.to_string()),
            (written.start.fen(), written.to_string())
        );
    }
}

#[test]
fn no_damage_makes_the_reader_panic_and_what_it_accepts_reads_back() {
    let rng = &mut Rng::with_seed(18);
    let sound: Vec<String> = (0..20).map(|_| random_game(rng).to_string()).collect();
    for _ in 0..2000 {
        let mut bytes = rng.choice(&sound).unwrap().clone().into_bytes();
        for _ in 0..rng.u32(1..4) {
            let at = rng.usize(..=bytes.len());
            let end = (at + rng.usize(..8)).min(bytes.len());
            let any = rng.u8(..);
            let byte = *rng.choice(b"{}()[]\"\\;$.%\n\r\x00190-=!bK").unwrap();
            bytes.splice(at..end, [if rng.bool() { any } else { byte }]);
        }
        for accepted in games(&bytes).into_iter().flatten() {
            assert_eq!(game(&accepted.to_string()).to_string(), accepted.to_string());
        }
    }
}
