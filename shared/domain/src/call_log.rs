use std::time::Duration;

use crate::{Answer, Call, Outcome, ToolError};

/// Writes a call's one log line. The alarms in `template.yaml` filter on `code` and `outcome`.
pub fn log_call(call: &Call, clinic: &str, tool: Option<&str>, result: Result<&Answer, &ToolError>) {
    let (outcome, reference) = match result {
        Ok(Answer::Written(written)) => match &written.mapping_pending {
            Some(reference) => ("unmapped", Some(reference.as_str())),
            None if written.duplicate => ("duplicate", None),
            None => ("written", None),
        },
        Ok(Answer::Registered { duplicate } | Answer::HandedOver { duplicate, .. }) => {
            (if *duplicate { "duplicate" } else { "written" }, None)
        }
        Ok(_) => ("read", None),
        Err(error) if error.outcome == Outcome::Unknown => ("unknown", error.reference.as_deref()),
        Err(_) => ("unchanged", None),
    };
    let milliseconds = |time: Duration| time.as_micros() as f64 / 1e3;
    tracing::info!(
        requestId = call.request_id,
        clinic,
        tool,
        code = result.map_or_else(|error| error.code.name(), |_| "OK".to_owned()),
        outcome,
        reference,
        totalMs = milliseconds(call.elapsed()),
        providerMs = milliseconds(call.provider_time.total()),
        ledgerMs = milliseconds(call.ledger_time.total()),
        "tool call"
    );
}
