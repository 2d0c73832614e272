package web

import (
	"fmt"
	"math"
	"net/url"
	"slices"
	"strings"

	"batchwright/internal/report/stats"
)

type chartsView struct {
	*stats.Report
	Bar       []segment
	MinSample int
	Control   controlChart
	Paretos   []pareto
}

type pareto struct {
	Title, Meaning string
	OfCards        bool
	OfKinds        bool
	Bars           []stats.Count
}

// A controlChart shows each run's share of failed first tries between its limits, laid out in the units of its viewBox.
type controlChart struct {
	Band, Centre, Line string // points of a polygon, and of two polylines
	Dots               []dot
	Ticks              []tick
}

type dot struct {
	stats.Point
	X, Y     int
	Labelled bool
}

// Better reports whether the run had fewer defects than chance explains.
func (d dot) Better() bool { return d.OutOfControl && d.Rate < d.Centre }

type tick struct {
	Y     int
	Share float64
}

// The plot within the control chart's viewBox of 1000 by 240.
const (
	plotLeft   = 48
	plotRight  = 990
	plotTop    = 12
	plotBottom = 212
)

// maxRuns is how many of the latest runs the control chart shows.
const maxRuns = 60

func charts(snap *snapshot, _ runView, _ url.Values) (any, error) {
	r, err := snap.stats()
	if err != nil {
		return nil, err
	}
	return chartsView{
		Report:    r,
		Bar:       verdictBar(snap),
		MinSample: stats.MinSample,
		Control:   plot(r.Chart[max(len(r.Chart)-maxRuns, 0):]),
		Paretos: []pareto{
			{
				Title: "Failures by kind", Meaning: "What went wrong, whether or not a retry mended it.",
				Bars: r.Kinds, OfKinds: true,
			},
			{Title: "Failures by role", Meaning: "The implementer writes, and the reviewer judges.", Bars: r.Roles},
			{Title: "Failures by check", Meaning: "A line in the spec may prevent the commonest.", Bars: r.Checks},
			{Title: "Failures by card", Meaning: "A card with many may be thin or unclear.", Bars: r.Cards, OfCards: true},
		},
	}, nil
}

func plot(points []stats.Point) (c controlChart) {
	if !stats.HasTrend(points) {
		return c
	}
	top := 0.2
	for _, p := range points {
		top = max(top, p.Rate)
		if p.Compared { // the limits of a run in the baseline mean nothing
			top = max(top, p.Upper)
		}
	}
	top = math.Ceil(top*5) / 5
	y := func(share float64) int { return plotBottom - int(min(share/top, 1)*(plotBottom-plotTop)) }
	for i := range 5 {
		share := top * float64(i) / 4
		c.Ticks = append(c.Ticks, tick{y(share), share})
	}
	var upper, lower, centre, line []string
	at := func(x int, share float64) string { return fmt.Sprintf("%d,%d", x, y(share)) }
	edge := func(i int) int { return plotLeft + (plotRight-plotLeft)*i/len(points) }
	for i, p := range points {
		left := edge(i)
		right := edge(i + 1)
		middle := (left + right) / 2
		c.Dots = append(c.Dots, dot{Point: p, X: middle, Y: y(p.Rate), Labelled: i%(len(points)/15+1) == 0})
		line = append(line, at(middle, p.Rate))
		if !p.Compared {
			continue
		}
		upper = append(upper, at(left, p.Upper), at(right, p.Upper))
		lower = append(lower, at(left, p.Lower), at(right, p.Lower))
		centre = append(centre, at(left, p.Centre), at(right, p.Centre))
	}
	slices.Reverse(lower) // the band's outline runs right along the upper limit, and back along the lower
	c.Band = strings.Join(append(upper, lower...), " ")
	c.Centre = strings.Join(centre, " ")
	c.Line = strings.Join(line, " ")
	return c
}
