package topic

import "unique"

// Compact has equal strings share their memory, within the record and with other records.
// Decoding gives each its own copy, and those copies would be a sixth of what an open workspace holds.
func Compact(r *Record) {
	shareWidely(&r.Identity.Sheet, &r.Identity.Output)
	p := r.Published
	if p == nil {
		return
	}
	shareWidely(&p.Verdict)
	shareWidely(&p.Spec, &p.Rules)
	shareWidely(&p.Cards, &p.Reviewer)
	if r.Seen != nil {
		shareWidely(&r.Seen.Rules)
		shareIfEqual(&r.Seen.Text, p.Text)
		shareIfEqual(&r.Seen.Form, p.Form)
	}
	if r.Undo != nil {
		shareIfEqual(&r.Undo.After, p.Text)
	}
	for i := range r.Approvals {
		shareWidely(&r.Approvals[i].By)
		shareIfEqual(&r.Approvals[i].Text, p.Text)
		shareIfEqual(&r.Approvals[i].Form, p.Form)
	}
}

// shareWidely is for strings of which a workspace has few.
func shareWidely[S ~string](texts ...*S) {
	for _, text := range texts {
		*text = unique.Make(*text).Value()
	}
}

func shareIfEqual[S ~string](text *S, other S) {
	if *text == other {
		*text = other
	}
}
