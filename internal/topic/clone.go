package topic

import "slices"

// CloneRecord returns a copy of a record, as the ledger stores it, that shares no memory with it.
func CloneRecord(r *Record) *Record {
	c := *r
	c.Published = copyOf(r.Published)
	c.Seen = r.Seen.clone()
	c.Approvals = slices.Clone(r.Approvals)
	c.Note = copyOf(r.Note)
	c.Draft = r.Draft.clone()
	c.Gaps = slices.Clone(r.Gaps)
	c.Undo = copyOf(r.Undo)
	if c.Undo != nil {
		c.Undo.Published = copyOf(r.Undo.Published)
	}
	c.Failure = copyOf(r.Failure)
	if c.Failure != nil {
		c.Failure.Remaining = slices.Clone(r.Failure.Remaining)
	}
	return &c
}

func (i *Inspection) clone() *Inspection {
	if i == nil {
		return nil
	}
	c := *i
	c.Flaws.Errors = slices.Clone(i.Flaws.Errors)
	c.Links = slices.Clone(i.Links)
	c.DeadLinks = slices.Clone(i.DeadLinks)
	c.Sketch = slices.Clone(i.Sketch)
	c.Edit = copyOf(i.Edit)
	if c.Edit != nil {
		c.Edit.Problems = slices.Clone(i.Edit.Problems)
		c.Edit.Objections = slices.Clone(i.Edit.Objections)
	}
	return &c
}

func (d *Draft) clone() *Draft {
	if d == nil {
		return nil
	}
	c := *d
	c.Flaws.Errors = slices.Clone(d.Flaws.Errors)
	c.Gaps = slices.Clone(d.Gaps)
	c.Objections = slices.Clone(d.Objections)
	c.Unaccounted = slices.Clone(d.Unaccounted)
	c.Typed = slices.Clone(d.Typed)
	c.Votes = slices.Clone(d.Votes)
	for i := range c.Votes {
		c.Votes[i].Objections = slices.Clone(d.Votes[i].Objections)
	}
	return &c
}

// copyOf returns a shallow copy, or nil for nil.
func copyOf[T any](original *T) *T {
	if original == nil {
		return nil
	}
	return new(*original)
}
