//! Reads stretches of Z-PRO's agenda whole or not at all, several windows at a time.

use std::{collections::HashSet, time::Duration};

use agenda_domain::{Call, Code, ToolError};
use futures_util::{StreamExt, stream::FuturesUnordered};

use super::{
    api::{READ, Zpro},
    page::{Asked, Page},
    windows::{Plan, Task},
};
use crate::calendar::{ListError, ListQuery, Row};

/// A timeout with less than this left was the call's own, not the request's.
const NO_TIME_LEFT: Duration = Duration::from_millis(100);

enum Read {
    Whole(Vec<Row>),
    /// The first page of a window that has more.
    Overflowing(Page),
}

impl Zpro<'_> {
    /// Returns how many windows it took.
    pub(super) async fn read_windows(
        &self,
        query: &ListQuery<'_>,
        take: &mut (dyn FnMut(Row) + Send),
    ) -> Result<usize, ListError> {
        let (mut plan, mut open, mut windows) = (Plan::new(query.windows.clone()), FuturesUnordered::new(), 0);
        // The size of a page that was followed by more.
        let mut page_cap = None;
        loop {
            while open.len() < Call::MOST_REQUESTS_AT_ONCE
                && let Some(task) = plan.tasks.pop_front()
            {
                open.push(self.read_window(task, query.search, page_cap));
                windows += 1;
            }
            match open.next().await {
                None => return Ok(windows),
                Some(Ok((task, Read::Whole(rows)))) => plan.take_whole(task, rows),
                Some(Ok((task, Read::Overflowing(page)))) => {
                    // Cutting into windows costs about a third more requests than pages.
                    let cost = (page.total.unwrap_or(0) * 4 / 3 / page.rows.len()).max(windows + 1);
                    if query.most_requests.is_some_and(|most| cost > most) {
                        return Err(ListError::TooLong);
                    }
                    page_cap = Some(page.rows.len());
                    plan.cut(task, page, Call::MOST_REQUESTS_AT_ONCE.saturating_sub(open.len() + plan.tasks.len()));
                }
                Some(Err(ListError::Failed(ToolError { code: code @ Code::Timeout(_), .. })))
                    if page_cap.is_some() && self.scope.call.time_left_for_provider() < NO_TIME_LEFT =>
                {
                    return Err(ToolError::too_slow(code).into());
                }
                // The list has just been read, so it is not missing.
                Some(Err(error)) if page_cap.is_some() => return Err(ToolError::from(error).into()),
                Some(Err(error)) => return Err(error),
            }
            plan.rows.drain(..).for_each(&mut *take);
        }
    }

    async fn read_window(
        &self,
        task: Task,
        search: Option<&str>,
        page_cap: Option<usize>,
    ) -> Result<(Task, Read), ListError> {
        let (window, asked) = (&task.window, Asked { window: &task.window, search });
        let page = self.page(asked, 1, self.page_size()).await?;
        let count = page.rows.len();
        if HashSet::<&str>::from_iter(page.rows.iter().map(|row| &*row.id)).len() < count {
            return Err(READ.unreadable().into());
        }
        let has_more = match (page.total, page_cap) {
            (Some(total), _) => total != count,
            (None, Some(cap)) => count >= cap,
            (None, None) => count > 0 && !self.page(asked, 2, self.page_size()).await?.rows.is_empty(),
        };
        // Cutting would never end on one start, on a server that ignores the bounds, or on a total that is not true.
        let can_be_cut = window.start() < window.end()
            && count > 0
            && page.total.is_none_or(|total| total > count)
            && page.rows.iter().all(|row| window.contains(&row.start));
        let read = match (has_more, can_be_cut) {
            (false, _) => Read::Whole(page.rows),
            (true, true) => Read::Overflowing(page),
            (true, false) => Read::Whole(self.page_through(asked, page).await?),
        };
        Ok((task, read))
    }
}
