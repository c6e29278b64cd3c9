//! The constant answers of the management beans. The others are in the overlays of `sun.management`.

use super::{NOTHING, Native, Table};

const TRUE: Native = native!(|_| Ok(true));

/// A JVM takes a quarter of the machine's memory for its heap.
const MEMORY: Native = native!(|env| Ok(env.program().settings.max_heap_bytes as i64 * 4));
const FREE_MEMORY: Native = native!(|env| Ok(env.program().settings.max_heap_bytes as i64 * 2));

/// About as many as a JVM has loaded when `main` begins. The true count depends on the paths searched before.
const LOADED_CLASSES: i64 = 500;

pub const NATIVES: Table = &[
    (
        "sun/management/VMManagementImpl",
        &[
            ("isThreadContentionMonitoringEnabled", NOTHING),
            ("isThreadCpuTimeEnabled", TRUE),
            ("isThreadAllocatedMemoryEnabled", TRUE),
            ("getTotalClassCount", native!(|_| Ok(LOADED_CLASSES))),
            ("getUnloadedClassCount", NOTHING),
            ("getVerboseClass", NOTHING),
            ("getVerboseGC", NOTHING),
            ("getTotalCompileTime", NOTHING),
            ("getAvailableProcessors", native!(super::surroundings::processors)),
        ],
    ),
    (
        "sun/management/ThreadImpl",
        &[
            ("getThreadAllocatedMemory0", NOTHING),
            ("getThreadAllocatedMemory1", NOTHING),
            ("getTotalThreadAllocatedMemory", NOTHING),
            ("setThreadCpuTimeEnabled0", NOTHING),
            ("setThreadAllocatedMemoryEnabled0", NOTHING),
            ("setThreadContentionMonitoringEnabled0", NOTHING),
            ("resetContentionTimes0", NOTHING),
            ("resetPeakThreadCount0", NOTHING),
            // A cycle of locks is reported in the step that closes it.
            ("findMonitorDeadlockedThreads0", NOTHING),
            ("findDeadlockedThreads0", NOTHING),
        ],
    ),
    (
        "sun/management/GarbageCollectorImpl",
        &[("getCollectionCount", NOTHING), ("getCollectionTime", NOTHING)],
    ),
    (
        "sun/management/MemoryPoolImpl",
        &[
            ("setUsageThreshold0", NOTHING),
            ("setCollectionThreshold0", NOTHING),
            ("resetPeakUsage0", NOTHING),
            ("setPoolUsageSensor", NOTHING),
            ("setPoolCollectionSensor", NOTHING),
        ],
    ),
    ("sun/management/MemoryImpl", &[("setVerboseGC", NOTHING)]),
    ("sun/management/ClassLoadingImpl", &[("setVerboseClass", NOTHING)]),
    ("sun/management/BaseOperatingSystemImpl", &[("getSystemLoadAverage", NOTHING)]),
    (
        "com/sun/management/internal/GarbageCollectorExtImpl",
        &[("setNotificationEnabled", NOTHING), ("getLastGcInfo", NOTHING)],
    ),
    ("com/sun/management/internal/Flag", &[("initialize", NOTHING)]),
    (
        "com/sun/management/internal/OperatingSystemImpl",
        &[
            ("initialize0", NOTHING),
            ("getCommittedVirtualMemorySize0", FREE_MEMORY),
            ("getTotalMemorySize0", MEMORY),
            ("getTotalPhysicalMemorySize0", MEMORY),
            ("getFreeMemorySize0", FREE_MEMORY),
            ("getFreePhysicalMemorySize0", FREE_MEMORY),
            ("getTotalSwapSpaceSize0", NOTHING),
            ("getFreeSwapSpaceSize0", NOTHING),
            ("getMaxFileDescriptorCount0", native!(|_| Ok(1024_i64))),
            ("getOpenFileDescriptorCount0", native!(|_| Ok(3_i64))),
            ("getProcessCpuTime0", NOTHING),
            ("getProcessCpuLoad0", NOTHING),
            ("getCpuLoad0", NOTHING),
            ("getSystemCpuLoad0", NOTHING),
        ],
    ),
    // The program is in no container.
    ("jdk/internal/platform/Container", &[("metrics", NOTHING)]),
];
