//! Claims that need more than an expression name a probe: Rust that the caller of a census registers.

use std::sync::OnceLock;

pub use layoutc_runtime::Probed;
use layoutc_spec::{Format, Level, Role, Schema};

use crate::Fingerprints;

/// The cases of each probe in one file, by the probe's name. The claim's `when` is applied to them afterwards.
pub type Cases = Vec<(&'static str, Vec<Probed>)>;

type Run = dyn Fn(&[u8]) -> Result<Cases, String> + Send + Sync;

/// The probes of one format. They are one function, so that a file is parsed and decoded once for all of them.
pub struct Probes {
    format: String,
    compiled_from: Schema,
    /// `compiled_from`, loaded when it first has to be compared with another schema.
    loaded: OnceLock<Option<Format>>,
    names: Vec<&'static str>,
    pub(crate) run: Box<Run>,
}

impl Probes {
    /// The probes of `format` that are called `names`, whose code was generated from `compiled_from`. `run` gets the
    /// bytes of each readable file. An error from it, or a panic, makes that file unreadable.
    pub fn new<C: IntoIterator<Item = (&'static str, Vec<Probed>)>>(
        format: &str,
        compiled_from: Schema,
        names: &[&'static str],
        run: impl Fn(&[u8]) -> layoutc_runtime::Result<C> + Send + Sync + 'static,
    ) -> Self {
        let run = move |bytes: &[u8]| run(bytes).map(Cases::from_iter).map_err(|error| error.to_string());
        Self { format: format.into(), compiled_from, loaded: OnceLock::new(), names: names.into(), run: Box::new(run) }
    }

    /// The probes among `all` that run `name` for a format, or why none does.
    pub(crate) fn find<'p>(all: &'p [Self], format: &Format, name: &str) -> Result<&'p Self, String> {
        match all.iter().find(|probes| probes.format == format.name && probes.names.contains(&name)) {
            None => Err("this program does not have its probe".into()),
            Some(probes) if !probes.fit(format) => Err("its probe was compiled for another layout".into()),
            Some(probes) => Ok(probes),
        }
    }

    /// Whether a format still has all that the probes' code was generated from.
    fn fit(&self, format: &Format) -> bool {
        let parts = |format: &Format| Fingerprints::new(format).of_layout();
        let compiled = || self.loaded.get_or_init(|| self.compiled_from.load().ok()).as_ref();
        self.compiled_from.is_source_of(format)
            || compiled().is_some_and(|compiled| parts(compiled).is_subset(&parts(&with_old_labels(format, compiled))))
    }
}

/// `format` with what `compiled` says about its fields, as far as that does not change how a file is read: constraints
/// that are only findings, defaults, and the names of fields that were Unknown.
fn with_old_labels(format: &Format, compiled: &Format) -> Format {
    let mut format = format.clone();
    for record in &mut format.records {
        let old_fields = compiled.records.iter().filter(|old| old.name == record.name).flat_map(|old| &old.fields);
        for (field, old) in record.fields.iter_mut().zip(old_fields) {
            if [&*field, old].iter().all(|it| !it.required && matches!(it.role, Role::Stored | Role::Constant(_))) {
                field.role = old.role.clone();
            }
            if old.rating.level == Level::Unknown {
                field.name = old.name.clone();
            }
            field.default = old.default.clone();
        }
    }
    format
}
