package browser_test

import (
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/cssleuth/cssleuth/browser"
)

// listen opens a TCP and a UDP port on loopback, and counts what reaches each.
func listen(t *testing.T) (ports *strings.Replacer, connections, packets *atomic.Int32) {
	t.Helper()
	tcp, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	udp, err := net.ListenPacket("udp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = tcp.Close(), udp.Close() })
	connections, packets = new(atomic.Int32), new(atomic.Int32)
	go func() {
		for conn, err := tcp.Accept(); err == nil; conn, err = tcp.Accept() {
			connections.Add(1)
			_ = conn.Close()
		}
	}()
	go func() {
		for buffer := make([]byte, 2048); ; packets.Add(1) {
			if _, _, err := udp.ReadFrom(buffer); err != nil {
				return
			}
		}
	}()
	_, port, _ := net.SplitHostPort(tcp.Addr().String())
	return strings.NewReplacer("$TCP", tcp.Addr().String(), "$NAMED", "localhost:"+port, "$UDP", udp.LocalAddr().String()), connections, packets
}

const talkativePage = `<!doctype html>
<link rel=preconnect href="http://$TCP"><link rel=preconnect href="http://$NAMED"><link rel=dns-prefetch href="//$NAMED">
<link rel=prefetch href="http://$TCP/"><link rel=stylesheet href="http://$TCP/"><script src="http://$NAMED/"></script>
<script type=speculationrules>{"prefetch": [{"urls": ["http://$TCP/next"]}]}</script>
<img src="http://$TCP/"><iframe src="http://$TCP/"></iframe><iframe sandbox srcdoc="<img src='http://$TCP/'>"></iframe>
<script>fetch("http://$TCP/"); navigator.sendBeacon("http://$TCP/"); open("http://$TCP/")</script>
<script>new WebSocket("ws://$TCP/")</script>
<script>new WebTransport("https://$UDP/")</script>
<script>new Worker(URL.createObjectURL(new Blob(['fetch("http://$TCP/"); new WebSocket("ws://$TCP/")'])))</script>
<script>
	const peer = new RTCPeerConnection({iceServers: [
		{urls: "stun:$UDP"}, {urls: "turn:$TCP?transport=tcp", username: "u", credential: "c"}]});
	peer.createDataChannel("chat");
	peer.setLocalDescription();
	setTimeout(() => document.body.insertAdjacentHTML("beforeend", "<li>done"), 1200);
</script>`

func TestSavedPageReachesNothing(t *testing.T) {
	t.Parallel()
	// The same page, served, shows that the page does try.
	ports, connections, _ := listen(t)
	load(t, browser.Request{URL: serve(t, ports.Replace(talkativePage)), Ready: has("li")})
	if connections.Load() == 0 {
		t.Fatal("online, the page made no connection")
	}

	ports, connections, packets := listen(t)
	for _, address := range []string{"", "http://$TCP/"} {
		p, _ := load(t, browser.Request{URL: ports.Replace(address), HTML: []byte(ports.Replace(talkativePage)), Ready: has("li")})
		expect(t, p, "li", "done")
		if p.URL() != ports.Replace(address) {
			t.Errorf("URL is %q, want %q", p.URL(), ports.Replace(address))
		}
	}
	if connections.Load() != 0 || packets.Load() != 0 {
		t.Errorf("offline, the page made %d connections and sent %d packets", connections.Load(), packets.Load())
	}
}

func TestSavedPageReadsNoLocalFile(t *testing.T) {
	t.Parallel()
	script := filepath.Join(t.TempDir(), "local.js")
	if err := os.WriteFile(script, []byte(`document.write("<li>local</li>")`), 0o600); err != nil {
		t.Fatal(err)
	}
	address := "file://" + filepath.ToSlash(script)
	p, _ := load(t, browser.Request{URL: address, HTML: []byte(`<li>saved</li><script src="` + address + `"></script><script src=local.js></script>`)})
	expect(t, p, "li", "saved")
}

func TestSavedPageStaysAndStartsAfresh(t *testing.T) {
	t.Parallel()
	for range 2 {
		p, _ := load(t, browser.Request{HTML: []byte(`<meta charset=windows-1252><meta http-equiv=refresh content="0; url=/away">
			<script>location = "/login"</script><li>café</li>
			<script>document.write("<li>" + localStorage.length); localStorage.seen = 1</script>`)})
		expect(t, p, "li", "café 0")
	}
}
