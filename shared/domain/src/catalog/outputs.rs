use serde_json::{Value, json};

use super::Tool;

impl Tool {
    /// Describes a success. A failure has no structured content.
    pub fn output_schema(self) -> Value {
        let (flag, text) = (|| json!({"type": "boolean"}), || json!({"type": "string"}));
        let list = |items: Value| json!({"type": "array", "items": items});
        let appointment = || {
            let optional =
                ["id", "startAt", "endAt", "when", "professional", "unit", "slotId", "specialtyId", "patientFirstName"];
            texts(&["status"], &optional)
        };
        let mut fields = match self {
            Self::Agendar | Self::Cancelar | Self::Remarcar => {
                vec![
                    ("duplicate", flag()),
                    ("mappingPending", flag()),
                    ("appointment", appointment()),
                    ("message", text()),
                ]
            }
            Self::ConsultarHorarios => {
                let slot =
                    texts(&["startAt", "when"], &["endAt", "slotId", "specialtyId", "planId", "professional", "unit"]);
                vec![("slots", list(slot)), ("hasMore", flag()), ("message", text())]
            }
            Self::ConsultarCatalogo => {
                vec![("items", list(texts(&["name"], &["specialty", "exam", "planId"]))), ("hasMore", flag())]
            }
            Self::ConsultarAgendamentos => vec![("appointments", list(appointment())), ("message", text())],
        };
        fields.push(("success", flag()));
        let required: Vec<_> = fields.iter().map(|(name, _)| *name).collect();
        json!({"type": "object", "properties": Value::from_iter(fields), "required": required})
    }
}

fn texts(required: &[&str], optional: &[&str]) -> Value {
    let properties = required.iter().chain(optional).map(|name| (*name, json!({"type": "string"})));
    json!({"type": "object", "properties": Value::from_iter(properties), "required": required})
}
