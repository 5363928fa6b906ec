#include <stdint.h>

// jvm-layout: mirror demo.Sample
struct Sample {
  char header[12];
  int32_t count;
  char rest[24];
};
