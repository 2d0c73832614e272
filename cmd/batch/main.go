// Batch turns a sheet of topics and a folder of fact cards into reviewed articles.
package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"batchwright/internal/agent/command"
	"batchwright/internal/input/config"
	"batchwright/internal/ui/screen"
	"batchwright/internal/workspace"
)

// version is set by the Makefile.
var version = "devel"

// errProblemsFound means that the command did its work, and found something missing, failed, short, stale or disputed.
var errProblemsFound = errors.New("problems were found")

func main() {
	command.Supervise()
	os.Exit(execute())
}

func execute() (exitCode int) {
	// Listening for SIGPIPE turns a closed pipe into an error from a write, so that it cannot kill a paid run.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	endings := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // listening would undo nohup
		endings = append(endings, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), endings...)
	context.AfterFunc(ctx, stop) // so a second Ctrl-C ends the process at once, which is safe too

	a := &app{printer: printer{out: screen.New(os.Stdout), err: screen.New(os.Stderr)}}
	err := a.root().ExecuteContext(ctx)
	if errors.Is(err, workspace.ErrNoTopic) {
		err = fmt.Errorf("%w\nFor a topic of another sheet, name that sheet too, as in `batch show SLUG --sheet FILE`", err)
	}
	if flushErr := a.out.Flush(); flushErr != nil && !errors.Is(err, flushErr) {
		err = errors.Join(err, fmt.Errorf("the output could not be written: %w", flushErr))
	}
	if err == nil {
		return 0
	}
	if err == errProblemsFound { //nolint:errorlint // if it is joined with another error, the exit code is 2
		return 1
	}
	a.printError(err)
	return 2
}

// An app holds what all commands share.
type app struct {
	printer
	configFile string
	encoding   string
}

func (a *app) root() *cobra.Command {
	root := &cobra.Command{
		Use:   "batch",
		Short: "Turn a sheet of topics and a folder of fact cards into reviewed articles",
		Long: "Batchwright turns a sheet of topics and a folder of verified fact cards into articles.\n" +
			"One agent writes each, programs check it, another agent reviews it, " +
			"and an audit counts the files on disk.\n\n" +
			"Exit codes: 0 all is well; 1 something is missing, failed, short, stale, unverified or disputed; " +
			"2 batch could not do its work.",
		Example: "  batch init site --model MODEL   lay out a workspace\n" +
			"  batch run --dry-run             see the plan and its cost\n" +
			"  batch run topics.csv            write, check, review, publish and audit\n" +
			"  batch show SLUG                 find out why a topic failed",
		Version:       version,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.PersistentFlags().StringVar(&a.configFile, "config", "config.yaml", "the workspace's configuration `file`")
	root.PersistentFlags().BoolVar(&a.json, "json", false, "print one JSON document")
	root.PersistentFlags().StringVar(&a.encoding, "encoding", "",
		"the sheet's `encoding` where it is not Unicode, such as gbk")
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see `%s --help`", err, cmd.CommandPath())
	})
	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, cmd := range commands {
			cmd.GroupID = title
			root.AddCommand(cmd)
		}
	}
	cobra.EnableCommandSorting = false
	group("Make articles",
		initCommand(a),
		runCommand(a),
		watchCommand(a),
		serveCommand(a),
	)
	group("Keep facts true",
		extractCommand(a),
		sourcesCommand(a),
		verifyCommand(a),
	)
	group("Hand over",
		exportCommand(a),
		deliverCommand(a),
	)
	group("Look",
		auditCommand(a),
		showCommand(a),
		evidenceCommand(a),
		checkCommand(a),
		cardsCommand(a),
	)
	group("Decide",
		inboxCommand(a),
		gapsCommand(a),
		acceptCommand(a),
		resolveCommand(a),
		adoptCommand(a),
		rollbackCommand(a),
		renameCommand(a),
		removeCommand(a),
		undoCommand(a),
	)
	group("Measure",
		statsCommand(a),
		calibrateCommand(a),
	)
	group("Operate",
		doctorCommand(a),
		promptsCommand(a),
		pruneCommand(a),
		cancelCommand(a),
		workerCommand(a),
	)
	return root
}

func (a *app) config() (*config.Config, error) {
	cfg, err := config.Load(a.configFile)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is no %s here; go to a workspace, name one with --config, or make one with "+
			"`batch init`", a.configFile)
	}
	if err == nil && a.encoding != "" {
		cfg.Encoding = a.encoding
	}
	return cfg, err
}

// withWorkspace opens the workspace for do. An empty sheet means the configured one.
func (a *app) withWorkspace(sheet string, access workspace.Access, do func(*workspace.Workspace) error) error {
	src, err := a.source(sheet)
	if err != nil {
		return err
	}
	return workspace.Use(src, access, do)
}

// accessFor lets a dry run work while another command has the workspace.
func accessFor(dryRun bool) workspace.Access {
	if dryRun {
		return workspace.Reading
	}
	return workspace.Writing
}

// withTopics is withWorkspace for a command that only tells of the named topics.
func (a *app) withTopics(sheet string, names []string, do func(*workspace.Workspace) error) error {
	src, err := a.source(sheet)
	if err != nil {
		return err
	}
	return workspace.UseTopics(src, names, do)
}

// source loads the configuration, and names the workspace that it belongs to.
func (a *app) source(sheet string) (workspace.Source, error) {
	cfg, err := a.config()
	return workspace.Source{Config: cfg, Sheet: sheet, Now: time.Now, Loaded: limitGarbage}, err
}

// sheetFlag is for the commands whose arguments are not a sheet.
func sheetFlag(cmd *cobra.Command) *string {
	return cmd.Flags().String("sheet", "", "the sheet of topics, where it is not the configured `file`")
}

// completeSlugs completes topics' names in the shell.
// A workspace that does not load offers no names; the command itself then reports why.
func (a *app) completeSlugs(*cobra.Command, []string, string) (names []string, _ cobra.ShellCompDirective) {
	src, err := a.source("")
	if err != nil {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	inputs, err := workspace.Load(src)
	if err != nil {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	for _, t := range inputs.Topics {
		names = append(names, screen.Clean(t.Name))
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

// first returns the first string, or "" if there is none.
func first(args []string) string {
	if len(args) == 0 {
		return ""
	}
	return args[0]
}
