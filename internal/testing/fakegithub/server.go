// Package fakegithub is a GitHub on loopback, for tests that drive the real
// client. It refuses what GitHub refuses, as far as tfsteady could ask for it.
package fakegithub

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/golang-jwt/jwt/v4"
)

// AppID is the id of the one App that the server knows.
const AppID = 4711

// Server is safe for concurrent use.
type Server struct {
	// URL is the web host, and with a slash the REST root. That is also at
	// URL/api/v3/, as on Enterprise Server.
	URL string
	// Key is the App's private key in PEM form, and Secret its webhook secret.
	Key, Secret string
	// WebhookURL is where deliveries go. Set it while no call is under way.
	WebhookURL string

	t   testing.TB
	mux *http.ServeMux

	mu         sync.Mutex
	lastID     int64
	accounts   map[string]*account
	repos      map[string]*Repo
	tokens     map[string]token
	deliveries []delivery
	calls      []string
	intercept  Interceptor
}

// Interceptor stands before the server, to hold a call up or make it fail.
type Interceptor func(w http.ResponseWriter, r *http.Request, serve http.Handler)

var appKey = sync.OnceValues(func() (*rsa.PrivateKey, error) { return rsa.GenerateKey(rand.Reader, 2048) })

// New starts a server that ends with the test. A call that is refused as
// invalid fails the test.
func New(t testing.TB) *Server {
	t.Helper()
	key, err := appKey()
	if err != nil {
		t.Fatal(err)
	}
	s := &Server{
		Key:    string(pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)})),
		Secret: rand.Text(),
		t:      t, mux: http.NewServeMux(), lastID: 5_000_000_000, // GitHub's ids do not fit in 32 bits
		accounts: map[string]*account{}, repos: map[string]*Repo{}, tokens: map[string]token{},
	}
	s.routeApp()
	s.routeGit()
	s.routeChecks()
	s.routePulls()
	server := httptest.NewServer(http.HandlerFunc(s.serve))
	t.Cleanup(server.Close)
	s.URL = server.URL
	return s
}

// Handle adds a route, with the patterns of [http.ServeMux].
func (s *Server) Handle(pattern string, handler http.Handler) { s.mux.Handle(pattern, handler) }

// Intercept puts i, or nil, before every call from now on.
func (s *Server) Intercept(i Interceptor) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.intercept = i
}

// Calls returns the "METHOD /path" of each call so far that contains part.
func (s *Server) Calls(part string) []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.calls), func(call string) bool { return !strings.Contains(call, part) })
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	if r.URL.Path == "/api/graphql" {
		r.URL.Path = "/graphql"
	} else if path, ok := strings.CutPrefix(r.URL.Path, "/api/v3"); ok && path != "/graphql" {
		r.URL.Path, r.URL.RawPath = path, ""
	}
	s.mu.Lock()
	s.calls = append(s.calls, r.Method+" "+r.URL.Path)
	intercept := s.intercept
	s.mu.Unlock()
	if intercept != nil {
		intercept(w, r, s.mux)
	} else {
		s.mux.ServeHTTP(w, r)
	}
}

func (s *Server) newID() int64 {
	s.lastID++
	return s.lastID
}

// object is a JSON object.
type object = map[string]any

// refusal is an answer with a status of 400 or more.
type refusal struct {
	status  int
	message string
}

var notFound = refusal{http.StatusNotFound, "Not Found"}

// call is an authenticated request. repo is set where the path names one.
type call struct {
	*http.Request
	w     http.ResponseWriter
	token token
	repo  *Repo
}

// route serves a pattern under the lock. Its handler returns a refusal, bytes,
// a value for JSON, or nil when it has answered by itself.
func (s *Server) route(pattern string, handle func(call) any) {
	s.mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		c := call{Request: r, w: w}
		answer := s.authenticate(&c)
		if answer == nil {
			answer = handle(c)
		}
		switch answer := answer.(type) {
		case nil:
		case []byte:
			_, _ = w.Write(answer)
		case refusal:
			w.WriteHeader(answer.status)
			_ = json.NewEncoder(w).Encode(object{"message": answer.message})
		default:
			_ = json.NewEncoder(w).Encode(answer)
		}
	})
}

func (s *Server) authenticate(c *call) any {
	_, credential, _ := strings.Cut(c.Header.Get("Authorization"), " ")
	if strings.HasPrefix(c.URL.Path, "/app") {
		var claims jwt.RegisteredClaims
		_, err := jwt.ParseWithClaims(credential, &claims, func(*jwt.Token) (any, error) {
			key, err := appKey()
			return &key.PublicKey, err
		})
		if err != nil || claims.Issuer != strconv.Itoa(AppID) {
			return refusal{http.StatusUnauthorized, "A JSON web token could not be decoded"}
		}
		return nil
	}
	var known bool
	if c.token, known = s.tokens[credential]; !known || c.token.account.uninstalled {
		return refusal{http.StatusUnauthorized, "Bad credentials"}
	}
	c.token.account.used++
	c.w.Header().Set("X-RateLimit-Remaining", strconv.Itoa(5000-c.token.account.used))
	c.w.Header().Set("X-RateLimit-Limit", "5000")
	c.w.Header().Set("X-RateLimit-Reset", "4102444800")
	if owner := c.PathValue("owner"); owner != "" {
		c.repo = s.repos[strings.ToLower(owner+"/"+c.PathValue("repo"))]
		if c.repo == nil || c.repo.visibility != "public" && !c.repo.isIn(c.token.account) {
			return notFound
		}
	}
	return nil
}

// invalid fails the test: tfsteady must never earn a 422.
func (s *Server) invalid(c call, format string, args ...any) refusal {
	message := fmt.Sprintf(format, args...)
	s.t.Errorf("GitHub refuses %s %s: %s", c.Method, c.URL.Path, message)
	return refusal{http.StatusUnprocessableEntity, message}
}

// decode leaves the value empty for a body that a killed sender cut short.
func decode[T any](c call) (value T, ok bool) {
	ok = json.NewDecoder(c.Body).Decode(&value) == nil
	return value, ok
}

var unreadable = refusal{http.StatusBadRequest, "Problems parsing JSON"}

func (c call) number(name string) int64 {
	n, _ := strconv.ParseInt(c.PathValue(name), 10, 64)
	return n
}

// page returns the asked page of a list, and links to the next.
func page[T any](c call, all []T) []T {
	number, _ := strconv.Atoi(c.FormValue("page"))
	size, _ := strconv.Atoi(c.FormValue("per_page"))
	if number = max(number, 1); size == 0 {
		size = 30
	}
	if number*size < len(all) {
		c.w.Header().Set("Link", fmt.Sprintf(`<http://%s%s?page=%d>; rel="next"`, c.Host, c.URL.Path, number+1))
	}
	return all[min((number-1)*size, len(all)):min(number*size, len(all))]
}
