//! An open question, and what would settle it.

use layoutc_spec::{Question, RecordId, prose};
use tera::Value;

use crate::book::Book;
use crate::html::Html;
use crate::{markdown, url};

/// A question as the page of unknowns lists it.
pub fn entry(book: &Book, question: &Question) -> Value {
    let members = question.about.iter().map(|(record, name)| book.member_link(*record, name, None));
    object! {
        id: url::question_anchor(question), asks: markdown::note(book, &question.asks),
        settled_by: markdown::note(book, &question.settled_by), about: Html::join(members, ", "),
    }
}

/// For the row of a field or a link: what would settle each question about it.
pub fn facts(book: &Book, record: RecordId, name: &str) -> Vec<Html> {
    let fact = |question: &&Question| {
        let settled_by = prose::text(book.format, &question.settled_by);
        html!(r#"<a class="settle" href="{}">What would settle it:</a> {}"#, url::question(question), settled_by)
    };
    book.questions.get(&(record, name)).into_iter().flatten().map(fact).collect()
}
