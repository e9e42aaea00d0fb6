package faulthandler

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/text"
)

const (
	mostFrames  = 100
	longestName = 500
	// patience is how long a thread has to describe itself.
	patience = 200 * time.Millisecond
)

func shorten(name *object.Str) string {
	if name.Len() > longestName {
		return text.EscapeNonASCII(name.Slice(0, longestName).Text()) + "..."
	}
	return text.EscapeNonASCII(name.Text())
}

// ownStack describes the calling thread's frames, innermost first.
func ownStack(t *object.Thread) string {
	var lines []string
	for f := t.CurrentFrame(); f != nil; f = f.Back {
		if len(lines) == mostFrames {
			lines = append(lines, "  ...\n")
			break
		}
		lines = append(lines, fmt.Sprintf("  File \"%s\", line %d in %s\n", shorten(f.Code().Filename), f.Line(), shorten(f.Code().Name)))
	}
	if lines == nil {
		return "  <no Python frame>\n"
	}
	return strings.Join(lines, "")
}

// stacks describes one thread or all of them. Only a thread can read its own frames safely,
// so each is asked to, and the caller must be detached or no Python thread at all.
// Known is the stack of current if the caller has it already.
func stacks(in *object.Interpreter, current *object.Thread, known string, all bool) string {
	threads := []*object.Thread{current}
	if all {
		threads = in.Threads()
		slices.Reverse(threads)
	}
	answers := make([]chan string, len(threads))
	for i, thread := range threads {
		answers[i] = make(chan string, 1)
		if thread == current && known != "" {
			answers[i] <- known
			continue
		}
		thread.Schedule(func(t *object.Thread) error {
			answers[i] <- ownStack(t)
			return nil
		})
	}
	sections := make([]string, len(threads))
	for i, thread := range threads {
		title, stack := fmt.Sprintf("Thread 0x%016x", thread.Ident), "  <the thread does not answer>\n"
		if !all {
			title = "Stack"
		} else if thread == current {
			title = "Current t" + title[1:]
		}
		select {
		case stack = <-answers[i]:
		case <-time.After(patience):
		}
		sections[i] = title + " (most recent call first):\n" + stack
	}
	return strings.Join(sections, "\n")
}
