//! An agenda whose slots are rows. It cannot be asked for a patient's appointments, so the ledger says where to look.

use agenda_domain::{
    Appointment, ToolError,
    booking::{out_of_sight, unchecked},
    ledger::{Claim, Evidence, People},
};
use futures_util::future::join_all;

use super::{ChartSystem, Occupant, SlotAddress, SlotRow, keys::RecordKeys};

impl SlotRow {
    pub(super) fn is(&self, slot: &SlotAddress) -> bool {
        self.appointment.id == slot.place
    }

    pub(super) fn holds(&self, chart: &str) -> bool {
        matches!(&self.occupant, Occupant::Patient(id) if id == chart)
    }
}

/// Every professional's rows on the day of a slot, so that a patient is never booked with two at once.
pub(super) async fn read_day(system: &dyn ChartSystem, slot: &SlotAddress) -> Result<Vec<SlotRow>, ToolError> {
    let Some(day) = slot.start.map(|start| system.scope().zone.date(start)) else { return Ok(Vec::new()) };
    system.slot_rows(day, None).await
}

/// `None` when its day is whole, and lacks it.
pub(super) async fn read_row(system: &dyn ChartSystem, slot: &SlotAddress) -> Result<Option<SlotRow>, ToolError> {
    let Some(day) = slot.start.map(|start| system.scope().zone.date(start)) else { return Ok(None) };
    Ok(system.slot_rows(day, slot.professional_id.as_deref()).await?.into_iter().find(|row| row.is(slot)))
}

/// What became of a booking, for any patient.
pub(super) async fn find_in_rows(records: RecordKeys<'_>, claim: &Claim) -> Evidence {
    let RecordKeys { system, keys } = records;
    let parse = |id| (system.capabilities().parse_slot_id)(id, system.scope().zone).ok();
    let Some((slot, patient)) = claim.intent.slot_id.as_deref().and_then(parse).zip(claim.intent.patient.as_ref())
    else {
        return Evidence::CannotBeAsked;
    };
    match read_row(system, &slot).await {
        Ok(Some(SlotRow { occupant: Occupant::Patient(id), appointment })) => {
            if patient.has_chart(keys, &id) == Some(true) { Evidence::found(appointment) } else { Evidence::Displaced }
        }
        Ok(_) => Evidence::Absent,
        Err(error) => Evidence::Unreadable(error),
    }
}

/// What other senders booked for the patient, and is still to come. This sender's own has been followed already.
pub(super) async fn booked_by_others(
    records: RecordKeys<'_>,
    chart: &str,
    people: &People<'_>,
) -> Result<Vec<Appointment>, ToolError> {
    let (scope, record) = (records.system.scope(), records.patient(chart).map(|lock| lock.key));
    let mut claims = scope.ledger.recall(record.as_slice(), scope.call).await?;
    claims.retain(|claim| !people.booked(&claim.intent) && claim.start() > Some(scope.call.now()));
    let standing = |(claim, evidence): (&Claim, Evidence)| match evidence {
        Evidence::Found(appointment) => Some(Ok(*appointment)),
        Evidence::Unreadable(_) if claim.is_too_old_to_trust(scope.call.now(), scope.ledger.settle()) => {
            Some(Err(unchecked()))
        }
        Evidence::Unreadable(_) => Some(claim.result().cloned().ok_or_else(out_of_sight)),
        // A search may not show a booking at once.
        Evidence::Absent if !claim.is_settled(scope.call.now(), scope.ledger.settle()) => Some(Err(out_of_sight())),
        _ => None,
    };
    claims
        .iter()
        .zip(join_all(claims.iter().map(|claim| find_in_rows(records, claim))).await)
        .filter_map(standing)
        .collect()
}
