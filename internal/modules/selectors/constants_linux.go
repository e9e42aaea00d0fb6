package selectors

import (
	"golang.org/x/sys/unix"

	"github.com/krait/krait/internal/modules/oscall"
)

var constants = [...]oscall.Constant{
	{Name: "EPOLLERR", Value: unix.EPOLLERR},
	{Name: "EPOLLET", Value: unix.EPOLLET},
	{Name: "EPOLLHUP", Value: unix.EPOLLHUP},
	{Name: "EPOLLIN", Value: unix.EPOLLIN},
	{Name: "EPOLLMSG", Value: unix.EPOLLMSG},
	{Name: "EPOLLONESHOT", Value: unix.EPOLLONESHOT},
	{Name: "EPOLLOUT", Value: unix.EPOLLOUT},
	{Name: "EPOLLPRI", Value: unix.EPOLLPRI},
	{Name: "EPOLLRDBAND", Value: unix.EPOLLRDBAND},
	{Name: "EPOLLRDHUP", Value: unix.EPOLLRDHUP},
	{Name: "EPOLLRDNORM", Value: unix.EPOLLRDNORM},
	{Name: "EPOLLWAKEUP", Value: unix.EPOLLWAKEUP},
	{Name: "EPOLLWRBAND", Value: unix.EPOLLWRBAND},
	{Name: "EPOLLWRNORM", Value: unix.EPOLLWRNORM},
	{Name: "EPOLL_CLOEXEC", Value: unix.EPOLL_CLOEXEC},
	{Name: "PIPE_BUF", Value: 4096},
	{Name: "POLLERR", Value: unix.POLLERR},
	{Name: "POLLHUP", Value: unix.POLLHUP},
	{Name: "POLLIN", Value: unix.POLLIN},
	{Name: "POLLMSG", Value: 1024},
	{Name: "POLLNVAL", Value: unix.POLLNVAL},
	{Name: "POLLOUT", Value: unix.POLLOUT},
	{Name: "POLLPRI", Value: unix.POLLPRI},
	{Name: "POLLRDBAND", Value: 128},
	{Name: "POLLRDHUP", Value: unix.POLLRDHUP},
	{Name: "POLLRDNORM", Value: 64},
	{Name: "POLLWRBAND", Value: 512},
	{Name: "POLLWRNORM", Value: 256},
}
