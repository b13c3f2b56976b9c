//! The calls that an agent makes for one sender, each checked and printed.

use agenda_simulators::{klingo::Patient, time_zone};
use anyhow::{Context, Result, ensure};
use jiff::Timestamp;
use serde_json::{Value, json};

use super::display::{items, print_step};
use crate::client::Client;

pub(super) struct Chat<'a> {
    client: &'a Client,
    pub(super) sender: String,
    /// What this provider's `agendar` needs besides a slot and the sender.
    patient: Value,
}

/// The phone as WhatsApp reports it.
pub(super) fn sender(patient: &Patient) -> String {
    format!("55{}", patient.phone)
}

impl<'a> Chat<'a> {
    pub(super) fn new(client: &'a Client, with: &Patient, patient: Value) -> Self {
        Self { client, sender: sender(with), patient }
    }

    /// Prints nothing. It looks from tomorrow on, so that no slot can pass during the tour.
    pub(super) async fn free_times<const N: usize>(&self, wanted: Value) -> Result<[Value; N]> {
        let tomorrow = time_zone().to_datetime(Timestamp::now()).date().tomorrow()?;
        let search = merged(&wanted, &json!({"startDate": tomorrow, "limit": N}));
        let found = self.call("consultar_horarios", search).await?;
        items(&found["slots"]).to_vec().try_into().ok().with_context(|| format!("expected {N} slots: {found}"))
    }

    /// The arguments of `agendar`.
    pub(super) fn booking(&self, slot: &Value) -> Value {
        merged(slot, &self.patient)
    }

    pub(super) async fn step(&self, title: &str, tool: &str, arguments: Value) -> Result<Value> {
        let result = self.call(tool, arguments).await?;
        ensure!(result["success"] == true, "{tool} failed: {}", result["error"]);
        print_step(title, tool, &result);
        Ok(result)
    }

    /// A call that must fail with `code`. Returns the error.
    pub(super) async fn refused(&self, title: &str, tool: &str, arguments: Value, code: &str) -> Result<Value> {
        let mut result = self.call(tool, arguments).await?;
        ensure!(result["error"]["code"] == code, "expected {code}: {result}");
        print_step(title, tool, &result);
        Ok(result["error"].take())
    }

    async fn call(&self, tool: &str, arguments: Value) -> Result<Value> {
        self.client.call(tool, arguments, Some(&self.sender)).await
    }
}

pub(super) fn merged(first: &Value, second: &Value) -> Value {
    let fields = [first, second].into_iter().filter_map(Value::as_object).flatten();
    Value::Object(fields.map(|(name, value)| (name.clone(), value.clone())).collect())
}

pub(super) fn naming(appointment: &Value) -> Value {
    json!({"appointmentId": appointment["id"]})
}
