//! The channel for the Evolution API: its webhook, the agent, and the one step that sends.

use serde_json::{Value, json};

use super::{
    Clinic, agent,
    canvas::{Canvas, Node},
    marks,
};

pub(super) const TITLE: &str = "WhatsApp";
/// The last two are for Meta's Cloud API, where only a template can start a chat.
pub(super) const INPUTS: &[(&str, &str)] =
    &[("telefone", "string"), ("mensagem", "string"), ("modelo", "string"), ("parametros", "array")];

const DAYS_KEPT: u32 = 7;

const SETUP: &str = "\
1. **Evolution**: set the address, which ends in the instance's name. Create a *Header Auth* credential with the name \
`apikey` and the instance's token.
2. **Webhook**: create another *Header Auth* credential, with the name `X-Webhook-Secret` and a long random value. \
Whoever has it can write as any patient.
3. **Agente**: if you imported in the editor, choose the clinic's agent in the list.
4. Publish. In Evolution, give the instance's webhook the production URL, that header and the event `MESSAGES_UPSERT`.

Reminders and reception's notices come in at **Enviar**.";

pub(super) fn workflow(clinic: &Clinic) -> Value {
    // It answers at once, since Evolution repeats a delivery that takes long.
    let webhook = json!({
        "httpMethod": "POST",
        "path": format!("whatsapp-{}", clinic.id),
        "authentication": "headerAuth",
        "responseMode": "onReceived",
        "options": {},
    });
    let send = json!({
        "method": "POST",
        "url": format!("http://evolution:8080/message/sendText/{}", clinic.id),
        "authentication": "genericCredentialType",
        "genericAuthType": "httpHeaderAuth",
        "sendBody": true,
        "bodyParameters": {"parameters": [
            {"name": "number", "value": "={{ $json.telefone }}"},
            {"name": "text", "value": "={{ $json.mensagem }}"},
        ]},
        "options": {"timeout": 20_000},
    });
    let delivery = "={{ $('Mensagem').first().json.id }}";

    let mut canvas = Canvas::new(clinic, TITLE, SETUP);
    canvas.add("Webhook", (0, 0), Node::core("webhook", 2.1, webhook).with_webhook());
    canvas.add("Mensagem", (1, 0), Node::code(&[], include_str!("code/incoming.js")));
    marks::add_table(&mut canvas, (2, 0), DAYS_KEPT);
    canvas.add("Marcar", (3, 0), marks::mark(delivery));
    canvas.add("Entregas", (4, 0), marks::marks_of(delivery));
    canvas.add("Só a primeira", (5, 0), Node::code(&[], include_str!("code/first_delivery.js")));
    canvas.add("Tem texto?", (6, 0), Node::condition("={{ $json.mensagem !== '' }}"));
    canvas.add("Agente", (7, -1), Node::call(clinic, agent::TITLE, agent::INPUTS).surviving_errors());
    canvas.add("Resposta", (8, 0), Node::code(&[], include_str!("code/reply.js")));
    canvas.add("Enviar", (8, 1), Node::entry(INPUTS));
    canvas.add("Evolution", (9, 0), Node::core("httpRequest", 4.2, send));
    canvas.add("Conferir", (10, 0), Node::code(&[], include_str!("code/sent.js")));
    canvas.chain(&["Webhook", "Mensagem", marks::TABLE, "Marcar", "Entregas", "Só a primeira", "Tem texto?"]);
    canvas.chain(&["Tem texto?", "Agente", "Resposta", "Evolution", "Conferir"]);
    canvas.branch("Tem texto?", "Resposta");
    canvas.chain(&["Enviar", "Evolution"]);
    canvas.finish()
}
