//! This process's memory and CPU time.

use noughts_base::observe::meter;
use sysinfo::{Process, ProcessRefreshKind, ProcessesToUpdate, System};

pub(crate) fn observe() {
    (meter().u64_observable_gauge("process.memory.usage"))
        .with_description("Resident memory")
        .with_unit("By")
        .with_callback(|gauge| read(|process| gauge.observe(process.memory(), &[])))
        .build();
    (meter().f64_observable_counter("process.cpu.time"))
        .with_description("CPU time, user and system")
        .with_unit("s")
        .with_callback(|counter| {
            read(|process| counter.observe(process.accumulated_cpu_time() as f64 / 1000.0, &[]));
        })
        .build();
}

fn read(observe: impl FnOnce(&Process)) {
    let Ok(pid) = sysinfo::get_current_pid() else { return };
    let wanted = ProcessRefreshKind::nothing().without_tasks().with_cpu().with_memory();
    let Ok(mut system) = System::new() else { return };
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, wanted);
    system.process(pid).map(observe);
}
