use super::{Item, Resolver, each, snake_case};
use crate::diagnostic::Focus;
use crate::{Level, Origin, Question, Record, RecordId, raw};

impl Resolver<'_> {
    pub(super) fn question(&self, name: String, (at, raw): Item<raw::Question>, records: &[Record]) -> Question {
        let paths = raw.about.iter().flat_map(|paths| each(paths, &at.key("about")));
        let about = paths.filter_map(|(at, path)| self.members_named(path, &at, records)).flatten().collect();
        Question { name, asks: raw.asks.trim().into(), settled_by: raw.settled_by.trim().into(), about, origin: at }
    }

    /// The field or link that `RECORD.MEMBER` names, or all the Unknown ones of `RECORD`.
    fn members_named(&self, path: &str, at: &Origin, records: &[Record]) -> Option<Vec<(RecordId, String)>> {
        let (record, member) = path.split_once('.').map_or((path, None), |(record, member)| (record, Some(member)));
        let id = self.record_named(record, at)?;
        let fields = records[id.0].fields.iter().map(|field| (&field.name, field.rating.level));
        let members = fields.chain(records[id.0].links.iter().map(|link| (&link.name, link.rating.level)));
        let Some(member) = member.map(snake_case) else {
            let unknown = members.filter(|(_, level)| *level == Level::Unknown);
            return Some(unknown.map(|(name, _)| (id, name.clone())).collect());
        };
        if !members.clone().any(|(name, _)| *name == member) {
            self.report.unknown(Focus::Value, at, "field", &member, members.map(|(name, _)| name.as_str()));
            return None;
        }
        Some(vec![(id, member)])
    }
}
