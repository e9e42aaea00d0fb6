// Package ssl is the _ssl module, on crypto/tls. It uses the types of package net, but never its sockets or its resolver.
package ssl
