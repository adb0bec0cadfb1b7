//! A link's position, extent and content go together, so that it can be both read and written.

use std::collections::HashMap;

use super::Checker;
use super::cases::{Cases, Term, outcomes};
use crate::resolve::MAX_RECORD_BYTES;
use crate::{
    Case, Code, Codec, Element, FieldId, Format, Formula, Link, LinkId, Operator, Origin, Packing, Position, RecordId,
    Role, Shape,
};

/// The largest alignment or padding that a schema may write out.
const MAX_ALIGNMENT: i64 = 1 << 24;
/// The longest array that serde can derive for inside a `Vec` or an `Option`.
const MAX_NESTED_LANES: u64 = 32;

pub(super) fn check(checker: &Checker) {
    let format = checker.format;
    check_derived_fields(checker);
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
        Position::After(before) if is_part(&format[before]) => {
            fault("after", "a part of a table or of a pool has no bytes of its own", "name another link")
        }
        Position::Inline => {
            let before = links[..id.index].iter().rfind(|link| link.position == Position::Inline);
            let rest = before.filter(|link| link.shape == Shape::Rest && link.when.is_none())?;
            fault(
                "of",
                format!("`{}` has taken the rest of the bytes", rest.name),
                "give that link a size, or move it down",
            )
        }
        _ => None,
    }
}

fn extent(checker: &Checker, _: LinkId, link: &Link) -> Fault {
    let format = checker.format;
    match (&link.element, &link.shape) {
        (Element::Bytes | Element::Padding, Shape::One) => {
            fault("of", "nothing says how many bytes these are", "add `size`")
        }
        (Element::Padding, Shape::Rest) => {
            fault("size", "the writer could not tell how much this is", "use `bytes`, or `pad_to` in the layout")
        }
        (Element::Text(_), Shape::Count(_)) => {
            fault("count", "a link holds one text", "give its bytes with `size`; for a list, put the text in a record")
        }
        (Element::Union(_), Shape::Count(_)) => {
            fault("count", "a link holds one union", "for a list, put the union in a record")
        }
        (_, Shape::One) if link.owns.is_some() => fault("owns", "an owning link is a list", "add `count: 1`"),
        (_, &Shape::Pooled(pool))
            if format[pool].position != Position::Pool && checker.is_sound(&format[pool].origin) =>
        {
            fault("in_pool", format!("`{}` is not a pool", format[pool].name), "give it `pool: true`")
        }
        (&Element::Record(record), _) if link.is_list() && may_be_empty(checker, record) => {
            let message = format!("`{}` may have no bytes, so a list of it could be endless", format[record].name);
            fault("of", message, "give it a field that is always there")
        }
        _ => None,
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
    if link.position == Position::Pool || (link.is_sized() && matches!(link.element, Element::Union(_))) {
        let outward = link.records(format).into_iter().find_map(|record| outward_link(format, record));
        if let Some(outward) = outward {
            let message =
                format!("`{}.{}` leads out of these bytes", format[outward.record].name, format[outward].name);
            return fault(
                "of",
                message,
                "a pool, and a union with a size, hold only records with inline links that own nothing",
            );
        }
    }
    match &link.element {
        Element::Narrow(ty, _) if !ty.is_unsigned() => {
            fault("width", "only unsigned integers have a width", "use a type such as `u32`")
        }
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
        Element::Array(_, lanes)
            if *lanes > MAX_NESTED_LANES
                && (link.is_list() || matches!(link.position, Position::At { absent: Some(_), .. })) =>
        {
            let message = format!("an array in a list, or with `absent`, has at most {MAX_NESTED_LANES} lanes");
            fault("of", message, "put the array in a record")
        }
        element => too_large(element),
    }
}

fn too_large(element: &Element) -> Fault {
    match element {
        Element::Array(ty, lanes) if ty.size() * lanes > MAX_RECORD_BYTES => {
            fault("of", format!("an array has at most {MAX_RECORD_BYTES} bytes"), "use `count` with the type of a lane")
        }
        _ => None,
    }
}

fn union(checker: &Checker, link: &Link, cases: &[Case]) -> Fault {
    let mut reachable = true;
    for case in cases {
        if !matches!(case.element, Element::Scalar(_) | Element::Array(..) | Element::Record(_)) {
            checker.error(
                Code::BadLink,
                &case.origin.key("of"),
                "a case is a record, a number or an array",
                "put this in a record",
            );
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

/// A link in or below a record whose data is not within that record's bytes.
fn outward_link(format: &Format, record: RecordId) -> Option<LinkId> {
    record.links(format).find_map(|(id, link)| match link.position {
        Position::Inline if link.owns.is_none() => {
            link.records(format).into_iter().find_map(|inner| outward_link(format, inner))
        }
        _ => Some(id),
    })
}

fn may_be_empty(checker: &Checker, record: RecordId) -> bool {
    let format = checker.format;
    let fields = &format[record].fields;
    if fields.iter().any(|field| field.when.is_none()) || !checker.is_sound(&format[record].origin) {
        return false;
    }
    let has_bytes = |element: &Element| !matches!(element, &Element::Record(inner) if may_be_empty(checker, inner));
    let filled = record.inline_links(format).filter(|(_, link)| link.when.is_none()).any(|(_, link)| {
        match (&link.shape, &link.element) {
            (Shape::One, Element::Union(cases)) => cases.iter().all(|case| has_bytes(&case.element)),
            (Shape::One | Shape::Until(_), element) => has_bytes(element),
            (Shape::Count(extent) | Shape::Size(extent), _) => extent.expr.as_int() > Some(0),
            (Shape::Rest | Shape::Pooled(_), _) => false,
        }
    });
    let mut cases = Cases::new(format);
    let present: Vec<_> = fields.iter().flat_map(|field| &field.when).map(|when| cases.term(&when.expr)).collect();
    !filled && !matches!(cases.find(&Term::join(Operator::Or, &present).not()), Ok(None))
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

fn check_order(checker: &Checker, record: RecordId) {
    let format = checker.format;
    let Some(order) = &format[record].reorder else { return };
    let inline = order.links.iter().filter(|id| format[**id].position == Position::Inline);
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
            "these links cannot trade places",
            help,
        );
    }
}

/// The writer is free to fill in each field that placement decides, and fills it with one kind of thing.
fn check_derived_fields(checker: &Checker) {
    let format = checker.format;
    let mut uses = Vec::<(FieldId, &str, &Origin, &str)>::new();
    for (_, link) in checker.links() {
        let mut add =
            |field: Option<FieldId>, kind, key| uses.extend(field.map(|field| (field, kind, &link.origin, key)));
        match link.position {
            Position::At { field, .. } => add(Some(field), "an offset", "at"),
            Position::Range(field) => add(Some(field), "a first index", "first"),
            _ => {}
        }
        if let Shape::Count(extent) | Shape::Size(extent) = &link.shape {
            let key = if matches!(link.shape, Shape::Count(_)) { "count" } else { "size" };
            add(extent.expr.as_field().filter(|field| format[*field].role == Role::Derived), "a length", key);
        }
        add(link.packing.as_ref().and_then(|packing| packing.decoded_size), "a length", "decoded_size");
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
            let help = "remove the field's `value` or `computed`; data at a fixed place is an inline link";
            checker.error(Code::BadLink, &item.key(key), format!("the writer is not free to fill in `{name}`"), help);
        } else if first != kind {
            checker.error(
                Code::BadLink,
                &item.key(key),
                format!("`{name}` is {first} already, so it cannot be {kind}"),
                "name another field",
            );
        }
    }
}
