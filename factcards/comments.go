package factcards

import "strings"

// withoutComments removes the HTML comments from Markdown, and returns the number in the file of each line that is
// left. Agents must never see a comment, so anything that may be one is removed, unless it is inside a closed code
// fence or between backticks on one line. It also returns the lines of the comments that seem to be left open.
func withoutComments(text string, firstLine int) (left string, numbers, open []int) {
	var out strings.Builder
	lines := strings.Split(text, "\n")
	unclosed := map[byte]bool{} // the marks of fences that never close, which are searched for only once
	blanks := 2                 // blank lines in a row; two are kept, and none at the start
	emit := func(line string, i int) {
		if strings.TrimSpace(line) != "" {
			blanks = 0
		} else if blanks++; blanks > 2 {
			return
		}
		out.WriteString(line)
		out.WriteByte('\n')
		numbers = append(numbers, firstLine+i)
	}
	for i := 0; i < len(lines); i++ {
		if end := fenceEnd(lines, i, unclosed); end > i {
			for ; i < end; i++ {
				emit(lines[i], i)
			}
			emit(lines[i], i)
			continue
		}
		if !strings.Contains(lines[i], "<!--") {
			emit(lines[i], i)
			continue
		}
		kept, last, isOpen := stripLine(lines, i)
		if isOpen {
			open = append(open, firstLine+i)
		}
		switch {
		case strings.TrimSpace(kept) == "": // a blank line in its place would end a table or a paragraph
		case strings.HasPrefix(strings.TrimSpace(lines[i]), "<!--"):
			indent, _, _ := strings.Cut(lines[i], "<!--")
			emit(indent+strings.TrimSpace(kept), last)
		default:
			emit(strings.TrimRight(kept, " \t"), i)
		}
		i = last
	}
	return out.String(), numbers, open
}

// stripLine returns lines[i] less its comments, joined with what follows a comment that ends on
// a later line, and the index of the last line that it used. A comment is open if it never ends, or if it runs on
// to a line where another begins, whose end it then takes for its own.
func stripLine(lines []string, i int) (text string, last int, isOpen bool) {
	var kept strings.Builder
	line := lines[i]
	at := 0
	lastRun := lastBacktickRuns(line)
	for at < len(line) {
		switch rest := line[at:]; {
		case rest[0] == '`':
			n := runLength(rest)
			end := at + n
			if lastRun[n] > at && (at == 0 || line[at-1] != '\\') {
				end = closingRun(line, end, n) + n
			}
			kept.WriteString(line[at:end])
			at = end
		case strings.HasPrefix(rest, "<!--"):
			at += len("<!") // so that <!--> closes itself
			from := i
			for !strings.Contains(line[at:], "-->") {
				if i == len(lines)-1 {
					return kept.String(), i, true
				}
				i++
				line = lines[i]
				at = 0
				inside, _, _ := strings.Cut(line, "-->")
				isOpen = isOpen || strings.Contains(inside, "<!--")
			}
			at += strings.Index(line[at:], "-->") + len("-->")
			if i != from {
				lastRun = lastBacktickRuns(line)
			}
		default:
			kept.WriteByte(rest[0])
			at++
		}
	}
	return kept.String(), i, isOpen
}

// lastBacktickRuns returns, by its length, where the last run of backticks starts.
func lastBacktickRuns(line string) map[int]int {
	last := map[int]int{}
	for at := 0; at < len(line); at++ {
		if line[at] == '`' {
			n := runLength(line[at:])
			last[n] = at
			at = at + n - 1
		}
	}
	return last
}

// closingRun returns where the next run of exactly n backticks starts. There must be one.
func closingRun(line string, at, n int) int {
	for {
		at += strings.IndexByte(line[at:], '`')
		length := runLength(line[at:])
		if length == n {
			return at
		}
		at += length
	}
}

func runLength(s string) int { return len(s) - len(strings.TrimLeft(s, s[:1])) }

// lineMarkers are the characters of the indents, quotes and list markers that can open a line.
const lineMarkers = " \t>-+*0123456789.)"

// fenceEnd returns the line that closes a code fence opened on line i, or i if there is none.
func fenceEnd(lines []string, i int, unclosed map[byte]bool) int {
	open := strings.TrimLeft(lines[i], lineMarkers)
	if !strings.HasPrefix(open, "```") && !strings.HasPrefix(open, "~~~") {
		return i
	}
	mark := open[0]
	n := runLength(open)
	if mark == '`' && strings.Contains(open[n:], "`") || unclosed[mark] {
		return i
	}
	for end := i + 1; end < len(lines); end++ {
		if line := strings.Trim(lines[end], " \t>"); len(line) >= n && line[0] == mark && runLength(line) == len(line) {
			return end
		}
	}
	unclosed[mark] = true
	return i
}
