//! The part of a [`Provider`] that does I/O, as an object, so that [`crate::Tools`] is one type for all of them.

use std::sync::Arc;

use agenda_domain::{
    Answer, Cached, Code, SecretError, SecretSource, Tool, ToolError,
    profile::{Mistake, ProfileFile, Rules},
    reminders::Attendance,
};
use async_trait::async_trait;
use jiff::{SignedDuration, civil::Date};
use serde_json::Value;

use crate::{
    Finding, Offer, TestPatient,
    provider::{Clinic, Entry, Provider},
    scope::Scope,
    vendors,
};

const PROFILE_MAX_AGE: SignedDuration = SignedDuration::from_secs(60);

/// Each method adds the profile's rules to the scope that it is given.
#[async_trait]
pub(crate) trait Adapter: Send + Sync {
    async fn run(&self, scope: Scope<'_>, tool: Tool, arguments: Value) -> Result<Answer, ToolError>;

    async fn attendances(&self, scope: Scope<'_>, date: Date) -> Result<Vec<Attendance>, ToolError>;

    fn probes(&self) -> Vec<&'static str>;

    async fn probe(
        &self,
        scope: Scope<'_>,
        position: usize,
        patient: Option<&TestPatient>,
    ) -> Result<Finding, ToolError>;
}

type Source = Option<Box<dyn SecretSource>>;

pub(crate) fn of(offer: &Offer, profile: Source) -> Box<dyn Adapter> {
    let starter = vendors::all::<Starter>().into_iter().find(|starter| starter.id == offer.vendor.id);
    (starter.expect("an offer is read from the same list").start)(offer, profile)
}

struct Starter {
    id: &'static str,
    start: fn(&Offer, Source) -> Box<dyn Adapter>,
}

impl Entry for Starter {
    fn of<P: Provider>() -> Self {
        Self { id: P::VENDOR.id, start: |offer, profile| Box::new(Running::<P>::start(offer, profile)) }
    }
}

struct Running<P: Provider> {
    provider: Arc<P>,
    memory: P::Memory,
    profile: ProfileSource<P>,
}

struct Profile<P: Provider> {
    rules: Rules,
    own: P::Profile,
}

enum ProfileSource<P: Provider> {
    /// The clinic has no profile.
    Defaults(Arc<Profile<P>>),
    Stored(Box<Cached<Arc<Profile<P>>>>),
    /// The settings name a profile, and nothing was given to read it from.
    Missing,
}

impl<P: Provider> Profile<P> {
    fn parse(provider: &P, text: &str) -> Result<Arc<Self>, Mistake> {
        let file = ProfileFile::parse(text)?;
        if let Some(section) =
            file.sections().iter().find(|section| !P::PROFILE_SECTIONS.contains(&section.as_ref().as_str()))
        {
            return Err(file.mistake(section.span(), "this provider has no such section"));
        }
        Ok(Arc::new(Self { own: provider.read_profile(Some(&file))?, rules: file.rules }))
    }
}

impl<P: Provider> Running<P> {
    fn start(offer: &Offer, source: Source) -> Self {
        let provider = offer.provider.clone().downcast::<P>().expect("the offer holds the provider of its vendor");
        let parser = provider.clone();
        let parse = move |text: &str| {
            let profile = Profile::parse(&*parser, text);
            profile
                .inspect_err(|mistake| tracing::error!(cause = %mistake, "the profile is wrong"))
                .map_err(|_| SecretError::Unreadable)
        };
        let profile = match (source, &offer.settings.profile) {
            (Some(source), _) => ProfileSource::Stored(Box::new(Cached::new("profile", source, parse))),
            (None, Some(_)) => ProfileSource::Missing,
            (None, None) => provider.read_profile(None).map_or(ProfileSource::Missing, |own| {
                ProfileSource::Defaults(Arc::new(Profile { rules: Rules::with_no_profile(), own }))
            }),
        };
        Self { provider, memory: P::Memory::default(), profile }
    }

    /// A clinic that has a profile is never served without it.
    async fn profile(&self, scope: Scope<'_>) -> Result<Arc<Profile<P>>, ToolError> {
        let profile = match &self.profile {
            ProfileSource::Defaults(profile) => Some(profile.clone()),
            ProfileSource::Stored(cached) => cached.get(PROFILE_MAX_AGE, scope.call.now()).await.ok(),
            ProfileSource::Missing => None,
        };
        profile
            .ok_or_else(|| ToolError::transient(Code::ServiceUnavailable, "Não foi possível ler as regras da clínica."))
    }

    fn clinic<'a>(&'a self, scope: Scope<'a>, profile: &'a Profile<P>) -> Clinic<'a, P> {
        let scope = Scope { rules: &profile.rules, ..scope };
        Clinic { scope, settings: &self.provider, profile: &profile.own, memory: &self.memory }
    }
}

#[async_trait]
impl<P: Provider> Adapter for Running<P> {
    async fn run(&self, scope: Scope<'_>, tool: Tool, arguments: Value) -> Result<Answer, ToolError> {
        let profile = self.profile(scope).await?;
        P::run(self.clinic(scope, &profile), tool, arguments).await
    }

    async fn attendances(&self, scope: Scope<'_>, date: Date) -> Result<Vec<Attendance>, ToolError> {
        let profile = self.profile(scope).await?;
        P::attendances(self.clinic(scope, &profile), date).await
    }

    fn probes(&self) -> Vec<&'static str> {
        P::PROBES.iter().map(|(name, _)| *name).collect()
    }

    async fn probe(
        &self,
        scope: Scope<'_>,
        position: usize,
        patient: Option<&TestPatient>,
    ) -> Result<Finding, ToolError> {
        let profile = self.profile(scope).await?;
        P::probe(self.clinic(scope, &profile), P::PROBES[position].1, patient).await
    }
}
