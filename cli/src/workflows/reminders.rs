//! Asks each patient to confirm, or to choose another time where the clinic cannot keep theirs.

use serde_json::{Value, json};

use super::{
    Clinic,
    canvas::{Canvas, Node},
    marks, sending,
};

/// As far as `/reminders` goes.
const MOST_DAYS_AHEAD: u32 = 7;
const DAYS_KEPT: u32 = 2 * MOST_DAYS_AHEAD;

const SETUP: &str = "\
1. **Lista do dia**: check the URL, and create a *Bearer Auth* credential with the staff token. Never give that \
credential to an agent: the list holds every patient's phone.
2. **Mensagens**: set the clinic's name.
3. **Enviar**: if you imported in the editor, choose the clinic's WhatsApp workflow in the list.
4. In the workflow's **Settings**, set the time zone (an import in the editor drops it), and an error workflow that tells someone when a run fails.
5. Publish. A run in the editor also writes to patients.";

pub(super) fn workflow(clinic: &Clinic) -> Value {
    let date = format!("={{{{ $now.setZone('{}').plus({{ days: $pageCount + 1 }}).toISODate() }}}}", clinic.zone);
    // Each page is a day, from tomorrow to the next working day.
    let days = json!({"pagination": {"pagination": {
        "parameters": {"parameters": [{"type": "qs", "name": "date", "value": date}]},
        "paginationCompleteWhen": "other",
        "completeExpression": "={{ !$response.body.closed && !(DateTime.fromISO($response.body.date).weekday > 5) }}",
        "limitPagesFetched": true,
        "maxRequests": MOST_DAYS_AHEAD,
    }}});
    let constants = [("CLINICA", "clínica", "Como em \"Aqui é da Clínica Sorriso\".")];

    let mut canvas = Canvas::new(clinic, "Lembretes", SETUP);
    canvas.add("Dias úteis", (0, 0), Node::schedule("0 9,15 * * 1-5"));
    marks::add_table(&mut canvas, (1, 0), DAYS_KEPT);
    canvas.add("Lista do dia", (2, 0), Node::staff_request(&format!("{}/reminders", clinic.address), days));
    canvas.add("Mensagens", (3, 0), Node::code(&constants, include_str!("code/reminders.js")));
    canvas.chain(&["Dias úteis", marks::TABLE, "Lista do dia", "Mensagens"]);
    sending::add(&mut canvas, clinic, "Mensagens", 4, None);
    canvas.finish()
}
