use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

/// What is wrong with a value, in Portuguese, worded to follow the argument's name.
pub type Problem = &'static str;

/// Zero-width, direction and control marks, which come along when text is copied from a chat or an export.
pub(super) fn is_invisible(character: char) -> bool {
    let formats = matches!(
        character,
        '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}'
    );
    formats || character.is_control() && !character.is_whitespace()
}

/// A hyphen, a dash or a minus sign of any kind.
pub(crate) fn is_dash(character: char) -> bool {
    matches!(
        character,
        '-' | '\u{2010}'
            ..='\u{2015}' | '\u{2043}' | '\u{2212}' | '\u{2e3a}' | '\u{2e3b}' | '\u{fe58}' | '\u{fe63}' | '\u{ff0d}'
    )
}

pub fn trim(text: &str) -> &str {
    text.trim_matches(|character: char| character.is_whitespace() || is_invisible(character))
}

/// Trims, and drops the quotes that come along when a value is pasted from a file or a document.
pub fn unquote(text: &str) -> &str {
    let text = trim(text);
    let inside = |(open, close)| text.strip_prefix(open)?.strip_suffix(close);
    let pairs = [('"', '"'), ('\'', '\''), ('“', '”'), ('‘', '’')];
    // "a" and "b", on two lines, are two values.
    let closes_early = |close| text.split_once('\n').is_some_and(|(first, _)| trim(first).ends_with(close));
    pairs.into_iter().find_map(|pair| inside(pair).filter(|_| !closes_early(pair.1))).map_or(text, trim)
}

/// The form in which texts are compared: lower case, no accents, single spaces.
pub fn fold(text: &str) -> String {
    let plain: String = text
        .nfkd()
        .filter(|&character| !is_combining_mark(character) && !is_invisible(character))
        .flat_map(char::to_lowercase)
        .collect();
    plain.split_whitespace().collect::<Vec<_>>().join(" ")
}

pub fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Free text, or an opaque id.
pub fn parse_text(text: &str) -> Result<String, Problem> {
    if text.chars().count() > 255 { Err("deve ter no máximo 255 caracteres") } else { Ok(text.to_owned()) }
}

/// A numeric id, or a count.
pub fn parse_integer(text: &str) -> Result<u64, Problem> {
    text.parse().ok().filter(|_| is_digits(text)).ok_or("deve ser um número inteiro, só com dígitos")
}

/// The digits of a text that holds no letters.
pub(super) fn digits_of(text: &str) -> Option<String> {
    let mut significant = text.chars().filter(|character| character.is_alphanumeric());
    significant.clone().all(|character| character.is_ascii_digit()).then(|| significant.by_ref().collect())
}
