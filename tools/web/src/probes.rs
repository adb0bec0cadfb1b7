//! The probes that the `layoutc` command has too.
//!
//! A census needs the schema that their code was generated from. The page has that already, so to keep the download
//! small this program has only its digest, from `build.rs`.

use flver::probes::{NAMES, run};
use layoutc_census::Probes;
use layoutc_spec::LazyFormat;

use crate::digest::digest;
use crate::schemas::Draft;

/// The probes of FLVER2, if FLVER2 is among the `sought` formats and the site has the schema that they were built from.
pub fn probes(bundled: &[Draft], sought: &[LazyFormat]) -> Option<Probes> {
    let name = flver2::View::FORMAT;
    let format = sought.iter().find(|format| format.name() == name)?;
    let schema = bundled.iter().find(|draft| draft.folder == name)?.schema();
    (digest(&schema).to_string() == env!("PROBED_DIGEST")).then(|| match schema.is_source_of(format.get()) {
        true => Probes::of_format(format, &NAMES, run),
        false => Probes::new(name, schema, &NAMES, run),
    })
}
