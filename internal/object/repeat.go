package object

// repeatPiece is how much one step of a repetition copies: a millisecond or two of touching new memory.
const repeatPiece = 1 << 18

// Repeat fills what is left of total elements with copies of the first period, and polls between pieces.
// The function copies the first n elements to the position at.
func (t *Thread) Repeat(period, total int, copyTo func(at, n int)) error {
	piece := max(period, repeatPiece/max(period, 1)*period)
	for done := period; done < total; {
		n := min(done, piece, total-done)
		copyTo(done, n)
		if done += n; n == piece {
			if err := t.Poll(); err != nil {
				return err
			}
		}
	}
	return nil
}

// RepeatText fills data with copies of unit.
func (t *Thread) RepeatText(data []byte, unit string) error {
	return t.Repeat(copy(data, unit), len(data), func(at, n int) { copy(data[at:], data[:n]) })
}
