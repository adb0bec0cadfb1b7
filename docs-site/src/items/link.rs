//! A link's row: what it holds, where, and how much.

use layoutc_spec::{
    BelongsTo, Codec, CompanionLinkId, Computed, Element, Encoding, FieldId, Formula, LinkId, Literal, Packing,
    Position, RecordId, Shape, Tail,
};

use super::formula::{choice, expression, literal};
use super::table::Row;
use super::{evidence, field, map, question};
use crate::book::Book;
use crate::html::Html;
use crate::{markdown, url};

pub fn row<'a>(book: &Book<'a>, id: LinkId) -> Row<'a> {
    let link = &book.format[id];
    let mut facts = Vec::new();
    facts.extend(link.when.iter().map(|when| html!("Present when {}.", expression(book, when))));
    facts.push(html!("{}, {}.", extent(book, &link.shape, &link.element), position(book, id)));
    facts.extend(link.tail.iter().map(tail));
    facts.extend(link.big_endian.map(field::byte_order));
    facts.extend(arguments(book, &link.element, &link.arguments));
    facts.extend(content(book, id));
    facts.extend(link.packing.iter().flat_map(|packing| compression(book, id.record, packing)));
    facts.extend(link.computed.iter().map(|how| computed(book, how)));
    facts.extend(placement(book, id));
    facts.extend(question::facts(book, id.record, &link.name));
    Row {
        id: url::member_anchor(book.format, id.record, &link.name),
        name: link.name.clone(),
        doc: &link.doc,
        facts,
        evidence: evidence::of_link(book, id),
        rating: Some(&link.rating),
        ..Row::default()
    }
}

/// The row of a link that stands in its record's table, with cells for its offset, size and type.
pub fn table_row<'a>(book: &Book<'a>, id: LinkId) -> Row<'a> {
    let link = &book.format[id];
    let offset = match link.position {
        Position::Field(field) => book.format[field].offset,
        _ => None,
    };
    let size = match (&link.position, &link.shape) {
        (Position::Field(field), _) => html!(r#"<span class="bytes">{}</span>"#, book.format[*field].size),
        (_, Shape::Size(size) | Shape::Within(Some(size))) => expression(book, size),
        (_, Shape::Count(size)) if !link.is_list() && link.element.cases().is_empty() => expression(book, size),
        (_, Shape::Rest | Shape::Within(None)) => html!("rest"),
        _ => html!("varies"),
    };
    let held = match &link.element {
        Element::Union(_) => html!("union"),
        Element::Padding => html!("padding"),
        held => html!("{}{}", element(book, held), link.is_list().then_some("[]")),
    };
    let offset = html!("{}", offset.map_or("next".into(), |offset| format!("{offset:#04X}")));
    Row { cells: vec![offset, size, held], ..row(book, id) }
}

pub fn encoding(encoding: &Encoding) -> &'static str {
    match encoding {
        Encoding::Utf8 => "UTF-8",
        Encoding::Utf16 => "UTF-16",
        Encoding::ShiftJis => "Shift-JIS",
        Encoding::Latin1 => "Latin-1",
        Encoding::Cp437 => "code page 437",
    }
}

fn codec(codec: &Codec) -> &'static str {
    match codec {
        Codec::Stored => "none",
        Codec::Zlib => "zlib",
        Codec::Deflate => "raw deflate",
        Codec::Zstd => "Zstandard",
        Codec::Kraken => "Oodle Kraken",
    }
}

fn element(book: &Book, element: &Element) -> Html {
    match element {
        Element::Scalar(scalar) => html!("<code>{}</code>", scalar.name()),
        Element::Narrow(scalar, width) => {
            html!("<code>{}</code> stored in {} bits", scalar.name(), expression(book, width))
        }
        Element::Array(scalar, lanes) => html!("<code>{}[{}]</code>", scalar.name(), lanes),
        Element::Bytes => html!("bytes"),
        Element::Padding => html!("zero bytes"),
        Element::Text(None) => html!(r#"<a href="{}#reading-a-file">text</a>"#, url::STRUCTURE),
        Element::Text(Some(own)) => html!("{} text", encoding(own)),
        Element::Record(record) => book.record_link(*record),
        Element::Union(_) => html!("one of the cases below"),
    }
}

/// What a link tells the record that it holds.
fn arguments(book: &Book, held: &Element, values: &[Formula]) -> Option<Html> {
    let Element::Record(record) = *held else { return None };
    let pairs = book.format[record].parameters.iter().zip(values);
    let pairs = pairs.map(|(parameter, value)| html!("<code>{}</code> = {}", parameter.name, expression(book, value)));
    (!values.is_empty()).then(|| html!("Read with {}.", Html::join(pairs, ", ")))
}

/// What follows the content of a link.
fn tail(tail: &Tail) -> Html {
    let bytes = |bytes: &[u8]| literal(&Literal::Bytes(bytes.to_vec()));
    let owner = match tail.belongs_to {
        BelongsTo::Link => "",
        BelongsTo::Content => ", which is part of it",
        BelongsTo::Next => ", which is part of what follows",
    };
    let optional = if tail.is_optional { ", if that is there" } else { "" };
    let end =
        (!tail.terminator.is_empty()).then(|| html!("It ends at {}{}{}.", bytes(&tail.terminator), owner, optional));
    let filler = tail.filler.map(|filler| html!("It is filled up with {}.", bytes(&[filler])));
    Html::join(end.into_iter().chain(filler), " ")
}

fn extent(book: &Book, shape: &Shape, held: &Element) -> Html {
    let what = element(book, held);
    let is_raw = matches!(held, Element::Bytes | Element::Padding);
    match (shape, held) {
        (Shape::One, Element::Text(_)) => html!("Zero-terminated {}", what),
        (Shape::One, Element::Union(_)) => html!("One of the cases below"),
        (Shape::One, _) => html!("One {}", what),
        (Shape::Count(size) | Shape::Size(size), _) if is_raw => html!("{} {}", expression(book, size), what),
        (Shape::Count(count), _) => html!("{} × {}", expression(book, count), what),
        (Shape::Size(size), _) => html!("{} bytes, filled by {}", expression(book, size), what),
        (Shape::Rest, _) => html!("The rest of the enclosing data or of the file, as {}", what),
        (Shape::Within(Some(size)), _) => html!("{} bytes, filled by one {}", expression(book, size), what),
        (Shape::Within(None), _) => html!("The rest of the enclosing data or of the file, as one {}", what),
        (Shape::Terminated, _) => html!("Up to its terminator, as {}", what),
        (Shape::Until(last), _) => {
            html!("A list of {}, up to and with the first for which {}", what, expression(book, last))
        }
        (Shape::Pooled(pool), _) => {
            html!("One list of {} in {}", what, book.member_link(pool.record, &book.format[*pool].name, None))
        }
    }
}

fn position(book: &Book, id: LinkId) -> Html {
    let format = book.format;
    let own = |name: &str| book.member_link(id.record, name, Some(id.record));
    match &format[id].position {
        Position::Inline => match id.record.inline_links(format).rfind(|(other, _)| *other < id) {
            Some((link, before)) => {
                let last = link.trailer(format).next_back().map_or(&before.name, |field| &format[field].name);
                html!("right after {}", own(last))
            }
            None => html!("right after the fields"),
        },
        Position::After(before) => html!("where {} ends", own(&format[*before].name)),
        Position::Field(field) => match format[*field].offset {
            Some(offset) => html!("at {}", format!("{offset:#04X}")),
            None => html!("right after the row above"),
        },
        Position::Pinned(offset) => html!("at {}", expression(book, offset)),
        Position::At { field, base: from, scale, absent } => {
            let times = (*scale != 1).then(|| html!(" × {}", scale));
            let absent = absent.map(|absent| html!("; absent if that is {}", literal(&Literal::Int(absent))));
            html!("at {}{} from {}{}", own(&format[*field].name), times, map::base(book, from), absent)
        }
        Position::Range(first) => html!("starting with the one at index {}", own(&format[*first].name)),
        Position::Pool => html!("and more such lists, wherever other records point"),
    }
}

fn content(book: &Book, id: LinkId) -> Vec<Html> {
    let link = &book.format[id];
    let mut facts = Vec::new();
    if let Some((table, none)) =
        link.index.as_ref().map(|it| (it.table, it.none)).or(link.owns.map(|table| (table, None)))
    {
        let opening =
            if matches!(link.position, Position::Range(_)) { "They are a range of" } else { "Each is an index into" };
        facts.push(html!("{} {}.", opening, field::table(book, table, none)));
    }
    if let Element::Union(cases) = &link.element {
        let cases = cases.iter().map(|case| {
            let when = case.when.as_ref().map(|when| html!(" when {}", expression(book, when)));
            html!(
                "<li><b>{}</b>: {}{}{}{}</li>",
                case.name,
                match case.shape {
                    Shape::One | Shape::Rest => element(book, &case.element),
                    _ => extent(book, &case.shape, &case.element),
                },
                when,
                arguments(book, &case.element, &case.arguments).map(|told| html!(". {}", told)),
                markdown::note(book, &case.doc)
            )
        });
        let rule = match link.is_sized() {
            true => "The first case that applies and fills the size exactly is used. If none does, the bytes are raw.",
            false => "The first case that applies is used. If none does, the file cannot be read.",
        };
        facts.push(html!("{}<ul>{}</ul>", rule, cases.collect::<Html>()));
    }
    facts.extend(link.holds_file.then(|| held_file(book, id.record, &link.held_format, link.named_by)));
    facts
}

/// The row of a link into the companion file.
pub fn companion_row<'a>(book: &Book<'a>, id: CompanionLinkId) -> Row<'a> {
    let link = &book.format[id];
    let [size, offset] =
        [link.size, link.offset].map(|field| book.member_link(id.record, &book.format[field].name, Some(id.record)));
    let mut facts = vec![html!("{} bytes, at {} from the start of the companion file.", size, offset)];
    facts.extend(link.holds_file.then(|| held_file(book, id.record, &link.held_format, link.named_by)));
    facts.extend(compression(book, id.record, &link.packing));
    Row {
        id: url::member_anchor(book.format, id.record, &link.name),
        name: link.name.clone(),
        doc: &link.doc,
        facts,
        rating: Some(&link.rating),
        ..Row::default()
    }
}

fn held_file(book: &Book, record: RecordId, format: &Option<String>, named_by: Option<LinkId>) -> Html {
    let format = format.as_ref().map_or(html!("any format"), |name| html!("the format <code>{}</code>", name));
    let name =
        named_by.map(|name| html!(", named by {}", book.member_link(record, &book.format[name].name, Some(record))));
    html!("The bytes are a file of {}{}.", format, name)
}

fn computed(book: &Book, how: &Computed) -> Html {
    let table = match how {
        Computed::Copy(original) => return html!("A copy of {}.", expression(book, original)),
        Computed::Table(table) => table,
    };
    let over = expression(book, &table.over);
    let keys = Html::join(table.values[..table.keys].iter().map(|key| expression(book, key)), ", ");
    match &table.groups {
        Some(groups) => html!("Computed: {} groups of {}, by {}.", expression(book, groups), over, keys),
        None => html!("Computed: one for each of {}{}.", over, (table.keys > 0).then(|| html!(", sorted by {}", keys))),
    }
}

fn compression(book: &Book, record: RecordId, packing: &Packing) -> Vec<Html> {
    let own = |field: FieldId| book.member_link(record, &book.format[field].name, Some(record));
    let size = packing.decoded_size.map(|field| html!(" It decodes to {} bytes.", own(field)));
    let mut facts = vec![html!("Compression: {}.{}", choice(book, &packing.codec, codec), size)];
    facts.extend(packing.chunking.iter().map(|chunking| {
        let when = chunking.when.as_ref().map(|when| html!(" when {}", expression(book, when)));
        let size = u64::from(chunking.chunks.size);
        html!("In chunks of {} bytes{}, each with a {}.", size, when, book.record_link(chunking.record))
    }));
    facts.extend(packing.key.iter().map(|key| html!("The stored bytes are XORed with {}.", expression(book, key))));
    facts.extend(
        packing.level.iter().map(|level| html!("Changed content is compressed at level {}.", expression(book, level))),
    );
    facts.extend(packing.rewrite.iter().map(|rewrite| {
        let fields: Html =
            rewrite.fields.iter().map(|(field, value)| html!(", {} = {}", own(*field), literal(value))).collect();
        html!("Changed content that its codec cannot encode is written with {}{}.", codec(&rewrite.codec), fields)
    }));
    facts
}

fn placement(book: &Book, id: LinkId) -> Option<Html> {
    let link = &book.format[id];
    let mut parts = Vec::new();
    parts.extend(
        link.section
            .filter(|_| link.position != Position::Inline)
            .map(|section| html!("in {}", map::link(book, section.0))),
    );
    parts.extend(link.align.iter().map(|align| html!("at a multiple of {}", expression(book, align))));
    parts.extend(link.pad.iter().map(|pad| html!("with {} zero bytes after it", expression(book, pad))));
    parts.extend(link.is_shared.then(|| html!("once for all that are equal")));
    let empty = link.empty_at_section_start.then_some(" When empty, it points at the start of the section.");
    (!parts.is_empty()).then(|| html!("Written {}.{}", Html::join(parts, ", "), empty))
}
