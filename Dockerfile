FROM debian:12-slim AS build
WORKDIR /source
COPY --from=mambaorg/micromamba:2 /bin/micromamba /usr/local/bin/
COPY scripts/install_packages.sh scripts/packages.txt scripts/toolchain.sh scripts/
RUN scripts/install_packages.sh build package && scripts/toolchain.sh gcc cmake
COPY . .
RUN ./dev package && mkdir /image && tar -xf build/package/tinyhop-rootfs.tar.gz -C /image

FROM scratch
COPY --from=build /image /
USER 65532:65532
WORKDIR /data
VOLUME /data
# 8080 alone, or 80 and 443 with TINYHOP_SERVER_HTTPS.
EXPOSE 80 443 8080
HEALTHCHECK --interval=10s CMD ["/usr/bin/tinyhop", "healthcheck"]
ENTRYPOINT ["/usr/bin/tinyhop"]
CMD ["serve"]
