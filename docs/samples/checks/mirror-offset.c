#include <stdint.h>

// jvm-layout: mirror demo.Sample
struct Sample {
  char header[16];
  int32_t count;
};
