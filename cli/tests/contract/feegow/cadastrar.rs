use agenda_simulators::feegow::NEWCOMER;

use super::*;

const NEW_PATIENTS: (&str, &str) = ("FEEGOW_NEW_PATIENTS", "on");
const NEWCOMERS_PHONE: Headers = &[by_phone("5531943210055")];

async fn register(rig: &Rig<Feegow>, cpf: &str) -> Answer {
    let facts = json!({"patientName": NEWCOMER.name, "patientBirthDate": NEWCOMER.birth_date, "patientSex": "F", "patientDocument": cpf});
    rig.call_with(NEWCOMERS_PHONE, "cadastrar", facts).await
}

#[tokio::test]
async fn a_new_patient_is_registered_once_and_then_booked_by_her_phone() {
    assert!(!feegow(&[]).await.tools.contains_key("cadastrar"));
    let rig = feegow(&[NEW_PATIENTS]).await;
    let slot = free_slot(&rig, 0, "08:30").await;
    assert_says(
        &rig.call_with(NEWCOMERS_PHONE, "agendar", slot.clone()).await.refused("PATIENT_NOT_FOUND"),
        &["cadastrar"],
    );
    for duplicate in [false, true] {
        assert_eq!(register(&rig, &NEWCOMER.cpf).await.success()["duplicate"], duplicate);
    }
    let row = row_of(&rig, &rig.call_with(NEWCOMERS_PHONE, "agendar", slot).await.written());
    let chart = rig.provider.clinic().patients().find(|chart| chart.id == row.patient_id).unwrap().clone();
    assert_eq!((chart, writes(&rig)), (feegow::Patient { id: row.patient_id, ..NEWCOMER }, 2));
}

#[tokio::test]
async fn a_known_cpf_is_not_sent_and_anothers_chart_that_comes_back_is_no_registration() {
    let rig = feegow(&[NEW_PATIENTS]).await;
    let known = register(&rig, &MARINA.cpf).await.refused("PATIENT_EXISTS");
    for fault in unknown_shapes() {
        rig.provider.fail("patient", fault);
        register(&rig, &NEWCOMER.cpf).await.refused("FEEGOW_API_ERROR");
    }
    assert_eq!(writes(&rig), 0);
    rig.provider.heal();
    rig.provider.fail("register", content(json!({"paciente_id": MARINA.id})));
    assert_eq!(register(&rig, &NEWCOMER.cpf).await.refused("PATIENT_EXISTS"), known);
}

#[tokio::test]
async fn a_registration_whose_reply_was_lost_is_not_sent_again() {
    let rig = feegow(&[NEW_PATIENTS]).await;
    rig.provider.fail("register", Fault::drop_connection().committed());
    register(&rig, &NEWCOMER.cpf).await.unknown("FEEGOW_API_ERROR");
    assert_eq!((&register(&rig, &NEWCOMER.cpf).await.success()["duplicate"], writes(&rig)), (&json!(true), 1));
}
