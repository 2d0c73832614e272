// Package remote carries turns to workers on other machines, through a Temporal server.
//
// Only batch-temporal links this package; batch reaches it through package relay. The run that sends the turns is
// called the dispatcher.
//
// Each turn is one workflow with one activity, so no history grows with the batch. The workflow has the turn's ID.
// It completes if it has something for the dispatcher to record, and fails otherwise. Only the ID of a failed
// workflow can be used again. So a later run collects a turn that was paid for, and starts anew one that was not.
// docs/reference/workers.md describes the behaviour.
package remote

import (
	"errors"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"batchwright/internal/agent"
)

const (
	// turnType names both the workflow and its activity.
	turnType = "batchwright-turn"
	// unclaimedTimeout is how long a turn waits for a worker to begin it. A live dispatcher then starts it again.
	// The turns of a dead one expire, so that nobody pays for them days later.
	unclaimedTimeout = 10 * time.Minute
	// longestTurn is the bound that Temporal requires. The real one is limits.turn, which the worker enforces.
	longestTurn = 24 * time.Hour
	// heartbeatInterval is the time between heartbeats, and so how long a worker takes to hear of a cancellation.
	heartbeatInterval = 2 * time.Second
	// minHeartbeatTimeout lets a few heartbeats go missing before a worker counts as lost.
	minHeartbeatTimeout = 5 * heartbeatInterval
)

// A turnInput is the input of a workflow and of its activity.
type turnInput struct {
	Turn    []byte        // from encodeTurn
	Digest  string        // of the prompt
	Silence time.Duration // without a heartbeat, after which the worker counts as lost
}

// progress is what a heartbeat carries.
type progress struct {
	Worker string
	Worked time.Duration // not counting the time for which the agent was held
	Held   string
}

// An outcome is what came of a turn. With none of Reply, Lost and Stop, it was cancelled or never begun.
type outcome struct {
	progress
	Digest string      // copied from the turnInput
	Reply  []byte      // from encodeReply
	Lost   bool        // it was begun, and nothing came back
	Stop   string      // why the worker's agent stopped the run
	Usage  agent.Usage // of a turn that has no Reply
}

// final reports whether the outcome stands for its turn in every later run.
func (o outcome) final() bool { return o.Reply != nil || o.Lost }

func turnWorkflow(ctx workflow.Context, input turnInput) (outcome, error) {
	out := runActivity(ctx, input)
	out.Digest = input.Digest
	if !out.final() {
		return outcome{}, temporal.NewApplicationError("the turn was not finished", "Unfinished", out)
	}
	return out, nil
}

func runActivity(ctx workflow.Context, input turnInput) (out outcome) {
	left := unclaimedTimeout - workflow.Now(ctx).Sub(workflow.GetInfo(ctx).WorkflowStartTime)
	if left <= 0 {
		return outcome{}
	}
	input.Silence = min(max(input.Silence, minHeartbeatTimeout), longestTurn)
	ctx = workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
		ScheduleToStartTimeout: left,
		StartToCloseTimeout:    longestTurn,
		HeartbeatTimeout:       input.Silence,
		// A cancelled activity still reports what it spent, or a reply that it finished just in time.
		WaitForCancellation: true,
		// The dispatcher decides on every retry, within its budget.
		RetryPolicy: &temporal.RetryPolicy{MaximumAttempts: 1},
	})
	var timeout *temporal.TimeoutError
	err := workflow.ExecuteActivity(ctx, turnType, input).Get(ctx, &out)
	switch {
	case err == nil, temporal.IsCanceledError(err):
		return out
	case errors.As(err, &timeout):
		// A worker spends nothing until its first heartbeat has been accepted.
		out.Lost = timeout.TimeoutType() != enums.TIMEOUT_TYPE_SCHEDULE_TO_START && timeout.HasLastHeartbeatDetails()
		_ = timeout.LastHeartbeatDetails(&out.progress) // without them, the estimate of the cost is only rougher
		return out
	}
	return outcome{Lost: true}
}
