//! Links that the writer works out.

use layoutc_runtime::{Kept, Result, Window, Writer, computed};
use layoutc_spec::LinkId;
use layoutc_spec::plan::{Compile, ComputedPlan, TablePlan};

use super::Value;
use super::eval::Operand;
use super::numbers::wrong_kind;
use super::write::Writing;
use crate::compile::Compiler;
use crate::{Code, Reader, RecordView, Scope, View, ViewCode};

/// The expressions of a [`ComputedPlan`], compiled.
pub struct ComputedCode {
    /// The text that is copied, or the list that a table follows from.
    source: ViewCode,
    values: Vec<Code>,
    groups: Option<Code>,
}

impl ComputedCode {
    pub fn new(compiler: &mut Compiler, plan: &ComputedPlan) -> Self {
        match plan {
            ComputedPlan::Copy(original) => Self { source: compiler.view(original), values: Vec::new(), groups: None },
            ComputedPlan::Table(table) => Self {
                source: compiler.view(&table.over),
                values: table.values.iter().map(|value| compiler.compile(value, 1)).collect(),
                groups: table.groups.as_ref().map(|groups| compiler.compile(groups, 0)),
            },
        }
    }
}

fn table(plan: &TablePlan, rows: &[Vec<i64>], groups: Option<i64>, big_endian: bool) -> Result<Vec<u8>> {
    match groups {
        Some(groups) => computed::grouped(rows, groups, &plan.columns, big_endian),
        None => computed::sorted(rows, plan.keys, &plan.columns, big_endian),
    }
}

impl<'a> Reader<'a> {
    /// Whether a computed link holds something else than the writer would put there.
    pub fn is_stale(&self, id: LinkId, owner: &RecordView<'a>) -> bool {
        let mut kept = Kept::default();
        self.keep_computed(id, owner, self.window(id, owner), &mut kept);
        kept.has_stale_link()
    }

    /// Keeps the stored bytes of a computed link, if the writer would not arrive at them.
    pub(crate) fn keep_computed(&self, id: LinkId, owner: &RecordView<'a>, window: Window<'a>, kept: &mut Kept) {
        let (Some(plan), Some(code)) = (&self.plan[id].computed, &self.interpreter[id].computed) else { return };
        let name = &self.format[id].name;
        let scope = Scope::new(self, owner);
        let window = self.trimmed(id, window);
        match (plan, code.source.run(&scope)) {
            (ComputedPlan::Copy(_), original) => {
                if let (Ok(View::Text(original)), View::Text(copy)) = (original, self.link(id, owner)) {
                    kept.keep_copy(name, original, copy, window.bytes());
                }
            }
            (ComputedPlan::Table(plan), list) => {
                let row = |item: View<'a>| code.values.iter().map(|value| value.run(&scope.with(&item))).collect();
                let computed = list.and_then(|list| {
                    let rows = computed::rows(list.into_list().iter(), row)?;
                    let groups = code.groups.as_ref().map(|groups| groups.run(&scope)).transpose()?;
                    table(plan, &rows, groups, window.is_big_endian())
                });
                kept.keep_table(name, computed, window.bytes());
            }
        }
    }
}

impl Writing<'_> {
    /// Writes a computed link at the cursor, and gives the number of its elements.
    pub fn write_computed(&self, id: LinkId, plan: &ComputedPlan, out: &mut Writer) -> Result<usize> {
        let name = &self.interpreter.format()[id].name;
        let env = self.env(out);
        match plan {
            ComputedPlan::Copy(original) => {
                let Operand::Text(text) = env.eval(original)? else { return Err(wrong_kind("text")) };
                let text = text.into_owned();
                match self.record.kept.stale_bytes(name, Some(text.as_bytes())) {
                    Some(stale) => out.bytes(stale),
                    None => self.content(id, &self.interpreter.plan()[id].content, &Value::Text(text), out),
                }
            }
            ComputedPlan::Table(plan) => {
                let computed = env.eval(&plan.over).and_then(|list| {
                    let rows = computed::rows(list.elements(), |item| {
                        plan.values.iter().map(|value| env.with(item.clone(), value)).collect()
                    })?;
                    let groups = plan.groups.as_ref().map(|groups| env.int(groups)).transpose()?;
                    table(plan, &rows, groups, out.is_big_endian())
                });
                out.computed_table(computed, plan.stride(), &self.record.kept, name)
            }
        }
    }
}
