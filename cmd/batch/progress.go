package main

import (
	"fmt"
	"strings"
	"sync"
	"time"

	"batchwright/batch"
	"batchwright/internal/agent/queue"
	"batchwright/internal/report"
	"batchwright/internal/text/words"
	"batchwright/internal/topic"
	"batchwright/internal/ui/screen"
)

// progressInterval is the time between two lines of progress where standard error is not a terminal.
const progressInterval = 30 * time.Second

// showProgress has a terminal show one live line and the failures, and a pipe one line a topic.
func (a *app) showProgress(o *batch.Options) {
	o.Warn = a.warn
	o.Finished = func(t report.Topic) {
		switch {
		case t.Verdict == topic.Fail:
			a.err.Row(screen.Bad, "FAIL %s (%s)", t.Name, t.Reason)
		case !a.err.Terminal && t.Verdict != "":
			a.err.Row(screen.Plain, "%s %s", t.Verdict, t.Name)
		}
	}
	last := time.Now()
	sayQueued := sync.OnceFunc(func() {
		a.notify(screen.Plain, "Waiting for the provider's queue, which may take a day a wave. Ctrl-C leaves its "+
			"jobs running, and the next run collects them.")
	})
	o.Progress = func(p batch.Progress) {
		if strings.HasPrefix(p.Held, queue.StatusPrefix) {
			sayQueued()
			p.Left = 0 // nobody can estimate how long the provider's queue will take
		}
		if a.err.Terminal {
			a.err.Status(bar(p) + " " + status(p))
		} else if time.Since(last) > progressInterval {
			last = time.Now()
			a.err.Row(screen.Plain, "%s", status(p))
		}
		a.flushProgress()
	}
}

func (pr *printer) warn(warning string) { pr.notify(screen.Warn, "warning: %s", warning) }

func bar(p batch.Progress) string {
	const width = 12
	full := width * p.Done / max(p.Total, 1)
	return strings.Repeat("█", full) + strings.Repeat("░", width-full)
}

func status(p batch.Progress) string {
	parts := []string{fmt.Sprintf("%d/%d done", p.Done, p.Total), fmt.Sprintf("%d running", p.Running),
		fmt.Sprintf("%d failed", p.Failed)}
	if p.Waiting > 0 {
		parts = append(parts, fmt.Sprintf("%d for you to decide", p.Waiting))
	}
	if p.Usage.Cost > 0 {
		parts = append(parts, "cost "+words.Money(p.Usage.Cost))
	} else {
		parts = append(parts, words.Number(p.Usage.Tokens())+" tokens")
	}
	if p.Left >= time.Second {
		parts = append(parts, p.Left.Round(time.Second).String()+" left")
	}
	if p.Held != "" {
		parts = []string{parts[0], p.Held, strings.Join(parts[1:], " · ")}
	}
	return strings.Join(parts, " · ")
}
