//! What can only be said of an item once all the others are resolved.

use std::cell::RefCell;
use std::collections::HashSet;

use crate::{Coding, ExprKind, Field, FieldId, Format, Needs, Position, RecordId, Role, Rule, Shape, graph};

pub(super) fn complete(format: &mut Format) {
    format.records.iter_mut().for_each(|record| mark_overlays(&mut record.fields));
    mark_owned_tables(format);
    mark_cycles(format);
    mark_derived(format, |link, format| match format[link].position {
        Position::At { base: crate::Base::Other(_), .. } => None,
        _ => link.offset_field(format),
    });
    settle_parameters(format);
    // Whether the writer has a base at hand depends on the roles and the parameters above.
    mark_derived(format, crate::LinkId::offset_field);
    keep_deciding_lengths(format);
    settle_parameters(format);
}

/// Finds the rows that give the bytes of the row before them another meaning, for other games.
fn mark_overlays(fields: &mut [Field]) {
    let is_plain = |field: &Field| {
        let has_own_bytes = field.offset.is_some() && field.coding == Coding::Whole && !field.has_varying_size();
        has_own_bytes
            && !field.filler
            && !field.rating.games.is_empty()
            && matches!(field.role, Role::Stored | Role::Constant(_))
    };
    for same in fields.chunk_by_mut(|a, b| is_plain(a) && is_plain(b) && (a.offset, a.size) == (b.offset, b.size)) {
        let mut games = HashSet::new();
        if !same.iter().flat_map(|field| field.rating.games.keys()).all(|game| games.insert(game)) {
            continue;
        }
        for field in &mut same[1..] {
            if let Role::Constant(value) = std::mem::replace(&mut field.role, Role::Overlay) {
                field.rules[0] = Rule::Allowed(vec![value]);
            }
            field.default = None;
        }
    }
}

/// Leaves a length in the model if the writer needs it to decide what there is. The writer then checks it.
fn keep_deciding_lengths(format: &mut Format) {
    let of_fields =
        format.records.iter().flat_map(|record| &record.fields).flat_map(|field| [&field.when, &field.width]);
    let of_shapes = format.links().filter_map(|(_, link)| match &link.shape {
        Shape::Until(formula) => Some(formula),
        shape => shape.length().filter(|_| link.is_padded()),
    });
    let read = RefCell::new(HashSet::new());
    for formula in of_fields.chain(format.links().map(|(_, link)| &link.when)).flatten().chain(of_shapes) {
        formula.expr.reaches(format, |part| {
            read.borrow_mut().extend(if let ExprKind::Field(_, id) = part.kind { Some(id) } else { None });
            false
        });
    }
    let lengths = format.links().filter_map(|(id, _)| Some(id.length_field(format)?.field));
    let is_kept = |id: &FieldId| {
        read.borrow().contains(id) && format[*id].role == Role::Derived && id.counted_link(format).is_none()
    };
    for id in Vec::from_iter(lengths.filter(is_kept)) {
        format.records[id.record.0].fields[id.index].role = Role::Stored;
    }
}

/// Tells each table that has owners so, which saves everybody a search of all links.
fn mark_owned_tables(format: &mut Format) {
    let tables: Vec<_> = format.links().filter_map(|(_, link)| link.owns).collect();
    tables.into_iter().for_each(|table| format.records[table.record.0].links[table.index].is_owned_table = true);
}

fn mark_cycles(format: &mut Format) {
    let inner = |record: RecordId| Vec::from_iter(format[record].links.iter().flat_map(|link| link.records(format)));
    let components = graph::components(format.record_ids(), inner);
    let cycle = |record: RecordId| {
        let own = components[&record];
        inner(record).iter().any(|other| components[other] == own).then_some(own)
    };
    let cycles: Vec<_> = format.record_ids().map(cycle).collect();
    format.records.iter_mut().zip(cycles).for_each(|(record, cycle)| record.cycle = cycle);
}

/// Takes the fields that placement decides out of the model. A constant or a computed field stays what it is.
fn mark_derived(format: &mut Format, offset_field: impl Fn(crate::LinkId, &Format) -> Option<crate::FieldId>) {
    let edges = format.layout.sections.iter().flat_map(|section| [section.start, section.size, section.end]);
    let mut derived: Vec<_> = edges.flatten().collect();
    for (id, link) in format.links() {
        if let Position::Range(first) = link.position {
            derived.push(first);
        }
        derived.extend(offset_field(id, format));
        derived.extend(id.length_field(format).map(|length| length.field));
        derived.extend(link.packing.as_ref().and_then(|packing| packing.decoded_size));
    }
    for id in derived {
        let field = &mut format.records[id.record.0].fields[id.index];
        if field.role == Role::Stored {
            field.role = Role::Derived;
            field.default = None;
        }
    }
}

/// Works out what each parameter needs. An argument may be a parameter too, so this goes on until nothing changes.
fn settle_parameters(format: &mut Format) {
    loop {
        let mut raised = Vec::new();
        for (id, link) in format.links() {
            let cases = link.element.cases().iter().map(|case| (&case.element, &case.arguments));
            for (element, arguments) in cases.chain([(&link.element, &link.arguments)]) {
                let crate::Element::Record(record) = *element else { continue };
                for ((parameter, known), argument) in record.parameters(format).zip(arguments) {
                    // A record is written before the offsets of the one that holds it are known.
                    if known.needs == Needs::Model && argument.expr.needs(format, id.record) > Needs::Model {
                        raised.push(parameter);
                    }
                }
            }
        }
        if raised.is_empty() {
            return;
        }
        raised.into_iter().for_each(|id| format.records[id.record.0].parameters[id.index].needs = Needs::File);
    }
}
