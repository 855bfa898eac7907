// RUN: hpf-opt %s --split-input-file --verify-diagnostics

// expected-error @below {{the array has rank 0, but must have 1 to 7 dimensions}}
func.func private @rank_zero(!hpf.array<f32>)

// -----

// expected-error @below {{the array has rank 8}}
func.func private @rank_eight(!hpf.array<1x1x1x1x1x1x1x1xf32>)

// -----

// expected-error @below {{the extent of dimension 0 is 281474976710657, but must be at most 281474976710656}}
func.func private @huge_extent(!hpf.array<281474976710657xf32>)

// -----

// expected-error @below {{or complex, but got 'vector<4xf32>'}}
func.func private @vector_element(!hpf.array<4xvector<4xf32>>)

// -----

// expected-error @below {{or complex, but got 'i129'}}
func.func private @wide_element(!hpf.array<4xi129>)

// -----

// expected-error @below {{expected a distribution or an alignment, but got "block"}}
func.func private @not_a_mapping(!hpf.array<4xf32, "block">)

// -----

// expected-error @below {{expected 'block', 'cyclic', '*' or a dimension such as 'd0', but got 'blok'}}
func.func private @unknown_format(!hpf.array<4xf32, [blok]>)

// -----

// expected-error @below {{the array has rank 2, but its distribution has rank 1}}
func.func private @too_few_formats(!hpf.array<4x4xf32, [block]>)

// -----

// expected-error @below {{the grid has rank 2, but the number of distributed axes is 1}}
func.func private @grid_rank(!hpf.array<4x4xf32, [block, *] onto [2, 2]>)

// -----

// expected-error @below {{the number of processors on axis 0 is 0, but must be at least 1}}
func.func private @no_processors(!hpf.array<4xf32, [block] onto [0]>)

// -----

// expected-error @below {{the block size on axis 0 is -2, but must be at least 1}}
func.func private @negative_block(!hpf.array<4xf32, [cyclic(-2)]>)

// -----

// expected-error @below {{a constant must be greater than -9223372036854775808}}
func.func private @constant_that_reads_as_dynamic(!hpf.array<4xf32, [cyclic(-9223372036854775808)]>)

// -----

// expected-error @below {{block(4) on 3 processors holds only 12 of 13 elements}}
func.func private @blocks_do_not_cover(!hpf.array<13xf32, [block(4)] onto [3]>)

// -----

// expected-error @below {{expected 'in' and a template after an alignment}}
func.func private @alignment_without_template(!hpf.array<4xf32, [d0]>)

// -----

// expected-error @below {{an aligned array takes its distribution from the template}}
func.func private @format_in_alignment(!hpf.array<4xf32, [block] in #hpf.template<100, [cyclic(4)] onto [3]>>)

// -----

// expected-error @below {{the template has rank 2, but its distribution has rank 1}}
func.func private @template_rank(!hpf.array<4xf32, [d0, *] in #hpf.template<4x4, [block]>>)

// -----

// expected-error @below {{block(2) on 2 processors holds only 4 of 5 elements}}
func.func private @impossible_template(!hpf.array<4xf32, [d0] in #hpf.template<5, [block(2)] onto [2]>>)

// -----

// expected-error @below {{the template has rank 1, but the alignment has rank 2}}
func.func private @alignment_rank(!hpf.array<4xf32, [d0, *] in #hpf.template<100, [cyclic(4)] onto [3]>>)

// -----

// expected-error @below {{dimension 0 needs the cells 1:100, but template axis 0 has the cells 0:99}}
func.func private @leaves_template(!hpf.array<34xf32, [3 * d0 + 1] in #hpf.template<100, [cyclic(4)] onto [3]>>)

// -----

// expected-error @below {{aligned with cell 100 of template axis 0, which has the cells 0:99}}
func.func private @cell_outside_template(!hpf.array<4xf32, [100] in #hpf.template<100, [cyclic(4)] onto [3]>>)

// -----

// expected-error @below {{the alignment stride on axis 0 is 0}}
func.func private @zero_alignment_stride(!hpf.array<4xf32, [0 * d0] in #hpf.template<100, [cyclic(4)] onto [3]>>)

// -----

// expected-error @below {{template axis 0 names dimension 1 of an array of rank 1}}
func.func private @missing_dimension(!hpf.array<4xf32, [d1] in #hpf.template<100, [cyclic(4)] onto [3]>>)

// -----

// expected-error @below {{an axis is aligned with at most one dimension and one offset}}
func.func private @skewed(!hpf.array<4x4xf32, [d0 + d1] in #hpf.template<100, [cyclic(4)] onto [3]>>)

// -----

// expected-error @below {{'?' takes its sign at run time}}
func.func private @negated_unknown(!hpf.array<4xf32, [d0 - ?] in #hpf.template<100, [cyclic(4)] onto [3]>>)

// -----

// expected-error @below {{dimension 0 is aligned with both template axes 0 and 1}}
func.func private @diagonal(!hpf.array<4xf32, [d0, d0] in #hpf.template<4x4, [block, block]>>)
