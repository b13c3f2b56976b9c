//! The seam between the product and a clinic system.

use agenda_domain::{
    SettingError, Settings, ToolError,
    practice::Practice,
    profile::{Mistake, ProfileFile},
    settings::Variables,
};
use async_trait::async_trait;
use jiff::civil::Date;

use crate::{
    Finding, TestPatient, Vendor,
    calendar::{self, Calendar},
    charts::{self, ChartSystem},
    scope::Scope,
};

/// Which of the two kinds a clinic's system is, and what it can do. The clinic's tools follow from this.
#[derive(Clone, Copy)]
pub(crate) enum Kind {
    /// `has_hours` is as far as the settings tell, with no profile.
    Calendar {
        can: calendar::Capabilities,
        has_hours: bool,
    },
    Charts(charts::Capabilities),
}

type Connect = fn(&Variables, &Settings) -> Result<Box<dyn Provider>, SettingError>;

/// The half of a vendor that leads to its wire code, and so is kept apart from [`Vendor`], which the router links.
pub(crate) struct Connector {
    pub vendor: &'static Vendor,
    pub connect: Connect,
    /// Its sections of the profile, besides those that every provider has.
    pub profile_sections: &'static [&'static str],
    /// Keys of those sections that only another vendor can use.
    pub unusable_keys: &'static [&'static str],
    /// Checks those sections, and says what they mean. Most settings may be unset.
    pub describe_profile: fn(&ProfileFile, &Variables, Date) -> Result<Vec<String>, Mistake>,
}

/// A clinic's system as its settings and its profile describe it, with what one process keeps between calls.
#[async_trait]
pub(crate) trait Provider: Send + Sync {
    /// The same system under a profile. What is kept between calls is shared with it.
    fn with_profile(&self, file: &ProfileFile) -> Result<Box<dyn Provider>, Mistake>;

    fn open<'a>(&'a self, scope: Scope<'a>) -> Opened<'a>;

    /// The names of the doctor's probes. The first needs nothing but the address and the token.
    fn probes(&self) -> Vec<&'static str>;

    async fn probe(
        &self,
        scope: Scope<'_>,
        position: usize,
        patient: Option<&TestPatient>,
    ) -> Result<Finding, ToolError>;
}

/// One call's way to a clinic's system.
pub(crate) enum Opened<'a> {
    Calendar(Box<dyn Calendar + Send + 'a>, &'a Practice),
    Charts(Box<dyn ChartSystem + Send + 'a>),
}
