//! What links hold.

use std::rc::Rc;

use layoutc_runtime::{Int, Ints, Result, TextView, Window, math};
use layoutc_spec::plan::{Content, Held, Item, TextEnd};
use layoutc_spec::{LinkId, RecordId, Scalar};

use super::view::{Context, Row};
use super::{ListView, Reader, RecordView, View, cache};
use crate::Code;
use crate::scalar::with_int;

impl<'a> Reader<'a> {
    /// What a link holds, which is empty or zero if it is absent.
    #[inline]
    pub fn link(&self, id: LinkId, owner: &RecordView<'a>) -> View<'a> {
        let code = &self.interpreter[id];
        match (code.listing, &code.content) {
            (Some(listing), _) => View::List(self.listed(listing, id, owner)),
            (None, Content::Union(..)) => View::Union(owner.clone()),
            (None, content) => self.content(content, owner, self.trimmed(id, self.window(id, owner))),
        }
    }

    /// The same for an expression, which takes the steps to read a long text or to list records.
    #[inline(always)]
    pub(crate) fn link_with_steps(&self, id: LinkId, owner: &RecordView<'a>) -> Result<View<'a>> {
        let view = self.link(id, owner);
        self.step(if let View::Text(text) = &view { text.as_bytes().len() / 16 } else { 0 }).map(|()| view)
    }

    /// What one case of a union holds, which is empty or zero if the union holds another.
    pub fn case_content(&self, id: LinkId, case: usize, owner: &RecordView<'a>) -> View<'a> {
        let window = if self.case(id, owner) == Some(case) { self.window(id, owner) } else { owner.window.nowhere() };
        self.content(&self.interpreter[id].content.cases()[case].content, owner, window)
    }

    /// The records of a link that have to be read one by one. The latest list of each link is remembered.
    fn listed(&self, listing: usize, id: LinkId, owner: &RecordView<'a>) -> ListView<'a> {
        let is_same = |known: &RecordView<'a>| {
            let has_same_frame =
                || known.frame.as_ref().zip(owner.frame.as_ref()).is_some_and(|(a, b)| Rc::ptr_eq(a, b));
            cache::key(known) == cache::key(owner) && (self.interpreter[id.record].is_cacheable || has_same_frame())
        };
        if let Some((_, list)) = self.listings[listing].borrow().as_ref().filter(|(known, _)| is_same(known)) {
            return list.clone();
        }
        let list = self.content(&self.interpreter[id].content, owner, self.window(id, owner)).into_list();
        // An expression that runs out of steps here notices at once.
        _ = self.step(list.len());
        self.listings[listing].replace(Some((owner.clone(), list.clone())));
        list
    }

    /// Some content in its window.
    #[inline]
    pub(crate) fn content(&self, content: &Content<Code>, owner: &RecordView<'a>, window: Window<'a>) -> View<'a> {
        let numbered = |held: &Held<Code>, (nth, window)| {
            View::Record(RecordView { nth, ..self.record_at(held.record, window, &Context::default()) })
        };
        match content {
            Content::Bytes(_) | Content::Packed(..) | Content::Padding(_) | Content::Union(..) => {
                View::Bytes(window.bytes())
            }

            Content::Text(end, own) => View::Text(text(end, window.with_encoding(own.unwrap_or(window.encoding())))),
            Content::One(item) => self.item(item, owner, window),
            Content::Within(_, held) => View::Record(self.single(held, owner, window)),
            Content::List(Item::Record(held), _) => View::List(self.record_list(held, owner, window)),
            Content::List(Item::Array(ty, lanes), _) => View::List(ListView::Arrays(window, *ty, *lanes)),
            Content::List(item @ (Item::Number(_) | Item::Narrow(..)), _) => {
                View::List(self.numbers(item, owner, window))
            }
            Content::Range { table, .. } | Content::Table(table, _) => {
                View::List(self.record_list(&table.held, owner, window))
            }
            Content::Pooled(pool) => View::List(self.record_list(&pool.held, owner, window)),
            Content::Owned { index, table, .. } => {
                let (indices, records) = (self.numbers(index, owner, window), self.table(table));
                let owned = indices.iter().filter_map(|index| records.lookup(index.as_int()));
                View::List(owned.enumerate().map(|each| numbered(&table.held, each)).collect())
            }
            Content::Pool(pool) => {
                let records = self.surveyed().loose(pool.section.0).iter().copied();
                View::List(records.enumerate().map(|each| numbered(&pool.held, each)).collect())
            }
        }
    }

    /// One item in its window.
    #[inline]
    pub(super) fn item(&self, item: &Item<Code>, owner: &RecordView<'a>, window: Window<'a>) -> View<'a> {
        match item {
            Item::Number(ty) => View::number(window, 0, *ty),
            Item::Array(ty, lanes) => View::array(window, *ty, *lanes),
            Item::Narrow(ty, _) => View::Int(with_int!(*ty, |T| window.as_int::<T>().widen())),
            Item::Record(held) => View::Record(self.single(held, owner, window)),
        }
    }

    pub(crate) fn single(&self, held: &Held<Code>, owner: &RecordView<'a>, window: Window<'a>) -> RecordView<'a> {
        self.record_at(held.record, descended(held, window), &self.context(held, owner).unwrap_or_default())
    }

    /// The records in a row that a link of `owner` holds in its window.
    #[inline]
    pub(crate) fn row(
        &self,
        held: &Held<Code>,
        owner: &RecordView<'a>,
        window: Window<'a>,
    ) -> impl Iterator<Item = RecordView<'a>> {
        let count =
            held.sparse.as_ref().map(|sparse| if window.is_absent() { 0 } else { self.value(&sparse.count, owner) });
        self.records(held.record, descended(held, window), self.context(held, owner).unwrap_or_default(), count)
    }

    /// The records that fill a window, if they are [uniform](crate::interpreter::RecordCode::is_uniform).
    #[inline]
    pub(super) fn uniform(&self, id: RecordId, window: Window<'a>) -> Option<Row<'a>> {
        let context = Context::default();
        let stride = self.interpreter[id].is_uniform.then(|| self.stride(id, window, &context))??;
        let frame = { window }.pop(stride).and_then(|first| self.record_at(id, first, &context).frame);
        Some(Row { window, stride, frame })
    }

    fn record_list(&self, held: &Held<Code>, owner: &RecordView<'a>, window: Window<'a>) -> ListView<'a> {
        match self.uniform(held.record, window) {
            Some(row) => ListView::Records(row),
            None => self
                .row(held, owner, window)
                .enumerate()
                .map(|(nth, record)| View::Record(RecordView { nth, ..record }))
                .collect(),
        }
    }

    /// The numbers that fill a window.
    pub(super) fn numbers(&self, item: &Item<Code>, owner: &RecordView<'a>, window: Window<'a>) -> ListView<'a> {
        let (ty, bits) = match item {
            Item::Narrow(ty, bits) => (*ty, self.value(bits, owner)),
            Item::Number(ty) | Item::Array(ty, _) => return ListView::Numbers(window, *ty),
            Item::Record(_) => unreachable!("records are no numbers"),
        };
        let is_stored_type =
            |it: &Scalar| !it.is_float() && it.is_unsigned() == ty.is_unsigned() && 8 * it.size() as i64 == bits;
        match Scalar::ALL.into_iter().find(is_stored_type) {
            Some(stored) => ListView::Numbers(window, stored),
            None => {
                with_int!(ty, |T| Ints::<T>::new(window, bits).iter().map(|value| View::Int(value.widen())).collect())
            }
        }
    }

    /// The integers that a link stores. For a range, they are the indices that it stands for.
    ///
    /// # Errors
    /// If the count of a range cannot be evaluated.
    pub fn indices(&self, id: LinkId, owner: &RecordView<'a>) -> Result<ListView<'a>> {
        match &self.interpreter[id].content {
            Content::One(item) | Content::List(item, _) | Content::Owned { index: item, .. }
                if item.held().is_none() =>
            {
                Ok(self.numbers(item, owner, self.window(id, owner)))
            }
            Content::Range { first, count, .. } => {
                let (first, count) = (self.stored_int(*first, owner), self.eval(count, owner)?.max(0));
                self.step((count as usize).saturating_mul(size_of::<View>()))?;
                Ok((first..math::add(first, count)?).map(View::Int).collect())
            }
            _ => Ok(ListView::Literals(&[])),
        }
    }
}

/// The window of a link, as its records have it.
#[inline]
fn descended<'a>(held: &Held<Code>, window: Window<'a>) -> Window<'a> {
    if held.is_recursive { window.deeper() } else { window }
}

#[inline]
fn text<'a>(end: &TextEnd<Code>, window: Window<'a>) -> TextView<'a> {
    match end {
        TextEnd::Zero => TextView::terminated(window),

        TextEnd::Size(_) => TextView::sized(window),
    }
}
