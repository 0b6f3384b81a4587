// What bit-exact results need of the compiler and the host. A build that lacks any of it must not succeed.
#include <cfloat>
#include <limits>

static_assert(std::numeric_limits<float>::is_iec559 && std::numeric_limits<double>::is_iec559,
              "the ports need IEEE 754 arithmetic");
static_assert(FLT_EVAL_METHOD == 0, "floats must be rounded after every operation: on 32-bit x86, use -mfpmath=sse");

#ifdef __FAST_MATH__
#error "-ffast-math changes the results of the ports"
#endif
