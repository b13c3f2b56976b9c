//! No day's list takes its function near 128 MB.

use super::*;
use crate::klingo::support::flood::*;

async fn count_reminders<C: agenda_simulators::Clinic>(mut rig: Rig<C>, route: &str, flood: Fault) -> usize {
    // The first list of any length pages the code in.
    list(&rig.server).await;
    let gauge = Gauge::on(&mut rig.server);
    rig.provider.fail(route, flood);
    let count = list(&rig.server).await["reminders"].as_array().unwrap().len();
    gauge.assert_is_low(&format!("{count} reminders from {route}"));
    count
}

#[tokio::test]
async fn klingos_longest_list_is_given_whole() {
    let entry = |id| {
        json!({
            "id_marcacao": id, "nome": "a ".repeat(100), "celular": MARINA.phone, "data": listed_day(), "hora": "08:00",
            "medico": "M".repeat(100), "unidade": "U".repeat(100), "instrucao": "I".repeat(280),
        })
    };
    assert_eq!(count_reminders(klingo(&ON).await, "day_list", listing("[@]", entry)).await, 10_000);
}

#[tokio::test]
async fn one_endless_text_is_not_taken_apart() {
    let entry = format!(r#"[{{"id_marcacao": 1, "data": "{}", "hora": "08:00", "celular": "@"}}]"#, listed_day());
    assert_eq!(count_reminders(klingo(&ON).await, "day_list", filled(&entry, SWELLING)).await, 0);
    let row =
        format!(r#"{{"id": 1, "startAt": "{}", "contactName": "Ana", "contactPhone": "@"}}"#, on_listed_day("08:00"));
    let page = format!(r#"{{"data": [{row}], "pagination": {{"total": 1}}}}"#);
    assert_eq!(count_reminders(zpro(&ON).await, "list", filled(&page, SWELLING)).await, 0);
}

#[tokio::test]
async fn zpros_longest_page_is_given_whole() {
    let row = |id| {
        json!({
            "id": id, "startAt": on_listed_day("08:00"), "contactName": "a ".repeat(100), "contactPhone": PHONE,
            "title": "T".repeat(500),
        })
    };
    let page = listing(r#"{"data": [@], "pagination": {"total": 10000}}"#, row);
    assert_eq!(count_reminders(zpro(&ON).await, "list", page).await, 10_000);
}
