package agent

import "unicode/utf8"

// Usage is what turns have cost. Where a provider reports nothing, it is an estimate.
type Usage struct {
	Requests int     `json:"requests"`     // not those that were waited out, such as a 429
	Input    int     `json:"input_tokens"` // Cached included
	Cached   int     `json:"cached_tokens"`
	Output   int     `json:"output_tokens"`
	Cost     float64 `json:"cost"`
}

// Add returns the sum of u and v.
func (u Usage) Add(v Usage) Usage {
	return Usage{u.Requests + v.Requests, u.Input + v.Input, u.Cached + v.Cached, u.Output + v.Output, u.Cost + v.Cost}
}

// Tokens is what counts against a token budget.
func (u Usage) Tokens() int { return u.Input + u.Output }

// A Price is money per million tokens. The zero Price is an unknown one.
type Price struct {
	Input  float64 `mapstructure:"input"`
	Cached float64 `mapstructure:"cached"`
	Output float64 `mapstructure:"output"`
}

// Times returns the price multiplied by a share, such as 0.5 for a discount of half.
func (p Price) Times(share float64) Price {
	return Price{Input: p.Input * share, Cached: p.Cached * share, Output: p.Output * share}
}

// Bill returns u with its Cost at this price.
func (p Price) Bill(u Usage) Usage {
	u.Cost = (float64(u.Input-u.Cached)*p.Input + float64(u.Cached)*p.Cached + float64(u.Output)*p.Output) / 1e6
	return u
}

// Tokens estimates the tokens in text: four ASCII characters, or one of any other kind.
func Tokens(text string) int {
	count, size := measureWide(text)
	runes := len(text) - size + count
	wide := (size - count) / 2 // a Chinese character is three bytes
	return wide + (max(runes-wide, 0)+3)/4
}

// CountWide counts the characters of text that are not ASCII.
func CountWide(text string) int {
	count, _ := measureWide(text)
	return count
}

// measureWide returns the number of characters in text that are not ASCII, and their size in bytes.
// Each prompt is measured several times, so it passes over ASCII eight bytes at a time.
func measureWide(text string) (count, size int) {
	for text != "" {
		if len(text) >= 8 && text[0]|text[1]|text[2]|text[3]|text[4]|text[5]|text[6]|text[7] < utf8.RuneSelf {
			text = text[8:]
			continue
		}
		r, n := utf8.DecodeRuneInString(text)
		text = text[n:]
		if r >= utf8.RuneSelf {
			count++
			size += n
		}
	}
	return count, size
}

// InputTokens estimates the size of the turn's prompt.
func (t Turn) InputTokens() int {
	n := Tokens(t.System) + Tokens(t.User) + Tokens(t.ByTool)
	for _, tool := range t.Tools {
		n += (len(tool.Description) + len(tool.Parameters) + 80) / 4
	}
	return n
}
