package deliver

import (
	"slices"
	"strings"
)

// decide chooses what to do about an item, or finds the problem that keeps anything from being done.
func (d *delivery) decide(it *item) {
	switch {
	case !d.isChosen(it):
	case d.options.Choice == TakeDown:
		it.decideTakeDown()
	case it.source == nil:
		it.decideRemoved()
	case it.article == nil:
		it.decideUnfit()
	case it.problem != nil: // it has no slug
	case it.post == nil:
		d.decideWithoutPost(it)
	default:
		d.decideWithPost(it)
	}
}

func (d *delivery) isChosen(it *item) bool {
	if it.source != nil {
		return it.chosen
	}
	isItsName := func(name string) bool { return isNamed(name, it.name, it.record.Path) }
	return len(d.options.Names) == 0 || slices.ContainsFunc(d.options.Names, isItsName)
}

// option is a command that a person may give for the item, with what it does.
func (it *item) option(choice Action, does string) string {
	name := it.name
	if strings.ContainsAny(name, " \t\"$&'()*;<>?[]`|") {
		name = "'" + strings.ReplaceAll(name, "'", `'\''`) + "'"
	}
	return "batch deliver --" + strings.ReplaceAll(string(choice), " ", "-") + " " + name + "   " + does
}

func (it *item) decideTakeDown() {
	it.problem = nil
	if it.post != nil && it.post.Status != Trashed {
		it.action = TakeDown
	} else {
		it.notes = append(it.notes, "it has no post to take down")
	}
}

func (it *item) decideRemoved() {
	if it.post == nil || it.post.Status == Trashed || it.record.TakenDown && !it.post.Status.Live() {
		return
	}
	it.problem = it.problemf(Removed, "its topic was removed, and its post is still there (%s)", it.post.Status)
	it.problem.Options = []string{it.option(TakeDown, "makes the post a draft, and stops reporting it")}
}

func (it *item) decideUnfit() {
	it.problem = nil
	switch {
	case it.post != nil && it.post.Status.Live():
		it.problem = it.problemf(LiveUnfit, "its post is live, and its article needs work: %s; "+
			"`batch audit` tells how to mend it, and the next delivery then updates the post", it.unfit)
	case it.Published != nil && it.post != nil && it.post.Status != Trashed:
		it.problem = it.problemf(Unfit, "its post stays on the site as it was, and may be out of date; "+
			"it was not sent: %s", it.unfit)
		return
	case it.Published != nil:
		it.problem = it.problemf(Unfit, "it was not sent: %s", it.unfit)
		return
	case it.post != nil && it.post.Status != Trashed && !it.record.TakenDown:
		it.problem = it.problemf(Unfit, "its post (%s) has no article any more: %s", it.post.Status, it.unfit)
	default:
		return
	}
	it.problem.Options = []string{it.option(TakeDown, "makes the post a draft")}
}

func (d *delivery) decideWithoutPost(it *item) {
	other := it.other
	switch {
	case other != nil && other.Status == Hidden:
		it.problem = it.problemf(SlugTaken, "a post that %s may not read has the slug %s; "+
			"deliver as an editor to see it", d.settings.User, it.slug)
	case other != nil && d.belongsToAnother(other):
		it.problem = it.problemf(SlugTaken, "the post of another topic has the slug %s; change one of the two", it.slug)
	case other != nil:
		d.decideStranger(it)
	case it.record.ID != 0 && d.options.Choice != Overwrite:
		d.decideLost(it, Deleted,
			"its post was deleted there, or "+d.settings.User+" may not read it, and is not made again",
			"makes a new post")
	default:
		it.action = Create
	}
}

func (d *delivery) belongsToAnother(post *Post) bool {
	return slices.ContainsFunc(d.items, func(it *item) bool { return it.post == post })
}

// decideStranger is for a post that stands in the item's place, and was not delivered for it.
func (d *delivery) decideStranger(it *item) {
	it.post = it.other
	d.compose(it)
	if d.options.Choice == Adopt {
		it.action = Adopt
		it.difference = difference(it.post.Text, it.wanted.Text)
		return
	}
	it.problem = it.problemf(SlugTaken, "a post that was not delivered for it stands at %s, and is left alone",
		it.post.Slug)
	it.problem.Options = []string{it.option(Adopt, "replaces that post's text with the article")}
	it.showTheirVersion()
	it.post = nil
}

// gone stands for the site's version of a post that was trashed or deleted.
const gone = "gone"

// decideLost is for a post that was trashed or deleted there.
func (d *delivery) decideLost(it *item, kind Kind, why, overwriting string) {
	switch {
	case d.options.Choice == Keep:
		it.action = Keep
	case it.record.Kept != gone:
		it.problem = it.problemf(kind, "%s", why)
		it.problem.Options = []string{
			it.option(Overwrite, overwriting),
			it.option(Keep, "leaves the topic off this site"),
		}
	}
}

// versions names the post's text and the article's, between which a person may choose.
func (it *item) versions() string {
	if it.post == nil || it.post.Status == Trashed {
		return gone
	}
	return hash(longHash, it.post.hash(), string(it.Seen.Form), it.wanted.Title)
}

func (d *delivery) decideWithPost(it *item) {
	d.compose(it)
	last := it.last()
	// If this clone has nothing new and the post has, then sending would undo a teammate's correction.
	newer := !d.resumed && it.record.ID == it.post.ID && it.record.Form == it.Seen.Form &&
		last.text != findMarker(it.record.Sent).text
	switch {
	case it.post.Status == Trashed && d.options.Choice == Overwrite:
		it.action = Overwrite
	case it.post.Status == Trashed:
		d.decideLost(it, InTrash, "its post was moved to the trash there, and is left in it", "brings it back as a draft")
	case it.isWanted(*it.post):
		it.action = Update // if there proves to be anything to send
	case d.options.Choice == Overwrite:
		it.action = Overwrite
		it.difference = difference(it.post.Text, it.wanted.Text)
	case d.options.Choice == Keep:
		it.action = Keep
		for _, figure := range it.figuresOffTheCards() {
			it.notes = append(it.notes, "in the site's version, "+figure)
		}
	case it.record.Kept == it.versions():
		it.notes = append(it.notes, "the site's version stands, as a person chose")
	case it.untouched() && !newer:
		it.action = Update
	case it.untouched():
		it.problem = it.problemf(Newer, "another clone has delivered another text since this one last did; pull first")
		it.problem.Options = []string{it.option(Overwrite, "replaces that text with this clone's")}
		it.showTheirVersion()
	default:
		it.reportEdit()
	}
}

func (it *item) reportEdit() {
	it.action = Skip
	it.problem = it.problemf(Edited, "its post was edited there, and is left alone")
	it.problem.Options = []string{
		it.option(Overwrite, "replaces their version with the article"),
		it.option(Keep, "lets their version stand, until either changes again"),
	}
	it.showTheirVersion()
}

// showTheirVersion adds to the item's problem how the post differs from the article, and which of its figures
// no card accounts for.
func (it *item) showTheirVersion() {
	p := it.problem
	p.Difference = difference(it.wanted.Text, it.post.Text)
	p.Figures = it.figuresOffTheCards()
	p.Why += ": " + summary(p.Difference)
	if len(p.Figures) > 0 {
		p.Why += "; in the site's version, " + strings.Join(p.Figures, "; ")
	}
}
