//! The probes that the `layoutc` command has too.
//!
//! A census needs the schema that their code was generated from. The page has that already, so to keep the download
//! small this program has only its digest, from `build.rs`.

use layoutc_census::Probes;

use crate::digest::digest;
use crate::schemas::Draft;

/// The probes of FLVER2, if the schema that they were generated from is one of the site's.
pub fn probes(bundled: &[Draft]) -> Option<Probes> {
    let name = flver2::View::FORMAT;
    let schema = bundled.iter().find(|draft| draft.folder == name)?.schema();
    let is_source = digest(&schema).to_string() == env!("PROBED_DIGEST");
    is_source.then(|| Probes::new(name, schema, &flver::probes::NAMES, flver::probes::run))
}
