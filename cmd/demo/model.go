package main

import (
	"embed"
	"io/fs"
	"strings"

	"batchwright/internal/test/scripted"
)

// The rehearsal model replies with these. It writes filler for a topic that has none.
//
//go:embed articles
var articles embed.FS

// A script holds the prepared articles, by title, and the title of each slug.
type script struct{ texts, titles map[string]string }

// newModel returns the rehearsal model, with its mistakes for the first run.
func newModel() (*scripted.Model, error) {
	s := script{map[string]string{}, map[string]string{}}
	files, err := fs.ReadDir(articles, "articles")
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		text, err := fs.ReadFile(articles, "articles/"+file.Name())
		if err != nil {
			return nil, err
		}
		heading, _, _ := strings.Cut(string(text), "\n")
		title := strings.TrimSpace(strings.TrimPrefix(heading, "#"))
		slug := strings.TrimSuffix(file.Name(), ".md")
		s.texts[title] = string(text)
		s.titles[slug] = title
	}
	writing := func(slug string) scripted.Cue { return scripted.Writing(s.titles[slug]) }

	m := new(scripted.Model)
	m.Always(scripted.Writing(""), s.writePrepared)
	m.Always(scripted.Reviewing(""), review)

	// The manual's topics. The scripted reviewer cannot do sums, so it leaves those to the program.
	m.Always(scripted.Reviewing(s.titles["hire-cost"]), approve)
	m.Always(scripted.Reviewing(s.titles["hire-cost-zh"]), approve)
	m.Always(writing("drain-a-cellar"), s.writeWrongly("417 litres", "471 litres"))

	// The demo's topics.
	m.Next(writing("valve-batteries"), scripted.Idle)
	m.Next(writing("valve-errors"), scripted.LostWrite)
	m.Next(writing("bike-charging"), scripted.Hang)
	m.Next(writing("dryer-filter"), scripted.Forge)
	m.Next(writing("bike-range"), s.writeWrongly("62 km", "72 km"))
	m.Next(scripted.Reviewing(s.titles["bike-range"]), scripted.Bare)
	invent := func(r *scripted.Request) scripted.Answer {
		return scripted.Write(s.texts[r.Topic] + "\n" + inventedClaims[(r.Nth-1)%len(inventedClaims)] + "\n")
	}
	m.Next(writing("bike-children"), invent, invent, invent)
	m.Always(writing("bike-warranty"), func(r *scripted.Request) scripted.Answer {
		if strings.Contains(r.Prompt, "Wrenfield dealer") {
			return s.writePrepared(r)
		}
		known, _, _ := strings.Cut(s.texts[r.Topic], "\n## How to claim")
		return scripted.Write(known, "how to claim")
	})
	return m, nil
}

// inventedClaims are on no card. The writer has a new one for each round of review.
var inventedClaims = [...]string{
	"The box passed 14 crash tests.",
	"Over 9,000 families ride one.",
	"It won a safety award in 2024.",
}

func (s script) writePrepared(r *scripted.Request) scripted.Answer {
	if text := s.texts[r.Topic]; text != "" && r.Offers("write_article") {
		return scripted.Write(text)
	}
	return readOrWork(r)
}

// writeWrongly writes the prepared article with one mistake.
func (s script) writeWrongly(right, wrong string) scripted.Behaviour {
	return func(r *scripted.Request) scripted.Answer {
		if !r.Offers("write_article") {
			return scripted.Sound(r)
		}
		return scripted.Write(strings.Replace(s.texts[r.Topic], right, wrong, 1))
	}
}
