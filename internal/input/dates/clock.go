package dates

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
)

// timeOfDay matches the time at the end of a date in lower case: 15:15, 3:15 pm, 下午3:15 or 15时15分, with a zone
// such as z, +08:00, (gmt+8) or pst.
var timeOfDay = sync.OnceValue(func() *regexp.Regexp {
	const (
		before = `(?:t|,? +|, *| at |(?P<kept>[日号號一二三四五六天)]))`
		half   = `(?:(?P<half>上午|早上|凌晨|中午|下午|晚上) *)?`
		clock  = `(?P<hour>\d{1,2})[:时時点點](?P<minute>\d\d)分?(?::?(?P<second>\d\d)(?:\.\d+)?秒?)?`
		zone   = `\(?(?P<zone>z|utc|gmt|[a-z]{1,3}[sdek]t|sgt)? ?` +
			`(?:(?P<sign>[-+−])(?P<hours>\d\d?):?(?P<minutes>\d\d)?)?\)?`
		// JavaScript adds the zone's name after its offset.
		name = `(?P<name> ?\([\pL _/]+\))?`
	)
	return regexp.MustCompile(before + half + clock + ` *(?P<ampm>[ap]\.?m\.?)? *` + zone + name + `$`)
})

// zoneHours has the names of zones that mean one offset the world over. CST and IST, among others, do not.
var zoneHours = map[string]int{
	"z": 0, "utc": 0, "gmt": 0, "cet": 1, "cest": 2, "hkt": 8, "sgt": 8, "jst": 9, "kst": 9,
	"edt": -4, "est": -5, "mdt": -6, "mst": -7, "pdt": -7, "pst": -8,
}

var errClock = errors.New("has no clear time of day; write it as in 2026-11-25T09:30:00+08:00")

// Format returns a date in the form of ISO 8601, with its time of day and its zone if it has them.
// Its error completes a sentence that begins with the text.
func Format(text string) (string, error) {
	day, err := Parse(text)
	if err != nil {
		return "", err
	}
	match := timeOfDay().FindStringSubmatch(fold(text))
	if match == nil {
		return day.Format(time.DateOnly), nil
	}
	t := clockMatch(match)
	hour, ok := t.hour()
	zone, zoneIsClear := t.zone()
	if !ok || !zoneIsClear || t.number("minute") > 59 || t.number("second") > 59 {
		return "", errClock
	}
	clock := fmt.Sprintf("T%02d:%02d:%02d", hour, t.number("minute"), t.number("second"))
	return day.Format(time.DateOnly) + clock + zone, nil
}

// A clockMatch is a match of timeOfDay.
type clockMatch []string

func (m clockMatch) text(group string) string { return m[timeOfDay().SubexpIndex(group)] }

func (m clockMatch) number(group string) int {
	n, _ := strconv.Atoi(m.text(group)) // the group is one or two digits, or absent and so 0
	return n
}

// hour returns the hour on a clock of 24.
func (m clockMatch) hour() (hour int, ok bool) {
	hour = m.number("hour")
	switch half := m.text("half") + strings.ReplaceAll(m.text("ampm"), ".", ""); half {
	case "am", "上午", "早上", "凌晨":
		return hour % 12, hour <= 12
	case "pm", "下午":
		return hour%12 + 12, hour < 24
	case "晚上": // 晚上12点 is the next day's midnight
		return hour%12 + 12, hour < 24 && hour != 12
	case "中午":
		return hour, 11 <= hour && hour <= 13
	}
	return hour, hour < 24
}

// zone returns Z, an offset such as +08:00, or "" for a time without a zone.
func (m clockMatch) zone() (zone string, ok bool) {
	hours, known := zoneHours[m.text("zone")]
	minutes := hours * 60
	switch {
	case m.text("sign") != "":
		minutes = m.number("hours")*60 + m.number("minutes")
		if m.text("sign") != "+" {
			minutes = -minutes
		}
	case !known:
		return "", m.text("zone") == "" && m.text("name") == ""
	}
	valid := m.number("hours") <= 14 && m.number("minutes") < 60
	return time.Time{}.In(time.FixedZone("", minutes*60)).Format("Z07:00"), valid
}
