//! What `agendar` does alike on both kinds of provider.

mod arguments;
mod cap;
mod ledger;
mod ledger_outage;
mod lost_replies;
mod other_phones;
mod second_booking;
mod strangers;
mod times;
mod two_processes;
