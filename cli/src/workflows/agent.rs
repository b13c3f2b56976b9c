//! The agent, with a chat to try it in and an entry for channels.

use serde_json::{Value, json};

use super::{
    Clinic,
    canvas::{Canvas, Node},
};

pub(super) const TITLE: &str = "Agente";
pub(super) const INPUTS: &[(&str, &str)] = &[("telefone", "string"), ("mensagem", "string")];

const SETUP: &str = "\
1. **Modelo**: choose a credential, or swap in another chat model.
2. **Agenda**: check the endpoint, and create a *Multiple Headers Auth* credential:
   - `Authorization`: `Bearer ` and the MCP token
   - `X-Patient-Phone`, as an expression: `{{ $('Remetente').first().json.telefone }}`
   - `X-Sender-Id`, as an expression: `{{ $('Remetente').first().json.remetente }}`
3. **Remetente**: at a real clinic, make the test phone your own. The editor's chat books under it.
4. Publish.

**Chat** is for trying the agent. The WhatsApp workflow, or any other channel, calls **Canal**.";

pub(super) fn workflow(clinic: &Clinic, prompt: &str) -> Value {
    let constants = [
        ("TELEFONE_DE_TESTE", "5511976540011", "Paciente da demonstração. Em clínica real, ponha o seu."),
        ("FUSO", clinic.zone, "O da clínica."),
    ];
    let agent = json!({
        "promptType": "define",
        "text": "={{ $('Remetente').first().json.mensagem }}",
        "options": {"systemMessage": format!("={prompt}")},
    });
    let model = json!({"model": {"__rl": true, "mode": "list", "value": "gpt-5-mini"}, "options": {}});
    let memory = json!({
        "sessionIdType": "customKey",
        "sessionKey": "={{ $workflow.id }}:{{ $('Remetente').first().json.remetente }}",
        "contextWindowLength": 20,
    });
    let tools = json!({
        "endpointUrl": format!("{}/mcp", clinic.address),
        "serverTransport": "httpStreamable",
        "authentication": "multipleHeadersAuth",
        "options": {},
    });

    let mut canvas = Canvas::new(clinic, TITLE, SETUP);
    canvas.add("Chat", (0, 0), Node::ai("chatTrigger", 1.4, json!({"public": false, "options": {}})).with_webhook());
    canvas.add("Canal", (0, 1), Node::entry(INPUTS));
    canvas.add("Remetente", (1, 0), Node::code(&constants, include_str!("code/sender.js")));
    canvas.add("Agente", (2, 0), Node::ai("agent", 3.1, agent));
    canvas.add("Modelo", (2, 1), Node::ai("lmChatOpenAi", 1.3, model));
    canvas.add("Memória", (3, 1), Node::ai("memoryBufferWindow", 1.3, memory));
    canvas.add("Agenda", (4, 1), Node::ai("mcpClientTool", 1.4, tools));
    canvas.chain(&["Chat", "Remetente", "Agente"]);
    canvas.chain(&["Canal", "Remetente"]);
    for (part, kind) in [("Modelo", "ai_languageModel"), ("Memória", "ai_memory"), ("Agenda", "ai_tool")] {
        canvas.connect(part, kind, 0, "Agente");
    }
    canvas.finish()
}
