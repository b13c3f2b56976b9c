//! The search for free times.

use std::ops::RangeInclusive;

use jiff::{
    SignedDuration, ToSpan,
    civil::{Date, DateTime},
};
use serde_json::{Map, Value, json};

use super::{
    agenda::Feegow,
    catalogue::{INSURER, Professional, unit_of},
    fields::Fields,
    refusal::{Answer, Refusal},
    row::Row,
};
use crate::calendar::is_working_day;

const SLOT: SignedDuration = SignedDuration::from_mins(30);

impl Feegow {
    pub(super) fn free_times(&self, fields: &Fields, now: DateTime) -> Answer {
        let specialty = match fields.required_text("tipo")? {
            "E" => Some(fields.required_id("especialidade_id")?),
            "P" => {
                let procedure = self.procedure(fields.required_id("procedimento_id")?);
                Some(procedure.ok_or(Refusal::Invalid("procedimento_id"))?.specialty_id)
            }
            "A" => None,
            _ => return Err(Refusal::Invalid("tipo")),
        };
        let days = fields.days()?;
        let is_asked_for = |professional: &Professional| {
            specialty.is_none_or(|id| id == professional.specialty_id)
                && fields.id("profissional_id").is_none_or(|id| id == professional.id)
                && fields.id("unidade_id").is_none_or(|id| id == unit_of(professional.room_id))
                && fields.id("convenio_id").is_none_or(|id| id == INSURER && professional.takes_insurance)
        };
        let listed = self.professionals.iter().filter(|one| self.ignores_slot_filters || is_asked_for(one));
        let schedules =
            Map::from_iter(listed.filter_map(|one| Some((one.id.to_string(), self.schedule(one, &days, now)?))));
        Ok(if schedules.is_empty() { json!([]) } else { json!({"profissional_id": schedules}) })
    }

    /// `None` for a professional with no free time.
    fn schedule(&self, professional: &Professional, days: &RangeInclusive<Date>, now: DateTime) -> Option<Value> {
        let in_the_way = |row: &&Row| row.professional_id == professional.id && !self.offers_taken_times;
        let taken = Vec::from_iter(self.standing().filter(in_the_way));
        let is_free = |start: &DateTime| {
            *start > now && !taken.iter().any(|row| row.start < start.saturating_add(SLOT) && *start < row.end())
        };
        let working_days =
            days.start().series(1.day()).take_while(|day| day <= days.end()).filter(|day| is_working_day(*day));
        let by_day = Map::from_iter(working_days.map(|day| {
            let starts = professional.times.iter().map(|time| day.to_datetime(*time)).filter(is_free);
            (day.to_string(), starts.map(|start| start.time().to_string()).collect())
        }));
        if by_day.values().all(|times| *times == json!([])) {
            return None;
        }
        // PHP encodes a map whose only key is 0 as an array.
        let rooms = match professional.room_id {
            0 => json!([by_day]),
            room => json!({room.to_string(): by_day}),
        };
        let ages = match professional.ages {
            (None, None) => Value::Null,
            (from, to) => json!({"age_from": from, "age_to": to}),
        };
        Some(json!({"local_id": rooms, "age_restriction": ages}))
    }
}
