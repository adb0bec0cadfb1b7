use super::formula::Scope;
use super::{Resolver, doc, given, optional, words};
use crate::raw::{self, Either};
use crate::{Code, FieldId, Formula, Let, LetId, LinkId, Origin, Record, RecordId, Refusal, Reorder, Type};

impl Resolver<'_> {
    pub(super) fn record(&self, record: RecordId) -> Record {
        let (name, declared) = self.records.get_index(record.0).expect("ids are positions");
        let (at, raw, scope) = (&declared.at, declared.raw, Scope::of(record));
        let fields: Vec<_> = (0..declared.rows.len()).map(|index| self.field(FieldId { record, index })).collect();
        let mut links = Vec::new();
        for index in 0..declared.links.len() {
            links.push(self.link(LinkId { record, index }, &fields, &links));
        }
        let refusal = |(index, raw): (usize, &raw::Refusal)| {
            let origin = self.report.locate(&at.key("refuse").key(index));
            let when = self.formula(&scope, &origin.key("when"), &raw.when, &Type::Bool);
            Refusal { when, says: raw.says.trim().to_owned(), other_format: raw.other_format == Some(true), origin }
        };
        let population = raw.population.iter().filter_map(|(game, count)| {
            let at = at.key("population").key(game);
            self.game_key(game, &at).zip(self.count(count, &at))
        });
        if record == self.root {
            self.forbid(
                at,
                given!(raw; byte_order),
                "not for the root, whose byte order is the `byte_order` at the top of format.yaml",
            );
            self.forbid(at, &[("parameters", !raw.parameters.is_empty())], "not for the root, to which no link leads");
        }
        let big_endian = || self.choice(record, &at.key("byte_order"), &raw.byte_order, &words::BYTE_ORDERS);
        Record {
            name: name.clone(),
            parameters: self.parameters(record),
            companion_links: declared
                .companion_links
                .iter()
                .filter_map(|(name, link)| self.companion_link(record, name, link, &fields))
                .collect(),
            big_endian: raw.byte_order.is_some().then(big_endian),
            cycle: None,
            doc: doc(&raw.doc),
            size: self.quantity(&scope, at, "size", &raw.size),
            partial: raw.partial == Some(true),
            fields,
            links,
            reorder: optional(at, "order", &raw.order, |order, at| self.reorder(record, order, at)),
            lets: (0..declared.lets.len()).map(|index| self.named_expression(LetId { record, index })).collect(),
            refusals: raw.refuse.iter().enumerate().map(refusal).collect(),
            population: population.collect(),
            origin: at.clone(),
        }
    }

    fn named_expression(&self, id: LetId) -> Let {
        let declared = &self.records[id.record.0].lets[id.index];
        let value = self.let_value(id, 0).map_or(Formula::stand_in(&Type::Int), |checked| checked.formula.clone());
        let (doc, rating) = match declared.raw {
            Either::Short(_) => (String::new(), None),
            Either::Long(raw) => (doc(&raw.doc), self.own_rating(raw.rated(), &declared.at)),
        };
        Let { name: declared.name.clone(), doc, value, rating, origin: declared.at.clone() }
    }

    /// The named links take, in their new order, the places that they had between them.
    fn reorder(&self, record: RecordId, raw: &raw::Order, at: &Origin) -> Option<Reorder> {
        let when = self.formula(&Scope::of(record), &at.key("when"), &raw.when, &Type::Bool);
        let mut moved = Vec::new();
        for (index, name) in raw.links.iter().enumerate() {
            let at = at.key("links").key(index);
            let link = self.link_named(record, name, &at)?;
            if moved.contains(&link) {
                return self.fail(Code::DuplicateName, &at, format!("`{name}` is listed twice"), "remove this entry");
            }
            moved.push(link);
        }
        let mut links: Vec<_> = (0..self.records[record.0].links.len()).map(|index| LinkId { record, index }).collect();
        let mut places = moved.clone();
        places.sort_unstable();
        places.iter().zip(moved).for_each(|(place, link)| links[place.index] = link);
        Some(Reorder { when, links })
    }
}
