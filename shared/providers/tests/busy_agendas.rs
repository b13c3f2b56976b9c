//! A Z-PRO agenda of real size behind a slow server, on a virtual clock.

use std::{
    sync::{Arc, Mutex},
    time::Duration,
};

use agenda_domain::{
    Context, Secret, ToolRequest,
    ledger::{Key, Ledger, MemoryStore, Record, Replacement, Scan, Store, StoreError},
};
use agenda_providers::{Connection, Fault, Reply, Setup, Tools, Transport};
use agenda_simulators::{
    Clinic, Zpro,
    zpro::{Appointment, Envelope, TOKEN},
};
use async_trait::async_trait;
use futures_util::future::join_all;
use jiff::{SignedDuration, Timestamp, ToSpan, civil::Date};
use secrecy::SecretString;
use serde_json::{Value, json};
use tokio::time::{Instant, sleep};

/// A Monday.
const TODAY: Date = jiff::civil::date(2099, 3, 2);
const PHONE: &str = "5531975310246";
const SHORT_LOOK_BACK: &str = "[rules]\nsecond_booking = \"allow\"\n[agenda]\nlongest_block_days = 1";

fn at(day: i32, time: &str) -> Timestamp {
    format!("{}T{time}-03:00", TODAY + day.days()).parse().unwrap()
}

#[derive(Default)]
struct Counts {
    requests: usize,
    open: usize,
    most_open: usize,
    ledger_calls: usize,
}

struct Slow {
    zpro: Mutex<Zpro>,
    delay: Duration,
    store: MemoryStore,
    counts: Mutex<Counts>,
}

#[async_trait]
impl Transport for Slow {
    async fn send(&self, request: http::Request<Vec<u8>>, _: Connection, timeout: Duration) -> Result<Reply, Fault> {
        {
            let counts = &mut *self.counts.lock().unwrap();
            (counts.requests, counts.open) = (counts.requests + 1, counts.open + 1);
            counts.most_open = counts.most_open.max(counts.open);
        }
        sleep(self.delay.min(timeout)).await;
        self.counts.lock().unwrap().open -= 1;
        let response = self.zpro.lock().unwrap().respond(&request, at(0, "07:00"));
        (self.delay <= timeout).then_some(response.into()).ok_or(Fault::Timeout)
    }
}

impl Slow {
    async fn ledger_call(&self) {
        self.counts.lock().unwrap().ledger_calls += 1;
        sleep(Duration::from_millis(5)).await;
    }
}

#[async_trait]
impl Store for Slow {
    async fn read(&self, keys: &[Key], now: Timestamp) -> Result<Vec<Record>, StoreError> {
        self.ledger_call().await;
        self.store.read(keys, now).await
    }

    async fn write(&self, replacements: &[Replacement], now: Timestamp) -> Result<bool, StoreError> {
        self.ledger_call().await;
        self.store.write(replacements, now).await
    }

    async fn scan(&self, now: Timestamp) -> Result<Scan, StoreError> {
        self.store.scan(now).await
    }
}

struct Rig {
    tools: Tools,
    slow: Arc<Slow>,
    began: Instant,
}

impl Rig {
    /// `a_day` appointments in each working day's morning, in pages of 50.
    fn new(a_day: u16, delay_ms: u64, profile: Option<&str>, hours: &str) -> Self {
        let mut zpro = Zpro::default();
        zpro.page_cap = 50;
        zpro.fill_busy(TODAY, a_day);
        let mut variables = Zpro::settings("http://127.0.0.1");
        let more = [
            ("CLINIC_ID", "cheia"),
            ("SELF_SERVICE", "on"),
            ("ZPRO_OPENING_HOURS", hours),
            ("ZPRO_SLOT_MINUTES", "10"),
            ("CLINIC_PROFILE", profile.map_or("", |_| "set")),
        ];
        variables.extend(more.map(|(name, value)| (name.to_owned(), value.to_owned())));
        let setup = Setup::read(&|name| variables.get(name).cloned()).unwrap();
        let slow = Arc::new(Slow {
            zpro: Mutex::new(zpro),
            delay: Duration::from_millis(delay_ms),
            store: MemoryStore::default(),
            counts: Mutex::default(),
        });
        let secret = |text: &str| Secret::new("secret", SecretString::from(text));
        let ledger = Ledger::new(slow.clone(), secret("chave"), setup.settings.settle);
        let tools =
            Tools::new(setup, slow.clone(), secret(TOKEN), ledger).with_profile(profile.map(SecretString::from));
        Self { tools, slow, began: Instant::now() }
    }

    fn open_all_day(a_day: u16, delay_ms: u64, profile: Option<&str>) -> Self {
        Self::new(a_day, delay_ms, profile, "seg-sex 08:00-20:00")
    }

    async fn call(&self, phone: Option<&str>, tool: &str, arguments: Value) -> Value {
        let context = Context { patient_phone: phone.map(str::to_owned), ..Context::default() };
        let (began, before) = (Instant::now(), self.slow.counts.lock().unwrap().requests);
        let result = self
            .tools
            .call(ToolRequest { tool: tool.to_owned(), arguments, context }, at(0, "07:00") + self.began.elapsed())
            .await;
        println!("{tool}: {:?}, {} requests", began.elapsed(), self.slow.counts.lock().unwrap().requests - before);
        assert!(began.elapsed() < Duration::from_secs(25));
        result
    }

    async fn succeed(&self, tool: &str, arguments: Value) -> Value {
        let result = self.call(Some(PHONE), tool, arguments).await;
        assert_eq!(result["success"], true, "{tool}: {result}");
        result
    }

    async fn book_at_once(&self, count: i64) {
        let booking = |number: i64| {
            let start = at(2, "13:00") + SignedDuration::from_mins(10 * number);
            self.call(None, "agendar", json!({"startAt": start, "patient": {"name": format!("Paciente {number}")}}))
        };
        for result in join_all((0..count).map(booking)).await {
            assert_eq!(result["duplicate"], false, "{result}");
        }
    }

    fn take_counts(&self) -> Counts {
        std::mem::take(&mut self.slow.counts.lock().unwrap())
    }
}

fn booking(day: i32) -> Value {
    json!({"startAt": at(day, "15:00"), "patient": {"name": "Heloísa Vasques"}})
}

#[tokio::test(start_paused = true)]
async fn every_tool_answers_in_time_with_at_most_8_requests_open() {
    for (delay_ms, profile) in [(1_000, None), (500, Some(""))] {
        for day in [1, 25] {
            let rig = Rig::open_all_day(150, delay_ms, profile);
            rig.succeed("consultar_horarios", json!({"startDate": TODAY + day.days()})).await;
            let id = &rig.succeed("agendar", booking(day)).await["appointment"]["id"];
            assert_eq!(rig.succeed("consultar_agendamentos", json!({})).await["appointments"][0]["id"], *id);
            rig.succeed("remarcar", json!({"appointmentId": id, "startAt": at(day + 3, "16:00")})).await;
            rig.succeed("cancelar", json!({"appointmentId": id})).await;
            assert_eq!(rig.take_counts().most_open, 8);
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_fortnight_with_no_free_time_is_read_in_time() {
    let rig = Rig::new(150, 1_000, None, "seg-sex 08:00-08:10");
    assert_eq!(rig.succeed("consultar_horarios", json!({})).await["slots"], json!([]));
}

#[tokio::test(start_paused = true)]
async fn a_read_that_cannot_end_in_time_says_not_to_repeat_it() {
    let error = &Rig::open_all_day(150, 3_000, None).call(None, "agendar", booking(1)).await["error"];
    assert_eq!((&error["code"], &error["outcome"]), (&json!("ZPRO_TIMEOUT"), &json!("unchanged")));
    assert!(error["message"].as_str().unwrap().contains("repeti-la não adianta"), "{error}");
}

#[tokio::test(start_paused = true)]
async fn a_short_look_back_makes_at_most_10_requests() {
    for day in 7..12 {
        let rig = Rig::open_all_day(150, 1_000, Some(SHORT_LOOK_BACK));
        rig.succeed("consultar_horarios", json!({"startDate": TODAY + day.days(), "limit": 6})).await;
        assert!(rig.take_counts().requests <= 10);
        rig.succeed("agendar", booking(day)).await;
        assert!(rig.take_counts().requests <= 10);
    }
}

#[tokio::test(start_paused = true)]
async fn ten_patients_book_at_once_though_ties_come_in_any_order() {
    let rig = Rig::open_all_day(150, 300, None);
    rig.slow.zpro.lock().unwrap().ties_in_any_order = true;
    rig.book_at_once(10).await;
}

#[tokio::test(start_paused = true)]
async fn forty_patients_of_one_day_make_under_15_ledger_calls_each() {
    let rig = Rig::open_all_day(0, 300, None);
    rig.book_at_once(40).await;
    let calls = rig.take_counts().ledger_calls;
    assert!(calls < 40 * 15, "{calls}");
}

#[tokio::test(start_paused = true)]
async fn every_row_is_read_whatever_the_envelope_and_however_many_share_a_start() {
    for (envelope, sharing_a_start) in Envelope::ALL.into_iter().flat_map(|envelope| [(envelope, 1), (envelope, 70)]) {
        let rig = Rig::open_all_day(20, 10, None);
        let starts = (0..300).map(|number| at(number % 200, "14:00")).chain(vec![at(9, "16:00"); sharing_a_start]);
        {
            let zpro = &mut *rig.slow.zpro.lock().unwrap();
            (zpro.envelope, zpro.ties_in_any_order) = (envelope, true);
            zpro.add_many(starts.map(|start| Appointment::at(start).of("Heloísa Vasques", PHONE)));
        }
        let listed = rig.succeed("consultar_agendamentos", json!({})).await;
        assert_eq!(listed["appointments"].as_array().unwrap().len(), 300 + sharing_a_start);
    }
}

#[tokio::test(start_paused = true)]
async fn a_row_that_staff_delete_between_two_pages_hides_no_other() {
    for (envelope, requests) in Envelope::ALL.into_iter().flat_map(|envelope| (1..6).map(move |n| (envelope, n))) {
        let rig = Rig::open_all_day(0, 10, None);
        let ids = {
            let zpro = &mut *rig.slow.zpro.lock().unwrap();
            zpro.envelope = envelope;
            zpro.add_many((0..70).map(|_| Appointment::at(at(9, "16:00")).of("Heloísa Vasques", PHONE)))
        };
        let staff = async {
            sleep(Duration::from_millis(10 * requests + 5)).await;
            rig.slow.zpro.lock().unwrap().remove(ids[0]);
        };
        let (listed, ()) = tokio::join!(rig.succeed("consultar_agendamentos", json!({})), staff);
        let shown =
            |id: &u64| listed["appointments"].as_array().unwrap().iter().any(|row| row["id"] == *id.to_string());
        assert!(ids[1..].iter().all(shown), "after {requests} requests");
    }
}

#[tokio::test(start_paused = true)]
async fn ten_times_the_rows_cost_at_most_ten_times_the_requests() {
    let mut costs = Vec::new();
    for a_day in [150, 1_500] {
        let rig = Rig::open_all_day(a_day, 50, None);
        rig.succeed("agendar", booking(7)).await;
        costs.push(rig.take_counts().requests);
    }
    assert!(costs[1] <= 10 * costs[0], "{costs:?}");
}
