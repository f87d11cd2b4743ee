// The C functions that kernels may call, and the commonest of those that only host code may.
#pragma once

extern "C" __host__ __device__ int printf(const char *, ...) __attribute__((format(printf, 1, 2)));

__GANTRY_INLINE void *memcpy(void *__to, const void *__from, size_t __bytes) {
  return __builtin_memcpy(__to, __from, __bytes);
}
__GANTRY_INLINE void *memset(void *__to, int __byte, size_t __bytes) {
  return __builtin_memset(__to, __byte, __bytes);
}

#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
#define RAND_MAX 2147483647

extern "C" {
extern struct FILE *stdout, *stderr;
int fprintf(FILE *, const char *, ...), puts(const char *), fflush(FILE *);
int rand(), atoi(const char *), strcmp(const char *, const char *);
void *malloc(size_t), *calloc(size_t, size_t), free(void *), srand(unsigned), exit(int);
double atof(const char *);
}
