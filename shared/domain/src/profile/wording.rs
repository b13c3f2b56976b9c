//! The TOML reader's complaints, in words for someone who is no programmer.

use super::tidying::{BOOLEANS, NUMBERS};

pub(super) const GIVEN_TWICE: &str = "this key or section was already given above";
const NUMBER: &str = "expected a whole number, not negative and without quotes";
const BOOLEAN: &str = "expected true or false, without quotes";
/// The end of a complaint, and what is said instead.
const ENDINGS: [(&str, &str); 8] = [
    ("expected a nonzero u32", "expected a whole number from 1 up, without quotes"),
    ("expected u16", "expected a whole number from 0 to 65535, without quotes"),
    ("expected u32", NUMBER),
    ("expected u64", NUMBER),
    ("expected a boolean", BOOLEAN),
    ("expected a string", "expected a text in quotes"),
    ("expected a sequence", "expected a list in square brackets, such as [\"a\", \"b\"]"),
    ("duplicate key", GIVEN_TWICE),
];
const OTHER_QUOTES: [char; 5] = ['“', '”', '‘', '’', '\''];

/// For a value that is not what its key takes. `line` is the one that the complaint is about.
pub(super) fn in_plain_words(complaint: &str, line: &str) -> String {
    if complaint.starts_with("invalid type: map") && line.starts_with('[') {
        let advice = "a section that may repeat takes two pairs of brackets, as [[service]], and any other takes one";
        return advice.to_owned();
    }
    let reworded = ENDINGS.iter().find_map(|(end, plain)| Some(format!("{}{plain}", complaint.strip_suffix(end)?)));
    reworded.unwrap_or_else(|| complaint.to_owned())
}

/// For a `line` that is not TOML: how to write it so that it is.
pub(super) fn advice(complaint: &str, line: &str) -> String {
    if line.starts_with("```") {
        return "remove each line of backticks, which came along from a chat or a page".to_owned();
    }
    let is_a_section = line.starts_with('[');
    let advised = (!is_a_section && !complaint.contains("duplicate key")).then(|| advice_on_a_key(line)).flatten();
    advised.unwrap_or_else(|| in_plain_words(complaint, line))
}

fn advice_on_a_key(line: &str) -> Option<String> {
    let Some((key, value)) = line.split_once('=').map(|(key, value)| (key.trim(), value.trim())) else {
        let advice = "a line is a [section], a key = value, or a comment that begins with #; the items of a list go \
                      between straight quotes (\"), with commas between them and a ] after the last";
        return Some(advice.to_owned());
    };
    if !key.starts_with(['"', '\'']) && key.contains(|it: char| !it.is_ascii_alphanumeric() && !"_-".contains(it)) {
        let key = key.trim_matches(OTHER_QUOTES);
        return Some(format!("a name with accents or spaces goes between straight quotes: \"{key}\" = ..."));
    }
    // Quotes would not mend these.
    for (keys, expected) in [(&NUMBERS[..], NUMBER), (&BOOLEANS, BOOLEAN)] {
        if keys.contains(&key.to_lowercase().as_str()) {
            return Some(expected.to_owned());
        }
    }
    let uncommented = value.split(" #").next().unwrap_or_default().trim();
    Some(match value.chars().next()? {
        '[' => "a list has each item between straight quotes, with commas between them: [\"a\", \"b\"]".to_owned(),
        '"' if value.contains('\\') => "write a backslash twice, or leave it out".to_owned(),
        '"' if value.starts_with("\"\"\"") => {
            "a text that begins with three quotes (\"\"\") ends with three".to_owned()
        }
        '"' if value.matches('"').count() == 1 => {
            "end the text with a straight quote (\") on this line; a text of several lines goes between three quotes \
             (\"\"\") at each end"
                .to_owned()
        }
        '"' => "one text ends at its second quote: write a quote inside it as \\\", and several texts as a list, such \
                as [\"a\", \"b\"]"
            .to_owned(),
        _ => {
            let text = uncommented.trim_matches(OTHER_QUOTES).trim_matches('"').replace('"', "\\\"");
            let currency =
                if key.eq_ignore_ascii_case("price") && text.starts_with(char::is_numeric) { "R$ " } else { "" };
            format!("a text or a date goes between straight quotes: {key} = \"{currency}{text}\"")
        }
    })
}
