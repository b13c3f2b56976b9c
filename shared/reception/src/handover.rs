//! The agent hands a conversation over.

use agenda_domain::{
    Call, Event,
    ledger::StoreError,
    random_id,
    sender::Sender,
    values::{Phone, fold},
};

use crate::{Contact, Item, Kind, Reason, Reception, Shelf, inbox::fresh_id};

/// Beyond these, only a sender whose phone the channel vouches for gets a new one.
pub const MOST_OPEN_HANDOVERS: usize = 1_000;
const MOST_NOTES: usize = 5;

pub struct Handover {
    pub reason: Reason,
    pub summary: String,
    pub patient_name: Option<String>,
    /// Used only when the sender has none.
    pub patient_phone: Option<Phone>,
}

pub struct HandedOver {
    pub item_id: String,
    pub duplicate: bool,
}

#[derive(Debug, thiserror::Error)]
pub enum HandoverError {
    #[error("there is no sender and no phone")]
    Nobody,
    #[error("the inbox is full")]
    Full,
    #[error(transparent)]
    Store(#[from] StoreError),
}

impl Reception {
    /// Returns once the item is stored.
    pub async fn hand_over(&self, asked: &Handover, sender: &Sender, call: &Call) -> Result<HandedOver, HandoverError> {
        // A typed phone is a subject of its own, so that nobody adds to the item of that phone's owner.
        let (known_by, who) = match (&sender.phone, &sender.id, &asked.patient_phone) {
            (Some(phone), ..) => ("phone", phone.canonical()),
            (None, Some(id), _) => ("sender-id", id.as_str()),
            (None, None, Some(typed)) => ("typed-phone", typed.canonical()),
            (None, None, None) => return Err(HandoverError::Nobody),
        };
        let inbox = self.inbox(call).await?;
        let subject = inbox.subject(&["handover", known_by, who, asked.reason.name()]);
        let contact = Contact::of(sender, asked.patient_name.clone(), asked.patient_phone.as_ref());
        // Each round that fails was won by another call.
        loop {
            let open = inbox.get(Shelf::Handovers, &subject).await?;
            let is_limited = open.is_none() && !contact.phone_verified;
            if is_limited && inbox.store.size(Shelf::Handovers, inbox.now).await? >= MOST_OPEN_HANDOVERS {
                return Err(HandoverError::Full);
            }
            let new = || inbox.draft(fresh_id(&subject), Kind::Handover(asked.reason), Contact::default(), None);
            let mut item = open.clone().unwrap_or_else(new);
            let duplicate = !add(&mut item, &asked.summary, contact.clone());
            let is_stored = open.as_ref() == Some(&item) || {
                item.key = random_id();
                inbox.put(&item, open.as_ref()).await?
            };
            if is_stored {
                if open.is_none() {
                    call.note(Event::HandedOver);
                }
                return Ok(HandedOver { item_id: item.id, duplicate });
            }
        }
    }
}

/// Whether the summary is new. A repeat still corrects the name and the phone.
fn add(item: &mut Item, summary: &str, given: Contact) -> bool {
    let known = std::mem::take(&mut item.contact);
    item.contact = Contact {
        name: given.name.or(known.name),
        phone: given.phone.or(known.phone),
        sender_id: given.sender_id.or(known.sender_id),
        ..given
    };
    let is_new = item.notes.iter().all(|note| fold(note) != fold(summary));
    if is_new {
        item.notes.push(summary.to_owned());
        item.notes.drain(..item.notes.len().saturating_sub(MOST_NOTES));
    }
    is_new
}
