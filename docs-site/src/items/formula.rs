//! Expressions, with each name linked to what it means.

use layoutc_spec::prose::{self, Block, Target};
use layoutc_spec::{Choice, EnumId, Expr, ExprKind, Format, Formula, Literal, RecordId};

use crate::book::Book;
use crate::html::Html;
use crate::url;

/// An expression as it was written, with its names linked.
pub fn expression(book: &Book, formula: &Formula) -> Html {
    let members: Vec<_> = formula.expr.descendants().filter_map(|expr| member(book.format, expr)).collect();
    let parts = tokens(formula.text.trim()).map(|token| match token {
        "if" | "then" | "else" | "in" => html!(r#"<span class="keyword">{}</span>"#, token),
        _ if is_literal(token) => html!(r#"<span class="literal">{}</span>"#, token),
        _ => match resolve(book.format, &members, token) {
            Some(target) => html!(r#"<a href="{}">{}</a>"#, url::target(book.format, &target, &[]), token),
            None => html!("{}", token),
        },
    });
    html!(r#"<code class="formula">{}</code>"#, parts.collect::<Html>())
}

/// A choice in words: "A when x, otherwise B".
pub fn choice<T>(book: &Book, choice: &Choice<T>, name: impl Fn(&T) -> &'static str) -> Html {
    let cases =
        choice.cases.iter().map(|(when, value)| html!("{} when {}, otherwise ", name(value), expression(book, when)));
    html!("{}{}", cases.collect::<Html>(), name(&choice.otherwise))
}

pub fn literal(value: &Literal) -> Html {
    match value {
        Literal::Int(value) => html!("<code>{}</code>", number(*value)),
        value => html!("<code>{}</code>", prose::spell(value)),
    }
}

/// An integer, in the base that it was most likely thought of in.
pub fn number(value: i64) -> String {
    if value > 0xFFFF && value % 100 != 0 { format!("{value:#X}") } else { value.to_string() }
}

pub fn is_literal(token: &str) -> bool {
    token.starts_with(|first: char| first == '"' || first.is_ascii_digit())
}

/// Words, quoted strings and single characters, which together are all of `text`.
pub fn tokens(mut text: &str) -> impl Iterator<Item = &str> {
    let in_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    std::iter::from_fn(move || {
        let first = text.chars().next()?;
        let mut escaped = true;
        let closes = |letter| {
            let was_escaped = escaped;
            escaped = !escaped && letter == '\\';
            letter == '"' && !was_escaped
        };
        let end = match first {
            '"' => text.find(closes).map_or(text.len(), |at| at + 1),
            _ if in_word(first) => text.find(|letter| !in_word(letter)).unwrap_or(text.len()),
            _ => first.len_utf8(),
        };
        let token;
        (token, text) = text.split_at(end);
        Some(token)
    })
}

/// The name and the record of the member that an expression is.
fn member<'f>(format: &'f Format, expr: &Expr) -> Option<(&'f str, RecordId)> {
    match expr.kind {
        ExprKind::Field(_, id) | ExprKind::MeasureField(_, _, id) => Some((&format[id].name, id.record)),
        ExprKind::Link(_, id) | ExprKind::Measure(_, _, id) => Some((&format[id].name, id.record)),
        ExprKind::Let(_, id) => Some((&format[id].name, id.record)),
        _ => None,
    }
}

/// What a word of an expression names. A word that names members of two records gets no link, which is better than
/// a wrong link.
fn resolve(format: &Format, members: &[(&str, RecordId)], word: &str) -> Option<Target> {
    let mut records = members.iter().filter(|(name, _)| *name == word).map(|(_, record)| *record);
    match records.next() {
        Some(record) => records.all(|other| other == record).then(|| Target::Member(record, word.to_owned())),
        None => {
            let names = format.enums.iter().position(|names| names.name == word);
            let constant = || format.constants.iter().position(|constant| constant.name == word).map(Target::Constant);
            names.map(|index| Target::Item(Block::Enum(EnumId(index)))).or_else(constant)
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_string_is_one_token() {
        let tokens: Vec<_> = super::tokens(r#"幅==("a\"\\")"x"#).collect();
        assert_eq!(tokens, ["幅", "=", "=", "(", r#""a\"\\""#, ")", "\"x"]);
    }
}
