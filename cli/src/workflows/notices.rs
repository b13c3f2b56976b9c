//! Tells reception, on WhatsApp, of each item of the inbox that is new or has changed.

use serde_json::{Value, json};

use super::{
    Clinic,
    canvas::{Canvas, Node},
    marks, sending,
};

/// An item that does not change is deleted after 60 days.
const DAYS_KEPT: u32 = 61;
/// So that a run ends before the next begins. The inbox puts urgent items first.
const MOST_IN_A_RUN: u32 = 10;

const SETUP: &str = "\
1. **Pendências**: check the URL, and create a *Bearer Auth* credential with the staff token. Never give that \
credential to an agent.
2. **Avisos**: set reception's WhatsApp, and the page's address as reception's phones reach it.
3. **Enviar**: if you imported in the editor, choose the clinic's WhatsApp workflow in the list.
4. In the workflow's **Settings**, turn off saving successful runs: there is one each minute.
5. Publish.";

pub(super) fn workflow(clinic: &Clinic) -> Value {
    let page = format!("{}/recepcao", clinic.address);
    let constants = [
        ("RECEPCAO", "", "O WhatsApp da recepção, com 55 e DDD, ou o id de um grupo, que termina em @g.us."),
        ("PAGINA", page.as_str(), "Um endereço que abra no celular da recepção."),
    ];

    let mut canvas = Canvas::new(clinic, "Recepção", SETUP);
    canvas.add("A cada minuto", (0, 0), Node::schedule("* * * * *"));
    marks::add_table(&mut canvas, (1, 0), DAYS_KEPT);
    canvas.add("Pendências", (2, 0), Node::staff_request(&format!("{}/inbox", clinic.address), json!({})));
    canvas.add("Avisos", (3, 0), Node::code(&constants, include_str!("code/notices.js")));
    canvas.chain(&["A cada minuto", marks::TABLE, "Pendências", "Avisos"]);
    sending::add(&mut canvas, clinic, "Avisos", 4, Some(MOST_IN_A_RUN));
    let mut workflow = canvas.finish();
    workflow["settings"]["saveDataSuccessExecution"] = "none".into();
    workflow
}
