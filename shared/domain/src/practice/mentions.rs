//! Whom and what a row's title names.

use std::{cmp::Reverse, ops::Range};

use super::{
    people::{Professional, Service},
    setup::Practice,
    title::Title,
};

type Mention<'a, T> = (Range<usize>, &'a T);

impl Practice {
    pub fn with_user(&self, id: u64) -> Option<&Professional> {
        self.professionals.iter().find(|professional| professional.user_id == Some(id))
    }

    pub fn with_calendar(&self, id: &str) -> Vec<&Professional> {
        self.professionals.iter().filter(|professional| professional.calendar.as_deref() == Some(id)).collect()
    }

    /// The professionals whom a title names, the last first. A name inside the `patient`'s is not one of theirs.
    pub fn named_in(&self, title: &str, patient: Option<&str>) -> Vec<&Professional> {
        let mut named: Vec<&Professional> = Vec::new();
        for (_, professional) in self.professional_mentions(title, patient) {
            if named.iter().all(|other| other.name != professional.name) {
                named.push(professional);
            }
        }
        named
    }

    /// The services that a title names, in order.
    pub fn services_in(&self, title: &str) -> Vec<&Service> {
        self.service_mentions(title).into_iter().map(|(_, service)| service).collect()
    }

    /// Where a title names a professional or a service.
    pub fn places_of_names(&self, title: &str, patient: Option<&str>) -> Vec<Range<usize>> {
        let professionals = self.professional_mentions(title, patient).into_iter().map(|(place, _)| place);
        professionals.chain(self.service_mentions(title).into_iter().map(|(place, _)| place)).collect()
    }

    fn professional_mentions(&self, title: &str, patient: Option<&str>) -> Vec<Mention<'_, Professional>> {
        if self.professionals.is_empty() {
            return Vec::new();
        }
        let title = &Title::of(title);
        let each = self.professionals.iter().flat_map(|professional| {
            professional
                .mentions
                .iter()
                .flat_map(|mention| title.places(mention))
                .map(move |place| (place, professional))
        });
        let mut mentions = outermost(each.collect());
        if let Some(patient) = patient.and_then(|name| title.places(&Title::of(name)).next()) {
            mentions.retain(|(place, _)| !contains(&patient, place));
        }
        mentions.sort_by_key(|(place, _)| Reverse(place.end));
        mentions
    }

    fn service_mentions(&self, title: &str) -> Vec<Mention<'_, Service>> {
        if self.services.is_empty() {
            return Vec::new();
        }
        let title = &Title::of(title);
        let each =
            self.services.iter().flat_map(|service| title.places(&service.mention).map(move |place| (place, service)));
        let mut mentions = outermost(each.collect());
        mentions.sort_by_key(|(place, _)| place.start);
        mentions
    }
}

/// Dr. Tito Vaz Filho is not Dr. Tito Vaz.
fn outermost<T>(mut mentions: Vec<Mention<'_, T>>) -> Vec<Mention<'_, T>> {
    let places = Vec::from_iter(mentions.iter().map(|(place, _)| place.clone()));
    mentions.retain(|(place, _)| !places.iter().any(|other| other != place && contains(other, place)));
    mentions
}

fn contains(outer: &Range<usize>, inner: &Range<usize>) -> bool {
    outer.start <= inner.start && inner.end <= outer.end
}
