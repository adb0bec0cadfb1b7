//! Claims that need more than an expression name a probe: Rust that the caller of a census registers.

pub use layoutc_runtime::Probed;
use layoutc_spec::{Field, Format, LazyFormat, Role, Schema};

use crate::Fingerprints;

/// The cases of each probe in one file, by the probe's name. The claim's `when` is applied to them afterwards.
pub type Cases = Vec<(&'static str, Vec<Probed>)>;

type Run = dyn Fn(&[u8]) -> Result<Cases, String> + Send + Sync;

/// The probes of one format. They are one function, so that a file is parsed and decoded once for all of them.
pub struct Probes {
    format: String,
    /// The format that their code was generated from, unless its schema has errors.
    compiled_from: Option<LazyFormat>,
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
        Self::with_source(format, compiled_from.load().ok().map(Into::into), names, run)
    }

    /// The same, for a format that is checked already.
    pub fn of_format<C: IntoIterator<Item = (&'static str, Vec<Probed>)>>(
        compiled_from: &LazyFormat,
        names: &[&'static str],
        run: impl Fn(&[u8]) -> layoutc_runtime::Result<C> + Send + Sync + 'static,
    ) -> Self {
        Self::with_source(compiled_from.name(), Some(compiled_from.clone()), names, run)
    }

    fn with_source<C: IntoIterator<Item = (&'static str, Vec<Probed>)>>(
        format: &str,
        compiled_from: Option<LazyFormat>,
        names: &[&'static str],
        run: impl Fn(&[u8]) -> layoutc_runtime::Result<C> + Send + Sync + 'static,
    ) -> Self {
        let run = move |bytes: &[u8]| run(bytes).map(Cases::from_iter).map_err(|error| error.to_string());
        Self { format: format.into(), compiled_from, names: names.into(), run: Box::new(run) }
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
        let has_layout = |compiled| {
            Fingerprints::of_layout(compiled).is_subset(&Fingerprints::of_layout(&with_old_labels(format, compiled)))
        };
        self.compiled_from
            .as_ref()
            .map(LazyFormat::get)
            .is_some_and(|compiled| compiled.files == format.files || has_layout(compiled))
    }
}

/// `format` with what `compiled` says about its fields, as far as that does not change how a file is read: constraints
/// that are only findings, defaults and names.
fn with_old_labels(format: &Format, compiled: &Format) -> Format {
    let mut format = format.clone();
    for record in &mut format.records {
        let Some(old) = compiled.records.iter().find(|old| old.name == record.name) else { continue };
        let names = |fields: &[Field]| foldhash::HashSet::from_iter(fields.iter().map(|field| field.name.clone()));
        let new_names = names(&record.fields);
        let old_names = names(&old.fields);
        for (field, old) in record.fields.iter_mut().zip(&old.fields) {
            if [&*field, old].iter().all(|it| !it.required && matches!(it.role, Role::Stored | Role::Constant(_))) {
                field.role = old.role.clone();
            }
            // A name that has moved to other bytes is no renaming: the probe would read it from its old place.
            if !new_names.contains(&old.name) && !old_names.contains(&field.name) {
                field.name = old.name.clone();
            }
            field.default = old.default.clone();
        }
    }
    format
}
