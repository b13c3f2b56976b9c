use serde::{Deserialize, Deserializer};
use toml::Value;

use crate::values::{fold, parse_integer};

const HOURS: [&str; 6] = ["horas", "hora", "hrs", "hr", "hs", "h"];
const MINUTES: [&str; 5] = ["minutos", "minuto", "mins", "min", "m"];

/// A length of time, written as `90`, `"90"`, `"90 min"`, `"1h"`, `"1h30"` or `"1:30"`.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "Value")]
pub(crate) struct Minutes(pub u32);

impl Minutes {
    pub(super) fn read<'de, D: Deserializer<'de>>(field: D) -> Result<u32, D::Error> {
        Self::deserialize(field).map(|minutes| minutes.0)
    }
}

impl TryFrom<Value> for Minutes {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        let minutes = match value {
            Value::Integer(minutes) => minutes.try_into().ok(),
            Value::String(text) => parse(&fold(&text)).and_then(|minutes| minutes.try_into().ok()),
            // In serde's words, by which [[rules]] is told from a wrong value.
            Value::Table(_) => return Err("invalid type: map, expected minutes"),
            _ => None,
        };
        minutes.map(Self).ok_or("expected a whole number of minutes, not negative, or a text such as \"1h30\"")
    }
}

fn parse(text: &str) -> Option<u64> {
    let number = |text: &str| parse_integer(text.trim()).ok();
    let text = MINUTES.iter().find_map(|unit| text.strip_suffix(unit)).unwrap_or(text);
    let Some((hours, minutes)) = HOURS.iter().chain(&[":"]).find_map(|unit| text.split_once(unit)) else {
        return number(text);
    };
    let minutes = if minutes.is_empty() { 0 } else { number(minutes.trim_start_matches(" e "))? };
    number(hours)?.checked_mul(60)?.checked_add(minutes).filter(|_| minutes < 60)
}
