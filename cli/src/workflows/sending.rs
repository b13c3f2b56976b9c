//! Sends messages through the WhatsApp workflow, each once. What fails stays unmarked, so the next run sends it.

use serde_json::json;

use super::{
    Clinic,
    canvas::{Canvas, Node},
    marks, whatsapp,
};

/// Adds the nodes that follow `source`, whose items have a `key` and the WhatsApp workflow's inputs.
pub(super) fn add(canvas: &mut Canvas, clinic: &Clinic, source: &str, column: i32, most_in_a_run: Option<u32>) {
    const UNSENT: &str = "Ainda não enviadas";
    const LOOP: &str = "Uma por vez";

    canvas.add(UNSENT, (column, 0), marks::unmarked("={{ $json.key }}"));
    // A node takes all its items before the next starts, so without the loop a crash would lose every mark.
    canvas.add(LOOP, (column + 1, 0), Node::core("splitInBatches", 3.0, json!({"batchSize": 1, "options": {}})));
    canvas.add("Falhas", (column + 2, 0), Node::code(&[], include_str!("code/failures.js")));
    canvas.add("Enviar", (column + 2, 1), Node::call(clinic, whatsapp::TITLE, whatsapp::INPUTS).surviving_errors());
    canvas.add("Saiu?", (column + 3, 1), Node::condition("={{ !$json.error }}"));
    canvas.add("Marcar", (column + 4, 1), marks::mark(&format!("={{{{ $('{LOOP}').item.json.key }}}}")));

    if let Some(most) = most_in_a_run {
        canvas.add("As primeiras", (column, 1), Node::core("limit", 1.0, json!({"maxItems": most})));
        canvas.chain(&[source, UNSENT, "As primeiras", LOOP, "Falhas"]);
    } else {
        canvas.chain(&[source, UNSENT, LOOP, "Falhas"]);
    }
    canvas.branch(LOOP, "Enviar");
    canvas.chain(&["Enviar", "Saiu?", "Marcar", LOOP]);
    canvas.branch("Saiu?", LOOP);
}
