/* The runtime that Gantry offers to host modules. Java can replace each part; see Handlers. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

void gantry_print(const char *text);

/* Reports an error, and returns. The Java call then throws, with the errors of all its threads. */
void gantry_error(const char *message);

void gantry_trace(const char *event, int64_t value);

/* Returns memory that is aligned to 64 bytes, or NULL. */
void *gantry_malloc(size_t size);
void gantry_free(void *memory);

/* Runs body(i, closure) for count values of i from first on, in parallel, and waits. Calls may nest.
   It returns 0, or else the status of a body that failed, after which others may be skipped. */
typedef int32_t (*gantry_body)(int64_t index, void *closure);
int32_t gantry_parallel_for(gantry_body body, int64_t first, int64_t count, void *closure);

/* The same for separate tasks. Each gets its position as the index. */
typedef struct gantry_task {
  gantry_body body;
  void *closure;
} gantry_task;
int32_t gantry_run_tasks(const gantry_task *tasks, int64_t count);

/* Each returns NULL on failure. With a NULL library, symbols are found as the module's own are. */
void *gantry_load_library(const char *name);
void *gantry_symbol(void *library, const char *name);

void *gantry_user_context(void);

/* A cache that all modules share, in which the entries used longest ago make room. A look-up copies
   out a value of exactly that size. An eviction drops every entry that was stored with that tag. */
bool gantry_memo_lookup(const void *key, size_t key_size, void *value, size_t value_size);
void gantry_memo_store(const void *key, size_t key_size, const void *value, size_t value_size, int64_t tag);
void gantry_memo_evict(int64_t tag);
