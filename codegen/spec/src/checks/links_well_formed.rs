//! A link's position, extent and content go together, so that it can be both read and written.

use std::collections::HashMap;

use super::Checker;
use super::cases::outcomes;
use super::sizes_fit_types::always_stores;
use crate::plan::may_be_empty;
use crate::resolve::MAX_RECORD_BYTES;
use crate::{
    Case, Code, Codec, Element, FieldId, Format, Formula, Link, LinkId, Origin, Packing, Position, RecordId, Role,
    Shape, graph,
};

/// The largest alignment or padding that a schema may write out.
const MAX_ALIGNMENT: i64 = 1 << 24;
/// The longest array that serde can derive for inside a `Vec` or an `Option`.
const MAX_NESTED_LANES: u64 = 32;

pub(super) fn check(checker: &Checker) {
    let format = checker.format;
    check_derived_fields(checker);
    check_companion_links(checker);
    for (id, link) in checker.links() {
        let rules = [position, extent, content];
        if let Some((key, message, help)) = rules.into_iter().find_map(|rule| rule(checker, id, link)) {
            checker.error(Code::BadLink, &link.origin.key(key), message, help);
        }
        if let Shape::Count(extent) | Shape::Size(extent) = &link.shape {
            let key = if matches!(link.shape, Shape::Count(_)) { "count" } else { "size" };
            check_range(
                checker,
                &link.origin,
                key,
                Some(extent),
                0,
                if link.element == Element::Padding { MAX_ALIGNMENT } else { u32::MAX.into() },
            );
        }
        check_range(checker, &link.origin, "align", link.align.as_ref(), 1, MAX_ALIGNMENT);
        check_range(checker, &link.origin, "pad", link.pad.as_ref(), 0, MAX_ALIGNMENT);
    }
    check_range(checker, &format.layout.origin, "pad_to", format.layout.pad_to.as_ref(), 1, MAX_ALIGNMENT);
    for section in &format.layout.sections {
        check_range(checker, &section.origin, "align", section.align.as_ref(), 1, MAX_ALIGNMENT);
        check_range(checker, &section.origin, "pad_to", section.pad_to.as_ref(), 1, MAX_ALIGNMENT);
    }
    format.record_ids().for_each(|record| check_order(checker, record));
}

/// The key at fault, the message and the help.
type Fault = Option<(&'static str, String, &'static str)>;

fn fault(key: &'static str, message: impl Into<String>, help: &'static str) -> Fault {
    Some((key, message.into(), help))
}

fn position(checker: &Checker, id: LinkId, link: &Link) -> Fault {
    let format = checker.format;
    let links = &format[id.record].links;
    let is_part = |link: &Link| matches!(link.position, Position::Range(_)) || matches!(link.shape, Shape::Pooled(_));
    match link.position {
        Position::Pool if id.record != format.root || id.index + 1 < links.len() => {
            fault("pool", "a pool is the last link of the root", "move it there")
        }
        Position::At { absent: Some(_), .. } if id.offset_field(format).is_none() => fault(
            "absent",
            "`absent` needs an offset that the writer works out, and it cannot solve this `at` or `from`",
            "make `from` the start of a section, or a sum of stored fields and the `len` of links; `start` and `end` of another record's link are not known to the writer",
        ),
        Position::At { field, absent: Some(absent), .. } if !always_stores(format, &format[field], absent) => {
            let message = format!("`{}` cannot hold {absent} at its smallest `width`", format[field].name);
            fault("absent", message, "use a value that every width can store, or a `when` on the link")
        }
        Position::Field(field) => {
            let Element::Record(record) = link.element else { return None };
            let count = if link.shape == Shape::One {
                1
            } else {
                link.shape.length().filter(|_| !link.is_sized())?.expr.as_int()?
            };
            let size = fixed_size(format, record)?.saturating_mul(count as u64);
            let message = format!("the size is {}, but that of the type is {size}", format[field].size);
            fault("size", message, "correct the size, or write `size: varies`").filter(|_| size != format[field].size)
        }
        Position::After(before) if is_part(&format[before]) => {
            fault("after", "a part of a table or of a pool has no bytes of its own", "name another link")
        }
        Position::Inline => {
            let before = links[..id.index].iter().rfind(|link| link.position == Position::Inline);
            let rest =
                before.filter(|link| matches!(link.shape, Shape::Rest | Shape::Within(None)) && link.when.is_none())?;
            fault(
                "of",
                format!("nothing can follow `{}`, which takes the rest of the bytes", rest.name),
                "give that link a size, or list it last",
            )
        }
        _ => None,
    }
}

/// The size of a record, if it is the same in every file.
fn fixed_size(format: &Format, id: RecordId) -> Option<u64> {
    let record = &format[id];
    let end = |field: &crate::Field| Some(field.offset.filter(|_| !field.has_varying_size())? + field.size);
    match &record.size {
        _ if id.inline_links(format).next().is_some() => None,
        Some(size) => Some(size.expr.as_int()? as u64),
        None => record.fields.iter().try_fold(0, |size, field| Some(end(field)?.max(size))),
    }
}

/// The extent of a link, or of a case of one, suits what it holds.
fn suits(element: &Element, shape: &Shape) -> Fault {
    match (element, shape) {
        (Element::Bytes | Element::Padding, Shape::One) => {
            fault("of", "this link does not say how many bytes it has", "add `size`")
        }
        (Element::Padding, Shape::Rest) => fault(
            "size",
            "the writer could not tell how long this padding is",
            "use `bytes`, or `pad_to` in the layout",
        ),
        (Element::Text(_), Shape::Count(_)) => {
            fault("count", "a link holds one text", "give its bytes with `size`; for a list, put the text in a record")
        }
        _ => None,
    }
}

fn extent(checker: &Checker, _: LinkId, link: &Link) -> Fault {
    let format = checker.format;
    match (&link.element, &link.shape) {
        (_, Shape::Until(_)) if link.owns.is_some() => {
            fault("until", "every index of an owning link names a record", "use `count`")
        }
        (Element::Scalar(_) | Element::Narrow(..) | Element::Array(..), _) if link.position == Position::Pool => {
            fault("of", "a pool holds records", "put the number in a record")
        }
        (&Element::Record(record), _) if link.position == Position::Pool && may_be_empty(format, record) => {
            let message = format!("`{}` may have no bytes, so the pool could be endless", format[record].name);
            fault("of", message, "give it a field that is always there")
        }
        (&Element::Record(record), _) if link.tail.is_some() && has_checksum(format, record) => fault(
            "of",
            "a checksum in this record could be taken for its terminator or its padding",
            "give it a `size` alone",
        ),
        (_, Shape::One) if link.owns.is_some() => fault("owns", "an owning link is a list", "add `count: 1`"),
        (_, &Shape::Pooled(pool))
            if format[pool].position != Position::Pool && checker.is_sound(&format[pool].origin) =>
        {
            fault("in_pool", format!("`{}` is not a pool", format[pool].name), "give it `pool: true`")
        }
        (element, shape) => suits(element, shape),
    }
}

fn content(checker: &Checker, _: LinkId, link: &Link) -> Fault {
    let format = checker.format;
    if let Some(name) = link.named_by.map(|id| &format[id])
        && !matches!(name.element, Element::Text(_))
        && checker.is_sound(&name.origin)
    {
        return fault("named_by", format!("`{}` is not text", name.name), "name a link with `of: text`");
    }
    if link.element == Element::Padding && matches!(link.position, Position::At { absent: Some(_), .. }) {
        return fault("absent", "a model could not tell whether this padding is there", "use `of: bytes`");
    }
    if link.position == Position::Pool || (link.is_sized() && matches!(link.element, Element::Union(_))) {
        let outward = link.records(format).into_iter().find_map(|record| outward_link(format, record));
        if let Some(outward) = outward {
            let message = format!(
                "`{}.{}` leads out of the union or the pool that holds it",
                format[outward.record].name, format[outward].name
            );
            return fault(
                "of",
                message,
                "in a pool or a union with a size, records cannot use `at`, `after` or `owns`; make a block with offsets of its own a format, and name that in `holds`",
            );
        }
    }
    if link.is_shared && (!link.records(format).is_empty() || link.element == Element::Padding) {
        return fault("shared", "records and padding cannot be `shared`", "use it for text, bytes or numbers");
    }
    match &link.element {
        Element::Narrow(ty, width) if width.expr.as_int() == Some(24) && ty.size() == 4 => None,
        Element::Narrow(ty, width) => {
            let fits = |bits: &i64| [8, 16, 32, 64].contains(bits) && *bits <= 8 * ty.size() as i64;
            let wrong = outcomes(format, &width.expr)?.into_iter().find(|bits| !fits(bits))?;
            fault(
                "width",
                format!("a {} cannot be stored in {wrong} bits", ty.name()),
                "use 8, 16, 32 or 64, up to those of the type",
            )
        }
        Element::Union(cases) => union(checker, link, cases),
        Element::Bytes => packing(checker, link.packing.as_ref()?),
        element if link.is_list() || matches!(link.position, Position::At { absent: Some(_), .. }) => {
            long_array(element)
        }
        element => too_large(element),
    }
}

fn long_array(element: &Element) -> Fault {
    let message = format!("an array in a list, or with `absent`, has at most {MAX_NESTED_LANES} lanes");
    fault("of", message, "put the array in a record")
        .filter(|_| matches!(element, Element::Array(_, lanes) if *lanes > MAX_NESTED_LANES))
}

fn too_large(element: &Element) -> Fault {
    match element {
        Element::Array(ty, lanes) if ty.size() * lanes > MAX_RECORD_BYTES => fault(
            "of",
            format!("an array has at most {MAX_RECORD_BYTES} bytes"),
            "use `count`, with the type of one element in `of`",
        ),
        _ => None,
    }
}

fn union(checker: &Checker, link: &Link, cases: &[Case]) -> Fault {
    let mut reachable = true;
    for case in cases {
        let padding =
            fault("of", "a case cannot be padding", "put it in a record").filter(|_| case.element == Element::Padding);
        let long = long_array(&case.element).filter(|_| case.shape.is_list_of(&case.element));
        if let Some((key, message, help)) = padding.or(long).or_else(|| suits(&case.element, &case.shape)) {
            checker.error(Code::BadLink, &case.origin.key(key), message, help);
        } else if !reachable {
            checker.error(
                Code::BadLink,
                &case.origin,
                "an earlier case always applies",
                "give that one a `when`, or move it last",
            );
        }
        reachable &= case.when.is_some() || link.is_sized();
    }
    if cases.is_empty() {
        return fault("cases", "this union has no cases", "add one, or use `of: bytes`");
    }
    cases.iter().find_map(|case| too_large(&case.element))
}

fn packing(checker: &Checker, packing: &Packing) -> Fault {
    let mut codecs = packing.codec.cases.iter().map(|(_, codec)| codec).chain([&packing.codec.otherwise]);
    if packing.decoded_size.is_none() && codecs.any(|codec| *codec == Codec::Kraken) {
        return fault("codec", "Kraken cannot be decoded without its decoded size", "add `decoded_size`");
    }
    let rewrite = packing.rewrite.as_ref()?;
    if rewrite.codec == Codec::Kraken {
        return fault("rewrite", "Kraken cannot be written", "use `zlib`, `zstd` or `stored`");
    }
    let field = rewrite.fields.iter().map(|(id, _)| &checker.format[*id]).find(|field| field.role != Role::Stored)?;
    fault("rewrite", format!("the model does not hold `{}`", field.name), "set only stored fields")
}

/// A record, and all that it leads to.
fn at_and_below(format: &Format, record: RecordId) -> Vec<RecordId> {
    graph::sort([record], |record| format[record].links.iter().flat_map(|link| link.records(format)).collect()).0
}

fn has_checksum(format: &Format, record: RecordId) -> bool {
    at_and_below(format, record).into_iter().flat_map(|record| &format[record].fields).any(crate::Field::is_checksum)
}

/// A link in or below a record whose data is not within that record's bytes.
fn outward_link(format: &Format, record: RecordId) -> Option<LinkId> {
    let is_inward = |link: &Link| matches!(link.position, Position::Inline | Position::Field(_)) && link.owns.is_none();
    at_and_below(format, record)
        .into_iter()
        .rev()
        .flat_map(|record| record.links(format))
        .find(|(_, link)| !is_inward(link))
        .map(|(id, _)| id)
}

/// The numbers that are written out under a key are in range.
fn check_range(checker: &Checker, item: &Origin, key: &str, formula: Option<&Formula>, least: i64, most: i64) {
    let mut numbers = formula.and_then(|formula| outcomes(checker.format, &formula.expr)).into_iter().flatten();
    if let Some(wrong) = numbers.find(|number| !(least..=most).contains(number)) {
        checker.error(
            Code::BadValue,
            &item.key(key),
            format!("`{key}` cannot be {wrong}"),
            format!("use {least} to {most}"),
        );
    }
}

/// The fields that locate data in the companion file are set by whoever stores it there.
fn check_companion_links(checker: &Checker) {
    for link in checker.format.records.iter().flat_map(|record| &record.companion_links) {
        let fields = [link.offset, link.size].into_iter().chain(link.packing.decoded_size);
        if let Some(field) =
            fields.map(|id| &checker.format[id]).find(|field| field.role != Role::Stored || field.names.is_some())
        {
            let message = format!("`{}` cannot locate data in the companion file", field.name);
            checker.error(Code::BadLink, &link.origin, message, "use a plain integer that nothing else decides");
        }
    }
}

fn check_order(checker: &Checker, record: RecordId) {
    let format = checker.format;
    let Some(order) = &format[record].reorder else { return };
    let inline = order.links.iter().filter(|id| matches!(format[**id].position, Position::Inline | Position::Field(_)));
    let misplaced = order.links.iter().enumerate().any(|(place, id)| match format[*id].position {
        Position::After(before) => !order.links[..place].contains(&before),
        Position::Pool => place != id.index,
        _ => false,
    });
    if misplaced || !inline.is_sorted() {
        let help =
            "inline links keep their order, a link stays behind the one that it is `after`, and a pool stays last";
        checker.error(
            Code::BadLink,
            &format[record].origin.key("order").key("links"),
            "these links cannot change their order",
            help,
        );
    }
}

/// The writer is free to fill in each field that placement decides, and fills it with one kind of thing.
fn check_derived_fields(checker: &Checker) {
    let format = checker.format;
    let mut uses = Vec::<(FieldId, &str, &Origin, &str)>::new();
    for (id, link) in checker.links() {
        let mut add =
            |field: Option<FieldId>, kind, key| uses.extend(field.map(|field| (field, kind, &link.origin, key)));
        match link.position {
            Position::At { .. } => add(id.offset_field(format), "an offset", "at"),
            Position::Range(field) => add(Some(field), "a first index", "first"),
            _ => {}
        }
        let key = if matches!(link.shape, Shape::Count(_)) { "count" } else { "size" };
        let length = id.length_field(format).map(|length| length.field);
        add(length.filter(|field| format[*field].role == Role::Derived), "a length", key);
        let decoded_size = link.packing.as_ref().and_then(|packing| packing.decoded_size);
        add(decoded_size.filter(|field| !matches!(format[*field].role, Role::Computed(_))), "a length", "decoded_size");
    }
    for section in &format.layout.sections {
        let edges = [
            (section.start, "an offset", "start"),
            (section.size, "a length", "size"),
            (section.end, "an offset", "end"),
        ];
        uses.extend(edges.into_iter().filter_map(|(field, kind, key)| Some((field?, kind, &section.origin, key))));
    }
    let mut kinds = HashMap::new();
    for (id, kind, item, key) in uses {
        let (name, first) = (&format[id].name, *kinds.entry(id).or_insert(kind));
        if format[id].role != Role::Derived {
            let help = "remove the field's `value` or `computed`; for data at a fixed place, write the number in `at`";
            checker.error(
                Code::BadLink,
                &item.key(key),
                format!("the writer must fill in `{name}`, but the schema already gives its value"),
                help,
            );
        } else if first != kind {
            checker.error(
                Code::BadLink,
                &item.key(key),
                format!("`{name}` is {first} already, so it cannot also be {kind}"),
                "name another field",
            );
        }
    }
}
