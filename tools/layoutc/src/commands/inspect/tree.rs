//! The tree in a terminal.

use std::io::{self, Write};

use clap::builder::styling::{AnsiColor, Style};
use layoutc_interpreter::{Inspection, Item, Node, counted, printable};
use layoutc_spec::{Format, Level};

use super::Shown;

const BOLD: Style = Style::new().bold();
const QUIET: Style = Style::new().dimmed();

/// The text of one file. Leaving the colours out here is far quicker than having the stream strip them.
pub fn render(file: &Shown, inspection: &Inspection, coloured: bool) -> Vec<u8> {
    let mut tree = Tree { text: Vec::new(), coloured };
    tree.file(file, inspection).expect("writing to memory does not fail");
    tree.text
}

pub fn write(files: impl Iterator<Item = Vec<u8>>, coloured: bool) -> io::Result<()> {
    let mut stdout: Box<dyn Write> = if coloured { Box::new(anstream::stdout()) } else { Box::new(io::stdout()) };
    for (index, text) in files.enumerate() {
        stdout.write_all(if index == 0 { b"" } else { b"\n" })?;
        stdout.write_all(&text)?;
    }
    Ok(())
}

struct Tree {
    text: Vec<u8>,
    coloured: bool,
}

impl Tree {
    fn style(&self, style: Style) -> Style {
        if self.coloured { style } else { Style::new() }
    }

    fn heading(&mut self, text: &str) -> io::Result<()> {
        let bold = self.style(BOLD);
        writeln!(self.text, "{bold}{}{bold:#}", printable(text))
    }

    fn file(&mut self, file: &Shown, inspection: &Inspection) -> io::Result<()> {
        let size = counted(file.bytes.len() as u64, "byte");
        self.heading(&format!("{}: {}, {size}", file.location, file.format.name))?;
        self.heading("    offset      size  level     field")?;
        inspection.root.children.iter().try_for_each(|node| self.node(file.format, node, 0))?;

        let is_content = |gap: &&std::ops::Range<usize>| file.bytes[(*gap).clone()].iter().any(|byte| *byte != 0);
        let padding: usize = inspection.uncovered.iter().filter(|gap| !is_content(gap)).map(|gap| gap.len()).sum();
        let title = if inspection.error.is_some() { "Not read" } else { "Uncovered" };
        if !inspection.uncovered.is_empty() {
            writeln!(self.text)?;
            self.heading(title)?;
        }
        for gap in inspection.uncovered.iter().filter(is_content) {
            let bytes = layoutc_census::show_bytes(&file.bytes[gap.clone()]);
            writeln!(self.text, "{:#010X}{:>10}  {bytes}", gap.start, gap.len())?;
        }
        if padding > 0 {
            writeln!(self.text, "{padding:>20}  in gaps that are all zeros")?;
        }
        if !inspection.findings.is_empty() {
            writeln!(self.text)?;
            self.heading("Findings")?;
        }
        inspection.findings.iter().try_for_each(|finding| writeln!(self.text, "{}", printable(&finding.to_string())))
    }

    fn node(&mut self, format: &Format, node: &Node, depth: usize) -> io::Result<()> {
        let (name, Node { offset, size, value, .. }) = (node.name(format), node);
        let (quiet, colour) = (self.style(QUIET), self.style(colour(node.level)));
        let (level, bold, sign) = match node.item {
            Item::Record(_) => ("", self.style(BOLD), " "),
            Item::Link(_) => (node.level.name(), self.style(BOLD), " -> "),
            Item::Field(_) => (node.level.name(), Style::new(), " = "),
        };
        write!(self.text, "{quiet}{offset:#010X}{size:>10}{quiet:#}  {colour}{level:10}{colour:#}")?;
        writeln!(self.text, "{:indent$}{bold}{name}{bold:#}{sign}{value}", "", indent = depth * 2)?;
        // A link to one record has already named it.
        let children = match &node.children[..] {
            [only] if matches!(node.item, Item::Link(_)) && only.nth.is_none() => &only.children,
            _ => &node.children,
        };
        children.iter().try_for_each(|child| self.node(format, child, depth + 1))
    }
}

fn colour(level: Level) -> Style {
    let colour = match level {
        Level::Proven => AnsiColor::Green,
        Level::Observed => AnsiColor::Blue,
        Level::Sourced => AnsiColor::Magenta,
        Level::Inferred => AnsiColor::Yellow,
        Level::Unknown => AnsiColor::Red,
    };
    colour.on_default()
}
