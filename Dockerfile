# Any Linux image with cargo and a C linker. scripts/image passes one that needs no network.
ARG BUILDER=rust:1.95-slim

FROM ${BUILDER} AS build
WORKDIR /source
COPY . .
# Without --target, crt-static would reach the proc-macro crates too, which cannot be static.
RUN target=$(rustc --print host-tuple) \
 && RUSTFLAGS='-C target-feature=+crt-static' cargo build --release --locked --package krm-patch --target "$target" \
 && mkdir -p /image/etc /image/usr/local/bin /image/usr/share/doc/krm-patch \
 && cp "target/$target/release/krm-patch" /image/usr/local/bin/ \
 && cp LICENSE NOTICE /image/usr/share/doc/krm-patch/ \
 && echo 'nobody:x:65534:65534:nobody:/:/sbin/nologin' > /image/etc/passwd

FROM scratch
LABEL org.opencontainers.image.title="krm-patch" \
      org.opencontainers.image.licenses="Apache-2.0"
# kustomize and kpt pass `--user nobody`, a name that /etc/passwd must hold.
COPY --from=build /image/ /
# A relative `path` starts here, so this is where patch files are mounted.
WORKDIR /workspace
ENV KRM_PATCH_PACKAGE=/workspace
USER 65534:65534
ENTRYPOINT ["/usr/local/bin/krm-patch"]
