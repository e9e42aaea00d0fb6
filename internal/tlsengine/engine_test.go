package tlsengine

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"errors"
	"fmt"
	"io"
	"testing"
	"time"
)

func selfSigned(t *testing.T, template x509.Certificate) tls.Certificate {
	public, private, _ := ed25519.GenerateKey(rand.Reader)
	der, err := x509.CreateCertificate(rand.Reader, &template, &template, public, private)
	if err != nil {
		t.Fatal(err)
	}
	leaf, _ := x509.ParseCertificate(der)
	return tls.Certificate{Certificate: [][]byte{der}, PrivateKey: private, Leaf: leaf}
}

func TestConversationOneByteAtATime(t *testing.T) {
	client, server := NewClient(&tls.Config{InsecureSkipVerify: true}), NewServer(&tls.Config{})
	server.Configure(&tls.Config{Certificates: []tls.Certificate{selfSigned(t, x509.Certificate{})}}, nil)
	var drive func(e, peer *Engine, operation func() error) error
	drive = func(e, peer *Engine, operation func() error) error {
		for {
			switch err := operation(); {
			case err == ErrNeedConfig:
			case err != ErrNeedInput:
				return err
			case len(peer.Output) > 0:
				e.Feed(peer.Output[:1])
				peer.Output = peer.Output[1:]
			case len(e.Output) == 0:
				return err
			default:
				_ = drive(peer, e, peer.Handshake)
			}
		}
	}
	if err := drive(client, server, client.Handshake); err != nil {
		t.Fatal(err)
	}
	if err := errors.Join(client.Write([]byte("hello")), client.CloseWrite(), drive(server, client, server.Fill)); err != nil {
		t.Fatal(err)
	}
	if got := string(server.Take(2)) + "|" + string(server.Take(9)); got != "he|llo" {
		t.Errorf("read %q", got)
	}
	if err := drive(server, client, server.Fill); err != io.EOF {
		t.Errorf("at the end: %v", err)
	}
}

func TestVerify(t *testing.T) {
	later := time.Now().Add(time.Hour)
	listed := selfSigned(t, x509.Certificate{NotAfter: later, DNSNames: []string{"*.a.test"}, Subject: pkix.Name{CommonName: "b.test"}}).Leaf
	common := selfSigned(t, x509.Certificate{NotAfter: later, Subject: pkix.Name{CommonName: "c.test"}}).Leaf
	expired := selfSigned(t, x509.Certificate{DNSNames: []string{"d.test"}}).Leaf
	stranger := selfSigned(t, x509.Certificate{NotAfter: later, DNSNames: []string{"e.test"}}).Leaf
	roots := x509.NewCertPool()
	for _, c := range []*x509.Certificate{listed, common, expired} {
		roots.AddCert(c)
	}
	for _, c := range []struct {
		leaf *x509.Certificate
		host string
		code int
	}{
		{listed, "x.a.test", 0}, {listed, "a.test", 62}, {listed, "b.test", 62}, {listed, "127.0.0.1", 64},
		{common, "c.test", 0}, {expired, "d.test", 10}, {stranger, "e.test", 18},
	} {
		_, err := Verifier{Roots: roots, Host: c.host, UseCommonName: true}.Verify([]*x509.Certificate{c.leaf})
		if failure, _ := err.(*VerifyError); (err == nil) != (c.code == 0) || err != nil && failure.Code != c.code {
			t.Errorf("%s: %v, want code %d", c.host, err, c.code)
		}
	}
}

func TestSelectCiphers(t *testing.T) {
	var names []string
	for _, c := range SelectCiphers("!ECDSA:ECDH+AES128:-SHA1:AES256-SHA:@STRENGTH:NONSENSE") {
		names = append(names, c.Name)
	}
	if got := fmt.Sprint(names); got != "[ECDHE-RSA-AES128-GCM-SHA256 AES256-SHA]" {
		t.Errorf("selected %s", got)
	}
}
