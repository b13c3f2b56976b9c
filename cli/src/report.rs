//! The lines that `agenda doctor` and `agenda check` print, one for each check.

use agenda_providers::Setup;
use anyhow::{Context, Result, ensure};

/// How a check ended that did not fail.
pub(crate) struct Verdict {
    word: &'static str,
    detail: String,
}

impl Verdict {
    pub(crate) fn ok(detail: impl Into<String>) -> Self {
        Self { word: "ok", detail: detail.into() }
    }

    pub(crate) fn warn(detail: impl Into<String>) -> Self {
        Self { word: "warn", detail: detail.into() }
    }

    pub(crate) fn skip(why: impl Into<String>) -> Self {
        Self { word: "skip", detail: why.into() }
    }
}

#[derive(Default)]
pub(crate) struct Report {
    failures: usize,
}

impl Report {
    pub(crate) fn line(&mut self, check: &str, result: Result<Verdict>) {
        self.failures += usize::from(result.is_err());
        match result {
            Ok(Verdict { word, detail }) => println!("{word:6}{check}: {detail}"),
            Err(error) => println!("FAIL  {check}: {error:#}"),
        }
    }

    /// The first check, on which all the others depend.
    pub(crate) fn settings(&mut self, read: Result<Setup>) -> Result<Setup> {
        let setup = read.as_ref().ok().cloned();
        self.line("settings", read.map(|_| Verdict::ok("valid")));
        setup.context("nothing else can be checked")
    }

    /// Returns the profile's text, if the clinic has one and it is right.
    pub(crate) fn profile(&mut self, read: Result<Option<String>>) -> Option<String> {
        let text = read.as_ref().ok().cloned().flatten();
        let none = || {
            Verdict::skip(
                "there is none, so the default cap and question hold, with no notice or horizon; see docs/profile.md",
            )
        };
        self.line("profile", read.map(|text| text.map_or_else(none, |_| Verdict::ok("valid"))));
        text
    }

    pub(crate) fn conclude(self) -> Result<()> {
        ensure!(self.failures == 0, "{} of the checks failed", self.failures);
        Ok(())
    }
}
