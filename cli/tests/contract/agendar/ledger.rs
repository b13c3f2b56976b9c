//! What the ledger keeps of people, and what a booking asks of it.

use crate::aws_stand_in::AwsStandIn;
use crate::cast::*;

on_every_clinic!(the_stored_ledger_holds_no_name_phone_or_sender_id);

async fn the_stored_ledger_holds_no_name_phone_or_sender_id<C: Staff>(settings: Settings<'_>) {
    let aws = AwsStandIn::start().await;
    let rig = Rig::<C>::with_profile(C::NO_HOLIDAYS, &aws.settings(&[settings, &[SELF_SERVICE]].concat())).await;
    let sender = &[HER_PHONE[0], WEB[0]];
    let assert_discreet_items = || {
        let stored = json!(aws.items()).to_string();
        assert!(stored.contains("claims") && !stored.contains("7f3a91c4") && !stored.contains("sessao"), "{stored}");
        assert_discreet(&stored);
    };
    let titled = json!({"title": format!("Retorno de {}", RENATA.name), "patientDocument": RENATA.cpf});
    let id = rig.booked(sender, with(booking(&RENATA, 0, "08:00"), titled)).await;
    assert_discreet_items();
    let id = id_of(&rig.call_with(sender, "remarcar", moving(&RENATA, id, 1, "08:00")).await.written());
    assert_discreet_items();
    rig.call_with(sender, "cancelar", cancelling(&RENATA, id)).await.written();
    rig.lose(sender, booking(&TIAGO, 2, "08:00")).await;
    rig.booked(NOBODY, booking(&OTAVIO, 3, "08:00")).await;
    assert_discreet_items();
}

#[tokio::test]
async fn a_zpro_booking_with_no_hours_and_no_profile_is_one_read_one_write_and_at_most_five_ledger_calls() {
    let aws = AwsStandIn::start().await;
    let rig = zpro(&aws.settings(&[SELF_SERVICE])).await;
    let both = &[by_phone(PHONE), WEB[0]];
    let calls = [
        (&both[..], named(NAME, None, 0)),
        (both, named(NAME, None, 1)),
        (NOBODY, named(NAME, Some(PHONE), 2)),
        (WEB, named(NAME, None, 3)),
        (OTHER_WEB, named(STRANGER, Some(STRANGERS_PHONE), 5)),
        (&[by_phone("+51 987 654 321")], named("Inti Quispe", None, 4)),
    ];
    for (sender, arguments) in calls {
        let before = aws.calls().len();
        rig.provider.forget_requests();
        rig.booked(sender, additional(arguments)).await;
        assert_eq!(rig.routes(), ["list", "create"]);
        // The first booking's calls include the one for the ledger's key.
        assert!((1..=5).contains(&(aws.calls().len() - before)), "{:?}", &aws.calls()[before..]);
    }
}
