// Package syslog sends messages to the system's log, as datagrams or a stream on its Unix socket.
//
// Each message makes its own connection, so the module holds no descriptor and outlives a restart of the daemon.
package syslog
