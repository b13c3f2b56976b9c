//! `cancelar` and `remarcar` on Klingo.

use std::sync::OnceLock;

use agenda_domain::{
    Answer, Appointment, ToolError, Written,
    booking::SEARCH_AGAIN,
    ledger::{Action, Change, Claim, Earlier, Evidence, Intent, Keys, Kind, Lock, Party, Sent, Write},
    values::fold,
};
use http::Method;
use jiff::Timestamp;
use serde_json::json;

use super::{
    api::{CANCEL, CONFIRM, HOLD, Klingo, successful},
    evidence::{holds_slot, weigh},
    keys::{slot_lock, time_key},
    ownership::Access,
    person::Person,
    refusals::{TAKEN, says_already_cancelled},
    requests::{ChangeRequest, MoveRequest, SlotChoice},
    voucher::Voucher,
};

/// A cancel, or with `to` a move.
struct VoucherChange<'a> {
    person: &'a Person<'a>,
    party: Party<'a>,
    /// Whether the caller may learn of the patient's other vouchers.
    hears_of_others: bool,
    id: u64,
    /// The patient's vouchers. When this one is not among them, only the ledger can make the change a duplicate.
    vouchers: Vec<Voucher>,
    /// When the reading of `vouchers` began.
    read_at: Timestamp,
    /// With the plan that the voucher was booked with, unless the call names another.
    to: Option<SlotChoice>,
    intent: Intent,
}

impl<'a> Klingo<'a> {
    pub(super) async fn cancel(self, request: ChangeRequest) -> Result<Answer, ToolError> {
        Ok(self.change(request, None).await?.0.into())
    }

    pub(super) async fn reschedule(self, MoveRequest { appointment, slot }: MoveRequest) -> Result<Answer, ToolError> {
        let (moved, procedure_before) = self.change(appointment, Some(&slot)).await?;
        // The move was made before, and staff have given its voucher to another doctor since.
        if moved.duplicate && !slot.is_with(moved.appointment.professional_id.as_ref()) {
            return Err(ToolError::appointment_not_found());
        }
        let mut moved = slot.describe(moved);
        if moved.appointment.plan_id.is_none() {
            moved
                .remarks
                .push("O plano deste agendamento não é conhecido: avise que a recepção vai conferi-lo.".to_owned());
        }
        if procedure_before
            .zip(moved.appointment.procedure.as_ref())
            .is_some_and(|(before, now)| fold(&before) != fold(now))
        {
            moved
                .remarks
                .push("O procedimento mudou com a remarcação: diga ao paciente qual é o novo (procedure).".to_owned());
        }
        Ok(moved.into())
    }

    /// Also returns the name that the voucher's procedure had.
    async fn change(
        self,
        ChangeRequest { owner, id }: ChangeRequest,
        to: Option<&SlotChoice>,
    ) -> Result<(Written, Option<String>), ToolError> {
        let (keys, voucher_id) = (&self.scope.ledger_keys().await?, &id.to_string());
        let (access, guards) = &self.access_to(voucher_id, &owner, keys).await?;
        let procedure = OnceLock::new();
        let plan = || async {
            let planned = self.plan(access, keys, guards, id, to).await?;
            if let Some(change) = &planned {
                procedure.get_or_init(|| change.voucher()?.appointment.procedure.clone());
            }
            Ok(planned)
        };
        let written =
            self.scope.ledger.change(guards, plan, |claim| access.may_hear_of(claim), self.scope.call).await?;
        Ok((written, procedure.into_inner().flatten()))
    }

    /// A change also claims the bookings at the old and the new time, so that `agendar` agrees with it.
    async fn plan(
        self,
        access: &'a Access<'a>,
        keys: &'a Keys,
        guards: &[Lock],
        id: u64,
        to: Option<&'a SlotChoice>,
    ) -> Result<Option<VoucherChange<'a>>, ToolError> {
        let (person, voucher_id, read_at) = (&access.person, id.to_string(), self.scope.call.now());
        let Some(vouchers) = access.vouchers_around(&voucher_id).await? else { return Ok(None) };
        let voucher = vouchers.iter().find(|voucher| voucher.id == voucher_id);
        let (party, start) = (person.party(keys), voucher.map(|voucher| voucher.start));
        let (charts, known) = (person.charts(), person.claims_on(voucher.as_slice()).await?);
        let booking = party.booking_of(&voucher_id, &known);

        let mut locks = guards.to_vec();
        // A move to another doctor at the same time has one record for both ends.
        if to.is_none_or(|to| to.start != start) {
            locks.extend(
                start.iter().flat_map(|start| {
                    charts.iter().map(|chart| Lock::new(Kind::Vacated, time_key(keys, chart, *start)))
                }),
            );
        }
        let to = to.map(|slot| SlotChoice {
            plan: slot.plan.or(booking.and_then(|claim| claim.intent.plan_id)),
            ..slot.clone()
        });
        let intent = match &to {
            Some(slot) => {
                locks.extend(charts.iter().map(|chart| slot_lock(keys, chart, slot, Action::Move)));
                slot.asked_by(party.changes(Action::Move, &voucher_id, locks, booking))
            }
            None => Intent { start, ..party.changes(Action::Cancel, &voucher_id, locks, booking) },
        };
        let hears_of_others = access.reaches_every_voucher();
        Ok(Some(VoucherChange { person, party, hears_of_others, id, vouchers, read_at, to, intent }))
    }
}

impl VoucherChange<'_> {
    fn voucher(&self) -> Option<&Voucher> {
        self.vouchers.iter().find(|voucher| Some(&voucher.id) == self.intent.appointment_id.as_ref())
    }
}

impl Write for VoucherChange<'_> {
    fn intent(&self) -> &Intent {
        &self.intent
    }

    fn party(&self) -> &Party<'_> {
        &self.party
    }

    async fn find_in_agenda(&self, claim: &Claim) -> Evidence {
        if claim.intent.action == Action::Confirm {
            return self.person.find_confirmation(claim, &self.vouchers).await;
        }
        let evidence = if claim.is_about(&self.id.to_string()) && claim.ends_at < self.read_at {
            weigh(claim, &self.vouchers, self.read_at)
        } else {
            self.person.find_in_agenda(claim).await
        };
        match (evidence, self.voucher()) {
            // The voucher tells more of what was cancelled than the ledger's intent does.
            (Evidence::Found(found), Some(voucher))
                if claim.intent.action == Action::Cancel && found.id == voucher.appointment.id =>
            {
                Evidence::found(Appointment { status: found.status, ..voucher.appointment.clone() })
            }
            (evidence, _) => evidence,
        }
    }

    async fn send(&self, claim: &mut Claim) -> Result<Sent, ToolError> {
        let voucher = self.voucher().ok_or_else(ToolError::appointment_not_found)?;
        let session = self.person.session_of(voucher);
        if let Some(slot) = &self.to {
            return match session.hold_and_book(slot, claim, Some(self.id)).await? {
                Sent::Done(moved) if moved.start == slot.start.or(moved.start) => Ok(Sent::Done(moved)),
                _ => Err(CONFIRM.not_shown()),
            };
        }
        let reply = session.send(CANCEL, Method::DELETE, &["voucher"], json!({"id": voucher.id})).await?;
        if says_already_cancelled(&reply) {
            return Ok(Sent::Already(Appointment {
                status: self.intent.cancelled().status,
                ..voucher.appointment.clone()
            }));
        }
        // No body of this route is known to show the cancel, so the vouchers are always read back.
        successful(CANCEL, reply).and(Err(CANCEL.not_shown()))
    }
}

impl Change for VoucherChange<'_> {
    async fn check(&self, earlier: &Earlier) -> Result<Option<Appointment>, ToolError> {
        let now = self.person.klingo().scope.call.now();
        let voucher =
            self.voucher().filter(|voucher| voucher.is_upcoming(now)).ok_or_else(ToolError::appointment_not_found)?;
        let is_at_new_time = |other: &Voucher| other.id != voucher.id && Some(other.start) == self.intent.start;
        match &self.to {
            Some(_) if holds_slot(voucher, &self.intent) => Ok(Some(voucher.appointment.clone())),
            Some(_) if self.vouchers.iter().any(is_at_new_time) => {
                Err(if self.hears_of_others { ToolError::patient_is_busy() } else { self.taken(earlier).await })
            }
            Some(SlotChoice { start: Some(start), .. }) => self
                .person
                .session
                .klingo
                .scope
                .check_time(*start)
                .map(|()| None)
                .map_err(|refusal| refusal.advising(SEARCH_AGAIN)),
            _ => Ok(None),
        }
    }

    async fn taken(&self, _: &Earlier) -> ToolError {
        HOLD.refused(TAKEN.0, TAKEN.1)
    }
}
