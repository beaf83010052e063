//! The scenes and levels are built in by folder. Cargo sees an edit to one of their files, but would miss a new one.

fn main() {
    println!("cargo::rerun-if-changed=assets/scenes");
    println!("cargo::rerun-if-changed=assets/levels");
}
