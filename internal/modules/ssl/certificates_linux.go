package ssl

import (
	"bytes"
	"cmp"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/asn1"
	"encoding/binary"
	"encoding/pem"
	"errors"
	"fmt"
	"net"
	"strings"

	"github.com/krait/krait/internal/modules/oscall"
	"github.com/krait/krait/internal/object"
)

var certificateType = object.Define[certificate]("_ssl.Certificate", nil, 0)

type certificate struct {
	object.Object
	parsed *x509.Certificate
}

func certificateList(chain []*x509.Certificate) *object.List {
	if len(chain) == 0 {
		return nil
	}
	items := make([]object.Value, len(chain))
	for i, parsed := range chain {
		c := object.New[certificate](certificateType)
		c.parsed, items[i] = parsed, c.Value()
	}
	return object.NewList(items...)
}

// encoded returns the certificate as PEM text or as DER bytes.
//
//py:method Certificate.public_bytes(format=1)
func (c *certificate) encoded(format int) (object.Value, error) {
	const asPEM, asDER = 1, 2
	switch format {
	case asPEM:
		return object.StrValue(string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: c.parsed.Raw}))), nil
	case asDER:
		return object.NewBytes(c.parsed.Raw).Value(), nil
	}
	return object.Null, object.ValueError.Errorf("Unsupported format")
}

// info returns what getpeercert would.
//
//py:method Certificate.get_info()
func (c *certificate) info(t *object.Thread) *object.Dict { return describeCertificate(t, c.parsed) }

func textPair(a, b string) object.Value {
	return object.NewPair(object.StrValue(a), oscall.Decode(b)).Value()
}

func describeName(der []byte) object.Value {
	var sequence pkix.RDNSequence
	_, _ = asn1.Unmarshal(der, &sequence) // x509 has parsed it already
	var sets []object.Value
	for _, set := range sequence {
		var attributes []object.Value
		for _, attribute := range set {
			name := attribute.Type.String()
			for _, id := range identifiers {
				if id.oid == name {
					name = id.long
				}
			}
			attributes = append(attributes, textPair(name, fmt.Sprint(attribute.Value)))
		}
		sets = append(sets, object.NewTuple(attributes...).Value())
	}
	return object.NewTuple(sets...).Value()
}

// alternativeNames reads the extension again, since x509 keeps neither the order nor the rarer kinds (RFC 5280, 4.2.1.6).
func alternativeNames(c *x509.Certificate) (names []object.Value) {
	const directoryName, address, registeredID = 4, 7, 8
	kinds := [...]string{"othername", "email", "DNS", "X400Name", "DirName", "EdiPartyName", "URI", "IP Address", "Registered ID"}
	var entries []asn1.RawValue
	for _, extension := range c.Extensions {
		if extension.Id.Equal(asn1.ObjectIdentifier{2, 5, 29, 17}) {
			_, _ = asn1.Unmarshal(extension.Value, &entries) // x509 has parsed it already
		}
	}
	for _, entry := range entries {
		var name object.Value
		var id x509.OID
		switch {
		case entry.Class != asn1.ClassContextSpecific || entry.Tag >= len(kinds):
			continue
		case entry.Tag == directoryName:
			name = describeName(entry.Bytes)
		case entry.IsCompound:
			name = object.StrValue("<unsupported>")
		case entry.Tag == address:
			name = object.StrValue(describeAddress(entry.Bytes))
		case entry.Tag == registeredID && id.UnmarshalBinary(entry.Bytes) == nil:
			name = object.StrValue(id.String())
		default:
			name = oscall.Decode(string(entry.Bytes))
		}
		names = append(names, object.NewPair(object.StrValue(kinds[entry.Tag]), name).Value())
	}
	return names
}

func describeAddress(ip net.IP) string {
	if len(ip) != net.IPv6len {
		return ip.String()
	}
	groups := make([]string, len(ip)/2) // OpenSSL writes every one
	for i := range groups {
		groups[i] = fmt.Sprintf("%X", binary.BigEndian.Uint16(ip[2*i:]))
	}
	return strings.Join(groups, ":")
}

func describeCertificate(t *object.Thread, c *x509.Certificate) *object.Dict {
	const layout = "Jan _2 15:04:05 2006 GMT"
	d := object.NewDict()
	d.SetText(t, "subject", describeName(c.RawSubject))
	d.SetText(t, "issuer", describeName(c.RawIssuer))
	d.SetText(t, "version", object.Int(c.Version))
	d.SetText(t, "serialNumber", object.StrValue(fmt.Sprintf("%X", c.SerialNumber.FillBytes(make([]byte, max(len(c.SerialNumber.Bytes()), 1))))))
	d.SetText(t, "notBefore", object.StrValue(c.NotBefore.UTC().Format(layout)))
	d.SetText(t, "notAfter", object.StrValue(c.NotAfter.UTC().Format(layout)))
	if names := alternativeNames(c); names != nil {
		d.SetText(t, "subjectAltName", object.NewTuple(names...).Value())
	}
	for i, locations := range [...][]string{c.OCSPServer, c.IssuingCertificateURL, c.CRLDistributionPoints} {
		var items []object.Value
		for _, location := range locations {
			items = append(items, oscall.Decode(location))
		}
		if items != nil {
			d.SetText(t, [...]string{"OCSP", "caIssuers", "crlDistributionPoints"}[i], object.NewTuple(items...).Value())
		}
	}
	return d
}

// A bundle is what a file of trusted things holds.
type bundle struct {
	certificates []*x509.Certificate
	revoked      []*x509.RevocationList
}

// add reads PEM text. As that may hold some certificates that Go rejects, it skips those.
func (b *bundle) add(data []byte) {
	for block, rest := pem.Decode(data); block != nil; block, rest = pem.Decode(rest) {
		switch block.Type {
		case "CERTIFICATE":
			if c, err := x509.ParseCertificate(block.Bytes); err == nil {
				b.certificates = append(b.certificates, c)
			}
		case "X509 CRL":
			if list, err := x509.ParseRevocationList(block.Bytes); err == nil {
				b.revoked = append(b.revoked, list)
			}
		}
	}
}

func readFile(t *object.Thread, path object.Value) ([]byte, error) {
	name, err := oscall.Encode(t, path)
	if err != nil {
		return nil, err
	}
	data, err := t.Interp.Host.ReadFile(name)
	return data, oscall.Error(t, err)
}

func readBundle(t *object.Thread, path object.Value) (b bundle, err error) {
	data, err := readFile(t, path)
	if b.add(data); err != nil || b.certificates != nil || b.revoked != nil {
		return b, err
	} else if bytes.Contains(data, []byte("CERTIFICATE-----")) {
		return b, pemError(t, errors.New("the certificate is malformed"))
	}
	return b, errNoCertificate(t)
}

func errNoCertificate(t *object.Thread) error {
	return newError(t, sslError, failedTLS, "X509: NO_CERTIFICATE_OR_CRL_FOUND", "no certificate or crl found")
}

// decodeFile describes the first certificate in a PEM file.
//
//py:function _ssl._test_decode_cert(path, /)
func decodeFile(t *object.Thread, path object.Value) (*object.Dict, error) {
	b, err := readBundle(t, path)
	if b.certificates == nil {
		return nil, cmp.Or(err, errNoCertificate(t))
	}
	return describeCertificate(t, b.certificates[0]), nil
}
