//! Dates, spans and phones as a receptionist would say them.

use agenda_domain::values::{MONTH_NAMES, Zone};
use agenda_reception::Month;
use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

pub(super) fn month_name(month: Month) -> &'static str {
    MONTH_NAMES[usize::from(month.first_day().month().unsigned_abs()) - 1]
}

pub(super) fn clock(instant: Timestamp, zone: &Zone) -> String {
    zone.local(instant).strftime("%H:%M").to_string()
}

pub(super) fn ago(span: SignedDuration) -> String {
    match (span.as_mins(), span.as_hours()) {
        (..1, _) => "agora".to_owned(),
        (minutes @ ..60, _) => format!("há {minutes} min"),
        (_, hours @ ..24) => format!("há {hours} h"),
        (_, ..48) => "há 1 dia".to_owned(),
        (_, hours) => format!("há {} dias", hours / 24),
    }
}

/// As `1.234`.
pub(super) fn number(count: u32) -> String {
    if count < 1000 { count.to_string() } else { format!("{}.{:03}", number(count / 1000), count % 1000) }
}

/// `digits` begin with the country code, as a link to a WhatsApp chat needs them.
pub(super) fn phone(digits: &str) -> Value {
    let national = digits.strip_prefix("55").and_then(|national| national.split_at_checked(2));
    let parts = national.and_then(|(area, rest)| Some((area, rest.split_at_checked(rest.len().checked_sub(4)?)?)));
    let shown = parts.map_or_else(|| format!("+{digits}"), |(area, (first, last))| format!("({area}) {first}-{last}"));
    json!({"digits": digits, "shown": shown})
}
