//! Staff close an item, and say what they saw in the agenda.

use agenda_domain::{
    Call,
    ledger::{Resolution, ResolveError, StoreError},
    sender::Sender,
};

use crate::{Kind, Reception, inbox::is_an_id};

#[derive(Debug, thiserror::Error)]
pub enum CloseError {
    #[error("there is no item with that id")]
    Unknown,
    #[error("the item has changed since that key was given out; read it again")]
    Stale,
    #[error(transparent)]
    Unresolved(#[from] ResolveError),
    #[error(transparent)]
    Store(#[from] StoreError),
}

impl Reception {
    /// Also succeeds for an item that was closed already. `resolution` is for an `unsettled` one.
    pub async fn close(
        &self,
        id: &str,
        key: Option<&str>,
        mut resolution: Option<Resolution>,
        call: &Call,
    ) -> Result<(), CloseError> {
        if !is_an_id(id) {
            return Err(CloseError::Unknown);
        }
        let inbox = self.inbox(call).await?;
        while let Some(item) = inbox.find(id).await? {
            if key.is_some_and(|key| key != item.key) {
                return Err(CloseError::Stale);
            }
            if let (Kind::Unsettled { reference, .. }, Some(resolution)) = (&item.kind, resolution.take()) {
                self.resolve(reference, resolution, call).await?;
            }
            inbox.mark_closed(id).await?;
            if inbox.remove(&item).await? {
                return Ok(());
            }
        }
        if inbox.was_closed(id).await? { Ok(()) } else { Err(CloseError::Unknown) }
    }

    /// Settles a write in the ledger. As when a call learns its outcome, it is then counted and its item is closed.
    pub async fn resolve(&self, reference: &str, resolution: Resolution, call: &Call) -> Result<(), ResolveError> {
        self.ledger.resolve(reference, resolution, call).await?;
        self.act_on(call.take_events(), &Sender::default(), call.now()).await;
        Ok(())
    }
}
