//! Every directive and link in a page or a note is well formed, and names something that exists.

use crate::diagnostic::{Focus, Report};
use crate::prose::{Fault, Parsed, Problem, Reader, Resource};
use crate::{Code, Diagnostics, Element, Format, Origin, Schema, yaml};

pub(super) fn check(format: &Format, report: &Report) {
    report_problems(format, report, |parsed| parsed.problems);
}

impl Schema {
    /// Passes `check` each image of the prose, and each link that leaves the format. Its faults become errors at
    /// those places. `format` is what this schema loaded as.
    pub fn check_resources(
        &self,
        format: &Format,
        mut check: impl FnMut(&Resource) -> Result<(), Fault>,
    ) -> Result<(), Diagnostics> {
        // Finding the line of a note means parsing the YAML again, which most schemas have no need of.
        if !self.files().iter().any(|file| ["![", "format:", "site:"].iter().any(|sign| file.text.contains(sign))) {
            return Ok(());
        }
        let mut report = Report::new(self);
        yaml::read_documents(self, &mut report);
        report_problems(format, &report, |parsed| parsed.resource_problems(&mut check));
        report.finish()
    }
}

/// Parses each page and note, and reports the problems that `find` gives for it.
fn report_problems(format: &Format, report: &Report, mut find: impl FnMut(Parsed) -> Vec<Problem>) {
    let reader = Reader::new(format);
    for page in &format.pages {
        for Problem { range, fault } in find(reader.parse(&page.text, Some(&page.name))) {
            if report.is_full() {
                return;
            }
            let (message, help) = fault.explain();
            report.error_in_text(Code::BadReference, &page.name, range, message, help);
        }
    }
    each_note(format, |text, origin, key| {
        // Most notes hold no directive and no link, and parsing them all would show in the time of a check.
        // An imported note may name what only its own format has.
        if report.is_full() || crate::imports::import_of(&origin.file).is_some() || !text.contains(['{', '[', '<']) {
            return;
        }
        for Problem { range, fault } in find(reader.parse(text, None)) {
            let (message, help) = fault.explain();
            report.error_on(Focus::Within(range), Code::BadReference, &origin.key(key), message, help);
        }
    });
}

/// Calls `visit` with each note, the item that has it and its key there.
fn each_note(format: &Format, mut visit: impl FnMut(&str, &Origin, &str)) {
    format.claims.iter().for_each(|claim| visit(&claim.says, &claim.origin, "says"));
    for question in &format.questions {
        visit(&question.asks, &question.origin, "asks");
        visit(&question.settled_by, &question.origin, "settled_by");
    }
    visit(&format.contribute, &Origin::top(crate::MANIFEST), "contribute");
    let mut doc = |text: &str, origin: &Origin| visit(text, origin, "doc");
    let manifest = Origin::top(crate::MANIFEST);
    doc(&format.doc, &manifest);
    format.sources.iter().for_each(|(id, source)| doc(&source.doc, &manifest.key("sources").key(id)));
    for record in &format.records {
        doc(&record.doc, &record.origin);
        record.fields.iter().for_each(|field| doc(&field.doc, &field.origin));
        record.lets.iter().for_each(|named| doc(&named.doc, &named.origin));
        for link in &record.links {
            doc(&link.doc, &link.origin);
            if let Element::Union(cases) = &link.element {
                cases.iter().for_each(|case| doc(&case.doc, &case.origin));
            }
        }
    }
    for names in &format.enums {
        doc(&names.doc, &names.origin);
        names.values.iter().for_each(|value| doc(&value.doc, &value.origin));
    }
    for table in &format.tables {
        doc(&table.doc, &table.origin);
        table.rows.iter().for_each(|row| doc(&row.doc, &row.origin));
    }
    for set in &format.encodings {
        doc(&set.doc, &set.origin);
        set.rows.iter().for_each(|row| doc(&row.doc, &row.origin));
    }
    format.constants.iter().for_each(|constant| doc(&constant.doc, &constant.origin));
    format.claims.iter().for_each(|claim| doc(&claim.doc, &claim.origin));
    doc(&format.layout.doc, &format.layout.origin);
    // The first sections stand for the root and its inline links, whose notes are checked above.
    let listed = format.layout.sections.iter().skip(1 + format.root.inline_links(format).count());
    listed.for_each(|section| doc(&section.doc, &section.origin));
}
