//! The names in each record, and as much about them as an expression needs to know.

use std::cell::{Cell, OnceCell};

use indexmap::IndexMap;

use super::formula::Checked;
use super::literal::Stored;
use super::words::{PARAMETERS, snake_case};
use super::{Documents, Item, Resolver};
use crate::diagnostic::Focus;
use crate::raw::{self, Either};
use crate::{Code, Coding, Element, FieldId, LinkId, Needs, Origin, Parameter, RecordId, Type};

pub(super) struct Declared<'a> {
    pub at: Origin,
    pub raw: &'a raw::Record,
    pub rows: Vec<Row<'a>>,
    pub links: Vec<DeclaredLink<'a>>,
    pub companion_links: Vec<(String, Item<'a, raw::Link>)>,
    pub lets: Vec<DeclaredLet<'a>>,
    pub parameters: Vec<Parameter>,
    pub members: IndexMap<String, Member>,
}

/// What a name in a record is, by position.
#[derive(Clone, Copy)]
pub(super) enum Member {
    Field(usize),
    Link(usize),
    Let(usize),
    Parameter(usize),
}

/// A field, before its expressions are read.
pub(super) struct Row<'a> {
    pub name: String,
    pub at: Origin,
    pub offset: Option<u64>,
    /// The link that it is stored behind, and the offset that says so.
    pub after: Option<(String, Origin)>,
    pub coding: Coding,
    /// `None` if its type or size has an error.
    pub stored: Option<Stored>,
    pub written: Written<'a>,
}

#[derive(Clone, Copy)]
pub(super) enum Written<'a> {
    Field(&'a raw::Field),
    /// The room of the link at this position among the record's links.
    Link(&'a raw::Field, usize),
    /// A hole in a partial record. It may be one only while the field at this position of `fields` is absent.
    Filler(Option<usize>),
}

pub(super) struct DeclaredLink<'a> {
    pub name: String,
    pub at: Origin,
    pub raw: &'a raw::Link,
    /// What it holds, with no widths and no conditions.
    pub element: OnceCell<Option<Element>>,
    /// Its name as written, if it is a row of the table.
    pub row: Option<String>,
    /// The position of the field that it fills, if it is a row of a fixed size.
    pub field: Option<usize>,
}

impl DeclaredLink<'_> {
    /// Whether it comes after the fields and the earlier inline links.
    pub fn is_inline(&self) -> bool {
        self.field.is_none() && !self.raw.is_elsewhere()
    }
}

pub(super) struct DeclaredLet<'a> {
    pub name: String,
    pub at: Origin,
    pub raw: &'a Either<raw::Let>,
    pub value: OnceCell<Option<Checked>>,
    pub in_progress: Cell<bool>,
}

impl<'a> Resolver<'a> {
    pub(super) fn declare_records(&mut self, documents: &'a Documents) {
        let records = self.gather(documents, "records", |document| &document.records);
        self.record_names = records.keys().cloned().collect();
        self.records = records.into_iter().map(|(name, record)| (name, self.declare(record))).collect();
    }

    fn declare(&self, (at, raw): Item<'a, raw::Record>) -> Declared<'a> {
        let (mut rows, mut links) = self.rows(&at, raw);
        if raw.partial == Some(true) {
            let trailing = rows.split_off(rows.iter().take_while(|row| row.after.is_none()).count());
            rows = self.with_fillers(&at, raw, rows);
            rows.extend(trailing);
        }
        for (index, row) in rows.iter().enumerate() {
            if let Written::Link(_, link) = row.written {
                links[link].field = Some(index);
            }
        }
        let written = self.by_name([(at.key("links"), &raw.links)]).into_iter();
        let (companion_links, own): (Vec<_>, Vec<_>) = written.partition(|(_, (_, raw))| raw.r#in.is_some());
        for (name, (at, raw)) in own {
            links.push(DeclaredLink { name, at, raw, element: OnceCell::new(), row: None, field: None });
        }
        let parameter = |(name, (origin, ty)): (String, Item<raw::Text>)| {
            let ty = if self.word(&PARAMETERS, ty, &origin) == Some(true) { Type::Bool } else { Type::Int };
            Parameter { name, ty, next: None, needs: Needs::Model, origin }
        };
        let parameters =
            Vec::from_iter(self.by_name([(at.key("parameters"), &raw.parameters)]).into_iter().map(parameter));
        let lets = self.by_name([(at.key("let"), &raw.r#let)]).into_iter().map(|(name, (at, raw))| DeclaredLet {
            name,
            at,
            raw,
            value: OnceCell::new(),
            in_progress: Cell::new(false),
        });
        let lets: Vec<_> = lets.collect();

        let mut members = IndexMap::<_, (&Origin, _)>::new();
        let fields = rows.iter().enumerate().filter(|(_, row)| !matches!(row.written, Written::Link(..)));
        let named = (fields.map(|(index, row)| (&row.name, &row.at, Member::Field(index))))
            .chain(links.iter().enumerate().map(|(index, link)| (&link.name, &link.at, Member::Link(index))))
            .chain(lets.iter().enumerate().map(|(index, item)| (&item.name, &item.at, Member::Let(index))))
            .chain(
                parameters.iter().enumerate().map(|(index, item)| (&item.name, &item.origin, Member::Parameter(index))),
            );
        for (name, at, member) in named {
            match members.get(name) {
                Some((first, _)) => self.duplicate(name, at, first),
                None => drop(members.insert(name, (at, member))),
            }
        }
        let members = members.into_iter().map(|(name, (_, member))| (name.clone(), member)).collect();
        Declared { at, raw, rows, links, companion_links, lets, parameters, members }
    }

    pub(super) fn record_named(&self, name: &str, at: &Origin) -> Option<RecordId> {
        self.position(&self.records, "record", name, at).map(RecordId)
    }

    pub(super) fn field_named(&self, record: RecordId, name: &str, at: &Origin) -> Option<FieldId> {
        let pick =
            |member: &Member| if let Member::Field(index) = *member { Some(FieldId { record, index }) } else { None };
        self.member_named(record, "field", name, at, pick)
    }

    pub(super) fn link_named(&self, record: RecordId, name: &str, at: &Origin) -> Option<LinkId> {
        let pick =
            |member: &Member| if let Member::Link(index) = *member { Some(LinkId { record, index }) } else { None };
        self.member_named(record, "link", name, at, pick)
    }

    fn member_named<T>(
        &self,
        record: RecordId,
        kind: &str,
        name: &str,
        at: &Origin,
        pick: impl Fn(&Member) -> Option<T>,
    ) -> Option<T> {
        let (owner, declared) = self.records.get_index(record.0)?;
        declared.members.get(&snake_case(name)).and_then(&pick).or_else(|| {
            let known = declared.members.iter().filter(|(_, member)| pick(member).is_some());
            self.report.unknown(
                Focus::Value,
                at,
                &format!("{kind} of `{owner}` called"),
                name,
                known.map(|(name, _)| &**name),
            );
            None
        })
    }

    pub(super) fn declared_row(&self, id: FieldId) -> &Row<'a> {
        &self.records[id.record.0].rows[id.index]
    }

    pub(super) fn declared_link(&self, id: LinkId) -> &DeclaredLink<'a> {
        &self.records[id.record.0].links[id.index]
    }

    /// The rows, with one more for each stretch that none covers, or that fields under one condition alone cover.
    fn with_fillers(&self, at: &Origin, raw: &raw::Record, mut rows: Vec<Row<'a>>) -> Vec<Row<'a>> {
        let size = self.needed(at, "size", &raw.size).and_then(|size| self.extent(size, &at.key("size")));
        let extent = |row: &Row| Some(row.offset?..row.offset? + row.stored?.size);
        let (Some(size), Some(extents)) = (size, rows.iter().map(extent).collect::<Option<Vec<_>>>()) else {
            if self.report.is_sound(at) {
                let message = "the fields of a partial record must have fixed offsets";
                self.report.error(Code::MisplacedKey, &at.key("partial"), message, "give each field its offset");
            }
            return rows;
        };
        // The stretches between edges, each with the fields that cover it.
        let edges = extents.iter().enumerate().flat_map(|(index, extent)| [(extent.start, index), (extent.end, index)]);
        let mut edges: Vec<_> = edges.chain([(size, usize::MAX)]).collect();
        edges.sort_unstable();
        let (mut start, mut open) = (0, std::collections::BTreeSet::<usize>::new());
        let mut holes = Vec::<(u64, u64, Option<usize>)>::new();
        for (end, index) in edges {
            let first = open.first().copied();
            let when = |index: usize| raw.fields[index].when.as_ref();
            if start < end && open.iter().all(|&index| when(index).is_some() && when(index) == first.and_then(when)) {
                match holes.last_mut() {
                    Some((_, last, unless)) if *last == start && unless.map(when) == first.map(when) => *last = end,
                    _ => holes.push((start, end, first)),
                }
            }
            if index == usize::MAX {
                break;
            }
            start = end;
            if !open.remove(&index) {
                open.insert(index);
            }
        }
        let taken: std::collections::HashSet<_> = rows.iter().map(|row| row.name.clone()).collect();
        rows.extend(holes.into_iter().map(|(start, end, unless)| {
            let name = format!("unknown_{start:02x}");
            let name = if taken.contains(&name) { name + "_filler" } else { name };
            let stored = Stored { ty: crate::FieldType::Bytes, size: end - start, names: None };
            let written = Written::Filler(unless);
            Row {
                name,
                at: at.clone(),
                offset: Some(start),
                after: None,
                coding: Coding::Whole,
                stored: Some(stored),
                written,
            }
        }));
        rows.sort_by_key(|row| row.offset);
        rows
    }
}
