//! One expression, evaluated for every record of one kind.

use layoutc_runtime::{Context, Result};
use layoutc_spec::{
    Claim, Element, EnumId, Expr, ExprKind, FieldId, FieldType, Format, Formula, Function, RecordId, Role, Scalar,
    Test, Type,
};

use crate::dump::{Yaml, scalars};
use crate::{Reader, RecordView, Scope, Stored, Value, View};

/// An expression about a record, with a condition that picks the records.
#[derive(Clone, Copy, Debug)]
pub struct Query {
    each: RecordId,
    /// The position of the claim that carries the expression. The next one carries the condition.
    claim: usize,
}

/// The answer for one record.
#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    /// The record's position in [`Stored::records`].
    pub record: usize,
    /// The offset of the field or the link that the expression names, or else that of the record.
    pub offset: u64,
    /// The expression's value. A record is a map of its fields, and a union is the name of its case.
    pub value: Yaml,
}

impl Query {
    /// Adds a query to a format, so that an interpreter of that format compiles it. Both formulas are in the scope of
    /// `each`, and `condition` is a boolean.
    pub fn add(format: &mut Format, each: RecordId, value: Formula, condition: Option<Formula>) -> Self {
        let claim = |over, when| Claim {
            name: String::new(),
            says: String::new(),
            doc: String::new(),
            each,
            over,
            when,
            test: Test::Uncheckable(String::new()),
            rate: false,
            rating: format.layout.rating.clone(),
            published: Default::default(),
            part_of: None,
            origin: Default::default(),
        };
        let claims = [claim(Some(value), None), claim(None, condition)];
        let query = Self { each, claim: format.claims.len() };
        format.claims.extend(claims);
        query
    }

    /// The rows of a valid file of that format. `stored` has watched its validation. An expression that fails, such as
    /// an index out of range, is the error of its record.
    pub fn rows<'r, 'a>(self, reader: &'r Reader<'a>, stored: &'r Stored<'a>) -> impl Iterator<Item = Result<Row>> {
        reader.limit_steps();
        stored.records(self.each).iter().enumerate().filter_map(move |(number, record)| {
            let row = self.row(reader, number, record).transpose()?;
            Some(row.or_else(|error| Err(error).within(&self.path(reader, stored, number)).at(record.window.offset())))
        })
    }

    /// The path of a [`Row::record`], such as `materials[3]`. That of the root is empty.
    pub fn path<'a>(self, reader: &Reader<'a>, stored: &Stored<'a>, record: usize) -> String {
        stored.path(reader, self.each, record)
    }

    fn row<'a>(self, reader: &Reader<'a>, number: usize, record: &RecordView<'a>) -> Result<Option<Row>> {
        let scope = Scope::new(reader, record);
        let claims = reader.interpreter.claims();
        if !claims[self.claim + 1].when.test(&scope)? {
            return Ok(None);
        }
        let code = claims[self.claim].over.as_ref().expect("the claim of a query has its expression");
        let expr = reader.plan.claims[self.claim].over.as_ref().expect("so has its plan");
        let is_own = |owner: &Expr| {
            owner.kind == ExprKind::This || owner.kind == ExprKind::File && self.each == reader.format.root
        };
        let window = match &expr.kind {
            ExprKind::Field(owner, id) if is_own(owner) && reader.slot(*id, record).present => {
                reader.field_window(*id, record)
            }
            ExprKind::Link(owner, id) if is_own(owner) && reader.has(*id, record) => reader.window(*id, record),
            _ => record.window,
        };
        let value = spell(reader, &code.run(&scope)?, &expr.ty, Spelling::of(reader, expr))?;
        Ok(Some(Row { record: number, offset: window.offset(), value }))
    }
}

/// What a [`View`] does not tell about itself.
#[derive(Clone, Copy, PartialEq)]
enum Spelling {
    Plain,
    /// Its integers are the bits of a `u64`.
    Unsigned,
    /// Its bytes are those of a `char` field.
    Characters,
    /// Its integer has a name in this enum.
    Named(EnumId),
}

impl Spelling {
    fn of(reader: &Reader, expr: &Expr) -> Self {
        match &expr.kind {
            ExprKind::Field(_, id) => Self::of_field(reader.format, *id),
            ExprKind::Call(Function::Unsigned | Function::Exact(_, true), _) => Self::Unsigned,
            ExprKind::Link(_, id) => match reader.format[*id].element {
                Element::Scalar(Scalar::U64) | Element::Narrow(Scalar::U64, _) | Element::Array(Scalar::U64, _) => {
                    Self::Unsigned
                }
                _ => Self::Plain,
            },
            ExprKind::Let(_, id) => Self::of(reader, &reader.plan[*id].value),
            ExprKind::Element(inner, _) | ExprKind::If(_, inner, _) | ExprKind::Fold(_, _, inner) => {
                Self::of(reader, inner)
            }
            _ => Self::Plain,
        }
    }

    fn of_field(format: &Format, id: FieldId) -> Self {
        match format[id].ty {
            _ if let Some(names) = format[id].names => Self::Named(names),
            FieldType::Scalar(Scalar::U64) | FieldType::Array(Scalar::U64, _) => Self::Unsigned,
            FieldType::Char => Self::Characters,
            _ => Self::Plain,
        }
    }
}

/// A value as a dump would spell it. Each element and byte takes a step.
fn spell<'a>(reader: &Reader<'a>, view: &View<'a>, ty: &Type, spelling: Spelling) -> Result<Yaml> {
    let format = reader.format;
    reader.step(if let View::Bytes(bytes) = view { bytes.len() } else { 1 })?;
    Ok(match (view, ty) {
        (View::Int(bits), _) if spelling == Spelling::Unsigned => bits.cast_unsigned().into(),
        (View::Int(value), _) if let Spelling::Named(names) = spelling => {
            scalars::number(&Value::integer(format[names].ty, *value), Some(&format[names]))
        }
        (View::Int(value), _) => (*value).into(),
        (View::Float(value), _) if let Some(single) = crate::show::as_single(*value) => {
            scalars::number(&Value::F32(single), None)
        }
        (View::Float(value), _) => scalars::float(*value),
        (View::Bool(flag), _) => (*flag).into(),
        (View::Bytes(bytes), _) if spelling == Spelling::Characters => scalars::characters(bytes),
        (View::Bytes(bytes), _) => scalars::hex(bytes),
        (View::Text(_) | View::BuiltText(_), _) => view.as_text().unwrap_or_default().into(),
        (View::List(list), Type::List(element)) => {
            Yaml::Sequence(list.iter().map(|item| spell(reader, &item, element, spelling)).collect::<Result<_>>()?)
        }
        (View::Union(owner), Type::Union(link)) => reader
            .case(*link, owner)
            .map_or(Yaml::Null, |case| format[*link].element.cases()[case].name.as_str().into()),
        (View::Record(record), Type::Record(kind)) => {
            let mut map = serde_yaml::Mapping::new();
            for (id, field) in kind.fields(format) {
                if !matches!(field.role, Role::Link(_)) && reader.slot(id, record).present {
                    let value = spell(
                        reader,
                        &reader.field(id, record),
                        &field.ty.value_type(),
                        Spelling::of_field(format, id),
                    )?;
                    map.insert(field.name.as_str().into(), value);
                }
            }
            map.into()
        }
        _ => unreachable!("a view is of the type of its expression"),
    })
}
