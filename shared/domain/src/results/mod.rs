//! What tools return. `answer` is what a provider gives, and `shown` is the JSON that the agent reads.

mod answer;
mod handover;
mod own_appointments;
mod schema;
mod shown;

pub use answer::{Answer, Written};
pub use handover::mention_handover;
pub use own_appointments::OwnAppointments;
pub use schema::{catalog, handover, own_appointments, registration, schema_of, slots, write};
