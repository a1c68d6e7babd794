//! What this machine has: how much memory the process may take, and how its threads share the processor.

#[cfg(target_os = "linux")]
pub use linux::memory;

/// Lets other work, such as drawing, come before this thread's. Only Linux keeps a niceness for each thread,
/// which the threads that it starts then inherit.
pub fn lower_priority() {
    #[cfg(target_os = "linux")]
    let _ = rustix::process::nice(5);
}

/// Returns the machine's memory, in bytes.
#[cfg(not(target_os = "linux"))]
pub fn memory() -> u64 {
    let mut system = sysinfo::System::new();
    system.refresh_memory_specifics(sysinfo::MemoryRefreshKind::nothing().with_ram());
    system.total_memory()
}

#[cfg(target_os = "linux")]
mod linux {
    use std::fs;
    use std::path::Path;

    /// Returns the machine's memory in bytes, or less under a limit such as systemd, Slurm or Docker sets.
    pub fn memory() -> u64 {
        let system = rustix::system::sysinfo();
        #[allow(clippy::useless_conversion, reason = "it has 32 bits on some processors")]
        let installed = u64::from(system.totalram) * u64::from(system.mem_unit);
        // With no /proc, no limit can be found.
        let groups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
        let limit = tightest_limit(&groups, Path::new("/sys/fs/cgroup"));
        limit.map_or(installed, |limit| limit.min(installed))
    }

    /// Returns the lowest memory limit on this process's control groups and on any group above them. `groups` has a
    /// line `ID:CONTROLLERS:PATH` for each hierarchy.
    fn tightest_limit(groups: &str, mount: &Path) -> Option<u64> {
        let mut files = Vec::new();
        for line in groups.lines() {
            let [_, controllers, path] = line.splitn(3, ':').collect::<Vec<_>>()[..] else { continue };
            let is_version_2 = controllers.is_empty();
            let has_memory = controllers.split(',').any(|name| name == "memory");
            for group in Path::new(path.trim_start_matches('/')).ancestors() {
                if is_version_2 {
                    files.extend(["memory.max", "memory.high"].map(|name| mount.join(group).join(name)));
                } else if has_memory {
                    files.push(mount.join(controllers).join(group).join("memory.limit_in_bytes"));
                }
            }
        }
        // A group with no limit has no such file, or has `max` in it.
        files.iter().filter_map(|file| fs::read_to_string(file).ok()?.trim().parse().ok()).min()
    }

    #[test]
    fn the_tightest_limit_above_the_process_counts() {
        let mount = tempfile::tempdir().unwrap();
        for (file, text) in [
            ("slice/job/memory.max", "max\n"),
            ("slice/memory.max", "5000\n"),
            ("slice/other/memory.high", "10\n"),
            ("memory/memory.limit_in_bytes", "9223372036854771712\n"),
            ("memory/slurm/memory.limit_in_bytes", "3000\n"),
        ] {
            let file = mount.path().join(file);
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(file, text).unwrap();
        }
        let limit = |groups| tightest_limit(groups, mount.path());
        assert_eq!(limit("0::/slice/job\n"), Some(5000));
        assert_eq!(limit("0::/slice/other\n"), Some(10));
        assert_eq!(limit("5:cpu:/slice\n4:memory:/slurm/step\n0::/\n"), Some(3000));
        assert_eq!(limit("0::/\n"), None);
        assert_eq!(limit(""), None);
    }
}
