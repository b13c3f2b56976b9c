//! `encaminhar` in results: its own, and the mention of it in others.

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

#[derive(Serialize, JsonSchema)]
pub(super) struct HandoverResult<'a> {
    pub success: bool,
    pub duplicate: bool,
    pub reference: &'a str,
    pub message: &'a str,
}

/// For a clinic with reception on: a message that sends the patient to reception also says how to tell reception.
pub fn mention_handover(result: &mut Value) {
    let pointer = if result["success"] == true { "/message" } else { "/error/message" };
    if let Some(Value::String(message)) = result.pointer_mut(pointer)
        && ["à recepção", "com a recepção"].iter().any(|words| message.contains(words))
    {
        message.push_str(" Para avisar a recepção, chame encaminhar.");
    }
}
