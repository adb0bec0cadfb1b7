use std::ops::Range;

use super::SyntaxError;
use crate::Literal;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Token<'a> {
    Literal(Literal),
    Name(&'a str),
    /// An operator, a bracket or a keyword.
    Symbol(&'a str),
    End,
}

/// Longest first.
const SYMBOLS: &[&str] = &[
    "||", "&&", "==", "!=", "<=", ">=", "<<", ">>", "=>", "::", "<", ">", "|", "^", "&", "+", "-", "*", "/", "%", "!",
    ".", ",", "(", ")", "[", "]",
];

pub(super) fn tokens(text: &str) -> Result<Vec<(Token<'_>, Range<usize>)>, SyntaxError> {
    let mut tokens = Vec::new();
    let mut rest = text.trim_start();
    while let Some(first) = rest.chars().next() {
        let start = text.len() - rest.len();
        let (token, length) = if first == '"' || first == '\'' {
            string(rest, first, start)?
        } else if is_word(first) {
            word(rest, start)?
        } else if let Some(symbol) = SYMBOLS.iter().find(|symbol| rest.starts_with(**symbol)) {
            (Token::Symbol(symbol), symbol.len())
        } else {
            let help = match first {
                '=' => "compare with `==`",
                '?' | ':' => "write `if a then b else c`",
                _ => "remove it",
            };
            return Err(SyntaxError::new(
                start..start + first.len_utf8(),
                format!("`{first}` is not an operator"),
                help,
            ));
        };
        tokens.push((token, start..start + length));
        rest = rest[length..].trim_start();
    }
    tokens.push((Token::End, text.trim_end().len()..text.len()));
    Ok(tokens)
}

fn is_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// A decimal, hexadecimal or binary integer, with an optional sign.
pub(crate) fn integer(text: &str) -> Option<i128> {
    let text = text.trim().to_ascii_lowercase();
    let (sign, text) = text.strip_prefix('-').map_or((1, &*text), |rest| (-1, rest));
    let (radix, digits) = match text.split_at_checked(2) {
        Some(("0x", digits)) => (16, digits),
        Some(("0b", digits)) => (2, digits),
        _ => (10, text),
    };
    let digits = Some(digits).filter(|digits| digits.starts_with(|first: char| first.is_digit(radix)))?;
    i128::from_str_radix(&digits.replace('_', ""), radix).ok().map(|value| sign * value)
}

/// A number, a keyword or a name. A name may start with a digit.
fn word(text: &str, start: usize) -> Result<(Token<'_>, usize), SyntaxError> {
    let end = |from: usize| text[from..].find(|character| !is_word(character)).map_or(text.len(), |end| from + end);
    let word = &text[..end(0)];
    if word.starts_with(|first: char| first.is_ascii_digit()) {
        let fraction = if text[word.len()..].starts_with('.') { end(word.len() + 1) } else { word.len() };
        let signed = text[..fraction].ends_with(['e', 'E']) && text[fraction..].starts_with(['+', '-']);
        let length = if signed { end(fraction + 1) } else { fraction };
        match (text[..length].parse::<f64>(), integer(word)) {
            (Ok(float), whole) if float.is_finite() && (length > word.len() || whole.is_none()) => {
                return Ok((Token::Literal(Literal::Float(float)), length));
            }
            (_, Some(whole)) => {
                let large = |_| {
                    SyntaxError::new(
                        start..start + word.len(),
                        "this number needs over 64 bits",
                        "use a smaller number",
                    )
                };
                let bits = u64::try_from(whole).map_err(large)?;
                // Only a number past `i64::MAX` is negative here, since a minus sign is an operator.
                return Ok((Token::Literal(Literal::Int(bits.cast_signed())), word.len()));
            }
            _ => {}
        }
    }
    let token = match word {
        "true" | "false" => Token::Literal(Literal::Bool(word == "true")),
        "if" | "then" | "else" | "in" => Token::Symbol(word),
        _ => Token::Name(word),
    };
    Ok((token, word.len()))
}

fn string(text: &str, quote: char, start: usize) -> Result<(Token<'_>, usize), SyntaxError> {
    let mut value = String::new();
    let mut characters = text.char_indices().skip(1);
    while let Some((at, character)) = characters.next() {
        if character == quote {
            return Ok((Token::Literal(Literal::Text(value)), at + 1));
        }
        let escaped = match character {
            '\\' => match characters.next().map(|(_, escape)| escape) {
                Some('0') => Some('\0'),
                Some('n') => Some('\n'),
                Some('r') => Some('\r'),
                Some('t') => Some('\t'),
                Some('x') => (0..2)
                    .try_fold(0, |byte, _| Some(byte * 16 + characters.next()?.1.to_digit(16)?))
                    .and_then(char::from_u32),
                other => other.filter(|escape| matches!(escape, '\\' | '"' | '\'')),
            },
            plain => Some(plain),
        };
        let help = r#"the escapes are \0, \n, \r, \t, \\, \", \' and \x with two digits"#;
        value.push(
            escaped.ok_or_else(|| SyntaxError::new(start + at..start + at + 2, "there is no such escape", help))?,
        );
    }
    Err(SyntaxError::new(start..start + text.len(), "this string does not end", "add the closing quote"))
}
