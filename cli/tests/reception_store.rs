//! One suite for every store of reception. The DynamoDB part needs ministack, so `scripts/test-deployed` runs it.

use std::sync::Arc;

use agenda_aws::{ReceptionTable, SdkConfig};
use agenda_domain::{
    Call, Secret,
    ledger::{self, Ledger},
    random_id,
    sender::Sender,
    values::{Phone, Zone},
};
use agenda_reception::{
    CloseError, Counter, Counts, HandedOver, Handover, HandoverError, MOST_OPEN_HANDOVERS, MemoryStore, Month, Reason,
    Reception, Row, Shelf, Store,
};
use agenda_sqlite::LedgerFile;
use aws_sdk_dynamodb::types::{AttributeDefinition, BillingMode, KeySchemaElement, KeyType, ScalarAttributeType};
use jiff::{SignedDuration, Timestamp, civil::date};
use secrecy::SecretString;
use tokio::task::JoinSet;

/// 2 October 2096: ahead of the real clock, so that no TTL sweep joins in.
const NOW: Timestamp = Timestamp::constant(4_000_000_000, 0);
const PHONE: &str = "5531975310246";

fn after(days: i64) -> Timestamp {
    NOW + SignedDuration::from_hours(24 * days)
}

fn call(at: Timestamp) -> Call {
    Call::start(None, at)
}

fn row(id: &str, bytes: usize) -> Row {
    Row { id: id.to_owned(), revision: random_id(), sealed: vec![0xfe; bytes], expires_at: after(1).as_second() }
}

fn reception(store: &Arc<dyn Store>, key: &str) -> Reception {
    let key = Secret::new("ledger key", SecretString::from(key));
    let ledger = Ledger::new(Arc::new(ledger::MemoryStore::default()), key, SignedDuration::from_mins(5));
    Reception::new(store.clone(), Arc::new(ledger), "teste", &Zone::default())
}

async fn hand_over(
    reception: &Reception,
    is_verified: bool,
    summary: &str,
    at: Timestamp,
) -> Result<HandedOver, HandoverError> {
    let phone = Phone::parse(PHONE).ok();
    let mut sender = Sender::default();
    sender.phone = phone.clone().filter(|_| is_verified);
    let patient_name = Some("Heloísa Vasques".to_owned());
    let asked = Handover { reason: Reason::Atendente, summary: summary.to_owned(), patient_name, patient_phone: phone };
    reception.hand_over(&asked, &sender, &call(at)).await
}

async fn open_notes(reception: &Reception, at: Timestamp) -> Vec<Vec<String>> {
    reception.open_items(&call(at)).await.unwrap().items.into_iter().map(|item| item.notes).collect()
}

async fn a_put_or_a_removal_needs_the_revision_that_is_stored(store: Arc<dyn Store>) {
    let (shelf, first, second) = (Shelf::Notices, row("a", 0), row("a", 9));
    assert!(!store.put(shelf, &second, Some(&first.revision), NOW).await.unwrap());
    for _retry in 0..2 {
        assert!(store.put(shelf, &first, None, NOW).await.unwrap());
    }
    assert!(!store.put(shelf, &second, None, NOW).await.unwrap());
    assert!(store.put(shelf, &second, Some(&first.revision), NOW).await.unwrap());
    assert!(!store.remove(shelf, "a", &first.revision, NOW).await.unwrap());
    assert_eq!(store.get(shelf, "a", NOW).await.unwrap().as_ref(), Some(&second));
    for _retry in 0..2 {
        assert!(store.remove(shelf, "a", &second.revision, NOW).await.unwrap());
    }
    assert_eq!(store.get(shelf, "a", NOW).await.unwrap(), None);
}

async fn a_shelf_is_listed_whole_and_alone(store: Arc<dyn Store>) {
    // Together over the megabyte that ends one of DynamoDB's pages.
    let rows = ["a", "b", "c", "d", "e"].map(|id| row(id, 300_000));
    for row in &rows {
        assert!(store.put(Shelf::Handovers, row, None, NOW).await.unwrap());
    }
    assert!(store.put(Shelf::Closed, &row("a", 0), None, NOW).await.unwrap());
    let mut listed = store.list(Shelf::Handovers, NOW).await.unwrap();
    listed.sort_by(|one, other| one.id.cmp(&other.id));
    assert!(listed == rows);
    assert_eq!(store.size(Shelf::Handovers, NOW).await.unwrap(), 5);
    assert_eq!(store.size(Shelf::Handovers, after(1)).await.unwrap(), 0);
    assert!(store.put(Shelf::Closed, &row("a", 0), None, after(1)).await.unwrap(), "an expired row is absent");
}

async fn counts_added_at_once_all_count_and_last_25_months(store: Arc<dyn Store>) {
    let (first, last) = (date(2096, 10, 1), date(2096, 10, 31));
    let add = |day, counter| {
        let store = store.clone();
        async move { store.add(day, Counts::one(counter), NOW).await.unwrap() }
    };
    JoinSet::from_iter((0..16).map(|_| add(last, Counter::Booked))).join_all().await;
    for (day, counter) in [(last, Counter::Moved), (first, Counter::Searches), (date(2096, 11, 1), Counter::Booked)] {
        add(day, counter).await;
    }
    let (reception, month) = (reception(&store, "key"), Month::of(first));
    let mut on_the_last = Counts::by(|counter| if counter == Counter::Booked { 16 } else { 0 });
    on_the_last += Counts::one(Counter::Moved);
    let days = async |at: &str| reception.report(month, at.parse().unwrap()).await.unwrap().days;
    assert_eq!(days("2098-11-30T12:00:00Z").await, [(first, Counts::one(Counter::Searches)), (last, on_the_last)]);
    assert_eq!(days("2098-12-01T12:00:00Z").await, []);
}

async fn handovers_made_at_once_meet_in_one_item(store: Arc<dyn Store>) {
    let reception = reception(&store, "key");
    let calls = (0..10).map(|number| {
        let reception = reception.clone();
        async move { hand_over(&reception, true, &format!("Recado {}", number % 5), NOW).await.unwrap() }
    });
    let answers = JoinSet::from_iter(calls).join_all().await;
    assert!(answers.iter().all(|answer| answer.item_id == answers[0].item_id));
    assert_eq!(answers.iter().filter(|answer| answer.duplicate).count(), 5);
    assert_eq!(open_notes(&reception, NOW).await.concat().len(), 5);
}

async fn an_item_lasts_60_days_from_its_last_change(store: Arc<dyn Store>) {
    let reception = reception(&store, "key");
    for (summary, day) in [("Primeiro", 0), ("Segundo", 10), ("Segundo", 20)] {
        hand_over(&reception, true, summary, after(day)).await.unwrap();
    }
    assert_eq!(open_notes(&reception, after(69)).await, [["Primeiro", "Segundo"]]);
    assert_eq!(open_notes(&reception, after(71)).await.len(), 0);
}

async fn a_closed_item_is_known_for_7_days_and_never_closes_a_later_one(store: Arc<dyn Store>) {
    let reception = reception(&store, "key");
    let first = hand_over(&reception, true, "Primeiro", NOW).await.unwrap().item_id;
    assert!(matches!(reception.close(&first, Some("old"), None, &call(NOW)).await, Err(CloseError::Stale)));
    reception.close(&first, None, None, &call(NOW)).await.unwrap();
    assert_eq!(store.list(Shelf::Handovers, NOW).await.unwrap(), []);

    assert_ne!(hand_over(&reception, true, "Segundo", after(1)).await.unwrap().item_id, first);
    reception.close(&first, None, None, &call(after(6))).await.unwrap();
    assert!(matches!(reception.close(&first, None, None, &call(after(8))).await, Err(CloseError::Unknown)));
    assert_eq!(open_notes(&reception, after(8)).await, [["Segundo"]]);
}

async fn an_item_opens_only_under_its_key_and_in_its_own_row(store: Arc<dyn Store>) {
    hand_over(&reception(&store, "key"), true, "Dor no siso", NOW).await.unwrap();
    let stored = store.list(Shelf::Handovers, NOW).await.unwrap().remove(0);
    let text = format!("{} {}", stored.id, String::from_utf8_lossy(&stored.sealed));
    assert_eq!(["siso", "Vasques", &PHONE[5..]].map(|private| text.contains(private)), [false; 3]);

    assert!(store.put(Shelf::Handovers, &Row { id: random_id(), ..stored }, None, NOW).await.unwrap());
    for (key, readable, unreadable) in [("key", 1, 1), ("another", 0, 2)] {
        let open = reception(&store, key).open_items(&call(NOW)).await.unwrap();
        assert_eq!((open.items.len(), open.unreadable), (readable, unreadable));
    }
}

async fn new_table() -> ReceptionTable {
    let endpoint = std::env::var("AWS_ENDPOINT_URL").expect("AWS_ENDPOINT_URL names ministack");
    assert!(agenda_domain::is_loopback(&endpoint.parse().unwrap()), "these tests run only on loopback");
    let (aws, clinic): (SdkConfig, _) =
        (agenda_aws::lambda_config(&agenda_aws::process_environment).unwrap(), random_id());
    let mut create = aws_sdk_dynamodb::Client::new(&aws).create_table().billing_mode(BillingMode::PayPerRequest);
    for (name, role) in [("shelf", KeyType::Hash), ("id", KeyType::Range)] {
        let text = AttributeDefinition::builder().attribute_name(name).attribute_type(ScalarAttributeType::S).build();
        let key = KeySchemaElement::builder().attribute_name(name).key_type(role).build();
        create = create.attribute_definitions(text.unwrap()).key_schema(key.unwrap());
    }
    create.table_name(format!("agenda-{clinic}-reception")).send().await.unwrap();
    ReceptionTable::of(&clinic, &aws)
}

fn in_file(folder: &tempfile::TempDir) -> Arc<dyn Store> {
    let file = LedgerFile::open_or_create(&folder.path().join("ledger.sqlite"), "teste").unwrap();
    Arc::new(file.reception().unwrap())
}

macro_rules! in_memory_sqlite_and_dynamodb {
    ($($test:ident),*) => {$(
        mod $test {
            use super::*;

            #[tokio::test]
            async fn in_memory_and_in_sqlite() {
                $test(Arc::new(MemoryStore::default())).await;
                $test(in_file(&tempfile::tempdir().unwrap())).await;
            }

            #[tokio::test]
            #[ignore = "needs ministack; scripts/test-deployed runs it"]
            async fn in_dynamodb() {
                $test(Arc::new(new_table().await)).await;
            }
        }
    )*};
}

in_memory_sqlite_and_dynamodb!(
    a_put_or_a_removal_needs_the_revision_that_is_stored,
    a_shelf_is_listed_whole_and_alone,
    counts_added_at_once_all_count_and_last_25_months,
    handovers_made_at_once_meet_in_one_item,
    an_item_lasts_60_days_from_its_last_change,
    a_closed_item_is_known_for_7_days_and_never_closes_a_later_one,
    an_item_opens_only_under_its_key_and_in_its_own_row
);

#[tokio::test]
async fn a_full_inbox_takes_only_verified_phones_and_additions() {
    let store: Arc<dyn Store> = Arc::new(MemoryStore::default());
    let reception = reception(&store, "key");
    let typed = hand_over(&reception, false, "Primeiro", NOW).await.unwrap().item_id;
    for _ in 1..MOST_OPEN_HANDOVERS {
        assert!(store.put(Shelf::Handovers, &row(&random_id(), 0), None, NOW).await.unwrap());
    }
    assert_eq!(hand_over(&reception, false, "Segundo", NOW).await.unwrap().item_id, typed);
    assert_ne!(hand_over(&reception, true, "Terceiro", NOW).await.unwrap().item_id, typed);
    reception.close(&typed, None, None, &call(NOW)).await.unwrap();
    assert!(matches!(hand_over(&reception, false, "Quarto", NOW).await, Err(HandoverError::Full)));
}

#[tokio::test]
async fn a_read_of_the_inbox_deletes_from_the_file_what_has_expired() {
    let folder = tempfile::tempdir().unwrap();
    let store = in_file(&folder);
    assert!(store.put(Shelf::Closed, &row("a", 0), None, NOW).await.unwrap());
    store.add(date(2096, 10, 2), Counts::one(Counter::Booked), NOW).await.unwrap();
    let file = rusqlite::Connection::open(folder.path().join("ledger.sqlite")).unwrap();
    for (day, expected) in [(0, (1, 1)), (2, (0, 1)), (800, (0, 0))] {
        store.list(Shelf::Handovers, after(day)).await.unwrap();
        let query = "SELECT (SELECT count(*) FROM reception_rows), (SELECT count(*) FROM reception_counts)";
        assert_eq!(file.query_one(query, [], |row| <(i64, i64)>::try_from(row)).unwrap(), expected);
    }
}
