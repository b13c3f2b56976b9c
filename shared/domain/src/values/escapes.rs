//! A model sometimes escapes its JSON twice, so that `Jo\u00e3o` arrives with a real backslash.

/// Decodes `\uXXXX`, `\'` and `\"`. Any other backslash is the writer's own.
pub fn unescape(text: &str) -> String {
    let (mut decoded, mut rest) = (String::with_capacity(text.len()), text);
    while let Some(backslash) = rest.find('\\') {
        let after = rest[backslash..].trim_start_matches('\\');
        let Some((character, after)) = escaped(after) else {
            decoded += &rest[..rest.len() - after.len()];
            rest = after;
            continue;
        };
        decoded += &rest[..backslash];
        // A provider's database may refuse a NUL.
        decoded.extend(Some(character).filter(|character| !character.is_control() || character.is_whitespace()));
        rest = after;
    }
    decoded + rest
}

/// The character that the text after a backslash stands for, and what follows it.
fn escaped(text: &str) -> Option<(char, &str)> {
    if let Some(quote) = text.chars().next().filter(|first| ['\'', '"'].contains(first)) {
        return Some((quote, &text[1..]));
    }
    let (unit, rest) = code_unit(text)?;
    if let Some(character) = char::from_u32(unit.into()) {
        return Some((character, rest));
    }
    let (low, rest) = code_unit(rest.strip_prefix('\\')?.trim_start_matches('\\'))?;
    Some((char::decode_utf16([unit, low]).next()?.ok()?, rest))
}

fn code_unit(text: &str) -> Option<(u16, &str)> {
    let (hex, rest) = text.strip_prefix('u')?.split_at_checked(4)?;
    Some((u16::from_str_radix(hex, 16).ok().filter(|_| !hex.starts_with('+'))?, rest))
}
