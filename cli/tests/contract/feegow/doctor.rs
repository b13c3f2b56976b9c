//! `agenda doctor --local`.

use super::*;

#[tokio::test]
async fn it_prints_what_each_specialty_would_book_and_writes_nothing() {
    let rig = feegow(&[]).await;
    let checked = run_doctor(&rig, &[("FEEGOW_NEW_PATIENTS", "on")]).await;
    assert_ends(
        &checked,
        0,
        &["Cardiologia books 5005 Consulta de cardiologia", "Pediatria books nothing", "[feegow.visits]"],
    );
    let mended = Profile::new("[feegow.visits]\nPediatria = 5020");
    assert_ends(&run_doctor(&rig, &[mended.setting()]).await, 0, &["Pediatria books 5020"]);
    assert_eq!(writes(&rig), 0);
}

#[tokio::test]
async fn it_fails_on_an_id_or_a_specialty_that_the_clinic_does_not_have() {
    let rig = feegow(&[]).await;
    for variable in ["FEEGOW_UNIT_ID", "FEEGOW_CHANNEL_ID"] {
        assert_ends(&run_doctor(&rig, &[(variable, "99")]).await, 1, &["no such id as 99"]);
    }
    for (line, finding) in
        [("Pediatra = 5020", "Pediatra is no specialty"), ("Cardiologia = 5030", "Cardiologia books nothing")]
    {
        let profile = Profile::new(format!("[feegow.visits]\n{line}"));
        assert_ends(&run_doctor(&rig, &[profile.setting()]).await, 1, &[finding]);
    }
}
