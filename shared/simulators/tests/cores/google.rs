use agenda_simulators::{
    Clinic, Google,
    google::{CALENDAR_ID, EMAIL, Event, Role, SCOPE, key_file, revoked_key_file},
};
use aws_lc_rs::{rand::SystemRandom, rsa::KeyPair, signature::RSA_PKCS1_SHA256};
use base64::{
    Engine,
    engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD},
};
use jiff::civil::date;

use crate::support::*;

const URL: &str = "http://127.0.0.1";

fn grant(clinic: &mut Google, key_file: &str, scope: &str) -> (u16, Value) {
    let file: Value = serde_json::from_str(key_file).unwrap();
    let pem = String::from_iter(file["private_key"].as_str().unwrap().lines().filter(|line| !line.starts_with('-')));
    let key = KeyPair::from_pkcs8(&STANDARD.decode(pem).unwrap()).unwrap();
    let claims = json!({"iss": EMAIL, "scope": scope, "aud": file["token_uri"], "iat": 0, "exp": 3_600});
    let signed = [json!({"alg": "RS256"}), claims].map(|part| URL_SAFE_NO_PAD.encode(part.to_string())).join(".");
    let mut signature = vec![0; key.public_modulus_len()];
    key.sign(&RSA_PKCS1_SHA256, &SystemRandom::new(), signed.as_bytes(), &mut signature).unwrap();
    let mut request = request("POST", "/token", "", &Value::Null);
    let assertion = format!("{signed}.{}", URL_SAFE_NO_PAD.encode(signature));
    *request.body_mut() =
        format!("grant_type=urn:ietf:params:oauth:grant-type:jwt-bearer&assertion={assertion}").into();
    read(clinic.handle(&request, minute(0)))
}

struct Session {
    clinic: Google,
    token: String,
    minutes: i64,
}

impl Session {
    fn with(scope: &str) -> Self {
        let mut clinic = Google::default();
        let token = grant(&mut clinic, &key_file(URL), scope).1["access_token"].as_str().unwrap().to_owned();
        Self { clinic, token, minutes: 0 }
    }

    fn send(&mut self, method: &str, rest: &str, etag: Option<&Value>, body: Value) -> (u16, Value) {
        let path = format!("/calendar/v3/calendars/{}/events{rest}", CALENDAR_ID.replace('@', "%40"));
        let mut request = request(method, &path, &self.token, &body);
        request
            .headers_mut()
            .extend(etag.map(|etag| (http::header::IF_MATCH, etag.as_str().unwrap().parse().unwrap())));
        read(self.clinic.handle(&request, minute(self.minutes)))
    }

    fn get(&mut self, rest: &str) -> Value {
        self.send("GET", rest, None, Value::Null).1
    }

    fn insert(&mut self, id: &str) -> (u16, Value) {
        self.send(
            "POST",
            "",
            None,
            json!({"id": id, "start": {"dateTime": minute(0)}, "end": {"dateTime": minute(30)}}),
        )
    }

    fn listed(&mut self, query: &str) -> Vec<Value> {
        each(&self.get(&format!("?{query}"))["items"], "/id")
    }
}

fn reason(body: &Value) -> &str {
    body["error"]["errors"][0]["reason"].as_str().unwrap()
}

#[test]
fn a_grant_needs_the_accounts_key_and_a_true_clock() {
    let mut clinic = Google::default();
    assert_eq!(grant(&mut clinic, &key_file(URL), SCOPE).1["expires_in"], 3_599);
    assert_eq!(grant(&mut clinic, &revoked_key_file(URL), SCOPE).1["error"], "invalid_grant");
    for skew in [-600, 3_600] {
        clinic.clock_skew_seconds = skew;
        assert_eq!(grant(&mut clinic, &key_file(URL), SCOPE).1["error"], "invalid_grant");
    }
}

#[test]
fn a_token_needs_its_scope_and_ends() {
    assert_eq!(reason(&Session::with("email").get("")), "insufficientPermissions");
    let mut session = Session::with(SCOPE);
    session.minutes = 60;
    assert_eq!(reason(&session.get("")), "authError");
}

#[test]
fn a_calendar_may_be_read_only_or_not_shared() {
    let mut session = Session::with(SCOPE);
    session.clinic.add(Event { is_private: true, ..Event::between(minute(0), minute(30)).titled("Rita") });
    session.clinic.share(CALENDAR_ID, Role::Reader);
    let list = session.get("");
    assert_eq!((&list["accessRole"], list["items"][0].get("summary")), (&json!("reader"), None));
    assert_eq!(reason(&session.insert("abcde").1), "requiredAccessLevel");
    session.clinic.calendars.clear();
    assert_eq!(reason(&session.get("")), "notFound");
}

#[test]
fn an_id_is_used_once_even_after_its_event_is_deleted() {
    let mut session = Session::with(SCOPE);
    assert_eq!([session.insert("wxyz0").0, session.insert("abcde").0, session.insert("abcde").0], [400, 200, 409]);
    assert_eq!([(); 2].map(|()| session.send("DELETE", "/abcde", None, Value::Null).0), [204, 410]);
    assert_eq!(session.insert("abcde").0, 409);
    let deleted = session.get("/abcde");
    assert_eq!((&deleted["status"], deleted.get("start")), (&json!("cancelled"), None));
    assert_eq!([session.listed("").len(), session.listed("showDeleted=true").len()], [0, 1]);
    session.clinic.purge("abcde");
    assert_eq!(reason(&session.get("/abcde")), "notFound");
}

#[test]
fn an_edit_by_staff_makes_html_and_fails_a_write_with_the_old_etag() {
    let mut session = Session::with(SCOPE);
    let id = session.clinic.add(Event::between(minute(0), minute(30)).described("Paciente: Rita\nTelefone: 1"));
    let (path, title) = (format!("/{id}"), json!({"summary": "Outro"}));
    let old = session.get(&path);
    session.clinic.add_note(&id, "a < b");
    for method in ["PATCH", "DELETE"] {
        assert_eq!(session.send(method, &path, Some(&old["etag"]), title.clone()).0, 412);
    }
    let new = session.get(&path);
    assert_eq!(new["description"], "Paciente:&nbsp;Rita<br>Telefone:&nbsp;1<br>a &lt; b");
    assert_eq!(session.send("PATCH", &path, Some(&new["etag"]), title).1["summary"], "Outro");
    assert!(session.clinic.page().render().contains(">Rita<"));
}

#[test]
fn a_patch_merges_properties_and_drops_a_long_key() {
    let mut session = Session::with(SCOPE);
    session.insert("abcde");
    let mut patch =
        |private| session.send("PATCH", "/abcde", None, json!({"extendedProperties": {"private": private}})).1;
    patch(json!({"a": "1", "b": "2"}));
    let event = patch(json!({"b": null, "c": "3", "k".repeat(45): "4"}));
    assert_eq!(event["extendedProperties"]["private"], json!({"a": "1", "c": "3"}));
    assert_eq!(session.listed("privateExtendedProperty=a%3D1"), ["abcde"]);
    assert_eq!(session.listed("privateExtendedProperty=a%3D2").len(), 0);
}

#[test]
fn a_list_gives_what_overlaps_and_a_series_only_as_asked() {
    let mut session = Session::with(SCOPE);
    let weekly = session.clinic.add_weekly(Event::between(minute(0), minute(30)), 3);
    let leave = session.clinic.add(Event::all_day(date(1970, 1, 7), 2));
    let week = 7 * 24 * 60;
    let window = |from, to| format!("timeMin={}&timeMax={}", minute(from), minute(to));
    let expanded = |from, to| format!("singleEvents=true&orderBy=startTime&{}", window(from, to));
    assert_eq!(session.listed(&expanded(30, 2 * week)), [leave.as_str(), weekly[1].as_str()]);
    assert_eq!(session.listed(&window(30, 2 * week)), [leave.as_str()]);
    assert_eq!(session.get(&format!("/{leave}"))["transparency"], "transparent");
    session.send("DELETE", &format!("/{}", weekly[1]), None, Value::Null);
    assert_eq!(session.clinic.standing().count(), 3);
}

#[test]
fn pages_may_be_short_empty_or_behind() {
    let mut session = Session::with(SCOPE);
    (session.clinic.page_cap, session.clinic.empty_pages, session.clinic.list_lag_ms) = (2, true, 1);
    for id in ["aaaaa", "bbbbb", "ccccc"] {
        session.insert(id);
    }
    session.minutes = 1;
    session.insert("ddddd");
    let (mut page, mut sizes) = (session.get(""), Vec::new());
    loop {
        sizes.push(each(&page["items"], "/id").len());
        let Some(token) = page["nextPageToken"].as_str() else { break };
        page = session.get(&format!("?pageToken={token}"));
    }
    assert_eq!(sizes, [0, 2, 0, 1]);
}

#[test]
fn an_event_that_staff_put_on_another_calendar_looks_deleted_on_the_first() {
    let mut session = Session::with(SCOPE);
    session.insert("abcde");
    let moved = session.clinic.act("move_to_calendar", json!({"id": "abcde", "calendar": "outra"}), minute(0));
    assert_eq!((moved, &session.get("/abcde")["status"]), (Ok(json!({})), &json!("cancelled")));
    assert_eq!(session.clinic.event("abcde").unwrap().calendar, "outra");
}
