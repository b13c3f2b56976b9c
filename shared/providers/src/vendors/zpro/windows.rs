//! Plans the reading of a stretch of the agenda in windows that each fit one page. It does no I/O.
//!
//! A reply that holds its window's total proves itself, whatever the order of rows and whatever is booked meanwhile.
//! A fuller window is cut. To waste no page, its rows before the last start are kept as its *head*, on the condition
//! that the totals of the parts after it add up to what is left. If they do not, the head is read as a window of its own.

use std::collections::VecDeque;

use agenda_domain::Call;
use jiff::{SignedDuration, Timestamp};

use super::page::Page;
use crate::calendar::{Row, Window};

/// Z-PRO's times have no finer part.
const TICK: SignedDuration = SignedDuration::from_millis(1);
/// Nearly all that is booked lies this close, so a window with no end is cut as if it ended there.
const USUAL_REACH: SignedDuration = SignedDuration::from_hours(96 * 24);
/// Up to this many pages, each cut would add a good share to the requests, so fewer are made.
const PAGES_OF_A_SMALL_READ: usize = 8;
/// A part is read page after page, so a long one would be left running alone at the end.
const MOST_PAGES_OF_A_PART: usize = 3;

pub(super) struct Task {
    pub window: Window,
    /// The head whose proof this window's total is a part of.
    proves: Option<usize>,
}

struct Head {
    window: Window,
    rows: Vec<Row>,
    /// What the totals of the parts that are still out must add up to.
    rows_left: isize,
    parts_out: usize,
}

#[derive(Default)]
pub(super) struct Plan {
    pub tasks: VecDeque<Task>,
    /// Rows of windows that were read whole, for the caller to take.
    pub rows: Vec<Row>,
    heads: Vec<Head>,
    is_large: bool,
}

impl Plan {
    pub(super) fn new(windows: impl IntoIterator<Item = Window>) -> Self {
        let to_tick = |time: &Timestamp| Timestamp::from_millisecond(time.as_millisecond()).unwrap_or(*time);
        let mut plan = Self::default();
        windows.into_iter().for_each(|window| plan.add(to_tick(window.start())..=to_tick(window.end()), 1, None));
        plan
    }

    pub(super) fn take_whole(&mut self, task: Task, rows: Vec<Row>) {
        self.count(&task, Some(rows.len()));
        self.rows.extend(rows.into_iter().filter(|row| task.window.contains(&row.start)));
    }

    /// Takes the first page of a window that has more. `idle` is how many more requests could be open right now.
    pub(super) fn cut(&mut self, task: Task, Page { mut rows, total }: Page, idle: usize) {
        self.count(&task, total);
        let (first, last, page_size) = (*task.window.start(), *task.window.end(), rows.len());

        let is_in_order = rows.is_sorted_by_key(|row| row.start);
        rows.sort_by_key(|row| row.start);
        let edge = if is_in_order { rows[page_size - 1].start } else { rows[page_size / 2].start };
        rows.retain(|row| row.start < edge);
        let parts = self.parts(total.map(|total| total / page_size - 1), idle, rows.is_empty());
        let rest = if rows.is_empty() {
            vec![(edge..=edge, 1), (edge + TICK..=last, parts)]
        } else {
            vec![(edge..=last, parts)]
        };
        let (head, tasks_before) = (first..=edge - TICK, self.tasks.len());
        let proves = total.filter(|_| is_in_order).map(|_| self.heads.len());
        rest.into_iter().for_each(|(window, parts)| self.add(window, parts, proves));
        match total.filter(|_| is_in_order) {
            Some(total) => {
                let (rows_left, parts_out) = ((total - rows.len()) as isize, self.tasks.len() - tasks_before);
                self.heads.push(Head { window: head, rows, rows_left, parts_out });
            }
            None => self.add(head, 1, None),
        }
    }

    /// In how many parts to read what is left of a window.
    fn parts(&mut self, pages_left: Option<usize>, idle: usize, is_one_start: bool) -> usize {
        let Some(pages) = pages_left else { return (idle / 2).max(1) };
        self.is_large |= pages >= PAGES_OF_A_SMALL_READ;
        if is_one_start {
            // Each such start is paged through beside the rest, so a few parts already fill the idle requests.
            return (idle / 4).max(1);
        }
        let to_fill_idle = if self.is_large { pages } else { pages / 2 }.min(idle);
        to_fill_idle.max(pages / MOST_PAGES_OF_A_PART).clamp(1, Call::MOST_REQUESTS_AT_ONCE)
    }

    fn count(&mut self, task: &Task, total: Option<usize>) {
        let Some(head) = task.proves.map(|position| &mut self.heads[position]) else { return };
        head.parts_out -= 1;
        head.rows_left = total.and_then(|total| head.rows_left.checked_sub_unsigned(total)).unwrap_or(isize::MIN);
        if head.parts_out == 0 {
            let (window, rows) = (head.window.clone(), std::mem::take(&mut head.rows));
            if head.rows_left == 0 { self.rows.extend(rows) } else { self.add(window, 1, None) }
        }
    }

    /// Adds a window, in up to so many parts of equal length.
    fn add(&mut self, window: Window, parts: usize, proves: Option<usize>) {
        let (mut first, last) = window.into_inner();
        let length =
            SignedDuration::from_millis(last.duration_since(first).min(USUAL_REACH).as_millis() as i64 / parts as i64);
        for _ in (1..parts).filter(|_| length >= TICK) {
            self.tasks.push_back(Task { window: first..=first + length - TICK, proves });
            first += length;
        }
        if first <= last {
            self.tasks.push_back(Task { window: first..=last, proves });
        }
    }
}
