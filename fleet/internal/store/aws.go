package store

import (
	"cmp"
	"crypto/x509"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
	"gopkg.in/ini.v1"
)

// newClient configures a client as AWS's own tools do: by variables, then by the profile.
func newClient() (*minio.Client, error) {
	profile, err := readProfile()
	if err != nil {
		return nil, err
	}
	endpoint := cmp.Or(os.Getenv("AWS_ENDPOINT_URL_S3"), os.Getenv("AWS_ENDPOINT_URL"), profile["endpoint_url"])
	if endpoint == "" && profile["services"] != "" {
		return nil, errors.New("the AWS profile has a services section, which is not read; set AWS_ENDPOINT_URL_S3")
	}
	server, err := url.Parse(cmp.Or(endpoint, "https://s3.amazonaws.com"))
	if err != nil || server.Scheme != "http" && server.Scheme != "https" || server.Host == "" || server.User != nil || strings.Trim(server.Path, "/") != "" {
		return nil, errors.New("the S3 endpoint is not a server's address; set AWS_ENDPOINT_URL_S3 to one such as https://s3.example.com:9000")
	}
	keys, err := findCredentials(profile, endpoint != "")
	if err != nil {
		return nil, err
	}
	secure := server.Scheme == "https"
	transport, err := minio.DefaultTransport(secure)
	if err != nil {
		return nil, err
	}
	if bundle := cmp.Or(os.Getenv("AWS_CA_BUNDLE"), profile["ca_bundle"]); bundle != "" && secure {
		certificates, _ := os.ReadFile(bundle) // a file that cannot be read has none
		transport.TLSClientConfig.RootCAs = x509.NewCertPool()
		if !transport.TLSClientConfig.RootCAs.AppendCertsFromPEM(certificates) {
			return nil, fmt.Errorf("cannot read a certificate from %s; check AWS_CA_BUNDLE", bundle)
		}
	}
	return minio.New(server.Host, &minio.Options{
		Creds:      keys,
		Secure:     secure,
		Transport:  transport,
		Region:     cmp.Or(os.Getenv("AWS_REGION"), os.Getenv("AWS_DEFAULT_REGION"), profile["region"]),
		MaxRetries: 5,
	})
}

// findCredentials takes the first source that is set. One that is set but broken is an
// error, since the next would be another identity.
func findCredentials(profile map[string]string, endpointNamed bool) (*credentials.Credentials, error) {
	id, secret := os.Getenv("AWS_ACCESS_KEY_ID"), os.Getenv("AWS_SECRET_ACCESS_KEY")
	switch {
	case id != "" && secret != "":
		return credentials.NewEnvAWS(), nil
	case id != "" || secret != "":
		return nil, errors.New("only one of AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY is set; set both")
	case profile["role_arn"] != "":
		return nil, errors.New("the AWS profile assumes a role, which is not supported; set the variables that `aws configure export-credentials --format env` prints")
	}
	files := credentials.NewFileAWSCredentials("", "")
	found, err := files.GetWithContext(nil)
	named := os.Getenv("AWS_PROFILE") != ""
	// The library has no error value for files without the profile.
	absent := err != nil && (errors.Is(err, fs.ErrNotExist) && profile["sso_role_name"] == "" || strings.HasSuffix(err.Error(), `section "default" does not exist`))
	switch {
	case err != nil && (named || !absent):
		return nil, fmt.Errorf("cannot use the AWS profile %q: %s", profileName(), err.Error())
	case found.AccessKeyID != "":
		return files, nil
	case endpointNamed, strings.EqualFold(os.Getenv("AWS_EC2_METADATA_DISABLED"), "true") && !hasContainerRole():
		// A machine's role is for AWS, and is not shown to another server.
		return nil, errors.New("there are no credentials; set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE")
	}
	return credentials.NewIAM(""), nil
}

func hasContainerRole() bool {
	return cmp.Or(os.Getenv("AWS_WEB_IDENTITY_TOKEN_FILE"), os.Getenv("AWS_CONTAINER_CREDENTIALS_RELATIVE_URI"), os.Getenv("AWS_CONTAINER_CREDENTIALS_FULL_URI")) != ""
}

func profileName() string { return cmp.Or(os.Getenv("AWS_PROFILE"), "default") }

// readProfile returns the profile's settings in the config file, of which the library reads only credentials.
func readProfile() (map[string]string, error) {
	home, _ := os.UserHomeDir()
	path := os.Getenv("AWS_CONFIG_FILE")
	if path == "" && home == "" {
		return nil, nil
	}
	path = cmp.Or(path, filepath.Join(home, ".aws", "config"))
	file, err := ini.LoadSources(ini.LoadOptions{Loose: true, AllowNestedValues: true}, path)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s as an AWS config file", path) // the cause quotes a line, which may hold a key
	}
	if !file.HasSection("profile default") && profileName() == "default" {
		return file.Section("default").KeysHash(), nil
	}
	return file.Section("profile " + profileName()).KeysHash(), nil
}
