//! The tour of the Google Calendar clinic: the turns that a conversation takes besides a plain booking.

use agenda_simulators::{
    Fault, Google,
    google::Event,
    klingo::{MARINA, OTAVIO, Patient, RENATA},
    time_zone,
};
use anyhow::{Context, Result, ensure};
use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use super::{
    chat::{Chat, merged, naming},
    display::{items, print_note, print_step, text},
    served::Served,
};

const HOUR: SignedDuration = SignedDuration::from_hours(1);

pub(super) async fn google(clinic: &Served<Google>) -> Result<()> {
    println!("Google Calendar (simulated): a physiotherapist, and what else patients say");
    let client = clinic.connect().await?;
    let chat = |with: &Patient, name: &str| Chat::new(&client, with, json!({"patient": {"name": name}}));
    let marina = chat(&MARINA, "Marina Simulada Tavares");
    let appointment = book_and_change_the_service(&marina).await?;
    meet_an_absence(clinic, &marina, &appointment).await?;
    run_late(clinic, &chat(&OTAVIO, "Otávio Simulado Braga")).await?;
    ask_whether_it_worked(clinic, &chat(&RENATA, "Renata Simulada Queiroz")).await?;

    let mut inbox = clinic.ask_as_staff("inbox").await?;
    let senders = [&MARINA, &OTAVIO, &RENATA].map(|patient| json!(super::chat::sender(patient)));
    inbox["items"] = items(&inbox["items"]).iter().filter(|item| senders.contains(&item["phone"])).cloned().collect();
    print_step("What reception was told", "GET /inbox", &inbox);
    let is_listed = |kind: &&str| items(&inbox["items"]).iter().any(|item| item["kind"] == *kind);
    ensure!(["clash", "handover", "unsettled"].iter().all(is_listed), "the inbox lacks an item: {inbox}");
    println!();
    Ok(())
}

async fn book_and_change_the_service(marina: &Chat<'_>) -> Result<Value> {
    marina
        .step("Marina asks where it is", "consultar_catalogo", json!({"kind": "informacoes", "query": "endereço"}))
        .await?;
    let slots: [Value; 4] = marina.free_times(json!({"service": "primeira consulta", "perDay": 2})).await?;
    print_step("Two times for each day", "consultar_horarios", &json!({"slots": slots}));
    let with_notes = merged(&marina.booking(&slots[0]), &json!({"notes": "Dor no joelho ao correr."}));
    let booked = marina.step("Book, with her reason", "agendar", with_notes).await?;
    ensure!(booked["notesSaved"] == true, "the notes were not saved: {booked}");

    // Her own appointment is no obstacle, so the longer service can begin at the same time.
    let longer = merged(&naming(&booked["appointment"]), &json!({"service": "sessão"}));
    let [slot] = marina.free_times(longer.clone()).await?;
    let mut moved = marina.step("Change it to a session", "remarcar", merged(&slot, &longer)).await?;
    ensure!(moved["appointment"]["service"] == "Fisioterapia", "the service did not change: {moved}");
    Ok(moved["appointment"].take())
}

async fn meet_an_absence(clinic: &Served<Google>, marina: &Chat<'_>, appointment: &Value) -> Result<()> {
    let start: Timestamp = text(appointment, "startAt").parse()?;
    clinic.simulator.clinic().add(Event::between(start, start + HOUR * 4).titled("Bloqueio"));
    print_note("The physiotherapist is ill, and blocks that morning in her calendar.");
    let list = clinic.ask_as_staff(&format!("reminders?date={}", time_zone().to_datetime(start).date())).await?;
    print_step("Whom to warn that day", "GET /reminders", &list);
    ensure!(items(&list["clashes"]).len() == 1, "the day's list shows no clash: {list}");
    marina.refused("Marina says she will come", "confirmar", naming(appointment), "CLINIC_CLOSED").await.map(drop)
}

async fn run_late(clinic: &Served<Google>, otavio: &Chat<'_>) -> Result<()> {
    let this_hour = Timestamp::from_second(Timestamp::now().as_second() / 3600 * 3600)?;
    let typed_by_staff = Event::between(this_hour, this_hour + HOUR).titled("Otávio Simulado Braga");
    clinic.simulator.clinic().add(typed_by_staff.described(&format!("Telefone: {}", OTAVIO.phone)));
    let listed = otavio.step("Otávio is running late", "consultar_agendamentos", json!({})).await?;
    ensure!(listed["underway"].is_array(), "nothing is under way: {listed}");
    let late = json!({"reason": "atraso", "summary": "Está no trânsito e chega em 15 minutos.", "patientName": "Otávio Simulado Braga"});
    otavio.step("Tell reception", "encaminhar", late).await.map(drop)
}

async fn ask_whether_it_worked(clinic: &Served<Google>, renata: &Chat<'_>) -> Result<()> {
    let [slot] = renata.free_times(json!({"service": "avaliação"})).await?;
    clinic.simulator.fail("insert", Fault::reply(504, "").times(1));
    let error = renata.refused("Renata books; no answer", "agendar", renata.booking(&slot), "GOOGLE_API_ERROR").await?;
    let listed = renata.step("She asks if it worked", "consultar_agendamentos", json!({})).await?;
    let unsettled = items(&listed["unsettled"]).first().with_context(|| format!("nothing is unsettled: {listed}"))?;
    ensure!(unsettled["reference"] == error["reference"], "another booking is unsettled: {listed}");
    Ok(())
}
