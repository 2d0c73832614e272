package queue

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"

	"github.com/tidwall/gjson"
)

// anthropicService is Anthropic's Message Batches API. It has no files: the requests are the body of the call that
// creates a job, and the results are read from the job and deleted with it. So a job's id stands for its one "file".
type anthropicService struct{ *seat }

const anthropicBatches = "/messages/batches"

type anthropicBatch struct {
	ID          string    `json:"id"`
	Status      string    `json:"processing_status"`
	Created     timestamp `json:"created_at"`
	CancelledAt timestamp `json:"cancel_initiated_at"`
	Counts      struct {
		Processing, Succeeded, Errored, Canceled, Expired int
	} `json:"request_counts"`
}

func (b anthropicBatch) lines() int {
	c := b.Counts
	return c.Processing + c.Succeeded + c.Errored + c.Canceled + c.Expired
}

func (b anthropicBatch) jobStatus() jobStatus {
	s := jobStatus{status: b.Status, completed: b.Counts.Succeeded, failed: b.Counts.Errored, files: []string{b.ID}}
	switch {
	case b.Status == "canceling":
		s.status = "cancelling"
	case b.Status != "ended":
	case !b.CancelledAt.IsZero():
		s.status = "cancelled"
	case b.Counts.Expired > 0:
		s.status = "expired"
	default:
		s.status = "completed"
	}
	return s
}

func (s anthropicService) probe(ctx context.Context) error {
	return s.get(ctx, anthropicBatches+"?limit=1", &struct{}{})
}

func (anthropicService) line(turn, _ string, body []byte) []byte {
	return fmt.Appendf(nil, `{"custom_id":%q,"params":%s}`, turn, body)
}

func (s anthropicService) create(ctx context.Context, sub *submitter, j *job, _ string, lines [][]byte) error {
	body := [][]byte{[]byte(`{"requests":[`)}
	for i, line := range lines {
		if i > 0 {
			body = append(body, []byte(","))
		}
		body = append(body, line)
	}
	var b anthropicBatch
	err := s.do(ctx, call{
		method:   http.MethodPost,
		path:     anthropicBatches,
		body:     append(body, []byte("]}")),
		transfer: true,
		read:     into(&b),
	})
	return sub.noteCreated(j, b.ID, b.jobStatus().status, err)
}

// recover has little to go by, since a job carries no name of ours. A job of the same size may be ours or
// somebody else's, and only its results tell. So recover waits for each such job to end, and until then
// neither cancels it nor sends its turns again.
func (s anthropicService) recover(ctx context.Context, sub *submitter, j *job) error {
	if j.Uploaded.IsZero() { // an earlier run ended during the call, which may have arrived only just now
		j.Uploaded = sub.now()
	}
	candidates, err := s.candidates(ctx, sub, j)
	if err != nil {
		return err
	}
	undecided := sub.mayStillAppear(j)
	for _, b := range candidates {
		if b.Status != "ended" {
			undecided = true
			continue
		}
		turn, err := s.firstTurn(ctx, b.ID)
		if err != nil {
			return err
		}
		if j.requests[turn] != nil {
			return sub.jobs.update(j, func() { j.ID = b.ID })
		}
		j.foreign = append(j.foreign, b.ID)
	}
	if undecided {
		return nil
	}
	return sub.jobs.closeJob(j, notTaken)
}

// candidates lists the provider's jobs that are as large as j, recent enough, and not known to be another.
func (s anthropicService) candidates(ctx context.Context, sub *submitter, j *job) ([]anthropicBatch, error) {
	var found []anthropicBatch
	after := ""
	for {
		var page struct {
			Data    []anthropicBatch
			HasMore bool `json:"has_more"`
		}
		if err := s.get(ctx, pagePath(anthropicBatches, "after_id", after), &page); err != nil {
			return nil, err
		}
		for _, b := range page.Data {
			if !b.Created.IsZero() && b.Created.Before(j.Created.Add(-clockError)) {
				return found, nil // the list has the newest first
			}
			known := slices.ContainsFunc(sub.jobs.all, func(other *job) bool { return other.ID == b.ID })
			if b.lines() == j.Lines && !known && !slices.Contains(j.foreign, b.ID) {
				found = append(found, b)
			}
		}
		if !page.HasMore || len(page.Data) == 0 || after == page.Data[len(page.Data)-1].ID {
			return found, nil
		}
		after = page.Data[len(page.Data)-1].ID
	}
}

// firstTurn returns the custom_id of a job's first result, or "" if its results are gone.
func (s anthropicService) firstTurn(ctx context.Context, id string) (string, error) {
	var first struct {
		CustomID string `json:"custom_id"`
	}
	path, _ := s.paths(id)
	err := s.get(ctx, path, &first)
	if statusOf(err) == http.StatusNotFound {
		return "", nil
	}
	return first.CustomID, err
}

func (s anthropicService) status(ctx context.Context, id string) (jobStatus, error) {
	var b anthropicBatch
	err := s.get(ctx, anthropicBatches+"/"+url.PathEscape(id), &b)
	return b.jobStatus(), err
}

func (s anthropicService) cancel(ctx context.Context, id string) (jobStatus, error) {
	var b anthropicBatch
	path := anthropicBatches + "/" + url.PathEscape(id) + "/cancel"
	err := s.do(ctx, call{method: http.MethodPost, path: path, read: into(&b)})
	if statusOf(err) == http.StatusBadRequest { // the job may just have ended
		if now, statusErr := s.status(ctx, id); statusErr == nil && now.ended() {
			return now, nil
		}
	}
	return b.jobStatus(), err
}

// errorStatus is the HTTP status that each of Anthropic's errors has outside the queue.
var errorStatus = map[string]int{
	"invalid_request_error": http.StatusBadRequest,
	"authentication_error":  http.StatusUnauthorized,
	"billing_error":         http.StatusPaymentRequired,
	"permission_error":      http.StatusForbidden,
	"not_found_error":       http.StatusNotFound,
	"request_too_large":     http.StatusRequestEntityTooLarge,
	"rate_limit_error":      http.StatusTooManyRequests,
}

func (anthropicService) result(line gjson.Result) (status int, body string) {
	result := line.Get("result")
	switch result.Get("type").Str {
	case "succeeded":
		return http.StatusOK, result.Get("message").Raw
	case "errored":
		kind := result.Get("error.error.type").Str
		return cmp.Or(errorStatus[kind], http.StatusInternalServerError), result.Get("error").Raw
	}
	return http.StatusOK, ""
}

func (anthropicService) paths(id string) (download, remove string) {
	path := anthropicBatches + "/" + url.PathEscape(id)
	return path + "/results", path
}
