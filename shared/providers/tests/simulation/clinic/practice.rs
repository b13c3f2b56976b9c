//! What the two calendars share: the professionals, the services, and the times that are asked for.

use serde_json::{Value, json};

use super::Spot;
use crate::support::minute;

pub(super) const PROFESSIONALS: [&str; 2] = ["Dra. Irene Couto", "Dr. Saulo Brito"];
pub(super) const HOURS: &str = "seg-dom 08:00-18:00";

pub(super) const ANY_TIME: [Spot; 3] = [Spot::at(8, 0, None), Spot::at(8, 15, None), Spot::at(9, 0, None)];
pub(super) const ON_THE_GRID: [Spot; 3] = [Spot::at(8, 0, None), Spot::at(8, 30, None), Spot::at(9, 0, None)];
pub(super) const IN_CHAIRS: [Spot; 6] = [
    Spot::at(8, 0, Some(0)),
    Spot::at(8, 0, Some(1)),
    Spot { minutes: 60, ..Spot::at(8, 0, None) },
    Spot::at(8, 30, Some(1)),
    Spot::at(8, 30, None),
    Spot { minutes: 60, ..Spot::at(9, 30, Some(0)) },
];

pub(super) fn afternoon() -> Vec<Spot> {
    (12..18).map(|hour| Spot::at(hour, 0, None)).collect()
}

/// The profile's sections, with one more line for each professional.
pub(super) fn sections(lines: [&str; 2]) -> String {
    let professionals =
        PROFESSIONALS.iter().zip(lines).map(|(name, line)| format!("[[professional]]\nname = '{name}'\n{line}\n"));
    let services = "[[service]]\nname = 'Consulta'\nminutes = 30\n[[service]]\nname = 'Canal'\nminutes = 60\n";
    String::from_iter(professionals) + services
}

pub(super) fn arguments_for(spot: Spot) -> Value {
    json!({
        "startAt": minute(spot.start.into()),
        "professional": spot.chair.map(|chair| PROFESSIONALS[chair]),
        "service": if spot.minutes == 60 { "Canal" } else { "Consulta" },
    })
}

/// A title that names the patient, as staff write one.
pub(super) fn title(name: &str, chair: Option<usize>, style: u8) -> String {
    let title = if style.is_multiple_of(2) { format!("Consulta - {name}") } else { name.to_owned() };
    chair.map_or(title.clone(), |chair| format!("{title} - {}", PROFESSIONALS[chair]))
}
