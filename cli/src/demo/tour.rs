//! What an agent would do at each clinic. The invented people have the same names and phones at all of them.

use agenda_simulators::{
    Clinic, Clinicall, Fault, Feegow, Klingo, Simulator, Zpro,
    klingo::{MARINA, NEWCOMER, OTAVIO, Patient, RENATA},
};
use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::{
    chat::{Chat, merged, naming},
    display::{items, print_step, text},
    served::Served,
};

pub(super) async fn zpro(clinic: &Served<Zpro>) -> Result<()> {
    println!("Z-PRO (simulated): a dental practice with a profile");
    let client = clinic.connect().await?;
    let chat = |with: &Patient, name: &str| Chat::new(&client, with, json!({"patient": {"name": name}}));
    let marina = chat(&MARINA, "Marina Simulada Tavares");
    marina.step("Marina asks what it offers", "consultar_catalogo", json!({"kind": "servicos"})).await?;
    let [first, second, third] = search(&marina, json!({"service": "avaliação", "professional": "Cecília"})).await?;
    book_twice(&marina, &first).await?;
    let appointment = change_mind(&marina, &second).await?;

    lose_the_next_reply(&clinic.simulator, "create");
    let one_more = merged(&marina.booking(&third), &json!({"additional": true}));
    let recovered = marina.step("One more; reply is lost", "agendar", one_more).await?;
    marina.step("Cancel that one", "cancelar", naming(&recovered["appointment"])).await?;

    for (title, other, wanted) in [
        ("Otávio books a root canal", chat(&OTAVIO, "Otávio Simulado Braga"), json!({"service": "canal"})),
        (
            "Renata books a cleaning",
            chat(&RENATA, "Renata Simulada Queiroz"),
            json!({"service": "limpeza", "professional": "Iara"}),
        ),
    ] {
        let [slot] = other.free_times(wanted).await?;
        other.step(title, "agendar", other.booking(&slot)).await?;
    }
    remind(clinic, &marina, &appointment).await?;
    report_standing(clinic.simulator.clinic().standing().count(), 3)
}

pub(super) async fn klingo(clinic: &Served<Klingo>) -> Result<()> {
    println!("Klingo (simulated): a medical clinic that takes new patients");
    let client = clinic.connect().await?;
    let marina = Chat::new(&client, &MARINA, json!({"patientName": MARINA.name}));
    let [first, second] = search(&marina, json!({"specialty": "cardiologista", "planId": "particular"})).await?;
    let price = json!({"kind": "preco", "specialtyId": first["specialtyId"]});
    marina.step("Marina asks the price", "consultar_catalogo", price).await?;
    book_twice(&marina, &first).await?;
    let appointment = change_mind(&marina, &second).await?;

    let person = json!({"patientName": NEWCOMER.name, "patientBirthDate": NEWCOMER.birth_date});
    let registration = merged(&person, &json!({"patientSex": "F", "patientDocument": NEWCOMER.cpf}));
    let livia = Chat::new(&client, &NEWCOMER, person);
    let [slot] = livia.free_times(json!({"specialty": "dermatologia"})).await?;
    livia.refused("Lívia has never been here", "agendar", livia.booking(&slot), "PATIENT_NOT_FOUND").await?;
    livia.step("Register her", "cadastrar", registration).await?;
    lose_the_next_reply(&clinic.simulator, "book");
    livia.step("Book her; reply is lost", "agendar", livia.booking(&slot)).await?;

    remind(clinic, &marina, &appointment).await?;
    report_standing(clinic.simulator.clinic().standing().count(), 2)
}

pub(super) async fn clinicall(clinic: &Served<Clinicall>) -> Result<()> {
    println!("ClinicAll (simulated, experimental): booking only");
    let client = clinic.connect().await?;
    let marina = Chat::new(&client, &MARINA, json!({"patientName": MARINA.name}));
    let [first, second] = search(&marina, json!({"specialty": "clínica médica", "weekdays": "seg a sex"})).await?;
    book_twice(&marina, &first).await?;

    let otavio = Chat::new(&client, &OTAVIO, json!({"patientName": OTAVIO.name}));
    otavio.refused("Otávio asks for that time", "agendar", otavio.booking(&first), "SLOT_TAKEN").await?;
    lose_the_next_reply(&clinic.simulator, "book");
    otavio.step("The next; reply is lost", "agendar", otavio.booking(&second)).await?;
    report_standing(clinic.simulator.clinic().standing().count(), 2)
}

pub(super) async fn feegow(clinic: &Served<Feegow>) -> Result<()> {
    println!("Feegow (simulated, experimental): a medical clinic");
    let client = clinic.connect().await?;
    let marina = Chat::new(&client, &MARINA, json!({"patientName": MARINA.name}));
    let [first, second] = search(&marina, json!({"specialty": "cardiologia", "perDay": 1})).await?;
    lose_the_next_reply(&clinic.simulator, "book");
    marina.step("Book; reply is lost", "agendar", marina.booking(&first)).await?;
    change_mind(&marina, &second).await?;
    let standing = clinic.simulator.clinic().standing().count();
    ensure!(standing == 1, "the clinic's agenda holds {standing} appointments for one patient");
    println!("  The clinic's own agenda holds one appointment for her.\n");
    Ok(())
}

async fn search<const N: usize>(chat: &Chat<'_>, wanted: Value) -> Result<[Value; N]> {
    let slots = chat.free_times(wanted).await?;
    print_step("Find free times", "consultar_horarios", &json!({"slots": slots[..]}));
    Ok(slots)
}

async fn book_twice(chat: &Chat<'_>, slot: &Value) -> Result<()> {
    let booked = chat.step("Book Marina at the first", "agendar", chat.booking(slot)).await?;
    let again = chat.step("Book it again", "agendar", chat.booking(slot)).await?;
    ensure!(again["duplicate"] == true && again["appointment"] == booked["appointment"], "the repeat booked again");
    Ok(())
}

/// Returns the appointment at its new time.
async fn change_mind(chat: &Chat<'_>, slot: &Value) -> Result<Value> {
    let refusal = chat.refused("She asks for the second", "agendar", chat.booking(slot), "ALREADY_BOOKED").await?;
    let mut moved = chat.step("Move it there", "remarcar", merged(slot, &naming(&refusal["appointments"][0]))).await?;
    ensure!(moved["appointment"]["startAt"] == slot["startAt"], "it moved to another time: {moved}");
    Ok(moved["appointment"].take())
}

/// The workflow reads the day's list, and the patient's answer reaches an agent that knows nothing of the reminder.
async fn remind(clinic: &Served<impl Clinic>, chat: &Chat<'_>, appointment: &Value) -> Result<()> {
    let (date, _) = text(appointment, "startAt").split_once('T').context("the appointment has no start")?;
    let list = clinic.ask_as_staff(&format!("reminders?date={date}")).await?;
    print_step("Whom to remind that day", "GET /reminders", &list);
    let is_theirs = |entry: &Value| entry["appointmentId"] == appointment["id"] && entry["phone"] == chat.sender;
    ensure!(items(&list["reminders"]).iter().any(is_theirs), "the day's list lacks the appointment: {list}");

    let listed = chat.step("Marina answers \"sim\"", "consultar_agendamentos", json!({})).await?;
    let is_the_only_one = matches!(items(&listed["appointments"]), [only] if only["id"] == appointment["id"]);
    ensure!(is_the_only_one, "expected the moved appointment alone: {listed}");
    chat.step("Confirm it", "confirmar", naming(appointment)).await?;
    Ok(())
}

/// The clinic's system does the work of `route`, and the connection breaks before it answers.
fn lose_the_next_reply(simulator: &Simulator<impl Clinic>, route: &str) {
    simulator.fail(route, Fault::drop_connection().committed().times(1));
}

fn report_standing(count: usize, patients: usize) -> Result<()> {
    ensure!(count == patients, "the clinic's agenda holds {count} appointments for {patients} patients");
    println!("  The clinic's own agenda holds one appointment for each of the {patients} patients.\n");
    Ok(())
}
