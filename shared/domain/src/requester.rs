//! Whose appointments a self-service call may see and change.

use crate::{
    Arguments, Call, SelfService, ToolError,
    ledger::{Claim, Ledger, sender_id_key},
    sender::Sender,
    values::{Phone, Problem},
};

const NO_SENDER: &str = "Este canal não informou quem está conversando, e nenhum argumento o substitui.";
const ANOTHER_PHONE: &str = "Só é possível ver ou alterar os agendamentos do telefone de quem está conversando.";

pub struct Requester<Fact> {
    pub reach: Reach,
    /// Tells apart relatives on one phone.
    pub second_fact: Option<Fact>,
}

/// What a call reaches besides what its `X-Sender-Id` booked.
pub enum Reach {
    /// All that stands on the sender's own phone.
    SendersPhone(Phone),
    /// What stands on a phone that was typed, and fits the second fact exactly.
    TwoFacts(Phone),
    /// Nothing more. The phone that was typed, if any, only helps to find those bookings.
    OwnBookings(Option<Phone>),
}

impl<Fact> Requester<Fact> {
    /// The provider says what its second fact is: an argument's name and description, and its parser.
    pub fn read(
        arguments: &mut Arguments,
        (fact_name, fact_description): (&'static str, &str),
        parse_fact: impl FnOnce(&str) -> Result<Fact, Problem>,
    ) -> Option<Self> {
        let sender = arguments.sender;
        if !sender.has_phone_header && arguments.settings.self_service == SelfService::Unverified {
            let phone = arguments.declare("patientPhone", "Telefone do paciente, com DDD.");
            let phone = phone.required_unless(sender.is_known()).read(Phone::parse);
            let second_fact =
                arguments.declare(fact_name, fact_description).required_unless(sender.is_known()).read(parse_fact);
            let reach = match phone {
                Some(phone) if second_fact.is_some() => Reach::TwoFacts(phone),
                phone => Reach::OwnBookings(phone),
            };
            return Some(Self { reach, second_fact });
        }
        let typed = arguments.declare("patientPhone", "Omita, a menos que um erro o peça.");
        let typed = typed.read(|text| sender.parse_phone(text));
        let second_fact = arguments.declare(fact_name, fact_description).read(parse_fact);
        let reach = match &sender.phone {
            Some(own) if typed.as_ref().is_none_or(|typed| typed == own) => Reach::SendersPhone(own.clone()),
            _ if sender.id.is_some() => Reach::OwnBookings(typed),
            own => {
                arguments.forbid(if own.is_some() { ANOTHER_PHONE } else { NO_SENDER });
                return None;
            }
        };
        Some(Self { reach, second_fact })
    }

    /// For a call whose arguments name nobody.
    pub fn of_sender(sender: &Sender) -> Self {
        Self { reach: sender.phone.clone().map_or(Reach::OwnBookings(None), Reach::SendersPhone), second_fact: None }
    }

    /// The phone whose appointments the call reaches, whoever booked them.
    pub fn phone(&self) -> Option<&Phone> {
        match &self.reach {
            Reach::SendersPhone(phone) | Reach::TwoFacts(phone) => Some(phone),
            Reach::OwnBookings(_) => None,
        }
    }

    /// The ledger's claims on what this `X-Sender-Id` booked.
    pub async fn own_bookings(&self, sender: &Sender, ledger: &Ledger, call: &Call) -> Result<Vec<Claim>, ToolError> {
        let Some(id) = &sender.id else { return Ok(Vec::new()) };
        let keys = ledger.keys(call).await?;
        let mut claims = ledger.recall(&[sender_id_key(&keys, id)], call).await?;
        // A sender whose phone is known may name another only if they booked for it.
        if let (Some(_), Reach::OwnBookings(Some(another))) = (&sender.phone, &self.reach) {
            claims.retain(|claim| claim.intent.is_for_phone(&keys, another));
            if claims.is_empty() {
                return Err(ToolError::forbidden(ANOTHER_PHONE));
            }
        }
        Ok(claims)
    }
}
