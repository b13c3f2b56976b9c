//! `KLINGO_FLOW=hold`: the hold is the booking call.

use crate::support::*;

const HOLD: (&str, &str) = ("KLINGO_FLOW", "hold");

#[tokio::test]
async fn a_booking_ends_at_the_hold_and_says_that_it_lapses() {
    let rig = klingo(&[HOLD]).await;
    let result = rig.book(json!({})).await.success();
    assert_says(&result, &["minutos"]);
    assert_eq!(
        json!([result["appointment"]["status"], result["appointment"]["startAt"]]),
        json!(["held", at(0, "08:30")])
    );
    assert_eq!(rig.routes(), ["identify", "hold"]);
    assert_eq!(rig.last_body("hold")["confirmado"], "Confirmado via MCP Server - Klingo");
}

#[tokio::test]
async fn a_repeat_is_a_duplicate_with_no_look_up() {
    let rig = klingo(&[HOLD]).await;
    let first = rig.book(json!({})).await.written();
    assert_eq!(rig.book(json!({})).await.duplicate(), first);
    assert_eq!(rig.routes(), ["identify", "hold", "identify"]);
}

#[tokio::test]
async fn a_lost_hold_stays_unknown_with_no_look_up() {
    let rig = klingo(&[HOLD]).await;
    rig.provider.fail("hold", Fault::drop_connection().committed().times(1));
    assert_says(&rig.book(json!({})).await.unknown("KLINGO_API_ERROR"), &["reserva"]);
    rig.book(json!({})).await.unknown("OUTCOME_UNKNOWN");
    assert_eq!(rig.routes(), ["identify", "hold", "identify"]);
}

#[tokio::test]
async fn any_2xx_to_the_hold_is_a_success() {
    let rig = klingo(&[HOLD]).await;
    rig.provider.fail("hold", Fault::reply(200, UPSTREAM_TEXT));
    assert_eq!(rig.book(json!({})).await.unmapped()["status"], "accepted");
}

#[tokio::test]
async fn a_taken_slot_is_refused_with_no_look_up() {
    let rig = klingo(&[HOLD]).await;
    rig.add(OTAVIO.id, slot(0, "08:30"));
    rig.book(json!({})).await.refused("SLOT_TAKEN");
    assert_eq!(rig.routes(), ["identify", "hold"]);
}

#[tokio::test]
async fn slots_are_never_searched() {
    let rig = klingo(&[HOLD]).await;
    for arguments in [json!({}), json!({"specialty": "cardiologia"})] {
        rig.call("consultar_horarios", arguments).await.refused("SLOT_MAPPING_UNAVAILABLE");
    }
    rig.assert_provider_was_not_called();
}
