//! What a record's key is made of is part of the stored format: a change would hide every released record.

use std::{
    collections::BTreeSet,
    sync::{Arc, Mutex},
};

use agenda_domain::{
    Context, ToolRequest,
    ledger::{Key, Keys, Ledger, MemoryStore, Store},
};
use agenda_providers::Tools;
use agenda_simulators::{Clinic, Klingo, Zpro};
use serde_json::json;

use crate::support::{DAY, Direct, instant, on_virtual_clock, secret, settings};

const PHONE: &str = "5511976540011";

fn key(parts: &[&str]) -> Key {
    Keys::new(&"chave".into()).digest(parts)
}

fn second(time: &str) -> String {
    instant(time).as_second().to_string()
}

/// The keys and variants stored after Marina books 08:00 and, if `moved` names that appointment, moves it to 08:30.
fn stored<C: Clinic + Default>(more: &[(&str, &str)], moved: Option<&str>) -> BTreeSet<Key> {
    let ((setup, token), store) = (settings(C::settings("http://127.0.0.1"), more), Arc::new(MemoryStore::default()));
    let ledger = Ledger::new(store.clone(), secret("chave"), setup.settings.settle);
    let tools = Tools::new(setup, Arc::new(Direct(Mutex::new(C::default()))), secret(&token), ledger);
    on_virtual_clock(async {
        for (tool, time) in [Some(("agendar", "08:00")), moved.map(|_| ("remarcar", "08:30"))].into_iter().flatten() {
            let arguments = json!({
                "startAt": instant(time), "patient": {"name": "Marina de Tavares"}, "appointmentId": moved,
                "slotId": format!("{DAY}|311|20|1|{time}"), "specialtyId": "6101",
            });
            let context = Context { request_id: None, sender_id: None, patient_phone: Some(PHONE.to_owned()) };
            let result = tools.call(ToolRequest { tool: tool.to_owned(), arguments, context }, instant("00:00")).await;
            assert_eq!(result["duplicate"], false, "{result}");
        }
        let claims = store.scan(instant("00:00")).await.unwrap().records.into_iter().flat_map(|record| record.claims);
        claims.flat_map(|claim| claim.intent.locks).flat_map(|lock| [Some(lock.key), lock.variant]).flatten().collect()
    })
}

#[test]
fn zpro_keys_are_those_of_format_2() {
    let [old, new] = ["08:00", "08:30"].map(|time| key(&["zpro-start", &second(time)]));
    let half_hour = key(&["zpro-half-hour", &(instant("08:30").as_second() / 1_800).to_string()]);
    let first_half_hour = key(&["zpro-half-hour", &(instant("08:00").as_second() / 1_800).to_string()]);
    let expected =
        [old, new, key(&["zpro-row", "3001"]), first_half_hour, half_hour, key(&["sender-phone", PHONE])].into();
    assert_eq!(stored::<Zpro>(&[("ZPRO_OPENING_HOURS", "seg 08:00-12:00")], Some("3001")), expected);
}

#[test]
fn klingo_keys_are_those_of_format_1_and_the_senders() {
    let sender = key(&["sender-phone", PHONE]);
    let slot = |time| key(&["klingo-slot", "id P4101", &format!("{DAY}|311|20|1|{time}")]);
    let [old, new] = ["08:00", "08:30"].map(|time| key(&["klingo-booking", "id P4101", &second(time)]));
    let appointment = key(&["klingo-appointment", "id P4101", "81002"]);
    assert_eq!(stored::<Klingo>(&[], Some("81002")), [old, new, slot("08:30"), appointment, sender.clone()].into());
    assert_eq!(
        stored::<Klingo>(&[("KLINGO_FLOW", "hold")], None),
        [key(&["klingo-hold", slot("08:00").as_str()]), sender].into()
    );
}
