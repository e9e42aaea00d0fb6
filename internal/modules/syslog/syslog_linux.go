package syslog

import (
	"cmp"
	"path"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/modules/oscall"
	"github.com/krait/krait/internal/object"
)

const (
	priorityInfo, priorityBits = 6, 7
	facilityUser, facilityBits = 1 << 3, 0x3f8
	optionPID, optionStderr    = 0x01, 0x20

	daemonSocket = "/dev/log"
)

// settings are those of openlog and setlogmask.
type settings struct {
	object.Lock
	isOpen                    bool
	ident                     string
	options, facility, hidden int // hidden is the complement of the mask
}

var state = object.NewState[settings]()

// The system's log.
//
//py:module syslog
func setup(t *object.Thread, m *object.Module) error {
	for priority, name := range strings.Fields("EMERG ALERT CRIT ERR WARNING NOTICE INFO DEBUG") {
		m.SetInt(t, "LOG_"+name, priority)
	}
	for bit, name := range strings.Fields("PID CONS ODELAY NDELAY NOWAIT PERROR") {
		m.SetInt(t, "LOG_"+name, 1<<bit)
	}
	for facility, name := range strings.Fields("KERN USER MAIL DAEMON AUTH SYSLOG LPR NEWS UUCP CRON AUTHPRIV FTP") {
		m.SetInt(t, "LOG_"+name, facility<<3)
	}
	for local := range 8 {
		m.SetInt(t, "LOG_LOCAL"+strconv.Itoa(local), (16+local)<<3)
	}
	return nil
}

// openLog sets the name, the options and the usual facility of later messages. The name defaults to the script's.
//
//py:function syslog.openlog(ident=?, logoption=0, facility=8)
func openLog(t *object.Thread, ident *object.Str, options, facility int) error {
	if ident == nil {
		ident = scriptName(t)
	} else if err := checkText(ident.Text()); err != nil {
		return err
	}
	if err := t.Audit("syslog.openlog", ident.Value(), object.Int(options), object.Int(facility)); err != nil {
		return err
	}
	s := state.Of(t)
	t.Lock(&s.Lock)
	defer t.Unlock()
	s.isOpen, s.ident, s.options, s.facility = true, ident.Text(), options, facility&facilityBits
	return nil
}

func scriptName(t *object.Thread) *object.Str {
	if argv, ok := t.Interp.Sys.GetText("argv").OrNone().AsList(); ok {
		if args := argv.ToTuple(); args.Len() > 0 {
			if script, ok := args.At(0).AsStr(); ok && script.Text() != "" {
				return object.NewStr(path.Base(script.Text()))
			}
		}
	}
	return object.Intern("krait")
}

func checkText(text string) error {
	if strings.IndexByte(text, 0) >= 0 {
		return object.ValueError.Errorf("embedded null character")
	}
	return nil
}

// closeLog undoes openlog.
//
//py:function syslog.closelog()
func closeLog(t *object.Thread) error {
	if err := t.Audit("syslog.closelog"); err != nil {
		return err
	}
	s := state.Of(t)
	t.Lock(&s.Lock)
	defer t.Unlock()
	s.isOpen = false
	return nil
}

// setMask chooses the priorities that are logged, unless the mask is zero. It returns the previous mask.
//
//py:function syslog.setlogmask(maskpri, /)
func setMask(t *object.Thread, mask int) (previous int, err error) {
	const all = 0xff
	if err := t.Audit("syslog.setlogmask", object.Int(mask)); err != nil {
		return 0, err
	}
	s := state.Of(t)
	t.Lock(&s.Lock)
	defer t.Unlock()
	if previous = s.hidden ^ all; mask != 0 {
		s.hidden = mask ^ all
	}
	return previous, nil
}

// maskOf returns the mask of one priority.
//
//py:function syslog.LOG_MASK(pri, /)
func maskOf(priority int) int { return 1 << uint(priority) }

// maskUpTo returns the mask of a priority and all that are more urgent.
//
//py:function syslog.LOG_UPTO(pri, /)
func maskUpTo(priority int) int { return maskOf(priority+1) - 1 }

// send logs a message: syslog(message) or syslog(priority, message). It is lost if no daemon listens.
//
//py:function syslog.syslog(*args)
func send(t *object.Thread, args []object.Value) (err error) {
	priority := int32(priorityInfo)
	if len(args) == 2 {
		if priority, err = t.ToInt32(args[0]); err != nil {
			return err
		}
	} else if len(args) != 1 {
		return object.TypeError.Errorf("syslog.syslog requires 1 to 2 arguments")
	}
	last := args[len(args)-1]
	message, ok := last.AsStr()
	if !ok {
		return object.TypeError.Errorf("syslog() argument %d must be str, not %s", len(args), last.TypeName())
	}
	s, h := state.Of(t), t.Interp.Host
	err = cmp.Or(checkText(message.Text()), oscall.Require(t, host.Files|host.Network))
	if err == nil {
		err = t.Audit("syslog.syslog", object.Int(int(priority)), last)
	}
	if err == nil && !s.isOpen {
		err = openLog(t, nil, 0, facilityUser)
	}
	if err != nil {
		return err
	}
	stamp, err := timestamp(t)
	if err != nil {
		return err
	}
	t.Lock(&s.Lock)
	header, body := s.compose(int(priority), message.Text())
	echoes := s.options&optionStderr != 0
	t.Unlock()
	if body == "" {
		return nil
	} else if echoes {
		_, _ = h.Write(nil, 2, []byte(strings.TrimSuffix(body, "\n")+"\n")) // as in C, nothing here is reported
	}
	return oscall.Try(t, func() error { return deliver(h, &t.Waker, daemonSocket, header+stamp+" "+body) })
}

// timestamp is the local time as RFC 3164 has it, in the zone that the time module uses.
func timestamp(t *object.Thread) (string, error) {
	stamp, err := t.CallImported("time", "strftime", object.StrValue("%b %e %H:%M:%S"))
	if text, ok := stamp.OrNone().AsStr(); ok {
		return text.Text(), nil
	}
	return "", err
}

// compose returns what goes before and after the timestamp, or nothing if the mask hides the message.
func (s *settings) compose(priority int, message string) (header, body string) {
	if s.hidden&maskOf(priority&priorityBits) != 0 {
		return "", ""
	}
	if body = s.ident; s.options&optionPID != 0 {
		body += "[" + strconv.Itoa(unix.Getpid()) + "]"
	}
	facility := cmp.Or(priority&facilityBits, s.facility, facilityUser)
	return "<" + strconv.Itoa(facility|priority&priorityBits) + ">", body + ": " + message
}

// deliver fails only if it is woken.
func deliver(h *host.Host, w *host.Waker, socketPath, record string) error {
	err := sendOn(h, w, unix.SOCK_DGRAM, socketPath, record)
	if err == unix.EPROTOTYPE {
		err = sendOn(h, w, unix.SOCK_STREAM, socketPath, record+"\x00")
	}
	if err == host.ErrWoken {
		return err
	}
	return nil
}

func sendOn(h *host.Host, w *host.Waker, kind int, socketPath, record string) error {
	s, err := h.Socket(unix.AF_UNIX, kind, 0)
	if err != nil {
		return err
	}
	defer func() { _ = h.Close(int(s)) }() // it has nothing more to report
	if err := unix.Connect(int(s), &unix.SockaddrUnix{Name: socketPath}); err != nil {
		return err
	}
	_, err = h.Write(w, int(s), []byte(record))
	return err
}
