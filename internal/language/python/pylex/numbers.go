package pylex

import "strings"

const maxIntegerDigits = 4300 // sys.int_info.default_max_str_digits

// number checks the number at the current position and returns its end.
func (l *lexer) number() int {
	start := l.pos
	if l.src[start] == '0' {
		switch l.at(start+1) | 0x20 {
		case 'x':
			return l.prefixedInteger("hexadecimal", "0123456789abcdefABCDEF")
		case 'o':
			return l.prefixedInteger("octal", "01234567")
		case 'b':
			return l.prefixedInteger("binary", "01")
		}
	}
	whole := l.digits(start)
	end := l.fraction(whole)
	if digits := l.src[start:whole]; end == whole {
		if digits[0] == '0' && strings.Trim(digits, "0_") != "" {
			l.fail(start, "leading zeros in decimal integer literals are not permitted; "+
				"use an 0o prefix for octal integers")
		} else if digits[0] != '0' && len(digits)-strings.Count(digits, "_") > maxIntegerDigits {
			l.fail(start, "the integer literal exceeds the limit of %d digits; write it in hexadecimal",
				maxIntegerDigits)
		}
	}
	return l.endNumber("decimal", end)
}

// fraction returns the end of the decimals, exponent and 'j' that start at an offset.
func (l *lexer) fraction(end int) int {
	if l.at(end) == '.' {
		end = l.digits(end + 1)
	}
	if l.at(end)|0x20 == 'e' {
		exponent := end + 1
		if c := l.at(exponent); c == '+' || c == '-' {
			exponent++
		}
		if isDigit(l.at(exponent)) {
			end = l.digits(exponent)
		}
	}
	if l.at(end)|0x20 == 'j' {
		end++
	}
	return end
}

// digits returns the end of a run of digits with single underscores between them.
func (l *lexer) digits(offset int) int {
	for isDigit(l.at(offset)) {
		if offset++; l.at(offset) == '_' && isDigit(l.at(offset+1)) {
			offset++
		}
	}
	return offset
}

func (l *lexer) prefixedInteger(base, digits string) int {
	end := l.pos + 2
	for {
		next := end
		if l.at(next) == '_' {
			next++
		}
		if strings.IndexByte(digits, l.at(next)) < 0 {
			break
		}
		end = next + 1
	}
	if end == l.pos+2 {
		l.fail(l.pos, "invalid %s literal", base)
	}
	return l.endNumber(base, end)
}

// endNumber checks what touches a number's end. Python still allows `1if x else 2`.
func (l *lexer) endNumber(base string, end int) int {
	if !isNamePart(l.at(end)) {
		return end
	}
	for _, word := range [...]string{"and", "else", "for", "if", "in", "is", "not", "or"} {
		if strings.HasPrefix(l.src[end:], word) {
			return end
		}
	}
	if l.at(end) < 0x80 {
		l.fail(l.pos, "invalid %s literal", base)
	}
	return end
}
