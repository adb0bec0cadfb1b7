//! The borrowed side of a record.

mod content;
mod locate;
mod measure;
mod rules;
mod view;
mod visit;

use proc_macro2::TokenStream;
use quote::quote;

pub use content::trimmed;
pub use locate::first_that_holds;
pub use measure::file;
pub use rules::guards;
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
        let budget = budget.checked_sub(self.links.len() + self.anchors)?;
        let mut inner = self.plan().links.iter().flat_map(|link| link.content.all_held());
        inner.try_fold(budget, |budget, held| {
            self.to(held.record).spend(budget.checked_sub(1).filter(|_| !held.is_recursive)?)
        })
    }
}

/// The functions of a record's module that measure, locate and visit it.
pub fn functions(record: Record<'_>) -> TokenStream {
    let inline = record.inline();
    let links = record.links().map(|link| locate::functions(link, &inline));
    [measure::functions(record, &inline)].into_iter().chain(links).chain([visit::visit(record, &inline)]).collect()
}
