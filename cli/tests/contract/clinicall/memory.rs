//! No reply takes a function near its 128 MB, though eight may be on their way at once.

use super::*;
use crate::klingo::support::flood::*;

async fn booking_under(route: &str, flood: Fault) -> Answer {
    let mut rig = clinicall(&[]).await;
    let row = offered(&rig, 0).await;
    let gauge = Gauge::on(&mut rig.server);
    rig.provider.fail(route, flood);
    let answer = book(&rig, &MARINA, &row).await;
    gauge.assert_is_low(&format!("a flood in {route}"));
    answer
}

#[tokio::test]
async fn eight_of_the_largest_replies_are_not_held_at_once() {
    let mut rig = clinicall(&[]).await;
    let (row, nobody) = (offered(&rig, 0).await, patient(0, "Anastacia", &MARINA.phone));
    let gauge = Gauge::on(&mut rig.server);
    rig.provider.fail("patients", Fault::stall());
    // Nobody has that spelling, so all those with an accent are asked for together.
    let flood_the_others = async {
        eventually(|| rig.provider.count("patients") == 1).await;
        rig.provider.heal();
        rig.provider.fail("patients", Fault::endless());
    };
    tokio::join!(book(&rig, &nobody, &row), flood_the_others).0.refused("CLINICALL_API_ERROR");
    gauge.assert_is_low("eight endless replies");
    assert!(rig.provider.count("patients") > 8);
}

#[tokio::test]
async fn one_endless_text_is_not_taken_apart() {
    let refusal = filled(r#"{"code": "APPLICATION_EXCEPTION", "message": "@"}"#, SWELLING);
    booking_under("book", refusal).await.unknown("CLINICALL_API_ERROR");
    let record = r#"{"content": [{"id": 1, "name": "MARINA", "phoneStandart": "@"}], "last": true}"#;
    booking_under("patients", filled(record, "1 ").times(1)).await.refused("PATIENT_NOT_FOUND");
}

#[tokio::test]
async fn the_longest_list_of_rows_is_read_and_a_flood_of_empty_ones_is_not() {
    let row =
        |id| listed_row(json!({"id": id, "patient": {"id": "7".repeat(300)}, "company": {"name": "U".repeat(300)}}));
    booking_under("rows", listing("[@]", row)).await.refused("SLOT_TAKEN");
    booking_under("rows", filled("[@{}]", "{},")).await.refused("CLINICALL_API_ERROR");
}
