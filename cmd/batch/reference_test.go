package main

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

func TestTheReferenceHasEveryCommandAndFlag(t *testing.T) {
	page, err := os.ReadFile("../../docs/reference/commands.md")
	if err != nil {
		t.Fatal(err)
	}
	// Each command has a heading. The flags that all commands share stand above the first.
	parts := strings.Split(string(page), "\n### ")
	sections := map[string]string{"batch": parts[0]}
	for _, part := range parts[1:] {
		heading, text, _ := strings.Cut(part, "\n")
		sections[heading] = text
	}

	var visit func(cmd *cobra.Command, section string)
	visit = func(cmd *cobra.Command, section string) {
		text := sections[section]
		if !strings.Contains(text, "`"+cmd.CommandPath()) {
			t.Errorf("the reference does not describe `%s` under the heading %q", cmd.CommandPath(), section)
		}
		cmd.LocalFlags().VisitAll(func(f *pflag.Flag) {
			mention := regexp.MustCompile("--" + f.Name + "[^a-z-]")
			isShared := f.Name == "sheet" && mention.MatchString(sections["batch"])
			if !f.Hidden && !isShared && !mention.MatchString(text) {
				t.Errorf("the reference lacks --%s of `%s`", f.Name, cmd.CommandPath())
			}
		})
		for _, sub := range cmd.Commands() {
			switch {
			case sub.Hidden:
			case cmd.HasParent():
				visit(sub, section) // a subcommand is described with its command
			default:
				visit(sub, sub.CommandPath())
			}
		}
	}
	visit(new(app).root(), "batch")
}
