//! At most so many of something in a sliding window.

use std::{collections::VecDeque, sync::Mutex};

use jiff::{SignedDuration, Timestamp};

use crate::{
    lock, object,
    reply::{Code, Failure},
    sentence,
};

pub const WRITE_WINDOW: SignedDuration = SignedDuration::from_mins(10);

pub struct Allowance {
    /// Zero lifts the limit.
    pub most: usize,
    window: SignedDuration,
    used: Mutex<VecDeque<Timestamp>>,
}

impl Allowance {
    pub fn new(most: usize, window: SignedDuration) -> Self {
        Self {
            most,
            window,
            used: Mutex::default(),
        }
    }

    /// Uses one up, or gives the seconds until one is free.
    pub fn take(&self, now: Timestamp) -> Result<(), u64> {
        if self.most == 0 {
            return Ok(());
        }
        let mut used = lock(&self.used);
        while used
            .front()
            .is_some_and(|oldest| now.duration_since(*oldest) >= self.window)
        {
            used.pop_front();
        }
        if let Some(oldest) = used.front().filter(|_| used.len() >= self.most) {
            let wait = self.window - now.duration_since(*oldest);
            return Err(wait.as_secs_f64().ceil() as u64);
        }
        used.push_back(now);
        Ok(())
    }

    /// Returns one that went unused.
    pub fn give_back(&self) {
        lock(&self.used).pop_back();
    }
}

/// What bounds the harm that a fooled model can do with one kind of write.
pub struct WriteAllowance {
    allowance: Allowance,
    what: &'static str,
    flag: &'static str,
}

impl WriteAllowance {
    pub fn status_changes(most: usize) -> Self {
        Self {
            allowance: Allowance::new(most, WRITE_WINDOW),
            what: "status changes",
            flag: "--status-limit",
        }
    }

    pub fn new_records(most: usize) -> Self {
        Self {
            allowance: Allowance::new(most, WRITE_WINDOW),
            what: "new records",
            flag: "--create-limit",
        }
    }

    pub fn take(&self, now: Timestamp) -> Result<(), Failure> {
        self.allowance.take(now).map_err(|wait| {
            let message = sentence![
                "This server allows ",
                self.allowance.most,
                " ",
                self.what,
                " in 10 minutes, in case a model is being misled. ",
                "Tell the person what is done and what is left. They can wait, or raise ",
                self.flag,
                ".",
            ];
            Failure::new(Code::RateLimited, message).with(object! { "retry_after_seconds": wait })
        })
    }

    pub fn give_back(&self) {
        self.allowance.give_back();
    }
}
