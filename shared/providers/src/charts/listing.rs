//! `consultar_agendamentos`.

use agenda_domain::{
    Answer, Appointment, OwnAppointments, ToolError,
    ledger::{Action, Claim},
};

use super::{ChartSystem, access::Access, requests::ListRequest};

pub(crate) async fn list_own(system: &dyn ChartSystem, request: ListRequest) -> Result<Answer, ToolError> {
    let (mut own, now) = (OwnAppointments::default(), system.scope().call.now());
    let is_booking = |claim: &Claim| claim.intent.action != Action::Cancel;
    let Some(access) = Access::of(system, &request.owner, is_booking).await? else {
        return Ok(Answer::Appointments(own));
    };
    let (person, rows) = (&access.person, access.person.rows().await?);
    let first_name = person.chart.name.as_ref().and_then(|name| name.greeting()).map(str::to_owned);
    let shown = Vec::from_iter(rows.iter().filter(|row| row.start >= now && access.reaches(row, &rows)));
    // The list is true without the plans, so a ledger that is down does not hold it back.
    let known = person.claims_on(&shown).await.unwrap_or_default();
    for row in shown {
        let appointment = Appointment { patient_first_name: first_name.clone(), ..row.appointment.clone() };
        let booking =
            known.iter().find(|claim| claim.intent.booking_lock().is_some() && person.made(claim, row, &rows));
        own.add(booking.map_or(appointment.clone(), |claim| claim.intent.complete(appointment)), now);
    }
    Ok(Answer::Appointments(own))
}
