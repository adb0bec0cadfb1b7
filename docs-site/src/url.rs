//! The URL of each page and item. A format's pages share one folder, so a link between them is the same from each.

use layoutc_spec::prose::{Block, Target};
use layoutc_spec::{Format, Origin, Question, RecordId};

pub const GUIDE: &str = "guide/";
pub const PAGES: &str = "pages/";
pub const WORKBENCH: &str = "workbench/";
pub const OVERVIEW: &str = "index.html";
pub const STRUCTURE: &str = "structure.html";
pub const VALUES: &str = "values.html";
pub const CLAIMS: &str = "claims.html";
pub const UNKNOWNS: &str = "unknowns.html";

/// Escapes a name for use in any file system and URL. Different names stay different.
fn portable(name: &str) -> String {
    let keep = |byte: u8| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte);
    name.bytes().map(|byte| if keep(byte) { char::from(byte).into() } else { format!("~{byte:02X}") }).collect()
}

/// The way from a folder of the site back to its top.
pub fn root(folder: &str) -> String {
    "../".repeat(folder.matches('/').count())
}

pub fn folder(format: &Format) -> String {
    format!("formats/{}/", portable(&format.name).replace('.', "~2E"))
}

pub fn page(name: &str) -> String {
    format!("page-{}.html", portable(name.strip_suffix(".md").unwrap_or(name)))
}

pub fn listing(name: &str) -> String {
    format!("schema-{}.html", portable(name))
}

pub fn line(origin: &Origin) -> String {
    format!("{}#L{}", listing(&origin.file), origin.line)
}

pub fn record(format: &Format, id: RecordId) -> String {
    format!("record-{}.html", portable(&format[id].name))
}

/// An item's anchor is spelled like a link to it in prose. The colon keeps it apart from every heading's anchor.
pub fn anchor(format: &Format, block: Block) -> String {
    match block {
        Block::Record(id) => format!("record:{}", format[id].name),
        Block::Enum(id) => format!("enum:{}", format[id].name),
        Block::Table(index) => format!("table:{}", format.tables[index].name),
        Block::Encodings(index) => format!("encodings:{}", format.encodings[index].name),
        Block::Claim(index) => format!("claim:{}", format.claims[index].name),
        Block::Layout => "figure:layout".into(),
        Block::Diagram => "figure:diagram".into(),
    }
}

pub fn member_anchor(format: &Format, record: RecordId, name: &str) -> String {
    format!("field:{}.{name}", format[record].name)
}

pub fn constant_anchor(format: &Format, index: usize) -> String {
    format!("constant:{}", format.constants[index].name)
}

pub fn question_anchor(question: &Question) -> String {
    format!("question:{}", question.name)
}

pub fn question(question: &Question) -> String {
    format!("{UNKNOWNS}#{}", question_anchor(question))
}

pub fn item(format: &Format, block: Block) -> String {
    let page = match block {
        Block::Record(id) => return record(format, id),
        Block::Enum(_) | Block::Table(_) | Block::Encodings(_) => VALUES,
        Block::Claim(_) => CLAIMS,
        Block::Layout | Block::Diagram => STRUCTURE,
    };
    format!("{page}#{}", anchor(format, block))
}

pub fn member(format: &Format, id: RecordId, name: &str) -> String {
    format!("{}#{}", record(format, id), member_anchor(format, id, name))
}

/// Where a link leads from a page that embeds the items `embedded`.
pub fn target(format: &Format, target: &Target, embedded: &[Block]) -> String {
    match target {
        Target::Item(block) if embedded.contains(block) => format!("#{}", anchor(format, *block)),
        Target::Item(block) => item(format, *block),
        Target::Member(id, name) if embedded.contains(&Block::Record(*id)) => {
            format!("#{}", member_anchor(format, *id, name))
        }
        Target::Member(id, name) => member(format, *id, name),
        Target::Constant(index) => format!("{VALUES}#{}", constant_anchor(format, *index)),
        Target::Page(index, None) => page(&format.pages[*index].name),
        Target::Page(index, Some(heading)) => format!("{}#{heading}", page(&format.pages[*index].name)),
        Target::External(url) => url.clone(),
        Target::Resource(_) => unreachable!("a resource is outside the format, and only the resolver has its URL"),
    }
}
