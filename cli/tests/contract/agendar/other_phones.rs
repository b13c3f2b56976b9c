//! `other_phones = false`.

use crate::practice::*;

const OWN_PHONE_ONLY: &str = "other_phones = false";

on_every_clinic!(a_sender_with_a_phone_books_only_for_that_phone);

async fn a_sender_with_a_phone_books_only_for_that_phone<C: Staff>(settings: Settings<'_>) {
    let aws = crate::aws_stand_in::AwsStandIn::start().await;
    let rig = ruled::<C>(OWN_PHONE_ONLY, &aws.settings(settings)).await;
    for sender in [HIS_PHONE, &[HIS_PHONE[0], WEB[0]]] {
        rig.agendar(sender, booking(&RENATA, 0, "08:00")).await.refused("FORBIDDEN");
    }
    rig.assert_provider_was_not_called();
    assert_eq!(aws.calls(), [""; 0]);

    rig.booked(HER_PHONE, booking(&RENATA, 0, "08:00")).await;
    let untyped = json!({"patient": {"name": TIAGO.name}, "patientPhone": null});
    rig.booked(&[by_phone("5541954320033@c.us")], with(booking(&TIAGO, 1, "08:00"), untyped)).await;
    for (offset, sender) in (2..).zip([NOBODY, WEB, &[by_phone("204815162342108@lid")]]) {
        rig.booked(sender, additional(booking(&OTAVIO, offset, "08:00"))).await;
    }
    // A right guess at her time reads as a wrong one.
    rig.agendar(HIS_PHONE, booking(&RENATA, 0, "08:00")).await.refused("FORBIDDEN");
}

#[tokio::test]
async fn a_cpf_opens_no_chart_that_does_not_stand_on_the_senders_phone() {
    let rig = ruled::<Klingo>(OWN_PHONE_ONLY, &[]).await;
    rig.provider.clinic().cpf_alone_decides = true;
    let by_cpf = |cpf: &str| json!({"patientDocument": cpf, "slotId": slot(0, "08:00"), "specialtyId": "6101"});
    rig.agendar(HIS_PHONE, by_cpf(&MARINA.cpf)).await.refused("PATIENT_NOT_FOUND");
    assert_eq!(rig.provider.count("hold"), 0);
    rig.booked(HER_PHONE, by_cpf(&TIAGO.cpf)).await;
    assert_eq!(rig.standing(), [(TIAGO.id, slot(0, "08:00"))]);
}
