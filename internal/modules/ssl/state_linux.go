package ssl

import (
	"crypto/tls"
	"slices"
	"strings"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/tlsengine"
)

// This file holds what a connection can tell about its handshake.

// peerCertificate returns the peer's certificate as DER bytes, or as a dict that is empty unless it was verified.
//
//py:method _SSLSocket.getpeercert(der=False, /)
func (c *connection) peerCertificate(t *object.Thread, binary bool) (object.Value, error) {
	switch state := c.state(); {
	case !state.HandshakeComplete:
		return object.Null, object.ValueError.Errorf("handshake not done yet")
	case len(state.PeerCertificates) == 0:
		return object.None, nil
	case binary:
		return object.NewBytes(state.PeerCertificates[0].Raw).Value(), nil
	case c.findings.chain == nil:
		return object.NewDict().Value(), nil
	default:
		return describeCertificate(t, state.PeerCertificates[0]).Value(), nil
	}
}

//py:method _SSLSocket.get_unverified_chain()
func (c *connection) sentChain() *object.List { return certificateList(c.state().PeerCertificates) }

//py:method _SSLSocket.get_verified_chain()
func (c *connection) verifiedChain() *object.List { return certificateList(c.findings.chain) }

func describeCipher(id uint16) *object.Tuple {
	cipher, ok := tlsengine.CipherByID(id)
	if !ok {
		return nil
	}
	return object.NewTuple(object.StrValue(cipher.Name), object.StrValue(cipher.Protocol()), object.Int(cipher.Bits))
}

//py:method _SSLSocket.cipher()
func (c *connection) cipher() *object.Tuple { return describeCipher(c.state().CipherSuite) }

//py:method _SSLSocket.shared_ciphers()
func (c *connection) sharedCiphers() *object.List {
	if !c.server || !c.state().HandshakeComplete {
		return nil
	}
	var shared []object.Value
	for _, cipher := range slices.Concat(tlsengine.ModernCiphers[:], c.context.ciphers) {
		if slices.Contains(c.engine.Hello.CipherSuites, cipher.ID) {
			shared = append(shared, describeCipher(cipher.ID).Value())
		}
	}
	return object.NewList(shared...)
}

//py:method _SSLSocket.version()
func (c *connection) version() object.Value {
	if !c.state().HandshakeComplete {
		return object.None
	}
	return object.StrValue(strings.TrimSuffix(strings.Replace(tls.VersionName(c.state().Version), " ", "v", 1), ".0"))
}

//py:method _SSLSocket.selected_alpn_protocol()
func (c *connection) applicationProtocol() object.Value {
	return textOrNone(c.state().NegotiatedProtocol)
}

// compression returns None, since records are never compressed.
//
//py:method _SSLSocket.compression()
func (c *connection) compression() object.Value { return object.None }

// channelBinding returns the bytes that tie authentication to this connection, or None. TLS 1.3 has none.
//
//py:method _SSLSocket.get_channel_binding(cb_type='tls-unique')
func (c *connection) channelBinding(kind string) (*object.Bytes, error) {
	if kind != "tls-unique" {
		return nil, object.ValueError.Errorf("'%s' channel binding type not implemented", kind)
	} else if c.state().TLSUnique == nil {
		return nil, nil
	}
	return object.CopyBytes(c.state().TLSUnique), nil
}

//py:method _SSLSocket.verify_client_post_handshake()
func (c *connection) verifyLater() error {
	return object.NotImplementedError.Errorf("Post-handshake auth is not supported.")
}
