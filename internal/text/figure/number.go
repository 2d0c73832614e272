package figure

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// number reads a number or version in digits, with its magnitude and percent sign.
func (s scanner) number(i int, money bool) (string, int) {
	whole, end := s.digits(i)
	// India groups by twos before the last three digits, whose comma package prose may have dropped: 1,40,000.
	for s.follows(i, "₹", "INR", "Rs", "Rs.") > 0 && len(whole) < 30 {
		group, next := s.digitsAfter(end, ',')
		if len(group) != 2 && len(group) != 3 && len(group) != 5 {
			break
		}
		whole += group
		end = next
	}
	if len(whole) <= 3 {
		for len(whole) < 30 {
			group, next := s.digitsAfter(end, ',')
			if len(group) != 3 {
				break
			}
			whole += group
			end = next
		}
	}
	fraction, next := s.digitsAfter(end, '.')
	if fraction != "" {
		end = next
		parts := []string{whole, fraction}
		for part, next := s.digitsAfter(end, '.'); part != ""; part, next = s.digitsAfter(end, '.') {
			parts = append(parts, part)
			end = next
		}
		if len(parts) > 2 {
			return strings.Join(parts, "."), end
		}
	}
	power, end := s.magnitude(end, money)
	if power >= 4 && fraction == "" && s.text[end-1] >= utf8.RuneSelf { // 1万2千, 3万5000
		rest, next := s.digits(end)
		if lesser, stop := s.magnitude(next, false); rest != "" && len(rest)+lesser <= power {
			if len(rest) > 1 || lesser > 0 {
				rest += strings.Repeat("0", lesser)
				rest = strings.Repeat("0", power-len(rest)) + rest
			}
			fraction = rest
			end = stop
		}
	}
	return s.percent(decimal(whole, fraction, power), end)
}

// magnitude reads a word such as "million" or 万, and returns its power of ten.
func (s source) magnitude(i int, money bool) (power, end int) {
	j := s.skipSpace(i)
	if w, next := s.word(j); w != "" {
		switch v := englishValue(w); {
		case v >= 100:
			return len(strconv.FormatInt(v, 10)) - 1, next
		case Singular(w) == "lakh":
			return 5, next
		case Singular(w) == "crore":
			return 7, next
		case w == "bn", w == "b" && money:
			return 9, next
		case j == i && w == "m" && (money || s.text[j] == 'M'):
			return 6, next
		case j == i && w == "k":
			return 3, next
		}
		return 0, i
	}
	end = i
	for power < 12 && s.match(j, "千克", "千米", "千瓦", "千卡", "千字节", "千兆", "百分") == 0 {
		r, next := s.at(j)
		v := chineseValue(r)
		if v < 100 {
			break
		}
		power += len(strconv.FormatInt(v, 10)) - 1
		end = next
		j = next
	}
	return power, end
}

// percent adds the percent sign or word that may follow a number to its key.
func (s scanner) percent(key string, end int) (string, int) {
	if stop := s.match(s.skipSpace(end), "%", "％", "percent", "per cent"); stop > 0 {
		return key + "%", stop
	}
	return key, end
}

// decimal writes whole.fraction times ten to the power, without leading or trailing zeros.
func decimal(whole, fraction string, power int) string {
	if power > 0 {
		fraction += strings.Repeat("0", power)
		whole += fraction[:power]
		fraction = fraction[power:]
	}
	whole = strings.TrimLeft(whole, "0")
	if whole == "" {
		whole = "0"
	}
	fraction = strings.TrimRight(fraction, "0")
	if fraction != "" {
		return whole + "." + fraction
	}
	return whole
}
