//! The page for a receptionist. Every address in it is relative, so it works under any prefix.

mod days;
mod inbox;
mod numbers;
mod render;
mod routes;
mod session;
mod words;
