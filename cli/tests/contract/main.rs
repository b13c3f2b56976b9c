//! Black-box tests of what users rely on: the real `agenda` binary, over HTTP, against the simulated clinics.
//!
//! Every tool call also checks the result's envelope, its output schema and that an error holds nothing private.
//! Every server's log is checked for private data when its test ends.

mod agendar;
mod arguments;
mod aws_profiles;
mod aws_stand_in;
mod bounds;
mod calendars;
mod cancelar_and_remarcar;
mod cast;
mod charts;
mod check;
mod clinicall;
mod consultar_horarios;
mod demo;
mod deploy_all;
mod endpoint;
mod feegow;
mod google;
mod klingo;
mod ledger_outages;
mod logs;
mod many_clinics;
mod one_server;
mod pasted_settings;
mod practice;
mod profile;
mod reception;
mod released;
mod reminders;
mod sender;
mod sender_id;
mod settings;
mod simulators;
mod support;
mod tls;
mod tool_list;
mod zpro;
