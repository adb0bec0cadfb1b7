use super::declare::Written;
use super::formula::Scope;
use super::literal::Stored;
use super::words::snake_case;
use super::{Resolver, doc, given, optional};
use crate::raw::{self, Text, Value};
use crate::{
    Base, Code, Coding, Expr, ExprKind, Field, FieldId, FieldType, Formula, Function, LinkId, Literal, Origin,
    RecordId, Role, Rule, Scalar, TableIndex, Type,
};

impl Resolver<'_> {
    pub(super) fn field(&self, id: FieldId) -> Field {
        let row = self.declared_row(id);
        let stored = row.stored.unwrap_or(Stored { ty: FieldType::Bytes, size: 1, names: None });
        let mut field = Field {
            name: row.name.clone(),
            label: format!("unknown {:02X}", row.offset.unwrap_or_default()),
            doc: String::new(),
            offset: row.offset,
            after: row.after.as_ref().and_then(|(link, at)| self.link_named(id.record, link, at)),
            size: stored.size,
            ty: stored.ty,
            coding: row.coding,
            big_endian: None,
            pins: None,
            pinned_size: None,
            width: None,
            when: None,
            role: Role::Stored,
            default: None,
            names: stored.names,
            rules: Vec::new(),
            required: false,
            checked_when: None,
            rating: self.unrated(),
            filler: matches!(row.written, Written::Filler(_)),
            origin: row.at.clone(),
        };
        let scope = Scope::of(id.record);
        match row.written {
            Written::Field(raw) | Written::Link(raw, _) => {
                field.label = raw.field.trim().to_owned();
                field.doc = doc(&raw.doc);
                field.when = self.condition(&scope, &row.at, "when", &raw.when);
                field.rating = self.rating(raw.rated(), &row.at);
                if let Written::Link(_, index) = row.written {
                    field.role = Role::Link(LinkId { record: id.record, index });
                    return field;
                }
                field.width = self.quantity(&scope, &row.at, "width", &raw.width);
                field.checked_when = self.condition(&scope, &row.at, "checked_when", &raw.checked_when);
                field.big_endian = self.byte_order(&row.at, &raw.byte_order);
                field.pins = optional(&row.at, "pins", &raw.pins, |word, at| {
                    self.word(&[("file", false), ("record", true)], word, at)
                        .map(|is_relative| if is_relative { Base::Record } else { Base::File })
                });
                field.pinned_size = self.quantity(&scope, &row.at, "pinned_size", &raw.pinned_size);
                if raw.pins.is_none() {
                    self.forbid(&row.at, given!(raw; pinned_size), "only for a field that `pins`");
                }
                if row.stored.is_some() {
                    self.constrain(id, &mut field, raw, stored);
                }
            }
            Written::Filler(unless) => {
                let when = |index: usize| {
                    let raw = &self.records[id.record.0].raw.fields[index];
                    self.condition(&scope, &self.report.locate(&row.at.key("fields").key(index)), "when", &raw.when)
                };
                field.when = unless.and_then(when).map(|Formula { expr, text }| Formula {
                    expr: Expr { kind: ExprKind::Call(Function::Not, vec![expr]), ty: Type::Bool },
                    text: format!("!({text})"),
                });
            }
        }
        field
    }

    /// Gives a field its role, its rules and its default.
    fn constrain(&self, id: FieldId, field: &mut Field, raw: &raw::Field, stored: Stored) {
        let (at, scope) = (&field.origin, &Scope::of(id.record));
        let integer = stored.ty.integer();
        if integer.is_none() {
            self.forbid(at, given!(raw; r#enum, index, none, computed, width, pins), "only for an integer");
        }
        self.at_most_one(at, given!(raw; value, computed, default));
        if raw.value.is_some() {
            self.forbid(at, given!(raw; allowed, index), "not for a constant");
        } else if raw.allowed.is_none() {
            self.forbid(at, &[("required", raw.required == Some(true))], "only for a `value` or `allowed`");
        }
        let literal = |value: &Value, at: &Origin| self.literal(value, stored, at);

        if let Some(value) = optional(at, "value", &raw.value, literal) {
            field.role = Role::Constant(value);
            field.rules.push(Rule::Constant);
        } else if let Some(formula) = self.quantity(&Scope::computing(id), at, "computed", &raw.computed) {
            field.role = Role::Computed(formula);
            field.rules.push(Rule::Computed);
            self.forbid(at, &[("width", raw.width.is_some() && field.is_checksum())], "not for a checksum");
            if field.is_checksum() && field.coding != Coding::Whole {
                self.report.error(
                    Code::TypeMismatch,
                    &at.key("type"),
                    "a checksum must fill a whole integer",
                    "use an integer type, such as `u32`",
                );
            }
        } else if stored.ty == FieldType::Bool {
            field.rules.push(Rule::Boolean);
        }
        let allowed = optional(at, "allowed", &raw.allowed, |values, at| {
            if values.is_empty() {
                return self.fail(Code::BadValue, at, "`allowed` is empty", "list at least one value");
            }
            values.iter().enumerate().map(|(index, value)| literal(value, &at.key(index))).collect::<Option<Vec<_>>>()
        });
        let index = integer.and_then(|ty| self.table_index(id.record, at, &raw.index, &raw.none, ty));
        let default = optional(at, "default", &raw.default, literal);
        if default.as_ref().zip(allowed.as_ref()).is_some_and(|(default, allowed)| !allowed.contains(default)) {
            self.report.error(Code::BadValue, &at.key("default"), "the default is not allowed", "add it to `allowed`");
        }
        if field.role == Role::Stored {
            field.default = default
                .or_else(|| allowed.as_ref()?.first().cloned())
                .or(index.as_ref().and_then(|index| index.none).map(Literal::Int));
        }
        field.rules.extend(allowed.map(Rule::Allowed));
        field.rules.extend(index.map(Rule::Index));
        field.rules.extend(self.condition(scope, at, "holds", &raw.holds).map(Rule::Holds));
        field.required = raw.required == Some(true);
    }

    /// The `index` and `none` of a field or a link whose integers have type `ty`.
    pub(super) fn table_index(
        &self,
        record: RecordId,
        at: &Origin,
        table: &Option<Text>,
        none: &Option<Value>,
        ty: Scalar,
    ) -> Option<TableIndex> {
        self.forbid(at, &[("none", none.is_some() && table.is_none())], "only for an `index`");
        let (owner, table) = optional(at, "index", table, |name, at| self.indexed_list(record, name, at))?;
        Some(TableIndex { owner, table, none: optional(at, "none", none, |value, at| self.integer(value, ty, at)) })
    }

    /// The link that an `index` names, and the record that has it. A bare name is the root's, if the root has it.
    fn indexed_list(&self, record: RecordId, text: &str, at: &Origin) -> Option<(Expr, LinkId)> {
        let has = |record: RecordId, name: &str| self.records[record.0].members.contains_key(&snake_case(name));
        let first = text.split(['.', '[']).next().unwrap_or_default();
        if first == text && (has(self.root, text) || !has(record, text)) {
            return Some((Expr::new(ExprKind::File, Type::Record(self.root)), self.link_named(self.root, text, at)?));
        }
        let is_of_root = has(self.root, first) && !has(record, first);
        match self
            .checked(&Scope::of(if is_of_root { self.root } else { record }), at, text, None, 0)?
            .formula
            .expr
            .kind
        {
            ExprKind::Link(owner, table) => Some((*owner, table)),
            _ => self.fail(Code::BadTable, at, "this is not a link", "name a list, as in `parent.entries`"),
        }
    }

    /// The `byte_order` of a field or a link.
    pub(super) fn byte_order(&self, at: &Origin, word: &Option<Text>) -> Option<bool> {
        optional(at, "byte_order", word, |word, at| self.word(&super::words::BYTE_ORDERS, word, at))
    }
}
