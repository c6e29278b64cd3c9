//! Queues and maps.

use super::{Feature, LIBRARY};

/// What a queue or map gives, as one digit.
const ITEM: (&str, &str) = ("item", "static int item(Integer item) { return item == null ? 0 : item; }");

const BLOCKING_QUEUE: Feature = Feature {
    statements: &[
        "queue.put($[1|2]);",
        "queue.put($[1|2]);",
        "r = mix(r, queue.offer($[1|2]));",
        "r = mix(r, queue.offer($[1|2], $D));",
        "r = mix(r, $[queue.size()|queue.remove(1)|item(queue.peek())|queue.drainTo(new ArrayList<>())]);",
    ],
    waits: &[
        "r = mix(r, queue.take());",
        "r = mix(r, item(queue.poll($D)));",
        "r = mix(r, item(queue.poll()));",
    ],
    last_look: "r = mix(r, queue.size());\n",
    ..LIBRARY
};

pub static ARRAY_QUEUE: Feature = Feature {
    name: "array-queue",
    members: &[
        ITEM,
        ("queue", "static final BlockingQueue<Integer> queue = new ArrayBlockingQueue<>($[1|2|1, true]);"),
    ],
    ..BLOCKING_QUEUE
};

pub static LINKED_QUEUE: Feature = Feature {
    name: "linked-queue",
    members: &[
        ITEM,
        ("queue", "static final BlockingQueue<Integer> queue = new LinkedBlockingQueue<>($[|1]);"),
    ],
    ..BLOCKING_QUEUE
};

pub static SYNCHRONOUS_QUEUE: Feature = Feature {
    name: "synchronous-queue",
    members: &[
        ITEM,
        ("queue", "static final BlockingQueue<Integer> queue = new SynchronousQueue<>($[|true]);"),
    ],
    ..BLOCKING_QUEUE
};

pub static TRANSFER_QUEUE: Feature = Feature {
    name: "transfer-queue",
    statements: &[
        "queue.$[put|transfer]($[1|2]);",
        "queue.$[put|transfer]($[1|2]);",
        "r = mix(r, queue.tryTransfer($[1|2]));",
        "r = mix(r, queue.tryTransfer($[1|2], $D));",
        "r = mix(r, $[queue.size()|queue.hasWaitingConsumer()|item(queue.peek())]);",
    ],
    members: &[ITEM, ("queue", "static final TransferQueue<Integer> queue = new LinkedTransferQueue<>();")],
    ..BLOCKING_QUEUE
};

pub static CONCURRENT_QUEUE: Feature = Feature {
    name: "concurrent-queue",
    statements: &[
        "queue.offer($[1|2]);",
        "queue.offer($[1|2]);",
        "queue.addAll(Arrays.asList(1, 2));",
        "r = mix(r, item(queue.$[poll|poll|peek]()));",
        "r = mix(r, queue.$[size()|isEmpty()|remove(1)|contains(2)]);",
        "for (int $V : queue) r = mix(r, $V);",
    ],
    members: &[ITEM, ("queue", "static final Queue<Integer> queue = new ConcurrentLinkedQueue<>();")],
    sizes: &[&[2, 2], &[3, 2], &[0, 2, 2], &[1, 1, 1]],
    openings: &["", "queue.offer(3);"],
    last_look: "for (int left : queue) r = mix(r, left);\n",
    ..LIBRARY
};

/// Keys 0 and 16 share a bin of a hash table.
const MAP: Feature = Feature {
    statements: &[
        "map.put($[0|1|16], $[1|2]);",
        "r = mix(r, item(map.$[put|putIfAbsent|replace]($[0|1|16], $[1|2])));",
        "r = mix(r, item(map.$[get|get|remove]($[0|1|16])));",
        "r = mix(r, map.$[size()|size()|isEmpty()|containsValue(1)]);",
        "for (int $V : map.values()) r = mix(r, $V);",
        "r = mix(r, map.computeIfAbsent($[0|1], key -> $J));",
        "r = mix(r, item(map.$[compute|computeIfPresent]($[0|1], (key, old) -> item(old) + $J)));",
        "map.merge($[0|1], 1, Integer::sum);",
        "map.clear();",
        "r = mix(mix(r, v), item(map.get($[0|1])));",
    ],
    in_jobs: &["r = mix(r, item(map.get($[0|1])));", "r = mix(r, map.size());", "v = 1;"],
    sizes: &[&[1, 1], &[2, 1], &[2, 2], &[3, 2], &[1, 1, 1]],
    openings: &["", "map.put(0, 3);", "map.put(1, 3);"],
    last_look: "for (int left : map.values()) r = mix(r, left);\n",
    ..LIBRARY
};

pub static HASH_MAP: Feature = Feature {
    name: "hash-map",
    weight: 5,
    members: &[
        ITEM,
        ("map", "static final ConcurrentMap<Integer, Integer> map = new ConcurrentHashMap<>();"),
    ],
    ..MAP
};

pub static SKIP_LIST_MAP: Feature = Feature {
    name: "skip-list-map",
    weight: 2,
    members: &[
        ITEM,
        ("map", "static final ConcurrentMap<Integer, Integer> map = new ConcurrentSkipListMap<>();"),
    ],
    ..MAP
};
