//! The files that one container holds.

use layoutc_runtime::{Packed, TextView};
use layoutc_spec::LinkId;

use crate::{Reader, Stored, View, join_path};

/// A file in a container, which is not decoded yet.
#[derive(Clone)]
pub struct Member<'a> {
    /// Its position among the container's [`members`].
    pub position: usize,
    /// What it is called.
    pub name: Name<'a>,
    /// The link that holds it.
    pub link: LinkId,
    /// Where its stored bytes start in the container.
    pub offset: u64,
    /// Its stored bytes, with their codec.
    pub packed: Packed<&'a [u8]>,
    /// The position of the link's record in [`Stored::records`].
    record: usize,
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
        join_path(&stored.path(reader, self.link.record, self.record), &reader.format[self.link].name)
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
                link: id,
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
