package netguard

import (
	"context"
	"errors"
	"io"
	"net"
	"net/url"
	"strconv"
	"sync"
	"time"
)

const (
	// greetingLimit is how long a client may take to say where it wants to go.
	greetingLimit = 10 * time.Second
	// keptFailures bounds what a page can make the proxy remember.
	keptFailures = 1024
	acceptPause  = 50 * time.Millisecond
)

// The parts of SOCKS 5 (RFC 1928) that Chromium uses. It sends even an IP address as a name.
const (
	socksRequest = "\x05\x01\x00\x03" // connect, to a name
	socksNoLogin = "\x05\x00"
	socksGranted = "\x05\x00\x00\x01\x00\x00\x00\x00\x00\x00"
	socksRefused = "\x05\x02\x00\x01\x00\x00\x00\x00\x00\x00"
)

// A Proxy lets Chromium connect through a Go function. It is a SOCKS proxy on
// loopback: unlike an HTTP one it leaves requests alone, and no page can speak to it.
type Proxy struct {
	dial     func(ctx context.Context, network, address string) (net.Conn, error)
	listener net.Listener
	stop     context.CancelFunc
	running  sync.WaitGroup

	mu       sync.Mutex
	failures map[string]error
}

// Listen starts a proxy that makes every connection with dial.
func Listen(dial func(ctx context.Context, network, address string) (net.Conn, error)) (*Proxy, error) {
	ctx, stop := context.WithCancel(context.Background())
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		stop()
		return nil, err
	}
	p := &Proxy{dial: dial, listener: listener, stop: stop, failures: map[string]error{}}
	p.running.Go(func() {
		for ctx.Err() == nil {
			if client, err := listener.Accept(); err == nil {
				p.running.Go(func() { p.serve(ctx, client) })
			} else if ctx.Err() == nil {
				time.Sleep(acceptPause) // Out of file descriptors, for now.
			}
		}
	})
	return p, nil
}

// URL returns the proxy's address.
func (p *Proxy) URL() *url.URL { return &url.URL{Scheme: "socks5", Host: p.listener.Addr().String()} }

// Failure returns why the latest connection to a host:port failed, which SOCKS
// cannot tell the client, or nil.
func (p *Proxy) Failure(address string) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.failures[address]
}

// Close ends the proxy and its connections, and waits until they are gone.
func (p *Proxy) Close() {
	p.stop()
	_ = p.listener.Close()
	p.running.Wait()
}

func (p *Proxy) serve(ctx context.Context, client net.Conn) {
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	context.AfterFunc(ctx, func() { _ = client.Close() })
	_ = client.SetDeadline(time.Now().Add(greetingLimit))
	address, err := destination(client)
	if err != nil {
		return
	}
	_ = client.SetDeadline(time.Time{})
	server, err := p.dial(ctx, "tcp", address)
	p.note(address, err)
	if err != nil {
		_, _ = io.WriteString(client, socksRefused)
		return
	}
	context.AfterFunc(ctx, func() { _ = server.Close() })
	_, _ = io.WriteString(client, socksGranted)
	p.running.Go(func() {
		defer hangUp()
		_, _ = io.Copy(server, client)
	})
	_, _ = io.Copy(client, server)
}

func (p *Proxy) note(address string, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.failures) >= keptFailures {
		clear(p.failures)
	}
	p.failures[address] = err
}

// destination reads a client's greeting and request.
func destination(client io.ReadWriter) (string, error) {
	if _, err := counted(client, "\x05", 0); err != nil {
		return "", err
	}
	if _, err := io.WriteString(client, socksNoLogin); err != nil {
		return "", err
	}
	to, err := counted(client, socksRequest, 2)
	if err != nil {
		return "", err
	}
	host, port := to[:len(to)-2], to[len(to)-2:]
	return net.JoinHostPort(string(host), strconv.Itoa(int(port[0])<<8|int(port[1]))), nil
}

// counted reads a fixed head and a length, and returns that many bytes and some extra.
func counted(r io.Reader, head string, extra int) ([]byte, error) {
	start := make([]byte, len(head)+1)
	if _, err := io.ReadFull(r, start); err != nil {
		return nil, err
	}
	if string(start[:len(head)]) != head {
		return nil, errors.ErrUnsupported
	}
	body := make([]byte, int(start[len(head)])+extra)
	_, err := io.ReadFull(r, body)
	return body, err
}
