use agenda_domain::{
    Call, Settings, SlotQuery, ToolError, Written,
    booking::{Booking, BookingFacts, BookingOptions},
    ledger::{Intent, Keys, Ledger, People},
    profile::{Fact, Rules},
    sender::Sender,
    values::Zone,
};
use jiff::Timestamp;

use crate::http::Upstream;

/// What a provider is lent for one call.
#[derive(Clone, Copy)]
pub(crate) struct Scope<'a> {
    pub settings: &'a Settings,
    pub zone: &'a Zone,
    pub rules: &'a Rules,
    pub facts: &'a [Fact],
    pub upstream: &'a Upstream,
    pub ledger: &'a Ledger,
    pub sender: &'a Sender,
    pub call: &'a Call,
}

impl Scope<'_> {
    pub(crate) fn within_rules(&self, query: SlotQuery) -> SlotQuery {
        query.within(self.rules, self.call.now(), self.zone)
    }

    /// The notice and the horizon, for a move. A booking's rules are applied by [`Self::book`].
    pub(crate) fn check_time(&self, start: Timestamp) -> Result<(), ToolError> {
        self.rules.check_time(start, self.call.now(), self.zone)
    }

    pub(crate) async fn book(
        &self,
        facts: impl BookingFacts,
        people: &People<'_>,
        intent: Intent,
        options: BookingOptions<'_>,
    ) -> Result<Written, ToolError> {
        let Self { rules, settings, call, ledger, .. } = *self;
        Booking { facts, people, intent, options, rules, settings, call }.make(ledger).await
    }

    /// Fetches the token too, so that an unset one fails before anything is claimed. In turn, both secrets come over one
    /// connection.
    pub(crate) async fn ledger_keys(&self) -> Result<Keys, ToolError> {
        self.upstream.token(self.call).await?;
        self.ledger.keys(self.call).await
    }
}
