//! The two calls that take the slot that `agendar` or `remarcar` asks for.

use agenda_domain::{
    Appointment, Outcome, ToolError,
    ledger::{Claim, Sent},
};
use http::Method;
use serde::Deserialize;
use serde_json::{Value, json, value::RawValue};

use super::{
    api::{CONFIRM, FINAL_HOLD, HOLD, RELEASE},
    session::Session,
    voucher::WireVoucher,
};
use crate::{
    charts::{RowState, SlotChoice},
    http::{
        Reply,
        wire::{NumberOrText, as_number},
    },
};

const MARKER: &str = "Confirmado via MCP Server - Klingo";
/// They are kept in the ledger, whose records are limited in size.
const MAX_INSTRUCTIONS_CHARACTERS: usize = 3_000;
const HOLD_ROUTE: [&str; 2] = ["agenda", "reservar"];

#[derive(Default, Deserialize)]
#[serde(default)]
struct Hold {
    id: NumberOrText,
    /// An object of two texts, or one text. With none, it is null or `[]`.
    instrucao: Option<Box<RawValue>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Instructions {
    procedimento: NumberOrText,
    profissional: NumberOrText,
}

impl Hold {
    fn instructions(&self) -> Option<String> {
        let json = self.instrucao.as_ref()?.get();
        let Instructions { procedimento, profissional } = serde_json::from_str(json).unwrap_or_default();
        let lone: NumberOrText = serde_json::from_str(json).unwrap_or_default();
        let text =
            Vec::from_iter([&lone, &procedimento, &profissional].into_iter().filter_map(NumberOrText::get)).join("\n");
        match text.char_indices().nth(MAX_INSTRUCTIONS_CHARACTERS) {
            // Half of a preparation is worse than none, so the patient hears that there is more.
            Some((end, _)) => Some(format!("{}… O restante das instruções está com a recepção.", &text[..end])),
            None => Some(text).filter(|text| !text.is_empty()),
        }
    }
}

fn body(slot: &SlotChoice, marker_field: &str) -> Value {
    json!({"procedimento": slot.procedure, "id": slot.address.id, "plano": slot.plan, marker_field: MARKER})
}

impl Session<'_> {
    pub(super) async fn hold_only(&self, slot: &SlotChoice) -> Result<Sent, ToolError> {
        Ok(self.sent(&self.post(FINAL_HOLD, &HOLD_ROUTE, body(slot, "confirmado")).await?, "held"))
    }

    /// With `replaces`, Klingo cancels that voucher in the same step.
    pub(super) async fn hold_and_book(
        &self,
        slot: &SlotChoice,
        notes: Option<&str>,
        claim: &mut Claim,
        replaces: Option<&str>,
    ) -> Result<Sent, ToolError> {
        let hold: Hold = self.post(HOLD, &HOLD_ROUTE, body(slot, "confirmado")).await?.parse().unwrap_or_default();
        claim.intent.instructions = hold.instructions();
        // `confirmado` here would take the booking off the clinic's confirmation calls.
        let mut body = body(slot, "obs");
        if let Some(notes) = notes {
            body["obs"] = format!("{MARKER}\n{notes}").into();
        }
        body["id_externo"] = claim.reference.as_str().into();
        body["remarcacao"] = replaces.map(as_number).into();
        match self.post(CONFIRM, &["agenda", "horario"], body).await {
            Ok(reply) => Ok(self.sent(&reply, "confirmed")),
            Err(error) => {
                if error.outcome == Outcome::Unchanged {
                    self.release(&hold).await;
                }
                Err(error)
            }
        }
    }

    /// A hold that cannot be released lapses by itself.
    async fn release(&self, hold: &Hold) {
        if let Some(id) = hold.id.get() {
            let _ = self.send(RELEASE, Method::DELETE, &HOLD_ROUTE, json!({"id": as_number(id)})).await;
        }
    }

    fn sent(&self, reply: &Reply, status: &str) -> Sent {
        let row = reply.parse::<WireVoucher>().and_then(|voucher| voucher.read(self.chart, self.klingo.scope.zone));
        // A voucher that says that it is cancelled shows no booking.
        row.filter(|row| row.state != RowState::Cancelled).map_or(Sent::MappingPending, |row| {
            Sent::Done(Appointment { status: status.to_owned(), ..row.appointment })
        })
    }
}
