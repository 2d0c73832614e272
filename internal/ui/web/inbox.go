package web

import (
	"cmp"
	"net/url"
	"slices"

	"batchwright/internal/inbox"
	"batchwright/internal/topic"
)

type inboxView struct {
	List       paged[inboxRow]
	Prev, Next string // the addresses of the items around this one
	Case       *inbox.Case
	Topic      *topicView // of a topic
	Card       cardPanel  // of a dispute
	Seen       topic.Hash // the version of the item
}

type inboxRow struct {
	inbox.Item
	Link    string
	Current bool
}

const itemsPerPage = 50

// inbox shows the item that the query names. If that has been ruled on, it shows the first.
func (s *Server) inbox(snap *snapshot, _ runView, query url.Values) (any, error) {
	var v inboxView
	items := snap.inbox
	if len(items) == 0 {
		return v, nil
	}
	key := func(item inbox.Item) string {
		if item.Kind == inbox.DisputeItem {
			return "card"
		}
		return "topic"
	}
	link := func(i int) string {
		if i < 0 || i >= len(items) {
			return ""
		}
		return s.link("/inbox", key(items[i]), items[i].Name)
	}
	asked := map[string]string{"card": query.Get("card"), "topic": query.Get("topic")}
	at := slices.IndexFunc(items, func(item inbox.Item) bool { return asked[key(item)] == item.Name })
	if at < 0 {
		at = pageOf(items, pageNumber(query), itemsPerPage).From - 1
	}
	page := pageOf(items, at/itemsPerPage+1, itemsPerPage)
	v.List = paged[inboxRow]{From: page.From, To: page.To, Total: page.Total, Prev: page.Prev, Next: page.Next}
	for i := page.From - 1; i < page.To; i++ {
		row := inboxRow{items[i], link(i), i == at}
		row.Kind = shownKind(snap, row.Item)
		v.List.Items = append(v.List.Items, row)
	}
	cases, err := inbox.Cases(snap.Workspace, items[at:at+1])
	if err != nil {
		return nil, err
	}
	v.Case = &cases[0]
	v.Case.Kind = shownKind(snap, v.Case.Item)
	v.Prev = link(at - 1)
	v.Next = link(at + 1)
	if v.Case.Topic == nil { // a dispute, which is about a card
		card, err := snap.Cards.Card(v.Case.Name)
		if err == nil {
			v.Card = newCardPanel(snap, card)
			v.Seen = disputeVersion(snap.Workspace, card.Name)
		}
		return v, err
	}
	v.Topic, err = newTopicView(snap, v.Case.Topic)
	if err != nil {
		return nil, err
	}
	v.Seen = v.Topic.Subject.Version
	v.Topic.Then = cmp.Or(v.Next, s.link("/inbox"))
	return v, nil
}

// shownKind keeps the word Fail for the topics that the Overview counts under it.
func shownKind(snap *snapshot, item inbox.Item) inbox.Kind {
	if item.Kind == inbox.FailItem && snap.Outcome(item.Topic).Reason == topic.NeedsPerson {
		return "needs_a_person"
	}
	return item.Kind
}
