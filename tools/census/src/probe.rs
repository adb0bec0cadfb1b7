//! Claims that need more than an expression name a probe: Rust that the caller of a census registers.

use std::sync::Arc;

pub use layoutc_runtime::Probed;
use layoutc_spec::{Field, Format, LazyFormat, Role, Schema};

use crate::Fingerprints;

/// The cases of each probe in one file, by the probe's name. The claim's `when` is applied to them afterwards.
pub type Cases = Vec<(&'static str, Vec<Probed>)>;

type Run = dyn Fn(&[u8]) -> Result<Cases, String> + Send + Sync;

/// The probes of one format. They are one function, so that a file is parsed and decoded once for all of them.
#[derive(Clone)]
pub struct Probes {
    format: String,
    /// The format that their code was generated from, unless its schema has errors.
    compiled_from: Option<LazyFormat>,
    names: Vec<&'static str>,
    pub(crate) run: Arc<Run>,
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
        Self { format: format.into(), compiled_from, names: names.into(), run: Arc::new(run) }
    }

    /// Whether a format still has all that the probes' code was generated from. An unchanged one loads nothing.
    fn fit(&self, format: &LazyFormat) -> bool {
        let has_layout = |compiled: &Format| {
            let relabelled = with_old_labels(format.get(), compiled);
            Fingerprints::of_layout(compiled).is_subset(&Fingerprints::of_layout(&relabelled))
        };
        self.compiled_from.as_ref().is_some_and(|compiled| {
            compiled.is_clone_of(format) || compiled.get().files == format.get().files || has_layout(compiled.get())
        })
    }
}

/// The probes that are registered for one format, each with whether it fits.
pub(crate) struct Offered<'p>(Vec<(&'p Probes, bool)>);

impl<'p> Offered<'p> {
    pub fn new(all: &'p [Probes], format: &LazyFormat) -> Self {
        let own = all.iter().filter(|probes| probes.format == format.name());
        Self(own.map(|probes| (probes, probes.fit(format))).collect())
    }

    /// The probes that run `name`, or why none does.
    pub fn find(&self, name: &str) -> Result<&'p Probes, String> {
        match self.0.iter().find(|(probes, _)| probes.names.contains(&name)) {
            None => Err("this program does not have its probe".into()),
            Some((_, false)) => Err("its probe was compiled for another layout".into()),
            Some((probes, true)) => Ok(probes),
        }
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
