//! The day's list, by which a workflow asks each patient to confirm. It holds every patient's phone, so it is no tool.

use async_trait::async_trait;
use jiff::{Timestamp, ToSpan, civil::Date};
use serde::Serialize;
use serde_json::{Value, json};

use crate::{
    Appointment, Code, ToolError,
    values::{Name, Phone, Zone, greetings, parse_date, trim},
};

const MOST_DAYS_AHEAD: i32 = 7;

/// Takes a request for a day's list to the provider, and returns the result object.
#[async_trait]
pub trait DayLister: Send + Sync {
    async fn list_day(&self, date: Date, request_id: Option<String>) -> Value;
}

/// An appointment of anybody's that is neither cancelled nor a block.
pub struct Attendance {
    pub appointment: Appointment,
    /// `None` unless the patient may be greeted by it.
    pub name: Option<Name>,
    pub phone: Option<Phone>,
    pub confirmed: bool,
    pub clash: Option<Clash>,
}

/// Why an appointment that stands will not take place.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Clash {
    Closed,
    Away,
    Blocked,
}

pub struct DayList {
    date: Date,
    is_closed: bool,
    /// In order.
    attendances: Vec<Attendance>,
}

/// No surname, title or procedure: a phone may have changed hands.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Reminder<'a> {
    key: String,
    appointment_id: &'a str,
    start_at: String,
    when: String,
    phone: &'a str,
    patient_first_name: Option<String>,
    confirmed: bool,
    professional: Option<&'a str>,
    unit: Option<&'a str>,
    instructions: Option<&'a str>,
    reason: Option<Clash>,
}

/// The day that is asked for, which by default is tomorrow at the clinic.
pub fn read_date(given: Option<&str>, zone: &Zone, now: Timestamp) -> Result<Date, ToolError> {
    let today = zone.date(now);
    let date = given.map(trim).filter(|text| !text.is_empty()).map_or(Ok(today + 1.day()), parse_date);
    let problem = match date {
        Ok(date) if (today..=today + MOST_DAYS_AHEAD.days()).contains(&date) => return Ok(date),
        Ok(_) => format!("deve ficar entre hoje, {}, e {MOST_DAYS_AHEAD} dias depois", today.strftime("%d/%m/%Y")),
        Err(problem) => problem.to_owned(),
    };
    Err(ToolError::unchanged(Code::ValidationError, format!("date {problem}.")))
}

impl DayList {
    /// Keeps what is on that day and still to come.
    pub fn new(date: Date, is_closed: bool, mut attendances: Vec<Attendance>, now: Timestamp, zone: &Zone) -> Self {
        attendances.retain(|attendance| {
            attendance.appointment.start.is_some_and(|start| start > now && zone.date(start) == date)
        });
        attendances.sort_by(|one, other| order(one).cmp(&order(other)));
        attendances.dedup_by(|one, other| order(one) == order(other));
        Self { date, is_closed, attendances }
    }

    pub(crate) fn to_json(&self, zone: &Zone) -> Value {
        let first_names = greetings(self.attendances.iter().map(|one| (one.phone.as_ref(), one.name.as_ref())));
        let entries = self.attendances.iter().zip(first_names).filter_map(|(one, name)| one.reminder(name, zone));
        let (clashes, reminders): (Vec<_>, Vec<_>) = entries.partition(|entry| entry.reason.is_some());
        json!({
            "success": true,
            "date": self.date,
            "closed": self.is_closed.then_some(true),
            "withoutPhone": self.attendances.len() - reminders.len() - clashes.len(),
            "reminders": reminders,
            "clashes": (!clashes.is_empty()).then_some(clashes),
        })
    }
}

fn order(attendance: &Attendance) -> (Option<Timestamp>, Option<&str>) {
    (attendance.appointment.start, attendance.appointment.id.as_deref())
}

impl Attendance {
    fn reminder(&self, patient_first_name: Option<String>, zone: &Zone) -> Option<Reminder<'_>> {
        let (id, start) = (self.appointment.id.as_deref()?, self.appointment.start?);
        Some(Reminder {
            key: format!("{id}@{}", zone.iso(start)),
            appointment_id: id,
            start_at: zone.iso(start),
            when: zone.spoken(start),
            phone: self.phone.as_ref()?.digits(),
            patient_first_name,
            reason: self.clash,
            confirmed: self.confirmed,
            professional: self.appointment.professional.as_deref(),
            unit: self.appointment.unit.as_deref(),
            instructions: self.appointment.instructions.as_deref(),
        })
    }
}
