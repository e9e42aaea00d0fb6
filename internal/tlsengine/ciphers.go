package tlsengine

import (
	"crypto/tls"
	"slices"
	"strings"
)

// A Cipher is a cipher suite, under OpenSSL's name for it.
type Cipher struct {
	ID     uint16
	Name   string
	Bits   int
	traits string // the words of a cipher string that select it
}

// ModernCiphers are those of TLS 1.3, which cannot be switched off.
var ModernCiphers = [...]Cipher{
	{tls.TLS_AES_256_GCM_SHA384, "TLS_AES_256_GCM_SHA384", 256, ""},
	{tls.TLS_CHACHA20_POLY1305_SHA256, "TLS_CHACHA20_POLY1305_SHA256", 256, ""},
	{tls.TLS_AES_128_GCM_SHA256, "TLS_AES_128_GCM_SHA256", 128, ""},
}

const ecdsaKey, rsaKey, plainRSA = "ECDH ECDHE EECDH kEECDH ECDSA aECDSA ", "ECDH ECDHE EECDH kEECDH aRSA ", "RSA kRSA aRSA "

var olderCiphers = [...]Cipher{
	{tls.TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384, "ECDHE-ECDSA-AES256-GCM-SHA384", 256, ecdsaKey + "AES AES256 AESGCM TLSv1.2"},
	{tls.TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384, "ECDHE-RSA-AES256-GCM-SHA384", 256, rsaKey + "AES AES256 AESGCM TLSv1.2"},
	{tls.TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256, "ECDHE-ECDSA-AES128-GCM-SHA256", 128, ecdsaKey + "AES AES128 AESGCM TLSv1.2"},
	{tls.TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256, "ECDHE-RSA-AES128-GCM-SHA256", 128, rsaKey + "AES AES128 AESGCM TLSv1.2"},
	{tls.TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305_SHA256, "ECDHE-ECDSA-CHACHA20-POLY1305", 256, ecdsaKey + "CHACHA20 TLSv1.2"},
	{tls.TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305_SHA256, "ECDHE-RSA-CHACHA20-POLY1305", 256, rsaKey + "CHACHA20 TLSv1.2"},
	{tls.TLS_ECDHE_ECDSA_WITH_AES_256_CBC_SHA, "ECDHE-ECDSA-AES256-SHA", 256, ecdsaKey + "AES AES256 SHA SHA1"},
	{tls.TLS_ECDHE_RSA_WITH_AES_256_CBC_SHA, "ECDHE-RSA-AES256-SHA", 256, rsaKey + "AES AES256 SHA SHA1"},
	{tls.TLS_ECDHE_ECDSA_WITH_AES_128_CBC_SHA, "ECDHE-ECDSA-AES128-SHA", 128, ecdsaKey + "AES AES128 SHA SHA1"},
	{tls.TLS_ECDHE_RSA_WITH_AES_128_CBC_SHA, "ECDHE-RSA-AES128-SHA", 128, rsaKey + "AES AES128 SHA SHA1"},
	{tls.TLS_RSA_WITH_AES_256_GCM_SHA384, "AES256-GCM-SHA384", 256, plainRSA + "AES AES256 AESGCM TLSv1.2"},
	{tls.TLS_RSA_WITH_AES_128_GCM_SHA256, "AES128-GCM-SHA256", 128, plainRSA + "AES AES128 AESGCM TLSv1.2"},
	{tls.TLS_RSA_WITH_AES_256_CBC_SHA, "AES256-SHA", 256, plainRSA + "AES AES256 SHA SHA1"},
	{tls.TLS_RSA_WITH_AES_128_CBC_SHA, "AES128-SHA", 128, plainRSA + "AES AES128 SHA SHA1"},
}

// DefaultCiphers selects the suites that have forward secrecy and authenticated encryption.
const DefaultCiphers = "ECDH+AESGCM:ECDH+CHACHA20"

// Authenticated reports whether the suite is an AEAD.
func (c Cipher) Authenticated() bool { return !strings.HasSuffix(c.Name, "-SHA") }

// Protocol returns the oldest version of TLS that has the suite.
func (c Cipher) Protocol() string {
	switch {
	case c.traits == "":
		return "TLSv1.3"
	case c.Authenticated():
		return "TLSv1.2"
	}
	return "TLSv1.0"
}

// CipherByID finds a suite.
func CipherByID(id uint16) (Cipher, bool) {
	for _, c := range slices.Concat(ModernCiphers[:], olderCiphers[:]) {
		if c.ID == id {
			return c, true
		}
	}
	return Cipher{}, false
}

func (c Cipher) matches(rule string) bool {
	for word := range strings.SplitSeq(rule, "+") {
		if word != c.Name && !slices.Contains(strings.Fields(c.traits+" ALL DEFAULT HIGH"), word) {
			return false
		}
	}
	return true
}

// SelectCiphers returns the suites before TLS 1.3 that an OpenSSL cipher string selects.
// Rules that only change the order do nothing, because crypto/tls chooses that.
func SelectCiphers(rules string) (selected []Cipher) {
	var banned []uint16
	for rule := range strings.FieldsFuncSeq(rules, func(c rune) bool { return strings.ContainsRune(":, ", c) }) {
		for _, c := range olderCiphers {
			switch {
			case !c.matches(strings.TrimLeft(rule, "!-")):
			case rule[0] == '!':
				banned = append(banned, c.ID)
				fallthrough
			case rule[0] == '-':
				selected = slices.DeleteFunc(selected, func(other Cipher) bool { return other == c })
			case !slices.Contains(banned, c.ID) && !slices.Contains(selected, c):
				selected = append(selected, c)
			}
		}
	}
	return selected
}
