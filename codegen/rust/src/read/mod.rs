//! The borrowed side of a record.

mod locate;
mod rules;
mod view;
mod visit;

use proc_macro2::TokenStream;
use quote::quote;

pub use rules::is_one_of;
pub use view::{method, view};

use crate::item::Record;

impl Record<'_> {
    /// How to inline the functions that locate and visit it. A call passes a window through memory, which costs more
    /// than most of them do, so they are all inlined unless that would make too much code.
    fn inline(self) -> TokenStream {
        const MOST_LINKS: usize = 400;
        if self.spend(MOST_LINKS).is_some() { quote!(#[inline(always)]) } else { quote!(#[inline]) }
    }

    /// What is left of `budget` after each link that an inlined visit would locate.
    fn spend(self, budget: usize) -> Option<usize> {
        let inline = self.id.inline_links(self.format).count();
        let budget = budget.checked_sub(self.links.len() + inline * inline)?;
        let mut records = self.links.iter().flat_map(|link| link.records(self.format));
        records.try_fold(budget, |budget, record| self.to(record).spend(budget))
    }
}

/// The functions of a record's module that measure, locate and visit it.
pub fn functions(record: Record<'_>) -> TokenStream {
    let (extent, visit) = (locate::extent(record), visit::visit(record));
    let locators = record.links().map(locate::locator);
    let pickers = record.links().map(crate::unions::picker);
    quote!(#extent #(#locators)* #(#pickers)* #visit)
}
