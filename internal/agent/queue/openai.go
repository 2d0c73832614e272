package queue

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"mime/multipart"
	"net/http"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// openAIService is the Files and Batches APIs of OpenAI, and of those who follow them.
type openAIService struct{ *seat }

type openAIFile struct {
	ID      string `json:"id"`
	Name    string `json:"filename"`
	Status  string `json:"status"`
	Details string `json:"status_details"`
}

type openAIBatch struct {
	ID         string    `json:"id"`
	Status     string    `json:"status"`
	InputFile  string    `json:"input_file_id"`
	OutputFile string    `json:"output_file_id"`
	ErrorFile  string    `json:"error_file_id"`
	Created    timestamp `json:"created_at"`
	Counts     struct {
		Completed, Failed int
	} `json:"request_counts"`
	Errors struct {
		Data []struct{ Code, Message string }
	} `json:"errors"`
}

type openAIOrder struct {
	InputFile string            `json:"input_file_id"`
	Endpoint  string            `json:"endpoint"`
	Window    string            `json:"completion_window"`
	Metadata  map[string]string `json:"metadata"`
}

// A timestamp is read from Unix seconds, or from the RFC 3339 that Azure may send. Anything else is the zero time.
type timestamp struct{ time.Time }

func (t *timestamp) UnmarshalJSON(data []byte) error {
	value := gjson.ParseBytes(data)
	t.Time = value.Time()
	if value.Type == gjson.Number && value.Int() > 0 {
		t.Time = time.Unix(value.Int(), 0)
	}
	return nil
}

func (b openAIBatch) jobStatus() jobStatus {
	s := jobStatus{
		status:    b.Status,
		completed: b.Counts.Completed,
		failed:    b.Counts.Failed,
		files:     slices.DeleteFunc([]string{b.OutputFile, b.ErrorFile}, func(id string) bool { return id == "" }),
		problem:   "no reason was given",
	}
	if len(b.Errors.Data) > 0 {
		s.problem = fmt.Sprintf("(%s) %s", b.Errors.Data[0].Code, b.Errors.Data[0].Message)
	}
	return s
}

// probe lists jobs and files, as recover does. Gemini's compatible endpoint has the first and not the second.
func (s openAIService) probe(ctx context.Context) error {
	if err := s.get(ctx, "/batches?limit=1", &struct{}{}); err != nil {
		return err
	}
	err := s.get(ctx, "/files?limit=1", &struct{}{})
	if e, failed := errors.AsType[*callError](err); failed && e.noSuchAPI() {
		return err
	}
	return nil // a key may be allowed to upload files and not to list them
}

func (openAIService) line(turn, endpoint string, body []byte) []byte {
	return fmt.Appendf(nil, `{"custom_id":%q,"method":"POST","url":%q,"body":%s}`+"\n", turn, endpoint, body)
}

func (s openAIService) create(ctx context.Context, sub *submitter, j *job, endpoint string, lines [][]byte) error {
	file, err := s.upload(ctx, j.fileName(), lines)
	if err != nil {
		return sub.closeIfRejected(j, err)
	}
	if file.ID == "" {
		return s.stop("it gave the upload no id, so it has no Batch API; run without --queue")
	}
	err = sub.jobs.update(j, func() {
		j.Upload = file.ID
		j.Uploaded = sub.now()
	})
	if err != nil {
		return err
	}
	if err := s.awaitFile(ctx, sub, j, file); err != nil {
		return err
	}
	order, err := json.Marshal(openAIOrder{j.Upload, endpoint, "24h", map[string]string{"batchwright": j.Key}})
	if err != nil {
		return err
	}
	var b openAIBatch
	err = s.do(ctx, call{method: http.MethodPost, path: "/batches", body: [][]byte{order}, read: into(&b)})
	return sub.noteCreated(j, b.ID, b.Status, err)
}

func (j *job) fileName() string { return "batchwright-" + j.Key + ".jsonl" }

func (s openAIService) upload(ctx context.Context, name string, lines [][]byte) (openAIFile, error) {
	// The form is written to memory, which cannot fail. It holds an empty file, and the lines go in that place.
	var frame bytes.Buffer
	form := multipart.NewWriter(&frame)
	_ = form.WriteField("purpose", "batch")
	_, _ = form.CreateFormFile("file", name)
	place := frame.Len()
	_ = form.Close()
	body := slices.Concat([][]byte{frame.Bytes()[:place]}, lines, [][]byte{frame.Bytes()[place:]})

	var file openAIFile
	err := s.do(ctx, call{
		method:      http.MethodPost,
		path:        "/files",
		body:        body,
		contentType: form.FormDataContentType(),
		transfer:    true,
		read:        into(&file),
	})
	return file, err
}

// awaitFile waits until the provider has processed an upload. Azure refuses a job before then.
func (s openAIService) awaitFile(ctx context.Context, sub *submitter, j *job, file openAIFile) error {
	began := time.Now()
	for (file.Status == "pending" || file.Status == "running") && time.Since(began) < sub.limits.outage {
		sleep(ctx, sub.limits.pollAfter(time.Since(began)), nil)
		err := s.get(ctx, "/files/"+url.PathEscape(j.Upload), &file)
		if e, failed := errors.AsType[*callError](err); failed && (!e.temporary() || ctx.Err() != nil) {
			return sub.closeIfRejected(j, err)
		}
	}
	if !slices.Contains([]string{"pending", "running", "error"}, file.Status) {
		return nil
	}
	stop := s.stop("it has not accepted the upload: %s", s.quote(file.Status+" "+file.Details))
	return sub.jobs.closeJob(j, noAnswer{fatal: stop})
}

func (s openAIService) recover(ctx context.Context, sub *submitter, j *job) error {
	if j.Upload == "" { // so it was never submitted, but its file may have arrived
		var list struct{ Data []openAIFile }
		err := s.get(ctx, "/files", &list)
		if e, failed := errors.AsType[*callError](err); failed && e.temporary() {
			return err
		}
		var files []string
		for _, f := range list.Data {
			if filepath.Base(f.Name) == j.fileName() {
				files = append(files, f.ID)
			}
		}
		return sub.jobs.closeJob(j, noAnswer{free: true}, files...)
	}
	if err := s.find(ctx, sub, j); err != nil {
		return err
	}
	if j.ID != "" || sub.mayStillAppear(j) {
		return nil
	}
	// With its file gone, a request that is still on its way can no longer start the job.
	if err := s.delete(ctx, j.Upload); err != nil {
		return err
	}
	if err := s.find(ctx, sub, j); err != nil || j.ID != "" {
		return err
	}
	return sub.jobs.closeJob(j, notTaken)
}

// find looks through the provider's jobs, newest first, for the one that uses this job's input file.
// If there is one, it sets j.ID.
func (s openAIService) find(ctx context.Context, sub *submitter, j *job) error {
	after := ""
	for {
		var page struct {
			Data    []openAIBatch
			HasMore bool `json:"has_more"`
		}
		if err := s.get(ctx, pagePath("/batches", "after", after), &page); err != nil || len(page.Data) == 0 {
			return err
		}
		if i := slices.IndexFunc(page.Data, func(b openAIBatch) bool { return b.InputFile == j.Upload }); i >= 0 {
			return sub.jobs.update(j, func() { j.ID = page.Data[i].ID })
		}
		first := page.Data[0]
		last := page.Data[len(page.Data)-1]
		newestFirst := !last.Created.IsZero() && !last.Created.After(first.Created.Time)
		tooOld := newestFirst && first.Created.Before(j.Created.Add(-clockError))
		if !page.HasMore || tooOld || after == last.ID {
			return nil
		}
		after = last.ID
	}
}

// pagePath returns the path of the page of a list that follows the entry after, or of its first page.
func pagePath(list, parameter, after string) string {
	query := url.Values{"limit": {"100"}}
	if after != "" {
		query.Set(parameter, after)
	}
	return list + "?" + query.Encode()
}

func (s openAIService) status(ctx context.Context, id string) (jobStatus, error) {
	var b openAIBatch
	err := s.get(ctx, "/batches/"+url.PathEscape(id), &b)
	return b.jobStatus(), err
}

func (s openAIService) cancel(ctx context.Context, id string) (jobStatus, error) {
	var b openAIBatch
	err := s.do(ctx, call{method: http.MethodPost, path: "/batches/" + url.PathEscape(id) + "/cancel", read: into(&b)})
	return b.jobStatus(), err
}

func (openAIService) result(line gjson.Result) (status int, body string) {
	status = max(int(line.Get("response.status_code").Int()), http.StatusOK)
	response := line.Get("response.body")
	e := line.Get("error")
	switch {
	case response.IsObject():
		return status, response.Raw
	case e.IsObject() && !strings.HasPrefix(e.Get("code").Str, "batch_"): // those expired or were cancelled
		return status, `{"error":` + e.Raw + `}`
	}
	return status, ""
}

func (openAIService) paths(file string) (download, remove string) {
	path := "/files/" + url.PathEscape(file)
	return path + "/content", path
}
