//! The clinic's WhatsApp contacts.

use http::StatusCode;
use serde::Serialize;
use serde_json::{Value, json};

use super::{agenda::Zpro, fields::Refusal};

/// The name is the one that its owner shows on WhatsApp, and need not be a person's.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Contact {
    pub id: u64,
    pub name: String,
    pub number: String,
}

impl Zpro {
    /// Stores a contact under the next id, from 1.
    pub fn add_contact(&mut self, name: &str, number: &str) -> Contact {
        let id = self.contacts.iter().map(|contact| contact.id).max().unwrap_or_default() + 1;
        let contact = Contact { id, name: name.into(), number: number.into() };
        self.contacts.push(contact.clone());
        contact
    }

    /// Any part of a number or a name matches, so other people come too. The ninth digit is taken as given.
    pub(super) fn search_contacts(&self, body: &Value) -> Value {
        let wanted = body["searchParam"].as_str().unwrap_or_default().to_lowercase();
        let matches =
            |contact: &&Contact| contact.number.contains(&wanted) || contact.name.to_lowercase().contains(&wanted);
        let found: Vec<_> = self.contacts.iter().filter(matches).collect();
        let pagination = json!({"total": found.len(), "page": 1, "limit": found.len(), "totalPages": 1});
        json!({"success": true, "data": found, "pagination": pagination})
    }

    /// The contact that a row with this `contactId` shows. Once there are any contacts, another id is refused.
    pub(super) fn contact_to_link(&self, id: u64) -> Result<Option<Contact>, Refusal> {
        match self.contacts.iter().find(|contact| contact.id == id) {
            None if !self.contacts.is_empty() => Err(Refusal(StatusCode::NOT_FOUND, "ERR_CONTACT_NOT_FOUND")),
            contact => Ok(contact.cloned()),
        }
    }
}
