package connect

import (
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/spf13/pflag"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/api/workflowservice/v1"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	"github.com/cssleuth/cssleuth/internal/base/fault"
)

// A service has one namespace and may ask for a key. Like Temporal, it tells anyone its version.
type service struct {
	workflowservice.UnimplementedWorkflowServiceServer
	namespace, key string
}

func (service) GetSystemInfo(context.Context, *workflowservice.GetSystemInfoRequest) (*workflowservice.GetSystemInfoResponse, error) {
	return &workflowservice.GetSystemInfoResponse{}, nil
}

func (s service) DescribeNamespace(ctx context.Context, request *workflowservice.DescribeNamespaceRequest) (*workflowservice.DescribeNamespaceResponse, error) {
	if s.key != "" && !slices.Contains(metadata.ValueFromIncomingContext(ctx, "authorization"), "Bearer "+s.key) {
		return nil, status.Error(codes.Unauthenticated, "Request unauthorized.")
	}
	if request.Namespace != s.namespace {
		return nil, serviceerror.ToStatus(serviceerror.NewNamespaceNotFound(request.Namespace)).Err()
	}
	return &workflowservice.DescribeNamespaceResponse{}, nil
}

func listen(t *testing.T) net.Listener {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { listener.Close() })
	return listener
}

func serve(t *testing.T, s service, config *tls.Config) string {
	t.Helper()
	var options []grpc.ServerOption
	if config != nil {
		options = append(options, grpc.Creds(credentials.NewTLS(config)))
	}
	server, listener := grpc.NewServer(options...), listen(t)
	workflowservice.RegisterWorkflowServiceServer(server, s)
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(server.Stop)
	return listener.Addr().String()
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// certify writes cert.pem and key.pem, which serve for server, client and authority alike.
func certify(t *testing.T) (tls.Certificate, *x509.CertPool) {
	public, private, err := ed25519.GenerateKey(nil)
	must(t, err)
	template := &x509.Certificate{
		NotAfter: time.Now().Add(time.Hour), IsCA: true, BasicConstraintsValid: true,
		IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, DNSNames: []string{"temporal.test"},
	}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	must(t, err)
	key, err := x509.MarshalPKCS8PrivateKey(private)
	must(t, err)
	must(t, os.WriteFile("cert.pem", pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}), 0o600))
	must(t, os.WriteFile("key.pem", pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}), 0o600))
	pair, err := tls.LoadX509KeyPair("cert.pem", "key.pem")
	must(t, err)
	pool := x509.NewCertPool()
	pool.AddCert(pair.Leaf)
	return pair, pool
}

// isolate hides the user's own settings, and moves to an empty folder.
func isolate(t *testing.T) {
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "TEMPORAL_") {
			t.Setenv(name, "")
			must(t, os.Unsetenv(name))
		}
	}
	home := t.TempDir()
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "AppData"} {
		t.Setenv(name, home)
	}
	t.Chdir(home)
}

// parse reads variables and flags as a shell would.
func parse(t *testing.T, line string) *Flags {
	t.Helper()
	words := strings.Fields(line)
	for ; len(words) > 0 && strings.HasPrefix(words[0], "TEMPORAL_"); words = words[1:] {
		name, value, _ := strings.Cut(words[0], "=")
		t.Setenv(name, value)
	}
	f, flags := &Flags{timeout: time.Minute}, pflag.NewFlagSet("", pflag.ContinueOnError)
	f.Add(flags)
	must(t, flags.Parse(words))
	return f
}

func TestDial(t *testing.T) {
	isolate(t)
	certificate, pool := certify(t)
	certificates := []tls.Certificate{certificate}
	plain := serve(t, service{namespace: "default"}, nil)
	keyed := serve(t, service{namespace: "team", key: "right"}, &tls.Config{Certificates: certificates})
	mutual := serve(t, service{namespace: "default"}, &tls.Config{Certificates: certificates, ClientCAs: pool, ClientAuth: tls.RequireAndVerifyClientCert})
	web := httptest.NewServer(http.NotFoundHandler())
	defer web.Close()
	addresses := strings.NewReplacer("PLAIN", plain, "KEYED", keyed, "MUTUAL", mutual, "WEB", web.Listener.Addr().String())

	folder, err := os.UserConfigDir()
	must(t, err)
	must(t, os.MkdirAll(filepath.Join(folder, "temporalio"), 0o700))
	profile := fmt.Sprintf("address = %q\nnamespace = 'team'\napi_key = 'right'\ntls.server_ca_cert_path = 'cert.pem'\n", keyed)
	must(t, os.WriteFile(filepath.Join(folder, "temporalio", "temporal.toml"), []byte("[profile.cloud]\n"+profile), 0o600))
	must(t, os.WriteFile("other.toml", []byte("[profile.default]\n"+profile), 0o600))

	for line, want := range map[string]string{
		"--temporal PLAIN":                                          "",
		"TEMPORAL_ADDRESS=PLAIN":                                    "",
		"TEMPORAL_ADDRESS=WEB --temporal PLAIN":                     "",
		"TEMPORAL_NAMESPACE=a --temporal PLAIN --namespace default": "",
		"TEMPORAL_NAMESPACE=a --temporal PLAIN":                     `no namespace "a"`,
		"--temporal WEB":                                            "cssleuth-fleet dev",

		"TEMPORAL_API_KEY=right --temporal KEYED --namespace team --tls-ca-path cert.pem":                    "",
		"TEMPORAL_API_KEY=right TEMPORAL_TLS_SERVER_CA_CERT_PATH=cert.pem --temporal KEYED --namespace team": "",
		"TEMPORAL_API_KEY=hunter2 --temporal KEYED --namespace team --tls-ca-path cert.pem":                  "check TEMPORAL_API_KEY",
		"TEMPORAL_API_KEY=right --temporal KEYED":                                                            "check --tls-ca-path",
		"TEMPORAL_API_KEY=hunter2 --temporal PLAIN":                                                          "pass --tls=false",
		"TEMPORAL_API_KEY=right --temporal PLAIN --tls=false":                                                "",
		"--temporal PLAIN --tls": "does not speak TLS",
		"--temporal KEYED":       "expects --tls",

		"--temporal MUTUAL --tls-ca-path cert.pem --tls-cert-path cert.pem --tls-key-path key.pem --tls-server-name temporal.test": "",
		"TEMPORAL_TLS_CLIENT_CERT_PATH=cert.pem TEMPORAL_TLS_CLIENT_KEY_PATH=key.pem --temporal MUTUAL --tls-ca-path cert.pem":     "",
		"--temporal MUTUAL --tls-ca-path cert.pem":                              "--tls-cert-path",
		"--temporal MUTUAL --tls-ca-path cert.pem --tls-server-name other.test": "not other.test",

		"--temporal KEYED --temporal-profile cloud":                        "",
		"TEMPORAL_PROFILE=cloud --temporal KEYED":                          "",
		"TEMPORAL_PROFILE=cloud TEMPORAL_API_KEY=hunter2 --temporal KEYED": "refuses access",
		"TEMPORAL_CONFIG_FILE=other.toml --temporal KEYED":                 "",
		"--temporal KEYED --config-file other.toml":                        "",
	} {
		t.Run(line, func(t *testing.T) {
			c, err := parse(t, addresses.Replace(line)).Dial(t.Context())
			if want == "" {
				must(t, err)
				c.Close()
			} else if !errors.Is(err, fault.ErrUnreachable) || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
				t.Errorf("got %v, want an unreachable server and %q", err, want)
			}
		})
	}
	t.Run("the profile's address", func(t *testing.T) {
		if options, err := parse(t, "--temporal-profile cloud").options(); err != nil || options.HostPort != keyed {
			t.Errorf("got %q, %v; want %s", options.HostPort, err, keyed)
		}
	})
}

func TestInvalidSettings(t *testing.T) {
	isolate(t)
	for line, want := range map[string]string{
		"--temporal localhost":             "not HOST:PORT",
		"--temporal http://localhost:7233": "not HOST:PORT",
		"--temporal-profile absent":        "profile absent",
		"--config-file absent.toml":        "absent.toml",
		"--tls-ca-path absent.pem":         "absent.pem",
		"--tls-cert-path cert.pem":         "other must be present",
	} {
		if _, err := parse(t, line).options(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", line, err, want)
		}
	}
}

func TestASilentPort(t *testing.T) {
	isolate(t)
	f := parse(t, "--temporal "+listen(t).Addr().String())
	f.timeout = 100 * time.Millisecond
	if _, err := f.Dial(t.Context()); !errors.Is(err, fault.ErrUnreachable) || !strings.Contains(err.Error(), "no answer in time; start a server with `cssleuth-fleet dev`") {
		t.Errorf("got %v, want a time-out with the next step", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := f.Dial(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want the cancellation", err)
	}
}
