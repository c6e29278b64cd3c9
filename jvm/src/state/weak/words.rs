//! The ledger as words for the fingerprint, free of addresses and of the numbers that writes happen to have.

use interleaf_classfile::arithmetic::Word;
use rustc_hash::FxHashMap;

use super::Ledger;
use super::history::{History, Write};
use super::knowledge::{Knowledge, Outlook, WriteId, Writes};
use crate::ids::Ref;
use crate::state::{Objects, Walk};

/// The writes of the objects that can still be reached, numbered in the order in which they are listed.
struct Numbers(FxHashMap<WriteId, u64>);

impl Numbers {
    fn of_writes(&self, writes: &Writes, words: &mut Vec<u64>) {
        let start = words.len();
        words.extend(writes.iter().filter_map(|id| self.0.get(&id)));
        words[start..].sort_unstable();
        words.push(u64::MAX);
    }

    fn of_knowledge(&self, knowledge: &Knowledge, words: &mut Vec<u64>) {
        let Knowledge { known, hidden, ordered, fenced, has_raced } = knowledge;
        [known, hidden, ordered, fenced].into_iter().for_each(|writes| self.of_writes(writes, words));
        words.push((*has_raced).into());
    }

    fn says_nothing(&self, Knowledge { known, hidden, ordered, fenced, has_raced }: &Knowledge) -> bool {
        let mut ids = [known, hidden, ordered, fenced].into_iter().flat_map(Writes::iter);
        !has_raced && !ids.any(|id| self.0.contains_key(&id))
    }
}

impl Ledger {
    /// `walk` has met all that the threads and classes lead to. Old values may lead it further.
    pub(in crate::state) fn add_to<const FILTERS: bool>(&self, walk: &mut Walk, objects: &Objects<'_>) {
        let Ledger { cells, channels, outlooks, at_full_fence, is_stubborn, unfinished, next_id: _ } = self;
        let (mut unmet, mut listed) = (Vec::from_iter(cells), Vec::new());
        loop {
            let mut met: Vec<_> = unmet.extract_if(.., |cell| walk.known_name(cell.0.0).is_some()).collect();
            if met.is_empty() {
                break;
            }
            met.sort_by_key(|&(&(object, offset), _)| (walk.known_name(object), offset));
            for (&(object, offset), History { holds_refs, writes, location: _, is_coherent: _ }) in met {
                walk.add_ref(object);
                walk.words.extend([offset, writes.len() as u64]);
                for write in writes {
                    if *holds_refs {
                        walk.add_ref(Ref::from_word(write.value))
                    } else {
                        walk.words.push(write.value)
                    }
                }
                listed.extend(writes);
            }
            walk.add_met::<FILTERS>(objects);
        }
        let numbers = Numbers(listed.iter().map(|write| write.id).zip(0..).collect());
        let mut channels: Vec<_> = (channels.iter().filter(|(_, told)| !numbers.says_nothing(told)))
            .filter_map(|(&(object, channel), told)| Some((walk.known_name(object)?, channel, told)))
            .collect();
        channels.sort_unstable_by_key(|&(name, channel, _)| (name, channel));
        let mut unfinished: Vec<_> = (unfinished.iter())
            .filter_map(|&(object, class)| Some([walk.known_name(object)?.into(), class.0.into()]))
            .collect();
        unfinished.sort_unstable();
        let words = &mut walk.words;
        words.extend([listed.len(), channels.len(), unfinished.len()].map(|count| count as u64));
        words.extend(unfinished.into_iter().flatten().chain([u64::from(*is_stubborn)]));
        listed.into_iter().for_each(|write| add_write(write, &numbers, words));
        for (name, channel, told) in channels {
            words.extend([name.into(), channel.word()]);
            numbers.of_knowledge(told, words);
        }
        for Outlook { now, at_fence, pending, last_read, forfeited } in outlooks {
            [now, at_fence, pending].into_iter().for_each(|knowledge| numbers.of_knowledge(knowledge, words));
            [last_read, forfeited].into_iter().for_each(|writes| numbers.of_writes(writes, words));
        }
        numbers.of_knowledge(at_full_fence, words);
    }
}

fn add_write(write: &Write, numbers: &Numbers, words: &mut Vec<u64>) {
    let &Write {
        id: _,
        value: _,
        author: _,
        is_plain,
        is_volatile,
        is_update,
        is_superseded,
        is_known_to_all,
        was_read,
        stale_reads,
        ref released,
        ref chain,
        ref before,
        ref through,
        ref freezes,
    } = write;
    // How a write was made no longer matters once all know of it.
    let manner = [is_plain, is_volatile].map(|flag| flag && !is_known_to_all);
    let flags = manner.into_iter().chain([is_update, is_superseded, is_known_to_all, was_read]);
    words.push(flags.fold(stale_reads.into(), |word, flag| word << 1 | u64::from(flag)));
    [released, chain].into_iter().for_each(|knowledge| numbers.of_knowledge(knowledge, words));
    [before, through, freezes].into_iter().for_each(|writes| numbers.of_writes(writes, words));
}
