package fleettest

import (
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"

	"github.com/cssleuth/cssleuth/fleet/internal/child"
	"github.com/cssleuth/cssleuth/fleet/internal/devserver"
)

const bucket, region, accessKey = "fleet", "us-east-1", "tester"

// S3 starts SeaweedFS with one bucket. It returns a location in that bucket, and
// the variables, as NAME=value, with which a process reaches it.
func S3(t testing.TB) (location string, env []string) {
	t.Helper()
	weed, secret := Need(t, "weed"), rand.Text()
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute)
	defer cancel()
	for attempt := 1; ; attempt++ {
		port := FreePort(t)
		server, err := child.Start(seaweed(t, weed, port, secret))
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(server.Kill)
		address := devserver.Address(port)
		err = server.Await(ctx, func() bool {
			// Until the server says that it has the port, that may be another program's.
			return strings.Contains(server.Output(), "Start Seaweed S3 API Server") && makeBucket(ctx, address, secret) == nil
		})
		if err == nil {
			return "s3://" + bucket + "/tests", []string{
				"AWS_ENDPOINT_URL_S3=http://" + address, "AWS_REGION=" + region,
				"AWS_ACCESS_KEY_ID=" + accessKey, "AWS_SECRET_ACCESS_KEY=" + secret, "AWS_SESSION_TOKEN=",
				"AWS_PROFILE=", "AWS_CONFIG_FILE=" + os.DevNull, "AWS_SHARED_CREDENTIALS_FILE=" + os.DevNull,
			}
		}
		if !devserver.IsClash(server.Output()) || attempt == attempts {
			t.Fatalf("cannot start SeaweedFS: %v", err)
		}
	}
}

// Setenv sets variables such as those of [S3] until the test ends.
func Setenv(t testing.TB, env []string) {
	for _, variable := range env {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
}

func seaweed(t testing.TB, weed string, port int, secret string) *exec.Cmd {
	t.Helper()
	folder := t.TempDir()
	identities := fmt.Sprintf(`{"identities": [{"name": "tester", "credentials": [{"accessKey": %q, "secretKey": %q}],
		"actions": ["Admin", "Read", "Write", "List"]}]}`, accessKey, secret)
	if err := os.WriteFile(filepath.Join(folder, "s3.json"), []byte(identities), 0o600); err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command(weed, "-logtostderr", "server", "-dir=.", "-ip=127.0.0.1", "-ip.bind=127.0.0.1",
		"-master.telemetry=false", "-master.peers=none", "-master.volumeSizeLimitMB=256", "-volume.max=32", "-volume.minFreeSpace=0",
		"-filer", "-filer.localSocket=filer.sock",
		"-s3", "-s3.config=s3.json", "-s3.localSocket=s3.sock", "-s3.port.iceberg=0", fmt.Sprintf("-s3.port=%d", port))
	for _, flag := range []string{"master.port", "master.port.grpc", "volume.port", "volume.port.grpc", "filer.port", "filer.port.grpc", "s3.port.grpc"} {
		port := FreePort(t)
		cmd.Args = append(cmd.Args, fmt.Sprintf("-%s=%d", flag, port))
		if service, ok := strings.CutSuffix(flag, ".port.grpc"); ok { // no flag moves these sockets
			t.Cleanup(func() { _ = os.Remove(fmt.Sprintf("/tmp/seaweedfs-%s-grpc-%d.sock", service, port)) })
		}
	}
	cmd.Dir, cmd.Env = folder, []string{"HOME=" + folder, "TMPDIR=" + folder, "WEED_MASTER_VOLUME_GROWTH_COPY_1=1"}
	return cmd
}

// makeBucket waits until writes are served. SeaweedFS takes the first at once, and
// then holds back the next until it is 15 seconds old.
func makeBucket(ctx context.Context, address, secret string) error {
	c, err := minio.New(address, &minio.Options{Creds: credentials.NewStaticV4(accessKey, secret, ""), Region: region, MaxRetries: 1})
	if err != nil {
		return err
	}
	if exists, _ := c.BucketExists(ctx, bucket); !exists {
		if err := c.MakeBucket(ctx, bucket, minio.MakeBucketOptions{}); err != nil {
			return err
		}
	}
	for range 2 {
		if _, err := c.PutObject(ctx, bucket, "ready", strings.NewReader("yes"), 3, minio.PutObjectOptions{}); err != nil {
			return err
		}
	}
	return nil
}
