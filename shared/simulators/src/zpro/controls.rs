//! Z-PRO's switches and staff actions, as scripts name them.

use jiff::Timestamp;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{agenda::Zpro, appointment::Appointment};
use crate::{busy::Filling, staff::done, switch::Switches};

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "snake_case", rename_all_fields = "camelCase")]
pub(super) enum Action {
    AddMany { rows: Vec<Value> },
    AddContact { name: String, number: String },
    FillBusy(Filling),
    Cancel { id: u64 },
    SetStatus { id: u64, status: String },
    Rename { id: u64, name: String },
    SetPhone { id: u64, phone: Option<String> },
    Assign { id: u64, user_id: Option<u64> },
    MoveTo { id: u64, start_at: Timestamp },
    Garble { id: u64, field: String, value: Value },
    Remove { id: u64 },
}

pub(super) fn switches(clinic: &mut Zpro) -> Switches<'_> {
    vec![
        ("envelope", &mut clinic.envelope),
        ("pageCap", &mut clinic.page_cap),
        ("tiesInAnyOrder", &mut clinic.ties_in_any_order),
        ("largestLimit", &mut clinic.largest_limit),
        ("ignoresSearch", &mut clinic.ignores_search),
        ("cutsBoundsToDate", &mut clinic.cuts_bounds_to_date),
        ("totalCountsPage", &mut clinic.total_counts_page),
        ("showsDescription", &mut clinic.shows_description),
        ("reminderRules", &mut clinic.reminder_rules),
        ("hasShow", &mut clinic.has_show),
        ("keepsUserId", &mut clinic.keeps_user_id),
        ("professionals", &mut clinic.professionals),
    ]
}

pub(super) fn act(clinic: &mut Zpro, action: Action, now: Timestamp) -> Result<Value, String> {
    match action {
        Action::AddMany { rows } => {
            let rows: Vec<_> = rows.iter().enumerate().map(|fields| row(clinic, fields)).collect::<Result<_, _>>()?;
            Ok(json!({"ids": clinic.add_many(rows)}))
        }
        Action::AddContact { name, number } => Ok(json!({"id": clinic.add_contact(&name, &number).id})),
        Action::FillBusy(filling) => {
            let (today, per_day) = filling.checked(now)?;
            Ok(json!({"added": clinic.fill_busy(today, per_day)}))
        }
        Action::Cancel { id } => done(clinic.cancel(id)),
        Action::SetStatus { id, status } => done(clinic.set_status(id, &status)),
        Action::Rename { id, name } => done(clinic.rename(id, &name)),
        Action::SetPhone { id, phone } => done(clinic.set_phone(id, phone.as_deref())),
        Action::Assign { id, user_id } => done(clinic.assign(id, user_id)),
        Action::MoveTo { id, start_at } => done(clinic.move_to(id, start_at)),
        Action::Garble { id, field, value } => done(clinic.garble(id, &field, value)),
        Action::Remove { id } => done(clinic.remove(id).is_some()),
    }
}

/// From the fields that `create` takes, of which only the start is needed.
fn row(clinic: &Zpro, (index, fields): (usize, &Value)) -> Result<Appointment, String> {
    if fields["startAt"].is_null() {
        return Err(format!("rows[{index}] has no startAt"));
    }
    clinic
        .changed_and_linked(Appointment::at(Timestamp::UNIX_EPOCH), fields)
        .map_err(|refusal| format!("rows[{index}]: {}", refusal.1))
}
