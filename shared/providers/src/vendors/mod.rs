//! The list of providers. No other file outside their folders names one.

mod clinicall;
mod feegow;
mod google;
mod klingo;
mod zpro;

use crate::{Vendor, provider::Connector};

/// The router reads only this table, so the linker leaves all wire code out of it.
pub(crate) const VENDORS: &[&Vendor] =
    &[&zpro::ZPRO, &klingo::KLINGO, &clinicall::CLINICALL, &google::GOOGLE, &feegow::FEEGOW];
pub(crate) const CONNECTORS: &[Connector] =
    &[zpro::CONNECTOR, klingo::CONNECTOR, clinicall::CONNECTOR, google::CONNECTOR, feegow::CONNECTOR];
