// A stand-in for NVIDIA's driver that hands each call to StandInDriver. FUNCTIONS lists them.
// Every argument is an integer or a pointer, so one shape of function serves them all.
static int (*handler)(const char *name, const long *arguments);

void stand_in_attach(void *function) { handler = function; }

#define FORWARD(name)                                                                              \
  int name(long a, long b, long c, long d, long e, long f, long g, long h, long i, long j, long k) { \
    return handler(#name, (long[]){a, b, c, d, e, f, g, h, i, j, k});                              \
  }

FUNCTIONS
