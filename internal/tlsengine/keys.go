package tlsengine

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/pbkdf2"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/x509/pkix"
	"encoding/asn1"
	"encoding/pem"
	"errors"
	"hash"
)

// EncryptedKey returns the first encrypted PKCS #8 key in PEM text, or nil.
func EncryptedKey(text []byte) []byte {
	for block, rest := pem.Decode(text); block != nil; block, rest = pem.Decode(rest) {
		if block.Type == "ENCRYPTED PRIVATE KEY" {
			return block.Bytes
		}
	}
	return nil
}

// DecryptKey returns an EncryptedKey as plain PEM text. It knows the
// scheme that OpenSSL writes: PBES2 with PBKDF2 and AES-CBC (RFC 8018).
func DecryptKey(der []byte, password string) ([]byte, error) {
	const mostIterations = 10_000_000
	var key struct {
		Scheme struct {
			ID         asn1.ObjectIdentifier
			Parameters struct {
				Derivation struct {
					ID         asn1.ObjectIdentifier
					Parameters struct {
						Salt       []byte
						Iterations int
						KeySize    int                      `asn1:"optional"`
						Hash       pkix.AlgorithmIdentifier `asn1:"optional"`
					}
				}
				Cipher struct {
					ID asn1.ObjectIdentifier
					IV []byte
				}
			}
		}
		Data []byte
	}
	_, err := asn1.Unmarshal(der, &key)
	derivation, encryption := key.Scheme.Parameters.Derivation.Parameters, key.Scheme.Parameters.Cipher
	newHash := map[string]func() hash.Hash{"": sha1.New, "1.2.840.113549.2.7": sha1.New, "1.2.840.113549.2.9": sha256.New}[derivation.Hash.Algorithm.String()]
	size := map[string]int{"2.16.840.1.101.3.4.1.2": 16, "2.16.840.1.101.3.4.1.22": 24, "2.16.840.1.101.3.4.1.42": 32}[encryption.ID.String()]
	if err != nil || newHash == nil || size == 0 || derivation.Iterations > mostIterations ||
		len(encryption.IV) != aes.BlockSize || len(key.Data) == 0 || len(key.Data)%aes.BlockSize != 0 {
		return nil, errors.New("the private key is encrypted in an unsupported way")
	}
	secret, err := pbkdf2.Key(newHash, password, derivation.Salt, derivation.Iterations, size)
	if err != nil {
		return nil, err
	}
	block, err := aes.NewCipher(secret)
	if err != nil {
		return nil, err
	}
	plain := make([]byte, len(key.Data))
	cipher.NewCBCDecrypter(block, encryption.IV).CryptBlocks(plain, key.Data)
	padding := int(plain[len(plain)-1])
	if padding == 0 || padding > aes.BlockSize {
		return nil, errors.New("bad password")
	}
	return pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: plain[:len(plain)-padding]}), nil
}
