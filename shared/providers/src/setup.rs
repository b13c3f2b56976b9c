//! A clinic's settings and tools: all that the router needs to know of its provider.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex},
};

use agenda_domain::{
    SettingError, Settings, Tool, ToolDefinition,
    settings::{Environment, Variables},
};
use url::Url;

use crate::{Vendor, provider::Kind, tools, vendors::VENDORS};

#[derive(Clone)]
pub struct Setup {
    pub settings: Settings,
    pub vendor: &'static Vendor,
    pub base_url: Url,
    pub tools: Vec<ToolDefinition>,
    pub(crate) kind: Kind,
    /// Those that the vendor read, and reads again where it is connected.
    pub(crate) variables: Arc<BTreeMap<String, String>>,
}

impl Setup {
    pub fn read(environment: Environment) -> Result<Self, SettingError> {
        let settings = Settings::read(&Variables(environment))?;
        let Some(vendor) = VENDORS.iter().find(|vendor| vendor.id == settings.provider) else {
            let ids = Vec::from_iter(VENDORS.iter().map(|vendor| vendor.id));
            return Err(SettingError { name: "PROVIDER", problem: format!("must be one of: {}", ids.join(", ")) });
        };
        let variables = Mutex::new(BTreeMap::new());
        let remember = |name: &str| {
            let value = environment(name)?;
            variables.lock().expect("no holder panics").insert(name.to_owned(), value.clone());
            Some(value)
        };
        let (base_url, kind) = (vendor.configure)(&Variables(&remember), &settings)?;
        let variables = Arc::new(variables.into_inner().expect("no holder panics"));
        let setup = Self { tools: tools::offered(kind, &settings), settings, vendor, base_url, kind, variables };
        if setup.settings.reminders && !kind.has_self_service(&setup.settings) {
            let problem =
                format!("must be off, since {} cannot confirm appointments under these settings", vendor.name);
            return Err(SettingError { name: "REMINDERS", problem });
        }
        Ok(setup)
    }

    pub fn tool(&self, name: &str) -> Option<Tool> {
        self.tools.iter().map(|definition| definition.tool).find(|tool| tool.name() == name)
    }
}

impl Kind {
    pub(crate) fn has_self_service(self, settings: &Settings) -> bool {
        settings.has_self_service() && !matches!(self, Self::Charts(can) if can.only_holds)
    }
}
