//! What the contract tests take on trust: that the simulated providers are as awkward as the real ones.

mod clinicall_patients;
mod clinicall_rows;
mod clinicall_support;
mod controls;
mod feegow;
mod google;
mod klingo_booking;
mod klingo_confirmation;
mod klingo_patients;
mod klingo_visits;
mod support;
mod zpro;
mod zpro_busy;
mod zpro_quirks;
