//! Staff, who edit the agenda by hand. They look first, so they make no clash themselves.

use fastrand::Rng;

use crate::{
    agent::any_name_of,
    clinic::{Act, Holder, Spot},
    entry::Entry,
    people::{Who, are_alike, are_equal},
    world::{Call, World},
};

impl World {
    /// Often about the newest appointment, whose booking may still be going on.
    pub(crate) fn staff_improvise(&mut self, rng: &mut Rng) {
        let (spots, standing) = (self.clinic.spots(), Vec::from_iter(self.standing().copied()));
        let (person, spot) = (self.anyone(rng), spots[rng.usize(..spots.len())]);
        let typed = |person: Who, rng: &mut Rng| Holder {
            name: any_name_of(person, rng),
            phone: Some(person.phone).filter(|_| rng.u8(..5) > 0),
            person,
        };
        let newest = standing.iter().max_by_key(|entry| entry.written_by);
        let act = match (if rng.bool() { newest } else { rng.choice(&standing) }, rng.u8(..14)) {
            (_, 0 | 1) if self.configuration.registers => Act::Complete(person),
            (None, _) | (_, 0..=2) => Act::Book(typed(person, rng), spot),
            (Some(&Entry { row, holder: from, .. }), choice) => {
                let (id, rewrite) = (row.id, |to| Act::Rewrite { id: row.id, from, to });
                match choice {
                    3 | 4 => Act::Cancel(id),
                    5 => Act::Remove(id),
                    6 | 7 if row.chart.is_some() => Act::Move(id, spot),
                    6 if self.clinic.moves_between_chairs() => {
                        Act::Move(id, Spot { minutes: row.spot.minutes, chair: spot.chair.or(row.spot.chair), ..spot })
                    }
                    6 | 7 => Act::Move(id, Spot { start: spot.start, ..row.spot }),
                    8 | 9 => rewrite(typed(person, rng)),
                    10 => rewrite(Holder { phone: Some(from.person.phone), ..from }),
                    11 => rewrite(Holder { name: any_name_of(from.person, rng), ..from }),
                    _ => rewrite(Holder { name: from.person.name(), ..from }),
                }
            }
        };
        if !self.would_clash(act) {
            self.staff(act);
        }
    }

    fn would_clash(&self, act: Act) -> bool {
        let entry = |id| self.standing().find(|entry| entry.row.id == id).unwrap();
        let (id, person, spot) = match act {
            Act::Book(holder, spot) => (0, holder.person, spot),
            Act::Move(id, spot) if entry(id).row.spot == spot => return true,
            Act::Move(id, spot) => (id, entry(id).holder.person, spot),
            Act::Rewrite { from, to, .. } if from == to => return true,
            Act::Rewrite { id, to, .. } => (id, to.person, entry(id).row.spot),
            Act::Cancel(_) | Act::Remove(_) => return false,
            // What Klingo does with a write to a pre-registration that has just been closed is not known.
            Act::Complete(person) => {
                let is_under_way = |call: &&Call| call.until.is_none() || call.is_on_its_way;
                return self.calls.iter().filter(is_under_way).any(|call| call.ask.patient.phone == person.phone);
            }
        };
        self.standing().filter(|other| other.row.id != id).any(|other| {
            self.configuration.excludes(spot, other.row.spot)
                || other.holder.person == person && spot.overlaps(other.row.spot)
        })
    }

    pub(crate) fn staff(&mut self, act: Act) {
        let (sabotage, version) = (self.sabotage, self.version());
        self.trace(format_args!("staff: {act:?}"));
        self.clinic.act(act, sabotage.pen(self.rng.u8(..)), &mut self.rng);
        let rewritten = match act {
            Act::Rewrite { id, .. } if self.configuration.provider.is_a_calendar() => Some(id),
            _ => None,
        };
        self.record(rewritten, |world, old, new| match act {
            Act::Rewrite { to, .. } if rewritten.is_some() => world.as_edited(old, Entry { holder: to, ..new }),
            Act::Book(holder, _) => world.as_edited(None, Entry::new(new.row, new.row.chart.unwrap_or(holder))),
            // The system gave it another id.
            Act::Move(id, _) if old.is_none() => {
                let moved = world.agenda().iter().find(|entry| entry.row.id == id).unwrap();
                world.as_edited(None, Entry { row: new.row, has_an_id_from_staff: true, ..*moved })
            }
            _ => world.as_edited(old, new),
        });
        if self.version() > version || matches!(act, Act::Complete(_)) {
            self.report.count(match act {
                Act::Book(..) => "staff book",
                Act::Cancel(_) | Act::Remove(_) => "staff cancel",
                Act::Move(..) => "staff move",
                Act::Rewrite { from, to, .. } if from.person == to.person => "staff mend",
                Act::Rewrite { .. } => "staff reassign",
                Act::Complete(person) if self.clinic.registration_of(person).is_some() => "staff complete",
                Act::Complete(_) => return,
            });
        }
    }

    fn as_edited(&self, old: Option<&Entry>, new: Entry) -> Entry {
        let keeps_its_place = old.is_some_and(|old| old.stands() && old.is(&new) && old.row.spot == new.row.spot);
        let is_renamed = !are_alike(new.holder.name, new.placed_as.name);
        let is_anothers = old.is_some_and(|old| !old.is(&new) || !old.stands());
        let is_unrecorded = new.written_by.is_some_and(|number| self.calls[number].recorded.is_none());
        let is_moved = old.is_some_and(|old| old.row.spot != new.row.spot);
        let has_another_phone = new.holder.phone != new.placed_as.phone;
        Entry {
            moved_before_it_was_recorded: new.moved_before_it_was_recorded || is_unrecorded && is_moved,
            was_renamed: new.was_renamed || is_renamed,
            was_given_away: new.was_given_away
                || is_anothers
                || has_another_phone && !are_equal(new.holder.name, new.placed_as.name),
            placed_by: new.placed_by.filter(|_| keeps_its_place),
            staff_version: self.version() + 1,
            edited_before_it_was_recorded: new.edited_before_it_was_recorded || is_unrecorded,
            ..new
        }
    }
}
