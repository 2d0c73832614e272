package main

import (
	"os"
	"runtime/debug"
)

// How much the heap may grow between two collections, in percent of what is in use. Go's own setting is 100.
const (
	// An open workspace holds a record of each topic, so the room for garbage grows with the number of topics.
	workspaceGCPercent = 50
	// Checking keeps little and discards much, so collecting less often saves more time than it costs memory.
	checkGCPercent = 125
)

// setGCPercent leaves the choice to a person who has set GOGC.
func setGCPercent(percent int) {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(percent)
	}
}
