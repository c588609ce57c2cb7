//! A program that a test has started. It is killed if it hangs, which ends any wait for it.

use std::{
    process::{Child, Command, ExitStatus, Stdio},
    sync::{Arc, Mutex, MutexGuard, mpsc},
    thread,
    time::Duration,
};

use crate::support::BINARY;

/// An emulator on a busy machine must not come near this.
pub const PATIENCE: Duration = Duration::from_secs(1800);

/// Between looks at a program. Looking without a pause would take a core from it.
const POLL: Duration = Duration::from_millis(2);

pub struct Running {
    child: Arc<Mutex<Child>>,
    /// Dropping it sends the watchdog home.
    _leash: mpsc::Sender<()>,
}

impl Running {
    pub fn spawn(command: &mut Command) -> Self {
        let (child, (_leash, dismissal)) =
            (Arc::new(Mutex::new(command.spawn().unwrap())), mpsc::channel());
        let watched = child.clone();
        thread::spawn(move || {
            let _ = dismissal.recv_timeout(PATIENCE);
            let _ = watched.lock().unwrap().kill();
        });
        Self { child, _leash }
    }

    /// Starts the binary, and waits until the condition holds.
    pub fn until(arguments: &[&str], condition: impl Fn() -> bool) -> Self {
        let mut command = Command::new(BINARY);
        let running =
            Self::spawn(command.args(arguments).stdout(Stdio::null()).stderr(Stdio::null()));
        while !condition() {
            assert_eq!(running.status(), None);
            thread::sleep(POLL);
        }
        running
    }

    pub fn child(&self) -> MutexGuard<'_, Child> {
        self.child.lock().unwrap()
    }

    pub fn wait(&self) -> ExitStatus {
        std::iter::repeat_with(|| thread::sleep(POLL)).find_map(|()| self.status()).unwrap()
    }

    fn status(&self) -> Option<ExitStatus> {
        self.child().try_wait().unwrap()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        if let Ok(mut child) = self.child.lock() {
            let _ = child.kill();
            let _ = child.wait();
        }
    }
}
