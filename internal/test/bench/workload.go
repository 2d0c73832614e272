package main

import (
	"cmp"
	"errors"
	"fmt"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"time"

	"batchwright/internal/test/measure"
)

// A workload is one question that the benchmark asks of a pipeline.
type workload struct {
	name                string
	topics, concurrency int
	metrics             []metric

	write, review time.Duration // the mean time of an answer
	uneven        bool          // an answer takes half, once, or one and a half times the mean
	faulty        bool          // the models often misbehave
	capacity      int           // the provider refuses requests beyond so many at once; 0 is no limit
	stall         time.Duration // after which a pipeline gives up on a silent model; a minute by default
	rerun         bool          // the run that counts is the second, after a card is corrected
}

var workloads = []workload{
	{name: "lean", topics: 2000, concurrency: 64, metrics: []metric{wallTime, memory}},
	{
		name: "wide", topics: 3000, concurrency: 1000, metrics: []metric{wallTime, slotsBusy, memory},
		write: 4 * time.Second, review: time.Second,
	},
	{
		name: "storm", topics: 1000, concurrency: 100, metrics: []metric{wallTime, cost},
		write: time.Second, review: 300 * time.Millisecond, uneven: true, faulty: true, stall: 2 * time.Second,
	},
	{
		name: "tight", topics: 600, concurrency: 200, metrics: []metric{slotsBusy, refusals},
		write: 800 * time.Millisecond, review: 200 * time.Millisecond, uneven: true, capacity: 30,
	},
	{name: "edit", topics: 2000, concurrency: 64, metrics: []metric{cost}, rerun: true},
}

// A result is what one pipeline made of one workload.
type result struct {
	measure.Cost
	delivered int
	refused   int
	cost      float64
	slotsBusy float64 // the share of the run for which the slots that could be used held a model at work
}

// run gives the workload to a pipeline, in a new workspace and with a new provider.
func (w workload) run(o options, pipeline []string) (_ result, err error) {
	dir, err := os.MkdirTemp("", "batch-bench")
	if err != nil {
		return result{}, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	p := newProvider(w, o.seed)
	server := httptest.NewServer(p.model)
	defer server.Close()

	ws := newWorkspace(dir, w, o)
	if err := ws.layOut(server.URL); err != nil {
		return result{}, err
	}
	if w.rerun {
		if _, err := runIn(ws, pipeline); err != nil {
			return result{}, err
		}
		if err := ws.correctCard(); err != nil {
			return result{}, err
		}
		p.forget()
	}
	took, err := runIn(ws, pipeline)
	if err != nil {
		return result{}, err
	}
	bill := p.bill()
	return result{
		Cost:      took,
		delivered: ws.countDelivered(),
		refused:   bill.refused,
		cost:      bill.cost,
		slotsBusy: bill.busy.Seconds() / took.Wall.Seconds() / float64(cmp.Or(w.capacity, w.concurrency)),
	}, nil
}

var errNothingDelivered = errors.New("it delivered no sound article")

// runIn runs a pipeline to its end. Its exit code counts for nothing, since the disk is the judge.
func runIn(ws *workspace, pipeline []string) (measure.Cost, error) {
	var output strings.Builder
	cmd := exec.Command(pipeline[0], pipeline[1:]...)
	cmd.Dir = ws.dir
	cmd.Env = []string{"HOME=" + ws.dir, "SYSTEMROOT=" + os.Getenv("SYSTEMROOT")} // no key and no proxy
	cmd.Stdout = &output
	cmd.Stderr = &output
	took, err := measure.Run(cmd)
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
		return took, err
	}
	if ws.countDelivered() == 0 {
		const tail = 1000
		return took, fmt.Errorf("%w. Its output ends:\n%s", errNothingDelivered, output.String()[max(output.Len()-tail, 0):])
	}
	return took, nil
}
