//! What must hold of a [`Format`] beyond its names and types. Each file is named for what it guarantees.
//!
//! The checks also run on a schema with errors, and pass over the items that have one.

pub(crate) mod cases;
mod context_available;
mod divisors_computable;
mod expressions_evaluable;
mod fields_tile_records;
mod figures_consistent;

mod links_well_formed;
mod nesting_bounded;
mod prose_references_exist;
mod reads_acyclic;
mod rust_names_distinct;
mod sizes_fit_types;
mod tables_indexable;
mod trailers_reachable;

use std::ops::Deref;

use crate::diagnostic::Report;
use crate::plan::Plan;
use crate::{Field, FieldId, Format, Link, LinkId, Origin};

/// Reports all that is wrong with a format, and gives it back.
pub(crate) fn run(format: Format, report: &Report) -> Format {
    check_declarations(&format, report);
    if report.has_errors() {
        return format;
    }
    // Only a format with no other error has a plan.
    let plan = Plan::new(format);
    reads_acyclic::check(&plan, report);
    plan.format
}

fn check_declarations(format: &Format, report: &Report) {
    let checker = Checker { format, report };
    sizes_fit_types::check(&checker);
    trailers_reachable::check(&checker);
    fields_tile_records::check(&checker);
    expressions_evaluable::check(&checker);
    figures_consistent::check(&checker);
    // The checks in here follow links to their ends.
    if nesting_bounded::check(&checker) {
        links_well_formed::check(&checker);
        tables_indexable::check(&checker);
        context_available::check(&checker);
    }
    rust_names_distinct::check(&checker);
    prose_references_exist::check(format, report);
    divisors_computable::check(format, report);
}

struct Checker<'a> {
    format: &'a Format,
    report: &'a Report<'a>,
}

impl<'a> Deref for Checker<'a> {
    type Target = Report<'a>;

    fn deref(&self) -> &Report<'a> {
        self.report
    }
}

impl<'a> Checker<'a> {
    /// The fields that have no error yet.
    fn fields(&self) -> impl Iterator<Item = (FieldId, &'a Field)> {
        let fields = self.format.record_ids().flat_map(|record| record.fields(self.format));
        fields.filter(|(_, field)| self.is_sound(&field.origin))
    }

    /// The links that have no error yet.
    fn links(&self) -> impl Iterator<Item = (LinkId, &'a Link)> {
        let links = self.format.record_ids().flat_map(|record| record.links(self.format));
        links.filter(|(_, link)| self.is_sound(&link.origin))
    }

    /// Whether none of these keys of an item has an error.
    fn are_sound(&self, item: &Origin, keys: &[&str]) -> bool {
        self.is_sound(item) || keys.iter().all(|key| self.is_sound(&item.key(key)))
    }
}
