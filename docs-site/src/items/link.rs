//! A link's row: what it holds, where, and how much.

use layoutc_spec::{Codec, Element, Encoding, FieldId, Link, LinkId, Literal, Packing, Position, Shape, TableIndex};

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
    facts.push(html!("{}, {}.", extent(book, link), position(book, id)));
    facts.extend(content(book, id));
    facts.extend(link.packing.iter().flat_map(|packing| compression(book, id, packing)));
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

pub fn encoding(encoding: &Encoding) -> &'static str {
    match encoding {
        Encoding::Utf8 => "UTF-8",
        Encoding::Utf16 => "UTF-16",
        Encoding::ShiftJis => "Shift-JIS",
        Encoding::Latin1 => "Latin-1",
    }
}

fn codec(codec: &Codec) -> &'static str {
    match codec {
        Codec::Stored => "none",
        Codec::Zlib => "zlib",
        Codec::Zstd => "Zstandard",
        Codec::Kraken => "Oodle Kraken",
    }
}

fn element(book: &Book, element: &Element) -> Html {
    match element {
        Element::Scalar(scalar) => html!("<code>{}</code>", scalar.name()),
        Element::Narrow(_, width) => html!("unsigned integers of {} bits", expression(book, width)),
        Element::Array(scalar, lanes) => html!("<code>{}[{}]</code>", scalar.name(), lanes),
        Element::Bytes => html!("bytes"),
        Element::Padding => html!("zero bytes"),
        Element::Text(None) => html!(r#"<a href="{}#reading-a-file">text</a>"#, url::STRUCTURE),
        Element::Text(Some(own)) => html!("{} text", encoding(own)),
        Element::Record(record) => book.record_link(*record),
        Element::Union(_) => html!("one of the cases below"),
    }
}

fn extent(book: &Book, link: &Link) -> Html {
    let what = element(book, &link.element);
    let is_raw = matches!(link.element, Element::Bytes | Element::Padding);
    match (&link.shape, &link.element) {
        (Shape::One, Element::Text(_)) => html!("Zero-terminated {}", what),
        (Shape::One, Element::Union(_)) => html!("One of the cases below"),
        (Shape::One, _) => html!("One {}", what),
        (Shape::Count(size) | Shape::Size(size), _) if is_raw => html!("{} {}", expression(book, size), what),
        (Shape::Count(count), _) => html!("{} × {}", expression(book, count), what),
        (Shape::Size(size), _) => html!("{} bytes, filled by {}", expression(book, size), what),
        (Shape::Rest, _) => html!("The rest of the enclosing data or of the file, as {}", what),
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
        Position::At { field, base: from, absent } => {
            let absent = absent.map(|absent| html!("; absent if that is {}", literal(&Literal::Int(absent))));
            html!("at {} from {}{}", own(&format[*field].name), map::base(book, *from), absent)
        }
        Position::Range(first) => html!("starting with the one at index {}", own(&format[*first].name)),
        Position::Pool => html!("and more such lists, wherever other records point"),
    }
}

fn content(book: &Book, id: LinkId) -> Vec<Html> {
    let link = &book.format[id];
    let mut facts = Vec::new();
    if let Some(index) = link.index.or(link.owns.map(|table| TableIndex { table, none: None })) {
        let opening =
            if matches!(link.position, Position::Range(_)) { "They are a range of" } else { "Each is an index into" };
        facts.push(html!("{} {}.", opening, field::table(book, index)));
    }
    if let Element::Union(cases) = &link.element {
        let cases = cases.iter().map(|case| {
            let when = case.when.as_ref().map(|when| html!(" when {}", expression(book, when)));
            html!(
                "<li><b>{}</b>: {}{}{}</li>",
                case.name,
                element(book, &case.element),
                when,
                markdown::note(book, &case.doc)
            )
        });
        let rule = match link.is_sized() {
            true => "The first case that applies and fills the size exactly is used. If none does, the bytes are raw.",
            false => "The first case that applies is used. If none does, the file cannot be read.",
        };
        facts.push(html!("{}<ul>{}</ul>", rule, cases.collect::<Html>()));
    }
    if link.holds_file {
        let name = link
            .named_by
            .map(|name| html!(", named by {}", book.member_link(id.record, &book.format[name].name, Some(id.record))));
        facts.push(html!("The bytes are a file of any format{}.", name));
    }
    facts
}

fn compression(book: &Book, id: LinkId, packing: &Packing) -> Vec<Html> {
    let own = |field: FieldId| book.member_link(id.record, &book.format[field].name, Some(id.record));
    let size = packing.decoded_size.map(|field| html!(" It decodes to {} bytes.", own(field)));
    let mut facts = vec![html!("Compression: {}.{}", choice(book, &packing.codec, codec), size)];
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
    let empty = link.empty_at_section_start.then_some(" When empty, it points at the start of the section.");
    (!parts.is_empty()).then(|| html!("Written {}.{}", Html::join(parts, ", "), empty))
}
