//! What the names in an expression mean.

use indexmap::IndexMap;

use super::content::content_type;
use super::declare::Member;
use super::typing::{Typer, literal};
use crate::syntax::{Ast, Word};
use crate::{
    Code, Element, Enum, Expr, ExprKind, FieldId, Function, LetId, LinkId, Literal, Operator, ParameterId, RecordId,
    Scalar, Type,
};

impl Typer<'_, '_> {
    pub fn this(&self) -> Expr {
        self.resolver.this(self.scope.record)
    }

    pub fn name(&mut self, name: &Word) -> Option<Expr> {
        let resolver = self.resolver;
        let members = &resolver.records[self.scope.record.0].members;
        if let Some(index) = self.scope.bound.iter().rposition(|(bound, _)| bound == name.text) {
            Some(Expr::new(ExprKind::Bound(index), self.scope.bound[index].1.clone()))
        } else if name.text == "file" {
            Some(Expr::new(ExprKind::File, Type::Record(resolver.root)))
        } else if members.contains_key(name.text) {
            self.record_member(self.this(), self.scope.record, name)
        } else if let Some(constant) = resolver.constants.get(name.text) {
            resolver.report.is_sound(&constant.origin.key("value")).then(|| literal(constant.value.clone()))
        } else if name.text == "parent" {
            self.record_member(self.this(), self.scope.record, name)
        } else if matches!(name.text, "position" | "nth") {
            self.call(name, &[])
        } else if resolver.records[resolver.root.0].members.contains_key(name.text) {
            let message = format!("`{}` belongs to the root, not to this record", name.text);
            self.fail(Code::UnknownName, &name.span, message, format!("write `file.{}`", name.text))
        } else {
            let bound = self.scope.bound.iter().map(|(name, _)| name);
            let known = members.keys().chain(bound).chain(resolver.constants.keys()).map(String::as_str);
            self.unknown(name, "field, link, `let` or constant", known.chain(["file"]))
        }
    }

    pub fn enum_value(&self, name: &Word, value: &Word) -> Option<Expr> {
        let enums = &self.resolver.enums;
        let found = enums.get(name.text).or_else(|| self.unknown(name, "enum", enums.keys().map(String::as_str)))?;
        let named = found.values.iter().find(|named| named.name == value.text);
        let known = found.values.iter().map(|named| named.name.as_str());
        let number = |bits: i64| match bits {
            ..0 if found.ty == Scalar::U64 => Expr::call(Function::Unsigned, [Expr::int(bits)], Type::Int),
            _ => Expr::int(bits),
        };
        named.map(|named| number(named.value)).or_else(|| self.unknown(value, "value", known))
    }

    pub fn member(&mut self, value: Expr, owner: &Ast, name: &Word) -> Option<Expr> {
        let names =
            if let ExprKind::Field(_, id) = value.kind { self.resolver.declared_row(id).stored?.names } else { None };
        match (&value.ty, names.map(|id| &self.resolver.enums[id.0])) {
            (&Type::Record(record), _) => self.record_member(value, record, name),
            (&Type::Union(link), _) => {
                let Element::Union(cases) = self.resolver.plain_element(link)? else { return None };
                let index = cases.iter().position(|case| case.name == name.text);
                let index =
                    index.or_else(|| self.unknown(name, "case", cases.iter().map(|case| case.name.as_str())))?;
                let ty = content_type(&cases[index].element, link, self.resolver.case_is_many(link, index));
                Some(Expr::new(ExprKind::Case(value.into(), index), ty))
            }
            (Type::Int, Some(names)) if names.bits => self.bits(value, names, name),
            (Type::Int, Some(names)) => self.attribute(&value, names, name),
            (other, _) => self.mismatch(owner, other, "a record, a union or a field with named bits"),
        }
    }

    fn record_member(&self, owner: Expr, record: RecordId, name: &Word) -> Option<Expr> {
        let resolver = self.resolver;
        let (record_name, declared) = resolver.records.get_index(record.0)?;
        let Some(member) = declared.members.get(name.text) else {
            if name.text == "parent" {
                return resolver.parent_of(owner).map_or_else(
                    |why| {
                        self.fail(
                            Code::UnknownName,
                            &name.span,
                            why,
                            "declare `parameters`, and pass them under `with`",
                        )
                    },
                    Some,
                );
            }
            return self.unknown(
                name,
                &format!("member of `{record_name}` called"),
                declared.members.keys().map(String::as_str),
            );
        };
        let owner = Box::new(owner);
        Some(match *member {
            Member::Field(index) => Expr::new(
                ExprKind::Field(owner, FieldId { record, index }),
                declared.rows[index].stored?.ty.value_type(),
            ),
            Member::Link(index) => {
                let id = LinkId { record, index };
                Expr::new(ExprKind::Link(owner, id), resolver.link_type(id)?)
            }
            Member::Parameter(index) => Expr::new(
                ExprKind::Parameter(owner, ParameterId { record, index }),
                declared.parameters[index].ty.clone(),
            ),
            Member::Let(index) => {
                let id = LetId { record, index };
                match &resolver.let_value(id, self.nesting)?.formula.expr {
                    value if value.ty.is_scalar() => Expr::new(ExprKind::Let(owner, id), value.ty.clone()),
                    value => value.written_out_for(&owner, self.scope.bound.len()),
                }
            }
        })
    }

    /// A flag, or a number shifted down.
    fn bits(&self, value: Expr, bits: &Enum, name: &Word) -> Option<Expr> {
        let part = bits.values.iter().find(|part| part.name == name.text);
        let mask =
            part.or_else(|| self.unknown(name, "mask", bits.values.iter().map(|part| part.name.as_str())))?.value;
        let masked = |value: Expr, mask| value.binary(Operator::BitAnd, Expr::int(mask), Type::Int);
        Some(match mask.trailing_zeros() {
            _ if mask.count_ones() == 1 => masked(value, mask).binary(Operator::Ne, Expr::int(0), Type::Bool),
            0 => masked(value, mask),
            shift => {
                let shifted = value.binary(Operator::Shr, Expr::int(shift.into()), Type::Int);
                masked(shifted, (mask.cast_unsigned() >> shift).cast_signed())
            }
        })
    }

    /// A number from the `with` of an enum's values, and zero for a value that has none.
    fn attribute(&self, value: &Expr, names: &Enum, name: &Word) -> Option<Expr> {
        let mut groups = IndexMap::<i64, Vec<Literal>>::new();
        for named in &names.values {
            if let Some(number) = named.attributes.get(name.text) {
                groups.entry(*number).or_default().push(Literal::Int(named.value));
            }
        }
        if groups.is_empty() {
            let known: indexmap::IndexSet<_> = names.values.iter().flat_map(|named| named.attributes.keys()).collect();
            return self.unknown(
                name,
                &format!("number under `with` in the enum `{}` called", names.name),
                known.into_iter().map(String::as_str),
            );
        }
        Some(lookup(value, &Vec::from_iter(groups)))
    }
}

/// The number of the group that has `value`, or zero. Many groups are halved, so that the tree stays shallow.
fn lookup(value: &Expr, groups: &[(i64, Vec<Literal>)]) -> Expr {
    let is_among = |values: Vec<Literal>| Expr::new(ExprKind::In(value.clone().into(), values), Type::Bool);
    if groups.len() > crate::syntax::MAX_DEPTH {
        let (first, second) = groups.split_at(groups.len() / 2);
        let in_first = is_among(first.iter().flat_map(|(_, values)| values.clone()).collect());
        return in_first.choose(lookup(value, first), lookup(value, second));
    }
    let pick = |otherwise, (number, values): &(i64, Vec<Literal>)| {
        is_among(values.clone()).choose(Expr::int(*number), otherwise)
    };
    groups.iter().rev().fold(Expr::int(0), pick)
}
