// Package measure runs a program, and tells what time and memory it took.
package measure

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"
)

// A Cost is what one run of a program took.
type Cost struct {
	Wall time.Duration
	MiB  float64 // the peak resident set; 0 on any system but Linux
}

// Run is cmd.Run with a Cost. It samples the memory from /proc, because the peak that the kernel reports for an
// ended child includes the memory that its parent had when it started.
func Run(cmd *exec.Cmd) (Cost, error) {
	began := time.Now()
	if err := cmd.Start(); err != nil {
		return Cost{}, err
	}
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	var cost Cost
	for tick := time.Tick(2 * time.Millisecond); ; {
		select {
		case err := <-ended:
			cost.Wall = time.Since(began)
			return cost, err
		case <-tick:
			cost.MiB = max(cost.MiB, peakMiB(cmd.Process.Pid))
		}
	}
}

// peakMiB returns 0 if the process has ended, or the system has no /proc.
func peakMiB(pid int) float64 {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, rest, found := strings.Cut(string(status), "VmHWM:")
	if err != nil || !found {
		return 0
	}
	var kib float64
	if _, err := fmt.Sscan(rest, &kib); err != nil {
		return 0
	}
	return kib / 1024
}
