//! One tool call: what it is really about, and what it says.

use crate::tool::Tool;
use agenda_domain::Context;
use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use crate::{
    clinic::{Holder, Spot},
    people::{Mention, Phone, Sender, Who},
    writing::Pen,
};

const CHAT_WITH_NO_SENDER_LASTS: SignedDuration = SignedDuration::from_hours(2);

#[derive(Clone, Copy)]
pub(crate) struct Ask {
    /// Its place among the schedule's calls.
    pub number: usize,
    pub began: Timestamp,
    pub tool: Tool,
    /// Whom it is really about, whatever it says.
    pub patient: Who,
    pub sender: Sender,
    pub name: &'static str,
    /// A call that does not book may leave the name out.
    pub gives_name: bool,
    pub typed_phone: Option<Phone>,
    pub cpf: Option<&'static str>,
    pub gives_birth_date: bool,
    pub spot: Spot,
    pub id: u64,
    pub additional: bool,
    pub plan: Option<u64>,
    /// Chooses among ways to write the same thing.
    pub style: u8,
}

impl Ask {
    /// From the patient's own chat, with their full name and birth date.
    pub(crate) fn plain(tool: Tool, patient: Who, spot: Spot) -> Self {
        Self {
            number: 0,
            began: Timestamp::UNIX_EPOCH,
            tool,
            patient,
            sender: patient.sender(),
            name: patient.name(),
            gives_name: true,
            typed_phone: None,
            cpf: (tool == Tool::Cadastrar).then_some(patient.cpf),
            gives_birth_date: true,
            spot,
            id: 0,
            additional: true,
            plan: None,
            style: 1,
        }
    }

    pub(crate) fn phone(&self) -> Option<Phone> {
        self.typed_phone.or(self.sender.phone)
    }

    /// Whether this call is taken to come from whoever made that booking.
    pub(crate) fn is_from_the_sender_of(&self, booking: &Self) -> bool {
        self.sender.is(booking.sender) || self.may_continue(booking) && self.patient == booking.patient
    }

    /// Neither names a sender, and they are near enough in time to be one chat.
    pub(crate) fn may_continue(&self, other: &Self) -> bool {
        !self.sender.is_known()
            && !other.sender.is_known()
            && self.began.duration_since(other.began).abs() < CHAT_WITH_NO_SENDER_LASTS
    }

    /// A booking that names its sender needs more than a phone for a chart that is not on the sender's own.
    pub(crate) fn may_open(&self, chart: Holder) -> bool {
        !self.sender.is_known()
            || self.sender.is_on(chart.phone)
            || self.gives_name && (self.gives_birth_date || self.cpf.is_some())
    }

    /// A move that names none keeps its length.
    pub(crate) fn names_a_service(&self) -> bool {
        self.style.is_multiple_of(4)
    }

    pub(crate) fn mention(&self) -> Mention {
        Mention { name: self.name, phone: self.phone(), sender: self.sender }
    }

    pub(crate) fn context(&self) -> Context {
        Context {
            // The pause after a 429 derives from it.
            request_id: Some(self.number.to_string()),
            patient_phone: self.sender.phone.map(|phone| phone.0.to_owned()),
            sender_id: self.sender.id.map(str::to_owned),
        }
    }

    /// All but the spot and the id, which each provider names in its own way. A tool ignores what it does not declare.
    pub(crate) fn arguments(&self, pen: Pen) -> Value {
        // From abroad, bare digits may be the sender's own number.
        let is_abroad = self.sender.phone.is_some_and(|phone| phone.national().is_none());
        let phone_pen = if is_abroad { Pen { style: 3, ..pen } } else { pen };
        json!({
            // A model makes one up.
            "patient": self.style.is_multiple_of(7).then(|| json!({"id": (self.style % 4 + 1).to_string()})),
            "patientName": self.gives_name.then(|| pen.name(self.name)),
            "patientPhone": self.typed_phone.map(|phone| phone_pen.phone(phone)),
            "patientDocument": self.cpf,
            "patientBirthDate": self.gives_birth_date.then_some(self.patient.born),
            "patientSex": "F",
            "additional": self.additional,
            "planId": self.plan,
            "title": self.style.is_multiple_of(5).then_some("Avaliação"),
        })
    }
}

impl std::fmt::Debug for Ask {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let Self { number, patient, sender, spot, id, .. } = self;
        let from = [sender.phone.map(|phone| phone.0), sender.id].map(|header| header.unwrap_or("-"));
        write!(formatter, "#{number} {} {patient:?} from {from:?} {spot:?} id {id}, saying", self.tool.name())?;
        let facts = [
            self.gives_name.then_some(self.name),
            self.typed_phone.map(|phone| phone.0),
            self.cpf.map(|cpf| if cpf == patient.cpf { "their CPF" } else { "another CPF" }),
            self.gives_birth_date.then_some("their birth date"),
            self.additional.then_some("additional"),
            self.plan.map(|_| "a plan"),
        ];
        write!(formatter, " {:?}", Vec::from_iter(facts.into_iter().flatten()))
    }
}
