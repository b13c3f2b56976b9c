//! No provider can make a call run long or grow large.

use std::time::Instant;

use crate::support::*;

#[tokio::test]
async fn a_call_is_answered_within_25_seconds_whatever_the_upstream_timeout() {
    let rig = zpro(&[("UPSTREAM_TIMEOUT_MS", "60000")]).await;
    rig.provider.fail("create", Fault::stall());
    rig.provider.fail("list", Fault::stall());
    let started = Instant::now();
    rig.book(json!({})).await.unknown("ZPRO_TIMEOUT");
    // A second of grace for a busy machine; the function's own timeout is 26.
    assert!(started.elapsed() < Duration::from_secs(26), "{:?}", started.elapsed());
}

#[tokio::test]
async fn an_endless_reply_to_a_read_is_cut_off_by_its_size() {
    let rig = zpro(&[SELF_SERVICE]).await;
    rig.provider.fail("list", Fault::endless());
    rig.ask("consultar_agendamentos", json!({})).await.refused("ZPRO_API_ERROR");
}

#[tokio::test]
async fn a_reply_of_up_to_8_mib_is_read() {
    let rig = zpro(&[SELF_SERVICE]).await;
    let empty_list = |size: usize| Fault::reply(200, format!("[{}]", " ".repeat(size - 2)));
    rig.provider.fail("list", empty_list(8 << 20));
    rig.ask("consultar_agendamentos", json!({})).await.success();
    rig.provider.fail("list", empty_list((8 << 20) + 1));
    rig.ask("consultar_agendamentos", json!({})).await.refused("ZPRO_API_ERROR");
}

#[tokio::test]
async fn a_trickling_reply_times_out_and_a_2xx_to_a_booking_still_counts() {
    let rig = zpro(&[SELF_SERVICE, SHORT_TIMEOUT]).await;
    rig.provider.fail("list", Fault::trickle(Duration::from_millis(200)));
    rig.provider.fail("create", Fault::trickle(Duration::from_millis(200)));
    let (list, booking) = tokio::join!(rig.ask("consultar_agendamentos", json!({})), rig.book(json!({})));
    list.refused("ZPRO_TIMEOUT");
    booking.unmapped();
}

#[tokio::test]
async fn an_endless_2xx_to_a_booking_is_still_a_success() {
    let rig = zpro(&[]).await;
    rig.provider.fail("create", Fault::endless());
    rig.book(json!({})).await.unmapped();
}
