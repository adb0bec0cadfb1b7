//! A plan with its expressions compiled, once for all files of its format.

mod builder;
mod parts;

use std::ops::Index;
use std::sync::Arc;

use layoutc_runtime::{Encoding, Result};
use layoutc_spec::plan::{Compile, Content, Plan};
use layoutc_spec::{Choice, ExprKind, FieldId, Format, LinkId, RecordId};

use self::builder::Builder;
use self::parts::{Caches, LayoutCode};
pub use self::parts::{ClaimCode, FieldCode, LinkCode, RecordCode, SlotRule, StartCode};
use crate::compile::{Code, Compiler};
use crate::{Model, Reader};

/// Reads and writes the files of one format.
pub struct Interpreter {
    pub(crate) plan: Arc<Plan>,
    pub(crate) compiler: Compiler,
    pub(crate) big_endian: Choice<bool, Code>,
    pub(crate) encoding: Choice<Encoding, Code>,
    pub(crate) early_guards: Vec<Code>,
    pub(crate) records: Vec<RecordCode>,
    pub(crate) layout: LayoutCode,
    claims: Vec<ClaimCode>,
    pub(crate) caches: Caches,
    /// A survey meets all that validation does, in its order, and needs none to come before it.
    pub(crate) survey_validates: bool,
}

impl Interpreter {
    /// Prepares to read and write the files of a format.
    pub fn new(format: Format) -> Self {
        let plan = Arc::new(Plan::new(format));
        let mut builder = Builder::new(&plan);
        let compiler = &mut builder.compiler;
        let sections = plan.layout.sections.iter();
        let layout = LayoutCode {
            sections: sections.map(|it| (compiler.compile(&it.align, 0), compiler.compile(&it.pad_to, 0))).collect(),
            pad_to: compiler.compile(&plan.layout.pad_to, 0),
            checked_when: compiler.optional(&plan.layout.checked_when, 1),
        };
        let claims = plan.claims.iter().map(|claim| compiler.claim(claim)).collect();
        let big_endian = compiler.choice(&plan.big_endian);
        let encoding = compiler.choice(&plan.encoding);
        let early_guards = plan.early_guards.iter().map(|guard| builder.guard(guard)).collect();
        let mut records = Vec::from_iter(plan.format.record_ids().map(|id| builder.record(id)));
        for link in records.iter_mut().flat_map(|record| &mut record.links) {
            link.window_slot = builder.window_slot(link);
        }
        let reads_lists = |part: &layoutc_spec::Expr| matches!(part.kind, ExprKind::Fold(..) | ExprKind::Let(..));
        let has_pool = plan[plan.format.root].links.iter().any(|link| matches!(link.content, Content::Pool(_)));
        let survey_validates = !has_pool && !plan.layout.multiples().any(|multiple| multiple.contains(&reads_lists));
        let Builder { compiler, caches, .. } = builder;
        Self { plan, compiler, big_endian, encoding, early_guards, records, layout, claims, caches, survey_validates }
    }

    /// The format.
    pub fn format(&self) -> &Format {
        &self.plan.format
    }

    /// How its files are read and written.
    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    /// One for each claim of the format.
    pub fn claims(&self) -> &[ClaimCode] {
        &self.claims
    }

    /// Whether `bytes` have the format's magic, or it has none.
    pub fn is_match(&self, bytes: &[u8]) -> bool {
        self.plan
            .magic
            .as_ref()
            .is_none_or(|magic| bytes.get(magic.offset..).is_some_and(|it| it.starts_with(&magic.bytes)))
    }

    /// Validates a file, and copies nothing.
    ///
    /// # Errors
    /// If the file cannot be read safely or would be misread. Whatever else is wrong is one of its findings.
    pub fn read<'a>(&'a self, bytes: &'a [u8]) -> Result<Reader<'a>> {
        let reader = Reader::open(self, bytes)?;
        reader.validate(&mut ())?;
        Ok(reader)
    }

    /// Reads a file into a model that writes back as the same bytes.
    ///
    /// # Errors
    /// Those of [`read`](Self::read).
    pub fn parse(&self, bytes: &[u8]) -> Result<Model> {
        self.read(bytes)?.to_model()
    }
}

impl Index<RecordId> for Interpreter {
    type Output = RecordCode;

    #[inline]
    fn index(&self, id: RecordId) -> &RecordCode {
        &self.records[id.0]
    }
}

impl Index<FieldId> for Interpreter {
    type Output = FieldCode;

    #[inline]
    fn index(&self, id: FieldId) -> &FieldCode {
        &self[id.record].fields[id.index]
    }
}

impl Index<LinkId> for Interpreter {
    type Output = LinkCode;

    #[inline]
    fn index(&self, id: LinkId) -> &LinkCode {
        &self[id.record].links[id.index]
    }
}
