//! `consultar_agendamentos`.

use agenda_domain::{
    Answer, Appointment, Code, OwnAppointments, ToolError,
    ledger::{Action, Claim, Evidence, Patient, People},
    registration::Facts,
    requester::Reach,
    values::{Phone, greetings},
};
use futures_util::future::try_join_all;

use super::{
    ChartSystem, Row, RowState,
    access::Access,
    identification::{MustKnow, find_people},
    requests::ListRequest,
};

const ONLY_THAT_PATIENT: &str = "Isso vale só para quem tem esse nascimento. Para um parente no mesmo telefone, chame de novo com o nascimento dele.";

pub(crate) async fn list_own(
    system: &dyn ChartSystem,
    ListRequest { requester }: ListRequest,
) -> Result<Answer, ToolError> {
    let (mut own, is_booking) = (OwnAppointments::default(), |claim: &Claim| claim.intent.action != Action::Cancel);
    let accesses = Access::all(system, &requester, is_booking).await?;
    let lists = try_join_all(accesses.iter().map(|access| access.person.all_rows(None))).await?;
    let people = accesses.iter().map(|access| (Some(&access.person.phone), access.person.chart.name.as_ref()));
    let mut charts = Vec::new();
    for ((access, all), first_name) in accesses.iter().zip(lists).zip(greetings(people)) {
        let (standing, gone): (Vec<_>, Vec<_>) = all.into_iter().partition(Row::stands);
        for appointment in shown(access, &standing, &gone).await {
            own.add(Appointment { patient_first_name: first_name.clone(), ..appointment }, system.scope().call.now());
        }
        charts.push((access, standing));
    }
    // The list is true without these, so a ledger that is down does not hold it back.
    let _ = add_unsettled(system, &charts, &mut own).await;
    if own.upcoming.is_empty() && requester.second_fact.is_some() {
        let may_have_relatives = match &requester.reach {
            Reach::SendersPhone(phone) => is_shared(system, phone).await,
            // Whether the phone has other charts is not for a stranger to learn.
            Reach::TwoFacts(_) | Reach::OwnBookings(_) => true,
        };
        own.remark = may_have_relatives.then_some(ONLY_THAT_PATIENT);
    }
    Ok(Answer::Appointments(own))
}

/// What the call reaches of one chart, with the plan and the instructions that only the ledger remembers.
async fn shown(access: &Access<'_>, standing: &[Row], gone: &[Row]) -> Vec<Appointment> {
    let (person, since) = (&access.person, access.person.system.scope().call.now() - OwnAppointments::UNDERWAY_FOR);
    let rows = Vec::from_iter(standing.iter().filter(|row| row.start >= since && access.reaches(row, standing)));
    let known = person.claims_on(&rows).await.unwrap_or_default();
    let complete = |row: &Row| {
        let booking =
            known.iter().find(|claim| claim.intent.booking_lock().is_some() && person.made(claim, row, standing));
        booking.map_or(row.appointment.clone(), |claim| claim.intent.complete(row.appointment.clone()))
    };
    let cancelled = gone.iter().filter(|row| row.state == RowState::Cancelled && access.reached(&row.id));
    rows.into_iter().map(complete).chain(cancelled.map(Row::cancelled)).collect()
}

/// The sender's bookings and moves that have no result, and that none of these charts shows to have landed or failed.
async fn add_unsettled(
    system: &dyn ChartSystem,
    charts: &[(&Access<'_>, Vec<Row>)],
    own: &mut OwnAppointments,
) -> Result<(), ToolError> {
    let (scope, now) = (system.scope(), system.scope().call.now());
    if !scope.sender.is_known() {
        return Ok(());
    }
    let keys = &scope.ledger.keys(scope.call).await?;
    let claims = scope.ledger.recall(&People::new(keys, Patient::default(), scope.sender).senders, scope.call).await?;
    for claim in claims.iter().filter(|claim| claim.is_open() && claim.intent.booking_lock().is_some()) {
        let chart = charts.iter().find(|(access, _)| access.person.people(keys).is_patient_of(&claim.intent));
        match chart.map(|(access, rows)| access.person.weigh(claim, rows)) {
            Some(Evidence::Found(_)) => claim.note_outcome(true, scope.call),
            Some(Evidence::Absent) if claim.is_settled(now, scope.ledger.settle()) => {
                claim.note_outcome(false, scope.call)
            }
            _ => own.add_unsettled(claim, now),
        }
    }
    Ok(())
}

async fn is_shared(system: &dyn ChartSystem, phone: &Phone) -> bool {
    match find_people(system, Facts::of(phone, None), MustKnow::Nothing).await {
        Ok(people) => people.len() > 1,
        Err(error) => error.code != Code::PatientNotFound,
    }
}
