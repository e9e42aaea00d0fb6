//go:build !linux

package errno

import (
	"syscall"

	"github.com/krait/krait/internal/modules/oscall"
)

var particular = [...]oscall.Constant{{Name: "EWOULDBLOCK", Value: int(syscall.EAGAIN)}}
