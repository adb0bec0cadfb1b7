//! Where a new crate gets the libraries that belong to this command: from wherever the command came from.

use std::path::Path;

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// The libraries that a derived crate names, and those that they need.
const DIRECT: [&str; 2] = ["macros", "runtime"];
const INDIRECT: [&str; 4] = ["rust", "schemas", "spec", "yaml-guard"];

/// The lines of `[dependencies]`, and a `[patch]` table if they need one.
pub fn dependencies() -> (String, String) {
    let receipt = std::env::current_exe()
        .ok()
        .and_then(|exe| std::fs::read_to_string(exe.parent()?.parent()?.join(".crates.toml")).ok());
    from_source(receipt.as_deref().unwrap_or_default(), Path::new(layoutc_schemas::DIR))
}

/// `receipt` is what `cargo install` noted, and `schemas` the folder from which that crate was compiled.
fn from_source(receipt: &str, schemas: &Path) -> (String, String) {
    let beside = schemas.parent().unwrap_or(schemas);
    let source =
        receipt.lines().find_map(|line| line.strip_prefix(&format!("\"layoutc {VERSION} ("))?.split(")\" =").next());
    let lines = |names: &[&str], source: &dyn Fn(&str) -> Option<String>| -> Option<String> {
        names.iter().map(|name| Some(format!("layoutc-{name} = {}\n", source(name)?))).collect()
    };
    let path = |dir: &Path| {
        dir.join("Cargo.toml").is_file().then(|| format!("{{ path = {} }}", quoted(&dir.to_string_lossy())))
    };

    let git = |_: &str| {
        let (url, commit) = source?.strip_prefix("git+")?.rsplit_once('#')?;
        Some(format!("{{ git = {}, rev = {} }}", quoted(url.split('?').next()?), quoted(commit)))
    };
    let checkout = |name: &str| path(&beside.join("codegen").join(name));
    if let Some(dependencies) = lines(&DIRECT, &git).or_else(|| lines(&DIRECT, &checkout)) {
        return (dependencies, String::new());
    }
    // Packages name each other by version, so unpacked ones stand in for the registry's.
    let unpacked = |name: &str| {
        path(&beside.join(format!("layoutc-{name}-{VERSION}")))
            .or_else(|| path(&beside.join(format!("layoutc-{name}"))))
    };
    let from_registry = schemas.join(".cargo-ok").exists();
    let patches = lines(&[&DIRECT[..], &INDIRECT].concat(), &unpacked).filter(|_| !from_registry);
    let versions = lines(&DIRECT, &|_| Some(quoted(VERSION))).unwrap_or_default();
    (versions, patches.map(|patches| format!("\n[patch.crates-io]\n{patches}")).unwrap_or_default())
}

/// A JSON string is a TOML string too.
fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_git_install_pins_its_commit() {
        let receipt = format!("[v1]\n\"layoutc {VERSION} (git+file:///repo?branch=main#abc123)\" = [\"layoutc\"]\n");
        let (dependencies, patches) = from_source(&receipt, Path::new(layoutc_schemas::DIR));
        assert!(dependencies.starts_with("layoutc-macros = { git = \"file:///repo\", rev = \"abc123\" }\n"));
        assert_eq!(patches, "");
    }

    #[test]
    fn unpacked_packages_are_patched_in_and_a_registry_is_not() {
        let dir = tempfile::tempdir().unwrap();
        let package = |name| dir.path().join(format!("layoutc-{name}-{VERSION}"));
        for name in DIRECT.into_iter().chain(INDIRECT) {
            std::fs::create_dir(package(name)).unwrap();
            std::fs::write(package(name).join("Cargo.toml"), "").unwrap();
        }
        let (dependencies, patches) = from_source("", &package("schemas"));
        assert!(dependencies.contains(&format!("layoutc-runtime = \"{VERSION}\"")));
        assert_eq!(patches.matches("{ path = ").count(), 6);

        std::fs::write(package("schemas").join(".cargo-ok"), "").unwrap();
        assert_eq!(from_source("", &package("schemas")), (dependencies, String::new()));
    }
}
