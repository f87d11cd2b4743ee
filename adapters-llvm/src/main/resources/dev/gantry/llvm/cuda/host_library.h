// Stands for the header of a library that only host code can use. The host code that needs the
// library then fails to compile, and is left out.
#pragma once
#include <assert.h>
#include <cmath>
#include <cstdlib>
#include <float.h>
#include <limits>
#include <new>
#include <utility>

namespace __gantry_host_library {}
