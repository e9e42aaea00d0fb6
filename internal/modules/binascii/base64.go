package binascii

import (
	"bytes"
	"encoding/base64"

	"github.com/krait/krait/internal/object"
)

// toBase64 returns the data in base 64, as one line.
//
//py:function binascii.b2a_base64(data, /, *, newline=True)
func toBase64(t *object.Thread, data []byte, newline bool) (*object.Bytes, error) {
	size := base64.StdEncoding.EncodedLen(len(data))
	if newline {
		size++
	}
	if err := t.Reserve(size); err != nil {
		return nil, err
	}
	result, line := t.AllocBytes(size)
	if base64.StdEncoding.Encode(line, data); newline {
		line[size-1] = '\n'
	}
	return result, nil
}

func isBase64Digit(c byte) bool { return c|0x20-'a' < 26 || c-'0' < 10 || c == '+' || c == '/' }

// fromBase64 decodes base 64. Unless strict_mode is true, it skips characters that do not belong.
//
//py:function binascii.a2b_base64(data, /, *, strict_mode=False)
func fromBase64(text encoded, strict bool) ([]byte, error) {
	if data, err := base64.StdEncoding.AppendDecode(nil, text); err == nil && (!strict || !bytes.ContainsAny(text, "\r\n")) {
		return data, nil
	}
	digits, pads := make([]byte, 0, len(text)), 0
	for i, c := range text {
		var problem string
		switch place := len(digits) % 4; {
		case c == '=' && i == 0:
			problem = "Leading padding not allowed"
		case c == '=' && place == 1 && strict:
			return nil, strayDigit(len(digits))
		case c == '=':
			if pads++; place == 0 || place+pads > 4 {
				problem = "Excess padding not allowed"
			}
		case !isBase64Digit(c):
			problem = "Only base64 data is allowed"
		default:
			if place+pads == 4 {
				problem = "Excess data after padding"
			} else if pads > 0 {
				problem = "Discontinuous padding not allowed"
			}
			digits, pads = append(digits, c), 0
		}
		if strict && problem != "" {
			return nil, errorType.Errorf("%s", problem)
		}
	}
	switch place := len(digits) % 4; {
	case place == 1:
		return nil, strayDigit(len(digits))
	case place > 0 && place+pads < 4:
		return nil, errorType.Errorf("Incorrect padding")
	}
	return base64.RawStdEncoding.AppendDecode(nil, digits)
}

func strayDigit(count int) error {
	return errorType.Errorf("Invalid base64-encoded string: number of data characters (%d) cannot be 1 more than a multiple of 4", count)
}

const uuLineBytes = 45

// toUU returns one line of uuencoding, for at most 45 bytes. If backtick is true, zeros are written as ` instead of a space.
//
//py:function binascii.b2a_uu(data, /, *, backtick=False)
func toUU(data []byte, backtick bool) ([]byte, error) {
	if len(data) > uuLineBytes {
		return nil, errorType.Errorf("At most %d bytes at once", uuLineBytes)
	}
	line := []byte{byte(len(data))}
	for ; len(data) > 0; data = data[min(3, len(data)):] {
		var group [3]byte
		copy(group[:], data)
		line = append(line, group[0]>>2, group[0]<<4|group[1]>>4, group[1]<<2|group[2]>>6, group[2])
	}
	for i := range line {
		if line[i] = ' ' + line[i]&63; backtick && line[i] == ' ' {
			line[i] = '`'
		}
	}
	return append(line, '\n'), nil
}

// fromUU decodes one line of uuencoding.
//
//py:function binascii.a2b_uu(data, /)
func fromUU(line encoded) ([]byte, error) {
	if len(line) == 0 {
		return nil, errorType.Errorf("Missing length byte")
	}
	size, rest := int((line[0]-' ')&63), line[1:]
	data := make([]byte, 0, size)
	for bits, count := uint(0), 0; len(data) < size; {
		c := byte(' ') // mail may have stripped trailing spaces
		if len(rest) > 0 {
			if rest[0] != '\n' && rest[0] != '\r' {
				c = rest[0]
			}
			rest = rest[1:]
		}
		if c < ' ' || c > '`' {
			return nil, errorType.Errorf("Illegal char")
		}
		if bits, count = bits<<6|uint((c-' ')&63), count+6; count >= 8 {
			count -= 8
			data = append(data, byte(bits>>count))
		}
	}
	if len(bytes.Trim(rest, " `\r\n")) > 0 {
		return nil, errorType.Errorf("Trailing garbage")
	}
	return data, nil
}
