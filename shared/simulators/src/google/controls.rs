//! Google's switches and staff actions, as scripts name them.

use jiff::Timestamp;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{agenda::Google, event::Event, fields::changed};
use crate::{busy::Filling, staff::done, switch::Switches};

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "snake_case", rename_all_fields = "camelCase")]
pub(super) enum Action {
    AddMany { events: Vec<Value> },
    AddWeekly { event: Value, weeks: u8 },
    FillBusy(Filling),
    Cancel { id: String },
    Purge { id: String },
    Retitle { id: String, summary: String },
    Describe { id: String, text: String },
    AddNote { id: String, text: String },
    MoveTo { id: String, start_at: Timestamp },
    MoveToCalendar { id: String, calendar: String },
    ExpireTokens {},
}

pub(super) fn switches(clinic: &mut Google) -> Switches<'_> {
    vec![
        ("calendars", &mut clinic.calendars),
        ("pageCap", &mut clinic.page_cap),
        ("emptyPages", &mut clinic.empty_pages),
        ("listLagMs", &mut clinic.list_lag_ms),
        ("changeLagMs", &mut clinic.change_lag_ms),
        ("deletedKeepDetails", &mut clinic.deleted_keep_details),
        ("tokenSeconds", &mut clinic.token_seconds),
        ("clockSkewSeconds", &mut clinic.clock_skew_seconds),
        ("apiEnabled", &mut clinic.api_enabled),
    ]
}

pub(super) fn act(clinic: &mut Google, action: Action, now: Timestamp) -> Result<Value, String> {
    match action {
        Action::AddMany { events } => {
            let events: Vec<_> = events.iter().map(event).collect::<Result<_, _>>()?;
            Ok(json!({"ids": Vec::from_iter(events.into_iter().map(|event| clinic.add(event)))}))
        }
        Action::AddWeekly { event: first, weeks } => {
            Ok(json!({"ids": clinic.add_weekly(event(&first)?, weeks.into())}))
        }
        Action::FillBusy(filling) => {
            let (today, per_day) = filling.checked(now)?;
            Ok(json!({"added": clinic.fill_busy(today, per_day)}))
        }
        Action::Cancel { id } => done(clinic.cancel(&id)),
        Action::Purge { id } => done(clinic.purge(&id)),
        Action::Retitle { id, summary } => done(clinic.retitle(&id, &summary)),
        Action::Describe { id, text } => done(clinic.describe(&id, &text)),
        Action::AddNote { id, text } => done(clinic.add_note(&id, &text)),
        Action::MoveTo { id, start_at } => done(clinic.move_to(&id, start_at)),
        Action::MoveToCalendar { id, calendar } => done(clinic.move_to_calendar(&id, &calendar)),
        Action::ExpireTokens {} => {
            clinic.expire_tokens();
            done(true)
        }
    }
}

/// From the fields that an insert takes, and `calendar` if it is not the clinic's.
fn event(fields: &Value) -> Result<Event, String> {
    if fields["start"].is_null() || fields["end"].is_null() {
        return Err("an event needs a start and an end".into());
    }
    let blank = Event::between(Timestamp::UNIX_EPOCH, Timestamp::UNIX_EPOCH);
    let event = changed(blank, fields).map_err(|refusal| format!("Google refuses an event as {}", refusal.1))?;
    Ok(match fields["calendar"].as_str() {
        Some(calendar) => event.on(calendar),
        None => event,
    })
}
