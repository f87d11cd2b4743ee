// The maths functions in double precision.
#define BITS 64
#include "math.h"
