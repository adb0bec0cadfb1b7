//! The slips in editing that leave valid YAML with another text than the one that was meant.

use std::collections::HashSet;

use encoding_rs::{BIG5, EUC_KR, GBK, SHIFT_JIS, WINDOWS_1252};
use saphyr_parser::ScalarStyle;
use serde_yaml::Value;

pub(super) const BACKSLASH_ADVICE: &str =
    "in double quotes a backslash starts an escape, so put a path in single quotes";

const CURLY_QUOTES: [char; 6] = ['‘', '’', '‚', '“', '”', '„'];

/// A value that is no list or map.
pub(super) struct Scalar<'a> {
    /// Its key, which is empty in a list.
    pub key: &'a str,
    /// What it reads as.
    pub text: &'a str,
    pub style: ScalarStyle,
    /// How it is written.
    pub source: &'a [char],
    /// The rest of the document.
    pub after: &'a [char],
}

/// What the dump held before it was edited.
#[derive(Default)]
pub(super) struct Original<'o> {
    texts: HashSet<&'o str>,
    /// The keys under which some text has several lines. A line break is no slip there.
    multiline_keys: HashSet<&'o str>,
    /// The [`outline`] of each text that is not ASCII, as a code page of one byte for each character garbles it.
    garbled_outlines: HashSet<String>,
    /// The [`opening`] of each such text, as each East Asian code page garbles it.
    garbled_openings: HashSet<String>,
}

impl<'o> Original<'o> {
    pub fn of(document: &'o Value) -> Self {
        let mut original = Self::default();
        original.add("", document);
        original
    }

    fn add(&mut self, key: &'o str, value: &'o Value) {
        match value {
            Value::Sequence(items) => items.iter().for_each(|item| self.add("", item)),
            Value::Mapping(entries) => {
                entries.iter().for_each(|(key, item)| self.add(key.as_str().unwrap_or(""), item))
            }
            Value::String(text) => {
                self.multiline_keys.extend(text.contains('\n').then_some(key));
                if self.texts.insert(text) && !text.is_ascii() {
                    self.garbled_outlines.insert(outline(text.bytes().map(char::from)));
                    // Saving as ASCII makes one question mark of each character.
                    self.garbled_outlines.insert(text.replace(|character: char| !character.is_ascii(), "?"));
                    for code_page in [SHIFT_JIS, GBK, EUC_KR, BIG5] {
                        self.garbled_openings
                            .extend(opening(&code_page.decode_without_bom_handling(text.as_bytes()).0));
                    }
                }
            }
            _ => {}
        }
    }

    /// Says what is wrong with a value, and how to mend it.
    pub fn check(&self, scalar: &Scalar<'_>) -> Result<(), String> {
        let Scalar { key, text, style, source, .. } = *scalar;
        if style == ScalarStyle::Plain {
            check_unquoted(scalar)?;
        }
        if self.texts.contains(text) {
            return Ok(());
        }
        let is_multiline = self.multiline_keys.contains(key);
        if style == ScalarStyle::DoubleQuoted {
            check_escapes(source, is_multiline)?;
            // Characters that are given by their numbers are meant.
            if source.contains(&'\\') && source.iter().all(|character| matches!(character, ' '..='~')) {
                return Ok(());
            }
        }
        let is_escaped = |it: char| style == ScalarStyle::DoubleQuoted && it != '\n' && !source.contains(&it);
        let is_meant = |it: char| it == '\n' && is_multiline || is_escaped(it);
        if let Some(control) = text.chars().find(|&it| it.is_control() && !is_meant(it)) {
            let number = u32::from(control);
            return Err(format!("this text has a control character; if it is meant, write \"\\u{number:04X}\""));
        }
        if self.is_garbled(text) {
            return Err(format!(
                "'{text}' went through the wrong code page, as with `>` in Windows PowerShell; dump the file again, \
                 or if the text is meant, write it in double quotes with \\u escapes"
            ));
        }
        Ok(())
    }

    fn is_garbled(&self, text: &str) -> bool {
        let (bytes, _, is_unmappable) = WINDOWS_1252.encode(text);
        let is_utf8_read_as_1252 = !text.is_ascii() && !is_unmappable && str::from_utf8(&bytes).is_ok();
        is_utf8_read_as_1252
            || text.contains(char::REPLACEMENT_CHARACTER)
            || self.garbled_outlines.contains(&outline(text.chars()))
            || opening(text).is_some_and(|opening| self.garbled_openings.contains(&opening))
    }
}

fn check_unquoted(&Scalar { key, text, after, .. }: &Scalar<'_>) -> Result<(), String> {
    let mut next = after.iter().copied().skip_while(|character| matches!(character, ':' | ' ' | '\t'));
    let has_comment = next.next() == Some('#');
    let is_comment_unspaced = has_comment && next.next().is_some_and(|character| !character.is_whitespace());
    let is_text = || text.parse::<f64>().is_err() && text.parse::<bool>().is_err();
    if text.is_empty() && has_comment || is_comment_unspaced && is_text() {
        return Err("`#` starts a comment, which cuts this value off; put the value in single quotes".into());
    }
    if text.is_empty() {
        let subject = if key.is_empty() { "this item".into() } else { format!("`{key}`") };
        return Err(format!(
            "{subject} has no value; unless the file is cut short, write '' for no text or [] for no items"
        ));
    }
    if text.starts_with(CURLY_QUOTES) || text.ends_with(CURLY_QUOTES) {
        return Err(format!("curly quotes would become part of the text {text}; use straight quotes (')"));
    }
    if ['\'', '"'].into_iter().any(|quote| text.strip_suffix(quote).is_some_and(|rest| !rest.contains(quote))) {
        return Err(format!("the opening quote of {text} is missing"));
    }
    Ok(())
}

/// Refuses the escapes that the backslashes of a Windows path make by accident, such as `\t` in `N:\tex`.
fn check_escapes(source: &[char], is_multiline: bool) -> Result<(), String> {
    let mut characters = source.iter();
    while characters.any(|&character| character == '\\') {
        match characters.next() {
            // A program that folds a long line escapes the break, and a space after it.
            None | Some('\\' | '"' | 'u' | 'U' | '\n' | '\r' | ' ') => {}
            Some('n') if is_multiline => {}
            Some(letter) => {
                return Err(format!("`\\{letter}` would be stored as another character: {BACKSLASH_ADVICE}"));
            }
        }
    }
    Ok(())
}

/// A text with `?` for each character from the upper half of any single-byte code page. None of those is East Asian.
fn outline(text: impl Iterator<Item = char>) -> String {
    text.map(|character| if matches!(character, '\u{80}'..'\u{3000}') { '?' } else { character }).collect()
}

/// A text up to and with its first character that is not ASCII, if that was decoded. Decoders differ in what they
/// make of the invalid bytes that come later.
fn opening(text: &str) -> Option<String> {
    let (at, first) = text.char_indices().find(|(_, character)| !character.is_ascii())?;
    (first != char::REPLACEMENT_CHARACTER).then(|| text[..at + first.len_utf8()].to_owned())
}
