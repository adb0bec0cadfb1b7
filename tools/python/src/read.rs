//! From a file's views to Python values.

use std::borrow::Cow;

use layoutc_interpreter::{ListView, RecordView, View, join_path};
use layoutc_runtime::{Codec, Context, DECODED_LIMIT};
use layoutc_spec::plan::{Content, Item};
use layoutc_spec::{FieldId, FieldType, LinkId, RecordId, Scalar};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyList, PySlice, PyTuple};

use crate::error::raise;
use crate::file::Reading;
use crate::list::List;
use crate::place::{Branch, Place, held};
use crate::schema::{Member, Shown, may_be_none};
use crate::values::{TUPLE_LANES, buffer, named, typed};

/// Reads the members of the record at a place.
pub struct Converter<'r, 'a, 'py> {
    pub py: Python<'py>,
    pub reading: &'r Reading<'a>,
    pub place: &'r Place,
    /// The records below it are read at once, as dictionaries.
    pub is_eager: bool,
}

type Converted<'py> = PyResult<Bound<'py, PyAny>>;

impl<'a, 'py> Converter<'_, 'a, 'py> {
    pub fn member(&self, member: Member, shown: &Shown, record: &RecordView<'a>) -> Converted<'py> {
        match member {
            Member::Field(id) => named(shown, self.field(id, record)?),
            Member::Link(id) => self.link(id, record),
            Member::Let(id) => {
                let value = self.reading.reader.named(id, record).within(member.name(self.reading.reader.format));
                self.computed(&value.map_err(raise)?)
            }
        }
    }

    /// Whether a member is a field, or a link to text or to a few numbers. Reading one cannot fail.
    pub fn is_small(&self, member: Member) -> bool {
        let is_small =
            |content: &Content| matches!(content, Content::Text(..) | Content::One(Item::Number(_) | Item::Array(..)));
        match member {
            Member::Field(_) => true,
            Member::Link(id) => match &self.place.schema().plan()[id].content {
                Content::Union(_, cases) => cases.iter().all(|case| is_small(&case.content)),
                content => is_small(content),
            },
            Member::Let(_) => false,
        }
    }

    /// Every field and link that may be read.
    pub fn dictionary(&self, kind: RecordId, record: &RecordView<'a>) -> Converted<'py> {
        let schema = self.place.schema();
        // Copying a dictionary that has the keys takes half the time of growing one.
        let values = schema.classes().records[kind.0].2.bind(self.py).copy()?;
        for (member, shown) in schema.members(kind) {
            if shown.refusal.is_none()
                && !matches!(member, Member::Let(_))
                && let value = self.member(member, shown, record)?
                && !value.is_none()
            {
                values.set_item(&shown.name, value)?;
            }
        }
        Ok(values.into_any())
    }

    fn field(&self, id: FieldId, record: &RecordView<'a>) -> Converted<'py> {
        let reader = &self.reading.reader;
        if reader.interpreter.plan()[id].present.is_some() && !reader.slot(id, record).present {
            return Ok(self.py.None().into_bound(self.py));
        }
        match (reader.format[id].ty, reader.field(id, record)) {
            (_, View::Bytes(bytes)) => Ok(PyBytes::new(self.py, bytes).into_any()),
            (FieldType::Array(ty, _), View::List(lanes)) => self.array(ty, &lanes),
            (FieldType::Scalar(ty), number) => self.number(ty, &number),
            (_, truth) => self.number(Scalar::U8, &truth),
        }
    }

    fn link(&self, id: LinkId, owner: &RecordView<'a>) -> Converted<'py> {
        let reader = &self.reading.reader;
        let schema = self.place.schema();
        let plan = &schema.plan()[id];
        if may_be_none(schema.plan(), id) && !reader.has(id, owner) {
            return Ok(self.py.None().into_bound(self.py));
        }
        match &plan.content {
            Content::Union(_, cases) => {
                let (name, value) = match reader.case(id, owner) {
                    Some(case) => (Some(&cases[case].name), self.content(id, Some(case), &cases[case].content, owner)?),
                    None => (None, self.bytes(reader.window(id, owner).bytes())?),
                };
                schema.case(name, value)
            }
            Content::Packed(..) => {
                let packed = reader.packed(id, owner);
                let decode = || packed.into_content(DECODED_LIMIT);
                let decoded = if packed.codec() == Codec::Stored { decode() } else { self.py.detach(decode) };
                let path = || join_path(&self.place.path(), &reader.format[id].name);
                let decoded = decoded.or_else(|error| Err(error).within(&path()).at(reader.span(id, owner).0));
                decoded.map_err(raise).and_then(|bytes: Cow<[u8]>| self.bytes(&bytes))
            }
            content => self.content(id, None, content, owner),
        }
    }

    fn content(&self, id: LinkId, case: Option<usize>, content: &Content, owner: &RecordView<'a>) -> Converted<'py> {
        let view = held(&self.reading.reader, id, case, owner);
        if let Some(kind) = content.held().map(|held| held.record) {
            return if self.is_eager { self.dictionaries(kind, &view) } else { self.records(id, case, kind, view) };
        }
        match (content, view) {
            (_, text @ (View::Text(_) | View::BuiltText(_))) => crate::text::of_view(self.py, &text),
            (_, View::Bytes(bytes)) => self.bytes(bytes),
            (Content::One(Item::Array(ty, _)), View::List(lanes)) => self.array(*ty, &lanes),
            (Content::One(Item::Number(ty) | Item::Narrow(ty, _)), number) => self.number(*ty, &number),
            (Content::List(Item::Array(ty, _), _), View::List(arrays)) => {
                let arrays = arrays.iter().map(|array| self.array(*ty, &array.into_list()));
                Ok(PyTuple::new(self.py, arrays.collect::<PyResult<Vec<_>>>()?)?.into_any())
            }
            (Content::List(Item::Number(ty) | Item::Narrow(ty, _), _), View::List(list)) => self.numbers(*ty, &list),
            _ => unreachable!("a view is of the kind that its content says"),
        }
    }

    fn dictionaries(&self, kind: RecordId, view: &View<'a>) -> Converted<'py> {
        let View::List(list) = view else { return self.dictionary(kind, view.as_record()) };
        let records = list.iter().map(|record| self.dictionary(kind, record.as_record()));
        Ok(PyList::new(self.py, records.collect::<PyResult<Vec<_>>>()?)?.into_any())
    }

    fn records(&self, id: LinkId, case: Option<usize>, kind: RecordId, view: View<'a>) -> Converted<'py> {
        let branch = Branch::new(self.place, id, case, kind);
        let len = if let View::List(list) = &view { Some(list.len()) } else { None };
        self.reading.branches.borrow_mut().insert(branch.number(), view);
        let Some(len) = len else { return branch.place(0).into_record(self.py) };
        let list = self.place.schema().list(self.py, kind)?;
        list.cast::<List>()?.get().stored.get_or_init(|| (branch, len));
        Ok(list)
    }

    /// The value of a `let`.
    fn computed(&self, value: &View<'a>) -> Converted<'py> {
        match value {
            View::Bytes(bytes) => Ok(PyBytes::new(self.py, bytes).into_any()),
            View::Text(_) | View::BuiltText(_) => value.as_text().into_bound_py_any(self.py),
            View::List(list) => {
                let items = list.iter().map(|item| self.computed(&item));
                Ok(PyTuple::new(self.py, items.collect::<PyResult<Vec<_>>>()?)?.into_any())
            }
            number => self.number(Scalar::I64, number),
        }
    }

    fn number(&self, ty: Scalar, number: &View) -> Converted<'py> {
        match *number {
            View::Float(value) => value.into_bound_py_any(self.py),
            View::Bool(value) => value.into_bound_py_any(self.py),
            View::Int(bits) if ty == Scalar::U64 => bits.cast_unsigned().into_bound_py_any(self.py),
            _ => number.as_int().into_bound_py_any(self.py),
        }
    }

    fn array(&self, ty: Scalar, lanes: &ListView<'a>) -> Converted<'py> {
        if lanes.len() > TUPLE_LANES {
            return self.numbers(ty, lanes);
        }
        let lanes = (0..lanes.len()).map(|lane| self.number(ty, &lanes.at(lane)).expect("a number converts"));
        Ok(PyTuple::new(self.py, lanes)?.into_any())
    }

    fn numbers(&self, ty: Scalar, list: &ListView<'a>) -> Converted<'py> {
        match *list {
            ListView::Numbers(window, stored) if stored != Scalar::F16 => {
                if stored.size() == 1 || window.is_big_endian() == cfg!(target_endian = "big") {
                    return typed(self.bytes(window.bytes())?, stored);
                }
                let mut swapped = window.bytes().to_vec();
                swapped.chunks_exact_mut(stored.size() as usize).for_each(<[u8]>::reverse);
                typed(buffer(self.py, &swapped)?, stored)
            }
            // A memoryview has no 16-bit floats before Python 3.12.
            _ if ty.is_float() => {
                let floats = Vec::from_iter(list.iter().map(|number| number.as_float() as f32));
                typed(buffer(self.py, bytemuck::cast_slice(&floats))?, Scalar::F32)
            }
            _ => {
                let integers = Vec::from_iter(list.iter().map(|number| number.as_int()));
                let wide = if ty.is_unsigned() { Scalar::U64 } else { Scalar::I64 };
                typed(buffer(self.py, bytemuck::cast_slice(&integers))?, wide)
            }
        }
    }

    /// A memoryview, which shares the file's memory if the bytes are part of it.
    fn bytes(&self, bytes: &[u8]) -> Converted<'py> {
        let file = &*self.place.file.bytes;
        let Some(start) = bytes.first().and_then(|first| file.element_offset(first)) else {
            return buffer(self.py, bytes);
        };
        let part = PySlice::new(self.py, start as isize, (start + bytes.len()) as isize, 1);
        self.place.file.memory(self.py)?.get_item(part)
    }
}
