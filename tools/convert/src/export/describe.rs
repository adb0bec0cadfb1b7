//! From a checked format to its [`Description`].

use layoutc_spec::{
    self as spec, Choice, Coding, Element, FieldType, Format, Formula, LinkId, Literal, Rule, Scalar, Shape,
};
use serde_json::Value;

use super::description::*;

impl Description {
    /// Describes a format. `verdicts` are those of a census, if there is one.
    pub fn new(format: &Format, verdicts: Option<Vec<Verdict>>) -> Self {
        let source = |source: &spec::Source| Source {
            name: source.name.clone(),
            url: source.url.clone(),
            doc: source.doc.clone(),
        };
        Self {
            layoutc_export: JSON_VERSION,
            name: format.name.clone(),
            title: format.title.clone(),
            doc: format.doc.clone(),
            root: format[format.root].name.clone(),
            byte_order: alternatives(&format.big_endian, byte_order),
            text: alternatives(&format.encoding, encoding),
            games: format.games.clone(),
            subject: format.subject.clone(),
            sources: format.sources.iter().map(|(id, own)| (id.clone(), source(own))).collect(),
            published_by: format.published_by.clone(),
            records: format.records.iter().map(|own| record(format, own)).collect(),
            enums: format.enums.iter().map(names).collect(),
            constants: format
                .constants
                .iter()
                .map(|own| named(&own.name, &own.doc, value(&own.value, false), Some(&own.rating)))
                .collect(),
            tables: format.tables.iter().map(table).collect(),
            encodings: format.encodings.iter().map(|set| encodings(format, set)).collect(),
            layout: layout(&format.layout),
            claims: format.claims.iter().map(|own| claim(format, own)).collect(),
            questions: format.questions.iter().map(|own| question(format, own)).collect(),
            pages: format.pages.iter().map(|page| (page.name.clone(), page.text.clone())).collect(),
            verdicts,
        }
    }
}

fn text(formula: &Option<Formula>) -> Option<String> {
    formula.as_ref().map(|formula| formula.text.clone())
}

fn alternatives<T: Copy>(choice: &Choice<T>, name: fn(T) -> String) -> Vec<Alternative> {
    let cases = choice.cases.iter().map(|(when, value)| (Some(when.text.clone()), *value));
    cases.chain([(None, choice.otherwise)]).map(|(when, value)| Alternative { when, value: name(value) }).collect()
}

fn byte_order(is_big_endian: bool) -> String {
    if is_big_endian { "big" } else { "little" }.into()
}

/// An encoding as a schema spells it.
pub fn encoding(encoding: spec::Encoding) -> String {
    match encoding {
        spec::Encoding::ShiftJis => "shift_jis".into(),
        other => format!("{other:?}").to_lowercase(),
    }
}

fn confidence(rating: &spec::Rating) -> Confidence {
    let games = rating.games.iter().map(|(game, level)| (game.clone(), level.name().into())).collect();
    Confidence { level: rating.level.name().into(), games, sources: rating.sources.clone() }
}

/// The integer of a `u64` is stored as the bits of an `i64`.
fn value(literal: &Literal, is_u64: bool) -> Value {
    match literal {
        Literal::Int(number) if is_u64 => number.cast_unsigned().into(),
        Literal::Int(number) => (*number).into(),
        Literal::Float(number) => (*number).into(),
        Literal::Bool(flag) => (*flag).into(),
        Literal::Bytes(bytes) => bytes.as_slice().into(),
        Literal::Text(text) => text.as_str().into(),
        Literal::List(items) => items.iter().map(|item| value(item, is_u64)).collect(),
    }
}

fn named(name: &str, doc: &str, value: Value, rating: Option<&spec::Rating>) -> NamedValue {
    NamedValue {
        name: name.into(),
        doc: doc.into(),
        value,
        with: Default::default(),
        confidence: rating.map(confidence),
    }
}

fn record(format: &Format, record: &spec::Record) -> Record {
    let refusal = |own: &spec::Refusal| Alternative { when: Some(own.when.text.clone()), value: own.says.clone() };
    Record {
        name: record.name.clone(),
        doc: record.doc.clone(),
        size: text(&record.size),
        byte_order: record.big_endian.as_ref().map(|order| alternatives(order, byte_order)),
        parameters: record.parameters.iter().map(|parameter| parameter.name.clone()).collect(),
        fields: record.fields.iter().map(|own| field(format, own)).collect(),
        links: record.links.iter().map(|own| link(format, own)).collect(),
        lets: record
            .lets
            .iter()
            .map(|own| named(&own.name, &own.doc, own.value.text.as_str().into(), own.rating.as_ref()))
            .collect(),
        refusals: record.refusals.iter().map(refusal).collect(),
        population: record.population.clone(),
    }
}

fn field(format: &Format, field: &spec::Field) -> Field {
    let is_u64 = matches!(field.ty, FieldType::Scalar(Scalar::U64) | FieldType::Array(Scalar::U64, _));
    let mut described = Field {
        name: field.name.clone(),
        label: field.label.clone(),
        doc: field.doc.clone(),
        offset: field.offset,
        after: field.after.map(|link| format[link].name.clone()),
        size: field.size,
        r#type: field.type_name(),
        bits: match field.coding {
            Coding::Bits { skip: 0, len: 24, high_first: None } | Coding::Whole | Coding::Varint(_) => None,
            Coding::Bits { skip, len, high_first } => Some(Bits { skip, len, high_first }),
        },
        width: text(&field.width),
        when: text(&field.when),
        byte_order: field.big_endian.map(byte_order),
        role: match &field.role {
            spec::Role::Stored => Role::Stored,
            spec::Role::Constant(constant) => Role::Constant(value(constant, is_u64)),
            spec::Role::Computed(formula) => Role::Computed(formula.text.clone()),
            spec::Role::Derived => Role::Derived,
            spec::Role::Link(link) => Role::Link(format[*link].name.clone()),
        },
        r#enum: field.names.map(|names| format[names].name.clone()),
        allowed: None,
        index: None,
        holds: None,
        required: field.required,
        checked_when: text(&field.checked_when),
        confidence: confidence(&field.rating),
    };
    for rule in &field.rules {
        match rule {
            Rule::Allowed(values) => described.allowed = Some(values.iter().map(|own| value(own, is_u64)).collect()),
            Rule::Index(own) => described.index = Some(index(format, own.table, own.none)),
            Rule::Holds(formula) => described.holds = Some(formula.text.clone()),
            Rule::Constant | Rule::Computed | Rule::Boolean => {}
        }
    }
    described
}

fn index(format: &Format, list: LinkId, none: Option<i64>) -> Index {
    Index { list: format!("{}.{}", format[list.record].name, format[list].name), none }
}

fn link(format: &Format, link: &spec::Link) -> Link {
    let own_index = link.index.as_ref().map(|own| index(format, own.table, own.none));
    Link {
        name: link.name.clone(),
        doc: link.doc.clone(),
        when: text(&link.when),
        position: position(format, &link.position),
        content: content(format, &link.shape, &link.element, &link.arguments),
        byte_order: link.big_endian.map(byte_order),
        codec: link.packing.as_ref().map(|own| alternatives(&own.codec, |codec| format!("{codec:?}").to_lowercase())),
        decoded_size: link.packing.as_ref().and_then(|own| own.decoded_size).map(|field| format[field].name.clone()),
        index: own_index.or(link.owns.map(|list| index(format, list, None))),
        holds_file: link.holds_file,
        section: link.section.map(|section| format[section].name.clone()),
        align: text(&link.align),
        pad: text(&link.pad),
        confidence: confidence(&link.rating),
    }
}

fn position(format: &Format, position: &spec::Position) -> Position {
    match position {
        spec::Position::Inline => Position::Inline,
        spec::Position::Field(field) => Position::Field(format[*field].name.clone()),
        spec::Position::After(link) => Position::After(format[*link].name.clone()),
        spec::Position::At { field, base, scale, absent } => {
            let from = match base {
                spec::Base::File => "file".into(),
                spec::Base::Record => "record".into(),
                spec::Base::Section(section) => format[*section].name.clone(),
                spec::Base::Other(formula) => formula.text.clone(),
            };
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
            Shape::Terminated(end) => Extent::Terminated(end.clone()),
            Shape::Padded(size, filler) => Extent::Padded(size.text.clone(), *filler),
            Shape::Until(is_last) => Extent::Until(is_last.text.clone()),
            Shape::Pooled(pool) => Extent::Pooled(format[*pool].name.clone()),
        },
        width: if let Element::Narrow(_, width) = element { Some(width.text.clone()) } else { None },
        encoding: if let Element::Text(own) = element { own.map(encoding) } else { None },
        with: parameters.iter().zip(arguments).map(|(name, value)| (name.name.clone(), value.text.clone())).collect(),
        cases: element.cases().iter().map(case).collect(),
    }
}

fn names(names: &spec::Enum) -> Enum {
    let values = names.values.iter().map(|own| NamedValue {
        with: own.attributes.clone(),
        ..named(&own.name, &own.doc, value(&Literal::Int(own.value), names.ty == Scalar::U64), Some(&own.rating))
    });
    let ty = names.ty.name().into();
    Enum { name: names.name.clone(), doc: names.doc.clone(), r#type: ty, bits: names.bits, values: values.collect() }
}

fn row(cells: impl IntoIterator<Item = impl Into<Value>>, doc: &str, rating: &spec::Rating) -> Row {
    Row { cells: cells.into_iter().map(Into::into).collect(), doc: doc.into(), confidence: confidence(rating) }
}

fn table(table: &spec::Table) -> Table {
    let rows = table.rows.iter().map(|own| row(own.cells.iter().map(|cell| value(cell, false)), &own.doc, &own.rating));
    let columns = table.columns.keys().cloned().collect();
    Table { name: table.name.clone(), doc: table.doc.clone(), columns, rows: rows.collect() }
}

fn encodings(format: &Format, set: &spec::EncodingSet) -> Table {
    let rows = set.rows.iter().map(|own| {
        let keys = set.values(format, own).into_iter();
        let keys = keys.map(|values| values.iter().map(|value| value.name.as_str()).collect::<Value>());
        row(keys.chain([own.stored_type().into(), own.rule(format).into()]), &own.doc, &own.rating)
    });
    let columns = set.keys.iter().map(|&key| format[key].name.clone()).chain(["stored".into(), "rule".into()]);
    Table { name: set.name.clone(), doc: set.doc.clone(), columns: columns.collect(), rows: rows.collect() }
}

fn layout(layout: &spec::Layout) -> Table {
    let cells = |section: &spec::Section| [Some(section.name.clone()), text(&section.align), text(&section.pad_to)];
    let rows = layout.sections.iter().map(|section| row(cells(section), &section.doc, &layout.rating)).collect();
    Table {
        name: "layout".into(),
        doc: layout.doc.clone(),
        columns: ["section", "align", "pad_to"].map(String::from).into(),
        rows,
    }
}

fn claim(format: &Format, claim: &spec::Claim) -> Claim {
    let published = claim.published.iter().map(|(game, own)| (game.clone(), Figure { holds: own.holds, of: own.of }));
    Claim {
        name: claim.name.clone(),
        says: claim.says.clone(),
        doc: claim.doc.clone(),
        each: format[claim.each].name.clone(),
        over: text(&claim.over),
        when: text(&claim.when),
        test: match &claim.test {
            spec::Test::Holds(formula) => Test::Holds(formula.text.clone()),
            spec::Test::Probe(name) => Test::Probe(name.clone()),
            spec::Test::Uncheckable(rests_on) => Test::Uncheckable(rests_on.clone()),
        },
        rate: claim.rate,
        published: published.collect(),
        confidence: confidence(&claim.rating),
    }
}

fn question(format: &Format, question: &spec::Question) -> Question {
    let about = question.about.iter().map(|(record, name)| format!("{}.{name}", format[*record].name)).collect();
    Question {
        name: question.name.clone(),
        asks: question.asks.clone(),
        settled_by: question.settled_by.clone(),
        about,
    }
}
