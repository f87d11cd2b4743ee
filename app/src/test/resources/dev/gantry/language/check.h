// A case is a kernel that checks itself, and leaves the line of the first check that fails.
// `one` is 1, which the compiler cannot know, and `mine` is 256 zeroed bytes for each work-item.
// A launch has 48 work-items in groups of 24.
#define CASE(name) kernel void name(global int *failed, global int *memory, int one)
#define START const int id = get_global_id(0); global int *const mine = memory + 64 * id; (void)mine
#define CHECK(condition) do { if (!(condition) && !failed[id]) failed[id] = __LINE__; } while (0)
