package tlsengine

import (
	"crypto"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"crypto/x509/pkix"
	"errors"
	"math/big"
	"testing"
	"time"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

type authority struct {
	certificate *x509.Certificate
	key         ed25519.PrivateKey
}

func newAuthority(usage x509.KeyUsage) authority {
	_, key, _ := ed25519.GenerateKey(rand.Reader)
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: "root"}, NotAfter: time.Now().Add(time.Hour), IsCA: true, BasicConstraintsValid: true, KeyUsage: usage,
	}
	return authority{must(x509.ParseCertificate(must(x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)))), key}
}

func (a authority) issue(serial int64, key crypto.PublicKey) *x509.Certificate {
	template := &x509.Certificate{SerialNumber: big.NewInt(serial), NotAfter: a.certificate.NotAfter}
	return must(x509.ParseCertificate(must(x509.CreateCertificate(rand.Reader, template, a.certificate, key, a.key))))
}

// revoke makes a list that was published some hours ago and lasts for a day.
func (a authority) revoke(serial int64, age time.Duration) *x509.RevocationList {
	published := time.Now().Add(-age * time.Hour)
	return must(x509.ParseRevocationList(must(x509.CreateRevocationList(rand.Reader, &x509.RevocationList{
		Number: big.NewInt(1), ThisUpdate: published, NextUpdate: published.Add(24 * time.Hour),
		RevokedCertificateEntries: []x509.RevocationListEntry{{SerialNumber: big.NewInt(serial), RevocationTime: published}},
	}, a.certificate, a.key))))
}

func TestChains(t *testing.T) {
	const signs = x509.KeyUsageCertSign | x509.KeyUsageCRLSign
	root, impostor, lax := newAuthority(signs), newAuthority(signs), newAuthority(0)
	roots := x509.NewCertPool()
	roots.AddCert(root.certificate)
	roots.AddCert(lax.certificate)
	leaf, weak := root.issue(7, root.key.Public()), root.issue(7, must(rsa.GenerateKey(rand.Reader, 1024)).Public())
	byLists := func(lists ...*x509.RevocationList) Verifier { return Verifier{Revocation: CheckLeaf, Revoked: lists} }
	for name, c := range map[string]struct {
		Verifier
		leaf *x509.Certificate
		code int
	}{
		"lists are ignored unless asked for": {Verifier{Revoked: byLists(root.revoke(7, 1)).Revoked}, leaf, 0},
		"another is revoked":                 {byLists(root.revoke(8, 1)), leaf, 0},
		"revoked":                            {byLists(root.revoke(7, 1)), leaf, 23},
		"the newest list counts":             {byLists(root.revoke(8, 3), root.revoke(7, 1), root.revoke(8, 2)), leaf, 23},
		"no list":                            {byLists(), leaf, 3},
		"forged list":                        {byLists(impostor.revoke(8, 1)), leaf, 3},
		"expired list":                       {byLists(root.revoke(8, 25)), leaf, 12},
		"weak key":                           {Verifier{}, weak, 66},
		"weak key allowed":                   {Verifier{AllowWeakKeys: true}, weak, 0},
		"strict":                             {Verifier{Strict: true}, leaf, 0},
		"no key usage":                       {Verifier{}, lax.issue(1, root.key.Public()), 0},
		"no key usage, strict":               {Verifier{Strict: true}, lax.issue(1, root.key.Public()), 92},
	} {
		c.Roots = roots
		_, err := c.Verify([]*x509.Certificate{c.leaf})
		if rejected, _ := errors.AsType[*VerifyError](err); (err == nil) != (c.code == 0) || err != nil && rejected.Code != c.code {
			t.Errorf("%s: got %v, want code %d", name, err, c.code)
		}
	}
}
