//! An event's description, which holds its patient on labelled lines. Staff's edits turn it into HTML.

use agenda_domain::values::Phone;

use crate::calendar::NewRow;

const PATIENT: &str = "paciente";
const LABELS: [&str; 6] = [PATIENT, "telefone", "tel", "celular", "whatsapp", "contato"];
const LINE_BREAKS: [&str; 5] = ["br", "p", "div", "li", "tr"];

pub(super) struct Described {
    pub name: Option<String>,
    /// Empty for an event with two different phones, which is nobody's.
    pub phone: Option<String>,
}

pub(super) fn write(row: &NewRow) -> String {
    let lines = [
        Some(format!("Paciente: {}", defused(row.name.as_given()))),
        row.phone.map(|phone| format!("Telefone: +{}", phone.digits())),
        row.notes.map(defused),
    ];
    Vec::from_iter(lines.into_iter().flatten()).join("\n")
}

/// What a patient typed can form neither markup nor a label.
fn defused(typed: &str) -> String {
    let pieces = typed.split_inclusive(':').map(|piece| match piece.strip_suffix(':') {
        Some(before) if label_at_the_end(before).is_some() => format!("{before} -"),
        _ => piece.to_owned(),
    });
    html_escape::encode_text(&String::from_iter(pieces)).into_owned()
}

pub(super) fn read(description: &str) -> Described {
    let (mut name, mut phones) = (None, Vec::new());
    for line in as_text(description).lines() {
        let pieces = Vec::from_iter(line.split(':'));
        for (position, pair) in pieces.windows(2).enumerate() {
            // A value ends where the line's next label begins.
            let next_label = label_at_the_end(pair[1]).filter(|_| position + 2 < pieces.len());
            let value = next_label.map_or(pair[1], |(before, _)| before).trim();
            match label_at_the_end(pair[0]) {
                Some((_, PATIENT)) if name.is_none() && !value.is_empty() => name = Some(value.to_owned()),
                Some((_, PATIENT)) | None => {}
                Some(_) => phones.extend(Phone::parse_stored(value)),
            }
        }
    }
    let only = |first: &Phone| {
        if phones.iter().all(|phone| phone == first) { format!("+{}", first.digits()) } else { String::new() }
    };
    Described { name, phone: phones.first().map(only) }
}

/// What comes before the label that ends a text, and that label.
fn label_at_the_end(text: &str) -> Option<(&str, &'static str)> {
    let text = text.trim_end_matches(|it: char| it.is_whitespace() || it == '.' || it == '*');
    let before = text.trim_end_matches(char::is_alphabetic);
    LABELS.into_iter().find(|label| label.eq_ignore_ascii_case(&text[before.len()..])).map(|label| (before, label))
}

fn as_text(html: &str) -> String {
    let mut pieces = html.split('<');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        match piece.trim_start_matches('/').split_once('>') {
            Some((tag, rest)) if tag.starts_with(|first: char| first.is_ascii_alphabetic()) => {
                let name = tag.split([' ', '/']).next().unwrap_or_default();
                text.extend(LINE_BREAKS.iter().any(|it| it.eq_ignore_ascii_case(name)).then_some('\n'));
                text += rest;
            }
            _ => text.extend(["<", piece]),
        }
    }
    html_escape::decode_html_entities(&text).into_owned()
}
