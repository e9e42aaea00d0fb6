// Package uuid is the module _uuid, which makes time-based UUIDs (RFC 9562, version 1).
package uuid

import (
	"encoding/binary"
	"sync"
	"time"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/object"
)

// Makes time-based UUIDs for the uuid module.
//
//py:module _uuid
func setup(t *object.Thread, m *object.Module) error {
	m.SetInt(t, "has_uuid_generate_time_safe", 1)
	m.SetInt(t, "has_stable_extractable_node", 0) // the node is random, and tells nothing of the machine
	return nil
}

// clock keeps an interpreter's UUIDs distinct when several are made within one tick.
type clock struct {
	sync.Mutex
	lastTick uint64
	origin   [8]byte // the clock sequence and the node
}

var clocks = object.NewState[clock]()

// generate returns the bytes of a new UUID, and -1: nothing coordinates it with other processes.
//
//py:function _uuid.generate_time_safe()
func generate(t *object.Thread) (*object.Tuple, error) {
	const (
		ticksBefore1970 = 122_192_928_000_000_000 // of 100 ns, from the start of the Gregorian calendar
		version         = 0x1000
		variant         = 0x80
		multicast       = 1 // marks a node that is no hardware address
	)
	c := clocks.Of(t)
	c.Lock()
	defer c.Unlock()
	if c.lastTick == 0 {
		if err := host.Random(c.origin[:]); err != nil {
			return nil, err
		}
		c.origin[0], c.origin[2] = c.origin[0]&0x3f|variant, c.origin[2]|multicast
	}
	c.lastTick = max(c.lastTick+1, uint64(time.Now().UnixNano()/100+ticksBefore1970))
	id := binary.BigEndian.AppendUint32(nil, uint32(c.lastTick))
	id = binary.BigEndian.AppendUint16(id, uint16(c.lastTick>>32))
	id = binary.BigEndian.AppendUint16(id, uint16(c.lastTick>>48)|version)
	return object.NewPair(object.NewBytes(append(id, c.origin[:]...)).Value(), object.Int(-1)), nil
}
