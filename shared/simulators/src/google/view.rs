//! Google's agenda page.

use super::{agenda::Google, event::Event};
use crate::{
    calendar::time_zone,
    page::{Entry, Page, SHOWN_ENTRIES},
};

pub(super) fn page(clinic: &Google) -> Page {
    Page {
        provider: "Google Calendar",
        detail_heading: "Título",
        total: clinic.events().count(),
        entries: clinic.events().rev().take(SHOWN_ENTRIES).map(entry).collect(),
        ..Page::default()
    }
}

fn entry(event: &Event) -> Entry {
    let lines = event.description.as_deref().unwrap_or_default().replace("<br>", "\n");
    let text = html_escape::decode_html_entities(&lines);
    let labelled = |label| text.lines().find_map(|line| Some(line.strip_prefix(label)?.trim().to_owned()));
    let detail = event.summary.clone().unwrap_or_default();
    Entry {
        id: event.number,
        when: time_zone().to_datetime(event.start.instant()).into(),
        patient: labelled("Paciente:"),
        phone: labelled("Telefone:"),
        status: match event.is_cancelled() {
            true => "cancelado",
            false if detail.starts_with("[Confirmado]") => "confirmado",
            false => "pendente",
        },
        detail,
    }
}
