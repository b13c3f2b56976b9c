//! Slot ids, and the search for free ones.

use std::{collections::BTreeMap, fmt};

use jiff::{
    Timestamp, ToSpan,
    civil::{Date, Time, Weekday},
};
use serde::{Serialize, Serializer};
use serde_json::{Map, Value, json};

use super::{
    Doctor, Klingo,
    api::{Answer, bad_field, refusal},
    catalogue::{EXAMS, SPECIALTIES, check_plan},
};
use crate::time_zone;

pub(super) const UNIT: &str = "UNIDADE SIMULADA";
const SCHEDULE_AND_UNIT: &str = "20|1";
const LONGEST_SEARCH_DAYS: i64 = 15;

/// Displays as Klingo's id, such as `2099-03-02|311|20|1|08:30`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Slot {
    pub date: Date,
    pub doctor_id: u64,
    pub time: Time,
}

impl Slot {
    pub fn parse(id: &str) -> Option<Self> {
        let [date, doctor_id, _, _, time] = id.split('|').collect::<Vec<_>>()[..] else { return None };
        let slot = Self { date: date.parse().ok()?, doctor_id: doctor_id.parse().ok()?, time: time.parse().ok()? };
        (slot.to_string() == id).then_some(slot)
    }

    pub(super) fn hour(self) -> String {
        format!("{:02}:{:02}", self.time.hour(), self.time.minute())
    }
}

impl fmt::Display for Slot {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}|{}|{SCHEDULE_AND_UNIT}|{}", self.date, self.doctor_id, self.hour())
    }
}

impl Serialize for Slot {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

fn is_open(date: Date) -> bool {
    !matches!(date.weekday(), Weekday::Saturday | Weekday::Sunday)
}

pub(super) fn professional(doctor: &Doctor) -> Value {
    json!({"id": doctor.id, "nome": doctor.name, "conselho": "CRM", "numero": 990_000 + doctor.id, "uf": "SP"})
}

impl Klingo {
    /// The doctor who works at this slot, if any does.
    pub(super) fn doctor_at(&self, slot: Slot) -> Option<&Doctor> {
        self.doctors.get(&slot.doctor_id).filter(|doctor| is_open(slot.date) && doctor.times.contains(&slot.time))
    }

    pub(super) fn doctor_name(&self, slot: Slot) -> &str {
        self.doctors.get(&slot.doctor_id).map_or("", |doctor| &doctor.name)
    }

    pub(super) fn search(&self, query: &BTreeMap<String, String>, now: Timestamp) -> Answer {
        let date = |name, default| query.get(name).map_or(Ok(default), |text| text.parse().or(Err(bad_field(name))));
        let first: Date = date("inicio", time_zone().to_datetime(now).date())?;
        let latest = first.saturating_add((LONGEST_SEARCH_DAYS - 1).days());
        let last = date("fim", latest)?;
        if last > latest {
            return Err(refusal("Período excedido"));
        }
        if let Some(plan) = query.get("plano") {
            check_plan(plan.parse().ok())?;
        }
        let (cbos, exam) = (query.get("especialidade"), query.get("exame").and_then(|id| id.parse::<u64>().ok()));
        let cbos = SPECIALTIES.iter().map(|(_, code)| *code).find(|code| cbos.is_some_and(|cbos| cbos == code));
        let doctors: Vec<&Doctor> = match (cbos, exam) {
            (Some(_), _) => self.doctors.values().filter(|doctor| doctor.cbos == cbos).collect(),
            (None, Some(exam)) if EXAMS.iter().any(|(_, id)| *id == exam) => {
                self.doctors.values().filter(|doctor| doctor.procedure == exam).collect()
            }
            _ => return Err(refusal("Procedimento não identificado")),
        };
        // Doctor by doctor, so a client cannot count on time order.
        let days = || first.series(1.day()).take_while(move |day| *day <= last).filter(|day| is_open(*day));
        let items: Value = doctors.iter().flat_map(|doctor| days().map(|day| self.doctors_day(doctor, day))).collect();
        let mut reply = json!({"procedimento": doctors.first().map(|doctor| doctor.procedure)});
        reply["horarios"] = items;
        Ok(reply)
    }

    /// Past and held times are listed; booked ones are not.
    fn doctors_day(&self, doctor: &Doctor, date: Date) -> Value {
        let free: Map<String, Value> = (doctor.times.iter().map(|&time| Slot { date, doctor_id: doctor.id, time }))
            .filter(|slot| self.booked_on(*slot).next().is_none())
            .map(|slot| (slot.to_string(), slot.hour().into()))
            .collect();
        json!({
            "id": format!("{date}|{}|{SCHEDULE_AND_UNIT}", doctor.id),
            "data": date,
            "procedimento": doctor.procedure,
            "ordem_chegada": doctor.walk_in,
            "profissional": professional(doctor),
            "unidade": {"id": 1, "nome": UNIT, "sigla": "US", "cnes": null},
            // PHP writes an empty map as a list.
            "horarios": if free.is_empty() { json!([]) } else { free.into() },
        })
    }
}
