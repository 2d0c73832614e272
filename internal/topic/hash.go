package topic

import (
	"crypto/sha256"
	"encoding/hex"
	"io"
	"strings"
)

// A Hash names a text by its content.
type Hash string

// NoText stands where a Hash has no text to name.
const NoText Hash = ""

const hashBytes = 10

// Sum hashes its parts, so that no other split of the same bytes hashes alike.
func Sum(parts ...string) Hash {
	h := sha256.New()
	var piece [1024]byte // the text goes through it, so that no copy of a whole article is made
	for text := strings.Join(parts, "\x00"); text != ""; {
		n := copy(piece[:], text)
		h.Write(piece[:n])
		text = text[n:]
	}
	return Hash(hex.EncodeToString(h.Sum(piece[:0])[:hashBytes]))
}

// SumBytes is Sum for one text.
func SumBytes(text []byte) Hash {
	sum := sha256.Sum256(text)
	return Hash(hex.EncodeToString(sum[:hashBytes]))
}

// SumOf is SumBytes for a text that need not be held in memory.
func SumOf(text io.Reader) (Hash, error) {
	h := NewHasher()
	_, err := io.Copy(h, text)
	return h.Hash(), err
}

// A Hasher hashes what is written to it.
type Hasher struct {
	io.Writer
	sum func([]byte) []byte
}

// NewHasher returns a Hasher to which nothing has been written.
func NewHasher() Hasher {
	h := sha256.New()
	return Hasher{h, h.Sum}
}

// Hash is SumBytes of all that was written.
func (h Hasher) Hash() Hash { return Hash(hex.EncodeToString(h.sum(nil)[:hashBytes])) }
