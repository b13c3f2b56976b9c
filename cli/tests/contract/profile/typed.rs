//! Profiles, hours and dates as people and models type them.

use super::*;

#[tokio::test]
async fn a_profile_saved_as_utf16_is_the_same_profile() {
    let profile = format!("\u{feff}[facts]\r\n\"Endereço\" = \"Rua Um, 1\"\r\n[agenda]{PRACTICE}");
    let plain = check(&profile, &[]).await;
    assert_ends(&plain, 0, &["Fact \"Endereço\": Rua Um, 1", TEO]);
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        assert_eq!(check(Vec::from_iter(profile.encode_utf16().flat_map(order)), &[]).await, plain);
    }
}

#[tokio::test]
async fn the_limit_on_size_is_the_same_in_utf16() {
    let saved =
        |length| Vec::from_iter(format!("\u{feff}{}", "#".repeat(length)).encode_utf16().flat_map(u16::to_le_bytes));
    assert_ends(&check(saved(32 << 10), &[]).await, 0, &[]);
    assert_ends(&check(saved((32 << 10) + 1), &[]).await, 1, &["32 KiB"]);
}

#[tokio::test]
async fn a_typed_profile_offers_what_the_clean_one_would() {
    let closed = day(1).strftime("%d/%m/%y");
    let rig = zpro_with(&format!(
        "Hours = \"2ª a 6ª: das 8hrs às 9h / 9 – 9h40, sábado fechado\"\nCLOSED = \"{closed}\"\nslot_minutes = \"20\"\n\
         [[Service]]\nName = \"Limpeza\"\naliases = \"profilaxia\"\nminutes = \"1h\"\n"
    ))
    .await;
    let found = search(&rig, json!({"endDate": day(1), "service": "profilaxia"})).await.success();
    assert_eq!(times(&found["slots"]), ["08:00", "08:20", "08:40"]);
    assert_eq!(each(&found["slots"], "service"), ["Limpeza"; 3]);
}

#[tokio::test]
async fn a_searchs_date_needs_no_year_and_is_never_dropped() {
    let rig = zpro_with("hours = \"seg-dom 8h-9h\"").await;
    let found = rig.call("consultar_horarios", json!({"date": day(1).strftime("%d/%m").to_string()})).await.success();
    let days = Vec::from_iter(each(&found["slots"], "startAt").into_iter().map(|start| start[..10].to_owned()));
    assert_eq!(days, [day(1).to_string(), day(1).to_string()]);
    rig.call("consultar_horarios", json!({"date": "semana que vem"})).await.refused("VALIDATION_ERROR");
}

#[tokio::test]
async fn a_time_in_words_is_booked_at_that_time() {
    let rig = zpro_with("hours = \"seg-dom 8h-18h\"").await;
    let start = format!("{} às 3h da tarde", brazilian(day(0)));
    let booked = rig.agendar(HER_PHONE, with(booking(&RENATA, 0, "08:00"), json!({"startAt": start}))).await.written();
    assert_eq!(booked["startAt"].as_str().unwrap()[..16], format!("{}T15:00", day(0)));
}

#[tokio::test]
async fn per_day_gives_the_first_and_the_last_time_of_each_day() {
    async fn on<C: Staff>(rig: Rig<C>) {
        let all = search(&rig, json!({})).await.success();
        let all = times(&all["slots"]);
        let spread = search(&rig, json!({"perDay": 2})).await.success();
        assert!(all.len() > 2);
        assert_eq!(times(&spread["slots"]), [all[0], all[all.len() - 1]]);
    }
    on(ruled::<Klingo>("", &[]).await).await;
    on(zpro_with(PRACTICE.split("[[").next().unwrap()).await).await;
}
