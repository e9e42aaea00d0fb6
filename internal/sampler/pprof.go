package sampler

import (
	"compress/gzip"
	"encoding/binary"
	"io"
	"strings"
	"time"
)

// A message is a protocol buffer. pprof's own package would cost every run the start-up of its parsers.
type message []byte

func (m message) number(field, n int) message {
	return binary.AppendUvarint(append(m, byte(field<<3)), uint64(n))
}

func (m message) bytes(field int, content []byte) message {
	return append(binary.AppendUvarint(append(m, byte(field<<3|2)), uint64(len(content))), content...)
}

// numbers makes a message whose fields, from 1 on, are all numbers.
func numbers(fields ...int) (m message) {
	for i, n := range fields {
		m = m.number(i+1, n)
	}
	return m
}

// The fields of a Profile in pprof's profile.proto, and of the messages inside it.
const (
	profileSampleType = 1
	profileSample     = 2
	profileMapping    = 3
	profileLocation   = 4
	profileFunction   = 5
	profileString     = 6
	profileTime       = 9
	profileDuration   = 10
	profilePeriodType = 11
	profilePeriod     = 12

	sampleLocations     = 1
	sampleValue         = 2
	mappingHasFunctions = 7
	locationLine        = 4
)

// Finish stops sampling and writes the profile.
func (s *Sampler) Finish(w io.Writer) error {
	close(s.stop)
	s.lock.Lock()
	defer s.lock.Unlock()
	var texts numbering[string]
	var functions numbering[function]
	texts.of("")
	wallTime := numbers(texts.of("wall"), texts.of("nanoseconds"))
	profile := message{}.
		bytes(profileSampleType, numbers(texts.of("samples"), texts.of("count"))).bytes(profileSampleType, wallTime).
		bytes(profilePeriodType, wallTime).number(profilePeriod, int(period)).
		number(profileTime, int(s.began.UnixNano())).number(profileDuration, int(time.Since(s.began))).
		bytes(profileMapping, numbers(1).number(mappingHasFunctions, 1)) // so that pprof looks for no executable
	for i, stack := range s.stacks.items {
		sample := message{}.bytes(sampleLocations, []byte(stack))
		profile = profile.bytes(profileSample, sample.number(sampleValue, s.weights[i].samples).number(sampleValue, int(s.weights[i].time)))
	}
	for i, place := range s.locations.items {
		profile = profile.bytes(profileLocation, numbers(1+i, 1).bytes(locationLine, numbers(1+functions.of(place.function), place.line)))
	}
	for i, f := range functions.items {
		// With no system name, pprof does not take <module> for a C++ template and cut it out.
		profile = profile.bytes(profileFunction, numbers(1+i, texts.of(f.name), 0, texts.of(f.file), f.firstLine))
	}
	for _, text := range texts.items {
		profile = profile.bytes(profileString, []byte(strings.ToValidUTF8(text, "?")))
	}
	compressor := gzip.NewWriter(w)
	if _, err := compressor.Write(profile); err != nil {
		return err
	}
	return compressor.Close()
}
