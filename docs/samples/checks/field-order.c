#include <stdint.h>

// jvm-layout: copy demo.Sample
struct Sample {
  int8_t kind;
  int64_t stamp;
  int32_t count;
  void *label;
};
