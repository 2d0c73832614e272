package e2e

import (
	"fmt"
	"os"
	"syscall"
	"testing"
)

// killAtEachCall runs a command in workspaces from open, kills it at another call that changes a file in each,
// and has check look at what is left. Without BATCH_ALL_FAULTS it tries only some of the calls.
func killAtEachCall(t *testing.T, args []string, open func(*testing.T) (w *Workspace, check func())) {
	w, _ := open(t)
	_, calls := trace(t, w, noFault, args...)
	t.Logf("an upgrade makes %d calls that change a file", len(calls))
	stride := len(calls) / 5
	if os.Getenv("BATCH_ALL_FAULTS") != "" {
		stride = 1
	}
	for at := len(calls); at > 0; at -= stride {
		t.Run(fmt.Sprint(at), func(t *testing.T) {
			t.Parallel()
			w, check := open(t)
			result, _ := trace(t, w, func(n int, _ string, pid int) syscall.Errno {
				if n < at {
					return 0
				}
				_ = syscall.Kill(pid, syscall.SIGKILL) // it may be dying already
				return syscall.EIO
			}, args...)
			Is(t, "exit code", result.Exit, -1)
			check()
		})
	}
}

func TestFaultWhileUpgrading(t *testing.T) {
	t.Parallel()
	killAtEachCall(t, []string{"run", "--only", "corrected"}, func(t *testing.T) (*Workspace, func()) {
		w := released(t, "site")
		return w, func() {
			Lacks(t, w.Read("batch.lock"), "merger")
			wantReleasedSiteWhole(w)
		}
	})
}

func TestFaultWhileUpgradingAWaitingQueue(t *testing.T) {
	t.Parallel()
	killAtEachCall(t, []string{"cards"}, func(t *testing.T) (*Workspace, func()) {
		w, p := releasedQueue(t)
		return w, func() { wantReleasedQueueCollected(w, p) }
	})
}
