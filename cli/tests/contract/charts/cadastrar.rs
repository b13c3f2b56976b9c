//! What a registration sends, and how much its refusals may tell.

use agenda_simulators::klingo::NEWCOMER;

use super::*;

const NEW_PATIENTS: Settings = &[("KLINGO_NEW_PATIENTS", "on"), ("FEEGOW_NEW_PATIENTS", "on")];

async fn register<C: Clinic + Default>(rig: &Rig<C>, sender: Headers<'_>, changes: Value) -> Answer {
    let usual = with(facts_of(&NEWCOMER), json!({"patientSex": "F", "patientDocument": NEWCOMER.cpf}));
    rig.call_with(sender, "cadastrar", with(usual, changes)).await
}

on!(a_title_is_neither_counted_nor_sent: on_klingo Klingo, on_feegow Feegow);
async fn a_title_is_neither_counted_nor_sent<C: Clinic + Default>() {
    let rig = Rig::<C>::start(NEW_PATIENTS).await;
    register(&rig, &[], json!({"patientName": "Dona Lívia"})).await.invalid(&["patientName"]);
    register(&rig, &[], json!({"patientName": "Sra. Lívia Prates"})).await.success();
    assert!(rig.last_body("register").to_string().contains(":\"Lívia Prates\""));
}

on!(calls_with_no_sender_share_twenty_known_cpfs_a_day: on_klingo Klingo, on_feegow Feegow);
async fn calls_with_no_sender_share_twenty_known_cpfs_a_day<C: Clinic + Default>() {
    let rig = Rig::<C>::start(NEW_PATIENTS).await;
    let known = |number| json!({"patientPhone": format!("319777700{number:02}"), "patientDocument": MARINA.cpf});
    for number in 0..20 {
        register(&rig, &[], known(number)).await.refused("PATIENT_EXISTS");
    }
    register(&rig, &[], known(20)).await.refused("LIMIT_REACHED");
    register(&rig, &[], json!({})).await.refused("LIMIT_REACHED");
    assert_eq!(register(&rig, &[by_phone("5531943210055")], json!({})).await.success()["duplicate"], false);
}

on!(web_sessions_cannot_try_birth_dates_without_end: on_klingo Klingo, on_feegow Feegow);
async fn web_sessions_cannot_try_birth_dates_without_end<C: Clinic + Default>() {
    let rig = Rig::<C>::start(NEW_PATIENTS).await;
    let hers = with(facts_of(&MARINA), json!({"patientDocument": OTAVIO.cpf}));
    for number in 1..=10 {
        let guess = with(hers.clone(), json!({"patientBirthDate": format!("1986-01-{number:02}")}));
        assert_eq!(register(&rig, &[by_id(&format!("web:{number}"))], guess).await.0["success"], false);
    }
    register(&rig, &[by_id("web:outra")], hers).await.refused("LIMIT_REACHED");
}
