!matrix = !hpf.array<?x?xi32>
func.func @copy(%to: !matrix, %from: !matrix, %m: index, %n: index) {
  hpf.section_assign %to[0:%m, 0:%n] = %from[0:%m, 0:%n] : !matrix, !matrix
  return
}
