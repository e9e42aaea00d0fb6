package text

import (
	"encoding/binary"
	"math/bits"
)

const hexDigits = "0123456789abcdef"

// AppendDecimal is strconv.AppendInt for base ten. Like AppendDigits, it may write past the end of its result.
func AppendDecimal(buf []byte, n int) []byte {
	if n < 0 {
		buf, n = append(buf, '-'), -n
	}
	return AppendDigits(buf, uint64(n), 1)
}

// AppendDigits appends n in decimal, with leading zeros up to a width. It stores eight digits at a time, so
// it may use, or need, seven more bytes of room than the result takes.
func AppendDigits(buf []byte, n uint64, width int) []byte {
	if n < 10 && width <= 1 {
		return append(buf, '0'+byte(n))
	} else if n < 100 && width <= 2 {
		return append(buf, '0'+byte(n/10), '0'+byte(n%10))
	} else if n >= 1e8 || width > 8 {
		buf, n, width = AppendDigits(buf, n/1e8, width-8), n%1e8, 8
	}
	// Each step divides all the lanes of the word at once, by multiplying.
	w := n/1e4 | n%1e4<<32
	hundreds := w * 10486 >> 20 & 0x0000007F0000007F
	w = hundreds | (w-100*hundreds)<<16
	tens := w * 103 >> 10 & 0x000F000F000F000F
	w = tens | (w-10*tens)<<8
	unwanted := min(bits.TrailingZeros64(w|1<<56)/8, 8-width)
	buf = binary.LittleEndian.AppendUint64(buf, (w+'0'*lowBits)>>(8*unwanted&63))
	return buf[:len(buf)-unwanted]
}

// PutHex fills dst with two hexadecimal digits for each byte. Unlike encoding/hex, it looks both up at once.
func PutHex(dst []byte, data string) {
	for i, b := range []byte(data) {
		*(*[2]byte)(dst[2*i : 2*i+2]) = hexPairs[b]
	}
}

var hexPairs = func() (pairs [256][2]byte) {
	for b := range pairs {
		pairs[b] = [2]byte{hexDigits[b>>4], hexDigits[b&0xF]}
	}
	return pairs
}()

// PutUnhexed fills dst with the bytes that pairs of hexadecimal digits denote, up to the first pair that is
// something else. It returns their number.
func PutUnhexed(dst []byte, digits string) (n int) {
	dst = dst[:min(len(dst), len(digits)/2)]
	for ; n+4 <= len(dst); n += 4 {
		w := word(digits, 2*n)
		letters := bytesWithin(w|caseBit*lowBits, 'a', 'f')
		if letters|bytesWithin(w, '0', '9') != highBits {
			break
		}
		w = w&(0xF*lowBits) + letters>>7*9
		w = (w<<4 | w>>8) & 0x00FF00FF00FF00FF
		w = (w | w>>8) & 0x0000FFFF0000FFFF
		binary.LittleEndian.PutUint32(dst[n:n+4], uint32(w|w>>16))
	}
	for ; n < len(dst); n++ {
		value := HexValue(digits[2*n])<<4 | HexValue(digits[2*n+1])
		if value < 0 {
			break
		}
		dst[n] = byte(value)
	}
	return n
}

// AppendHex appends r as the given number of lower-case hexadecimal digits.
func AppendHex(buf []byte, r rune, digits int) []byte {
	for shift := 4 * (digits - 1); shift >= 0; shift -= 4 {
		buf = append(buf, hexDigits[r>>shift&0xF])
	}
	return buf
}

// HexValue returns the value of a hexadecimal digit, or -1.
func HexValue(c byte) int { return int(hexValues[c]) - 1 }

// hexValues holds one more than each digit's value.
var hexValues = [256]uint8{
	'0': 1, 2, 3, 4, 5, 6, 7, 8, 9, 10,
	'A': 11, 12, 13, 14, 15, 16,
	'a': 11, 12, 13, 14, 15, 16,
}
