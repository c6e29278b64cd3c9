//! The streams behind `Inflater` and `Deflater`.
//!
//! A stream cannot be rewound, so the program's state holds only the number of its *history*: the calls that have been
//! made on it. Equal histories have one number. A call that continues a history in a second way runs it again.

use std::sync::Mutex;

use flate2::{Compress, Compression, Decompress, FlushCompress, FlushDecompress, Status};
use rustc_hash::FxHashMap;

use super::locked;

/// So many streams are kept ready for their next call.
const MOST_LIVE: usize = 64;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Call {
    Inflater {
        has_header: bool,
    },
    Deflater {
        has_header: bool,
        level: i32,
    },
    Dictionary(Vec<u8>),
    Level(i32),
    /// `flush` is zlib's number.
    Process {
        input: Vec<u8>,
        room: usize,
        flush: i32,
    },
}

#[derive(Clone, Default)]
pub struct Answer {
    pub read: usize,
    pub output: Vec<u8>,
    pub is_finished: bool,
    /// The checksum of the dictionary that the stream needs.
    pub dictionary: Option<u32>,
    pub error: Option<String>,
}

enum Stream {
    Inflating(Decompress),
    Deflating(Compress),
}

#[derive(Default)]
pub struct Histories(Mutex<Tables>);

#[derive(Default)]
struct Tables {
    numbers: FxHashMap<(Option<u32>, Call), u32>,
    /// By number: the history before, the last call, and what that gave.
    steps: Vec<(Option<u32>, Call, Answer)>,
    live: FxHashMap<u32, Stream>,
}

impl Histories {
    /// The number of the history that goes on with `call`. The first call of a history makes its stream.
    pub fn extend(&self, before: Option<u32>, call: Call) -> u32 {
        let (tables, key) = (&mut *locked(&self.0), (before, call));
        if let Some(&number) = tables.numbers.get(&key) {
            return number;
        }
        let mut stream =
            before.and_then(|before| tables.live.remove(&before).or_else(|| tables.replay(before)));
        let (answer, number) = (apply(&mut stream, &key.1), tables.steps.len() as u32);
        if tables.live.len() >= MOST_LIVE {
            tables.live.clear();
        }
        tables.live.extend(stream.filter(|_| !answer.is_finished).map(|stream| (number, stream)));
        tables.steps.push((before, key.1.clone(), answer));
        tables.numbers.insert(key, number);
        number
    }

    /// What the last call of a history gave.
    pub fn answer(&self, history: u32) -> Answer {
        locked(&self.0).steps[history as usize].2.clone()
    }
}

impl Tables {
    fn replay(&self, history: u32) -> Option<Stream> {
        let numbers: Vec<_> =
            std::iter::successors(Some(history), |&one| self.steps[one as usize].0).collect();
        let mut stream = None;
        for &number in numbers.iter().rev() {
            apply(&mut stream, &self.steps[number as usize].1);
        }
        stream
    }
}

/// Java's -1 stands for the default.
fn compression(level: i32) -> Compression {
    u32::try_from(level).ok().filter(|&level| level <= 9).map(Compression::new).unwrap_or_default()
}

fn apply(stream: &mut Option<Stream>, call: &Call) -> Answer {
    let refused = |is_refused: bool| Answer { error: is_refused.then(String::new), ..Answer::default() };
    match (call, &mut *stream) {
        (&Call::Inflater { has_header }, _) => *stream = Some(Stream::Inflating(Decompress::new(has_header))),
        (&Call::Deflater { has_header, level }, _) => {
            *stream = Some(Stream::Deflating(Compress::new(compression(level), has_header)));
        }
        (Call::Dictionary(bytes), Some(Stream::Inflating(it))) => {
            return refused(it.set_dictionary(bytes).is_err());
        }
        (Call::Dictionary(bytes), Some(Stream::Deflating(it))) => {
            return refused(it.set_dictionary(bytes).is_err());
        }
        (&Call::Level(level), Some(Stream::Deflating(it))) => {
            // In the middle of a block the level stays, which only makes the output longer or shorter.
            let _ = it.set_level(compression(level));
        }
        (Call::Process { input, room, flush }, Some(stream)) => return stream.process(input, *room, *flush),
        _ => return refused(true),
    }
    Answer::default()
}

impl Stream {
    fn totals(&self) -> (u64, u64) {
        match self {
            Stream::Inflating(it) => (it.total_in(), it.total_out()),
            Stream::Deflating(it) => (it.total_in(), it.total_out()),
        }
    }

    fn process(&mut self, input: &[u8], room: usize, flush: i32) -> Answer {
        let (before, mut answer) = (self.totals(), Answer { output: vec![0; room], ..Answer::default() });
        match self {
            Stream::Inflating(it) => match it.decompress(input, &mut answer.output, FlushDecompress::Sync) {
                Ok(status) => answer.is_finished = status == Status::StreamEnd,
                Err(error) if error.needs_dictionary().is_some() => {
                    answer.dictionary = error.needs_dictionary()
                }
                Err(error) => answer.error = Some(error.message().unwrap_or_default().to_owned()),
            },
            Stream::Deflating(it) => {
                let flush = match flush {
                    2 => FlushCompress::Sync,
                    3 => FlushCompress::Full,
                    4 => FlushCompress::Finish,
                    _ => FlushCompress::None,
                };
                let status = it.compress(input, &mut answer.output, flush);
                answer.is_finished = matches!(status, Ok(Status::StreamEnd));
            }
        }
        let after = self.totals();
        answer.read = (after.0 - before.0) as usize;
        answer.output.truncate((after.1 - before.1) as usize);
        answer.output.shrink_to_fit();
        answer
    }
}
