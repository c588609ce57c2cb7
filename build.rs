//! Chooses the network to embed: the file that `EVALFILE` names, or else the repository's own.

use std::{env, fs, path::Path};

fn main() {
    println!("cargo::rerun-if-env-changed=EVALFILE");
    let chosen = env::var("EVALFILE").ok().filter(|path| !path.is_empty());
    let of_cargo = |name| env::var(name).expect("Cargo sets this");
    let root = of_cargo("CARGO_MANIFEST_DIR");
    let mut path = Path::new(&root).join(chosen.as_deref().unwrap_or("src/eval/nnue/default.nnue"));
    // With the weights' low and high bytes apart, a browser's download is 140 kB smaller.
    if of_cargo("CARGO_CFG_TARGET_ARCH") == "wasm32" {
        println!("cargo::rerun-if-changed={}", path.display());
        let network = fs::read(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
        let plane = |first| network.iter().copied().skip(first).step_by(2);
        path = Path::new(&of_cargo("OUT_DIR")).join("network");
        fs::write(&path, Vec::from_iter(plane(0).chain(plane(1)))).expect("OUT_DIR is writable");
    }
    println!("cargo::rustc-env=EMBEDDED_NETWORK={}", path.display());
}
