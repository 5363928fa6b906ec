#include <stdint.h>

// jvm-layout: mirror demo.Sample
struct Sample {
  char header[12];
  int64_t stamp; // in nanoseconds
  int32_t count;
  int32_t label;
};
