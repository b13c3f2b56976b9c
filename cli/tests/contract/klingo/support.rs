//! What these tests share with those of reminders and of ClinicAll.

use agenda_simulators::Clinic;

use crate::support::*;

/// For a test of something else, which books one patient many times.
pub(crate) fn many_bookings() -> Profile {
    Profile::new("[rules]\nsecond_booking = \"allow\"\nper_sender = 50")
}

/// A Klingo booking reads the vouchers before it is sent, and they cannot be read when it looks for itself.
pub(crate) fn blind_once_sent(rig: &Rig<Klingo>) {
    rig.provider.fail("vouchers", Fault::reply(500, UPSTREAM_TEXT).every(2));
}

/// Runs `agenda` with the variables of the rig's server, and `settings`.
pub(crate) async fn run_beside<C: Clinic>(rig: &Rig<C>, settings: Settings<'_>, arguments: &[&str]) -> (i32, String) {
    outcome(agenda(arguments).envs(environment::<C>(rig.provider.url(), settings))).await
}

pub(crate) async fn run_doctor<C: Clinic>(rig: &Rig<C>, settings: Settings<'_>) -> (i32, String) {
    run_beside(rig, settings, &["doctor", "--local"]).await
}

/// Replies as large as may be, and what they cost the server.
#[cfg(target_os = "linux")]
pub(crate) mod flood {
    use super::*;

    const LARGEST_REPLY: usize = 8 << 20;
    /// Leaves a function well short of its 128 MB.
    const MOST_GROWTH_KIB: u64 = 48 << 10;
    /// Three bytes that become four words, in 33 bytes, once accents are taken apart.
    pub(crate) const SWELLING: &str = "\u{fdfa}";

    /// A 200 whose body is `frame`, with as many of `filling` as fit in place of its `@`.
    pub(crate) fn filled(frame: &str, filling: &str) -> Fault {
        Fault::reply(200, frame.replace('@', &filling.repeat((LARGEST_REPLY - frame.len()) / filling.len())))
    }

    /// A 200 whose body is `frame`, with as many items as fit, up to 10,000, in place of its `@`.
    pub(crate) fn listing(frame: &str, item: impl Fn(usize) -> Value) -> Fault {
        let count = ((LARGEST_REPLY - frame.len()) / (item(10_000).to_string().len() + 1)).min(10_000);
        let items = Vec::from_iter((1..=count).map(|number| item(number).to_string()));
        Fault::reply(200, frame.replace('@', &items.join(",")))
    }

    /// Watches the peak of a server's resident memory.
    pub(crate) struct Gauge {
        status_file: String,
        at_first: u64,
    }

    impl Gauge {
        pub(crate) fn on(server: &mut Server) -> Self {
            let gauge = Self { status_file: format!("/proc/{}/status", server.process().id()), at_first: 0 };
            Self { at_first: gauge.peak_kib(), ..gauge }
        }

        fn peak_kib(&self) -> u64 {
            let status = std::fs::read_to_string(&self.status_file).unwrap();
            let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
            peak.trim().trim_end_matches(" kB").parse().unwrap()
        }

        #[track_caller]
        pub(crate) fn assert_is_low(&self, after: &str) {
            let growth = self.peak_kib() - self.at_first;
            println!("{after}: the peak has grown by {} MiB", growth >> 10);
            assert!(growth < MOST_GROWTH_KIB, "{after} took {} MiB", growth >> 10);
        }
    }
}
