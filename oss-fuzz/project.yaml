# Set the two addresses, and add a primary_contact, before submitting this to OSS-Fuzz.
homepage: https://example.com/waitfuzz
main_repo: https://example.com/waitfuzz.git
language: c++
base_os_version: ubuntu-24-04
fuzzing_engines:
  - libfuzzer
  - afl
sanitizers:
  - address
  - undefined
