//! Reception under a clinic's name.

use std::sync::Arc;

use agenda_domain::{Context, Secret, ToolRequest};
use agenda_providers::{Https, Setup, Tools};
use agenda_sqlite::LedgerFile;
use jiff::{SignedDuration, Timestamp};
use secrecy::SecretString;

use super::*;

const STAFF_TOKEN: &str = "o0mesmo0token0nas0duas0clinicas";
const ON: Settings = &[("RECEPTION", "on"), ("STAFF_TOKEN", STAFF_TOKEN)];

fn handover() -> Value {
    json!({"reason": "atendente", "summary": "Quer o recibo de março."})
}

#[tokio::test]
async fn an_item_and_a_cookie_are_one_clinics_even_where_the_staff_token_is_shared() {
    let clinics = Clinics::of(&["norte", "sul"]).await;
    for name in ["norte", "sul"] {
        clinics.set(name, ON);
    }
    let server = clinics.serve();
    answer_to(post_to(&server, "norte").header("x-patient-phone", PHONE), "encaminhar", handover()).await.success();
    answer_to(post_to(&server, "sul").header("x-sender-id", "web:1"), "encaminhar", handover()).await.success();
    let inbox: Value = ask(&server, Method::GET, "/sul/inbox", STAFF_TOKEN).send().await.unwrap().json().await.unwrap();
    assert_eq!(each(&inbox["items"], "senderId"), ["web:1"]);

    let browser = reqwest::Client::builder().no_proxy().tls_certs_only([]).redirect(reqwest::redirect::Policy::none());
    let browser = browser.build().unwrap();
    let form = browser.post(format!("{}/norte/recepcao/entrar", server.url)).body(format!("token={STAFF_TOKEN}"));
    let signed_in = form.header("content-type", "application/x-www-form-urlencoded").send().await.unwrap();
    let cookie = signed_in.headers()["set-cookie"].to_str().unwrap().split(';').next().unwrap();
    for (name, shows_items) in [("norte", true), ("sul", false)] {
        let page = browser.get(format!("{}/{name}/recepcao", server.url)).header("cookie", cookie).send().await;
        assert_eq!(page.unwrap().text().await.unwrap().contains("recibo de março"), shows_items, "{name}");
    }
}

#[tokio::test]
async fn an_agent_that_loops_can_still_hand_over() {
    let clinics = Clinics::of(&["norte"]).await;
    clinics.set("norte", ON);
    let server = clinics.serve();
    let post = || post_to(&server, "norte").header("x-patient-phone", PHONE);
    for _ in 0..120 {
        answer_to(post(), "agendar", json!({})).await.refused("VALIDATION_ERROR");
    }
    answer_to(post(), "agendar", json!({})).await.refused("LIMIT_REACHED");
    answer_to(post(), "encaminhar", handover()).await.success();
}

#[tokio::test]
async fn the_status_fails_on_an_item_that_has_been_open_for_a_day() {
    let clinics = Clinics::of(&["atenta", "atrasada"]).await;
    for (name, hours_ago) in [("atenta", 23), ("atrasada", 25)] {
        let staff_token = format!("{STAFF_TOKEN}-{name}");
        let settings = [ON[0], ("STAFF_TOKEN", &staff_token), ("CLINIC_ID", name)];
        clinics.set(name, &settings);
        // Only in this process can a call be made in the past.
        let variables = clinics.variables(name, &settings);
        let setup = Setup::read(&|name| variables.get(name).cloned()).unwrap();
        let file = LedgerFile::open_or_create(&clinics.path(name).join("ledger.sqlite"), name).unwrap();
        let (store, ledger) = (Arc::new(file.reception().unwrap()), file.into_ledger(setup.settings.settle));
        let transport = Arc::new(Https::new(&setup.base_url, setup.settings.upstream_timeout).unwrap());
        let tools = Tools::new(setup, transport, Secret::new("token", SecretString::from("unused")), ledger);
        let context = Context { patient_phone: Some(PHONE.into()), ..Context::default() };
        let request = ToolRequest { tool: "encaminhar".into(), arguments: handover(), context };
        let then = Timestamp::now() - SignedDuration::from_hours(hours_ago);
        Answer(tools.with_reception(Some(store)).call(request, then).await).success();
    }
    assert_ends(&clinics.status(&[]).await, 1, &["ok    atenta", "FAIL  atrasada: items open for a day or more: 1"]);
}
