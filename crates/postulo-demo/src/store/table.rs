//! Rows numbered from 1, which are never deleted.

use std::ops::{Deref, DerefMut};

use jiff::Timestamp;

use crate::problem::{Problem, Result};

/// What every record has, around the fields of its kind.
pub struct Row<T> {
    pub id: i64,
    pub created_at: Timestamp,
    pub updated_at: Timestamp,
    fields: T,
}

impl<T> Deref for Row<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.fields
    }
}

impl<T> DerefMut for Row<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.fields
    }
}

pub struct Table<T>(Vec<Row<T>>);

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Table<T> {
    pub fn insert(&mut self, fields: T, at: Timestamp) -> i64 {
        let id = self.0.len() as i64 + 1;
        self.0.push(Row {
            id,
            created_at: at,
            updated_at: at,
            fields,
        });
        id
    }

    pub fn get(&self, id: i64) -> Result<&Row<T>> {
        self.0.get(index(id)?).ok_or(Problem::NotFound)
    }

    pub fn get_mut(&mut self, id: i64) -> Result<&mut Row<T>> {
        self.0.get_mut(index(id)?).ok_or(Problem::NotFound)
    }

    pub fn iter(&self) -> std::slice::Iter<'_, Row<T>> {
        self.0.iter()
    }

    pub fn each<'a>(&'a self, ids: &'a [i64]) -> impl Iterator<Item = &'a Row<T>> {
        ids.iter().filter_map(|&id| self.get(id).ok())
    }
}

fn index(id: i64) -> Result<usize> {
    usize::try_from(id.saturating_sub(1)).map_err(|_| Problem::NotFound)
}
