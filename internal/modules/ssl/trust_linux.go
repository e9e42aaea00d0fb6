package ssl

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/modules/oscall"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/tlsengine"
)

// This file holds how a context gets its own certificate and those that it trusts.

const fileVariable, folderVariable, systemFolder = "SSL_CERT_FILE", "SSL_CERT_DIR", "/etc/ssl/certs"

// systemBundle returns the file of trusted certificates, which each family of distributions keeps somewhere else.
func systemBundle(h *host.Host) string {
	for _, path := range [...]string{systemFolder + "/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt", "/etc/ssl/ca-bundle.pem"} {
		if h.Stat(host.WorkingDirectory, path, true, new(unix.Stat_t)) == nil {
			return path
		}
	}
	return "/etc/ssl/cert.pem"
}

// defaultPaths returns the variable and the default for the file of trusted certificates, and the same for their folder.
//
//py:function _ssl.get_default_verify_paths()
func defaultPaths(t *object.Thread) *object.Tuple {
	return object.NewTuple(object.StrValue(fileVariable), object.StrValue(systemBundle(t.Interp.Host)),
		object.StrValue(folderVariable), object.StrValue(systemFolder))
}

// trust replaces the pool, which connections may be using.
func (c *context) trust(b bundle, listed bool) {
	c.roots, c.revoked = c.roots.Clone(), slices.Concat(c.revoked, b.revoked)
	for _, certificate := range b.certificates {
		c.roots.AddCert(certificate)
		if listed && !slices.ContainsFunc(c.trusted, certificate.Equal) {
			c.trusted = append(c.trusted, certificate)
		}
	}
}

// trustFolder reads the files that are named as OpenSSL would look for them: a hash, a dot and a digit,
// which for a revocation list follows an r.
func (c *context) trustFolder(h *host.Host, folder string) {
	entries, _ := h.ReadDir(folder) // as in OpenSSL, a missing folder is an empty one
	var found bundle
	for _, entry := range entries {
		if hashed, _ := filepath.Match("????????.[0-9]", strings.Replace(entry.Name, ".r", ".", 1)); hashed {
			data, _ := h.ReadFile(filepath.Join(folder, entry.Name))
			found.add(data)
		}
	}
	c.trust(found, false)
}

// trustSystem trusts the certificates that SSL_CERT_FILE and SSL_CERT_DIR name, or else the system's.
//
//py:method _SSLContext.set_default_verify_paths()
func (c *context) trustSystem(t *object.Thread) {
	h := t.Interp.Host
	file, folders := h.Getenv(fileVariable), h.Getenv(folderVariable)
	data, _ := h.ReadFile(cmp.Or(file, systemBundle(h))) // without it, verification fails and says why
	var found bundle
	found.add(data)
	c.trust(found, true)
	if file != "" || data == nil { // otherwise the system's folder repeats its bundle
		folders = cmp.Or(folders, systemFolder)
	}
	for _, folder := range filepath.SplitList(folders) {
		c.trustFolder(h, folder)
	}
}

// trustLocations trusts the certificates in a PEM file, in a folder, and in PEM text or DER bytes.
//
//py:method _SSLContext.load_verify_locations(cafile=None, capath=None, cadata=None)
func (c *context) trustLocations(t *object.Thread, file, folder, data object.Value) error {
	if file.IsNone() && folder.IsNone() && data.IsNone() {
		return object.TypeError.Errorf("cafile, capath and cadata cannot be all omitted")
	}
	if !data.IsNone() {
		certificates, err := parseData(t, data)
		if err != nil {
			return err
		}
		c.trust(bundle{certificates: certificates}, true)
	}
	if !file.IsNone() {
		found, err := readBundle(t, file)
		if err != nil {
			return err
		}
		c.trust(found, true)
	}
	if folder.IsNone() {
		return nil
	}
	name, err := oscall.Encode(t, folder)
	if err == nil {
		c.trustFolder(t.Interp.Host, name)
	}
	return err
}

func parseData(t *object.Thread, data object.Value) (certificates []*x509.Certificate, err error) {
	problem := "no start line: cadata does not contain a certificate"
	if s, ok := data.AsStr(); ok {
		var found bundle
		found.add([]byte(s.Text()))
		certificates = found.certificates
	} else {
		buffer, err := t.GetBuffer(data, object.BufferSimple)
		if err != nil {
			return nil, object.TypeError.Errorf("cadata should be an ASCII string or a bytes-like object")
		}
		defer buffer.Release(t)
		certificates, _ = x509.ParseCertificates(slices.Clone(buffer.Data)) // a failure gives none
		problem = "not enough data: cadata does not contain a certificate"
	}
	if len(certificates) == 0 {
		return nil, plainError(t, problem)
	}
	return certificates, nil
}

// authorities describes the trusted certificates of authorities, apart from those in folders.
//
//py:method _SSLContext.get_ca_certs(binary_form=False)
func (c *context) authorities(t *object.Thread, binary bool) *object.List {
	var items []object.Value
	for _, certificate := range c.trusted {
		// Version 1 has no extensions, so there a root is whatever issued itself.
		isAuthority := certificate.IsCA || certificate.Version == 1 && slices.Equal(certificate.RawIssuer, certificate.RawSubject)
		if isAuthority && binary {
			items = append(items, object.NewBytes(certificate.Raw).Value())
		} else if isAuthority {
			items = append(items, describeCertificate(t, certificate).Value())
		}
	}
	return object.NewList(items...)
}

// storeCounts counts the trusted certificates, apart from those in folders.
//
//py:method _SSLContext.cert_store_stats()
func (c *context) storeCounts(t *object.Thread) *object.Dict {
	counts := object.NewDict()
	counts.SetText(t, "x509", object.Int(len(c.trusted)))
	counts.SetText(t, "crl", object.Int(len(c.revoked)))
	counts.SetText(t, "x509_ca", object.Int(c.authorities(t, true).Len()))
	return counts
}

// loadIdentity reads this end's certificates and its key, which is in the same file unless keyfile is given.
// The password of an encrypted key is text, bytes or a function that returns either.
//
//py:method _SSLContext.load_cert_chain(certfile, keyfile=None, password=None)
func (c *context) loadIdentity(t *object.Thread, chainFile, keyFile, password object.Value) error {
	chain, err := readFile(t, chainFile)
	key := chain
	if err == nil && !keyFile.IsNone() {
		key, err = readFile(t, keyFile)
	}
	if encrypted := tlsengine.EncryptedKey(key); err == nil && encrypted != nil {
		key, err = decrypt(t, encrypted, password)
	}
	if err != nil {
		return err
	}
	identity, err := tls.X509KeyPair(chain, key)
	switch {
	case err == nil:
		c.identities = append([]tls.Certificate{identity}, c.identities...)
		return nil
	case strings.Contains(err.Error(), "does not match"):
		return newError(t, sslError, failedTLS, "X509: KEY_VALUES_MISMATCH", "key values mismatch")
	}
	return pemError(t, err)
}

func decrypt(t *object.Thread, encrypted []byte, password object.Value) (key []byte, err error) {
	const longest = 1024
	problem := "password should be a string or callable"
	if password.IsCallable() {
		if password, err = t.Call(password); err != nil {
			return nil, err
		}
		problem = "password callback must return a string"
	}
	var secret string
	if s, ok := password.AsStr(); ok {
		secret = s.Text()
	} else if password.IsNone() {
		return nil, plainError(t, "the private key is encrypted, and needs a password")
	} else if buffer, err := t.GetBuffer(password, object.BufferSimple); err == nil {
		secret = string(buffer.Data)
		buffer.Release(t)
	} else {
		return nil, object.TypeError.Errorf("%s", problem)
	}
	if len(secret) > longest {
		return nil, object.ValueError.Errorf("password cannot be longer than %d bytes", longest)
	}
	if key, err = tlsengine.DecryptKey(encrypted, secret); err != nil {
		return nil, pemError(t, err)
	}
	return key, nil
}
