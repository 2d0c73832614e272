package e2e

import (
	"testing"
)

func TestAnEditIsOfferedARecheckBeforeDelivery(t *testing.T) {
	t.Parallel()
	w := withRehearsalSite(t)
	w.Append("content/a.md", "\nKeep the box that it came in.\n")
	w.Batch(0, "audit").Says("Next: `batch run --recheck` has the edits reviewed", "then `batch deliver`")
	w.Batch(0, "run", "--recheck").Says("Next: `batch deliver`")

	w.Append("content/a.md", "\nKeep the receipt too.\n")
	w.Batch(0, "accept", "a")
	w.Batch(0, "audit").Says("Next: `batch deliver`")
}

func TestCheckSaysWhatALeadIs(t *testing.T) {
	t.Parallel()
	w := Published(t, "a")
	w.Append("content/a.md", "\nIt costs $35.\n")
	w.Batch(0, "check").Says("[figure lead]", "A lead is a doubt for you to judge")
}

func TestAnUnknownTopicMayBeInAnotherSheet(t *testing.T) {
	t.Parallel()
	Published(t, "a").Batch(2, "evidence", "水泵租金").Says(`has no topic "水泵租金"`, "--sheet FILE")
}
