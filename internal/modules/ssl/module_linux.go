package ssl

import (
	"crypto/tls"
	"errors"
	"io"
	"runtime"
	"slices"
	"strings"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/modules/oscall"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/tlsengine"
)

var (
	// Something went wrong in TLS.
	sslError = object.DefineException("ssl.SSLError", object.OSError)
	// The peer has ended TLS.
	zeroReturnError = object.DefineException("ssl.SSLZeroReturnError", sslError)
	// The operation must be repeated when there is more to read.
	wantReadError = object.DefineException("ssl.SSLWantReadError", sslError)
	// The operation must be repeated when there is room to write.
	wantWriteError = object.DefineException("ssl.SSLWantWriteError", sslError)
	// The connection below TLS failed.
	syscallError = object.DefineException("ssl.SSLSyscallError", sslError)
	// The connection ended before TLS did.
	eofError = object.DefineException("ssl.SSLEOFError", sslError)
	// A certificate was rejected.
	verificationError = object.DefineException("ssl.SSLCertVerificationError", sslError).AddBase(object.ValueError)
)

// The values of SSLError.errno.
const failedTLS, failedWantRead, failedWantWrite, failedZeroReturn, failedEOF = 1, 2, 3, 6, 8

// TLS for sockets and for memory. Use the ssl module, which adds to it.
//
//py:module _ssl
func setup(t *object.Thread, m *object.Module) error {
	oscall.AddConstants(t, m, constants[:])
	m.AddTypes(t, contextType, connectionType, memoryBIOType, sessionType, certificateType,
		sslError, zeroReturnError, wantReadError, wantWriteError, syscallError, eofError, verificationError)
	for feature := range strings.FieldsSeq("SNI ECDH ALPN TLS_UNIQUE TLSv1 TLSv1_1 TLSv1_2 TLSv1_3") {
		m.Set(t, "HAS_"+feature, object.True)
	}
	for feature := range strings.FieldsSeq("NPN SSLv2 SSLv3 PSK PHA") {
		m.Set(t, "HAS_"+feature, object.False)
	}
	// Libraries such as urllib3 read the version to learn which interface they have.
	m.Set(t, "OPENSSL_VERSION", object.StrValue("OpenSSL 3.0.0 (compatible; crypto/tls of "+runtime.Version()+")"))
	m.SetInt(t, "OPENSSL_VERSION_NUMBER", 3<<28)
	m.Set(t, "OPENSSL_VERSION_INFO", oscall.Ints(3, 0, 0, 0, 0).Value())
	m.Set(t, "_OPENSSL_API_VERSION", oscall.Ints(3, 0, 0, 0, 0).Value())
	m.Set(t, "_DEFAULT_CIPHERS", object.StrValue(tlsengine.DefaultCiphers))
	return nil
}

//py:slot SSLError.__str__
func describeError(t *object.Thread, e *object.OSException) (*object.Str, error) {
	if message, ok := e.Strerror.OrNone().AsStr(); ok {
		return message, nil
	}
	return t.Str(e.Args.Value())
}

// newError makes an SSLError. The reason, if there is one, is as OpenSSL has it: "LIBRARY: NAME".
func newError(t *object.Thread, cls *object.Type, code int, reason, message string) *object.Exception {
	library, name := object.None, object.None
	if before, after, ok := strings.Cut(reason, ": "); ok {
		library, name, message = object.StrValue(before), object.StrValue(after), "["+reason+"] "+message
	}
	e := t.ToException(t.Raise(cls.Value(), object.Int(code), object.StrValue(message)))
	attributes := t.InstanceDict(e.Value())
	attributes.SetText(t, "library", library)
	attributes.SetText(t, "reason", name)
	return e
}

func pemError(t *object.Thread, cause error) error {
	return plainError(t, "[SSL] PEM lib: "+cause.Error())
}

func plainError(t *object.Thread, message string) error {
	return newError(t, sslError, failedTLS, "", message)
}

// protocolError turns a failure of the engine into an exception.
func protocolError(t *object.Thread, err error) error {
	if rejected, ok := errors.AsType[*tlsengine.VerifyError](err); ok {
		e := newError(t, verificationError, failedTLS, "SSL: CERTIFICATE_VERIFY_FAILED", rejected.Error())
		t.InstanceDict(e.Value()).SetText(t, "verify_code", object.Int(rejected.Code))
		t.InstanceDict(e.Value()).SetText(t, "verify_message", object.StrValue(rejected.Message))
		return e
	} else if err == io.EOF {
		return newError(t, zeroReturnError, failedZeroReturn, "", "TLS/SSL connection has been closed (EOF)")
	}
	message, reason := strings.TrimPrefix(err.Error(), "tls: "), "HANDSHAKE_FAILURE"
	if alert, remote := strings.CutPrefix(message, "remote error: tls: "); remote {
		reason = alertReason(alert)
		message = strings.ToLower(strings.ReplaceAll(reason, "_", " "))
	} else if _, ok := err.(tls.AlertError); ok {
		reason, message = "CALLBACK_FAILED", "callback failed"
	} else if _, ok := errors.AsType[tls.RecordHeaderError](err); ok {
		reason = "WRONG_VERSION_NUMBER"
	} else if strings.Contains(message, "didn't provide a certificate") {
		reason = "PEER_DID_NOT_RETURN_A_CERTIFICATE"
	} else if strings.Contains(message, "no cipher suite") {
		reason = "NO_SHARED_CIPHER"
	}
	return newError(t, sslError, failedTLS, "SSL: "+reason, message)
}

// alertReason gives OpenSSL's name for an alert from crypto/tls's. It begins with the version that brought the alert in.
func alertReason(text string) string {
	const lastOfSSL3, recordOverflow = 47, 22
	for _, c := range constants {
		if name, ok := strings.CutPrefix(c.Name, "ALERT_DESCRIPTION_"); ok && tls.AlertError(c.Value).Error() == "tls: "+text {
			if c.Value <= lastOfSSL3 && c.Value != recordOverflow {
				return "SSLV3_ALERT_" + name
			}
			return "TLSV1_ALERT_" + name
		}
	}
	return "TLSV13_ALERT_" + strings.ToUpper(strings.ReplaceAll(text, " ", "_"))
}

// randomBytes returns random bytes that are fit for cryptography.
//
//py:function _ssl.RAND_bytes(n, /)
func randomBytes(t *object.Thread, n int32) (*object.Bytes, error) {
	if n < 0 {
		return nil, object.ValueError.Errorf("num must be positive")
	}
	return oscall.Fill(t, int(n), func(p []byte) (int, error) { return len(p), oscall.Error(t, host.Random(p)) })
}

// randomReady returns True, since random bytes come from the kernel.
//
//py:function _ssl.RAND_status()
func randomReady() bool { return true }

// addEntropy ignores its arguments, since random bytes come from the kernel.
//
//py:function _ssl.RAND_add(string, entropy, /)
func addEntropy(_ object.Value, _ float64) {}

// An identifier names something in a certificate, under OpenSSL's number.
type identifier struct {
	number           int
	short, long, oid string
}

var identifiers = [...]identifier{
	{13, "CN", "commonName", "2.5.4.3"}, {14, "C", "countryName", "2.5.4.6"}, {15, "L", "localityName", "2.5.4.7"},
	{16, "ST", "stateOrProvinceName", "2.5.4.8"}, {17, "O", "organizationName", "2.5.4.10"},
	{18, "OU", "organizationalUnitName", "2.5.4.11"}, {48, "emailAddress", "emailAddress", "1.2.840.113549.1.9.1"},
	{105, "serialNumber", "serialNumber", "2.5.4.5"}, {391, "DC", "domainComponent", "0.9.2342.19200300.100.1.25"},
	{660, "street", "streetAddress", "2.5.4.9"}, {661, "postalCode", "postalCode", "2.5.4.17"},
	{129, "serverAuth", "TLS Web Server Authentication", "1.3.6.1.5.5.7.3.1"},
	{130, "clientAuth", "TLS Web Client Authentication", "1.3.6.1.5.5.7.3.2"},
}

func findIdentifier(matches func(identifier) bool) *object.Tuple {
	i := slices.IndexFunc(identifiers[:], matches)
	if i < 0 {
		return nil
	}
	id := identifiers[i]
	return object.NewTuple(object.Int(id.number), object.StrValue(id.short), object.StrValue(id.long), object.StrValue(id.oid))
}

// identifierByText returns the number, names and OID of an identifier, given its OID or, if name is true, a name.
//
//py:function _ssl.txt2obj(txt, name=False)
func identifierByText(text string, byName bool) (*object.Tuple, error) {
	found := findIdentifier(func(id identifier) bool { return id.oid == text || byName && (id.short == text || id.long == text) })
	if found == nil {
		return nil, object.ValueError.Errorf("unknown object '%s'", text)
	}
	return found, nil
}

// identifierByNumber is txt2obj for a number.
//
//py:function _ssl.nid2obj(nid, /)
func identifierByNumber(number int) (*object.Tuple, error) {
	found := findIdentifier(func(id identifier) bool { return id.number == number })
	if number < 0 {
		return nil, object.ValueError.Errorf("NID must be positive.")
	} else if found == nil {
		return nil, object.ValueError.Errorf("unknown NID %d", number)
	}
	return found, nil
}
