package inbox

import (
	"context"
	"os/user"

	"batchwright/internal/storage/gitcommit"
	"batchwright/internal/workspace"
)

// userName names the person at the keyboard: as git knows them, or else as the system does.
func userName(w *workspace.Workspace) string {
	if name := gitcommit.User(context.Background(), w.Config.Dir); name != "" {
		return name
	}
	if account, err := user.Current(); err == nil {
		return account.Username
	}
	return "unknown"
}
