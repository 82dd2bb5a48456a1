// Package plugin runs a provider and asks it to validate and plan over Terraform's
// plugin protocol, versions 5 and 6. Values are plain Go values, as in JSON, or Unknown.
package plugin

import (
	"bufio"
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os/exec"
	"strings"
	"time"
)

// callTimeout ends a call in which the provider keeps retrying a request.
const callTimeout = 45 * time.Second

var handshakeEnv = []string{
	"TF_PLUGIN_MAGIC_COOKIE=d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2",
	"PLUGIN_PROTOCOL_VERSIONS=5,6",
}

// ErrLost is returned when the provider crashed or did not answer. The next call starts it again.
var ErrLost = errors.New("the provider crashed or did not answer")

// Provider is a provider's program and its configuration. It takes one call at a time.
type Provider struct {
	Program, Dir string
	Env          []string
	Config       any

	process  *exec.Cmd
	client   *http.Client
	protocol string
	log      crashLog
}

// crashLog keeps the start of a panic's report, and drops all else that the provider writes.
type crashLog struct{ report []byte }

func (l *crashLog) Write(text []byte) (int, error) {
	const kept = 1500
	if start := bytes.Index(text, []byte("panic: ")); l.report == nil && start >= 0 {
		l.report = append(l.report, text[start:]...)
	} else if l.report != nil && len(l.report) < kept {
		l.report = append(l.report, text...)
	}
	return len(text), nil
}

func (p *Provider) start(ctx context.Context) error {
	process := exec.Command(p.Program)
	process.Dir, process.Env = p.Dir, append(p.Env[:len(p.Env):len(p.Env)], handshakeEnv...)
	p.log = crashLog{}
	process.Stderr = &p.log
	output, err := process.StdoutPipe()
	if err != nil {
		return err
	}
	if err := process.Start(); err != nil {
		return err
	}
	p.process = process
	line, err := bufio.NewReader(output).ReadString('\n')
	// The line is core version|protocol|network|address|grpc.
	fields := strings.Split(line, "|")
	if err != nil || len(fields) < 5 {
		return fmt.Errorf("%s did not offer a connection: %q", p.Program, line)
	}
	transport := &http.Transport{Protocols: &http.Protocols{}, DialContext: func(context.Context, string, string) (net.Conn, error) {
		return net.Dial(fields[2], fields[3])
	}}
	transport.Protocols.SetUnencryptedHTTP2(true)
	p.client, p.protocol = &http.Client{Transport: transport}, fields[1]
	return p.configure(ctx)
}

// Stop ends the provider's process, if it runs.
func (p *Provider) Stop() {
	if p.process != nil {
		_ = p.process.Process.Kill() // it may have crashed already
		_ = p.process.Wait()
		p.process = nil
	}
}

// call makes one gRPC call. The method has a name for each version of the protocol.
func (p *Provider) call(ctx context.Context, method5, method6 string, request []byte) (message, error) {
	if p.process == nil {
		if err := p.start(ctx); err != nil {
			p.Stop()
			return nil, fmt.Errorf("starting the provider: %s", err.Error())
		}
	}
	method := method5
	if p.protocol == "6" {
		method = method6
	}
	reply, err := p.post(ctx, method, request)
	if err != nil {
		p.Stop()
		return nil, fmt.Errorf("%w: %w\n%s", ErrLost, err, p.log.report)
	}
	return reply, nil
}

func (p *Provider) post(ctx context.Context, method string, request []byte) (message, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	const frameHeader = 5
	frame := append(binary.BigEndian.AppendUint32([]byte{0}, uint32(len(request))), request...)
	post, err := http.NewRequestWithContext(ctx, http.MethodPost, "http://plugin/tfplugin"+p.protocol+".Provider/"+method, bytes.NewReader(frame))
	if err != nil {
		return nil, err
	}
	post.Header = http.Header{"Content-Type": {"application/grpc"}, "Te": {"trailers"}}
	response, err := p.client.Do(post)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		return nil, err
	}
	if len(body) < frameHeader {
		return nil, fmt.Errorf("%s: %s%s", method, response.Header.Get("Grpc-Message"), response.Trailer.Get("Grpc-Message"))
	}
	return body[frameHeader:], nil
}
