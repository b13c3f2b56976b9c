/// What an earlier claim is to a new write.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Relation {
    /// If it stands, the new write is a duplicate.
    Repeat,
    /// If it stands, the new write would give the patient two appointments at one time.
    Clash,
    /// Its outcome only has to be known.
    Predecessor,
    /// It keeps its time in the agenda for as long as it may land.
    Reservation,
    /// The new write's check counts it.
    Counted,
}

impl Relation {
    /// Whether the new write cannot go on while the earlier one's outcome is unknown.
    pub(crate) fn must_be_over(self) -> bool {
        matches!(self, Self::Repeat | Self::Clash | Self::Predecessor)
    }
}
