//! What the system tells programs of their machine.

/// The file of text in which the system reports on `subject`, if it has one.
pub fn report_path(subject: &str) -> Option<&'static str> {
    Some(match subject {
        "users" => "/etc/passwd",
        "processors" => "/proc/cpuinfo",
        "load" => "/proc/loadavg",
        "memory" => "/proc/meminfo",
        "process" => "/proc/self/stat",
        "status" => "/proc/self/status",
        "times" => "/proc/stat",
        "uptime" => "/proc/uptime",
        _ => return None,
    })
}
