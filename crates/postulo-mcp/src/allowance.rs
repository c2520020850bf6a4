//! At most so many of something in a sliding window.

use std::{collections::VecDeque, sync::Mutex};

use jiff::{SignedDuration, Timestamp};

use crate::lock;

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
