//! A map of bounded weight that forgets what was used longest ago.

use std::{collections::HashMap, hash::Hash, sync::Mutex};

use crate::lock;

pub struct Cache<K, V> {
    capacity: usize,
    generations: Mutex<Generations<K, V>>,
}

/// When the young half is full it becomes the old one. Using an entry makes it young again.
struct Generations<K, V> {
    young: HashMap<K, (V, usize)>,
    young_weight: usize,
    old: HashMap<K, (V, usize)>,
}

impl<K: Hash + Eq, V: Clone> Cache<K, V> {
    pub fn new(capacity: usize) -> Self {
        let generations = Generations {
            young: HashMap::new(),
            young_weight: 0,
            old: HashMap::new(),
        };
        Self {
            capacity,
            generations: Mutex::new(generations),
        }
    }

    pub fn get(&self, key: &K) -> Option<V> {
        let mut generations = lock(&self.generations);
        if let Some((value, _)) = generations.young.get(key) {
            return Some(value.clone());
        }
        let (key, (value, weight)) = generations.old.remove_entry(key)?;
        drop(generations);
        self.insert(key, value.clone(), weight);
        Some(value)
    }

    pub fn insert(&self, key: K, value: V, weight: usize) {
        let mut generations = lock(&self.generations);
        if let Some((_, replaced)) = generations.young.remove(&key) {
            generations.young_weight -= replaced;
        }
        if generations.young_weight + weight > self.capacity / 2 {
            generations.old = std::mem::take(&mut generations.young);
            generations.young_weight = 0;
        }
        generations.young_weight += weight;
        generations.young.insert(key, (value, weight));
    }

    pub fn remove(&self, key: &K) {
        let mut generations = lock(&self.generations);
        generations.old.remove(key);
        if let Some((_, weight)) = generations.young.remove(key) {
            generations.young_weight -= weight;
        }
    }
}
