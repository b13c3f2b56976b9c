//! Whether the chart that Klingo opened is the one of the person who will be seen.

use agenda_simulators::klingo::{Account, NINA};

use crate::cast::*;

fn on_his_phone(time: &str, facts: Value) -> Value {
    with(json!({"patientPhone": OTAVIO.phone, "slotId": slot(0, time), "specialtyId": "6101"}), facts)
}

#[tokio::test]
async fn a_name_in_conflict_is_a_mismatch_until_the_facts_that_waive_it_are_given() {
    let rig = klingo(&[]).await;
    let proofs = [
        json!({}),
        json!({"patientDocument": OTAVIO.cpf}),
        json!({"patientBirthDate": OTAVIO.birth_date}),
        json!({"patientBirthDate": OTAVIO.birth_date, "patientDocument": OTAVIO.cpf}),
    ];
    for (charted, given, passes) in [
        ("DALVA FALCÃO", "Dalva Monteiro", [true; 4]),
        ("BENÍCIO FALCÃO JÚNIOR", "Benicio Falcao Jr.", [true; 4]),
        ("BENÍCIO FALCÃO FILHO", "Benício", [true; 4]),
        ("BENÍCIO FALCÃO", "Benício Falcão Filho", [false, false, true, true]),
        ("BENÍCIO FALCÃO NETO", "Benício Falcão", [false, false, true, true]),
        ("PEDRO IVO FALCÃO", "Pedro Augusto Falcão", [false, false, false, true]),
        ("LUANA FALCÃO", "Luan Falcão", [false; 4]),
    ] {
        rig.provider.clinic().person_mut(Account::Chart(OTAVIO.id)).unwrap().patient.name = charted.into();
        for (proof, passes) in proofs.iter().zip(passes) {
            let facts = with(json!({"patientName": given}), proof.clone());
            let answer = rig.agendar(NOBODY, on_his_phone("08:00", facts)).await;
            assert_eq!(answer.0["success"], passes, "{given} against {charted}, with {proof}");
            if !passes {
                assert_says(&answer.refused("PATIENT_MISMATCH"), &["patientBirthDate", "patientDocument"]);
            }
        }
    }
}

#[tokio::test]
async fn a_child_filed_under_a_guardians_cpf_is_not_booked_in_the_guardians_chart() {
    let rig = klingo(&[]).await;
    rig.provider.clinic().cpf_alone_decides = true;
    rig.provider.clinic().add_patient(NINA);
    let child = json!({"patientDocument": NINA.cpf, "patientBirthDate": NINA.birth_date});
    for name in [json!(null), json!(NINA.name), json!(OTAVIO.name)] {
        let facts = with(child.clone(), json!({"patientName": name}));
        rig.agendar(HIS_PHONE, on_his_phone("08:00", facts)).await.refused("PATIENT_MISMATCH");
    }
    // Each call also asks by his phone alone, since only a chart of his own may be said not to match.
    assert_eq!(rig.routes(), ["identify"; 6]);
}

#[tokio::test]
async fn a_chart_with_no_birth_date_is_not_compared_by_it_and_waives_nothing() {
    let rig = klingo(&[]).await;
    rig.provider.clinic().cpf_alone_decides = true;
    rig.provider.clinic().person_mut(Account::Chart(OTAVIO.id)).unwrap().has_birth_date = false;
    let facts = |name| json!({"patientDocument": OTAVIO.cpf, "patientBirthDate": "2001-02-03", "patientName": name});
    rig.booked(NOBODY, on_his_phone("08:00", facts("Otávio Braga"))).await;
    rig.agendar(NOBODY, on_his_phone("15:00", facts("Otávio Braga Filho"))).await.refused("PATIENT_MISMATCH");
}

#[tokio::test]
async fn a_foreign_number_that_could_be_read_as_brazilian_never_reaches_klingo() {
    let rig = klingo(&[SELF_SERVICE]).await;
    let id = rig.add(OTAVIO.id, slot(0, "08:00"));
    // His own eleven digits, and ten: the same without the ninth.
    for foreign in ["+219 6543 0022", "+216 543 0022", "21965430022@s.whatsapp.net"] {
        let typed = on_his_phone("15:00", json!({"patientPhone": foreign}));
        rig.agendar(NOBODY, typed).await.refused("PATIENT_NOT_FOUND");
        for tool in ["agendar", "consultar_agendamentos", "cancelar", "remarcar"] {
            let untyped = on_his_phone("15:00", json!({"patientPhone": null, "appointmentId": id}));
            rig.call_from(Some(foreign), tool, untyped).await.refused("PATIENT_NOT_FOUND");
        }
    }
    rig.assert_provider_was_not_called();

    rig.agendar(NOBODY, on_his_phone("15:00", json!({"patientPhone": "+351 912 345 678"})))
        .await
        .refused("PATIENT_NOT_FOUND");
    assert_eq!(rig.last_body("identify")["telefone"], "351912345678");
}

#[tokio::test]
async fn a_foreign_sender_with_her_digits_is_a_stranger_to_her_booking() {
    let rig = klingo(&[]).await;
    let hers = with(booking(&MARINA, 0, "08:00"), json!({"patientPhone": "+55 11 97654-0011"}));
    rig.booked(NOBODY, hers.clone()).await;
    rig.agendar(&[by_phone("+1 197 654 0011")], hers).await.refused("SLOT_TAKEN");
}
