//! One suite for every store. The DynamoDB part needs ministack, so `scripts/test-deployed` runs it.

mod cancelled_transactions;
mod file;

use std::{sync::Arc, time::Duration};

use agenda_aws::{DynamoStore, SdkConfig};
use agenda_domain::{
    Appointment, Secret,
    ledger::{
        self, Action, Claim, Intent, Key, KeyChecked, Keys, Kind, Lock, MemoryStore, Record, Replacement, Resolution,
        ResolveError, State, Store,
    },
    random_id,
};
use agenda_sqlite::LedgerFile;
use aws_sdk_dynamodb::types::{
    AttributeDefinition, AttributeValue, BillingMode, KeySchemaElement, KeyType, ScalarAttributeType,
};
use jiff::{SignedDuration, Timestamp};
use tokio::task::JoinSet;

/// Ahead of the real clock, so that no TTL sweep joins in.
const NOW: Timestamp = Timestamp::constant(4_000_000_000, 0);
const LIFE: Duration = Duration::from_secs(600);

fn key(name: &str) -> Key {
    Keys::new(&"test".into()).digest(&[name])
}

fn record(name: &str, state: State) -> Record {
    let intent = Intent { start: Some(NOW), ..Intent::new(Action::Book, vec![Lock::new(Kind::Booking, key(name))]) };
    let claim = Claim { reference: random_id(), intent, state, ends_at: NOW, expires_at: NOW + LIFE };
    Record { revision: Some(random_id()), expires_at: claim.expires_at.as_second(), claims: vec![claim] }
}

fn replacement(name: &str, record: &Record, over: Option<&Record>) -> Replacement {
    Replacement { key: key(name), record: record.clone(), replaces: over.and_then(|over| over.revision.clone()) }
}

async fn put(store: &dyn Store, name: &str, record: &Record, over: Option<&Record>, now: Timestamp) -> bool {
    store.write(&[replacement(name, record, over)], now).await.unwrap()
}

async fn get(store: &dyn Store, name: &str, now: Timestamp) -> Record {
    store.read(&[key(name)], now).await.unwrap().remove(0)
}

async fn several_records_are_written_all_or_none(store: Arc<dyn Store>) {
    let [a, b, later] = ["a", "b", "b"].map(|name| record(name, State::InFlight));
    assert!(put(&*store, "b", &b, None, NOW).await);
    let both = |b_over| [replacement("a", &a, None), replacement("b", &later, b_over)];
    let keys = ["b", "c", "a"].map(key);
    assert!(!store.write(&both(None), NOW).await.unwrap());
    assert_eq!(store.read(&keys, NOW).await.unwrap(), [b.clone(), Record::default(), Record::default()]);
    assert!(store.write(&both(Some(&b)), NOW).await.unwrap());
    assert_eq!(store.read(&keys, NOW).await.unwrap(), [later, Record::default(), a]);
}

async fn a_record_reads_back_whole(store: Arc<dyn Store>) {
    assert_eq!(get(&*store, "a", NOW).await, Record::default());
    let appointment = Appointment { id: Some("7".into()), unit: Some("São João".into()), ..Appointment::default() };
    let written = record("a", State::Done(Box::new(appointment)));
    assert!(put(&*store, "a", &written, None, NOW).await);
    assert_eq!(get(&*store, "a", NOW).await, written);
}

async fn a_write_needs_the_revision_that_is_stored(store: Arc<dyn Store>) {
    let [first, second, third] = [(); 3].map(|()| record("a", State::InFlight));
    assert!(!put(&*store, "a", &second, Some(&first), NOW).await);
    assert!(put(&*store, "a", &first, None, NOW).await);
    assert!(!put(&*store, "a", &second, None, NOW).await);
    assert!(put(&*store, "a", &second, Some(&first), NOW).await);
    assert!(!put(&*store, "a", &third, Some(&first), NOW).await);
    assert_eq!(get(&*store, "a", NOW).await, second);
}

async fn a_retried_write_does_not_lose_to_itself(store: Arc<dyn Store>) {
    let [first, second] = [(); 2].map(|()| record("a", State::InFlight));
    for (written, over) in [(&first, None), (&first, None), (&second, Some(&first)), (&second, Some(&first))] {
        assert!(put(&*store, "a", written, over, NOW).await);
    }
}

async fn an_expired_record_is_absent(store: Arc<dyn Store>) {
    let old = record("a", State::Unknown);
    let new = Record { expires_at: old.expires_at + 60, ..record("a", State::InFlight) };
    assert!(put(&*store, "a", &old, None, NOW).await);
    assert!(!put(&*store, "a", &new, None, NOW + LIFE - Duration::from_millis(1)).await);
    assert_eq!(get(&*store, "a", NOW + LIFE).await, Record::default());
    assert_eq!(store.scan(NOW + LIFE).await.unwrap().records, []);
    assert!(!put(&*store, "a", &new, Some(&old), NOW + LIFE).await);
    assert!(put(&*store, "a", &new, None, NOW + LIFE).await);
}

async fn one_of_many_racing_claims_wins(store: Arc<dyn Store>) {
    let claims = (0..16)
        .map(|_| store.clone())
        .map(|store| async move { put(&*store, "a", &record("a", State::InFlight), None, NOW).await });
    assert_eq!(JoinSet::from_iter(claims).join_all().await.into_iter().filter(|won| *won).count(), 1);
}

async fn a_scan_reads_every_page(store: Arc<dyn Store>) {
    // Together over the megabyte that ends one of DynamoDB's pages.
    let large = Appointment { unit: Some("x".repeat(300_000)), ..Appointment::default() };
    for name in ["a", "b", "c", "d", "e"] {
        assert!(put(&*store, name, &record(name, State::Done(Box::new(large.clone()))), None, NOW).await);
    }
    assert_eq!(store.scan(NOW).await.unwrap().records.len(), 5);
}

async fn an_operator_resolves_what_is_pending(store: Arc<dyn Store>) {
    let (lost, unmapped, settle) =
        (record("a", State::InFlight), record("b", State::MappingPending), SignedDuration::from_secs(300));
    assert!(put(&*store, "a", &lost, None, NOW).await && put(&*store, "b", &unmapped, None, NOW).await);
    assert_eq!(
        ledger::pending(&*store, NOW - settle).await.unwrap().claims,
        unmapped.claims,
        "a running claim is not pending"
    );
    assert_eq!(ledger::pending(&*store, NOW).await.unwrap().claims.len(), 2);

    let resolve = async |record: &Record, resolution, now| {
        ledger::resolve(&*store, &record.claims[0].reference, resolution, settle, now).await
    };
    assert!(matches!(resolve(&lost, Resolution::NeverLanded, NOW).await, Err(ResolveError::NotSettled(_))));
    resolve(&unmapped, Resolution::Stands { appointment_id: Some("9".into()) }, NOW).await.unwrap();
    resolve(&lost, Resolution::NeverLanded, NOW + settle).await.unwrap();
    assert!(matches!(resolve(&unmapped, Resolution::NeverLanded, NOW + settle).await, Err(ResolveError::NotPending)));
    assert_eq!(get(&*store, "a", NOW + LIFE / 2 + Duration::from_secs(62)).await, Record::default());
    assert_eq!(get(&*store, "b", NOW + settle).await.claims[0].result_id(), Some("9"));
}

fn under_key(store: &Arc<dyn Store>, secret: &str) -> KeyChecked {
    KeyChecked::new(store.clone(), Secret::new("ledger key", secrecy::SecretString::from(secret)))
}

async fn a_ledger_gets_its_keys_check_value_at_its_next_write_and_then_takes_no_other_key(store: Arc<dyn Store>) {
    assert!(put(&*store, "released", &record("released", State::Unknown), None, NOW).await);
    let (ours, other) = (under_key(&store, "first"), under_key(&store, "second"));
    other.check(NOW).await.unwrap();
    assert_eq!(get(&ours, "released", NOW).await.claims.len(), 1);
    assert!(put(&ours, "a", &record("a", State::InFlight), None, NOW).await);
    assert!(put(&under_key(&store, "first"), "b", &record("b", State::InFlight), None, NOW).await);

    let centuries_on = NOW + LIFE * 20_000_000;
    let full_request = Vec::from_iter((0..ledger::MOST_KEYS).map(|number| key(&number.to_string())));
    for now in [NOW, centuries_on] {
        assert!(!put(&other, "c", &record("c", State::InFlight), None, now).await);
        for keys in [&full_request[..1], &full_request[..2], &full_request] {
            assert!(other.read(keys, now).await.unwrap_err().cause.contains("another key"));
            assert_eq!(under_key(&store, "first").read(keys, now).await.unwrap().len(), keys.len());
        }
    }
    assert_eq!(get(&*store, "c", NOW).await, Record::default());
}

async fn new_table() -> (SdkConfig, String) {
    let endpoint = std::env::var("AWS_ENDPOINT_URL").expect("AWS_ENDPOINT_URL names ministack");
    assert!(agenda_domain::is_loopback(&endpoint.parse().unwrap()), "these tests run only on loopback");
    let (aws, table) =
        (agenda_aws::lambda_config(&agenda_aws::process_environment).unwrap(), format!("store-test-{}", random_id()));
    let id =
        AttributeDefinition::builder().attribute_name("id").attribute_type(ScalarAttributeType::S).build().unwrap();
    let schema = KeySchemaElement::builder().attribute_name("id").key_type(KeyType::Hash).build().unwrap();
    let create =
        aws_sdk_dynamodb::Client::new(&aws).create_table().table_name(&table).billing_mode(BillingMode::PayPerRequest);
    create.attribute_definitions(id).key_schema(schema).send().await.unwrap();
    (aws, table)
}

macro_rules! on_every_store {
    ($($test:ident),*) => {$(
        mod $test {
            use super::*;

            #[tokio::test]
            async fn in_memory() {
                $test(Arc::new(MemoryStore::default())).await;
            }

            #[tokio::test]
            async fn in_sqlite() {
                let folder = tempfile::tempdir().unwrap();
                let file = LedgerFile::open_or_create(&folder.path().join("ledger.sqlite"), "teste").unwrap();
                $test(Arc::new(file.store)).await;
            }

            #[tokio::test]
            #[ignore = "needs ministack; scripts/test-deployed runs it"]
            async fn in_dynamodb() {
                let (aws, table) = new_table().await;
                $test(Arc::new(DynamoStore::new(&aws, &table))).await;
            }
        }
    )*};
}

on_every_store!(
    a_record_reads_back_whole,
    several_records_are_written_all_or_none,
    a_write_needs_the_revision_that_is_stored,
    a_retried_write_does_not_lose_to_itself,
    an_expired_record_is_absent,
    one_of_many_racing_claims_wins,
    a_scan_reads_every_page,
    a_ledger_gets_its_keys_check_value_at_its_next_write_and_then_takes_no_other_key,
    an_operator_resolves_what_is_pending
);

#[tokio::test]
#[ignore = "needs ministack; scripts/test-deployed runs it"]
async fn a_record_of_a_later_format_is_an_error_and_never_absent() {
    let (aws, table) = new_table().await;
    let store = DynamoStore::new(&aws, &table);
    assert!(put(&store, "a", &record("a", State::Unknown), None, NOW).await);
    let client = aws_sdk_dynamodb::Client::new(&aws);
    let mut item = client.scan().table_name(&table).send().await.unwrap().items.unwrap().remove(0);
    item.insert("format".to_owned(), AttributeValue::N((ledger::FORMAT + 1).to_string()));
    client.put_item().table_name(&table).set_item(Some(item)).send().await.unwrap();
    assert!(store.read(&[key("a")], NOW).await.is_err());
    assert!(put(&store, "b", &record("b", State::Unknown), None, NOW).await);
    let pending = ledger::pending(&store, NOW).await.unwrap();
    assert_eq!((pending.claims.len(), pending.unreadable), (1, 1), "a scan goes on past it");
}
