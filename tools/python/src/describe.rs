//! A format as plain Python data, from which the package makes classes and stubs. `_native.pyi` gives its shape.

use layoutc_spec::plan::{Content, Item, Plan, Source};
use layoutc_spec::{Enum, FieldType, RecordId, Scalar, Type};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::place::Access;
use crate::schema::{Member, may_be_none};
use crate::values::TUPLE_LANES;

#[derive(IntoPyObject)]
struct FormatInfo<'f> {
    name: &'f str,
    title: &'f str,
    doc: &'f str,
    root: usize,
    records: Vec<RecordInfo<'f>>,
    enums: Vec<EnumInfo<'f>>,
}

#[derive(IntoPyObject)]
struct RecordInfo<'f> {
    name: &'f str,
    doc: &'f str,
    members: Vec<MemberInfo<'f>>,
}

#[derive(IntoPyObject)]
struct EnumInfo<'f> {
    name: &'f str,
    doc: &'f str,
    is_flags: bool,
    values: Vec<(&'f str, i128)>,
}

#[derive(IntoPyObject, Default)]
struct MemberInfo<'f> {
    name: &'f str,
    doc: &'f str,
    level: Option<&'static str>,
    offset: Option<u64>,
    /// Its type in Python, in which `{n}` stands for the class of record `n`.
    annotation: String,
    names: Option<usize>,
    is_optional: bool,
    is_editable: bool,
    is_stored: bool,
}

pub fn format<'py>(py: Python<'py>, plan: &Plan) -> PyResult<Bound<'py, PyDict>> {
    let format = &plan.format;
    let record = |id: RecordId| RecordInfo {
        name: &format[id].name,
        doc: &format[id].doc,
        members: Member::all(plan, id).into_iter().map(|it| member(plan, it)).collect(),
    };
    let info = FormatInfo {
        name: &format.name,
        title: &format.title,
        doc: &format.doc,
        root: format.root.0,
        records: format.record_ids().map(record).collect(),
        enums: format.enums.iter().map(names).collect(),
    };
    info.into_pyobject(py)
}

fn names(declared: &Enum) -> EnumInfo<'_> {
    let number = |bits: i64| if declared.ty == Scalar::U64 { bits.cast_unsigned().into() } else { bits.into() };
    let values = declared.values.iter().map(|named| (named.name.as_str(), number(named.value))).collect();
    EnumInfo { name: &declared.name, doc: &declared.doc, is_flags: declared.bits, values }
}

fn member(plan: &Plan, member: Member) -> MemberInfo<'_> {
    let format = &plan.format;
    let name = member.name(format);
    match member {
        Member::Field(id) => MemberInfo {
            name,
            doc: &format[id].doc,
            level: Some(format[id].rating.level.name()),
            offset: format[id].offset,
            annotation: match format[id].ty {
                FieldType::Scalar(ty) => number(ty).into(),
                FieldType::Bool => "bool".into(),
                FieldType::Array(ty, lanes) => array(ty, lanes as usize),
                FieldType::Bytes | FieldType::Char => "bytes".into(),
            },
            names: format[id].names.map(|names| names.0),
            is_optional: plan[id].present.is_some(),
            is_editable: matches!(plan[id].source, Source::Stored(_)),
            is_stored: true,
        },
        Member::Link(id) => MemberInfo {
            name,
            doc: &format[id].doc,
            level: Some(format[id].rating.level.name()),
            annotation: content(&plan[id].content),
            is_optional: may_be_none(plan, id),
            is_editable: Access::of(&plan[id]) == Access::Free,
            is_stored: true,
            ..MemberInfo::default()
        },
        Member::Let(id) => MemberInfo {
            name,
            doc: &format[id].doc,
            level: format[id].rating.as_ref().map(|rating| rating.level.name()),
            annotation: computed(&plan[id].value.ty),
            ..MemberInfo::default()
        },
    }
}

fn computed(ty: &Type) -> String {
    match ty {
        Type::Int => "int".into(),
        Type::Float => "float".into(),
        Type::Bool => "bool".into(),
        Type::Bytes => "bytes".into(),
        Type::Text => "str".into(),
        Type::List(element) => format!("tuple[{}, ...]", computed(element)),
        Type::Record(_) | Type::Union(_) => unreachable!("such a `let` is no attribute"),
    }
}

fn number(ty: Scalar) -> &'static str {
    if ty.is_float() { "float" } else { "int" }
}

fn array(ty: Scalar, lanes: usize) -> String {
    if lanes <= TUPLE_LANES { format!("tuple[{}, ...]", number(ty)) } else { format!("memoryview[{}]", number(ty)) }
}

fn content(content: &Content) -> String {
    match (content, content.held()) {
        (_, Some(held)) if content.single().is_some() => format!("{{{}}}", held.record.0),
        (_, Some(held)) => format!("layoutc.List[{{{}}}]", held.record.0),
        (Content::Text(..), _) => "str".into(),
        (Content::Union(..), _) => "layoutc.Case".into(),
        (Content::One(Item::Number(ty) | Item::Narrow(ty, _)), _) => number(*ty).into(),
        (Content::One(Item::Array(ty, lanes)), _) => array(*ty, *lanes),
        (Content::List(Item::Number(ty) | Item::Narrow(ty, _), _), _) => format!("memoryview[{}]", number(*ty)),
        (Content::List(Item::Array(ty, lanes), _), _) => format!("tuple[{}, ...]", array(*ty, *lanes)),
        _ => "memoryview[int]".into(),
    }
}
