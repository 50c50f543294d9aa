package trace

// A scanner reads the fields of one line. After a field that is missing or malformed, failed is
// true and the rest read as zero, so that a caller can check once.
type scanner struct {
	text   []byte
	at     int
	failed bool
}

// hexValues maps a character to its value, or to 255.
var hexValues = func() (values [256]uint8) {
	for c := range values {
		switch lower := c | 0x20; {
		case c >= '0' && c <= '9':
			values[c] = uint8(c - '0')
		case lower >= 'a' && lower <= 'f':
			values[c] = uint8(lower - 'a' + 10)
		default:
			values[c] = 255
		}
	}
	return values
}()

// isSpace is true of spaces, tabs and carriage returns.
func isSpace(c byte) bool { return c == ' ' || c == '\t' || c == '\r' }

func skipSpaces(text []byte, at int) int {
	for at < len(text) && isSpace(text[at]) {
		at++
	}
	return at
}

// field returns the next field, which is empty at the end of the line.
func (s *scanner) field() []byte {
	start := skipSpaces(s.text, s.at)
	s.at = start
	for s.at < len(s.text) && !isSpace(s.text[s.at]) {
		s.at++
	}
	return s.text[start:s.at]
}

// finish ends a number that has from 1 to most digits, which lie from start to end.
func (s *scanner) finish(start, end, most int) bool {
	if uint(end-start-1) >= uint(most) || end < len(s.text) && !isSpace(s.text[end]) {
		s.failed, s.at = true, len(s.text)
		return false
	}
	s.at = end
	return true
}

// hex reads a hexadecimal number, with or without 0x.
func (s *scanner) hex() uint64 {
	text := s.text
	at := skipSpaces(text, s.at)
	if at+1 < len(text) && text[at+1]|0x20 == 'x' && text[at] == '0' {
		at += 2
	}
	value, n := hexDigits(text[at:])
	if !s.finish(at, at+n, 16) {
		return 0
	}
	return value
}

// decimal reads a signed decimal number. One that needs all 64 bits wraps round.
func (s *scanner) decimal() (value int64) {
	text := s.text
	at := skipSpaces(text, s.at)
	negative := at < len(text) && text[at] == '-'
	if negative {
		at++
	}
	start := at
	for ; at < len(text); at++ {
		digit := text[at] - '0'
		if digit > 9 {
			break
		}
		value = value*10 + int64(digit)
	}
	if !s.finish(start, at, 20) {
		return 0
	}
	if negative {
		return -value
	}
	return value
}

// accept skips text if the line goes on with it, up to the end of a field.
func (s *scanner) accept(text string) bool {
	end := s.at + len(text)
	if end > len(s.text) || string(s.text[s.at:end]) != text || end < len(s.text) && !isSpace(s.text[end]) {
		return false
	}
	s.at = end
	return true
}
