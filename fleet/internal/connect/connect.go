// Package connect reaches a Temporal server, with the settings that Temporal's own tools read.
package connect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"strings"
	"time"

	"github.com/spf13/pflag"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/contrib/envconfig"
	"google.golang.org/grpc/codes"

	"github.com/cssleuth/cssleuth/internal/base/fault"
)

// DefaultTaskQueue is where clients and workers meet unless they name another.
const DefaultTaskQueue = "cssleuth"

const dialTimeout = 5 * time.Second

// Flags name a server. What they leave empty comes from Temporal's variables, then from its config file.
type Flags struct {
	Address   string
	Namespace string
	TaskQueue string

	profile, configFile                   string
	tls                                   optionalBool
	certPath, keyPath, caPath, serverName string

	timeout time.Duration // for tests
}

// Add declares the flags. The API key has none, since other users can read a command line.
func (f *Flags) Add(flags *pflag.FlagSet) {
	flags.StringVar(&f.Address, "temporal", "", "the Temporal server's `address` (default $TEMPORAL_ADDRESS, or "+client.DefaultHostPort+")")
	flags.StringVar(&f.Namespace, "namespace", "", "the Temporal namespace's `name` (default $TEMPORAL_NAMESPACE, or \"default\")")
	flags.StringVar(&f.TaskQueue, "task-queue", DefaultTaskQueue, "the `name` of the queue that clients and workers share")
	flags.StringVar(&f.profile, "temporal-profile", "", "the `name` of a profile in temporal.toml (default $TEMPORAL_PROFILE)")
	flags.StringVar(&f.configFile, "config-file", "", "Temporal's config `file` (default $TEMPORAL_CONFIG_FILE, or the user's temporal.toml)")
	flags.VarPF(&f.tls, "tls", "", "reach Temporal over TLS, as is done anyway with $TEMPORAL_API_KEY or a --tls-* flag").NoOptDefVal = "true"
	flags.StringVar(&f.certPath, "tls-cert-path", "", "the `file` with the client's certificate for Temporal")
	flags.StringVar(&f.keyPath, "tls-key-path", "", "the `file` with that certificate's private key")
	flags.StringVar(&f.caPath, "tls-ca-path", "", "the `file` with the certificate of the Temporal server's authority")
	flags.StringVar(&f.serverName, "tls-server-name", "", "the `name` in the Temporal server's certificate, if not its host's")
}

// Dial returns a client of a server that has answered, has accepted the credentials and has
// the namespace. Otherwise the error matches cssleuth.ErrUnreachable, unless a setting is invalid.
func (f *Flags) Dial(ctx context.Context) (client.Client, error) {
	options, err := f.options()
	if err != nil {
		return nil, fmt.Errorf("cannot use the settings for Temporal: %w", err)
	}
	return dial(ctx, options, cmp.Or(f.timeout, dialTimeout))
}

// Local is like [Flags.Dial] for a development server, to which no variable or profile applies.
func Local(ctx context.Context, address, namespace string) (client.Client, error) {
	return dial(ctx, client.Options{HostPort: address, Namespace: namespace}, dialTimeout)
}

func dial(ctx context.Context, options client.Options, timeout time.Duration) (client.Client, error) {
	options.HostPort = cmp.Or(options.HostPort, client.DefaultHostPort)
	options.Namespace = cmp.Or(options.Namespace, client.DefaultNamespace)
	options.Logger = newLogger(os.Stderr, options.HostPort)
	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	c, err := client.DialContext(limited, options)
	if err == nil {
		// A server may answer the first call without looking at the key or the namespace.
		_, err = c.WorkflowService().DescribeNamespace(limited, &workflowservice.DescribeNamespaceRequest{Namespace: options.Namespace})
		if err == nil {
			return c, nil
		}
		c.Close()
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return nil, fault.Errorf(fault.ErrUnreachable, "cannot use Temporal at %s: %s", options.HostPort, explain(err, options))
}

// explain returns the cause of a failure to connect, and the next step.
func explain(err error, options client.Options) string {
	const start = "; start a server with `cssleuth-fleet dev`, or name yours with --temporal or TEMPORAL_ADDRESS"
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	if _, missing := errors.AsType[*serviceerror.NamespaceNotFound](err); missing {
		return fmt.Sprintf("it has no namespace %q; name another with --namespace, or create it with `temporal operator namespace create`", options.Namespace)
	}
	status := serviceerror.ToStatus(err)
	// gRPC passes on only the text of a failure in the transport.
	_, detail, _ := strings.Cut(status.Message(), "desc = ")
	detail = strings.TrimPrefix(strings.Trim(cmp.Or(detail, status.Message()), `".`), "transport: ")
	has := func(text string) bool { return strings.Contains(detail, text) }
	secure := options.ConnectionOptions.TLS != nil
	switch code := status.Code(); {
	case code == codes.Unauthenticated, code == codes.PermissionDenied:
		return fmt.Sprintf("it refuses access to the namespace %q (%s); check TEMPORAL_API_KEY or the client's certificate, and --namespace", options.Namespace, detail)
	case has("does not look like a TLS handshake"):
		return "it does not speak TLS, which an API key or a TLS setting turns on; pass --tls=false"
	case has("x509:"):
		_, reason, _ := strings.Cut(detail, "x509: ")
		return "its certificate is not accepted (" + reason + "); check --tls-ca-path and --tls-server-name"
	case has("refused"):
		return "nothing listens there" + start
	case has("produced zero addresses"), has("no such host"):
		return "there is no such host" + start
	case code == codes.DeadlineExceeded, errors.Is(err, context.DeadlineExceeded):
		return "no answer in time" + start
	case secure && !has("while dialing"):
		return detail + "; if it asks for a client's certificate, check --tls-cert-path and --tls-key-path"
	case has("server preface"), has("connection reset"), has("broken pipe"):
		return "what listens there is not Temporal, or expects --tls" + start
	}
	return detail + start
}

func (f *Flags) options() (client.Options, error) {
	// The library takes a missing file for an empty one, which would lead to the default server.
	if file := cmp.Or(f.configFile, os.Getenv("TEMPORAL_CONFIG_FILE")); file != "" {
		if _, err := os.Stat(file); err != nil {
			return client.Options{}, err
		}
	}
	profile, err := envconfig.LoadClientConfigProfile(envconfig.LoadClientConfigProfileOptions{ConfigFilePath: f.configFile, ConfigFileProfile: f.profile})
	if err != nil {
		return client.Options{}, err
	}
	profile.Address = cmp.Or(f.Address, profile.Address, client.DefaultHostPort)
	profile.Namespace = cmp.Or(f.Namespace, profile.Namespace, client.DefaultNamespace)
	if _, _, err := net.SplitHostPort(profile.Address); err != nil && !strings.Contains(profile.Address, ":/") || strings.HasPrefix(profile.Address, "http://") || strings.HasPrefix(profile.Address, "https://") {
		return client.Options{}, fmt.Errorf("the address %q is not HOST:PORT, such as %s", profile.Address, client.DefaultHostPort)
	}
	f.overrideTLS(&profile)
	return profile.ToClientOptions(envconfig.ToClientOptionsRequest{})
}

func (f *Flags) overrideTLS(profile *envconfig.ClientConfigProfile) {
	if !f.tls.set && cmp.Or(f.certPath, f.keyPath, f.caPath, f.serverName) == "" {
		return
	}
	profile.TLS = cmp.Or(profile.TLS, &envconfig.ClientConfigTLS{})
	tls := profile.TLS
	tls.Disabled = f.tls.set && !f.tls.value
	tls.ServerName = cmp.Or(f.serverName, tls.ServerName)
	if f.certPath != "" {
		tls.ClientCertPath, tls.ClientCertData = f.certPath, nil
	}
	if f.keyPath != "" {
		tls.ClientKeyPath, tls.ClientKeyData = f.keyPath, nil
	}
	if f.caPath != "" {
		tls.ServerCACertPath, tls.ServerCACertData = f.caPath, nil
	}
}
