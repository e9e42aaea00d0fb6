// Package signal is the _signal module.
//
// The host's router notes each signal that is caught and pokes the main thread,
// which runs the Python handlers at its next poll.
package signal
