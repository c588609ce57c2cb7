//! Ways to run the binary.

use std::{
    io::{BufRead, BufReader, Write},
    path::{Path, PathBuf},
    process::{ChildStdin, ChildStdout, Command, Stdio},
};

use shakmaty::{CastlingMode, Chess, Position, fen::Fen, uci::UciMove};

use crate::running::{PATIENCE, Running};

pub const BINARY: &str = env!("CARGO_BIN_EXE_derakht");
pub const KIWIPETE: &str = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1";

/// Public test data, which lies beside the repository. Tests that need it are ignored by default.
pub fn shared_data(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/data").join(path)
}

pub fn text(path: &Path) -> &str {
    path.to_str().unwrap()
}

pub struct Finished {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

pub fn run(arguments: &[&str]) -> Finished {
    finish(assert_cmd::Command::new(BINARY).args(arguments))
}

/// A limit on the size of files, in blocks of 512 bytes, stands in for a full disk.
#[cfg(unix)]
pub fn run_with_file_limit(blocks: u32, arguments: &[&str]) -> Finished {
    let script = format!("ulimit -f {blocks}; exec \"$@\"");
    finish(assert_cmd::Command::new("sh").args(["-c", &script, "sh", BINARY]).args(arguments))
}

fn finish(command: &mut assert_cmd::Command) -> Finished {
    let output = command.timeout(PATIENCE).output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|b| String::from_utf8(b).unwrap());
    Finished { code: output.status.code(), stdout, stderr }
}

/// The stdout of a run that must succeed.
#[track_caller]
pub fn succeed(arguments: &[&str]) -> String {
    let finished = run(arguments);
    assert_eq!(finished.code, Some(0), "{}", finished.stderr);
    finished.stdout
}

#[track_caller]
pub fn assert_refused(arguments: &[&str], cause: &str) {
    let Finished { code, stderr, .. } = run(arguments);
    assert!(matches!(code, Some(1 | 2)) && stderr.contains(cause), "{code:?}: {stderr}");
}

/// A running engine, as a GUI sees it.
pub struct Uci {
    _running: Running,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
}

impl Uci {
    pub fn start() -> Self {
        Self::spawn(&mut Command::new(BINARY))
    }

    pub fn spawn(command: &mut Command) -> Self {
        let running = Running::spawn(command.stdin(Stdio::piped()).stdout(Stdio::piped()));
        let input = running.child().stdin.take().unwrap();
        let output = BufReader::new(running.child().stdout.take().unwrap());
        Self { _running: running, input, output }
    }

    pub fn send(&mut self, lines: impl AsRef<[u8]>) -> &mut Self {
        self.input.write_all(&[lines.as_ref(), b"\n"].concat()).unwrap();
        self
    }

    pub fn set(&mut self, name: &str, value: impl std::fmt::Display) -> &mut Self {
        self.send(format!("setoption name {name} value {value}"))
    }

    /// The lines up to and including the first that starts with `prefix`.
    pub fn until(&mut self, prefix: &str) -> Vec<String> {
        let mut lines = Vec::new();
        for line in (&mut self.output).lines() {
            lines.push(line.unwrap());
            if lines[lines.len() - 1].starts_with(prefix) {
                return lines;
            }
        }
        panic!("the output ended before {prefix}: {lines:?}");
    }

    /// All that the commands so far have printed.
    pub fn sync(&mut self) -> Vec<String> {
        let mut lines = self.send("isready").until("readyok");
        lines.pop();
        lines
    }

    pub fn go(&mut self, position: &str, limits: &str) -> Search {
        Search(self.send(format!("position {position}\ngo {limits}")).until("bestmove"))
    }
}

/// The lines that a `go` printed.
#[derive(Debug)]
pub struct Search(pub Vec<String>);

impl Search {
    pub fn best_move(&self) -> &str {
        self.0[self.0.len() - 1].split(' ').nth(1).unwrap()
    }

    /// The words after `key` in the last line that has it.
    pub fn after(&self, key: &str) -> Vec<&str> {
        let found = self.0.iter().rev().find_map(|line| line.split_once(&format!(" {key} ")));
        found.unwrap_or_else(|| panic!("no {key} in {self:?}")).1.split(' ').collect()
    }

    /// The last `count` lines that have a score, each as a search of its own.
    pub fn last_lines(&self, count: usize) -> Vec<Self> {
        let scored: Vec<_> = self.0.iter().filter(|line| line.contains(" score ")).collect();
        scored[scored.len() - count..].iter().map(|&line| Self(vec![line.clone()])).collect()
    }

    pub fn number(&self, key: &str) -> i64 {
        self.after(key)[0].parse().unwrap()
    }

    pub fn score(&self) -> String {
        self.after("score")[..2].join(" ")
    }
}

/// The position after moves that must be legal.
pub fn after_moves(fen: &str, moves: &[&str]) -> Chess {
    let setup = fen.parse::<Fen>().unwrap();
    let mut chess: Chess = setup.into_position(CastlingMode::Standard).unwrap();
    for text in moves {
        chess.play_unchecked(text.parse::<UciMove>().unwrap().to_move(&chess).unwrap());
    }
    chess
}

/// Everything that a script of commands prints before the engine exits at the end of its input.
pub fn script(commands: &str) -> String {
    let finished = finish(assert_cmd::Command::new(BINARY).write_stdin(commands));
    assert_eq!((finished.code, finished.stderr.as_str()), (Some(0), ""));
    finished.stdout
}

/// A UCI engine in shell script, which runs `on_go` with `$position` and `$line` set.
#[cfg(unix)]
pub fn shell_engine(folder: &Path, on_go: &str) -> PathBuf {
    let script = format!(
        "#!/bin/sh\nwhile read -r line; do case $line in\n\
         uci) echo uciok ;;\nisready) echo readyok ;;\nposition*) position=$line ;;\n\
         go*) {on_go} ;;\nesac; done\n"
    );
    // Written by a child: a file that this process had open for writing might still be open in
    // another test's fork, and could then not be run.
    let path = folder.join("engine");
    let write = "printf %s \"$1\" > \"$2\" && chmod +x \"$2\"";
    assert!(
        Command::new("sh")
            .args(["-c", write, "sh", &script, text(&path)])
            .status()
            .unwrap()
            .success()
    );
    path
}

pub fn json(arguments: &[&str]) -> serde_json::Value {
    serde_json::from_str(&succeed(&[arguments, &["--json"]].concat())).unwrap()
}
