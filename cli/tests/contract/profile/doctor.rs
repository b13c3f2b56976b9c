//! What `agenda doctor --local` says of the profile, and of an agenda's size.

use agenda_simulators::Simulator;

use super::*;

async fn doctor(provider: &Simulator<Zpro>, profile: Option<&str>) -> (i32, String) {
    let profile = profile.map(Profile::new);
    let settings = Vec::from_iter(profile.iter().map(Profile::setting).chain([HOURS]));
    outcome(agenda(&["doctor", "--local"]).envs(environment::<Zpro>(provider.url(), &settings))).await
}

#[tokio::test]
async fn the_doctor_checks_the_profile_and_goes_on_to_the_provider() {
    let provider = Simulator::start(Zpro::default()).await.unwrap();
    assert_ends(&doctor(&provider, None).await, 0, &["skip  profile", "default cap"]);
    assert_ends(&doctor(&provider, Some(&format!("[agenda]{PRACTICE}"))).await, 0, &["ok    profile"]);
    let wrong = doctor(&provider, Some("[rules]\nper_sendr = 1")).await;
    assert_ends(
        &wrong,
        1,
        &["FAIL  profile", "line 2", "per_sendr", "ok    Z-PRO agenda's size", "1 of the checks failed"],
    );
}

#[tokio::test]
async fn the_doctor_warns_of_a_slow_dense_agenda_and_its_remedy_ends_the_warning() {
    let provider = Simulator::start(Zpro::default()).await.unwrap();
    provider.clinic().fill_busy(today(), 150);
    provider.clinic().page_cap = 5;
    provider.delay_replies(Duration::from_millis(150));
    let warned = ["warn  Z-PRO agenda's size", "pages of 5", "ms a request", "longest_block_days"];
    assert_ends(&doctor(&provider, Some("")).await, 0, &warned);
    let remedy = "[agenda]\nlongest_block_days = 1";
    assert_ends(&doctor(&provider, Some(remedy)).await, 0, &["ok    Z-PRO agenda's size"]);
    assert!(provider.requests().len() < 400, "it measures without reading the agenda whole, which takes 1,000");
}

#[tokio::test]
async fn a_server_with_no_show_route_is_a_warning_since_every_tool_works_on_it() {
    let provider = Simulator::start(Zpro::default()).await.unwrap();
    provider.clinic().add(row(-7, "10:00"));
    provider.clinic().has_show = false;
    assert_ends(&doctor(&provider, None).await, 0, &["warn  Z-PRO appointment:", "reads the whole list"]);
}
