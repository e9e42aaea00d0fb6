package ssl

import (
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/asn1"
	"encoding/pem"
	"fmt"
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

func alternativeNames(c *x509.Certificate) (names []object.Value) {
	for _, name := range c.DNSNames {
		names = append(names, textPair("DNS", name))
	}
	for _, address := range c.EmailAddresses {
		names = append(names, textPair("email", address))
	}
	for _, uri := range c.URIs {
		names = append(names, textPair("URI", uri.String()))
	}
	for _, ip := range c.IPAddresses {
		text := ip.String()
		if len(ip) > 4 { // OpenSSL writes every group
			groups := make([]string, len(ip)/2)
			for i := range groups {
				groups[i] = fmt.Sprintf("%X", int(ip[2*i])<<8|int(ip[2*i+1]))
			}
			text = strings.Join(groups, ":")
		}
		names = append(names, textPair("IP Address", text))
	}
	return names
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

// parsePEM returns the certificates in a text. As a bundle may hold some that Go rejects, it skips those.
func parsePEM(data []byte) (certificates []*x509.Certificate) {
	for block, rest := pem.Decode(data); block != nil; block, rest = pem.Decode(rest) {
		if block.Type != "CERTIFICATE" {
			continue
		}
		if c, err := x509.ParseCertificate(block.Bytes); err == nil {
			certificates = append(certificates, c)
		}
	}
	return certificates
}

func readFile(t *object.Thread, path object.Value) ([]byte, error) {
	name, err := oscall.Encode(t, path)
	if err != nil {
		return nil, err
	}
	data, err := t.Interp.Host.ReadFile(name)
	return data, oscall.Error(t, err)
}

func readCertificates(t *object.Thread, path object.Value) ([]*x509.Certificate, error) {
	data, err := readFile(t, path)
	certificates := parsePEM(data)
	if err == nil && certificates == nil {
		err = newError(t, sslError, failedTLS, "NO_CERTIFICATE_OR_CRL_FOUND", "no certificate or crl found")
	}
	return certificates, err
}

// decodeFile describes the first certificate in a PEM file.
//
//py:function _ssl._test_decode_cert(path, /)
func decodeFile(t *object.Thread, path object.Value) (*object.Dict, error) {
	certificates, err := readCertificates(t, path)
	if err != nil {
		return nil, err
	}
	return describeCertificate(t, certificates[0]), nil
}
