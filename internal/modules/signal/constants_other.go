//go:build !linux

package signal

import (
	"syscall"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/modules/oscall"
	"github.com/krait/krait/internal/object"
)

var constants = [...]oscall.Constant{
	{Name: "NSIG", Value: host.SignalLimit},
	{Name: "SIGINT", Value: int(syscall.SIGINT)},
	{Name: "SIGTERM", Value: int(syscall.SIGTERM)},
	{Name: "SIG_DFL", Value: int(host.Default)},
	{Name: "SIG_IGN", Value: int(host.Ignore)},
}

func addSystemTypes(*object.Thread, *object.Module) {}
