//! A loaded format, with the Python classes that stand for its records.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use layoutc_interpreter::Interpreter;
use layoutc_spec::plan::{Content, Plan, Source};
use layoutc_spec::{FieldId, Format, LetId, LinkId, RecordId, Type};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyString};
use pyo3::{PyTraverseError, PyVisit};

use crate::error::{LevelError, SchemaError, raise};
use crate::file::File;
use crate::place::Place;

/// What an attribute of a record stands for.
#[derive(Clone, Copy, PartialEq)]
pub enum Member {
    Field(FieldId),
    Link(LinkId),
    Let(LetId),
}

impl Member {
    /// The members of a record. Python names one by its position here.
    pub fn all(plan: &Plan, record: RecordId) -> Vec<Self> {
        let fields = record.fields(&plan.format).filter(|(id, _)| !matches!(plan[*id].source, Source::Link(_)));
        let links = record.links(&plan.format).filter(|(id, _)| !matches!(plan[*id].content, Content::Padding(_)));
        let lets =
            record.lets(&plan.format).map(|(id, _)| id).filter(|id| is_plain(&plan[*id].value.ty)).map(Self::Let);
        fields.map(|(id, _)| Self::Field(id)).chain(links.map(|(id, _)| Self::Link(id))).chain(lets).collect()
    }

    pub fn name(self, format: &Format) -> &str {
        match self {
            Self::Field(id) => &format[id].name,
            Self::Link(id) => &format[id].name,
            Self::Let(id) => &format[id].name,
        }
    }
}

/// Whether a `let` of this type holds no record. One that does has no place of its own, so it is no attribute.
fn is_plain(ty: &Type) -> bool {
    match ty {
        Type::Int | Type::Float | Type::Bool | Type::Bytes | Type::Text => true,
        Type::List(element) => is_plain(element),
        Type::Record(_) | Type::Union(_) => false,
    }
}

/// Whether a link is `None` where it is absent. A list is empty then, unless a file tells the two apart.
pub fn may_be_none(plan: &Plan, link: LinkId) -> bool {
    plan[link].is_option || plan[link].is_optional() && !plan.format[link].is_list()
}

/// How Python shows a member.
#[derive(FromPyObject)]
pub struct Shown {
    /// The attribute's name.
    pub name: Py<PyString>,
    /// Maps an integer to the member of its enum.
    #[pyo3(attribute("_members"))]
    pub members: Option<Py<PyAny>>,
    /// Why the member may not be read, if its level is too low.
    #[pyo3(attribute("_refusal"))]
    pub refusal: Option<String>,
}

impl Shown {
    pub fn check_level(&self) -> PyResult<()> {
        self.refusal.clone().map_or(Ok(()), |why| Err(LevelError::new_err(why)))
    }
}

/// The Python classes of one format.
#[derive(FromPyObject)]
pub struct Classes {
    /// Each record's class, its attributes, and a dictionary with `None` for each that `to_dict` gives.
    pub records: Vec<(Py<PyAny>, Vec<Shown>, Py<PyDict>)>,
    /// Makes an instance of a class without calling its `__init__`.
    pub allocate: Py<PyAny>,
    list: Py<PyAny>,
    /// Makes a `Case` of a pair.
    case: Py<PyAny>,
}

/// A loaded format.
#[pyclass(frozen, module = "layoutc._native")]
pub struct Schema {
    pub interpreter: Arc<Interpreter>,
    members: Vec<Vec<Member>>,
    classes: OnceLock<Classes>,
}

impl Schema {
    fn load(py: Python, files: impl FnOnce() -> Result<Format, layoutc_spec::Diagnostics> + Send) -> PyResult<Self> {
        let interpreter = py.detach(|| files().map(Interpreter::new));
        let interpreter = Arc::new(interpreter.map_err(|errors| SchemaError::new_err(errors.to_string()))?);
        let members = interpreter.format().record_ids().map(|id| Member::all(interpreter.plan(), id)).collect();
        Ok(Self { interpreter, members, classes: OnceLock::new() })
    }

    pub fn format(&self) -> &Format {
        self.interpreter.format()
    }

    pub fn plan(&self) -> &Plan {
        self.interpreter.plan()
    }

    pub fn classes(&self) -> &Classes {
        self.classes.get().expect("`Format` binds the classes before it reads anything")
    }

    pub fn class<'py>(&self, py: Python<'py>, record: RecordId) -> &Bound<'py, PyAny> {
        self.classes().records[record.0].0.bind(py)
    }

    /// An empty list for one kind of record.
    pub fn list<'py>(&self, py: Python<'py>, record: RecordId) -> PyResult<Bound<'py, PyAny>> {
        self.classes().list.bind(py).call1((self.class(py, record),))
    }

    pub fn case<'py>(&self, name: Option<&String>, value: Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        self.classes().case.bind(value.py()).call1(((name, value),))
    }

    pub fn member(&self, record: RecordId, index: usize) -> (Member, &Shown) {
        (self.members[record.0][index], &self.classes().records[record.0].1[index])
    }

    pub fn members(&self, record: RecordId) -> impl Iterator<Item = (Member, &Shown)> {
        self.members[record.0].iter().copied().zip(&self.classes().records[record.0].1)
    }
}

#[pymethods]
impl Schema {
    #[staticmethod]
    fn in_folder(py: Python, folder: PathBuf) -> PyResult<Self> {
        Self::load(py, || layoutc_spec::Schema::read(folder)?.importing(layoutc_schemas::schema).load())
    }

    #[staticmethod]
    fn built_in(py: Python, name: &str) -> PyResult<Self> {
        let unknown = || SchemaError::new_err(format!("there is no built-in format `{name}`"));
        let format = layoutc_schemas::format(name).ok_or_else(unknown)?;
        Self::load(py, || Ok(format.to_format()))
    }

    fn describe<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        crate::describe::format(py, self.plan())
    }

    fn bind(&self, classes: Classes) {
        self.classes.get_or_init(|| classes);
    }

    fn parse<'py>(this: &Bound<'py, Self>, data: Bound<'py, PyBytes>) -> PyResult<Bound<'py, PyAny>> {
        let file = File::new(this.clone().unbind(), data.into());
        this.py().detach(|| file.validate()).map_err(raise)?;
        Place::root(file).into_record(this.py())
    }

    fn __traverse__(&self, visit: PyVisit) -> Result<(), PyTraverseError> {
        self.classes.get().iter().flat_map(|all| &all.records).try_for_each(|(class, ..)| visit.call(class))
    }
}

/// The names of the formats that come with the package.
#[pyfunction]
pub fn built_in_names() -> Vec<&'static str> {
    layoutc_schemas::formats().iter().map(layoutc_spec::LazyFormat::name).collect()
}
