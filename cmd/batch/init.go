package main

import (
	"cmp"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"batchwright/internal/agent/provider"
	"batchwright/internal/input/scaffold"
	"batchwright/internal/ui/screen"
)

func initCommand(a *app) *cobra.Command {
	var o scaffold.Options
	cmd := &cobra.Command{
		Use:   "init [DIR]",
		Short: "Lay out a small workspace that is ready to run; overwrites nothing",
		Example: "  batch init site --model MODEL --reviewer-model OTHER\n" +
			"  batch init site --provider deepseek --model MODEL\n" +
			"  batch init site --base-url http://127.0.0.1:8080/v1 --model MODEL\n" +
			"  batch init site --agent claude",
		Args: cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			dir := cmp.Or(first(args), ".")
			created, kept, keyEnv, err := scaffold.Init(dir, o)
			if err != nil {
				return err
			}
			return a.print(newOutcome(created, kept), func() {
				a.indented(screen.Plain, "created ", created...)
				a.indented(screen.Dim, "kept    ", kept...)
				if o.ReviewerModel == "" && o.Agent == "" {
					a.out.Line(screen.Warn, "One model repeats its own mistakes: name another under `reviewer` "+
						"in config.yaml.")
				}
				if note := o.Note(); note != "" {
					a.out.Line(screen.Warn, "%s", note)
				}
				a.out.Line(screen.Bold, "Next:")
				if dir != "." {
					a.indented(screen.Plain, "cd ", dir)
				}
				if keyEnv != "" && os.Getenv(keyEnv) == "" {
					a.indented(screen.Plain, "export ", keyEnv+"=…")
				}
				a.indented(screen.Plain, "batch ",
					"doctor                       tests the models",
					"run --dry-run                shows the plan and its cost",
					"run                          writes the topics of topics.csv",
					"extract FILE --card NAME     makes a card from a document of your own")
			})
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&o.Model, "model", "", "the `name` of the model that writes")
	flags.StringVar(&o.ReviewerModel, "reviewer-model", "", "the `name` of the model that reviews; best another one")
	flags.StringVar(&o.Provider, "provider", "", "a provider's `name`: "+strings.Join(provider.Names(), ", "))
	flags.StringVar(&o.BaseURL, "base-url", "", "the `address` of any OpenAI-compatible endpoint")
	flags.StringVar(&o.Agent, "agent", "",
		"an agent `program` in place of a model: claude, codex, gemini, qwen or opencode")
	providers := cobra.FixedCompletions(provider.Names(), cobra.ShellCompDirectiveNoFileComp)
	_ = cmd.RegisterFlagCompletionFunc("provider", providers) // fails only for an unknown flag
	return cmd
}
