//! Where a record is in a parsed file, as the way to it from the root.

use std::sync::Arc;

use layoutc_interpreter::{Reader, RecordView, Value, View, join_path};
use layoutc_spec::plan::{Content, LinkPlan};
use layoutc_spec::{LinkId, RecordId};
use pyo3::prelude::*;

use crate::error::raise;
use crate::file::{File, Reading};
use crate::record::Record;
use crate::schema::Schema;

/// What may be edited in a link.
#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    Free,
    /// Its records, but not which they are: other links name them by position.
    Records,
    /// Nothing, because the writer computes it or a model holds its records under another link.
    ReadOnly,
}

impl Access {
    pub fn of(link: &LinkPlan) -> Self {
        match link.content {
            _ if !link.is_in_model() => Self::ReadOnly,
            Content::Pool(_) => Self::Records,
            Content::Table(..) | Content::Pooled(_) => Self::ReadOnly,
            _ => Self::Free,
        }
    }
}

/// One stored record.
#[derive(Clone)]
pub struct Place {
    pub file: Arc<File>,
    pub kind: RecordId,
    /// The branch that holds it, and its index there. The root has none.
    via: Option<(Arc<Branch>, usize)>,
}

/// A link of a stored record that holds records.
pub struct Branch {
    owner: Place,
    link: LinkId,
    case: Option<usize>,
    held: RecordId,
    number: usize,
}

/// What a link holds, or what that case of it does.
pub fn held<'a>(reader: &Reader<'a>, link: LinkId, case: Option<usize>, owner: &RecordView<'a>) -> View<'a> {
    case.map_or_else(|| reader.link(link, owner), |case| reader.case_content(link, case, owner))
}

impl Place {
    pub fn root(file: Arc<File>) -> Self {
        Self { kind: file.schema.get().format().root, file, via: None }
    }

    pub fn schema(&self) -> &Schema {
        self.file.schema.get()
    }

    pub fn is_root(&self) -> bool {
        self.via.is_none()
    }

    pub fn into_record(self, py: Python<'_>) -> PyResult<Bound<'_, PyAny>> {
        let class = self.schema().class(py, self.kind);
        let record = self.schema().classes().allocate.bind(py).call1((class,))?;
        record.cast::<Record>()?.get().place.get_or_init(|| self);
        Ok(record)
    }

    /// Calls `read` with the record's view.
    pub fn read<T>(&self, read: impl for<'a> FnOnce(&Reading<'a>, &RecordView<'a>) -> T) -> T {
        self.file.read(|reading| read(reading, &self.view(reading)))
    }

    fn view<'a>(&self, reading: &Reading<'a>) -> RecordView<'a> {
        let Some((branch, index)) = &self.via else { return reading.reader.root.clone() };
        let pick = |view: &View<'a>| match view {
            View::List(list) => list.at(*index).as_record().clone(),
            single => single.as_record().clone(),
        };
        if let Some(view) = reading.branches.borrow().get(&branch.number) {
            return pick(view);
        }
        let view = held(&reading.reader, branch.link, branch.case, &branch.owner.view(reading));
        pick(reading.branches.borrow_mut().entry(branch.number).or_insert(view))
    }

    /// Its path, as in errors and findings.
    pub fn path(&self) -> String {
        let Some((branch, index)) = &self.via else { return String::new() };
        let mut path = join_path(&branch.owner.path(), &self.schema().format()[branch.link].name);
        let mut content = &self.schema().plan()[branch.link].content;
        if let Some(case) = branch.case.map(|case| &content.cases()[case]) {
            path = join_path(&path, &case.name);
            content = &case.content;
        }
        if content.single().is_some() { path } else { format!("{path}[{index}]") }
    }

    /// Fails if an edit of the record would not reach the file.
    pub fn check_editable(&self) -> PyResult<()> {
        let Some((branch, _)) = &self.via else { return Ok(()) };
        let format = self.schema().format();
        let link = &self.schema().plan()[branch.link];
        let why = match &link.content {
            _ if !link.is_in_model() => "the writer computes it".into(),
            Content::Table(..) => "reach it through the record that owns it".into(),
            Content::Pooled(pool) => format!("reach it through the root's `{}`", format[pool.link].name),
            _ => return branch.owner.check_editable(),
        };
        let message = format!("{} is read-only here: {why}", self.path());
        Err(raise(layoutc_runtime::Error::new(layoutc_runtime::ErrorKind::Unsupported, message)))
    }

    /// The record in the model of its file. It must be editable.
    pub fn model(&self, py: Python) -> PyResult<&layoutc_interpreter::Record> {
        let Some((branch, index)) = &self.via else { return Ok(&self.file.model(py)?.root) };
        let mut value = &branch.owner.model(py)?.links[branch.link.index];
        loop {
            value = match value {
                Value::Record(record) => return Ok(record),
                Value::Case(_, inner) => inner,
                Value::List(items) => &items[*index],
                _ => unreachable!("a model has each record that a reader gives"),
            }
        }
    }
}

impl Branch {
    pub fn new(owner: &Place, link: LinkId, case: Option<usize>, held: RecordId) -> Arc<Self> {
        Arc::new(Self { owner: owner.clone(), link, case, held, number: owner.file.next_branch() })
    }

    pub fn number(&self) -> usize {
        self.number
    }

    pub fn place(self: &Arc<Self>, index: usize) -> Place {
        Place { file: self.owner.file.clone(), kind: self.held, via: Some((self.clone(), index)) }
    }

    /// Fails unless records may be added, removed and replaced.
    pub fn check_editable(&self) -> PyResult<()> {
        self.owner.check_editable()?;
        crate::edit::check_free(self.owner.schema(), self.link)
    }
}
