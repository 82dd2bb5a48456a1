FROM --platform=$BUILDPLATFORM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETOS TARGETARCH VERSION
RUN CGO_ENABLED=0 GOOS=$TARGETOS GOARCH=$TARGETARCH \
    go build -trimpath -ldflags "-s -w -X main.version=$VERSION" -o /out/tfsteady ./cmd/tfsteady \
    && mkdir /out/data

FROM gcr.io/distroless/static-debian12:nonroot
COPY --from=build /out/tfsteady /usr/local/bin/tfsteady
# A new volume takes its owner from this folder.
COPY --from=build --chown=65532:65532 /out/data /data
ENV TFSTEADY_ADDR=:8080 TFSTEADY_DATA_DIR=/data
# By number, so that Kubernetes can tell that it is not root.
USER 65532:65532
VOLUME /data
EXPOSE 8080
ENTRYPOINT ["/usr/local/bin/tfsteady"]
CMD ["serve"]
