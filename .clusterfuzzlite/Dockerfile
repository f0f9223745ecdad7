FROM gcr.io/oss-fuzz-base/base-builder:ubuntu-24-04
# Building LLVM would exceed a hosted runner's time limit, so this installs apt.llvm.org's packages.
RUN curl -fsSL -o /etc/apt/trusted.gpg.d/llvm.asc https://apt.llvm.org/llvm-snapshot.gpg.key && \
    echo "deb https://apt.llvm.org/noble/ llvm-toolchain-noble-22 main" >/etc/apt/sources.list.d/llvm.list && \
    apt-get update && \
    apt-get install -y --no-install-recommends g++-14 libmlir-22-dev libzstd-dev llvm-22-dev zip zlib1g-dev
COPY . $SRC/waitfuzz
WORKDIR $SRC/waitfuzz
COPY oss-fuzz/build.sh $SRC/
