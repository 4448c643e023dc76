package browser

import (
	"context"
	"crypto/tls"
	"crypto/x509"
)

// ID is Chromium's name for the tab.
func (t *Tab) ID() string { return string(t.mainFrame()) }

// Trust has plain requests accept a test's certificate.
func (b *Browser) Trust(certificate *x509.Certificate) {
	roots := x509.NewCertPool()
	roots.AddCert(certificate)
	b.transport.TLSClientConfig = &tls.Config{RootCAs: roots, ServerName: certificate.DNSNames[0]}
}

// Context lets a test send commands of its own.
func (t *Tab) Context() context.Context { return t.ctx }
