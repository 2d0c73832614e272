// Package batch runs a batch: it takes many topics at once from their rows to published articles.
//
// Before that, workspace.Load makes a topic of each row, and plan.New picks those that need work.
// For each of them, topic.Next decides the next step, and a job takes it. Read one topic's way in this order:
//
//	run.go       a whole run, from the plan to the closing audit
//	relate.go    asks once about an edited card, to spare the articles that the edit does not bear on
//	dispatch.go  gives each topic a slot and a job
//	job.go       the loop: decide, act, save
//	write.go     asks the implementer for a draft or a repair
//	check.go     finds the draft on disk, and runs the checks
//	review.go    asks the reviewer; panel.go asks the panel, and sentinel.go tests the reviewer
//	figures.go   puts in corrected figures, and protects those that a person typed
//	publish.go   hands passed drafts to the workspace's Publisher
//
// turn.go has what all requests share. draft.go holds the draft's text and its file, and recorder.go stores what
// a job has done. tally.go counts the topics, and stops a run in which most of them fail. suspend.go frees a job's
// texts while it waits for a provider's queue, and corrections.go lists the corrected figures for the report.
package batch
