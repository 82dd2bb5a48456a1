package funcs

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"errors"
	"io"
	"net/url"
	"strings"
	"unicode/utf8"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/ianaindex"
)

var (
	errNotBase64 = errors.New("the string is not valid base64")
	errNotUTF8   = errors.New("the result is not valid UTF-8")
)

func base64Encode(s string) (string, error) {
	return base64.StdEncoding.EncodeToString([]byte(s)), nil
}

func base64Decode(s string) (string, error) {
	raw, err := base64.StdEncoding.DecodeString(s)
	if err != nil {
		return "", errNotBase64
	}
	return asUTF8(string(raw))
}

func asUTF8(s string) (string, error) {
	if !utf8.ValidString(s) {
		return "", errNotUTF8
	}
	return s, nil
}

func base64Gzip(s string) (string, error) {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, err := io.WriteString(w, s)
	// Terraform's output has the empty block that a flush writes.
	err = errors.Join(err, w.Flush(), w.Close())
	return base64.StdEncoding.EncodeToString(packed.Bytes()), err
}

func base64Gunzip(s string) (string, error) {
	r, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, strings.NewReader(s)))
	if err != nil {
		return "", err
	}
	raw, err := io.ReadAll(io.LimitReader(r, MostBytes+1))
	if err != nil {
		return "", err
	}
	return string(raw), checkBytes(float64(len(raw)))
}

func urlEncode(s string) (string, error) { return url.QueryEscape(s), nil }

func urlDecode(s string) (string, error) {
	decoded, err := url.QueryUnescape(s)
	if err != nil {
		return "", errors.New("the string is not URL-encoded")
	}
	return decoded, nil
}

func characterEncoding(name cty.Value) (encoding.Encoding, error) {
	enc, err := ianaindex.IANA.Encoding(name.AsString())
	if err != nil || enc == nil {
		return nil, function.NewArgErrorf(1, "not a supported IANA encoding name")
	}
	return enc, nil
}

func textEncodeBase64(args []cty.Value) (cty.Value, error) {
	enc, err := characterEncoding(args[1])
	if err != nil {
		return cty.NilVal, err
	}
	raw, err := enc.NewEncoder().Bytes([]byte(args[0].AsString()))
	if err != nil {
		return cty.NilVal, function.NewArgErrorf(0, "the string has characters that the encoding lacks")
	}
	return cty.StringVal(base64.StdEncoding.EncodeToString(raw)), nil
}

func textDecodeBase64(args []cty.Value) (cty.Value, error) {
	enc, err := characterEncoding(args[1])
	if err != nil {
		return cty.NilVal, err
	}
	raw, err := base64.StdEncoding.DecodeString(args[0].AsString())
	if err != nil {
		return cty.NilVal, function.NewArgError(0, errNotBase64)
	}
	decoded, err := enc.NewDecoder().Bytes(raw)
	if err != nil || bytes.ContainsRune(decoded, utf8.RuneError) {
		return cty.NilVal, function.NewArgErrorf(0, "the data has symbols that the encoding lacks")
	}
	return cty.StringVal(string(decoded)), nil
}
