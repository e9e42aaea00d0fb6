// Package socket is the _socket module, for the Unix, IPv4, IPv6 and netlink families.
//
// No call blocks in the kernel, where Go would restart it after a signal. Each
// is made without waiting, and the thread then waits for the socket and its Waker.
package socket
