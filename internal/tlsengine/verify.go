package tlsengine

import (
	"cmp"
	"crypto/x509"
	"errors"
	"net/netip"
	"slices"
	"time"
)

// A VerifyError says why a peer's certificate was rejected, with OpenSSL's number for the reason.
type VerifyError struct {
	Code    int
	Message string
}

func (e *VerifyError) Error() string { return "certificate verify failed: " + e.Message }

// A Verifier checks a peer's certificates.
type Verifier struct {
	Roots         *x509.CertPool // never nil, which would have Go read the system's
	Usage         x509.ExtKeyUsage
	Host          string // "" not to check it
	UseCommonName bool   // in a certificate that lists no host names
	Strict        bool   // the extensions that RFC 5280 requires must be there
	AllowWeakKeys bool
	Revocation    Revocation
	Revoked       []*x509.RevocationList
}

// Verify returns the chain from the first certificate to a root, or a *VerifyError.
func (v Verifier) Verify(sent []*x509.Certificate) ([]*x509.Certificate, error) {
	if len(sent) == 0 {
		return nil, &VerifyError{1, "the peer sent no certificate"}
	}
	leaf, intermediates := sent[0], x509.NewCertPool()
	for _, c := range sent[1:] {
		intermediates.AddCert(c)
	}
	chains, err := leaf.Verify(x509.VerifyOptions{Roots: v.Roots, Intermediates: intermediates, KeyUsages: []x509.ExtKeyUsage{v.Usage}})
	if err != nil {
		return nil, explain(err, leaf)
	}
	for _, chain := range chains {
		if err = cmp.Or(v.checkChain(chain), v.checkHost(chain)); err == nil {
			return chain, nil
		}
	}
	return nil, err
}

func (v Verifier) checkHost(chain []*x509.Certificate) error {
	leaf := chain[0]
	if v.Host == "" {
		return nil
	}
	if _, err := netip.ParseAddr(v.Host); err == nil {
		if leaf.VerifyHostname(v.Host) != nil {
			return &VerifyError{64, "IP address mismatch, certificate is not valid for '" + v.Host + "'."}
		}
		return nil
	}
	// No authority has checked a common name against its constraints.
	constrains := func(c *x509.Certificate) bool { return len(c.PermittedDNSDomains)+len(c.ExcludedDNSDomains) > 0 }
	if v.UseCommonName && len(leaf.DNSNames) == 0 && !slices.ContainsFunc(chain, constrains) {
		leaf = &x509.Certificate{DNSNames: []string{leaf.Subject.CommonName}}
	}
	if leaf.VerifyHostname(v.Host) != nil {
		return &VerifyError{62, "Hostname mismatch, certificate is not valid for '" + v.Host + "'."}
	}
	return nil
}

func explain(err error, leaf *x509.Certificate) *VerifyError {
	invalid, isInvalid := errors.AsType[x509.CertificateInvalidError](err)
	_, isUnknown := errors.AsType[x509.UnknownAuthorityError](err)
	switch {
	case isInvalid && invalid.Reason == x509.Expired && time.Now().Before(invalid.Cert.NotBefore):
		return &VerifyError{9, "certificate is not yet valid"}
	case isInvalid && invalid.Reason == x509.Expired:
		return &VerifyError{10, "certificate has expired"}
	case isInvalid && invalid.Reason == x509.IncompatibleUsage:
		return &VerifyError{26, "unsuitable certificate purpose"}
	case isUnknown && string(leaf.RawIssuer) == string(leaf.RawSubject):
		return &VerifyError{18, "self-signed certificate"}
	case isUnknown:
		return &VerifyError{20, "unable to get local issuer certificate"}
	}
	return &VerifyError{1, err.Error()}
}
