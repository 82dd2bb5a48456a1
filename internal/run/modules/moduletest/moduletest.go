// Package moduletest serves module registries and git repositories on loopback, for tests.
package moduletest

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"encoding/pem"
	"errors"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/fstest"

	"tfsteady/internal/testing/testenv"
)

// Registry has one module, and more routes can be added.
type Registry struct {
	*httptest.Server
	Routes *http.ServeMux
	// Host is the name to allow, and Source the module's address.
	Host, Source string
	Requests     atomic.Int64

	// locations has where each version is kept.
	locations sync.Map
}

// NewRegistry starts a registry that ends with the test.
func NewRegistry(t testing.TB) *Registry {
	r := &Registry{Routes: http.NewServeMux()}
	r.Server = httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		r.Requests.Add(1)
		r.Routes.ServeHTTP(w, request)
	}))
	t.Cleanup(r.Close)
	r.Host = r.Listener.Addr().String()
	r.Source = r.Host + "/acme/network/aws"
	r.Serve("/.well-known/", []byte(`{"modules.v1": "/v1/modules/"}`))
	r.Routes.HandleFunc("/v1/modules/acme/network/aws/versions", r.versions)
	r.Routes.HandleFunc("/v1/modules/acme/network/aws/{version}/download", r.download)
	return r
}

// Release adds a version, which is kept at location.
func (r *Registry) Release(version, location string) { r.locations.Store(version, location) }

// ReleaseFiles adds a version that the registry itself serves as an archive.
func (r *Registry) ReleaseFiles(t testing.TB, version string, files map[string]string) {
	r.Serve("/"+version+".tar.gz", TarGzip(t, files))
	r.Release(version, "/"+version+".tar.gz")
}

// Serve answers a route with fixed content.
func (r *Registry) Serve(pattern string, content []byte) {
	r.Routes.HandleFunc(pattern, func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(content) })
}

// CertificateFile returns a value for SSL_CERT_FILE with which a process trusts the registry.
func (r *Registry) CertificateFile(t testing.TB) string {
	name := filepath.Join(t.TempDir(), "registry.pem")
	check(t, os.WriteFile(name, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: r.Certificate().Raw}), 0o600))
	return name
}

func (r *Registry) versions(w http.ResponseWriter, _ *http.Request) {
	var versions []any
	for version := range r.locations.Range {
		versions = append(versions, map[string]any{"version": version})
	}
	_ = json.NewEncoder(w).Encode(map[string]any{"modules": []any{map[string]any{"versions": versions}}})
}

func (r *Registry) download(w http.ResponseWriter, request *http.Request) {
	location, _ := r.locations.Load(request.PathValue("version"))
	w.Header().Set("X-Terraform-Get", location.(string))
	w.WriteHeader(http.StatusNoContent)
}

// TarGzip archives files. A content of "-> TARGET" makes a symbolic link.
func TarGzip(t testing.TB, files map[string]string) []byte {
	var archive bytes.Buffer
	zipper := gzip.NewWriter(&archive)
	w := tar.NewWriter(zipper)
	for name, content := range files {
		if target, ok := strings.CutPrefix(content, "-> "); ok {
			check(t, w.WriteHeader(&tar.Header{Name: name, Typeflag: tar.TypeSymlink, Linkname: target}))
			continue
		}
		check(t, w.WriteHeader(&tar.Header{Name: name, Size: int64(len(content))}))
		_, err := w.Write([]byte(content))
		check(t, err)
	}
	check(t, errors.Join(w.Close(), zipper.Close()))
	return archive.Bytes()
}

// Git is a repository that git's own server offers over HTTP.
type Git struct {
	URL      string
	Requests atomic.Int64

	t   testing.TB
	dir string
}

// NewGit starts an empty repository on the branch main, which ends with the test.
func NewGit(t testing.TB) *Git {
	program := testenv.Need(t, "git")
	g := &Git{t: t, dir: filepath.Join(t.TempDir(), "network.git")}
	check(t, os.Mkdir(g.dir, 0o700))
	g.Run("init", "--quiet", "--initial-branch=main")
	backend := &cgi.Handler{
		Path: program, Args: []string{"http-backend"},
		Env: []string{"GIT_PROJECT_ROOT=" + filepath.Dir(g.dir), "GIT_HTTP_EXPORT_ALL=1"},
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		g.Requests.Add(1)
		backend.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	g.URL = server.URL + "/network.git"
	return g
}

// Commit commits exactly these files, and returns the hash.
func (g *Git) Commit(files map[string]string) string {
	g.Run("rm", "-r", "--quiet", "--ignore-unmatch", ".")
	tree := fstest.MapFS{}
	for name, content := range files {
		tree[name] = &fstest.MapFile{Data: []byte(content)}
	}
	check(g.t, os.CopyFS(g.dir, tree))
	g.Run("add", ".")
	g.Run("commit", "--quiet", "--message=Change")
	return g.Run("rev-parse", "HEAD")
}

// Run runs git in the repository.
func (g *Git) Run(args ...string) string {
	command := exec.Command("git", append([]string{"-c", "user.name=Test", "-c", "user.email=test@example.com"}, args...)...)
	command.Dir, command.Env, command.Stderr = g.dir, []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}, g.t.Output()
	output, err := command.Output()
	check(g.t, err)
	return strings.TrimSpace(string(output))
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
