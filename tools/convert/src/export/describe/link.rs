//! From a link to its description.

use layoutc_spec::{Cell, Element, Shape};

use super::*;

pub fn link(format: &Format, link: &spec::Link) -> Link {
    let own_index = link.index.as_ref().map(|own| index(format, own.table, own.none));
    Link {
        name: link.name.clone(),
        doc: link.doc.clone(),
        when: text(&link.when),
        position: position(format, &link.position),
        content: content(format, &link.shape, &link.element, &link.arguments),
        tail: link.tail.as_ref().map(|own| Tail {
            terminator: own.terminator.clone(),
            belongs_to: word(own.belongs_to),
            optional: own.is_optional,
            pad_with: own.filler,
        }),
        byte_order: link.big_endian.map(byte_order),
        packing: link.packing.as_ref().map(|own| packing(format, own)),
        index: own_index.or(link.owns.map(|list| index(format, list, None))),
        owns: link.owns.is_some(),
        holds: link.holds_file.then(|| held_file(format, &link.held_format, link.named_by)),
        computed: link.computed.as_ref().map(|own| computed(format, link, own)),
        shared: link.is_shared,
        empty_at_section_start: link.empty_at_section_start,
        section: link.section.map(|section| format[section].name.clone()),
        align: text(&link.align),
        pad: text(&link.pad),
        confidence: confidence(&link.rating),
    }
}

pub fn companion(format: &Format, link: &spec::CompanionLink) -> CompanionLink {
    CompanionLink {
        name: link.name.clone(),
        doc: link.doc.clone(),
        at: format[link.offset].name.clone(),
        size: format[link.size].name.clone(),
        align: link.align,
        packing: packing(format, &link.packing),
        holds: link.holds_file.then(|| held_file(format, &link.held_format, link.named_by)),
        confidence: confidence(&link.rating),
    }
}

fn held_file(format: &Format, held_format: &Option<String>, named_by: Option<LinkId>) -> HeldFile {
    HeldFile { format: held_format.clone(), named_by: named_by.map(|link| format[link].name.clone()) }
}

fn packing(format: &Format, packing: &spec::Packing) -> Packing {
    let entry = |(field, new): &(FieldId, Literal)| (format[*field].name.clone(), value(new, is_u64(&format[*field])));
    let rewrite = |own: &spec::Rewrite| Rewrite { r#use: word(own.codec), set: own.fields.iter().map(entry).collect() };
    Packing {
        codec: alternatives(&packing.codec, word),
        level: text(&packing.level),
        xor: text(&packing.key),
        chunks: packing.chunking.as_ref().map(|own| chunks(format, own)),
        decoded_size: field_name(format, packing.decoded_size),
        rewrite: packing.rewrite.as_ref().map(rewrite),
    }
}

fn chunks(format: &Format, spec::Chunking { when, record, chunks }: &spec::Chunking) -> Chunks {
    let name = |offset: u8| {
        let field = format[*record].fields.iter().find(|field| field.offset == Some(offset.into()));
        field.expect("the offset was taken from a field of this record").name.clone()
    };
    Chunks {
        when: text(when),
        of: format[*record].name.clone(),
        size: chunks.size,
        align: chunks.align,
        offset: chunks.offset.map(|field| name(field.offset)),
        stored_size: name(chunks.stored_size.offset),
        decoded_size: chunks.decoded_size.map(|field| name(field.offset)),
        is_compressed: chunks.is_compressed.map(|field| name(field.offset)),
    }
}

fn computed(format: &Format, link: &spec::Link, computed: &spec::Computed) -> Computed {
    let table = match computed {
        spec::Computed::Copy(original) => return Computed::Copy(original.text.clone()),
        spec::Computed::Table(table) => table,
    };
    let fields = link.record(format).into_iter().flat_map(|record| &format[record].fields);
    let cells = table.cells.iter().map(|cell| match *cell {
        Cell::Value(index) => table.values[index].text.clone(),
        Cell::Constant(number) => number.to_string(),
        Cell::Position | Cell::Count | Cell::First => word(cell),
    });
    let keys = table.values[..table.keys].iter().map(|key| key.text.clone());
    Computed::Table(ComputedTable {
        over: table.over.text.clone(),
        sort_by: keys.filter(|_| table.groups.is_none()).collect(),
        group_by: table.groups.as_ref().map(|_| table.values[0].text.clone()),
        groups: text(&table.groups),
        set: fields.map(|field| field.name.clone()).zip(cells).collect(),
    })
}

fn position(format: &Format, position: &spec::Position) -> Position {
    match position {
        spec::Position::Inline => Position::Inline,
        spec::Position::Field(field) => Position::Field(format[*field].name.clone()),
        spec::Position::After(link) => Position::After(format[*link].name.clone()),
        spec::Position::At { field, base: from, scale, absent } => {
            let from = base(format, from);
            Position::At { field: format[*field].name.clone(), from, scale: *scale, absent: *absent }
        }
        spec::Position::Pinned(formula) => Position::Expression(formula.text.clone()),
        spec::Position::Range(field) => Position::Range(format[*field].name.clone()),
        spec::Position::Pool => Position::Pool,
    }
}

fn content(format: &Format, shape: &Shape, element: &Element, arguments: &[Formula]) -> Content {
    let parameters = if let Element::Record(record) = element { &format[*record].parameters[..] } else { &[] };
    let case = |case: &spec::Case| Case {
        name: case.name.clone(),
        doc: case.doc.clone(),
        when: text(&case.when),
        content: content(format, &case.shape, &case.element, &case.arguments),
    };
    Content {
        r#type: match element {
            Element::Scalar(scalar) | Element::Narrow(scalar, _) => scalar.name().into(),
            Element::Array(scalar, lanes) => format!("{}[{lanes}]", scalar.name()),
            Element::Bytes => "bytes".into(),
            Element::Padding => "padding".into(),
            Element::Text(_) => "text".into(),
            Element::Record(record) => format[*record].name.clone(),
            Element::Union(_) => "union".into(),
        },
        extent: match shape {
            Shape::One => Extent::One,
            Shape::Count(count) => Extent::Count(count.text.clone()),
            Shape::Size(size) => Extent::Size(size.text.clone()),
            Shape::Rest => Extent::Rest,
            Shape::Within(size) => Extent::Within(text(size)),
            Shape::Terminated => Extent::Terminated,
            Shape::Until(is_last) => Extent::Until(is_last.text.clone()),
            Shape::Pooled(pool) => Extent::Pooled(format[*pool].name.clone()),
        },
        width: if let Element::Narrow(_, width) = element { Some(width.text.clone()) } else { None },
        encoding: if let Element::Text(own) = element { own.map(encoding) } else { None },
        with: parameters.iter().zip(arguments).map(|(name, value)| (name.name.clone(), value.text.clone())).collect(),
        cases: element.cases().iter().map(case).collect(),
    }
}
