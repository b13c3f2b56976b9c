//! What the contract tests take on trust: that the simulated providers are as awkward as the real ones.

use agenda_simulators::{
    Klingo, Zpro,
    klingo::{self, MARINA, OTAVIO, Patient},
    zpro,
};
use http::{Request, Response};
use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

const SLOT: &str = "2099-03-02|311|20|1|08:30";

fn minute(minutes: i64) -> Timestamp {
    Timestamp::UNIX_EPOCH + SignedDuration::from_mins(minutes)
}

fn request(method: &str, path: &str, bearer: &str, body: &Value) -> Request<Vec<u8>> {
    let head = Request::builder().method(method).uri(path).header("x-app-token", klingo::TOKEN);
    head.header("authorization", format!("Bearer {bearer}")).body(body.to_string().into_bytes()).unwrap()
}

fn read(response: Response<Vec<u8>>) -> (u16, Value) {
    (response.status().as_u16(), serde_json::from_slice(response.body()).unwrap_or_default())
}

fn ask_zpro(clinic: &mut Zpro, method: &str, action: &str, body: Value) -> (u16, Value) {
    let path = format!("/v2/api/external/{}/appointment/{action}", zpro::API_ID);
    read(clinic.handle(&request(method, &path, zpro::TOKEN, &body), minute(0)))
}

/// As a patient who was identified at minute 0.
fn ask_klingo(clinic: &mut Klingo, who: &Patient, line: &str, body: Value, minutes: i64) -> (u16, Value) {
    let facts = json!({"telefone": who.phone, "cpf": who.cpf});
    let (_, session) = read(clinic.handle(&request("POST", "/api/paciente/identificar", "", &facts), minute(0)));
    let (method, path) = line.split_once(' ').unwrap();
    read(clinic.handle(&request(method, path, session["access_token"].as_str().unwrap(), &body), minute(minutes)))
}

#[test]
fn zpro_takes_the_same_booking_twice_and_reads_a_bare_time_as_utc() {
    let mut clinic = Zpro::default();
    for _ in 0..2 {
        let (status, body) =
            ask_zpro(&mut clinic, "POST", "create", json!({"title": "t", "startAt": "2099-03-02T10:00"}));
        assert_eq!((status, &body["data"]["startAt"]), (201, &json!("2099-03-02T10:00:00.000Z")));
    }
    assert_eq!(clinic.standing().count(), 2);
}

#[test]
fn zpro_lists_by_inclusive_start_in_capped_pages() {
    let mut clinic = Zpro::default();
    clinic.page_cap = 2;
    let ids = [4, 3, 2, 1, 0].map(|minutes| clinic.add(zpro::Appointment::at(minute(minutes))));
    let query = format!("list?startFrom={}&startTo={}&limit=50&page=2", minute(1), minute(3));
    let (_, body) = ask_zpro(&mut clinic, "GET", &query, Value::Null);
    assert_eq!(body["data"]["pagination"], json!({"total": 3, "page": 2, "limit": 2, "totalPages": 2}));
    assert_eq!(body["data"]["data"], json!([clinic.appointment(ids[1])]));
}

#[test]
fn a_klingo_hold_lapses_after_ten_minutes_and_a_session_after_ten_hours() {
    let mut clinic = Klingo::default();
    let slot = json!({"id": SLOT, "procedimento": "6101"});
    assert_eq!(ask_klingo(&mut clinic, &MARINA, "POST /api/agenda/reservar", slot.clone(), 0).0, 200);
    assert_eq!(ask_klingo(&mut clinic, &OTAVIO, "POST /api/agenda/reservar", slot.clone(), 9).0, 403);
    assert_eq!(ask_klingo(&mut clinic, &OTAVIO, "POST /api/agenda/horario", slot.clone(), 9).0, 400);
    assert_eq!(ask_klingo(&mut clinic, &OTAVIO, "POST /api/agenda/horario", slot, 10).0, 200);
    assert_eq!(ask_klingo(&mut clinic, &OTAVIO, "GET /api/vouchers", Value::Null, 599).0, 200);
    assert_eq!(ask_klingo(&mut clinic, &OTAVIO, "GET /api/vouchers", Value::Null, 600).0, 401);
}

#[test]
fn klingo_cancels_anyones_voucher_once() {
    let mut clinic = Klingo::default();
    let voucher = json!({"id": clinic.add(MARINA.id, klingo::Slot::parse(SLOT).unwrap()).to_string()});
    assert_eq!(ask_klingo(&mut clinic, &OTAVIO, "DELETE /api/voucher", voucher.clone(), 0).0, 200);
    let (status, body) = ask_klingo(&mut clinic, &OTAVIO, "DELETE /api/voucher", voucher, 0);
    assert_eq!((status, &body["msg"]), (403, &json!("Voucher já cancelado")));
}

#[test]
fn klingo_searches_15_days_at_most() {
    let search = |last| {
        let line = format!("GET /api/agenda/horarios?especialidade=225120&inicio=2099-03-02&fim={last}");
        ask_klingo(&mut Klingo::default(), &MARINA, &line, Value::Null, 0)
    };
    assert_eq!(search("2099-03-16").0, 200);
    assert_eq!(search("2099-03-17").1["msg"], "Período excedido");
}
