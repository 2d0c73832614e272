package evidence

// count returns how many of a reading's numbers are not constants.
func (r reading) count() (n int) {
	for _, u := range r.uses {
		if u.result != nil || u.source != nil && !u.source.isConstant() {
			n++
		}
	}
	return n
}

// figures returns the figures that a reading rests on, through the sums that it uses too.
func (r reading) figures() (values []*value) {
	for _, u := range r.uses {
		switch {
		case u.source != nil:
			values = appendNew(values, u.source)
		case u.result != nil && u.result.gives != nil:
			values = appendNew(values, u.result.gives.value)
		case u.result != nil && u.result.statedAs() != nil:
			values = appendNew(values, u.result.statedAs().value)
		case u.result != nil && len(u.result.readings) > 0 && !u.result.visiting:
			u.result.visiting = true
			values = appendNew(values, u.result.readings[0].figures()...)
			u.result.visiting = false
		}
	}
	return values
}

// statedAs returns the figure of a sum's own sentence that has its value and is accounted for, or nil.
func (c *sum) statedAs() *mention {
	for _, m := range c.sentence.figures {
		if m.how != None && c.claims(m) {
			return m
		}
	}
	return nil
}

// markSumsUsed marks the sums whose results a reading uses.
func (r reading) markSumsUsed() {
	for _, u := range r.uses {
		if u.result != nil && !u.result.usedByAnother && len(u.result.readings) > 0 {
			u.result.usedByAnother = true
			u.result.readings[0].markSumsUsed()
		}
	}
}
