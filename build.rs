//! Chooses the network to embed: the file that `EVALFILE` names, or else the repository's own.

use std::{env, fs, path::Path};

fn main() {
    let chosen = env::var("EVALFILE").ok().filter(|path| !path.is_empty());
    let path = chosen.as_deref().unwrap_or("src/eval/nnue/default.nnue");
    println!("cargo::rerun-if-env-changed=EVALFILE\ncargo::rerun-if-changed={path}");
    let network = fs::read(path).unwrap_or_else(|error| panic!("cannot read {path}: {error}"));
    // With the weights' low and high bytes apart, a download of the engine is 140 kB smaller.
    let plane = |first| network.iter().copied().skip(first).step_by(2);
    let out = Path::new(&env::var_os("OUT_DIR").expect("Cargo sets this")).join("network");
    fs::write(out, Vec::from_iter(plane(0).chain(plane(1)))).expect("OUT_DIR is writable");
}
