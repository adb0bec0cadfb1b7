//! Tells `src/probes.rs` which schema the probes are generated from.

#[path = "src/digest.rs"]
mod digest;

fn main() {
    let folder = format!("{}/flver2", layoutc_schemas::DIR);
    let schema = layoutc_spec::Schema::read(&folder).unwrap_or_else(|errors| panic!("{errors}"));
    println!("cargo::rerun-if-changed={folder}");
    println!("cargo::rustc-env=PROBED_DIGEST={}", digest::digest(&schema));
}
