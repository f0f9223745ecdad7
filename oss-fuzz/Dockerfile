FROM gcr.io/oss-fuzz-base/base-builder:ubuntu-24-04
# The same as main_repo in project.yaml.
ARG WAITFUZZ_REPO=https://example.com/waitfuzz.git
RUN apt-get update && \
    apt-get install -y --no-install-recommends g++ libzstd-dev ninja-build zip zlib1g-dev
RUN git clone --depth 1 --branch release/22.x https://github.com/llvm/llvm-project.git $SRC/llvm-project
RUN git clone --depth 1 $WAITFUZZ_REPO $SRC/waitfuzz
WORKDIR $SRC/waitfuzz
COPY build.sh $SRC/
