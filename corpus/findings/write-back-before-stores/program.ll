define void @k0() {
entry:
  fence release
  ret void
}
