//! What a record is given by the link that leads to it: its parent, and its arguments.

use super::Resolver;
use super::formula::Scope;
use super::words::snake_case;
use crate::diagnostic::Focus;
use crate::raw::{Map, Text};
use crate::{Code, Element, Expr, ExprKind, Formula, LinkId, Origin, RecordId, Type};

impl Resolver<'_> {
    /// The links that lead to a record.
    pub(super) fn holders(&self, record: RecordId) -> &[LinkId] {
        let find = || {
            let mut holders = vec![Vec::new(); self.records.len()];
            for (index, declared) in self.records.values().enumerate() {
                for id in (0..declared.links.len()).map(|link| LinkId { record: RecordId(index), index: link }) {
                    let link = self.declared_link(id);
                    let holder = self.root_link(&link.at, "owns", &link.raw.owns).unwrap_or(id);
                    let Some(element) = self.plain_element(holder) else { continue };
                    for element in element.cases().iter().map(|case| &case.element).chain([element]) {
                        if let Element::Record(held) = element {
                            holders[held.0].push(id);
                        }
                    }
                }
            }
            holders
        };
        self.holders.get_or_init(find)[record.0].as_slice()
    }

    /// The parent of the record that an expression gives, or why it has none.
    pub(super) fn parent_of(&self, child: Expr) -> Result<Expr, String> {
        let name = |record: RecordId| &self.record_names[record.0];
        let record = child.record();
        let holders = self.holders(record);
        let Some(first) = holders.first().map(|link| link.record) else {
            return Err(format!("no link leads to `{}`, so it has no parent", name(record)));
        };
        match holders.iter().find(|link| link.record != first) {
            Some(other) => {
                Err(format!("the parent of `{}` may be `{}` or `{}`", name(record), name(first), name(other.record)))
            }
            None if first == self.root => Ok(Expr::new(ExprKind::File, Type::Record(first))),
            None => Ok(Expr::new(ExprKind::Parent(child.into()), Type::Record(first))),
        }
    }

    /// The argument for each parameter of what a link of `owner` holds, from the first `with` that has it.
    pub(super) fn arguments(
        &self,
        owner: RecordId,
        element: &Element,
        given: &[(&Origin, &Map<Text>)],
    ) -> Vec<Formula> {
        let Element::Record(record) = element else { return Vec::new() };
        let argument = |parameter: &crate::Parameter| {
            let written = given.iter().find_map(|(at, with)| {
                let (key, text) = with.iter().find(|(key, _)| snake_case(key) == parameter.name)?;
                Some(self.formula(&Scope::of(owner), &at.key("with").key(key), text, &parameter.ty))
            });
            written.unwrap_or_else(|| {
                let message = format!("`{}` needs a value for `{}`", self.records.keys()[record.0], parameter.name);
                self.report.error(
                    Code::MissingKey,
                    given[0].0,
                    message,
                    format!("add `with: {{ {}: … }}`", parameter.name),
                );
                Formula::stand_in(&parameter.ty)
            })
        };
        self.records[record.0].parameters.iter().map(argument).collect()
    }

    /// The parameters of a record, each with the value that it passes on to the next in a list.
    pub(super) fn parameters(&self, record: RecordId) -> Vec<crate::Parameter> {
        let declared = &self.records[record.0];
        let mut parameters = declared.parameters.clone();
        for (name, (at, text)) in self.by_name([(declared.at.key("next"), &declared.raw.next)]) {
            match parameters.iter_mut().find(|parameter| parameter.name == name) {
                Some(parameter) => parameter.next = Some(self.formula(&Scope::of(record), &at, text, &parameter.ty)),
                None => {
                    let known = declared.parameters.iter().map(|parameter| parameter.name.as_str());
                    self.report.unknown(Focus::Key, &at, "parameter", &name, known);
                }
            }
        }
        parameters
    }

    /// Reports each key of a `with` that is no parameter of `element` or of its cases.
    pub(super) fn check_argument_names(&self, element: &Element, at: &Origin, with: &Map<Text>) {
        let elements = element.cases().iter().map(|case| &case.element).chain([element]);
        let records = elements.filter_map(|element| if let Element::Record(id) = element { Some(id) } else { None });
        let known =
            records.flat_map(|record| &self.records[record.0].parameters).map(|parameter| parameter.name.as_str());
        for key in with.keys().filter(|key| !known.clone().any(|name| name == snake_case(key))) {
            self.report.unknown(
                Focus::Key,
                &at.key("with").key(key),
                "entry of the record's `parameters` called",
                key,
                known.clone(),
            );
        }
    }
}
