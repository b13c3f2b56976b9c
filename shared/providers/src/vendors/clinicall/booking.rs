//! `agendar` on ClinicAll, where an appointment is a row with a patient in it.

use agenda_domain::{
    Answer, Appointment, Code, Outcome, ToolError,
    booking::{BookingFacts, BookingOptions, check_phone, out_of_sight},
    ledger::{Action, Claim, Earlier, Evidence, Intent, Key, Kind, Lock, Party, Patient, Sent},
    values::Phone,
};
use futures_util::future::join_all;
use http::Method;
use serde_json::json;
use tokio::sync::Mutex;

use super::{
    api::{BOOK, Clinicall, TAKEN},
    requests::{BookingRequest, RowAddress},
    rows::{Occupant, Row},
};

struct ClinicallDesk<'a> {
    clinicall: Clinicall<'a>,
    request: &'a BookingRequest,
    party: &'a Party<'a>,
    patient: u64,
    /// The record of all that we booked for this patient, since ClinicAll cannot list it.
    patients_record: Key,
    /// As this check of the booking read it.
    row: Mutex<Option<Row>>,
}

impl Clinicall<'_> {
    pub(super) async fn book(self, request: BookingRequest) -> Result<Answer, ToolError> {
        check_phone(self.scope.rules, self.scope.sender, Some(&request.phone))?;
        let keys = &self.scope.ledger_keys().await?;
        let patient = self.identify(&request).await?;
        let (chart, slot) = (patient.to_string(), request.slot);
        let party = &Party::new(
            keys,
            Patient { phone: Some(request.phone.clone()), charts: vec![chart.clone()], ..Patient::default() },
            self.scope.sender,
        );

        // The parts of each digest belong to the stored format.
        let row = keys.digest(&["clinicall-row", &slot.id.to_string()]);
        let time = keys.digest(&["clinicall-booking", &chart, &slot.start.as_second().to_string()]);
        let patients_record = keys.digest(&["clinicall-patient", &chart]);
        let locks = vec![
            Lock { key: time, kind: Kind::Booking, variant: Some(row.clone()) },
            // Whether ClinicAll refuses two bookings at once is not known, so patients compete for the row here.
            Lock::new(Kind::Agenda, row),
            Lock::new(Kind::Sender, patients_record.clone()),
        ];
        let intent = Intent {
            start: Some(slot.start),
            slot_id: Some(slot.to_string()),
            plan_id: request.plan,
            ..party.makes(Action::Book, locks)
        };
        let desk = ClinicallDesk {
            clinicall: self,
            request: &request,
            party,
            patient,
            patients_record,
            row: Mutex::default(),
        };
        Ok(self
            .scope
            .book(desk, party, intent, BookingOptions { additional: request.additional, ..BookingOptions::default() })
            .await?
            .into())
    }
}

impl ClinicallDesk<'_> {
    fn is_patients(&self, row: &Row) -> bool {
        row.occupant == Occupant::Patient(self.patient.to_string())
    }

    fn taken_error(&self) -> ToolError {
        BOOK.refused(TAKEN.0, TAKEN.1)
    }

    async fn read_back(&self) -> Option<Row> {
        self.clinicall.read_row(self.request.slot).await.ok().flatten()
    }
}

impl BookingFacts for ClinicallDesk<'_> {
    async fn find_in_agenda(&self, claim: &Claim) -> Evidence {
        let address = claim.intent.slot_id.as_deref().and_then(|slot| RowAddress::parse(slot).ok());
        let Some((address, patient)) = address.zip(claim.intent.patient.as_ref()) else {
            return Evidence::CannotBeAsked;
        };
        let row = match self.clinicall.read_row(address).await {
            Ok(row) => row,
            Err(error) => return Evidence::Unreadable(error),
        };
        row.map_or(Evidence::Absent, |row| match &row.occupant {
            Occupant::Patient(id) if patient.has_chart(self.party.keys, id) == Some(true) => {
                Evidence::found(row.appointment())
            }
            Occupant::Patient(_) => Evidence::Displaced,
            _ => Evidence::Absent,
        })
    }

    async fn own_appointment(&self, _: &Earlier) -> Result<Option<Appointment>, ToolError> {
        let mut row = self.row.lock().await;
        *row = self.clinicall.read_row(self.request.slot).await?;
        Ok(row.as_ref().filter(|row| self.is_patients(row)).map(Row::appointment))
    }

    /// The ledger tells one row from another.
    fn is_as_asked(&self, _: &Appointment, _: Option<&Claim>) -> bool {
        true
    }

    /// The patient was identified by the phone that the call gave.
    async fn is_on_phone(
        &self,
        phone: Option<&Phone>,
        _: Option<&Appointment>,
        _: Option<&Claim>,
    ) -> Result<bool, ToolError> {
        Ok(phone == Some(&self.request.phone))
    }

    async fn find_room(&self, intent: &Intent, earlier: &Earlier) -> Result<Intent, ToolError> {
        let is_free = |row: &Row| row.occupant == Occupant::Free && row.address.start == self.request.slot.start;
        let has_room = earlier.reserved.is_empty() && self.row.lock().await.as_ref().is_some_and(is_free);
        if has_room { Ok(intent.clone()) } else { Err(self.taken_error()) }
    }

    async fn taken(&self, _: &Earlier) -> ToolError {
        self.taken_error()
    }

    async fn follow(&self, claims: &[&Claim]) -> Vec<Evidence> {
        join_all(claims.iter().map(|claim| self.find_in_agenda(claim))).await
    }

    async fn upcoming_on_senders_phone(&self) -> Result<Vec<Appointment>, ToolError> {
        if !self.is_on_phone(self.party.sender.phone.as_ref(), None, None).await? {
            return Ok(Vec::new());
        }
        let scope = self.clinicall.scope;
        let claims = scope.ledger.recall(std::slice::from_ref(&self.patients_record), scope.call).await?;
        // What this sender booked has been followed already.
        let by_others = Vec::from_iter(
            claims.iter().filter(|claim| !self.party.booked(&claim.intent) && claim.start() > Some(scope.call.now())),
        );
        let standing = |(claim, evidence): (&&Claim, Evidence)| match evidence {
            Evidence::Found(appointment) => Some(Ok(*appointment)),
            Evidence::Unreadable(_) => Some(claim.result().cloned().ok_or_else(out_of_sight)),
            _ => None,
        };
        by_others.iter().zip(self.follow(&by_others).await).filter_map(standing).collect()
    }

    /// The reply's shape is not known, so only the row can say that the patient is in it.
    async fn send(&self, _: &mut Claim) -> Result<Sent, ToolError> {
        let settings = self.clinicall.settings;
        let body = json!({
            "scheduleId": self.request.slot.id,
            "patientId": self.patient,
            "insuranceId": self.request.plan.unwrap_or(settings.insurance),
            "procedureId": self.request.procedure.unwrap_or(settings.procedure),
            "patient": null,
        });
        match self.clinicall.ask(BOOK, Method::PUT, &["schedule"], body).await {
            Ok(_) => match self.read_back().await {
                Some(row) if self.is_patients(&row) => Ok(Sent::Done(row.appointment())),
                Some(Row { occupant: Occupant::Patient(_), .. }) => Err(self.taken_error()),
                _ => Ok(Sent::MappingPending),
            },
            Err(taken) if (taken.code, taken.outcome) == (Code::SlotTaken, Outcome::Unchanged) => self
                .read_back()
                .await
                .filter(|row| self.is_patients(row))
                .map(|row| Sent::Already(row.appointment()))
                .ok_or(taken),
            Err(error) => Err(error),
        }
    }
}
