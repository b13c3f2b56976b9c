//! Items in a store. An item's row is named after its subject, so that calls about one thing meet in one row.

use agenda_domain::{
    ledger::{Keys, StoreError},
    random_id,
    values::Zone,
};
use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use crate::{Contact, Item, Kind, Row, Shelf, Store, Visit, seal::Seal};

const OPEN_KEPT: SignedDuration = SignedDuration::from_hours(60 * 24);
const CLOSED_KEPT: SignedDuration = SignedDuration::from_hours(7 * 24);
const SUBJECT_CHARACTERS: usize = 20;

/// The inbox, for one call.
pub(crate) struct Inbox<'a> {
    pub store: &'a dyn Store,
    pub now: Timestamp,
    keys: Keys,
    seal: Seal,
}

pub struct OpenItems {
    /// Urgent ones first, then the oldest.
    pub items: Vec<Item>,
    /// How many are damaged, of a later format, or sealed under another ledger key.
    pub unreadable: usize,
}

impl<'a> Inbox<'a> {
    pub(crate) fn new(store: &'a dyn Store, keys: Keys, now: Timestamp) -> Self {
        Self { store, now, seal: Seal::new(&keys), keys }
    }

    /// A digest that names nobody. Part of the stored format.
    pub(crate) fn subject(&self, parts: &[&str]) -> String {
        self.keys.digest(&[&["reception-item"], parts].concat()).as_str()[..SUBJECT_CHARACTERS].to_owned()
    }

    pub(crate) fn draft(&self, id: String, kind: Kind, contact: Contact, appointment: Option<Visit>) -> Item {
        Item { id, key: random_id(), kind, created_at: self.now, notes: Vec::new(), contact, appointment }
    }

    pub(crate) async fn open_items(&self) -> Result<OpenItems, StoreError> {
        let list = |shelf| self.store.list(shelf, self.now);
        let (mut rows, notices) = tokio::try_join!(list(Shelf::Handovers), list(Shelf::Notices))?;
        rows.extend(notices);
        let stored = rows.len();
        let mut items = Vec::from_iter(rows.into_iter().filter_map(|row| self.seal.open(&row.sealed, &row.id)));
        items.sort_by_key(|item| (!item.is_urgent(), item.created_at));
        Ok(OpenItems { unreadable: stored - items.len(), items })
    }

    /// The open item about a subject.
    pub(crate) async fn get(&self, shelf: Shelf, subject: &str) -> Result<Option<Item>, StoreError> {
        let open = |row: Row| {
            let item = self.seal.open(&row.sealed, &row.id);
            item.ok_or_else(|| StoreError::refused("an item is damaged, or in a later format"))
        };
        self.store.get(shelf, subject, self.now).await?.map(open).transpose()
    }

    pub(crate) async fn find(&self, id: &str) -> Result<Option<Item>, StoreError> {
        let get = |shelf| self.get(shelf, subject_of(id));
        let (handover, notice) = tokio::try_join!(get(Shelf::Handovers), get(Shelf::Notices))?;
        Ok(handover.or(notice).filter(|item| item.id == id))
    }

    /// False when the open item about its subject is not the one that it `replaces`.
    pub(crate) async fn put(&self, item: &Item, replaces: Option<&Item>) -> Result<bool, StoreError> {
        let id = subject_of(&item.id);
        let row = Row {
            id: id.to_owned(),
            revision: item.key.clone(),
            sealed: self.seal.close(item, id),
            expires_at: (self.now + OPEN_KEPT).as_second(),
        };
        self.store.put(shelf_of(item), &row, replaces.map(|earlier| earlier.key.as_str()), self.now).await
    }

    /// False when the item has changed since it was read.
    pub(crate) async fn remove(&self, item: &Item) -> Result<bool, StoreError> {
        self.store.remove(shelf_of(item), subject_of(&item.id), &item.key, self.now).await
    }

    /// Keeps only the id, by which a second closing is told from a mistake. An item that is still open goes before it.
    pub(crate) async fn mark_closed(&self, id: &str) -> Result<(), StoreError> {
        self.mark(Shelf::Closed, id, self.now + CLOSED_KEPT).await.map(drop)
    }

    pub(crate) async fn was_closed(&self, id: &str) -> Result<bool, StoreError> {
        Ok(self.store.get(Shelf::Closed, id, self.now).await?.is_some())
    }

    /// True for the first call that marks `id`.
    pub(crate) async fn mark(&self, shelf: Shelf, id: &str, until: Timestamp) -> Result<bool, StoreError> {
        let row = Row { id: id.to_owned(), revision: random_id(), sealed: Vec::new(), expires_at: until.as_second() };
        self.store.put(shelf, &row, None, self.now).await
    }
}

/// For a subject that may come up again once it is closed: closing the earlier item must not close the later one.
pub(crate) fn fresh_id(subject: &str) -> String {
    format!("{subject}-{}", &random_id()[..8])
}

pub(crate) fn is_an_id(text: &str) -> bool {
    (SUBJECT_CHARACTERS..=2 * SUBJECT_CHARACTERS).contains(&text.len()) && subject_of(text).len() == SUBJECT_CHARACTERS
}

fn subject_of(id: &str) -> &str {
    id.split_once('-').map_or(id, |(subject, _)| subject)
}

fn shelf_of(item: &Item) -> Shelf {
    if matches!(item.kind, Kind::Handover(_)) { Shelf::Handovers } else { Shelf::Notices }
}

impl OpenItems {
    /// As `GET /inbox` gives them.
    pub fn to_json(&self, zone: &Zone) -> Value {
        let mut inbox = json!({"success": true});
        inbox["items"] = self.items.iter().map(|item| item.to_json(zone)).collect();
        if self.unreadable > 0 {
            inbox["unreadable"] = self.unreadable.into();
        }
        inbox
    }
}
