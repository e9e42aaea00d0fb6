package resource

import (
	"golang.org/x/sys/unix"

	"github.com/krait/krait/internal/modules/oscall"
)

var constants = [...]oscall.Constant{
	{Name: "RLIMIT_AS", Value: unix.RLIMIT_AS},
	{Name: "RLIMIT_CORE", Value: unix.RLIMIT_CORE},
	{Name: "RLIMIT_CPU", Value: unix.RLIMIT_CPU},
	{Name: "RLIMIT_DATA", Value: unix.RLIMIT_DATA},
	{Name: "RLIMIT_FSIZE", Value: unix.RLIMIT_FSIZE},
	{Name: "RLIMIT_MEMLOCK", Value: unix.RLIMIT_MEMLOCK},
	{Name: "RLIMIT_MSGQUEUE", Value: unix.RLIMIT_MSGQUEUE},
	{Name: "RLIMIT_NICE", Value: unix.RLIMIT_NICE},
	{Name: "RLIMIT_NOFILE", Value: unix.RLIMIT_NOFILE},
	{Name: "RLIMIT_NPROC", Value: unix.RLIMIT_NPROC},
	{Name: "RLIMIT_OFILE", Value: 7},
	{Name: "RLIMIT_RSS", Value: unix.RLIMIT_RSS},
	{Name: "RLIMIT_RTPRIO", Value: unix.RLIMIT_RTPRIO},
	{Name: "RLIMIT_RTTIME", Value: unix.RLIMIT_RTTIME},
	{Name: "RLIMIT_SIGPENDING", Value: unix.RLIMIT_SIGPENDING},
	{Name: "RLIMIT_STACK", Value: unix.RLIMIT_STACK},
	{Name: "RUSAGE_CHILDREN", Value: unix.RUSAGE_CHILDREN},
	{Name: "RUSAGE_SELF", Value: unix.RUSAGE_SELF},
	{Name: "RUSAGE_THREAD", Value: unix.RUSAGE_THREAD},
}
