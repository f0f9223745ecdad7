define void @k0() {
entry:
  fence acq_rel
  ret void
}
