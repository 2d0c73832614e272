package llm

import (
	"bytes"
)

// A loop is one passage of up to loopPeriod bytes, said loopRepeats times over and for at least
// loopLength bytes. An article that merely pads itself is left to the checks.
const (
	loopStride  = 1024
	loopPeriod  = 400
	loopRepeats = 64
	loopLength  = 3000
)

// loops reports whether text ends in a loop.
func loops(text []byte) bool {
	n := len(text)
	if n < loopLength {
		return false
	}
	at := bytes.LastIndex(text[n-2*loopPeriod:n-1], text[n-loopPeriod:])
	if at < 0 {
		return false
	}
	period := loopPeriod - at
	span := max(period*loopRepeats, loopLength)
	return span <= n && bytes.Equal(text[n-span:n-period], text[n-span+period:])
}
