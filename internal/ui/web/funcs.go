package web

import (
	"fmt"
	"html/template"
	"reflect"
	"strings"
	"time"

	"batchwright/internal/inbox"
	"batchwright/internal/text/words"
	"batchwright/internal/topic"
	"batchwright/internal/topic/history"
)

func (s *Server) funcs(lang *language) template.FuncMap {
	return template.FuncMap{
		"link":             s.link,
		"token":            func() string { return s.token },
		"markdown":         func(text string) template.HTML { return render(text, nil, nil) },
		"modelOf":          modelOf,
		"number":           words.Number,
		"count":            lang.count,
		"money":            words.Money,
		"percent":          percent,
		"clock":            func(t time.Time) string { return t.Format(time.TimeOnly) },
		"when":             func(t time.Time) string { return t.Format("2006-01-02 15:04") },
		"duration":         duration,
		"t":                lang.translate,
		"label":            lang.label,
		"message":          lang.message,
		"some":             words.Some,
		"summary":          lang.summary,
		"clause":           lang.clause,
		"choiceOf":         choiceOf,
		"steps":            lang.steps,
		"maxNote":          func() int { return topic.MaxNote },
		"maxCautions":      func() int { return maxCautions },
		"undoOfDismissals": undoOfDismissals,
		"tone":             tone,
		"span":             func(low, high float64) float64 { return high - low },
		"ratio":            func(n, of int) float64 { return float64(n) / float64(max(of, 1)) },
		"top": func(n int, list any) any {
			v := reflect.ValueOf(list)
			return v.Slice(0, min(n, v.Len())).Interface()
		},
	}
}

// modelOf drops the hash of the settings from a reviewer's signature.
func modelOf(signature string) string {
	if at := strings.LastIndexByte(signature, '@'); at >= 0 {
		return signature[:at]
	}
	return signature
}

func duration(d time.Duration) string {
	switch {
	case d < time.Second:
		return d.Round(time.Millisecond).String()
	case d < 10*time.Second:
		return fmt.Sprintf("%.1fs", d.Seconds())
	}
	return d.Round(time.Second).String()
}

// tone is the CSS class that colours an event.
func tone(e history.Event) string {
	switch e.Outcome {
	case string(topic.Pass), history.Passed, string(inbox.ActAccept):
		return "good"
	case string(topic.PassWithFixes), history.Edited, string(inbox.ActEdit):
		return "fixed"
	case history.Drafted, history.Dropped, history.Answered, history.Renamed, history.Relinked, "undo":
		return "plain"
	case string(topic.Fail), string(inbox.ActReject):
		if e.Detail != string(topic.NeedsPerson) {
			return "bad"
		}
	}
	return "warn"
}

func percent(share float64) string {
	return strings.TrimSuffix(fmt.Sprintf("%.1f", 100*share), ".0") + "%"
}
