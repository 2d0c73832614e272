package agent

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
)

var (
	forgery = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)<\|?/?(system|im_start)|\[system|^\s*system( message)?:|系统(消息|提示)[:：]`)
	})
	claim = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\b(saved|written|wrote|created|submitted|done|finished|completed?)\b|` +
			`已.{0,8}(保存|写入|写好|完成|生成|提交)`)
	})
)

// WhyUndelivered names the fault in a reply that ended properly and delivered nothing.
func (r Reply) WhyUndelivered() (Fault, string) {
	said := strings.TrimSpace(r.Text)
	switch {
	case len(r.Calls) > 0:
		return Trespass, fmt.Sprintf("it called %.40q, a tool that it was not given", r.Calls[0].Name)
	case r.Files != nil && r.Detail != "":
		return LostWrite, r.Detail
	case forgery().MatchString(said):
		return Idle, "it forged a system message and delivered nothing"
	case claim().MatchString(said):
		return LostWrite, "it reported work that is not on disk"
	}
	return Idle, "it delivered nothing"
}

// Nudgeable reports whether a word of advice is the remedy. The other faults get a fresh start.
func (f Fault) Nudgeable() bool { return f == Idle || f == Malformed || f == Trespass }
