package store

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"path"
	"strings"
	"time"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/s3utils"

	"github.com/cssleuth/cssleuth/internal/base/fault"
)

const openTimeout = 15 * time.Second

type bucket struct {
	client       *minio.Client
	name, prefix string
}

func openBucket(ctx context.Context, location string) (Store, error) {
	name, prefix, _ := strings.Cut(location[len("s3://"):], "/")
	b := &bucket{name: name, prefix: strings.TrimSuffix(prefix, "/")}
	if s3utils.CheckValidBucketName(name) != nil || strings.Contains(name, ":") || b.prefix != "" && checkKey(b.prefix) != nil {
		// The location is not shown, since it may hold a password.
		return nil, errors.New("the store is not of the form s3://BUCKET/PREFIX; the server's address goes in AWS_ENDPOINT_URL_S3, and keys in AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY")
	}
	var err error
	if b.client, err = newClient(); err != nil {
		return nil, fmt.Errorf("cannot open the store %s: %w", b, err)
	}
	if err := b.check(ctx); err != nil {
		return nil, err
	}
	return b, nil
}

// check lists the prefix, since a policy may allow no more, and since the answer to HEAD names no cause.
func (b *bucket) check(ctx context.Context) error {
	limited, cancel := context.WithTimeout(ctx, openTimeout)
	defer cancel()
	options := minio.ListObjectsOptions{Prefix: strings.TrimPrefix(b.prefix+"/", "/"), MaxKeys: 1}
	for object := range b.client.ListObjectsIter(limited, b.name, options) {
		return b.explain(ctx, "open", object.Err)
	}
	return b.explain(ctx, "open", limited.Err())
}

func (b *bucket) String() string { return "s3://" + path.Join(b.name, b.prefix) }

func (b *bucket) Put(ctx context.Context, key string, data []byte) error {
	if err := checkKey(key); err != nil {
		return err
	}
	// One request with a plain body and its sum is what every S3-compatible server takes.
	options := minio.PutObjectOptions{DisableMultipart: true, DisableContentSha256: true, SendContentMd5: true}
	_, err := b.client.PutObject(ctx, b.name, path.Join(b.prefix, key), bytes.NewReader(data), int64(len(data)), options)
	return b.explain(ctx, "write "+key+" to", err)
}

func (b *bucket) Get(ctx context.Context, key string) ([]byte, error) {
	if err := checkKey(key); err != nil {
		return nil, err
	}
	body, _, _, err := minio.Core{Client: b.client}.GetObject(ctx, b.name, path.Join(b.prefix, key), minio.GetObjectOptions{})
	// The library makes up the same code for any 404, such as a proxy's. S3's own comes as XML.
	if answer := minio.ToErrorResponse(err); answer.Code == minio.NoSuchKey && answer.XMLName.Local != "" {
		return nil, &fs.PathError{Op: "read", Path: b.String() + "/" + key, Err: fs.ErrNotExist}
	}
	if err != nil {
		return nil, b.explain(ctx, "read "+key+" from", err)
	}
	defer body.Close()
	data, err := io.ReadAll(body)
	if err != nil {
		return nil, b.explain(ctx, "read "+key+" from", err)
	}
	return data, nil
}

func (b *bucket) Delete(ctx context.Context, folder string) error {
	folder = strings.TrimSuffix(folder, "/")
	if err := checkKey(folder); err != nil {
		return err
	}
	return b.explain(ctx, "delete "+folder+" from", b.removeAll(ctx, path.Join(b.prefix, folder)))
}

func (b *bucket) removeAll(ctx context.Context, folder string) error {
	var listing error
	objects := func(yield func(minio.ObjectInfo) bool) {
		for object := range b.client.ListObjectsIter(ctx, b.name, minio.ListObjectsOptions{Prefix: folder, Recursive: true}) {
			if listing = object.Err; listing != nil {
				return
			}
			if strings.HasPrefix(object.Key+"/", folder+"/") && !yield(object) {
				return
			}
		}
	}
	results, err := b.client.RemoveObjectsWithIter(ctx, b.name, objects, minio.RemoveObjectsOptions{})
	if err != nil {
		return err
	}
	for result := range results {
		if result.Err != nil {
			return result.Err
		}
	}
	return errors.Join(listing, ctx.Err())
}

// explain adds the next step. It drops the cause's type, so that a missing
// file of credentials is never taken for a missing object.
func (b *bucket) explain(ctx context.Context, action string, err error) error {
	if err == nil {
		return nil
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	var answer minio.ErrorResponse
	errors.As(err, &answer)
	cause, next := strings.TrimSuffix(err.Error(), "."), "check AWS_ENDPOINT_URL_S3, AWS_REGION and the credentials"
	switch {
	case answer.Code == minio.NoSuchBucket:
		cause, next = "there is no bucket "+b.name, "create it, or check its name"
	case answer.StatusCode == http.StatusForbidden, answer.StatusCode == http.StatusUnauthorized:
		next = "check AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE, and that they may list, read, write and delete there"
	case answer.StatusCode == http.StatusNotFound:
		cause = "the server answers 404, but not as S3 does"
	case errors.Is(err, context.DeadlineExceeded):
		cause = "no answer in time"
	}
	return fault.Errorf(fault.ErrUnreachable, "cannot %s the store %s at %s: %s; %s", action, b, b.client.EndpointURL().Host, cause, next)
}
