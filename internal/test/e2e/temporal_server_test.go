//go:build temporal

package e2e

import (
	"net"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
)

// A temporalServer is a development server on loopback, from the `temporal` on the PATH.
type temporalServer struct {
	*Process
	address string

	w    *Workspace
	args []string
}

// newTemporal picks an address for a server, and makes w a dispatcher that has no key, and whose
// own endpoint is its server's, where no model answers.
func newTemporal(tb testing.TB, w *Workspace) *temporalServer {
	tb.Helper()
	if _, err := exec.LookPath("temporal"); err != nil {
		tb.Fatalf("%v; docs/reference/workers.md says where to get it", err)
	}
	BuildTemporalBinary(tb)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	w.must(err)
	w.must(listener.Close())
	s := &temporalServer{address: listener.Addr().String(), w: w}
	s.args = []string{
		"server",
		"start-dev",
		"--headless",
		"--ip",
		"127.0.0.1",
		"--port",
		strconv.Itoa(listener.Addr().(*net.TCPAddr).Port),
		"--log-level",
		"never",
	}
	w.Configure(
		`{temporal: {address: %q}, implementer: {base_url: "http://%[1]s/v1", api_key_env: UNSET_KEY}}`,
		s.address,
	)
	return s
}

// durable has the server keep its state through a kill.
func (s *temporalServer) durable() *temporalServer {
	s.args = append(s.args, "--db-filename", filepath.Join(s.w.tb.TempDir(), "temporal.db"))
	return s
}

func (s *temporalServer) command(args ...string) *exec.Cmd {
	cmd := s.w.Command("temporal", args...)
	cmd.Env = append(cmd.Env, "TEMPORAL_VERSION_CHECK_DISABLED=1")
	return cmd
}

func (s *temporalServer) start() *temporalServer {
	s.w.tb.Helper()
	s.Process = s.w.Launch(s.command(s.args...))
	s.Prints("Server:", 1)
	return s
}

// count is the number of workflows with that status, such as Running.
func (s *temporalServer) count(status string) int {
	s.w.tb.Helper()
	var answer struct {
		Count int `json:"count,string"`
	}
	s.w.Launch(s.command("workflow", "count", "--address", s.address, "--output", "json", "--query",
		"ExecutionStatus='"+status+"'")).
		Wait(0).
		Decode(&answer)
	return answer.Count
}

// workerFolder holds nothing but a config.yaml, which names the scripted model and no price.
func (s *temporalServer) workerFolder(slots int) *Workspace {
	s.w.tb.Helper()
	folder := s.w.Elsewhere()
	folder.Env = []string{"WORKER_KEY=" + workerKey}
	folder.Write("config.yaml", "reviewer: {model: judge}\n")
	folder.Configure(
		`{concurrency: %d, temporal: {address: %q}, implementer: {model: writer, base_url: %q, api_key_env: WORKER_KEY}}`,
		slots,
		s.address,
		s.w.URL,
	)
	return folder
}

const workerKey = "the-workers-own-secret"

func (s *temporalServer) worker(slots int) *Process {
	s.w.tb.Helper()
	return startWorker(s.workerFolder(slots))
}

func startWorker(folder *Workspace) *Process {
	folder.tb.Helper()
	p := folder.Start("worker")
	p.Prints("is listening", 1)
	return p
}
