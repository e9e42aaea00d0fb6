// Package faulthandler is the faulthandler module.
//
// A fault in Krait's own code is a Go panic, which already gives a traceback. So this
// module serves signals that are sent to the process, and programs that hang.
package faulthandler
