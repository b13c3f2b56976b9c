//! The day's list on Klingo.

use agenda_simulators::klingo::{Account, NEWCOMER, Sex, Slot};
use jiff::ToSpan;

use crate::{reminders::*, support::*};

fn booking(changes: Value) -> Value {
    let usual = json!({
        "id_marcacao": 7, "nome": MARINA.name, "celular": MARINA.phone, "data": listed_day(), "hora": "08:00", "status": "A",
    });
    with(usual, changes)
}

#[tokio::test]
async fn the_list_is_in_order_and_holds_no_cpf_surname_or_procedure() {
    let rig = klingo(&ON).await;
    let ids = {
        let clinic = &mut *rig.provider.clinic();
        let newcomer = Account::PreRegistration(clinic.pre_register(NEWCOMER, Sex::F));
        let ids = [
            clinic.add_for(newcomer, slot_at("15:00")),
            clinic.add(OTAVIO.id, Slot { doctor_id: 331, ..slot_at("13:00") }),
            clinic.add(VERA.id, slot_at("08:00")),
        ];
        clinic.confirm(ids[2]);
        let cancelled = clinic.add(MARINA.id, slot_at("08:30"));
        clinic.cancel(cancelled);
        clinic.block(slot_at("11:30"));
        ids
    };
    let listed = list(&rig.server).await;
    let reminders = &listed["reminders"];
    assert_eq!(each(reminders, "appointmentId"), [ids[2], ids[1], ids[0]].map(|id| id.to_string()));
    assert_eq!(each(reminders, "phone"), [VERA, OTAVIO, NEWCOMER].map(|patient| format!("55{}", patient.phone)));
    assert_eq!((&reminders[0]["confirmed"], &listed["withoutPhone"]), (&json!(true), &json!(0)));
    let start = on_listed_day("13:00");
    let entry = json!({
        "key": format!("{}@{start}", ids[1]), "appointmentId": ids[1].to_string(), "startAt": start,
        "when": reminders[1]["when"], "phone": "5521965430022", "patientFirstName": "OTÁVIO", "confirmed": false,
        "professional": "IVO INVENTADO MOURA", "unit": "UNIDADE SIMULADA", "instructions": "Venha sem maquiagem.",
    });
    assert_eq!(reminders[1], entry);
    assert_holds_none(&listed.to_string(), &[&VERA.cpf, &NEWCOMER.cpf, "fontes", "prates", "consulta"]);

    let [asked] = &rig.provider.requests()[..] else { panic!("{:?}", rig.routes()) };
    assert!(asked.query.is_empty() && asked.body.is_null() && !asked.headers.contains_key("authorization"));
}

#[tokio::test]
async fn each_form_of_an_entry_is_read() {
    let rig = klingo(&ON).await;
    let landline = "(11) 3222-4455";
    let entries = [
        booking(json!({"id_marcacao": "1", "hora": "07:00:00", "telefone": landline, "status": "Agendado"})),
        booking(json!({"id_marcacao": 2, "celular": "", "telefone": landline, "status_confirmacao": "CONFIRMADO"})),
        booking(
            json!({"id_marcacao": 3, "celular": "0", "telefone": landline, "status_confirmacao": "Não Confirmado"}),
        ),
        booking(json!({"id_marcacao": 4, "celular": 11976540011_u64, "status_confirmacao": "Não Atendeu"})),
        booking(json!({"id_marcacao": 4})),
        booking(json!({"id_marcacao": 5, "celular": "976540011"})),
        booking(json!({"id_marcacao": 6, "celular": null})),
        booking(json!({"status": "Cancelado"})),
        booking(json!({"status": "B", "id_marcacao": null, "hora": null})),
        booking(json!({"data": listed_day() + 1.day()})),
    ];
    rig.provider.fail("day_list", Fault::reply(200, entries.to_vec()));
    let listed = list(&rig.server).await;
    let reminders = listed["reminders"].as_array().unwrap();
    assert_eq!(each(&listed["reminders"], "phone"), ["5511976540011", "551132224455", "551132224455", "5511976540011"]);
    assert_eq!(Vec::from_iter(reminders.iter().map(|entry| entry["confirmed"] == true)), [false, true, false, false]);
    assert_eq!(listed["withoutPhone"], 2);
}

#[tokio::test]
async fn an_unreadable_list_is_never_an_empty_one() {
    let rig = klingo(&ON).await;
    let with_one_odd = |changes| Fault::reply(200, vec![booking(json!({"id_marcacao": 1})), booking(changes)]);
    for fault in [
        Fault::reply(500, booking(json!({}))),
        Fault::reply(200, json!({})),
        Fault::reply(200, json!({"lista": [booking(json!({}))]})),
        Fault::reply(200, "null"),
        Fault::reply(200, ""),
        Fault::reply(200, json!([{}])),
        with_one_odd(json!({"id_marcacao": null})),
        with_one_odd(json!({"hora": "cedo"})),
        with_one_odd(json!({"data": "0000-00-00"})),
    ] {
        rig.provider.fail("day_list", fault);
        assert_list_fails(&rig.server, 502, "KLINGO_API_ERROR").await;
    }
    rig.provider.heal();
    rig.provider.clinic().has_confirmation = false;
    assert_list_fails(&rig.server, 502, "NOT_SUPPORTED").await;
}
