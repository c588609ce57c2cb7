//! Chooses the network to embed: the file that `EVALFILE` names, or else the repository's own.

use std::{env, path::Path};

fn main() {
    println!("cargo::rerun-if-env-changed=EVALFILE");
    let chosen = env::var("EVALFILE").ok().filter(|path| !path.is_empty());
    let root = env::var("CARGO_MANIFEST_DIR").expect("Cargo sets this");
    let path = Path::new(&root).join(chosen.as_deref().unwrap_or("src/eval/nnue/default.nnue"));
    println!("cargo::rustc-env=EMBEDDED_NETWORK={}", path.display());
}
