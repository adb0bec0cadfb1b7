//! A macro cannot tell Cargo about the folders that it embeds.

fn main() {
    for folder in ["assets", "guide", "templates"] {
        println!("cargo::rerun-if-changed={folder}");
    }
}
