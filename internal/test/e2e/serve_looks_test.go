package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"batchwright/internal/test/scripted"
)

// TestServeFitsEveryScreen opens each page wide, light and in English, and at 390 px, dark and in Chinese.
// With BATCH_AXE naming axe-core's script, it runs that too. With BATCH_SCREENSHOTS naming a folder, it saves pictures.
func TestServeFitsEveryScreen(t *testing.T) {
	t.Parallel()
	w := New(t, "a", "水泵保养", "failed", "fan:birch")
	w.Configure(`destinations: [{kind: wordpress, url: %q, user: editor}]`, w.URL)
	w.Model.Always(scripted.Reviewing("failed"), scripted.Reject("It is dull."))
	w.Model.Always(scripted.Reviewing("fan"), scripted.Dispute("12 kilograms", "It is lighter."))
	w.Run(1)
	w.Append("content/a.md", "\nIt weighs 750 kilograms.\n")
	withProposal(w)
	w.Append("factcards/alder.md", "<!-- Ask the maker.\n")
	s := startServing(w)
	paths := []string{
		"/", "/inbox", "/inbox?topic=failed", "/topics", "/topic?name=a", "/row?number=2", "/cards", "/card?name=alder",
		s.firstFact("alder"), "/extract", "/proposal?name=cedar", "/charts", "/deliver",
	}
	for _, screen := range []struct {
		width                   int64
		language, scheme, inbox string
	}{{1400, "en", "light", "Inbox"}, {390, "zh-CN", "dark", "待办"}} {
		t.Run(screen.language, func(t *testing.T) {
			t.Parallel()
			b := openTab(t, startChromium(t, chromedp.Flag("accept-lang", screen.language)), s, "/")
			b.eval(fmt.Sprintf("localStorage.scheme = %q", screen.scheme))
			b.do(chromedp.EmulateViewport(screen.width, 900))
			for i, path := range paths {
				b.open(path)
				b.sees(".top nav", screen.inbox)
				Is(t, "the scheme", b.eval("getComputedStyle(root).colorScheme"), screen.scheme)
				Is(t, path+" scrolls sideways", b.eval("root.scrollWidth > root.clientWidth"), "false")
				Is(t, path+": what is out of sight", b.eval(`$$(".top nav a, td.state").filter(e =>
					e.getBoundingClientRect().right > innerWidth || e.offsetWidth < 30).map(e => e.innerText)`), "")
				Lacks(t, b.text("main"), "batch ", "--only", "%!")
				b.eval(`$("#evidence") && choose("1")`)
				b.audit(path)
				b.saveScreenshot(fmt.Sprintf("%d-%02d.png", screen.width, i))
			}
		})
	}
}

// firstFact is the path of the page on a card's first fact.
func (s served) firstFact(card string) string {
	s.tb.Helper()
	_, id, _ := strings.Cut(s.get(200, "/card?name="+card), `data-fact="`+card+" ")
	id, _, _ = strings.Cut(id, `"`)
	return "/fact?card=" + card + "&id=" + id
}

func (b *tab) audit(path string) {
	b.t.Helper()
	if os.Getenv("BATCH_AXE") == "" {
		return
	}
	script, err := os.ReadFile(os.Getenv("BATCH_AXE"))
	if err == nil {
		_, err = chromedp.Run(b.ctx, chromedp.Evaluate[bool](string(script)+"\n;true"))
	}
	if err != nil {
		b.t.Fatal(err)
	}
	const violations = `axe.run().then(r => r.violations.map(v => v.id + ": " + v.nodes.map(n => n.target)).join("; "))`
	if found := b.eval(violations); found != "" {
		b.t.Errorf("axe-core finds on %s: %s", path, found)
	}
}

func (b *tab) saveScreenshot(name string) {
	b.t.Helper()
	folder := os.Getenv("BATCH_SCREENSHOTS")
	if folder == "" {
		return
	}
	picture, err := chromedp.Run(b.ctx, chromedp.CaptureScreenshot())
	if err == nil {
		err = os.WriteFile(filepath.Join(folder, name), picture, 0o644)
	}
	if err != nil {
		b.t.Fatal(err)
	}
}
