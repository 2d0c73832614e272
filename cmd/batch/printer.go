package main

import (
	"errors"
	"strings"
	"syscall"

	"batchwright/internal/text/words"
	"batchwright/internal/ui/screen"
)

// A printer writes results to standard output, and progress and errors to standard error.
// The methods that print one command's result are in that command's file.
type printer struct {
	out, err *screen.Screen
	json     bool // --json was given
}

// print shows v as JSON, or else calls plain.
func (pr *printer) print(v any, plain func()) error {
	if pr.json {
		return pr.out.JSON(v)
	}
	plain()
	return nil
}

func (pr *printer) printError(err error) {
	_ = pr.out.Flush() // execute reports that error
	for line := range strings.Lines(err.Error()) {
		line = strings.TrimRight(line, "\n")
		if line != errProblemsFound.Error() && line != "" {
			pr.err.Line(screen.Bad, "batch: %s", line)
		}
	}
	if errors.Is(err, syscall.EMFILE) {
		pr.err.Line(screen.Bad, "batch: raise the limit on open files with `ulimit -n`, or lower `concurrency`, "+
			"then run again")
	}
	_ = pr.err.Flush() // standard error is the only place where this failure could be reported
}

// notify prints a line of progress or advice at once, on standard error.
func (pr *printer) notify(style screen.Style, format string, args ...any) {
	pr.err.Line(style, format, args...)
	pr.flushProgress()
}

// flushProgress sends what is waiting for standard error.
func (pr *printer) flushProgress() {
	_ = pr.err.Flush() // progress is only advice, so a closed pipe must not end the work
}

// maxRows is how many rows of a list are printed, so that a report fits one screen. --json has them all.
const maxRows = 6

// section prints a titled list, cut short where it is long.
func section[T any](out *screen.Screen, style screen.Style, title string, items []T, row func(T)) {
	if len(items) == 0 {
		return
	}
	out.Line(style, "%s (%s)", title, words.Number(len(items)))
	most := maxRows
	if len(items) == maxRows+1 {
		most++ // the last row takes no more room than a line saying that it was left out
	}
	for _, item := range items[:min(len(items), most)] {
		row(item)
	}
	if len(items) > most {
		out.Line(screen.Dim, "  … and %s more, which --json lists", words.Number(len(items)-most))
	}
}

func (pr *printer) printWarnings(warnings []string) {
	section(pr.out, screen.Warn, "Warnings", warnings, func(warning string) { pr.out.Line(screen.Plain, "  %s", warning) })
}
