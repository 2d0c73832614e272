package e2e

import (
	"html"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"batchwright/internal/test/scripted"
)

// TestNoPageTellsTheReaderToTypeACommand follows every link, with a topic in each state, and tries each ruling that
// such a topic must refuse.
func TestNoPageTellsTheReaderToTypeACommand(t *testing.T) {
	t.Parallel()
	topics := []string{"fit", "failed", "fan:birch", "taken", "rejected", "sent", "rolled", "edited", "lost", "gap"}
	w := New(t, topics...)
	w.Write("content/taken.md", "A page of our own.\n")
	w.Model.Always(scripted.Reviewing("failed"), scripted.Reject("It is dull."))
	w.Model.Always(scripted.Reviewing("fan"), scripted.Dispute("12 kilograms", "It is lighter."))
	w.Model.Always(scripted.Writing("gap"), func(r *scripted.Request) scripted.Answer {
		return scripted.Write(scripted.Article(r), "its colour")
	})
	w.Model.Always(scripted.Reviewing("gap"), wantsColour(true))
	w.Run(1)
	w.Run(1)
	topics = append(topics, "waits", "typed")
	w.Topics(topics...)
	w.Configure("approve: all")
	w.Run(1)
	w.Append(".batch/drafts/typed.md", "\nIt lasts for 99 years.\n")
	w.Run(1, "--only", "typed")
	w.Batch(0, "inbox", "reject", "rejected")
	w.Batch(0, "inbox", "send-back", "sent", "--note", "Shorter.")
	w.Batch(0, "rollback", "rolled")
	w.Append("content/edited.md", "\nIt weighs 750 kilograms.\n")
	w.Remove("content/lost.md")
	withProposal(w)
	s := startServing(w)

	Holds(t, s.crawl(), "awaits your approval", "or dismiss the doubt", "or adopt it", "try again with “Run this topic”",
		"rejected it; “Run this topic”", "rolled it back; “Run this topic”", "or accept it", "or do without them")
	w.Replace("factcards/alder.md", "417", "420")
	s.crawl()
	for _, name := range []string{"waits", "taken", "rejected"} {
		refusal := s.post(false, "/decide", "act", "accept", "topic", name, "seen", s.field("/topic?name="+name, "seen"))
		s.namesNoCommand("the refusal of "+name, refusal.Error)
	}
	s.namesNoCommand("an unknown topic", s.get(404, "/topic?name=zzzzzzzz"))
	w.Topics(append(topics, "saw:cedar", "drill:elm")...)
	Holds(t, s.crawl(), "is only proposed; verify its facts first")
}

var (
	linkInPage     = regexp.MustCompile(`href="(/[a-z]*\?[^"]*)"`)
	commandInAPage = regexp.MustCompile("`batch |\\bbatch (accept|adopt|inbox|resolve|run|show) |[ >]--[a-z]|\\.batch/")
)

func (s served) namesNoCommand(place, text string) {
	s.tb.Helper()
	for line := range strings.Lines(text) {
		if commandInAPage.MatchString(line) {
			s.tb.Errorf("%s says: %s", place, line)
		}
	}
}

// crawl reads every page that links lead to from the first, and returns them all.
func (s served) crawl() string {
	s.tb.Helper()
	var all strings.Builder
	paths := []string{"/?"}
	found := map[string]bool{paths[0]: true}
	for i := 0; i < len(paths); i++ {
		page := s.get(200, paths[i])
		s.namesNoCommand(paths[i], html.UnescapeString(page))
		all.WriteString(page)
		for _, match := range linkInPage.FindAllStringSubmatch(page, -1) {
			address, err := url.Parse(html.UnescapeString(match[1]))
			if err != nil {
				s.tb.Fatal(err)
			}
			query := address.Query()
			query.Del("token")
			if path := address.Path + "?" + query.Encode(); !found[path] {
				found[path] = true
				paths = append(paths, path)
			}
		}
	}
	return all.String()
}
