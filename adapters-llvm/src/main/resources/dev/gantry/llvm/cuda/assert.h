// As in C, each inclusion looks at NDEBUG again.
#undef assert

#ifdef NDEBUG
#define assert(...) ((void)0)
#else
extern "C" __host__ __device__ void __gantry_assertion_failed(const char *);
#define assert(...) ((__VA_ARGS__) ? (void)0 : __gantry_assertion_failed(#__VA_ARGS__))
#endif
