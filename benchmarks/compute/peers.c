/* The loops over one rank's elements, as a C programmer writes them. */

#include <math.h>
#include <stdint.h>

#define PEER(name)                                                             \
  double name(int64_t n, double q, double *restrict a,                         \
              const double *restrict b, const double *restrict c)

PEER(copy) {
  for (int64_t i = 0; i < n; ++i)
    a[i] = b[i];
  return 0;
}

PEER(scale) {
  for (int64_t i = 0; i < n; ++i)
    a[i] = q * b[i];
  return 0;
}

PEER(add) {
  for (int64_t i = 0; i < n; ++i)
    a[i] = b[i] + c[i];
  return 0;
}

PEER(triad) {
  for (int64_t i = 0; i < n; ++i)
    a[i] = b[i] + q * c[i];
  return 0;
}

PEER(strided) {
  for (int64_t i = 0; i < n; i += 2)
    a[i] = b[i] + q * c[i];
  return 0;
}

PEER(reversed) {
  for (int64_t i = 0; i < n; ++i)
    a[i] = b[n - 1 - i] + q * c[i];
  return 0;
}

PEER(shifted) {
  for (int64_t i = 1; i < n - 2; ++i)
    a[i] = b[i - 1] + q * c[i + 2];
  return 0;
}

PEER(masked) {
  for (int64_t i = 0; i < n; ++i)
    if (b[i] > c[i])
      a[i] = b[i] + q * c[i];
  return 0;
}

PEER(total) {
  double result = 0;
  for (int64_t i = 0; i < n; ++i)
    result += b[i];
  return result;
}

PEER(dot) {
  double result = 0;
  for (int64_t i = 0; i < n; ++i)
    result += b[i] * c[i];
  return result;
}

PEER(maximum) {
  double result = b[0];
  for (int64_t i = 0; i < n; ++i)
    result = fmax(result, b[i]);
  return result;
}

PEER(counted) {
  int64_t result = 0;
  for (int64_t i = 0; i < n; ++i)
    result += b[i] > c[i];
  return (double)result;
}
