package figure

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"batchwright/internal/text/chars"
)

var (
	smallWords = []string{"zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten",
		"eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"}
	tensWords  = []string{"twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"}
	largeWords = []string{"hundred", "thousand", "million", "billion", "trillion"}

	englishUnits = []string{"second", "minute", "hour", "day", "week", "month", "year", "business", "working", "dollar",
		"euro", "pound", "cent", "yuan", "litre", "liter", "metre", "meter", "kilometre", "kilometer", "mile", "gram",
		"kilogram", "degree", "megabyte", "gigabyte", "terabyte"}
	chineseUnits = []string{"元", "块钱", "美元", "欧元", "天", "年", "个月", "周", "星期", "小时", "个小时", "分钟",
		"秒", "个工作日", "个交易日", "个百分点", "岁", "倍", "折", "期", "公里", "千米", "米", "公斤",
		"千克", "克", "吨", "升", "毫升", "毫克"}
)

// englishValue is the value of a number word, or -1.
func englishValue(word string) int64 {
	if len(word) < 3 || len(word) > 9 || !strings.ContainsRune("zotfsenhmb", rune(word[0]|0x20)) {
		return -1
	}
	is := func(w string) bool { return len(w) == len(word) && strings.EqualFold(w, word) }
	if i := slices.IndexFunc(smallWords, is); i >= 0 {
		return int64(i)
	}
	if i := slices.IndexFunc(tensWords, is); i >= 0 {
		return int64(i+2) * 10
	}
	if i := slices.IndexFunc(largeWords, is); i >= 0 {
		return [...]int64{1e2, 1e3, 1e6, 1e9, 1e12}[i]
	}
	return -1
}

// english reads a number such as "two hundred and forty-five".
func (s scanner) english(i int) (string, int) {
	var (
		total int64 // the groups that "thousand" or a larger word has closed
		group int64 // the part since then
		last  int64 // the value of the word before, or 99 after "and"
	)
	end := 0
	largest := int64(1e13)
words:
	for j := i; ; {
		w, next := s.word(j)
		v := englishValue(w)
		switch {
		case w == "and" && last >= 100:
			last = 99
			j = s.skipSpace(next)
			continue
		case v < 0, v >= largest, v == 100 && group >= 100:
			break words
		case v == 100:
			group = max(group, 1) * 100
		case v > 100:
			total += max(group, 1) * v
			group = 0
			largest = v
		case end > 0 && last < 99 && (last < 20 || v > 9):
			break words
		default:
			group += v
		}
		last = v
		end = next
		j = s.match(next, " ", "-")
		if j == 0 {
			break
		}
	}
	total += group
	key, stop := s.percent(strconv.FormatInt(total, 10), end)
	unit, _ := s.word(max(end, s.match(end, " ", "-")))
	if s.lenient || stop > end || total > 12 ||
		total > 1 && slices.Contains(englishUnits, strings.TrimSuffix(unit, "s")) {
		return key, stop
	}
	return "", end
}

// chineseValue is the value of a Chinese numeral, or -1.
func chineseValue(r rune) int64 {
	switch r {
	case '零', '〇':
		return 0
	case '一':
		return 1
	case '二', '两', '兩':
		return 2
	case '三':
		return 3
	case '四':
		return 4
	case '五':
		return 5
	case '六':
		return 6
	case '七':
		return 7
	case '八':
		return 8
	case '九':
		return 9
	case '十':
		return 10
	case '百':
		return 100
	case '千':
		return 1000
	case '万', '萬':
		return 1e4
	case '亿', '億':
		return 1e8
	}
	return -1
}

// numerals reads 三千五百, 一万五 or 二〇二六. The value is -1 for an approximation such as 三五, "three to five".
func (s source) numerals(i int) (value int64, end int) {
	var (
		total        int64 // the parts that a 万 or 亿 has closed
		section      int64 // the part since then
		digit        int64 // the last digit, which no unit has followed yet
		unit         int64 // the last unit, such as 100 for 百
		digitByDigit int64 // the value if all are digits, as in a year
	)
	run := 0 // digits in a row with no unit between them
	longest := 0
	for end = i; end-i < 60; {
		r, next := s.at(end)
		v := chineseValue(r)
		if v < 0 || v == 1000 && end > i && s.match(next, "克", "米", "瓦") > 0 {
			break
		}
		end = next
		if v < 10 {
			digit = v
			digitByDigit = digitByDigit*10 + v
			if v == 0 {
				unit = 0
			}
			run++
			if v == 0 && total+section > 0 {
				run = 0
			}
			longest = max(longest, run)
			continue
		}
		switch v {
		case 1e8:
			total = min(total+section+digit, 1e9) * v
			section = 0
		case 1e4:
			total += (section + digit) * v
			section = 0
		default:
			section += max(digit, 1) * v
		}
		digit = 0
		unit = v
		run = 0
	}
	switch {
	case longest == 4 && total+section == 0:
		return digitByDigit, end
	case longest > 1:
		return -1, end
	case unit >= 100:
		digit *= unit / 10
	}
	return total + section + digit, end
}

// readChinese reads a date, a percentage or a number that starts with a Chinese numeral.
func (s scanner) readChinese(i int) (string, int) {
	if key, end := s.dates().chineseDate(i); end > 0 {
		return key, end
	}
	if end := s.match(i, "百分之百", "百分百"); end > 0 {
		return "100%", end
	}
	start := i
	suffix := ""
	if j := s.match(i, "百分之"); j > 0 {
		start = j
		suffix = "%"
		if r, _ := s.at(j); chars.IsDigit(r) {
			key, end := s.number(j, false)
			return strings.TrimSuffix(key, "%") + "%", end
		}
	}
	value, end := s.numerals(start)
	first, _ := s.at(start)
	before, _ := utf8.DecodeLastRuneInString(s.text[:i])
	if value < 0 && s.fractions && end-start == len("八五") && s.match(end, "折") > 0 {
		second, _ := s.at(start + len("八"))
		return strconv.FormatInt(chineseValue(first)*10+chineseValue(second), 10), end
	}
	if value < 0 || end == start || chineseValue(first) >= 100 { // idioms such as 万一 and 千万不要
		return "", end
	}
	key := strconv.FormatInt(value, 10)
	if j := s.match(end, "点", "點"); j > 0 {
		fraction := ""
		for r, next := s.at(j); chineseValue(r) >= 0 && chineseValue(r) < 10 && len(fraction) < 9; r, next = s.at(j) {
			fraction += strconv.FormatInt(chineseValue(r), 10)
			j = next
		}
		if power, stop := s.magnitude(j, false); fraction != "" && s.match(j, "十", "点") == 0 {
			key = decimal(key, fraction, power)
			end = stop
		}
	}
	vague := strings.ContainsRune("第几幾数數周期", before) || s.match(end, "几", "幾") > 0
	if s.lenient || suffix != "" ||
		!vague && (value > 10 || key != "0" && key != "1" && s.match(end, chineseUnits...) > 0) {
		return key + suffix, end
	}
	return "", end
}
