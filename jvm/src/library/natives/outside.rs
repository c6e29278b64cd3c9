//! The doors to the world outside the program. Each ends the check, with advice on a model that needs none.

use super::{Methods, NOTHING, Native, Table};
use crate::operation::Stop;

macro_rules! refusal {
    ($advice:literal) => {
        native!(|_| Err::<(), _>(Stop::unsupported($advice)))
    };
}

const GUI: Native = refusal!(
    "a graphical interface is not supported. Check the logic behind it from a small main method, \
     which may use invokeLater and SwingWorker."
);

const NETWORK: Native = refusal!(
    "sockets and the network are not supported. Model each peer as a thread, and each connection \
     as a pair of BlockingQueues."
);

const PROCESS: Native = refusal!(
    "other processes are not supported. Model the process as a thread, or choose among its possible \
     results with Verify.getInt."
);

const HANDLE_INTERNALS: Native =
    refusal!("this use of java.lang.invoke is not supported. Use a lambda or reflection instead.");

const VM_INTERNALS: Native = refusal!(
    "further module layers and security managers are not supported. Leave the code that uses them out of the check."
);

const FILE_SYSTEM: Native =
    refusal!("this use of the file system is not supported. Use Files, File or a file's streams.");

const REFUSES_HANDLES: Methods = &[("<clinit>", HANDLE_INTERNALS), ("<init>", HANDLE_INTERNALS)];
const REFUSES_GUI: Methods = &[("<clinit>", GUI)];
const REFUSES_NETWORK: Methods = &[("<clinit>", NETWORK), ("<init>", NETWORK)];

pub const NATIVES: Table = &[
    // Values such as `Color` and `Point` need no display.
    ("java/awt/Toolkit", &[("<clinit>", NOTHING), ("loadLibraries", NOTHING), ("getDefaultToolkit", GUI)]),
    (
        "java/awt/GraphicsEnvironment",
        &[
            ("isHeadless", native!(|_| Ok(true))),
            ("getLocalGraphicsEnvironment", GUI),
            ("checkHeadless", GUI),
        ],
    ),
    ("java/awt/Component", REFUSES_GUI),
    ("java/awt/EventQueue", &[("<init>", GUI)]),
    ("java/awt/Image", REFUSES_GUI),
    // Statistics for tools that attach to a JVM.
    (
        "jdk/internal/perf/PerfCounter",
        &[
            ("<clinit>", NOTHING),
            ("<init>", NOTHING),
            ("get", NOTHING),
            ("set", NOTHING),
            ("add", NOTHING),
            ("addElapsedTimeFrom", NOTHING),
        ],
    ),
    // It looks for the devices that give random bytes.
    ("sun/security/provider/NativePRNG", &[("initIO", NOTHING)]),
    ("java/net/DatagramSocket", REFUSES_NETWORK),
    (
        "java/net/InetAddress",
        &[
            ("init", NOTHING),
            ("isIPv4Available", native!(|_| Ok(true))),
            ("isIPv6Supported", NOTHING),
            ("isReachable", NETWORK),
        ],
    ),
    ("java/net/InetAddressImplFactory", &[("isIPv6Supported", NOTHING)]),
    ("java/net/Inet4Address", &[("init", NOTHING)]),
    ("java/net/Inet6Address", &[("init", NOTHING)]),
    ("java/net/Inet4AddressImpl", &[("lookupAllHostAddr", NETWORK), ("getHostByAddr", NETWORK)]),
    ("java/net/NetworkInterface", REFUSES_NETWORK),
    ("java/net/ServerSocket", REFUSES_NETWORK),
    ("java/net/Socket", REFUSES_NETWORK),
    ("java/net/http/HttpClient", &[("newBuilder", NETWORK)]),
    ("java/nio/channels/spi/AsynchronousChannelProvider", &[("provider", NETWORK)]),
    ("java/nio/channels/spi/SelectorProvider", &[("provider", NETWORK)]),
    ("sun/net/www/protocol/http/HttpURLConnection", REFUSES_NETWORK),
    ("java/lang/ProcessBuilder", &[("start", PROCESS)]),
    ("java/lang/ProcessHandleImpl", &[("<clinit>", PROCESS)]),
    // Every combinator that has no overlay comes to one of these.
    ("java/lang/invoke/AbstractValidatingLambdaMetafactory", REFUSES_HANDLES),
    ("java/lang/invoke/BoundMethodHandle", REFUSES_HANDLES),
    ("java/lang/invoke/Invokers", REFUSES_HANDLES),
    ("java/lang/invoke/LambdaForm", REFUSES_HANDLES),
    ("java/lang/invoke/MemberName", REFUSES_HANDLES),
    ("java/lang/invoke/MethodHandleImpl", REFUSES_HANDLES),
    (
        "java/lang/invoke/MethodHandle",
        &[
            ("rebind", HANDLE_INTERNALS),
            ("copyWith", HANDLE_INTERNALS),
            ("internalMemberName", HANDLE_INTERNALS),
        ],
    ),
    (
        "java/lang/invoke/VarHandle",
        &[("accessModeType", HANDLE_INTERNALS), ("isAccessModeSupported", HANDLE_INTERNALS)],
    ),
    ("java/lang/ModuleLayer", &[("checkConfiguration", VM_INTERNALS)]),
    ("java/lang/SecurityManager", &[("<clinit>", NOTHING)]),
    ("java/lang/System", &[("setSecurityManager", VM_INTERNALS)]),
    ("sun/nio/fs/NativeBuffers", &[("<clinit>", FILE_SYSTEM)]),
];
