use std::time::Duration;

use agenda_providers::{Connection, Fault, Reply, Transport};
use async_trait::async_trait;
use http::{Request, StatusCode};
use serde_json::{Value, json};
use tokio::time::sleep;

use super::{Chaos, Lands, this_call};
use crate::clinic::SETTLE_SECONDS;

/// The promise assumes that a write lands, and shows in a lagging search, within the settle time or never.
const LATEST_LANDING_MS: u64 = SETTLE_SECONDS * 1_000 - 2_001;

fn reply(status: StatusCode, body: &str) -> Result<Reply, Fault> {
    Ok(Reply { status, headers: http::HeaderMap::new(), body: Ok(body.into()) })
}

fn is_ok(answer: &Result<Reply, Fault>) -> bool {
    answer.as_ref().is_ok_and(|reply| reply.status.is_success())
}

impl Chaos {
    fn land(&self, number: usize, request: &Request<Vec<u8>>, writes: bool) -> Reply {
        let mut world = self.world();
        let tampered = world.sabotage.tamper_with_request(request);
        let reply = world.land(number, tampered.as_ref().unwrap_or(request), writes);
        // A write that was refused may be sent again, after another read.
        world.calls[number].sent_its_write &= !writes || !reply.status.is_client_error();
        if reply.status == StatusCode::TOO_MANY_REQUESTS {
            world.report.count("429");
        }
        if !writes && [StatusCode::TOO_MANY_REQUESTS, StatusCode::UNAUTHORIZED].contains(&reply.status) {
            // The first is always tried again.
            let call = &mut world.calls[number];
            call.refused_reads += 1;
            call.was_blind |= call.refused_reads > 1;
        }
        world.sabotage.tamper_with_reply(&world, number, request, reply)
    }

    /// Klingo's two id spaces share their numbers, and here a login opens the chart that has a pre-registration's.
    fn opens_a_strangers_session(&self, request: &Request<Vec<u8>>) -> Option<Reply> {
        let mut world = self.world();
        if !request.uri().path().ends_with("/externo/login") || world.rng.f32() >= world.fault_rate {
            return None;
        }
        world.note(this_call(), "stranger's session");
        let (mut confused, now) = (request.clone(), world.now());
        let body: Value = serde_json::from_slice(request.body()).unwrap();
        *confused.body_mut() = json!({"id": format!("P{}", body["id"].as_str().unwrap())}).to_string().into();
        let reply = Reply::from(world.clinic.answer(&confused, now));
        Some(world.sabotage.tamper_with_reply(&world, this_call(), request, reply))
    }

    async fn fail(
        &self,
        request: Request<Vec<u8>>,
        lands: Lands,
        writes: bool,
        timeout: Duration,
    ) -> Result<Reply, Fault> {
        let number = this_call();
        self.world().note(number, if writes { "provider write fault" } else { "provider read fault" });
        // A 2xx is never given for what the provider refused.
        let may_say_ok = match lands {
            Lands::Never | Lands::Late => true,
            Lands::Now => self.land(number, &request, writes).status.is_success(),
        };
        let (choice, never) = (self.draw(7), lands == Lands::Never);
        let believed = self.world().believed_reply(&request).filter(|_| never && writes);
        if lands == Lands::Late {
            let chaos = self.clone();
            self.world().calls[number].is_on_its_way = true;
            tokio::spawn(async move {
                chaos.pause(LATEST_LANDING_MS).await;
                chaos.world().note(number, "late write");
                chaos.land(number, &request, true);
                chaos.world().calls[number].is_on_its_way = false;
            });
        }
        self.world().calls[number].lost_its_reply |= writes && !(never && choice < 2);
        self.maybe_crash().await;
        match choice {
            0 if never => Err(Fault::NoConnection),
            1 if never => reply(StatusCode::TOO_MANY_REQUESTS, "<html>"),
            2 if never => believed.map_or_else(|| reply(StatusCode::OK, r#"{"success": false}"#), Ok),
            0 | 3 if may_say_ok => reply(StatusCode::OK, "<html>"),
            4 => {
                sleep(timeout).await;
                Err(Fault::Timeout)
            }
            5 => reply(StatusCode::GATEWAY_TIMEOUT, "<html>"),
            _ => Err(Fault::Broken),
        }
    }
}

#[async_trait]
impl Transport for Chaos {
    async fn send(&self, request: Request<Vec<u8>>, connection: Connection, timeout: Duration) -> Result<Reply, Fault> {
        let (number, writes) = (this_call(), connection == Connection::Fresh);
        self.world().calls[number].sent_its_write |= writes;
        let one_way_ms = 300.min(timeout.as_millis() as u64 / 2 + 1);
        self.pause(one_way_ms).await;
        // Writes are struck most often, since that is where the danger is.
        let answer = if let Some(lands) = self.strike(if writes { 3.0 } else { 0.4 }, writes) {
            self.world().calls[number].was_blind |= !writes;
            let answer = self.fail(request, lands, writes, timeout).await;
            self.world().calls[number].read_an_unknown_shape |= !writes && is_ok(&answer);
            answer
        } else {
            let reply = self.opens_a_strangers_session(&request).unwrap_or_else(|| self.land(number, &request, writes));
            self.pause(one_way_ms).await;
            Ok(reply)
        };
        self.world().calls[number].was_accepted |= writes && is_ok(&answer);
        answer
    }
}
