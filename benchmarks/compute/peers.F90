! The statements of peers.c, as a Fortran programmer writes them.

#define PEER(symbol) \
function symbol(n, q, a, b, c) result(r) bind(c); \
use iso_c_binding; \
integer(c_int64_t), value :: n; \
real(c_double), value :: q; \
real(c_double) :: a(n), b(n), c(n), r; \
r = 0

PEER(copy)
  a = b
end

PEER(scale)
  a = q * b
end

PEER(add)
  a = b + c
end

PEER(triad)
  a = b + q * c
end

PEER(strided)
  a(::2) = b(::2) + q * c(::2)
end

PEER(reversed)
  a = b(n:1:-1) + q * c
end

PEER(shifted)
  a(2:n - 2) = b(:n - 3) + q * c(4:)
end

PEER(masked)
  where (b > c) a = b + q * c
end

PEER(total)
  r = sum(b)
end

PEER(dot)
  r = dot_product(b, c)
end

PEER(maximum)
  r = maxval(b)
end

PEER(counted)
  r = count(b > c, kind=c_int64_t)
end
