package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/spf13/cobra"

	"batchwright/checks"
	"batchwright/internal/text/words"
	"batchwright/internal/ui/screen"
	"batchwright/internal/workspace"
)

type checkReportJSON struct {
	Files    int              `json:"files"`
	Findings []checks.Finding `json:"findings"`
}

func checkCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check [PATH…]",
		Short: "Run the mechanical checks on the output folder, or on any Markdown",
		Example: "  batch check\n  batch check docs/ README.md   needs no workspace\n  batch check --errors      " +
			"    leave out the leads",
	}
	sheet := sheetFlag(cmd)
	errorsOnly := cmd.Flags().Bool("errors", false, "list errors only")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		r, err := a.check(cmd.Context(), paths, *sheet, cmd.Flags().Changed("config"))
		if err != nil {
			return err
		}
		errs := slices.DeleteFunc(slices.Clone(r.Findings), func(f checks.Finding) bool {
			return f.Severity != checks.Error
		})
		leads := len(r.Findings) - len(errs)
		if *errorsOnly {
			r.Findings = errs
		}
		err = a.print(r, func() {
			for _, f := range r.Findings {
				style := screen.Plain
				if f.Severity == checks.Lead {
					style = screen.Dim
				}
				a.out.Line(style, "%s", f)
			}
			if leads > 0 && !*errorsOnly {
				a.out.Line(screen.Dim, "A lead is a doubt for you to judge, and does not fail this command.")
			}
			a.out.Line(screen.Bold, "%s: %s, %s",
				words.Count(r.Files, "file"), words.Count(len(errs), "error"), words.Count(leads, "lead"))
		})
		if err == nil && len(errs) > 0 {
			return errProblemsFound
		}
		return err
	}
	return cmd
}

func (a *app) check(ctx context.Context, paths []string, sheet string, configNamed bool) (r checkReportJSON, err error) {
	if len(paths) > 0 && !configNamed && !isWorkspace(a.configFile) {
		r.Files, r.Findings, err = checks.InspectFiles(ctx, paths, "", nil)
		return r, err
	}
	src, err := a.source(sheet)
	if err != nil {
		return r, err
	}
	cfg := src.Config
	describe, err := workspace.PageDescriber(src)
	if err != nil {
		return r, err
	}
	if len(paths) == 0 {
		if _, err := os.Stat(cfg.Output); errors.Is(err, fs.ErrNotExist) {
			return r, fmt.Errorf("the output folder %s does not exist yet; `batch run` fills it, or name the "+
				"files to check", relativeName(cfg.Output))
		}
		paths = []string{relativeName(cfg.Output)}
	}
	r.Files, r.Findings, err = checks.InspectFiles(ctx, paths, cfg.Output, describe)
	return r, err
}

// relativeName makes an absolute name relative to the current folder, so that an editor can open it.
// Where it has no relative form, the absolute name serves too.
func relativeName(name string) string {
	here, err := os.Getwd()
	if err != nil {
		return name
	}
	relative, err := filepath.Rel(here, name)
	if err != nil {
		return name
	}
	return relative
}

// isWorkspace tells our config.yaml from another program's, such as Hugo's.
func isWorkspace(configFile string) bool {
	text, err := os.ReadFile(configFile)
	return err == nil && regexp.MustCompile(`\b(implementer|factcards|checks)"?\s*:`).Match(text)
}
