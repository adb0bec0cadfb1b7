//! Claims that need more than an expression name a probe: Rust that the caller of a census registers.

use layoutc_spec::{Format, Schema};

/// What a probe found in one record.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Case {
    /// Which of the file's records it is, of those that the claim is about (`each`): its index in its table.
    pub position: usize,
    /// In how many of the record's cases the test holds.
    pub holds: u64,
    /// How many cases the record has: one, or one for each of its vertices, say.
    pub of: u64,
    /// What was found, where it does not hold.
    pub detail: String,
}

impl Case {
    /// A record that is one case. `detail` is called only if it does not hold.
    pub fn new(position: usize, holds: bool, detail: impl FnOnce() -> String) -> Self {
        Self { position, holds: holds.into(), of: 1, detail: if holds { String::new() } else { detail() } }
    }
}

/// The cases of each probe in one file, by the probe's name. The claim's `when` is applied to them afterwards.
pub type Cases = Vec<(&'static str, Vec<Case>)>;

type Run = dyn Fn(&[u8]) -> Result<Cases, String> + Send + Sync;

/// The probes of one format. They are one function, so that a file is parsed and decoded once for all of them.
pub struct Probes {
    format: String,
    compiled_from: Schema,
    names: Vec<&'static str>,
    pub(crate) run: Box<Run>,
}

impl Probes {
    /// The probes of `format` that are called `names`, whose code was generated from `compiled_from`. `run` gets the
    /// bytes of each readable file. An error from it, or a panic, makes that file unreadable.
    pub fn new(
        format: &str,
        compiled_from: Schema,
        names: &[&'static str],
        run: impl Fn(&[u8]) -> Result<Cases, String> + Send + Sync + 'static,
    ) -> Self {
        Self { format: format.into(), compiled_from, names: names.into(), run: Box::new(run) }
    }

    /// The probes among `all` that run `name` for a format, or why none does.
    pub(crate) fn find<'p>(all: &'p [Self], format: &Format, name: &str) -> Result<&'p Self, String> {
        match all.iter().find(|probes| probes.format == format.name && probes.names.contains(&name)) {
            None => Err("this program does not have its probe".into()),
            Some(probes) if !probes.compiled_from.is_source_of(format) => {
                Err("its probe was compiled from another schema".into())
            }
            Some(probes) => Ok(probes),
        }
    }
}
