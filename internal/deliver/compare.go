package deliver

import (
	"fmt"
	"slices"
	"strings"

	"batchwright/internal/evidence"
	"batchwright/internal/text/change"
	"batchwright/internal/text/markup"
)

// linesOf returns the lines that a reader gets from some HTML.
func linesOf(text string, addresses bool) []string {
	root, err := markup.Parse(text)
	if err != nil { // it is nested too deeply, so it is compared as it is written
		return strings.Split(text, "\n")
	}
	return markup.Lines(root, addresses)
}

// lines returns a post's words, figures and links.
func (t Text) lines() []string {
	lines := []string{"Title: " + strings.Join(linesOf(t.Title, true), " ")}
	if excerpt := linesOf(t.Excerpt, true); len(excerpt) > 0 {
		lines = append(lines, "Excerpt: "+strings.Join(excerpt, " "))
	}
	return append(lines, linesOf(t.Body, true)...)
}

// difference lists the lines that only one of two texts has, with "- " before the first's and "+ " before the second's.
func difference(before, after Text) []string {
	var lines []string
	for _, c := range change.Lines(before.lines(), after.lines()) {
		if c.Before != "" {
			lines = append(lines, "- "+c.Before)
		}
		if c.After != "" {
			lines = append(lines, "+ "+c.After)
		}
	}
	return lines
}

// summary tells the first few changes of a difference in a line.
func summary(lines []string) string {
	const shown = 3
	var told []string
	for i := 0; i < len(lines); {
		var c change.Change
		if lines[i][0] == '-' {
			c.Before = lines[i][len("- "):]
			i++
		}
		if i < len(lines) && lines[i][0] == '+' {
			c.After = lines[i][len("+ "):]
			i++
		}
		told = append(told, c.String())
	}
	switch {
	case len(told) == 0:
		return "its words and links are the article's, and its layout is not"
	case len(told) > shown:
		return fmt.Sprintf("%s, and %d more", strings.Join(told[:shown], ", "), len(told)-shown)
	}
	return strings.Join(told, ", ")
}

// figuresOffTheCards lists the figures in the site's version that the topic's cards do not account for.
func (it *item) figuresOffTheCards() []string {
	asMarkdown := func(t Text) string {
		return strings.Join(linesOf("<p>"+t.Title+"<p>"+t.Excerpt+"<div>"+t.Body, false), "\n\n")
	}
	var figures []string
	sources := it.w.Sources(it.Topic)
	for _, f := range evidence.Unaccounted(sources, asMarkdown(it.post.Text), nil, asMarkdown(it.wanted.Text)) {
		if text := f.Text + " " + f.Reason; !slices.Contains(figures, text) {
			figures = append(figures, text)
		}
	}
	return figures
}
