//! Pendências: the open items, and closing one.

use agenda_domain::{
    Call,
    ledger::{Action, ResolveError},
    values::{Zone, is_digits, parse_integer},
};
use agenda_reception::{CloseError, Item, Kind, OpenItems, Reason};
use http::StatusCode;
use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use super::{
    render::{Page, View},
    words,
};
use crate::{
    Staff,
    api::{log_failure, resolution},
    request::Fields,
};

const REFRESH_SECONDS: u32 = 30;
const ITEMS_A_PAGE: usize = 50;

impl Staff {
    pub(super) async fn inbox_page(&self, query: &Fields, call: &Call) -> Page {
        let (zone, now) = (&self.settings.zone, call.now());
        let is_paused = query.get("pausa").is_some();
        let refresh = |number| (!is_paused).then(|| (REFRESH_SECONDS, format!("recepcao?pagina={number}")));
        let OpenItems { items, unreadable } = match self.reception.open_items(call).await {
            Ok(open) => open,
            Err(error) => {
                log_failure(&error);
                let page = Page::new(View::Inbox, "(!) Pendências", json!({"has_failed": true}));
                return Page { refresh: refresh(1), status: StatusCode::SERVICE_UNAVAILABLE, ..page };
            }
        };
        let pages = items.len().div_ceil(ITEMS_A_PAGE).max(1);
        let number = query.get("pagina").and_then(|number| number.parse().ok()).unwrap_or(1).clamp(1, pages);
        let shown = items.iter().skip((number - 1) * ITEMS_A_PAGE).take(ITEMS_A_PAGE);
        let content = json!({
            "count": items.len(),
            "cards": Vec::from_iter(shown.map(|item| card(item, zone, now))),
            "unreadable": unreadable,
            "notice": query.get("aviso"),
            "until": query.get("ate").and_then(|at| Some(words::clock(Timestamp::from_second(at.parse().ok()?).ok()?, zone))),
            "number": number,
            "pages": pages,
            "is_paused": is_paused,
            "read_at": words::clock(now, zone),
        });
        let title = if items.is_empty() { "Pendências".to_owned() } else { format!("({}) Pendências", items.len()) };
        Page { refresh: refresh(number), ..Page::new(View::Inbox, title, content) }
    }

    /// Returns the query of the page that says how it went.
    pub(super) async fn close_item(&self, form: &Fields, call: &Call) -> String {
        let (id, key) = (form.get("id").unwrap_or_default(), form.get("key"));
        let patient_id = form.get("patientId").and_then(|id| parse_integer(id).ok());
        let booked = form.get("booked").and_then(|booked| booked.parse().ok());
        let closed = match self.reception.close(id, key, booked.map(|it| resolution(it, patient_id)), call).await {
            // The ledger needs no answer any more, and she has no other button.
            Err(CloseError::Unresolved(ResolveError::NotPending)) => {
                self.reception.close(id, key, None, call).await.map(|()| "resolvida")
            }
            closed => closed.map(|()| "concluida"),
        };
        let notice = match closed {
            Ok(notice) => notice.to_owned(),
            Err(CloseError::Unknown) => "sumiu".to_owned(),
            Err(CloseError::Stale) => "mudou".to_owned(),
            Err(CloseError::Unresolved(ResolveError::NoPatientId)) => "codigo".to_owned(),
            // The page shows no seconds, so the next whole minute.
            Err(CloseError::Unresolved(ResolveError::NotSettled(until))) => {
                format!("cedo&ate={}", (until + SignedDuration::from_mins(1)).as_second())
            }
            Err(error) => {
                log_failure(&error);
                "falhou".to_owned()
            }
        };
        let number = form.get("pagina").and_then(|number| number.parse().ok()).unwrap_or(1_usize);
        format!("?pagina={number}&aviso={notice}{}", if form.get("pausa").is_some() { "&pausa=1" } else { "" })
    }
}

fn card(item: &Item, zone: &Zone, now: Timestamp) -> Value {
    let (tone, label) = label(&item.kind);
    // The server's own notes end with what to do.
    let (notes, to_do) = match (&item.kind, item.notes.split_last()) {
        (Kind::Handover(reason), _) => (&item.notes[..], what_to_do(*reason)),
        (_, Some((to_do, happened))) => (happened, to_do.as_str()),
        (_, None) => (&[][..], ""),
    };
    let contact = &item.contact;
    let nobody = if item.kind == Kind::Provider { "Toda a clínica" } else { "Nome não informado" };
    let visit = item.appointment.as_ref().map(|visit| {
        // An id with letters is one that the calendar does not show to staff.
        let id = visit.id.as_ref().filter(|id| is_digits(id)).map(|id| format!("nº\u{a0}{id}"));
        let parts = [visit.start.map(|start| zone.spoken(start)), visit.professional.clone(), id];
        Vec::from_iter(parts.into_iter().flatten()).join(", ")
    });
    let action = if let Kind::Unsettled { action, .. } = item.kind { Some(action) } else { None };
    json!({
        "id": item.id,
        "key": item.key,
        "tone": tone,
        "label": label,
        "who": contact.name.as_deref().unwrap_or(nobody),
        "phone": contact.phone.as_deref().map(words::phone),
        "is_unverified": !contact.phone_verified,
        "sender_id": contact.sender_id,
        "ago": words::ago(now.duration_since(item.created_at)),
        "since": zone.spoken(item.created_at),
        "is_quoted": matches!(item.kind, Kind::Handover(_)),
        "notes": notes,
        "to_do": to_do,
        "visit": visit,
        "answers": action.map(answers),
        "needs_patient_id": action == Some(Action::Register),
    })
}

/// The class that colours it, and what it is about.
fn label(kind: &Kind) -> (&'static str, &'static str) {
    match kind {
        Kind::Handover(Reason::Urgencia) => ("alarm", "Urgência"),
        Kind::Handover(Reason::Atendente) => ("calm", "Quer falar com alguém"),
        Kind::Handover(Reason::Agendamento) => ("calm", "Ajuda com agendamento"),
        Kind::Handover(Reason::Atraso) => ("calm", "Vai se atrasar"),
        Kind::Handover(Reason::Espera) => ("plain", "Espera uma vaga"),
        Kind::Handover(Reason::Outro) => ("calm", "Outro assunto"),
        Kind::Unsettled { action: Action::Register, .. } => ("warn", "Conferir o cadastro"),
        Kind::Unsettled { .. } => ("warn", "Conferir na agenda"),
        Kind::LateChange => ("plain", "Horário liberado"),
        Kind::CheckPlan => ("warn", "Conferir o convênio"),
        Kind::Clash => ("warn", "Precisa remarcar"),
        Kind::Provider => ("alarm", "Assistente sem acesso"),
    }
}

fn what_to_do(reason: Reason) -> &'static str {
    match reason {
        Reason::Urgencia => "Fale com o paciente agora. Em caso de emergência, ele deve ligar 192.",
        Reason::Atendente | Reason::Outro => "Responda ao paciente.",
        Reason::Agendamento => "Resolva o agendamento com o paciente.",
        Reason::Atraso => "Avise o profissional e diga ao paciente se ele ainda será atendido.",
        Reason::Espera => "Chame o paciente quando abrir um horário.",
    }
}

/// The buttons for a write that landed, and for one that did not.
fn answers(action: Action) -> [&'static str; 2] {
    match action {
        Action::Book | Action::Hold => ["Está na agenda", "Não está na agenda"],
        Action::Cancel => ["Foi cancelado", "Não foi cancelado"],
        Action::Move => ["Foi remarcado", "Não foi remarcado"],
        Action::Confirm => ["Foi confirmada", "Não foi confirmada"],
        Action::Register => ["Foi cadastrado", "Não foi cadastrado"],
    }
}
