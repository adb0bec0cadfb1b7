//! The bundled schemas' confidence levels, held against their published figures, made-up files and real ones.

mod corpus;
mod counterexamples;
mod coverage;
mod published;
mod refutable;

use std::{path::Path, sync::LazyLock};

use layoutc_census::{Census, Probes};
use layoutc_spec::{Format, Schema};

static FORMATS: LazyLock<Vec<Format>> = LazyLock::new(|| {
    let dirs = layoutc_spec::format_dirs(layoutc_schemas::DIR).unwrap();
    dirs.iter().map(|dir| layoutc_spec::load(dir).unwrap()).collect()
});

fn format(name: &str) -> &'static Format {
    FORMATS.iter().find(|format| format.name == name).unwrap()
}

/// A census of some formats, with the probes of FLVER2.
fn census(formats: &[Format]) -> Census {
    let schema = Schema::read(Path::new(layoutc_schemas::DIR).join("flver2")).unwrap();
    Census::new(formats).with_probes([Probes::new("flver2", schema, &flver::probes::NAMES, flver::probes::run)])
}
