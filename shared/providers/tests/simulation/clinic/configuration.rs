//! A clinic's settings and rules.

use fastrand::Rng;

use super::{Clinic, Provider, Spot};

/// The shortest settle time that a clinic has here.
pub(crate) const SETTLE_SECONDS: u64 = 60;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Configuration {
    pub provider: Provider,
    /// Only the settings that are required are given.
    pub is_bare: bool,
    /// Whether its workflow ever sends a header that names the sender.
    pub names_senders: bool,
    /// Only a Z-PRO clinic may have none.
    pub has_hours: bool,
    /// `ZPRO_OVERLAPS=allow`.
    pub allows_overlaps: bool,
    pub has_self_service: bool,
    /// `SELF_SERVICE=unverified`.
    pub takes_two_facts: bool,
    pub reminders: bool,
    pub registers: bool,
    pub has_profile: bool,
    pub rules: Rules,
    pub settle_seconds: u64,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Rules {
    pub cap: usize,
    pub asks: bool,
    pub other_phones: bool,
}

impl Rules {
    const DEFAULT: Self = Self { cap: 5, asks: true, other_phones: true };
}

impl Configuration {
    pub(crate) fn bare(provider: Provider, rng: &mut Rng) -> Self {
        Self {
            provider,
            is_bare: true,
            names_senders: rng.bool(),
            has_hours: provider != Provider::Zpro,
            allows_overlaps: false,
            has_self_service: false,
            takes_two_facts: false,
            reminders: false,
            registers: false,
            has_profile: provider == Provider::Google,
            rules: Rules::DEFAULT,
            settle_seconds: 300,
        }
    }

    pub(crate) fn draw(provider: Provider, rng: &mut Rng) -> Self {
        let bare = Self::bare(provider, rng);
        if rng.u8(..4) == 0 {
            return bare;
        }
        let (has_self_service, names_senders) = (provider != Provider::Clinicall, rng.u8(..10) > 0);
        let (has_hours, has_profile) = (bare.has_hours || rng.u8(..5) > 1, bare.has_profile || rng.bool());
        let rules = Rules { cap: [1, 2, 2, 5][rng.usize(..4)], asks: rng.bool(), other_phones: rng.u8(..5) > 0 };
        Self {
            provider,
            is_bare: false,
            names_senders,
            has_hours,
            allows_overlaps: !has_hours && rng.bool(),
            has_self_service,
            takes_two_facts: has_self_service && (!names_senders || rng.u8(..6) == 0),
            reminders: has_self_service && rng.u8(..3) > 0,
            registers: matches!(provider, Provider::Klingo | Provider::Feegow) && rng.u8(..3) > 0,
            has_profile,
            rules: if has_profile { rules } else { Rules::DEFAULT },
            settle_seconds: SETTLE_SECONDS,
        }
    }

    /// Whether two patients cannot have these two spots.
    pub(crate) fn excludes(&self, one: Spot, other: Spot) -> bool {
        !self.allows_overlaps && one.overlaps(other) && one.may_share_a_chair_with(other)
    }

    pub(crate) fn variables(&self) -> Vec<(&'static str, String)> {
        let switch = |is_on| if is_on { "on" } else { "off" }.to_owned();
        let mut variables = Vec::from_iter(self.has_profile.then(|| ("CLINIC_PROFILE", switch(true))));
        if !self.is_bare {
            variables.extend([
                ("SETTLE_SECONDS", self.settle_seconds.to_string()),
                (
                    "SELF_SERVICE",
                    if self.takes_two_facts { "unverified".into() } else { switch(self.has_self_service) },
                ),
                ("REMINDERS", switch(self.reminders)),
                ("KLINGO_NEW_PATIENTS", switch(self.registers)),
                ("FEEGOW_NEW_PATIENTS", switch(self.registers)),
            ]);
        }
        variables.extend(self.allows_overlaps.then(|| ("ZPRO_OVERLAPS", "allow".to_owned())));
        variables
    }

    pub(crate) fn profile(&self, clinic: &dyn Clinic) -> Option<String> {
        let Rules { cap, asks, other_phones } = self.rules;
        let second = if asks { "ask" } else { "allow" };
        let rules =
            format!("[rules]\nper_sender = {cap}\nsecond_booking = '{second}'\nother_phones = {other_phones}\n");
        self.has_profile.then(|| format!("{}{}", if self.is_bare { "" } else { &rules }, clinic.profile()))
    }
}
