package fleet
import (
_ "go.temporal.io/sdk/worker"
_ "go.temporal.io/sdk/contrib/envconfig"
_ "github.com/minio/minio-go/v7"
_ "github.com/prometheus/client_golang/prometheus/promhttp"
_ "github.com/cssleuth/cssleuth"
_ "github.com/spf13/cobra"
)
