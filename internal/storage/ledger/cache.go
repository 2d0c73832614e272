package ledger

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"sync"

	"batchwright/internal/topic"
)

// A RecordCache spares Load the decoding of each record that is stored with the very bytes that it had last time.
// The zero value is empty. It is safe for concurrent use.
type RecordCache struct {
	mu     sync.Mutex
	byPath map[string]cachedRecord
}

type cachedRecord struct {
	stored [sha256.Size]byte // the hash of the bytes, which would take as much memory as the record
	record *topic.Record     // callers get only clones of it
}

// decode returns a record that the caller may change. The cache may be nil.
func (c *RecordCache) decode(path string, stored []byte) (*topic.Record, error) {
	if c == nil {
		return decodeRecord(path, stored)
	}
	hash := sha256.Sum256(stored)
	c.mu.Lock()
	defer c.mu.Unlock()
	if cached, found := c.byPath[path]; found && cached.stored == hash {
		return topic.CloneRecord(cached.record), nil
	}
	record, err := decodeRecord(path, stored)
	if err != nil {
		return nil, err
	}
	if c.byPath == nil {
		c.byPath = map[string]cachedRecord{}
	}
	c.byPath[path] = cachedRecord{hash, record}
	return topic.CloneRecord(record), nil
}

func decodeRecord(path string, stored []byte) (*topic.Record, error) {
	record := &topic.Record{Path: path}
	if json.Unmarshal(stored, record) != nil {
		return nil, fmt.Errorf("%w: %s", errDamaged, path)
	}
	topic.Compact(record)
	return record, nil
}
