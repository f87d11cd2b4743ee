// Enough of the runtime API for usual host code to compile at the first try, with each name made
// by __GANTRY_API. Host code is never run, so the parameters do not matter.

typedef enum __GANTRY_API(Error) { __GANTRY_API(Success) } __GANTRY_API(Error_t);
typedef struct __GantryStream *__GANTRY_API(Stream_t);
typedef struct __GantryEvent *__GANTRY_API(Event_t);

enum __GANTRY_API(MemcpyKind) {
  __GANTRY_API(MemcpyHostToHost), __GANTRY_API(MemcpyHostToDevice), __GANTRY_API(MemcpyDeviceToHost),
  __GANTRY_API(MemcpyDeviceToDevice), __GANTRY_API(MemcpyDefault)
};

struct __GANTRY_API(DeviceProp_t) {
  char name[256];
  size_t totalGlobalMem, sharedMemPerBlock;
  int major, minor, multiProcessorCount, maxThreadsPerBlock, warpSize;
};

const char *__GANTRY_API(GetErrorString)(...), *__GANTRY_API(GetErrorName)(...);

__GANTRY_API(Error_t)
    __GANTRY_API(Malloc)(...), __GANTRY_API(MallocManaged)(...), __GANTRY_API(MallocHost)(...),
    __GANTRY_API(Free)(...), __GANTRY_API(FreeHost)(...), __GANTRY_API(Memset)(...),
    __GANTRY_API(Memcpy)(...), __GANTRY_API(MemcpyAsync)(...), __GANTRY_API(MemcpyToSymbol)(...),
    __GANTRY_API(MemcpyFromSymbol)(...), __GANTRY_API(GetLastError)(), __GANTRY_API(PeekAtLastError)(),
    __GANTRY_API(DeviceSynchronize)(), __GANTRY_API(DeviceReset)(), __GANTRY_API(SetDevice)(...),
    __GANTRY_API(GetDevice)(...), __GANTRY_API(GetDeviceCount)(...), __GANTRY_API(GetDeviceProperties)(...),
    __GANTRY_API(StreamCreate)(...), __GANTRY_API(StreamSynchronize)(...), __GANTRY_API(StreamDestroy)(...),
    __GANTRY_API(EventCreate)(...), __GANTRY_API(EventRecord)(...), __GANTRY_API(EventSynchronize)(...),
    __GANTRY_API(EventElapsedTime)(...), __GANTRY_API(EventDestroy)(...);

#undef __GANTRY_API
