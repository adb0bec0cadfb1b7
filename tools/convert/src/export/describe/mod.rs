//! From a checked format to its [`Description`].

mod link;

use layoutc_spec::{
    self as spec, Choice, Coding, Factor, FieldId, FieldType, Format, Formula, LinkId, Literal, Rule, Scalar,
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
            file_names: format.file_names.clone(),
            companion: format.companion.clone().map(|(replace, with)| Companion { replace, with }),
            version: field_name(format, format.version),
            byte_order: alternatives(&format.big_endian, byte_order),
            text: alternatives(&format.encoding, encoding),
            games: format.games.clone(),
            subject: format.subject.clone(),
            sources: format.sources.iter().map(|(id, own)| (id.clone(), source(own))).collect(),
            published_by: format.published_by.clone(),
            contribute: format.contribute.clone(),
            records: format.records.iter().map(|own| record(format, own)).collect(),
            enums: format.enums.iter().map(names).collect(),
            constants: format
                .constants
                .iter()
                .map(|own| named(&own.name, &own.doc, value(&own.value, false), Some(&own.rating)))
                .collect(),
            tables: format.tables.iter().map(table).collect(),
            encodings: format.encodings.iter().map(|set| encodings(format, set)).collect(),
            layout: layout(format, &format.layout),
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

fn field_name(format: &Format, field: Option<FieldId>) -> Option<String> {
    field.map(|field| format[field].name.clone())
}

/// The word of the schema language for a variant that is named after it.
fn word(variant: impl std::fmt::Debug) -> String {
    spec::snake_case(&format!("{variant:?}"))
}

fn base(format: &Format, base: &spec::Base) -> String {
    match base {
        spec::Base::File => "file".into(),
        spec::Base::Record => "record".into(),
        spec::Base::Section(section) => format[*section].name.clone(),
        spec::Base::Other(formula) => formula.text.clone(),
    }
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
        other => word(other),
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
        label: name.into(),
        doc: doc.into(),
        value,
        with: Default::default(),
        confidence: rating.map(confidence),
    }
}

fn record(format: &Format, record: &spec::Record) -> Record {
    let refusal = |own: &spec::Refusal| Refusal {
        when: own.when.text.clone(),
        says: own.says.clone(),
        other_format: own.other_format,
    };
    let parameter =
        |own: &spec::Parameter| Parameter { name: own.name.clone(), r#type: word(&own.ty), next: text(&own.next) };
    let order = |own: &spec::Reorder| Order {
        when: own.when.text.clone(),
        links: own.links.iter().map(|&link| format[link].name.clone()).collect(),
    };
    Record {
        name: record.name.clone(),
        doc: record.doc.clone(),
        size: text(&record.size),
        byte_order: record.big_endian.as_ref().map(|order| alternatives(order, byte_order)),
        parameters: record.parameters.iter().map(parameter).collect(),
        partial: record.partial,
        fields: record.fields.iter().map(|own| field(format, own)).collect(),
        links: record.links.iter().map(|own| link::link(format, own)).collect(),
        companion_links: record.companion_links.iter().map(|own| link::companion(format, own)).collect(),
        order: record.reorder.as_ref().map(order),
        lets: record
            .lets
            .iter()
            .map(|own| named(&own.name, &own.doc, own.value.text.as_str().into(), own.rating.as_ref()))
            .collect(),
        refusals: record.refusals.iter().map(refusal).collect(),
        population: record.population.clone(),
    }
}

fn is_u64(field: &spec::Field) -> bool {
    matches!(field.ty, FieldType::Scalar(Scalar::U64) | FieldType::Array(Scalar::U64, _))
}

fn field(format: &Format, field: &spec::Field) -> Field {
    let is_u64 = is_u64(field);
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
            spec::Role::Overlay => Role::Overlay,
            spec::Role::Link(link) => Role::Link(format[*link].name.clone()),
        },
        default: field.default.as_ref().map(|own| value(own, is_u64)),
        pins: field.pins.as_ref().map(|own| base(format, own)),
        pinned_size: text(&field.pinned_size),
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

fn names(names: &spec::Enum) -> Enum {
    let values = names.values.iter().map(|own| NamedValue {
        label: own.label.clone(),
        with: own.attributes.clone(),
        ..named(&own.name, &own.doc, value(&Literal::Int(own.value), names.ty == Scalar::U64), Some(&own.rating))
    });
    let ty = names.ty.name().into();
    Enum { name: names.name.clone(), doc: names.doc.clone(), r#type: ty, bits: names.bits, values: values.collect() }
}

fn table(table: &spec::Table) -> Table {
    let rows = table.rows.iter().map(|row| Row {
        cells: row.cells.iter().map(|cell| value(cell, false)).collect(),
        doc: row.doc.clone(),
        confidence: confidence(&row.rating),
    });
    let columns = table.columns.iter().map(|(name, ty)| (name.clone(), word(ty))).collect();
    Table { name: table.name.clone(), doc: table.doc.clone(), columns, rows: rows.collect() }
}

fn encodings(format: &Format, set: &spec::EncodingSet) -> EncodingSet {
    let names = |values: Vec<&spec::EnumValue>| values.iter().map(|value| value.name.clone()).collect();
    let rows = set.rows.iter().map(|row| EncodingRow {
        r#for: set.values(format, row).into_iter().map(names).collect(),
        stored: row.stored_type(),
        order: row.order.clone(),
        bias: row.bias,
        scale: if let Some(Factor::Scale(scale)) = row.factor { Some(scale) } else { None },
        divisor: match row.factor {
            Some(Factor::Divisor(divisor)) => Some(divisor.into()),
            Some(Factor::DivisorOfFile(divisor)) => Some(format[divisor].name.as_str().into()),
            Some(Factor::Scale(_)) | None => None,
        },
        w: row.w.map(|lane| lane.name().into()),
        integers: row.integers,
        rule: row.rule(format),
        doc: row.doc.clone(),
        confidence: confidence(&row.rating),
    });
    let keys = set.keys.iter().map(|&key| format[key].name.clone()).collect();
    EncodingSet { name: set.name.clone(), doc: set.doc.clone(), keys, rows: rows.collect() }
}

fn layout(format: &Format, layout: &spec::Layout) -> Layout {
    let sections = layout.sections.iter().map(|section| Section {
        name: section.name.clone(),
        doc: section.doc.clone(),
        align: text(&section.align),
        pad_to: text(&section.pad_to),
        start: field_name(format, section.start),
        size: field_name(format, section.size).map(|field| match section.size_scale {
            1 => field,
            scale => format!("{field} * {scale}"),
        }),
        end: field_name(format, section.end),
    });
    Layout {
        doc: layout.doc.clone(),
        sections: sections.collect(),
        pad_to: text(&layout.pad_to),
        optional_tail: layout.optional_tail,
        undescribed_is_movable: layout.undescribed_is_movable,
        checked_when: text(&layout.checked_when),
        confidence: confidence(&layout.rating),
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
        part_of: claim.part_of.clone(),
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
