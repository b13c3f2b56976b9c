//! `encaminhar`, the inbox, the numbers and the page. `tests/deployed/reception.ts` tries the page in a browser.

mod commands;
mod filed;
mod handover;
mod numbers;
mod page;
mod routes;

use jiff::{SignedDuration, Timestamp};
use reqwest::{Method, RequestBuilder};

use crate::{reminders::STAFF_TOKEN, support::*};

const RECEPTION: (&str, &str) = ("RECEPTION", "on");
const ON: [(&str, &str); 3] = [RECEPTION, STAFF_TOKEN, SELF_SERVICE];
const SUMMARY: &str = "Quer falar com uma pessoa.";

fn on_with<'a>(more: Settings<'a>) -> Vec<(&'a str, &'a str)> {
    [&ON[..], more].concat()
}

fn at_path(server: &Server, method: Method, path: &str) -> RequestBuilder {
    server.client.request(method, server.url.replace("/mcp", path))
}

/// The status and the body of the answer to the staff token.
async fn as_staff(request: RequestBuilder) -> (u16, Value) {
    let response = request.bearer_auth(STAFF_TOKEN.1).send().await.unwrap();
    assert_eq!(response.headers()["cache-control"], "no-store");
    (response.status().as_u16(), response.json().await.unwrap())
}

async fn read(server: &Server, path: &str) -> Value {
    let (status, body) = as_staff(at_path(server, Method::GET, path)).await;
    assert!(status == 200 && body["success"] == true, "{body}");
    body
}

async fn inbox(server: &Server) -> Vec<Value> {
    read(server, "/inbox").await["items"].as_array().unwrap().clone()
}

async fn only_item(server: &Server) -> Value {
    let items = inbox(server).await;
    let [item] = &items[..] else { panic!("not one item: {items:?}") };
    item.clone()
}

async fn close(server: &Server, item: &Value, body: Value) -> (u16, Value) {
    let post = at_path(server, Method::POST, &format!("/inbox/{}/close", item["id"].as_str().unwrap()));
    as_staff(if body.is_null() { post } else { post.json(&body) }).await
}

/// This month's totals, without those that are zero or depend on the hour.
async fn counted(server: &Server) -> Value {
    let mut totals = read(server, "/report").await["totals"].take();
    totals.as_object_mut().unwrap().retain(|name, count| count != 0 && name != "bookedAfterHours");
    totals
}

fn handover(changes: Value) -> Value {
    with(json!({"reason": "atendente", "summary": SUMMARY}), changes)
}

/// A row of [`NAME`]'s that staff made, so many hours from now.
fn add_in_hours(rig: &Rig<Zpro>, hours: i64) -> String {
    let start = Timestamp::from_second(Timestamp::now().as_second()).unwrap() + SignedDuration::from_hours(hours);
    rig.add(Appointment::at(start).of(NAME, PHONE)).to_string()
}

async fn book_as_sender(rig: &Rig<Zpro>) -> Answer {
    rig.ask("agendar", json!({"startAt": at(0, "10:00"), "patient": {"name": NAME}})).await
}

/// Leaves a booking with no clear outcome, and returns its item. The agenda can be read again afterwards.
async fn lose_a_booking(rig: &Rig<Zpro>, fault: Fault) -> Value {
    rig.blind();
    rig.provider.fail("create", fault);
    let error = book_as_sender(rig).await.unknown("ZPRO_API_ERROR");
    rig.provider.heal();
    let item = only_item(&rig.server).await;
    assert_eq!((&item["kind"], &item["reference"]), (&json!("unsettled"), &error["reference"]));
    item
}
