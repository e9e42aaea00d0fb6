package tlsengine

import (
	"bytes"
	"crypto/rsa"
	"crypto/x509"
	"crypto/x509/pkix"
	"slices"
	"time"
)

// This file holds what OpenSSL checks in a chain and crypto/x509 does not.

// leastRSABits is that of OpenSSL's security level 2.
const leastRSABits = 2048

// Revocation says which certificates of a chain must be cleared by a revocation list.
type Revocation uint8

// The kinds of Revocation.
const (
	CheckNone Revocation = iota
	CheckLeaf
	CheckChain
)

func (v Verifier) checkChain(chain []*x509.Certificate) error {
	for i, c := range chain {
		isLeaf, isRoot := i == 0, i == len(chain)-1
		key, isRSA := c.PublicKey.(*rsa.PublicKey)
		isWeak := isRSA && key.N.BitLen() < leastRSABits && !v.AllowWeakKeys
		// RFC 5280 requires these extensions, in sections 4.2.1.1 to 4.2.1.3.
		isStrict := v.Strict && c.Version >= 3
		switch {
		case isWeak && isLeaf:
			return &VerifyError{66, "EE certificate key too weak"}
		case isWeak:
			return &VerifyError{67, "CA certificate key too weak"}
		case isStrict && !isRoot && c.AuthorityKeyId == nil:
			return &VerifyError{85, "Missing Authority Key Identifier"}
		case isStrict && !isLeaf && c.SubjectKeyId == nil:
			return &VerifyError{86, "Missing Subject Key Identifier"}
		case isStrict && !isLeaf && c.KeyUsage == 0:
			return &VerifyError{92, "CA cert does not include key usage extension"}
		case isRoot && bytes.Equal(c.RawIssuer, c.RawSubject): // nobody is above it to revoke it
		case v.Revocation == CheckChain || v.Revocation == CheckLeaf && isLeaf:
			if err := v.checkRevocation(c, chain[min(i+1, len(chain)-1)]); err != nil {
				return err
			}
		}
	}
	return nil
}

func (v Verifier) checkRevocation(c, issuer *x509.Certificate) error {
	var newest *x509.RevocationList
	for _, list := range v.Revoked {
		// A critical extension marks a list that covers only some certificates.
		isComplete := !slices.ContainsFunc(list.Extensions, func(e pkix.Extension) bool { return e.Critical })
		if isComplete && bytes.Equal(list.RawIssuer, c.RawIssuer) && (newest == nil || list.ThisUpdate.After(newest.ThisUpdate)) &&
			list.CheckSignatureFrom(issuer) == nil {
			newest = list
		}
	}
	names := func(entry x509.RevocationListEntry) bool { return entry.SerialNumber.Cmp(c.SerialNumber) == 0 }
	switch now := time.Now(); {
	case newest == nil:
		return &VerifyError{3, "unable to get certificate CRL"}
	case now.Before(newest.ThisUpdate):
		return &VerifyError{11, "CRL is not yet valid"}
	case !newest.NextUpdate.IsZero() && now.After(newest.NextUpdate):
		return &VerifyError{12, "CRL has expired"}
	case slices.ContainsFunc(newest.RevokedCertificateEntries, names):
		return &VerifyError{23, "certificate revoked"}
	}
	return nil
}
