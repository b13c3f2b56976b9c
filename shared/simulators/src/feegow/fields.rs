//! The fields of a request, from its query or its JSON.

use std::ops::RangeInclusive;

use http::{Method, Request};
use jiff::civil::{Date, DateTime, Time};
use serde_json::{Value, json};

use super::refusal::Refusal;
use crate::wire;

pub(super) const DATE_FORMAT: &str = "%d-%m-%Y";
const WIDEST_RANGE_DAYS: i32 = 180;

pub(super) struct Fields(Value);

impl Fields {
    pub(super) fn of(request: &Request<Vec<u8>>) -> Self {
        Self(if request.method() == Method::GET { json!(wire::query(request)) } else { wire::body(request) })
    }

    pub(super) fn id(&self, name: &str) -> Option<u64> {
        wire::id(&self.0[name])
    }

    pub(super) fn count(&self, name: &str) -> Option<usize> {
        self.id(name)?.try_into().ok()
    }

    /// An empty text is none.
    pub(super) fn text(&self, name: &str) -> Option<&str> {
        self.0[name].as_str().filter(|text| !text.is_empty())
    }

    pub(super) fn required_id(&self, name: &'static str) -> Result<u64, Refusal> {
        self.id(name).ok_or(Refusal::Invalid(name))
    }

    pub(super) fn required_text(&self, name: &'static str) -> Result<&str, Refusal> {
        self.text(name).ok_or(Refusal::Invalid(name))
    }

    fn date(&self, name: &'static str) -> Result<Date, Refusal> {
        Date::strptime(DATE_FORMAT, self.required_text(name)?).map_err(|_| Refusal::Invalid(name))
    }

    /// `data` and `horario`. A day that has passed is refused, and an hour of today that has is not.
    pub(super) fn start(&self, now: DateTime) -> Result<DateTime, Refusal> {
        let day = Some(self.date("data")?).filter(|day| *day >= now.date()).ok_or(Refusal::Invalid("data"))?;
        let time = Time::strptime("%H:%M:%S", self.required_text("horario")?);
        Ok(day.to_datetime(time.map_err(|_| Refusal::Invalid("horario"))?))
    }

    pub(super) fn days(&self) -> Result<RangeInclusive<Date>, Refusal> {
        let (first, last) = (self.date("data_start")?, self.date("data_end")?);
        if (last - first).get_days() >= WIDEST_RANGE_DAYS {
            return Err(Refusal::Conflict("Intervalo de data deve ser menor que 6 meses."));
        }
        Ok(first..=last)
    }
}
