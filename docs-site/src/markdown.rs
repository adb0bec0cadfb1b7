//! Prose as markup.

use std::collections::HashSet;

use layoutc_spec::prose::{Block, Heading, Mark, Piece, Resource, Target};
use pulldown_cmark::{Event, LinkType, Tag, TagEnd};

use crate::book::Book;
use crate::chapter::Chapter;
use crate::html::Html;
use crate::resolver::Resolver;
use crate::{rating, url};

/// What the links and directives of some prose refer to.
#[derive(Clone, Copy)]
pub enum Context<'a> {
    /// The prose belongs to a format. `card` renders an item that a page embeds.
    Format { book: &'a Book<'a>, card: fn(&Book, Block) -> Html },
    /// The prose belongs to no format.
    Standalone(&'a Resolver<'a>),
}

/// Renders a `doc` or a `says` as paragraphs.
pub fn note(book: &Book, text: &str) -> Html {
    let context = Context::Format { book, card: |_, _| unreachable!("the parser embeds items only in pages") };
    Writer::new(context, &[], &[]).write(&book.parse_note(text))
}

/// Renders a whole page, under its title.
pub fn page(chapter: &Chapter, context: Context) -> Html {
    let title = chapter.headings.is_empty().then(|| html!("<h1>{}</h1>", chapter.title));
    html!("{}{}", title, Writer::new(context, &chapter.headings, &chapter.embedded).write(&chapter.pieces))
}

struct Writer<'a> {
    context: Context<'a>,
    headings: &'a [Heading],
    embedded: &'a [Block],
    events: Vec<Event<'a>>,
    shown: HashSet<Block>,
    headings_seen: usize,
    /// The closing tags of the open heading. A heading is itself a link, so links inside it are dropped.
    heading_end: Option<Html>,
    /// The tag that ends each open link or image. One that leads nowhere in this site is plain text, and has none.
    link_ends: Vec<Option<TagEnd>>,
    /// Where in `events` the words start that the next mark is about.
    sentence: usize,
    /// How many emphases and links are open.
    depth: usize,
}

impl<'a> Writer<'a> {
    fn new(context: Context<'a>, headings: &'a [Heading], embedded: &'a [Block]) -> Self {
        Self {
            context,
            headings,
            embedded,
            events: Vec::new(),
            shown: HashSet::new(),
            headings_seen: 0,
            heading_end: None,
            link_ends: Vec::new(),
            sentence: 0,
            depth: 0,
        }
    }

    fn write(mut self, mut pieces: &'a [Piece<'a>]) -> Html {
        while let [piece, rest @ ..] = pieces {
            match (piece, self.context) {
                (Piece::Markdown(event), _) => self.event(event),
                (Piece::Link(_) | Piece::LinkEnd, _) if self.heading_end.is_some() => {}
                (Piece::Link(target), _) => self.link(target),
                (Piece::LinkEnd, _) => self.end_link(),
                (Piece::Mark(_), Context::Format { book, .. }) => {
                    let (marks, after) = leading_marks(pieces);
                    self.marks(book, &marks);
                    pieces = after;
                    continue;
                }
                (Piece::Block(block), Context::Format { book, card }) if self.shown.insert(*block) => {
                    self.markup(card(book, *block))
                }
                (Piece::Block(block), Context::Format { book, .. }) => {
                    let anchor = url::anchor(book.format, *block);
                    self.markup(html!(r##"<p>See <a href="#{0}"><code>{0}</code></a> above.</p>"##, anchor));
                }
                (Piece::Mark(_) | Piece::Block(_), Context::Standalone(_)) => {}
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
        let tag = self.url(target).map(|url| match target {
            Target::Resource(Resource::Image(_)) => {
                Tag::Image { link_type: LinkType::Inline, dest_url: url.into(), title: "".into(), id: "".into() }
            }
            _ => Tag::Link { link_type: LinkType::Inline, dest_url: url.into(), title: "".into(), id: "".into() },
        });
        self.link_ends.push(tag.as_ref().map(Tag::to_end));
        if let Some(tag) = tag {
            self.event(&Event::Start(tag));
        }
    }

    fn end_link(&mut self) {
        if let Some(end) = self.link_ends.pop().flatten() {
            self.event(&Event::End(end));
        }
    }

    fn url(&self, target: &Target) -> Option<String> {
        match (self.context, target) {
            (_, Target::External(url)) => Some(url.clone()),
            (Context::Format { book, .. }, Target::Resource(resource)) => {
                book.resolver.url(resource, Some(book.format)).ok()?
            }
            (Context::Format { book, .. }, _) => Some(url::target(book.format, target, self.embedded)),
            (Context::Standalone(resolver), Target::Resource(resource)) => resolver.url(resource, None).ok()?,
            (Context::Standalone(_), _) => None,
        }
    }

    fn event(&mut self, event: &Event<'a>) {
        match event {
            Event::Start(Tag::Heading { .. }) => self.heading(),
            Event::End(TagEnd::Heading(_)) => self.events.extend(self.heading_end.take().map(raw)),
            // A box that scrolls must be focusable, or the keyboard cannot scroll it.
            Event::Start(Tag::CodeBlock(_)) => self.markup(html!(r#"<pre tabindex="0"><code>"#)),
            Event::Start(Tag::Table(_)) => {
                self.events.extend([raw(html!(r#"<div class="scroll" tabindex="0">"#)), event.clone()])
            }
            Event::End(TagEnd::Table) => self.events.extend([event.clone(), raw(html!("</div>"))]),
            _ => self.events.push(event.clone()),
        }
        match event {
            Event::Start(Tag::Emphasis | Tag::Strong | Tag::Strikethrough | Tag::Link { .. } | Tag::Image { .. }) => {
                self.depth += 1
            }
            Event::End(TagEnd::Emphasis | TagEnd::Strong | TagEnd::Strikethrough | TagEnd::Link | TagEnd::Image) => {
                self.depth -= 1
            }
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

    /// Renders confidence marks, and wraps the sentence before them so that the filters can fade it.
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
