# The image that you built from the Dockerfile and pushed, with its tag or digest.
image: ""
imagePullSecrets: []

# More than one needs both `credentialsSecret` and `databaseSecret`.
replicas: 1

# A Secret with the keys app-id, private-key and webhook-secret. Without it the
# service offers its set-up page, and keeps the credentials on its volume.
credentialsSecret: ""
# A Secret with a PostgreSQL URL under the key url. Without it the queue is in
# SQLite on the volume.
databaseSecret: ""

# For Enterprise Server: https://HOST/api/v3/
githubApiUrl: ""
# A ConfigMap with the PEM certificates of a private authority, to trust as well.
caConfigMap: ""
# The organisations and users to serve. Empty means any that installed the App.
allowedOwners: []
# Pull requests at once, in each replica. One installation gets at most half of them.
workers: 8
# Further variables, as in a container's `env`.
extraEnv: []

resources:
  requests:
    cpu: 250m
    memory: 512Mi
  limits:
    cpu: "2"
    # Room for two runaway analyses, at their limit of 2 GiB, beside the ordinary ones.
    memory: 5Gi

# Not used when both Secrets are given.
persistence:
  size: 1Gi
  storageClass: ""

# Publishes /webhook and nothing else, when `host` is set.
ingress:
  host: ""
  className: ""
  tlsSecret: ""
  annotations: {}

podAnnotations: {}
nodeSelector: {}
tolerations: []
affinity: {}
