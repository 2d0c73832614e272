package main

import (
	"os"
	"runtime/debug"
)

// limitGarbage has Go collect garbage sooner in a wide workspace. Go lets the heap double between two collections,
// and an open workspace holds a record of each topic, so that room would grow with their number.
func limitGarbage(topics int) {
	const wide, percent = 3000, 35
	if topics >= wide {
		setGCPercent(percent)
	}
}

// setGCPercent leaves the choice to a person who has set GOGC.
func setGCPercent(percent int) {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(percent)
	}
}
