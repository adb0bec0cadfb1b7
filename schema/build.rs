//! Checks each built-in schema once, and stores the result, so that no program has to when it starts.

fn main() {
    println!("cargo::rerun-if-changed={}", if cfg!(feature = "embedded") { "." } else { "build.rs" });
    #[cfg(feature = "embedded")]
    if let Err(error) = store_formats() {
        eprintln!("{error}");
        std::process::exit(1);
    }
}

/// Writes each format and its signature to a file, and `stored.rs`, which includes them all.
#[cfg(feature = "embedded")]
fn store_formats() -> Result<(), Box<dyn std::error::Error>> {
    use std::{env, fs, path::PathBuf};

    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or("cargo sets OUT_DIR")?);
    let mut entries = String::new();
    for dir in layoutc_spec::format_dirs(".")? {
        let format = layoutc_spec::load(dir)?;
        let signature = postcard::to_allocvec(&layoutc_spec::Signature::of(&format))?;
        fs::write(out.join(&format.name), postcard::to_allocvec(&format)?)?;
        entries += &format!("(&{signature:?}, include_bytes!({:?})),\n", format.name);
    }
    Ok(fs::write(out.join("stored.rs"), format!("&[\n{entries}]\n"))?)
}
