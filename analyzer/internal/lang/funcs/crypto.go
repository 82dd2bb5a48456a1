package funcs

import (
	"crypto/rsa"
	"encoding/base64"
	"hash"

	"github.com/google/uuid"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"golang.org/x/crypto/ssh"
)

func digest(newHash func() hash.Hash, encode func([]byte) string) func(string) (string, error) {
	return func(s string) (string, error) {
		h := newHash()
		h.Write([]byte(s))
		return encode(h.Sum(nil)), nil
	}
}

func uuidV5(args []cty.Value) (cty.Value, error) {
	named := map[string]uuid.UUID{
		"dns": uuid.NameSpaceDNS, "url": uuid.NameSpaceURL, "oid": uuid.NameSpaceOID, "x500": uuid.NameSpaceX500,
	}
	space, ok := named[args[0].AsString()]
	if !ok {
		var err error
		if space, err = uuid.Parse(args[0].AsString()); err != nil {
			return cty.NilVal, function.NewArgErrorf(0, "the namespace must be dns, url, oid, x500 or a UUID")
		}
	}
	return cty.StringVal(uuid.NewSHA1(space, []byte(args[1].AsString())).String()), nil
}

func rsaDecrypt(args []cty.Value) (cty.Value, error) {
	ciphertext, err := base64.StdEncoding.DecodeString(args[0].AsString())
	if err != nil {
		return cty.NilVal, function.NewArgError(0, errNotBase64)
	}
	parsed, err := ssh.ParseRawPrivateKey([]byte(args[1].AsString()))
	key, isRSA := parsed.(*rsa.PrivateKey)
	if err != nil || !isRSA {
		return cty.NilVal, function.NewArgErrorf(1, "not an RSA private key")
	}
	message, err := rsa.DecryptPKCS1v15(nil, key, ciphertext) //nolint:staticcheck // the function is defined with this padding
	return cty.StringVal(string(message)), err
}
