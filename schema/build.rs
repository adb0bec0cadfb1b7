//! Embeds the schemas again when a file is changed, added or removed.

fn main() {
    println!("cargo::rerun-if-changed={}", if cfg!(feature = "embedded") { "." } else { "build.rs" });
}
