package main

import (
	"fmt"

	"batchwright/internal/report"
	"batchwright/internal/text/words"
	"batchwright/internal/topic"
	"batchwright/internal/topic/history"
)

// advice names the most useful next command.
func advice(r *report.Report, groups topicGroups) string {
	switch {
	case r.Stopped == history.StopProvider:
		return "mend that, then `batch run` goes on from here"
	case len(r.Queue.Jobs) > 0:
		return "`batch run --queue` collects the jobs and goes on; `batch cancel` stops them"
	case r.Stopped == history.StopBudget:
		return "`batch run` goes on from here, with the budget anew"
	case r.Stopped == history.StopInterrupted:
		return "`batch run` goes on from here"
	case r.Stopped == history.StopQuality && len(groups.failed) == 0:
		return "`batch calibrate` measures the reviewer"
	case r.Stopped == history.StopQuality:
		return fmt.Sprintf("see what they share with `batch show %s`, mend it, then try `batch run --limit 3`",
			groups.failed[0].Name)
	case len(r.Disputes) > 0:
		return fmt.Sprintf("correct %s or run `batch resolve %s --dismiss`, then `batch run`",
			r.Disputes[0].File, r.Disputes[0].Card)
	case len(groups.failed) > 0:
		return fmt.Sprintf("`batch show %s` tells why; %s", groups.failed[0].Name, remedy(groups.failed[0].Reason))
	case len(groups.waiting) > 0:
		return "`batch inbox` has what waits for you"
	case len(r.Expired) > 0:
		return fmt.Sprintf("verify the facts in %s again, and set a new `expires`", r.Expired[0])
	case len(r.Unverified) > 0:
		return fmt.Sprintf("mend the edit, put its figures on a card, or `batch accept %s`", r.Unverified[0])
	case len(r.Stale)+len(r.Missing) > 0:
		return "`batch run --dry-run` shows what is left to do, and its cost"
	case len(r.Short) > 0:
		return fmt.Sprintf("lengthen the short files, or `batch run --redo %s`", r.Short[0])
	case len(r.Kept) > 0:
		return fmt.Sprintf("`batch show %s` tells why", r.Kept[0])
	case r.Git != nil && len(r.Git.Problems) > 0:
		return "mend that, then `batch run` commits what is left"
	case len(r.OtherSheets) > 0:
		return fmt.Sprintf("`batch audit %s` tells more", r.OtherSheets[0].Sheet)
	case len(r.DeadLinks) > 0:
		return fmt.Sprintf("mend or remove the dead link in %s", r.DeadLinks[0].From)
	case len(r.Outdated) > 0:
		return fmt.Sprintf("correct or remove %s", r.Outdated[0].File)
	case len(r.Warnings) > 0:
		return "see to the warnings above"
	case len(r.Modified) > 0 && len(r.Undelivered) > 0:
		return "`batch run --recheck` has the edits reviewed, since no reviewer has read them; then `batch deliver`"
	case len(r.Modified) > 0:
		return "`batch run --recheck` has the edits reviewed, since no reviewer has read them"
	case len(r.Undelivered) > 0:
		return fmt.Sprintf("`batch deliver` brings the site up to date with %s", words.Count(len(r.Undelivered), "article"))
	case len(r.Gaps) > 0:
		return "all is published; `batch gaps` lists the facts that would make it better"
	case len(r.Untraced) > 0:
		return fmt.Sprintf("all is published, but no card bears out %s; name one under `cards`", words.Some(r.Untraced, 3))
	}
	return "nothing; all is well"
}

func remedy(reason topic.Reason) string {
	switch reason {
	case topic.NotOnDisk, topic.Unreviewed:
		return "`batch run` tries again, and `batch doctor` tests the agents"
	case topic.PathTaken:
		return "move the file or `batch adopt` it, then `batch run`"
	}
	return "mend the cards or the row, then `batch run`"
}
