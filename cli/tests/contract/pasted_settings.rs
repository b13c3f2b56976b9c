//! A setting as people paste it is read, or refused by name: never taken in silence.

use agenda_providers::Setup;
use agenda_simulators::{Clinic, klingo, zpro};

use crate::{settings::assert_stops_start_up, support::*};

async fn start_quoted<C: Clinic + Default>(form: &str, settings: Settings<'_>) -> Rig<C> {
    let mut rig = Rig::<C>::start(settings).await;
    let quoted = environment::<C>(rig.provider.url(), settings)
        .into_iter()
        .map(|(name, value)| (name, form.replace('_', &value)));
    let quoted = Vec::from_iter(quoted);
    rig.restart(&Vec::from_iter(quoted.iter().map(|(name, value)| (&**name, &**value))));
    rig
}

#[tokio::test]
async fn quotes_around_any_value_or_token_are_dropped() {
    let profile = Profile::new("");
    let own = [SELF_SERVICE, ("CLINIC_TIMEZONE", "America/Manaus"), ("SETTLE_SECONDS", "60"), ("LEDGER_TABLE", "")];
    let zpros = [("ZPRO_SLOT_MINUTES", "20"), ("ZPRO_OPENING_HOURS", "seg 09:00-10:00"), ("ZPRO_CLOSED_DATES", "")];
    for form in ["\"_\"", " '_'\r\n", "“_”", "\" _ \""] {
        let rig = start_quoted::<Zpro>(form, &[&own[..], &zpros].concat()).await;
        assert_eq!(rig.book(json!({})).await.written()["endAt"], format!("{}T09:20:00-04:00", day(0)));
        start_quoted::<Klingo>(form, &[("KLINGO_FLOW", "book"), profile.setting()])
            .await
            .book(json!({}))
            .await
            .written();
    }
}

#[tokio::test]
async fn a_token_is_read_with_its_quotes_anywhere_around_it() {
    for form in ["Bearer \"_\"", "\"Bearer _\"", r#"'{"token": "_"}'"#] {
        let saved = [form.replace('_', zpro::TOKEN), form.replace('_', klingo::TOKEN)];
        zpro(&[("ZPRO_API_TOKEN", &saved[0])]).await.book(json!({})).await.written();
        klingo(&[("KLINGO_APP_TOKEN", &saved[1])]).await.book(json!({})).await.written();
    }
    for form in ["\"_\"\r\n\"antigo0de0dezesseis\"\r\n", "'antigo0de0dezesseis' \n'_'", "\"antigo0de0dezesseis\n_\""] {
        zpro(&[("MCP_TOKEN", &form.replace('_', MCP_TOKEN))]).await.book(json!({})).await.written();
    }
}

#[test]
fn half_a_pair_of_quotes_or_a_placeholder_is_refused() {
    for name in ["ZPRO_API_TOKEN", "MCP_TOKEN", "ZPRO_API_ID", "ZPRO_BASE_URL", "CLINIC_ID"] {
        for value in ["\"abc", "abc'"] {
            assert_stops_start_up::<Zpro>(&[(name, value)]);
        }
    }
    assert_stops_start_up::<Zpro>(&[("ZPRO_API_ID", "<id>")]);
    assert_stops_start_up::<Zpro>(&[
        ("ZPRO_API_ID", ""),
        ("ZPRO_BASE_URL", "http://127.0.0.1:1/v2/api/external/{ApiID}"),
    ]);
}

#[tokio::test]
async fn zpros_address_may_be_given_whole_and_its_id_with_slashes() {
    let mut rig = zpro(&[]).await;
    let forms = [
        ("/v2/api/external/_", ""),
        ("/v2/api/external/_/", "_"),
        ("/v2/api/external/_/appointment/create", ""),
        ("/v2/api/external", "/_"),
        ("/v2/api/external/", "_/"),
        ("", "/_/"),
    ];
    for (offset, (path, id)) in (0..).zip(forms) {
        let address = format!("{}{}", rig.provider.url(), path.replace('_', zpro::API_ID));
        rig.restart(&[("ZPRO_BASE_URL", &address), ("ZPRO_API_ID", &id.replace('_', zpro::API_ID))]);
        rig.book(json!({"startAt": at(offset, "10:00")})).await.written();
    }
    for (id, path) in
        [("outra", "/v2/api/external/uma"), ("", "/v2/api/external/"), ("/", ""), ("v2/api/external/uma", "")]
    {
        assert_stops_start_up::<Zpro>(&[
            ("ZPRO_API_ID", id),
            ("ZPRO_BASE_URL", &format!("{}{path}", rig.provider.url())),
        ]);
    }
}

/// The settings are only read here, so nothing is sent to these hosts.
#[test]
fn klingos_own_host_gets_its_api_and_no_other_does() {
    for (given, read) in [
        ("https://api-externa.klingo.app", "https://api-externa.klingo.app/api"),
        ("'https://API-EXTERNA.klingo.app/'", "https://api-externa.klingo.app/api"),
        ("https://api-externa.klingo.app/api", "https://api-externa.klingo.app/api"),
        ("https://klingo.example", "https://klingo.example/"),
    ] {
        let variables = environment::<Klingo>("", &[("KLINGO_BASE_URL", given)]);
        assert_eq!(Setup::read(&|name| variables.get(name).cloned()).unwrap().base_url.as_str(), read);
    }
}

#[tokio::test]
async fn closed_dates_hold_without_hours_and_take_the_profiles_forms() {
    let closed =
        format!("{}, {} a {}, {},carnaval,", day(0), brazilian(day(2)), brazilian(day(3)), day(5).strftime("%d/%m"));
    let rig = zpro(&[("ZPRO_CLOSED_DATES", &closed)]).await;
    // Carnival ends on 4 March in 2098.
    let years_later = format!("{}-{} 10:00", day(5).year() + 4, day(5).strftime("%m-%d"));
    for start in
        [at(0, "10:00"), at(2, "10:00"), at(3, "23:00"), at(5, "10:00"), years_later, "2098-03-04 10:00".into()]
    {
        let refusal = rig.book(json!({"startAt": start})).await.refused("CLINIC_CLOSED");
        assert!(!refusal.to_string().contains("alternatives"), "{refusal}");
    }
    rig.book(json!({"startAt": at(4, "10:00")})).await.written();
    assert_eq!(rig.provider.count("create"), 1);
}

#[tokio::test]
async fn hours_may_list_days_with_spaces_end_at_midnight_or_have_a_stray_comma() {
    for hours in ["seg qua 23:00-00:00", "seg, qua 23:00-24:00,", "seg 23:00-24:00,; qua, 23:00-23:30,,23:30-00:00;"] {
        let rig = zpro(&[("ZPRO_OPENING_HOURS", hours)]).await;
        let found = rig.call("consultar_horarios", json!({"startDate": day(0), "endDate": day(6)})).await.success();
        assert_eq!(each(&found["slots"], "endAt"), [at(0, "23:30"), at(1, "00:00"), at(2, "23:30"), at(3, "00:00")]);
        rig.book(json!({"startAt": at(0, "23:30")})).await.written();
    }
}

#[tokio::test]
async fn a_402_says_that_the_account_is_blocked_and_not_to_repeat() {
    let (rig, with_hours) = (zpro(&[SELF_SERVICE]).await, zpro(&[("ZPRO_OPENING_HOURS", "seg 08:00-12:00")]).await);
    let change = json!({"appointmentId": rig.add(row(1, "10:00").of(NAME, PHONE)), "startAt": at(2, "10:00")});
    let block = |rig: &Rig<Zpro>, routes: &[&str]| {
        routes.iter().for_each(|route| rig.provider.fail(route, Fault::reply(402, UPSTREAM_TEXT)));
    };
    block(&rig, &["create", "update"]);
    let mut answers = vec![rig.book(json!({})).await, rig.ask("remarcar", change.clone()).await];
    block(&rig, &["list", "show"]);
    answers.extend([rig.ask("cancelar", change).await, rig.ask("consultar_agendamentos", json!({})).await]);
    block(&with_hours, &["list"]);
    answers.extend([with_hours.book(json!({})).await, with_hours.call("consultar_horarios", json!({})).await]);
    for error in answers.into_iter().map(|answer| answer.refused("ZPRO_API_ERROR")) {
        assert_says(&error, &["bloqueada", "recepção"]);
        assert!(!error["message"].as_str().unwrap().to_lowercase().contains("repita"), "{error}");
    }
}
