//! The rules on what a sender already has: the cap, and the question before a second booking.

use std::collections::{BTreeMap, BTreeSet};

use jiff::{SignedDuration, Timestamp};

use super::facts::BookingFacts;
use crate::{
    Appointment, Code, ToolError,
    ledger::{Action, Claim, Earlier, Evidence, Key, People, State},
    profile::Rules,
};

/// Staff give a missed appointment a new date for some days after it.
const OVER_FOR_GOOD_AFTER: SignedDuration = SignedDuration::from_hours(7 * 24);

pub(super) struct Limits<'a, F> {
    pub facts: &'a F,
    pub people: &'a People<'a>,
    pub rules: &'a Rules,
    pub now: Timestamp,
    /// The patient said that this is one more appointment.
    pub additional: bool,
    pub has_self_service: bool,
}

/// An earlier write whose appointment is not seen to be undone or over.
struct Held<'a> {
    claim: &'a Claim,
    /// As the provider shows it, else as the ledger remembers it. `None` while the write has no result.
    appointment: Option<Appointment>,
    /// Why one that may well stand cannot be shown, as the answer to a second booking.
    hidden: Option<fn() -> ToolError>,
}

impl<F: BookingFacts> Limits<'_, F> {
    /// Returns the earlier bookings that were seen to be long over, and need not be followed again.
    pub(super) async fn check<'e>(&self, earlier: &'e Earlier) -> Result<Vec<&'e Claim>, ToolError> {
        let (asks, cap) = (self.rules.asks_before_a_second_booking(), self.rules.per_sender());
        let is_patients = |claim: &Claim| {
            asks && self.people.is_sender_of(claim, self.now) && self.people.is_patient_of(&claim.intent)
        };
        let unverified = self.people.unverified_records();
        let mut own = bookings_under(&self.people.senders, earlier);
        own.retain(|claim| self.people.booked(&claim.intent));
        let allowances = [own, bookings_under(&unverified[..unverified.len().min(1)], earlier)];

        // Following a booking costs a read, so only those that may change the answer are followed.
        let mut claims = bookings_under(&[&self.people.senders[..], &unverified].concat(), earlier);
        claims.retain(|claim| {
            allowances.iter().any(|counted| counted.len() >= cap && counted.contains(claim))
                || is_patients(claim) && (claim.is_open() || !self.additional)
        });
        let (held, over) = self.follow(claims, earlier).await;

        let is_unknown = |held: &&Held| {
            let is_accepted = held.claim.state == State::MappingPending;
            held.appointment.is_none() && !earlier.is_settled(held.claim) && !(is_accepted && self.additional)
        };
        if let Some(unknown) = held.iter().filter(|held| is_patients(held.claim)).find(is_unknown) {
            return Err(unknown.claim.outcome_unknown());
        }
        let count = |counted: &Vec<&Claim>| {
            BTreeSet::from_iter(held.iter().filter(|held| counted.contains(&held.claim)).map(Held::identity)).len()
        };
        if allowances.iter().any(|counted| count(counted) >= cap) {
            let message = format!(
                "A clínica aceita por aqui até {cap} agendamentos futuros de cada pessoa ou telefone, e esse limite foi \
                 atingido. Não tente outro horário: encaminhe o paciente à recepção."
            );
            return Err(ToolError::unchanged(Code::LimitReached, message));
        }
        if asks && !self.additional {
            self.ask(held.iter().filter(|held| is_patients(held.claim)).collect()).await?;
        }
        Ok(over)
    }

    /// What cannot be read counts until its time. After that, only what is seen to have been postponed does.
    async fn follow<'e>(&self, claims: Vec<&'e Claim>, earlier: &Earlier) -> (Vec<Held<'e>>, Vec<&'e Claim>) {
        let (mut held, mut over) = (Vec::new(), Vec::new());
        for (evidence, claim) in self.facts.follow(&claims).await.into_iter().zip(claims) {
            let start = match &evidence {
                Evidence::Found(appointment) => appointment.start.or(claim.start()),
                _ => claim.start(),
            };
            if let Some(start) = start.filter(|start| *start <= self.now) {
                let was_read = matches!(evidence, Evidence::Found(_) | Evidence::Absent | Evidence::Undone);
                over.extend((was_read && start + OVER_FOR_GOOD_AFTER < self.now).then_some(claim));
                continue;
            }
            let (appointment, hidden): (_, Option<fn() -> ToolError>) = match evidence {
                Evidence::Found(appointment) => (Some(*appointment), None),
                Evidence::Undone => continue,
                Evidence::Absent | Evidence::Displaced if earlier.is_settled(claim) => continue,
                Evidence::Displaced if claim.state == State::MappingPending => continue,
                Evidence::Mismatched => (None, Some(in_another_name)),
                Evidence::Elsewhere => (None, Some(out_of_sight)),
                Evidence::InDoubt if claim.is_open() => (None, Some(in_another_name)),
                // No route lists holds, so asking again would not help.
                Evidence::Unreadable(_) | Evidence::CannotBeAsked
                    if claim.is_open() && claim.intent.action != Action::Hold =>
                {
                    (None, Some(out_of_sight))
                }
                Evidence::Unreadable(_) if earlier.is_too_old_to_trust(claim) => (None, Some(unchecked)),
                _ => (claim.result().cloned(), None),
            };
            held.push(Held { claim, appointment, hidden });
        }
        (held, over)
    }

    /// Stops the patient who changed their mind, or forgot, from ending up with two.
    async fn ask(&self, booked: Vec<&Held<'_>>) -> Result<(), ToolError> {
        let mut movable = true;
        let mut appointments = BTreeMap::new();
        if self.people.sender.phone.is_some() {
            let upcoming = self.facts.upcoming_on_senders_phone().await?;
            appointments.extend(upcoming.into_iter().map(|appointment| (appointment.id.clone(), appointment)));
        }
        for Held { claim, appointment, .. } in &booked {
            if let Some(appointment) =
                appointment.as_ref().filter(|appointment| !appointments.contains_key(&appointment.id))
            {
                movable &= self.people.booked_by_id(&claim.intent);
                appointments.insert(appointment.id.clone(), appointment.clone());
            }
        }
        if appointments.is_empty() {
            return booked.iter().find_map(|held| held.hidden).map_or(Ok(()), |refusal| Err(refusal()));
        }
        let mut appointments = Vec::from_iter(appointments.into_values());
        appointments.sort_by_key(|appointment| appointment.start);
        // With no sender, the chat that booked them has them, and any other may be a stranger's.
        let appointments = self.people.sender.is_known().then(|| appointments.into());
        let which = if appointments.is_some() { "veja appointments" } else { "feito há pouco" };
        let replace =
            if movable && self.has_self_service { "use remarcar com o id dele" } else { "encaminhe-o à recepção" };
        let message = format!(
            "Este paciente já tem agendamento ({which}), e nada foi agendado agora. Pergunte se o novo horário substitui o \
             que ele tem, a menos que ele já tenha dito. Se substitui, {replace}. Se é mais um, repita esta chamada com \
             additional true."
        );
        Err(ToolError { appointments, ..ToolError::unchanged(Code::AlreadyBooked, message) })
    }
}

/// One copy of each write in these records that gives a patient a time.
fn bookings_under<'e>(keys: &[Key], earlier: &'e Earlier) -> Vec<&'e Claim> {
    let mut references = BTreeSet::new();
    let books = |claim: &Claim| matches!(claim.intent.action, Action::Book | Action::Hold | Action::Move);
    keys.iter()
        .flat_map(|key| earlier.under(key))
        .filter(|claim| books(claim) && references.insert(&claim.reference))
        .collect()
}

/// Staff may have mended a nickname, so the patient may still have it.
fn in_another_name() -> ToolError {
    let message = "Um agendamento feito para este paciente está agora em outro nome, e pode ainda ser dele. Nada foi \
        agendado agora: encaminhe o paciente à recepção.";
    ToolError::unchanged(Code::PatientMismatch, message)
}

/// Staff may have cancelled it since, and its id may be another patient's by now.
pub fn unchecked() -> ToolError {
    let message = "Um horário foi agendado antes para este paciente, mas não foi possível conferir agora se ele continua \
        valendo, e nada foi agendado agora. Pergunte ao paciente. Se o novo horário o substitui, repita a mesma chamada em \
        instantes ou encaminhe-o à recepção. Se é mais um, ou se aquele foi cancelado, repita com additional true.";
    ToolError::unchanged(Code::AlreadyBooked, message)
}

/// The answer to a second booking while the first cannot be looked up.
pub fn out_of_sight() -> ToolError {
    ToolError::transient(Code::ServiceUnavailable, "Não foi possível conferir o agendamento anterior deste paciente.")
}

impl Held<'_> {
    /// A booking and a move of it that has no result yet are one appointment.
    fn identity(&self) -> &str {
        let id = self.appointment.as_ref().and_then(|appointment| appointment.id.as_deref());
        id.or(self.claim.result_id()).or(self.claim.intent.appointment_id.as_deref()).unwrap_or(&self.claim.reference)
    }
}
