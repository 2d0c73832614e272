package llm

import (
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// A literal is the inside of a JSON string. It is unescaped once, at the end, which also mends
// characters that were split between two events.
type literal []byte

func (l literal) String() string {
	if len(l) == 0 {
		return ""
	}
	return strings.ToValidUTF8(gjson.Parse(`"`+string(l)+`"`).Str, "\uFFFD")
}

// measure returns about how many bytes piece has once it is unescaped, and whether any is not white space.
// ok is false if piece is not valid as the inside of a JSON string.
func measure(piece []byte) (size int, visible, ok bool) {
	for i := 0; i < len(piece); i++ {
		size++
		c := piece[i]
		switch {
		case c == '"' || c < ' ':
			return 0, false, false
		case c != '\\':
			visible = visible || c != ' '
		case i+1 == len(piece):
			return 0, false, false
		case piece[i+1] == 'u' && i+5 < len(piece):
			code, err := strconv.ParseUint(string(piece[i+2:i+6]), 16, 16)
			if err != nil {
				return 0, false, false
			}
			i += 5
			size += 2
			visible = visible || code > ' '
		case strings.IndexByte(`"\/bfnrt`, piece[i+1]) >= 0:
			i++
			visible = visible || piece[i] < 'a' // a quote or a slash; the letters stand for control characters
		default:
			return 0, false, false
		}
	}
	return size, visible, true
}
