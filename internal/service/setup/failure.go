package setup

import (
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"syscall"

	"github.com/google/go-github/v60/github"
)

// failure is an error with a sentence for the administrator. Its cause may be nil.
type failure struct {
	sentence string
	cause    error
}

func during(sentence string, cause error) error { return failure{sentence, cause} }

func (f failure) Error() string { return plainly(f) }

// plainly words an error for someone who has not read the code, and says what to do where that is clear.
func plainly(err error) string {
	if f, ok := errors.AsType[failure](err); ok {
		if f.cause == nil {
			return f.sentence
		}
		return f.sentence + " " + plainly(f.cause)
	}
	if refusal, ok := errors.AsType[*github.ErrorResponse](err); ok {
		return fmt.Sprintf("GitHub answered with status %d.", refusal.Response.StatusCode)
	}
	if lookup, ok := errors.AsType[*net.DNSError](err); ok {
		return "This machine finds no host named " + lookup.Name + "."
	}
	switch {
	case is[x509.UnknownAuthorityError](err):
		return "Its certificate comes from an authority that this machine does not trust. " +
			"Set SSL_CERT_FILE to a file with that authority’s certificate, and start the service again."
	case is[x509.HostnameError](err):
		return "Its certificate is for another name."
	case is[x509.CertificateInvalidError](err):
		return "Its certificate has expired or is not valid."
	case errors.Is(err, http.ErrSchemeMismatch):
		return "It answers to http://, not to https://."
	case errors.Is(err, syscall.ECONNREFUSED):
		return "Nothing listens at that address."
	case errors.Is(err, io.EOF), errors.Is(err, syscall.ECONNRESET):
		return "The connection broke before the answer came."
	case os.IsTimeout(err):
		return "No answer came in time. A firewall may be in the way, or HTTPS_PROXY may need to be set."
	}
	// The address of a request may hold GitHub's code.
	if request, ok := errors.AsType[*url.Error](err); ok {
		err = request.Err
	}
	return "The cause: " + err.Error() + "."
}

func is[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}
