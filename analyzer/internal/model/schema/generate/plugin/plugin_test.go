package plugin

import (
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"reflect"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protowire"
)

// protocolSetting makes the test binary a provider that speaks that version.
const protocolSetting = "TEST_PROVIDER_PROTOCOL"

func TestMain(m *testing.M) {
	if protocol := os.Getenv(protocolSetting); protocol != "" {
		panic(serve(protocol))
	}
	m.Run()
}

func serve(protocol string) error {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	methods := map[string][]string{
		"5": {"GetSchema", "Configure", "ValidateResourceTypeConfig"}, "6": {"GetProviderSchema", "ConfigureProvider", "ValidateResourceConfig"},
	}[protocol]
	mux := http.NewServeMux()
	handle := func(method string, answer func(request message) message) {
		mux.HandleFunc("POST /tfplugin"+protocol+".Provider/"+method, func(w http.ResponseWriter, r *http.Request) {
			frame, _ := io.ReadAll(r.Body)
			_, _ = w.Write(append(make([]byte, 5), answer(frame[5:])...))
		})
	}
	handle(methods[0], func(message) message { return nil })
	handle(methods[1], func(request message) message { return complaints(1, request.one(2)) })
	handle(methods[2], func(request message) message { return complaints(1, request.one(2)) })
	handle("PlanResourceChange", func(request message) message {
		if string(request.one(1)) == "crashes" {
			fmt.Fprint(os.Stderr, "a log line\npanic: out of luck\n")
			os.Exit(2)
		}
		return withNumber(complaints(4, request.one(4)), 5, 1).withBytes(1, request.one(3)).withBytes(2, firstRule)
	})
	fmt.Printf("1|%s|tcp|%s|grpc\n", protocol, listener.Addr())
	server := &http.Server{Handler: mux, Protocols: &http.Protocols{}}
	server.Protocols.SetUnencryptedHTTP2(true)
	return server.Serve(listener)
}

func withNumber(m message, field protowire.Number, n uint64) message {
	return protowire.AppendVarint(protowire.AppendTag(m, field, protowire.VarintType), n)
}

// firstRule is the path rule[0].
var firstRule = message(nil).withBytes(1, message(nil).withBytes(1, []byte("rule"))).withBytes(1, withNumber(nil, 3, 0))

// complaints has a warning for any configuration, and an error too for "bad".
func complaints(field protowire.Number, config message) message {
	reply := message(nil).withBytes(field, withNumber(nil, 1, 2).withBytes(2, []byte("Deprecated")))
	if value, _ := config.value(); value == "bad" {
		reply = reply.withBytes(field, withNumber(nil, 1, 1).withBytes(2, []byte("Invalid")).withBytes(3, []byte("no")).withBytes(4, firstRule))
	}
	return reply
}

func testProvider(t *testing.T, protocol string, config any) *Provider {
	t.Helper()
	program, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	p := &Provider{Program: program, Env: []string{protocolSetting + "=" + protocol}, Config: config}
	t.Cleanup(p.Stop)
	return p
}

func TestCallsInEachProtocol(t *testing.T) {
	state := map[string]any{"id": Unknown{}, "size": int64(-3), "tags": []any{"a", true, nil}}
	invalid := []Fault{{"Invalid: no", Path{"rule", 0}}}
	for _, protocol := range []string{"5", "6"} {
		p := testProvider(t, protocol, nil)
		for config, want := range map[string]Planned{
			"good": {State: state, RequiresReplace: []Path{{"rule", 0}}, Legacy: true},
			"bad":  {Faults: invalid, Legacy: true},
		} {
			if got, err := p.Validate(t.Context(), "thing", config); err != nil || !reflect.DeepEqual(got, want.Faults) {
				t.Errorf("protocol %s validates %s as %v, %v", protocol, config, got, err)
			}
			if got, err := p.Plan(t.Context(), "thing", nil, state, config); err != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("protocol %s plans %s as %#v, %v", protocol, config, got, err)
			}
		}
	}
}

func TestAProviderStartsAgainAfterACrash(t *testing.T) {
	p := testProvider(t, "5", nil)
	if _, err := p.Plan(t.Context(), "crashes", nil, nil, nil); !errors.Is(err, ErrLost) || !strings.HasSuffix(err.Error(), "\npanic: out of luck\n") {
		t.Errorf("the crash gives %v", err)
	}
	if _, err := p.Plan(t.Context(), "thing", nil, nil, nil); err != nil {
		t.Error(err)
	}
}

func TestARefusedConfigurationIsNoCrash(t *testing.T) {
	_, err := testProvider(t, "6", "bad").Validate(t.Context(), "thing", nil)
	if err == nil || errors.Is(err, ErrLost) || !strings.Contains(err.Error(), "Invalid: no") {
		t.Errorf("got %v", err)
	}
}
