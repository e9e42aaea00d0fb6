package ssl

import (
	"cmp"

	"golang.org/x/sys/unix"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/modules/oscall"
	"github.com/krait/krait/internal/object"
)

// A keyLog is a file for the secrets of handshakes, with which a tool such as Wireshark can read the traffic.
type keyLog struct {
	name object.Value // as it was given
	path string
}

//py:getter _SSLContext.keylog_filename
func (c *context) keyLogName() object.Value {
	if c.keyLog == nil {
		return object.None
	}
	return c.keyLog.name
}

//py:setter _SSLContext.keylog_filename deletable
func (c *context) setKeyLog(t *object.Thread, name object.Value) error {
	if name.IsNull() {
		return object.AttributeError.Errorf("attribute 'keylog_filename' of '_ssl._SSLContext' objects cannot be deleted")
	} else if c.keyLog = nil; name.IsNone() {
		return nil
	}
	path, err := oscall.Encode(t, name)
	if err != nil {
		return err
	}
	log := &keyLog{name, path}
	if err = log.write(t.Interp.Host, nil); err != nil {
		return t.OSError(err, name, object.Null)
	}
	c.keyLog = log
	return nil
}

func (log *keyLog) write(h *host.Host, lines []byte) error {
	fd, err := h.Open(host.WorkingDirectory, log.path, unix.O_WRONLY|unix.O_CREAT|unix.O_APPEND|unix.O_CLOEXEC, 0o600)
	if err != nil {
		return err
	}
	if file, err := h.DescribeFile(fd); err == nil && file.Size == 0 {
		lines = append([]byte("# TLS secrets, in the NSS key log format\n"), lines...)
	}
	_, err = h.Write(nil, fd, lines)
	return cmp.Or(err, h.Close(fd))
}

func (c *connection) logSecrets(t *object.Thread) {
	if secrets, log := &c.findings.secrets, c.context.keyLog; secrets.Len() > 0 && log != nil {
		_ = log.write(t.Interp.Host, secrets.Next(secrets.Len())) // an aid to debugging does not break the connection
	}
}
