//! The files that one container holds.

use layoutc_runtime::{Context, Packed, Result, TextView};
use layoutc_spec::{CompanionLinkId, LinkId, RecordId};

use crate::{Reader, Stored, View, join_path};

/// A file in a container, which is not decoded yet.
#[derive(Clone)]
pub struct Member<'a> {
    /// Its position among the container's [`members`].
    pub position: usize,
    /// What it is called.
    pub name: Name<'a>,
    /// The link that holds it.
    pub link: Holder,
    /// Where its stored bytes start in the container, or in its companion.
    pub offset: u64,
    /// Its stored bytes, with their codec.
    pub packed: Packed<&'a [u8]>,
    /// The position of the link's record in [`Stored::records`].
    pub(super) record: usize,
}

/// A link that holds a member.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holder {
    /// One into the container itself.
    Own(LinkId),
    /// One into its companion file.
    Companion(CompanionLinkId),
}

/// What a member is called.
#[derive(Clone)]
pub enum Name<'a> {
    /// The name that its container stores. It is only a label, and may be any text.
    Stored(TextView<'a>),
    /// The [`Member::path`] of one that has no stored name.
    Path(String),
    /// Nothing, since it is all that its envelope holds.
    Alone,
}

impl<'a> Member<'a> {
    /// The path of its link, such as `members[3].data`.
    pub fn path(&self, reader: &Reader<'a>, stored: &Stored<'a>) -> String {
        let (kind, name): (RecordId, _) = match self.link {
            Holder::Own(id) => (id.record, &reader.format[id].name),
            Holder::Companion(id) => (id.record, &reader.format[id].name),
        };
        join_path(&stored.path(reader, kind, self.record), name)
    }
}

/// The files that a valid one holds. `stored` has watched its validation.
pub fn members<'a>(reader: &Reader<'a>, stored: &Stored<'a>) -> Vec<Member<'a>> {
    let holders = Vec::from_iter(reader.format.links().filter(|(_, link)| link.holds_file));
    let mut members = Vec::new();
    for &(id, link) in &holders {
        for (number, record) in stored.records(id.record).iter().enumerate() {
            let window = reader.window(id, record);
            if window.is_absent() {
                continue;
            }
            let mut member = Member {
                position: members.len(),
                name: Name::Alone,
                link: Holder::Own(id),
                offset: window.offset(),
                packed: reader.packed(id, record),
                record: number,
            };
            member.name = match link.named_by.map(|name| reader.link(name, record)) {
                Some(View::Text(name)) if !name.is_empty() => Name::Stored(name),
                _ if id.record == reader.format.root && holders.len() == 1 => Name::Alone,
                _ => Name::Path(member.path(reader, stored)),
            };
            members.push(member);
        }
    }
    members
}

/// Adds what a valid index has in its `companion` to its members. Only with `all` are links that hold no file among them.
pub(super) fn add_companion_members<'a>(
    members: &mut Vec<Member<'a>>,
    reader: &Reader<'a>,
    stored: &Stored<'a>,
    companion: &'a [u8],
    all: bool,
) -> Result<()> {
    let links = reader.format.record_ids().flat_map(|kind| kind.companion_links(reader.format));
    for (id, link) in links.filter(|(_, link)| all || link.holds_file) {
        for (number, record) in stored.records(id.record).iter().enumerate() {
            let packed = reader.companion_data(id, record, companion);
            let mut member = Member {
                position: members.len(),
                name: Name::Alone,
                link: Holder::Companion(id),
                offset: reader.stored_int(link.offset, record) as u64,
                packed: packed.or_else(|error| Err(error).within(&stored.path(reader, id.record, number)))?,
                record: number,
            };
            member.name = match link.named_by.map(|name| reader.link(name, record)) {
                Some(View::Text(name)) if !name.is_empty() => Name::Stored(name),
                _ => Name::Path(member.path(reader, stored)),
            };
            members.push(member);
        }
    }
    Ok(())
}
