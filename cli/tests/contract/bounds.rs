//! No provider can make a call run long or grow large.

use std::time::Instant;

use crate::support::*;

#[tokio::test]
async fn a_call_is_answered_within_25_seconds_whatever_the_upstream_timeout() {
    let rig = zpro(&[("UPSTREAM_TIMEOUT_MS", "60000")]).await;
    rig.provider.fail("create", Fault::stall());
    let started = Instant::now();
    let falls_silent = async {
        eventually(|| rig.provider.count("create") == 1).await;
        rig.provider.fail("list", Fault::stall());
    };
    tokio::join!(rig.book(json!({})), falls_silent).0.unknown("ZPRO_TIMEOUT");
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
    rig.provider.fail("create", Fault::trickle(Duration::from_millis(200)));
    rig.book(json!({})).await.unmapped();
    rig.provider.fail("list", Fault::trickle(Duration::from_millis(200)));
    rig.ask("consultar_agendamentos", json!({})).await.refused("ZPRO_TIMEOUT");
}

#[tokio::test]
async fn an_endless_2xx_to_a_booking_is_still_a_success() {
    let rig = zpro(&[]).await;
    rig.provider.fail("create", Fault::endless());
    rig.book(json!({})).await.unmapped();
}

#[tokio::test]
async fn nearly_8_mib_of_real_slots_is_read_and_a_flood_of_tiny_values_is_not() {
    let rig = klingo(&[]).await;
    let doctors_day = |doctor: u32| {
        let times = (8..18).flat_map(|hour| ["00", "30"].map(|minute| format!("{hour:02}:{minute}")));
        let slots =
            serde_json::Map::from_iter(times.map(|time| (format!("{}|{doctor}|20|1|{time}", day(0)), json!(time))));
        json!({"data": day(0), "procedimento": 6101, "profissional": {"nome": "N".repeat(101)}, "horarios": slots})
    };
    let reply = json!({"horarios": Vec::from_iter((1000..9500).rev().map(doctors_day))});
    assert!((7 << 20..8 << 20).contains(&reply.to_string().len()));
    let search = || rig.call("consultar_horarios", json!({"specialty": "225120", "startDate": day(0), "limit": 1}));

    rig.provider.fail("slots", Fault::reply(200, reply));
    let first = &search().await.success()["slots"][0];
    assert_eq!(first["slotId"], format!("{}|1000|20|1|08:00", day(0)));
    assert_eq!(first["professional"], "N".repeat(100));

    let endless_day = serde_json::Map::from_iter((0..100_000).map(|id| (id.to_string(), json!("08:00"))));
    for flood in [
        json!({"horarios": vec![json!({"horarios": []}); 400_000]}),
        json!({"horarios": [with(doctors_day(1), json!({"horarios": endless_day}))]}),
    ] {
        rig.provider.fail("slots", Fault::reply(200, flood));
        search().await.refused("SLOT_MAPPING_UNAVAILABLE");
    }
}

#[tokio::test]
async fn up_to_10_000_vouchers_are_read() {
    let rig = klingo(&[SELF_SERVICE]).await;
    let past_visit = |id: u32| json!({"id": id, "data": day(-60), "hora": "08:00"});
    let vouchers = |count| Fault::reply(200, Value::from_iter((1..=count).map(past_visit)));
    rig.provider.fail("vouchers", vouchers(10_000));
    rig.ask("consultar_agendamentos", json!({})).await.success();
    rig.provider.fail("vouchers", vouchers(10_001));
    rig.ask("consultar_agendamentos", json!({})).await.refused("KLINGO_API_ERROR");
}

#[tokio::test]
async fn a_session_token_of_up_to_16_kib_is_used() {
    let rig = klingo(&[SELF_SERVICE]).await;
    let token = |size| Fault::reply(200, json!({"access_token": "t".repeat(size)}));
    rig.provider.fail("vouchers", Fault::reply(200, json!([])));
    rig.provider.fail("identify", token(16 << 10));
    rig.ask("consultar_agendamentos", json!({})).await.success();
    rig.provider.fail("identify", token((16 << 10) + 1));
    rig.ask("consultar_agendamentos", json!({})).await.refused("AUTHENTICATION_ERROR");
    assert_eq!(rig.provider.count("vouchers"), 1);
}
