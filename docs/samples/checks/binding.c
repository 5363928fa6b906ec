#include <stdint.h>

// jvm-layout: mirror demo.Sampel
struct Sample {
  char header[12];
  int32_t count;
};
