package queue

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"batchwright/internal/agent"
	"batchwright/internal/agent/llm"
	"batchwright/internal/storage/ledger"
)

const (
	maxLine    = 64 << 20 // bytes in one line of results
	saveEvery  = 1 << 20  // bytes of answers in one transaction
	maxRereads = 2
	// If a job has largeJob lines or more and delivers none, the provider is at fault and not the topics.
	largeJob = 10
	// sameRefusals is the size from which a job whose lines are all refused alike stops the run.
	sameRefusals = 3
)

// collect stores the answers of a job that has ended, and closes it. It goes by the lines in the result files,
// because a job's status does not say reliably what was delivered.
func (p *poller) collect(ctx context.Context, j *job, b jobStatus) error {
	files := b.files
	for _, file := range files {
		if err := p.download(ctx, j, file); err != nil {
			return err
		}
	}
	if err := p.settleRefusals(j); err != nil {
		return err
	}
	answered, unaccounted := 0, 0
	for _, t := range j.requests {
		if t.Answered {
			answered++
		} else if t.noAnswer == nil {
			unaccounted++
		}
	}
	// The provider counts more answers than we read. They would be bought again, so reread the files at the next poll.
	if unaccounted > 0 && answered < b.completed && j.rereads < maxRereads {
		j.rereads++
		return nil
	}
	if answered > 0 {
		p.anyAnswered = true
		p.submitter.capacity(j.seat).delivered()
	}
	m := noAnswer{
		why:    "its job ended as " + b.status + " without it",
		outage: answered == 0 && (j.Lines >= largeJob || !p.anyAnswered),
	}
	message := j.seat.quote(b.problem)
	switch {
	case b.status == "failed" && overTokenLimit(message):
		return p.jobs.closeJob(j, p.submitter.overCapacity(j, message), files...)
	case b.status == "failed":
		m.fatal = j.seat.stop("the job %s failed: %s", j.ID, message)
	case b.status == "cancelled":
		m.fatal = j.seat.stop("the job %s was cancelled at the provider, "+
			"so its turns are not sent again unless you run again", j.ID)
	case b.status == "expired":
		m.free = answered > 0 // the provider ran out of time but made progress, so the next job is smaller
	}
	if answered < j.Lines && !j.cancel {
		p.warn(fmt.Sprintf("the job %s ended as %s with answers to %d of its %d turns", j.ID, b.status, answered,
			j.Lines))
	}
	return p.jobs.closeJob(j, m, files...)
}

// A refusal is a line that the provider would not carry out.
type refusal struct {
	answer ledger.QueueAnswer
	why    string
}

// settleRefusals stores a job's refusals, which then fail their topics. But if several lines were refused in the
// same words and none was carried out, the topics are not at fault, and the run stops instead.
func (p *poller) settleRefusals(j *job) error {
	var answers []ledger.QueueAnswer
	reasons := map[string]bool{}
	example := ""
	for _, r := range j.refusals {
		answers = append(answers, r.answer)
		reasons[strings.Map(dropDigit, r.why)] = true // the same error may hold each prompt's own size
		example = r.why
	}
	allAlike := len(answers) == j.Lines && len(answers) >= sameRefusals && len(reasons) == 1
	if !allAlike {
		if err := p.ledger.SaveAnswers(answers); err != nil {
			return err
		}
	}
	for turn := range j.refusals {
		if allAlike {
			stop := j.seat.stop("it refused all %d turns of a job alike: %s", j.Lines, example)
			j.requests[turn].noAnswer = &noAnswer{fatal: stop}
		} else {
			j.requests[turn].Answered = true
		}
	}
	j.refusals = nil
	return nil
}

func dropDigit(r rune) rune {
	if unicode.IsDigit(r) {
		return -1
	}
	return r
}

// download reads one file of results into the ledger. Reading a file again changes nothing.
func (p *poller) download(ctx context.Context, j *job, file string) error {
	var unsaved error
	save := func(answers []ledger.QueueAnswer) error {
		unsaved = p.ledger.SaveAnswers(answers)
		return unsaved
	}
	path, _ := j.seat.service.paths(file)
	err := j.seat.do(ctx, call{
		method:   http.MethodGet,
		path:     path,
		transfer: true,
		read:     func(r io.Reader) error { return j.scan(r, save) },
	})
	// results expire after a month, and are then treated as missing
	if unsaved != nil || statusOf(err) == http.StatusNotFound {
		return unsaved
	}
	return err
}

// scan reads lines of results, and calls save with the answers to the job's requests. It skips every other line.
func (j *job) scan(r io.Reader, save func([]ledger.QueueAnswer) error) error {
	var (
		lines   = bufio.NewScanner(r)
		answers []ledger.QueueAnswer
		size    int
	)
	lines.Buffer(nil, maxLine)
	for lines.Scan() {
		line := lines.Text()
		t := j.requests[gjson.Get(line, "custom_id").Str]
		if t == nil || t.Answered || !gjson.Valid(line) {
			continue
		}
		if answer, ok := j.parseLine(t, gjson.Parse(line)); ok {
			t.Answered = true
			answers = append(answers, answer)
			size += len(answer.Body)
		}
		if size >= saveEvery {
			if err := save(answers); err != nil {
				return err
			}
			answers = nil
			size = 0
		}
	}
	return errors.Join(save(answers), lines.Err())
}

// parseLine returns the answer in a line of results. If the line holds an error, it records that in the request,
// or among the job's refusals.
func (j *job) parseLine(t *request, line gjson.Result) (ledger.QueueAnswer, bool) {
	a := ledger.QueueAnswer{Turn: t.Turn}
	a.Status, a.Body = j.seat.service.result(line)
	if !strings.HasPrefix(a.Body, "{") {
		return a, false
	}
	reply, err := j.seat.model.Decode(agent.Turn{MaxOutput: t.Limit}, j.Price, a.Status, []byte(a.Body))
	switch {
	case errors.Is(err, llm.ErrRetry):
		t.noAnswer = &noAnswer{why: err.Error()}
		return a, false
	case err != nil:
		t.noAnswer = &noAnswer{fatal: err}
		return a, false
	case reply.Fault != "":
		a.Body = j.seat.model.Redact(a.Body) // a provider's error may quote the API key
	}
	a.Usage = reply.Usage
	if a.Usage.Input == 0 && a.Usage.Output > 0 { // the provider reported no usage, and Decode had no prompt
		a.Usage = a.Usage.Add(j.Price.Bill(agent.Usage{Input: t.Input}))
	}
	if reply.Fault == agent.Refused && a.Usage.Tokens() == 0 && !llm.Filtered(reply) {
		if j.refusals == nil {
			j.refusals = map[string]refusal{}
		}
		j.refusals[t.Turn] = refusal{a, reply.Detail}
		return a, false
	}
	return a, true
}
