//! What takes many seconds, or years, on a virtual clock.

mod clinicall;
mod crowds;
mod klingo_rate_limit;
mod registrations;
mod rig;
