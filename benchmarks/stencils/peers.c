/* One sweep of each stencil over a slab of l by m by n elements, in plain C.
 * The arrays are column-major, and take each other's places after a sweep. The
 * slab starts with plane `origin` of the whole array. */

#define SWEEP(name)                                                            \
  void name(long l, long m, long n, long origin, long sweep,                   \
            double *restrict a, double *restrict b, double *restrict c)

SWEEP(heat) {
  for (long i = 1; i < l - 1; ++i)
    b[i] = a[i] + 0.25 * (a[i - 1] - 2 * a[i] + a[i + 1]);
}

SWEEP(relax) {
  for (long j = 1; j < m - 1; ++j)
    for (long i = 1 + (origin + j - 1 + sweep) % 2; i < l - 1; i += 2) {
      long p = i + l * j;
      a[p] = 0.25 * (a[p - 1] + a[p + 1] + a[p - l] + a[p + l]);
    }
}

SWEEP(blur) {
  for (long j = 1; j < m - 1; ++j)
    for (long p = l * j + 1; p < l * (j + 1) - 1; ++p)
      b[p] =
          0.25 * a[p] + 0.125 * (a[p - 1] + a[p + 1] + a[p - l] + a[p + l]) +
          0.0625 * (a[p - l - 1] + a[p - l + 1] + a[p + l - 1] + a[p + l + 1]);
}

SWEEP(diffuse) {
  for (long k = 1; k < n - 1; ++k)
    for (long j = 1; j < m - 1; ++j)
      for (long i = 1; i < l - 1; ++i) {
        long p = i + l * (j + m * k);
        b[p] = 0.25 * a[p] + 0.125 * (a[p - 1] + a[p + 1] + a[p - l] +
                                      a[p + l] + a[p - l * m] + a[p + l * m]);
      }
}

SWEEP(wave) {
  for (long j = 2; j < m - 2; ++j)
    for (long p = l * j + 2; p < l * (j + 1) - 2; ++p) {
      double near = a[p - 1] + a[p + 1] + a[p - l] + a[p + l];
      double far = a[p - 2] + a[p + 2] + a[p - 2 * l] + a[p + 2 * l];
      b[p] = 2 * a[p] - b[p] + c[p] * (0.16 * near - 0.01 * far - 0.6 * a[p]);
    }
}
