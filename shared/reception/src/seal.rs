//! An item as a store holds it: a format byte, a random nonce, and its JSON under AES-256-GCM.

use agenda_domain::ledger::Keys;
use aws_lc_rs::aead::{AES_256_GCM, Aad, NONCE_LEN, Nonce, RandomizedNonceKey};

use crate::Item;

const FORMAT: u8 = 1;

pub(crate) struct Seal(RandomizedNonceKey);

impl Seal {
    pub(crate) fn new(keys: &Keys) -> Self {
        // A digest has 128 bits, and these two are stored nowhere.
        let halves = ["first", "second"].map(|half| keys.digest(&["reception-seal", half]).as_str().to_owned());
        let key = hex::decode(halves.concat()).expect("a digest is in hex");
        Self(RandomizedNonceKey::new(&AES_256_GCM, &key).expect("two digests make 256 bits"))
    }

    /// The result opens only under the same `row_id`.
    pub(crate) fn close(&self, item: &Item, row_id: &str) -> Vec<u8> {
        let mut text = serde_json::to_vec(item).expect("an item holds only text, numbers and lists");
        let nonce = self.0.seal_in_place_append_tag(Aad::from(row_id), &mut text).expect("an item is short enough");
        [&[FORMAT], nonce.as_ref().as_slice(), &text].concat()
    }

    /// `None` for what is damaged, of a later format, or sealed under another key.
    pub(crate) fn open(&self, sealed: &[u8], row_id: &str) -> Option<Item> {
        let (nonce, text) = sealed.strip_prefix(&[FORMAT])?.split_first_chunk::<NONCE_LEN>()?;
        let mut text = text.to_vec();
        serde_json::from_slice(self.0.open_in_place(Nonce::from(nonce), Aad::from(row_id), &mut text).ok()?).ok()
    }
}
