//! Prose as markup.

use std::collections::HashSet;

use layoutc_spec::prose::{Block, Heading, Mark, Piece, Target};
use pulldown_cmark::{Event, LinkType, Tag, TagEnd};

use crate::address;
use crate::book::{Book, Chapter};
use crate::html::Html;
use crate::items::rating;

/// What the links of some prose lead to.
#[derive(Clone, Copy)]
pub enum Links<'a> {
    Schema(&'a Book<'a>),
    /// Only addresses, which are taken as they are.
    Plain,
}

pub fn note(pieces: &[Piece], links: Links) -> Html {
    Writer::new(links, &[], &[]).write(pieces)
}

pub fn page(chapter: &Chapter, links: Links) -> Html {
    let title = chapter.headings.is_empty().then(|| html!("<h1>{}</h1>", chapter.title));
    html!("{}{}", title, Writer::new(links, &chapter.headings, &chapter.placed).write(&chapter.pieces))
}

struct Writer<'a> {
    links: Links<'a>,
    headings: &'a [Heading],
    placed: &'a [Block],
    events: Vec<Event<'a>>,
    shown: HashSet<Block>,
    headings_seen: usize,
    /// What ends the open heading, which is a link and so may hold none.
    heading_end: Option<Html>,
    /// Where in `events` the words start that the next mark is about.
    sentence: usize,
    /// How many emphases and links are open.
    depth: usize,
}

impl<'a> Writer<'a> {
    fn new(links: Links<'a>, headings: &'a [Heading], placed: &'a [Block]) -> Self {
        let (events, shown) = Default::default();
        Self { links, headings, placed, events, shown, headings_seen: 0, heading_end: None, sentence: 0, depth: 0 }
    }

    fn write(mut self, mut pieces: &'a [Piece<'a>]) -> Html {
        while let [piece, rest @ ..] = pieces {
            match (piece, self.links) {
                (Piece::Markdown(event), _) => self.event(event),
                (Piece::Link(_) | Piece::LinkEnd, _) if self.heading_end.is_some() => {}
                (Piece::Link(target), _) => self.link(target),
                (Piece::LinkEnd, _) => self.event(&Event::End(TagEnd::Link)),
                (Piece::Mark(_), Links::Schema(book)) => {
                    let (marks, after) = leading_marks(pieces);
                    self.marks(book, &marks);
                    pieces = after;
                    continue;
                }
                (Piece::Block(block), Links::Schema(book)) if self.shown.insert(*block) => {
                    self.markup(book.card(*block))
                }
                (Piece::Block(block), Links::Schema(book)) => {
                    let anchor = address::anchor(book.format, *block);
                    self.markup(html!(r##"<p>See <a href="#{0}"><code>{0}</code></a> above.</p>"##, anchor));
                }
                (Piece::Mark(_) | Piece::Block(_), Links::Plain) => {}
            }
            pieces = rest;
        }
        let mut markup = String::new();
        pulldown_cmark::html::push_html(&mut markup, self.events.into_iter());
        Html::trusted(markup)
    }

    fn markup(&mut self, markup: Html) {
        self.events.push(raw(markup));
    }

    fn link(&mut self, target: &Target) {
        let url = match (self.links, target) {
            (Links::Schema(book), _) => address::target(book.format, target, self.placed),
            (Links::Plain, Target::External(url)) => url.clone(),
            (Links::Plain, _) => String::new(),
        };
        let (title, id) = ("".into(), "".into());
        self.event(&Event::Start(Tag::Link { link_type: LinkType::Inline, dest_url: url.into(), title, id }));
    }

    fn event(&mut self, event: &Event<'a>) {
        match event {
            Event::Start(Tag::Heading { .. }) => self.heading(),
            Event::End(TagEnd::Heading(_)) => self.events.extend(self.heading_end.take().map(raw)),
            // What scrolls takes the focus, so that keys can scroll it.
            Event::Start(Tag::CodeBlock(_)) => self.markup(html!(r#"<pre tabindex="0"><code>"#)),
            Event::Start(Tag::Table(_)) => {
                self.events.extend([raw(html!(r#"<div class="scroll" tabindex="0">"#)), event.clone()])
            }
            Event::End(TagEnd::Table) => self.events.extend([event.clone(), raw(html!("</div>"))]),
            _ => self.events.push(event.clone()),
        }
        match event {
            Event::Start(Tag::Emphasis | Tag::Strong | Tag::Strikethrough | Tag::Link { .. }) => self.depth += 1,
            Event::End(TagEnd::Emphasis | TagEnd::Strong | TagEnd::Strikethrough | TagEnd::Link) => self.depth -= 1,
            Event::Start(_) | Event::End(_) | Event::Rule => self.sentence = self.events.len(),
            _ => {}
        }
    }

    fn heading(&mut self) {
        let (start, end) = match self.headings.get(self.headings_seen) {
            Some(heading) => {
                let depth = if self.headings_seen == 0 { 1 } else { heading.depth.max(2) };
                let start = html!(r##"<h{0} id="{1}"><a class="self" href="#{1}">"##, depth, heading.anchor);
                (start, html!("</a></h{}>\n", depth))
            }
            None => (html!("<p><b>"), html!("</b></p>")),
        };
        self.headings_seen += 1;
        self.heading_end = Some(end);
        self.markup(start);
    }

    /// Shows marks, and ties the words before them to the filters.
    fn marks(&mut self, book: &Book, marks: &[&Mark]) {
        self.markup(Html::join(marks.iter().map(|mark| rating::mark(book, mark)), " "));
        if self.depth == 0 {
            let start = html!(r#"<span class="said" {}>"#, rating::of_marks(book, marks));
            self.events.insert(self.sentence, raw(start));
            self.markup(html!("</span>"));
            self.sentence = self.events.len();
        }
    }
}

fn raw(markup: Html) -> Event<'static> {
    Event::InlineHtml(markup.into_string().into())
}

/// The marks that `pieces` start with, which are all about one sentence, and what follows them.
fn leading_marks<'p, 'a>(mut pieces: &'p [Piece<'a>]) -> (Vec<&'p Mark>, &'p [Piece<'a>]) {
    let mut marks = Vec::new();
    loop {
        match pieces {
            [Piece::Mark(mark), ..] => marks.push(mark),
            [Piece::Markdown(Event::Text(gap)), Piece::Mark(_), ..] if gap.trim().is_empty() => {}
            _ => return (marks, pieces),
        }
        pieces = &pieces[1..];
    }
}
