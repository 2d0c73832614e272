package remote

import (
	"context"
	"errors"
	"log/slog"
	"testing"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/log"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/testsuite"
	"go.temporal.io/sdk/worker"
)

func TestWorkflowCompletesOnlyWithSomethingToRecord(t *testing.T) {
	for name, test := range map[string]struct {
		out             outcome
		err             error
		completes, lost bool
	}{
		"a reply":                   {out: outcome{Reply: []byte("r")}, completes: true},
		"a provider's stop":         {out: outcome{Stop: "no credit"}},
		"no worker in time":         {err: temporal.NewTimeoutError(enums.TIMEOUT_TYPE_SCHEDULE_TO_START, nil)},
		"silence from the start":    {err: temporal.NewHeartbeatTimeoutError()},
		"silence after a heartbeat": {err: temporal.NewHeartbeatTimeoutError(progress{Worker: "w", Worked: time.Minute}), completes: true, lost: true},
		"any other failure":         {err: errors.New("oops"), completes: true, lost: true},
	} {
		var suite testsuite.WorkflowTestSuite
		suite.SetLogger(log.NewStructuredLogger(slog.New(slog.DiscardHandler)))
		env := suite.NewTestWorkflowEnvironment()
		// A busy machine can hold a workflow up for longer than the second that Temporal allows by default.
		env.SetWorkerOptions(worker.Options{DeadlockDetectionTimeout: time.Minute})
		env.SetTestTimeout(time.Minute)
		tries := 0
		env.RegisterActivityWithOptions(func(context.Context, turnInput) (outcome, error) {
			tries++
			return test.out, test.err
		}, activity.RegisterOptions{Name: turnType})
		env.ExecuteWorkflow(turnWorkflow, turnInput{Digest: "d"})
		var got outcome
		err := env.GetWorkflowResult(&got)
		if tries != 1 || (err == nil) != test.completes || got.Lost != test.lost || test.completes && got.Digest != "d" {
			t.Errorf("%s: %d tries gave %+v, %v", name, tries, got, err)
		}
	}
}
