//! A registration whose reply is lost, and what the ledger keeps of one.

use super::*;

struct LedgerOnDisk(tempfile::TempDir, String);

impl LedgerOnDisk {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("ledger.sqlite").to_str().unwrap().to_owned();
        Self(folder, path)
    }

    fn settings(&self) -> [(&str, &str); 4] {
        [("LEDGER_FILE", &self.1), NEW_PATIENTS, SELF_SERVICE, QUICK_SETTLE]
    }
}

#[tokio::test]
async fn a_lost_reply_or_one_with_no_id_is_never_sent_again() {
    let rig = klingo(&[NEW_PATIENTS, QUICK_SETTLE]).await;
    let faults = [
        Fault::drop_connection(),
        Fault::reply(504, UPSTREAM_TEXT),
        Fault::reply(408, ""),
        Fault::reply(200, json!({"id": null})),
        Fault::reply(201, "OK"),
    ];
    let patient = |number| with(relative(number), json!({"patientPhone": format!("1198888400{number}")}));
    let mut references = Vec::new();
    for (number, fault) in (0..).zip(faults) {
        rig.provider.fail("register", fault.committed().times(1));
        references.push(register(&rig, patient(number)).await.unknown("KLINGO_API_ERROR")["reference"].clone());
    }
    settle().await;
    for (number, reference) in (0..).zip(references) {
        assert!(reference.is_string());
        assert_eq!(register(&rig, patient(number)).await.unknown("OUTCOME_UNKNOWN")["reference"], reference);
    }
    // Nor with a slip in the CPF, nor from another phone.
    register(&rig, with(patient(0), json!({"patientDocument": invented_cpf(7)}))).await.unknown("OUTCOME_UNKNOWN");
    register(&rig, relative(0)).await.refused("PATIENT_EXISTS");
    assert_eq!(rig.provider.count("register"), 5);
}

#[tokio::test]
async fn a_refused_registration_leaves_no_trace() {
    let rig = klingo(&[NEW_PATIENTS]).await;
    rig.provider.fail("register", Fault::reply(403, json!({"dt_nasc": [UPSTREAM_TEXT]})).times(6));
    for _ in 0..6 {
        register(&rig, json!({})).await.refused("VALIDATION_ERROR");
    }
    assert_registered(register(&rig, json!({})).await, false);
}

#[tokio::test]
async fn an_operator_gives_a_lost_registration_its_id_and_the_patient_can_then_be_booked() {
    let ledger = LedgerOnDisk::new();
    let settings = &ledger.settings();
    let rig = klingo(settings).await;
    rig.provider.fail("register", Fault::drop_connection().committed());
    let error = register(&rig, json!({})).await.unknown("KLINGO_API_ERROR");
    let reference = error["reference"].as_str().unwrap();
    book_newcomer(&rig, json!({})).await.refused("PATIENT_NOT_FOUND");

    let listed = run_beside(&rig, settings, &["pending", "list", "--local"]).await;
    assert_ends(&listed, 0, &[reference, "register"]);
    assert_holds_none(&listed.1, &["prates", &NEWCOMER.cpf, &NEWCOMER.phone]);
    let resolve = async |flags: &[&str]| {
        run_beside(&rig, settings, &[&["pending", "resolve", reference, "--local", "--booked"], flags].concat()).await
    };
    assert_ends(&resolve(&[]).await, 1, &["--patient-id"]);
    assert_ends(&resolve(&["--patient-id", "P4101"]).await, 2, &["digits"]);
    assert_ends(&resolve(&["--patient-id", "4101"]).await, 0, &["Resolved"]);
    assert_ends(&run_beside(&rig, settings, &["pending", "list", "--local"]).await, 0, &["Nothing is pending"]);

    assert_registered(register(&rig, json!({})).await, true);
    book_newcomer(&rig, json!({})).await.written();
    assert_eq!((accounts(&rig), rig.provider.count("register")), (vec![FIRST_REGISTERED], 1));
}

#[tokio::test]
async fn an_operators_wrong_id_opens_nobody_elses_session() {
    let ledger = LedgerOnDisk::new();
    let settings = &ledger.settings();
    let rig = klingo(settings).await;
    assert_registered(register(&rig, with(relative(0), json!({"patientPhone": "11 98888-5001"}))).await, false);
    rig.provider.fail("register", Fault::drop_connection().committed());
    let error = register(&rig, json!({})).await.unknown("KLINGO_API_ERROR");
    let resolve = ["pending", "resolve", error["reference"].as_str().unwrap(), "--local", "--booked"];
    assert_ends(&run_beside(&rig, settings, &[&resolve[..], &["--patient-id", "4101"]].concat()).await, 0, &[]);
    book_newcomer(&rig, json!({})).await.refused("PATIENT_MISMATCH");
    ask_as_newcomer(&rig, "consultar_agendamentos", json!({})).await.refused("PATIENT_MISMATCH");
    assert_eq!((rig.provider.count("hold"), rig.provider.count("vouchers")), (0, 0));
}

#[tokio::test]
async fn a_registration_that_an_operator_did_not_find_is_sent_again() {
    let ledger = LedgerOnDisk::new();
    let settings = &ledger.settings();
    let rig = klingo(settings).await;
    rig.provider.fail("register", Fault::reply(502, "").times(1));
    let error = register(&rig, json!({})).await.unknown("KLINGO_API_ERROR");
    settle().await;
    let resolve = ["pending", "resolve", error["reference"].as_str().unwrap(), "--local", "--not-booked"];
    assert_ends(&run_beside(&rig, settings, &resolve).await, 0, &["Resolved"]);
    assert_registered(register(&rig, json!({})).await, false);
}

#[tokio::test]
async fn the_ledger_keeps_a_registration_across_a_restart_under_digests_alone() {
    let ledger = LedgerOnDisk::new();
    let mut rig = klingo(&ledger.settings()).await;
    assert_registered(register(&rig, json!({})).await, false);
    rig.restart(&ledger.settings());
    assert_registered(register(&rig, json!({})).await, true);
    book_newcomer(&rig, json!({})).await.written();
    for file in std::fs::read_dir(&ledger.0).unwrap() {
        let bytes = std::fs::read(file.unwrap().path()).unwrap();
        let private =
            [&*NEWCOMER.cpf, &NEWCOMER.phone[2..], "livia", "lívia", "prates", "1993-04-21", "sessao-simulada"];
        assert_holds_none(&String::from_utf8_lossy(&bytes), &private);
    }
}
