use agenda_simulators::{
    Zpro,
    zpro::{self, Appointment, ReminderRule},
};

use crate::support::*;

fn ask_root(clinic: &mut Zpro, method: &str, route: &str, body: Value) -> (u16, Value) {
    let path = format!("/v2/api/external/{}/{route}", zpro::API_ID);
    read(clinic.handle(&request(method, &path, zpro::TOKEN, &body), minute(0)))
}

fn list(clinic: &mut Zpro, query: &str) -> Value {
    ask_zpro(clinic, "GET", &format!("list?{query}"), Value::Null).1["data"].clone()
}

#[test]
fn a_search_for_contacts_matches_any_part_of_a_number() {
    let mut clinic = Zpro::default();
    for number in ["5511976540011", "551176540011", "55119765400119"] {
        clinic.add_contact("Bia", number);
    }
    let (_, body) = ask_root(&mut clinic, "POST", "contacts/search", json!({"searchParam": "5511976540011"}));
    assert_eq!(each(&body["data"], "/id"), [1, 3]);
}

#[test]
fn a_contact_id_links_whoever_has_it() {
    let mut clinic = Zpro::default();
    let stranger = clinic.add_contact("Deus é fiel", "5521965430022");
    let mut create =
        |id| ask_zpro(&mut clinic, "POST", "create", json!({"title": "t", "startAt": minute(0), "contactId": id}));
    assert_eq!(create(1).1["data"]["contact"], json!(stranger));
    assert_eq!(create(2), (404, json!({"error": "ERR_CONTACT_NOT_FOUND"})));
    let row = Appointment::at(minute(0)).linked_to(&stranger);
    assert_eq!((row.contact_name.as_deref(), row.contact_id), (Some("Deus é fiel"), Some(1)));
}

#[test]
fn a_description_is_kept_even_by_a_server_that_does_not_show_it() {
    let mut clinic = Zpro::default();
    ask_zpro(&mut clinic, "POST", "create", json!({"title": "t", "startAt": minute(0), "description": "um"}));
    assert_eq!(list(&mut clinic, "")["data"][0]["description"], "um");
    clinic.shows_description = false;
    let (_, body) = ask_zpro(&mut clinic, "POST", "update/3001", json!({"description": "dois"}));
    assert_eq!(body["data"].get("description"), None);
    assert_eq!(clinic.appointment(3001).unwrap().description.as_deref(), Some("dois"));
}

#[test]
fn a_server_may_ignore_search_refuse_a_large_page_and_count_only_the_page() {
    let mut clinic = Zpro::default();
    clinic.add_many(["Rita", "Íris", "Caio"].map(|name| Appointment::at(minute(0)).titled(name)));
    assert_eq!(each(&list(&mut clinic, "search=rita")["data"], "/id"), [3001]);
    (clinic.ignores_search, clinic.largest_limit, clinic.total_counts_page) = (true, Some(200), true);
    let page = list(&mut clinic, "search=rita&limit=2");
    assert_eq!(page["pagination"], json!({"total": 2, "page": 1, "limit": 2, "totalPages": 1}));
    assert_eq!(ask_zpro(&mut clinic, "GET", "list?limit=500", Value::Null).0, 400);
    assert_eq!(each(&list(&mut clinic, "limit=200")["data"], "/id").len(), 3);
}

#[test]
fn bounds_that_are_cut_to_a_date_lose_the_last_day() {
    let mut clinic = Zpro::default();
    clinic.add_many([60, 1500].map(|minutes| Appointment::at(minute(minutes))));
    let window = format!("startFrom={}&startTo={}", minute(120), minute(1600));
    assert_eq!(each(&list(&mut clinic, &window)["data"], "/id"), [3002]);
    clinic.cuts_bounds_to_date = true;
    assert_eq!(each(&list(&mut clinic, &window)["data"], "/id"), [3001]);
}

#[test]
fn the_reminder_rules_are_listed() {
    let mut clinic = Zpro::default();
    clinic.reminder_rules.push(ReminderRule { id: 1, name: "Véspera".into(), hours_before_event: 24, active: true });
    let (_, body) = ask_root(&mut clinic, "GET", "scheduleReminder/list", Value::Null);
    assert_eq!(body["data"], json!([{"id": 1, "name": "Véspera", "hoursBeforeEvent": 24, "active": true}]));
}
