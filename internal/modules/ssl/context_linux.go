package ssl

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"slices"
	"strings"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/modules/oscall"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/tlsengine"
)

// The settings that connections are made with.
var contextType = object.Define[context]("_ssl._SSLContext", nil, object.Subclassable)

// Those of the module's constants that change what a context does.
const (
	protocolAny, protocolTLS10, protocolTLS12, protocolClient, protocolServer = 2, 3, 5, 16, 17
	verifyNone, verifyOptional, verifyRequired                                = 0, 1, 2
	lowestSupported, highestSupported                                         = -2, -1

	optionNoTicket, usualOptions              = 0x4000, 0x82520050
	flagCheckLeaf, flagCheckChain, flagStrict = 0x4, 0x8, 0x20
	flagTrustedFirst                          = 0x8000
	hostNeverSubject, hostUsual               = 0x20, 0x4
	usualSecurityLevel                        = 2
)

// versionOptions are the OP_NO_ constants for TLS 1.0 to 1.3.
var versionOptions = [...]int{0x4000000, 0x10000000, 0x8000000, 0x20000000}

// A context's slices and pool are replaced, never changed, because connections share them.
type context struct {
	object.Object
	object.Lock
	protocol, verifyMode, verifyFlags, hostFlags, options, tickets int
	lowest, highest, securityLevel                                 int
	checkHost                                                      bool

	roots      *x509.CertPool
	trusted    []*x509.Certificate
	revoked    []*x509.RevocationList
	identities []tls.Certificate
	ciphers    []tlsengine.Cipher
	curves     []tls.CurveID
	protocols  []string
	ticketKey  [32]byte
	onName     object.Value
	keyLog     *keyLog

	connects, accepts handshakeCounts
}

// References spares a walk of the heap the certificates, which hold no objects.
func (c *context) References(visit func(object.Value)) {
	visit(c.onName)
	visit(c.keyLogName())
}

//py:field _SSLContext.protocol protocol
//py:field _SSLContext.options options
//py:field _SSLContext._host_flags hostFlags writable
//py:field _SSLContext.verify_mode verifyMode
//py:field _SSLContext.verify_flags verifyFlags writable
//py:field _SSLContext.security_level securityLevel
//py:field _SSLContext.check_hostname checkHost
//py:field _SSLContext.minimum_version lowest
//py:field _SSLContext.maximum_version highest
//py:field _SSLContext.num_tickets tickets
//py:field _SSLContext.sni_callback onName

//py:slot _SSLContext.__new__(protocol, /)
func newContext(t *object.Thread, cls *object.Type, protocol int) (*context, error) {
	c := object.New[context](cls)
	c.protocol, c.options, c.verifyFlags, c.hostFlags, c.tickets = protocol, usualOptions, flagTrustedFirst, hostUsual, 2
	c.lowest, c.highest, c.securityLevel = tls.VersionTLS12, highestSupported, usualSecurityLevel
	c.roots, c.ciphers = x509.NewCertPool(), tlsengine.SelectCiphers(tlsengine.DefaultCiphers)
	switch {
	case protocol == protocolClient:
		c.verifyMode, c.checkHost = verifyRequired, true
	case protocol == protocolServer:
	case protocolAny <= protocol && protocol <= protocolTLS12:
		if protocol != protocolAny {
			c.lowest = tls.VersionTLS10 + protocol - protocolTLS10
			c.highest = c.lowest
		}
		name := [...]string{"TLS", "TLSv1", "TLSv1_1", "TLSv1_2"}[protocol-protocolAny]
		if err := deprecated(t, "ssl.PROTOCOL_"+name+" is"); err != nil {
			return nil, err
		}
	default:
		return nil, object.ValueError.Errorf("invalid or unsupported protocol version %d", protocol)
	}
	return c, oscall.Error(t, host.Random(c.ticketKey[:]))
}

//py:setter _SSLContext.verify_mode
func (c *context) setVerifyMode(mode int) error {
	if mode < verifyNone || mode > verifyRequired {
		return object.ValueError.Errorf("invalid value for verify_mode")
	} else if mode == verifyNone && c.checkHost {
		return object.ValueError.Errorf("Cannot set verify_mode to CERT_NONE when check_hostname is enabled.")
	}
	c.verifyMode = mode
	return nil
}

//py:setter _SSLContext.check_hostname
func (c *context) setCheckHost(check bool) {
	if c.checkHost = check; check && c.verifyMode == verifyNone {
		c.verifyMode = verifyRequired
	}
}

//py:setter _SSLContext.options
func (c *context) setOptions(t *object.Thread, options int) error {
	if options < 0 {
		return object.ValueError.Errorf("Cannot convert negative int")
	}
	added := options &^ c.options
	if slices.ContainsFunc(versionOptions[:], func(option int) bool { return added&option != 0 }) {
		if err := deprecated(t, "ssl.OP_NO_SSL*/ssl.OP_NO_TLS* options are"); err != nil {
			return err
		}
	}
	c.options = options
	return nil
}

// deprecated warns the caller of the ssl module.
func deprecated(t *object.Thread, subject string) error {
	return t.Interp.Services.Warn(t, object.DeprecationWarning, subject+" deprecated", 2, object.Null)
}

func (c *context) setVersion(t *object.Thread, field *int, version int) error {
	const ssl3 = tls.VersionTLS10 - 1
	switch {
	case protocolTLS10 <= c.protocol && c.protocol <= protocolTLS12:
		return object.ValueError.Errorf("The context's protocol doesn't support modification of highest and lowest version.")
	case version == highestSupported && field == &c.lowest:
		version = tls.VersionTLS13
	case version == lowestSupported && field == &c.highest:
		version = tls.VersionTLS10
	case version != lowestSupported && version != highestSupported && (version < ssl3 || version > tls.VersionTLS13):
		return object.ValueError.Errorf("Unsupported TLS/SSL version %#x", version)
	case ssl3 <= version && version < tls.VersionTLS12:
		if err := deprecated(t, "ssl.TLSVersion."+[...]string{"SSLv3", "TLSv1", "TLSv1_1"}[version-ssl3]+" is"); err != nil {
			return err
		}
	}
	*field = version
	return nil
}

//py:setter _SSLContext.minimum_version
func (c *context) setLowest(t *object.Thread, version int) error {
	return c.setVersion(t, &c.lowest, version)
}

//py:setter _SSLContext.maximum_version
func (c *context) setHighest(t *object.Thread, version int) error {
	return c.setVersion(t, &c.highest, version)
}

//py:setter _SSLContext.num_tickets
func (c *context) setTickets(count int) error {
	if count < 0 {
		return object.ValueError.Errorf("value must be non-negative")
	} else if c.protocol != protocolServer {
		return object.ValueError.Errorf("SSLContext is not a server context.")
	}
	c.tickets = count
	return nil
}

//py:setter _SSLContext.sni_callback
func (c *context) setOnName(callback object.Value) error {
	if c.protocol == protocolClient {
		return object.ValueError.Errorf("sni_callback cannot be set on TLS_CLIENT context")
	} else if !callback.IsNone() && !callback.IsCallable() {
		return object.TypeError.Errorf("not a callable object")
	}
	c.onName = callback
	return nil
}

// unsupportedSetting is None, because the feature is not supported.
//
//py:getter _SSLContext.post_handshake_auth
func unsupportedSetting(_ object.Value) object.Value { return object.None }

// setCiphers chooses the cipher suites before TLS 1.3, with an OpenSSL cipher string.
//
//py:method _SSLContext.set_ciphers(cipherlist, /)
func (c *context) setCiphers(t *object.Thread, rules string) error {
	selected := tlsengine.SelectCiphers(rules)
	if len(selected) == 0 {
		return plainError(t, "No cipher can be selected.")
	}
	c.ciphers = selected
	if _, level, ok := strings.Cut(rules, "@SECLEVEL="); ok && level != "" && '0' <= level[0] && level[0] <= '0'+usualSecurityLevel {
		c.securityLevel = int(level[0] - '0')
	}
	return nil
}

// listCiphers describes the cipher suites that may be used.
//
//py:method _SSLContext.get_ciphers()
func (c *context) listCiphers(t *object.Thread) *object.List {
	const openSSLBase = 3 << 24
	var items []object.Value
	for _, cipher := range slices.Concat(tlsengine.ModernCiphers[:], c.ciphers) {
		d := object.NewDict()
		d.SetText(t, "id", object.Int(openSSLBase|int(cipher.ID)))
		d.SetText(t, "name", object.StrValue(cipher.Name))
		d.SetText(t, "protocol", object.StrValue(cipher.Protocol()))
		d.SetText(t, "description", object.StrValue(cipher.Name+" "+cipher.Protocol()))
		d.SetText(t, "strength_bits", object.Int(cipher.Bits))
		d.SetText(t, "alg_bits", object.Int(cipher.Bits))
		d.SetText(t, "aead", object.Bool(cipher.Authenticated()))
		items = append(items, d.Value())
	}
	return object.NewList(items...)
}

// setCurve allows only one curve for exchanging keys.
//
//py:method _SSLContext.set_ecdh_curve(name, /)
func (c *context) setCurve(name oscall.Encoded) error {
	i := slices.Index([]oscall.Encoded{"prime256v1", "secp384r1", "secp521r1", "X25519"}, name)
	if i < 0 {
		return object.ValueError.Errorf("unknown elliptic curve name '%s'", name)
	}
	c.curves = []tls.CurveID{[...]tls.CurveID{tls.CurveP256, tls.CurveP384, tls.CurveP521, tls.X25519}[i]}
	return nil
}

// loadExchangeParameters only checks the file, because no cipher suite here uses finite-field Diffie-Hellman.
//
//py:method _SSLContext.load_dh_params(path, /)
func (*context) loadExchangeParameters(t *object.Thread, path object.Value) error {
	data, err := readFile(t, path)
	if err != nil {
		return err
	}
	for block, rest := pem.Decode(data); block != nil; block, rest = pem.Decode(rest) {
		if strings.HasSuffix(block.Type, "DH PARAMETERS") {
			return nil
		}
	}
	return newError(t, sslError, failedTLS, "PEM: NO_START_LINE", "no start line")
}

//py:method _SSLContext._set_alpn_protocols(protos, /)
func (c *context) setProtocols(packed []byte) {
	c.protocols = nil
	for len(packed) > 0 && int(packed[0]) < len(packed) {
		end := 1 + int(packed[0])
		c.protocols, packed = append(c.protocols, string(packed[1:end])), packed[end:]
	}
}

// versions returns the first run of versions that the bounds and the options allow. It is empty if none is.
func (c *context) versions() (lowest, highest uint16) {
	allowed := func(version uint16) bool {
		return version <= tls.VersionTLS13 && int(version) >= c.lowest && (c.highest < 0 || int(version) <= c.highest) &&
			c.options&versionOptions[version-tls.VersionTLS10] == 0
	}
	for lowest = tls.VersionTLS10; lowest <= tls.VersionTLS13 && !allowed(lowest); {
		lowest++
	}
	for highest = lowest; allowed(highest + 1); {
		highest++
	}
	return lowest, highest
}

// findings are what a handshake leaves for its connection.
type findings struct {
	chain   []*x509.Certificate // that was verified
	secrets bytes.Buffer        // for the key log
}

func (c *context) verifier() tlsengine.Verifier {
	v := tlsengine.Verifier{
		Roots: c.roots, Revoked: c.revoked, Usage: x509.ExtKeyUsageServerAuth, UseCommonName: c.hostFlags&hostNeverSubject == 0,
		Strict: c.verifyFlags&flagStrict != 0, AllowWeakKeys: c.securityLevel < usualSecurityLevel,
	}
	if c.verifyFlags&flagCheckLeaf != 0 {
		if v.Revocation = tlsengine.CheckLeaf; c.verifyFlags&flagCheckChain != 0 {
			v.Revocation = tlsengine.CheckChain
		}
	}
	return v
}

// config returns the settings for one handshake. They refer to no object, since another goroutine uses them.
func (c *context) config(t *object.Thread, server bool, hostName string, result *findings) *tls.Config {
	t.Lock(&c.Lock)
	defer t.Unlock()
	config := &tls.Config{
		ServerName: hostName, Certificates: c.identities, NextProtos: c.protocols, CurvePreferences: c.curves,
		SessionTicketsDisabled: c.options&optionNoTicket != 0 || c.tickets == 0,
		// Go's own verification can neither skip the host's name nor say why it failed. VerifyConnection takes its place.
		InsecureSkipVerify: true,
	}
	config.MinVersion, config.MaxVersion = c.versions()
	config.SetSessionTicketKeys([][32]byte{c.ticketKey})
	for _, cipher := range c.ciphers {
		config.CipherSuites = append(config.CipherSuites, cipher.ID)
	}
	if c.keyLog != nil {
		config.KeyLogWriter = &result.secrets
	}
	verifier := c.verifier()
	if server {
		verifier.Usage = x509.ExtKeyUsageClientAuth
		config.ClientAuth = [...]tls.ClientAuthType{tls.NoClientCert, tls.RequestClientCert, tls.RequireAnyClientCert}[c.verifyMode]
	} else if c.checkHost {
		verifier.Host = hostName
	}
	if c.verifyMode != verifyNone {
		optional := server && c.verifyMode == verifyOptional
		config.VerifyConnection = func(state tls.ConnectionState) (err error) {
			if !optional || len(state.PeerCertificates) > 0 {
				result.chain, err = verifier.Verify(state.PeerCertificates)
			}
			return err
		}
	}
	return config
}
