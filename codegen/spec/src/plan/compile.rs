//! The same content with its expressions in another form.

use super::{CasePlan, Content, Extent, Held, Item, Pool, Size, Sparse, Table, TextEnd, TrimPlan};
use crate::{Choice, Expr, Formula};

/// Turns the expressions of a plan into what a back end evaluates.
pub trait Compile {
    /// What an expression becomes.
    type Code;

    /// An expression around which this many values are bound.
    fn compile(&mut self, expr: &Expr, bound: usize) -> Self::Code;

    /// A choice.
    fn choice<T: Copy>(&mut self, choice: &Choice<T>) -> Choice<T, Self::Code> {
        let cases = choice.cases.iter().map(|(when, value)| (formula(self, when, 0), *value));
        Choice { cases: cases.collect(), otherwise: choice.otherwise }
    }

    /// How a link is trimmed.
    fn trim(&mut self, plan: &TrimPlan) -> TrimPlan<Self::Code> {
        TrimPlan { trim: plan.trim.clone(), size: plan.size.as_ref().map(|len| size(self, len)) }
    }

    /// What a link holds.
    fn content(&mut self, content: &Content) -> Content<Self::Code> {
        match content {
            Content::Bytes(len) => Content::Bytes(size(self, len)),

            Content::Packed(len, packing) => Content::Packed(size(self, len), packing.clone()),
            Content::Padding(len) => Content::Padding(self.compile(len, 0)),
            Content::Text(end, encoding) => Content::Text(text_end(self, end), *encoding),
            Content::One(one) => Content::One(item(self, one)),
            Content::Within(len, record) => Content::Within(size(self, len), held(self, record)),
            Content::List(each, end) => Content::List(item(self, each), extent(self, end)),
            Content::Union(len, cases) => {
                let len = len.as_ref().map(|len| size(self, len));
                let case = |case: &CasePlan| CasePlan {
                    name: case.name.clone(),
                    when: case.when.as_ref().map(|when| self.compile(when, 0)),
                    content: self.content(&case.content),
                };
                Content::Union(len, cases.iter().map(case).collect())
            }
            Content::Owned { index, extent: end, table: owned } => {
                Content::Owned { index: item(self, index), extent: extent(self, end), table: table(owned) }
            }
            Content::Range { first, count, table: owned } => {
                Content::Range { first: *first, count: self.compile(count, 0), table: table(owned) }
            }
            Content::Table(whole, count) => Content::Table(table(whole), self.compile(count, 0)),
            Content::Pool(whole) => Content::Pool(pool(self, whole)),
            Content::Pooled(whole) => Content::Pooled(pool(self, whole)),
        }
    }
}

fn formula<C: Compile + ?Sized>(compiler: &mut C, formula: &Formula, bound: usize) -> Formula<C::Code> {
    Formula { expr: compiler.compile(&formula.expr, bound), text: formula.text.clone() }
}

fn size<C: Compile + ?Sized>(compiler: &mut C, size: &Size) -> Size<C::Code> {
    match size {
        Size::Bytes(len) => Size::Bytes(compiler.compile(len, 0)),
        Size::Rest => Size::Rest,
    }
}

fn text_end<C: Compile + ?Sized>(compiler: &mut C, end: &TextEnd) -> TextEnd<C::Code> {
    match end {
        TextEnd::Zero => TextEnd::Zero,

        TextEnd::Size(len) => TextEnd::Size(size(compiler, len)),
    }
}

fn extent<C: Compile + ?Sized>(compiler: &mut C, extent: &Extent) -> Extent<C::Code> {
    match extent {
        Extent::Count(count) => Extent::Count(compiler.compile(count, 0)),
        Extent::Size(len) => Extent::Size(size(compiler, len)),
        Extent::Until(is_last) => Extent::Until(formula(compiler, is_last, 1)),
    }
}

fn item<C: Compile + ?Sized>(compiler: &mut C, item: &Item) -> Item<C::Code> {
    match item {
        Item::Number(ty) => Item::Number(*ty),
        Item::Array(ty, lanes) => Item::Array(*ty, *lanes),
        Item::Narrow(ty, bits) => Item::Narrow(*ty, compiler.compile(bits, 0)),
        Item::Record(record) => Item::Record(held(compiler, record)),
    }
}

fn held<C: Compile + ?Sized>(compiler: &mut C, held: &Held) -> Held<C::Code> {
    let arguments = held.arguments.iter().map(|argument| compiler.compile(argument, 0)).collect();
    let sparse = held.sparse.as_ref().map(|it| Sparse { count: compiler.compile(&it.count, 0), is_only: it.is_only });
    Held { arguments, sparse, ..plain(held) }
}

/// The records of a table or a pool have no arguments.
fn plain<E>(held: &Held) -> Held<E> {
    Held { record: held.record, arguments: Vec::new(), is_recursive: held.is_recursive, sparse: None }
}

fn table<E>(table: &Table) -> Table<E> {
    Table { link: table.link, section: table.section, held: plain(&table.held) }
}

fn pool<C: Compile + ?Sized>(compiler: &mut C, pool: &Pool) -> Pool<C::Code> {
    Pool {
        link: pool.link,
        section: pool.section,
        held: plain(&pool.held),
        is_last: formula(compiler, &pool.is_last, 1),
    }
}
